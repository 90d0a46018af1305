// Generated from harmonic.cx; edit that file and not this one.
//   chengxiang gen harmonic.cx -o DIR
// Derivations:
//   value, by formula:
//     coupon_mean(m)
//   check, by draws:
//     E(draws_to_collect(m))

// The mean number of draws until each of m kinds has appeared
#ifndef CX_TABLE_coupon_means_H
#define CX_TABLE_coupon_means_H

#include <stdbool.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define COUPON_MEANS_M_MIN 1
#define COUPON_MEANS_M_MAX 48

// Sets *out to the exact value, as text. Returns false if the table has no such cell.
bool coupon_means_get(long m, const char **out);

#ifdef __cplusplus
}
#endif

#endif
