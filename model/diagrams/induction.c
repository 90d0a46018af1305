/* What an induction over a hand needs: a value for one more copy, and whether two values differ. */
#include "model/diagrams/walker.h"

cx_symbolic
cx_for_one_more(cx_symbolic value, size_t variable, cx_walker *w)
{
    const cx_runs *runs = value.runs != NULL ? cx_runs_of(value, w) : NULL;
    cx_forest *f = &w->forest;
    cx_runs *moved;

    if (runs == NULL)
        return cx_flat(cx_with_one_more(value.flat, variable, f));
    moved = cx_new_runs(runs->is_bag, w);
    for (const cx_item_run *run = runs->runs; run < runs->runs + runs->count; run++)
        cx_append_run(moved,
                      (cx_item_run){.item = cx_for_one_more(run->item, variable, w),
                                    cx_with_one_more(run->copies, variable, f)},
                      w);
    if (runs->has_size)
        cx_set_size(moved, cx_with_one_more(runs->size, variable, f));
    moved->doubt = runs->doubt;
    return (cx_symbolic){.flat = CX_VOID, moved};
}

static cx_ref
compare_words(const cx_ref *values, const void *data, cx_heap *heap)
{
    (void)data;
    (void)heap;
    return cx_boolean(values[0] != values[1]);
}

static bool
may_words_differ(cx_diagram a, cx_diagram b, cx_diagram condition, cx_walker *w)
{
    cx_forest *f = &w->forest;
    cx_diagram differ;

    if (a == b || a == CX_VOID || b == CX_VOID)
        return a != b;
    differ = cx_is_integral(a, f) && cx_is_integral(b, f)
                 ? cx_is_related(CX_LESS | CX_GREATER, a, b, f)
                 : cx_map_leaves(compare_words, NULL, (cx_diagram[]){a, b}, 2, f);
    return cx_may_hold(cx_both(condition, differ, f), w);
}

typedef struct {
    cx_diagram condition;
    bool *may_differ;
} comparison;

static cx_item_run
compare_copies(const cx_item_run *a, const cx_item_run *b, const void *data, cx_walker *w)
{
    const comparison *c = data;

    *c->may_differ = *c->may_differ || may_words_differ(a->copies, b->copies, c->condition, w);
    return (cx_item_run){.copies = CX_NOUGHT};
}

bool
cx_may_differ(cx_symbolic a, cx_symbolic b, cx_diagram condition, cx_walker *w)
{
    bool may_differ = false;
    cx_runs *x, *y;

    if (cx_is_impossible(condition))
        return false;
    if (a.runs == NULL && b.runs == NULL)
        return may_words_differ(a.flat, b.flat, condition, w);
    if ((x = cx_runs_of(a, w)) == NULL || (y = cx_runs_of(b, w)) == NULL || x->is_bag != y->is_bag)
        return true;
    if (x->is_bag) {
        cx_zip_bags(x, y, compare_copies, &(comparison){condition, &may_differ}, w);
        return may_differ;
    }
    if (!cx_is_in_order(x, w) || !cx_is_in_order(y, w))
        return true;
    x = cx_by_position(x, w);
    y = cx_by_position(y, w);
    may_differ = may_words_differ(x->size, y->size, condition, w);
    for (size_t i = 0; i < FLINT_MIN(x->count, y->count) && !may_differ; i++)
        may_differ = cx_may_differ(
            x->runs[i].item, y->runs[i].item,
            cx_both(condition, cx_is_positive(x->runs[i].copies, &w->forest), &w->forest), w);
    return may_differ;
}
