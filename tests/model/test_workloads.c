/* The benchmarks' models give the answers that icepool does. Nothing is timed here. */
#include "tests/support/command.h"

#include <unistd.h>

static int
check_wording(const char *folder, const char *name, const char *digest)
{
    const char *path = format_text("%s/tests/bench/%s%s.cx", SOURCE_DIR, folder, name);

    if (access(path, F_OK) != 0)
        return 0;
    assert_contains(
        run_shell("chengxiang eval -f '%s' answer --format json | tr -cd '0-9/' | sha256sum", path)
            .out,
        digest);
    return 1;
}

START_TEST(each_answer_has_its_digest)
{
    const char *line = strchr(read_test_file(SOURCE_DIR "/tests/bench/answers.tsv"), '\n');
    char name[32], digest[65];
    int wordings = 0;

    for (; sscanf(line, "%31s %64s", name, digest) == 2; line = strchr(line + 1, '\n')) {
        wordings += check_wording("tuned/", name, digest);
        wordings += check_wording("", name, digest);
    }
    ck_assert_int_eq(wordings, 14);
}
END_TEST

void
add_tests(TCase *tests)
{
    tcase_add_test(tests, each_answer_has_its_digest);
}
