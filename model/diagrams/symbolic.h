/* Solving a query by running its code once, on values that are decision diagrams.
 *
 * This never lists hands, so it suits rules that only count, sort, filter or compare large ones. It
 * may decline any query, and has no loop that could draw for ever. */
#ifndef CX_MODEL_SYMBOLIC_H
#define CX_MODEL_SYMBOLIC_H

#include "model/machine/machine.h"

/* The order of the variables decides the size of a diagram. */
typedef enum {
    CX_BY_FIELD, /* item by item, with cards that share a field side by side, or else as read */
    CX_AS_READ,  /* item by item, in the order in which the code reads them */
    CX_APART,    /* by field, but one pile or endless hand after another */
    CX_LAYOUTS,
} cx_layout;

/* A query or a summary, with what attempts at it have learnt. It must not move once it is tried. */
typedef struct {
    const cx_function *function;
    const cx_ref *arguments; /* packed */
    bool wants_moments;      /* a law with the right mass, mean and variance will do */
    bool may_request;        /* finer classes, from the query that lumped the arguments */

    /* The law of a random def's call, or CX_UNSET if it has no end. */
    cx_ref (*summarise)(cx_definition *definition, const cx_ref *arguments, cx_machine *m);

    bool is_unsuited;
    bool has_only_moments; /* the law that was found is of that kind */
    bool gathers_draws;    /* it has made a hand of a loop's single draws */
    bool has_cases;        /* it has run again for each value of something drawn */
    cx_layout layout;
    int direction;         /* 1 or -1 if items must be laid out upwards or downwards, or else 0 */
    bool has_united;       /* classes for a pick, in the last attempt */
    bool orders_picks;     /* that did not do */
    bool keeps_layout;     /* it is on trial, and tries no others */
    bool has_rules;        /* of its own, by which it divides its decks */
    cx_refs kept;          /* those rules, and whatever its owner adds once it has been tried */
    cx_dict unrolled;      /* the loops that must run round by round */
    uint64_t last_step;    /* of the present turn, if it goes into overtime */
    uint64_t hands, nodes; /* of the last attempt */
} cx_symbolic_task;

/* The law, as cx_pmf_as_list gives it, or CX_DECLINED if these many steps do not find it. A turn
 * that is near its end may take a few times as many, since the next would start afresh. */
cx_ref cx_solve_symbolically(cx_symbolic_task *task, uint64_t steps, cx_machine *m);

void cx_symbolic_task_clear(cx_symbolic_task *task, cx_heap *heap);

#endif
