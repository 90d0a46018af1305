/* An answer of the polytope command, and its printing. */
#ifndef CLI_POLYTOPE_H
#define CLI_POLYTOPE_H

#include "cli.h"

#include "chengxiang/polytope.h"

typedef enum {
    POLYTOPE_COUNT,
    POLYTOPE_EHRHART,
    POLYTOPE_VERTICES,
    POLYTOPE_VOLUME
} polytope_action;

typedef struct {
    polytope_action action;
    const cx_polytope *source; /* names the variables */
    unsigned methods;          /* that answered */
    slong dimension;
    fmpq_t number;      /* the count, or the volume */
    fmpq_mat_t rows;    /* the constituents, or the vertices */
    fmpz_poly_t series; /* the numerator of the Ehrhart series */
    bool integral;
} polytope_answer;

/* The names of the methods, with the one of bit i at i + 1. */
extern const char *const cli_polytope_methods[];

/* Gives an exit status. */
int cli_print_polytope(const polytope_answer *answer, cx_format format);

#endif
