#include "model/values/cells.h"
#include "model/values/dict.h"
#include "model/values/jumble.h"
#include "model/values/lump.h"

#include <flint/fmpz_vec.h>
#include <stdlib.h>
#include <string.h>

enum { FIRST_SLOTS = 1024, LEAST_HEADROOM = 2 << 20, TAG_SHIFT = 48 };

void
cx_heap_init(cx_heap *heap)
{
    memset(heap, 0, sizeof *heap);
    heap->headroom = LEAST_HEADROOM;
    heap->stack.next = heap->stack.previous = &heap->stack;
}

void
cx_refs_open(cx_refs *refs, cx_heap *heap)
{
    *refs = (cx_refs){.next = heap->stack.next, .previous = &heap->stack};
    refs->next->previous = refs;
    heap->stack.next = refs;
}

void
cx_refs_close(cx_refs *refs, cx_heap *heap)
{
    if (refs->next == NULL)
        return;
    refs->next->previous = refs->previous;
    refs->previous->next = refs->next;
    cx_free(refs->items, heap->ctx);
    memset(refs, 0, sizeof *refs);
}

/* What FLINT holds for the object, outside its cell. */
static uint64_t
outside_bytes(cx_kind kind, const void *words)
{
    uint64_t bytes = 0;

    if (kind == CX_KIND_BIG) {
        const fmpq *number = words;

        bytes += cx_integer_bytes(&number->num) + cx_integer_bytes(&number->den);
    } else if (kind == CX_KIND_SERIES) {
        const cx_series *series = words;

        for (slong i = 0; i < series->poly->length; i++)
            bytes += sizeof(fmpz) + cx_integer_bytes(series->poly->coeffs + i);
    }
    return bytes;
}

static bool
clear_object(cx_object *object, cx_heap *heap)
{
    void *words = object->words;

    if (object->kind != CX_KIND_BIG && object->kind != CX_KIND_SERIES)
        return false;
    if (heap->ctx != NULL)
        cx_release(outside_bytes(object->kind, words), heap->ctx);
    if (object->kind == CX_KIND_BIG)
        fmpq_clear(words);
    else
        fmpq_poly_clear(((cx_series *)words)->poly);
    return false;
}

void
cx_heap_clear(cx_heap *heap)
{
    cx_clear_memo(heap);
    cx_sweep_cells(clear_object, heap);
    cx_free(heap->slots, heap->ctx);
    cx_free(heap->stack.items, heap->ctx);
}

/* Every how many words an object of this kind holds a value; 0 if it holds none. */
static size_t
value_stride(cx_kind kind)
{
    switch (kind) {
    case CX_KIND_BAG:
        return 2;
    case CX_KIND_LIST:
    case CX_KIND_CARD:
    case CX_KIND_POLYTOPE:
    case CX_KIND_WEIGHTS:
    case CX_KIND_ENDLESS:
    case CX_KIND_GROUP:
    case CX_KIND_FORM:
    case CX_KIND_LUMP:
    case CX_KIND_JUMBLE:
    case CX_KIND_OUTLINE:
        return 1;
    default:
        return 0;
    }
}

static uint64_t
hash_integer(uint64_t hash, const fmpz_t integer)
{
    mpz_srcptr big;

    if (!COEFF_IS_MPZ(*integer))
        return cx_mix(hash, (uint64_t)*integer);
    big = COEFF_TO_PTR(*integer);
    return cx_mix(hash + (uint64_t)mpz_sgn(big),
                  cx_hash_words((const cx_ref *)mpz_limbs_read(big), mpz_size(big)));
}

static uint64_t
hash_contents(cx_kind kind, const void *words, size_t length)
{
    if (kind == CX_KIND_BIG) {
        const fmpq *number = words;

        return hash_integer(hash_integer(0, fmpq_numref(number)), fmpq_denref(number));
    }
    if (kind == CX_KIND_SERIES) {
        const cx_series *series = words;
        uint64_t hash = hash_integer((uint64_t)series->precision, series->poly->den);

        for (slong i = 0; i < series->poly->length; i++)
            hash = hash_integer(hash, series->poly->coeffs + i);
        return hash;
    }
    return cx_hash_words(words, length);
}

