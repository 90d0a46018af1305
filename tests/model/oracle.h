/* A plain interpreter of the syntax tree that follows one path at a time, one card at a time. It
 * merges, lumps and remembers nothing, and shares only the values and built-ins with the engine. */
#ifndef TESTS_ORACLE_H
#define TESTS_ORACLE_H

#include "model/program.h"

typedef enum { ORACLE_SOLVED, ORACLE_FAILED, ORACLE_TOO_MANY_PATHS } oracle_verdict;

/* Sets *res to the expression's distribution, without moments. */
oracle_verdict oracle_distribution(cx_value **res, cx_program *program, const char *expression,
                                   size_t most_paths, cx_ctx *ctx);

#endif
