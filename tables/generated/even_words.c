// Generated from parity.cx; edit that file and not this one.
//   chengxiang gen parity.cx -o DIR
// Derivations:
//   value, by formula:
//     even_parity(m, n)
//   check, by series:
//     egf_coefficient(cosh(series_x(n))^m, n)

// Words of length n that use each of m letters an even number of times
#include "even_words.h"

// A cell's position, or -1 outside the grid.
static long even_words_locate(long m, long n)
{
    long cell = 0;

    if (m < EVEN_WORDS_M_MIN || m > EVEN_WORDS_M_MAX)
        return -1;
    cell = cell * 8 + (m - EVEN_WORDS_M_MIN);
    if (n < EVEN_WORDS_N_MIN || n > EVEN_WORDS_N_MAX)
        return -1;
    cell = cell * 21 + (n - EVEN_WORDS_N_MIN);
    return cell;
}

static const uint64_t even_words_cells[] = {
    1U, // m = 1, n = 0
    0U, // m = 1, n = 1
    1U, // m = 1, n = 2
    0U, // m = 1, n = 3
    1U, // m = 1, n = 4
    0U, // m = 1, n = 5
    1U, // m = 1, n = 6
    0U, // m = 1, n = 7
    1U, // m = 1, n = 8
    0U, // m = 1, n = 9
    1U, // m = 1, n = 10
    0U, // m = 1, n = 11
    1U, // m = 1, n = 12
    0U, // m = 1, n = 13
    1U, // m = 1, n = 14
    0U, // m = 1, n = 15
    1U, // m = 1, n = 16
    0U, // m = 1, n = 17
    1U, // m = 1, n = 18
    0U, // m = 1, n = 19
    1U, // m = 1, n = 20
    1U, // m = 2, n = 0
    0U, // m = 2, n = 1
    2U, // m = 2, n = 2
    0U, // m = 2, n = 3
    8U, // m = 2, n = 4
    0U, // m = 2, n = 5
    32U, // m = 2, n = 6
    0U, // m = 2, n = 7
    128U, // m = 2, n = 8
    0U, // m = 2, n = 9
    512U, // m = 2, n = 10
    0U, // m = 2, n = 11
    2048U, // m = 2, n = 12
    0U, // m = 2, n = 13
    8192U, // m = 2, n = 14
    0U, // m = 2, n = 15
    32768U, // m = 2, n = 16
    0U, // m = 2, n = 17
    131072U, // m = 2, n = 18
    0U, // m = 2, n = 19
    524288U, // m = 2, n = 20
    1U, // m = 3, n = 0
    0U, // m = 3, n = 1
    3U, // m = 3, n = 2
    0U, // m = 3, n = 3
    21U, // m = 3, n = 4
    0U, // m = 3, n = 5
    183U, // m = 3, n = 6
    0U, // m = 3, n = 7
    1641U, // m = 3, n = 8
    0U, // m = 3, n = 9
    14763U, // m = 3, n = 10
    0U, // m = 3, n = 11
    132861U, // m = 3, n = 12
    0U, // m = 3, n = 13
    1195743U, // m = 3, n = 14
    0U, // m = 3, n = 15
    10761681U, // m = 3, n = 16
    0U, // m = 3, n = 17
    96855123U, // m = 3, n = 18
    0U, // m = 3, n = 19
    871696101U, // m = 3, n = 20
    1U, // m = 4, n = 0
    0U, // m = 4, n = 1
    4U, // m = 4, n = 2
    0U, // m = 4, n = 3
    40U, // m = 4, n = 4
    0U, // m = 4, n = 5
    544U, // m = 4, n = 6
    0U, // m = 4, n = 7
    8320U, // m = 4, n = 8
    0U, // m = 4, n = 9
    131584U, // m = 4, n = 10
    0U, // m = 4, n = 11
    2099200U, // m = 4, n = 12
    0U, // m = 4, n = 13
    33562624U, // m = 4, n = 14
    0U, // m = 4, n = 15
    536903680U, // m = 4, n = 16
    0U, // m = 4, n = 17
    8590065664U, // m = 4, n = 18
    0U, // m = 4, n = 19
    137439477760U, // m = 4, n = 20
    1U, // m = 5, n = 0
    0U, // m = 5, n = 1
    5U, // m = 5, n = 2
    0U, // m = 5, n = 3
    65U, // m = 5, n = 4
    0U, // m = 5, n = 5
    1205U, // m = 5, n = 6
    0U, // m = 5, n = 7
    26465U, // m = 5, n = 8
    0U, // m = 5, n = 9
    628805U, // m = 5, n = 10
    0U, // m = 5, n = 11
    15424865U, // m = 5, n = 12
    0U, // m = 5, n = 13
    382964405U, // m = 5, n = 14
    0U, // m = 5, n = 15
    9550195265U, // m = 5, n = 16
    0U, // m = 5, n = 17
    238539648005U, // m = 5, n = 18
    0U, // m = 5, n = 19
    5961554097665U, // m = 5, n = 20
    1U, // m = 6, n = 0
    0U, // m = 6, n = 1
    6U, // m = 6, n = 2
    0U, // m = 6, n = 3
    96U, // m = 6, n = 4
    0U, // m = 6, n = 5
    2256U, // m = 6, n = 6
    0U, // m = 6, n = 7
    64896U, // m = 6, n = 8
    0U, // m = 6, n = 9
    2086656U, // m = 6, n = 10
    0U, // m = 6, n = 11
    71172096U, // m = 6, n = 12
    0U, // m = 6, n = 13
    2499219456U, // m = 6, n = 14
    0U, // m = 6, n = 15
    88965021696U, // m = 6, n = 16
    0U, // m = 6, n = 17
    3186633670656U, // m = 6, n = 18
    0U, // m = 6, n = 19
    114461110173696U, // m = 6, n = 20
    1U, // m = 7, n = 0
    0U, // m = 7, n = 1
    7U, // m = 7, n = 2
    0U, // m = 7, n = 3
    133U, // m = 7, n = 4
    0U, // m = 7, n = 5
    3787U, // m = 7, n = 6
    0U, // m = 7, n = 7
    134953U, // m = 7, n = 8
    0U, // m = 7, n = 9
    5501167U, // m = 7, n = 10
    0U, // m = 7, n = 11
    243147373U, // m = 7, n = 12
    0U, // m = 7, n = 13
    11266376947U, // m = 7, n = 14
    0U, // m = 7, n = 15
    535967965393U, // m = 7, n = 16
    0U, // m = 7, n = 17
    25861322103127U, // m = 7, n = 18
    0U, // m = 7, n = 19
    1257186117837013U, // m = 7, n = 20
    1U, // m = 8, n = 0
    0U, // m = 8, n = 1
    8U, // m = 8, n = 2
    0U, // m = 8, n = 3
    176U, // m = 8, n = 4
    0U, // m = 8, n = 5
    5888U, // m = 8, n = 6
    0U, // m = 8, n = 7
    250496U, // m = 8, n = 8
    0U, // m = 8, n = 9
    12397568U, // m = 8, n = 10
    0U, // m = 8, n = 11
    676591616U, // m = 8, n = 12
    0U, // m = 8, n = 13
    39316226048U, // m = 8, n = 14
    0U, // m = 8, n = 15
    2376282177536U, // m = 8, n = 16
    0U, // m = 8, n = 17
    147100018147328U, // m = 8, n = 18
    0U, // m = 8, n = 19
    9235949675872256U, // m = 8, n = 20
};

bool even_words_get(long m, long n, uint64_t *out)
{
    long cell = even_words_locate(m, n);

    if (cell < 0)
        return false;
    *out = even_words_cells[cell];
    return true;
}
