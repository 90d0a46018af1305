/* Printing an answer of the polytope command. Polynomials are written as polymake writes them. */
#include "polytope.h"

#include <stdlib.h>
#include <string.h>

/* In LaTeX, a longer number may break after every few digits. */
enum { LONGEST_UNBROKEN = 40, DIGITS_BETWEEN_BREAKS = 10 };

static void
print_integer(FILE *out, const fmpz_t integer, bool latex)
{
    char *text = fmpz_get_str(NULL, 10, integer);
    const size_t length = strlen(text);

    if (!latex || length <= LONGEST_UNBROKEN)
        fprintf(out, "%s", text);
    for (size_t i = 0; latex && length > LONGEST_UNBROKEN && i < length; i += DIGITS_BETWEEN_BREAKS)
        fprintf(out, "%s%.*s", i > 0 ? "\\allowbreak " : "", DIGITS_BETWEEN_BREAKS, text + i);
    flint_free(text);
}

/* A decimal digit has over three bits. */
static bool
is_short(const fmpq_t number)
{
    return fmpq_height_bits(number) < 3 * (ulong)LONGEST_UNBROKEN;
}

static void
print_number(FILE *out, const fmpq_t number, bool latex)
{
    const bool whole = fmpz_is_one(fmpq_denref(number));
    const bool built_up = latex && !whole && is_short(number);
    fmpz_t size;

    fmpz_init(size);
    fmpz_abs(size, fmpq_numref(number));
    fprintf(out, "%s%s", fmpq_sgn(number) < 0 ? "-" : "", built_up ? "\\frac{" : "");
    print_integer(out, size, latex);
    if (!whole) {
        fprintf(out, "%s", built_up ? "}{" : "/");
        print_integer(out, fmpq_denref(number), latex);
        fprintf(out, "%s", built_up ? "}" : "");
    }
    fmpz_clear(size);
}

static void
print_power(FILE *out, const char *base, slong exponent, bool latex)
{
    fprintf(out, "%s", base);
    if (exponent != 1)
        fprintf(out, latex ? "^{%ld}" : "^%ld", (long)exponent);
}

/* Prints a term that is not 0, with its sign unless it is the first and positive. */
static void
print_term(FILE *out, const fmpq_t coefficient, const char *variable, slong exponent, bool first,
           bool latex)
{
    fmpq_t size;

    fmpq_init(size);
    fmpq_abs(size, coefficient);
    if (fmpq_sgn(coefficient) < 0)
        fprintf(out, "%s", first ? "-" : " - ");
    else if (!first)
        fprintf(out, " + ");
    if (exponent == 0 || !fmpq_is_one(size)) {
        print_number(out, size, latex);
        if (exponent > 0)
            fprintf(out, "%s", latex ? "\\," : "*");
    }
    if (exponent > 0)
        print_power(out, variable, exponent, latex);
    fmpq_clear(size);
}

static void
print_constituent(FILE *out, const fmpq_mat_t rows, slong residue, bool latex)
{
    bool first = true;

    for (slong j = fmpq_mat_ncols(rows) - 1; j >= 0; j--) {
        if (!fmpq_is_zero(fmpq_mat_entry(rows, residue, j))) {
            print_term(out, fmpq_mat_entry(rows, residue, j), "x", j, first, latex);
            first = false;
        }
    }
    if (first)
        fprintf(out, "0");
}

static void
print_series(FILE *out, const polytope_answer *answer, bool latex)
{
    const slong length = fmpz_poly_length(answer->series);

    if (length == 0) {
        fprintf(out, "0");
        return;
    }
    fprintf(out, "%s", length > 1 ? "(" : "");
    for (slong j = 0; j < length; j++) {
        const fmpq coefficient = {answer->series->coeffs[j], 1};

        if (!fmpq_is_zero(&coefficient))
            print_term(out, &coefficient, "z", j, j == 0, latex);
    }
    fprintf(out, "%s%s(1 - ", length > 1 ? ")" : "", latex ? "/" : " / ");
    print_power(out, "z", fmpq_mat_nrows(answer->rows), latex);
    print_power(out, ")", fmpq_mat_ncols(answer->rows), latex);
}

