/* Walking statements. Each gives a diagram of how it ends, and what follows it runs only on the
 * paths that carry on. */
#include "model/diagrams/walker.h"
#include "model/files.h"

enum { DEEPEST_WALK = 400, FIRST_CHECKED_ROUND = 8 };

void
cx_bind_item(const cx_node *names, cx_symbolic item, cx_walker *w)
{
    cx_forest *f = &w->forest;
    int64_t count = 0;
    cx_runs *runs;

    if (names->next == NULL) {
        w->cells[names->variable] = (cx_cell){.value = item};
        return;
    }
    for (const cx_node *name = names; name != NULL; name = name->next)
        count++;
    if (item.runs == NULL)
        item.flat = cx_lift_instruction(CX_OP_CHECK_LENGTH, names,
                                        (cx_diagram[]){item.flat, cx_integer_leaf(count)}, 2, w);
    else if ((runs = cx_runs_of(item, w)) != NULL)
        cx_rule_out(runs->is_bag ? CX_ALWAYS
                                 : cx_is_related(CX_LESS | CX_GREATER, cx_size_of(runs, w),
                                                 cx_integer_leaf(count), f),
                    w);
    count = 0;
    for (const cx_node *name = names; name != NULL; name = name->next)
        w->cells[name->variable] =
            (cx_cell){.value = cx_index_into(item, cx_flat(cx_integer_leaf(count++)), w)};
}

/* The new value of the part of whole that the indices from this one on select. */
static cx_symbolic
walk_update(const cx_node *node, const cx_node *index, cx_symbolic whole, cx_walker *w)
{
    cx_symbolic operand = cx_walk(index, w), part;

    if (index == node->last)
        return node->symbol == '=' ? operand : cx_calculate(node->symbol, whole, operand, w);
    part = walk_update(node, index->next, cx_index_into(whole, operand, w), w);
    return cx_replace_in(whole, operand, part, w);
}

static void
walk_assignment(const cx_node *node, cx_walker *w)
{
    cx_symbolic value =
        node->symbol != '=' || node->count > 2 ? cx_walk(node->first, w) : cx_flat(CX_VOID);

    value = walk_update(node, cx_second(node), value, w);
    w->cells[node->first->variable] = (cx_cell){.value = value};
}

static cx_diagram
walk_if(const cx_node *node, cx_walker *w)
{
    cx_diagram condition = cx_as_condition(cx_walk(node->first, w), w), first, second;
    const cx_node *otherwise = cx_second(node)->next;
    cx_arm arm;

    if (condition == CX_NEVER)
        return otherwise != NULL ? cx_walk_statement(otherwise, w) : CX_NOUGHT;
    if (!cx_enter_arm(&arm, condition, w))
        return CX_VOID;
    first = cx_walk_statement(cx_second(node), w);
    if (condition == CX_ALWAYS)
        return first;
    cx_switch_arm(&arm, w);
    second = otherwise != NULL ? cx_walk_statement(otherwise, w) : CX_NOUGHT;
    cx_leave_arm(&arm, false, w);
    return cx_if(condition, first, second, &w->forest);
}

cx_diagram
cx_carries_on(cx_diagram ending, cx_walker *w)
{
    return cx_is_related(CX_EQUAL, ending, cx_integer_leaf(CX_CARRIES_ON), &w->forest);
}

static bool
only_returns(cx_diagram ending, const cx_walker *w)
{
    return cx_most(ending, &w->forest) <= CX_CARRIES_ON;
}

static cx_diagram
walk_block(const cx_node *node, cx_walker *w)
{
    cx_diagram ending = CX_NOUGHT, going = CX_ALWAYS;
    cx_arm arm;

    for (node = node->first; node != NULL && cx_enter_arm(&arm, going, w); node = node->next) {
        cx_diagram own = cx_walk_statement(node, w);

        cx_leave_arm(&arm, only_returns(ending, w), w);
        if (own != CX_NOUGHT) {
            ending = cx_if(going, own, ending, &w->forest);
            going = cx_carries_on(ending, w);
        }
    }
    return ending;
}

/* The paths that ended in this way now carry on. */
static cx_diagram
resume(cx_diagram ending, int way, cx_walker *w)
{
    return cx_if(cx_is_related(CX_EQUAL, ending, cx_integer_leaf(way), &w->forest), CX_NOUGHT,
                 ending, &w->forest);
}

cx_diagram
cx_walk_round(const cx_node *loop, cx_diagram condition, cx_walker *w)
{
    cx_diagram ending = CX_VOID;
    cx_arm arm;

    if (cx_enter_arm(&arm, condition, w)) {
        ending = resume(cx_walk_statement(loop->last, w), CX_CONTINUES, w);
        cx_leave_arm(&arm, false, w);
    }
    return cx_if(condition, ending, cx_integer_leaf(CX_BREAKS), &w->forest);
}

/* Paths that no deal can take may never leave the loop, so now and then the rest are counted. */
static cx_diagram
walk_while(const cx_node *loop, cx_walker *w)
{
    cx_diagram ending = CX_NOUGHT, going = CX_ALWAYS;
    uint64_t checked = FIRST_CHECKED_ROUND;
    cx_arm arm;

    if (loop->random)
        return cx_stop_loop(&ending, loop, NULL, w) ? resume(ending, CX_BREAKS, w)
                                                    : cx_decline(w).flat;
    for (uint64_t round = 1; cx_enter_arm(&arm, going, w); round++) {
        cx_diagram own = cx_walk_round(loop, cx_as_condition(cx_walk(loop->first, w), w), w);

        cx_leave_arm(&arm, only_returns(ending, w), w);
        ending = cx_if(going, own, ending, &w->forest);
        going = own == CX_VOID ? CX_NEVER : cx_carries_on(ending, w);
        if (round == checked && !cx_may_hold(going, w))
            break;
        checked += round == checked ? checked / 2 : 0;
    }
    return resume(ending, CX_BREAKS, w);
}

