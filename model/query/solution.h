/* What is known of one random expression with given arguments. All its queries share it. */
#ifndef CX_MODEL_SOLUTION_H
#define CX_MODEL_SOLUTION_H

#include "model/explore/refinement.h"
#include "model/policy.h"
#include "model/query/reward.h"

typedef struct cx_solution {
    cx_pmf pmf;
    cx_reward *reward; /* gives moments, and further terms of pmf */
    bool is_cut;       /* pmf comes from cutting paths, and is whole up to bound */
    fmpz_t bound;
    bool is_unlistable;    /* its reward does not move one way */
    bool is_open;          /* it is being solved */
    bool is_infinite;      /* the last query found that its states have no end */
    bool has_short_tail;   /* but its mean can be enclosed */
    uint64_t spent;        /* steps, on goals that left no law behind */
    bool has_only_moments; /* pmf has the right ones, but is no true law */
    bool is_from_diagrams;
    unsigned moment_count;
    fmpq_t mean, variance;
    unsigned methods;
} cx_solution;

/* The one number that a query wants, for a method that can find it without the law. */
typedef struct {
    enum {
        CX_SEEKS_MEAN,       /* the sums are those of 1 and x */
        CX_SEEKS_VARIANCE,   /* of 1, x and x^2 */
        CX_SEEKS_COVARIANCE, /* of 1, x, y and x y */
        CX_SEEKS_COMPARISON, /* of 1, and of 1 where x has the relation to the operand */
        CX_SEEKS_TERMS,
    } kind;
    unsigned relation;
    cx_ref operand;  /* for a mean: a width, if two bounds will do after the sum of 1; or CX_NONE */
    bool may_be_cut; /* so play need not end */
    bool is_met, is_enclosed;
    fmpq sums[4];
} cx_query_goal;

typedef struct {
    cx_machine *m;
    const cx_function *function;
    cx_ref key; /* the list of the function's shape, the rules of a summary or the kind of a query,
                   and the arguments */
    cx_solution *solution;
    cx_query_goal *goal; /* or NULL */
} cx_inquiry;

static inline bool
cx_is_met(const cx_inquiry *inquiry)
{
    return inquiry->goal != NULL && inquiry->goal->is_met;
}

enum { CX_KEY_ARGUMENTS = 2, CX_KEPT_REWARDS = 8 };

/* The machine's host: all that is remembered of queries. */
typedef struct {
    cx_host host;
    cx_dict functions; /* the compiled code of each cx_query */
    cx_dict solved;    /* for each query and its arguments, an index into solutions */
    cx_solution **solutions;
    size_t solution_count, solution_capacity;
    cx_solution *rewards[CX_KEPT_REWARDS]; /* those that still hold their graph */
    size_t next_reward;
    const cx_node *circle; /* the call behind the last failure, if it met its own arguments again */
    const cx_node *policy_query; /* the one whose policy is wanted, or NULL */
    cx_policy_tables *policy;
} cx_cache;

static inline cx_cache *
cx_cache_of(const cx_machine *m)
{
    return (cx_cache *)m->host;
}

/* query.c */
cx_ref cx_answer_query(const cx_instruction *at, size_t base, cx_machine *m);
cx_ref cx_answer_condition(const cx_inquiry *inquiry);

/* summary.c */

/* A cx_summarise. */
cx_status cx_find_summary(cx_ref *law, const cx_instruction *at, cx_solver *caller);

/* The same for arguments that hold no shuffled pile. */
cx_ref cx_summarise_call(cx_definition *definition, const cx_ref *arguments, cx_machine *m);

/* Sets the function and the key of a CX_OP_SUMMARY's call. */
cx_status cx_describe_call(cx_inquiry *res, cx_ref rules, const cx_instruction *at,
                           cx_solver *caller);
bool cx_changes_watched_pile(const cx_instruction *at, const cx_solver *caller);

/* region.c: the law of a CX_OP_REGION, or CX_UNSET to run the ordinary code. */
cx_ref cx_summarise_region(const cx_instruction *at, cx_solver *caller);

