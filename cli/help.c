/* --help, and the help command. */
#include "frame.h"

#include <inttypes.h>
#include <stdlib.h>

enum { OPTION_COLUMNS = 22 };

void
cli_print_overview(void)
{
    cli_print("usage: chengxiang COMMAND [OPTION]... [OPERAND]...\n\n"
              "Exact combinatorics for card games.\n\nCommands:\n");
    for (const cli_command *const *command = cli_commands; *command != NULL; command++)
        cli_print("  %-11s%s\n", (*command)->name, (*command)->summary);
    cli_print(
        "\n'chengxiang COMMAND --help' lists a command's options, and 'chengxiang --version'\n"
        "shows the version.\n\n"
        "Exit status: 0 fine; 1 a check failed; 2 bad input; 3 a limit was reached, or the\n"
        "model is beyond the engine.\n");
}

/* Leaves the line open. */
static void
print_option(const cli_option *option)
{
    char usage[80];

    snprintf(usage, sizeof usage, "%s%s%s %s", option->letter != NULL ? option->letter : "",
             option->letter != NULL ? ", " : "", option->name,
             option->argument != NULL ? option->argument : "");
    cli_print("  %-*s %s", OPTION_COLUMNS, usage, option->help);
}

void
cli_print_command_help(const cli_command *command)
{
    cx_ctx *defaults = cx_ctx_new();

    cli_print("usage: chengxiang %s %s\n\n%s\nOptions:\n", command->name, command->usage,
              command->details);
    for (const cli_option *own = command->options; own != NULL && own->name != NULL; own++) {
        print_option(own);
        cli_print("\n");
    }
    for (int i = 0; cli_shared_options[i].name != NULL; i++) {
        print_option(&cli_shared_options[i]);
        if (defaults != NULL && cx_ctx_limit(defaults, (cx_limit)i) != 0)
            cli_print(" (%" PRIu64 ")", cx_ctx_limit(defaults, (cx_limit)i));
        cli_print("\n");
    }
    cx_ctx_free(defaults);
}

/* A name such as polytope is both a built-in and a command. */
static int
run_help(const cli_call *call)
{
    const char *name = call->operand_count > 0 ? call->operands[0] : NULL;
    const cli_command *command = name != NULL ? cli_find_command(name) : NULL;
    char *text = NULL;
    cx_status status = cx_builtin_help(&text, name, call->ctx);

    if (name == NULL) {
        cli_print_overview();
        cli_print("\nBuilt-in functions, which 'chengxiang help NAME' describes:\n");
    }
    if (status == CX_OK)
        cli_print("%s%s", text, command != NULL ? "\n" : "");
    free(text);
    if (command == NULL)
        return cli_finish(status, call);
    cli_print_command_help(command);
    return CLI_OK;
}

const cli_command cli_help_command = {
    .name = "help",
    .usage = "[NAME]",
    .summary = "describe a built-in function or a command",
    .details = "Describes the built-in function or the command called NAME, or lists them all.\n",
    .most_operands = 1,
    .run = run_help,
};
