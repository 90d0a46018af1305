/* Shifting and clipping sets, a word of bits at a time where they allow it. */
#include "model/values/bits.h"

/* The bits of a word that lie below this position. */
static uint64_t
bits_below(int64_t position)
{
    if (position >= 64)
        return UINT64_MAX;
    return position <= 0 ? 0 : (UINT64_C(1) << position) - 1;
}

static void
add_shifted(window *bits, cx_ref set, int64_t offset)
{
    size_t start = (size_t)(first_bit(set) + offset - bits->base), shift = start % 64;
    uint64_t *to = bits->words + 1 + start / 64;
    const uint64_t *from = cx_items(set) + 1, *end = cx_items(set) + cx_length(set);
    uint64_t carried = 0;

    for (; from < end; carried = *from++ >> 1 >> (63 - shift))
        *to++ |= *from << shift | carried;
    *to |= carried;
}

/* Whether the sums fit in a window, which then holds them. */
static bool
sum_bits(window *bits, cx_ref set, const cx_ref *offsets, size_t count)
{
    int64_t least = COEFF_MAX, most = COEFF_MIN;

    for (size_t i = 0; i < count; i++) {
        if (!cx_is_small(offsets[i]))
            return false;
        least = FLINT_MIN(least, cx_small_value(offsets[i]));
        most = FLINT_MAX(most, cx_small_value(offsets[i]));
    }
    if (cx_kind_of(set) != CX_KIND_BITS || first_bit(set) + least < COEFF_MIN ||
        last_bit(set) + most > COEFF_MAX ||
        !open_window(bits, first_bit(set) + least, last_bit(set) + most))
        return false;
    for (size_t i = 0; i < count; i++)
        add_shifted(bits, set, cx_small_value(offsets[i]));
    return true;
}

static void
keep_related(window *bits, unsigned relations, int64_t limit)
{
    for (size_t i = 0; i < bits->length && relations != CX_ANY_RELATION; i++) {
        int64_t position = FLINT_MIN(limit - bits->base - 64 * (int64_t)i, 64);
        uint64_t less = bits_below(position), greater = ~bits_below(position + 1);

        bits->words[1 + i] &= ((relations & CX_LESS) != 0 ? less : 0) |
                              ((relations & CX_GREATER) != 0 ? greater : 0) |
                              ((relations & CX_EQUAL) != 0 ? ~(less | greater) : 0);
    }
}

cx_ref
cx_pop_sumset(cx_ref set, size_t mark, unsigned relations, cx_ref limit, cx_heap *heap)
{
    size_t top = cx_mark(heap), position = 0;
    cx_entry entry;
    cx_ref result;
    window bits;

    if (cx_charge((top - mark) * cx_length(set) / 2, heap->ctx) != CX_OK)
        cx_push(CX_NONE, heap);
    if (!heap->stack_failed && cx_is_small(limit) &&
        sum_bits(&bits, set, heap->stack.items + mark, top - mark)) {
        heap->stack.count = mark;
        keep_related(&bits, relations, cx_small_value(limit));
        return close_window(&bits, heap);
    }
    while (!heap->stack_failed && cx_next_entry(&entry, &position, set)) {
        for (size_t i = mark; i < top && !heap->stack_failed; i++) {
            cx_ref sum = cx_charge(4, heap->ctx) == CX_OK
                             ? cx_add(entry.item, heap->stack.items[i], heap)
                             : CX_NONE;
            int order = 0;

            if (sum == CX_NONE || cx_compare(&order, sum, limit, heap) != CX_OK)
                cx_push(CX_NONE, heap);
            else if ((relations >> (order + 1) & 1) != 0)
                cx_push(sum, heap);
        }
    }
    result = cx_pop_set(top, heap);
    heap->stack.count = mark;
    return result;
}

cx_ref
cx_bag_between(cx_ref bag, cx_ref least, cx_ref most, cx_heap *heap)
{
    size_t mark = cx_mark(heap), position = 0;
    cx_entry entry;
    window bits;

    if (cx_kind_of(bag) == CX_KIND_BITS && cx_is_small(least & most)) {
        if (cx_small_value(least) <= first_bit(bag) && cx_small_value(most) >= last_bit(bag))
            return bag;
        copy_window(&bits, bag);
        keep_related(&bits, CX_GREATER | CX_EQUAL, cx_small_value(least));
        keep_related(&bits, CX_LESS | CX_EQUAL, cx_small_value(most));
        return close_window(&bits, heap);
    }
    if (cx_charge(2 * cx_kinds(bag), heap->ctx) != CX_OK)
        return CX_NONE;
    while (!heap->stack_failed && cx_next_entry(&entry, &position, bag)) {
        int low, high;

        if (cx_compare(&low, entry.item, least, heap) != CX_OK ||
            cx_compare(&high, entry.item, most, heap) != CX_OK)
            cx_push(CX_NONE, heap);
        else if (low >= 0 && high <= 0)
            cx_push_entry(entry.item, entry.copies, heap);
    }
    return cx_pop_entries(mark, heap);
}
