#include "model/values/bag.h"

#include <string.h>

enum { MOST_BIT_WORDS = 32, SPAN = 64 * MOST_BIT_WORDS };

/* Bits for the integers from base on. The word before the bits makes room for an object's base. */
typedef struct {
    int64_t base;
    size_t length;
    uint64_t words[1 + MOST_BIT_WORDS];
} window;

static const cx_entry *
entries_of(cx_ref bag)
{
    return (const void *)cx_items(bag);
}

static int64_t
first_bit(cx_ref set)
{
    return (int64_t)cx_items(set)[0];
}

static int64_t
last_bit(cx_ref set)
{
    size_t length = cx_length(set);

    return first_bit(set) + 64 * (int64_t)(length - 1) - 1 -
           __builtin_clzll(cx_items(set)[length - 1]);
}

/* Whether the integers from least to most fit in one window, which is then cleared. */
static bool
open_window(window *bits, int64_t least, int64_t most)
{
    bits->base = least & ~(int64_t)63;
    if (most - bits->base >= SPAN)
        return false;
    bits->length = (size_t)(most - bits->base) / 64 + 1;
    for (size_t i = 1; i <= bits->length; i++)
        bits->words[i] = 0;
    return true;
}

static uint64_t *
word_for(window *bits, int64_t integer)
{
    return bits->words + 1 + (size_t)(integer - bits->base) / 64;
}

static cx_ref
close_window(window *bits, cx_heap *heap)
{
    size_t skipped = 0;

    while (bits->length > 0 && bits->words[bits->length] == 0)
        bits->length--;
    if (bits->length == 0)
        return cx_intern(CX_KIND_BAG, bits->words, 0, heap);
    while (bits->words[1 + skipped] == 0)
        skipped++;
    bits->words[skipped] = (uint64_t)(bits->base + 64 * (int64_t)skipped);
    return cx_intern(CX_KIND_BITS, bits->words + skipped, 1 + bits->length - skipped, heap);
}

/* The set's bits for the 64 integers from base, a multiple of 64. */
static uint64_t
bits_at(cx_ref set, int64_t base)
{
    uint64_t index = (uint64_t)((base - first_bit(set)) / 64);

    return index < cx_length(set) - 1 ? cx_items(set)[1 + index] : 0;
}

bool
cx_next_entry(cx_entry *entry, size_t *position, cx_ref collection)
{
    const cx_object *object = cx_object_of(collection);

    if (object->kind == CX_KIND_BITS) {
        for (size_t at = *position; 1 + at / 64 < object->length; at = (at | 63) + 1) {
            uint64_t rest = object->words[1 + at / 64] >> at % 64;

            if (rest != 0) {
                at += (size_t)__builtin_ctzll(rest);
                *entry = (cx_entry){cx_small(first_bit(collection) + (int64_t)at), 1};
                *position = at + 1;
                return true;
            }
        }
        return false;
    }
    if (*position >= (object->kind == CX_KIND_LIST ? object->length : object->length / 2))
        return false;
    *entry = object->kind == CX_KIND_LIST ? (cx_entry){object->words[*position], 1}
                                          : entries_of(collection)[*position];
    ++*position;
    return true;
}

