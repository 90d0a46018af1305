/* Calls of random defs, and returns.
 *
 * A random def is inlined, so that its states merge with its caller's. A tail call of a def that
 * is already open becomes a jump, as does "x + f()", with x added to a pending sum. Any other
 * recursion is a summary: the call is solved apart, once for its arguments. */
#include "model/compiler/compiler.h"
#include "model/files.h"

enum { LONGEST_INLINED_CODE = 20000, DEEPEST_INLINING = 200 };

static bool
is_random_call(const cx_node *node)
{
    return node->kind == CX_NODE_CALL && node->definition != NULL && node->definition->random;
}

static const cx_scope *
open_copy(const cx_definition *definition, const cx_compiler *c)
{
    const cx_scope *scope = c->scope;

    while (scope != NULL && (scope->definition != definition || scope->exit == NULL))
        scope = scope->caller;
    return scope;
}

static bool
has_room(const cx_compiler *c)
{
    return c->function->length < LONGEST_INLINED_CODE && c->depth < DEEPEST_INLINING;
}

static void
end_deals(cx_compiler *c)
{
    for (const cx_loop *loop = c->scope->loop; loop != NULL; loop = loop->outer)
        cx_end_deal(loop, c);
}

static void
leave_with(int value, cx_compiler *c)
{
    const cx_exit *exit = c->scope->exit;

    end_deals(c);
    if (exit == NULL) {
        cx_emit(CX_OP_RETURN, CX_NO_REGISTER, value, CX_NO_REGISTER, c);
        return;
    }
    if (exit->pending != CX_NO_REGISTER)
        cx_emit(CX_OP_ACCUMULATE, exit->result, exit->pending, value, c);
    else
        cx_emit_move(exit->result, value, c);
    cx_emit_goto(exit->label, c);
}

static void
inline_body(const cx_definition *definition, const int *arguments, const cx_exit *exit,
            cx_compiler *c)
{
    const cx_node *site = c->scope->site != NULL ? c->scope->site : c->node;
    cx_scope scope;

    if (arguments == NULL || !cx_open_scope(&scope, definition, c))
        return;
    scope.exit = exit;
    scope.site = cx_is_standard(&definition->module->source) ? site : NULL;
    for (size_t i = 0; i < definition->parameter_count; i++)
        cx_emit_move(cx_variable((int)i, c), arguments[i], c);
    cx_place_label(scope.entry = cx_new_label(c), c);
    cx_unset_variables(definition->body, c);
    cx_compile_statement(definition->body, c);
    leave_with(cx_constant(CX_UNSET, c), c);
    c->scope = scope.caller;
}

void
cx_inline_def(const cx_definition *definition, const int *arguments, const cx_exit *exit,
              cx_compiler *c)
{
    cx_exit own = *exit;

    if (!definition->acyclic)
        cx_emit_move(own.pending = cx_new_sum(c), cx_constant(CX_UNSET, c), c);
    inline_body(definition, arguments, &own, c);
    cx_place_label(own.label, c);
}

static bool
has_loop_or_hand(const cx_node *node)
{
    for (const cx_node *child = node->first; child != NULL; child = child->next)
        if (child->random && has_loop_or_hand(child))
            return true;
    return node->kind == CX_NODE_FOR || node->kind == CX_NODE_WHILE ||
           node->kind == CX_NODE_COMPREHENSION || is_random_call(node) || cx_is_hand(node);
}

/* A def that many states call is both: the summary serves where it saves work. */
int
cx_compile_random_call(const cx_node *node, bool needs_value, cx_compiler *c)
{
    const cx_definition *callee = node->definition;
    size_t count;
    const int *arguments = cx_compile_arguments(&count, node, c);
    cx_exit exit = {cx_new_registers(1, c), cx_new_label(c), CX_NO_REGISTER};
    bool inlined = open_copy(callee, c) == NULL && has_room(c);

    if (!inlined || (c->branched && has_loop_or_hand(callee->body))) {
        int copy = inlined ? cx_new_label(c) : CX_NO_LABEL;

        cx_emit_reading(CX_OP_SUMMARY, exit.result, arguments, count, c)->jump = copy;
        if (inlined) {
            cx_emit_goto(exit.label, c);
            cx_place_label(copy, c);
        }
    }
    if (inlined)
        cx_inline_def(callee, arguments, &exit, c);
    if (needs_value)
        cx_emit(CX_OP_CHECK_SET, CX_NO_REGISTER, exit.result, CX_NO_REGISTER, c);
    return exit.result;
}

