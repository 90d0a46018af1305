#ifndef TESTS_SUITE_H
#define TESTS_SUITE_H

#include "chengxiang/core.h"

#include <check.h>
#include <string.h>

/* A fresh context with the default limits, made before each test. */
extern cx_ctx *test_ctx;

/* Each test program defines this, and adds its tests with tcase_add_test. */
void add_tests(TCase *tests);

/* A number in 0..bound-1 from splitmix64. FLINT's generator differs between its versions. */
uint64_t random_below(uint64_t *seed, uint64_t bound);

#define assert_ok(call) ck_assert_msg((call) == CX_OK, "%s", cx_ctx_error(test_ctx))

#define assert_contains(text, part)                                                                \
    ck_assert_msg(strstr(text, part) != NULL, "no \"%s\" in: %.2000s", part, text)

/* The call fails with this status, and the message holds this text. */
#define assert_fails(call, status, part)                                                           \
    do {                                                                                           \
        ck_assert_int_eq(call, status);                                                            \
        assert_contains(cx_ctx_error(test_ctx), part);                                             \
    } while (0)

#endif
