/* One emitter for each output format. Each writes a whole document to a memory stream, and after
 * a failure its caller discards the stream. */
#ifndef CX_GEN_EMIT_EMIT_H
#define CX_GEN_EMIT_EMIT_H

#include "gen/emit/sheet.h"

typedef cx_status cx_emitter(FILE *out, const cx_sheet *sheet, cx_ctx *ctx);

cx_emitter cx_emit_text, cx_emit_latex, cx_emit_markdown, cx_emit_csv, cx_emit_json;

/* These fail with CX_EDOMAIN if a cell is no number, or if nothing can be drawn. */
cx_emitter cx_emit_pgfplots, cx_emit_svg;

/* These need every point of a rectangular grid, with the last key changing fastest. They fail
 * with CX_EDOMAIN if a cell does not fit its column's store. */
cx_emitter cx_emit_c_header, cx_emit_c_source;

/* Sets res to the emitter's document, which the caller frees. */
cx_status cx_render_sheet(char **res, cx_emitter *emit, const cx_sheet *sheet, cx_ctx *ctx);

#endif
