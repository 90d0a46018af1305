/* Compiling calls of built-ins and plain defs, and queries. */
#include "model/compiler/compiler.h"

#include <string.h>

bool
cx_calls_builtin(const cx_node *node, const char *name)
{
    return node->kind == CX_NODE_CALL && node->builtin != NULL && strcmp(node->name, name) == 0;
}

/* Evaluates them as written, and returns their registers in the order of the parameters. */
int *
cx_compile_arguments(size_t *count, const cx_node *call, cx_compiler *c)
{
    cx_parameter parameter;
    int *reads;

    *count = call->count;
    while (call->builtin != NULL && cx_builtin_parameter(&parameter, call->builtin, *count))
        ++*count;
    if ((reads = cx_scratch(*count, sizeof *reads, c)) == NULL) {
        *count = 0;
        return NULL;
    }
    for (size_t i = 0; i<*count && * count> call->count; i++)
        reads[i] = cx_constant(CX_UNSET, c);
    for (const cx_node *argument = call->first; argument != NULL; argument = argument->next)
        reads[argument->position] = cx_compile_operand(argument, c);
    return reads;
}

static int
compile_card(const cx_node *node, int target, cx_compiler *c)
{
    int *reads = cx_scratch(2 * node->count, sizeof *reads, c);
    size_t count = 0;

    for (const cx_node *field = node->first; field != NULL && reads != NULL && c->status == CX_OK;
         field = field->next) {
        reads[count++] = cx_constant(cx_make_string(field->label, &c->store->heap), c);
        reads[count++] = cx_compile_operand(field, c);
    }
    target = cx_target(target, c);
    cx_emit_reading(CX_OP_CARD, target, reads, count, c);
    return target;
}

static bool
has_variable(const cx_node *node)
{
    for (const cx_node *child = node->first; child != NULL; child = child->next)
        if (has_variable(child))
            return true;
    return node->kind == CX_NODE_NAME && node->variable >= 0;
}

bool
cx_may_use_pile(const cx_node *node)
{
    if (node->random || (node->kind == CX_NODE_CALL &&
                         (node->builtin == NULL || node->builtin->special != CX_ORDINARY)))
        return node->random || has_variable(node);
    for (const cx_node *child = node->first; child != NULL; child = child->next)
        if (cx_may_use_pile(child))
            return true;
    return false;
}

/* P(x <= k) asks about the law of x, which other queries share, if k can be known beforehand.
 * Returns the relation of x to k, or 0. */
static unsigned
split_comparison(const cx_node **subject, const cx_node **bound)
{
    const cx_node *node = *subject;
    unsigned relation = (unsigned char)node->symbol;

    if (node->kind != CX_NODE_COMPARE || !node->random)
        return 0;
    if (!cx_may_use_pile(node->last)) {
        *subject = node->first;
        *bound = node->last;
        return relation;
    }
    if (cx_may_use_pile(node->first))
        return 0;
    *subject = node->last;
    *bound = node->first;
    return (relation & CX_EQUAL) | (relation & CX_LESS) << 2 | (relation & CX_GREATER) >> 2;
}

/* Appends the registers of the query's variables to reads. */
static void
describe_query(cx_query *query, const cx_node *node, int *reads, cx_compiler *c)
{
    const cx_definition *definition = c->scope->definition;
    cx_live registers = cx_registers_of(cx_free_variables(node, true, definition, c), c);

    *query = (cx_query){node, definition, registers.count, NULL, NULL};
    for (size_t i = 0; i < registers.count; i++)
        reads[i] = registers.registers[i];
}

static int
compile_query(const cx_node *node, int target, cx_compiler *c)
{
    const cx_node *whole = cx_argument(node, 0), *subject = whole, *bound = cx_argument(node, 1);
    unsigned relation =
        cx_special_of(node) == CX_SPECIAL_P ? split_comparison(&subject, &bound) : 0;
    int *reads = cx_scratch(1 + 2 * c->scope->definition->variable_count, sizeof *reads, c);
    cx_query *queries = cx_scratch(2, sizeof *queries, c);
    cx_instruction *instruction;

    if (reads == NULL || queries == NULL)
        return 0;
    reads[0] = bound == NULL ? cx_constant(CX_UNSET, c) : cx_compile_operand(bound, c);
    describe_query(queries, subject, reads + 1, c);
    if (relation != 0)
        describe_query(queries->whole = queries + 1, whole, reads + 1 + queries->variable_count, c);
    target = cx_target(target, c);
    instruction = cx_emit_reading(CX_OP_QUERY, target, reads,
                                  1 + queries[0].variable_count + queries[1].variable_count, c);
    instruction->query = queries;
    instruction->option = (uint8_t)relation;
    return target;
}

static cx_opcode
opcode_of(const cx_node *node)
{
    switch (cx_special_of(node)) {
    case CX_SPECIAL_DRAW:
    case CX_SPECIAL_DEAL:
        return node->count == 1 ? CX_OP_DRAW : CX_OP_DRAW_HAND;
    case CX_SPECIAL_UNIFORM:
        return CX_OP_UNIFORM;
    case CX_SPECIAL_CHANCE:
        return CX_OP_CHANCE;
    default:
        return node->builtin != NULL ? CX_OP_BUILTIN : CX_OP_CALL;
    }
}

int
cx_compile_call(const cx_node *node, int target, bool needs_value, cx_compiler *c)
{
    cx_special special = cx_special_of(node);
    size_t count;
    int *reads;

    if (node->definition != NULL && node->definition->random)
        return cx_compile_random_call(node, needs_value, c);
    if (special == CX_SPECIAL_CARD)
        return compile_card(node, target, c);
    if (cx_is_query(node))
        return compile_query(node, target, c);
    reads = cx_compile_arguments(&count, node, c);
    target = cx_target(target, c);
    cx_emit_reading(opcode_of(node), target, reads, count, c);
    if (special == CX_SPECIAL_DEAL)
        cx_emit(CX_OP_BUILTIN, target, target, CX_NO_REGISTER, c);
    if (needs_value && (node->builtin == NULL || special == CX_SPECIAL_PUT_BACK))
        cx_emit(CX_OP_CHECK_SET, CX_NO_REGISTER, target, CX_NO_REGISTER, c);
    return target;
}
