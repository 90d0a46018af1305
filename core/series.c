#include "core/arithmetic.h"

#include <flint/fmpz_vec.h>

typedef void (*series_fn)(fmpq_poly_t res, const fmpq_poly_t a, slong length);

/* A result whose worst case is below this many bits is not worth a closer estimate. */
enum { SMALL_SERIES_BITS = 1 << 18 };

static slong
terms_within(const fmpq_poly_t a, ulong length)
{
    return (slong)FLINT_MIN((ulong)fmpq_poly_length(a), length);
}

/* The most bits in a numerator among the first terms, or in their shared denominator. */
static uint64_t
height_bits(const fmpq_poly_t a, ulong length)
{
    slong bits = _fmpz_vec_max_bits(fmpq_poly_numref(a), terms_within(a, length));

    return FLINT_MAX((uint64_t)FLINT_ABS(bits), fmpz_bits(fmpq_poly_denref(a)));
}

/* FLINT multiplies series as two long integers, with scratch space of several times their size. */
static cx_status
afford_series(ulong length, uint64_t bits, uint64_t products, cx_ctx *ctx)
{
    uint64_t whole = cx_saturating_mul(length, bits + FLINT_BITS);
    cx_status status = cx_check_bits(bits, "a coefficient of the series", ctx);

    if (status != CX_OK || (status = cx_reserve(whole, ctx)) != CX_OK)
        return status;
    cx_release(whole, ctx);
    return cx_charge(cx_saturating_mul(products, cx_product_steps(whole, whole)) / 2, ctx);
}

cx_status
cx_series_mul(fmpq_poly_t res, const fmpq_poly_t a, const fmpq_poly_t b, ulong length, cx_ctx *ctx)
{
    ulong terms = FLINT_MIN(length, (ulong)(fmpq_poly_length(a) + fmpq_poly_length(b)));
    cx_status status = afford_series(terms, height_bits(a, terms) + height_bits(b, terms), 1, ctx);

    if (status == CX_OK)
        fmpq_poly_mullow(res, a, b, (slong)terms);
    return status;
}

/* The coefficient of x^k can be k times as long as those of a, but is usually far shorter. So a
 * long series is sized from its first half: twice the terms have about twice the bits. */
static cx_status
apply(fmpq_poly_t res, series_fn function, const fmpq_poly_t a, ulong length, cx_ctx *ctx)
{
    uint64_t given = height_bits(a, length);
    uint64_t bits = cx_saturating_mul(length, given + cx_ceil_log2(length));
    cx_status status;
    fmpq_poly_t half;

    if (length == 0) {
        fmpq_poly_zero(res);
        return CX_OK;
    }
    fmpq_poly_init(half);
    cx_enter(ctx);
    status = afford_series(length, given, 1, ctx);
    if (status == CX_OK && length > 2 && cx_saturating_mul(bits, length) > SMALL_SERIES_BITS) {
        status = apply(half, function, a, (length + 1) / 2, ctx);
        bits = 2 * height_bits(half, length) + given;
    }
    if (status == CX_OK && (status = afford_series(length, bits, 2, ctx)) == CX_OK)
        function(res, a, (slong)length);
    fmpq_poly_clear(half);
    return cx_leave(status, ctx);
}

static bool
has_constant_term(const fmpq_poly_t a)
{
    return fmpq_poly_length(a) > 0 && !fmpz_is_zero(fmpq_poly_numref(a));
}

static cx_status
invert(fmpq_poly_t res, const fmpq_poly_t a, ulong length, cx_ctx *ctx)
{
    if (!has_constant_term(a))
        return cx_fail(ctx, CX_EDOMAIN, "cannot divide by a series whose constant term is 0");
    return apply(res, fmpq_poly_inv_series, a, length, ctx);
}

cx_status
cx_series_div(fmpq_poly_t res, const fmpq_poly_t a, const fmpq_poly_t b, ulong length, cx_ctx *ctx)
{
    fmpq_poly_t inverse;
    cx_status status;

    fmpq_poly_init(inverse);
    cx_enter(ctx);
    if ((status = invert(inverse, b, length, ctx)) == CX_OK)
        status = cx_series_mul(res, a, inverse, length, ctx);
    fmpq_poly_clear(inverse);
    return cx_leave(status, ctx);
}

cx_status
cx_series_pow(fmpq_poly_t res, const fmpq_poly_t a, slong exponent, ulong length, cx_ctx *ctx)
{
    ulong count = exponent < 0 ? -(ulong)exponent : (ulong)exponent;
    cx_status status = CX_OK;
    fmpq_poly_t power;

    fmpq_poly_init(power);
    fmpq_poly_set_ui(power, length > 0);
    cx_enter(ctx);
    for (int bit = (int)FLINT_BIT_COUNT(count) - 1; status == CX_OK && bit >= 0; bit--) {
        status = cx_series_mul(power, power, power, length, ctx);
        if (status == CX_OK && (count >> bit) % 2 != 0)
            status = cx_series_mul(power, power, a, length, ctx);
    }
    if (status == CX_OK && exponent < 0 && length > 0)
        status = invert(power, power, length, ctx);
    if (status == CX_OK)
        fmpq_poly_swap(res, power);
    fmpq_poly_clear(power);
    return cx_leave(status, ctx);
}

static cx_status
apply_at_zero(fmpq_poly_t res, series_fn function, const char *name, const fmpq_poly_t a,
              ulong length, cx_ctx *ctx)
{
    if (has_constant_term(a))
        return cx_fail(ctx, CX_EDOMAIN, "%s of a series is exact only if its constant term is 0",
                       name);
    return apply(res, function, a, length, ctx);
}

cx_status
cx_series_exp(fmpq_poly_t res, const fmpq_poly_t a, ulong length, cx_ctx *ctx)
{
    return apply_at_zero(res, fmpq_poly_exp_series, "exp", a, length, ctx);
}

cx_status
cx_series_cosh(fmpq_poly_t res, const fmpq_poly_t a, ulong length, cx_ctx *ctx)
{
    return apply_at_zero(res, fmpq_poly_cosh_series, "cosh", a, length, ctx);
}

cx_status
cx_series_sinh(fmpq_poly_t res, const fmpq_poly_t a, ulong length, cx_ctx *ctx)
{
    return apply_at_zero(res, fmpq_poly_sinh_series, "sinh", a, length, ctx);
}

cx_status
cx_series_log(fmpq_poly_t res, const fmpq_poly_t a, ulong length, cx_ctx *ctx)
{
    if (!has_constant_term(a) || !fmpz_equal(fmpq_poly_numref(a), fmpq_poly_denref(a)))
        return cx_fail(ctx, CX_EDOMAIN, "log of a series is exact only if its constant term is 1");
    return apply(res, fmpq_poly_log_series, a, length, ctx);
}

cx_status
cx_egf_coefficient(fmpq_t res, const fmpq_poly_t a, ulong n, cx_ctx *ctx)
{
    cx_status status;
    fmpz_t top;

    if (n >= (ulong)fmpq_poly_length(a)) {
        fmpq_zero(res);
        return CX_OK;
    }
    fmpz_init(top);
    if ((status = cx_factorial(top, n, ctx)) == CX_OK) {
        fmpz_mul(top, top, fmpq_poly_numref(a) + n);
        status = cx_reduce(res, top, fmpq_poly_denref(a), ctx);
    }
    fmpz_clear(top);
    return status;
}
