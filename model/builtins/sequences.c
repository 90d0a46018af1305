#include "model/builtins/results.h"

typedef cx_status (*triangle_fn)(fmpz_t, ulong, ulong, cx_ctx *);

static cx_ref
stirling(cx_call *call, triangle_fn function)
{
    fmpz_t count;
    ulong n;
    slong k;

    if (!cx_natural_argument(&n, call, 0) || !cx_word_argument(&k, call, 1))
        return CX_NONE;
    if (k < 0)
        return cx_small(0);
    fmpz_init(count);
    return cx_integer_result(function(count, n, (ulong)k, call->ctx), count, call);
}

static cx_ref
builtin_stirling1(cx_call *call)
{
    return stirling(call, cx_stirling1);
}

static cx_ref
builtin_stirling2(cx_call *call)
{
    return stirling(call, cx_stirling2);
}

static cx_ref
stirling_row(cx_call *call, cx_status (*function)(fmpz *, ulong, cx_ctx *))
{
    size_t mark = cx_mark(call->heap);
    cx_status status;
    fmpz *row;
    ulong n;

    if (!cx_natural_argument(&n, call, 0) ||
        (row = cx_alloc(n + 1, sizeof *row, call->ctx)) == NULL)
        return CX_NONE;
    status = function(row, n, call->ctx);
    for (ulong k = 0; status == CX_OK && k <= n; k++)
        cx_push(cx_integer_result(status, row + k, call), call->heap);
    cx_free(row, call->ctx);
    return status == CX_OK ? cx_pop_list(mark, call->heap) : CX_NONE;
}

static cx_ref
builtin_stirling1_row(cx_call *call)
{
    return stirling_row(call, cx_stirling1_row);
}

static cx_ref
builtin_stirling2_row(cx_call *call)
{
    return stirling_row(call, cx_stirling2_row);
}

static cx_ref
builtin_bell(cx_call *call)
{
    fmpz_t count;
    ulong n;

    if (!cx_natural_argument(&n, call, 0))
        return CX_NONE;
    fmpz_init(count);
    return cx_integer_result(cx_bell(count, n, call->ctx), count, call);
}

static cx_ref
builtin_harmonic(cx_call *call)
{
    ulong n_and_order[] = {0, 1};
    fmpq_t sum;

    if (!cx_natural_arguments(n_and_order, call, 2))
        return CX_NONE;
    fmpq_init(sum);
    return cx_number_result(cx_harmonic(sum, n_and_order[0], n_and_order[1], call->ctx), sum, call);
}

static cx_ref
parity(cx_call *call, triangle_fn function)
{
    fmpz_t count;
    ulong m, n;

    if (!cx_natural_argument(&m, call, 0) || !cx_natural_argument(&n, call, 1))
        return CX_NONE;
    fmpz_init(count);
    return cx_integer_result(function(count, m, n, call->ctx), count, call);
}

static cx_ref
builtin_even_parity(cx_call *call)
{
    return parity(call, cx_even_parity);
}

static cx_ref
builtin_odd_parity(cx_call *call)
{
    return parity(call, cx_odd_parity);
}

const cx_builtin cx_sequence_builtins[] = {
    {"stirling1", "n, k",
     "The permutations of n things with k cycles: the unsigned Stirling number of the first kind. "
     "Example: stirling1(4, 2) is 11",
     builtin_stirling1, CX_COSTLY, CX_ORDINARY},
    {"stirling2", "n, k",
     "The ways to split n things into k non-empty sets: the Stirling number of the second kind. "
     "Example: stirling2(4, 2) is 7",
     builtin_stirling2, CX_COSTLY, CX_ORDINARY},
    {"stirling1_row", "n",
     "The list of stirling1(n, k) for k in 0..n, faster than one by one. Example: stirling1_row(3) "
     "is [0, 2, 3, 1]",
     builtin_stirling1_row, CX_COSTLY, CX_ORDINARY},
    {"stirling2_row", "n",
     "The list of stirling2(n, k) for k in 0..n, faster than one by one. Example: stirling2_row(3) "
     "is [0, 1, 3, 1]",
     builtin_stirling2_row, CX_COSTLY, CX_ORDINARY},
    {"bell", "n", "The ways to split n things into non-empty sets. Example: bell(4) is 15",
     builtin_bell, CX_COSTLY, CX_ORDINARY},
    {"harmonic", "n, order?",
     "1 + 1/2 + ... + 1/n, with each term raised to the order if one is given. Example: "
     "harmonic(3, 2) is 1 + 1/4 + 1/9",
     builtin_harmonic, CX_COSTLY, CX_ORDINARY},
    {"even_parity", "m, n",
     "The words of n letters from m that use every letter an even number of times, by a binomial "
     "sum. Example: even_parity(2, 4) is 8",
     builtin_even_parity, CX_COSTLY, CX_ORDINARY},
    {"odd_parity", "m, n",
     "The words of n letters from m that use every letter an odd number of times, by a binomial "
     "sum. Example: odd_parity(3, 3) is 6",
     builtin_odd_parity, CX_COSTLY, CX_ORDINARY},
    {0},
};
