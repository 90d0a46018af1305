// Generated from laws.cx; edit that file and not this one.
//   chengxiang gen laws.cx -o DIR
// Derivations:
//   value, by series:
//     hands_with_odd_suits(n, n - 2 * k) / 4^n
//   check, by draws:
//     P(luanji(endless(poker), n) == k)

// Luanji: the chance that n cards make exactly k pairs of one suit
#include "luanji_law.h"

// A cell's position, or -1 outside the grid.
static long luanji_law_locate(long n, long k)
{
    long cell = 0;

    if (n < LUANJI_LAW_N_MIN || n > LUANJI_LAW_N_MAX)
        return -1;
    cell = cell * 12 + (n - LUANJI_LAW_N_MIN);
    if (k < LUANJI_LAW_K_MIN || k > LUANJI_LAW_K_MAX)
        return -1;
    cell = cell * 7 + (k - LUANJI_LAW_K_MIN);
    return cell;
}

static const luanji_law_fraction luanji_law_cells[] = {
    {1, 1}, // n = 1, k = 0
    {0, 1}, // n = 1, k = 1
    {0, 1}, // n = 1, k = 2
    {0, 1}, // n = 1, k = 3
    {0, 1}, // n = 1, k = 4
    {0, 1}, // n = 1, k = 5
    {0, 1}, // n = 1, k = 6
    {3, 4}, // n = 2, k = 0
    {1, 4}, // n = 2, k = 1
    {0, 1}, // n = 2, k = 2
    {0, 1}, // n = 2, k = 3
    {0, 1}, // n = 2, k = 4
    {0, 1}, // n = 2, k = 5
    {0, 1}, // n = 2, k = 6
    {3, 8}, // n = 3, k = 0
    {5, 8}, // n = 3, k = 1
    {0, 1}, // n = 3, k = 2
    {0, 1}, // n = 3, k = 3
    {0, 1}, // n = 3, k = 4
    {0, 1}, // n = 3, k = 5
    {0, 1}, // n = 3, k = 6
    {3, 32}, // n = 4, k = 0
    {3, 4}, // n = 4, k = 1
    {5, 32}, // n = 4, k = 2
    {0, 1}, // n = 4, k = 3
    {0, 1}, // n = 4, k = 4
    {0, 1}, // n = 4, k = 5
    {0, 1}, // n = 4, k = 6
    {0, 1}, // n = 5, k = 0
    {15, 32}, // n = 5, k = 1
    {17, 32}, // n = 5, k = 2
    {0, 1}, // n = 5, k = 3
    {0, 1}, // n = 5, k = 4
    {0, 1}, // n = 5, k = 5
    {0, 1}, // n = 5, k = 6
    {0, 1}, // n = 6, k = 0
    {15, 128}, // n = 6, k = 1
    {3, 4}, // n = 6, k = 2
    {17, 128}, // n = 6, k = 3
    {0, 1}, // n = 6, k = 4
    {0, 1}, // n = 6, k = 5
    {0, 1}, // n = 6, k = 6
    {0, 1}, // n = 7, k = 0
    {0, 1}, // n = 7, k = 1
    {63, 128}, // n = 7, k = 2
    {65, 128}, // n = 7, k = 3
    {0, 1}, // n = 7, k = 4
    {0, 1}, // n = 7, k = 5
    {0, 1}, // n = 7, k = 6
    {0, 1}, // n = 8, k = 0
    {0, 1}, // n = 8, k = 1
    {63, 512}, // n = 8, k = 2
    {3, 4}, // n = 8, k = 3
    {65, 512}, // n = 8, k = 4
    {0, 1}, // n = 8, k = 5
    {0, 1}, // n = 8, k = 6
    {0, 1}, // n = 9, k = 0
    {0, 1}, // n = 9, k = 1
    {0, 1}, // n = 9, k = 2
    {255, 512}, // n = 9, k = 3
    {257, 512}, // n = 9, k = 4
    {0, 1}, // n = 9, k = 5
    {0, 1}, // n = 9, k = 6
    {0, 1}, // n = 10, k = 0
    {0, 1}, // n = 10, k = 1
    {0, 1}, // n = 10, k = 2
    {255, 2048}, // n = 10, k = 3
    {3, 4}, // n = 10, k = 4
    {257, 2048}, // n = 10, k = 5
    {0, 1}, // n = 10, k = 6
    {0, 1}, // n = 11, k = 0
    {0, 1}, // n = 11, k = 1
    {0, 1}, // n = 11, k = 2
    {0, 1}, // n = 11, k = 3
    {1023, 2048}, // n = 11, k = 4
    {1025, 2048}, // n = 11, k = 5
    {0, 1}, // n = 11, k = 6
    {0, 1}, // n = 12, k = 0
    {0, 1}, // n = 12, k = 1
    {0, 1}, // n = 12, k = 2
    {0, 1}, // n = 12, k = 3
    {1023, 8192}, // n = 12, k = 4
    {3, 4}, // n = 12, k = 5
    {1025, 8192}, // n = 12, k = 6
};

bool luanji_law_get(long n, long k, luanji_law_fraction *out)
{
    long cell = luanji_law_locate(n, k);

    if (cell < 0)
        return false;
    *out = luanji_law_cells[cell];
    return true;
}
