/* A for statement that only looks for an item: each round leaves no trace, or returns one and the
 * same literal. Neither the order of the items nor their copies can matter, unless some round
 * fails. */
#include "model/diagrams/walker.h"

/* Sets *found to the literal. A break of the loop itself would make the order matter. */
static bool
only_returns(cx_ref *found, const cx_node *node, bool is_nested)
{
    bool is_loop = node->kind == CX_NODE_FOR || node->kind == CX_NODE_WHILE;

    if (node->kind == CX_NODE_RETURN) {
        if (node->first->kind != CX_NODE_LITERAL ||
            (*found != CX_NONE && *found != node->first->value))
            return false;
        *found = node->first->value;
    }
    for (const cx_node *child = node->first; child != NULL; child = child->next)
        if (child->kind >= CX_NODE_BLOCK && !only_returns(found, child, is_nested || is_loop))
            return false;
    return node->kind != CX_NODE_BREAK || is_nested;
}

static cx_ref
find_result(const cx_node *loop, const cx_definition *definition)
{
    cx_ref found = CX_NONE;

    if (loop->last->random || !only_returns(&found, loop->last, false) || found == CX_NONE)
        return CX_NONE;
    for (int variable = 0; variable < (int)definition->variable_count; variable++)
        if (cx_assigns(loop, variable) && cx_outlives_round(loop, variable, definition))
            return CX_NONE;
    return found;
}

bool
cx_search_loop(cx_diagram *ending, const cx_node *loop, const cx_runs *runs, cx_walker *w)
{
    cx_ref result = find_result(loop, w->definition);
    cx_forest *f = &w->forest;
    cx_runs *finds = cx_new_runs(false, w);
    cx_diagram is_found;
    cx_cell *cells;
    cx_arm arm;

    if (result == CX_NONE || (runs->blurred == CX_NONE && !runs->is_bag && runs->doubt == NULL) ||
        (cells = cx_copy_cells(w)) == NULL)
        return false;
    for (const cx_item_run *run = runs->runs; run < runs->runs + runs->count; run++) {
        cx_guard guard;

        cx_push_guard(&guard, run->copies, CX_WHERE_POSITIVE, w);
        cx_bind_item(cx_second(loop->first), cx_picked_from(run->item, runs), w);
        is_found = cx_is_related(CX_LESS, cx_walk_statement(loop->last, w), CX_NOUGHT, f);
        cx_pop_guard(w);
        cx_restore_cells(cells, w);
        cx_append_run(finds, (cx_item_run){.item = cx_flat(is_found), run->copies}, w);
    }
    cx_free(cells, f->heap->ctx);
    /* The true order may return before it meets this error. */
    if (cx_overlook_error(w))
        return false;
    is_found = cx_truth_of(NULL, finds, false, w);
    if (cx_enter_arm(&arm, is_found, w)) {
        w->cells[w->definition->variable_count] = (cx_cell){.value = cx_flat(cx_leaf(result, f))};
        cx_leave_arm(&arm, false, w);
    }
    *ending = cx_if(is_found, cx_integer_leaf(CX_RETURNS), CX_NOUGHT, f);
    return true;
}
