/* An interpreter of syntax trees whose values are functions of the hands.
 *
 * Both sides of an if are run, and their variables are merged. So a value means something only on
 * the paths that computed it, and may be anything elsewhere. Whatever has no rule here is applied
 * by the machine to each combination of its operands' values. */
#ifndef CX_MODEL_WALKER_H
#define CX_MODEL_WALKER_H

#include "model/diagrams/forest.h"
#include "model/diagrams/symbolic.h"
#include "model/values/bag.h"

enum { CX_MOST_MACHINE_ARGUMENTS = 12 };

typedef struct cx_runs cx_runs;

/* A diagram of whole values, or else a collection that is held run by run. */
typedef struct {
    cx_diagram flat;
    cx_runs *runs;
    const cx_runs *source; /* that it is one of the very cards of, or NULL */
} cx_symbolic;

/* A run that went into a union. Of a pair [key, card], the item is the card. */
typedef struct {
    cx_ref item;
    struct cx_origin *origin;
} cx_united;

/* Some particular cards, which are among those of the whole. Equal lumps cancel only by this. */
typedef struct cx_origin {
    struct cx_origin *whole;
    bool is_plural;          /* it lies in an item whose copies may each hold other cards */
    bool is_of_single_cards; /* each copy is a function of one card */
    cx_united *members;      /* of which it is the union, if it has no whole */
    size_t member_count;
} cx_origin;

/* The item means nothing where it has no copies. */
typedef struct {
    cx_symbolic item;
    cx_diagram copies;
    cx_origin *origin;
} cx_item_run;

/* Why a list's runs may be out of order: they follow a bag of lumps, or a loop's rounds were
 * gathered. It is looked into only if the order is read. */
typedef struct cx_doubt {
    const cx_runs *bag;
    const cx_node *loop;
    struct cx_doubt *first, *second;
} cx_doubt;

/* A bag's items are constants, in storage order. */
struct cx_runs {
    bool is_bag, has_size, is_plural;
    cx_item_run *runs;
    size_t count, capacity;
    unsigned depth; /* of the runs within its items */
    cx_diagram size;
    cx_doubt *doubt;

    /* Unless it is CX_NONE, the copies are unknown but for 0, and so is the order. It holds the
     * lumps that are the cause, or the handle of the loop. */
    cx_ref blurred;

    cx_runs *whole;                   /* the bag whose sub-bags it is, until they are made */
    int64_t sub_bag_size;             /* or -1 for all */
    struct cx_deferred_set *deferred; /* that it stands for, with no runs of its own */
};

/* A variable. Merges wait until it is read, so those of dead variables cost nothing. */
typedef struct {
    cx_symbolic value;
    struct cx_join *join;
} cx_cell;

typedef enum { CX_WHERE_TRUE, CX_WHERE_FALSE, CX_WHERE_POSITIVE } cx_guard_kind;

/* One of the conditions under which the present code runs. */
typedef struct cx_guard {
    cx_diagram condition;
    cx_guard_kind kind;
    struct cx_guard *outer;
    bool has_path;
    cx_diagram path;
} cx_guard;

/* A loop's round that is run once for each item that its only draw may give. */
typedef struct {
    const cx_node *loop;
    cx_stock stock;
    cx_diagram item;
    bool is_probing, has_drawn;
    const cx_node *rehearsed; /* or NULL: a body of which only the paths that go on are wanted */
    cx_diagram path;          /* on which a probe of such a body draws */
} cx_replay;

typedef struct {
    size_t chosen;
    cx_ref options; /* as the first run listed them */
} cx_case;

/* A random expression that is solved for its law. */
typedef struct cx_experiment {
    cx_diagram given;      /* the paths that pass every observation and belong to the case */
    cx_diagram likelihood; /* what each path's probability must be multiplied by */
    cx_case *cases;        /* one for each value that had to be known; each case is a run */
    size_t case_count, case_capacity, next_case;
    size_t first_hand;
    size_t free_hands;  /* that could be interleaved or not */
    uint64_t ways_left; /* to have some of their cards left */
    int track;
    const struct cx_experiment *outer;
} cx_experiment;

