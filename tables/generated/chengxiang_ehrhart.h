// Generated from chengxiang.cx; edit that file and not this one.
//   chengxiang gen chengxiang.cx -o DIR
// Derivations:
//   value, by Ehrhart and cones:
//     constituents[i][r][j]
//   check, by series and enumeration:
//     coefficient(interpolated(systems[i], r), j)

// Chengxiang: the coefficient of t^j in the Ehrhart function of P_i, where t ≡ r modulo its period
// Of four cards, no two fit in P_0. In P_1 to P_4, not all fit, and 5 - i given triples do.
#ifndef CX_TABLE_chengxiang_ehrhart_H
#define CX_TABLE_chengxiang_ehrhart_H

#include <stdbool.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define CHENGXIANG_EHRHART_I_MIN 0
#define CHENGXIANG_EHRHART_I_MAX 4
#define CHENGXIANG_EHRHART_R_MIN 0
#define CHENGXIANG_EHRHART_R_MAX 2
#define CHENGXIANG_EHRHART_J_MIN 0
#define CHENGXIANG_EHRHART_J_MAX 4

// In lowest terms, with den > 0.
typedef struct {
    int64_t num, den;
} chengxiang_ehrhart_fraction;

// Sets *out to the exact value. Returns false if the table has no such cell.
bool chengxiang_ehrhart_get(long i, long r, long j, chengxiang_ehrhart_fraction *out);

#ifdef __cplusplus
}
#endif

#endif
