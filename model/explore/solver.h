/* One attempt at one query: from a state, the states that follow it and their weights.
 *
 * A state is a merge of the query's function and the packed registers that are live there. */
#ifndef CX_MODEL_SOLVER_H
#define CX_MODEL_SOLVER_H

#include "model/diagrams/symbolic.h"
#include "model/explore/pmf.h"
#include "model/explore/reduce/symbols.h"
#include "model/machine/machine.h"

typedef struct {
    uint64_t states;
    size_t *values; /* the most that each word took at one time */
} cx_census;

/* A multiple of the denominators met so far, and the largest of them. */
typedef struct {
    uint64_t multiple, largest;
} cx_usual_denominator;

/* Takes a path's end. An outcome has the index merge_count and a key of one word. map lists the
 * form that each of the new state's symbols stands for; it is CX_UNSET if there is none. */
typedef cx_status (*cx_arrive)(cx_solver *solver, size_t merge, const cx_ref *key, cx_ref map,
                               const fmpz_t numerator);

/* Sets *law to that of a CX_OP_SUMMARY's call, as cx_pmf_as_list gives it, with outcomes as in
 * cx_compile_summary; or to CX_UNSET, to run the inlined copy. */
typedef cx_status (*cx_summarise)(cx_ref *law, const cx_instruction *at, cx_solver *solver);

/* Sees each random instruction first. If it follows the outcomes itself, as it must for a choice or
 * a record, it sets *taken. It knows which option each arrival comes from, having followed it. */
typedef cx_status (*cx_intercept)(bool *taken, const cx_instruction *at, cx_solver *solver);

/* How a CX_OP_SUMMARY has fared in this attempt. */
typedef struct {
    uint64_t calls, solves;
    bool is_endless; /* its def has had too many outcomes or states */

    /* Of a CX_OP_REGION, in steps: */
    uint64_t spent, saved, last_cost;
    uint64_t needed; /* by the next solve, since one ran out */
    bool suits_diagrams;
} cx_summary_use;

/* What becomes of a pile's names once the state holds them elsewhere too. */
typedef enum {
    CX_KEEPS_NAMES_APART,
    CX_POOLS_OTHER_NAMES,
    CX_POOLS_HELD_NAMES,
    CX_SKIPS_HELD_NAMES
} cx_pooling;

/* The runs from a draw to the next state that an attempt remembers. All zero, it is not in use. */
typedef struct {
    cx_dict runs;
    int64_t loss; /* the steps that this has cost, less those that it has saved */
} cx_replays;

/* Paths that are sure to be followed, from a step at which they were counted. */
typedef struct {
    uint64_t first_step, first_path, last_path;
} cx_foresight;

struct cx_solver {
    cx_machine *m;
    cx_heap *heap;
    const cx_function *function;
    size_t base, pile_base;
    cx_scales *scales;
    cx_ref *key;                 /* room for a state */
    cx_counter *counters;        /* for each register; NULL if all are in the state */
    bool dropped;                /* a path failed an observation or was cut */
    cx_scale denominator;        /* of the weights from the state being expanded */
    size_t merge;                /* of the state being expanded */
    const cx_ref *present;       /* its key, until the first arrival */
    cx_usual_denominator *usual; /* for each merge */
    cx_census *census;           /* for each merge, if an explanation is wanted */
    cx_summary_use *uses;        /* for each summary */
    uint8_t *memories;           /* a cx_memory for each register; NULL if all are whole */
    bool swaps_names;
    cx_pooling pooling;
    cx_replays *replays;
    struct cx_control *control; /* or NULL */
    bool is_scout;              /* it is a copy that only looks ahead */
    uint64_t states;
    uint64_t first_step, next_review;
    uint64_t waiting; /* states of the present merge that have yet to be expanded */
    uint64_t ahead;   /* the same for all merges, and the outcomes */
    uint64_t paths;
    cx_foresight foreseen;
    uint64_t last_step; /* past which a sweep gives up, if it has a counter to leave out */
    bool gave_up;       /* the attempt failed, and wants another with the same reductions */

    /* Set by a method that reads each state's weights as its probabilities. They then add up to 1,
     * less the paths dropped; otherwise only the product along a whole path is a probability. */
    bool is_stochastic;

    cx_arrive arrive;
    void *data;
    cx_summarise summarise;
    cx_intercept intercept; /* or NULL */
    void *method;           /* for intercept */
};

static inline cx_ref *
cx_frame_of(const cx_solver *solver)
{
    return solver->m->registers.items + solver->base;
}

static inline size_t
cx_state_width(const cx_function *function, size_t merge)
{
    return merge == function->merge_count ? 1 : function->merges[merge]->live.count;
}

/* paths.c */

/* Puts the packed arguments in their registers, and arrives at the first state. */
cx_status cx_start_path(const cx_ref *arguments, cx_solver *solver);
cx_status cx_expand(size_t merge, const cx_ref *key, cx_solver *solver);

/* Ends the path in a state, made of the registers as they are. */
cx_status cx_arrive_at_merge(const cx_point *point, const fmpz_t numerator, cx_solver *solver);

/* The registers and piles as they were at a draw, from which each of its outcomes carries on. */
typedef struct {
    const cx_instruction *at;
    size_t start, pile_count;
} cx_fork;

/* keep stays alive until the fork is dropped, at the end of the state's expansion. */
cx_status cx_open_fork(cx_fork *fork, const cx_instruction *at, cx_ref keep, cx_solver *solver);
cx_ref *cx_restore(const cx_fork *fork, cx_solver *solver);

