/* Sets that a loop updates member by member, such as the sums that some cards of a hand make.
 *
 * The members are the states of a nondeterministic automaton that reads the hand. The sets are not
 * made until they are read, and then only the members that can bear on the question are followed.
 */
#ifndef CX_MODEL_SETS_H
#define CX_MODEL_SETS_H

#include "model/diagrams/walker.h"

typedef struct {
    cx_ref set; /* its index, as an integer */
    cx_ref value;
} cx_member;

/* Member 0 is in every state, and leads to what a round adds to empty sets. The others start with
 * those of the first state. */
typedef struct {
    const cx_runs *runs;
    cx_diagram size; /* of those */
    const cx_member *members;
    size_t member_count, first_count;
    const uint32_t *starts; /* of the successors, by member and run */
    const uint32_t *successors;
    cx_diagram
        *copies;   /* of each member after the loop, as 0 or 1; CX_VOID until it is asked for */
    unsigned type; /* of the values, as cx_member_type gives it */
    bool is_order_free; /* any two items commute */
    const cx_node
        *loop; /* to run plainly, if copies or order are read; NULL if they are true sets */
} cx_set_automaton;

typedef struct cx_deferred_set {
    const cx_set_automaton *automaton;
    cx_ref index;
    bool is_list;
    cx_diagram whole; /* CX_VOID until it is made */
} cx_deferred_set;

/* Whether the value is a deferred set that can be made as a whole. */
static inline bool
cx_is_true_set(cx_symbolic value)
{
    return cx_is_deferred_set(value) && value.runs->deferred->automaton->loop == NULL;
}

/* 1 for a number, 2 for a list of numbers, and 3 for what might clash with either. */
unsigned cx_member_type(cx_ref value);

/* set_automata.c */

typedef struct {
    cx_runs *runs; /* whose items are constants */
    const cx_ref *first;
    size_t count;

    /* Replaces the sets by what a round on this run makes of them, and says whether it could. */
    bool (*play)(cx_ref *sets, size_t run, const void *data);
    const void *data;
    bool is_order_free; /* it is known to be */
    const cx_node *loop;
    bool has_repeats; /* it may have */
} cx_set_loop;

/* Fills in the sets as they are after the loop, unless they do not suit an automaton. */
bool cx_defer_sets(cx_symbolic *res, const cx_set_loop *loop, cx_walker *w);

cx_symbolic cx_defer_subset_sums(cx_runs *bag, cx_walker *w); /* CX_VOID if they do not */

/* set_questions.c */

cx_diagram cx_whole_set(cx_deferred_set *set, cx_walker *w);

/* The runs of those members that may equal the item. */
cx_runs *cx_members_like(cx_diagram item, const cx_deferred_set *set, cx_walker *w);

/* Its runs, less some that fail a filter on the variable, if one is given. They may be blurred. */
cx_runs *cx_list_members(const cx_deferred_set *set, const cx_node *filter, int variable,
                         cx_walker *w);

/* linearity.c */

/* Whether the rounds update each variable that they pass on member by member, if it is a
 * collection. */
bool cx_is_linear_loop(const cx_node *loop, const cx_definition *definition);

/* Whether the variable has no repeats after a round, if it had none before. */
bool cx_stays_set(const cx_node *loop, int variable);

#endif
