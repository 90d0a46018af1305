/* Requests to split classes, each no finer than its question needs. */
#include "model/values/bag.h"
#include "model/values/dict.h"
#include "model/values/jumble.h"
#include "model/values/lump.h"

static bool
is_constant(cx_ref labels)
{
    for (size_t i = 1; i < cx_length(labels); i++)
        if (cx_items(labels)[i] != cx_items(labels)[0])
            return false;
    return true;
}

/* Pushes [class, labels], unless they would split nothing. */
static void
push_split(cx_ref lump, cx_ref labels, cx_heap *heap)
{
    if (labels == CX_NONE || !is_constant(labels))
        cx_push(cx_make_list((cx_ref[]){cx_view_word(lump, CX_VIEW_CLASS), labels}, 2, heap), heap);
}

/* Gives each member the label that the table has for its value. */
static void
push_split_by_table(cx_ref lump, const cx_dict *table, cx_heap *heap)
{
    cx_ref values = cx_view_word(lump, CX_VIEW_VALUES);
    size_t mark = cx_mark(heap);

    for (size_t i = 0; i < cx_length(values); i++) {
        const cx_ref *label = cx_dict_find(table, cx_items(values) + i);

        cx_push(label != NULL ? *label : CX_UNSET, heap);
    }
    push_split(lump, cx_pop_object(CX_KIND_LIST, mark, heap), heap);
}

static void
push_splits_by_table(cx_ref items, cx_dict *table, cx_heap *heap)
{
    size_t position = 0;
    cx_entry entry;

    while (!heap->stack_failed && cx_next_entry(&entry, &position, items))
        if (cx_is_lump(entry.item))
            push_split_by_table(entry.item, table, heap);
    cx_dict_clear(table, heap);
}

static void
set_label(cx_dict *table, cx_ref value, cx_ref label, cx_heap *heap)
{
    if (cx_dict_set(table, &value, &label, heap) != CX_OK)
        cx_push(CX_NONE, heap);
}

static cx_ref
request(cx_need need, size_t mark, cx_heap *heap)
{
    cx_ref splits = cx_pop_list(mark, heap);

    return splits == CX_NONE ? CX_NONE : cx_request(need, splits, heap);
}

static bool
is_pick(cx_ref value)
{
    return cx_is_lump(value) && cx_view_word(value, CX_VIEW_SOURCES) != CX_UNSET;
}

/* A pick has no class of its own. Its candidates are split by the labels or, once that is done, put
 * in order. */
cx_ref
cx_request_labels(cx_ref lump, cx_ref labels, cx_heap *heap)
{
    cx_ref class = cx_view_word(lump, CX_VIEW_CLASS), sources = cx_view_word(lump, CX_VIEW_SOURCES);
    cx_dict table = {.width = 1, .payload = 1};
    size_t mark = cx_mark(heap);

    if (labels == CX_NONE)
        return CX_NONE;
    if (!is_pick(lump)) {
        push_split(lump, labels, heap);
        return request(CX_NEED_CLASSES, mark, heap);
    }
    for (size_t i = 0; i < cx_length(class); i++)
        set_label(&table, cx_items(class)[i], cx_items(labels)[i], heap);
    push_splits_by_table(sources, &table, heap);
    if (cx_mark(heap) > mark || heap->stack_failed)
        request(CX_NEED_CLASSES, mark, heap);
    else
        cx_request_order(sources, heap);
    heap->is_about_pick = true;
    return CX_NONE;
}

cx_ref
cx_request_values(cx_ref value, cx_heap *heap)
{
    size_t mark = cx_mark(heap), position = 0;
    cx_entry entry;

    if (cx_is_lump(value))
        return cx_request_labels(value, cx_view_word(value, CX_VIEW_VALUES), heap);
    while (cx_next_entry(&entry, &position, value)) {
        if ((cx_flags_of(entry.item) & CX_LUMPED) == 0)
            continue;
        if (!cx_is_lump(entry.item) || is_pick(entry.item)) {
            heap->stack.count = mark;
            return cx_request_detail(entry.item, heap);
        }
        push_split(entry.item, cx_view_word(entry.item, CX_VIEW_VALUES), heap);
    }
    return request(CX_NEED_CLASSES, mark, heap);
}

/* Each value that both may be gets a class of its own, and the rest stay together. */
cx_ref
cx_request_equality(cx_need need, cx_ref a, cx_ref b, cx_heap *heap)
{
    const cx_ref sides[] = {a, b};
    cx_dict table = {.width = 1, .payload = 1};
    size_t mark = cx_mark(heap), count;

    if (!cx_is_lump(a) || !cx_is_lump(b))
        need = CX_NEED_CLASSES;
    for (int side = 0; side < 2; side++)
        if (is_pick(sides[side]) || (cx_flags_of(sides[side]) != 0 && !cx_is_lump(sides[side])))
            return cx_request_detail(sides[side], heap);
    for (int side = 0; side < 2; side++) {
        const cx_ref *others = cx_range_of(&count, sides + 1 - side);

        if (!cx_is_lump(sides[side]) ||
            (side == 1 && cx_is_lump(a) && cx_items(a)[CX_LUMP_VIEW] == cx_items(b)[CX_LUMP_VIEW]))
            continue;
        for (size_t i = 0; i < count; i++)
            set_label(&table, others[i], others[i], heap);
        push_split_by_table(sides[side], &table, heap);
        cx_dict_clear(&table, heap);
    }
    return request(need, mark, heap);
}

