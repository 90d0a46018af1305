// Generated from laws.cx; edit that file and not this one.
//   chengxiang gen laws.cx -o DIR
// Derivations:
//   value, by formula:
//     falling(4, k) * stirling2(n, k) / 4^n
//   check, by draws:
//     P(shelie(endless(poker), n) == k)

// Shelie: the chance that n cards show exactly k suits
#ifndef CX_TABLE_shelie_law_H
#define CX_TABLE_shelie_law_H

#include <stdbool.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define SHELIE_LAW_N_MIN 1
#define SHELIE_LAW_N_MAX 10
#define SHELIE_LAW_K_MIN 1
#define SHELIE_LAW_K_MAX 4

// In lowest terms, with den > 0.
typedef struct {
    int64_t num, den;
} shelie_law_fraction;

// Sets *out to the exact value. Returns false if the table has no such cell.
bool shelie_law_get(long n, long k, shelie_law_fraction *out);

#ifdef __cplusplus
}
#endif

#endif
