#include "subset/tally.h"

#include <string.h>

static uint32_t
hash_key(const ulong *key, size_t width)
{
    uint64_t hash = 0;

    for (size_t i = 0; i < width; i++) {
        hash = (hash ^ key[i]) * UINT64_C(0x9e3779b97f4a7c15);
        hash ^= hash >> 29;
    }
    return (uint32_t)(hash * UINT64_C(0xbf58476d1ce4e5b9) >> 32);
}

static cx_status
double_slots(cx_tally *tally, cx_ctx *ctx)
{
    size_t count = FLINT_MAX(2 * tally->slot_count, 16);
    uint64_t *slots = cx_alloc(count, sizeof *slots, ctx);

    if (slots == NULL)
        return CX_ELIMIT;
    for (size_t i = 0; i < tally->slot_count; i++) {
        size_t at = (tally->slots[i] >> 32) & (count - 1);

        if (tally->slots[i] == 0)
            continue;
        while (slots[at] != 0)
            at = (at + 1) & (count - 1);
        slots[at] = tally->slots[i];
    }
    cx_free(tally->slots, ctx);
    tally->slots = slots;
    tally->slot_count = count;
    return CX_OK;
}

static cx_status
append_row(cx_tally *tally, const ulong *key, const fmpz_t weight, cx_ctx *ctx)
{
    size_t key_bytes = tally->width * sizeof *key;
    cx_status status = CX_OK;

    if (tally->count >= ctx->limits[CX_LIMIT_STATES])
        return cx_fail_limit(CX_LIMIT_STATES, "the automaton over sums", ctx);
    if (tally->count == tally->row_capacity)
        status = cx_grow(&tally->rows, &tally->row_capacity, tally->count + 1,
                         key_bytes + sizeof(fmpz), ctx);
    if (status == CX_OK && COEFF_IS_MPZ(*weight)) {
        uint64_t bytes = fmpz_size(weight) * sizeof(ulong) + 2 * sizeof(mpz_t);

        if ((status = cx_reserve(bytes, ctx)) == CX_OK)
            tally->reserved += bytes;
    }
    if (status != CX_OK)
        return status;
    memcpy(cx_tally_key(tally, tally->count), key, key_bytes);
    fmpz_init_set(cx_tally_weight(tally, tally->count++), weight);
    return CX_OK;
}

cx_status
cx_tally_add(cx_tally *tally, const ulong *key, const fmpz_t weight, cx_ctx *ctx)
{
    uint64_t hash = hash_key(key, tally->width);
    cx_status status;
    size_t at;

    if (2 * tally->count >= tally->slot_count && (status = double_slots(tally, ctx)) != CX_OK)
        return status;
    at = hash & (tally->slot_count - 1);
    for (; tally->slots[at] != 0; at = (at + 1) & (tally->slot_count - 1)) {
        size_t row = (uint32_t)tally->slots[at] - 1;

        if (tally->slots[at] >> 32 == hash &&
            memcmp(cx_tally_key(tally, row), key, tally->width * sizeof *key) == 0) {
            fmpz_add(cx_tally_weight(tally, row), cx_tally_weight(tally, row), weight);
            return CX_OK;
        }
    }
    if ((status = append_row(tally, key, weight, ctx)) == CX_OK)
        tally->slots[at] = hash << 32 | tally->count;
    return status;
}

void
cx_tally_empty(cx_tally *tally, cx_ctx *ctx)
{
    for (size_t row = 0; row < tally->count; row++)
        fmpz_clear(cx_tally_weight(tally, row));
    if (tally->count > 0)
        memset(tally->slots, 0, tally->slot_count * sizeof *tally->slots);
    cx_release(tally->reserved, ctx);
    tally->count = tally->reserved = 0;
}

void
cx_tally_clear(cx_tally *tally, cx_ctx *ctx)
{
    cx_tally_empty(tally, ctx);
    cx_free(tally->rows, ctx);
    cx_free(tally->slots, ctx);
}
