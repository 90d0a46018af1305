/* Running the built command, or any other, among temporary files. */
#ifndef TESTS_COMMAND_H
#define TESTS_COMMAND_H

#include "tests/support/suite.h"

#include <sys/types.h>

/* Every string that these functions return lasts until the test ends. */
typedef struct {
    int status; /* the exit status, or minus the signal that ended the program */
    const char *out, *err;
} run_result;

/* Runs the built command in the test's folder, as in chengxiang("eval", "1 + 1"). */
#define chengxiang(...) run_program((const char *[]){COMMAND_PATH, __VA_ARGS__, NULL})

/* Runs a program in the test's folder, with empty standard input. The arguments end in NULL. */
run_result run_program(const char *const *arguments);

/* The same for a line of sh, in which "chengxiang" is the built command. */
run_result run_shell(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* run_program in two halves, for a test that signals the program. One may run at a time. */
pid_t start_program(const char *const *arguments);
run_result finish_program(pid_t process);

/* An empty folder, made at the first call and removed when the test ends. */
const char *test_folder(void);

/* Writes a file in the test's folder, making its parents, and returns its whole path. */
const char *write_test_file(const char *name, const char *text);

/* The contents of a file, named from the test's folder or the root, or NULL if there is none. */
const char *read_test_file(const char *name);

const char *format_text(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* Returns the run, once it is seen to have this exit status. */
#define assert_exit(run, status) expect_exit(run, status, __FILE__, __LINE__)
run_result expect_exit(run_result run, int status, const char *file, int line);

/* The run has this exit status, prints no result, and its message holds this text. */
#define assert_refused(run, status, part)                                                          \
    do {                                                                                           \
        run_result refused = assert_exit(run, status);                                             \
        assert_contains(refused.err, part);                                                        \
        ck_assert_str_eq(refused.out, "");                                                         \
    } while (0)

#endif
