/* An install that was then moved, and the Debian package. */
#include "tests/install/user.h"

#include <unistd.h>

START_TEST(the_command_runs_after_a_move)
{
    install_and_move();
    assert_main_job_runs("prefix/bin/chengxiang");
    ck_assert_str_eq(succeed("! grep -rlF -e \"$PWD/first\" -e \"$SOURCE/include\" prefix"), "");
    succeed("test -s prefix/share/man/man1/chengxiang.1\n"
            "test -s prefix/share/bash-completion/completions/chengxiang");
}
END_TEST

START_TEST(the_library_exports_exactly_its_headers)
{
    const char *declared, *exported;

    install_and_move();
    declared = succeed("cat prefix/include/chengxiang/*.h | grep -v '^#' | tr '\\n' ' ' |"
                       "grep -o 'CX_API [^(;]*(' | sed 's/.*[ *]//; s/(//' | LC_ALL=C sort");
    exported = succeed("nm -D --defined-only --format=just-symbols prefix/lib*/libchengxiang.so |"
                       "LC_ALL=C sort");
    assert_contains(declared, "cx_eval\n");
    write_test_file("declared", declared);
    write_test_file("exported", exported);
    succeed("diff declared exported");
    assert_contains(succeed("readelf -d prefix/lib*/libchengxiang.so"), "[libchengxiang.so.1]");
}
END_TEST

START_TEST(pkg_config_builds_the_documented_program)
{
    install_and_move();
    write_test_file("aces.c", documented_block("c", 1));
    succeed(format_text("export PKG_CONFIG_PATH=\"$(echo \"$PWD\"/prefix/lib*/pkgconfig)\"\n%s"
                        "for header in prefix/include/chengxiang/*.h; do\n"
                        "  for compiler in 'cc -xc -std=c11' 'c++ -xc++ -std=c++17'; do\n"
                        "    $compiler -Wall -Wextra -Werror -fsyntax-only \"$header\" "
                        "$(pkg-config --cflags chengxiang)\n"
                        "  done\n"
                        "done",
                        documented_block("sh", 1)));
    assert_aces_runs("LD_LIBRARY_PATH=$(echo prefix/lib*) ./aces");
}
END_TEST

START_TEST(find_package_builds_the_documented_project)
{
    install_and_move();
    assert_project_works(NULL, "-DCMAKE_PREFIX_PATH=\"$PWD/prefix\"");
}
END_TEST

START_TEST(the_unpacked_package_works)
{
    static const char *const libraries[] = {"libflint", "libgmp",  "libmpfr",    "libjansson",
                                            "libcsv",   "libc6 (", "libutf8proc"};
    const char *depends;

    succeed("cpack --config \"$BUILD/CPackConfig.cmake\" -B .\n"
            "dpkg-deb --extract chengxiang_*.deb root");
    depends = succeed("dpkg-deb --field chengxiang_*.deb Depends");
    for (size_t i = 0; i < sizeof libraries / sizeof libraries[0]; i++)
        assert_contains(depends, libraries[i]);
    assert_main_job_runs("root/usr/bin/chengxiang");
    assert_project_works(NULL, "-DCMAKE_PREFIX_PATH=\"$PWD/root/usr\"");
}
END_TEST

void
add_tests(TCase *tests)
{
    tcase_add_test(tests, the_command_runs_after_a_move);
    tcase_add_test(tests, the_library_exports_exactly_its_headers);
    tcase_add_test(tests, pkg_config_builds_the_documented_program);
    tcase_add_test(tests, find_package_builds_the_documented_project);
    if (access("/etc/debian_version", F_OK) == 0)
        tcase_add_test(tests, the_unpacked_package_works);
    else
        puts("The .deb is not tested: this system is not based on Debian.");
}
