/* Register code. A function's constants lie at the negative registers, from -1 down.
 *
 * A plain function is one def or expression that does not draw. A query's function has its random
 * defs inlined, so that a state is a position in it and the registers that are live there. */
#ifndef CX_MODEL_CODE_H
#define CX_MODEL_CODE_H

#include "model/compiler/savings.h"
#include "model/syntax/tree.h"
#include "model/values/dict.h"

/* a is the register written. b and c are the first two of those read; "..." reads more. */
typedef enum {
    CX_OP_MOVE,         /* a = b */
    CX_OP_ADD,          /* a = b + c; if option, only for its distinct items */
    CX_OP_SUBTRACT,     /* a = b - c */
    CX_OP_MULTIPLY,     /* a = b * c; if option, the sum of c copies of b */
    CX_OP_DIVIDE,       /* a = b / c */
    CX_OP_FLOOR_DIVIDE, /* a = b // c */
    CX_OP_MODULO,       /* a = b % c */
    CX_OP_POWER,        /* a = b ^ c */
    CX_OP_ACCUMULATE,   /* a = b + c, or c if b is unset; if option, b if c is */
    CX_OP_RANGE,        /* a = b..c */
    CX_OP_INDEX,        /* a = b[c] */
    CX_OP_REPLACE,      /* a = b with item c replaced by ... */
    CX_OP_FIELD,        /* a = b.c */
    CX_OP_LIST,         /* a = [...] */
    CX_OP_BAG,          /* a = {item: copies, ...} */
    CX_OP_CARD,         /* a = card(name: value, ...) */
    CX_OP_BUILTIN,      /* a = the node's built-in (...) */
    CX_OP_CONSTANT,     /* a = the node's constant */
    CX_OP_CALL,         /* a = function(...), or the node's plain def (...) */
    CX_OP_QUERY, /* a = the node's query, with k or q in b; ... are its variables, then whole's */
    CX_OP_COMMUTES,   /* a = whether a worklist's rounds do, for the hand b, the pile c and ... */
    CX_OP_MARK,       /* a = the height of the stack */
    CX_OP_PUSH,       /* pushes b; twice if it has several copies c that may differ */
    CX_OP_PUSH_ENTRY, /* pushes b with c * ... copies */
    CX_OP_POP,        /* a = what was pushed since the height b, as the cx_collection in option */
    CX_OP_SUMSET,     /* a = the sums of b and what was pushed since c, in relation option to ... */
    CX_OP_CHECK_SET,  /* fails if b is unset */
    CX_OP_CHECK_LENGTH, /* fails unless b is a list of c items */
    CX_OP_NOTE_JUMBLE, /* a = b, or c if that is a jumble that matters more; option if order does */
    CX_OP_PASS_JUMBLE, /* a = b, as vague as the jumble c; option is a cx_comprehension_shape */
    CX_OP_RANGE_START, /* the range loop at a = from b to c */
    CX_OP_EACH_START,  /* the loop at a = over b, with the cx_order_use in option; ... are sums */
    CX_OP_DEAL_OPEN,   /* lays out the deck of the deal at a, descending if option */
    CX_OP_JUMP,
    CX_OP_TEST,           /* jumps if b is option */
    CX_OP_COMPARE,        /* jumps if b's relation to c is in option */
    CX_OP_IN,             /* jumps if (b in c) is option */
    CX_OP_IN_RANGE,       /* jumps if (b in c..the third) is option */
    CX_OP_UNLESS_NUMBER,  /* jumps unless b is a number; if option, only if it is a shuffled pile */
    CX_OP_UNLESS_BITS,    /* jumps unless b is stored as bits */
    CX_OP_UNLESS_OFFSETS, /* pops to b and jumps, unless near integers were pushed: one, or if
                             option any */
    CX_OP_RANGE_NEXT,     /* jumps if the loop at a has another item */
    CX_OP_EACH_NEXT,      /* the same; if option, it gives an item once, with its copies */
    CX_OP_RETURN,         /* returns b; a summary adds its piles from ... */
    CX_OP_OBSERVE,        /* drops the path unless b */
    CX_OP_MERGE,          /* ends the path in a state */
    CX_OP_SYNC, /* the same, if the path has branched since its last state; if option, it follows a
                   loop, and the machine says */
    CX_OP_DRAW, /* a = draw(b) */
    CX_OP_DRAW_HAND,  /* a = draw(b, c) */
    CX_OP_UNIFORM,    /* a = uniform(b) */
    CX_OP_CHANCE,     /* a = chance(b) */
    CX_OP_DEAL_START, /* the deal at a = c items from b; or jumps to list the hand */
    CX_OP_DEAL_NEXT,  /* gives the next item's copies, perhaps none; in any order if option */
    CX_OP_DEAL_END,   /* draws the rest of the deal at once; it is descending if option */
    CX_OP_SUMMARY, /* a = the node's random def (...), solved apart; or jumps to its inlined copy */
    CX_OP_REGION,  /* a = the same for the node's region; or jumps to its ordinary code */
    CX_OP_DRAW_LAW, /* a = an outcome of b, a law as cx_pmf_as_list gives it */
    CX_OP_CHOOSE,   /* a = choose(b, rival: c); ... are the variables that b was made from */
    CX_OP_RECORD,   /* record(b) */
} cx_opcode;

