#include "model/result.h"

#include <string.h>

cx_value *
cx_value_new(cx_type type, size_t length, cx_ctx *ctx)
{
    cx_value *value = cx_alloc(1, sizeof *value, ctx);
    bool weighted = type == CX_BAG || type == CX_DISTRIBUTION;

    if (value == NULL)
        return NULL;
    value->type = type;
    fmpq_init(value->number);
    fmpq_init(value->mean);
    fmpq_init(value->variance);
    if (length == 0)
        return value;
    if ((value->items = cx_alloc(length, sizeof(cx_value *), ctx)) == NULL ||
        (weighted && (value->weights = cx_alloc(length, sizeof(fmpq), ctx)) == NULL) ||
        (type == CX_CARD && (value->names = cx_alloc(length, sizeof(cx_value *), ctx)) == NULL)) {
        cx_value_free(value);
        return NULL;
    }
    value->length = length;
    for (size_t i = 0; weighted && i < length; i++)
        fmpq_init(value->weights + i);
    return value;
}

cx_value *
cx_value_new_number(const fmpq_t number, cx_ctx *ctx)
{
    cx_value *value = NULL;

    if (cx_reserve(fmpq_height_bits(number) / 4, ctx) == CX_OK &&
        (value = cx_value_new(CX_NUMBER, 0, ctx)) != NULL)
        fmpq_set(value->number, number);
    return value;
}

cx_value *
cx_value_new_string(const char *string, cx_ctx *ctx)
{
    cx_value *value = cx_value_new(CX_STRING, 0, ctx);
    size_t size = strlen(string) + 1;

    if (value == NULL || (value->string = cx_alloc(size, 1, ctx)) == NULL) {
        cx_value_free(value);
        return NULL;
    }
    memcpy(value->string, string, size);
    return value;
}

cx_value *
cx_value_copy(const cx_value *value, cx_ctx *ctx)
{
    cx_value *copy = value->type == CX_STRING ? cx_value_new_string(value->string, ctx)
                                              : cx_value_new(value->type, value->length, ctx);

    if (copy == NULL)
        return NULL;
    copy->boolean = value->boolean;
    copy->has_moments = value->has_moments;
    fmpq_set(copy->number, value->number);
    fmpq_set(copy->mean, value->mean);
    fmpq_set(copy->variance, value->variance);
    for (size_t i = 0; i < copy->length; i++) {
        if (copy->weights != NULL)
            fmpq_set(copy->weights + i, value->weights + i);
        if ((copy->items[i] = cx_value_copy(value->items[i], ctx)) == NULL ||
            (copy->names != NULL &&
             (copy->names[i] = cx_value_copy(value->names[i], ctx)) == NULL)) {
            cx_value_free(copy);
            return NULL;
        }
    }
    return copy;
}

bool
cx_value_equal(const cx_value *a, const cx_value *b)
{
    if (a->type != b->type || a->length != b->length || a->boolean != b->boolean ||
        !fmpq_equal(a->number, b->number))
        return false;
    if (a->type == CX_STRING)
        return strcmp(a->string, b->string) == 0;
    for (size_t i = 0; i < a->length; i++) {
        if (!cx_value_equal(a->items[i], b->items[i]) ||
            (a->weights != NULL && !fmpq_equal(a->weights + i, b->weights + i)) ||
            (a->names != NULL && !cx_value_equal(a->names[i], b->names[i])))
            return false;
    }
    return true;
}

void
cx_value_free(cx_value *value)
{
    if (value == NULL)
        return;
    for (size_t i = 0; value->items != NULL && i < value->length; i++) {
        cx_value_free(value->items[i]);
        if (value->weights != NULL)
            fmpq_clear(value->weights + i);
        if (value->names != NULL)
            cx_value_free(value->names[i]);
    }
    fmpq_clear(value->number);
    fmpq_clear(value->mean);
    fmpq_clear(value->variance);
    cx_free(value->string, NULL);
    cx_free(value->items, NULL);
    cx_free(value->weights, NULL);
    cx_free(value->names, NULL);
    cx_free(value, NULL);
}

cx_type
cx_value_type(const cx_value *value)
{
    return value->type;
}

const fmpq *
cx_value_number(const cx_value *value)
{
    return value->type == CX_NUMBER ? value->number : NULL;
}

bool
cx_value_boolean(const cx_value *value)
{
    return value->boolean;
}

const char *
cx_value_string(const cx_value *value)
{
    return value->string;
}

size_t
cx_value_length(const cx_value *value)
{
    return value->length;
}

const cx_value *
cx_value_item(const cx_value *value, size_t index)
{
    return index < value->length ? value->items[index] : NULL;
}

const fmpq *
cx_value_weight(const cx_value *value, size_t index)
{
    return index < value->length && value->weights != NULL ? value->weights + index : NULL;
}

const char *
cx_value_field_name(const cx_value *value, size_t index)
{
    return index < value->length && value->names != NULL ? value->names[index]->string : NULL;
}

const fmpq *
cx_value_remaining(const cx_value *value)
{
    return value->type == CX_DISTRIBUTION ? value->number : NULL;
}

const fmpq *
cx_value_mean(const cx_value *value)
{
    return value->has_moments ? value->mean : NULL;
}

const fmpq *
cx_value_variance(const cx_value *value)
{
    return value->has_moments ? value->variance : NULL;
}
