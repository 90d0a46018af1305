#include "tests/support/suite.h"

static fmpq_poly_t x, a, b;

static void
start(void)
{
    fmpq_poly_init(x);
    fmpq_poly_init(a);
    fmpq_poly_init(b);
    fmpq_poly_set_coeff_si(x, 1, 1);
}

static void
finish(void)
{
    fmpq_poly_clear(x);
    fmpq_poly_clear(a);
    fmpq_poly_clear(b);
}

static void
assert_counts(const fmpq_poly_t series, ulong n, const fmpz_t count)
{
    fmpq_t coefficient;

    fmpq_init(coefficient);
    assert_ok(cx_egf_coefficient(coefficient, series, n, test_ctx));
    fmpq_sub_fmpz(coefficient, coefficient, count);
    ck_assert_msg(fmpq_is_zero(coefficient), "n = %lu", n);
    fmpq_clear(coefficient);
}

START_TEST(hyperbolic_powers_give_the_parity_numbers)
{
    fmpz_t count;

    fmpz_init(count);
    assert_ok(cx_series_cosh(a, x, 41, test_ctx));
    assert_ok(cx_series_pow(a, a, _i, 41, test_ctx));
    assert_ok(cx_series_sinh(b, x, 41, test_ctx));
    assert_ok(cx_series_pow(b, b, _i, 41, test_ctx));
    for (ulong n = 0; n <= 40; n++) {
        assert_ok(cx_even_parity(count, (ulong)_i, n, test_ctx));
        assert_counts(a, n, count);
        assert_ok(cx_odd_parity(count, (ulong)_i, n, test_ctx));
        assert_counts(b, n, count);
    }
    fmpz_clear(count);
}
END_TEST

START_TEST(sets_of_sets_give_the_bell_numbers)
{
    fmpz_t count;

    fmpz_init(count);
    assert_ok(cx_series_exp(a, x, 301, test_ctx));
    fmpq_poly_set_coeff_si(a, 0, 0);
    assert_ok(cx_series_exp(a, a, 301, test_ctx));
    assert_ok(cx_bell(count, 300, test_ctx));
    assert_counts(a, 300, count);
    fmpz_clear(count);
}
END_TEST

START_TEST(inverse_operations_undo_each_other)
{
    uint64_t seed = (uint64_t)_i;
    ulong length = (ulong)_i;

    for (slong i = 1; i < 20; i++)
        fmpq_poly_set_coeff_si(x, i, (slong)random_below(&seed, 19) - 9);
    fmpq_poly_scalar_div_ui(x, x, 6);
    assert_ok(cx_series_exp(a, x, 20, test_ctx));
    assert_ok(cx_series_log(b, a, length, test_ctx));
    ck_assert(fmpq_poly_equal_trunc(b, x, _i));
    ck_assert_int_le(fmpq_poly_length(b), _i);
    assert_ok(cx_series_pow(b, a, -3, length, test_ctx));
    assert_ok(cx_series_mul(b, b, x, length, test_ctx));
    for (int i = 0; i < 3; i++)
        assert_ok(cx_series_div(x, x, a, length, test_ctx));
    ck_assert(fmpq_poly_equal(b, x));
}
END_TEST

START_TEST(inexact_and_oversized_results_are_refused)
{
    fmpq_poly_set_si(a, 2);
    assert_fails(cx_series_exp(b, a, 5, test_ctx), CX_EDOMAIN, "constant term is 0");
    assert_fails(cx_series_log(b, a, 5, test_ctx), CX_EDOMAIN, "constant term is 1");
    assert_fails(cx_series_log(b, b, 5, test_ctx), CX_EDOMAIN, "constant term is 1");
    assert_fails(cx_series_div(b, a, x, 5, test_ctx), CX_EDOMAIN, "cannot divide");
    assert_fails(cx_series_pow(b, x, -1, 5, test_ctx), CX_EDOMAIN, "cannot divide");
    assert_fails(cx_series_cosh(b, x, UWORD_MAX, test_ctx), CX_ELIMIT, "--max-");
    assert_ok(cx_ctx_set_limit(CX_LIMIT_STEPS, 10000000, test_ctx));
    assert_fails(cx_series_cosh(b, x, 100000, test_ctx), CX_ELIMIT, "--max-");
    assert_fails(cx_series_pow(b, a, WORD_MIN, 5, test_ctx), CX_ELIMIT, "--max-");
    ck_assert(fmpq_poly_is_zero(b));
}
END_TEST

void
add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, start, finish);
    tcase_add_loop_test(tests, hyperbolic_powers_give_the_parity_numbers, 0, 8);
    tcase_add_test(tests, sets_of_sets_give_the_bell_numbers);
    tcase_add_loop_test(tests, inverse_operations_undo_each_other, 0, 8);
    tcase_add_test(tests, inexact_and_oversized_results_are_refused);
}
