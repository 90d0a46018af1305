/* Comprehensions, and the built-ins that fold one without building it. */
#include "model/compiler/compiler.h"

#include <string.h>

typedef enum {
    TO_LIST,
    TO_BAG,
    TO_SET,
    TO_SUM,
    TO_LENGTH,
    TO_EXTREME, /* max, min, any and all: f(xs + ys) is f([f(xs)] + ys), and copies do not count */
} goal;

typedef struct {
    goal goal;
    const cx_node *call; /* that consumes the items, or NULL */
    cx_order_use order_use;
    int jumble;        /* the register that notes one, or CX_NO_REGISTER */
    bool stacked;      /* no draw comes between the items, so they can wait on the stack */
    int result;        /* or the stack's mark */
    cx_sumset skipped; /* parts that are left out */
} builder;

typedef struct {
    const builder *builder;
    int copies; /* of the outer loop's item, or CX_NO_REGISTER */
} nesting;

static goal
goal_of(const cx_node *call)
{
    static const struct {
        const char *name;
        goal goal;
    } folds[] = {{"sum", TO_SUM},     {"len", TO_LENGTH},  {"distinct", TO_SET},
                 {"max", TO_EXTREME}, {"min", TO_EXTREME}, {"any", TO_EXTREME},
                 {"all", TO_EXTREME}};

    for (size_t i = 0; i < CX_COUNT(folds); i++)
        if (strcmp(call->name, folds[i].name) == 0)
            return folds[i].goal;
    return TO_LIST;
}

bool
cx_is_fold(const cx_node *call)
{
    const cx_node *items = call->first;

    if (call->builtin == NULL || (call->builtin->flags & CX_ORDER_FREE) == 0 || call->count != 1)
        return false;
    if (items->kind == CX_NODE_COMPREHENSION)
        return items->last->kind != CX_NODE_PAIR &&
               (items->symbol == '[' || goal_of(call) != TO_LENGTH);
    return goal_of(call) != TO_LIST && cx_is_deal(items);
}

static int
emit_new(cx_opcode opcode, int b, int c_register, cx_compiler *c)
{
    int result = cx_new_registers(1, c);

    cx_emit(opcode, result, b, c_register, c);
    return result;
}

static void
emit_stacked(const builder *b, int item, int copies, int pair_copies, cx_compiler *c)
{
    int reads[] = {item, pair_copies, copies};

    if (b->goal == TO_BAG)
        cx_emit_reading(CX_OP_PUSH_ENTRY, CX_NO_REGISTER, reads, CX_COUNT(reads), c);
    else
        cx_emit(CX_OP_PUSH, CX_NO_REGISTER, item, b->goal == TO_SET ? copies : pair_copies, c);
}

static void
emit_item(const builder *b, int item, int copies, int pair_copies, cx_compiler *c)
{
    const cx_node *outer = c->node;
    int one = cx_constant(cx_small(1), c), part;
    bool weighted = copies != CX_NO_REGISTER;

    copies = weighted ? copies : one;
    pair_copies = pair_copies != CX_NO_REGISTER ? pair_copies : one;
    c->node = b->call != NULL ? b->call : outer;
    if (b->goal == TO_SUM) {
        if ((part = weighted ? cx_new_registers(1, c) : item) != item)
            cx_emit(CX_OP_MULTIPLY, part, item, copies, c)->option = true;
        cx_emit(CX_OP_ADD, b->result, b->result, part, c);
    } else if (b->goal == TO_LENGTH) {
        cx_emit(CX_OP_ADD, b->result, b->result, copies, c);
    } else if (b->stacked) {
        emit_stacked(b, item, copies, pair_copies, c);
    } else {
        part = b->goal == TO_BAG || b->goal == TO_SET
                   ? emit_new(CX_OP_BAG, item, pair_copies, c)
                   : emit_new(CX_OP_LIST, item, CX_NO_REGISTER, c);
        cx_emit(CX_OP_ADD, b->result, b->result, part, c);
        if (b->goal == TO_SET || b->goal == TO_EXTREME)
            cx_emit(CX_OP_BUILTIN, b->result, b->result, CX_NO_REGISTER, c);
        if (b->goal == TO_EXTREME)
            cx_emit(CX_OP_LIST, b->result, b->result, CX_NO_REGISTER, c);
    }
    c->node = outer;
}

