/* Quasi-polynomials: one polynomial for each residue of the argument. */
#ifndef CX_POLYTOPE_QUASI_H
#define CX_POLYTOPE_QUASI_H

#include "chengxiang/polytope.h"
#include "polytope/rows.h"

/* Starts as {0}. */
typedef struct {
    fmpq_poly_struct *parts;
    slong period;
} cx_quasi;

/* Fails at once if so many constituents of this degree would exceed a limit. */
cx_status cx_check_period(const fmpz_t period, slong degree, cx_ctx *ctx);

/* Replaces res by the function 0 with this period. */
cx_status cx_quasi_reset(cx_quasi *res, slong period, cx_ctx *ctx);
void cx_quasi_clear(cx_quasi *quasi, cx_ctx *ctx);

/* Sets part i to the polynomial through the points in row i of nodes and values, but for the last
 * of them, which it must then meet, or the call fails with CX_ECHECK. */
cx_status cx_quasi_interpolate(cx_quasi *res, const cx_rows *nodes, const cx_rows *values,
                               cx_ctx *ctx);

/* Shortens the period to the least. */
void cx_quasi_reduce(cx_quasi *quasi);

bool cx_quasi_equal(const cx_quasi *a, const cx_quasi *b);

/* Multiplies res by the function that is factor(t / stride) if the stride divides t, and else 0. */
cx_status cx_quasi_multiply(cx_quasi *res, const cx_quasi *factor, const fmpz_t stride,
                            cx_ctx *ctx);

/* Sets res to a polynomial's value, which is known to be an integer. */
cx_status cx_evaluate_part(fmpz_t res, const fmpq_poly_t part, const fmpz_t t, cx_ctx *ctx);

#endif
