/* A worklist is a loop that plays cards from a hand until none is playable, and may draw more.
 *
 * If its rounds commute it is an abelian network (Bond and Levine): the cards that it draws and the
 * state that it ends in do not depend on which card is picked. So each card is played as it is
 * drawn, and the hand is only a count of the draws owed.
 *
 * The tree shows that a round sees nothing of the hand but the card that it picks. Whether rounds
 * commute depends on the deck, and the machine tries that when it meets the loop. */
#ifndef CX_MODEL_WORKLISTS_H
#define CX_MODEL_WORKLISTS_H

#include "model/compiler/regions.h"

enum { CX_MOST_WORKLIST_VARIABLES = 60, CX_LONGEST_ROUND = 32 };

typedef struct {
    const cx_node *loop;
    int hand;
    uint64_t selections; /* the variables that hold some of its cards, and the hand itself */

    const cx_node *test; /* of whether a card is playable */
    bool plays_if_true;
    const cx_node *exit; /* the block that leaves the loop when none is, or NULL */
    const cx_node *pick; /* the assignment of the card */

    /* The loop's other statements: those that assign selections, and the rest. */
    const cx_node *selectors[CX_LONGEST_ROUND], *effects[CX_LONGEST_ROUND];
    size_t selector_count, effect_count;
} cx_worklist;

/* picking.c: whether a while statement picks one card a round, until the hand has none to pick. */
bool cx_match_worklist(cx_worklist *res, const cx_node *loop, const cx_definition *definition);

/* worklists.c: if the loop is one, emits code that plays all its rounds where they commute. The
 * loop itself follows, and then finds nothing left to play. */
void cx_try_worklist(const cx_node *loop, cx_compiler *c);

#endif
