#include "tests/cli/checks.h"

/* heads() is geometric: P(k) = 2^-(k + 1), with mean 1 and variance 2. */
static const char coins[] = "def heads() { n = 0; while chance(1/2) { n += 1 }; return n }\n"
                            "def tosses(n) { return sum(uniform(0..1) for i in 1..n) }\n";

static const char *
eval(const char *arguments)
{
    run_result run;

    write_test_file("coins.cx", coins);
    run = assert_exit(run_shell("chengxiang eval -f coins.cx %s", arguments), 0);
    ck_assert_str_eq(run.err, "");
    return run.out;
}

static const struct {
    const char *arguments, *line;
} lines[] = {
    {"6/4", "3/2 = 1.5"},
    {"2/3", "2/3 ≈ 0.666667"},
    {"100/3", "100/3 ≈ 33.333333"},
    {"1/3000", "1/3000 ≈ 0.000333333"},
    {"'10^7 + 1/2'", "20000001/2 ≈ 1.00000e7"},
    {"1/8 --places 2", "0.13"},
    {"1/8 --show fraction,percent", "1/8 = 12.50%"},
    {"2/3 --show fraction --digits 2", "2/3 ≈ 0.67"},
    {"2/3 --show fraction", "2/3"},
    {"'[1/3, 1/4]' --places 1", "[0.3, 0.3]"},
    {"'10^400'", "~1.00000e400 (401 digits)"},
    {"'1/3 + 1/10^400'", "~0.333333 (401/401 digits)"},
    {"'1 < 2'", "true"},
    {"'\"杀\"'", "\"杀\""},
    {"'{2, 1, 1}'", "{1, 1, 2}"},
    {"'{\"key\": 3, \"other\": 37}'", "{\"key\": 3, \"other\": 37}"},
    {"'card(suit: \"heart\", rank: 2)'", "card(rank: 2, suit: \"heart\")"},
    {"'exp(-series_x(3))'", "1 - x + 1/2*x^2 - 1/6*x^3 + O(x^4)"},
    {"-1/3 --format latex", "$-\\frac{1}{3}$"},
    {"1/3 --format latex --show fraction --places 2", "$\\frac{1}{3} \\approx 0.33$"},
};

START_TEST(a_lone_value_fills_one_line)
{
    ck_assert_str_eq(eval(lines[_i].arguments), format_text("%s\n", lines[_i].line));
}
END_TEST

START_TEST(full_text_and_json_have_every_digit)
{
    const char *whole = format_text("1%0400d/3%0400d", 3, 0);

    assert_contains(eval("'1/3 + 1/10^400' --full"), whole);
    assert_contains(eval("'1/3 + 1/10^400' --format json"), whole);
    assert_contains(eval("'1/3 + 1/10^n' --for n=399..400"), "(401/401 digits)");
    assert_contains(eval("'1/3 + 1/10^n' --for n=399..400 --full"), whole);
    assert_contains(eval("'1/3 + 1/10^n' --for n=399..400 --format csv"), whole);
}
END_TEST

static const struct {
    const char *arguments, *path, *json;
} documents[] = {
    {"-6/8", "", "{\"value\":\"-3/4\"}"},
    {"'[[1 < 2], []]'", "", "{\"value\":[[true],[]]}"},
    {"'{2, 1, 1}'", "value", "[\"1\",\"1\",\"2\"]"},
    {"'card(rank: 2)'", "value", "{\"rank\":\"2\"}"},
    {"'chance(1/4)'", "",
     "{\"distribution\":[{\"value\":false,\"probability\":\"3/4\"},"
     "{\"value\":true,\"probability\":\"1/4\"}],\"remaining\":\"0\"}"},
    {"'heads()' --terms 3", "distribution/2", "{\"value\":\"2\",\"probability\":\"1/8\"}"},
    {"'heads()' --terms 3", "remaining", "\"1/8\""},
    {"'heads()'", "variance", "\"2\""},
    {"1/n --for n=1..3", "rows/2", "{\"n\":\"3\",\"value\":\"1/3\"}"},
    {"'tosses(n)' --for n=1..3", "rows/2/value/mean", "\"3/2\""},
};

START_TEST(json_is_exact)
{
    const char *json = eval(format_text("%s --format json", documents[_i].arguments));

    ck_assert_str_eq(json_at(json, documents[_i].path), documents[_i].json);
}
END_TEST

START_TEST(a_distribution_has_decimals_bars_and_moments)
{
    const char *text = eval("'tosses(2)'");

    assert_contains(text, "1/4  0.250000  ████████████\n");
    assert_contains(text, "1/2  0.500000  ████████████████████████\n");
    assert_contains(text, "\nmean       1\nvariance   1/2 = 0.5\n");
    assert_contains(eval("'heads()' --terms 2"), "\nremaining  1/4 = 0.25\nmean       1\n");
    assert_contains(eval("'tosses(n)' --for n=1..3"), "\nn = 3:\n");
}
END_TEST

