#ifndef CX_SUBSET_REACH_H
#define CX_SUBSET_REACH_H

#include "subset/scan.h"

/* Adds to terms a sum of terms that counts, for every n at once, the sequences of n values from
 * 1..m. Those with a subset that adds up to total have outcome 1, and the others 0. */
cx_status cx_subset_sum_terms(cx_tally *terms, ulong m, ulong total, cx_ctx *ctx);

#endif
