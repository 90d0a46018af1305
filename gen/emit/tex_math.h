/* TeX mathematics for formats that have no TeX. */
#ifndef CX_GEN_EMIT_TEX_MATH_H
#define CX_GEN_EMIT_TEX_MATH_H

#include "gen/emit/label.h"

/* Spells mathematics in Unicode: "P(X \ge k)" as "P(X ≥ k)". An unknown command gives its name.
 * The writer escapes each character. If tspans is set, italics and scripts are SVG markup. */
void cx_spell_math(FILE *out, cx_label tex, cx_label_writer *writer, bool tspans);

/* The TeX command, without its backslash, for one character such as "≥", or NULL. */
const char *cx_symbol_command(cx_label character);

/* Removes and returns the first UTF-8 character of a label that is not empty. */
cx_label cx_take_character(cx_label *rest);

#endif
