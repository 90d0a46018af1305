#include "core/arithmetic.h"

cx_status
cx_afford(uint64_t bits, uint64_t products, const char *what, cx_ctx *ctx)
{
    cx_status status = cx_check_bits(bits, what, ctx);

    if (status != CX_OK)
        return status;
    return cx_charge(cx_saturating_mul(products, cx_product_steps(bits, bits)), ctx);
}

cx_status
cx_rational_power(fmpq_t res, const fmpq_t base, ulong exponent, cx_ctx *ctx)
{
    uint64_t bits = fmpq_height_bits(base);
    cx_status status;

    if (bits <= 1) /* the powers of 0, 1 and -1 repeat */
        exponent = exponent == 0 ? 0 : 2 - exponent % 2;
    if ((status = cx_afford(cx_saturating_mul(bits, exponent), 1, "the power", ctx)) != CX_OK)
        return status;
    fmpq_pow_si(res, base, (slong)exponent);
    return CX_OK;
}

cx_status
cx_word_power(fmpz_t res, ulong base, ulong exponent, cx_ctx *ctx)
{
    uint64_t bits = cx_saturating_mul(cx_ceil_log2(base), exponent);
    cx_status status = cx_check_bits(bits, "the power", ctx);

    /* The last squaring, of half the size, is most of the work. */
    if (status != CX_OK || (status = cx_charge(cx_product_steps(bits / 2, bits / 2), ctx)) != CX_OK)
        return status;
    fmpz_set_ui(res, base);
    fmpz_pow_ui(res, res, base <= 1 ? FLINT_MIN(exponent, 1) : exponent);
    return CX_OK;
}

cx_status
cx_choose(fmpz_t res, ulong n, ulong k, cx_ctx *ctx)
{
    cx_status status;
    fmpz_t top, bottom;

    fmpz_init_set_ui(top, n);
    fmpz_init_set_ui(bottom, k);
    status = cx_binomial(res, top, bottom, ctx);
    fmpz_clear(top);
    fmpz_clear(bottom);
    return status;
}

cx_status
cx_reduce(fmpq_t res, const fmpz_t top, const fmpz_t bottom, cx_ctx *ctx)
{
    uint64_t bits = FLINT_MAX(fmpz_bits(top), fmpz_bits(bottom));
    cx_status status = cx_afford(bits, CX_GCD_PRODUCTS, "the fraction", ctx);

    if (status == CX_OK)
        fmpq_set_fmpz_frac(res, top, bottom);
    return status;
}

static void
add_reciprocals(fmpq_t res, ulong after, ulong last, ulong order)
{
    ulong middle = after + (last - after) / 2;
    fmpq_t upper;

    if (last - after <= 1) {
        fmpq_set_ui(res, last - after, FLINT_MAX(last, 1));
        fmpq_pow_si(res, res, (slong)order);
        return;
    }
    fmpq_init(upper);
    add_reciprocals(res, after, middle, order);
    add_reciprocals(upper, middle, last, order);
    fmpq_add(res, res, upper);
    fmpq_clear(upper);
}

cx_status
cx_reciprocal_sum(fmpq_t res, ulong after, ulong last, ulong order, cx_ctx *ctx)
{
    /* The denominator divides both the product of the terms and lcm(1..last) < 2^(3 last / 2). */
    uint64_t product_bits = cx_saturating_mul(last - after, cx_ceil_log2(last));
    uint64_t bits = FLINT_MIN(product_bits, cx_saturating_mul(last, 3) / 2);
    bool plain = after == 0 && order == 1;
    cx_status status;

    if (order == 0 || last <= 1 || after == last) {
        fmpq_set_ui(res, last - after, 1);
        return CX_OK;
    }
    status = cx_afford(cx_saturating_mul(bits, order), plain ? 64 : 128, "the harmonic sum", ctx);
    if (status == CX_OK && plain)
        fmpq_harmonic_ui(res, last);
    else if (status == CX_OK)
        add_reciprocals(res, after, last, order);
    return status;
}

/* For the ratios r(k) of a range: their product is top / bottom, and the sum of their running
 * products is sum / bottom. */
typedef struct {
    fmpz_t top, bottom, sum;
} ratio_range;

static void
range_init(ratio_range *range)
{
    fmpz_init(range->top);
    fmpz_init_set_ui(range->bottom, 1);
    fmpz_init(range->sum);
}

static void
range_clear(ratio_range *range)
{
    fmpz_clear(range->top);
    fmpz_clear(range->bottom);
    fmpz_clear(range->sum);
}

/* Binary splitting, which multiplies numbers of like size. */
static void
split_ratios(ratio_range *res, ulong first, ulong end, cx_ratio_fn ratio, const void *data)
{
    ulong middle = first + (end - first) / 2;
    ratio_range upper;

    if (end - first == 1) {
        ratio(res->top, res->bottom, first, data);
        fmpz_set(res->sum, res->top);
        return;
    }
    range_init(&upper);
    split_ratios(res, first, middle, ratio, data);
    split_ratios(&upper, middle, end, ratio, data);
    fmpz_mul(res->sum, res->sum, upper.bottom);
    fmpz_addmul(res->sum, res->top, upper.sum);
    fmpz_mul(res->top, res->top, upper.top);
    fmpz_mul(res->bottom, res->bottom, upper.bottom);
    range_clear(&upper);
}

cx_status
cx_sum_by_ratios(fmpq_t res, ulong first, ulong last, cx_ratio_fn ratio, const void *data,
                 cx_ctx *ctx)
{
    cx_status status = CX_OK;
    ratio_range range;

    range_init(&range);
    if (first < last) {
        uint64_t bits;

        ratio(range.top, range.bottom, first + (last - first) / 2, data);
        bits = FLINT_MAX(fmpz_bits(range.top), fmpz_bits(range.bottom));
        status = cx_afford(cx_saturating_mul(bits, last - first), 8, "the sum", ctx);
        if (status == CX_OK)
            split_ratios(&range, first, last, ratio, data);
    }
    fmpz_add(range.sum, range.sum, range.bottom);
    if (status == CX_OK)
        status = cx_reduce(res, range.sum, range.bottom, ctx);
    range_clear(&range);
    return status;
}
