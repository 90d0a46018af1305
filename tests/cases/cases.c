#include "tests/cases/cases.h"

#include <glob.h>
#include <jansson.h>
#include <stdio.h>
#include <stdlib.h>

enum { MOST_CASES = 1024, LONGEST_LINE = 2048, MOST_WORDS = 24 };

typedef struct {
    char path[256], line[LONGEST_LINE];
} expectation;

static expectation expectations[MOST_CASES];

/* A string, or a list of two as "[a, b]", from the JSON that the command printed. */
static const char *
printed(run_result run, const char *key)
{
    json_t *root = json_loads(assert_exit(run, 0).out, 0, NULL),
           *value = json_object_get(root, key);
    const char *text =
        json_is_array(value)
            ? format_text("[%s, %s]", json_string_value(json_array_get(value, 0)),
                          json_string_value(json_array_get(value, 1)))
            : format_text("%s", json_is_string(value) ? json_string_value(value) : "");

    json_decref(root);
    ck_assert_msg(*text != '\0', "no %s in %.500s", key, run.out);
    return text;
}

static void
assert_true(const char *condition, const expectation *e)
{
    ck_assert_msg(strcmp(assert_exit(chengxiang("eval", condition), 0).out, "true\n") == 0,
                  "%s: %.200s: not %.1500s", e->path, e->line, condition);
}

/* The formulas must agree beyond the range that was given, too. */
static void
check_formula(char *asked, const char *wanted, const expectation *e)
{
    const char *words[MOST_WORDS] = {COMMAND_PATH, "formula",  "-f",  e->path,
                                     asked,        "--format", "json"};
    const char *loops = "";
    char *options = strstr(asked, " | ");
    size_t count = 7;

    *options = '\0';
    for (char *flag = strtok(options + 3, " "); flag != NULL; flag = strtok(NULL, " ")) {
        const char *value = strtok(NULL, " "), *range = strchr(value, '=');

        words[count++] = flag;
        words[count++] = value;
        loops = range == NULL ? format_text("%s for %s in [1/3, 2/7, 5/9]", loops, value)
                              : format_text("%s for %.*s in %s%s", loops, (int)(range - value),
                                            value, range + 1, *loops == '\0' ? " + 9" : "");
    }
    assert_true(format_text("all((%s) == (%s)%s)", printed(run_program(words), "closed_form"),
                            wanted, loops),
                e);
}

/* It runs in the case's folder, where the expression may name a file. */
static void
check_value(char kind, const char *asked, const char *wanted, const expectation *e)
{
    run_result run = run_program(
        (const char *[]){"/bin/sh", "-c", "cd \"${1%/*}\" && exec \"$0\" eval -f \"$@\"",
                         COMMAND_PATH, e->path, asked, "--format", "json", NULL});
    const char *value;

    ck_assert_msg(!strstr(run.err, "cannot read") && !strstr(run.err, "unknown function") &&
                      !strstr(run.err, "has no parameter"),
                  "%s", run.err);
    if (kind == '!') {
        ck_assert_msg((run.status == 2 || run.status == 3) && !strstr(run.err, "--max-states"),
                      "%s: %s gave %d: %.500s", e->path, asked, run.status, run.err);
        return;
    }
    if (kind == '?' && run.status == 2)
        return;
    value = printed(run, "value");
    if (kind == '<')
        assert_true(
            format_text("all(x[0] <= %s and %s <= x[1] and x[1] - x[0] <= (%s for x in [%s])",
                        wanted, wanted, strrchr(asked, ',') + 1, value),
            e);
    else
        assert_true(format_text("abs(%s - (%s)) <= abs(%s) * %s", value, wanted, wanted,
                                kind == '~' ? "1/10^13" : "0"),
                    e);
}

START_TEST(the_case_holds)
{
    const expectation *e = expectations + _i;
    char asked[LONGEST_LINE], *wanted;

    snprintf(asked, sizeof asked, "%s", e->line + 3);
    ck_assert_ptr_nonnull(wanted = strstr(asked, " => "));
    *wanted = '\0';
    wanted += strlen(" => ");
    if (e->line[1] == ':')
        check_formula(asked, wanted, e);
    else
        check_value(e->line[1], asked, wanted, e);
}
END_TEST

static size_t
read_expectations(const char *path, size_t count)
{
    FILE *file = fopen(path, "r");

    while (file != NULL && count < MOST_CASES &&
           fgets(expectations[count].line, LONGEST_LINE, file) != NULL) {
        char *line = expectations[count].line;

        line[strcspn(line, "\n")] = '\0';
        if (line[0] == '#' && line[1] != '\0' && strchr("=~<?!:", line[1]) && line[2] == ' ')
            snprintf(expectations[count++].path, sizeof expectations->path, "%s", path);
    }
    if (file == NULL || fclose(file) != 0 || count == MOST_CASES)
        abort();
    return count;
}

static bool
is_heavy(const char *path)
{
    return strstr(path, "/ziyuan_subsets.cx") != NULL;
}

void
add_cases(TCase *tests, bool heavy)
{
    size_t count = 0;
    glob_t files;

    glob(SOURCE_DIR "/tests/cases/*.cx", 0, NULL, &files);
    glob(SOURCE_DIR "/tests/cases/*/*.cx", GLOB_APPEND, NULL, &files);
    for (size_t i = 0; i < files.gl_pathc; i++) {
        if (is_heavy(files.gl_pathv[i]) == heavy)
            count = read_expectations(files.gl_pathv[i], count);
    }
    globfree(&files);
    tcase_add_loop_test(tests, the_case_holds, 0, (int)count);
}
