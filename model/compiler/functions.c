/* Whole functions: plain ones, queries and summaries. */
#include "model/compiler/compiler.h"
#include "model/syntax/lexer.h"

#include <string.h>

bool
cx_mutates(const cx_node *node)
{
    if (cx_special_of(node) == CX_SPECIAL_PUT_BACK ||
        (node->kind == CX_NODE_CALL && node->definition != NULL && node->definition->mutates))
        return true;
    for (const cx_node *child = node->first; child != NULL; child = child->next)
        if (cx_mutates(child))
            return true;
    return false;
}

bool
cx_mentions(const cx_node *node, int variable)
{
    for (const cx_node *child = node->first; child != NULL; child = child->next)
        if (cx_mentions(child, variable))
            return true;
    return node->kind == CX_NODE_NAME && node->variable == variable;
}

bool
cx_mentions_any(const cx_node *node, uint64_t variables)
{
    for (const cx_node *child = node->first; child != NULL; child = child->next)
        if (cx_mentions_any(child, variables))
            return true;
    return node->kind == CX_NODE_NAME && node->variable >= 0 &&
           (variables >> node->variable & 1) != 0;
}

typedef struct {
    bool *seen;
    int *variables;
    size_t count;
} variable_list;

/* A comprehension's names are met before their uses, and seeing them keeps them off the list. */
static void
collect(variable_list *list, const cx_node *node, bool in_comprehension)
{
    for (const cx_node *child = node->first; child != NULL; child = child->next) {
        if (in_comprehension && node->kind == CX_NODE_FOR_PART && child != node->first)
            list->seen[child->variable] = true;
        else
            collect(list, child, node->kind == CX_NODE_COMPREHENSION);
    }
    if (node->kind == CX_NODE_NAME && node->variable >= 0 && !list->seen[node->variable]) {
        list->seen[node->variable] = true;
        list->variables[list->count++] = node->variable;
    }
}

cx_live
cx_free_variables(const cx_node *first, bool alone, const cx_definition *definition, cx_compiler *c)
{
    variable_list list = {cx_scratch(definition->variable_count, sizeof(bool), c),
                          cx_scratch(definition->variable_count, sizeof(int), c), 0};

    for (const cx_node *node = first; node != NULL && list.seen != NULL && list.variables != NULL;
         node = alone ? NULL : node->next)
        collect(&list, node, true);
    return (cx_live){list.variables, list.count, list.count};
}

cx_live
cx_registers_of(cx_live variables, cx_compiler *c)
{
    int *registers = cx_scratch(variables.count, sizeof *registers, c);
    size_t count = registers == NULL ? 0 : variables.count;

    for (size_t i = 0; i < count; i++)
        registers[i] = cx_variable(variables.registers[i], c);
    return (cx_live){registers, count, count};
}

bool
cx_open_scope(cx_scope *scope, const cx_definition *definition, cx_compiler *c)
{
    cx_rewrite(definition, c);
    *scope = (cx_scope){.definition = definition, .caller = c->scope};
    scope->registers = cx_scratch(definition->variable_count, sizeof(int), c);
    if (scope->registers != NULL)
        c->scope = scope;
    return scope->registers != NULL;
}

/* Whether the function may do enough work to be worth a lookup. */
static bool
is_costly(const cx_compiler *c)
{
    for (size_t i = 0; c->status == CX_OK && i < c->function->length; i++) {
        const cx_instruction *instruction = c->code + i;

        if (instruction->opcode == CX_OP_CALL || instruction->opcode == CX_OP_QUERY ||
            instruction->opcode == CX_OP_BUILTIN || instruction->opcode == CX_OP_POWER ||
            (instruction->jump != CX_NO_LABEL && c->labels[instruction->jump] <= i))
            return true;
    }
    return false;
}

cx_function *
cx_compile_plain(const cx_definition *definition, cx_store *store)
{
    cx_function *function;
    cx_compiler c;
    cx_scope scope;

    if ((function = cx_start_function(&c, definition->body, false, store)) == NULL)
        return NULL;
    if (cx_open_scope(&scope, definition, &c)) {
        function->parameter_count = definition->parameter_count;
        for (size_t i = 0; i < definition->parameter_count; i++)
            cx_variable((int)i, &c);
        if (definition->is_def) {
            cx_compile_statement(definition->body, &c);
            cx_emit(CX_OP_RETURN, CX_NO_REGISTER, cx_constant(CX_UNSET, &c), CX_NO_REGISTER, &c);
        } else {
            cx_compile_return(definition->body, &c);
        }
        function->remembers = !definition->mutates && is_costly(&c);
        function->recursive = !definition->acyclic;
    }
    return cx_finish_function(&c);
}

