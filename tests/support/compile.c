#include "tests/support/compile.h"

static const char *
build_and_run(const char *compiler, const char *folder)
{
    return assert_exit(run_shell("%s -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Werror "
                                 "-I'%s' main.c '%s'/*.c -o main && ./main",
                                 compiler, folder, folder),
                       0)
        .out;
}

const char *
run_generated_c(const char *folder, const char *main_text)
{
    const char *output;

    write_test_file("main.c", main_text);
    output = build_and_run("cc -std=c99", folder);
    ck_assert_msg(strcmp(build_and_run("c++ -std=c++17 -x c++", folder), output) == 0,
                  "C and C++ read different cells");
    return output;
}

run_result
run_latex(const char *engine, const char *options, const char *preamble, const char *body)
{
    write_test_file("page.tex",
                    format_text("\\documentclass[%s]{article}\n%s\n\\begin{document}\n%s\n"
                                "\\end{document}\n",
                                options, preamble, body));
    return run_shell("TEXINPUTS=out:'%s/papers': %s -interaction=nonstopmode page.tex | tail -n 9 "
                     "&& ! grep '^!' page.log >&2",
                     SOURCE_DIR, engine);
}

const char *
typeset(const char *engine, const char *options, const char *preamble, const char *body)
{
    assert_exit(run_latex(engine, options, preamble, body), 0);
    for (int pass = 1; pass < 5 && strstr(read_test_file("page.log"), "Rerun") != NULL; pass++)
        assert_exit(run_latex(engine, options, preamble, body), 0);
    ck_assert_str_eq(
        run_shell("grep -E 'Overfull|Float too large|Missing character|undefined|Rerun' page.log")
            .out,
        "");
    return assert_exit(run_shell("pdftotext -raw page.pdf - | tr -s ' \\n\\f' ' '"), 0).out;
}
