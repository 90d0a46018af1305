/* Variables, and merging what the two sides of a branch made of them. */
#include "model/diagrams/walker.h"

#include <string.h>

enum { DEEPEST_JOIN = 2000 };

typedef struct cx_join {
    cx_diagram condition;
    cx_cell sides[2];
    unsigned depth;
    bool is_made;
    cx_symbolic value;
    cx_diagram unset;
} join;

static size_t
cell_count(const cx_walker *w)
{
    return w->definition->variable_count + 1;
}

cx_cell *
cx_copy_cells(cx_walker *w)
{
    cx_ctx *ctx = w->forest.heap->ctx;
    cx_cell *copy = cx_goes_on(cx_charge(8 + cell_count(w), ctx), &w->forest)
                        ? cx_alloc(cell_count(w), sizeof *copy, ctx)
                        : NULL;

    if (copy == NULL)
        cx_stop(CX_FAILED, &w->forest);
    return copy == NULL ? NULL : memcpy(copy, w->cells, cell_count(w) * sizeof *copy);
}

void
cx_restore_cells(const cx_cell *copy, cx_walker *w)
{
    memcpy(w->cells, copy, cell_count(w) * sizeof *copy);
}

bool
cx_enter_arm(cx_arm *arm, cx_diagram condition, cx_walker *w)
{
    arm->other = NULL;
    if (cx_is_impossible(condition) ||
        (condition != CX_ALWAYS && (arm->other = cx_copy_cells(w)) == NULL))
        return false;
    if (arm->other != NULL)
        cx_push_guard(&arm->guard, condition, CX_WHERE_TRUE, w);
    return true;
}

void
cx_switch_arm(cx_arm *arm, cx_walker *w)
{
    for (size_t i = 0; i < cell_count(w); i++) {
        cx_cell own = w->cells[i];

        w->cells[i] = arm->other[i];
        arm->other[i] = own;
    }
    arm->guard.kind = CX_WHERE_FALSE;
    arm->guard.has_path = false;
}

static bool
is_void(cx_cell cell)
{
    return cell.join == NULL && cell.value.runs == NULL && cell.value.flat == CX_VOID;
}

static cx_cell
join_cells(cx_diagram condition, cx_cell a, cx_cell b, cx_walker *w)
{
    join *later;

    if (is_void(a) || is_void(b) || memcmp(&a, &b, sizeof a) == 0)
        return is_void(a) ? b : a;
    if ((later = cx_walker_alloc(1, sizeof *later, w)) == NULL)
        return a;
    *later = (join){
        .condition = condition,
        {a, b},
        1 + FLINT_MAX(a.join != NULL ? a.join->depth : 0, b.join != NULL ? b.join->depth : 0)};
    return (cx_cell){.join = later};
}

void
cx_leave_arm(cx_arm *arm, bool others_returned, cx_walker *w)
{
    if (arm->other == NULL)
        return;
    cx_pop_guard(w);
    for (size_t i = others_returned ? cell_count(w) - 1 : 0; i < cell_count(w); i++)
        w->cells[i] = arm->guard.kind == CX_WHERE_TRUE
                          ? join_cells(arm->guard.condition, w->cells[i], arm->other[i], w)
                          : join_cells(arm->guard.condition, arm->other[i], w->cells[i], w);
    cx_free(arm->other, w->forest.heap->ctx);
}

cx_symbolic
cx_read_cell(cx_diagram *unset, cx_cell cell, cx_walker *w)
{
    join *j = cell.join;
    cx_diagram unsets[2];
    cx_symbolic first;

    if (j == NULL) {
        bool is_unset =
            cx_is_fixed(cell.value, w) && cx_leaf_value(cell.value.flat, &w->forest) == CX_UNSET;

        *unset = is_unset ? CX_ALWAYS : CX_NEVER;
        return is_unset ? cx_flat(CX_VOID) : cell.value;
    }
    /* After a halt no join is kept, so each would be made again for every way to reach it. */
    if (!j->is_made && (j->depth > DEEPEST_JOIN || !cx_is_running(w))) {
        *unset = CX_VOID;
        return cx_decline(w);
    }
    if (!j->is_made) {
        first = cx_read_cell(unsets, j->sides[0], w);
        j->value = cx_merge(j->condition, first, cx_read_cell(unsets + 1, j->sides[1], w), w);
        j->unset = cx_if(j->condition, unsets[0], unsets[1], &w->forest);
        j->is_made = cx_is_running(w);
        j->depth = j->is_made ? 0 : j->depth;
    }
    *unset = j->unset;
    return j->value;
}

