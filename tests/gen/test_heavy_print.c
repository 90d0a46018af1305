/* Generated LaTeX and SVG, run through the programs that readers use. */
#include "tests/gen/generated.h"
#include "tests/support/compile.h"

#define PACKAGES "\\usepackage{booktabs,longtable,pgfplots}"

static const char claims[] =
    "claim mean_x \"The mean_1\" { value 2/3; check 4/6; printed about 0.660\n"
    "  erratum \"It is 5% off\"; printed above 0.5 }\n"
    "claim cell(m in 1..2, who in [\"first one\"]) \"Cells\" { value [m, -m / 8]\n"
    "  printed [1, -1/8]; erratum \"Only the first holds.\" }\n"
    "claim large \"Long\" { value (3/7)^300 }\n";

START_TEST(hard_tables_and_figures_fit_the_page)
{
    static const char *const settings[][2] = {{"pdflatex", "10pt"}, {"xelatex", "12pt"}};
    const char *body;

    assert_ok(generate(read_test_file(SOURCE_DIR "/tests/gen/data/print.cx"), "latex,figures"));
    body =
        run_shell("cd out; for f in *.tex; do printf '\\\\input{%%s}\\\\clearpage' $f; done").out;
    assert_contains(typeset(settings[_i][0], settings[_i][1], PACKAGES, body), "(continued)");
    assert_exit(run_shell("for f in out/*.svg; do rsvg-convert $f -o seen.png || exit; done"), 0);
}
END_TEST

START_TEST(captions_are_printed_as_typed)
{
    const char *text;

    assert_ok(generate("table t(n in [1]) \"" AWKWARD_CX "\" { value n; check 1 }\n"
                       "figure f(n in 1..2) \"" AWKWARD_CX "\" { value n; label \"称象 ♠\" }",
                       "latex"));
    text = typeset("xelatex", "", PACKAGES "\\usepackage{chinese}", "\\input{t}\\input{f}");
    ck_assert_msg(occurrences(text, AWKWARD) == 2, "%s", text);
    assert_contains(text, "称象");
}
END_TEST

START_TEST(macros_give_a_claims_numbers)
{
    const char *text;

    assert_ok(generate(claims, "claims"));
    text = typeset("xelatex", "", "\\input{claims}",
                   "A \\cxvalue{mean_x}; B \\cxround{4}{mean_x}; C \\cxpercent{1}{mean_x};\n"
                   "D $\\cxdigits{2}{mean_x}$; E \\cxprinted{mean_x}; F \\cxprinted[2]{mean_x}.\n\n"
                   "G \\cxround{2}{cell(2, first one)[1]}; H \\cxvalue{cell(1, first one)};\n"
                   "I \\cxlength{large}; J \\cxclaimcount, \\cxtwicecount, \\cxerratumcount.\n\n"
                   "\\section{On \\cxvalue{mean_x}}\\cxerrata \\cxvalue{large}");
    assert_contains(text, "A 2/3; B 0.6667; C 66.7%; D 0.67; E 0.660; F 0.5.");
    assert_contains(text, "G −0.25; H 1, −1/8; I 144; J 3, 1, 2.");
    assert_contains(text, "is 0.660; the true one is 2/3 ≈ 0.66667. It is 5% off.");
    assert_contains(text, "1 of the 2 points");
}
END_TEST

START_TEST(an_unknown_id_stops_latex)
{
    static const char *const uses[] = {"\\cxvalue{mean_y}", "\\cxround{13}{mean_x}",
                                       "\\cxdigits{0}{mean_x}", "\\cxvalue{cell(3, first one)}"};

    assert_ok(generate(claims, "claims"));
    assert_contains(assert_exit(run_latex("pdflatex", "", "\\input{claims}", uses[_i]), 1).err,
                    "Package chengxiang Error");
    ck_assert_ptr_null(read_test_file("page.pdf"));
}
END_TEST

void
add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, hard_tables_and_figures_fit_the_page, 0, 2);
    tcase_add_test(tests, captions_are_printed_as_typed);
    tcase_add_test(tests, macros_give_a_claims_numbers);
    tcase_add_loop_test(tests, an_unknown_id_stops_latex, 0, 4);
}
