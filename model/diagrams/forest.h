/* Decision diagrams over hands: functions from how the cards fell to a value.
 *
 * A variable is the number of copies of one item in one hand. A node has a child for 0 copies, for
 * 1, and so on, and its last child also serves for any more. An edge may add a number to the
 * integers below it, so a sum takes no more nodes than its terms (an edge-valued diagram).
 *
 * Variables take their places in the order in which the code first combines them. A diagram says
 * nothing about a path that takes more cards than a hand holds.
 *
 * After a halt every function returns CX_VOID, so callers need to look only in their loops. */
#ifndef CX_MODEL_FOREST_H
#define CX_MODEL_FOREST_H

#include "model/values/dict.h"

/* From the top: 32 bits of offset, the node, and a bit that is set if no integer lies below. */
typedef uint64_t cx_diagram;

enum {
    CX_NOUGHT = 0,
    CX_VOID = 3, /* for paths whose value is never used */
    CX_NEVER = 5,
    CX_ALWAYS = 7,
    CX_LARGEST_OFFSET = 1 << 28, /* larger integers are leaves like any other value */
    CX_NO_VARIABLE = UINT16_MAX,
};

enum { CX_HOLDS_BOOLEANS = 1, CX_HOLDS_OTHERS = 2, CX_HOLDS_ERRORS = 4, CX_HOLDS_PILES = 8 };

typedef struct {
    uint16_t variable; /* CX_NO_VARIABLE in a leaf */
    uint16_t deepest;  /* the last variable that it depends on */
    uint32_t first;    /* of its children, or the row of its value */
    uint32_t arity : 24, holds : 8;
    int32_t least, most; /* of its integers */
    uint64_t lanes;      /* of the hands that it depends on */
} cx_vertex;

/* What hands are drawn from. An endless one serves a single hand. */
typedef struct {
    cx_ref deck; /* as a law: [total, item, weight, item, weight, ...] */
    cx_ref slot; /* of a shuffled pile, or CX_UNSET */
    int64_t drawn;
    int track;      /* piles on one track are interleaved item by item, and tracks follow in turn */
    bool is_unsure; /* some paths drew fewer cards */
    bool has_open_hand; /* whose cards are not counted as drawn */
} cx_stock;

/* One word counts the cards still to come in every hand, each in its own lane of bits. */
typedef struct {
    size_t stock, first_variable;
    int64_t size;
    uint64_t lane;
    unsigned shift;

    /* An open hand is the next n cards, for every n below its size. A law adds up over all n, so
     * observations must leave one for each shuffle. */
    bool is_open;
    int64_t most_copies; /* of one item, from an endless pile */
    cx_diagram cards;    /* n */
} cx_hand;

typedef struct {
    uint64_t rank; /* 0 until it has its place */
    size_t hand;
} cx_unknown;

typedef enum {
    CX_RUNNING,
    CX_FAILED, /* with an error or a request in the context */
    CX_UNSUITED,
    CX_RESTARTING,
    CX_PROBED,
    CX_OUTRUN, /* by another layout */
} cx_halt;

typedef struct cx_forest {
    cx_heap *heap;
    cx_halt halt;
    uint64_t next_review; /* the step from which a long operation calls review */
    void (*review)(struct cx_forest *f);
    cx_vertex *nodes;
    cx_diagram *children, *stack;
    cx_stock *stocks;
    cx_hand *hands;
    cx_unknown *variables;
    struct cx_visit *visits;
    size_t node_count, child_count, stack_count, stock_count, hand_count, variable_count;
    size_t node_capacity, child_capacity, stack_capacity, stock_capacity, hand_capacity,
        variable_capacity, visit_capacity;
    cx_hash_table unique, visited;
    uint32_t *branches; /* the node of each entry of unique */
    size_t branch_capacity;
    cx_dict leaves;    /* their nodes, by value */
    cx_dict positions; /* by track and item */
    unsigned lane_bits;
} cx_forest;

static inline cx_diagram
cx_stop(cx_halt reason, cx_forest *f)
{
    f->halt = f->halt == CX_RUNNING ? reason : f->halt;
    return CX_VOID;
}

/* Halts unless the status is CX_OK, and says whether the work goes on. */
static inline bool
cx_goes_on(cx_status status, cx_forest *f)
{
    if (status != CX_OK)
        cx_stop(CX_FAILED, f);
    return f->halt == CX_RUNNING;
}

static inline const cx_vertex *
cx_vertex_of(cx_diagram d, const cx_forest *f)
{
    return f->nodes + ((uint32_t)d >> 1);
}

static inline int64_t
cx_offset_of(cx_diagram d)
{
    return (int64_t)d >> 32;
}

static inline bool
cx_has_integers(cx_diagram d)
{
    return (d & 1) == 0;
}

static inline cx_diagram
cx_shifted(cx_diagram d, int64_t offset)
{
    return cx_has_integers(d) ? d + ((uint64_t)offset << 32) : d;
}

/* Needs |n| <= CX_LARGEST_OFFSET. */
static inline cx_diagram
cx_integer_leaf(int64_t n)
{
    return cx_shifted(CX_NOUGHT, n);
}

static inline bool
cx_is_integer_leaf(cx_diagram d)
{
    return (uint32_t)d == CX_NOUGHT;
}

static inline bool
cx_is_leaf(cx_diagram d, const cx_forest *f)
{
    return cx_vertex_of(d, f)->variable == CX_NO_VARIABLE;
}

/* Whether all its values are offsets. Then cx_least and cx_most bound them. */
static inline bool
cx_is_integral(cx_diagram d, const cx_forest *f)
{
    return cx_has_integers(d) && cx_vertex_of(d, f)->holds == 0;
}

