/* A basis g1, ..., gd of a simplicial cone, kept with its inverse through exchanges of a vector. */
#ifndef CX_POLYTOPE_TABLEAU_H
#define CX_POLYTOPE_TABLEAU_H

#include "polytope/rows.h"

/* The first d entries of row i of duals are a vector ai, where ai . gj is det if i = j and else 0.
 * Any further entries are linear in ai. */
typedef struct cx_tableau {
    cx_rows duals;
    cx_rows generators;
    fmpz_t det;     /* positive */
    cx_rows column; /* ai . z for the vector z that is to enter; then z itself, if it is needed */
    slong *labels;  /* the user's names for the generators */
    slong depth;
    struct cx_tableau *deeper; /* storage for the results of exchanges */
} cx_tableau;

/* A zero tableau whose duals have this width. NULL means CX_ELIMIT. */
cx_tableau *cx_tableau_new(slong dimension, slong width, cx_ctx *ctx);

/* Frees the deeper ones too. */
void cx_tableau_free(cx_tableau *tableau, cx_ctx *ctx);

/* Makes sure that tableau->deeper exists. */
cx_status cx_tableau_deepen(cx_tableau *tableau, cx_ctx *ctx);

/* Sets det and the first `length` entries of each dual in res, as they are once z
 * has replaced generator `leaving`, whose entry in the column is not 0. res may be the tableau. */
cx_status cx_tableau_exchange(cx_tableau *res, const cx_tableau *tableau, slong leaving,
                              slong length, cx_ctx *ctx);

#endif
