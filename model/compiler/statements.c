/* Compiling statements. */
#include "model/compiler/worklists.h"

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

/* Whether a condition costs so little that every path may test it, and not only every state. */
static bool
is_cheap(const cx_node *node)
{
    for (const cx_node *child = node->first; child != NULL; child = child->next)
        if (!is_cheap(child))
            return false;
    return node->kind != CX_NODE_COMPREHENSION &&
           (node->kind != CX_NODE_CALL || cx_special_of(node) == CX_SPECIAL_LEN);
}

static void
compile_while(const cx_node *node, cx_compiler *c)
{
    cx_loop loop = {cx_new_label(c), cx_new_label(c), CX_NO_REGISTER, c->scope->loop, false};
    int top = cx_new_label(c);

    cx_try_worklist(node, c);
    cx_emit_goto(loop.next, c);
    cx_enter_loop(node->random, c);
    c->function->cyclic = c->function->cyclic || node->random;
    c->scope->loop = &loop;
    cx_place_label(top, c);
    cx_compile_statement(node->last, c);
    c->scope->loop = loop.outer;
    cx_place_label(loop.next, c);
    if (node->random && node->first->kind != CX_NODE_LITERAL && is_cheap(node->first)) {
        int again = cx_new_label(c);

        cx_compile_branch(node->first, true, again, c);
        cx_merge_rounds(again, top, c);
    } else {
        if (node->random)
            cx_emit_merge(CX_OP_MERGE, c);
        cx_compile_branch(node->first, true, top, c);
        c->random_loops -= node->random;
    }
    cx_place_label(loop.exit, c);
    if (node->random)
        cx_emit_loop_end(c);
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

static void compile_run(const cx_node *statement, const cx_node *end, cx_compiler *c);

/* Any deal is ended on the way to an ending. */
static void
compile_search(const cx_iteration *iteration, const cx_endings *endings, cx_compiler *c)
{
    cx_loop loop = {.exit = iteration->loop->exit, .deal = CX_NO_REGISTER, .outer = c->scope->loop};

    c->scope->endings = endings;
    cx_compile_iteration(iteration, c);
    c->scope->endings = NULL;
    cx_emit_goto(loop.exit, c);
    c->scope->loop = &loop;
    for (size_t i = 0; i < endings->count; i++) {
        cx_place_label(endings->labels[i], c);
        compile_run(endings->firsts[i], NULL, c);
    }
    c->scope->loop = loop.outer;
}

static void
compile_for(const cx_node *node, cx_compiler *c)
{
    cx_endings endings;
    bool has_endings = cx_find_endings(&endings, node, c);
    cx_loop loop = {.deal = CX_NO_REGISTER, .outer = c->scope->loop};
    cx_iteration iteration = {.collection = node->first->first,
                              .names = cx_second(node->first),
                              .body = node->last,
                              .random = node->last->random && !has_endings,
                              .may_stream = true,
                              .jumble = CX_NO_REGISTER,
                              .evaluated = CX_NO_REGISTER,
                              .loop = &loop,
                              .emit_body = emit_block};
    bool may_try = !iteration.random && !cx_mutates(node->last);
    cx_sums sums = {0};

    loop.exit = cx_new_label(c);
    iteration.order_use = may_try ? CX_TRIES_ORDERS : CX_READS_ORDER;
    if (node->symbol == CX_IN_ANY_ORDER) {
        iteration.order_use = CX_COUNTS_ITEMS;
    } else if (iteration.collection->kind != CX_NODE_RANGE &&
               (cx_rounds_are_alike(node, c->scope->definition, c->ctx) ||
                cx_rounds_commute(&sums, node, c->scope->definition, c->ctx))) {
        iteration.order_use = may_try ? CX_COMMUTES_OR_TRIES : CX_COMMUTES_OR_READS;
        iteration.sums = &sums;
    }
    if (has_endings)
        compile_search(&iteration, &endings, c);
    else
        cx_compile_iteration(&iteration, c);
    cx_place_label(loop.exit, c);
}

static bool
goes_to_ending(const cx_node *statement, const cx_endings *endings, cx_compiler *c)
{
    for (size_t i = 0; endings != NULL && i < endings->count; i++) {
        if (endings->firsts[i] == statement) {
            cx_end_deal(c->scope->loop, c);
            cx_emit_goto(endings->labels[i], c);
            return true;
        }
    }
    return false;
}

static void
compile_run(const cx_node *statement, const cx_node *end, cx_compiler *c)
{
    const cx_endings *endings = c->scope->endings;

    while (statement != end && !goes_to_ending(statement, endings, c)) {
        const cx_region *region = endings == NULL ? statement->region : NULL;
        const cx_node *next = (region != NULL ? region->last : statement)->next;
        int label = region != NULL ? cx_new_label(c) : CX_NO_LABEL;

        if (region != NULL)
            cx_try_region(statement, CX_NO_REGISTER, label, c);
        cx_compile_statement(statement, c);
        compile_run(statement->next, next, c);
        if (region != NULL)
            cx_place_label(label, c);
        statement = next;
    }
}

static void
compile_statement(const cx_node *node, cx_compiler *c)
{
    switch (node->kind) {
    case CX_NODE_BLOCK:
        compile_run(node->first, NULL, c);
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