static bool
is_tail_callable(const cx_node *node, const cx_compiler *c)
{
    const cx_exit *exit = c->scope->exit;
    const cx_scope *copy;

    if (!is_random_call(node) || exit == NULL || exit->pending == CX_NO_REGISTER ||
        node->definition->acyclic)
        return false;
    copy = open_copy(node->definition, c);
    return copy == NULL ? has_room(c) : copy->exit == exit;
}

static bool
may_end_in_tail_call(const cx_node *node, const cx_compiler *c)
{
    if (node->kind == CX_NODE_CONDITIONAL && may_end_in_tail_call(cx_second(node), c))
        return true;
    if (node->kind == CX_NODE_CONDITIONAL ||
        (node->kind == CX_NODE_ARITHMETIC && node->symbol == '+'))
        return may_end_in_tail_call(node->last, c);
    return is_tail_callable(node, c);
}

static void
add_to_pending(int term, cx_compiler *c)
{
    cx_emit(CX_OP_ACCUMULATE, c->scope->exit->pending, c->scope->exit->pending, term, c);
}

static void
jump_back(const cx_scope *copy, const int *arguments, size_t count, cx_compiler *c)
{
    int saved = cx_new_registers(count, c);

    for (size_t i = 0; i < count; i++)
        cx_emit_move(saved + (int)i, arguments[i], c);
    for (size_t i = 0; i < count; i++)
        cx_emit_move(copy->registers[i] - 1, saved + (int)i, c);
    cx_emit_merge(CX_OP_MERGE, c);
    cx_emit_goto(copy->entry, c);
    c->function->cyclic = true;
    for (size_t i = c->status == CX_OK ? c->labels[copy->entry] : SIZE_MAX; i < c->function->length;
         i++)
        c->code[i].repeats = true;
}

static void
compile_tail_call(const cx_node *call, cx_compiler *c)
{
    const cx_scope *copy = open_copy(call->definition, c);
    const cx_exit *exit = c->scope->exit;
    const int *arguments;
    size_t count;

    c->node = call;
    arguments = cx_compile_arguments(&count, call, c);
    end_deals(c);
    if (copy != NULL)
        jump_back(copy, arguments, count, c);
    else
        inline_body(call->definition, arguments, exit, c);
}

/* In "f() + x", x may be added first if it is a number and cannot see what f does to a pile. */
static void
compile_call_plus_term(const cx_node *sum, cx_compiler *c)
{
    int term = cx_compile_operand(sum->last, c), otherwise = cx_new_label(c);
    bool is_known = sum->last->kind == CX_NODE_LITERAL;

    if (!is_known)
        cx_emit_jump(CX_OP_UNLESS_NUMBER, term, CX_NO_REGISTER, 0, otherwise, c);
    add_to_pending(term, c);
    compile_tail_call(sum->first, c);
    cx_place_label(otherwise, c);
    c->node = sum;
    if (!is_known)
        leave_with(cx_compile_operand(sum, c), c);
}

void
cx_compile_return(const cx_node *value, cx_compiler *c)
{
    bool is_sum = value->kind == CX_NODE_ARITHMETIC && value->symbol == '+';
    const cx_node *outer = c->node;

    c->node = value;
    c->depth++;
    if (value->kind == CX_NODE_CONDITIONAL) {
        int otherwise = cx_new_label(c);

        cx_compile_branch(value->first, false, otherwise, c);
        cx_compile_return(cx_second(value), c);
        cx_place_label(otherwise, c);
        cx_compile_return(value->last, c);
    } else if (is_tail_callable(value, c)) {
        compile_tail_call(value, c);
    } else if (is_sum && may_end_in_tail_call(value->last, c)) {
        add_to_pending(cx_compile_operand(value->first, c), c);
        cx_compile_return(value->last, c);
    } else if (is_sum && is_tail_callable(value->first, c) && !cx_may_use_pile(value->last)) {
        compile_call_plus_term(value, c);
    } else {
        leave_with(cx_compile_operand(value, c), c);
    }
    c->depth--;
    c->node = outer;
}
