/* Counting by Brion's theorem: a polytope's generating function is the sum of its vertex cones'. */
#ifndef CX_POLYTOPE_CONES_H
#define CX_POLYTOPE_CONES_H

#include "polytope/body.h"

/* Another method, which gets a turn whenever the work on cones has about doubled. It is told the
 * steps spent on cones and an estimate of all that they need. If it answers, it returns CX_GAVE_UP,
 * and so do the cones. */
typedef struct {
    cx_status (*turn)(void *data, uint64_t spent, uint64_t estimate, cx_ctx *ctx);
    void *data;
} cx_rival;

/* Sets values, in the shape of dilates, to the Ehrhart function of a body of dimension 1 or more.
 * The dilates of a row are congruent modulo the body's denominator. There is one row, or else one
 * for each residue from 0. rival may be NULL. */
cx_status cx_cones_values(cx_rows *values, const cx_body *body, const cx_rows *dilates,
                          const cx_rival *rival, cx_ctx *ctx);

cx_status cx_cones_volume(fmpq_t res, const cx_body *body, const cx_rival *rival, cx_ctx *ctx);

#endif
