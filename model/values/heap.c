#include "model/values/heap.h"

#include <flint/fmpz_vec.h>
#include <stdlib.h>
#include <string.h>

enum { FIRST_SLOTS = 1024, LEAST_HEADROOM = 8 << 20, MALLOC_OVERHEAD = 16 };

struct cx_slot {
    uint64_t hash;
    cx_object *object;
};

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

static uint64_t
integer_bytes(const fmpz_t integer)
{
    return COEFF_IS_MPZ(*integer) ? 48 + 8 * (uint64_t)fmpz_size(integer) : 0;
}

static uint64_t
object_bytes(cx_kind kind, const void *words, size_t length)
{
    uint64_t bytes = MALLOC_OVERHEAD + sizeof(cx_object) + length * sizeof(cx_ref);

    if (kind == CX_KIND_BIG) {
        const fmpq *number = words;

        bytes += integer_bytes(fmpq_numref(number)) + integer_bytes(fmpq_denref(number));
    } else if (kind == CX_KIND_SERIES) {
        const cx_series *series = words;

        for (slong i = 0; i < series->poly->length; i++)
            bytes += sizeof(fmpz) + integer_bytes(series->poly->coeffs + i);
    }
    return bytes;
}

static void
free_object(cx_object *object, cx_heap *heap)
{
    uint64_t bytes = object_bytes(object->kind, object->words, object->length);
    void *words = object->words;

    heap->bytes -= bytes;
    if (heap->ctx != NULL)
        cx_release(bytes, heap->ctx);
    if (object->kind == CX_KIND_BIG)
        fmpq_clear(words);
    else if (object->kind == CX_KIND_SERIES)
        fmpq_poly_clear(((cx_series *)words)->poly);
    free(object);
}

void
cx_heap_clear(cx_heap *heap)
{
    for (size_t i = 0; i < heap->slot_count; i++)
        if (heap->slots[i].object != NULL)
            free_object(heap->slots[i].object, heap);
    cx_free(heap->slots, heap->ctx);
    cx_free(heap->stack.items, heap->ctx);
}

static void
place(struct cx_slot slot, cx_heap *heap)
{
    size_t i = (slot.hash >> 32) & (heap->slot_count - 1);

    while (heap->slots[i].object != NULL)
        i = (i + 1) & (heap->slot_count - 1);
    heap->slots[i] = slot;
}

static cx_status
grow_slots(cx_heap *heap)
{
    size_t old_count = heap->slot_count, count = FLINT_MAX(2 * old_count, FIRST_SLOTS);
    struct cx_slot *old = heap->slots, *slots = cx_alloc(count, sizeof *slots, heap->ctx);

    if (slots == NULL)
        return CX_ELIMIT;
    heap->slots = slots;
    heap->slot_count = count;
    for (size_t i = 0; i < old_count; i++)
        if (old[i].object != NULL)
            place(old[i], heap);
    cx_free(old, heap->ctx);
    return CX_OK;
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
    case CX_KIND_ENDLESS:
    case CX_KIND_FORM:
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
    return cx_hash_words(words, length) + kind;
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
    return length == 0 || memcmp(own, words, length * sizeof(cx_ref)) == 0;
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

/* Works out the flags, the depth and the total from the words. */
static void
summarise(cx_object *object)
{
    size_t stride = value_stride(object->kind);

    object->flags = object->kind == CX_KIND_FORM ? CX_SYMBOLIC : 0;
    for (size_t i = 0; stride > 0 && i < object->length; i += stride) {
        cx_ref word = object->words[i];

        if ((word & 3) == 0) {
            object->flags |= cx_object_of(word)->flags;
            if (cx_object_of(word)->depth >= object->depth)
                object->depth = cx_object_of(word)->depth + 1;
        } else if (word == CX_HIDDEN) {
            object->flags |= CX_LUMPED;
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
    uint64_t bytes = object_bytes(kind, words, length);
    cx_object *object;

    if (cx_charge(16 + bytes / 16, heap->ctx) != CX_OK || cx_reserve(bytes, heap->ctx) != CX_OK)
        return NULL;
    object = length > UINT32_MAX ? NULL : malloc(sizeof *object + length * sizeof(cx_ref));
    if (object == NULL) {
        cx_set_error(heap->ctx, CX_ELIMIT, "the system has no more memory, below --max-memory");
        return NULL;
    }
    *object = (cx_object){.kind = (uint8_t)kind, .length = (uint32_t)length};
    copy_contents(object, words);
    summarise(object);
    heap->bytes += bytes;
    heap->headroom -= (int64_t)bytes;
    if (object->depth > heap->ctx->limits[CX_LIMIT_NESTING]) {
        free_object(object, heap);
        cx_fail_limit(CX_LIMIT_NESTING, "a value's nesting", heap->ctx);
        return NULL;
    }
    return object;
}

cx_ref
cx_intern(cx_kind kind, const cx_ref *words, size_t length, cx_heap *heap)
{
    uint64_t hash = hash_contents(kind, words, length);
    cx_object *object;
    size_t i;

    if (cx_charge(3 + length / 4, heap->ctx) != CX_OK ||
        (3 * heap->object_count >= 2 * heap->slot_count && grow_slots(heap) != CX_OK))
        return CX_NONE;
    i = (hash >> 32) & (heap->slot_count - 1);
    for (; heap->slots[i].object != NULL; i = (i + 1) & (heap->slot_count - 1))
        if (heap->slots[i].hash == hash && has_contents(heap->slots[i].object, kind, words, length))
            return (cx_ref)(uintptr_t)heap->slots[i].object;
    if ((object = new_object(kind, words, length, heap)) == NULL)
        return CX_NONE;
    heap->slots[i] = (struct cx_slot){hash, object};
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

void
cx_collect(cx_heap *heap)
{
    const cx_refs *refs = &heap->stack;
    uint64_t most = heap->ctx->limits[CX_LIMIT_MEMORY] << 20, roots = 0;
    size_t gap = 0;

    do {
        mark(refs->items, refs->count, 1);
        roots += refs->count;
        refs = refs->next;
    } while (refs != &heap->stack);
    /* Starting at a gap, each survivor can only move back towards its home slot. */
    while (gap < heap->slot_count && heap->slots[gap].object != NULL)
        gap++;
    for (size_t n = 0; n < heap->slot_count; n++) {
        struct cx_slot *at = heap->slots + ((gap + n) & (heap->slot_count - 1)), slot = *at;

        if (slot.object == NULL)
            continue;
        at->object = NULL;
        if (slot.object->marked) {
            slot.object->marked = 0;
            place(slot, heap);
        } else {
            free_object(slot.object, heap);
            heap->object_count--;
        }
    }
    heap->headroom = (int64_t)FLINT_MIN(
        most / 4, FLINT_MAX(LEAST_HEADROOM, heap->bytes + 4 * (roots + heap->slot_count)));
}

cx_ref
cx_request(cx_need need, cx_ref subject, cx_heap *heap)
{
    heap->need = need;
    heap->subject = subject;
    heap->ctx->status = CX_EUNSOLVED;
    return CX_NONE;
}

cx_ref
cx_request_detail(cx_ref value, cx_heap *heap)
{
    if ((cx_flags_of(value) & CX_SYMBOLIC) == 0)
        return cx_request(CX_NEED_ALL_FIELDS, value, heap);
    /* Only lists may hold a form. */
    while (cx_is_list(value)) {
        const cx_ref *item = cx_items(value);

        while ((cx_flags_of(*item) & CX_SYMBOLIC) == 0)
            item++;
        value = *item;
    }
    return cx_request(CX_NEED_VALUE, value, heap);
}
