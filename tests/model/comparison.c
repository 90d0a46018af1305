#include "tests/model/comparison.h"

#include "tests/model/oracle.h"

#include <stdlib.h>

enum { MOST_PATHS = 600, PLAIN_STEPS = 5000000, AMPLE_STEPS = 500000000 };

typedef struct {
    const char *sign; /* of the method, in the explanation */
    bool has_sign;
    uint64_t steps;
} effort;

static cx_status
solve(cx_value **res, effort *spent, const char *text, unsigned without)
{
    cx_program *program = load(text, without);
    cx_evaluation evaluation = {.may_draw = true, .explain = true};
    const cx_expression *expression = NULL;
    cx_status status;

    assert_ok(cx_compile_expression(&expression, program, "test", "main()", NULL, 0, test_ctx));
    cx_enter(test_ctx);
    status = cx_evaluate(res, &evaluation, program, expression, NULL, test_ctx);
    spent->steps = test_ctx->steps;
    cx_leave(status, test_ctx);
    spent->has_sign = status == CX_OK && strstr(evaluation.explanation, spent->sign) != NULL;
    free(evaluation.explanation);
    cx_program_free(program);
    return status;
}

/* The oracle assigns no items and follows few paths. Beyond it are the states without savings. */
static cx_status
solve_plainly(cx_value **res, const char *text)
{
    oracle_verdict verdict = ORACLE_TOO_MANY_PATHS;
    cx_status status;
    effort spent = {.sign = ""};

    if (strstr(text, "] = ") == NULL && strstr(text, "] += ") == NULL) {
        cx_program *program = load(text, 0);

        verdict = oracle_distribution(res, program, "main()", MOST_PATHS, test_ctx);
        cx_program_free(program);
    }
    if (verdict != ORACLE_TOO_MANY_PATHS)
        return verdict == ORACLE_SOLVED ? CX_OK : CX_EDOMAIN;
    test_ctx->limits[CX_LIMIT_STEPS] = PLAIN_STEPS;
    status = solve(res, &spent, text, CX_SAVING_ALL);
    test_ctx->limits[CX_LIMIT_STEPS] = AMPLE_STEPS;
    return status;
}

/* Frees the law. An error is expected if no law is. */
static void
check_outcome(cx_status status, cx_value *law, const char *text, const cx_value *expected)
{
    ck_assert_msg(status == (expected != NULL ? CX_OK : CX_EDOMAIN), "status %d: %.900s\n%.2500s",
                  status, cx_ctx_error(test_ctx), text);
    ck_assert_msg(expected == NULL || cx_value_equal(law, expected), "the law differs in:\n%.3000s",
                  text);
    cx_value_free(law);
}

/* An attempt that a limit cuts short, wherever that is, leaves nothing wrong behind. */
static void
check_after_limit(const char *text, unsigned without, uint64_t steps, const cx_value *expected)
{
    cx_program *program = load(text, without);
    cx_status status = CX_ELIMIT;
    cx_value *law = NULL;

    for (int round = 0; round < 2 && status == CX_ELIMIT; round++) {
        test_ctx->limits[CX_LIMIT_STEPS] = round == 0 ? steps : AMPLE_STEPS;
        status = cx_eval(&law, program, "main()", test_ctx);
    }
    test_ctx->limits[CX_LIMIT_STEPS] = AMPLE_STEPS;
    cx_program_free(program);
    check_outcome(status, law, text, expected);
}

static bool
check_program(const char *text, const char *sign, unsigned without, bool is_number,
              const cx_value *expected)
{
    cx_value *law = NULL;
    effort spent = {.sign = sign};
    cx_status status = solve(&law, &spent, text, without);
    uint64_t seed = spent.steps;

    check_outcome(status, law, text, expected);
    check_after_limit(text, without, 1 + random_below(&seed, spent.steps), expected);
    if (spent.has_sign && is_number)
        check_moments(text, without, expected);
    return spent.has_sign;
}

void
compare_with_plain(scores *res, const char *text, unsigned without, bool is_number)
{
    cx_value *expected = NULL;
    cx_status status = solve_plainly(&expected, text);

    res->lawful += status == CX_OK;
    res->failing += status == CX_EDOMAIN;
    if (status == CX_OK || status == CX_EDOMAIN)
        res->solved += check_program(text, res->sign, without, is_number, expected);
    cx_value_free(expected);
}