/* Prints the names of the methods with this between them. */
static void
print_methods(FILE *out, unsigned methods, const char *separator)
{
    for (int i = 0; methods != 0; i++, methods >>= 1)
        if ((methods & 1) != 0)
            fprintf(out, "%s%s", cli_polytope_methods[i + 1], methods > 1 ? separator : "");
}

/* A name holds only letters, digits, _ and indices, so it needs no escapes in text or JSON. */
static void
print_variables(FILE *out, const cx_polytope *source, const char *separator)
{
    for (size_t i = 0; cx_polytope_variable(source, i) != NULL; i++)
        fprintf(out, "%s%s", i > 0 ? separator : "", cx_polytope_variable(source, i));
}

static void
print_vertex(FILE *out, const fmpq_mat_t rows, slong row, bool latex)
{
    fprintf(out, "(");
    for (slong j = 0; j < fmpq_mat_ncols(rows); j++) {
        if (j > 0)
            fprintf(out, "%s", latex ? ",\\allowbreak " : ", ");
        print_number(out, fmpq_mat_entry(rows, row, j), latex);
    }
    fprintf(out, ")");
}

static void
print_ehrhart_text(FILE *out, const polytope_answer *answer)
{
    const long period = fmpq_mat_nrows(answer->rows);

    for (long residue = 0; residue < period; residue++) {
        if (period > 1)
            fprintf(out, "x = %ld mod %ld: ", residue, period);
        print_constituent(out, answer->rows, residue, false);
        fprintf(out, "\n");
    }
    fprintf(out, "\ndimension  %ld\nvolume     ", (long)answer->dimension);
    print_number(out, answer->number, false);
    fprintf(out, "\nperiod     %ld\nseries     ", period);
    print_series(out, answer, false);
    fprintf(out, "\n");
}

static void
print_text(FILE *out, const polytope_answer *answer)
{
    if (answer->action == POLYTOPE_EHRHART) {
        print_ehrhart_text(out, answer);
    } else if (answer->action == POLYTOPE_VERTICES) {
        for (slong i = 0; i < fmpq_mat_nrows(answer->rows); i++) {
            print_vertex(out, answer->rows, i, false);
            fprintf(out, "\n");
        }
        fprintf(out, "%svertices   %ld\ndimension  %ld\nintegral   %s\n",
                answer->dimension < 0 ? "" : "\n", (long)fmpq_mat_nrows(answer->rows),
                (long)answer->dimension, answer->integral ? "true" : "false");
        if (cx_polytope_variable(answer->source, 0) != NULL) {
            fprintf(out, "variables  ");
            print_variables(out, answer->source, ", ");
            fprintf(out, "\n");
        }
    } else {
        print_number(out, answer->number, false);
        fprintf(out, "\n");
    }
}

/* Mathematics in running text breaks across lines, as a long polynomial must. */
static void
print_ehrhart_latex(FILE *out, const polytope_answer *answer)
{
    const long period = fmpq_mat_nrows(answer->rows);

    for (long residue = 0; residue < period; residue++) {
        fprintf(out, "$L(x) = ");
        print_constituent(out, answer->rows, residue, true);
        if (period > 1)
            fprintf(out, "$\\quad if~$x \\equiv %ld \\pmod{%ld}", residue, period);
        fprintf(out, "$\\par\\smallskip\n");
    }
    fprintf(out, "$\\sum_{x \\ge 0} L(x)\\,z^x = ");
    print_series(out, answer, true);
    fprintf(out, "$\\par\\smallskip\nDimension $%ld$, volume $", (long)answer->dimension);
    print_number(out, answer->number, true);
    fprintf(out, "$, period $%ld$.\n", period);
}

