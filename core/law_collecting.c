/* Drawing with replacement from equally likely kinds: collecting, repeating and occupying. */
#include "core/law.h"

static cx_status
make_law(cx_law **res, const cx_law *pattern, cx_ctx *ctx)
{
    if (pattern->size == 0)
        return cx_fail(ctx, CX_EDOMAIN, "m must be at least 1: there is no kind to draw");
    return cx_law_new(res, pattern, NULL, ctx);
}

static void
complement(fmpq_t chance)
{
    fmpz_sub(fmpq_numref(chance), fmpq_denref(chance), fmpq_numref(chance));
}

/* Sets res to ways / m^n. */
static cx_status
share_of_sequences(fmpq_t res, const fmpz_t ways, ulong m, ulong n, cx_ctx *ctx)
{
    cx_status status;
    fmpz_t all;

    fmpz_init(all);
    if ((status = cx_word_power(all, m, n, ctx)) == CX_OK)
        status = cx_reduce(res, ways, all, ctx);
    fmpz_clear(all);
    return status;
}

/* Sets res to the chance that n draws show at most seen of the sought kinds, for seen < keys. By
 * inclusion and exclusion, at least t kinds are missed in this many sequences:
 * the sum over j >= t of (-1)^(j - t) C(j - 1, t - 1) C(keys, j) (m - j)^n. */
static cx_status
at_most_seen(fmpq_t res, const cx_law *law, ulong seen, ulong n, cx_ctx *ctx)
{
    ulong t = law->keys - seen;
    fmpz_t ways, weight, power;
    cx_status status;

    fmpz_init(ways);
    fmpz_init(weight);
    fmpz_init(power);
    status = cx_choose(weight, law->keys, t, ctx);
    for (ulong j = t; status == CX_OK && j <= law->keys; j++) {
        if ((status = cx_word_power(power, law->size - j, n, ctx)) != CX_OK)
            break;
        status = cx_charge(cx_product_steps(fmpz_bits(weight), fmpz_bits(power)), ctx);
        fmpz_addmul(ways, weight, power);
        fmpz_mul_ui(weight, weight, law->keys - j);
        fmpz_mul_si(weight, weight, -(slong)j);
        fmpz_divexact2_uiui(weight, weight, j + 1, j + 1 - t);
    }
    if (status == CX_OK)
        status = share_of_sequences(res, ways, law->size, n, ctx);
    fmpz_clear(ways);
    fmpz_clear(weight);
    fmpz_clear(power);
    return status;
}

/* Sets res to P(X = k) as P(X <= k) - P(X <= k - 1). */
static cx_status
pmf_by_difference(fmpq_t res, const cx_law *law, ulong k, cx_ctx *ctx)
{
    cx_status status;
    fmpq_t before;

    fmpq_init(before);
    if ((status = cx_law_cdf(res, law, k, ctx)) == CX_OK &&
        (status = cx_law_cdf(before, law, k - 1, ctx)) == CX_OK &&
        (status = cx_afford(fmpq_height_bits(res), CX_GCD_PRODUCTS, "the chance", ctx)) == CX_OK)
        fmpq_sub(res, res, before);
    fmpq_clear(before);
    return status;
}

static cx_status
coupon_cdf(fmpq_t res, const cx_law *law, ulong k, cx_ctx *ctx)
{
    cx_status status = at_most_seen(res, law, law->count - 1, k, ctx);

    complement(res);
    return status;
}

/* With j kinds missing, the wait is geometric, with mean m/j and variance (m/j)^2 - m/j. This sets
 * res to the sum of (m/j)^order over the waits. */
static cx_status
sum_waits(fmpq_t res, const cx_law *law, ulong order, cx_ctx *ctx)
{
    cx_status status = cx_reciprocal_sum(res, law->keys - law->count, law->keys, order, ctx);

    for (ulong i = 0; i < order; i++)
        fmpq_mul_ui(res, res, law->size);
    return status;
}

static cx_status
coupon_mean(fmpq_t res, const cx_law *law, cx_ctx *ctx)
{
    return sum_waits(res, law, 1, ctx);
}

static cx_status
coupon_variance(fmpq_t res, const cx_law *law, cx_ctx *ctx)
{
    cx_status status;
    fmpq_t mean;

    fmpq_init(mean);
    if ((status = sum_waits(res, law, 2, ctx)) == CX_OK &&
        (status = sum_waits(mean, law, 1, ctx)) == CX_OK)
        fmpq_sub(res, res, mean);
    fmpq_clear(mean);
    return status;
}

cx_status
cx_law_coupon(cx_law **res, ulong m, ulong goal, ulong owned, cx_ctx *ctx)
{
    static const cx_law_family family = {pmf_by_difference, coupon_cdf, coupon_mean,
                                         coupon_variance, NULL};
    cx_law law = {.family = &family, .size = m};

    if (goal > m || owned > m)
        return cx_fail(ctx, CX_EDOMAIN, "%s is %lu, but there are only %lu kinds",
                       goal > m ? "goal" : "owned", goal > m ? goal : owned, m);
    law.keys = m - owned;
    law.least = law.count = goal - FLINT_MIN(goal, owned);
    law.most = law.count == 0 || goal == 1 ? law.count : UWORD_MAX;
    return make_law(res, &law, ctx);
}

static cx_status
whole_collection(fmpq_t res, cx_status (*moment)(fmpq_t, const cx_law *, cx_ctx *), ulong m,
                 cx_ctx *ctx)
{
    cx_law *law = NULL;
    cx_status status = cx_law_coupon(&law, m, m, 0, ctx);

    if (status == CX_OK)
        status = moment(res, law, ctx);
    cx_law_free(law);
    return status;
}