typedef struct {
    cx_forest forest;
    cx_machine *m;
    cx_symbolic_task *task;
    cx_arena arena;
    cx_runs spare;      /* stands in for what could not be allocated */
    cx_item_run no_run; /* where empty runs start and end */
    const cx_definition *definition;
    cx_cell *cells;      /* its variables, and then its result */
    const cx_node *site; /* for an error */
    cx_guard *guard;
    cx_replay *replay;
    cx_experiment *experiment;
    cx_dict laws; /* of expressions that were solved apart, by their variables */
    int tracks;
    bool has_free_hands; /* two or more, in one experiment */
    uint64_t first_step;
    cx_ref other_law; /* that another layout found first */
    unsigned depth;
} cx_walker;

static inline cx_symbolic
cx_flat(cx_diagram d)
{
    return (cx_symbolic){.flat = d};
}

static inline cx_symbolic
cx_picked_from(cx_symbolic item, const cx_runs *source)
{
    item.source = item.source != NULL || item.runs != NULL ? item.source : source;
    return item;
}

static inline bool
cx_is_running(const cx_walker *w)
{
    return w->forest.halt == CX_RUNNING;
}

static inline void
cx_allow_overtime(cx_walker *w)
{
    if (w->experiment->outer == NULL && w->experiment->case_count == 0 && cx_is_running(w))
        w->forest.heap->ctx->limits[CX_LIMIT_STEPS] = w->task->last_step;
}

static inline cx_symbolic
cx_decline(cx_walker *w)
{
    return cx_flat(cx_stop(CX_UNSUITED, &w->forest));
}

static inline bool
cx_is_fixed(cx_symbolic value, const cx_walker *w)
{
    return value.runs == NULL && cx_is_leaf(value.flat, &w->forest);
}

static inline bool
cx_is_impossible(cx_diagram condition)
{
    return condition == CX_NEVER || condition == CX_VOID;
}

static inline bool
cx_is_deferred_set(cx_symbolic value)
{
    return value.runs != NULL && value.runs->deferred != NULL;
}

/* guards.c */
void cx_push_guard(cx_guard *guard, cx_diagram condition, cx_guard_kind kind, cx_walker *w);
void cx_pop_guard(cx_walker *w);

/* Where the present code runs, observations aside. */
cx_diagram cx_present_path(cx_walker *w);

/* Whether the condition holds on some path of positive probability that runs the present code. */
bool cx_may_hold(cx_diagram condition, cx_walker *w);

/* Goes on after an error in the model, if that is why the walk halted, and says whether it was. */
bool cx_overlook_error(cx_walker *w);

/* Gives up if it may, which leaves a rare error to the explicit states. */
void cx_rule_out(cx_diagram condition, cx_walker *w);
void cx_observe(cx_diagram condition, cx_walker *w);

/* Applies the function to each combination of values. An error counts only if it may happen. */
cx_diagram cx_lift(cx_leaf_function function, const void *data, const cx_diagram *operands,
                   size_t count, cx_walker *w);

/* The same for a function of a state, a run's copies and its index, which is folded over the runs.
 */
cx_diagram cx_lift_fold(cx_leaf_function function, const void *data, cx_diagram state,
                        const cx_runs *runs, cx_walker *w);

/* The same for an instruction of the machine that takes up to three operands. */
cx_diagram cx_lift_instruction(cx_opcode opcode, const cx_node *node, const cx_diagram *operands,
                               size_t count, cx_walker *w);

/* A value as a condition, and as a count. */
cx_diagram cx_as_condition(cx_symbolic value, cx_walker *w);
cx_diagram cx_as_count(cx_symbolic value, cx_walker *w);

/* The value in the present case. The experiment is run again for each of its other values. It is
 * CX_DECLINED on a path that is never taken, or after a halt. */
cx_ref cx_known_value(cx_symbolic value, cx_walker *w);

/* cells.c */

/* Code that runs on some paths only. Between entering and leaving, it may switch to the others. */
typedef struct {
    cx_guard guard;
    cx_cell *other;
} cx_arm;

bool cx_enter_arm(cx_arm *arm, cx_diagram condition, cx_walker *w);
void cx_switch_arm(cx_arm *arm, cx_walker *w);

