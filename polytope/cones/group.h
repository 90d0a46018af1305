/* The finite groups of a simplicial cone: a lattice modulo a multiple of each axis. */
#ifndef CX_POLYTOPE_GROUP_H
#define CX_POLYTOPE_GROUP_H

#include "polytope/cones/tableau.h"

/* Starts as {.dimension = d}, and can be listed again and again. */
typedef struct {
    slong dimension, order;
    int32_t *elements; /* d residues for each, from 0 */
    size_t capacity;
} cx_group;

/* Lists the group of this known order that the columns of a square matrix generate, where row i is
 * taken modulo moduli[i] < 2^30. */
cx_status cx_group_list(cx_group *group, const cx_rows *matrix, const int32_t *moduli, slong order,
                        cx_ctx *ctx);

/* Sets the tableau's column to a short vector of the lattice spanned by the columns of its duals.
 * Some entry is positive, and none exceeds det / 2 in size. The det must be 2 or more. Of two
 * vectors, it prefers the less sum of sizes, where an entry that is not 0 counts `overhead` more.
 */
cx_status cx_find_short_vector(cx_tableau *tableau, slong overhead, cx_ctx *ctx);

#endif
