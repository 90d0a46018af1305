/* Rewording a def, before it is first compiled, into forms that need fewer states. */
#include "model/compiler/regions.h"

static cx_node *
new_parent(cx_node_kind kind, cx_node *first, cx_node *last, cx_compiler *c)
{
    cx_node *node = cx_scratch(1, sizeof *node, c);

    if (node == NULL)
        return NULL;
    *node = (cx_node){kind,
                      .random = last->random,
                      .depth = last->depth + 1,
                      .place = last->place,
                      .start = first->start,
                      .end = last->end,
                      .first = first,
                      .last = last,
                      .count = first == last ? 1 : 2};
    return node;
}

static bool
is_variable(const cx_node *node)
{
    return node->kind == CX_NODE_NAME && node->variable >= 0;
}

static bool
is_plain_assignment(const cx_node *node)
{
    return node->kind == CX_NODE_ASSIGN && node->count == 2 &&
           (node->symbol == '=' || node->symbol == '+');
}

/* "x += f()" on the way to "return x" is a tail call. after is the statement that follows. */
static void
return_early(cx_node *node, const cx_node *after, cx_compiler *c)
{
    cx_node *value = node->last;

    if (is_plain_assignment(node) && value->random && after != NULL &&
        after->kind == CX_NODE_RETURN && is_variable(after->first) &&
        after->first->variable == node->first->variable) {
        if (node->symbol == '+' &&
            (value = new_parent(CX_NODE_ARITHMETIC, node->first, value, c)) == NULL)
            return;
        if (node->symbol == '+')
            value->symbol = '+';
        node->kind = CX_NODE_RETURN;
        node->first = node->last = value;
        node->count = 1;
    }
    for (cx_node *child = node->first; child != NULL; child = child->next) {
        if (node->kind == CX_NODE_BLOCK)
            return_early(child, child->next != NULL ? child->next : after, c);
        else if (child->kind >= CX_NODE_BLOCK)
            return_early(child, node->kind == CX_NODE_IF ? after : NULL, c);
    }
}

static bool
has_region(const cx_node *node)
{
    for (const cx_node *child = node->first; child != NULL; child = child->next)
        if (has_region(child))
            return true;
    return node->region != NULL;
}

void
cx_rewrite(const cx_definition *definition, cx_compiler *c)
{
    cx_node *body = definition->body;

    if (body->is_rewritten)
        return;
    body->is_rewritten = true;
    /* Regions point at statements, so none may move once there is one. */
    if (definition->is_def && definition->random && !has_region(body)) {
        if (!definition->acyclic)
            return_early(body, NULL, c);
        if (cx_may_save(CX_SAVING_SINKING, c))
            cx_sink_hands(body, definition, c->ctx);
    }
    cx_find_regions(definition, c);
    /* What a limit cut short is done again. */
    body->is_rewritten = c->status == CX_OK;
}
