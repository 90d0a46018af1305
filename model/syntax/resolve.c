/* Binding names: variables to indices, and the rest to definitions and built-ins. */
#include "model/files.h"
#include "model/syntax/tree.h"

#include <string.h>

typedef struct {
    const char *name;
    bool visible;  /* a comprehension's variables are seen only inside it */
    bool assigned; /* on every path to here */
} variable;

typedef struct {
    const cx_module *module;
    cx_ctx *ctx;
    variable *variables;
    size_t count, capacity;
    int *trail; /* the variables in the order in which they became assigned */
    size_t trail_count, trail_capacity;
    unsigned loops;
    bool left; /* no path reaches here */
} resolver;

static cx_status resolve(cx_node *node, resolver *r);

static int
find_variable(const char *name, const resolver *r)
{
    for (size_t i = r->count; i-- > 0;)
        if (r->variables[i].visible && strcmp(r->variables[i].name, name) == 0)
            return (int)i;
    return -1;
}

static cx_status
declare(const char *name, bool assigned, resolver *r)
{
    if (cx_grow(&r->variables, &r->capacity, r->count + 1, sizeof(variable), r->ctx) != CX_OK)
        return CX_ELIMIT;
    r->variables[r->count++] = (variable){name, true, assigned};
    return cx_charge(r->count, r->ctx);
}

/* A name that a def assigns anywhere is its variable throughout. */
static cx_status
declare_assigned(const cx_node *node, resolver *r)
{
    const cx_node *name = NULL, *end = NULL;
    cx_status status = CX_OK;

    if (node->kind == CX_NODE_ASSIGN) {
        name = node->first;
        end = name->next;
    } else if (node->kind == CX_NODE_FOR) {
        name = cx_second(node->first);
    }
    for (; name != end && status == CX_OK; name = name->next)
        if (find_variable(name->name, r) < 0)
            status = declare(name->name, false, r);
    for (const cx_node *child = node->first; child != NULL && status == CX_OK; child = child->next)
        if (child->kind >= CX_NODE_BLOCK)
            status = declare_assigned(child, r);
    return status;
}

static cx_status
note_assigned(int index, resolver *r)
{
    if (r->variables[index].assigned)
        return CX_OK;
    if (cx_grow(&r->trail, &r->trail_capacity, r->trail_count + 1, sizeof(int), r->ctx) != CX_OK)
        return CX_ELIMIT;
    r->variables[index].assigned = true;
    r->trail[r->trail_count++] = index;
    return CX_OK;
}

static void
forget_assigned(size_t mark, resolver *r)
{
    while (r->trail_count > mark)
        r->variables[r->trail[--r->trail_count]].assigned = false;
}

static bool
is_visible(const cx_definition *definition, bool wants_def, bool own)
{
    return (wants_def ? definition->is_def : definition->is_constant) &&
           (own || definition->name[0] != '_');
}

static cx_definition *
find_in(const cx_module *module, const char *name, bool wants_def, bool own, const resolver *r)
{
    cx_definition *definition = module->definitions;

    for (; definition != NULL && cx_charge(1, r->ctx) == CX_OK; definition = definition->next)
        if (is_visible(definition, wants_def, own) && strcmp(definition->name, name) == 0)
            return definition;
    return NULL;
}

/* A file's own names come first, then those of the user's files, then the standard library's, so
 * that the library can grow. */
static cx_status
find_definition(cx_node *node, bool wants_def, const resolver *r)
{
    node->definition = find_in(r->module, node->name, wants_def, true, r);
    for (int standard = 0; standard <= 1 && node->definition == NULL; standard++) {
        for (const cx_use *use = r->module->uses; use != NULL; use = use->next) {
            cx_definition *found = cx_is_standard(&use->module->source) == standard
                                       ? find_in(use->module, node->name, wants_def, false, r)
                                       : NULL;

            if (found != NULL && node->definition != NULL && found != node->definition)
                return cx_fail_at(r->ctx, CX_EINPUT, node->place, "'%s' is in both %s and %s",
                                  node->name, found->module->source.name,
                                  node->definition->module->source.name);
            if (found != NULL)
                node->definition = found;
        }
    }
    return cx_charge(1, r->ctx);
}

