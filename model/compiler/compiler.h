/* What the parts of the compiler share. After a failure they emit nothing, and carry on. */
#ifndef CX_MODEL_COMPILER_H
#define CX_MODEL_COMPILER_H

#include "model/compiler/code.h"
#include "model/compiler/commuting.h"

#include <limits.h>

enum { CX_NO_REGISTER = INT_MIN, CX_NO_LABEL = 0 };

/* A loop that break, continue and return must know about. */
typedef struct cx_loop {
    int next, exit; /* labels */
    int deal;       /* its registers, if it is a deal that must be ended on the way out */
    struct cx_loop *outer;
    bool descending; /* the deal is */
} cx_loop;

/* Where an inlined def's result goes. */
typedef struct {
    int result;
    int label;
    int pending; /* the sum of the terms that tail calls left to add, if the def is recursive */
} cx_exit;

/* One inlined copy of a definition, or the outermost one. */
typedef struct cx_scope {
    const cx_definition *definition;
    int *registers; /* for each variable, 1 + its register, or 0 */
    cx_loop *loop;
    const struct cx_endings *endings; /* of the loop that is being compiled, or NULL */
    const cx_exit *exit;              /* NULL in a plain function */
    int entry;                        /* the label after the parameters are set */
    const cx_node *site;
    struct cx_scope *caller;
} cx_scope;

typedef struct {
    cx_store *store;
    cx_ctx *ctx;
    cx_status status;
    cx_function *function;
    bool is_query;
    bool branched; /* more than one state may reach here */
    unsigned depth, random_loops;
    cx_scope *scope;
    const cx_node *node; /* of the instructions being emitted */
    cx_instruction *code, spare;
    cx_ref *constants;
    cx_register *registers;
    size_t *labels;
    size_t code_capacity, constant_capacity, register_capacity, label_count, label_capacity;
} cx_compiler;

static inline bool
cx_may_save(unsigned saving, const cx_compiler *c)
{
    return (c->store->without & saving) == 0;
}

/* emit.c */
cx_function *cx_start_function(cx_compiler *c, const cx_node *node, bool is_query, cx_store *store);
cx_function *cx_finish_function(cx_compiler *c);
void *cx_scratch(size_t count, size_t size, cx_compiler *c); /* lasts as long as the program */
int cx_new_registers(size_t count, cx_compiler *c);
int cx_new_sum(cx_compiler *c);
int cx_constant(cx_ref value, cx_compiler *c);
int cx_variable(int index, cx_compiler *c);
int cx_new_label(cx_compiler *c);
void cx_place_label(int label, cx_compiler *c);

/* The instruction stays valid until the next is emitted. It writes a, unless CX_NO_REGISTER. */
cx_instruction *cx_emit_reading(cx_opcode opcode, int a, const int *reads, size_t count,
                                cx_compiler *c);
cx_instruction *cx_emit(cx_opcode opcode, int a, int b, int c_register, cx_compiler *c);
void cx_emit_jump(cx_opcode opcode, int b, int c_register, unsigned option, int label,
                  cx_compiler *c);
void cx_emit_goto(int label, cx_compiler *c);
void cx_emit_move(int to, int from, cx_compiler *c);
void cx_emit_merge(cx_opcode opcode, cx_compiler *c);

/* After code that draws: a merge for a method that takes an endless loop as a whole. */
void cx_emit_loop_end(cx_compiler *c);

/* An instruction that reads and writes the registers of the loop at a. */
cx_instruction *cx_emit_loop_step(cx_opcode opcode, int a, int first_read, int width,
                                  cx_compiler *c);

/* functions.c */
bool cx_open_scope(cx_scope *scope, const cx_definition *definition, cx_compiler *c);

/* The variables that the nodes from first on, or one node alone, read but do not bind. */
cx_live cx_free_variables(const cx_node *first, bool alone, const cx_definition *definition,
                          cx_compiler *c);
cx_live cx_registers_of(cx_live variables, cx_compiler *c);

/* rewriting.c */
void cx_rewrite(const cx_definition *definition, cx_compiler *c);

/* expressions.c. The result is in the register returned: target, if that is of any help. */
int cx_compile_value(const cx_node *node, int target, cx_compiler *c);
int cx_compile_operand(const cx_node *node, cx_compiler *c);
int cx_target(int target, cx_compiler *c);
cx_opcode cx_arithmetic_opcode(const cx_node *node);

/* Jumps to label if the condition's value is sense, and otherwise falls through. */
void cx_compile_branch(const cx_node *node, bool sense, int label, cx_compiler *c);

/* calls.c */
int cx_compile_call(const cx_node *node, int target, bool needs_value, cx_compiler *c);
int *cx_compile_arguments(size_t *count, const cx_node *call, cx_compiler *c);
bool cx_calls_builtin(const cx_node *node, const char *name);

/* Whether the node may draw, or see a pile that other code draws from. */
bool cx_may_use_pile(const cx_node *node);

/* queries.c */
int cx_compile_query_call(const cx_node *node, int target, cx_compiler *c);
int cx_compile_choice(const cx_node *node, int target, cx_compiler *c);

/* Notes what a query's function chooses and records, once its live registers are known. */
void cx_find_choices(cx_function *function);

/* inlining.c */
int cx_compile_random_call(const cx_node *node, bool needs_value, cx_compiler *c);
void cx_leave_with(int value, cx_compiler *c);
void cx_compile_return(const cx_node *value, cx_compiler *c);
void cx_inline_def(const cx_definition *definition, const int *arguments, const cx_exit *exit,
                   cx_compiler *c);

