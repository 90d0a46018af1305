/* A loop that searches a hand, and draws only once it has found its card, is a search that does not
 * draw. So it can be tried in every order, and needs no state for each round. */
#include "model/compiler/compiler.h"

static bool
has_continue(const cx_node *node)
{
    for (const cx_node *child = node->first; child != NULL; child = child->next)
        if (has_continue(child))
            return true;
    return node->kind == CX_NODE_CONTINUE;
}

bool
cx_always_leaves(const cx_node *statement)
{
    for (; statement != NULL && !has_continue(statement); statement = statement->next)
        if (statement->kind == CX_NODE_BREAK || statement->kind == CX_NODE_RETURN)
            return true;
    return false;
}

static bool
find_in(cx_endings *endings, const cx_node *node, cx_compiler *c)
{
    if (!node->random)
        return true;
    if (node->kind == CX_NODE_IF)
        return !node->first->random && find_in(endings, cx_second(node), c) &&
               (node->count == 2 || find_in(endings, node->last, c));
    if (node->kind != CX_NODE_BLOCK)
        return false;
    for (const cx_node *statement = node->first; statement != NULL; statement = statement->next) {
        if (statement->random && cx_always_leaves(statement) && endings->count < CX_MOST_ENDINGS) {
            endings->firsts[endings->count] = statement;
            endings->labels[endings->count++] = cx_new_label(c);
            return true;
        }
        if (!find_in(endings, statement, c))
            return false;
    }
    return true;
}

/* A range or a constant is in order already, and its rounds gain by merging their states. */
bool
cx_find_endings(cx_endings *res, const cx_node *loop, cx_compiler *c)
{
    const cx_node *items = loop->first->first;

    res->count = 0;
    return cx_may_save(CX_SAVING_ENDINGS, c) && loop->last->random &&
           items->kind != CX_NODE_RANGE &&
           (items->random || cx_free_variables(items, true, c->scope->definition, c).count > 0) &&
           find_in(res, loop->last, c);
}
