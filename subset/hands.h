#ifndef CX_SUBSET_HANDS_H
#define CX_SUBSET_HANDS_H

#include "chengxiang/subset.h"
#include "core/arithmetic.h"

#define CX_ANY_SIZE UWORD_MAX

typedef struct {
    ulong value;
    ulong copies;
} cx_hand_kind;

struct cx_hands {
    ulong size;      /* cards in a hand; or CX_ANY_SIZE, with replacement */
    ulong deck_size; /* all the copies, of the listed kinds or not */
    bool replace;
    size_t kind_count;
    cx_hand_kind kinds[]; /* ascending, distinct and present */
};

/* Sets res to the hands as a question about sums up to *bound sees them. Larger values are no
 * longer listed, and the others and *bound are divided by their gcd; *exact tells if it divided
 * *bound. */
cx_status cx_hands_below(cx_hands **res, ulong *bound, bool *exact, const cx_hands *hands,
                         cx_ctx *ctx);

/* The largest sum of the listed cards of a hand, or UWORD_MAX if that is less. */
ulong cx_hands_largest_sum(const cx_hands *hands);

/* The sequences of n values from 1..m, listing only the values up to bound. */
cx_status cx_hands_uniform(cx_hands **res, ulong n, ulong m, ulong bound, cx_ctx *ctx);

#endif