static void
suggest_from(const cx_module *module, bool wants_def, bool own, cx_suggestion *suggestion)
{
    for (const cx_definition *each = module->definitions; each != NULL; each = each->next)
        if (is_visible(each, wants_def, own))
            cx_suggest(suggestion, each->name);
}

static cx_status
refuse_name(cx_node *node, bool is_call, const resolver *r)
{
    cx_suggestion suggestion = {.wanted = node->name};
    const char *line, *file = cx_library_file_defining(&line, node->name, is_call);

    cx_set_error(r->ctx, CX_EINPUT, "unknown %s '%s'", is_call ? "function" : "name", node->name);
    if (file != NULL) {
        cx_set_error(r->ctx, CX_EINPUT, "%s; add: use \"%.*s\"", cx_ctx_error(r->ctx),
                     (int)strcspn(file, "."), file);
    } else if (find_definition(node, !is_call, r) == CX_OK &&
               (node->definition != NULL || (is_call ? find_variable(node->name, r) >= 0
                                                     : cx_find_builtin(node->name) != NULL))) {
        cx_set_error(r->ctx, CX_EINPUT,
                     is_call ? "'%s' is a value, not a function"
                             : "'%s' is a function; call it with ( )",
                     node->name);
    } else {
        for (size_t i = 0; !is_call && i < r->count; i++)
            if (r->variables[i].visible)
                cx_suggest(&suggestion, r->variables[i].name);
        suggest_from(r->module, is_call, true, &suggestion);
        for (const cx_use *use = r->module->uses; use != NULL; use = use->next)
            suggest_from(use->module, is_call, false, &suggestion);
        if (is_call) {
            cx_suggest_builtin(&suggestion);
        } else {
            cx_suggest(&suggestion, "true");
            cx_suggest(&suggestion, "false");
        }
        cx_add_suggestion(&suggestion, r->ctx);
    }
    cx_locate_error(node->place, r->ctx);
    return CX_EINPUT;
}

static cx_status
resolve_name(cx_node *node, resolver *r)
{
    cx_status status;

    if ((node->variable = r->count == 0 ? -1 : find_variable(node->name, r)) >= 0) {
        node->maybe_unset = !r->variables[node->variable].assigned;
        return cx_charge(r->count, r->ctx);
    }
    if ((status = find_definition(node, false, r)) != CX_OK)
        return status;
    return node->definition == NULL ? refuse_name(node, false, r) : CX_OK;
}

static cx_status
resolve_from(cx_node *node, resolver *r)
{
    cx_status status = CX_OK;

    for (; node != NULL && status == CX_OK; node = node->next)
        status = resolve(node, r);
    return status;
}

static cx_status
resolve_call(cx_node *node, resolver *r)
{
    cx_status status = find_definition(node, true, r);

    if (status != CX_OK)
        return status;
    if (node->definition == NULL && (node->builtin = cx_find_builtin(node->name)) == NULL)
        return refuse_name(node, true, r);
    if ((status = cx_match_arguments(node, r->ctx)) != CX_OK)
        return status;
    return resolve_from(node->first, r);
}

static cx_status
resolve_comprehension(cx_node *node, resolver *r)
{
    size_t outer = r->count;
    cx_status status = CX_OK;

    for (cx_node *part = node->first; part != NULL && status == CX_OK; part = part->next) {
        status = resolve(part->kind == CX_NODE_FOR_PART ? part->first : part, r);
        for (cx_node *name = part->kind == CX_NODE_FOR_PART ? cx_second(part) : NULL;
             name != NULL && status == CX_OK; name = name->next) {
            name->variable = (int)r->count;
            status = declare(name->name, true, r);
        }
    }
    for (size_t i = outer; i < r->count; i++)
        r->variables[i].visible = false;
    return status;
}

static cx_status
resolve_assignment(cx_node *node, resolver *r)
{
    cx_status status = resolve_from(node->first, r);

    return status == CX_OK ? note_assigned(node->first->variable, r) : status;
}

