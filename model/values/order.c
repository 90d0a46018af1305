/* Comparing and sorting values. */
#include "model/values/bag.h"
#include "model/values/form.h"
#include "model/values/group.h"
#include "model/values/lump.h"

#include <string.h>

enum { INSERTION_SORT_ROWS = 12 };

typedef cx_status (*comparison)(int *order, cx_ref a, cx_ref b, cx_heap *heap);

static int
sign_of_difference(int64_t a, int64_t b)
{
    return (a > b) - (a < b);
}

/* Item by item, a bag giving each item once per copy. A card's words pair names with values. */
static cx_status
compare_items(int *order, cx_ref a, cx_ref b, comparison compare, cx_heap *heap)
{
    size_t at_a = 0, at_b = 0;
    cx_entry x = {0}, y = {0};
    cx_status status = cx_charge(2 + FLINT_MIN(cx_length(a), cx_length(b)) / 4, heap->ctx);

    *order = 0;
    if (!cx_is_bag(a)) {
        for (size_t i = 0; i < cx_length(a) && i < cx_length(b); i++)
            if (status != CX_OK ||
                (status = compare(order, cx_items(a)[i], cx_items(b)[i], heap)) != CX_OK ||
                *order != 0)
                return status;
        *order = sign_of_difference((int64_t)cx_length(a), (int64_t)cx_length(b));
        return status;
    }
    while (status == CX_OK && *order == 0) {
        bool has_x = x.copies > 0 || cx_next_entry(&x, &at_a, a);
        bool has_y = y.copies > 0 || cx_next_entry(&y, &at_b, b);
        int64_t shared = FLINT_MIN(x.copies, y.copies);

        if (!has_x || !has_y) {
            *order = has_x - has_y;
            break;
        }
        status = compare(order, x.item, y.item, heap);
        x.copies -= shared;
        y.copies -= shared;
    }
    return status;
}

static cx_status
compare_numbers(int *order, cx_ref a, cx_ref b, cx_heap *heap)
{
    fmpq spare_a, spare_b;
    const fmpq *x = cx_number_of(a, &spare_a), *y = cx_number_of(b, &spare_b);
    cx_status status = cx_charge(2 + cx_product_steps(fmpz_bits(&x->num), fmpz_bits(&y->den)) +
                                     cx_product_steps(fmpz_bits(&y->num), fmpz_bits(&x->den)),
                                 heap->ctx);

    if (status == CX_OK)
        *order = sign_of_difference(fmpq_cmp(x, y), 0);
    return status;
}

static const char *
advice_for(cx_ref a, cx_ref b)
{
    if (cx_is_bag(a) && cx_is_list(b))
        return "; bag(list) is a bag, and sorted(bag) is a list";
    if (cx_is_bag(a) && cx_is_number(b))
        return "; sum(xs) is a roll's total, and len(xs) is a hand's size";
    if (cx_kind_of(a) == CX_KIND_CARD && (cx_is_number(b) || cx_kind_of(b) == CX_KIND_STRING))
        return "; compare a field, as in c.rank > 10, or any(c.suit == \"heart\" for c in hand)";
    return NULL;
}

cx_status
cx_refuse_comparison(cx_ref a, cx_ref b, cx_heap *heap)
{
    const char *advice = advice_for(a, b) != NULL ? advice_for(a, b) : advice_for(b, a);

    return cx_fail(heap->ctx, CX_EDOMAIN, "cannot compare %s with %s%s", cx_type_name(a),
                   cx_type_name(b), advice != NULL ? advice : "");
}

static cx_status
compare_by_type(int *order, cx_ref a, cx_ref b, comparison compare, cx_heap *heap)
{
    cx_kind kind = cx_kind_of(a);

    if (cx_is_number(a) && cx_is_number(b))
        return compare_numbers(order, a, b, heap);
    if (cx_is_boolean(a) && cx_is_boolean(b)) {
        *order = sign_of_difference(a == CX_TRUE, b == CX_TRUE);
        return CX_OK;
    }
    if ((cx_is_bag(a) && cx_is_bag(b)) ||
        ((kind == CX_KIND_LIST || kind == CX_KIND_CARD) && cx_kind_of(b) == kind))
        return compare_items(order, a, b, compare, heap);
    return cx_refuse_comparison(a, b, heap);
}

