/* Listing draws up to a swap of names. */
#ifndef CX_MODEL_ORBITS_H
#define CX_MODEL_ORBITS_H

#include "model/explore/solver.h"

typedef struct {
    const cx_instruction *at; /* that draws the hand */
    cx_ref deck;
    int64_t cards;
    /* Takes one hand of each orbit, as ascending entries, with the ways to draw any hand of it. */
    cx_status (*follow)(cx_entry *hand, size_t count, const fmpz_t ways, void *data,
                        cx_solver *solver);
    void *data;
} cx_orbits;

static inline bool
cx_has_orbits(cx_ref deck, const cx_solver *solver)
{
    return (cx_flags_of(deck) & CX_NAMED) != 0 && solver->swaps_names &&
           (solver->m->store.without & CX_SAVING_ORBITS) == 0;
}

cx_status cx_list_orbits(const cx_orbits *orbits, cx_solver *solver);

/* For a single draw: the copies of each entry of the deck, with those of an orbit all given to its
 * first entry. The caller frees them. NULL means failure. */
int64_t *cx_share_orbits(cx_ref deck, const cx_instruction *at, cx_solver *solver);

/* roles.c: gives two entries of the deck the same role only if swapping their names leaves all that
 * is live after the instruction as it is, or if they have one name. A role is the index of the
 * first entry to have it. */
cx_status cx_find_roles(size_t *roles, cx_ref deck, const cx_instruction *at, cx_solver *solver);

#endif