/* If the other paths have returned, only the result is merged. */
void cx_leave_arm(cx_arm *arm, bool others_returned, cx_walker *w);

/* The caller frees the copy. NULL means a halt. */
cx_cell *cx_copy_cells(cx_walker *w);
void cx_restore_cells(const cx_cell *copy, cx_walker *w);

/* Sets *unset to where the variable has no value. */
cx_symbolic cx_read_cell(cx_diagram *unset, cx_cell cell, cx_walker *w);
cx_symbolic cx_read_variable(size_t index, cx_walker *w);
cx_symbolic cx_merge(cx_diagram condition, cx_symbolic a, cx_symbolic b, cx_walker *w);

/* runs.c */
void *cx_walker_alloc(size_t count, size_t size, cx_walker *w); /* NULL means a halt */
cx_runs *cx_new_runs(bool is_bag, cx_walker *w);
void cx_append_run(cx_runs *runs, cx_item_run run, cx_walker *w);
void cx_set_size(cx_runs *runs, cx_diagram size);

/* Notes that the item stands for several, in which equal lumps may be different cards. */
void cx_make_plural(cx_symbolic item);

/* The collection as a value, which is flat if it is constant. */
cx_symbolic cx_collected(cx_runs *runs, cx_walker *w);
cx_symbolic cx_list_of(const cx_symbolic *items, size_t count, cx_walker *w);

/* Each gives NULL unless the value is always a list or always a bag. The first may be blurred. */
cx_runs *cx_support_of(cx_symbolic value, cx_walker *w);
cx_runs *cx_runs_of(cx_symbolic value, cx_walker *w);

cx_diagram cx_flatten(cx_symbolic value, cx_walker *w);
cx_diagram cx_size_of(cx_runs *runs, cx_walker *w);

/* A bound on a count. */
int64_t cx_most_copies(cx_diagram copies, const cx_walker *w);

/* origins.c: an origin may be NULL, for none that is known. */
cx_origin *cx_new_origin(cx_origin *whole, cx_symbolic item, cx_walker *w);
cx_origin *cx_shared_whole(cx_origin *a, const cx_origin *b);
bool cx_lies_within(const cx_origin *part, const cx_origin *whole);

/* The run with these copies, which are some of its own. */
cx_item_run cx_part_of(const cx_item_run *run, cx_diagram copies, cx_walker *w);

/* That of the image of a run's item, under a function that is given no other lump. */
cx_origin *cx_mapped_origin(const cx_item_run *run, cx_symbolic image, const cx_walker *w);

/* What an item at this index is picked from, if its list is picked from the source; or NULL. */
const cx_runs *cx_column_of(const cx_runs *source, cx_diagram index, cx_walker *w);

/* picks.c */

/* The same items, with classes that are in no order as one where that may do. */
cx_runs *cx_unite_cohorts(cx_runs *runs, cx_walker *w);

/* The same bag, with classes united as they are in the guide. */
cx_runs *cx_unite_like(cx_runs *bag, const cx_runs *guide, cx_walker *w);

/* bags.c */

/* As a set, it keeps only whether each item is there. */
cx_runs *cx_as_bag(cx_runs *runs, bool as_set, cx_walker *w);

/* Goes through two bags' items in order. A run that one lacks has no copies and no origin. */
typedef cx_item_run (*cx_pair_runs)(const cx_item_run *a, const cx_item_run *b, const void *data,
                                    cx_walker *w);
cx_runs *cx_zip_bags(const cx_runs *a, const cx_runs *b, cx_pair_runs pair, const void *data,
                     cx_walker *w);

cx_runs *cx_combine_bags(cx_bag_rule rule, cx_runs *a, cx_runs *b, cx_walker *w);
cx_diagram cx_bags_equal(const cx_runs *a, const cx_runs *b, cx_walker *w);

/* A constant bag with each item as often as it may come, up to this many times. */
cx_ref cx_fullest_bag(const cx_runs *bag, int64_t most, cx_walker *w);

/* sub_bags.c: lists them, less some that fail a filter on the variable, if one is given. */
cx_runs *cx_list_sub_bags(const cx_runs *sub_bags, const cx_node *filter, int variable,
                          cx_walker *w);

