#include "tests/support/suite.h"

#include <stdlib.h>

cx_ctx *test_ctx;

uint64_t
random_below(uint64_t *seed, uint64_t bound)
{
    uint64_t z = *seed += UINT64_C(0x9e3779b97f4a7c15);

    z = (z ^ (z >> 30)) * UINT64_C(0xbf58476d1ce4e5b9);
    z = (z ^ (z >> 27)) * UINT64_C(0x94d049bb133111eb);
    return (z ^ (z >> 31)) % bound;
}

static void
set_up(void)
{
    test_ctx = cx_ctx_new();
    ck_assert_ptr_nonnull(test_ctx);
}

static void
tear_down(void)
{
    cx_ctx_free(test_ctx);
    flint_cleanup_master();
}

int
main(int argc, char **argv)
{
    Suite *suite = suite_create(argc > 0 ? argv[0] : "tests");
    TCase *tests = tcase_create("all");
    SRunner *runner = srunner_create(suite);
    int failed;

    /* Only a guard against a hang: no test measures time. */
    tcase_set_timeout(tests, 900);
    tcase_add_checked_fixture(tests, set_up, tear_down);
    add_tests(tests);
    suite_add_tcase(suite, tests);
    srunner_run_all(runner, CK_ENV);
    failed = srunner_ntests_failed(runner);
    srunner_free(runner);
    return failed == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
