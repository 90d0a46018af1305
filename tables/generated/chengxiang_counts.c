// Generated from chengxiang.cx; edit that file and not this one.
//   chengxiang gen chengxiang.cx -o DIR
// Derivations:
//   value, by subset:
//     13^n * most_cards_within_law(1..13, n, 13, replace: true)[k]
//   check, by draws:
//     13^n * P(chengxiang(endless({r for r in 1..13}), n) == k)

// Chengxiang: sequences of n ranks from which k cards are taken
#include "chengxiang_counts.h"

// A cell's position, or -1 outside the grid.
static long chengxiang_counts_locate(long n, long k)
{
    long cell = 0;

    if (n < CHENGXIANG_COUNTS_N_MIN || n > CHENGXIANG_COUNTS_N_MAX)
        return -1;
    cell = cell * 10 + (n - CHENGXIANG_COUNTS_N_MIN);
    if (k < CHENGXIANG_COUNTS_K_MIN || k > CHENGXIANG_COUNTS_K_MAX)
        return -1;
    cell = cell * 10 + (k - CHENGXIANG_COUNTS_K_MIN);
    return cell;
}

static const uint64_t chengxiang_counts_cells[] = {
    13U, // n = 1, k = 1
    0, // no cell // n = 1, k = 2
    0, // no cell // n = 1, k = 3
    0, // no cell // n = 1, k = 4
    0, // no cell // n = 1, k = 5
    0, // no cell // n = 1, k = 6
    0, // no cell // n = 1, k = 7
    0, // no cell // n = 1, k = 8
    0, // no cell // n = 1, k = 9
    0, // no cell // n = 1, k = 10
    91U, // n = 2, k = 1
    78U, // n = 2, k = 2
    0, // no cell // n = 2, k = 3
    0, // no cell // n = 2, k = 4
    0, // no cell // n = 2, k = 5
    0, // no cell // n = 2, k = 6
    0, // no cell // n = 2, k = 7
    0, // no cell // n = 2, k = 8
    0, // no cell // n = 2, k = 9
    0, // no cell // n = 2, k = 10
    616U, // n = 3, k = 1
    1295U, // n = 3, k = 2
    286U, // n = 3, k = 3
    0, // no cell // n = 3, k = 4
    0, // no cell // n = 3, k = 5
    0, // no cell // n = 3, k = 6
    0, // no cell // n = 3, k = 7
    0, // no cell // n = 3, k = 8
    0, // no cell // n = 3, k = 9
    0, // no cell // n = 3, k = 10
    4165U, // n = 4, k = 1
    15796U, // n = 4, k = 2
    7885U, // n = 4, k = 3
    715U, // n = 4, k = 4
    0, // no cell // n = 4, k = 5
    0, // no cell // n = 4, k = 6
    0, // no cell // n = 4, k = 7
    0, // no cell // n = 4, k = 8
    0, // no cell // n = 4, k = 9
    0, // no cell // n = 4, k = 10
    28182U, // n = 5, k = 1
    170917U, // n = 5, k = 2
    142736U, // n = 5, k = 3
    28171U, // n = 5, k = 4
    1287U, // n = 5, k = 5
    0, // no cell // n = 5, k = 6
    0, // no cell // n = 5, k = 7
    0, // no cell // n = 5, k = 8
    0, // no cell // n = 5, k = 9
    0, // no cell // n = 5, k = 10
    190855U, // n = 6, k = 1
    1738238U, // n = 6, k = 2
    2144026U, // n = 6, k = 3
    685248U, // n = 6, k = 4
    66726U, // n = 6, k = 5
    1716U, // n = 6, k = 6
    0, // no cell // n = 6, k = 7
    0, // no cell // n = 6, k = 8
    0, // no cell // n = 6, k = 9
    0, // no cell // n = 6, k = 10
    1293740U, // n = 7, k = 1
    17039311U, // n = 7, k = 2
    28983543U, // n = 7, k = 3
    13264819U, // n = 7, k = 4
    2054241U, // n = 7, k = 5
    111147U, // n = 7, k = 6
    1716U, // n = 7, k = 7
    0, // no cell // n = 7, k = 8
    0, // no cell // n = 7, k = 9
    0, // no cell // n = 7, k = 10
    8778889U, // n = 8, k = 1
    163128008U, // n = 8, k = 2
    366345051U, // n = 8, k = 3
    224267525U, // n = 8, k = 4
    48914300U, // n = 8, k = 5
    4161659U, // n = 8, k = 6
    134002U, // n = 8, k = 7
    1287U, // n = 8, k = 8
    0, // no cell // n = 8, k = 9
    0, // no cell // n = 8, k = 10
    59636962U, // n = 9, k = 1
    1537024841U, // n = 9, k = 2
    4421728666U, // n = 9, k = 3
    3466545907U, // n = 9, k = 4
    995452659U, // n = 9, k = 5
    118059946U, // n = 9, k = 6
    5931573U, // n = 9, k = 7
    118104U, // n = 9, k = 8
    715U, // n = 9, k = 9
    0, // no cell // n = 9, k = 10
    405606859U, // n = 10, k = 1
    14322368962U, // n = 10, k = 2
    51620992744U, // n = 10, k = 3
    50282149066U, // n = 10, k = 4
    18209294410U, // n = 10, k = 5
    2816109936U, // n = 10, k = 6
    195841519U, // n = 10, k = 7
    6052410U, // n = 10, k = 8
    75657U, // n = 10, k = 9
    286U, // n = 10, k = 10
};

static const bool chengxiang_counts_present[] = {
    1, 0, 0, 0, 0, 0, 0, 0, 0, 0,
    1, 1, 0, 0, 0, 0, 0, 0, 0, 0,
    1, 1, 1, 0, 0, 0, 0, 0, 0, 0,
    1, 1, 1, 1, 0, 0, 0, 0, 0, 0,
    1, 1, 1, 1, 1, 0, 0, 0, 0, 0,
    1, 1, 1, 1, 1, 1, 0, 0, 0, 0,
    1, 1, 1, 1, 1, 1, 1, 0, 0, 0,
    1, 1, 1, 1, 1, 1, 1, 1, 0, 0,
    1, 1, 1, 1, 1, 1, 1, 1, 1, 0,
    1, 1, 1, 1, 1, 1, 1, 1, 1, 1,
};

bool chengxiang_counts_get(long n, long k, uint64_t *out)
{
    long cell = chengxiang_counts_locate(n, k);

    if (cell < 0 || !chengxiang_counts_present[cell])
        return false;
    *out = chengxiang_counts_cells[cell];
    return true;
}
