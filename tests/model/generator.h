/* Random programs from a grammar, and checking the engine's answers to them.
 *
 * In the environment, PROGRAMS asks for a longer run and SEED for another start. WITHOUT is a mask
 * of CX_SAVING_ flags to switch off in every run. */
#ifndef TESTS_GENERATOR_H
#define TESTS_GENERATOR_H

#include "model/program.h"
#include "tests/support/suite.h"

enum { TEXT_SIZE = 32768 };

/* In a choice, $X stands for an expansion of the rule X, and $2X for the same one as its second $X.
 * A choice may have several spellings of one meaning, between bars. The first simple choices end a
 * recursion. A rule with a small letter makes the same choice, by its index, all through a program.
 */
typedef struct {
    char name;
    size_t simple;
    const char *choices[64];
} rule;

typedef struct {
    const rule *grammar;
    const char *prelude;
} language;

uint64_t program_count(uint64_t usual);
uint64_t first_seed(void);

/* The seed decides the meaning, and the wording decides the spellings. */
void generate(char *text, const char *pattern, const language *source, int depth, uint64_t seed,
              uint64_t wording);

cx_program *load(const char *text, unsigned without);

/* Compares one query, asked of a fresh program so that no earlier solution answers it. */
void check_number(const char *text, unsigned without, const char *expression,
                  const fmpq_t expected);

/* Compares E(f()) with the answer, an expression, unless the query fails. Returns its status. */
cx_status check_mean(const char *text, unsigned without, const char *answer);

/* Compares the law of main(), or expects an error if that is NULL. Returns the steps that it took.
 */
uint64_t check_law(const char *text, unsigned without, const cx_value *expected);

/* Compares the mean and the variance of main() with those of the law. */
void check_moments(const char *text, unsigned without, const cx_value *law);

/* As check_law with all savings, with none, and with some; and then the moments. */
void check_savings(const char *text, const cx_value *expected, uint64_t seed);

#endif
