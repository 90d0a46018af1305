/* Holding a paper against reference values in tests/papers/data/.
 *
 * A data file has tab-separated cells, and ignores empty lines and those that start with #. A row's
 * last cell is the exact value as a .cx expression, which sees the standard library and the axes of
 * the claim or figure: `781/256`, `[1, 37]`, `n / (n + 2)` or `[3/4, 3/8][n - 2]`. It is compared
 * with the paper's value at every point. */
#ifndef TESTS_PAPERS_REFERENCE_H
#define TESTS_PAPERS_REFERENCE_H

#include "tests/support/command.h"

#include <jansson.h>

/* The "claims" array of a bundled paper's report, which must exit with 0. json_decref it. */
json_t *reproduce_claims(const char *paper);

/* The claim with this id, which must be there. */
const json_t *find_claim(const json_t *claims, const char *id);

/* How many claims have this status, and how many have two derivations. */
size_t count_status(const json_t *claims, const char *status);
size_t count_derived_twice(const json_t *claims);

/* Each row is: id, status (agrees, erratum or derived), exact. Returns the number of rows. */
size_t assert_reference_claims(const json_t *claims, const char *data_name);

/* Generates the paper's tables and figures. Each row is: name, column or series (`value` if it has
 * none), number of points, exact. Returns the number of rows. */
size_t assert_reference_figures(const char *paper, const char *data_name);

#endif