/* Afterwards, a variable counts as assigned if each branch that carries on assigned it. */
static cx_status
resolve_if(cx_node *node, resolver *r)
{
    size_t mark = r->trail_count, middle, kept = mark;
    bool was_left = r->left, first_left;
    cx_status status;

    if ((status = resolve(node->first, r)) != CX_OK ||
        (status = resolve(cx_second(node), r)) != CX_OK)
        return status;
    first_left = r->left;
    r->left = was_left;
    middle = r->trail_count;
    for (size_t i = mark; i < middle; i++)
        r->variables[r->trail[i]].assigned = false;
    if ((status = resolve_from(cx_second(node)->next, r)) != CX_OK)
        return status;
    for (size_t i = first_left ? middle : mark; i < (first_left ? r->trail_count : middle); i++)
        r->trail[i] = r->left || r->variables[r->trail[i]].assigned ? r->trail[i] : -1;
    for (size_t i = middle; i < r->trail_count; i++)
        r->variables[r->trail[i]].assigned = false;
    for (size_t i = first_left ? middle : mark; i < (first_left ? r->trail_count : middle); i++)
        if (r->trail[i] >= 0)
            r->variables[r->trail[kept++] = r->trail[i]].assigned = true;
    r->trail_count = kept;
    r->left = r->left && first_left;
    return CX_OK;
}

static cx_status
resolve_loop(cx_node *node, resolver *r)
{
    bool is_for = node->kind == CX_NODE_FOR, was_left = r->left;
    cx_status status = resolve(is_for ? node->first->first : node->first, r);
    size_t mark = r->trail_count;

    for (cx_node *name = is_for ? cx_second(node->first) : NULL; name != NULL && status == CX_OK;
         name = name->next)
        status = note_assigned(name->variable = find_variable(name->name, r), r);
    r->loops++;
    if (status == CX_OK)
        status = resolve(node->last, r);
    r->loops--;
    r->left = was_left;
    forget_assigned(mark, r);
    return status;
}

static cx_status
resolve(cx_node *node, resolver *r)
{
    switch (node->kind) {
    case CX_NODE_NAME:
        return resolve_name(node, r);
    case CX_NODE_CALL:
        return resolve_call(node, r);
    case CX_NODE_COMPREHENSION:
        return resolve_comprehension(node, r);
    case CX_NODE_ASSIGN:
        return resolve_assignment(node, r);
    case CX_NODE_IF:
        return resolve_if(node, r);
    case CX_NODE_WHILE:
    case CX_NODE_FOR:
        return resolve_loop(node, r);
    case CX_NODE_BREAK:
    case CX_NODE_CONTINUE:
        r->left = true;
        return r->loops > 0 ? CX_OK
                            : cx_fail_at(r->ctx, CX_EINPUT, node->place, "this is not in a loop");
    case CX_NODE_RETURN:
        r->left = true;
        return resolve(node->first, r);
    default:
        return resolve_from(node->first, r);
    }
}

cx_status
cx_resolve(cx_definition *definition, cx_store *store)
{
    resolver r = {.module = definition->module, .ctx = store->heap.ctx};
    cx_status status = CX_OK;

    if (definition->name != NULL) {
        const cx_definition *first =
            find_in(r.module, definition->name, definition->is_def, true, &r);

        if (first != NULL && first != definition)
            return cx_fail_at(r.ctx, CX_EINPUT, definition->place,
                              "'%s' is already defined on line %zu", definition->name,
                              cx_place_line(first->place));
    }
    for (size_t i = 0; i < definition->parameter_count && status == CX_OK; i++)
        status = declare(definition->parameters[i], true, &r);
    if (status == CX_OK && (status = declare_assigned(definition->body, &r)) == CX_OK)
        status = resolve(definition->body, &r);
    definition->variable_count = r.count;
    if (status == CX_OK && (definition->variables = cx_arena_alloc(&store->arena, r.count,
                                                                   sizeof(char *), r.ctx)) == NULL)
        status = CX_ELIMIT;
    for (size_t i = 0; i < r.count && status == CX_OK; i++)
        definition->variables[i] = r.variables[i].name;
    definition->resolved = status == CX_OK;
    cx_free(r.variables, r.ctx);
    cx_free(r.trail, r.ctx);
    return status;
}