/* tail_calls.c: for the def whose body has just been inlined. A call that it may turn into a jump
 * follows a CX_OP_JUMP with this option. */
enum { CX_BEFORE_CALL = 1 };
void cx_find_tail_calls(cx_compiler *c);

/* statements.c. A for statement with this symbol is known not to depend on its order. */
enum { CX_IN_ANY_ORDER = '*' };
void cx_compile_statement(const cx_node *node, cx_compiler *c);
void cx_unset_variables(const cx_node *node, cx_compiler *c);

/* endings.c */

enum { CX_MOST_ENDINGS = 4 };

/* An ending is the rest of a block of a for statement, from where it draws, if it is sure to leave
 * the loop. Its code follows the loop's. */
typedef struct cx_endings {
    const cx_node *firsts[CX_MOST_ENDINGS];
    int labels[CX_MOST_ENDINGS];
    size_t count;
} cx_endings;

/* Whether a for statement draws, but only in endings. */
bool cx_find_endings(cx_endings *res, const cx_node *loop, cx_compiler *c);

/* Whether the statements from this one on are sure to end in a break or a return. */
bool cx_always_leaves(const cx_node *statement);

/* loops.c */
typedef struct cx_iteration {
    const cx_node *collection;
    const cx_node *names; /* NULL if the body takes the item as it is */
    const cx_node *body;  /* the nodes from here on are run for each item */
    bool random;          /* the body is */
    cx_order_use order_use;
    const cx_sums *sums; /* of a loop that commutes */
    int jumble;          /* the register that notes one, or CX_NO_REGISTER */
    bool weighted;       /* the body takes an item once, with its copies */
    bool may_stream;     /* a deal may come item by item */
    int evaluated;       /* the collection's register, if the caller has evaluated it */
    cx_loop *loop;       /* receives the labels, if break and continue may be used */
    void (*emit_body)(const struct cx_iteration *iteration, int item, int copies, cx_compiler *c);
    const void *data;
} cx_iteration;

void cx_compile_iteration(const cx_iteration *iteration, cx_compiler *c);
void cx_compile_round(const cx_iteration *iteration, int item, int copies, cx_compiler *c);
void cx_bind_names(const cx_node *names, int item, cx_compiler *c);
void cx_enter_loop(bool random, cx_compiler *c);

/* Ends a loop that draws, after a test that jumps to again for another round from top. */
void cx_merge_rounds(int again, int top, cx_compiler *c);

/* dealing.c */
bool cx_is_hand(const cx_node *node);
bool cx_is_deal(const cx_node *collection);
void cx_compile_deal(const cx_iteration *iteration, cx_compiler *c);

/* Whether what a collection sorts, reverses or maps is a hand which a deal could give. */
bool cx_is_dealt(const cx_node *collection);

/* Runs a loop over such a hand as a deal and goes to end, or else goes on to the code that follows.
 */
void cx_try_deal(const cx_iteration *iteration, int end, cx_compiler *c);
void cx_end_deal(const cx_loop *loop, cx_compiler *c);

/* comprehensions.c. A call whose built-in consumes its argument item by item is a fold. */
bool cx_is_fold(const cx_node *call);
int cx_compile_comprehension(const cx_node *node, cx_compiler *c);

/* If the call sums a hand, tries that as a deal which sets target and goes to end. */
void cx_try_dealt_sum(const cx_node *call, int target, int end, cx_compiler *c);

/* The bag that the comprehension gives if it goes through this register's collection instead. */
int cx_compile_mapped_bag(const cx_node *comprehension, int collection, cx_compiler *c);

/* The argument of a call of distinct, perhaps with fewer repeats. */
int cx_compile_distinct_items(const cx_node *items, const cx_node *call, cx_compiler *c);

/* Whether a comprehension or a fold usually takes less time than looking it up would. */
bool cx_is_quick(const cx_node *node);

/* sumsets.c */
typedef struct {
    const cx_node *loop;   /* the part that goes through the set */
    const cx_node *filter; /* the last part, if it compares the item with a limit; or NULL */
} cx_sumset;

/* Steps through the ways to read a comprehension as a sumset. Start with all zero. */
bool cx_next_sumset(cx_sumset *res, const cx_node *comprehension);

/* liveness.c */
typedef struct {
    const cx_function *function;
    size_t words;   /* in a row of bits */
    uint64_t *rows; /* the registers in the set before each instruction */
    void (*transfer)(uint64_t *set, const cx_instruction *instruction, const void *data);
    const void *data;
} cx_dataflow;

/* Solves a backward problem. The caller frees rows. */
cx_status cx_solve_dataflow(cx_dataflow *flow, cx_ctx *ctx);
cx_status cx_find_live(cx_function *function, cx_store *store);

/* Gives a point to each loop that may be tried in every order, and to each jump out of one. */
cx_status cx_find_trials(cx_instruction *code, const cx_function *function, cx_store *store);

/* Marks the registers that collect items as the play goes on. */
void cx_find_collectors(cx_register *registers, const cx_function *function);

static inline bool
cx_has_bit(const uint64_t *set, int index)
{
    return index >= 0 && (set[index / 64] >> index % 64 & 1) != 0;
}

static inline void
cx_set_bit(uint64_t *set, int index, bool value)
{
    if (index >= 0)
        set[index / 64] = (set[index / 64] & ~(UINT64_C(1) << index % 64)) | (uint64_t)value
                                                                                 << index % 64;
}

/* counters.c */
cx_status cx_find_counters(cx_function *function, cx_register *registers, cx_ctx *ctx);

#endif