/* sequences.c */
cx_doubt *cx_new_doubt(cx_doubt doubt, cx_walker *w);
cx_doubt *cx_doubt_of(const cx_runs *runs, cx_walker *w);

/* Whether the runs are known to be in their true order. The second halts unless they are. */
bool cx_is_in_order(const cx_runs *runs, cx_walker *w);
void cx_require_order(const cx_runs *runs, cx_walker *w);

/* Restarts, to run the loop round by round. */
void cx_unroll(const cx_node *loop, cx_walker *w);

/* Asks for another layout, if the variables zigzag along runs that are about to be read in order.
 */
void cx_check_layout(const cx_runs *runs, cx_walker *w);

/* These take the runs in the order in which they lie. */
cx_runs *cx_as_list(const cx_runs *runs, bool backwards, cx_walker *w);
cx_runs *cx_join_runs(cx_runs *a, cx_runs *b, cx_walker *w);
cx_runs *cx_slice_runs(cx_runs *runs, cx_diagram start, cx_diagram end, cx_walker *w);
cx_runs *cx_end_of_runs(cx_runs *runs, cx_diagram count, bool from_last, cx_walker *w);
cx_symbolic cx_item_of_runs(cx_runs *runs, cx_diagram index, cx_walker *w);

/* A run for each index, with one copy where the list is that long. */
cx_runs *cx_by_position(cx_runs *runs, cx_walker *w);

/* folds.c */
cx_diagram cx_presence_of(const cx_runs *runs, cx_walker *w); /* 1 if it has items, or else 0 */
cx_diagram cx_sum_runs(const cx_runs *runs, bool is_product, cx_walker *w);
cx_diagram cx_count_in(const cx_runs *runs, cx_symbolic item, bool only_presence, cx_walker *w);
cx_symbolic cx_extreme_of(const cx_node *call, cx_runs *runs, bool is_max, cx_walker *w);
cx_diagram cx_truth_of(const cx_node *call, const cx_runs *runs, bool is_all, cx_walker *w);

/* builtins.c */
cx_symbolic cx_walk_builtin(const cx_node *node, const cx_symbolic *arguments, size_t count,
                            cx_walker *w);

/* The machine's own built-in, on each combination of values. */
cx_diagram cx_lift_builtin(const cx_node *node, const cx_symbolic *arguments, size_t count,
                           cx_walker *w);

/* operators.c */
cx_symbolic cx_calculate(char symbol, cx_symbolic a, cx_symbolic b, cx_walker *w);
cx_diagram cx_compare_values(unsigned relations, cx_symbolic a, cx_symbolic b, cx_walker *w);
cx_diagram cx_is_member(cx_symbolic item, cx_symbolic collection, cx_walker *w);
cx_symbolic cx_index_into(cx_symbolic list, cx_symbolic index, cx_walker *w);
cx_symbolic cx_replace_in(cx_symbolic list, cx_symbolic index, cx_symbolic item, cx_walker *w);

/* expressions.c */
cx_symbolic cx_walk(const cx_node *node, cx_walker *w);

/* The same, but this node is not solved apart. */
cx_symbolic cx_walk_in_place(const cx_node *node, cx_walker *w);

/* calls.c */
cx_symbolic cx_walk_call(const cx_node *call, bool needs_value, cx_walker *w);
cx_symbolic cx_walk_def(const cx_definition *definition, const cx_symbolic *arguments,
                        bool needs_value, cx_walker *w);

/* Sets *res by the machine, if that suits an expression that does not draw. */
bool cx_leave_to_machine(cx_symbolic *res, const cx_node *node, cx_walker *w);

/* statements.c */

/* How a statement ends, as the values of a diagram. */
enum { CX_RETURNS = -1, CX_CARRIES_ON = 0, CX_CONTINUES = 1, CX_BREAKS = 2 };

cx_diagram cx_walk_statement(const cx_node *node, cx_walker *w);
cx_diagram cx_carries_on(cx_diagram ending, cx_walker *w);

