/* Compiling statements. */
#include "model/compiler/compiler.h"

/* An inlined def may be entered again, and must not see the values of its last call. */
void
cx_unset_variables(const cx_node *node, cx_compiler *c)
{
    bool is_plain_target = node->kind == CX_NODE_ASSIGN && node->symbol == '=' && node->count == 2;

    if (node->kind == CX_NODE_NAME && node->maybe_unset)
        cx_emit_move(cx_variable(node->variable, c), cx_constant(CX_UNSET, c), c);
    for (const cx_node *child = is_plain_target ? node->last : node->first; child != NULL;
         child = child->next)
        cx_unset_variables(child, c);
}

/* The new value of the part of whole that the indices from this one on select. */
static int
compile_update(const cx_node *node, const cx_node *index, int whole, int target, cx_compiler *c)
{
    int reads[3] = {whole}, part;

    if (index == node->last && node->symbol == '=')
        return cx_compile_value(index, target, c);
    reads[1] = cx_compile_operand(index, c);
    if (index == node->last) {
        target = cx_target(target, c);
        cx_emit(cx_arithmetic_opcode(node), target, whole, reads[1], c);
        return target;
    }
    cx_emit(CX_OP_INDEX, part = cx_new_registers(1, c), whole, reads[1], c);
    reads[2] = compile_update(node, index->next, part, CX_NO_REGISTER, c);
    target = cx_target(target, c);
    cx_emit_reading(CX_OP_REPLACE, target, reads, CX_COUNT(reads), c);
    return target;
}

static void
compile_assignment(const cx_node *node, cx_compiler *c)
{
    const cx_node *name = node->first;
    int variable = cx_variable(name->variable, c);

    if (node->symbol != '=' || node->count > 2)
        cx_compile_operand(name, c);
    cx_emit_move(variable, compile_update(node, name->next, variable, variable, c), c);
}

static void
compile_if(const cx_node *node, cx_compiler *c)
{
    int otherwise = cx_new_label(c), end = cx_new_label(c);

    cx_compile_branch(node->first, false, otherwise, c);
    cx_compile_statement(cx_second(node), c);
    if (node->count == 3)
        cx_emit_goto(end, c);
    cx_place_label(otherwise, c);
    if (node->count == 3)
        cx_compile_statement(node->last, c);
    cx_place_label(end, c);
}

static void
compile_while(const cx_node *node, cx_compiler *c)
{
    cx_loop loop = {cx_new_label(c), cx_new_label(c), CX_NO_REGISTER, c->scope->loop, false};
    int top = cx_new_label(c);

    cx_emit_goto(loop.next, c);
    cx_enter_loop(node->random, c);
    c->function->cyclic = c->function->cyclic || node->random;
    c->scope->loop = &loop;
    cx_place_label(top, c);
    cx_compile_statement(node->last, c);
    c->scope->loop = loop.outer;
    cx_place_label(loop.next, c);
    if (node->random)
        cx_emit_merge(CX_OP_MERGE, c);
    cx_compile_branch(node->first, true, top, c);
    cx_place_label(loop.exit, c);
    c->random_loops -= node->random;
}

typedef struct {
    const cx_node *sums[8]; /* the names that are added to */
    size_t count;
} sum_list;

/* Whether the statements do nothing but test and add, noting what they add to. */
static bool
only_adds(sum_list *list, const cx_node *node)
{
    if (node->kind == CX_NODE_ASSIGN) {
        if (node->symbol != '+' || node->count != 2 || list->count == CX_COUNT(list->sums))
            return false;
        list->sums[list->count++] = node->first;
        return true;
    }
    if (node->kind != CX_NODE_BLOCK && node->kind != CX_NODE_IF)
        return false;
    for (const cx_node *child = node->kind == CX_NODE_IF ? cx_second(node) : node->first;
         child != NULL; child = child->next)
        if (!only_adds(list, child))
            return false;
    return true;
}

/* Whether the variable is named other than as what an assignment changes. */
static bool
is_read(const cx_node *node, int variable)
{
    if (node->kind < CX_NODE_BLOCK)
        return cx_mentions(node, variable);
    for (const cx_node *child = node->kind == CX_NODE_ASSIGN ? cx_second(node) : node->first;
         child != NULL; child = child->next)
        if (is_read(child, variable))
            return true;
    return false;
}