static cx_diagram
walk_each(const cx_node *loop, const cx_runs *units, const cx_runs *source, cx_walker *w)
{
    cx_diagram ending = CX_NOUGHT, going = CX_ALWAYS;
    cx_forest *f = &w->forest;

    for (size_t i = 0; i < units->count && !cx_is_impossible(going); i++) {
        cx_diagram is_there = cx_is_positive(units->runs[i].copies, f), own;
        cx_diagram condition = cx_both(going, is_there, f);
        cx_arm arm;

        if (!cx_enter_arm(&arm, condition, w))
            continue;
        cx_bind_item(cx_second(loop->first), cx_picked_from(units->runs[i].item, source), w);
        own = resume(cx_walk_statement(loop->last, w), CX_CONTINUES, w);
        cx_leave_arm(&arm, is_there == CX_ALWAYS && only_returns(ending, w), w);
        if (own != CX_NOUGHT) {
            ending = cx_if(condition, own, ending, f);
            going = cx_carries_on(ending, w);
        }
    }
    return ending;
}

/* The condition of a body that is one if, unless a skipped round would leave a trace, or a round
 * might change what the condition says of a later item. */
static const cx_node *
filter_of(const cx_node *loop, cx_walker *w)
{
    const cx_node *only = loop->last->first;

    if (loop->last->count != 1 || only->kind != CX_NODE_IF || only->count != 2 ||
        cx_outlives_round(loop, cx_second(loop->first)->variable, w->definition))
        return NULL;
    for (int variable = 0; variable < (int)w->definition->variable_count; variable++)
        if (cx_assigns(only, variable) && cx_mentions(only->first, variable))
            return NULL;
    return only->first;
}

static cx_diagram
walk_for(const cx_node *loop, cx_walker *w)
{
    cx_runs *runs = cx_walk_collection(loop->first, filter_of(loop, w), w);
    bool repeats = false;
    cx_diagram ending;

    if (runs != NULL && cx_search_loop(&ending, loop, runs, w))
        return ending;
    if (runs == NULL || cx_runs_of((cx_symbolic){.flat = CX_VOID, runs}, w) == NULL)
        return CX_VOID;
    if (cx_reduce_loop(loop, runs, w) || cx_scan_draws(loop, runs, w))
        return CX_NOUGHT;
    if (cx_stop_loop(&ending, loop, runs, w))
        return resume(ending, CX_BREAKS, w);
    for (size_t i = 0; i < runs->count; i++)
        repeats = repeats || cx_most_copies(runs->runs[i].copies, w) > 1;
    if ((!repeats && cx_is_in_order(runs, w)) || !cx_scan_loop(&ending, loop, runs, w)) {
        cx_require_order(runs, w);
        ending = walk_each(loop, repeats ? cx_by_position(runs, w) : runs, runs, w);
    }
    return resume(ending, CX_BREAKS, w);
}

static bool
is_exit_of(const cx_node *exit, const cx_node *node)
{
    if (exit->kind == CX_NODE_BREAK && (node->kind == CX_NODE_FOR || node->kind == CX_NODE_WHILE))
        return false;
    for (const cx_node *child = node->first; child != NULL; child = child->next)
        if (child->kind >= CX_NODE_BLOCK && is_exit_of(exit, child))
            return true;
    return node == exit;
}

static cx_diagram
leave_with(cx_symbolic result, cx_walker *w)
{
    for (size_t i = 0; i < w->definition->variable_count; i++)
        w->cells[i] = (cx_cell){.value = cx_flat(CX_VOID)};
    w->cells[w->definition->variable_count] = (cx_cell){.value = result};
    return cx_integer_leaf(CX_RETURNS);
}

static cx_diagram
walk_statement(const cx_node *node, cx_walker *w)
{
    switch (node->kind) {
    case CX_NODE_BLOCK:
        return walk_block(node, w);
    case CX_NODE_IF:
        return walk_if(node, w);
    case CX_NODE_WHILE:
        return walk_while(node, w);
    case CX_NODE_FOR:
        return walk_for(node, w);
    case CX_NODE_CONTINUE:
        return cx_integer_leaf(CX_CONTINUES);
    case CX_NODE_BREAK:
    case CX_NODE_RETURN:
        if (w->replay != NULL && w->replay->rehearsed != NULL &&
            is_exit_of(node, w->replay->rehearsed))
            return leave_with(cx_flat(CX_VOID), w);
        return node->kind == CX_NODE_BREAK ? cx_integer_leaf(CX_BREAKS)
                                           : leave_with(cx_walk(node->first, w), w);
    case CX_NODE_ASSIGN:
        walk_assignment(node, w);
        break;
    case CX_NODE_OBSERVE:
        cx_observe(cx_as_condition(cx_walk(node->first, w), w), w);
        break;
    default:
        if (node->builtin != NULL)
            cx_walk(node, w);
        else
            cx_walk_call(node, false, w);
    }
    return cx_integer_leaf(CX_CARRIES_ON);
}

cx_diagram
cx_walk_statement(const cx_node *node, cx_walker *w)
{
    const cx_node *outer = w->site;
    cx_diagram ending;

    if (!cx_goes_on(cx_charge(6, w->forest.heap->ctx), &w->forest) || w->depth > DEEPEST_WALK)
        return cx_decline(w).flat;
    w->site = cx_is_standard(node->place.source) ? outer : node;
    w->depth++;
    ending = walk_statement(node, w);
    w->depth--;
    w->site = outer;
    return cx_is_running(w) ? ending : CX_VOID;
}
