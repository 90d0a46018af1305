/* Language tests are rows: the answer, then the program. */
#ifndef TESTS_LANGUAGE_H
#define TESTS_LANGUAGE_H

#include "tests/support/suite.h"

/* A program is definitions and then, after a last ";;", an expression. Both sides see the
 * definitions, and the sanguosha library. */
typedef struct {
    const char *answer, *program;
} answer_row;

typedef struct {
    cx_status status;
    const char *message, *program; /* a part of the message */
} error_row;

void check_answer(const answer_row *row);
void check_error(const error_row *row);

#endif