/* A summary with an inlined copy has a merge this far on, where a method may put its result in a
 * state. No code runs into it. */
enum { CX_SUMMARY_MERGE = 2 };

/* The function of a CX_OP_COMMUTES takes a hand, whether only its pick is wanted, and the other
 * variables, of which the first option are fixed. It gives that pick, or false if no card is
 * playable, or else a list of these. A term is [place, what the round adds there]. A place lists a
 * variable and its indices, and is empty for the draws owed. */
enum { CX_ROUND_VARIABLES, CX_ROUND_TERMS, CX_ROUND_RESULTS };

typedef enum { CX_AS_LIST, CX_AS_ENTRIES, CX_AS_SET } cx_collection;

/* What a loop needs to know of its items' order. One that commutes lists its sums, each followed by
 * its cx_sum_kind. One that may be tried in every order has a point. */
typedef enum {
    CX_IGNORES_ORDER, /* and repeats */
    CX_COUNTS_ITEMS,
    CX_PASSES_ORDER_ON,
    CX_READS_ORDER,
    CX_TRIES_ORDERS,
    CX_COMMUTES_OR_READS,
    CX_COMMUTES_OR_TRIES,
} cx_order_use;

/* With one loop, a comprehension selects some items or maps them. */
typedef enum { CX_SELECTS, CX_MAPS, CX_COMBINES } cx_comprehension_shape;

/* The registers of a loop, from the one that its instructions name. */
enum { CX_LOOP_ITEM, CX_LOOP_COPIES };
enum { CX_RANGE_NEXT = 1, CX_RANGE_LAST, CX_RANGE_WIDTH };
enum { CX_EACH_COLLECTION = 2, CX_EACH_POSITION, CX_EACH_GIVEN, CX_EACH_WIDTH };
enum {
    CX_DEAL_DECK =
        2, /* a bag; once opened, a list: endless, then item, copies, later copies, ... */
    CX_DEAL_POSITION, /* in that list; until it is opened, whether the pile is endless */
    CX_DEAL_LEFT,     /* items still to deal */
    CX_DEAL_PILE,     /* to deplete, if anything else still refers to it */
    CX_DEAL_WIDTH,
};

typedef struct {
    const int *registers; /* those that keep a pile alive come first */
    size_t count, strong_count;
} cx_live;

