#include "model/values/bits.h"
#include "model/values/form.h"
#include "model/values/lump.h"

#include <string.h>

bool
cx_next_bit(cx_entry *entry, size_t *position, cx_ref set)
{
    const cx_object *object = cx_object_of(set);

    for (size_t at = *position; 1 + at / 64 < object->length; at = (at | 63) + 1) {
        uint64_t rest = object->words[1 + at / 64] >> at % 64;

        if (rest != 0) {
            at += (size_t)__builtin_ctzll(rest);
            *entry = (cx_entry){cx_small(first_bit(set) + (int64_t)at), 1};
            *position = at + 1;
            return true;
        }
    }
    return false;
}

cx_ref
cx_make_bag(const cx_entry *entries, size_t count, cx_heap *heap)
{
    bool is_set = count > 0;
    int64_t total = 0;
    window bits;

    for (size_t i = 0; i < count; i++) {
        is_set = is_set && entries[i].copies == 1 && cx_is_small(entries[i].item);
        if (entries[i].copies > COEFF_MAX - total)
            return cx_refuse(heap, "a bag cannot hold 2^62 items or more");
        total += entries[i].copies;
    }
    if (!is_set || !open_window(&bits, cx_small_value(entries[0].item),
                                cx_small_value(entries[count - 1].item)))
        return cx_intern(CX_KIND_BAG, (const void *)entries, 2 * count, heap);
    for (size_t i = 0; i < count; i++) {
        int64_t integer = cx_small_value(entries[i].item);

        *word_for(&bits, integer) |= UINT64_C(1) << (integer & 63);
    }
    return close_window(&bits, heap);
}

void
cx_push_entry(cx_ref item, int64_t copies, cx_heap *heap)
{
    cx_push(item, heap);
    cx_push(cx_small(copies), heap);
}

/* Pops pushed entries that are ascending, adding up those of one item. */
static cx_ref
pop_ascending(size_t mark, cx_heap *heap)
{
    size_t length, count = 0;
    cx_ref *rows;

    if (!cx_pop(&length, mark, heap))
        return CX_NONE;
    rows = heap->stack.items + mark;
    for (size_t i = 0; i < length; i += 2) {
        cx_ref item = rows[i], copies = (cx_ref)cx_small_value(rows[i + 1]);

        if (count > 0 && rows[count - 2] == item) {
            rows[count - 1] = FLINT_MIN(rows[count - 1] + copies, (cx_ref)COEFF_MAX + 1);
        } else if (copies > 0) {
            rows[count++] = item;
            rows[count++] = copies;
        }
    }
    return cx_make_bag((const void *)rows, count / 2, heap);
}

/* Drawn symbols stay as they are from state to state, and so keep their order. */
static bool
is_drawn_sum(cx_ref item)
{
    bool is_affine = cx_is_form(item);

    for (size_t i = 0; i < cx_term_count(item); i++)
        is_affine = is_affine && cx_term_degree(item, i) == 1;
    return is_affine && cx_origins_of(item) == 1U << CX_DRAWN;
}

cx_ref
cx_pop_entries(size_t mark, cx_heap *heap)
{
    size_t length, room = 0;

    if (!cx_pop(&length, mark, heap))
        return CX_NONE;
    for (size_t i = 0; i < length; i += 2) {
        cx_ref item = heap->stack.items[mark + i];

        if (cx_check_item(item, heap) != CX_OK)
            return CX_NONE;
        if ((cx_flags_of(item) & (CX_SYMBOLIC | CX_JUMBLED)) == 0)
            continue;
        if (!is_drawn_sum(item))
            return cx_request_detail(item, heap);
        room += cx_length(item);
    }
    /* Comparing forms builds their difference on the stack, which must not move. */
    heap->stack.count = mark + length;
    if (cx_refs_reserve(&heap->stack, room, heap) != CX_OK ||
        cx_sort_rows(heap->stack.items + mark, length / 2, 2, heap) != CX_OK) {
        heap->stack.count = mark;
        return CX_NONE;
    }
    heap->stack.count = mark + length;
    return pop_ascending(mark, heap);
}

