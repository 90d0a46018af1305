/* Each law is held against a count of every way that its experiment can go. */
#include "tests/support/suite.h"

#include <flint/ulong_extras.h>

enum { OUTCOMES = 10 };

typedef struct {
    ulong ways[OUTCOMES + 1]; /* the last is for all that lies beyond */
    ulong all;
} histogram;

static void
record(histogram *seen, ulong outcome)
{
    seen->ways[FLINT_MIN(outcome, OUTCOMES)]++;
    seen->all++;
}

static void
assert_fraction(const fmpq_t x, ulong top, ulong bottom, const char *what)
{
    fmpq_t expected;

    fmpq_init(expected);
    fmpq_set_ui(expected, top, bottom);
    ck_assert_msg(fmpq_equal(x, expected), "the %s is not %lu/%lu", what, top, bottom);
    fmpq_clear(expected);
}

/* Compares the outcomes below known, and the moments if that is all of them. Frees the law. */
static void
assert_law(cx_law *law, const histogram *seen, ulong known)
{
    ulong so_far = 0, sum = 0, squares = 0;
    fmpq_t x;

    fmpq_init(x);
    for (ulong k = 0; k < known; k++) {
        so_far += seen->ways[k];
        sum += k * seen->ways[k];
        squares += k * k * seen->ways[k];
        assert_ok(cx_law_pmf(x, law, k, test_ctx));
        assert_fraction(x, seen->ways[k], seen->all, "pmf");
        assert_ok(cx_law_cdf(x, law, k, test_ctx));
        assert_fraction(x, so_far, seen->all, "cdf");
    }
    if (so_far == seen->all) {
        assert_ok(cx_law_mean(x, law, test_ctx));
        assert_fraction(x, sum, seen->all, "mean");
        assert_ok(cx_law_variance(x, law, test_ctx));
        assert_fraction(x, squares * seen->all - sum * sum, seen->all * seen->all, "variance");
    }
    fmpq_clear(x);
    cx_law_free(law);
}

/* The place, from 1, of the r-th set bit: 0 if r is 0, and beyond the outcomes if there is none. */
static ulong
place_of(ulong r, ulong bits)
{
    ulong place = 0;

    for (; r > 0 && bits != 0; bits >>= 1, place++)
        r -= bits & 1;
    return r == 0 ? place : UWORD_MAX;
}

START_TEST(dealing_agrees_with_every_placing_of_the_keys)
{
    ulong cards = (ulong)_i;

    for (ulong keys = 0; keys <= cards; keys++) {
        for (ulong n = 0; n <= cards; n++) {
            histogram dealt = {0}, passed = {0};
            cx_law *law;

            for (ulong places = 0; places >> cards == 0; places++) {
                if ((ulong)__builtin_popcountl(places) != keys)
                    continue;
                record(&dealt, (ulong)__builtin_popcountl(places % (UWORD(1) << n)));
                record(&passed, place_of(n, places) - n);
            }
            assert_ok(cx_law_hypergeometric(&law, cards, keys, n, test_ctx));
            assert_law(law, &dealt, OUTCOMES);
            if (n <= keys) {
                assert_ok(cx_law_negative_hypergeometric(&law, cards, keys, n, test_ctx));
                assert_law(law, &passed, OUTCOMES);
            }
        }
    }
}
END_TEST

/* Of the first draws that a number spells in base m: bit i tells if draw i is below the bar. */
static ulong
draws_below(ulong bar, ulong spelling, ulong m, ulong draws)
{
    ulong bits = 0;

    for (ulong i = 0; i < draws; i++, spelling /= m)
        bits |= (ulong)(spelling % m < bar) << i;
    return bits;
}

/* Likewise, bit i tells if draw i shows a kind that is neither owned nor drawn before. */
static ulong
new_draws(ulong owned, ulong spelling, ulong m, ulong draws)
{
    ulong bits = 0, seen = (UWORD(1) << owned) - 1;

    for (ulong i = 0; i < draws; i++, spelling /= m) {
        bits |= (~seen >> spelling % m & 1) << i;
        seen |= UWORD(1) << spelling % m;
    }
    return bits;
}

START_TEST(trials_agree_with_every_sequence)
{
    enum { SIDES = 3, DRAWS = 7 };
    fmpq_t p;

    fmpq_init(p);
    fmpq_set_ui(p, (ulong)_i, SIDES);
    for (ulong n = 0; n <= DRAWS; n++) {
        histogram successes = {0}, failures = {0};
        cx_law *law;

        for (ulong s = 0; s < n_pow(SIDES, DRAWS); s++) {
            record(&successes, (ulong)__builtin_popcountl(draws_below((ulong)_i, s, SIDES, n)));
            record(&failures, place_of(n, draws_below((ulong)_i, s, SIDES, DRAWS)) - n);
        }
        assert_ok(cx_law_binomial(&law, n, p, test_ctx));
        assert_law(law, &successes, OUTCOMES);
        if (_i > 0) {
            assert_ok(cx_law_negative_binomial(&law, n, p, test_ctx));
            assert_law(law, &failures, DRAWS - n + 1);
        }
    }
    fmpq_clear(p);
}
END_TEST

