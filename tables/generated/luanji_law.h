// Generated from laws.cx; edit that file and not this one.
//   chengxiang gen laws.cx -o DIR
// Derivations:
//   value, by series:
//     hands_with_odd_suits(n, n - 2 * k) / 4^n
//   check, by draws:
//     P(luanji(endless(poker), n) == k)

// Luanji: the chance that n cards make exactly k pairs of one suit
#ifndef CX_TABLE_luanji_law_H
#define CX_TABLE_luanji_law_H

#include <stdbool.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define LUANJI_LAW_N_MIN 1
#define LUANJI_LAW_N_MAX 12
#define LUANJI_LAW_K_MIN 0
#define LUANJI_LAW_K_MAX 6

// In lowest terms, with den > 0.
typedef struct {
    int64_t num, den;
} luanji_law_fraction;

// Sets *out to the exact value. Returns false if the table has no such cell.
bool luanji_law_get(long n, long k, luanji_law_fraction *out);

#ifdef __cplusplus
}
#endif

#endif
