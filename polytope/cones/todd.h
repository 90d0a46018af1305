/* One piece's term in Brion's formula, modulo a prime.
 *
 * Along a direction c, a piece has the generating function sum e^(a x) / product (1 - e^(b x)),
 * with a = c . point for each point of its fundamental cell, and b = c . edge for each edge. The
 * count is the constant term in x. With y = x / 2 that is
 *
 *     [y^d] sum e^((2 a - sum b) y) product (b y / sinh(b y)) / product (-2 b).
 *
 * It does not change when c is scaled, so plain residues may stand for a and b. */
#ifndef CX_POLYTOPE_TODD_H
#define CX_POLYTOPE_TODD_H

#include "polytope/cones/field.h"
#include "polytope/cones/group.h"

/* Each array has d + 1 entries. */
typedef struct {
    cx_field field;
    slong dimension;
    ulong *reciprocals;        /* 1 / n */
    ulong *inverse_factorials; /* 1 / n! */
    ulong *logarithm;          /* n [y^2n] log(y / sinh y) */

    /* of the present piece */
    ulong *weights; /* 2 b / modulus, as the factor of a word in cx_field_reduce */
    ulong *series;  /* [y^2n] of the product */
    ulong *moments; /* [y^n] of the sum */
    ulong *scratch;
    ulong edge_sum, edge_product;
} cx_todd;

enum { CX_TODD_ARRAYS = 7 };

/* storage has room for CX_TODD_ARRAYS arrays. */
void cx_todd_init(cx_todd *todd, cx_field field, slong dimension, ulong *storage);

/* Takes a piece whose edge i has b = moduli[i] * rates[i]. Its edge product is the product of the
 * b, and is 0 if the direction is not generic. */
void cx_todd_set_edges(cx_todd *todd, const fmpz *rates, const int32_t *moduli);

/* Takes the points a = corner + sum of offset[i] * rates[i], for each row of offsets. With
 * `every` false, only the coefficient of y^d can be asked for. */
void cx_todd_set_points(cx_todd *todd, ulong corner, const int32_t *offsets, slong count,
                        bool every);

/* [y^n] of the sum times the product. */
static inline ulong
cx_todd_coefficient(const cx_todd *todd, slong n)
{
    return cx_field_dot(&todd->field, todd->series, todd->moments + n, -2, n / 2 + 1);
}

#endif
