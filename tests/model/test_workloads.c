/* The benchmarks' models give the answers that icepool does. Nothing is timed here. */
#include "tests/support/command.h"

START_TEST(each_answer_has_its_digest)
{
    const char *line = strchr(read_test_file(SOURCE_DIR "/tests/bench/answers.tsv"), '\n');
    char name[32], digest[65];
    int workloads = 0;

    for (; sscanf(line, "%31s %64s", name, digest) == 2; line = strchr(line + 1, '\n'), workloads++)
        assert_contains(run_shell("chengxiang eval -f '%s/tests/bench/%s.cx' answer --format json "
                                  "| tr -cd '0-9/' | sha256sum",
                                  SOURCE_DIR, name)
                            .out,
                        digest);
    ck_assert_int_eq(workloads, 8);
}
END_TEST

void
add_tests(TCase *tests)
{
    tcase_add_test(tests, each_answer_has_its_digest);
}
