/* What the checks and limits add to FLINT's own routines: the best CPU time of some alternate runs.
 */
#include "chengxiang/core.h"

#include <flint/arith.h>
#include <flint/fmpz_vec.h>
#include <stdlib.h>
#include <time.h>

enum { ROW = 3000, TERMS = 1000000, RUNS = 5 };

/* Fills in res through the library or, if ctx is NULL, through FLINT alone. */
typedef cx_status (*workload)(fmpz *res, cx_ctx *ctx);

static cx_status
first_kind_row(fmpz *res, cx_ctx *ctx)
{
    if (ctx != NULL)
        return cx_stirling1_row(res, ROW, ctx);
    arith_stirling_number_1u_vec(res, ROW, ROW + 1);
    return CX_OK;
}

static cx_status
second_kind_row(fmpz *res, cx_ctx *ctx)
{
    if (ctx != NULL)
        return cx_stirling2_row(res, ROW, ctx);
    arith_stirling_number_2_vec(res, ROW, ROW + 1);
    return CX_OK;
}

static cx_status
harmonic_number(fmpz *res, cx_ctx *ctx)
{
    cx_status status = CX_OK;
    fmpq_t sum;

    fmpq_init(sum);
    if (ctx != NULL)
        status = cx_harmonic(sum, TERMS, 1, ctx);
    else
        fmpq_harmonic_ui(sum, TERMS);
    fmpz_swap(res, fmpq_numref(sum));
    fmpz_swap(res + 1, fmpq_denref(sum));
    fmpq_clear(sum);
    return status;
}

static bool
compare(const char *name, int n, workload work, cx_ctx *ctx)
{
    fmpz *results[] = {_fmpz_vec_init(ROW + 1), _fmpz_vec_init(ROW + 1)};
    double best[] = {0, 0};
    bool agree = true;

    for (int run = 0; agree && run < 2 * RUNS; run++) {
        int side = run % 2;
        clock_t start = clock();
        double seconds;

        agree = work(results[side], side == 0 ? ctx : NULL) == CX_OK;
        seconds = (double)(clock() - start) / CLOCKS_PER_SEC;
        best[side] = run < 2 ? seconds : FLINT_MIN(best[side], seconds);
    }
    agree = agree && _fmpz_vec_equal(results[0], results[1], ROW + 1);
    if (agree)
        printf("| %s(%d) | %.3f | %.3f | %.2f |\n", name, n, best[0], best[1], best[0] / best[1]);
    else
        fprintf(stderr, "%s: the results differ. %s\n", name, cx_ctx_error(ctx));
    _fmpz_vec_clear(results[0], ROW + 1);
    _fmpz_vec_clear(results[1], ROW + 1);
    return agree;
}

int
main(void)
{
    cx_ctx *ctx = cx_ctx_new();
    bool agree;

    puts("| Call | chengxiang, s | FLINT, s | Ratio |\n|---|---|---|---|");
    agree = ctx != NULL && compare("stirling1_row", ROW, first_kind_row, ctx) &&
            compare("stirling2_row", ROW, second_kind_row, ctx) &&
            compare("harmonic", TERMS, harmonic_number, ctx);
    cx_ctx_free(ctx);
    flint_cleanup_master();
    return agree ? EXIT_SUCCESS : EXIT_FAILURE;
}
