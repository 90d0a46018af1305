/* Printing an answer of the polytope command. Polynomials are written as polymake writes them. */
#include "polytope.h"

#include <string.h>

/* In LaTeX, a longer number may break after every few digits. */
enum { LONGEST_UNBROKEN = 40, DIGITS_BETWEEN_BREAKS = 10 };

static void
print_integer(const fmpz_t integer, bool latex)
{
    char *text = fmpz_get_str(NULL, 10, integer);
    const size_t length = strlen(text);

    if (!latex || length <= LONGEST_UNBROKEN)
        cli_print("%s", text);
    for (size_t i = 0; latex && length > LONGEST_UNBROKEN && i < length; i += DIGITS_BETWEEN_BREAKS)
        cli_print("%s%.*s", i > 0 ? "\\allowbreak " : "", DIGITS_BETWEEN_BREAKS, text + i);
    flint_free(text);
}

static void
print_number(const fmpq_t number, bool latex)
{
    const bool whole = fmpz_is_one(fmpq_denref(number));
    const bool built_up = latex && !whole && fmpq_height_bits(number) < 3 * (ulong)LONGEST_UNBROKEN;
    fmpz_t size;

    fmpz_init(size);
    fmpz_abs(size, fmpq_numref(number));
    cli_print("%s%s", fmpq_sgn(number) < 0 ? "-" : "", built_up ? "\\frac{" : "");
    print_integer(size, latex);
    if (!whole) {
        cli_print("%s", built_up ? "}{" : "/");
        print_integer(fmpq_denref(number), latex);
        cli_print("%s", built_up ? "}" : "");
    }
    fmpz_clear(size);
}

static void
print_power(const char *base, slong exponent, bool latex)
{
    cli_print("%s", base);
    if (exponent != 1)
        cli_print(latex ? "^{%ld}" : "^%ld", (long)exponent);
}

/* Prints a term that is not 0, with its sign unless it is the first and positive. */
static void
print_term(const fmpq_t coefficient, const char *variable, slong exponent, bool first, bool latex)
{
    fmpq_t size;

    fmpq_init(size);
    fmpq_abs(size, coefficient);
    if (fmpq_sgn(coefficient) < 0)
        cli_print("%s", first ? "-" : " - ");
    else if (!first)
        cli_print(" + ");
    if (exponent == 0 || !fmpq_is_one(size)) {
        print_number(size, latex);
        if (exponent > 0)
            cli_print("%s", latex ? "\\," : "*");
    }
    if (exponent > 0)
        print_power(variable, exponent, latex);
    fmpq_clear(size);
}

static void
print_constituent(const fmpq_mat_t rows, slong residue, bool latex)
{
    bool first = true;

    for (slong j = fmpq_mat_ncols(rows) - 1; j >= 0; j--) {
        if (!fmpq_is_zero(fmpq_mat_entry(rows, residue, j))) {
            print_term(fmpq_mat_entry(rows, residue, j), "x", j, first, latex);
            first = false;
        }
    }
    if (first)
        cli_print("0");
}

static void
print_series(const polytope_answer *answer, bool latex)
{
    const slong length = fmpz_poly_length(answer->series);

    if (length == 0) {
        cli_print("0");
        return;
    }
    cli_print("%s", length > 1 ? "(" : "");
    for (slong j = 0; j < length; j++) {
        const fmpq coefficient = {answer->series->coeffs[j], 1};

        if (!fmpq_is_zero(&coefficient))
            print_term(&coefficient, "z", j, j == 0, latex);
    }
    cli_print("%s%s(1 - ", length > 1 ? ")" : "", latex ? "/" : " / ");
    print_power("z", fmpq_mat_nrows(answer->rows), latex);
    print_power(")", fmpq_mat_ncols(answer->rows), latex);
}

/* Prints the names of the methods with this between them. */
static void
print_methods(unsigned methods, const char *separator)
{
    for (int i = 0; methods != 0; i++, methods >>= 1)
        if ((methods & 1) != 0)
            cli_print("%s%s", cli_polytope_methods[i + 1], methods > 1 ? separator : "");
}

/* A name holds only letters, digits, _ and indices, so it needs no escapes in text or JSON. */
static void
print_variables(const cx_polytope *source, const char *separator)
{
    for (size_t i = 0; cx_polytope_variable(source, i) != NULL; i++)
        cli_print("%s%s", i > 0 ? separator : "", cx_polytope_variable(source, i));
}

static void
print_vertex(const fmpq_mat_t rows, slong row, bool latex)
{
    cli_print("(");
    for (slong j = 0; j < fmpq_mat_ncols(rows); j++) {
        if (j > 0)
            cli_print("%s", latex ? ",\\allowbreak " : ", ");
        print_number(fmpq_mat_entry(rows, row, j), latex);
    }
    cli_print(")");
}

static void
print_ehrhart_text(const polytope_answer *answer)
{
    const long period = fmpq_mat_nrows(answer->rows);

    for (long residue = 0; residue < period; residue++) {
        if (period > 1)
            cli_print("x = %ld mod %ld: ", residue, period);
        print_constituent(answer->rows, residue, false);
        cli_print("\n");
    }
    cli_print("\ndimension  %ld\nvolume     ", (long)answer->dimension);
    print_number(answer->number, false);
    cli_print("\nperiod     %ld\nseries     ", period);
    print_series(answer, false);
    cli_print("\n");
}

