/* Sets of sums as bits, and which sums can still grow into a total. */
#ifndef CX_SUBSET_GOAL_H
#define CX_SUBSET_GOAL_H

#include "subset/hands.h"

static inline bool
cx_has_sum(const ulong *set, ulong sum)
{
    return (set[sum / FLINT_BITS] >> (sum % FLINT_BITS) & 1) != 0;
}

static inline void
cx_put_sum(ulong *set, ulong sum)
{
    set[sum / FLINT_BITS] |= UWORD(1) << (sum % FLINT_BITS);
}

typedef struct {
    cx_hands *hands; /* as cx_hands_below gives them; with no kinds if no hand reaches the total */
    ulong total;
    size_t words;  /* in a set of the sums 0..total */
    size_t levels; /* sets for each kind: for 0, 1, ... cards, and last for any number */
    ulong *sets;
} cx_goal;

/* The goal must be cleared even if this fails. */
cx_status cx_goal_init(cx_goal *goal, const cx_hands *hands, ulong total, cx_ctx *ctx);
void cx_goal_clear(cx_goal *goal, cx_ctx *ctx);

/* Holds every sum that at most left cards, of this kind or later ones, can raise to the total. */
static inline const ulong *
cx_goal_useful(const cx_goal *goal, size_t kind, ulong left)
{
    return goal->sets + (kind * goal->levels + FLINT_MIN(left, goal->levels - 1)) * goal->words;
}

#endif
