#include "model/values/dict.h"

#include <string.h>

enum { FIRST_SLOTS = 16 };

/* The key's slot, or the empty one where it belongs. */
static inline uint64_t *
probe(const cx_dict *table, const cx_ref *key, uint32_t hash)
{
    size_t mask = table->slot_count - 1;

    for (size_t i = hash & mask;; i = (i + 1) & mask) {
        uint64_t slot = table->slots[i];

        if (slot == 0)
            return table->slots + i;
        if (slot >> 32 == hash) {
            const cx_ref *row = cx_row(table, (uint32_t)slot - 1);
            size_t same = 0;

            while (same < table->width && row[same] == key[same])
                same++;
            if (same == table->width)
                return table->slots + i;
        }
    }
}

cx_ref *
cx_dict_find(const cx_dict *table, const cx_ref *key)
{
    uint64_t slot = table->count == 0
                        ? 0
                        : *probe(table, key, (uint32_t)(cx_hash_words(key, table->width) >> 32));

    return slot == 0 ? NULL : cx_row(table, (uint32_t)slot - 1) + table->width;
}

static cx_status
grow(cx_dict *table, cx_heap *heap)
{
    size_t count = FLINT_MAX(2 * table->slot_count, FIRST_SLOTS);
    uint64_t *slots;

    if (table->count >= UINT32_MAX / 4)
        return cx_fail_limit(CX_LIMIT_STATES, "the number of states", heap->ctx);
    if ((slots = cx_alloc(count, sizeof *slots, heap->ctx)) == NULL)
        return CX_ELIMIT;
    if (table->words.next == NULL)
        cx_refs_open(&table->words, heap);
    for (size_t old = 0; old < table->slot_count; old++) {
        size_t i = table->slots[old] >> 32 & (count - 1);

        if (table->slots[old] == 0)
            continue;
        while (slots[i] != 0)
            i = (i + 1) & (count - 1);
        slots[i] = table->slots[old];
    }
    cx_free(table->slots, heap->ctx);
    table->slots = slots;
    table->slot_count = count;
    return CX_OK;
}

cx_status
cx_dict_add(size_t *index, cx_dict *table, const cx_ref *key, cx_heap *heap)
{
    uint32_t hash = (uint32_t)(cx_hash_words(key, table->width) >> 32);
    uint64_t *slot;

    if (3 * table->count >= 2 * table->slot_count && grow(table, heap) != CX_OK)
        return CX_ELIMIT;
    slot = probe(table, key, hash);
    if (*slot == 0) {
        cx_ref *row;

        /* The spare word gives a row of width 0 an address. */
        if (cx_refs_reserve(&table->words, table->width + table->payload + 1, heap) != CX_OK)
            return CX_ELIMIT;
        row = table->words.items + table->words.count;
        for (size_t i = 0; i < table->width; i++)
            row[i] = key[i];
        for (size_t i = 0; i < table->payload; i++)
            row[table->width + i] = CX_NONE;
        table->words.count += table->width + table->payload;
        *slot = (uint64_t)hash << 32 | ++table->count;
    }
    *index = (uint32_t)*slot - 1;
    return CX_OK;
}

cx_status
cx_dict_set(cx_dict *table, const cx_ref *key, const cx_ref *payload, cx_heap *heap)
{
    size_t index;

    if (cx_dict_add(&index, table, key, heap) != CX_OK)
        return CX_ELIMIT;
    memcpy(cx_row(table, index) + table->width, payload, table->payload * sizeof *payload);
    return CX_OK;
}

void
cx_dict_empty(cx_dict *table, cx_heap *heap)
{
    if (table->slot_count > FIRST_SLOTS + 16 * table->count)
        cx_dict_clear(table, heap);
    else if (table->count > 0)
        memset(table->slots, 0, table->slot_count * sizeof *table->slots);
    table->count = table->words.count = 0;
}

void
cx_dict_clear(cx_dict *table, cx_heap *heap)
{
    cx_refs_close(&table->words, heap);
    cx_free(table->slots, heap->ctx);
    table->slots = NULL;
    table->count = table->slot_count = 0;
}
