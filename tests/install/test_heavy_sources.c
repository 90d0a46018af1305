/* Building from a git URL, as a newcomer and as another CMake project. */
#include "tests/install/user.h"

START_TEST(a_fresh_clone_runs_the_main_job)
{
    publish_sources();
    succeed("git clone -q \"file://$PWD/origin.git\" 'a clone'");
    assert_main_job_runs("a clone/scripts/run");
    assert_contains(succeed("cd 'a clone'; scripts/run"), "erratum");
    ck_assert_str_eq(succeed("git -C 'a clone' status --short"), "");
    succeed("cmake --install 'a clone/build' --prefix prefix");
}
END_TEST

START_TEST(fetch_content_builds_the_documented_project)
{
    publish_sources();
    assert_project_works(documented_block("cmake", 2),
                         "-DCHENGXIANG_URL=\"file://$PWD/origin.git\"");
    succeed("test ! -e out/_deps/chengxiang-build/tests; test ! -e out/CPackConfig.cmake");
}
END_TEST

void
add_tests(TCase *tests)
{
    tcase_add_test(tests, a_fresh_clone_runs_the_main_job);
    tcase_add_test(tests, fetch_content_builds_the_documented_project);
}
