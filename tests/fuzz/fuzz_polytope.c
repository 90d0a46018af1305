#include "tests/fuzz/harness.h"

#include "polytope/polytope.h"

#include <stdlib.h>

/* Bounded polytopes are counted by two unrelated methods, and by their Ehrhart function. */
static void
check_counts(cx_polytope *polytope, cx_ctx *ctx)
{
    const fmpz one = 1;
    fmpq_mat_t rows;
    fmpz_t count, again;
    cx_status status;

    fmpz_init(count);
    fmpz_init(again);
    fmpq_mat_init(rows, 0, 0);
    if (fuzz_succeeded(cx_polytope_count(count, NULL, polytope, &one, CX_BY_ENUMERATION, ctx),
                       ctx)) {
        status = cx_polytope_count(again, NULL, polytope, &one, CX_BY_CONES, ctx);
        fuzz_require(status != CX_ECHECK, "the cones add up");
        if (fuzz_succeeded(status, ctx)) {
            fuzz_require(fmpz_equal(count, again), "enumeration and cones agree");
            fuzz_succeeded(cx_polytope_vertices(rows, polytope, ctx), ctx);
            status = cx_polytope_ehrhart(rows, NULL, polytope, CX_BY_TWO_METHODS, ctx);
            fuzz_require(status == CX_OK || status == CX_ELIMIT, "the Ehrhart functions agree");
        }
    }
    fmpz_clear(count);
    fmpz_clear(again);
    fmpq_mat_clear(rows);
}

int
LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    /* The reader needs the NUL that follows a file's bytes. */
    char *text = fuzz_text(data, size);
    cx_ctx *ctx = fuzz_context();
    cx_polytope *polytope = NULL;

    if (fuzz_succeeded(cx_polytope_read(&polytope, "p", text, size, ctx), ctx))
        check_counts(polytope, ctx);
    cx_polytope_free(polytope);
    cx_ctx_free(ctx);
    free(text);
    return 0;
}
