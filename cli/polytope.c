/* The polytope command. */
#include "polytope.h"

#include <string.h>

const char *const cli_polytope_methods[] = {"auto", "enumeration", "interpolation", "cones", NULL};

static int
read_action(polytope_action *res, const cli_call *call)
{
    static const char *const names[] = {"count", "ehrhart", "vertices", "volume"};

    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        if (strcmp(call->operands[0], names[i]) == 0) {
            *res = (polytope_action)i;
            return CLI_OK;
        }
    }
    return cli_fail(CLI_BAD_INPUT, "polytope does count, ehrhart, vertices or volume, not '%s'",
                    call->operands[0]);
}

/* The dilation is digits, or a power such as 10^100. */
static int
read_dilation(fmpz_t res, const cli_call *call)
{
    const char *text = cli_value(call, "--dilate"), *end;
    ulong exponent = 1;
    mpz_t base;

    fmpz_one(res);
    if (text == NULL)
        return CLI_OK;
    end = text + strspn(text, "0123456789");
    if (end > text && end[0] == '^' && end[1] != '\0')
        for (end++, exponent = 0; *end >= '0' && *end <= '9'; end++)
            exponent = FLINT_MIN(exponent * 10 + (ulong)(*end - '0'), UWORD(1) << 40);
    if (end == text || *end != '\0')
        return cli_fail(CLI_BAD_INPUT,
                        "--dilate needs a whole number from 0, such as 12 or 10^30, got '%s'",
                        text);
    mpz_init(base);
    gmp_sscanf(text, "%Zd", base);
    fmpz_set_mpz(res, base);
    mpz_clear(base);
    if (fmpz_bits(res) > 1 && exponent > cx_ctx_limit(call->ctx, CX_LIMIT_BITS) / fmpz_bits(res))
        return cli_fail(CLI_LIMIT,
                        "the dilation exceeds the limit on bits; raise it with --max-bits");
    fmpz_pow_ui(res, res, exponent);
    return CLI_OK;
}

static cx_status
find_ehrhart(polytope_answer *answer, cx_polytope *polytope, unsigned methods, cx_ctx *ctx)
{
    cx_status status = cx_polytope_ehrhart(answer->rows, &answer->methods, polytope, methods, ctx);

    if (status != CX_OK)
        return status;
    fmpq_set(answer->number, fmpq_mat_entry(answer->rows, 0, fmpq_mat_ncols(answer->rows) - 1));
    return cx_ehrhart_series(answer->series, answer->rows, ctx);
}

static cx_status
find_vertices(polytope_answer *answer, cx_polytope *polytope, cx_ctx *ctx)
{
    cx_status status = cx_polytope_vertices(answer->rows, polytope, ctx);

    answer->integral = fmpq_mat_is_integral(answer->rows) != 0;
    return status;
}

static cx_status
find_answer(polytope_answer *answer, cx_polytope *source, const fmpz_t t, unsigned methods,
            cx_ctx *ctx)
{
    cx_polytope *dilated = NULL, *polytope = source;
    cx_status status = CX_OK;

    if (answer->action == POLYTOPE_COUNT)
        return cx_polytope_count(fmpq_numref(answer->number), &answer->methods, source, t, methods,
                                 ctx);
    if (!fmpz_is_one(t) && (status = cx_polytope_dilate(&dilated, source, t, ctx)) == CX_OK)
        polytope = dilated;
    if (status == CX_OK)
        status = cx_polytope_dimension(&answer->dimension, polytope, ctx);
    if (status == CX_OK && answer->action == POLYTOPE_EHRHART)
        status = find_ehrhart(answer, polytope, methods, ctx);
    else if (status == CX_OK && answer->action == POLYTOPE_VERTICES)
        status = find_vertices(answer, polytope, ctx);
    else if (status == CX_OK)
        status = cx_polytope_volume(answer->number, &answer->methods, polytope, methods, ctx);
    cx_polytope_free(dilated);
    return status;
}

static int
answer_file(polytope_action action, const fmpz_t t, unsigned methods, cx_format format,
            const cli_call *call)
{
    polytope_answer answer = {.action = action};
    cx_polytope *source = NULL;
    cx_status status = cx_polytope_load(&source, call->operands[1], call->ctx);
    int exit_status;

    fmpq_init(answer.number);
    fmpq_mat_init(answer.rows, 0, 0);
    fmpz_poly_init(answer.series);
    answer.source = source;
    if (status == CX_OK)
        status = find_answer(&answer, source, t, methods, call->ctx);
    exit_status = status == CX_OK ? cli_print_polytope(&answer, format) : cli_finish(status, call);
    fmpq_clear(answer.number);
    fmpq_mat_clear(answer.rows);
    fmpz_poly_clear(answer.series);
    cx_polytope_free(source);
    return exit_status;
}

static int
run_polytope(const cli_call *call)
{
    const unsigned formats = CLI_FORMAT(TEXT) | CLI_FORMAT(JSON) | CLI_FORMAT(LATEX);
    polytope_action action = POLYTOPE_COUNT;
    cx_format format = CX_FORMAT_TEXT;
    int method = 0, status;
    unsigned methods;
    fmpz_t t;

    if ((status = read_action(&action, call)) != CLI_OK ||
        (status = cli_format(&format, formats, call)) != CLI_OK ||
        (status = cli_choice(&method, cli_polytope_methods, call, "--method")) != CLI_OK)
        return status;
    methods = (1U << method) >> 1 | (cli_value(call, "--verify") != NULL ? CX_BY_TWO_METHODS : 0);
    if (action == POLYTOPE_VERTICES && methods != 0)
        return cli_fail(CLI_BAD_INPUT, "vertices have one method, so no --method or --verify");
    fmpz_init(t);
    if ((status = read_dilation(t, call)) == CLI_OK)
        status = answer_file(action, t, methods, format, call);
    fmpz_clear(t);
    return status;
}

static const cli_option options[] = {
    {"--dilate", NULL, "T", "use T times the polytope, such as 12 or 10^30"},
    {"--method", NULL, "NAME", "auto (default), enumeration, interpolation or cones"},
    {"--verify", NULL, NULL, "run a second method too, and compare"},
    {"--format", NULL, "FORMAT", "text (default), json or latex"},
    {0},
};

const cli_command cli_polytope_command = {
    .name = "polytope",
    .usage = "count|ehrhart|vertices|volume FILE [OPTION]...",
    .summary = "lattice points, Ehrhart function and vertices of a polytope",
    .details =
        "Reads a file of polymake, LattE, cdd (.ine) or Normaliz (.in), or inequalities such as\n"
        "'x + 2y <= 13' and '1 <= x <= 13'. 'count' gives the number of integer points.\n"
        "'ehrhart' gives the Ehrhart function, with the dimension, volume, period and series.\n",
    .options = options,
    .least_operands = 2,
    .most_operands = 2,
    .run = run_polytope,
};