static bool
has_contents(const cx_object *object, cx_kind kind, const void *words, size_t length)
{
    const void *own = object->words;

    if (object->kind != kind || object->length != length)
        return false;
    if (kind == CX_KIND_BIG)
        return fmpq_equal(own, words);
    if (kind == CX_KIND_SERIES) {
        const cx_series *a = own, *b = words;

        return a->precision == b->precision && fmpq_poly_equal(a->poly, b->poly);
    }
    for (size_t i = 0; i < length; i++)
        if (object->words[i] != ((const cx_ref *)words)[i])
            return false;
    return true;
}

static void
copy_contents(cx_object *object, const void *words)
{
    void *own = object->words;

    if (object->kind == CX_KIND_BIG) {
        fmpq_init(own);
        fmpq_set(own, words);
    } else if (object->kind == CX_KIND_SERIES) {
        cx_series *series = own;

        series->precision = ((const cx_series *)words)->precision;
        fmpq_poly_init(series->poly);
        fmpq_poly_set(series->poly, ((const cx_series *)words)->poly);
    } else if (object->length > 0) {
        memcpy(own, words, object->length * sizeof(cx_ref));
    }
}

static unsigned
own_flags(const cx_object *object)
{
    const cx_ref *words = object->words;

    switch (object->kind) {
    case CX_KIND_FORM:
        return CX_SYMBOLIC;
    case CX_KIND_GROUP:
        return CX_GROUPED;
    case CX_KIND_JUMBLE:
    case CX_KIND_OUTLINE:
        return CX_JUMBLED | (cx_is_small(words[CX_JUMBLE_SOURCE]) ? CX_FORGOTTEN : 0);
    case CX_KIND_LUMP:
        return CX_LUMPED | (words[CX_LUMP_NAME] != CX_UNSET ? CX_NAMED : 0) |
               (words[CX_LUMP_IDENTITY] != CX_UNSET ? CX_IDENTIFIED : 0) |
               (cx_items(words[CX_LUMP_VIEW])[CX_VIEW_IS_COMPUTED] == CX_TRUE ? CX_COMPUTED : 0);
    default:
        return 0;
    }
}

/* Works out the flags, the depth and the total from the words. */
static void
summarise(cx_object *object)
{
    size_t stride = value_stride(object->kind);

    object->flags = (uint8_t)own_flags(object);
    for (size_t i = 0; stride > 0 && i < object->length; i += stride) {
        cx_ref word = object->words[i];

        if ((word & 3) == 0) {
            object->flags |= object->kind == CX_KIND_LUMP ? 0 : cx_object_of(word)->flags;
            if (cx_object_of(word)->depth >= object->depth)
                object->depth = cx_object_of(word)->depth + 1;
        }
        if (object->kind == CX_KIND_BAG)
            object->total += (int64_t)object->words[i + 1];
    }
    for (size_t i = 1; object->kind == CX_KIND_BITS && i < object->length; i++)
        object->total += __builtin_popcountll(object->words[i]);
}

static cx_object *
new_object(cx_kind kind, const cx_ref *words, size_t length, cx_heap *heap)
{
    uint64_t outside = outside_bytes(kind, words), bytes = outside + length * sizeof(cx_ref);
    cx_object *object;

    if (length > UINT32_MAX) {
        cx_fail_limit(CX_LIMIT_MEMORY, "one value", heap->ctx);
        return NULL;
    }
    if (cx_charge(24 + bytes / 8, heap->ctx) != CX_OK ||
        (outside > 0 && cx_reserve(outside, heap->ctx) != CX_OK) ||
        (object = cx_new_cell(length, heap)) == NULL)
        return NULL;
    *object = (cx_object){.kind = (uint8_t)kind, .length = (uint32_t)length};
    copy_contents(object, words);
    summarise(object);
    heap->headroom -= (int64_t)(sizeof *object + bytes);
    if (object->depth > heap->ctx->limits[CX_LIMIT_NESTING]) {
        object->kind = CX_KIND_IMMEDIATE;
        cx_fail_limit(CX_LIMIT_NESTING, "a value's nesting", heap->ctx);
        return NULL;
    }
    return object;
}

