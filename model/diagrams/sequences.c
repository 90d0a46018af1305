/* Runs in order: indices, slices and ends. Each counts copies from one end of the collection, and
 * from the end that the variables' order favours if it has the choice. */
#include "model/diagrams/walker.h"
#include "model/values/lump.h"

enum { FEW_RUNS = 4 };

cx_doubt *
cx_new_doubt(cx_doubt doubt, cx_walker *w)
{
    cx_doubt *kept;

    if (doubt.bag == NULL && doubt.loop == NULL &&
        (doubt.first == NULL || doubt.second == NULL || doubt.first == doubt.second))
        return doubt.first != NULL ? doubt.first : doubt.second;
    if ((kept = cx_walker_alloc(1, sizeof *kept, w)) != NULL)
        *kept = doubt;
    return kept;
}

cx_doubt *
cx_doubt_of(const cx_runs *runs, cx_walker *w)
{
    for (size_t i = 0; runs->is_bag && runs->count > 1 && i < runs->count; i++)
        if (cx_flags_of(cx_leaf_value(runs->runs[i].item.flat, &w->forest)) != 0)
            return cx_new_doubt((cx_doubt){.bag = runs}, w);
    return runs->doubt;
}

void
cx_unroll(const cx_node *loop, cx_walker *w)
{
    cx_ref key = cx_handle(loop);
    size_t row;

    if (cx_is_running(w) &&
        cx_goes_on(cx_dict_add(&row, &w->task->unrolled, &key, w->forest.heap), &w->forest))
        cx_stop(CX_RESTARTING, &w->forest);
}

static bool
may_be_above(const cx_item_run *a, const cx_item_run *b, cx_forest *f)
{
    cx_ref top = cx_extreme_case(cx_leaf_value(a->item.flat, f), 1, f->heap);
    cx_ref bottom = cx_extreme_case(cx_leaf_value(b->item.flat, f), -1, f->heap);
    int order = 0;

    if (top == CX_NONE || bottom == CX_NONE || cx_compare(&order, top, bottom, f->heap) != CX_OK)
        cx_stop(f->heap->ctx->status == CX_EDOMAIN ? CX_UNSUITED : CX_FAILED, f);
    return order > 0;
}

/* Lumps whose ranges overlap are in no order, unless they never come together. */
static bool
is_sorted(const cx_runs *bag, cx_walker *w)
{
    const cx_item_run *end = bag->runs + bag->count;
    cx_forest *f = &w->forest;

    for (const cx_item_run *a = bag->runs; a < end; a++)
        for (const cx_item_run *b = a + 1; b < end; b++)
            if (!cx_goes_on(cx_charge(8, f->heap->ctx), f) ||
                (may_be_above(a, b, f) && cx_both(cx_is_positive(a->copies, f),
                                                  cx_is_positive(b->copies, f), f) != CX_NEVER))
                return false;
    return true;
}

/* The first doubt that has grounds, or NULL. Those before it are cleared. */
static const cx_doubt *
find_grounds(cx_doubt *doubt, cx_walker *w)
{
    for (cx_doubt *next; doubt != NULL; doubt = next) {
        const cx_doubt *found =
            doubt->loop != NULL || (doubt->bag != NULL && !is_sorted(doubt->bag, w))
                ? doubt
                : find_grounds(doubt->second, w);

        if (found != NULL)
            return found;
        next = doubt->first;
        *doubt = (cx_doubt){.first = next};
    }
    return NULL;
}

bool
cx_is_in_order(const cx_runs *runs, cx_walker *w)
{
    return find_grounds(cx_doubt_of(runs, w), w) == NULL;
}

void
cx_require_order(const cx_runs *runs, cx_walker *w)
{
    const cx_doubt *doubt = find_grounds(cx_doubt_of(runs, w), w);
    cx_ref items;

    if (doubt != NULL && doubt->loop != NULL)
        cx_unroll(doubt->loop, w);
    else if (doubt != NULL && (items = cx_fullest_bag(doubt->bag, 1, w)) != CX_NONE)
        cx_leaf(cx_request_order(items, w->forest.heap), &w->forest);
}

static const cx_item_run *
run_at(const cx_runs *runs, size_t index, bool from_last)
{
    return runs->runs + (from_last ? runs->count - 1 - index : index);
}

cx_runs *
cx_as_list(const cx_runs *runs, bool backwards, cx_walker *w)
{
    cx_runs *list = cx_new_runs(false, w);

    for (size_t i = 0; i < runs->count; i++)
        cx_append_run(list, *run_at(runs, i, backwards), w);
    list->doubt = cx_doubt_of(runs, w);
    if (runs->has_size)
        cx_set_size(list, runs->size);
    return list;
}

