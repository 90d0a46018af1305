/* Hands of the ranks 1..13, ideal or from the 160-card deck, against independent results. */
#include "tests/subset/questions.h"

enum { RANKS = 13, MEAN = -1 };

static cx_hands *
rank_hands(ulong n, bool ideal)
{
    ulong ranks[RANKS], copies[RANKS];
    cx_hands *hands;

    for (ulong i = 0; i < RANKS; i++) {
        ranks[i] = i + 1;
        copies[i] = !ideal && (ranks[i] == 2 || ranks[i] == 12) ? 14 : 12;
    }
    assert_ok(cx_hands_new(&hands, ranks, copies, RANKS, n, ideal, test_ctx));
    return hands;
}

static const struct {
    question asked;
    bool ideal;
    ulong n, total;
    slong outcome;
    const char *expected;
} known[] = {
    {REACH, true, 12, 60, 1, "22594935531260/23298085122481"},
    {REACH, false, 14, 70, 1, "7536988447132293721/7671138165260949400"},
    {REACH, false, 4, 13, 1, "17082713/26294360"},
    {REACH, false, 20, 13, 1, "7197662366025560994201409/7197665165226968565112980"},
    {WITHIN, false, 4, 13, MEAN, "7195328/3286795"},
    {WITHIN, true, 6, 13, 3, "2144026/4826809"},
    {WITHIN, true, 8, 13, MEAN, "2601629922/815730721"},
    {FEWEST, true, 5, 13, MEAN, "526676/371293"},
    {FEWEST, true, 20, 13, MEAN, "22838844281289643571537/19004963774880799438801"},
    {MOST, true, 10, 13, MEAN, "466797525139/137858491849"},
    {MOST, true, 20, 13, MEAN, "7359801555488248163683/1461920290375446110677"},
    {SPLIT, true, 4, 0, 0, "6744/28561"},
    {SPLIT, true, 6, 0, MEAN, "25237068/4826809"},
    {SPLIT, false, 4, 0, MEAN, "7134698/3286795"},
    {SPLIT, false, 6, 0, 4, "517042711/5298313540"},
};

START_TEST(known_results_are_reproduced)
{
    cx_hands *hands = rank_hands(known[_i].n, known[_i].ideal);
    const fmpz one = 1;
    fmpq_poly_t law;
    fmpq_t found;
    char *text;

    fmpq_poly_init(law);
    fmpq_init(found);
    assert_ok(ask(law, known[_i].asked, hands, known[_i].total));
    if (known[_i].outcome == MEAN) {
        fmpq_poly_derivative(law, law);
        fmpq_poly_evaluate_fmpz(found, law, &one);
    } else {
        fmpq_poly_get_coeff_fmpq(found, law, known[_i].outcome);
    }
    text = fmpq_get_str(NULL, 10, found);
    ck_assert_str_eq(text, known[_i].expected);
    flint_free(text);
    fmpq_poly_clear(law);
    fmpq_clear(found);
    cx_hands_free(hands);
}
END_TEST

START_TEST(counts_to_a_thousand_cards_obey_the_known_recurrence)
{
    static const slong recurrence[] = {-1,
                                       70,
                                       -2267,
                                       45360,
                                       -630973,
                                       6503906,
                                       -51670899,
                                       324737092,
                                       -1643588135,
                                       6782771418,
                                       -23015493481,
                                       64554002984,
                                       -150059615367,
                                       289165526830,
                                       -460934644313,
                                       604909865316,
                                       -648535617364,
                                       561474186512,
                                       -385957900400,
                                       205492563648,
                                       -81604244160,
                                       22724907264,
                                       -3955184640,
                                       323481600};
    fmpz_t count, sum;

    fmpz_init(count);
    fmpz_init(sum);
    assert_ok(cx_subset_sum_count(count, 15, RANKS, 13, test_ctx));
    ck_assert(fmpz_equal_ui(count, UWORD(51181530364007698)));
    for (ulong i = 0; i < sizeof recurrence / sizeof *recurrence; i++) {
        assert_ok(cx_subset_sum_count(count, 1000 - i, RANKS, 13, test_ctx));
        ck_assert_uint_eq(cx_digit_count(count), (1000 - i) * 1113943 / 1000000 + 1);
        fmpz_addmul_si(sum, count, recurrence[i]);
    }
    ck_assert(fmpz_is_zero(sum));
    fmpz_clear(count);
    fmpz_clear(sum);
}
END_TEST

/* Thirteen cards fit under 13 just when they are all aces. */
START_TEST(a_thousand_cards_fill_the_limit_with_thirteen_aces)
{
    cx_hands *hands = rank_hands(1000, true);
    fmpq_t fewer, filled;
    fmpq_poly_t law;
    cx_law *aces;

    fmpq_poly_init(law);
    fmpq_init(fewer);
    fmpq_init(filled);
    fmpq_set_ui(fewer, 1, RANKS);
    assert_ok(cx_law_binomial(&aces, 1000, fewer, test_ctx));
    assert_ok(cx_law_cdf(fewer, aces, 12, test_ctx));
    assert_ok(ask(law, _i == 0 ? WITHIN : MOST, hands, 13));
    fmpq_poly_get_coeff_fmpq(filled, law, 13);
    fmpq_add(filled, filled, fewer);
    ck_assert(fmpq_is_one(filled));
    fmpq_poly_clear(law);
    fmpq_clear(fewer);
    fmpq_clear(filled);
    cx_law_free(aces);
    cx_hands_free(hands);
}
END_TEST

START_TEST(extreme_sizes_are_answered_or_refused)
{
    const ulong values[] = {1, UWORD(1) << 50}, copies[] = {1, 2};
    cx_hands *hands;
    fmpq_poly_t law;
    fmpz_t count;

    fmpq_poly_init(law);
    fmpz_init(count);
    assert_ok(cx_subset_sum_count(count, 2, 1000000000, 3, test_ctx));
    ck_assert(fmpz_equal_ui(count, 2 * 1000000000 - 1 + 2));
    assert_ok(cx_subset_sum_count(count, 2, 5, UWORD_MAX, test_ctx));
    ck_assert(fmpz_is_zero(count));
    assert_ok(cx_subset_sum_count(count, 0, 0, 0, test_ctx));
    ck_assert(fmpz_is_one(count));
    assert_fails(cx_subset_sum_count(count, UWORD(1) << 40, 13, 13, test_ctx), CX_ELIMIT,
                 "--max-bits");
    assert_fails(cx_hands_new(&hands, values, copies, 2, 4, false, test_ctx), CX_EDOMAIN,
                 "4 cards from a deck of 3");
    assert_ok(cx_hands_new(&hands, values, copies, 2, 2, false, test_ctx));
    assert_fails(ask(law, SPLIT, hands, 0), CX_ELIMIT, "--max-memory");
    assert_fails(ask(law, MOST, hands, values[1]), CX_ELIMIT, "--max-memory");
    cx_hands_free(hands);
    assert_ok(cx_ctx_set_limit(CX_LIMIT_STATES, 100, test_ctx));
    assert_fails(cx_subset_sum_count(count, 20, 13, 40, test_ctx), CX_ELIMIT, "--max-states");
    fmpq_poly_clear(law);
    fmpz_clear(count);
}
END_TEST

void
add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, known_results_are_reproduced, 0, sizeof known / sizeof *known);
    tcase_add_test(tests, counts_to_a_thousand_cards_obey_the_known_recurrence);
    tcase_add_loop_test(tests, a_thousand_cards_fill_the_limit_with_thirteen_aces, 0, 2);
    tcase_add_test(tests, extreme_sizes_are_answered_or_refused);
}
