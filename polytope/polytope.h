/* A polytope as its user gave it, and as a product of bodies. */
#ifndef CX_POLYTOPE_POLYTOPE_H
#define CX_POLYTOPE_POLYTOPE_H

#include "chengxiang/polytope.h"
#include "polytope/body.h"

/* Variables that share a row belong to one factor. */
typedef struct {
    slong *columns; /* of the polytope's rows: 0, then its variables' */
    slong column_count;
    cx_rows inequalities, equations;
    cx_body body;
    bool described; /* whether the body is set up */
} cx_factor;

struct cx_polytope {
    cx_rows inequalities, equations; /* primitive */
    char **names;                    /* of the variables, or NULL */
    cx_factor *factors;              /* NULL until they are needed */
    slong factor_count;
    cx_shape shape; /* once every factor is described */
};

/* A polytope with no rows yet. NULL means CX_ELIMIT. */
cx_polytope *cx_polytope_alloc(slong variables, cx_ctx *ctx);

/* Adds a row (b, a) as an inequality or an equation, without its denominators. */
cx_status cx_polytope_add_row(cx_polytope *polytope, const fmpq *row, bool equation, cx_ctx *ctx);

/* As cx_polytope_parse, for bytes that may not be text. */
cx_status cx_polytope_read(cx_polytope **res, const char *name, const char *bytes, size_t length,
                           cx_ctx *ctx);

/* Finds the factors, without describing them. */
cx_status cx_polytope_factor(cx_polytope *polytope, cx_ctx *ctx);

/* Sets up the body, if that has not been done. rival may be NULL. */
cx_status cx_factor_describe(cx_factor *factor, cx_rival *rival, cx_ctx *ctx);

/* Describes every factor and sets the shape, which is then bounded or empty. */
cx_status cx_polytope_describe(cx_polytope *polytope, cx_ctx *ctx);

/* These wrap a public function. What a polytope keeps is charged only while it is being made. */
static inline uint64_t
cx_polytope_enter(cx_ctx *ctx)
{
    cx_enter(ctx);
    return ctx->memory;
}

static inline cx_status
cx_polytope_leave(cx_status status, uint64_t memory, cx_ctx *ctx)
{
    ctx->memory = memory;
    return cx_leave(status, ctx);
}

#endif
