/* Calls, and leaving to the machine what it does better: work on constants, and on one value that
 * is no integer. */
#include "model/diagrams/sets.h"
#include "model/values/lump.h"

typedef struct {
    const cx_function *function;
    bool needs_value;
    cx_machine *m;
} machine_call;

/* A lump's members are tried one by one only if the lump as a whole will not do. */
static cx_ref
run_function(const cx_ref *values, const void *data, cx_heap *heap)
{
    const machine_call *call = data;
    size_t mark = cx_mark(heap);
    cx_ref value = cx_run_function(call->function, values, call->m);

    if (value == CX_NONE && heap->need != CX_NEED_NOTHING) {
        heap->need = CX_NEED_NOTHING;
        heap->stack.count = mark;
        heap->stack_failed = false;
        if ((value = cx_run_for_members(call->function, values, call->m)) == CX_DECLINED)
            value = cx_run_function(call->function, values, call->m);
    }
    return value == CX_NONE || call->needs_value ? value : CX_TRUE;
}

/* With is_forced, any flat values will do. */
static bool
suits_machine(const cx_symbolic *values, size_t count, bool is_forced, const cx_walker *w)
{
    size_t varying = 0;

    for (size_t i = 0; i < count; i++) {
        if (values[i].runs != NULL || cx_is_drawn_from(values[i], w))
            return false;
        if (!cx_is_leaf(values[i].flat, &w->forest))
            varying += cx_is_integral(values[i].flat, &w->forest) ? 2 : 1;
    }
    return is_forced || varying <= 1;
}

static cx_diagram
lift_function(machine_call call, const cx_symbolic *values, cx_walker *w)
{
    size_t count = call.function->parameter_count;
    cx_diagram operands[CX_MOST_MACHINE_ARGUMENTS];

    for (size_t i = 0; i < count; i++)
        operands[i] = values[i].flat;
    return cx_lift(run_function, &call, operands, count, w);
}

/* Whether the node may read only some members of a set in this variable. */
static bool
asks_for_members(const cx_node *node, int variable)
{
    for (const cx_node *child = node->first; child != NULL; child = child->next) {
        if (asks_for_members(child, variable) ||
            (cx_is_variable(child, variable) &&
             (node->kind == CX_NODE_IN || (node->kind == CX_NODE_CALL && node->builtin == NULL) ||
              (node->kind == CX_NODE_FOR_PART && node->next->kind == CX_NODE_IF_PART))))
            return true;
    }
    return false;
}

bool
cx_leave_to_machine(cx_symbolic *res, const cx_node *node, cx_walker *w)
{
    cx_special special = cx_special_of(node);
    cx_symbolic values[CX_MOST_MACHINE_ARGUMENTS];
    const cx_function *function;

    if (node->random || (special >= CX_SPECIAL_SHUFFLED && special <= CX_SPECIAL_PUT_BACK))
        return false;
    if ((function = cx_expression_function(node, w->definition, w->m)) == NULL)
        cx_stop(CX_FAILED, &w->forest);
    if (function == NULL || !function->remembers ||
        function->parameter_count > CX_MOST_MACHINE_ARGUMENTS)
        return false;
    for (size_t i = 0; i < function->parameter_count; i++) {
        cx_diagram unset;

        values[i] = cx_read_cell(&unset, w->cells[function->sources[i]], w);
        if (unset != CX_NEVER || (node->kind == CX_NODE_BAG && values[i].source != NULL))
            return false;
        if (cx_is_query(node) ||
            (cx_is_true_set(values[i]) && !asks_for_members(node, function->sources[i])))
            values[i] = cx_flat(cx_flatten(values[i], w));
    }
    if (!suits_machine(values, function->parameter_count, cx_is_query(node), w))
        return false;
    *res = cx_flat(lift_function((machine_call){function, true, w->m}, values, w));
    return true;
}

static cx_diagram
check_result(const cx_node *call, cx_diagram result, cx_walker *w)
{
    return cx_is_integral(result, &w->forest)
               ? result
               : cx_lift_instruction(CX_OP_CHECK_SET, call, &result, 1, w);
}

cx_symbolic
cx_walk_def(const cx_definition *definition, const cx_symbolic *arguments, bool needs_value,
            cx_walker *w)
{
    const cx_definition *caller = w->definition;
    size_t count = definition->variable_count;
    cx_cell *outer = w->cells, *cells = cx_alloc(count + 1, sizeof *cells, w->forest.heap->ctx);
    cx_symbolic result = cx_flat(cx_leaf(CX_UNSET, &w->forest));

    if (cells == NULL)
        return cx_flat(cx_stop(CX_FAILED, &w->forest));
    for (size_t i = 0; i <= count; i++)
        cells[i].value = i < definition->parameter_count ? arguments[i] : result;
    w->definition = definition;
    w->cells = cells;
    cx_walk_statement(definition->body, w);
    result = needs_value ? cx_read_variable(count, w) : cx_flat(CX_ALWAYS);
    w->definition = caller;
    w->cells = outer;
    cx_free(cells, w->forest.heap->ctx);
    return result;
}