START_TEST(collecting_agrees_with_every_sequence)
{
    enum { DRAWS = 6 };
    ulong m = (ulong)_i, all = n_pow(m, DRAWS);
    histogram repeat = {0};
    cx_law *law;

    for (ulong s = 0; s < all; s++)
        record(&repeat, place_of(1, ~new_draws(0, s, m, DRAWS)));
    assert_ok(cx_law_birthday(&law, m, test_ctx));
    assert_law(law, &repeat, OUTCOMES);
    for (ulong n = 0; n <= DRAWS; n++) {
        histogram kinds = {0};

        for (ulong s = 0; s < all; s++)
            record(&kinds, (ulong)__builtin_popcountl(new_draws(0, s, m, n)));
        assert_ok(cx_law_occupancy(&law, m, n, test_ctx));
        assert_law(law, &kinds, OUTCOMES);
    }
    for (ulong owned = 0; owned <= m; owned++) {
        for (ulong goal = 0; goal <= m; goal++) {
            histogram wait = {0};

            for (ulong s = 0; s < all; s++)
                record(&wait,
                       place_of(goal - FLINT_MIN(goal, owned), new_draws(owned, s, m, DRAWS)));
            assert_ok(cx_law_coupon(&law, m, goal, owned, test_ctx));
            assert_law(law, &wait, DRAWS + 1);
        }
    }
}
END_TEST

/* These tails fall at least as fast as 0.8^k, so 400 terms give the moments to a double's width. */
START_TEST(endless_laws_have_the_moments_of_their_terms)
{
    double sum = 0, squares = 0;
    cx_law *law;
    fmpq_t x;

    fmpq_init(x);
    fmpq_set_ui(x, 2, 7);
    if (_i == 0)
        assert_ok(cx_law_negative_binomial(&law, 3, x, test_ctx));
    else
        assert_ok(cx_law_coupon(&law, 5, 6 - (ulong)_i, (ulong)_i - 1, test_ctx));
    for (ulong k = 0; k < 400; k++) {
        assert_ok(cx_law_pmf(x, law, k, test_ctx));
        sum += (double)k * fmpq_get_d(x);
        squares += (double)(k * k) * fmpq_get_d(x);
    }
    assert_ok(_i == 1 ? cx_coupon_mean(x, 5, test_ctx) : cx_law_mean(x, law, test_ctx));
    ck_assert_double_eq_tol(fmpq_get_d(x), sum, 1e-10);
    assert_ok(_i == 1 ? cx_coupon_variance(x, 5, test_ctx) : cx_law_variance(x, law, test_ctx));
    ck_assert_double_eq_tol(fmpq_get_d(x), squares - sum * sum, 1e-10);
    cx_law_free(law);
    fmpq_clear(x);
}
END_TEST

START_TEST(a_hand_of_several_kinds_is_a_product_of_choices)
{
    const ulong deck[] = {4, 4, 44}, full_house[] = {3, 2, 0}, five_alike[] = {5, 0, 0};
    fmpq_t x;

    fmpq_init(x);
    assert_ok(cx_multivariate_hypergeometric_pmf(x, deck, full_house, 3, test_ctx));
    assert_fraction(x, 24, 2598960, "chance");
    assert_ok(cx_multivariate_hypergeometric_pmf(x, deck, five_alike, 3, test_ctx));
    ck_assert(fmpq_is_zero(x));
    assert_fails(cx_multivariate_hypergeometric_pmf(x, full_house, deck, 3, test_ctx), CX_EDOMAIN,
                 "only 5 cards");
    fmpq_clear(x);
}
END_TEST

START_TEST(impossible_experiments_name_the_argument)
{
    cx_law *law = NULL;
    fmpq_t x;

    fmpq_init(x);
    assert_fails(cx_law_negative_binomial(&law, 1, x, test_ctx), CX_EDOMAIN, "p is 0");
    fmpq_set_si(x, 3, 2);
    assert_fails(cx_law_binomial(&law, 1, x, test_ctx), CX_EDOMAIN, "above 1");
    assert_fails(cx_law_hypergeometric(&law, 40, 41, 1, test_ctx), CX_EDOMAIN, "keys is 41");
    assert_fails(cx_law_hypergeometric(&law, 40, 3, 41, test_ctx), CX_EDOMAIN, "n is 41");
    assert_fails(cx_law_negative_hypergeometric(&law, 9, 3, 4, test_ctx), CX_EDOMAIN, "r is 4");
    assert_fails(cx_law_coupon(&law, 4, 5, 0, test_ctx), CX_EDOMAIN, "goal is 5");
    assert_fails(cx_coupon_mean(x, 0, test_ctx), CX_EDOMAIN, "at least 1");
    ck_assert_ptr_null(law);
    fmpq_set_si(x, 1, 2);
    assert_ok(cx_law_negative_binomial(&law, 5, x, test_ctx));
    assert_fails(cx_law_pmf(x, law, UWORD_MAX, test_ctx), CX_ELIMIT, "--max-bits");
    assert_fails(cx_law_cdf(x, law, UWORD_MAX, test_ctx), CX_ELIMIT, "--max-bits");
    assert_fraction(x, 1, 2, "untouched result");
    cx_law_free(law);
    fmpq_clear(x);
}
END_TEST

void
add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, dealing_agrees_with_every_placing_of_the_keys, 0, 8);
    tcase_add_loop_test(tests, trials_agree_with_every_sequence, 0, 4);
    tcase_add_loop_test(tests, collecting_agrees_with_every_sequence, 1, 6);
    tcase_add_loop_test(tests, endless_laws_have_the_moments_of_their_terms, 0, 3);
    tcase_add_test(tests, a_hand_of_several_kinds_is_a_product_of_choices);
    tcase_add_test(tests, impossible_experiments_name_the_argument);
}