START_TEST(a_sweep_takes_one_or_two_parameters)
{
    const char *rows = "m,n,value\n1,1,11\n2,1,21\n2,2,22\n";
    static const char *const spellings[] = {"--for m=1..2 --for n=1..m", "--for 'm=[1, 2], n=1..m'",
                                            "--for 'm in {1, 2}' --for=n=1..m --jobs 3"};

    for (size_t i = 0; i < CX_COUNT(spellings); i++) {
        run_result run =
            run_shell("chengxiang eval '10 * m + n' %s --format csv | tr -d '\r'", spellings[i]);

        ck_assert_str_eq(run.out, rows);
    }
    assert_contains(eval("'m * n' --for m=1..2 --for n=1..3"), "n = 1  n = 2  n = 3\n");
    assert_contains(eval("'m * n' --for m=1..2 --for n=1..30"), "m   n  value\n");
}
END_TEST

START_TEST(each_format_says_what_remains)
{
    assert_contains(eval("'heads()' --terms 2 --format csv"), "> 1,1/4,0.250000");
    assert_contains(eval("'heads()' --terms 2 --format markdown"), "Mean 1; variance 2.");
    assert_contains(eval("'heads()' --terms 2 --format latex"), "\\toprule");
    assert_contains(eval("'heads()' --terms 2 --format c"), "goes on above 1");
    assert_contains(eval("'heads()' --format svg --log"), "</svg>");
    assert_contains(eval("'tosses(n)' --for n=2..3 --format pgfplots --style cumulative"),
                    "cumulative probability");
}
END_TEST

START_TEST(c_output_compiles_alone)
{
    write_test_file("law.h", eval("'tosses(3)' --format c --name law --store fraction"));
    write_test_file("main.c", "#include \"law.h\"\n"
                              "int main(void)\n"
                              "{\n"
                              "    law_fraction p;\n"
                              "    return !(law_get(1, &p) && p.num == 3 && p.den == 8 &&\n"
                              "             !law_get(4, &p));\n"
                              "}\n");
    assert_exit(run_shell("cc -std=c99 -Wall -Wextra -pedantic -Werror main.c && ./a.out"), 0);
}
END_TEST

START_TEST(threads_change_no_byte)
{
    const char *sweep = "'P(tosses(n) >= k)' --for n=1..12 --for k=0..n --format json";

    ck_assert(strcmp(eval(sweep), eval(format_text("%s --jobs 5", sweep))) == 0);
    assert_refused(chengxiang("eval", "1/(n % 7)", "--for", "n=1..500", "-j", "5"), 2,
                   "(at n = 7)");
}
END_TEST

START_TEST(an_explanation_never_spoils_a_document)
{
    const char *query = "P(draw(shuffled(junzheng)).suit == \"heart\")";
    run_result json = assert_exit(chengxiang("eval", query, "--explain", "--format", "json"), 0);
    run_result text = assert_exit(chengxiang("eval", query, "--explain"), 0);

    ck_assert_str_eq(json_at(json.out, ""), "{\"value\":\"1/4\"}");
    assert_contains(json.err, "suit");
    assert_contains(json.err, "state");
    ck_assert_str_eq(text.out, format_text("1/4 = 0.25\n\n%s", json.err));
}
END_TEST

static const struct {
    const char *arguments, *message;
} mistakes[] = {
    {"'1 +'", "^"},
    {"1/0", "zero"},
    {"n --for n", "--for needs a name and a list"},
    {"n --for n=1,2", "--for needs a name and a list"},
    {"n --for n=3", "must be a list"},
    {"n --for n=3..1", "the grid is empty"},
    {"n --for n=1..2 --for n=1..2", "gives n twice"},
    {"n --for 'n=[uniform(1..2)]'", "random"},
    {"1 --places x", "--places: need a whole number"},
    {"1 --digits 0", "from 1 to"},
    {"1 --places 1 --digits 1", "not both"},
    {"1 --show ratio", "\"fraction\""},
    {"1 --style bars", "\"stems\""},
    {"1 --format svg", "needs an axis"},
    {"1 --format c", "C needs a table"},
    {"1/n --for n=1..2 --format c --store uint64", "uint64"},
    {"n --for n=1..2 --format c --name ../x", "cannot be a name in C"},
};

START_TEST(a_mistake_is_named)
{
    assert_refused(run_shell("chengxiang eval %s", mistakes[_i].arguments), 2,
                   mistakes[_i].message);
}
END_TEST

void
add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_lone_value_fills_one_line, 0, CX_COUNT(lines));
    tcase_add_test(tests, full_text_and_json_have_every_digit);
    tcase_add_loop_test(tests, json_is_exact, 0, CX_COUNT(documents));
    tcase_add_test(tests, a_distribution_has_decimals_bars_and_moments);
    tcase_add_test(tests, a_sweep_takes_one_or_two_parameters);
    tcase_add_test(tests, each_format_says_what_remains);
    tcase_add_test(tests, c_output_compiles_alone);
    tcase_add_test(tests, threads_change_no_byte);
    tcase_add_test(tests, an_explanation_never_spoils_a_document);
    tcase_add_loop_test(tests, a_mistake_is_named, 0, CX_COUNT(mistakes));
}
