/* Telling the formats apart by their contents. */
#include "polytope/read/scanner.h"

#include <stdlib.h>
#include <string.h>

/* Its three generations of data files: plain, XML and JSON. */
static bool
is_saved_by_polymake(cx_scanner in)
{
    if (!cx_accept(&in, "{"))
        return cx_accept_word(&in, "_application") || cx_accept(&in, "<?xml");
    cx_skip_space(&in);
    return *in.at == '"';
}

/* cdd allows any text before its rows, so it is asked for before the two that have no keyword. */
static cx_status
read_any(cx_scanner *in)
{
    if (cx_is_normaliz(*in))
        return cx_read_normaliz(in);
    if (cx_is_cdd(*in))
        return cx_read_cdd(in);
    if (is_saved_by_polymake(*in))
        return cx_reject(in, "polymake's saved files are not supported; give the rows as "
                             "new Polytope(INEQUALITIES=>[[...]])");
    if (cx_is_polymake(*in))
        return cx_read_polymake(in);
    return cx_is_latte(*in) ? cx_read_latte(in) : cx_read_written(in);
}

cx_status
cx_polytope_read(cx_polytope **res, const char *name, const char *bytes, size_t length, cx_ctx *ctx)
{
    const uint64_t memory = cx_polytope_enter(ctx);
    cx_scanner in = {.source.name = name, .ctx = ctx};
    cx_numbers *spaces[] = {&in.row, &in.matrix};
    cx_status status = cx_check_text(&in.source.text, bytes, length, name, "save it as UTF-8", ctx);

    in.at = in.source.text;
    if (status == CX_OK && (status = cx_charge(4 * length, ctx)) == CX_OK)
        status = read_any(&in);
    if (status == CX_OK)
        *res = in.polytope;
    else
        cx_polytope_free(in.polytope);
    for (size_t i = 0; i < CX_COUNT(spaces); i++) {
        cx_numbers_resize(spaces[i], 0, ctx);
        cx_free(spaces[i]->items, ctx);
    }
    return cx_polytope_leave(status, memory, ctx);
}

cx_status
cx_polytope_parse(cx_polytope **res, const char *name, const char *text, cx_ctx *ctx)
{
    return cx_polytope_read(res, name, text, strlen(text), ctx);
}

cx_status
cx_polytope_load(cx_polytope **res, const char *path, cx_ctx *ctx)
{
    char *bytes = NULL;
    size_t length = 0;
    cx_status status = cx_read_file(&bytes, &length, path, ctx);

    if (status == CX_OK)
        status = cx_polytope_read(res, path, bytes, length, ctx);
    free(bytes);
    return status;
}
