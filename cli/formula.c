#include "cli.h"

#include <stdlib.h>

static const cli_option formula_options[] = {
    CLI_FILE_OPTION,
    {"--for", NULL, "NAME=RANGE", "the consecutive integers at which to take terms"},
    {"--format", NULL, "FORMAT", "text (default), latex or json"},
    CLI_JOBS_OPTION,
    {NULL, NULL, NULL, NULL},
};

static int
run_formula(const cli_call *call)
{
    const char *file = NULL, *range = NULL;
    cx_format format = CX_FORMAT_TEXT;
    cx_program *program = NULL;
    char *report = NULL;
    cx_status status;
    size_t count;

    if (cli_format(&format, CLI_FORMAT(TEXT) | CLI_FORMAT(LATEX) | CLI_FORMAT(JSON), call) !=
            CLI_OK ||
        cli_values(&file, &count, 1, call, "--file") != CLI_OK ||
        cli_values(&range, &count, 1, call, "--for") != CLI_OK)
        return CLI_BAD_INPUT;
    if ((status = cx_program_load(&program, file, call->ctx)) == CX_OK &&
        (status = cx_formula(&report, program, call->operands[0], range, format, call->jobs,
                             call->ctx)) == CX_OK)
        cli_print("%s", report);
    free(report);
    cx_program_free(program);
    return cli_finish(status, call);
}

const cli_command cli_formula_command = {
    .name = "formula",
    .usage = "[-f FILE.cx] EXPR [--for NAME=RANGE]",
    .summary = "find a recurrence, a generating function and a closed form",
    .details = "Finds the least linear recurrence of a sequence, its generating function and,\n"
               "where the roots are rational, its closed form. Without --for, gives the\n"
               "probability generating function of a random expression.\n\n"
               "  chengxiang formula 'stirling2(n, 4)' --for n=0..20\n"
               "  chengxiang formula 'uniform(1..6) + uniform(1..6)'\n",
    .options = formula_options,
    .least_operands = 1,
    .most_operands = 1,
    .takes_expression = true,
    .run = run_formula,
};