static bool
any_random(const cx_node *first)
{
    while (first != NULL && !first->random)
        first = first->next;
    return first != NULL;
}

static void emit_round(const cx_iteration *iteration, int item, int copies, cx_compiler *c);

static void
compile_parts(const cx_node *part, const nesting *outer, cx_compiler *c)
{
    while (part == outer->builder->skipped.loop || part == outer->builder->skipped.filter)
        part = part->next;
    if (part->kind == CX_NODE_FOR_PART) {
        cx_iteration iteration = {.collection = part->first,
                                  .names = cx_second(part),
                                  .body = part->next,
                                  .random = any_random(part->next),
                                  .order_use = outer->builder->order_use,
                                  .jumble = outer->builder->jumble,
                                  .evaluated = CX_NO_REGISTER,
                                  .emit_body = emit_round,
                                  .data = outer};

        cx_compile_iteration(&iteration, c);
    } else if (part->kind == CX_NODE_IF_PART) {
        int skip = cx_new_label(c);

        cx_compile_branch(part->first, false, skip, c);
        compile_parts(part->next, outer, c);
        cx_place_label(skip, c);
    } else if (part->kind == CX_NODE_PAIR) {
        int item = cx_compile_operand(part->first, c);

        emit_item(outer->builder, item, outer->copies, cx_compile_operand(part->last, c), c);
    } else {
        emit_item(outer->builder, cx_compile_operand(part, c), outer->copies, CX_NO_REGISTER, c);
    }
}

static void
emit_round(const cx_iteration *iteration, int item, int copies, cx_compiler *c)
{
    nesting inner = *(const nesting *)iteration->data;

    if (copies != CX_NO_REGISTER)
        inner.copies = copies;
    if (iteration->body == NULL)
        emit_item(inner.builder, item, inner.copies, CX_NO_REGISTER, c);
    else
        compile_parts(iteration->body, &inner, c);
}

static void
start_result(builder *b, cx_compiler *c)
{
    b->result = cx_new_sum(c);
    if (b->goal == TO_SUM || b->goal == TO_LENGTH)
        cx_emit_move(b->result, cx_constant(cx_small(0), c), c);
    else if (b->stacked)
        cx_emit(CX_OP_MARK, b->result, CX_NO_REGISTER, CX_NO_REGISTER, c);
    else
        cx_emit(b->goal == TO_BAG || b->goal == TO_SET ? CX_OP_BAG : CX_OP_LIST, b->result,
                CX_NO_REGISTER, CX_NO_REGISTER, c);
}

static int
finish_result(const builder *b, cx_comprehension_shape shape, cx_compiler *c)
{
    static const cx_collection kinds[] = {
        [TO_BAG] = CX_AS_ENTRIES, [TO_SET] = CX_AS_SET, [TO_EXTREME] = CX_AS_LIST};
    int result = b->result;

    if (b->goal == TO_SUM || b->goal == TO_LENGTH)
        return result;
    if (b->stacked)
        cx_emit(CX_OP_POP, result = cx_new_registers(1, c), b->result, CX_NO_REGISTER, c)->option =
            (uint8_t)kinds[b->goal];
    if (b->jumble != CX_NO_REGISTER)
        cx_emit(CX_OP_PASS_JUMBLE, result, result, b->jumble, c)->option = (uint8_t)shape;
    if (b->call != NULL && b->goal != TO_SET)
        result = emit_new(CX_OP_BUILTIN, result, CX_NO_REGISTER, c);
    return result;
}

static cx_comprehension_shape
shape_of(const cx_node *items)
{
    const cx_node *name = cx_second(items->first);

    for (const cx_node *part = cx_second(items); part != NULL; part = part->next)
        if (part->kind == CX_NODE_FOR_PART)
            return CX_COMBINES;
    return name->next == NULL && items->last->kind == CX_NODE_NAME &&
                   items->last->variable == name->variable
               ? CX_SELECTS
               : CX_MAPS;
}