static void
print_text(const polytope_answer *answer)
{
    if (answer->action == POLYTOPE_EHRHART) {
        print_ehrhart_text(answer);
    } else if (answer->action == POLYTOPE_VERTICES) {
        for (slong i = 0; i < fmpq_mat_nrows(answer->rows); i++) {
            print_vertex(answer->rows, i, false);
            cli_print("\n");
        }
        cli_print("%svertices   %ld\ndimension  %ld\nintegral   %s\n",
                  answer->dimension < 0 ? "" : "\n", (long)fmpq_mat_nrows(answer->rows),
                  (long)answer->dimension, answer->integral ? "true" : "false");
        if (cx_polytope_variable(answer->source, 0) != NULL) {
            cli_print("variables  ");
            print_variables(answer->source, ", ");
            cli_print("\n");
        }
    } else {
        print_number(answer->number, false);
        cli_print("\n");
    }
}

/* Mathematics in running text breaks across lines, as a long polynomial must. */
static void
print_ehrhart_latex(const polytope_answer *answer)
{
    const long period = fmpq_mat_nrows(answer->rows);

    for (long residue = 0; residue < period; residue++) {
        cli_print("$L(x) = ");
        print_constituent(answer->rows, residue, true);
        if (period > 1)
            cli_print("$\\quad if~$x \\equiv %ld \\pmod{%ld}", residue, period);
        cli_print("$\\par\\smallskip\n");
    }
    cli_print("$\\sum_{x \\ge 0} L(x)\\,z^x = ");
    print_series(answer, true);
    cli_print("$\\par\\smallskip\nDimension $%ld$, volume $", (long)answer->dimension);
    print_number(answer->number, true);
    cli_print("$, period $%ld$.\n", period);
}

static void
print_latex(const polytope_answer *answer)
{
    const slong count = fmpq_mat_nrows(answer->rows);

    if (answer->action == POLYTOPE_COUNT || answer->action == POLYTOPE_VOLUME) {
        cli_print("$");
        print_number(answer->number, true);
        cli_print("$\n");
        return;
    }
    cli_print("\\begin{flushleft}\n");
    if (answer->action == POLYTOPE_EHRHART)
        print_ehrhart_latex(answer);
    else if (count == 0)
        cli_print("$\\emptyset$\n");
    for (slong i = 0; answer->action == POLYTOPE_VERTICES && i < count; i++) {
        cli_print("$");
        print_vertex(answer->rows, i, true);
        cli_print("$%s\n", i + 1 < count ? "," : "");
    }
    cli_print("\\end{flushleft}\n");
}

static void
print_json_number(const char *before, const fmpq_t number)
{
    cli_print("%s\"", before);
    print_number(number, false);
    cli_print("\"");
}

/* A constituent that is 0 has just that one coefficient. */
static void
print_json_rows(const fmpq_mat_t rows, bool trimmed)
{
    cli_print("[");
    for (slong i = 0; i < fmpq_mat_nrows(rows); i++) {
        slong length = fmpq_mat_ncols(rows);

        while (trimmed && length > 1 && fmpq_is_zero(fmpq_mat_entry(rows, i, length - 1)))
            length--;
        cli_print("%s\n    [", i > 0 ? "," : "");
        for (slong j = 0; j < length; j++)
            print_json_number(j > 0 ? ", " : "", fmpq_mat_entry(rows, i, j));
        cli_print("]");
    }
    cli_print("%s]", fmpq_mat_nrows(rows) > 0 ? "\n  " : "");
}

static void
print_ehrhart_json(const polytope_answer *answer)
{
    const long period = fmpq_mat_nrows(answer->rows);

    print_json_number(",\n  \"volume\": ", answer->number);
    cli_print(",\n  \"period\": %ld,\n  \"series\": {\"numerator\": [", period);
    for (slong j = 0; j < fmpz_poly_length(answer->series); j++)
        print_json_number(j > 0 ? ", " : "", &(const fmpq){answer->series->coeffs[j], 1});
    cli_print("], \"period\": %ld, \"power\": %ld}", period, (long)fmpq_mat_ncols(answer->rows));
}

static void
print_json(const polytope_answer *answer)
{
    cli_print("{\n  \"value\": ");
    if (answer->action == POLYTOPE_COUNT || answer->action == POLYTOPE_VOLUME)
        print_json_number("", answer->number);
    else
        print_json_rows(answer->rows, answer->action == POLYTOPE_EHRHART);
    if (answer->action != POLYTOPE_COUNT)
        cli_print(",\n  \"dimension\": %ld", (long)answer->dimension);
    if (answer->action == POLYTOPE_EHRHART)
        print_ehrhart_json(answer);
    if (answer->action != POLYTOPE_VERTICES) {
        cli_print(",\n  \"methods\": [\"");
        print_methods(answer->methods, "\", \"");
        cli_print("\"]");
    } else {
        cli_print(",\n  \"integral\": %s", answer->integral ? "true" : "false");
        if (cx_polytope_variable(answer->source, 0) != NULL) {
            cli_print(",\n  \"variables\": [\"");
            print_variables(answer->source, "\", \"");
            cli_print("\"]");
        }
    }
    cli_print("\n}\n");
}

void
cli_print_polytope(const polytope_answer *answer, cx_format format)
{
    if (format == CX_FORMAT_JSON)
        print_json(answer);
    else if (format == CX_FORMAT_LATEX)
        print_latex(answer);
    else
        print_text(answer);
}
