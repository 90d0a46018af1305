/* The committed tables are what their definitions give, and their C holds every cell. */
#include "tests/support/compile.h"

#include <jansson.h>
#include <stdlib.h>

#define GENERATED SOURCE_DIR "/tables/generated"

static const char prologue[] =
    "#include <inttypes.h>\n#include <stdio.h>\n"
    "#define SHOW_uint64(t, ...) { uint64_t v; if (t##_get(__VA_ARGS__, &v)) "
    "printf(\"%\" PRIu64 \"\\n\", v); }\n"
    "#define SHOW_text(t, ...) { const char *v; if (t##_get(__VA_ARGS__, &v)) puts(v); }\n"
    "#define SHOW_fraction(t, ...) { t##_fraction v; if (t##_get(__VA_ARGS__, &v)) { "
    "printf(\"%\" PRId64, v.num); if (v.den != 1) printf(\"/%\" PRId64, v.den); puts(\"\"); } }\n";

static const char *const tables[][2] = {
    {"even_words", "uint64"},         {"odd_words", "uint64"},
    {"stirling_cycles", "uint64"},    {"stirling_subsets", "uint64"},
    {"harmonic_numbers", "fraction"}, {"coupon_means", "text"},
    {"chengxiang_counts", "uint64"},  {"chengxiang_ehrhart", "fraction"},
    {"ziyuan_counts", "text"},        {"buqu_law", "fraction"},
    {"shelie_law", "fraction"},       {"luanji_law", "fraction"},
};

enum { TABLE_COUNT = sizeof tables / sizeof *tables };

START_TEST(the_committed_files_are_up_to_date)
{
    assert_exit(run_shell("chengxiang gen '%s'/tables/*.cx -o '%s' --check", SOURCE_DIR, GENERATED),
                0);
    ck_assert_str_eq(run_shell("ls '%s' | wc -l", GENERATED).out,
                     format_text("%d\n", 3 * TABLE_COUNT));
}
END_TEST

START_TEST(one_wrong_cell_fails_the_check)
{
    assert_exit(
        run_shell("cp -r '%s' out && sed -i 's/^    42525U,/    42526U,/' out/stirling_subsets.c",
                  GENERATED),
        0);
    assert_refused(
        chengxiang("gen", format_text("%s/tables/stirling.cx", SOURCE_DIR), "-o", "out", "--check"),
        1, "stirling_subsets.c differs");
}
END_TEST

/* Writes loops that run past both ends of every axis, and the cells that they should find. */
static void
add_table(FILE *program, FILE *expected, const char *name, const char *store)
{
    json_t *table = json_load_file(format_text("%s/out/%s.json", test_folder(), name), 0, NULL);
    json_t *axes = json_object_get(table, "axes"), *rows = json_object_get(table, "rows");

    ck_assert_uint_gt(json_array_size(rows), 0);
    fprintf(program, "#include \"%s.h\"\nstatic void show_%s(void) {\n", name, name);
    for (size_t i = 0; i < json_array_size(axes); i++)
        fprintf(program, "for (long i%zu = -2; i%zu < 60; i%zu++)\n", i, i, i);
    fprintf(program, "SHOW_%s(%s", store, name);
    for (size_t i = 0; i < json_array_size(axes); i++)
        fprintf(program, ", i%zu", i);
    fputs(")\n}\n", program);
    for (size_t i = 0; i < json_array_size(rows); i++)
        fprintf(expected, "%s\n",
                json_string_value(json_object_get(json_array_get(rows, i), "value")));
    json_decref(table);
}

START_TEST(the_c_holds_every_cell_and_no_other)
{
    char *program_text, *expected_text;
    size_t program_size, expected_size;
    FILE *program = open_memstream(&program_text, &program_size);
    FILE *expected = open_memstream(&expected_text, &expected_size);

    assert_exit(run_shell("chengxiang gen '%s'/tables/*.cx -o out --format json", SOURCE_DIR), 0);
    fputs(prologue, program);
    for (size_t i = 0; i < TABLE_COUNT; i++)
        add_table(program, expected, tables[i][0], tables[i][1]);
    fputs("int main(void) {\n", program);
    for (size_t i = 0; i < TABLE_COUNT; i++)
        fprintf(program, "show_%s();\n", tables[i][0]);
    fputs("return 0;\n}\n", program);
    fclose(program);
    fclose(expected);
    ck_assert(strcmp(run_generated_c(GENERATED, program_text), expected_text) == 0);
    free(program_text);
    free(expected_text);
}
END_TEST

/* From the article, and from the usual tables of Stirling and harmonic numbers. */
static const char *const published[][2] = {
    {"even_words", "33562624U, // m = 4, n = 14\n"},
    {"stirling_cycles", "1172700U, // n = 10, k = 3\n"},
    {"stirling_subsets", "42525U, // n = 10, k = 5\n"},
    {"harmonic_numbers", "{7381, 2520}, // n = 10\n"},
    {"chengxiang_counts", "7885U, // n = 4, k = 3\n"},
    {"chengxiang_ehrhart", "{2592, 1}, // i = 0, r = 0, j = 4\n"},
    {"chengxiang_ehrhart", "{10, 9}, // i = 1, r = 1, j = 0\n"},
    {"chengxiang_ehrhart", "{352, 9}, // i = 2, r = 2, j = 2\n"},
    {"chengxiang_ehrhart", "{7, 8}, // i = 3, r = 1, j = 0\n"},
    {"chengxiang_ehrhart", "{5875, 9}, // i = 4, r = 0, j = 4\n"},
    {"ziyuan_counts", "\"137264030196\", // n = 10\n"},
    {"buqu_law", "{396, 2197}, // k = 4\n"},
    {"shelie_law", "{75, 128}, // n = 5, k = 3\n"},
    {"luanji_law", "{3, 4}, // n = 8, k = 3\n"},
};

START_TEST(published_values_are_in_their_cells)
{
    for (size_t i = 0; i < sizeof published / sizeof *published; i++)
        assert_contains(read_test_file(format_text("%s/%s.c", GENERATED, published[i][0])),
                        format_text("    %s", published[i][1]));
}
END_TEST

void
add_tests(TCase *tests)
{
    tcase_add_test(tests, the_committed_files_are_up_to_date);
    tcase_add_test(tests, one_wrong_cell_fails_the_check);
    tcase_add_test(tests, the_c_holds_every_cell_and_no_other);
    tcase_add_test(tests, published_values_are_in_their_cells);
}
