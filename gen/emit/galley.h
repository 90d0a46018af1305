/* Fitting a table to a page. TeX neither breaks a cell nor splits a wide table, so widths are
 * estimated here, in digits, and a long cell is given several lines of the table. */
#ifndef CX_GEN_EMIT_GALLEY_H
#define CX_GEN_EMIT_GALLEY_H

#include "gen/emit/layout.h"

/* A broken number is set in groups of this many digits. */
enum { CX_DIGIT_GROUP = 10 };

typedef struct {
    char alignment; /* l, c or r */
    bool words;
    double width;         /* of its cells, and the most that a line of one may take */
    double heading_width; /* of the column and its pair; its heading is wrapped to this */
    size_t whole_digits;  /* if not 0, decimals are padded to this many before the point */
    bool signed_whole;    /* a minus sign is among those */
    bool starts_part;     /* the table goes on below with this column, after the keys again */
} cx_measure;

/* Fills in one zeroed measure for each column, for a line of that width. */
void cx_fit_columns(cx_measure *measures, const cx_layout *layout, double line_width);

/* The width that a column and its heading take, with the gap before it. Its pair takes none. */
double cx_column_pitch(const cx_measure *measures, const cx_layout *layout, size_t column);

/* Whether a cell is too wide for one line of its column. */
bool cx_is_broken(const cx_cell *cell, const cx_measure *measure);

/* The bytes before the first group of digits: a sign, a slash, or the "0." of a decimal. */
size_t cx_lead_length(const char *text);

/* Removes and returns the next line of a broken cell. A denominator starts a line, after "/". */
cx_label cx_take_cell_line(cx_label *rest, const cx_cell *cell, const cx_measure *measure);

#endif
