/* Adding up the terms of Brion's formula, vertex by vertex, modulo enough primes. */
#ifndef CX_POLYTOPE_SUM_H
#define CX_POLYTOPE_SUM_H

#include "polytope/body.h"
#include "polytope/cones/decompose.h"
#include "polytope/cones/todd.h"

/* The status of a sum whose direction or primes met a zero divisor. It has no message. */
#define CX_NOT_GENERIC CX_EDOMAIN

/* The polynomials of the vertices that have the same number of residues. */
typedef struct {
    slong residues;
    ulong *coefficients; /* by prime, then residue, then power */
} cx_share;

typedef struct {
    const cx_body *body;
    const cx_rows *dilates; /* NULL for the volume */
    slong terms;            /* coefficients in t that are kept: 1, or d + 1 */
    slong prime_count;
    cx_todd *todds;
    ulong *storage;
    cx_rows vectors; /* the direction, and working space */
    fmpz_t bound;    /* on the size of every result */
    cx_share *shares;
    size_t share_count, share_capacity;

    /* of the present vertex */
    const fmpz *vertex;
    slong residues;
    fmpz_t first_dilate, corner, scratch;
    ulong *slopes;       /* c . v, for each prime */
    ulong *denominators; /* for each prime: of all its numerators */
    ulong *numerators;   /* laid out as a share */
    size_t numerator_capacity;
    int32_t *offsets;
    size_t offset_capacity;
} cx_sum;

/* Sets up a zeroed sum for the dilates that cx_cones_values describes. Each attempt has its own
 * direction and primes. The caller clears it, also on failure. */
cx_status cx_sum_init(cx_sum *sum, const cx_body *body, const cx_rows *dilates, int attempt,
                      cx_ctx *ctx);
void cx_sum_clear(cx_sum *sum, cx_ctx *ctx);

cx_status cx_sum_begin_vertex(cx_sum *sum, const fmpz *vertex, cx_ctx *ctx);
cx_status cx_sum_add_piece(cx_sum *sum, const cx_piece *piece, cx_ctx *ctx);

/* For the volume, adds a whole simplicial cone. */
cx_status cx_sum_add_simplex(cx_sum *sum, const cx_tableau *simplex, cx_ctx *ctx);
cx_status cx_sum_end_vertex(cx_sum *sum, cx_ctx *ctx);

/* Sets the value at each dilate, or the volume of the body times its denominator, times d!. */
cx_status cx_sum_finish(fmpz *values, cx_sum *sum, cx_ctx *ctx);

#endif