static inline int64_t
cx_least(cx_diagram d, const cx_forest *f)
{
    return cx_offset_of(d) + cx_vertex_of(d, f)->least;
}

static inline int64_t
cx_most(cx_diagram d, const cx_forest *f)
{
    return cx_offset_of(d) + cx_vertex_of(d, f)->most;
}

static inline cx_diagram
cx_child(cx_diagram d, size_t copies, const cx_forest *f)
{
    const cx_vertex *node = cx_vertex_of(d, f);

    return cx_shifted(f->children[node->first + FLINT_MIN(copies, node->arity - 1U)],
                      cx_offset_of(d));
}

static inline size_t
cx_stock_kinds(const cx_stock *stock)
{
    return cx_length(stock->deck) / 2;
}

/* forest.c */
void cx_forest_init(cx_forest *f, cx_heap *heap);
void cx_forest_clear(cx_forest *f);

/* The value stays alive with the forest. CX_NONE halts it, CX_DECLINED is CX_VOID, and an error is
 * the list [CX_DECLINED, message]. */
cx_diagram cx_leaf(cx_ref value, cx_forest *f);
cx_ref cx_leaf_value(cx_diagram leaf, const cx_forest *f);

/* A node's children are pushed, and then popped back to the height before the first. */
void cx_push_child(cx_diagram child, cx_forest *f);
cx_diagram cx_pop_node(size_t variable, size_t height, cx_forest *f);

/* Each gives an index, which is good unless the forest has halted. */
size_t cx_add_stock(cx_stock stock, cx_forest *f);
size_t cx_add_hand(size_t stock, int64_t size, cx_forest *f);

/* The copies of the stock's item of this index in the hand. */
cx_diagram cx_copies_in(size_t hand, size_t item, cx_forest *f);

/* Whether there are at least this many. */
cx_diagram cx_has_copies(size_t hand, size_t item, int64_t copies, cx_forest *f);

/* Gives the variable the next place on its track, unless its item has one. Returns its rank. */
uint64_t cx_place_variable(size_t variable, cx_forest *f);

/* apply.c */

/* A function of the leaves, as in cx_member_function. */
typedef cx_ref (*cx_leaf_function)(const cx_ref *values, const void *data, cx_heap *heap);

static inline cx_ref
cx_pair_of_leaves(const cx_ref *values, const void *data, cx_heap *heap)
{
    (void)data;
    return cx_intern(CX_KIND_LIST, values, 2, heap);
}

enum { CX_MOST_OPERANDS = 3 };

cx_diagram cx_map_leaves(cx_leaf_function function, const void *data, const cx_diagram *operands,
                         size_t count, cx_forest *f);

/* Folds terms into a state, by a function of the state, a term and its index. It takes them in one
 * pass from *next on, for as long as their variables follow one another, and stops at an error. */
cx_diagram cx_accumulate(size_t *next, cx_leaf_function function, const void *data,
                         cx_diagram state, const cx_diagram *terms, size_t count, cx_forest *f);

/* These take numbers. */
typedef cx_diagram (*cx_combine)(cx_diagram a, cx_diagram b, cx_forest *f);
cx_diagram cx_plus(cx_diagram a, cx_diagram b, cx_forest *f);
cx_diagram cx_minus(cx_diagram a, cx_diagram b, cx_forest *f);
cx_diagram cx_times(cx_diagram a, cx_diagram b, cx_forest *f);
cx_diagram cx_lesser(cx_diagram a, cx_diagram b, cx_forest *f);
cx_diagram cx_greater(cx_diagram a, cx_diagram b, cx_forest *f);
cx_diagram cx_is_related(unsigned relations, cx_diagram a, cx_diagram b, cx_forest *f);

/* These take conditions. b may be CX_VOID wherever a decides. */
cx_diagram cx_if(cx_diagram condition, cx_diagram a, cx_diagram b, cx_forest *f);
cx_diagram cx_both(cx_diagram a, cx_diagram b, cx_forest *f);
cx_diagram cx_either(cx_diagram a, cx_diagram b, cx_forest *f);
cx_diagram cx_not(cx_diagram a, cx_forest *f);

/* A diagram that agrees with d where the condition holds, and has no values but those. */
cx_diagram cx_restrict(cx_diagram d, cx_diagram condition, cx_forest *f);

/* The value that it has if the variable is 1 more. That must be of an open hand, or CX_NO_VARIABLE.
 */
cx_diagram cx_with_one_more(cx_diagram d, size_t variable, cx_forest *f);

/* Where the value is this very word. */
cx_diagram cx_where_word(cx_diagram d, cx_ref word, cx_forest *f);

/* Combines one or more terms by halves, so that most steps are small. */
cx_diagram cx_fold_terms(cx_combine combine, const cx_diagram *terms, size_t count, cx_forest *f);

/* The list of the different values. */
cx_ref cx_list_leaves(cx_diagram d, cx_forest *f);

static inline cx_diagram
cx_is_positive(cx_diagram copies, cx_forest *f)
{
    return cx_is_related(CX_GREATER, copies, CX_NOUGHT, f);
}

/* counting.c */

/* The law of the diagram's value, less that of CX_UNSET, or CX_NONE after a halt. With
 * only_moments, its integers give way to 0, 1 and 2, with signed weights that have the same mass,
 * mean and variance. */
cx_ref cx_law_of(cx_diagram d, bool only_moments, cx_forest *f);

/* sums.c: the same for a sum over endless piles' hands, and CX_DECLINED for any other diagram. */
cx_ref cx_law_of_sum(cx_diagram d, bool only_moments, cx_forest *f);

#endif
