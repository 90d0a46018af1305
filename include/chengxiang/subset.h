/* Subsets of a random hand: reaching a total, fitting under a limit, and splitting evenly.
 *
 * A law is given as its generating function: the coefficient of x^k is the chance of k. */
#ifndef CHENGXIANG_SUBSET_H
#define CHENGXIANG_SUBSET_H

#include "chengxiang/core.h"

#ifdef __cplusplus
extern "C" {
#endif

/* All the hands of one size from one deck, whose cards are non-negative integers. */
typedef struct cx_hands cx_hands;

/* The hands of n cards from a deck with copies[i] cards of values[i], in any order and with repeats
 * allowed. With replace, each card is drawn from the full deck. Fails with CX_EDOMAIN if the deck
 * has too few cards. The caller passes res to cx_hands_free. */
CX_API cx_status cx_hands_new(cx_hands **res, const ulong *values, const ulong *copies,
                              size_t kinds, ulong n, bool replace, cx_ctx *ctx);
CX_API void cx_hands_free(cx_hands *hands);

/* Sets res to the chance that some cards of a hand add up to total. No cards add up to 0. */
CX_API cx_status cx_subset_sum_chance(fmpq_t res, const cx_hands *hands, ulong total, cx_ctx *ctx);

/* Sets res to how many of the m^n sequences over 1..m have a subset that adds up to total. */
CX_API cx_status cx_subset_sum_count(fmpz_t res, ulong n, ulong m, ulong total, cx_ctx *ctx);

/* Sets res to the law of the most cards of a hand that add up to at most limit. */
CX_API cx_status cx_most_cards_within_law(fmpq_poly_t res, const cx_hands *hands, ulong limit,
                                          cx_ctx *ctx);

/* Sets res to the law of the fewest, or the most, cards of a hand that add up to exactly total.
 * The outcome is 0 where none do. */
CX_API cx_status cx_fewest_cards_totalling_law(fmpq_poly_t res, const cx_hands *hands, ulong total,
                                               cx_ctx *ctx);
CX_API cx_status cx_most_cards_totalling_law(fmpq_poly_t res, const cx_hands *hands, ulong total,
                                             cx_ctx *ctx);

/* Sets res to the law of the most cards of a hand that form two non-empty groups of equal sum. The
 * outcome is 0 where there are no such groups. */
CX_API cx_status cx_equal_split_law(fmpq_poly_t res, const cx_hands *hands, cx_ctx *ctx);

#ifdef __cplusplus
}
#endif

#endif
