// Generated from stirling.cx; edit that file and not this one.
//   chengxiang gen stirling.cx -o DIR
// Derivations:
//   value, by formula:
//     stirling2(n, k)
//   check, by series:
//     egf_coefficient((exp(series_x(n)) - 1)^k, n) / factorial(k)

// Stirling numbers of the second kind: partitions of n items into k sets
#ifndef CX_TABLE_stirling_subsets_H
#define CX_TABLE_stirling_subsets_H

#include <stdbool.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define STIRLING_SUBSETS_N_MIN 0
#define STIRLING_SUBSETS_N_MAX 20
#define STIRLING_SUBSETS_K_MIN 0
#define STIRLING_SUBSETS_K_MAX 20

// Sets *out to the exact value. Returns false if the table has no such cell.
bool stirling_subsets_get(long n, long k, uint64_t *out);

#ifdef __cplusplus
}
#endif

#endif
