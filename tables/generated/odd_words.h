// Generated from parity.cx; edit that file and not this one.
//   chengxiang gen parity.cx -o DIR
// Derivations:
//   value, by formula:
//     odd_parity(m, n)
//   check, by series:
//     egf_coefficient(sinh(series_x(n))^m, n)

// Words of length n that use each of m letters an odd number of times
#ifndef CX_TABLE_odd_words_H
#define CX_TABLE_odd_words_H

#include <stdbool.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define ODD_WORDS_M_MIN 1
#define ODD_WORDS_M_MAX 8
#define ODD_WORDS_N_MIN 0
#define ODD_WORDS_N_MAX 20

// Sets *out to the exact value. Returns false if the table has no such cell.
bool odd_words_get(long m, long n, uint64_t *out);

#ifdef __cplusplus
}
#endif

#endif