cx_status
cx_storage_order(int *order, cx_ref a, cx_ref b, cx_heap *heap)
{
    if (a == b || cx_is_small(a & b)) {
        *order = sign_of_difference((int64_t)a, (int64_t)b);
        return CX_OK;
    }
    if (cx_kind_of(a) == CX_KIND_STRING && cx_kind_of(b) == CX_KIND_STRING) {
        *order = sign_of_difference(strcmp(cx_string_of(a), cx_string_of(b)), 0);
        return cx_charge(1 + cx_length(a) / 16, heap->ctx);
    }
    if (cx_is_group(a) != cx_is_group(b)) {
        *order = cx_is_group(a) ? 1 : -1;
        return CX_OK;
    }
    if (cx_is_form(a) || cx_is_form(b))
        return cx_compare(order, a, b, heap);
    if (cx_is_lump(a) || cx_is_lump(b))
        return cx_lump_order(order, a, b, heap);
    return compare_by_type(order, a, b, cx_storage_order, heap);
}

static cx_status
compare_lumps(int *order, cx_ref a, cx_ref b, cx_heap *heap)
{
    cx_ref less = cx_relates(CX_LESS, a, b, heap);
    cx_ref greater = less == CX_FALSE ? cx_relates(CX_GREATER, a, b, heap) : less;

    *order = less == CX_TRUE ? -1 : greater == CX_TRUE;
    return cx_status_of(greater, heap);
}

cx_status
cx_compare(int *order, cx_ref a, cx_ref b, cx_heap *heap)
{
    unsigned flags = cx_flags_of(a) | cx_flags_of(b);
    cx_kind kind = cx_kind_of(a);

    if (flags == 0 && !cx_is_pile(a) && kind != CX_KIND_SERIES && kind != CX_KIND_POLYTOPE)
        return cx_storage_order(order, a, b, heap);
    if ((flags & (CX_LUMPED | CX_JUMBLED)) != 0)
        return compare_lumps(order, a, b, heap);
    if ((cx_is_form(a) || cx_is_number(a)) && (cx_is_form(b) || cx_is_number(b)))
        return cx_form_compare(order, a, b, heap);
    return compare_by_type(order, a, b, cx_compare, heap);
}

static cx_status
insertion_sort(cx_ref *rows, size_t count, size_t width, cx_heap *heap)
{
    for (size_t i = 1; i < count; i++) {
        for (cx_ref *row = rows + i * width; row > rows; row -= width) {
            cx_ref *before = row - width;
            int order = 0;
            cx_status status = cx_storage_order(&order, *before, *row, heap);

            if (status != CX_OK)
                return status;
            if (order <= 0)
                break;
            for (size_t k = 0; k < width; k++) {
                cx_ref word = row[k];

                row[k] = before[k];
                before[k] = word;
            }
        }
    }
    return CX_OK;
}

/* qsort cannot stop when two items turn out to be of different types. */
static cx_status
merge_sort(cx_ref *rows, cx_ref *spare, size_t count, size_t width, cx_heap *heap)
{
    size_t half = count / 2, row_bytes = width * sizeof *rows;
    cx_ref *left = spare, *right = rows + half * width, *end = rows + count * width;
    cx_status status;

    if (count <= INSERTION_SORT_ROWS)
        return insertion_sort(rows, count, width, heap);
    if ((status = cx_charge(2 * count, heap->ctx)) != CX_OK ||
        (status = merge_sort(rows, spare, half, width, heap)) != CX_OK ||
        (status = merge_sort(right, spare, count - half, width, heap)) != CX_OK)
        return status;
    memcpy(spare, rows, half * row_bytes);
    for (; left < spare + half * width; rows += width) {
        int order = -1;

        if (right < end && (status = cx_storage_order(&order, *left, *right, heap)) != CX_OK)
            return status;
        memcpy(rows, order <= 0 ? left : right, row_bytes);
        *(order <= 0 ? &left : &right) += width;
    }
    return CX_OK;
}

cx_status
cx_sort_rows(cx_ref *rows, size_t count, size_t width, cx_heap *heap)
{
    cx_ref *spare;
    cx_status status;

    if (count <= INSERTION_SORT_ROWS)
        return insertion_sort(rows, count, width, heap);
    if ((spare = cx_alloc(count / 2, width * sizeof *rows, heap->ctx)) == NULL)
        return CX_ELIMIT;
    status = merge_sort(rows, spare, count, width, heap);
    cx_free(spare, heap->ctx);
    return status;
}