cx_status
cx_coupon_mean(fmpq_t res, ulong m, cx_ctx *ctx)
{
    return whole_collection(res, cx_law_mean, m, ctx);
}

cx_status
cx_coupon_variance(fmpq_t res, ulong m, cx_ctx *ctx)
{
    return whole_collection(res, cx_law_variance, m, ctx);
}

/* Sets res to the chance of one way to group n draws into k kinds, times ways. */
static cx_status
share_of_groupings(fmpq_t res, const fmpz_t ways, ulong m, ulong n, ulong k, cx_ctx *ctx)
{
    cx_status status;
    fmpq_t labels;

    fmpq_init(labels);
    fmpq_set_ui(labels, m, 1);
    if ((status = cx_falling(labels, labels, k, ctx)) == CX_OK) {
        fmpq_mul_fmpz(labels, labels, ways);
        status = share_of_sequences(res, fmpq_numref(labels), m, n, ctx);
    }
    fmpq_clear(labels);
    return status;
}

static cx_status
birthday_cdf(fmpq_t res, const cx_law *law, ulong k, cx_ctx *ctx)
{
    const fmpz one = 1;
    cx_status status = share_of_groupings(res, &one, law->size, k, k, ctx);

    complement(res);
    return status;
}

/* P(X > k + 1) / P(X > k). */
static void
birthday_survival(fmpz_t top, fmpz_t bottom, ulong k, const void *data)
{
    const cx_law *law = data;

    fmpz_set_ui(top, law->size - k);
    fmpz_set_ui(bottom, law->size);
}

static cx_status
birthday_mean(fmpq_t res, const cx_law *law, cx_ctx *ctx)
{
    return cx_sum_by_ratios(res, 0, law->size, birthday_survival, law, ctx);
}

/* The sum of k P(X > k) telescopes to m, so that E(X^2) = 2m + E(X). */
static cx_status
birthday_variance(fmpq_t res, const cx_law *law, cx_ctx *ctx)
{
    cx_status status;
    fmpq_t mean;

    fmpq_init(mean);
    if ((status = birthday_mean(mean, law, ctx)) == CX_OK &&
        (status = cx_rational_power(res, mean, 2, ctx)) == CX_OK) {
        fmpq_sub(res, mean, res);
        fmpq_add_ui(res, res, 2 * law->size);
    }
    fmpq_clear(mean);
    return status;
}

cx_status
cx_law_birthday(cx_law **res, ulong m, cx_ctx *ctx)
{
    static const cx_law_family family = {pmf_by_difference, birthday_cdf, birthday_mean,
                                         birthday_variance, NULL};
    cx_law law = {.family = &family, .size = m, .least = 2, .most = m + 1};

    return make_law(res, &law, ctx);
}

static cx_status
occupancy_pmf(fmpq_t res, const cx_law *law, ulong k, cx_ctx *ctx)
{
    cx_status status;
    fmpz_t groupings;

    fmpz_init(groupings);
    if ((status = cx_stirling2(groupings, law->count, k, ctx)) == CX_OK)
        status = share_of_groupings(res, groupings, law->size, law->count, k, ctx);
    fmpz_clear(groupings);
    return status;
}

static cx_status
occupancy_cdf(fmpq_t res, const cx_law *law, ulong k, cx_ctx *ctx)
{
    return at_most_seen(res, law, k, law->count, ctx);
}

/* Sets res to the mean number of ordered choices of 1 or 2 kinds that no draw shows. */
static cx_status
mean_unseen(fmpq_t res, const cx_law *law, ulong kinds, cx_ctx *ctx)
{
    cx_status status;

    fmpq_set_ui(res, law->size - kinds, law->size);
    status = cx_rational_power(res, res, law->count, ctx);
    for (ulong i = 0; i < kinds; i++)
        fmpq_mul_ui(res, res, law->size - i);
    return status;
}

static cx_status
occupancy_mean(fmpq_t res, const cx_law *law, cx_ctx *ctx)
{
    cx_status status = mean_unseen(res, law, 1, ctx);

    fmpq_neg(res, res);
    fmpq_add_ui(res, res, law->size);
    return status;
}

/* For the number U of unseen kinds, Var(U) = E(U (U - 1)) + E(U) - E(U)^2. */
static cx_status
occupancy_variance(fmpq_t res, const cx_law *law, cx_ctx *ctx)
{
    cx_status status;
    fmpq_t unseen;

    fmpq_init(unseen);
    if ((status = mean_unseen(res, law, 2, ctx)) == CX_OK &&
        (status = mean_unseen(unseen, law, 1, ctx)) == CX_OK &&
        (status = cx_afford(2 * fmpq_height_bits(unseen), CX_GCD_PRODUCTS, "the variance", ctx)) ==
            CX_OK) {
        fmpq_add(res, res, unseen);
        fmpq_submul(res, unseen, unseen);
    }
    fmpq_clear(unseen);
    return status;
}

cx_status
cx_law_occupancy(cx_law **res, ulong m, ulong n, cx_ctx *ctx)
{
    static const cx_law_family family = {occupancy_pmf, occupancy_cdf, occupancy_mean,
                                         occupancy_variance, NULL};
    cx_law law = {.family = &family, .size = m, .keys = m, .count = n};

    law.least = FLINT_MIN(n, 1);
    law.most = FLINT_MIN(n, m);
    return make_law(res, &law, ctx);
}
