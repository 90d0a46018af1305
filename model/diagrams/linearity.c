/* Loops that update sets member by member, as in sums = distinct(sums + {s + x for s in sums}).
 *
 * Such a round is linear: it maps a union of states to the union of their images, repeats aside.
 * It is if no test reads the sets, and each item that it makes comes from one member at most. */
#include "model/compiler/compiler.h"
#include "model/diagrams/sets.h"

enum { DEEPEST_CALL = 4, MOST_VARIABLES = 64 };

typedef struct {
    const cx_definition *definition;
    uint64_t dependent; /* the variables that may depend on the sets */
    unsigned depth;
} scope;

static uint64_t
bit_of(const cx_node *name)
{
    return name->kind == CX_NODE_NAME && name->variable >= 0 ? UINT64_C(1) << name->variable : 0;
}

static bool
depends(const cx_node *node, const scope *s)
{
    return cx_mentions_any(node, s->dependent);
}

/* Within a loop over members, whatever outlasts a round depends on them. */
static void
spread(const cx_node *node, const cx_node *over_members, scope *s)
{
    if (node->kind == CX_NODE_ASSIGN &&
        (depends(node, s) ||
         (over_members != NULL &&
          cx_outlives_round(over_members, node->first->variable, s->definition))))
        s->dependent |= bit_of(node->first);
    if (node->kind == CX_NODE_FOR && over_members != NULL)
        for (const cx_node *name = cx_second(node->first); name != NULL; name = name->next)
            if (cx_outlives_round(over_members, name->variable, s->definition))
                s->dependent |= bit_of(name);
    if (node->kind == CX_NODE_FOR && depends(node->first->first, s))
        over_members = node;
    for (const cx_node *child = node->first; child != NULL; child = child->next)
        if (child->kind >= CX_NODE_BLOCK)
            spread(child, over_members, s);
}

static bool is_linear_code(const cx_node *body, scope s);

static bool
is_linear(const cx_node *node, const scope *s)
{
    scope callee = {node->definition, 0, s->depth + 1};
    size_t dependents = 0;

    if (node->kind == CX_NODE_NAME || !depends(node, s))
        return true;
    for (const cx_node *child = node->first; child != NULL; child = child->next) {
        if (!depends(child, s))
            continue;
        if (!is_linear(child->kind == CX_NODE_FOR_PART ? child->first : child, s) ||
            (node->kind == CX_NODE_COMPREHENSION && child->kind != CX_NODE_FOR_PART) ||
            (cx_calls_builtin(node, "between") && child->position > 0))
            return false;
        callee.dependent |= child->position < MOST_VARIABLES ? UINT64_C(1) << child->position : 0;
        dependents++;
    }
    if (node->kind == CX_NODE_CALL && node->definition != NULL)
        return s->depth < DEEPEST_CALL && is_linear_code(node->definition->body, callee);
    if (node->kind == CX_NODE_COMPREHENSION || cx_calls_builtin(node, "between") ||
        cx_calls_builtin(node, "intersection"))
        return dependents == 1;
    return (node->kind == CX_NODE_ARITHMETIC && node->symbol == '+') ||
           (node->kind == CX_NODE_CONDITIONAL && !depends(node->first, s)) ||
           cx_calls_builtin(node, "distinct") || cx_calls_builtin(node, "union") ||
           cx_calls_builtin(node, "bag") || cx_calls_builtin(node, "sorted");
}

/* The body of a loop over members, which may only add to what depends on them. */
static bool
only_adds(const cx_node *node, const scope *s)
{
    if (node->kind == CX_NODE_ASSIGN && (bit_of(node->first) & s->dependent) != 0) {
        const cx_node *value = node->last;

        if (node->symbol == '=' && value->kind == CX_NODE_ARITHMETIC && value->symbol == '+' &&
            cx_is_variable(value->first, node->first->variable))
            return node->count == 2 && !depends(value->last, s);
        return node->count == 2 && node->symbol == '+' && !depends(value, s);
    }
    for (const cx_node *child = node->first; child != NULL; child = child->next)
        if (!only_adds(child, s))
            return false;
    return node->kind != CX_NODE_BREAK && node->kind != CX_NODE_RETURN &&
           (bit_of(node) & s->dependent) == 0;
}

