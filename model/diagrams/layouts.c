/* Where a new hand's variables go. */
#include "model/diagrams/walker.h"
#include "model/values/lump.h"

/* At first, hands are interleaved unless they pass both. */
enum { MOST_INTERLEAVED_HANDS = 2, MOST_WAYS_LEFT = 400 };

/* Hands that are compared want to be interleaved, but the work multiplies with each. */
int
cx_choose_track(const cx_stock *stock, int64_t size, cx_walker *w)
{
    cx_symbolic_task *task = w->task;

    if (stock->track > 0)
        return stock->track;
    if (stock->slot == CX_UNSET && size == 1)
        return stock->track < 0 ? -++w->tracks : ++w->tracks;
    w->has_free_hands = w->has_free_hands || w->experiment->free_hands > 0;
    w->experiment->ways_left = cx_saturating_mul(w->experiment->ways_left, (uint64_t)size + 1);
    if (++w->experiment->free_hands > MOST_INTERLEAVED_HANDS &&
        w->experiment->ways_left > MOST_WAYS_LEFT && !task->keeps_layout &&
        task->layout != CX_APART) {
        task->layout = CX_APART;
        cx_stop(CX_RESTARTING, &w->forest);
    }
    return task->layout == CX_APART ? ++w->tracks : w->experiment->track;
}

/* The value of a field that all members of the item share, or CX_NONE. */
static cx_ref
shared_field(cx_ref item, cx_ref name, cx_heap *heap)
{
    cx_ref value = cx_field(item, name, heap);

    heap->need = CX_NEED_NOTHING;
    return value == CX_NONE || cx_flags_of(value) != 0 ? CX_NONE : value;
}

/* Fills the rows with each item's field and index, ascending. Returns how many values the field
 * has, or 0 if some item lacks one. */
static size_t
sort_by_field(cx_ref *rows, const cx_stock *stock, cx_ref name, cx_heap *heap)
{
    size_t kinds = cx_stock_kinds(stock), values = 1;

    for (size_t i = 0; i < kinds; i++) {
        if ((rows[2 * i] = shared_field(cx_items(stock->deck)[1 + 2 * i], name, heap)) == CX_NONE)
            return 0;
        rows[2 * i + 1] = i;
    }
    if (cx_sort_rows(rows, kinds, 2, heap) != CX_OK)
        return 0;
    for (size_t i = 1; i < kinds; i++)
        values += rows[2 * i] != rows[2 * i - 2];
    return values;
}

/* The rows for the field that has the most values, or NULL. Unless there is a direction, only one
 * that groups several classes will do. */
static const cx_ref *
group_by_field(const cx_stock *stock, int direction, cx_walker *w)
{
    size_t kinds = cx_stock_kinds(stock), most = 1;
    cx_ref card = cx_sample(cx_items(stock->deck)[1]), best = CX_NONE, *rows;

    if (cx_kind_of(card) != CX_KIND_CARD ||
        (rows = cx_walker_alloc(kinds, 2 * sizeof *rows, w)) == NULL)
        return NULL;
    for (const cx_ref *name = cx_items(card); name < cx_items(card) + cx_length(card); name += 2) {
        size_t values = sort_by_field(rows, stock, *name, w->forest.heap);

        if (values > most && (values < kinds || direction != 0)) {
            most = values;
            best = *name;
        }
    }
    return best != CX_NONE && sort_by_field(rows, stock, best, w->forest.heap) > 0 ? rows : NULL;
}

void
cx_lay_out_hand(size_t hand, cx_walker *w)
{
    cx_forest *f = &w->forest;
    int direction = w->task->direction;
    const cx_stock *stock;
    const cx_ref *rows;

    if (!cx_is_running(w) || w->task->layout == CX_AS_READ)
        return;
    /* An open hand is read in whatever order it is given. */
    direction = direction == 0 && f->hands[hand].is_open ? 1 : direction;
    stock = f->stocks + f->hands[hand].stock;
    if ((rows = group_by_field(stock, direction, w)) == NULL && direction == 0)
        return;
    for (size_t i = 0, kinds = cx_stock_kinds(stock); i < kinds; i++) {
        size_t place = direction < 0 ? kinds - 1 - i : i;

        cx_place_variable(
            f->hands[hand].first_variable + (rows != NULL ? rows[2 * place + 1] : place), f);
    }
}

void
cx_start_from_end(const cx_runs *runs, bool from_last, cx_walker *w)
{
    cx_symbolic first = runs->runs[0].item, last = runs->runs[runs->count - 1].item;
    cx_forest *f = &w->forest;
    int order;

    if (w->task->direction != 0 || w->task->layout == CX_AS_READ || !cx_is_running(w) ||
        !cx_is_fixed(first, w) || !cx_is_fixed(last, w) ||
        cx_storage_order(&order, cx_leaf_value(first.flat, f), cx_leaf_value(last.flat, f),
                         f->heap) != CX_OK)
        return;
    w->task->direction = (order < 0) == from_last ? -1 : 1;
    cx_stop(CX_RESTARTING, f);
}

static bool
has_field_groups(cx_walker *w)
{
    for (size_t i = 0; i < w->forest.stock_count; i++)
        if (group_by_field(w->forest.stocks + i, w->task->direction, w) != NULL)
            return true;
    return false;
}

void
cx_follow_reading(cx_walker *w)
{
    if (w->task->layout != CX_BY_FIELD || w->task->keeps_layout || !cx_is_running(w) ||
        !has_field_groups(w))
        return;
    w->task->layout = CX_AS_READ;
    cx_stop(CX_RESTARTING, &w->forest);
}

bool
cx_is_other_layout(cx_layout layout, cx_walker *w)
{
    if (layout == w->task->layout)
        return false;
    if (layout == CX_APART || (w->task->layout == CX_APART && layout == CX_BY_FIELD))
        return w->has_free_hands;
    return w->task->direction != 0 || has_field_groups(w);
}