typedef struct {
    cx_definition *definition;
    cx_walker *w;
} summary_call;

static cx_ref
summarise(const cx_ref *values, const void *data, cx_heap *heap)
{
    const summary_call *call = data;

    (void)heap;
    return call->w->task->summarise(call->definition, values, call->w->m);
}

static bool
draws_in_while(const cx_node *node)
{
    for (const cx_node *child = node->first; child != NULL; child = child->next)
        if (child->kind >= CX_NODE_BLOCK && draws_in_while(child))
            return true;
    return node->kind == CX_NODE_WHILE && node->random;
}

/* A def that may go round for ever needs the explicit states. The task itself is left to them. */
static bool
ask_for_law(cx_symbolic *res, cx_definition *definition, const cx_symbolic *arguments, cx_walker *w)
{
    cx_diagram operands[CX_MOST_MACHINE_ARGUMENTS], law;

    if (w->experiment->outer == NULL || (definition->acyclic && !draws_in_while(definition->body)))
        return false;
    for (size_t i = 0; i < definition->parameter_count; i++) {
        operands[i] = arguments[i].flat;
        if (!cx_is_fixed(arguments[i], w) || cx_is_shuffled(cx_leaf_value(operands[i], &w->forest)))
            return false;
    }
    law = cx_lift(summarise, &(summary_call){definition, w}, operands, definition->parameter_count,
                  w);
    if (cx_leaf_value(law, &w->forest) == CX_UNSET)
        *res = cx_decline(w);
    else
        *res = law == CX_VOID ? cx_flat(law) : cx_draw_from_law(cx_leaf_value(law, &w->forest), w);
    return true;
}

static cx_symbolic
call_def(const cx_node *call, const cx_symbolic *arguments, bool needs_value, cx_walker *w)
{
    cx_definition *definition = call->definition;
    bool is_short = definition->parameter_count <= CX_MOST_MACHINE_ARGUMENTS;
    const cx_function *function;
    cx_symbolic result;

    if (definition->mutates)
        return cx_decline(w);
    if (!definition->random && is_short &&
        suits_machine(arguments, definition->parameter_count, !definition->acyclic, w)) {
        if ((function = cx_plain_function(definition, w->m)) == NULL)
            return cx_flat(cx_stop(CX_FAILED, &w->forest));
        result = cx_flat(lift_function((machine_call){function, needs_value, w->m}, arguments, w));
    } else if (!definition->random || !is_short || !needs_value ||
               !ask_for_law(&result, definition, arguments, w)) {
        result = cx_walk_def(definition, arguments, needs_value, w);
    }
    return result.runs != NULL ? result : cx_flat(check_result(call, result.flat, w));
}

static cx_ref
make_card(const cx_ref *values, const void *call, cx_heap *heap)
{
    size_t mark = cx_mark(heap), length;

    for (const cx_node *field = ((const cx_node *)call)->first; field != NULL;
         field = field->next) {
        cx_push(cx_make_string(field->label, heap), heap);
        cx_push(*values++, heap);
    }
    return cx_pop(&length, mark, heap) ? cx_make_card(heap->stack.items + mark, length / 2, heap)
                                       : CX_NONE;
}

static cx_symbolic
walk_card(const cx_node *call, cx_walker *w)
{
    cx_diagram *fields = cx_walker_alloc(call->count, sizeof *fields, w);
    size_t count = 0;

    for (const cx_node *field = call->first; field != NULL && fields != NULL; field = field->next)
        fields[count++] = cx_flatten(cx_walk(field, w), w);
    return cx_flat(fields == NULL ? CX_VOID : cx_lift(make_card, call, fields, count, w));
}

cx_symbolic
cx_walk_call(const cx_node *call, bool needs_value, cx_walker *w)
{
    cx_special special = cx_special_of(call);
    size_t count = call->count;
    cx_parameter parameter;
    cx_symbolic *arguments;

    if (special == CX_SPECIAL_CARD)
        return walk_card(call, w);
    if (special == CX_SPECIAL_PUT_BACK || special > CX_SPECIAL_CHANCE)
        return cx_decline(w);
    while (call->builtin != NULL && cx_builtin_parameter(&parameter, call->builtin, count))
        count++;
    if ((arguments = cx_walker_alloc(count, sizeof *arguments, w)) == NULL)
        return cx_flat(CX_VOID);
    for (size_t i = 0; i < count; i++)
        arguments[i] = cx_flat(cx_leaf(CX_UNSET, &w->forest));
    for (const cx_node *argument = call->first; argument != NULL; argument = argument->next)
        arguments[argument->position] = cx_walk(argument, w);
    if (call->builtin == NULL)
        return call_def(call, arguments, needs_value, w);
    if (special > CX_SPECIAL_LEN || (special == CX_SPECIAL_LEN && cx_is_drawn_from(*arguments, w)))
        return cx_walk_chance(call, arguments, w);
    return cx_walk_builtin(call, arguments, count, w);
}