/* Sets the bits of the pushed items, if all are near integers. */
static bool
fill_window(window *bits, bool *repeats, size_t mark, const cx_heap *heap)
{
    int64_t least = COEFF_MAX, most = COEFF_MIN;
    const cx_ref *items = heap->stack.items;
    uint64_t repeated = 0;

    for (size_t i = mark; i < heap->stack.count; i++) {
        if (!cx_is_small(items[i]))
            return false;
        least = FLINT_MIN(least, cx_small_value(items[i]));
        most = FLINT_MAX(most, cx_small_value(items[i]));
    }
    if (heap->stack_failed || least > most || !open_window(bits, least, most))
        return false;
    for (size_t i = mark; i < heap->stack.count; i++) {
        uint64_t *word = word_for(bits, cx_small_value(items[i]));
        uint64_t bit = UINT64_C(1) << (cx_small_value(items[i]) & 63);

        repeated |= *word & bit;
        *word |= bit;
    }
    *repeats = repeated != 0;
    return true;
}

cx_ref
cx_pop_bag(size_t mark, cx_heap *heap)
{
    size_t count = heap->stack.count - mark;
    bool repeats;
    window bits;

    if (fill_window(&bits, &repeats, mark, heap) && !repeats) {
        heap->stack.count = mark;
        return close_window(&bits, heap);
    }
    for (size_t i = 0; i < count; i++)
        cx_push(CX_UNSET, heap);
    for (size_t i = count; !heap->stack_failed && i-- > 0;) {
        heap->stack.items[mark + 2 * i] = heap->stack.items[mark + i];
        heap->stack.items[mark + 2 * i + 1] = cx_small(1);
    }
    return cx_pop_entries(mark, heap);
}

cx_ref
cx_pop_set(size_t mark, cx_heap *heap)
{
    size_t position = 0;
    cx_entry entry;
    bool repeats;
    window bits;
    cx_ref bag;

    if (fill_window(&bits, &repeats, mark, heap)) {
        heap->stack.count = mark;
        return close_window(&bits, heap);
    }
    if ((bag = cx_pop_bag(mark, heap)) == CX_NONE)
        return CX_NONE;
    if (cx_check_apart(bag, CX_UNSET, heap) != CX_OK)
        return CX_NONE;
    while (cx_next_entry(&entry, &position, bag))
        cx_push_entry(entry.item, 1, heap);
    return pop_ascending(mark, heap);
}

cx_ref
cx_to_bag(cx_ref collection, cx_heap *heap)
{
    size_t mark = cx_mark(heap);

    if (cx_is_bag(collection))
        return collection;
    for (size_t i = 0; i < cx_length(collection); i++)
        cx_push(cx_items(collection)[i], heap);
    return cx_pop_bag(mark, heap);
}

cx_ref
cx_bag_remove(cx_ref bag, size_t position, int64_t copies, cx_heap *heap)
{
    size_t length = cx_length(bag);
    cx_entry *entries;
    window bits;

    if (cx_kind_of(bag) == CX_KIND_BITS) {
        copy_window(&bits, bag);
        bits.words[1 + (position - 1) / 64] ^= (uint64_t)copies << (position - 1) % 64;
        return close_window(&bits, heap);
    }
    if (cx_refs_reserve(&heap->stack, length, heap) != CX_OK)
        return CX_NONE;
    entries = (void *)(heap->stack.items + heap->stack.count);
    memcpy(entries, cx_items(bag), length * sizeof(cx_ref));
    if ((entries[position - 1].copies -= copies) == 0) {
        memmove(entries + position - 1, entries + position,
                (length / 2 - position) * sizeof *entries);
        length -= 2;
    }
    return cx_make_bag(entries, length / 2, heap);
}

cx_ref
cx_bag_without(cx_ref bag, const cx_entry *hand, size_t count, cx_heap *heap)
{
    size_t position = 0, kept = 0, found = 0;
    cx_entry entry, *entries;

    if (cx_refs_reserve(&heap->stack, 2 * cx_kinds(bag), heap) != CX_OK)
        return CX_NONE;
    entries = (void *)(heap->stack.items + heap->stack.count);
    while (cx_next_entry(&entry, &position, bag)) {
        if (found < count && entry.item == hand[found].item)
            entry.copies -= hand[found++].copies;
        entries[kept] = entry;
        kept += entry.copies > 0;
    }
    return cx_make_bag(entries, kept, heap);
}

static int64_t
merged_copies(cx_bag_rule rule, int64_t a, int64_t b)
{
    switch (rule) {
    case CX_BAG_DIFFERENCE:
    case CX_BAG_REMAINDER:
        return FLINT_MAX(a - b, 0);
    case CX_BAG_UNION:
        return FLINT_MAX(a, b);
    case CX_BAG_INTERSECTION:
        return FLINT_MIN(a, b);
    default:
        return a + b;
    }
}

