#include "tests/install/user.h"

#include <stdlib.h>

/* Two derivations of the ordered pairs among n times the deck's cards. */
static const char table_source[] = "# table commented_out(n in 1..2)\n"
                                   "cards = len(deck(\"./deck.csv\"))\n"
                                   "table pairs(n in 1..3) \"No table quoted(n) here\" {\n"
                                   "    value falling(n * cards, 2)\n"
                                   "    check 2 * sum(1..n * cards - 1)\n"
                                   "    store \"uint64\"\n"
                                   "}\n";

static const char table_reader[] =
    "#include \"pairs.h\"\n"
    "#include <stdio.h>\n"
    "int main(void) {\n"
    "    uint64_t cell;\n"
    "    return !pairs_get(2, &cell) || !printf(\"%d\", (int)cell);\n"
    "}\n";

const char *
succeed(const char *script)
{
    setenv("SOURCE", SOURCE_DIR, 1);
    setenv("BUILD", BINARY_DIR, 1);
    return assert_exit(run_program((const char *[]){"sh", "-ec", script, NULL}), 0).out;
}

void
install_and_move(void)
{
    succeed("cmake --install \"$BUILD\" --prefix \"$PWD/first\"\n"
            "mv first prefix");
}

void
publish_sources(void)
{
    succeed("git init -q --bare -b main origin.git\n"
            "export GIT_DIR=\"$PWD/origin.git\" GIT_WORK_TREE=\"$SOURCE\"\n"
            "git -C \"$SOURCE\" add --all\n"
            "git -c user.name=test -c user.email=test@example.invalid -c commit.gpgsign=false "
            "commit -qm Sources");
}

void
assert_main_job_runs(const char *program)
{
    const char *report = succeed(
        format_text("mkdir empty; cd empty; \"../%s\" reproduce sanguosha --format json", program));

    ck_assert_msg(report[0] == '{', "the output starts with: %.200s", report);
    assert_contains(report, "\"buqu_mean\"");
    assert_contains(report, "\"erratum\"");
    write_test_file("empty/odds.cx", table_source);
    write_test_file("empty/deck.csv", "name,count\na,2\n");
    succeed(format_text("cd empty; \"../%s\" gen odds.cx -o out\n"
                        "test -s out/pairs.c; test -s out/pairs.tex",
                        program));
}

const char *
documented_block(const char *language, int nth)
{
    const char *fence = format_text("```%s\n", language);
    const char *start = read_test_file(SOURCE_DIR "/docs/library.md");

    for (int i = 0; i < nth; i++) {
        ck_assert_ptr_nonnull(start = strstr(start, fence));
        start += strlen(fence);
    }
    return format_text("%.*s", (int)(strstr(start, "```") - start), start);
}

void
assert_aces_runs(const char *command)
{
    ck_assert_str_eq(succeed(command), "18472/54145 = 0.3412\n");
}

void
assert_project_works(const char *lines, const char *options)
{
    static const char rebuild[] = "cmake --build out --parallel 2 >&2; out/reader";
    const char *project = documented_block("cmake", 1);
    const char *finding = strstr(project, "find_package");

    if (lines != NULL)
        project = format_text("%.*s%s%s", (int)(finding - project), project, lines,
                              strchr(finding, '\n'));
    write_test_file("user/CMakeLists.txt",
                    format_text("%s%sadd_executable(reader reader.c)\n"
                                "target_link_libraries(reader PRIVATE odds)\n",
                                project, documented_block("cmake", 3)));
    write_test_file("user/aces.c", documented_block("c", 1));
    write_test_file("user/reader.c", table_reader);
    write_test_file("user/odds.cx", table_source);
    write_test_file("user/deck.csv", "name,count\na,2\n");
    succeed(format_text("cmake -S user -B out %s", options));
    ck_assert_str_eq(succeed(rebuild), "12");
    assert_aces_runs("out/aces");

    write_test_file("user/deck.csv", "name,count\na,5\n");
    ck_assert_str_eq(succeed(rebuild), "90");
    succeed("sed -i 's/check 2/check 3/' user/odds.cx");
    ck_assert_int_ne(run_shell("cmake --build out").status, 0);
}