cx_symbolic
cx_read_variable(size_t index, cx_walker *w)
{
    cx_diagram unset;
    cx_symbolic value = cx_read_cell(&unset, w->cells[index], w);

    cx_rule_out(unset, w);
    return value;
}

static cx_item_run
merge_runs(const cx_item_run *a, const cx_item_run *b, const void *condition, cx_walker *w)
{
    cx_diagram copies = cx_if(*(const cx_diagram *)condition, a->copies, b->copies, &w->forest);
    cx_item_run whole = {.item = a->item, CX_VOID, a->origin != NULL ? a->origin : b->origin};

    if (a->origin == b->origin)
        return (cx_item_run){.item = a->item, copies, a->origin};
    if (a->origin != NULL && b->origin != NULL)
        whole.origin = cx_shared_whole(a->origin, b->origin);
    return cx_part_of(&whole, copies, w);
}

/* Runs that have the same copies keep their place. The rest of one list follows the other's. */
static cx_runs *
merge_lists(cx_diagram condition, const cx_runs *a, const cx_runs *b, cx_walker *w)
{
    cx_runs *list = cx_new_runs(false, w);
    cx_forest *f = &w->forest;
    size_t shared = 0;

    for (;
         shared < FLINT_MIN(a->count, b->count) && a->runs[shared].copies == b->runs[shared].copies;
         shared++)
        cx_append_run(list,
                      (cx_item_run){.item = cx_merge(condition, a->runs[shared].item,
                                                     b->runs[shared].item, w),
                                    a->runs[shared].copies},
                      w);
    for (const cx_item_run *run = a->runs + shared; run < a->runs + a->count; run++)
        cx_append_run(
            list, (cx_item_run){.item = run->item, cx_if(condition, run->copies, CX_NOUGHT, f)}, w);
    for (const cx_item_run *run = b->runs + shared; run < b->runs + b->count; run++)
        cx_append_run(
            list, (cx_item_run){.item = run->item, cx_if(condition, CX_NOUGHT, run->copies, f)}, w);
    list->doubt = cx_new_doubt((cx_doubt){.first = a->doubt, .second = b->doubt}, w);
    return list;
}

cx_symbolic
cx_merge(cx_diagram condition, cx_symbolic a, cx_symbolic b, cx_walker *w)
{
    cx_forest *f = &w->forest;
    cx_runs *x, *y, *merged;

    if (a.runs == NULL && b.runs == NULL)
        return (cx_symbolic){cx_if(condition, a.flat, b.flat, f), NULL,
                             a.source == b.source ? a.source : NULL};
    if (condition == CX_ALWAYS || a.runs == b.runs || (b.runs == NULL && b.flat == CX_VOID))
        return a;
    if (cx_is_impossible(condition) || (a.runs == NULL && a.flat == CX_VOID))
        return b;
    if ((x = cx_runs_of(a, w)) == NULL || (y = cx_runs_of(b, w)) == NULL ||
        x->is_bag != y->is_bag) {
        cx_diagram first = cx_flatten(a, w);

        return cx_flat(cx_if(condition, first, cx_flatten(b, w), f));
    }
    merged =
        x->is_bag ? cx_zip_bags(x, y, merge_runs, &condition, w) : merge_lists(condition, x, y, w);
    if (x->has_size && y->has_size)
        cx_set_size(merged, cx_if(condition, x->size, y->size, f));
    return cx_collected(merged, w);
}
