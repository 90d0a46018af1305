/* Claims and answers as a C program meets them. */
#include "chengxiang/gen.h"
#include "tests/support/command.h"

#include <stdlib.h>

START_TEST(a_program_stays_usable_after_a_refusal)
{
    static const char *const sweep[] = {"--for", "n=[1, 10^12]", NULL};
    cx_program *program;
    char *text = NULL;

    assert_ok(cx_program_parse(&program, "power.cx", "def f(n) { return 2^n }\n", test_ctx));
    assert_fails(cx_answer(&text, NULL, program, "f(n)", sweep, CX_FORMAT_TEXT, _i, test_ctx),
                 CX_ELIMIT, "(at n = 1000000000000)");
    assert_fails(cx_answer(&text, NULL, program, "1", (const char *[]){"--fore", "", NULL},
                           CX_FORMAT_TEXT, _i, test_ctx),
                 CX_EINPUT, "--for");
    assert_fails(cx_answer(&text, NULL, program, "1", NULL, (cx_format)99, _i, test_ctx),
                 CX_EDOMAIN, "no format");
    ck_assert_ptr_null(text);
    assert_ok(cx_answer(&text, NULL, program, "f(10)", NULL, CX_FORMAT_TEXT, _i, test_ctx));
    ck_assert_str_eq(text, "1024\n");
    free(text);
    cx_program_free(program);
}
END_TEST

static bool
stop_at_once(uint64_t steps, uint64_t states, void *data)
{
    (void)steps;
    (void)states;
    (void)data;
    return false;
}

START_TEST(a_false_claim_is_part_of_the_report)
{
    const char *path =
        write_test_file("a.cx", "claim c(n in 1..9) \"C\" { value 3^99; check n }\n");
    cx_report *report = NULL, *unfinished = NULL;
    char *text = NULL;

    assert_ok(cx_reproduce(&report, &path, 1, _i, test_ctx));
    assert_fails(cx_report_status(report, test_ctx), CX_ECHECK, "check gives 1 (at n = 1)");
    assert_fails(cx_report_text(&text, report, CX_FORMAT_SVG, false, test_ctx), CX_EDOMAIN, "JSON");
    assert_ok(cx_report_text(&text, report, CX_FORMAT_TEXT, false, test_ctx));
    assert_contains(text, "1 failed");
    cx_ctx_set_progress(stop_at_once, NULL, test_ctx);
    ck_assert_int_eq(cx_reproduce(&unfinished, &path, 1, _i, test_ctx), CX_EINTERRUPTED);
    ck_assert_ptr_null(unfinished);
    free(text);
    cx_report_free(report);
}
END_TEST

void
add_tests(TCase *tests)
{
    /* The loop's index is the number of jobs. */
    tcase_add_loop_test(tests, a_program_stays_usable_after_a_refusal, 1, 3);
    tcase_add_loop_test(tests, a_false_claim_is_part_of_the_report, 1, 3);
}
