/* Power series that know their precision. A result is known as far as both operands are. */
#include "core/arithmetic.h"
#include "model/builtins/results.h"

#include <flint/fmpz_vec.h>

static cx_ref
series_result(cx_status status, fmpq_poly_t poly, slong precision, cx_heap *heap)
{
    cx_ref value = CX_NONE;

    if (status == CX_OK) {
        fmpq_poly_truncate(poly, precision);
        value = cx_make_series(poly, precision, heap);
    }
    fmpq_poly_clear(poly);
    return value;
}

/* A copy of an operand. A number is a series known to any precision. */
static void
operand_init(cx_series *operand, cx_ref value)
{
    fmpq spare;

    fmpq_poly_init(operand->poly);
    operand->precision = WORD_MAX;
    if (cx_is_number(value)) {
        fmpq_poly_set_fmpq(operand->poly, cx_number_of(value, &spare));
    } else {
        fmpq_poly_set(operand->poly, cx_series_of(value)->poly);
        operand->precision = cx_series_of(value)->precision;
    }
}

/* The power of x that divides the series, as far as it is known. */
static slong
valuation(const cx_series *series)
{
    for (slong i = 0; i < fmpq_poly_length(series->poly); i++) {
        if (!fmpz_is_zero(fmpq_poly_numref(series->poly) + i))
            return i;
    }
    return series->precision;
}

/* Sets a to a / b. A power of x that divides both cancels, at the cost of as much precision. */
static cx_status
divide(cx_series *a, cx_series *b, cx_ctx *ctx)
{
    slong shift = valuation(b);

    if (fmpq_poly_is_zero(b->poly))
        return cx_fail(ctx, CX_EDOMAIN, "division by zero");
    if (valuation(a) < shift || a->precision <= shift)
        return cx_fail(ctx, CX_EDOMAIN,
                       "the quotient is no power series: the divisor starts at x^%ld, and the "
                       "dividend is not known to",
                       shift);
    fmpq_poly_shift_right(a->poly, a->poly, shift);
    fmpq_poly_shift_right(b->poly, b->poly, shift);
    a->precision -= shift;
    if (fmpq_poly_length(b->poly) > 1)
        return cx_series_div(a->poly, a->poly, b->poly, (ulong)a->precision, ctx);
    fmpq_poly_inv(b->poly, b->poly);
    return cx_series_mul(a->poly, a->poly, b->poly, (ulong)a->precision, ctx);
}

/* Pays for copying a series, and for bringing it to another denominator. */
static cx_status
charge_pass(const cx_series *series, const cx_series *other, cx_ctx *ctx)
{
    slong length = fmpq_poly_length(series->poly);
    slong bits = _fmpz_vec_max_bits(fmpq_poly_numref(series->poly), length);
    uint64_t scale = fmpz_bits(fmpq_poly_denref(other->poly));
    uint64_t bytes = (uint64_t)length * (((uint64_t)FLINT_ABS(bits) + scale) / 8);
    cx_status status = cx_reserve(bytes, ctx);

    if (status != CX_OK)
        return status;
    cx_release(bytes, ctx);
    return cx_charge(
        100 + (uint64_t)length * (4 + cx_product_steps((uint64_t)FLINT_ABS(bits), scale)), ctx);
}

static cx_status
combine(char symbol, cx_series *a, cx_series *b, cx_ctx *ctx)
{
    cx_status status;

    a->precision = FLINT_MIN(a->precision, b->precision);
    if ((status = charge_pass(a, b, ctx)) != CX_OK || (status = charge_pass(b, a, ctx)) != CX_OK)
        return status;
    if (symbol == '*')
        return cx_series_mul(a->poly, a->poly, b->poly, (ulong)a->precision, ctx);
    if (symbol == '/')
        return divide(a, b, ctx);
    (symbol == '+' ? fmpq_poly_add : fmpq_poly_sub)(a->poly, a->poly, b->poly);
    return CX_OK;
}

cx_ref
cx_series_operate(char symbol, cx_ref a, cx_ref b, cx_heap *heap)
{
    cx_series left, right;
    cx_status status;

    if (symbol == '^' && !cx_is_small(b))
        return cx_refuse(heap, "an exponent must be an integer%s",
                         cx_is_integer(b) ? " below 2^62" : "");
    operand_init(&left, a);
    operand_init(&right, b);
    if (symbol == '^')
        status = cx_series_pow(left.poly, left.poly, cx_small_value(b), (ulong)left.precision,
                               heap->ctx);
    else
        status = combine(symbol, &left, &right, heap->ctx);
    fmpq_poly_clear(right.poly);
    return series_result(status, left.poly, left.precision, heap);
}

