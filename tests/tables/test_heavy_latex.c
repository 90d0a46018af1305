#include "tests/support/compile.h"

START_TEST(the_committed_latex_fits_a_plain_article)
{
    const char *body = run_shell("cp -r '%s/tables/generated' out && cd out && "
                                 "for f in *.tex; do printf '\\\\input{%%s}\\\\clearpage' $f; done",
                                 SOURCE_DIR)
                           .out;
    const char *text = typeset("pdflatex", "", "\\usepackage{booktabs,longtable}", body);

    assert_contains(text, "Table 12: Ziyuan");
    assert_contains(text, "10 137264030196");
}
END_TEST

void
add_tests(TCase *tests)
{
    tcase_add_test(tests, the_committed_latex_fits_a_plain_article);
}