/* Rounds that only draw are exchangeable, so the order bears at most on that of a list. */
static void
find_order_use(builder *b, const cx_node *parts, cx_compiler *c)
{
    bool is_random = any_random(parts), is_collection = b->goal <= TO_SET;

    for (b->jumble = CX_NO_REGISTER; parts != NULL; parts = parts->next) {
        if (!cx_only_draws(parts, c->ctx)) {
            b->order_use = CX_READS_ORDER;
            return;
        }
    }
    if (b->goal == TO_LIST && b->call == NULL)
        b->order_use = is_random ? CX_READS_ORDER : CX_PASSES_ORDER_ON;
    else
        b->order_use = !is_random && (b->goal == TO_EXTREME || (is_collection && b->call == NULL))
                           ? CX_IGNORES_ORDER
                           : CX_COUNTS_ITEMS;
    if (is_collection && b->call == NULL && !is_random)
        cx_emit_move(b->jumble = cx_new_registers(1, c), cx_constant(CX_UNSET, c), c);
}

/* The outermost loop of a comprehension, or one that takes a collection's items as they are. */
static cx_iteration
iteration_over(const cx_node *items, const nesting *outermost)
{
    bool has_parts = items->kind == CX_NODE_COMPREHENSION;

    return (cx_iteration){.collection = has_parts ? items->first->first : items,
                          .names = has_parts ? cx_second(items->first) : NULL,
                          .body = has_parts ? cx_second(items) : NULL,
                          .random = has_parts && any_random(cx_second(items)),
                          .emit_body = emit_round,
                          .data = outermost};
}

/* items is a comprehension, or else a deal. */
static int
build(builder *b, const cx_node *items, int evaluated, cx_compiler *c)
{
    bool has_parts = items->kind == CX_NODE_COMPREHENSION;
    nesting outermost = {b, CX_NO_REGISTER};
    cx_iteration iteration = iteration_over(items, &outermost);

    iteration.evaluated = evaluated;
    iteration.may_stream = b->goal != TO_LIST && b->goal != TO_BAG &&
                           (cx_is_deal(iteration.collection) ||
                            (iteration.random && cx_is_dealt(iteration.collection)));
    /* Any draw must come before the stack is marked. */
    if (evaluated == CX_NO_REGISTER && !iteration.may_stream && iteration.collection->random)
        iteration.evaluated = cx_compile_operand(iteration.collection, c);
    find_order_use(b, iteration.body, c);
    iteration.order_use = b->order_use;
    iteration.jumble = b->jumble;
    iteration.weighted = b->order_use != CX_READS_ORDER && !iteration.random && b->goal != TO_LIST;
    b->stacked = !iteration.random && !iteration.may_stream;
    start_result(b, c);
    cx_compile_iteration(&iteration, c);
    return finish_result(b, has_parts && b->goal == TO_LIST ? shape_of(items) : CX_COMBINES, c);
}

/* There the sum may be a counter, so its mean needs no law. */
void
cx_try_dealt_sum(const cx_node *call, int target, int end, cx_compiler *c)
{
    builder b = {TO_SUM, call, CX_COUNTS_ITEMS, .jumble = CX_NO_REGISTER};
    nesting outermost = {&b, CX_NO_REGISTER};
    int dealt = cx_new_label(c), listed = cx_new_label(c);
    cx_iteration iteration;

    if (!cx_calls_builtin(call, "sum") || call->count != 1 || cx_mutates(call) ||
        (call->first->kind == CX_NODE_COMPREHENSION && !cx_is_fold(call)))
        return;
    iteration = iteration_over(call->first, &outermost);
    iteration.weighted = true;
    if (iteration.random || !cx_is_dealt(iteration.collection))
        return;
    start_result(&b, c);
    cx_try_deal(&iteration, dealt, c);
    cx_emit_goto(listed, c);
    cx_place_label(dealt, c);
    cx_emit_move(target, b.result, c);
    cx_emit_goto(end, c);
    cx_place_label(listed, c);
}

int
cx_compile_mapped_bag(const cx_node *comprehension, int collection, cx_compiler *c)
{
    return build(&(builder){.goal = TO_BAG}, comprehension, collection, c);
}

static bool
is_sumset(const cx_node *comprehension)
{
    return cx_next_sumset(&(cx_sumset){0}, comprehension);
}

