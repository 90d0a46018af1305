#include "tests/model/language.h"

#include "model/result.h"
#include "tests/support/command.h"

static cx_status
evaluate(cx_value **res, const char *text, const char *expression)
{
    const char *split = strstr(text, ";;");
    int length = split == NULL ? 0 : (int)(split - text);
    cx_program *program = NULL;
    cx_status status = cx_program_parse(
        &program, "row.cx", format_text("%.*s\nuse \"sanguosha\"", length, text), test_ctx);

    if (expression == NULL)
        expression = split == NULL ? text : split + 2;
    if (status == CX_OK)
        status = cx_eval(res, program, expression, test_ctx);
    cx_program_free(program);
    return status;
}

void
check_answer(const answer_row *row)
{
    cx_value *value = NULL, *answer = NULL;

    ck_assert_msg(evaluate(&value, row->program, NULL) == CX_OK &&
                      evaluate(&answer, row->program, row->answer) == CX_OK,
                  "%s\n%s", row->program, cx_ctx_error(test_ctx));
    ck_assert_msg(cx_value_equal(value, answer), "%s is not %s", row->program, row->answer);
    cx_value_free(value);
    cx_value_free(answer);
}

void
check_error(const error_row *row)
{
    cx_value *value = NULL;
    cx_status status = evaluate(&value, row->program, NULL);

    ck_assert_msg(status == row->status && strstr(cx_ctx_error(test_ctx), row->message) != NULL,
                  "%s\ngave status %d: %s", row->program, status, cx_ctx_error(test_ctx));
}