/* Rows of a value and the item that may be it, ascending. Neighbouring values share a label if
 * one item alone may be either. */
static void
label_runs(cx_dict *table, const cx_ref *rows, size_t count, cx_heap *heap)
{
    cx_ref owner = CX_NONE;
    int64_t label = 0;

    for (size_t i = 0, end; i < count; i = end) {
        for (end = i + 1; end < count && rows[2 * end] == rows[2 * i];)
            end++;
        label += end > i + 1 || rows[2 * i + 1] != owner;
        owner = end > i + 1 ? CX_NONE : rows[2 * i + 1];
        set_label(table, rows[2 * i], cx_small(label), heap);
    }
}

/* Cuts the classes into runs that do not interleave. */
static cx_ref
request_runs(cx_ref bag, cx_heap *heap)
{
    cx_dict table = {.width = 1, .payload = 1};
    size_t mark = cx_mark(heap), position = 0, count, length;
    cx_entry entry;

    while (cx_next_entry(&entry, &position, bag)) {
        const cx_ref *values = cx_range_of(&count, &entry.item);

        for (size_t i = 0; i < count; i++) {
            cx_push(values[i], heap);
            cx_push(entry.item, heap);
        }
    }
    if (!cx_pop(&length, mark, heap) ||
        cx_sort_rows(heap->stack.items + mark, length / 2, 2, heap) != CX_OK)
        return CX_NONE;
    label_runs(&table, heap->stack.items + mark, length / 2, heap);
    push_splits_by_table(bag, &table, heap);
    return cx_mark(heap) > mark || heap->stack_failed ? request(CX_NEED_CLASSES, mark, heap)
                                                      : cx_request_values(bag, heap);
}

static cx_ref
request_order(cx_ref collection, cx_heap *heap)
{
    size_t position = 0;
    cx_entry entry;

    if (cx_is_jumble(collection)) {
        cx_ref source = cx_items(collection)[CX_JUMBLE_SOURCE];

        if (cx_is_small(source))
            return cx_request(CX_NEED_ORDER, source, heap);
        return (cx_jumble_traits(collection) & CX_MAY_REPEAT) != 0 ? cx_request_values(source, heap)
                                                                   : cx_request_order(source, heap);
    }
    if ((collection = cx_anonymous(collection, heap)) == CX_NONE ||
        (collection = cx_to_bag(collection, heap)) == CX_NONE)
        return CX_NONE;
    while (cx_next_entry(&entry, &position, collection)) {
        if (cx_flags_of(entry.item) != 0 && (!cx_is_lump(entry.item) || is_pick(entry.item)))
            return cx_request_detail(entry.item, heap);
        if ((cx_flags_of(entry.item) & CX_NAMED) != 0)
            return cx_request_labels(entry.item, cx_view_word(entry.item, CX_VIEW_KEYS), heap);
    }
    return request_runs(collection, heap);
}

cx_ref
cx_request_order(cx_ref collection, cx_heap *heap)
{
    request_order(collection, heap);
    heap->wants_order =
        !cx_is_jumble(collection) || (cx_jumble_traits(collection) & CX_MAY_REPEAT) == 0;
    return CX_NONE;
}

cx_ref
cx_request_detail(cx_ref value, cx_heap *heap)
{
    unsigned wanted = cx_flags_of(value) & CX_SYMBOLIC;
    const cx_ref *item;

    if (cx_is_outline(value))
        return cx_request(CX_NEED_ORDER, cx_items(value)[CX_JUMBLE_SOURCE], heap);
    if (cx_kind_of(value) == CX_KIND_FORM)
        return cx_request(CX_NEED_VALUE, value, heap);
    if (wanted == 0 && cx_is_jumble(value))
        return cx_request_order(value, heap);
    if (cx_is_lump(value) ||
        (cx_is_bag(value) && (cx_flags_of(value) & (CX_GROUPED | CX_SYMBOLIC)) == 0))
        return cx_request_values(value, heap);
    if (wanted == 0 && (cx_flags_of(value) & CX_GROUPED) != 0)
        return cx_request(CX_NEED_ITEMS, value, heap);
    if (wanted == 0)
        wanted = (cx_flags_of(value) & CX_JUMBLED) != 0 ? CX_JUMBLED : CX_LUMPED;
    for (item = cx_items(value); (cx_flags_of(*item) & wanted) == 0;)
        item += cx_is_bag(value) ? 2 : 1;
    return cx_request_detail(*item ^ (*item & CX_TAG_CONTENTS), heap);
}