/* Notes that a draw has this many outcomes, here and so in each state that waits. */
void cx_foresee(uint64_t outcomes, cx_solver *solver);

/* Runs on after the draw, whose result is in place. */
cx_status cx_follow(const cx_fork *fork, const fmpz_t numerator, cx_solver *solver);

/* The same, with this item as the result. */
cx_status cx_follow_item(const cx_fork *fork, cx_ref item, cx_drawn drawn, const fmpz_t numerator,
                         cx_solver *solver);

/* Whether anything after the instruction can still see this pile change. */
bool cx_is_watched(cx_ref pile, const cx_instruction *at, const cx_solver *solver);

/* draws.c: follows every outcome of a random instruction. A summary that leaves the call to its
 * inlined copy sets *declined. */
cx_status cx_branch(bool *declined, const cx_instruction *at, cx_solver *solver);

/* forgetting.c */

/* What a state keeps of a register that collects items. */
typedef enum { CX_KEEPS_ALL, CX_KEEPS_ITEMS, CX_KEEPS_LENGTH } cx_memory;

/* Sets each register's memory to the least that may do, and says whether any is less than all. */
bool cx_start_forgetting(uint8_t *memories, const cx_function *function);
cx_status cx_forget(cx_ref *key, const cx_live *live, cx_solver *solver);

/* Grants the heap's request for order, if it is this search's to grant. */
bool cx_remember_more(uint8_t *memories, cx_machine *m);

/* renaming.c: numbers the identities and the names in a state by where they stand. */
cx_status cx_rename(cx_ref *key, size_t count, cx_solver *solver);

/* Of the identities in a value; 0 if it has none. */
unsigned cx_highest_level(cx_ref value);

/* pooling.c: joins the names of a state's piles that it holds elsewhere too. */
cx_status cx_pool_names(cx_ref *key, size_t count, cx_solver *solver);

/* replays.c */
void cx_open_replays(cx_replays *replays, const cx_function *function);

/* As cx_run, from after this draw. */
const cx_instruction *cx_replay(const cx_instruction *at, cx_solver *solver);

/* review.c: looks for a better attempt, once this one has reached its next_review. */
cx_status cx_review(size_t merge, const cx_ref *key, cx_solver *solver);

/* members.c */

/* What a cx_arrive is given, as a list. */
enum { CX_ARRIVAL_MERGE, CX_ARRIVAL_MAP, CX_ARRIVAL_KEY };
cx_ref cx_make_arrival(size_t merge, const cx_ref *key, cx_ref map, const cx_solver *solver);

/* Succeeds if drawing any member leads back to the present state. */
cx_status cx_check_inert(const cx_fork *fork, cx_ref group, cx_solver *solver);

/* As cx_follow_item, for any member of a group. */
cx_status cx_follow_group(const cx_fork *fork, cx_ref group, cx_drawn drawn, const fmpz_t numerator,
                          cx_solver *solver);

/* hands.c */
cx_status cx_branch_hand(const cx_instruction *at, cx_solver *solver);

/* Whether this hand is drawn once, in a function that the diagrams can take as a whole. */
bool cx_is_left_to_diagrams(const cx_instruction *at, const cx_solver *solver);

/* Whether a loop over a hand should list it, where it could also run as this deal. */
bool cx_prefers_listing(const cx_instruction *at, const cx_solver *solver);
cx_status cx_branch_deal(const cx_instruction *at, cx_solver *solver);
cx_status cx_end_dealing(const cx_instruction *at, cx_solver *solver);

/* The call that a random built-in's instruction makes, for reading its arguments. */
cx_call cx_call_at(cx_ref arguments[2], const cx_instruction *at, const cx_solver *solver);

/* sweep.c: the law of a function without cycles. */
cx_status cx_sweep(cx_pmf *pmf, const cx_ref *arguments, bool sorted, cx_solver *solver);

/* exchange.c: whether a function draws only single cards, and some of them in a loop. */
bool cx_draws_singly(const cx_function *function);

/* The law of such a function, if the order of its cards cannot matter. Sets *is_done if so. */
cx_status cx_sweep_by_exchange(bool *is_done, cx_pmf *pmf, const cx_ref *arguments,
                               cx_solver *solver);

/* explain.c */
cx_status cx_open_census(cx_solver *solver);
void cx_reset_census(cx_solver *solver);
void cx_close_census(cx_solver *solver);
cx_status cx_take_census(size_t merge, const cx_dict *states, cx_solver *solver);
void cx_explain(const char *method, const cx_solver *solver);
void cx_explain_diagrams(const cx_symbolic_task *task, const cx_solver *solver);

/* The different words in one column of every stride-th state. room holds that many. */
size_t cx_count_values(cx_ref *room, const cx_dict *states, size_t column, size_t stride);

/* blame.c */
const char *cx_shown_file(const cx_node *node);
void cx_write_reasons(FILE *stream, const cx_reasons *reasons);

/* Adds to a limit's message the variable that has the most values among these states. */
void cx_blame_growth(size_t merge, const cx_dict *states, cx_solver *solver);

/* Adds the number of this draw's hands, if listing them took most of the work. It had followed this
 * many since that step. */
void cx_blame_hands(const cx_instruction *at, cx_ref deck, int64_t cards, bool is_endless,
                    uint64_t followed, uint64_t first_step, const cx_solver *solver);

#endif
