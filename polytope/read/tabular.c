/* The files of LattE and cdd: a header "m d+1", then m rows "b a1 ... ad". */
#include "polytope/read/scanner.h"

#include <string.h>
#include <strings.h>

/* A decimal with more places than this, in a file of reals, is taken to have been rounded. */
enum { EXACT_DENOMINATOR = 100000 };

/* Reads the rows into in->matrix. They may share a line or fill several, but one that does both
 * means that an entry is missing or extra. */
static cx_status
read_rows(cx_scanner *in, slong rows, slong columns, bool real)
{
    bool starts_line = cx_skip_space(in);

    for (slong i = 0; i < rows; i++) {
        const char *start = in->at;
        bool wraps = false, ends_line = false;

        for (slong j = 0; j < columns; j++) {
            const char *entry = in->at;
            cx_status status = cx_numbers_resize(&in->matrix, in->matrix.count + 1, in->ctx);
            fmpq *number = status == CX_OK ? in->matrix.items + in->matrix.count - 1 : NULL;

            if (*in->at == '\0' || cx_word_length(in->at) > 0)
                return cx_reject(
                    in, "the header announces %ld rows of %ld entries, but row %ld has %ld",
                    (long)rows, (long)columns, (long)i + 1, (long)j);
            if (status != CX_OK || (status = cx_scan_number(number, in)) != CX_OK)
                return status;
            if (real && memchr(entry, '/', in->at - entry) == NULL &&
                (fmpz_cmp_si(fmpq_denref(number), EXACT_DENOMINATOR) > 0 ||
                 EXACT_DENOMINATOR % fmpz_get_si(fmpq_denref(number)) != 0))
                return cx_reject_at(in, entry,
                                    "this 'real' entry looks rounded; give fractions, "
                                    "or call the type 'rational' if it is exact");
            wraps |= ends_line;
            ends_line = cx_skip_space(in) ||
                        !(cx_is_digit(*in->at) || strchr("+-.", *in->at) != NULL) ||
                        *in->at == '\0';
        }
        if (wraps && !(starts_line && ends_line))
            return cx_reject_at(in, start,
                                "rows of %ld entries, as the header announces, do not "
                                "fit the lines here",
                                (long)columns);
        starts_line = ends_line;
    }
    return CX_OK;
}

/* Reads "k i1 ... ik", and adds each i - 1 to the set. */
static cx_status
read_indices(uint64_t *set, cx_scanner *in, slong most, const char *what)
{
    slong count = 0, index = 0;
    cx_status status = cx_scan_integer(&count, in, 0, CX_LARGEST_COUNT, "the length of the list");

    for (slong i = 0; status == CX_OK && i < count; i++)
        if ((status = cx_scan_integer(&index, in, 1, most, what)) == CX_OK)
            cx_set_insert(set, index - 1);
    cx_skip_blanks(in);
    if (status == CX_OK && cx_is_digit(*in->at))
        return cx_reject(in, "the list is longer than its first number, %ld, says", (long)count);
    return status;
}

static cx_status
add_rows(cx_scanner *in, slong rows, slong columns, const uint64_t *equations)
{
    cx_status status = cx_start_polytope(in, columns - 1);

    for (slong i = 0; status == CX_OK && i < rows; i++)
        status = cx_polytope_add_row(in->polytope, in->matrix.items + i * columns,
                                     cx_set_has(equations, i), in->ctx);
    return status;
}

static cx_status
read_header(slong *rows, slong *columns, cx_scanner *in)
{
    cx_status status = cx_scan_integer(rows, in, 0, CX_LARGEST_COUNT, "the number of rows");

    if (status != CX_OK)
        return status;
    return cx_scan_integer(columns, in, 1, CX_LARGEST_COUNT, "the number of columns");
}

/* Any written inequality has a relation, and a LattE file has none. */
bool
cx_is_latte(cx_scanner in)
{
    cx_skip_space(&in);
    while (*in.at == '#') {
        cx_skip_line(&in);
        cx_skip_space(&in);
    }
    if (!cx_is_digit(*in.at))
        return false;
    in.at += strspn(in.at, "0123456789");
    cx_skip_space(&in);
    return cx_is_digit(*in.at);
}

static cx_status
read_latte_options(uint64_t *equations, uint64_t *signs, cx_scanner *in, slong rows, slong columns)
{
    cx_status status = CX_OK;

    for (cx_skip_space(in); status == CX_OK && *in->at != '\0'; cx_skip_space(in)) {
        if (cx_accept_word(in, "linearity"))
            status = read_indices(equations, in, rows, "the number of a row");
        else if (cx_accept_word(in, "nonnegative"))
            status = read_indices(signs, in, columns - 1, "the number of a variable");
        else if (cx_is_digit(*in->at) || *in->at == '-')
            status = cx_reject(in, "the header announces %ld rows of %ld entries, but more follow",
                               (long)rows, (long)columns);
        else
            status = cx_expected(in, "'linearity' or 'nonnegative' after LattE's rows (a Normaliz "
                                     "file must start with 'amb_space')");
    }
    return status;
}

