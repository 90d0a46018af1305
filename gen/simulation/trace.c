/* One play, told step by step. */
#include "gen/simulation/writing.h"

#include <string.h>

/* A card is told by its fields' values alone, so that a hand fits a line. */
static cx_status
write_briefly(FILE *stream, const cx_value *value, cx_abridging abridging, cx_ctx *ctx)
{
    static const char *const brackets[] = {[CX_LIST] = "[]", [CX_BAG] = "{}", [CX_CARD] = "()"};
    bool is_card = value->type == CX_CARD;
    cx_status status = CX_OK;

    if (!is_card && value->type != CX_LIST && value->type != CX_BAG)
        return cx_write_abridged(stream, value, abridging, ctx);
    fputc(brackets[value->type][0], stream);
    for (size_t i = 0; status == CX_OK && i < value->length; i++) {
        const cx_value *item = value->items[i];

        fputs(i == 0 ? "" : is_card ? " " : ", ", stream);
        if (is_card && item->type == CX_STRING)
            fputs(item->string, stream);
        else
            status = write_briefly(stream, item, abridging, ctx);
        if (value->type == CX_BAG && !fmpq_is_one(value->weights + i)) {
            fputs(": ", stream);
            fmpq_fprint(stream, value->weights + i);
        }
    }
    fputc(brackets[value->type][1], stream);
    return status;
}

/* Code that runs over several lines is told by its first. */
static void
write_code(FILE *stream, const cx_play_step *step)
{
    size_t length = FLINT_MIN(step->length, strcspn(step->text, "\r\n"));

    fprintf(stream, "%.*s%s", (int)length, step->text, length < step->length ? " ..." : "");
}

cx_status
cx_write_trace(FILE *stream, const cx_simulation_report *report, cx_ctx *ctx)
{
    static const char *const signs[] = {[CX_STEP_DRAW] = " → ",
                                        [CX_STEP_PUT_BACK] = " ← ",
                                        [CX_STEP_VALUE] = " = ",
                                        [CX_STEP_OBSERVE] = ": "};
    const cx_trace *trace = &report->simulation.trace;
    cx_language language = report->options.language;
    cx_abridging abridging = {CX_CELL_DIGITS, language};
    cx_status status = CX_OK;

    fprintf(stream, cx_translate(language, "Play %s with seed %s"),
            cx_text_of_count(report->plan.plays).digits,
            cx_text_of_count(report->plan.seed).digits);
    for (size_t i = 0; status == CX_OK && i < trace->count; i++) {
        const cx_play_step *step = trace->steps + i;

        fputs("\n  ", stream);
        fprintf(stream, cx_translate(language, "line %zu: "), cx_place_line(step->place));
        write_code(stream, step);
        fputs(signs[step->kind], stream);
        status = write_briefly(stream, step->value, abridging, ctx);
    }
    if (trace->untold > 0) {
        fputs("\n  ", stream);
        fprintf(stream, cx_translate(language, "... and %s more steps"),
                cx_text_of_count(trace->untold).digits);
    }
    if (status == CX_OK && trace->result != NULL) {
        fprintf(stream, "\n  %s", cx_translate(language, "result: "));
        status = write_briefly(stream, trace->result, abridging, ctx);
    }
    return status;
}
