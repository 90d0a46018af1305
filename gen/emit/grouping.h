/* A sheet's rows sorted into groups by their keys, for matrices, series and the axes of C arrays.
 */
#ifndef CX_GEN_EMIT_GROUPING_H
#define CX_GEN_EMIT_GROUPING_H

#include "gen/emit/sheet.h"

/* Groups are numbered in order of their first rows. */
typedef struct {
    size_t count;
    size_t *of_row, *first_row;
} cx_grouping;

typedef enum { CX_BY_KEY, CX_BY_OTHER_KEYS } cx_grouping_rule;

/* Fills in a zeroed grouping, which is to be cleared even after a failure. */
cx_status cx_group_rows(cx_grouping *grouping, const cx_sheet *sheet, cx_grouping_rule rule,
                        size_t key, cx_ctx *ctx);
void cx_grouping_clear(cx_grouping *grouping, cx_ctx *ctx);

#endif