cx_status
cx_read_latte(cx_scanner *in)
{
    const char *name = strrchr(in->source.name, '/');
    slong rows = 0, columns = 0;
    uint64_t *equations, *signs;
    cx_status status;

    cx_skip_space(in);
    if (strstr(name != NULL ? name : in->source.name, ".vrep") != NULL)
        return cx_reject(in, "by its name, this file is " CX_NO_VERTICES);
    if (*in->at == '#')
        return cx_reject(in, "a LattE file has no comments, and PolyLib's format is not supported");
    if ((status = read_header(&rows, &columns, in)) != CX_OK ||
        (status = read_rows(in, rows, columns, false)) != CX_OK)
        return status;
    equations = cx_alloc(cx_set_width(rows) + cx_set_width(columns), sizeof *equations, in->ctx);
    if (equations == NULL)
        return CX_ELIMIT;
    signs = equations + cx_set_width(rows);
    if ((status = read_latte_options(equations, signs, in, rows, columns)) == CX_OK)
        status = add_rows(in, rows, columns, equations);
    for (slong variable = 1; status == CX_OK && variable < columns; variable++)
        if (cx_set_has(signs, variable - 1))
            status = cx_add_sign_row(in, variable, 1, 0);
    cx_free(equations, in->ctx);
    return status;
}

/* Moves to the next word outside comments, which are lines that start with a star. */
static void
skip_to_word(cx_scanner *in)
{
    bool starts_line = in->at == in->source.text;

    while (starts_line |= cx_skip_space(in),
           starts_line && *in->at != '\0' && strchr("*#%", *in->at) != NULL)
        cx_skip_line(in);
}

static void
skip_word(cx_scanner *in)
{
    in->at += strcspn(in->at, " \t\r\n");
    skip_to_word(in);
}

/* Moves past the word "begin" that comes before the header. */
static bool
find_begin(cx_scanner *in)
{
    for (skip_to_word(in); *in->at != '\0'; skip_word(in)) {
        cx_scanner next = *in;

        if (!cx_accept_word(&next, "begin"))
            continue;
        cx_skip_space(&next);
        if (cx_is_digit(*next.at) || *next.at == '*') {
            in->at = next.at;
            return true;
        }
    }
    return false;
}

bool
cx_is_cdd(cx_scanner in)
{
    return find_begin(&in);
}

/* Whether the word stands alone on its line or before a number, as an option does and prose not. */
static bool
accept_option(cx_scanner *in, const char *word)
{
    cx_scanner next = *in;

    if (!cx_accept_word(&next, word))
        return false;
    cx_skip_blanks(&next);
    if (!cx_at_line_end(&next) && !cx_is_digit(*next.at))
        return false;
    in->at = next.at;
    return true;
}

/* Reads the free text up to `end`. Objectives and options that leave the set alone are passed. */
static cx_status
read_cdd_options(uint64_t *equations, cx_scanner *in, const char *end, slong rows)
{
    static const char *const unsupported[] = {
        "project", "eliminate", "nonnegative", "strict_inequality", "strict_inequalities", "hull"};
    cx_status status = CX_OK;

    for (skip_to_word(in); status == CX_OK && in->at < end; skip_word(in)) {
        const char *start = in->at;

        if (strncasecmp(start, "V-rep", strlen("V-rep")) == 0)
            return cx_reject_at(in, start, "this file is " CX_NO_VERTICES);
        for (size_t i = 0; i < CX_COUNT(unsupported); i++)
            if (accept_option(in, unsupported[i]))
                return cx_reject_at(in, start, "the option '%s' is not supported", unsupported[i]);
        if (accept_option(in, "linearity") || accept_option(in, "equality") ||
            accept_option(in, "partial_enum")) {
            status = read_indices(equations, in, rows, "the number of a row");
            while (status == CX_OK && !cx_is_digit(in->at[-1]))
                in->at--;
        } else if (strncasecmp(start, "linearity", strlen("linearity")) == 0) {
            return cx_reject(in, "equations are listed as 'linearity k i1 ... ik', in lower case");
        }
    }
    return status;
}

cx_status
cx_read_cdd(cx_scanner *in)
{
    cx_scanner before = *in, after;
    slong rows = 0, columns = 0;
    const char *header;
    uint64_t *equations;
    cx_status status;
    bool real;

    find_begin(in);
    header = in->at;
    if ((status = read_header(&rows, &columns, in)) != CX_OK)
        return status;
    if ((equations = cx_alloc(cx_set_width(rows), sizeof *equations, in->ctx)) == NULL)
        return CX_ELIMIT;
    cx_skip_space(in);
    real = cx_accept_word(in, "real");
    status = read_cdd_options(equations, &before, header, rows);
    if (status == CX_OK && !real && !cx_accept_word(in, "integer") &&
        !cx_accept_word(in, "rational"))
        status = cx_expected(in, "'integer', 'rational' or 'real'");
    if (status == CX_OK && (status = read_rows(in, rows, columns, real)) == CX_OK &&
        !cx_accept_word(in, "end"))
        status = cx_expected(in, "'end' after the rows that the header announces");
    after = *in;
    if (status == CX_OK && find_begin(&after))
        status = cx_reject(&after, "a second matrix begins here; keep one polytope in a file");
    if (status == CX_OK && (status = read_cdd_options(equations, in, after.at, rows)) == CX_OK)
        status = add_rows(in, rows, columns, equations);
    cx_free(equations, in->ctx);
    return status;
}
