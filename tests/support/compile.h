/* Holding generated code to its compilers, in the test's folder. */
#ifndef TESTS_COMPILE_H
#define TESTS_COMPILE_H

#include "tests/support/command.h"

/* Builds main_text with every .c file of the folder, as strict C99 and as C++17, and returns what
 * the two programs print, which must be the same. */
const char *run_generated_c(const char *folder, const char *main_text);

/* Runs an engine, such as xelatex, on an article with this preamble and body. */
run_result run_latex(const char *engine, const char *options, const char *preamble,
                     const char *body);

/* The same, but it must succeed without a fault in its log. Returns the text of the pages, with
 * single spaces between words. */
const char *typeset(const char *engine, const char *options, const char *preamble,
                    const char *body);

#endif
