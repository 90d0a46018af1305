/* What a user does with an installed or fetched chengxiang, in the test's folder. */
#ifndef TESTS_INSTALL_USER_H
#define TESTS_INSTALL_USER_H

#include "tests/support/command.h"

/* Runs lines of sh, which must all succeed, and returns their output. $SOURCE and $BUILD are this
 * project's folders. */
const char *succeed(const char *script);

/* Installs the build, and then moves the whole tree to prefix/. */
void install_and_move(void);

/* Commits the sources, as they now are, to a new repository in origin.git/. */
void publish_sources(void);

/* From an empty folder, the program reproduces the main article and generates a table. */
void assert_main_job_runs(const char *program);

/* The nth block of docs/library.md in this language, from 1. */
const char *documented_block(const char *language, int nth);

/* Runs the documented program. An ace is among five cards with chance 1 - C(48,5)/C(52,5). */
void assert_aces_runs(const char *command);

/* Writes the documented CMake project, which gets chengxiang by these lines or, given NULL, by
 * find_package. Builds it with these options, and changes its inputs to see its table follow. */
void assert_project_works(const char *lines, const char *options);

#endif
