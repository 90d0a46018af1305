#include "model/values/cells.h"

enum { CHUNK_WORDS = 2048, HEADER_WORDS = sizeof(cx_object) / sizeof(cx_ref) };

/* The sanitizer sees a freed object only if it had a chunk to itself. */
#if defined(__SANITIZE_ADDRESS__) || defined(FUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION)
enum { SHARED_LENGTHS = 0 };
#else
enum { SHARED_LENGTHS = CX_CELL_SIZES };
#endif

typedef struct cx_chunk {
    struct cx_chunk *next;
    size_t length, count; /* of each cell's words, and of cells */
    cx_ref words[];
} chunk;

static cx_object *
cell_at(chunk *c, size_t index)
{
    return (cx_object *)(c->words + index * (HEADER_WORDS + c->length));
}

/* A free cell has no kind of object, and its total links to the next. */
static void
link_cell(cx_object *cell, cx_object **list)
{
    cell->kind = CX_KIND_IMMEDIATE;
    cell->total = (int64_t)(uintptr_t)*list;
    *list = cell;
}

static chunk *
new_chunk(size_t length, size_t count, cx_heap *heap)
{
    size_t bytes = sizeof(chunk) + count * (HEADER_WORDS + length) * sizeof(cx_ref);
    chunk *c = cx_alloc(1, bytes, heap->ctx);

    if (c != NULL && ((uintptr_t)c + bytes) >> 48 != 0) {
        cx_free(c, heap->ctx);
        cx_set_error(heap->ctx, CX_ELIMIT, "the system gave an address beyond 48 bits");
        return NULL;
    }
    if (c != NULL) {
        *c = (chunk){heap->chunks, length, count};
        heap->chunks = c;
    }
    return c;
}

cx_object *
cx_new_cell(size_t length, cx_heap *heap)
{
    cx_object *cell;
    chunk *c;

    if (length + 1 > SHARED_LENGTHS)
        return (c = new_chunk(length, 1, heap)) == NULL ? NULL : cell_at(c, 0);
    if (heap->spare[length] == NULL) {
        if ((c = new_chunk(length, CHUNK_WORDS / (HEADER_WORDS + length), heap)) == NULL)
            return NULL;
        for (size_t i = c->count; i-- > 0;)
            link_cell(cell_at(c, i), heap->spare + length);
    }
    cell = heap->spare[length];
    heap->spare[length] = cx_object_of((cx_ref)cell->total);
    return cell;
}

void
cx_sweep_cells(bool (*keep)(cx_object *object, cx_heap *heap), cx_heap *heap)
{
    for (size_t i = 0; i < CX_CELL_SIZES; i++)
        heap->spare[i] = NULL;
    for (chunk **link = &heap->chunks, *c; (c = *link) != NULL;) {
        cx_object *spare = c->count > 1 ? heap->spare[c->length] : NULL;
        bool is_used = false;

        for (size_t i = c->count; i-- > 0;) {
            cx_object *cell = cell_at(c, i);

            if (cell->kind != CX_KIND_IMMEDIATE && keep(cell, heap))
                is_used = true;
            else
                link_cell(cell, &spare);
        }
        if (is_used && c->count > 1)
            heap->spare[c->length] = spare;
        if (is_used) {
            link = &c->next;
        } else {
            *link = c->next;
            cx_free(c, heap->ctx);
        }
    }
}
