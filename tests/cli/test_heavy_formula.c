#include "tests/support/command.h"

START_TEST(long_formulas_fit_the_page)
{
    write_test_file("page.tex", "\\documentclass{article}\\usepackage{amsmath}\n"
                                "\\begin{document}\\input{formulas}\\end{document}\n");
    assert_exit(run_shell("for e in 'subset_sum_count(n, 13, 13)' 'n^9 * (-2/3)^n' 'n // 12'; do "
                          "chengxiang formula \"$e\" --for n=0..9 --format latex || exit; "
                          "done > formulas.tex && xelatex -interaction=nonstopmode page.tex"),
                0);
    ck_assert_ptr_null(strstr(read_test_file("page.log"), "Overfull"));
}
END_TEST

void
add_tests(TCase *tests)
{
    tcase_add_test(tests, long_formulas_fit_the_page);
}