static bool
keeps_names(const cx_node *loop, const cx_definition *definition)
{
    for (const cx_node *name = cx_second(loop->first); name != NULL; name = name->next)
        if (cx_outlives_round(loop, name->variable, definition))
            return false;
    return true;
}

static bool
is_linear_statement(const cx_node *node, const scope *s)
{
    if (node->kind == CX_NODE_RETURN)
        return s->depth > 0 && is_linear(node->first, s);
    if (node->kind == CX_NODE_ASSIGN && depends(node, s))
        return node->count == 2 && (node->symbol == '=' || node->symbol == '+') &&
               is_linear(node->last, s);
    if (node->kind == CX_NODE_FOR && depends(node->first->first, s))
        return is_linear(node->first->first, s) && keeps_names(node, s->definition) &&
               only_adds(node->last, s);
    if (node->kind < CX_NODE_BLOCK)
        return !depends(node, s);
    for (const cx_node *child = node->first; child != NULL; child = child->next)
        if (!is_linear_statement(child, s))
            return false;
    return node->kind != CX_NODE_BREAK;
}

static bool
is_linear_code(const cx_node *body, scope s)
{
    if (s.definition->variable_count > MOST_VARIABLES)
        return false;
    for (uint64_t before = ~s.dependent; before != s.dependent;) {
        before = s.dependent;
        spread(body, NULL, &s);
    }
    return is_linear_statement(body, &s);
}

bool
cx_is_linear_loop(const cx_node *loop, const cx_definition *definition)
{
    scope s = {definition, 0, 0};

    for (int i = 0; i < (int)FLINT_MIN(definition->variable_count, MOST_VARIABLES); i++)
        if (cx_assigns(loop, i) && cx_outlives_round(loop, i, definition))
            s.dependent |= UINT64_C(1) << i;
    return s.dependent != 0 && keeps_names(loop, definition) && is_linear_code(loop->last, s);
}

/* Whether it has no repeats, given that this variable has none. */
static bool
is_set(const cx_node *node, int variable, unsigned depth)
{
    const cx_node *body =
        node->kind == CX_NODE_CALL && node->definition != NULL ? node->definition->body : NULL;

    if (body != NULL)
        return depth < DEEPEST_CALL && body->count == 1 && body->first->kind == CX_NODE_RETURN &&
               is_set(body->first->first, -1, depth + 1);
    if (cx_calls_builtin(node, "between"))
        return is_set(cx_argument(node, 0), variable, depth);
    for (const cx_node *child = node->first; cx_calls_builtin(node, "union"); child = child->next)
        if (child == NULL || !is_set(child, variable, depth))
            return child == NULL;
    return cx_calls_builtin(node, "distinct") || (variable >= 0 && cx_is_variable(node, variable));
}

/* Whether the variable is a set after the statement. *always is cleared if a round may end sooner,
 * when it is none. */
static bool
is_set_after(const cx_node *node, int variable, bool is_set_before, bool *always)
{
    bool after = is_set_before;

    if (node->kind == CX_NODE_ASSIGN && cx_is_variable(node->first, variable))
        return node->symbol == '=' && is_set(node->last, is_set_before ? variable : -1, 0);
    *always = *always && (is_set_before || node->kind != CX_NODE_CONTINUE);
    for (const cx_node *child = node->first; child != NULL; child = child->next) {
        if (node->kind == CX_NODE_BLOCK)
            after = is_set_after(child, variable, after, always);
        else if (child->kind >= CX_NODE_BLOCK)
            after = is_set_after(child, variable, is_set_before, always) && after;
    }
    return after;
}

bool
cx_stays_set(const cx_node *loop, int variable)
{
    bool always = true;

    return is_set_after(loop->last, variable, true, &always) && always;
}
