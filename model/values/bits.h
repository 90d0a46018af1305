/* Sets of near integers as bits. */
#ifndef CX_MODEL_BITS_H
#define CX_MODEL_BITS_H

#include "model/values/bag.h"

#include <string.h>

enum { SHORT_WORDS = 6, MOST_BIT_WORDS = 32, SPAN = 64 * MOST_BIT_WORDS };

/* Bits for the integers from base on. The word before the bits makes room for an object's base, and
 * the one after them takes a shift's empty carry. */
typedef struct {
    int64_t base;
    size_t length;
    uint64_t words[1 + MOST_BIT_WORDS + 1];
} window;

static inline int64_t
first_bit(cx_ref set)
{
    return (int64_t)cx_items(set)[0];
}

static inline int64_t
last_bit(cx_ref set)
{
    size_t length = cx_length(set);

    return first_bit(set) + 64 * (int64_t)(length - 1) - 1 -
           __builtin_clzll(cx_items(set)[length - 1]);
}

/* Whether the integers from least to most fit in one window, which is then cleared. */
static inline bool
open_window(window *bits, int64_t least, int64_t most)
{
    bits->base = least & ~(int64_t)63;
    if (most - bits->base >= SPAN)
        return false;
    bits->length = (size_t)(most - bits->base) / 64 + 1;
    /* Most sets are short, and a fixed size needs no call. */
    memset(bits->words + 1, 0, SHORT_WORDS * sizeof(uint64_t));
    if (bits->length >= SHORT_WORDS)
        memset(bits->words + 1, 0, (bits->length + 1) * sizeof(uint64_t));
    return true;
}

static inline void
copy_window(window *bits, cx_ref set)
{
    bits->base = first_bit(set);
    bits->length = cx_length(set) - 1;
    memcpy(bits->words, cx_items(set), cx_length(set) * sizeof(cx_ref));
}

static inline uint64_t *
word_for(window *bits, int64_t integer)
{
    return bits->words + 1 + (size_t)(integer - bits->base) / 64;
}

static inline cx_ref
close_window(window *bits, cx_heap *heap)
{
    size_t skipped = 0;

    while (bits->length > 0 && bits->words[bits->length] == 0)
        bits->length--;
    if (bits->length == 0)
        return cx_intern(CX_KIND_BAG, bits->words, 0, heap);
    while (1 + skipped < bits->length && bits->words[1 + skipped] == 0)
        skipped++;
    bits->words[skipped] = (uint64_t)(bits->base + 64 * (int64_t)skipped);
    return cx_intern(CX_KIND_BITS, bits->words + skipped, 1 + bits->length - skipped, heap);
}

/* The set's bits for the 64 integers from base, a multiple of 64. */
static inline uint64_t
bits_at(cx_ref set, int64_t base)
{
    uint64_t index = (uint64_t)((base - first_bit(set)) / 64);

    return index < cx_length(set) - 1 ? cx_items(set)[1 + index] : 0;
}

static inline bool
has_bit(cx_ref set, int64_t integer)
{
    return (bits_at(set, integer & ~63) >> (integer & 63) & 1) != 0;
}

/* Merges two sets word by word, unless the result is no set of near integers. */
static inline bool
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
        if (rule == CX_BAG_DIFFERENCE || rule == CX_BAG_REMAINDER)
            bits->words[1 + i] = x & ~y;
        else
            bits->words[1 + i] = rule == CX_BAG_INTERSECTION ? x & y : x | y;
    }
    return true;
}

#endif
