/* Forms: numbers that are affine in counters which the engine keeps out of the state.
 *
 * The words of a form are its constant, then a symbol and a non-zero coefficient for each term,
 * in order of symbol. A form without terms is just its constant. */
#ifndef CX_MODEL_FORM_H
#define CX_MODEL_FORM_H

#include "model/values/heap.h"

typedef struct {
    uint32_t index;   /* among the symbols of one state */
    uint32_t counter; /* the register of the counter that it stems from */
    bool bounded;     /* it is known not to be negative */
    bool integral;    /* it is known to be an integer */
} cx_symbol;

static inline bool
cx_is_form(cx_ref value)
{
    return cx_kind_of(value) == CX_KIND_FORM;
}

/* These take a plain number as a form without terms. */
size_t cx_term_count(cx_ref form);
cx_ref cx_form_constant(cx_ref form);

cx_symbol cx_term_symbol(cx_ref form, size_t term);
cx_ref cx_term_coefficient(cx_ref form, size_t term);

/* constant + coefficient * symbol. */
cx_ref cx_make_form(cx_ref constant, cx_ref coefficient, cx_symbol symbol, cx_heap *heap);

/* a + factor * b, for forms or numbers a and b and a number factor. */
cx_ref cx_form_combine(cx_ref a, cx_ref factor, cx_ref b, cx_heap *heap);

/* 1 if the form is never below its constant, -1 if never above, and 0 if neither is known. */
int cx_form_direction(cx_ref form);

/* Whether the terms add up to an integer, whatever the symbols. */
bool cx_has_whole_terms(cx_ref form);

/* The floor of a form with whole terms; for any other, a request. */
cx_ref cx_form_floor(cx_ref form, cx_heap *heap);

/* Sets *order to the sign of a - b if every value of the symbols gives the same one. */
cx_status cx_form_compare(int *order, cx_ref a, cx_ref b, cx_heap *heap);

#endif