/* A loop's body where the condition holds, and a break elsewhere. */
cx_diagram cx_walk_round(const cx_node *loop, cx_diagram condition, cx_walker *w);
void cx_bind_item(const cx_node *names, cx_symbolic item, cx_walker *w);

/* rounds.c */

/* A loop whose rounds commute. A round stands for as many as its run has copies. */
typedef struct {
    const cx_node *part; /* the for part */
    const cx_node *body; /* with its later siblings */
    void (*play)(const cx_item_run *run, void *data, cx_walker *w);
    void *data;
    cx_runs *results; /* to which the rounds append, or NULL */
} cx_rounds;

/* What a for part goes through; NULL means a halt. Items may be left out where the filter, which
 * may be NULL, is false. */
cx_runs *cx_walk_collection(const cx_node *part, const cx_node *filter, cx_walker *w);
bool cx_is_unrolled(const cx_node *part, const cx_walker *w);
void cx_play_rounds(const cx_rounds *rounds, cx_runs *runs, cx_walker *w);
cx_symbolic cx_walk_comprehension(const cx_node *node, cx_walker *w);

/* searches.c, reductions.c and scans.c: each runs a for statement if it can, and says so. */
bool cx_search_loop(cx_diagram *ending, const cx_node *loop, const cx_runs *runs, cx_walker *w);
bool cx_reduce_loop(const cx_node *loop, cx_runs *runs, cx_walker *w);
bool cx_scan_draws(const cx_node *loop, cx_runs *runs, cx_walker *w);
bool cx_scan_loop(cx_diagram *ending, const cx_node *loop, cx_runs *runs, cx_walker *w);

/* stopping.c: the same for a loop that draws once a round. items is NULL for a while statement. */
bool cx_stop_loop(cx_diagram *ending, const cx_node *loop, cx_runs *items, cx_walker *w);

/* induction.c */

/* As cx_with_one_more. The result no longer knows which cards it shares with other values. */
cx_symbolic cx_for_one_more(cx_symbolic value, size_t variable, cx_walker *w);

/* Whether two values may be different words where the condition holds. */
bool cx_may_differ(cx_symbolic a, cx_symbolic b, cx_diagram condition, cx_walker *w);

/* draws.c */
cx_symbolic cx_walk_chance(const cx_node *call, const cx_symbolic *arguments, cx_walker *w);
cx_symbolic cx_draw_from_law(cx_ref law, cx_walker *w);

/* The bag of a hand. */
cx_runs *cx_draw_hand(cx_stock stock, int64_t size, cx_walker *w);

/* The index of an open hand, and a card from its source whose variables lie beside its own. */
size_t cx_open_hand(cx_stock stock, cx_walker *w);
cx_diagram cx_draw_beside(size_t hand, cx_walker *w);

/* Whether the value is a shuffled pile that has been drawn from, which the machine cannot see. */
bool cx_is_drawn_from(cx_symbolic value, const cx_walker *w);

/* layouts.c */

/* The track for a new stock, from which a hand of this size is to be drawn. */
int cx_choose_track(const cx_stock *stock, int64_t size, cx_walker *w);

/* Places the hand's variables, if the layout does not wait for the code to read them. */
void cx_lay_out_hand(size_t hand, cx_walker *w);

/* Restarts with the variables in the order in which they are read, unless that has been settled. */
void cx_follow_reading(cx_walker *w);

/* Restarts with the variables laid out from this end of the runs, unless a direction is chosen. */
void cx_start_from_end(const cx_runs *runs, bool from_last, cx_walker *w);

/* Whether the layout would differ from the present one, for the hands drawn so far. */
bool cx_is_other_layout(cx_layout layout, cx_walker *w);

/* experiments.c */

/* The law of an expression, or of the task's def if node is NULL. It is CX_UNSET for a collection
 * or a shuffled pile that its caller had better keep as it is, and CX_NONE after a halt. */
cx_ref cx_run_experiment(const cx_node *node, const cx_symbolic *arguments, cx_walker *w);

/* Sets *res to one draw from the expression's law, if it depends on no hand and no shuffled pile.
 */
bool cx_solve_apart(cx_symbolic *res, const cx_node *node, cx_walker *w);

#endif
