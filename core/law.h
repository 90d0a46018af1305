/* What each named distribution supplies to the functions on laws. */
#ifndef CX_CORE_LAW_H
#define CX_CORE_LAW_H

#include "core/arithmetic.h"

/* These may spoil res when they fail. They see only a law with several outcomes, and a k among
 * those; cdf never sees the last. */
typedef struct {
    cx_status (*pmf)(fmpq_t res, const cx_law *law, ulong k, cx_ctx *ctx);
    cx_status (*cdf)(fmpq_t res, const cx_law *law, ulong k, cx_ctx *ctx);
    cx_status (*mean)(fmpq_t res, const cx_law *law, cx_ctx *ctx);
    cx_status (*variance)(fmpq_t res, const cx_law *law, cx_ctx *ctx);
    cx_ratio_fn ratio; /* P(X = k + 1) / P(X = k), for cx_cdf_by_ratios; its data is the law */
} cx_law_family;

struct cx_law {
    const cx_law_family *family;
    ulong least, most; /* outcomes; most is UWORD_MAX if there is no last one */
    ulong size;        /* cards in the deck, or kinds */
    ulong keys;        /* the cards or kinds that are sought */
    ulong count;       /* draws made, or successes awaited */
    fmpq_t p, q;       /* chances of success and failure */
};

/* Sets res to a copy of the pattern's words, with p and q set from a chance unless it is NULL. */
cx_status cx_law_new(cx_law **res, const cx_law *pattern, const fmpq *chance, cx_ctx *ctx);

cx_status cx_cdf_by_ratios(fmpq_t res, const cx_law *law, ulong k, cx_ctx *ctx);

#endif
