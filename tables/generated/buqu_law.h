// Generated from laws.cx; edit that file and not this one.
//   chengxiang gen laws.cx -o DIR
// Derivations:
//   value, by formula:
//     falling(13, k - 1) * (k - 1) / 13^k
//   check, by draws:
//     P(buqu(endless(poker)) == k)

// Buqu: the chance that card k is the first to repeat a rank
#ifndef CX_TABLE_buqu_law_H
#define CX_TABLE_buqu_law_H

#include <stdbool.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define BUQU_LAW_K_MIN 2
#define BUQU_LAW_K_MAX 14

// In lowest terms, with den > 0.
typedef struct {
    int64_t num, den;
} buqu_law_fraction;

// Sets *out to the exact value. Returns false if the table has no such cell.
bool buqu_law_get(long k, buqu_law_fraction *out);

#ifdef __cplusplus
}
#endif

#endif
