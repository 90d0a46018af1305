/* Independent trials: the binomial and negative binomial laws. */
#include "core/law.h"

/* Sets res to C(n, k) p^successes q^failures. */
static cx_status
weigh_orders(fmpq_t res, const cx_law *law, ulong n, ulong k, ulong successes, ulong failures,
             cx_ctx *ctx)
{
    cx_status status;
    fmpq_t hits, misses;

    fmpq_init(hits);
    fmpq_init(misses);
    if ((status = cx_rational_power(hits, law->p, successes, ctx)) == CX_OK &&
        (status = cx_rational_power(misses, law->q, failures, ctx)) == CX_OK &&
        (status = cx_choose(fmpq_numref(res), n, k, ctx)) == CX_OK) {
        fmpz_mul(fmpq_numref(hits), fmpq_numref(hits), fmpq_numref(res));
        fmpz_mul(fmpq_numref(hits), fmpq_numref(hits), fmpq_numref(misses));
        fmpz_mul(fmpq_denref(hits), fmpq_denref(hits), fmpq_denref(misses));
        status = cx_reduce(res, fmpq_numref(hits), fmpq_denref(hits), ctx);
    }
    fmpq_clear(hits);
    fmpq_clear(misses);
    return status;
}

/* The moments are a few operations on p. */
static cx_status
afford_moment(const cx_law *law, cx_ctx *ctx)
{
    return cx_afford(fmpq_height_bits(law->p), CX_GCD_PRODUCTS, "the chance", ctx);
}

static cx_status
binomial_pmf(fmpq_t res, const cx_law *law, ulong k, cx_ctx *ctx)
{
    return weigh_orders(res, law, law->count, k, k, law->count - k, ctx);
}

static void
binomial_ratio(fmpz_t top, fmpz_t bottom, ulong k, const void *data)
{
    const cx_law *law = data;

    fmpz_mul_ui(top, fmpq_numref(law->p), law->count - k);
    fmpz_mul_ui(bottom, fmpq_numref(law->q), k + 1);
}

static cx_status
binomial_mean(fmpq_t res, const cx_law *law, cx_ctx *ctx)
{
    fmpq_mul_ui(res, law->p, law->count);
    return afford_moment(law, ctx);
}

static cx_status
binomial_variance(fmpq_t res, const cx_law *law, cx_ctx *ctx)
{
    cx_status status = binomial_mean(res, law, ctx);

    if (status == CX_OK)
        fmpq_mul(res, res, law->q);
    return status;
}

cx_status
cx_law_binomial(cx_law **res, ulong n, const fmpq_t p, cx_ctx *ctx)
{
    static const cx_law_family family = {binomial_pmf, cx_cdf_by_ratios, binomial_mean,
                                         binomial_variance, binomial_ratio};
    cx_law law = {.family = &family, .count = n};

    law.least = fmpq_is_one(p) ? n : 0;
    law.most = fmpq_is_zero(p) ? 0 : n;
    return cx_law_new(res, &law, p, ctx);
}

static cx_status
negative_binomial_pmf(fmpq_t res, const cx_law *law, ulong k, cx_ctx *ctx)
{
    /* A k that would wrap round is refused first, as an exponent. */
    return weigh_orders(res, law, law->count - 1 + k, k, law->count, k, ctx);
}

static void
negative_binomial_ratio(fmpz_t top, fmpz_t bottom, ulong k, const void *data)
{
    const cx_law *law = data;

    fmpz_mul_ui(top, fmpq_numref(law->q), law->count + k);
    fmpz_mul_ui(bottom, fmpq_denref(law->q), k + 1);
}

static cx_status
negative_binomial_mean(fmpq_t res, const cx_law *law, cx_ctx *ctx)
{
    cx_status status = afford_moment(law, ctx);

    if (status == CX_OK) {
        fmpq_div(res, law->q, law->p);
        fmpq_mul_ui(res, res, law->count);
    }
    return status;
}

static cx_status
negative_binomial_variance(fmpq_t res, const cx_law *law, cx_ctx *ctx)
{
    cx_status status = negative_binomial_mean(res, law, ctx);

    if (status == CX_OK)
        fmpq_div(res, res, law->p);
    return status;
}

cx_status
cx_law_negative_binomial(cx_law **res, ulong r, const fmpq_t p, cx_ctx *ctx)
{
    static const cx_law_family family = {negative_binomial_pmf, cx_cdf_by_ratios,
                                         negative_binomial_mean, negative_binomial_variance,
                                         negative_binomial_ratio};
    cx_law law = {.family = &family, .count = r};

    if (fmpq_is_zero(p))
        return cx_fail(ctx, CX_EDOMAIN, "the chance p is 0, so no success ever comes");
    law.most = r == 0 || fmpq_is_one(p) ? 0 : UWORD_MAX;
    return cx_law_new(res, &law, p, ctx);
}
