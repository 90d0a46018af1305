// Generated from stirling.cx; edit that file and not this one.
//   chengxiang gen stirling.cx -o DIR
// Derivations:
//   value, by formula:
//     stirling1(n, k)
//   check, by series:
//     egf_coefficient((-log(1 - series_x(n)))^k, n) / factorial(k)

// Stirling numbers of the first kind: permutations of n items with k cycles
#ifndef CX_TABLE_stirling_cycles_H
#define CX_TABLE_stirling_cycles_H

#include <stdbool.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define STIRLING_CYCLES_N_MIN 0
#define STIRLING_CYCLES_N_MAX 20
#define STIRLING_CYCLES_K_MIN 0
#define STIRLING_CYCLES_K_MAX 20

// Sets *out to the exact value. Returns false if the table has no such cell.
bool stirling_cycles_get(long n, long k, uint64_t *out);

#ifdef __cplusplus
}
#endif

#endif
