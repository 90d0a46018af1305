/* The script behind the papers target, on a small paper that is sound and then spoilt. */
#include "tests/support/command.h"

static run_result
build_paper(const char *body, const char *environment)
{
    write_test_file("trial/model.cx",
                    "def half(n) {\n    return n / 2 # 一半\n}\n"
                    "claim three \"c\" { value half(3); check 1.5 }\n"
                    "table halves(n in 1..2) \"Halves 称象\" { value half(n); check 0.5 * n }\n"
                    "figure line(n in 1..2) \"A line\" { value n }\n");
    write_test_file("trial/trial.tex",
                    format_text("\\documentclass[11pt]{article}\\usepackage{chengxiang}\n"
                                "\\begin{document}%s\\end{document}\n",
                                body));
    return run_shell("cmake=$(command -v cmake); %s \"$cmake\" -DCHENGXIANG='%s' "
                     "-DPAPER=\"$PWD/trial\" -DOUTPUT=\"$PWD\" -P '%s/cmake/Typeset.cmake'",
                     environment, COMMAND_PATH, SOURCE_DIR);
}

START_TEST(a_sound_paper_is_built)
{
    const char *text;

    assert_exit(
        build_paper("Buqu (\\textbf{不屈}) has \\cxvalue{three}; see Table~\\ref{tab:halves}"
                    " and Figure~\\ref{fig:line}.\\cxsource{model.cx}{half}"
                    "\\input{halves}\\input{line}",
                    ""),
        0);
    text = assert_exit(run_shell("pdftotext trial.pdf -"), 0).out;
    assert_contains(text, "不屈");
    assert_contains(text, "has 3/2; see Table 1 and Figure 1.");
    assert_contains(text, "return n / 2 # 一半");
    ck_assert_ptr_null(strstr(text, "claim three"));
}
END_TEST

static const char *const faults[][2] = {
    {"\\noindent\\rule{1.1\\linewidth}{1pt}", "Overfull"},
    {"\\symbol{\"0915}", "Missing character"},
    {"See \\ref{tab:nowhere}.", "undefined"},
    {"\\cxvalue{four}", "four"},
};

START_TEST(a_fault_fails_the_build)
{
    assert_contains(assert_exit(build_paper(faults[_i][0], ""), 1).err, faults[_i][1]);
    ck_assert_ptr_null(read_test_file("trial.pdf"));
}
END_TEST

START_TEST(a_missing_tex_names_the_packages)
{
    const char *message = assert_exit(build_paper("Text.", "PATH=\"$PWD\""), 1).err;

    assert_contains(message, "texlive-xetex");
    assert_contains(message, "fonts-wqy-microhei");
}
END_TEST

void
add_tests(TCase *tests)
{
    tcase_add_test(tests, a_sound_paper_is_built);
    tcase_add_loop_test(tests, a_fault_fails_the_build, 0, sizeof faults / sizeof *faults);
    tcase_add_test(tests, a_missing_tex_names_the_packages);
}
