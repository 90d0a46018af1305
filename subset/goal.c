#include "subset/goal.h"

enum {
    MOST_LEVELS = 32,      /* with more cards to come, their exact number rules out few sums */
    LEVEL_WORDS = 1 << 20, /* that the sets for exact numbers of cards may take */
};

/* Adds to res each sum of set lowered by shift. They may be the same set. */
static void
add_lowered(ulong *res, const ulong *set, ulong shift, size_t words)
{
    size_t skip = shift / FLINT_BITS, bits = shift % FLINT_BITS;

    for (size_t i = 0; i + skip < words; i++) {
        ulong above =
            bits > 0 && i + skip + 1 < words ? set[i + skip + 1] << (FLINT_BITS - bits) : 0;

        res[i] |= set[i + skip] >> bits | above;
    }
}

/* The sets ignore how many copies a deck has, so they may hold too much but never too little. */
static void
fill_kind(cx_goal *goal, size_t kind)
{
    size_t words = goal->words, stride = goal->levels * words;
    ulong value = goal->hands->kinds[kind].value;
    ulong *sets = goal->sets + kind * stride, *last = sets + stride - words;

    for (size_t level = 0; level < goal->levels; level++) {
        ulong *set = sets + level * words;

        cx_put_sum(set, goal->total);
        if (kind + 1 < goal->hands->kind_count)
            add_lowered(set, set + stride, 0, words);
        if (level > 0)
            add_lowered(set, set - words, value, words);
    }
    for (ulong shift = value; shift > 0 && shift <= goal->total; shift *= 2)
        add_lowered(last, last, shift, words);
}

cx_status
cx_goal_init(cx_goal *goal, const cx_hands *hands, ulong total, cx_ctx *ctx)
{
    uint64_t size;
    cx_status status;
    bool exact;

    *goal = (cx_goal){.total = total};
    if ((status = cx_hands_below(&goal->hands, &goal->total, &exact, hands, ctx)) != CX_OK)
        return status;
    if (!exact || goal->total > cx_hands_largest_sum(goal->hands)) {
        goal->hands->kind_count = 0;
        goal->total = 1;
    }
    goal->words = goal->total / FLINT_BITS + 1;
    size = cx_saturating_mul(goal->hands->kind_count, goal->words);
    goal->levels = FLINT_MIN(hands->size, MOST_LEVELS) + 1;
    goal->levels = FLINT_MIN(goal->levels, LEVEL_WORDS / FLINT_MAX(size, 1)) + 1;
    size = cx_saturating_mul(size, goal->levels);
    if ((goal->sets = cx_alloc(size, sizeof(ulong), ctx)) == NULL)
        return CX_ELIMIT;
    if ((status = cx_charge(size, ctx)) != CX_OK)
        return status;
    for (size_t kind = goal->hands->kind_count; kind-- > 0;)
        fill_kind(goal, kind);
    return CX_OK;
}

void
cx_goal_clear(cx_goal *goal, cx_ctx *ctx)
{
    cx_free(goal->hands, ctx);
    cx_free(goal->sets, ctx);
}
