/* Runs an automaton over all hands at once, reading the cards one kind at a time. */
#ifndef CX_SUBSET_SCAN_H
#define CX_SUBSET_SCAN_H

#include "subset/hands.h"
#include "subset/tally.h"

/* A question about a hand. Its state is some words, which start as zeros. Cards of kinds that the
 * hands do not list change nothing. A question with more data has this as its first member. */
typedef struct cx_automaton {
    const cx_hands *hands;
    size_t words;
    void (*start)(ulong *state, const struct cx_automaton *self);

    /* Sets next to the state after one more card of this kind. */
    void (*read)(ulong *next, const ulong *state, size_t kind, const struct cx_automaton *self);

    /* Drops what cannot matter when at most left cards follow, all of this kind or later ones, so
     * that more states merge. Returns true if the outcome can no longer change. */
    bool (*prune)(ulong *state, size_t kind, ulong left, const struct cx_automaton *self);

    ulong (*outcome)(const ulong *state, const struct cx_automaton *self);
} cx_automaton;

/* The key of a term, which stands for the hands with some exact number of cards already chosen,
 * and the rest from some free cards. With replacement there are C(n, chosen) free^(n - chosen) ways
 * to complete it, and without C(free, n - chosen). */
enum { CX_TERM_CHOSEN, CX_TERM_FREE, CX_TERM_OUTCOME, CX_TERM_WIDTH };

/* Adds to terms a weighted sum of terms that counts the hands of each outcome. */
cx_status cx_scan_terms(cx_tally *terms, const cx_automaton *automaton, cx_ctx *ctx);

/* Sets res to the law of the outcome. */
cx_status cx_scan_law(fmpq_poly_t res, const cx_automaton *automaton, cx_ctx *ctx);

#endif
