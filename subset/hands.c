#include "subset/hands.h"

#include <flint/ulong_extras.h>
#include <stdlib.h>

static cx_hands *
allocate(size_t kinds, cx_ctx *ctx)
{
    /* The fields before the kinds take the room of two. */
    _Static_assert(sizeof(cx_hands) <= 2 * sizeof(cx_hand_kind), "the head must fit");
    return cx_alloc(FLINT_MIN(kinds, SIZE_MAX - 2) + 2, sizeof(cx_hand_kind), ctx);
}

void
cx_hands_free(cx_hands *hands)
{
    cx_free(hands, NULL);
}

static int
compare_values(const void *a, const void *b)
{
    ulong left = ((const cx_hand_kind *)a)->value, right = ((const cx_hand_kind *)b)->value;

    return (left > right) - (left < right);
}

cx_status
cx_hands_new(cx_hands **res, const ulong *values, const ulong *copies, size_t kinds, ulong n,
             bool replace, cx_ctx *ctx)
{
    ulong deck_size = 0;
    cx_hands *hands;
    size_t count = 0;

    for (size_t i = 0; i < kinds; i++) {
        if (__builtin_add_overflow(deck_size, copies[i], &deck_size))
            return cx_fail(ctx, CX_EDOMAIN, "a deck must have fewer than 2^64 cards");
    }
    if (n > deck_size && (!replace || deck_size == 0))
        return cx_fail(ctx, CX_EDOMAIN, "cannot draw %lu cards from a deck of %lu", n, deck_size);
    if (n > WORD_MAX)
        return cx_fail(ctx, CX_EDOMAIN, "a hand must have fewer than 2^63 cards");
    if ((hands = allocate(kinds, ctx)) == NULL)
        return CX_ELIMIT;
    for (size_t i = 0; i < kinds; i++)
        hands->kinds[i] = (cx_hand_kind){values[i], copies[i]};
    qsort(hands->kinds, kinds, sizeof(cx_hand_kind), compare_values);
    for (size_t i = 0; i < kinds; i++) {
        if (count > 0 && hands->kinds[count - 1].value == hands->kinds[i].value)
            hands->kinds[count - 1].copies += hands->kinds[i].copies;
        else if (hands->kinds[i].copies > 0)
            hands->kinds[count++] = hands->kinds[i];
    }
    *hands = (cx_hands){n, deck_size, replace, count};
    *res = hands;
    return CX_OK;
}

cx_status
cx_hands_uniform(cx_hands **res, ulong n, ulong m, ulong bound, cx_ctx *ctx)
{
    size_t count = FLINT_MIN(m, bound);
    cx_hands *hands = allocate(count, ctx);

    if (hands == NULL)
        return CX_ELIMIT;
    *hands = (cx_hands){n, m, true, count};
    for (size_t i = 0; i < count; i++)
        hands->kinds[i] = (cx_hand_kind){i + 1, 1};
    *res = hands;
    return CX_OK;
}

cx_status
cx_hands_below(cx_hands **res, ulong *bound, bool *exact, const cx_hands *hands, cx_ctx *ctx)
{
    ulong unit = 0;
    size_t count = 0;
    cx_hands *small;

    for (; count < hands->kind_count && hands->kinds[count].value <= *bound; count++)
        unit = n_gcd(unit, hands->kinds[count].value);
    unit = FLINT_MAX(unit, 1);
    if ((small = allocate(count, ctx)) == NULL)
        return CX_ELIMIT;
    *small = (cx_hands){hands->size, hands->deck_size, hands->replace, count};
    for (size_t i = 0; i < count; i++)
        small->kinds[i] = (cx_hand_kind){hands->kinds[i].value / unit, hands->kinds[i].copies};
    *exact = *bound % unit == 0;
    *bound /= unit;
    *res = small;
    return CX_OK;
}

ulong
cx_hands_largest_sum(const cx_hands *hands)
{
    ulong left = hands->size, sum = 0;

    for (size_t i = hands->kind_count; i-- > 0;) {
        ulong taken = hands->replace ? left : FLINT_MIN(left, hands->kinds[i].copies);

        if (__builtin_add_overflow(sum, cx_saturating_mul(taken, hands->kinds[i].value), &sum))
            return UWORD_MAX;
        left -= taken;
    }
    return sum;
}
