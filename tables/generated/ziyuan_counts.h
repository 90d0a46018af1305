// Generated from ziyuan.cx; edit that file and not this one.
//   chengxiang gen ziyuan.cx -o DIR
// Derivations:
//   value, by subset:
//     subset_sum_count(n, 13, 13)
//   check, by draws:
//     13^n * P(cards_until_13(endless({r for r in 1..13})) <= n)

// Ziyuan: sequences of n ranks with a subset of total 13
#ifndef CX_TABLE_ziyuan_counts_H
#define CX_TABLE_ziyuan_counts_H

#include <stdbool.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define ZIYUAN_COUNTS_N_MIN 1
#define ZIYUAN_COUNTS_N_MAX 50

// Sets *out to the exact value, as text. Returns false if the table has no such cell.
bool ziyuan_counts_get(long n, const char **out);

#ifdef __cplusplus
}
#endif

#endif
