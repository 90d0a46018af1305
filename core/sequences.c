#include "core/arithmetic.h"

#include <flint/arith.h>

/* Below this k, GMP's quadratic method for a binomial is quick whatever n is. */
enum { SHORT_BINOMIAL = 1000 };

cx_status
cx_factorial(fmpz_t res, ulong n, cx_ctx *ctx)
{
    cx_status status = cx_afford(cx_saturating_mul(n, cx_ceil_log2(n)), 2, "the factorial", ctx);

    if (status == CX_OK)
        fmpz_fac_ui(res, n);
    return status;
}

/* Sets res to the product of start - i step for first <= i < end, by halves. */
static void
multiply_descending(fmpz_t res, const fmpz_t start, const fmpz_t step, ulong first, ulong end)
{
    ulong middle = first + (end - first) / 2;
    fmpz_t upper;

    if (end - first == 1) {
        fmpz_set(res, start);
        fmpz_submul_ui(res, step, first);
        return;
    }
    fmpz_init(upper);
    multiply_descending(res, start, step, first, middle);
    multiply_descending(upper, start, step, middle, end);
    fmpz_mul(res, res, upper);
    fmpz_clear(upper);
}

cx_status
cx_falling(fmpq_t res, const fmpq_t x, ulong k, cx_ctx *ctx)
{
    const fmpz *top = fmpq_numref(x), *bottom = fmpq_denref(x);
    uint64_t factor_bits = FLINT_MAX(fmpz_bits(top), fmpz_bits(bottom) + cx_ceil_log2(k));
    cx_status status;
    fmpq_t product;

    if (k == 0 || (fmpz_is_one(bottom) && fmpz_sgn(top) >= 0 && fmpz_cmp_ui(top, k) < 0)) {
        fmpq_set_ui(res, k == 0, 1);
        return CX_OK;
    }
    status = cx_afford(cx_saturating_mul(k, factor_bits), 4, "the falling factorial", ctx);
    if (status != CX_OK)
        return status;
    fmpq_init(product); /* each factor is prime to the denominator, so nothing cancels */
    multiply_descending(fmpq_numref(product), top, bottom, 0, k);
    fmpz_pow_ui(fmpq_denref(product), bottom, k);
    fmpq_swap(res, product);
    fmpq_clear(product);
    return CX_OK;
}

/* For 0 <= k <= n / 2. GMP factors a central binomial; the others are a quotient of products. */
static cx_status
binomial_of_few(fmpz_t res, const fmpz_t n, ulong k, cx_ctx *ctx)
{
    bool direct = fmpz_abs_fits_ui(n) && (k < SHORT_BINOMIAL || k > fmpz_get_ui(n) / 16);
    uint64_t bits = cx_saturating_mul(k, fmpz_bits(n));
    cx_status status;
    fmpz_t bottom;

    if (direct)
        bits = FLINT_MIN(bits, fmpz_get_ui(n));
    if ((status = cx_afford(bits, direct ? 2 : 8, "the binomial", ctx)) != CX_OK)
        return status;
    if (direct) {
        fmpz_bin_uiui(res, fmpz_get_ui(n), k);
        return CX_OK;
    }
    fmpz_init(bottom);
    fmpz_sub_ui(bottom, n, k);
    fmpz_add_ui(bottom, bottom, 1);
    fmpz_rfac_ui(res, bottom, k);
    fmpz_fac_ui(bottom, k);
    fmpz_divexact(res, res, bottom);
    fmpz_clear(bottom);
    return CX_OK;
}

cx_status
cx_binomial(fmpz_t res, const fmpz_t n, const fmpz_t k, cx_ctx *ctx)
{
    cx_status status = CX_OK;
    fmpz_t fewer;

    fmpz_init(fewer);
    fmpz_sub(fewer, n, k);
    if (fmpz_cmp(k, fewer) < 0)
        fmpz_set(fewer, k);
    if (fmpz_sgn(fewer) < 0)
        fmpz_zero(res);
    else
        status =
            binomial_of_few(res, n, fmpz_abs_fits_ui(fewer) ? fmpz_get_ui(fewer) : UWORD_MAX, ctx);
    fmpz_clear(fewer);
    return status;
}

/* Pays for count integers of this many bits, held at once and each costing so many products. */
static cx_status
afford_many(uint64_t count, uint64_t bits, uint64_t products, const char *what, cx_ctx *ctx)
{
    uint64_t bytes = cx_saturating_mul(count, bits / 8 + sizeof(fmpz));
    cx_status status = cx_afford(bits, cx_saturating_mul(count, products), what, ctx);

    if (status == CX_OK && (status = cx_reserve(bytes, ctx)) == CX_OK)
        cx_release(bytes, ctx);
    return status;
}

/* Both kinds are at most n^(2 (n - k)), and at most n^n. */
static uint64_t
stirling_bits(ulong n, ulong k)
{
    return cx_saturating_mul(FLINT_MIN(n, cx_saturating_mul(2, n - k)), cx_ceil_log2(n));
}