/* The hash's upper half picks the slot, and its lower bits are the tag. */
static bool
enter_object(cx_object *object, cx_heap *heap)
{
    uint64_t hash = hash_contents(object->kind, object->words, object->length);
    size_t i = (hash >> 32) & (heap->slot_count - 1);

    while (heap->slots[i] != 0)
        i = (i + 1) & (heap->slot_count - 1);
    heap->slots[i] = hash << TAG_SHIFT | (uintptr_t)object;
    heap->object_count++;
    return true;
}

static cx_status
grow_slots(cx_heap *heap)
{
    size_t count = FLINT_MAX(4 * heap->slot_count, FIRST_SLOTS);
    uint64_t *slots = cx_alloc(count, sizeof *slots, heap->ctx);

    if (slots == NULL)
        return CX_ELIMIT;
    cx_free(heap->slots, heap->ctx);
    heap->slots = slots;
    heap->slot_count = count;
    heap->object_count = 0;
    cx_sweep_cells(enter_object, heap);
    return CX_OK;
}

cx_ref
cx_intern(cx_kind kind, const cx_ref *words, size_t length, cx_heap *heap)
{
    uint64_t hash = hash_contents(kind, words, length), tag = hash << TAG_SHIFT;
    cx_object *object;
    size_t i;

    if (cx_charge(4 + length, heap->ctx) != CX_OK ||
        (4 * heap->object_count >= 3 * heap->slot_count && grow_slots(heap) != CX_OK))
        return CX_NONE;
    i = (hash >> 32) & (heap->slot_count - 1);
    for (; heap->slots[i] != 0; i = (i + 1) & (heap->slot_count - 1)) {
        cx_ref value = heap->slots[i] ^ tag;

        if (value >> TAG_SHIFT == 0 && has_contents(cx_object_of(value), kind, words, length))
            return value;
    }
    if ((object = new_object(kind, words, length, heap)) == NULL)
        return CX_NONE;
    heap->slots[i] = tag | (uintptr_t)object;
    heap->object_count++;
    return (cx_ref)(uintptr_t)object;
}

static void
mark(const cx_ref *words, size_t length, size_t stride)
{
    for (size_t i = 0; stride > 0 && i < length; i += stride) {
        cx_object *object = cx_object_of(words[i]);

        if ((words[i] & 3) == 0 && object != NULL && !object->marked) {
            object->marked = 1;
            mark(object->words, object->length, value_stride(object->kind));
        }
    }
}

static bool
keep_marked(cx_object *object, cx_heap *heap)
{
    if (!object->marked)
        return clear_object(object, heap);
    object->marked = 0;
    heap->headroom += (int64_t)(sizeof *object + object->length * sizeof(cx_ref) +
                                outside_bytes(object->kind, object->words));
    return enter_object(object, heap);
}

/* The next collection waits until as much has been allocated as this one had to go through. */
void
cx_collect(cx_heap *heap)
{
    const cx_refs *refs = &heap->stack;
    int64_t most = (int64_t)heap->ctx->limits[CX_LIMIT_MEMORY] << 20;

    cx_clear_memo(heap);
    heap->headroom = (int64_t)heap->slot_count * 2;
    do {
        mark(refs->items, refs->count, 1);
        heap->headroom += 4 * (int64_t)refs->count;
        refs = refs->next;
    } while (refs != &heap->stack);
    for (size_t i = 0; i < heap->slot_count; i++)
        heap->slots[i] = 0;
    heap->object_count = 0;
    cx_sweep_cells(keep_marked, heap);
    heap->headroom = FLINT_MIN(most / 4, FLINT_MAX(LEAST_HEADROOM, heap->headroom));
}

cx_ref
cx_request(cx_need need, cx_ref subject, cx_heap *heap)
{
    heap->need = need;
    heap->subject = subject;
    heap->wants_order = heap->is_about_pick = false;
    heap->ctx->status = CX_EUNSOLVED;
    return CX_NONE;
}