/* Comparing forms uses the stack, so the entries lie below its top, and may move. */
static cx_ref
merge_entries(cx_bag_rule rule, cx_ref a, cx_ref b, cx_heap *heap)
{
    size_t at_a = 0, at_b = 0, mark = cx_mark(heap), room = cx_kinds(a) + cx_kinds(b), count = 0;
    cx_entry x = {0}, y = {0};
    bool has_x = cx_next_entry(&x, &at_a, a), has_y = cx_next_entry(&y, &at_b, b);

    if (cx_charge(room, heap->ctx) != CX_OK ||
        cx_refs_reserve(&heap->stack, 2 * room, heap) != CX_OK)
        return CX_NONE;
    heap->stack.count += 2 * room;
    while (has_x || has_y) {
        int order = has_x && has_y ? 0 : has_y - has_x;
        int64_t copies;

        if (order == 0 && x.item != y.item &&
            cx_storage_order(&order, x.item, y.item, heap) != CX_OK)
            break;
        copies = merged_copies(rule, order <= 0 ? x.copies : 0, order >= 0 ? y.copies : 0);
        heap->stack.items[mark + 2 * count] = order <= 0 ? x.item : y.item;
        heap->stack.items[mark + 2 * count + 1] = (cx_ref)copies;
        count += copies > 0;
        if (order <= 0)
            has_x = cx_next_entry(&x, &at_a, a);
        if (order >= 0)
            has_y = cx_next_entry(&y, &at_b, b);
    }
    heap->stack.count = mark;
    return has_x || has_y ? CX_NONE : cx_make_bag((void *)(heap->stack.items + mark), count, heap);
}

cx_ref
cx_merge_bags(cx_bag_rule rule, cx_ref a, cx_ref b, cx_heap *heap)
{
    window bits;

    if (merge_bits(&bits, rule, a, b))
        return close_window(&bits, heap);
    if (rule == CX_BAG_DIFFERENCE && ((cx_flags_of(a) | cx_flags_of(b)) & ~CX_SYMBOLIC) != 0)
        return cx_subtract_lumps(a, b, heap);
    if (rule != CX_BAG_SUM && rule != CX_BAG_REMAINDER && cx_check_apart(a, b, heap) != CX_OK)
        return CX_NONE;
    if (cx_size(a) > COEFF_MAX - cx_size(b) && rule == CX_BAG_SUM)
        return cx_refuse(heap, "a bag cannot hold 2^62 items or more");
    if (cx_size(b) == 0 && rule != CX_BAG_INTERSECTION)
        return a;
    return merge_entries(rule, a, b, heap);
}

cx_ref
cx_count(cx_ref collection, cx_ref item, cx_heap *heap)
{
    size_t position = 0;
    int64_t copies = 0;
    cx_entry entry;

    if (cx_kind_of(collection) == CX_KIND_BITS && cx_is_small(item))
        return cx_small(has_bit(collection, cx_small_value(item)));
    if (cx_is_lump(item) && cx_flags_of(collection) == 0)
        return cx_operate_on_lumps(cx_count, collection, item, heap);
    if (cx_charge(cx_length(collection) / 2, heap->ctx) != CX_OK)
        return CX_NONE;
    while (cx_next_entry(&entry, &position, collection)) {
        cx_ref equal = cx_is_small(entry.item & item)
                           ? cx_boolean(entry.item == item)
                           : cx_relates(CX_EQUAL, item, entry.item, heap);

        if (equal == CX_NONE)
            return CX_NONE;
        copies += equal == CX_TRUE ? entry.copies : 0;
    }
    return cx_small(copies);
}

cx_ref
cx_to_list(cx_ref collection, cx_heap *heap)
{
    size_t mark = cx_mark(heap), position = 0;
    cx_entry entry;

    if (cx_is_list(collection))
        return collection;
    if (cx_refs_reserve(&heap->stack, (size_t)cx_size(collection), heap) != CX_OK)
        return CX_NONE;
    while (cx_next_entry(&entry, &position, collection))
        for (; entry.copies > 0; entry.copies--)
            cx_push(entry.item, heap);
    return cx_pop_list(mark, heap);
}

cx_ref
cx_list_entries(cx_ref bag, cx_heap *heap)
{
    size_t mark = cx_mark(heap), position = 0;
    cx_entry entry;

    while (!heap->stack_failed && cx_next_entry(&entry, &position, bag))
        cx_push(cx_make_list((cx_ref[]){entry.item, cx_small(entry.copies)}, 2, heap), heap);
    return cx_pop_list(mark, heap);
}
