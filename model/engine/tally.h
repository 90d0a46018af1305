/* A graph whose result depends on counters that are not in its states.
 *
 * Each node has one tally Y, an affine function of its symbols, which at an outcome is the result.
 * An edge changes it to slope * Y + shift. Slope 0 discards what was counted. */
#ifndef CX_MODEL_TALLY_H
#define CX_MODEL_TALLY_H

#include "model/engine/graph.h"

typedef struct {
    fmpq slope, shift;
} cx_effect;

typedef struct cx_tally {
    cx_graph *graph; /* each edge's label indexes effects */
    cx_order order;
    cx_effect *effects;
    size_t effect_count, effect_capacity;
    bool *resets; /* for each edge: its slope is 0 */
    bool *counts; /* for each node: it is an outcome, or its tally bears on one */
    struct cx_listing *listing;
} cx_tally;

/* tally.c. It takes over the graph and its order, even on failure. Counters that cannot be reduced
 * to one tally fail with a request for their value. */
cx_tally *cx_tally_new(cx_graph *graph, cx_order *order, cx_heap *heap);
void cx_tally_free(cx_tally *tally, cx_heap *heap);

/* moments.c: sets sums[k] to the sum of result^k * probability, for k up to order, at most 2. */
cx_status cx_tally_moments(fmpq *sums, unsigned order, cx_tally *tally);

/* listing.c */

/* Prepares to list the outcomes one by one, and sets the total and the direction of pmf. Leaves
 * tally->listing NULL if the tally does not move one way. */
cx_status cx_listing_start(cx_pmf *pmf, cx_tally *tally, cx_heap *heap);

/* Appends at most one outcome, or finds that pmf is complete. */
cx_status cx_listing_advance(cx_pmf *pmf, cx_tally *tally, cx_heap *heap);

bool cx_listing_is_infinite(const cx_tally *tally);

/* A bound on the degrees of both polynomials in the generating function, as a fraction. */
void cx_listing_degree(fmpq_t res, const cx_tally *tally);

void cx_listing_free(cx_tally *tally, cx_heap *heap);

#endif