int64_t
cx_size(cx_ref collection)
{
    return cx_is_list(collection) ? (int64_t)cx_length(collection)
                                  : cx_object_of(collection)->total;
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

cx_ref
cx_pop_entries(size_t mark, cx_heap *heap)
{
    size_t length;
    cx_ref *rows;

    if (!cx_pop(&length, mark, heap))
        return CX_NONE;
    rows = heap->stack.items + mark;
    for (size_t i = 0; i < length; i += 2) {
        if (cx_check_item(rows[i], heap) != CX_OK)
            return CX_NONE;
        if ((cx_flags_of(rows[i]) & CX_SYMBOLIC) != 0)
            return cx_request_detail(rows[i], heap);
    }
    if (cx_sort_rows(rows, length / 2, 2, heap) != CX_OK)
        return CX_NONE;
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
    if (cx_flags_of(bag) != 0)
        return cx_request_detail(bag, heap);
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
        bits.base = first_bit(bag);
        bits.length = length - 1;
        memcpy(bits.words, cx_items(bag), length * sizeof(cx_ref));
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

static int64_t
merged_copies(cx_bag_rule rule, int64_t a, int64_t b)
{
    switch (rule) {
    case CX_BAG_DIFFERENCE:
        return FLINT_MAX(a - b, 0);
    case CX_BAG_UNION:
        return FLINT_MAX(a, b);
    case CX_BAG_INTERSECTION:
        return FLINT_MIN(a, b);
    default:
        return a + b;
    }
}

/* Merges two sets word by word, unless the result is no set of near integers. */
static bool
merge_bits(window *bits, cx_bag_rule rule, cx_ref a, cx_ref b)
{
    if (cx_kind_of(a) != CX_KIND_BITS || cx_kind_of(b) != CX_KIND_BITS ||
        !open_window(bits, FLINT_MIN(first_bit(a), first_bit(b)),
                     FLINT_MAX(last_bit(a), last_bit(b))))
        return false;
    for (size_t i = 0; i < bits->length; i++) {
        int64_t base = bits->base + 64 * (int64_t)i;
        uint64_t x = bits_at(a, base), y = bits_at(b, base);

        if (rule == CX_BAG_SUM && (x & y) != 0)
            return false;
        if (rule == CX_BAG_DIFFERENCE)
            bits->words[1 + i] = x & ~y;
        else
            bits->words[1 + i] = rule == CX_BAG_INTERSECTION ? x & y : x | y;
    }
    return true;
}

cx_ref
cx_merge_bags(cx_bag_rule rule, cx_ref a, cx_ref b, cx_heap *heap)
{
    size_t at_a = 0, at_b = 0, mark = cx_mark(heap);
    cx_entry x = {0}, y = {0};
    bool has_x, has_y;
    window bits;

    if (merge_bits(&bits, rule, a, b))
        return close_window(&bits, heap);
    /* Only a sum is the same whichever cards two equal lumps stand for. */
    if (rule != CX_BAG_SUM && (cx_flags_of(a) | cx_flags_of(b)) != 0 && cx_size(a) > 0 &&
        cx_size(b) > 0)
        return cx_request(CX_NEED_ALL_FIELDS, a, heap);
    if (cx_size(a) > COEFF_MAX - cx_size(b) && rule == CX_BAG_SUM)
        return cx_refuse(heap, "a bag cannot hold 2^62 items or more");
    has_x = cx_next_entry(&x, &at_a, a);
    has_y = cx_next_entry(&y, &at_b, b);
    while (has_x || has_y) {
        int order = has_x ? -1 : 1;

        if (has_x && has_y && cx_storage_order(&order, x.item, y.item, heap) != CX_OK) {
            heap->stack.count = mark;
            return CX_NONE;
        }
        cx_push_entry(order <= 0 ? x.item : y.item,
                      merged_copies(rule, order <= 0 ? x.copies : 0, order >= 0 ? y.copies : 0),
                      heap);
        if (order <= 0)
            has_x = cx_next_entry(&x, &at_a, a);
        if (order >= 0)
            has_y = cx_next_entry(&y, &at_b, b);
    }
    if (cx_charge((heap->stack.count - mark) / 2, heap->ctx) != CX_OK)
        cx_push(CX_NONE, heap);
    return pop_ascending(mark, heap);
}

cx_ref
cx_count(cx_ref collection, cx_ref item, cx_heap *heap)
{
    size_t position = 0;
    int64_t copies = 0;
    cx_entry entry;

    if (cx_kind_of(collection) == CX_KIND_BITS && cx_is_small(item)) {
        int64_t integer = cx_small_value(item);

        return cx_small((int64_t)(bits_at(collection, integer & ~63) >> (integer & 63) & 1));
    }
    if (cx_charge(cx_length(collection) / 2, heap->ctx) != CX_OK)
        return CX_NONE;
    while (cx_next_entry(&entry, &position, collection)) {
        int order = entry.item != item;

        if (!cx_is_small(entry.item & item) && cx_compare(&order, item, entry.item, heap) != CX_OK)
            return CX_NONE;
        copies += order == 0 ? entry.copies : 0;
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

/* The set's bits for the 64 integers from any start. */
static uint64_t
bits_from(cx_ref set, int64_t start)
{
    int64_t base = start & ~(int64_t)63, skipped = start & 63;

    return bits_at(set, base) >> skipped |
           (skipped == 0 ? 0 : bits_at(set, base + 64) << (64 - skipped));
}

cx_ref
cx_shift_bag(cx_ref bag, cx_ref offset, cx_heap *heap)
{
    int64_t by = cx_small_value(offset);
    size_t mark = cx_mark(heap), position = 0;
    cx_entry entry;
    window bits;

    if (cx_kind_of(bag) == CX_KIND_BITS && cx_is_small(offset) &&
        first_bit(bag) + by >= COEFF_MIN && last_bit(bag) + by <= COEFF_MAX &&
        open_window(&bits, first_bit(bag) + by, last_bit(bag) + by)) {
        for (size_t i = 0; i < bits.length; i++)
            bits.words[1 + i] = bits_from(bag, bits.base + 64 * (int64_t)i - by);
        return close_window(&bits, heap);
    }
    if (cx_charge(cx_length(bag), heap->ctx) != CX_OK)
        return CX_NONE;
    while (!heap->stack_failed && cx_next_entry(&entry, &position, bag))
        cx_push_entry(cx_add(entry.item, offset, heap), entry.copies, heap);
    return pop_ascending(mark, heap);
}

/* The bits below this position in a word. */
static uint64_t
bits_below(int64_t position)
{
    if (position >= 64)
        return UINT64_MAX;
    return position <= 0 ? 0 : (UINT64_C(1) << position) - 1;
}

cx_ref
cx_clip_bag(cx_ref bag, cx_ref least, cx_ref most, cx_heap *heap)
{
    size_t mark = cx_mark(heap), position = 0;
    cx_entry entry;
    window bits;

    if (cx_kind_of(bag) == CX_KIND_BITS && cx_is_small(least & most) &&
        open_window(&bits, first_bit(bag), last_bit(bag))) {
        for (size_t i = 0; i < bits.length; i++) {
            int64_t base = bits.base + 64 * (int64_t)i;

            bits.words[1 + i] = bits_at(bag, base) & ~bits_below(cx_small_value(least) - base) &
                                bits_below(cx_small_value(most) - base + 1);
        }
        return close_window(&bits, heap);
    }
    if (cx_charge(2 * cx_length(bag), heap->ctx) != CX_OK)
        return CX_NONE;
    while (!heap->stack_failed && cx_next_entry(&entry, &position, bag)) {
        int low, high;

        if (cx_compare(&low, entry.item, least, heap) != CX_OK ||
            cx_compare(&high, entry.item, most, heap) != CX_OK)
            cx_push(CX_NONE, heap);
        else if (low >= 0 && high <= 0)
            cx_push_entry(entry.item, entry.copies, heap);
    }
    return pop_ascending(mark, heap);
}
