/* Oversized and endless work ends with an exit status and a message, never with a signal. */
#include "tests/cli/checks.h"

static const struct {
    const char *arguments;
    int status;
    const char *message;
} refusals[] = {
    {"eval '2^(10^12)'", 3, "--max-bits"},
    {"eval '(1/2)^(10^12)'", 3, "--max-bits"},
    {"eval 'factorial(10^12)'", 3, "--max-"},
    {"eval 'sorted(1..10^12)'", 3, "--max-"},
    {"eval 'm + n' --for 'm=1..10^5' --for 'n=1..10^5'", 3, "the grid exceeds"},
    {"eval '{1: 10^9}' --format json", 3, "--max-memory"},
    {"eval 1/3 --places 999999999", 3, "--max-bits"},
    {"eval -f circle.cx a", 2, "circle.cx:"},
    {"eval -f one.cx 1", 2, "one.cx"},
    {"eval -f cases.cx 'E(impossible())'", 2, "observe"},
    {"eval -f cases.cx 'impossible()'", 2, "observe"},
    {"eval -f cases.cx 'down(0)'", 3, "--max-recursion"},
    {"eval -f cases.cx 'E(ask(0))'", 3, "--max-nesting"},
    {"eval -f cases.cx 'down(0)' --max-recursion 1e6", 3, "--max-recursion"},
    {"eval -f cases.cx 'E(ask(0))' --max-nesting 4000", 3, "--max-nesting"},
    {"eval -f cases.cx 'wrap()' --max-nesting 4000", 3, "--max-nesting"},
    {"eval -f cases.cx 'squares()'", 3, "--max-bits"},
    {"eval -f cases.cx 'wrap()'", 3, "--max-nesting"},
    {"eval -f cases.cx 'E(stuck())'", 2, "never"},
    {"eval -f slow.cx 'forever()' --max-steps 1e6", 3, "--max-steps"},
    {"eval -f slow.cx 'P(explode())' --max-states 1000", 3, "--max-states"},
    {"eval -f slow.cx 'P(explode())' --max-memory 4", 3, "--max-memory"},
    {"eval -f /dev/zero 1", 3, "--max-input"},
};

START_TEST(is_refused_with_its_cause)
{
    write_test_file("slow.cx", runaway_models);
    write_test_file("circle.cx", "a = b + 1\nb = a + 1\n");
    write_test_file("one.cx", "use \"./two.cx\"\n");
    write_test_file("two.cx", "use \"./one.cx\"\n");
    write_test_file("cases.cx", "def impossible() { x = uniform(1..6); observe x > 6; return x }\n"
                                "def down(n) { return down(n + 1) + 1 }\n"
                                "def ask(n) { return uniform(1..2) + E(ask(n + 1)) }\n"
                                "def squares() { x = 3; loop { x = x * x } }\n"
                                "def wrap() { x = []; loop { x = [x] } }\n"
                                "def stuck() { while uniform(1..2) > 0 { }; return 1 }\n");
    assert_refused(run_shell(CAPPED "chengxiang %s", refusals[_i].arguments), refusals[_i].status,
                   refusals[_i].message);
}
END_TEST

static const char *const brackets[][2] = {{"(", ")"}, {"[", "]"}, {"{", "}"}, {"-", ""}};

START_TEST(deep_nesting_is_refused)
{
    FILE *file = fopen(write_test_file("deep.cx", ""), "w");

    ck_assert_ptr_nonnull(file);
    fputs("x = ", file);
    for (int side = 0; side < 2; side++) {
        for (int i = 0; i < 200000; i++)
            fputs(brackets[_i][side], file);
        fputs(side == 0 ? "1" : "\n", file);
    }
    ck_assert_int_eq(fclose(file), 0);
    assert_refused(run_shell(CAPPED "chengxiang eval -f deep.cx x"), 3, "--max-nesting");
}
END_TEST

/* In the order of cx_limit. Each passes under the default limits. */
static const struct {
    const char *flag, *value, *expression;
} lowered[] = {
    {"--max-input", "20", "1"},
    {"--max-nesting", "20", "[[[[[[[[[[[[[[[[[[[[[[1]]]]]]]]]]]]]]]]]]]]]]"},
    {"--max-recursion", "20", "depth(50)"},
    {"--max-bits", "100", "3^100"},
    {"--max-steps", "10000", "sum(depth(9) * k for k in 1..10^4)"},
    {"--max-states", "10", "P(spread() == 0)"},
    {"--max-memory", "1", "1..10^5"},
};

START_TEST(each_flag_moves_its_limit)
{
    const char *expression = lowered[_i].expression;

    write_test_file("a.cx", "def depth(n) { return 0 if n == 0 else 1 + depth(n - 1) }\n"
                            "def spread() {\n"
                            "    x = 1\n"
                            "    for i in 1..9 { x = x * uniform(1..9) % 101 }\n"
                            "    return x\n"
                            "}\n");
    assert_exit(chengxiang("eval", "-f", "a.cx", expression), 0);
    assert_refused(
        chengxiang("eval", "-f", "a.cx", expression, lowered[_i].flag, lowered[_i].value), 3,
        format_text("raise it with %s", lowered[_i].flag));
}
END_TEST

START_TEST(the_points_of_a_sweep_share_one_allowance)
{
    const char *sum = "sum(k * n for k in 1..1000)";

    assert_exit(chengxiang("eval", sum, "--max-steps", "1e6", "--for", "n=1..2"), 0);
    assert_refused(chengxiang("eval", sum, "--max-steps", "1e6", "--for", "n=1..2000"), 3,
                   "--max-steps");
}
END_TEST

#if !UNDER_ASAN
/* The limits are raised past what the system allows, so the allocation fails inside GMP. */
START_TEST(a_system_out_of_memory_is_no_abort)
{
    assert_refused(run_shell("ulimit -v 400000; chengxiang eval '3^(3 * 10^9)' --max-bits 1e10 "
                             "--max-memory 1e6 --max-steps 1e18"),
                   3, "the system has no more memory");
}
END_TEST
#endif

START_TEST(the_docs_state_the_default_limits)
{
    assert_contains(read_test_file(SOURCE_DIR "/docs/limits.md"),
                    format_text("| `%s` | %llu ", lowered[_i].flag,
                                (unsigned long long)cx_ctx_limit(test_ctx, (cx_limit)_i)));
}
END_TEST

void
add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, is_refused_with_its_cause, 0, CX_COUNT(refusals));
    tcase_add_loop_test(tests, deep_nesting_is_refused, 0, CX_COUNT(brackets));
    tcase_add_loop_test(tests, each_flag_moves_its_limit, 0, CX_COUNT(lowered));
    tcase_add_test(tests, the_points_of_a_sweep_share_one_allowance);
#if !UNDER_ASAN
    tcase_add_test(tests, a_system_out_of_memory_is_no_abort);
#endif
    tcase_add_loop_test(tests, the_docs_state_the_default_limits, 0, CX_LIMIT_COUNT);
}