/* Jumps to label with the result, unless the ordinary loop must run after all. */
static void
try_sumset(int result, const cx_node *items, cx_sumset sumset, bool distinct, int label,
           cx_compiler *c)
{
    builder offsets = {.goal = TO_LIST,
                       .order_use = CX_READS_ORDER,
                       .jumble = CX_NO_REGISTER,
                       .stacked = true,
                       .skipped = sumset};
    int set = cx_compile_operand(sumset.loop->first, c), ordinary = cx_new_label(c), reads[3];
    const cx_node *member = sumset.loop->last, *filter = sumset.filter;

    cx_emit_jump(CX_OP_UNLESS_BITS, set, CX_NO_REGISTER, 0, ordinary, c);
    start_result(&offsets, c);
    cx_emit_move(cx_variable(member->variable, c), cx_constant(cx_small(0), c), c);
    compile_parts(items->first, &(nesting){&offsets, CX_NO_REGISTER}, c);
    cx_emit_jump(CX_OP_UNLESS_OFFSETS, offsets.result, CX_NO_REGISTER, distinct, ordinary, c);
    reads[0] = set;
    reads[1] = offsets.result;
    reads[2] =
        filter != NULL ? cx_compile_operand(filter->first->last, c) : cx_constant(cx_small(0), c);
    cx_emit_reading(CX_OP_SUMSET, result, reads, CX_COUNT(reads), c)->option =
        (uint8_t)(filter != NULL ? filter->first->symbol : CX_ANY_RELATION);
    cx_emit_goto(label, c);
    cx_place_label(ordinary, c);
}

static int
compile_items(const cx_node *items, const cx_node *call, cx_compiler *c)
{
    builder b = {.call = call};
    cx_sumset sumset = {0};
    int result, end;

    b.goal = call != NULL ? goal_of(call) : TO_LIST;
    /* Where the items are random and their order is of no interest, a bag merges more states. */
    if (b.goal == TO_LIST && (items->symbol == '{' || (b.call != NULL && items->last->random)))
        b.goal = TO_BAG;
    if (items->kind != CX_NODE_COMPREHENSION ||
        (b.goal != TO_SET && (b.goal != TO_BAG || b.call != NULL)) ||
        !cx_may_save(CX_SAVING_SUMSETS, c) || !is_sumset(items))
        return build(&b, items, CX_NO_REGISTER, c);
    result = cx_new_registers(1, c);
    end = cx_new_label(c);
    for (int tries = 0; tries < 2 && cx_next_sumset(&sumset, items); tries++)
        try_sumset(result, items, sumset, b.goal == TO_SET, end, c);
    cx_emit_move(result, build(&b, items, CX_NO_REGISTER, c), c);
    cx_place_label(end, c);
    return result;
}

int
cx_compile_comprehension(const cx_node *node, cx_compiler *c)
{
    return node->kind == CX_NODE_CALL ? compile_items(node->first, node, c)
                                      : compile_items(node, NULL, c);
}

/* distinct(a + b) is distinct(distinct(a) + distinct(b)), and sets of bits unite word by word. */
int
cx_compile_distinct_items(const cx_node *items, const cx_node *call, cx_compiler *c)
{
    const cx_node *outer = c->node;
    int first, second, result;

    if (items->kind == CX_NODE_COMPREHENSION && items->symbol == '{' && is_sumset(items))
        return compile_items(items, call, c);
    if (items->kind != CX_NODE_ARITHMETIC || items->symbol != '+' || items->random)
        return cx_compile_operand(items, c);
    first = cx_compile_distinct_items(items->first, call, c);
    second = cx_compile_distinct_items(items->last, call, c);
    c->node = items;
    cx_emit(CX_OP_ADD, result = cx_new_registers(1, c), first, second, c)->option = true;
    c->node = outer;
    return result;
}

bool
cx_is_quick(const cx_node *node)
{
    return node->kind == CX_NODE_CALL
               ? goal_of(node) == TO_SET && node->first->kind == CX_NODE_COMPREHENSION &&
                     is_sumset(node->first)
               : node->symbol == '{' && is_sumset(node);
}
