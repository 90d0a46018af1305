/* Holding one method to the plain semantics, and counting how often it was the one that answered.
 */
#ifndef TESTS_COMPARISON_H
#define TESTS_COMPARISON_H

#include "tests/model/generator.h"

typedef struct {
    const char *sign;         /* of the method, in an explanation */
    uint64_t lawful, failing; /* programs that have a law, or an error */
    uint64_t solved;          /* by the method */
} scores;

/* Compares the law of main(), also after a limit has cut it short; and its moments, if it is a
 * number. */
void compare_with_plain(scores *res, const char *text, unsigned without, bool is_number);

#endif