cx_runs *
cx_join_runs(cx_runs *a, cx_runs *b, cx_walker *w)
{
    cx_runs *list = cx_new_runs(false, w);

    /* The same cards may now come twice. */
    for (size_t i = 0; i < a->count + b->count; i++) {
        const cx_item_run *run = i < a->count ? a->runs + i : b->runs + i - a->count;

        cx_append_run(list, (cx_item_run){.item = run->item, run->copies}, w);
    }
    list->doubt = cx_new_doubt((cx_doubt){.first = a->doubt, .second = b->doubt}, w);
    if (a->has_size && b->has_size)
        cx_set_size(list, cx_plus(a->size, b->size, &w->forest));
    return list;
}

/* The rank of the last variable that decides the copies, or 0. */
static uint64_t
rank_of(const cx_item_run *run, const cx_forest *f)
{
    size_t variable = cx_vertex_of(run->copies, f)->deepest;

    return variable == CX_NO_VARIABLE ? 0 : f->variables[variable].rank;
}

/* The runs whose variables come after those of the run before, or else before them. */
static size_t
count_steps(const cx_runs *runs, bool forwards, const cx_forest *f)
{
    size_t steps = 0;

    for (size_t i = 1; i < runs->count; i++) {
        uint64_t before = rank_of(runs->runs + i - 1, f), after = rank_of(runs->runs + i, f);

        steps += before != 0 && after != 0 && (forwards ? after > before : after < before);
    }
    return steps;
}

/* Whether to count from the last run. Only a known size allows a choice. */
static bool
favours_last(const cx_runs *runs, bool otherwise, const cx_forest *f)
{
    size_t forwards = count_steps(runs, true, f), backwards = count_steps(runs, false, f);

    return forwards == backwards ? otherwise : backwards > forwards;
}

static bool
has_known_size(const cx_runs *runs)
{
    return runs->has_size && cx_is_integer_leaf(runs->size);
}

void
cx_check_layout(const cx_runs *runs, cx_walker *w)
{
    if (count_steps(runs, true, &w->forest) > FEW_RUNS &&
        count_steps(runs, false, &w->forest) > FEW_RUNS)
        cx_follow_reading(w);
}

/* Counting against the variables' order would have to remember the items on the way. */
static void
check_direction(const cx_runs *runs, bool from_last, cx_walker *w)
{
    cx_check_layout(runs, w);
    if (runs->count > FEW_RUNS && favours_last(runs, from_last, &w->forest) != from_last)
        cx_start_from_end(runs, from_last, w);
}

/* The copies that each run gives to this many items from one end. NULL means a halt. */
static cx_diagram *
take_copies(const cx_runs *runs, cx_diagram count, bool from_last, cx_walker *w)
{
    cx_diagram *taken = cx_walker_alloc(runs->count, sizeof *taken, w), room = count;
    cx_diagram most = cx_leaf(cx_small(cx_most_copies(count, w)), &w->forest);
    cx_forest *f = &w->forest;

    check_direction(runs, from_last, w);
    for (size_t i = 0; taken != NULL && i < runs->count && room != CX_NOUGHT; i++) {
        const cx_item_run *run = run_at(runs, i, from_last);
        cx_diagram copies = cx_lesser(run->copies, most, f);

        taken[run - runs->runs] = cx_lesser(room, copies, f);
        room = cx_minus(room, taken[run - runs->runs], f);
    }
    return taken;
}

static cx_diagram *
copies_at_end(cx_runs *runs, cx_diagram count, bool from_last, cx_walker *w)
{
    cx_forest *f = &w->forest;
    cx_diagram *taken;

    if (!has_known_size(runs) || (favours_last(runs, from_last, f) == from_last &&
                                  cx_is_related(CX_LESS, count, runs->size, f) != CX_NEVER))
        return take_copies(runs, count, from_last, w);
    taken =
        take_copies(runs, cx_greater(cx_minus(runs->size, count, f), CX_NOUGHT, f), !from_last, w);
    for (size_t i = 0; taken != NULL && i < runs->count; i++)
        taken[i] = cx_minus(runs->runs[i].copies, taken[i], f);
    return taken;
}

