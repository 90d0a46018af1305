#include "tests/support/suite.h"

#include <flint/fmpz_vec.h>

enum { ROWS = 40 };

START_TEST(stirling_rows_obey_their_triangles)
{
    cx_status (*row)(fmpz *, ulong, cx_ctx *) = _i == 1 ? cx_stirling1_row : cx_stirling2_row;
    cx_status (*one)(fmpz_t, ulong, ulong, cx_ctx *) = _i == 1 ? cx_stirling1 : cx_stirling2;
    fmpz *triangle = _fmpz_vec_init(ROWS + 2), *whole = _fmpz_vec_init(ROWS + 2);
    fmpz_t entry, sum;

    fmpz_init(entry);
    fmpz_init(sum);
    fmpz_one(triangle);
    for (ulong n = 0; n < ROWS; n++) {
        assert_ok(row(whole, n, test_ctx));
        ck_assert_msg(_fmpz_vec_equal(whole, triangle, ROWS), "row %lu", n);
        _fmpz_vec_sum(sum, whole, ROWS);
        assert_ok((_i == 1 ? cx_factorial : cx_bell)(entry, n, test_ctx));
        ck_assert(fmpz_equal(entry, sum));
        for (ulong k = n + 2; k-- > 0;) {
            assert_ok(one(entry, n, k, test_ctx));
            ck_assert_msg(fmpz_equal(entry, triangle + k), "n = %lu, k = %lu", n, k);
            fmpz_mul_ui(triangle + k, triangle + k, _i == 1 ? n : k);
            if (k > 0)
                fmpz_add(triangle + k, triangle + k, triangle + k - 1);
        }
    }
    _fmpz_vec_clear(triangle, ROWS + 2);
    _fmpz_vec_clear(whole, ROWS + 2);
    fmpz_clear(entry);
    fmpz_clear(sum);
}
END_TEST

START_TEST(a_binomial_is_a_falling_factorial_over_a_factorial)
{
    static const struct {
        const char *n;
        ulong k;
    } cases[] = {{"0", 0},       {"5", 6},         {"160", 157},
                 {"3000", 1400}, {"100000", 1500}, {"1000000000000000000000000", 7}};
    fmpz_t k, binomial, factorial;
    fmpq_t n;

    fmpz_init(k);
    fmpz_init(binomial);
    fmpz_init(factorial);
    fmpq_init(n);
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        fmpq_set_str(n, cases[i].n, 10);
        fmpz_set_ui(k, cases[i].k);
        assert_ok(cx_binomial(binomial, fmpq_numref(n), k, test_ctx));
        assert_ok(cx_factorial(factorial, cases[i].k, test_ctx));
        assert_ok(cx_falling(n, n, cases[i].k, test_ctx));
        fmpq_div_fmpz(n, n, factorial);
        ck_assert_msg(fmpz_equal(fmpq_numref(n), binomial), "n = %s", cases[i].n);
    }
    fmpz_set_si(k, -1);
    assert_ok(cx_binomial(binomial, k, k, test_ctx));
    ck_assert(fmpz_is_zero(binomial));
    fmpq_set_si(n, 1, 2);
    assert_ok(cx_falling(n, n, 3, test_ctx));
    fmpq_mul_ui(n, n, 8);
    ck_assert(fmpq_equal_si(n, WORD(1) * -1 * -3));
    fmpz_clear(k);
    fmpz_clear(binomial);
    fmpz_clear(factorial);
    fmpq_clear(n);
}
END_TEST

START_TEST(harmonic_numbers_are_running_sums)
{
    fmpq_t sum, term;

    fmpq_init(sum);
    fmpq_init(term);
    for (ulong n = 0; n < 60; n++) {
        assert_ok(cx_harmonic(term, n, (ulong)_i, test_ctx));
        ck_assert_msg(fmpq_equal(term, sum), "n = %lu", n);
        fmpq_set_ui(term, 1, n + 1);
        fmpq_pow_si(term, term, _i);
        fmpq_add(sum, sum, term);
    }
    fmpq_clear(sum);
    fmpq_clear(term);
}
END_TEST

/* A word is a walk on the subsets of the alphabet: each letter flips its own parity. */
START_TEST(parity_numbers_count_walks)
{
    ulong m = (ulong)_i, walks[1 << 6] = {1}, all = (UWORD(1) << m) - 1;
    fmpz_t count;

    fmpz_init(count);
    for (ulong n = 0; n <= 20; n++) {
        ulong next[1 << 6] = {0};

        assert_ok(cx_even_parity(count, m, n, test_ctx));
        ck_assert_msg(fmpz_equal_ui(count, walks[0]), "even, n = %lu", n);
        assert_ok(cx_odd_parity(count, m, n, test_ctx));
        ck_assert_msg(fmpz_equal_ui(count, walks[all]), "odd, n = %lu", n);
        for (ulong odd = 0; odd <= all; odd++) {
            for (ulong letter = 0; letter < m; letter++)
                next[odd ^ UWORD(1) << letter] += walks[odd];
        }
        memcpy(walks, next, sizeof walks);
    }
    fmpz_clear(count);
}
END_TEST

START_TEST(oversized_terms_are_refused_and_leave_the_result)
{
    const ulong huge = _i == 0 ? UWORD(1000000000000) : UWORD_MAX - 1;
    fmpq_t x;
    fmpz *z = fmpq_numref(x);

    fmpq_init(x);
    fmpq_set_si(x, -7, 1);
    assert_fails(cx_factorial(z, huge, test_ctx), CX_ELIMIT, "--max-bits");
    assert_fails(cx_falling(x, x, huge, test_ctx), CX_ELIMIT, "--max-bits");
    assert_fails(cx_stirling1(z, huge, 2, test_ctx), CX_ELIMIT, "--max-");
    assert_fails(cx_stirling1(z, huge, huge - 5, test_ctx), CX_ELIMIT, "--max-");
    assert_fails(cx_stirling2(z, huge, 2, test_ctx), CX_ELIMIT, "--max-");
    assert_fails(cx_stirling2(z, huge, huge - 5, test_ctx), CX_ELIMIT, "--max-");
    assert_fails(cx_stirling1_row(z, huge, test_ctx), CX_ELIMIT, "--max-");
    assert_fails(cx_stirling2_row(z, 100000, test_ctx), CX_ELIMIT, "--max-");
    assert_fails(cx_bell(z, 1000000, test_ctx), CX_ELIMIT, "--max-steps");
    assert_fails(cx_harmonic(x, huge, 1, test_ctx), CX_ELIMIT, "--max-");
    assert_fails(cx_harmonic(x, 2, huge, test_ctx), CX_ELIMIT, "--max-");
    assert_fails(cx_even_parity(z, huge, 2, test_ctx), CX_ELIMIT, "--max-");
    assert_fails(cx_odd_parity(z, 4, huge, test_ctx), CX_ELIMIT, "--max-");
    ck_assert(fmpq_equal_si(x, -7));
    assert_ok(cx_even_parity(z, 1, huge, test_ctx));
    ck_assert(fmpq_is_one(x));
    fmpq_clear(x);
}
END_TEST

void
add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, stirling_rows_obey_their_triangles, 1, 3);
    tcase_add_test(tests, a_binomial_is_a_falling_factorial_over_a_factorial);
    tcase_add_loop_test(tests, harmonic_numbers_are_running_sums, 0, 4);
    tcase_add_loop_test(tests, parity_numbers_count_walks, 0, 7);
    tcase_add_loop_test(tests, oversized_terms_are_refused_and_leave_the_result, 0, 2);
}
