/* Finding each "hand - part" whose part was taken from that very hand.
 *
 * Two cards of one class may differ, so in general a difference needs every field. But a card of
 * the hand itself is sure to be there, and it is enough to take out one of its class. */
#include "model/compiler/compiler.h"

/* The statements around a node, from the innermost. */
typedef struct context {
    const cx_node *statement;
    const struct context *outer;
} context;

static bool
names(const cx_node *node, int variable)
{
    return node->kind == CX_NODE_NAME && node->variable == variable;
}

static bool
assigns(const cx_node *node, int a, int b)
{
    if (node->kind == CX_NODE_ASSIGN)
        return names(node->first, a) || names(node->first, b);
    if (node->kind == CX_NODE_FOR)
        for (const cx_node *name = cx_second(node->first); name != NULL; name = name->next)
            if (names(name, a) || names(name, b))
                return true;
    for (const cx_node *child = node->first; child != NULL; child = child->next)
        if (child->kind >= CX_NODE_BLOCK && assigns(child, a, b))
            return true;
    return false;
}

/* The value that the variable has here, if the hand has not changed since it was worked out. */
static const cx_node *
origin(int variable, int hand, const context *at)
{
    const cx_node *value = NULL, *outer = at->outer != NULL ? at->outer->statement : NULL;
    bool repeats = at->statement->kind == CX_NODE_WHILE || at->statement->kind == CX_NODE_FOR;

    if (outer == NULL || variable == hand || (repeats && assigns(at->statement, variable, hand)))
        return NULL;
    value = origin(variable, hand, at->outer);
    for (const cx_node *each = outer->first; outer->kind == CX_NODE_BLOCK && each != at->statement;
         each = each->next) {
        if (each->kind == CX_NODE_ASSIGN && each->symbol == '=' && each->count == 2 &&
            names(each->first, variable))
            value = each->last;
        else if (assigns(each, variable, hand))
            value = NULL;
    }
    return value;
}

static const cx_node *
meaning(const cx_node *node, int hand, const context *at)
{
    return node->kind == CX_NODE_NAME && node->variable >= 0 ? origin(node->variable, hand, at)
                                                             : node;
}

static bool
is_part(const cx_node *node, int hand, const context *at)
{
    const cx_node *loop;

    if (node->kind == CX_NODE_BAG && node->count == 1)
        return (node = meaning(node->first, hand, at)) != NULL &&
               cx_special_of(node) == CX_SPECIAL_UNIFORM && names(node->first, hand);
    if ((node = meaning(node, hand, at)) == NULL || node->kind != CX_NODE_COMPREHENSION)
        return false;
    loop = node->first;
    for (const cx_node *part = loop->next; part != node->last; part = part->next)
        if (part->kind != CX_NODE_IF_PART)
            return false;
    return loop->count == 2 && names(loop->first, hand) && names(node->last, loop->last->variable);
}

static void
mark(cx_node *node, const context *around, size_t size, cx_ctx *ctx)
{
    context own = {node, around};
    const context *at = around == NULL || node->kind >= CX_NODE_BLOCK ? &own : around;

    if ((node->kind == CX_NODE_ARITHMETIC || node->kind == CX_NODE_ASSIGN) && node->symbol == '-' &&
        node->count == 2 && node->first->kind == CX_NODE_NAME && node->first->variable >= 0)
        node->takes_part =
            cx_charge(size, ctx) == CX_OK && is_part(node->last, node->first->variable, at);
    for (cx_node *child = node->first; child != NULL; child = child->next)
        mark(child, at, size, ctx);
}

void
cx_mark_parts(cx_node *body, cx_ctx *ctx)
{
    mark(body, NULL, (body->end - body->start) / 4, ctx);
}