cx_status
cx_stirling1(fmpz_t res, ulong n, ulong k, cx_ctx *ctx)
{
    cx_status status;

    if (k == 0 || k >= n) {
        fmpz_set_ui(res, k == n);
        return CX_OK;
    }
    /* FLINT multiplies n linear factors, and keeps the coefficients from the nearer end. */
    status =
        afford_many(FLINT_MIN(k, n - k) + 1, stirling_bits(n, k), 4, "the Stirling number", ctx);
    if (status == CX_OK)
        status = cx_charge(cx_saturating_mul(n, 16 * FLINT_MIN(k, n - k)), ctx);
    if (status == CX_OK)
        arith_stirling_number_1u(res, n, k);
    return status;
}

cx_status
cx_stirling2(fmpz_t res, ulong n, ulong k, cx_ctx *ctx)
{
    uint64_t bits;
    cx_status status;

    if (k <= 1 || k >= n) {
        fmpz_set_ui(res, k == n || (k == 1 && n > 1));
        return CX_OK;
    }
    /* A sum of k powers, which FLINT takes modulo enough primes once k is large. */
    bits = FLINT_MIN(stirling_bits(n, k), cx_saturating_mul(n, cx_ceil_log2(k)));
    status = cx_afford(bits, FLINT_MIN(k, 64) / 2, "the Stirling number", ctx);
    if (status == CX_OK)
        status = cx_charge(cx_saturating_mul(k, bits / 8 + 8), ctx);
    if (status == CX_OK)
        arith_stirling_number_2(res, n, k);
    return status;
}

cx_status
cx_stirling1_row(fmpz *res, ulong n, cx_ctx *ctx)
{
    cx_status status = afford_many(n, stirling_bits(n, 0), 2, "the Stirling row", ctx);

    if (status == CX_OK)
        arith_stirling_number_1u_vec(res, n, (slong)n + 1);
    return status;
}

cx_status
cx_stirling2_row(fmpz *res, ulong n, cx_ctx *ctx)
{
    cx_status status = afford_many(n, stirling_bits(n, 0), 3, "the Stirling row", ctx);

    if (status == CX_OK)
        arith_stirling_number_2_vec(res, n, (slong)n + 1);
    return status;
}

cx_status
cx_bell(fmpz_t res, ulong n, cx_ctx *ctx)
{
    uint64_t bits = stirling_bits(n, 0);
    cx_status status = cx_check_bits(bits, "the Bell number", ctx);

    /* FLINT adds n terms modulo a prime for each word of the result. */
    if (status == CX_OK && (status = cx_charge(cx_saturating_mul(n, bits / 8 + 8), ctx)) == CX_OK)
        arith_bell_number(res, n);
    return status;
}

cx_status
cx_harmonic(fmpq_t res, ulong n, ulong order, cx_ctx *ctx)
{
    return cx_reciprocal_sum(res, 0, n, order, ctx);
}

/* Expanding (e^x + s e^-x)^m gives 2^-m times the sum of s^k C(m, k) (m - 2k)^n. The terms for k
 * and m - k are equal where the result is not zero, and for n > 0 a middle term vanishes. */
static cx_status
parity_sum(fmpz_t res, ulong m, ulong n, bool alternate, cx_ctx *ctx)
{
    fmpz_t sum, weight, power;
    cx_status status;

    fmpz_init(sum);
    fmpz_init_set_ui(weight, 1);
    fmpz_init(power);
    cx_enter(ctx);
    status = cx_charge(cx_saturating_mul(m / 2, cx_product_steps(m, n)), ctx);
    for (ulong k = 0; status == CX_OK && k < m - k; k++) {
        status = cx_word_power(power, m - 2 * k, n, ctx);
        fmpz_addmul(sum, weight, power);
        fmpz_mul_ui(weight, weight, m - k);
        fmpz_divexact_ui(weight, weight, k + 1);
        if (alternate)
            fmpz_neg(weight, weight);
    }
    if (status == CX_OK)
        fmpz_fdiv_q_2exp(res, sum, m - 1);
    fmpz_clear(sum);
    fmpz_clear(weight);
    fmpz_clear(power);
    return cx_leave(status, ctx);
}

cx_status
cx_even_parity(fmpz_t res, ulong m, ulong n, cx_ctx *ctx)
{
    if (m == 0 || n == 0 || n % 2 != 0) {
        fmpz_set_ui(res, n == 0);
        return CX_OK;
    }
    return parity_sum(res, m, n, false, ctx);
}

cx_status
cx_odd_parity(fmpz_t res, ulong m, ulong n, cx_ctx *ctx)
{
    if (m == 0 || n < m || (n - m) % 2 != 0) {
        fmpz_set_ui(res, m == 0 && n == 0);
        return CX_OK;
    }
    return parity_sum(res, m, n, true, ctx);
}
