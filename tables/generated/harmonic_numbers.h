// Generated from harmonic.cx; edit that file and not this one.
//   chengxiang gen harmonic.cx -o DIR
// Derivations:
//   value, by formula:
//     harmonic(n)
//   check, by series:
//     coefficient(-log(1 - series_x(n)) / (1 - series_x(n)), n)

// The harmonic numbers H_n = 1 + 1/2 + ⋯ + 1/n
#ifndef CX_TABLE_harmonic_numbers_H
#define CX_TABLE_harmonic_numbers_H

#include <stdbool.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define HARMONIC_NUMBERS_N_MIN 1
#define HARMONIC_NUMBERS_N_MAX 40

// In lowest terms, with den > 0.
typedef struct {
    int64_t num, den;
} harmonic_numbers_fraction;

// Sets *out to the exact value. Returns false if the table has no such cell.
bool harmonic_numbers_get(long n, harmonic_numbers_fraction *out);

#ifdef __cplusplus
}
#endif

#endif
