// Generated from chengxiang.cx; edit that file and not this one.
//   chengxiang gen chengxiang.cx -o DIR
// Derivations:
//   value, by subset:
//     13^n * most_cards_within_law(1..13, n, 13, replace: true)[k]
//   check, by draws:
//     13^n * P(chengxiang(endless({r for r in 1..13}), n) == k)

// Chengxiang: sequences of n ranks from which k cards are taken
#ifndef CX_TABLE_chengxiang_counts_H
#define CX_TABLE_chengxiang_counts_H

#include <stdbool.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define CHENGXIANG_COUNTS_N_MIN 1
#define CHENGXIANG_COUNTS_N_MAX 10
#define CHENGXIANG_COUNTS_K_MIN 1
#define CHENGXIANG_COUNTS_K_MAX 10

// Sets *out to the exact value. Returns false if the table has no such cell.
bool chengxiang_counts_get(long n, long k, uint64_t *out);

#ifdef __cplusplus
}
#endif

#endif