static void
compile_expression(const cx_node *node, const cx_definition *definition, cx_compiler *c)
{
    cx_live sources = cx_free_variables(node, true, definition, c);
    cx_scope scope;

    if (!cx_open_scope(&scope, definition, c))
        return;
    c->function->definition = definition;
    c->function->sources = sources.registers;
    c->function->parameter_count = cx_registers_of(sources, c).count;
    if (c->is_query)
        cx_emit_merge(CX_OP_MERGE, c);
    cx_compile_return(node, c);
    c->scope = NULL;
}

cx_function *
cx_compile_outline(const cx_node *node, const cx_definition *definition, cx_store *store)
{
    cx_function *function;
    cx_compiler c;

    if ((function = cx_start_function(&c, node, false, store)) == NULL)
        return NULL;
    compile_expression(node, definition, &c);
    function->remembers = !cx_mutates(node);
    return cx_finish_function(&c);
}

/* Rewording depends on the def around a query, so the same tokens may give different trees. */
static void
push_tree(const cx_node *node, cx_heap *heap)
{
    cx_push(cx_small((int64_t)node->kind), heap);
    for (const cx_node *child = node->first; child != NULL; child = child->next)
        push_tree(child, heap);
}

/* The file, the tokens, their tree, and which of the names are variables. */
static cx_ref
shape_of(const cx_function *function, const cx_definition *definition, cx_compiler *c)
{
    const cx_node *node = function->node;
    cx_heap *heap = &c->store->heap;
    char *tokens = cx_scratch(node->end - node->start + 1, 2, c);
    size_t mark = cx_mark(heap);

    if (tokens == NULL)
        return CX_NONE;
    cx_join_tokens(tokens, node->place.source, node->start, node->end, c->ctx);
    cx_push(cx_make_string(definition->module->identity, heap), heap);
    cx_push(cx_make_string(tokens, heap), heap);
    push_tree(node, heap);
    for (size_t i = 0; i < function->parameter_count; i++)
        cx_push(cx_make_string(definition->variables[function->sources[i]], heap), heap);
    return cx_pop_list(mark, heap);
}

cx_function *
cx_compile_query(const cx_node *node, const cx_definition *definition, cx_store *store)
{
    cx_function *function;
    cx_compiler c;

    if ((function = cx_start_function(&c, node, true, store)) == NULL)
        return NULL;
    compile_expression(node, definition, &c);
    if (c.status == CX_OK) {
        function->shape = shape_of(function, definition, &c);
        c.status = cx_refs_append(&store->literals, function->shape, &store->heap);
    }
    return cx_finish_function(&c);
}

cx_function *
cx_compile_summary(const cx_definition *definition, cx_store *store)
{
    size_t count = definition->parameter_count;
    cx_function *function;
    cx_compiler c;
    cx_scope outside = {0};
    int *reads;

    if ((function = cx_start_function(&c, definition->body, true, store)) == NULL)
        return NULL;
    c.scope = &outside;
    function->definition = definition;
    function->parameter_count = 2 * count;
    function->shape = cx_small((int64_t)(uintptr_t)definition);
    cx_new_registers(2 * count, &c);
    if ((reads = cx_scratch(count + 1, sizeof *reads, &c)) != NULL) {
        cx_exit exit = {cx_new_registers(1, &c), cx_new_label(&c), CX_NO_REGISTER};

        cx_emit_merge(CX_OP_MERGE, &c);
        for (size_t i = 0; i < count; i++)
            reads[i] = (int)i;
        cx_inline_def(definition, reads, &exit, &c);
        for (size_t i = 0; i <= count; i++)
            reads[i] = i == 0 ? exit.result : (int)(count + i - 1);
        cx_emit_reading(CX_OP_RETURN, CX_NO_REGISTER, reads, count + 1, &c);
    }
    return cx_finish_function(&c);
}
