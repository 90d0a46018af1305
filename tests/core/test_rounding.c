#include "tests/support/suite.h"

#include <float.h>
#include <stdlib.h>

static const struct {
    const char *fraction;
    ulong count;
    const char *to_places;
    const char *to_digits;
} texts[] = {
    {"1/8", 2, "0.13", "0.13"},
    {"-1/8", 2, "-0.13", "-0.13"},
    {"-1/1000", 2, "0.00", "-0.0010"},
    {"0", 3, "0.000", "0"},
    {"1999/200", 2, "10.00", "10"},
    {"1999/200", 3, "9.995", "10.0"},
    {"1234", 2, "1234.00", "1200"},
    {"999999", 3, "999999.000", "1.00e6"},
    {"1234567", 7, "1234567.0000000", "1234567"},
    {"1/100000", 1, "0.0", "0.00001"},
    {"1/300000", 3, "0.000", "3.33e-6"},
    {"-25000000", 1, "-25000000.0", "-3e7"},
    {"1303087/250000", 4, "5.2123", "5.212"},
};

START_TEST(decimals_are_written_as_by_hand)
{
    char *text;
    fmpq_t x;

    fmpq_init(x);
    fmpq_set_str(x, texts[_i].fraction, 10);
    assert_ok(cx_decimal(&text, x, texts[_i].count, test_ctx));
    ck_assert_str_eq(text, texts[_i].to_places);
    free(text);
    assert_ok(cx_decimal_significant(&text, x, texts[_i].count, test_ctx));
    ck_assert_str_eq(text, texts[_i].to_digits);
    free(text);
    fmpq_clear(x);
}
END_TEST

START_TEST(rounding_agrees_with_machine_integers)
{
    uint64_t seed = 1;
    fmpq_t x, expected;

    fmpq_init(x);
    fmpq_init(expected);
    for (int i = 0; i < 2000; i++) {
        slong top = (slong)random_below(&seed, 100000), sign = i % 2 == 0 ? 1 : -1;
        slong bottom = 1 + (slong)random_below(&seed, 400);

        fmpq_set_si(x, sign * top, bottom);
        assert_ok(cx_round(x, x, 2, test_ctx));
        fmpq_set_si(expected, sign * ((200 * top + bottom) / (2 * bottom)), 100);
        ck_assert_msg(fmpq_equal(x, expected), "%ld/%ld", sign * top, bottom);
        fmpq_set_si(x, sign * top, bottom);
        assert_ok(cx_round(x, x, -1, test_ctx));
        ck_assert(fmpq_equal_si(x, sign * 10 * ((top + 5 * bottom) / (10 * bottom))));
    }
    fmpq_clear(x);
    fmpq_clear(expected);
}
END_TEST

START_TEST(digit_counts_change_at_powers_of_ten)
{
    fmpz_t n;

    fmpz_init(n);
    ck_assert_uint_eq(cx_digit_count(n), 1);
    for (size_t digits = 1; digits < 200; digits++) {
        fmpz_set_ui(n, 10);
        fmpz_pow_ui(n, n, digits);
        ck_assert_uint_eq(cx_digit_count(n), digits + 1);
        fmpz_neg(n, n);
        fmpz_add_ui(n, n, 1);
        ck_assert_uint_eq(cx_digit_count(n), digits);
    }
    fmpz_clear(n);
}
END_TEST

START_TEST(the_nearest_double_is_the_hardware_quotient)
{
    double nearest;
    fmpq_t x;

    fmpq_init(x);
    for (slong top = -60; top <= 60; top++) {
        for (ulong bottom = 1; bottom <= 60; bottom++) {
            fmpq_set_si(x, top, bottom);
            assert_ok(cx_nearest_double(&nearest, x, test_ctx));
            ck_assert_double_eq(nearest, (double)top / (double)bottom);
        }
    }
    fmpq_clear(x);
}
END_TEST

START_TEST(subnormal_doubles_are_rounded_once)
{
    double nearest;
    fmpq_t x;

    fmpq_init(x);
    fmpq_set_si(x, 5, 2);
    fmpq_div_2exp(x, x, 1074);
    assert_ok(cx_nearest_double(&nearest, x, test_ctx));
    ck_assert_double_eq(nearest, 2 * DBL_TRUE_MIN);
    fmpq_mul_2exp(x, x, 2000);
    fmpq_add_si(x, x, 1);
    fmpq_div_2exp(x, x, 2000);
    assert_ok(cx_nearest_double(&nearest, x, test_ctx));
    ck_assert_double_eq(nearest, 3 * DBL_TRUE_MIN);
    fmpq_mul_2exp(x, x, 3000);
    assert_fails(cx_nearest_double(&nearest, x, test_ctx), CX_EDOMAIN, "range of a double");
    fmpq_clear(x);
}
END_TEST

START_TEST(endless_decimals_are_refused)
{
    char *text;
    fmpq_t x;

    fmpq_init(x);
    fmpq_set_si(x, 1, 3);
    assert_fails(cx_round(x, x, WORD_MIN, test_ctx), CX_ELIMIT, "--max-bits");
    assert_fails(cx_decimal(&text, x, UWORD_MAX, test_ctx), CX_ELIMIT, "--max-bits");
    assert_fails(cx_decimal_significant(&text, x, UWORD_MAX, test_ctx), CX_ELIMIT, "--max-bits");
    assert_fails(cx_decimal_significant(&text, x, 0, test_ctx), CX_EDOMAIN, "at least one");
    fmpq_clear(x);
}
END_TEST

void
add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, decimals_are_written_as_by_hand, 0, sizeof texts / sizeof *texts);
    tcase_add_test(tests, rounding_agrees_with_machine_integers);
    tcase_add_test(tests, digit_counts_change_at_powers_of_ten);
    tcase_add_test(tests, the_nearest_double_is_the_hardware_quotient);
    tcase_add_test(tests, subnormal_doubles_are_rounded_once);
    tcase_add_test(tests, endless_decimals_are_refused);
}
