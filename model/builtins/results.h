/* For built-ins that call the C library: each of these turns what a call left in its result into a
 * value, or into a failure if the call's status was one, and clears that result. */
#ifndef CX_MODEL_BUILTIN_RESULTS_H
#define CX_MODEL_BUILTIN_RESULTS_H

#include "model/builtins/builtin.h"

static inline cx_ref
cx_number_result(cx_status status, fmpq_t number, const cx_call *call)
{
    cx_ref value = status == CX_OK ? cx_make_number(number, call->heap) : CX_NONE;

    fmpq_clear(number);
    return value;
}

static inline cx_ref
cx_integer_result(cx_status status, fmpz_t integer, const cx_call *call)
{
    cx_ref value = status == CX_OK ? cx_make_integer(integer, call->heap) : CX_NONE;

    fmpz_clear(integer);
    return value;
}

/* Reads the first count arguments as non-negative integers. One left out keeps its place in res. */
static inline bool
cx_natural_arguments(ulong *res, const cx_call *call, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (call->arguments[i] != CX_UNSET && !cx_natural_argument(&res[i], call, i))
            return false;
    }
    return true;
}

#endif