/* A query's expression. Whoever answers it compiles it. */
typedef struct cx_query {
    const cx_node *node;
    const cx_definition *definition;
    size_t variable_count;
    struct cx_query *whole; /* the comparison that the expression was split from */
} cx_query;

typedef struct {
    uint8_t opcode;
    uint8_t option;
    uint8_t width;    /* of the registers written, from a */
    bool repeats : 1; /* it is in a loop that draws */
    bool draws : 1;   /* it starts such a loop */
    int a, b, c;
    int jump;       /* relative to this instruction; 0 if it never jumps */
    unsigned count; /* of reads */
    unsigned room;  /* the first register past the function's own */
    const int *reads;
    const cx_node *node;
    const cx_node *site; /* where errors are shown: in the user's file, if it is inlined there */
    union {
        const struct cx_function *function; /* of an outlined call, or a worklist's round */
        const cx_query *query;
        struct cx_point *point; /* from CX_OP_MERGE on; of a loop to try, and its exits */
    };
} cx_instruction;

/* The options of a CX_OP_DEAL_START that may jump. */
enum { CX_DEAL_IS_MAPPED = 1, CX_DEAL_HAS_RANDOM_BODY = 2, CX_DEAL_IS_SUM = 4 };

/* A place where paths merge or branch. */
typedef struct cx_point {
    const cx_instruction *instruction;
    uint32_t index;     /* among the function's merges, or else among its summaries */
    cx_live live;       /* after the instruction */
    cx_live mentioned;  /* of CX_OP_DEAL_START: the variables that the loop's body names */
    bool is_seen_whole; /* of CX_OP_DEAL_START: the body chooses, and so knows the whole hand */
} cx_point;

typedef struct {
    const char *name;    /* of a variable; NULL for a temporary */
    const char *role;    /* what a temporary holds, for an explanation */
    const char *next_of; /* the variable of a range loop, if this holds its next value */
    const cx_node *node;
    bool weak;         /* CX_DEAL_PILE */
    bool adds_up;      /* it is a variable or a running sum, and so may be a counter */
    bool collects;     /* a loop that draws adds to it */
    bool is_measured;  /* and nothing reads it directly but len */
    bool is_carried;   /* a loop that draws makes it from its own last value */
    bool counter;      /* and it is worth trying as a symbol */
    bool holds_counts; /* as a counter, it is a list whose numbers are the symbols */
} cx_register;

typedef struct cx_function {
    const cx_instruction *code;
    size_t length;
    const cx_ref *constants; /* in the order in which they lie below register 0 */
    size_t constant_count;
    const cx_register *registers;
    size_t register_count;
    size_t frame_size; /* the registers, then room to gather any instruction's reads */
    size_t parameter_count;
    const int *sources; /* the caller's variable for each parameter, if it is an expression */
    const cx_node *node;
    const cx_definition *definition; /* of a query, a summary or an expression */

    cx_ref shape; /* the same for queries of the same text and names */
    cx_point **merges;
    size_t merge_count, summary_count;
    bool cyclic; /* it draws in a loop with no bound on the rounds */
    bool has_counters;
    bool chooses, records;

    bool remembers; /* its results are worth keeping */
    bool recursive;
} cx_function;

/* A definition that does not draw. */
cx_function *cx_compile_plain(const cx_definition *definition, cx_store *store);

/* An expression of the definition that does not draw, as a plain function of its free variables.
 * It remembers its results unless it puts cards back. */
cx_function *cx_compile_outline(const cx_node *node, const cx_definition *definition,
                                cx_store *store);

/* A random def as a query. Its parameters come twice: the second time, each is the same pile if the
 * caller still needs it, and otherwise unset. With such a pile, an outcome is [result, piles...].
 */
cx_function *cx_compile_summary(const cx_definition *definition, cx_store *store);

/* An expression of the definition as a query, whose parameters are its free variables. */
cx_function *cx_compile_query(const cx_node *node, const cx_definition *definition,
                              cx_store *store);

#endif
