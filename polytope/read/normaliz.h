/* The shapes in which Normaliz writes a matrix or a vector. */
#ifndef CX_POLYTOPE_NORMALIZ_H
#define CX_POLYTOPE_NORMALIZ_H

#include "polytope/read/scanner.h"

/* Passes space and comments. */
void cx_skip_normaliz_filler(cx_scanner *in);

/* Each reads into in->matrix. *columns is negative if it is not yet known, which needs brackets. */
cx_status cx_scan_normaliz_matrix(slong *rows, slong *columns, cx_scanner *in);
cx_status cx_scan_normaliz_vector(slong *columns, cx_scanner *in);

#endif