static inline cx_search
cx_search_for(const cx_inquiry *inquiry, cx_attempt attempt, void *data)
{
    return (cx_search){.function = inquiry->function,
                       .arguments = cx_items(inquiry->key) + CX_KEY_ARGUMENTS,
                       .summarise = cx_find_summary,
                       .attempt = attempt,
                       .data = data};
}

/* bounds.c */

/* The list of two bounds on a call of P, E or Var, whose expression the inquiry is about. */
cx_ref cx_find_bounds(const cx_node *query, cx_ref width, const cx_inquiry *inquiry);
cx_ref cx_make_bounds(const fmpq_t low, const fmpq_t high, cx_heap *heap);

/* Adds to the error of an outermost query that bounds may serve. */
void cx_advise_bounds(cx_machine *m);

/* planner.c */
typedef enum {
    CX_FOR_ALL_PATHS,   /* a reward, or all terms */
    CX_FOR_BOUND,       /* the terms up to the solution's bound will do */
    CX_FOR_TERMS,       /* all terms if there are finitely many, or else the first */
    CX_FOR_PLAIN_TERMS, /* the same, with every counter in the state */
    CX_FOR_SHORTCUT,    /* a summary, or else nothing at all if there are many states */
    CX_FOR_SUMMARY,     /* all terms, in any order, their total unchecked */
} cx_purpose;

/* Solves afresh. Unless it is for a shortcut, or meets the goal, the solution then has a reward or
 * a complete or cut pmf. */
cx_status cx_solve_query(cx_purpose purpose, const cx_inquiry *inquiry);

/* Forgets a failure so that another method may try, unless it is an interruption or a request. */
bool cx_forgive(cx_status status, cx_machine *m);

/* summary.c: the row holds CX_UNSET meanwhile, and then CX_FALSE or a list: the law, its methods,
 * and whether the diagrams found it. */
cx_ref cx_solve_summary(size_t row, cx_purpose purpose, cx_inquiry *inquiry);

/* Runs the search, with the function's likely counters as symbols. */
cx_status cx_search_with_counters(cx_search *search, cx_machine *m);

/* solution.c */

/* Gives the machine a cache as its host, unless it has one. */
cx_status cx_attach_cache(cx_machine *m);

cx_solution *cx_solution_new(cx_heap *heap);
void cx_solution_free(cx_solution *solution, cx_machine *m);

void cx_open_goal(cx_query_goal *goal, int kind);
void cx_close_goal(cx_query_goal *goal);

/* Sets the inquiry's key, which nothing keeps alive. */
cx_status cx_make_key(cx_inquiry *inquiry, cx_ref rules, const cx_ref *arguments);

/* Sets the inquiry's key, and *row to its row of the cache's solved, which keeps the key alive. */
cx_status cx_find_row(size_t *row, cx_inquiry *inquiry, cx_ref rules, const cx_ref *arguments);

/* The arguments are packed. */
cx_status cx_ask(cx_inquiry *inquiry, const cx_function *function, const cx_ref *arguments,
                 cx_machine *m);

/* Solves without cutting a path, unless that has been done. */
cx_status cx_follow_all_paths(const cx_inquiry *inquiry);

/* Fails because the query needs its own answer. */
cx_ref cx_refuse_circle(cx_heap *heap);

/* Sets them from the sums of 1, x and so on. */
void cx_set_moments(cx_solution *solution, const fmpq *sums, unsigned count);

/* Makes the mean known, and with count 2 also the variance; or else meets a goal with bounds. */
cx_status cx_find_moments(unsigned count, const cx_inquiry *inquiry);

/* Lists the terms as far as this outcome, unless it meets the goal or finds them unlistable. */
cx_status cx_list_through(cx_ref outcome, const cx_inquiry *inquiry);

/* Lists further terms, or finds that there are none. */
cx_status cx_list_more(const cx_inquiry *inquiry);

/* Whether a listing that has started has no end, as far as is known. */
bool cx_is_endless(const cx_solution *solution);

/* distribution.c */
cx_ref cx_law_as_deck(const cx_inquiry *inquiry);
cx_ref cx_find_covariance(const cx_inquiry *inquiry);
cx_value *cx_distribution(size_t terms, const cx_inquiry *inquiry);
cx_status cx_find_generating_function(fmpz_poly_q_t res, const cx_inquiry *inquiry);

#endif
