/* The default limits stop runaway models within 2 GiB. Each of these runs for some seconds. */
#include "tests/cli/checks.h"

#include <sys/resource.h>

static const char *const runaways[] = {"forever()", "P(explode())"};

START_TEST(the_default_limits_stop_it)
{
    struct rusage usage;

    write_test_file("slow.cx", runaway_models);
    assert_refused(run_shell(CAPPED "chengxiang eval -f slow.cx '%s'", runaways[_i]), 3,
                   "raise it with --max-");
    ck_assert_int_eq(getrusage(RUSAGE_CHILDREN, &usage), 0);
    ck_assert(UNDER_ASAN || usage.ru_maxrss < 2L << 20); /* in KiB */
}
END_TEST

void
add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, the_default_limits_stop_it, 0, CX_COUNT(runaways));
}
