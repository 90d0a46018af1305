/* The store of interned objects, and its collector. */
#ifndef CX_MODEL_HEAP_H
#define CX_MODEL_HEAP_H

#include "core/base/hash.h"
#include "model/values/value.h"

/* A vector of values that the collector keeps alive. It must not move once it is opened. */
typedef struct cx_refs {
    cx_ref *items;
    size_t count, capacity;
    struct cx_refs *next, *previous;
} cx_refs;

/* Work that met a lump or a symbolic counter and needs more detail fails with one of these
 * requests. The query that chose the abstraction grants it and starts again. */
typedef enum {
    CX_NEED_NOTHING,
    CX_NEED_CLASSES,       /* the subject lists splits, as in lump.h */
    CX_NEED_NAMES,         /* the same, but names for the labels may do */
    CX_NEED_IDENTITIES,    /* the same, but identities may do */
    CX_NEED_PLAIN_CLASSES, /* classes for the numbers and strings that are drawn singly too */
    CX_NEED_OWN_CLASSES,   /* in place of those borrowed from an earlier query */
    CX_NEED_DEAL,          /* in place of the listing of a hand */
    CX_NEED_ORDER,         /* the subject is the source of a jumble or an outline */
    CX_NEED_SPLIT,         /* the subject is the list of a group's parts */
    CX_NEED_ITEMS,         /* piles without groups */
    CX_NEED_PERIOD,        /* the subject is a form whose floor is not known */
    CX_NEED_BOUND,         /* the subject is a form whose sign is not known */
    CX_NEED_VALUE,         /* the subject is a form */
} cx_need;

enum { CX_CELL_SIZES = 64 };

struct cx_heap {
    cx_ctx *ctx; /* of the call in progress */
    struct cx_chunk *chunks;
    cx_object *spare[CX_CELL_SIZES]; /* for each size, a list of free cells */

    /* 16 bits of the hash, then the address. A cx_hash_table would hold an index instead, which
     * costs one more load for each lookup and a word for each object. */
    uint64_t *slots;
    size_t slot_count, object_count;

    int64_t headroom; /* a collection is due once this falls below 0 */
    cx_refs stack;    /* of cx_push; also the head of the ring of opened vectors */
    bool stack_failed;
    cx_need need;
    cx_ref subject;
    bool wants_order;     /* the classes are wanted only to put their members in order */
    bool is_about_pick;   /* they are wanted to tell what a pick among several is */
    struct cx_dict *memo; /* of work on lumps, until the next collection */
};

void cx_heap_init(cx_heap *heap);
void cx_heap_clear(cx_heap *heap);

/* Frees every object that no opened vector reaches. */
void cx_collect(cx_heap *heap);

void cx_refs_open(cx_refs *refs, cx_heap *heap);
void cx_refs_close(cx_refs *refs, cx_heap *heap);

/* Makes room for extra more values. */
static inline cx_status
cx_refs_reserve(cx_refs *refs, size_t extra, cx_heap *heap)
{
    if (extra <= refs->capacity - refs->count)
        return CX_OK;
    return cx_grow(&refs->items, &refs->capacity, refs->count + extra, sizeof(cx_ref), heap->ctx);
}

static inline cx_status
cx_refs_append(cx_refs *refs, cx_ref value, cx_heap *heap)
{
    if (value == CX_NONE)
        return heap->ctx->status;
    if (cx_refs_reserve(refs, 1, heap) != CX_OK)
        return CX_ELIMIT;
    refs->items[refs->count++] = value;
    return CX_OK;
}

static inline size_t
cx_mark(const cx_heap *heap)
{
    return heap->stack.count;
}

static inline void
cx_push(cx_ref item, cx_heap *heap)
{
    if (heap->stack_failed || cx_refs_append(&heap->stack, item, heap) != CX_OK)
        heap->stack_failed = true;
}

/* The storage that an integer holds outside its word. */
static inline uint64_t
cx_integer_bytes(const fmpz_t integer)
{
    return COEFF_IS_MPZ(*integer) ? 48 + 8 * (uint64_t)mpz_size(COEFF_TO_PTR(*integer)) : 0;
}

/* The one object of this kind with these words. */
cx_ref cx_intern(cx_kind kind, const cx_ref *words, size_t length, cx_heap *heap);

/* Drops the pushed words back to mark, and says whether all were pushed. They stay readable at
 * heap->stack.items + mark until the next push. */
bool cx_pop(size_t *length, size_t mark, cx_heap *heap);

/* Pops the words into an object. Unlike cx_pop_list, it checks none of them. */
cx_ref cx_pop_object(cx_kind kind, size_t mark, cx_heap *heap);

/* Fails with the request. */
cx_ref cx_request(cx_need need, cx_ref subject, cx_heap *heap);

/* Fails with a request for whatever a lumped or symbolic value leaves out. */
cx_ref cx_request_detail(cx_ref value, cx_heap *heap);

/* A model's run-time error, as a failed value. */
#define cx_refuse(heap, ...) (cx_set_error((heap)->ctx, CX_EDOMAIN, __VA_ARGS__), (cx_ref)CX_NONE)

/* The status of an operation that gave this value. */
static inline cx_status
cx_status_of(cx_ref value, const cx_heap *heap)
{
    if (value != CX_NONE)
        return CX_OK;
    return heap->ctx->status == CX_OK ? CX_ELIMIT : heap->ctx->status;
}

#endif
