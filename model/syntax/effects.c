/* Which definitions and nodes draw, put cards back, or recur. */
#include "model/syntax/tree.h"

typedef struct {
    bool random, mutates, acyclic;
    uint64_t nodes;
} effects;

static bool
is_chance(const cx_node *node)
{
    cx_special special = cx_special_of(node);

    return node->kind == CX_NODE_OBSERVE ||
           (special >= CX_SPECIAL_DRAW && special < CX_SPECIAL_P) ||
           (node->kind == CX_NODE_CALL && node->definition != NULL && node->definition->random);
}

/* A query keeps the effects of its first argument to itself. */
static void
visit(cx_node *node, bool hidden, effects *found)
{
    const cx_definition *callee = node->kind == CX_NODE_CALL ? node->definition : NULL;

    found->nodes++;
    node->random = is_chance(node);
    for (cx_node *child = node->first; child != NULL; child = child->next) {
        bool private = cx_is_query(node) && child->position == 0;

        visit(child, hidden || private, found);
        node->random = node->random || (child->random && !private);
    }
    found->acyclic = found->acyclic && (callee == NULL || callee->acyclic);
    if (hidden)
        return;
    found->random = found->random || node->random;
    found->mutates = found->mutates || cx_special_of(node) == CX_SPECIAL_PUT_BACK ||
                     (callee != NULL && callee->mutates);
}

/* Each property starts false and can only become true, so the sweeps reach the least solution. */
cx_status
cx_find_effects(cx_definition *definitions, cx_ctx *ctx)
{
    for (bool changed = true; changed;) {
        changed = false;
        for (cx_definition *each = definitions; each != NULL; each = each->next) {
            effects found = {.acyclic = true};
            cx_status status;

            visit(each->body, false, &found);
            if ((status = cx_charge(2 * found.nodes, ctx)) != CX_OK)
                return status;
            changed = changed || found.random != each->random || found.mutates != each->mutates ||
                      found.acyclic != each->acyclic;
            each->random = found.random;
            each->mutates = found.mutates;
            each->acyclic = found.acyclic;
        }
    }
    return CX_OK;
}

cx_status
cx_check_not_random(const cx_definition *definition, cx_ctx *ctx)
{
    const cx_node *node = definition->body;

    if (!definition->random)
        return CX_OK;
    while (!is_chance(node)) {
        const cx_node *parent = node;

        for (node = node->first; !node->random || (cx_is_query(parent) && node->position == 0);)
            node = node->next;
    }
    return cx_fail_at(ctx, CX_EINPUT, node->place,
                      "'%s' is random, but %s is not; put it inside P, E, Var or quantile",
                      node->name, definition->is_constant ? "a constant" : "a clause or a range");
}
