/* The lattice points of a polygon in closed form. */
#ifndef CX_POLYTOPE_POLYGON_H
#define CX_POLYTOPE_POLYGON_H

#include "polytope/rows.h"

/* The polygons a x + b y + c >= 0 for fixed normals (a, b) and any constants c. */
typedef struct cx_polygon cx_polygon;

/* The normals are primitive and distinct, and must outlive the result. NULL means CX_ELIMIT. */
cx_polygon *cx_polygon_new(const cx_rows *normals, cx_ctx *ctx);
void cx_polygon_free(cx_polygon *polygon, cx_ctx *ctx);

/* Sets res to the number of lattice points with low <= x <= high, ignoring normals with b = 0.
 * At each such x the greatest y allowed must be at least the least one minus 1, as it is for any
 * x in a polygon's shadow. Returns the number of operations. */
uint64_t cx_polygon_count(fmpz *res, cx_polygon *polygon, const fmpz *constants, const fmpz *low,
                          const fmpz *high);

#endif