cx_runs *
cx_end_of_runs(cx_runs *runs, cx_diagram count, bool from_last, cx_walker *w)
{
    const cx_diagram *taken = copies_at_end(runs, count, from_last, w);
    cx_runs *end = cx_new_runs(runs->is_bag, w);

    for (size_t i = 0; taken != NULL && i < runs->count; i++)
        cx_append_run(end, cx_part_of(runs->runs + i, taken[i], w), w);
    if (runs->has_size)
        cx_set_size(end, cx_lesser(runs->size, count, &w->forest));
    return end;
}

/* An end of CX_VOID is that of the list. */
cx_runs *
cx_slice_runs(cx_runs *runs, cx_diagram start, cx_diagram end, cx_walker *w)
{
    cx_runs *head = end == CX_VOID ? runs : cx_end_of_runs(runs, end, false, w);
    const cx_diagram *skipped = copies_at_end(head, start, false, w);
    cx_runs *slice = cx_new_runs(false, w);
    cx_forest *f = &w->forest;

    for (size_t i = 0; skipped != NULL && i < head->count; i++)
        cx_append_run(
            slice, cx_part_of(head->runs + i, cx_minus(head->runs[i].copies, skipped[i], f), w), w);
    if (head->has_size)
        cx_set_size(slice, cx_greater(cx_minus(head->size, start, f), CX_NOUGHT, f));
    return slice;
}

/* The item that has this many before it, counted from one end. */
static cx_symbolic
find_item(const cx_runs *runs, cx_diagram before, bool from_last, cx_walker *w)
{
    cx_diagram *is_found = cx_walker_alloc(runs->count, sizeof *is_found, w);
    cx_forest *f = &w->forest;
    cx_diagram room = cx_plus(before, cx_integer_leaf(1), f);
    cx_diagram most = cx_leaf(cx_small(cx_most_copies(room, w)), f);
    cx_symbolic item;
    size_t last = 0;

    if (is_found == NULL || runs->count == 0)
        return cx_flat(CX_VOID);
    check_direction(runs, from_last, w);
    for (; last + 1 < runs->count; last++) {
        room = cx_minus(room, cx_lesser(run_at(runs, last, from_last)->copies, most, f), f);
        if ((is_found[last] = cx_is_related(CX_LESS | CX_EQUAL, room, CX_NOUGHT, f)) == CX_ALWAYS)
            break;
    }
    for (item = run_at(runs, last, from_last)->item; last-- > 0;)
        item = cx_merge(is_found[last], run_at(runs, last, from_last)->item, item, w);
    return item;
}

/* The index is in range, and may count from the end. */
cx_symbolic
cx_item_of_runs(cx_runs *runs, cx_diagram index, cx_walker *w)
{
    cx_forest *f = &w->forest;
    cx_diagram is_negative = cx_is_related(CX_LESS, index, CX_NOUGHT, f), last;

    if (is_negative == CX_ALWAYS && !has_known_size(runs))
        return find_item(runs, cx_minus(cx_integer_leaf(-1), index, f), true, w);
    if (is_negative != CX_NEVER)
        index = cx_if(is_negative, cx_plus(index, cx_size_of(runs, w), f), index, f);
    if (!has_known_size(runs))
        return find_item(runs, index, false, w);
    last = cx_shifted(runs->size, -1);
    if (favours_last(runs, 2 * cx_most_copies(index, w) > cx_offset_of(last), f))
        return find_item(runs, cx_minus(last, index, f), true, w);
    return find_item(runs, index, false, w);
}

cx_runs *
cx_by_position(cx_runs *runs, cx_walker *w)
{
    cx_diagram size = cx_size_of(runs, w), one = cx_integer_leaf(1), is_there = CX_ALWAYS;
    cx_runs *list = cx_new_runs(false, w);
    cx_forest *f = &w->forest;
    size_t fixed = 0;

    for (; fixed < runs->count && cx_is_integer_leaf(runs->runs[fixed].copies); fixed++)
        for (int64_t i = cx_offset_of(runs->runs[fixed].copies); i > 0 && cx_is_running(w); i--)
            cx_append_run(list, (cx_item_run){.item = runs->runs[fixed].item, one}, w);
    for (int64_t i = (int64_t)list->count; fixed < runs->count && !cx_is_impossible(is_there); i++)
        if (!cx_is_impossible(is_there = cx_is_related(CX_GREATER, size, cx_integer_leaf(i), f)))
            cx_append_run(list,
                          (cx_item_run){.item = cx_item_of_runs(runs, cx_integer_leaf(i), w),
                                        cx_if(is_there, one, CX_NOUGHT, f)},
                          w);
    list->doubt = cx_doubt_of(runs, w);
    cx_set_size(list, size);
    return list;
}
