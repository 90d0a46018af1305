#include "tests/model/generator.h"
#include "tests/support/command.h"

#include <ctype.h>
#include <stdlib.h>

typedef struct {
    FILE *stream;
    const rule *grammar;
    uint64_t theme, wording;
} writer;

static uint64_t
setting(const char *name, uint64_t usual)
{
    const char *wanted = getenv(name);

    return wanted != NULL ? strtoull(wanted, NULL, 0) : usual;
}

uint64_t
program_count(uint64_t usual)
{
    return setting("PROGRAMS", usual);
}

uint64_t
first_seed(void)
{
    return setting("SEED", 0);
}

static uint64_t
derive(uint64_t seed, uint64_t salt)
{
    seed = random_below(&seed, UINT64_MAX) + salt;
    return random_below(&seed, UINT64_MAX);
}

static const char *
spelling_of(const char *choice, uint64_t seed)
{
    uint64_t count = 1;

    for (const char *bar = strchr(choice, '|'); bar != NULL; bar = strchr(bar + 1, '|'))
        count++;
    for (uint64_t skipped = seed % count; skipped > 0; skipped--)
        choice += strcspn(choice, "|") + 1;
    return choice;
}

static void expand(const char *text, int depth, uint64_t seed, const writer *w);

static void
expand_rule(char name, int depth, uint64_t seed, const writer *w)
{
    const char *brackets = strchr("NBHFT", name) != NULL ? "()" : "";
    const rule *r = w->grammar;
    size_t count = 1;

    while (r->name != name)
        r++;
    while (r->choices[count] != NULL)
        count++;
    count = islower(name) ? w->theme % count : seed % (depth > 0 ? count : r->simple);
    fprintf(w->stream, "%.1s", brackets);
    expand(spelling_of(r->choices[count], derive(seed, w->wording)), depth - 1, seed, w);
    fputs(brackets + (*brackets != '\0'), w->stream);
}

static void
expand(const char *text, int depth, uint64_t seed, const writer *w)
{
    uint8_t seen[UINT8_MAX + 1] = {0};

    for (; *text != '\0' && *text != '|'; text++) {
        uint64_t number;

        if (*text != '$') {
            fputc(*text, w->stream);
            continue;
        }
        text++;
        number = isdigit(*text) ? (uint64_t)(*text++ - '0') : ++seen[(uint8_t)*text];
        expand_rule(*text, depth, derive(seed, number << 8 | (uint8_t)*text), w);
    }
}

void
generate(char *text, const char *pattern, const language *source, int depth, uint64_t seed,
         uint64_t wording)
{
    writer w = {fmemopen(text, TEXT_SIZE, "w"), source->grammar, derive(seed, 0), wording};

    ck_assert_ptr_nonnull(w.stream);
    fprintf(w.stream, "# seed %llu\n", (unsigned long long)seed);
    expand(pattern, depth, seed, &w);
    expand(source->prelude, 0, seed, &w);
    ck_assert_int_eq(fclose(w.stream), 0);
}

cx_program *
load(const char *text, unsigned without)
{
    cx_program *program = NULL;

    assert_ok(cx_program_parse(&program, "random.cx", text, test_ctx));
    program->machine.store.without = without | (unsigned)setting("WITHOUT", 0);
    return program;
}

cx_status
check_mean(const char *text, unsigned without, const char *answer)
{
    cx_program *program = load(text, without);
    cx_value *agrees = NULL;
    cx_status status = cx_eval(&agrees, program, format_text("E(f()) == %s", answer), test_ctx);

    ck_assert(status != CX_OK || agrees->boolean);
    cx_value_free(agrees);
    cx_program_free(program);
    return status;
}

void
check_number(const char *text, unsigned without, const char *expression, const fmpq_t expected)
{
    cx_program *program = load(text, without);
    cx_value *value = NULL;

    ck_assert_msg(cx_eval(&value, program, expression, test_ctx) == CX_OK, "%.900s\n%.2500s",
                  cx_ctx_error(test_ctx), text);
    ck_assert_msg(fmpq_equal(value->number, expected), "%s differs in:\n%.3000s", expression, text);
    cx_value_free(value);
    cx_program_free(program);
}

void
check_moments(const char *text, unsigned without, const cx_value *law)
{
    fmpq_t mean, variance, term;

    fmpq_init(mean);
    fmpq_init(variance);
    fmpq_init(term);
    for (size_t i = 0; i < law->length; i++) {
        fmpq_mul(term, law->items[i]->number, law->weights + i);
        fmpq_add(mean, mean, term);
        fmpq_addmul(variance, term, law->items[i]->number);
    }
    fmpq_submul(variance, mean, mean);
    check_number(text, without, "E(main())", mean);
    check_number(text, without, "Var(main())", variance);
    fmpq_clear(mean);
    fmpq_clear(variance);
    fmpq_clear(term);
}

uint64_t
check_law(const char *text, unsigned without, const cx_value *expected)
{
    cx_program *program = load(text, without);
    cx_value *law = NULL;
    cx_status status;
    uint64_t steps;

    cx_enter(test_ctx);
    status = cx_eval(&law, program, "main()", test_ctx);
    steps = test_ctx->steps;
    cx_leave(status, test_ctx);
    ck_assert_uint_gt(steps, 0);
    cx_program_free(program);
    ck_assert_msg(status == (expected != NULL ? CX_OK : CX_EDOMAIN),
                  "without %#x, status %d: %.900s\n%.2500s", without, status,
                  cx_ctx_error(test_ctx), text);
    ck_assert_msg(expected == NULL || cx_value_equal(law, expected),
                  "without %#x, the law differs in:\n%.3000s", without, text);
    cx_value_free(law);
    return steps;
}

void
check_savings(const char *text, const cx_value *expected, uint64_t seed)
{
    unsigned one = 1U << derive(seed, 1) % CX_SAVING_COUNT;
    unsigned some = (unsigned)(derive(seed, 2) & derive(seed, 3)) & CX_SAVING_ALL;

    check_law(text, 0, expected);
    check_law(text, CX_SAVING_ALL, expected);
    check_law(text, CX_SAVING_PATIENCE, expected);
    check_law(text, CX_SAVING_STATES_FIRST, expected);
    check_law(text, one, expected);
    if (expected != NULL)
        check_moments(text, some, expected);
}
