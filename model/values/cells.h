/* Storage for objects: chunks of cells of one size, so that the collector sweeps them in order. */
#ifndef CX_MODEL_CELLS_H
#define CX_MODEL_CELLS_H

#include "model/values/heap.h"

/* A cell for an object of this many words, whose address fits in 48 bits. NULL means CX_ELIMIT. */
cx_object *cx_new_cell(size_t length, cx_heap *heap);

/* Calls keep on every object. The cell of one for which it gives false becomes free. */
void cx_sweep_cells(bool (*keep)(cx_object *object, cx_heap *heap), cx_heap *heap);

#endif