static cx_ref
builtin_series_x(cx_call *call)
{
    fmpq_poly_t x;
    ulong n;

    if (!cx_natural_argument(&n, call, 0))
        return CX_NONE;
    call->methods |= CX_METHOD_SERIES;
    fmpq_poly_init(x);
    fmpq_poly_set_coeff_si(x, 1, 1);
    return series_result(CX_OK, x, (slong)n + 1, call->heap);
}

static const cx_series *
series_argument(cx_call *call)
{
    call->methods |= CX_METHOD_SERIES;
    if (cx_kind_of(call->arguments[0]) == CX_KIND_SERIES)
        return cx_series_of(call->arguments[0]);
    cx_bad_argument(call, 0, "a series, such as series_x(10)");
    return NULL;
}

static cx_ref
apply(cx_call *call, cx_status (*function)(fmpq_poly_t, const fmpq_poly_t, ulong, cx_ctx *))
{
    const cx_series *series = series_argument(call);
    fmpq_poly_t image;

    if (series == NULL)
        return CX_NONE;
    fmpq_poly_init(image);
    return series_result(function(image, series->poly, (ulong)series->precision, call->ctx), image,
                         series->precision, call->heap);
}

static cx_ref
builtin_exp(cx_call *call)
{
    return apply(call, cx_series_exp);
}

static cx_ref
builtin_log(cx_call *call)
{
    return apply(call, cx_series_log);
}

static cx_ref
builtin_cosh(cx_call *call)
{
    return apply(call, cx_series_cosh);
}

static cx_ref
builtin_sinh(cx_call *call)
{
    return apply(call, cx_series_sinh);
}

static cx_status
plain_coefficient(fmpq_t res, const fmpq_poly_t poly, ulong n, cx_ctx *ctx)
{
    if (n >= (ulong)fmpq_poly_length(poly))
        return CX_OK;
    return cx_reduce(res, fmpq_poly_numref(poly) + n, fmpq_poly_denref(poly), ctx);
}

static cx_ref
read_coefficient(cx_call *call, cx_status (*function)(fmpq_t, const fmpq_poly_t, ulong, cx_ctx *))
{
    const cx_series *series = series_argument(call);
    fmpq_t coefficient;
    ulong n;

    if (series == NULL || !cx_natural_argument(&n, call, 1))
        return CX_NONE;
    if (n >= (ulong)series->precision)
        return cx_refuse(
            call->heap,
            "%s: x^%lu is past the precision of the series, which is known through x^%ld",
            call->builtin->name, n, series->precision - 1);
    fmpq_init(coefficient);
    return cx_number_result(function(coefficient, series->poly, n, call->ctx), coefficient, call);
}

static cx_ref
builtin_coefficient(cx_call *call)
{
    return read_coefficient(call, plain_coefficient);
}

static cx_ref
builtin_egf_coefficient(cx_call *call)
{
    return read_coefficient(call, cx_egf_coefficient);
}

const cx_builtin cx_series_builtins[] = {
    {"series_x", "n",
     "The power series x, known through x^n. Series and numbers combine with + - * / and ^. "
     "Example: coefficient(1 / (1 - series_x(9))^2, 9) is 10",
     builtin_series_x, 0, CX_ORDINARY},
    {"exp", "s",
     "The exponential of a series whose constant term is 0. Example: coefficient(exp(series_x(4)), "
     "4) is 1/24",
     builtin_exp, CX_COSTLY, CX_ORDINARY},
    {"log", "s",
     "The logarithm of a series whose constant term is 1. Example: coefficient(log(1 + "
     "series_x(4)), 4) is -1/4",
     builtin_log, CX_COSTLY, CX_ORDINARY},
    {"cosh", "s",
     "The hyperbolic cosine of a series whose constant term is 0. Example: "
     "egf_coefficient(cosh(series_x(4))^2, 4) is 8",
     builtin_cosh, CX_COSTLY, CX_ORDINARY},
    {"sinh", "s",
     "The hyperbolic sine of a series whose constant term is 0. Example: "
     "coefficient(sinh(series_x(3)), 3) is 1/6",
     builtin_sinh, CX_COSTLY, CX_ORDINARY},
    {"coefficient", "s, n",
     "The coefficient of x^n in a series that is known so far. Example: coefficient((1 + "
     "series_x(5))^5, 2) is 10",
     builtin_coefficient, 0, CX_ORDINARY},
    {"egf_coefficient", "s, n",
     "factorial(n) times the coefficient of x^n: what an exponential generating function counts. "
     "Example: egf_coefficient(exp(exp(series_x(4)) - 1), 4) is bell(4)",
     builtin_egf_coefficient, 0, CX_ORDINARY},
    {0},
};
