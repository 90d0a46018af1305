/* Results for people and publications: checked claims, answers, verified tables and formulas. */
#ifndef CHENGXIANG_GEN_H
#define CHENGXIANG_GEN_H

#include "chengxiang/model.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Later releases may add formats. Each function says which ones it writes. */
typedef enum {
    CX_FORMAT_TEXT = 0,
    CX_FORMAT_JSON = 1,
    CX_FORMAT_MARKDOWN = 2,
    CX_FORMAT_CSV = 3,
    CX_FORMAT_LATEX = 4,
    CX_FORMAT_C = 5,
    CX_FORMAT_SVG = 6,
    CX_FORMAT_PGFPLOTS = 7,
} cx_format;

/* ---- Claims ---- */

/* ---- Answers ---- */

/* ---- Tables and figures ---- */

/* ---- Formulas ---- */

#ifdef __cplusplus
}
#endif

#endif
