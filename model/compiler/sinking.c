/* A hand that is named and then read once is drawn where it is read, so naming it costs nothing.
 *
 * The draw passes only code that always goes on, leaves its variables alone, and touches piles only
 * by drawing. Draws are exchangeable, so the law stays the same. */
#include "model/compiler/regions.h"

enum { DEEPEST_USE = 60, FARTHEST_USE = 12 };

typedef struct {
    const cx_node *value;
    int variable;
    cx_ctx *ctx;
} hand;

static size_t
count_mentions(const cx_node *node, int variable)
{
    size_t count = cx_is_variable(node, variable);

    for (const cx_node *child = node->first; child != NULL; child = child->next)
        count += count_mentions(child, variable);
    return count;
}

static bool
assigns_input(const cx_node *node, const cx_node *value)
{
    for (const cx_node *child = value->first; child != NULL; child = child->next)
        if (assigns_input(node, child))
            return true;
    return value->kind == CX_NODE_NAME && value->variable >= 0 && cx_assigns(node, value->variable);
}

static bool
may_leave(const cx_node *node)
{
    for (const cx_node *child = node->first; child != NULL; child = child->next)
        if (may_leave(child))
            return true;
    return node->kind == CX_NODE_RETURN || node->kind == CX_NODE_BREAK ||
           node->kind == CX_NODE_CONTINUE;
}

static bool
may_pass(const cx_node *node, const hand *h)
{
    return !may_leave(node) && !assigns_input(node, h->value) && cx_ignores_piles(node, h->ctx) &&
           (!node->random || cx_ignores_piles(h->value, h->ctx));
}

/* The children that run exactly once whenever the node does. */
static size_t
count_sure_children(const cx_node *node)
{
    switch (node->kind) {
    case CX_NODE_WHILE:
    case CX_NODE_BLOCK:
        return 0;
    case CX_NODE_COMPREHENSION:
    case CX_NODE_FOR_PART:
    case CX_NODE_AND:
    case CX_NODE_OR:
    case CX_NODE_CONDITIONAL:
    case CX_NODE_IF:
    case CX_NODE_FOR:
        return 1;
    default:
        return cx_is_query(node) ? 0 : node->count;
    }
}

/* Puts the value in place of its name, which lies within the node, if it may go there. */
static bool
substitute(cx_node *node, unsigned depth, const hand *h)
{
    cx_node old = *node, *child = node->first;
    size_t passed = 0;

    if (cx_is_variable(node, h->variable)) {
        *node = *h->value;
        node->next = old.next;
        node->position = old.position;
        node->label = old.label;
        return true;
    }
    for (; !cx_mentions(child, h->variable); child = child->next, passed++)
        if (!may_pass(child, h))
            return false;
    if (passed >= count_sure_children(node) || (node->kind == CX_NODE_ASSIGN && passed == 0) ||
        depth + h->value->depth > DEEPEST_USE || !substitute(child, depth + 1, h))
        return false;
    node->depth = FLINT_MAX(node->depth, child->depth + 1);
    node->random = true;
    return true;
}

static bool
draws_hand(const cx_node *node)
{
    for (const cx_node *child = node->first; child != NULL; child = child->next)
        if (child->random && draws_hand(child))
            return true;
    return cx_is_hand(node);
}

static bool
sink(const cx_node *assignment, const cx_definition *definition, cx_ctx *ctx)
{
    cx_node *use = assignment->next;
    hand h = {assignment->last, -1, ctx};

    if (assignment->kind != CX_NODE_ASSIGN || assignment->count != 2 || assignment->symbol != '=' ||
        (h.variable = assignment->first->variable) < (int)definition->parameter_count ||
        !draws_hand(h.value) || !cx_may_be_collection(h.value, definition) ||
        !cx_only_draws(h.value, ctx) || count_mentions(definition->body, h.variable) != 2)
        return false;
    for (int passed = 0; use != NULL && !cx_mentions(use, h.variable); use = use->next)
        if (passed++ == FARTHEST_USE || !may_pass(use, &h))
            return false;
    return use != NULL && substitute(use, 0, &h);
}

void
cx_sink_hands(cx_node *node, const cx_definition *definition, cx_ctx *ctx)
{
    for (cx_node **link = &node->first, *each; (each = *link) != NULL;) {
        if (sink(each, definition, ctx)) {
            *link = each->next;
            node->count--;
            continue;
        }
        if (each->kind >= CX_NODE_BLOCK)
            cx_sink_hands(each, definition, ctx);
        link = &each->next;
    }
}
