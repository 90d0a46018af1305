/* Lines from polymake's shell: one "new Polytope(INEQUALITIES => [[b, a1, ...], ...])" among
 * prompts, print statements and their output. Bare rows in brackets are inequalities too. */
#include "polytope/read/scanner.h"

#include <string.h>

/* Passes space, comments and prompts such as "polytope >" or "polytope (2)>". */
static void
skip_filler(cx_scanner *in)
{
    for (;;) {
        cx_scanner next;

        cx_skip_space(in);
        next = *in;
        if (*in->at == '#') {
            cx_skip_line(in);
            continue;
        }
        if (!cx_accept_word(&next, "polytope"))
            return;
        next.at += strspn(next.at, " ()0123456789");
        if (!cx_accept(&next, ">"))
            return;
        in->at = next.at;
    }
}

static bool
accept_part(cx_scanner *in, const char *text)
{
    skip_filler(in);
    return cx_accept(in, text);
}

/* Passes "$p = new Polytope", whose first three words are optional. */
static bool
accept_constructor(cx_scanner *in)
{
    cx_scanner next = *in;

    if (!cx_accept_word(&next, "my"))
        cx_accept_word(&next, "declare");
    if (accept_part(&next, "$")) {
        next.at += cx_word_length(next.at);
        if (!accept_part(&next, "="))
            return false;
    }
    accept_part(&next, "new");
    if (!accept_part(&next, "Polytope"))
        return false;
    accept_part(&next, "<Rational>");
    in->at = next.at;
    return true;
}

bool
cx_is_polymake(cx_scanner in)
{
    skip_filler(&in);
    if (*in.at == '[')
        return true;
    for (; *in.at != '\0'; skip_filler(&in)) {
        const char *end = in.at + strcspn(in.at, "#\r\n");

        for (; in.at < end && strncmp(in.at, "//", 2) != 0; in.at++)
            if (strncmp(in.at, "new Polytope", strlen("new Polytope")) == 0 || *in.at == '$')
                return true;
        cx_skip_line(&in);
    }
    return false;
}

static cx_status
read_rows(cx_scanner *in, bool equations)
{
    slong rows = 0, columns = in->polytope == NULL ? -1 : (slong)in->row.count;
    cx_status status;

    skip_filler(in);
    if ((status = cx_scan_brackets(&rows, &columns, in, skip_filler)) == CX_OK && rows > 0 &&
        in->polytope == NULL)
        status = cx_start_polytope(in, columns - 1);
    for (slong i = 0; status == CX_OK && i < rows; i++)
        status =
            cx_polytope_add_row(in->polytope, in->matrix.items + i * columns, equations, in->ctx);
    return status;
}

static cx_status
read_property(cx_scanner *in)
{
    const char *name;
    bool equations;
    int length;

    if (!accept_part(in, "\""))
        cx_accept(in, "'");
    name = in->at;
    length = (int)cx_word_length(name);
    if (cx_accept_word(in, "POINTS") || cx_accept_word(in, "VERTICES"))
        return cx_reject_at(in, name, "%.*s is " CX_NO_VERTICES, length, name);
    equations = cx_accept_word(in, "EQUATIONS") || cx_accept_word(in, "AFFINE_HULL");
    if (!equations && !cx_accept_word(in, "INEQUALITIES") && !cx_accept_word(in, "FACETS"))
        return cx_expected(in, "INEQUALITIES or EQUATIONS, as no other property is supported");
    if (!cx_accept(in, "\""))
        cx_accept(in, "'");
    return accept_part(in, "=>") ? read_rows(in, equations) : cx_expected(in, "'=>'");
}

static cx_status
read_arguments(cx_scanner *in)
{
    cx_status status;

    if (!accept_part(in, "("))
        return cx_expected(in, "'(' after Polytope or Polytope<Rational>");
    do {
        if ((status = read_property(in)) != CX_OK)
            return status;
        if (!accept_part(in, ",") && *in->at != ')')
            return cx_expected(in, "',' or ')'");
    } while (!accept_part(in, ")"));
    return CX_OK;
}

/* Anything that assigns could define or change a polytope, so it must not be passed over. */
static cx_status
pass_statement(cx_scanner *in)
{
    const char *end = in->at + strcspn(in->at, ";#\r\n");

    if (*in->at == '$' || *in->at == '[' || memchr(in->at, '=', end - in->at) != NULL)
        return cx_reject(in, "this polymake statement is not supported; write the rows inside "
                             "$p = new Polytope(INEQUALITIES=>[[...]])");
    in->at = end;
    return CX_OK;
}

cx_status
cx_read_polymake(cx_scanner *in)
{
    cx_status status = CX_OK;
    bool found;

    skip_filler(in);
    if ((found = *in->at == '[') && (status = read_rows(in, false)) == CX_OK) {
        accept_part(in, ";");
        skip_filler(in);
        if (*in->at != '\0')
            return cx_expected(in, "the end of the file after the rows");
    }
    for (; status == CX_OK && *in->at != '\0'; skip_filler(in)) {
        const char *start = in->at;

        if (cx_accept(in, ";"))
            continue;
        if (!accept_constructor(in))
            status = pass_statement(in);
        else if (found)
            return cx_reject_at(in, start, "a second polytope begins here; keep one in a file");
        else if ((status = read_arguments(in)) == CX_OK)
            found = true;
    }
    if (status == CX_OK && in->polytope == NULL)
        return cx_expected(in, "new Polytope(INEQUALITIES=>[[...]]) with at least one row");
    return status;
}