/* Whether code in node may see the last item that the loop gave its variable. */
static bool
sees_last_item(const cx_node *node, const cx_node *loop, int variable)
{
    bool contains_loop = node != loop && node->start <= loop->start && loop->end <= node->end;

    if (node->kind == CX_NODE_FOR && !contains_loop && node->first->last->variable == variable)
        return cx_mentions(node->first->first, variable);
    for (const cx_node *child = node->first; child != NULL; child = child->next)
        if (sees_last_item(child, loop, variable))
            return true;
    return node->kind == CX_NODE_NAME && node->variable == variable;
}

/* A loop that only adds to sums, which it never reads, gives the same sums in any order. */
static void
find_order_free_sums(cx_iteration *iteration, const cx_node *loop, cx_compiler *c)
{
    const cx_node *body = loop->last, *name = iteration->names;
    sum_list list = {0};
    int *registers;

    if (body->random || name->next != NULL || !only_adds(&list, body) || cx_mutates(body) ||
        cx_charge(c->scope->definition->body->end - c->scope->definition->body->start, c->ctx) !=
            CX_OK ||
        sees_last_item(c->scope->definition->body, loop, name->variable) ||
        (registers = cx_scratch(list.count, sizeof *registers, c)) == NULL)
        return;
    for (size_t i = 0; i < list.count; i++) {
        if (is_read(body, list.sums[i]->variable))
            return;
        registers[i] = cx_variable(list.sums[i]->variable, c);
    }
    iteration->add_up = (cx_live){registers, list.count, list.count};
}

static void
emit_block(const cx_iteration *iteration, int item, int copies, cx_compiler *c)
{
    (void)item;
    (void)copies;
    c->scope->loop = iteration->loop;
    cx_compile_statement(iteration->body, c);
    c->scope->loop = iteration->loop->outer;
}

static void
compile_for(const cx_node *node, cx_compiler *c)
{
    cx_loop loop = {.deal = CX_NO_REGISTER, .outer = c->scope->loop};
    cx_iteration iteration = {.collection = node->first->first,
                              .names = cx_second(node->first),
                              .body = node->last,
                              .random = node->last->random,
                              .may_stream = true,
                              .evaluated = CX_NO_REGISTER,
                              .loop = &loop,
                              .emit_body = emit_block};

    loop.exit = cx_new_label(c);
    find_order_free_sums(&iteration, node, c);
    cx_compile_iteration(&iteration, c);
    cx_place_label(loop.exit, c);
}

static void
compile_statement(const cx_node *node, cx_compiler *c)
{
    switch (node->kind) {
    case CX_NODE_BLOCK:
        for (const cx_node *statement = node->first; statement != NULL; statement = statement->next)
            cx_compile_statement(statement, c);
        break;
    case CX_NODE_ASSIGN:
        compile_assignment(node, c);
        break;
    case CX_NODE_IF:
        compile_if(node, c);
        break;
    case CX_NODE_WHILE:
        compile_while(node, c);
        break;
    case CX_NODE_FOR:
        compile_for(node, c);
        break;
    case CX_NODE_BREAK:
        cx_end_deal(c->scope->loop, c);
        cx_emit_goto(c->scope->loop->exit, c);
        break;
    case CX_NODE_CONTINUE:
        cx_emit_goto(c->scope->loop->next, c);
        break;
    case CX_NODE_RETURN:
        cx_compile_return(node->first, c);
        break;
    case CX_NODE_OBSERVE:
        cx_emit(CX_OP_OBSERVE, CX_NO_REGISTER, cx_compile_operand(node->first, c), CX_NO_REGISTER,
                c);
        break;
    default:
        cx_compile_call(node, CX_NO_REGISTER, false, c);
    }
}

void
cx_compile_statement(const cx_node *node, cx_compiler *c)
{
    const cx_node *outer = c->node;

    if (c->status != CX_OK)
        return;
    c->node = node;
    c->depth++;
    /* Merging first lets states share the work that leads up to a draw. */
    if (node->random && node->kind != CX_NODE_BLOCK && node->kind != CX_NODE_WHILE &&
        (node->kind != CX_NODE_IF || node->first->random))
        cx_emit_merge(CX_OP_SYNC, c);
    compile_statement(node, c);
    c->depth--;
    c->node = outer;
}
