/* Random decks, against a list of every hand and every choice of its cards. */
#include "tests/subset/questions.h"

#include <flint/fmpz_poly.h>

enum { MOST_KINDS = 5 };

typedef struct {
    question asked;
    size_t kinds;
    ulong values[MOST_KINDS], copies[MOST_KINDS], hand[MOST_KINDS];
    ulong n, total;
    bool replace;
} problem;

/* Tries every way to put cards of the remaining kinds into a first and, to split, a second group.
 * Gives a score that is 0 for no solution, and is best when highest. */
static ulong
best_score(const problem *p, size_t kind, ulong cards[2], ulong sums[2])
{
    ulong best = 0;

    if (kind == p->kinds && p->asked == SPLIT)
        return sums[0] == sums[1] && cards[0] > 0 && cards[1] > 0 ? 1 + cards[0] + cards[1] : 0;
    if (kind == p->kinds && p->asked != WITHIN && sums[0] != p->total)
        return 0;
    if (kind == p->kinds)
        return p->asked == FEWEST ? 1 + p->n - cards[0] : 1 + cards[0];
    for (ulong a = 0; a <= p->hand[kind]; a++) {
        if (p->asked != SPLIT && sums[0] + a * p->values[kind] > p->total)
            break;
        for (ulong b = 0; b <= (p->asked == SPLIT ? p->hand[kind] - a : 0); b++) {
            ulong more[] = {cards[0] + a, cards[1] + b};
            ulong higher[] = {sums[0] + a * p->values[kind], sums[1] + b * p->values[kind]};
            ulong score = best_score(p, kind + 1, more, higher);

            best = FLINT_MAX(best, score);
        }
    }
    return best;
}

static slong
outcome(const problem *p)
{
    ulong none[] = {0, 0}, score = best_score(p, 0, none, none);

    if (score == 0 || p->asked == REACH)
        return score > 0;
    return (slong)(p->asked == FEWEST ? 1 + p->n - score : score - 1);
}

static void
list_hands(fmpz_poly_t counts, problem *p, size_t kind, ulong left, const fmpz_t ways)
{
    fmpz_t more;

    fmpz_init(more);
    if (kind == p->kinds && left == 0) {
        slong found = outcome(p);

        fmpz_poly_get_coeff_fmpz(more, counts, found);
        fmpz_add(more, more, ways);
        fmpz_poly_set_coeff_fmpz(counts, found, more);
    }
    for (ulong c = 0; kind < FLINT_MIN(p->kinds, MOST_KINDS) && c <= left; c++) {
        fmpz_bin_uiui(more, p->replace ? left : p->copies[kind], c);
        for (ulong i = 0; p->replace && i < c; i++)
            fmpz_mul_ui(more, more, p->copies[kind]);
        fmpz_mul(more, more, ways);
        p->hand[kind] = c;
        if (!fmpz_is_zero(more))
            list_hands(counts, p, kind + 1, left - c, more);
    }
    fmpz_clear(more);
}

static void
assert_agrees(problem *p, int trial)
{
    const fmpz one = 1;
    fmpq_poly_t law, expected;
    fmpz_poly_t counts;
    cx_hands *hands;
    fmpz_t all;

    fmpq_poly_init(law);
    fmpq_poly_init(expected);
    fmpz_poly_init(counts);
    fmpz_init(all);
    list_hands(counts, p, 0, p->n, &one);
    fmpz_poly_evaluate_fmpz(all, counts, &one);
    fmpq_poly_set_fmpz_poly(expected, counts);
    fmpq_poly_scalar_div_fmpz(expected, expected, all);
    assert_ok(cx_hands_new(&hands, p->values, p->copies, p->kinds, p->n, p->replace, test_ctx));
    assert_ok(ask(law, p->asked, hands, p->total));
    ck_assert_msg(fmpq_poly_equal(law, expected), "trial %d: %lu cards, total %lu", trial, p->n,
                  p->total);
    cx_hands_free(hands);
    fmpq_poly_clear(law);
    fmpq_poly_clear(expected);
    fmpz_poly_clear(counts);
    fmpz_clear(all);
}

/* Values may be 0, repeat or share a factor, and a kind but the first may have no copies. */
static problem
random_problem(uint64_t *seed, size_t kinds, ulong values, ulong copies, ulong n)
{
    problem p = {.kinds = 1 + random_below(seed, kinds), .replace = random_below(seed, 2) == 0};
    ulong cards = 0, unit = 1 + random_below(seed, 5) / 4;

    for (size_t i = 0; i < p.kinds; i++) {
        p.values[i] = unit * random_below(seed, values);
        p.copies[i] = (i == 0) + random_below(seed, copies);
        cards += p.copies[i];
        p.total += p.values[i] * random_below(seed, 4);
    }
    p.total += random_below(seed, 4) / 3;
    p.n = random_below(seed, 1 + (p.replace ? n : FLINT_MIN(n, cards)));
    return p;
}

START_TEST(small_hands_agree)
{
    uint64_t seed = 1;

    for (int trial = 0; trial < 600; trial++) {
        problem p = random_problem(&seed, MOST_KINDS, trial % 3 == 0 ? 90 : 9, 5, 7);

        p.asked = (question)_i;
        assert_agrees(&p, trial);
    }
}
END_TEST

/* These hold more cards of a kind than can matter, which the scan does not list one by one. */
START_TEST(long_hands_agree)
{
    uint64_t seed = 2;

    for (int trial = 0; trial < 150; trial++) {
        problem p = random_problem(&seed, _i == SPLIT ? 2 : 3, 8, 60, _i == SPLIT ? 30 : 50);

        p.asked = (question)_i;
        assert_agrees(&p, trial);
    }
}
END_TEST

void
add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, small_hands_agree, 0, QUESTIONS);
    tcase_add_loop_test(tests, long_hands_agree, 0, QUESTIONS);
}
