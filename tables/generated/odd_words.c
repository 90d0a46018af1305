// Generated from parity.cx; edit that file and not this one.
//   chengxiang gen parity.cx -o DIR
// Derivations:
//   value, by formula:
//     odd_parity(m, n)
//   check, by series:
//     egf_coefficient(sinh(series_x(n))^m, n)

// Words of length n that use each of m letters an odd number of times
#include "odd_words.h"

// A cell's position, or -1 outside the grid.
static long odd_words_locate(long m, long n)
{
    long cell = 0;

    if (m < ODD_WORDS_M_MIN || m > ODD_WORDS_M_MAX)
        return -1;
    cell = cell * 8 + (m - ODD_WORDS_M_MIN);
    if (n < ODD_WORDS_N_MIN || n > ODD_WORDS_N_MAX)
        return -1;
    cell = cell * 21 + (n - ODD_WORDS_N_MIN);
    return cell;
}

static const uint64_t odd_words_cells[] = {
    0U, // m = 1, n = 0
    1U, // m = 1, n = 1
    0U, // m = 1, n = 2
    1U, // m = 1, n = 3
    0U, // m = 1, n = 4
    1U, // m = 1, n = 5
    0U, // m = 1, n = 6
    1U, // m = 1, n = 7
    0U, // m = 1, n = 8
    1U, // m = 1, n = 9
    0U, // m = 1, n = 10
    1U, // m = 1, n = 11
    0U, // m = 1, n = 12
    1U, // m = 1, n = 13
    0U, // m = 1, n = 14
    1U, // m = 1, n = 15
    0U, // m = 1, n = 16
    1U, // m = 1, n = 17
    0U, // m = 1, n = 18
    1U, // m = 1, n = 19
    0U, // m = 1, n = 20
    0U, // m = 2, n = 0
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
    0U, // m = 3, n = 0
    0U, // m = 3, n = 1
    0U, // m = 3, n = 2
    6U, // m = 3, n = 3
    0U, // m = 3, n = 4
    60U, // m = 3, n = 5
    0U, // m = 3, n = 6
    546U, // m = 3, n = 7
    0U, // m = 3, n = 8
    4920U, // m = 3, n = 9
    0U, // m = 3, n = 10
    44286U, // m = 3, n = 11
    0U, // m = 3, n = 12
    398580U, // m = 3, n = 13
    0U, // m = 3, n = 14
    3587226U, // m = 3, n = 15
    0U, // m = 3, n = 16
    32285040U, // m = 3, n = 17
    0U, // m = 3, n = 18
    290565366U, // m = 3, n = 19
    0U, // m = 3, n = 20
    0U, // m = 4, n = 0
    0U, // m = 4, n = 1
    0U, // m = 4, n = 2
    0U, // m = 4, n = 3
    24U, // m = 4, n = 4
    0U, // m = 4, n = 5
    480U, // m = 4, n = 6
    0U, // m = 4, n = 7
    8064U, // m = 4, n = 8
    0U, // m = 4, n = 9
    130560U, // m = 4, n = 10
    0U, // m = 4, n = 11
    2095104U, // m = 4, n = 12
    0U, // m = 4, n = 13
    33546240U, // m = 4, n = 14
    0U, // m = 4, n = 15
    536838144U, // m = 4, n = 16
    0U, // m = 4, n = 17
    8589803520U, // m = 4, n = 18
    0U, // m = 4, n = 19
    137438429184U, // m = 4, n = 20
    0U, // m = 5, n = 0
    0U, // m = 5, n = 1
    0U, // m = 5, n = 2
    0U, // m = 5, n = 3
    0U, // m = 5, n = 4
    120U, // m = 5, n = 5
    0U, // m = 5, n = 6
    4200U, // m = 5, n = 7
    0U, // m = 5, n = 8
    115920U, // m = 5, n = 9
    0U, // m = 5, n = 10
    2996400U, // m = 5, n = 11
    0U, // m = 5, n = 12
    75795720U, // m = 5, n = 13
    0U, // m = 5, n = 14
    1902864600U, // m = 5, n = 15
    0U, // m = 5, n = 16
    47643359520U, // m = 5, n = 17
    0U, // m = 5, n = 18
    1191729688800U, // m = 5, n = 19
    0U, // m = 5, n = 20
    0U, // m = 6, n = 0
    0U, // m = 6, n = 1
    0U, // m = 6, n = 2
    0U, // m = 6, n = 3
    0U, // m = 6, n = 4
    0U, // m = 6, n = 5
    720U, // m = 6, n = 6
    0U, // m = 6, n = 7
    40320U, // m = 6, n = 8
    0U, // m = 6, n = 9
    1693440U, // m = 6, n = 10
    0U, // m = 6, n = 11
    64880640U, // m = 6, n = 12
    0U, // m = 6, n = 13
    2398556160U, // m = 6, n = 14
    0U, // m = 6, n = 15
    87354408960U, // m = 6, n = 16
    0U, // m = 6, n = 17
    3160863866880U, // m = 6, n = 18
    0U, // m = 6, n = 19
    114048793313280U, // m = 6, n = 20
    0U, // m = 7, n = 0
    0U, // m = 7, n = 1
    0U, // m = 7, n = 2
    0U, // m = 7, n = 3
    0U, // m = 7, n = 4
    0U, // m = 7, n = 5
    0U, // m = 7, n = 6
    5040U, // m = 7, n = 7
    0U, // m = 7, n = 8
    423360U, // m = 7, n = 9
    0U, // m = 7, n = 10
    25613280U, // m = 7, n = 11
    0U, // m = 7, n = 12
    1380899520U, // m = 7, n = 13
    0U, // m = 7, n = 14
    70847496720U, // m = 7, n = 15
    0U, // m = 7, n = 16
    3551447652480U, // m = 7, n = 17
    0U, // m = 7, n = 18
    176021956071360U, // m = 7, n = 19
    0U, // m = 7, n = 20
    0U, // m = 8, n = 0
    0U, // m = 8, n = 1
    0U, // m = 8, n = 2
    0U, // m = 8, n = 3
    0U, // m = 8, n = 4
    0U, // m = 8, n = 5
    0U, // m = 8, n = 6
    0U, // m = 8, n = 7
    40320U, // m = 8, n = 8
    0U, // m = 8, n = 9
    4838400U, // m = 8, n = 10
    0U, // m = 8, n = 11
    404490240U, // m = 8, n = 12
    0U, // m = 8, n = 13
    29520691200U, // m = 8, n = 14
    0U, // m = 8, n = 15
    2023643381760U, // m = 8, n = 16
    0U, // m = 8, n = 17
    134405023334400U, // m = 8, n = 18
    0U, // m = 8, n = 19
    8778929869946880U, // m = 8, n = 20
};

bool odd_words_get(long m, long n, uint64_t *out)
{
    long cell = odd_words_locate(m, n);

    if (cell < 0)
        return false;
    *out = odd_words_cells[cell];
    return true;
}