static void
print_latex(FILE *out, const polytope_answer *answer)
{
    const slong count = fmpq_mat_nrows(answer->rows);
    const bool number = answer->action == POLYTOPE_COUNT || answer->action == POLYTOPE_VOLUME;
    const bool block = !number || !is_short(answer->number);

    if (block)
        fprintf(out, "\\begin{flushleft}\\lineskiplimit=3pt \\lineskip=3pt\n");
    if (number) {
        fprintf(out, "$");
        print_number(out, answer->number, true);
        fprintf(out, "$\n");
    } else if (answer->action == POLYTOPE_EHRHART) {
        print_ehrhart_latex(out, answer);
    } else if (count == 0) {
        fprintf(out, "$\\emptyset$\n");
    }
    for (slong i = 0; answer->action == POLYTOPE_VERTICES && i < count; i++) {
        fprintf(out, "$");
        print_vertex(out, answer->rows, i, true);
        fprintf(out, "$%s\n", i + 1 < count ? "," : "");
    }
    if (block)
        fprintf(out, "\\end{flushleft}\n");
}

static void
print_json_number(FILE *out, const char *before, const fmpq_t number)
{
    fprintf(out, "%s\"", before);
    print_number(out, number, false);
    fprintf(out, "\"");
}

/* A constituent that is 0 has just that one coefficient. */
static void
print_json_rows(FILE *out, const fmpq_mat_t rows, bool trimmed)
{
    fprintf(out, "[");
    for (slong i = 0; i < fmpq_mat_nrows(rows); i++) {
        slong length = fmpq_mat_ncols(rows);

        while (trimmed && length > 1 && fmpq_is_zero(fmpq_mat_entry(rows, i, length - 1)))
            length--;
        fprintf(out, "%s\n    [", i > 0 ? "," : "");
        for (slong j = 0; j < length; j++)
            print_json_number(out, j > 0 ? ", " : "", fmpq_mat_entry(rows, i, j));
        fprintf(out, "]");
    }
    fprintf(out, "%s]", fmpq_mat_nrows(rows) > 0 ? "\n  " : "");
}

static void
print_ehrhart_json(FILE *out, const polytope_answer *answer)
{
    const long period = fmpq_mat_nrows(answer->rows);

    print_json_number(out, ",\n  \"volume\": ", answer->number);
    fprintf(out, ",\n  \"period\": %ld,\n  \"series\": {\"numerator\": [", period);
    for (slong j = 0; j < fmpz_poly_length(answer->series); j++)
        print_json_number(out, j > 0 ? ", " : "", &(const fmpq){answer->series->coeffs[j], 1});
    fprintf(out, "], \"period\": %ld, \"power\": %ld}", period, (long)fmpq_mat_ncols(answer->rows));
}

static void
print_json(FILE *out, const polytope_answer *answer)
{
    fprintf(out, "{\n  \"value\": ");
    if (answer->action == POLYTOPE_COUNT || answer->action == POLYTOPE_VOLUME)
        print_json_number(out, "", answer->number);
    else
        print_json_rows(out, answer->rows, answer->action == POLYTOPE_EHRHART);
    if (answer->action != POLYTOPE_COUNT)
        fprintf(out, ",\n  \"dimension\": %ld", (long)answer->dimension);
    if (answer->action == POLYTOPE_EHRHART)
        print_ehrhart_json(out, answer);
    if (answer->action != POLYTOPE_VERTICES) {
        fprintf(out, ",\n  \"methods\": [\"");
        print_methods(out, answer->methods, "\", \"");
        fprintf(out, "\"]");
    } else {
        fprintf(out, ",\n  \"integral\": %s", answer->integral ? "true" : "false");
        if (cx_polytope_variable(answer->source, 0) != NULL) {
            fprintf(out, ",\n  \"variables\": [\"");
            print_variables(out, answer->source, "\", \"");
            fprintf(out, "\"]");
        }
    }
    fprintf(out, "\n}\n");
}

int
cli_print_polytope(const polytope_answer *answer, cx_format format)
{
    char *text = NULL;
    size_t length = 0;
    FILE *out = open_memstream(&text, &length);
    bool whole = out != NULL;

    if (whole) {
        if (format == CX_FORMAT_JSON)
            print_json(out, answer);
        else
            (format == CX_FORMAT_LATEX ? print_latex : print_text)(out, answer);
        whole = ferror(out) == 0;
        whole &= fclose(out) == 0;
    }
    if (whole)
        cli_print("%s", text);
    free(text);
    return whole ? CLI_OK : cli_fail(CLI_LIMIT, "out of memory");
}
