/* The diagrams as a rival to the explicit states.
 *
 * No one can tell beforehand which will be quicker. So the states go first, and now and then the
 * diagrams get a share of the steps that the states have spent, or are sure to spend. */
#ifndef CX_MODEL_RIVAL_H
#define CX_MODEL_RIVAL_H

#include "model/diagrams/symbolic.h"

/* Every search has one, so that steps can be told by whose they are. */
typedef struct cx_race {
    cx_symbolic_task task;
    struct cx_race *outer;
    struct cx_race *root; /* of the query whose calls lead here */
    uint64_t first_step, others_steps;
    uint64_t outer_turn;
    bool has_failed_query; /* one that it asked, and that the diagrams would ask too */
    bool defers_deal;      /* the states list a hand that they could deal, as it should win */
    uint64_t allowance;    /* at its last turn */
    cx_ref law;            /* CX_NONE until it has won */
} cx_race;

/* The task must be filled in. One without a function never gets a turn. */
void cx_open_race(cx_race *rival, bool is_call, cx_machine *m);
void cx_close_race(cx_race *rival, cx_status status, cx_machine *m);

/* Gives a turn to the innermost rival and to its root, if one is due, given that the states have
 * these many more steps ahead. It fails once either has won. */
cx_status cx_let_diagrams_try(uint64_t sure, uint64_t likely, cx_machine *m);

/* Whether the states should still leave a hand to the diagrams. Once those have lost,
 * cx_let_diagrams_try asks for an attempt that deals it. */
bool cx_defer_deal(cx_race *rival, const cx_machine *m);

/* A last turn, after the states have passed a limit. Their error stays unless it wins. */
void cx_let_diagrams_try_last(cx_machine *m);

#endif
