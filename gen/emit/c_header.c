/* A table's C header. Its comments are of the // kind, in which a caption can stand as typed. */
#include "gen/emit/emit.h"

#include "gen/emit/c_names.h"
#include "gen/emit/origin.h"

static void
write_bound(FILE *out, const char *macro, const char *suffix, slong bound)
{
    fprintf(out, bound < 0 ? "#define %s_%s (%ld)\n" : "#define %s_%s %ld\n", macro, suffix, bound);
}

static cx_status
write_axis(FILE *out, const cx_c_table *table, size_t key, cx_ctx *ctx)
{
    const cx_c_axis *axis = table->axes + key;
    cx_status status = CX_OK;

    if (axis->kind == CX_AXIS_POSITIONS)
        fprintf(out, "// From 0 up, %s stands for:\n", axis->parameter);
    else if (axis->kind == CX_AXIS_GAPPED)
        fputs("// Between these bounds, the grid has:\n", out);
    for (size_t i = 0; axis->kind != CX_AXIS_RUN && status == CX_OK && i < axis->values.count; i++)
        status = cx_write_c_point(out, table->sheet, axis->values.first_row[i], key, key + 1, ctx);
    if (axis->kind == CX_AXIS_POSITIONS) {
        write_bound(out, axis->macro, "COUNT", (slong)axis->values.count);
    } else {
        write_bound(out, axis->macro, "MIN", axis->least);
        write_bound(out, axis->macro, "MAX", axis->greatest);
    }
    return status;
}

static void
write_declarations(FILE *out, const cx_c_table *table)
{
    static const char *const results[] = {"the exact value, as text", "the exact value",
                                          "the exact value", "the exact value",
                                          "the nearest double"};
    const cx_sheet *sheet = table->sheet;
    bool fractions = false;

    for (size_t i = sheet->key_count; i < sheet->column_count; i++)
        fractions = fractions || sheet->columns[i].store == CX_STORE_FRACTION;
    if (fractions)
        fprintf(out,
                "\n// In lowest terms, with den > 0.\n"
                "typedef struct {\n    int64_t num, den;\n} %s_fraction;\n",
                sheet->name);
    for (size_t i = sheet->key_count; i < sheet->column_count; i++) {
        fputc('\n', out);
        if (sheet->named_columns)
            cx_write_around(out, "// ", cx_write_c_comment, sheet->columns[i].heading, sheet->math,
                            "\n");
        fprintf(out, "// Sets *out to %s. Returns false if the table has no such cell.\n",
                results[sheet->columns[i].store]);
        cx_write_c_accessor(out, table, i);
        fputs(";\n", out);
    }
}

cx_status
cx_emit_c_header(FILE *out, const cx_sheet *sheet, cx_ctx *ctx)
{
    cx_c_table table = {0};
    cx_status status = cx_name_c_table(&table, sheet, ctx);

    if (status == CX_OK &&
        (status = cx_write_origin(out, sheet, NULL, "// ", cx_write_c_comment, ctx)) == CX_OK) {
        cx_write_around(out, "\n// ", cx_write_c_comment, sheet->caption, sheet->math, "\n");
        cx_write_around(out, "// ", cx_write_c_comment, sheet->note, sheet->math, "\n");
        fprintf(out,
                "#ifndef CX_TABLE_%s_H\n#define CX_TABLE_%s_H\n\n"
                "#include <stdbool.h>\n#include <stdint.h>\n\n"
                "#ifdef __cplusplus\nextern \"C\" {\n#endif\n\n",
                sheet->name, sheet->name);
    }
    for (size_t key = 0; status == CX_OK && key < sheet->key_count; key++)
        status = write_axis(out, &table, key, ctx);
    if (status == CX_OK) {
        write_declarations(out, &table);
        fputs("\n#ifdef __cplusplus\n}\n#endif\n\n#endif\n", out);
    }
    cx_c_table_clear(&table, ctx);
    return status;
}
