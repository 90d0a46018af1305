#include "model/values/form.h"

static cx_ref
symbol_word(cx_symbol symbol)
{
    return cx_small((int64_t)symbol.index << 33 | (int64_t)symbol.counter << 2 |
                    symbol.integral << 1 | symbol.bounded);
}

size_t
cx_term_count(cx_ref form)
{
    return cx_is_form(form) ? cx_length(form) / 2 : 0;
}

cx_ref
cx_form_constant(cx_ref form)
{
    return cx_is_form(form) ? cx_items(form)[0] : form;
}

cx_symbol
cx_term_symbol(cx_ref form, size_t term)
{
    int64_t word = cx_small_value(cx_items(form)[1 + 2 * term]);

    return (cx_symbol){(uint32_t)(word >> 33), (uint32_t)(word >> 2) & INT32_MAX, (word & 1) != 0,
                       (word & 2) != 0};
}

cx_ref
cx_term_coefficient(cx_ref form, size_t term)
{
    return cx_items(form)[2 + 2 * term];
}

cx_ref
cx_make_form(cx_ref constant, cx_ref coefficient, cx_symbol symbol, cx_heap *heap)
{
    cx_ref words[] = {constant, symbol_word(symbol), coefficient};

    return cx_intern(CX_KIND_FORM, words, CX_COUNT(words), heap);
}

static cx_ref
add_multiple(cx_ref a, cx_ref factor, cx_ref b, cx_heap *heap)
{
    cx_ref product = factor == cx_small(1) ? b : cx_multiply(factor, b, heap);

    return product == CX_NONE ? CX_NONE : cx_add(a, product, heap);
}

cx_ref
cx_form_combine(cx_ref a, cx_ref factor, cx_ref b, cx_heap *heap)
{
    size_t terms_a = cx_term_count(a), terms_b = cx_term_count(b), i = 0, j = 0;
    size_t mark = cx_mark(heap), length;
    cx_ref result;

    cx_push(add_multiple(cx_form_constant(a), factor, cx_form_constant(b), heap), heap);
    while (i < terms_a || j < terms_b) {
        cx_ref symbol_a = i < terms_a ? cx_items(a)[1 + 2 * i] : UINT64_MAX;
        cx_ref symbol_b = j < terms_b ? cx_items(b)[1 + 2 * j] : UINT64_MAX;
        cx_ref coefficient = symbol_a <= symbol_b ? cx_term_coefficient(a, i++) : cx_small(0);

        if (symbol_b <= symbol_a)
            coefficient = add_multiple(coefficient, factor, cx_term_coefficient(b, j++), heap);
        if (coefficient != cx_small(0)) {
            cx_push(FLINT_MIN(symbol_a, symbol_b), heap);
            cx_push(coefficient, heap);
        }
    }
    if (!cx_pop(&length, mark, heap))
        return CX_NONE;
    result = heap->stack.items[mark];
    return length == 1 ? result : cx_intern(CX_KIND_FORM, heap->stack.items + mark, length, heap);
}

int
cx_form_direction(cx_ref form)
{
    int direction = cx_sign(cx_term_coefficient(form, 0));

    for (size_t i = 0; i < cx_term_count(form); i++)
        if (!cx_term_symbol(form, i).bounded || cx_sign(cx_term_coefficient(form, i)) != direction)
            return 0;
    return direction;
}

bool
cx_has_whole_terms(cx_ref form)
{
    for (size_t i = 0; i < cx_term_count(form); i++)
        if (!cx_term_symbol(form, i).integral || !cx_is_integer(cx_term_coefficient(form, i)))
            return false;
    return true;
}

cx_ref
cx_form_floor(cx_ref form, cx_heap *heap)
{
    cx_ref excess;

    if (!cx_has_whole_terms(form))
        return cx_request(CX_NEED_PERIOD, form, heap);
    excess = cx_modulo(cx_form_constant(form), cx_small(1), heap);
    return excess == CX_NONE ? CX_NONE : cx_subtract(form, excess, heap);
}

cx_status
cx_form_compare(int *order, cx_ref a, cx_ref b, cx_heap *heap)
{
    cx_ref difference = cx_form_combine(a, cx_small(-1), b, heap);

    if (difference == CX_NONE)
        return cx_status_of(difference, heap);
    *order = cx_sign(cx_form_constant(difference));
    if (cx_is_form(difference) && (*order == 0 || *order != cx_form_direction(difference)))
        return cx_status_of(cx_request(CX_NEED_BOUND, difference, heap), heap);
    return CX_OK;
}
