/* Dealing without replacement: the hypergeometric law and its relatives. */
#include "core/law.h"

/* Sets res to the product of C(sizes[i], parts[i]), over C(size, part). */
static cx_status
share_of_choices(fmpq_t res, const ulong *sizes, const ulong *parts, size_t count, ulong size,
                 ulong part, cx_ctx *ctx)
{
    fmpz_t all, good, factor;
    cx_status status;

    fmpz_init(all);
    fmpz_init_set_ui(good, 1);
    fmpz_init(factor);
    cx_enter(ctx);
    status = cx_choose(all, size, part, ctx);
    for (size_t i = 0; status == CX_OK && i < count; i++) {
        if ((status = cx_choose(factor, sizes[i], parts[i], ctx)) != CX_OK)
            break;
        status = cx_charge(cx_product_steps(fmpz_bits(good), fmpz_bits(factor)), ctx);
        fmpz_mul(good, good, factor);
    }
    if (status == CX_OK)
        status = cx_reduce(res, good, all, ctx);
    fmpz_clear(all);
    fmpz_clear(good);
    fmpz_clear(factor);
    return cx_leave(status, ctx);
}

static cx_status
check_within(ulong part, const char *part_name, ulong whole, const char *whole_name, cx_ctx *ctx)
{
    if (part <= whole)
        return CX_OK;
    return cx_fail(ctx, CX_EDOMAIN, "%s is %lu, but there are only %lu %s", part_name, part, whole,
                   whole_name);
}

cx_status
cx_multivariate_hypergeometric_pmf(fmpq_t res, const ulong *copies, const ulong *hand, size_t kinds,
                                   cx_ctx *ctx)
{
    ulong cards = 0, dealt = 0;
    cx_status status;

    for (size_t i = 0; i < kinds; i++) {
        if (__builtin_add_overflow(cards, copies[i], &cards) ||
            __builtin_add_overflow(dealt, hand[i], &dealt))
            return cx_fail(ctx, CX_EDOMAIN, "a deck or a hand must have fewer than 2^64 cards");
    }
    if ((status = check_within(dealt, "the size of the hand", cards, "cards", ctx)) != CX_OK)
        return status;
    return share_of_choices(res, copies, hand, kinds, cards, dealt, ctx);
}

static void
scale(fmpq_t x, ulong top, ulong bottom)
{
    fmpz_mul_ui(fmpq_numref(x), fmpq_numref(x), top);
    fmpz_mul_ui(fmpq_denref(x), fmpq_denref(x), bottom);
    fmpq_canonicalise(x);
}

static void
set_product(fmpz_t res, ulong a, ulong b)
{
    fmpz_set_ui(res, a);
    fmpz_mul_ui(res, res, b);
}

static cx_status
hypergeometric_pmf(fmpq_t res, const cx_law *law, ulong k, cx_ctx *ctx)
{
    ulong sizes[] = {law->keys, law->size - law->keys}, parts[] = {k, law->count - k};

    return share_of_choices(res, sizes, parts, 2, law->size, law->count, ctx);
}

static void
hypergeometric_ratio(fmpz_t top, fmpz_t bottom, ulong k, const void *data)
{
    const cx_law *law = data;

    set_product(top, law->keys - k, law->count - k);
    set_product(bottom, k + 1, law->size - law->keys + k + 1 - law->count);
}

static cx_status
hypergeometric_mean(fmpq_t res, const cx_law *law, cx_ctx *ctx)
{
    fmpq_set_ui(res, law->count, 1);
    scale(res, law->keys, law->size);
    return cx_charge(1, ctx);
}

static cx_status
hypergeometric_variance(fmpq_t res, const cx_law *law, cx_ctx *ctx)
{
    cx_status status = hypergeometric_mean(res, law, ctx);

    scale(res, law->size - law->keys, law->size);
    scale(res, law->size - law->count, law->size - 1);
    return status;
}

cx_status
cx_law_hypergeometric(cx_law **res, ulong cards, ulong keys, ulong n, cx_ctx *ctx)
{
    static const cx_law_family family = {hypergeometric_pmf, cx_cdf_by_ratios, hypergeometric_mean,
                                         hypergeometric_variance, hypergeometric_ratio};
    cx_law law = {.family = &family, .size = cards, .keys = keys, .count = n};
    cx_status status;

    if ((status = check_within(keys, "keys", cards, "cards", ctx)) != CX_OK ||
        (status = check_within(n, "n", cards, "cards", ctx)) != CX_OK)
        return status;
    law.least = n - FLINT_MIN(n, cards - keys);
    law.most = FLINT_MIN(n, keys);
    return cx_law_new(res, &law, NULL, ctx);
}

/* Of the places for the keys, r - 1 come before place k + r, and the rest after it. */
static cx_status
negative_hypergeometric_pmf(fmpq_t res, const cx_law *law, ulong k, cx_ctx *ctx)
{
    ulong r = law->count;
    ulong sizes[] = {k + r - 1, law->size - k - r}, parts[] = {r - 1, law->keys - r};

    return share_of_choices(res, sizes, parts, 2, law->size, law->keys, ctx);
}

static void
negative_hypergeometric_ratio(fmpz_t top, fmpz_t bottom, ulong k, const void *data)
{
    const cx_law *law = data;

    set_product(top, k + law->count, law->size - law->keys - k);
    set_product(bottom, k + 1, law->size - law->count - k);
}

/* The keys cut the other cards into keys + 1 runs of equal mean length. */
static cx_status
negative_hypergeometric_mean(fmpq_t res, const cx_law *law, cx_ctx *ctx)
{
    fmpq_set_ui(res, law->size - law->keys, law->keys + 1);
    fmpq_mul_ui(res, res, law->count);
    return cx_charge(1, ctx);
}

static cx_status
negative_hypergeometric_variance(fmpq_t res, const cx_law *law, cx_ctx *ctx)
{
    cx_status status = negative_hypergeometric_mean(res, law, ctx);

    scale(res, law->size + 1, law->keys + 2);
    scale(res, law->keys + 1 - law->count, law->keys + 1);
    return status;
}

cx_status
cx_law_negative_hypergeometric(cx_law **res, ulong cards, ulong keys, ulong r, cx_ctx *ctx)
{
    static const cx_law_family family = {
        negative_hypergeometric_pmf, cx_cdf_by_ratios, negative_hypergeometric_mean,
        negative_hypergeometric_variance, negative_hypergeometric_ratio};
    cx_law law = {.family = &family, .size = cards, .keys = keys, .count = r};
    cx_status status;

    if ((status = check_within(keys, "keys", cards, "cards", ctx)) != CX_OK ||
        (status = check_within(r, "r", keys, "keys", ctx)) != CX_OK)
        return status;
    law.most = r == 0 ? 0 : cards - keys;
    return cx_law_new(res, &law, NULL, ctx);
}
