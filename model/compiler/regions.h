/* A region is an expression, or a run of statements, that draws and keeps little of what it drew.
 * It is also written out as a def, which can be solved once for its inputs and used as one draw.
 *
 * The inputs are its largest subexpressions that do not draw and whose variables it has not yet
 * assigned. So they have the same values at its start as where they stand. A number that it only
 * adds to starts from 0 in the def, which gives the difference. */
#ifndef CX_MODEL_REGIONS_H
#define CX_MODEL_REGIONS_H

#include "model/compiler/compiler.h"

enum { CX_MOST_INPUTS = 12, CX_MOST_OUTPUTS = 12, CX_MOST_EXITS = 8, CX_COMPUTED_INPUT = -1 };

typedef struct {
    int variable;
    bool is_difference;
} cx_output;

/* A break, a continue or a return that leaves the region. */
typedef struct {
    const cx_node *statement;
    bool has_value; /* a return whose value the def works out */
} cx_region_exit;

/* The def's result lists the outputs, then the exit if there are any (0 for none, or 1 + its
 * index), and then the value if there is one. A list of one item is that item. */
typedef struct cx_region {
    cx_definition definition;
    const cx_node *last;        /* of its statements; NULL for an expression */
    const cx_node *copy;        /* in the def: a block, or the expression */
    int inputs[CX_MOST_INPUTS]; /* for each parameter, a variable or else CX_COMPUTED_INPUT */
    cx_function *computed;      /* gives the list of the latter; NULL if there are none */
    cx_output outputs[CX_MOST_OUTPUTS];
    cx_region_exit exits[CX_MOST_EXITS];
    size_t output_count, exit_count;
    bool has_value;
    bool reduces_hand; /* its def costs no more than listing that hand once would */
    bool has_rounds;   /* it draws in a loop whose length no hand bounds */
} cx_region;

static inline size_t
cx_result_width(const cx_region *region)
{
    return region->output_count + (region->exit_count > 0) + region->has_value;
}

/* Where a variable's value may yet be read, around a run of statements. */
typedef struct {
    bool before, after, at_break, at_continue;
} cx_liveness;

/* lifetimes.c */
cx_liveness cx_liveness_around(const cx_node *first, const cx_node *last, int variable,
                               const cx_definition *definition);

/* The name in an assignment that it only adds to, as in x += a or x = a + x - b; or NULL. */
const cx_node *cx_added_to(const cx_node *assignment);

/* Whether the statement gives the variable a value other than by adding to it. */
bool cx_sets(const cx_node *statement, int variable);

/* outlining.c: last is NULL for an expression. The result is NULL if the region is too large. */
cx_region *cx_outline_region(const cx_node *first, const cx_node *last,
                             const cx_definition *definition, cx_compiler *c);

/* sinking.c */
void cx_sink_hands(cx_node *node, const cx_definition *definition, cx_ctx *ctx);

/* regions.c: a guess, which bears only on speed. */
bool cx_may_be_collection(const cx_node *node, const cx_definition *definition);

/* Gives each region of a body to its first node. */
void cx_find_regions(const cx_definition *definition, cx_compiler *c);

/* Tries the node's region, and goes to end if that serves, or else on to the ordinary code. An
 * expression's value goes to target. */
void cx_try_region(const cx_node *node, int target, int end, cx_compiler *c);

#endif
