// Generated from laws.cx; edit that file and not this one.
//   chengxiang gen laws.cx -o DIR
// Derivations:
//   value, by formula:
//     falling(4, k) * stirling2(n, k) / 4^n
//   check, by draws:
//     P(shelie(endless(poker), n) == k)

// Shelie: the chance that n cards show exactly k suits
#include "shelie_law.h"

// A cell's position, or -1 outside the grid.
static long shelie_law_locate(long n, long k)
{
    long cell = 0;

    if (n < SHELIE_LAW_N_MIN || n > SHELIE_LAW_N_MAX)
        return -1;
    cell = cell * 10 + (n - SHELIE_LAW_N_MIN);
    if (k < SHELIE_LAW_K_MIN || k > SHELIE_LAW_K_MAX)
        return -1;
    cell = cell * 4 + (k - SHELIE_LAW_K_MIN);
    return cell;
}

static const shelie_law_fraction shelie_law_cells[] = {
    {1, 1}, // n = 1, k = 1
    {0, 1}, // n = 1, k = 2
    {0, 1}, // n = 1, k = 3
    {0, 1}, // n = 1, k = 4
    {1, 4}, // n = 2, k = 1
    {3, 4}, // n = 2, k = 2
    {0, 1}, // n = 2, k = 3
    {0, 1}, // n = 2, k = 4
    {1, 16}, // n = 3, k = 1
    {9, 16}, // n = 3, k = 2
    {3, 8}, // n = 3, k = 3
    {0, 1}, // n = 3, k = 4
    {1, 64}, // n = 4, k = 1
    {21, 64}, // n = 4, k = 2
    {9, 16}, // n = 4, k = 3
    {3, 32}, // n = 4, k = 4
    {1, 256}, // n = 5, k = 1
    {45, 256}, // n = 5, k = 2
    {75, 128}, // n = 5, k = 3
    {15, 64}, // n = 5, k = 4
    {1, 1024}, // n = 6, k = 1
    {93, 1024}, // n = 6, k = 2
    {135, 256}, // n = 6, k = 3
    {195, 512}, // n = 6, k = 4
    {1, 4096}, // n = 7, k = 1
    {189, 4096}, // n = 7, k = 2
    {903, 2048}, // n = 7, k = 3
    {525, 1024}, // n = 7, k = 4
    {1, 16384}, // n = 8, k = 1
    {381, 16384}, // n = 8, k = 2
    {1449, 4096}, // n = 8, k = 3
    {5103, 8192}, // n = 8, k = 4
    {1, 65536}, // n = 9, k = 1
    {765, 65536}, // n = 9, k = 2
    {9075, 32768}, // n = 9, k = 3
    {11655, 16384}, // n = 9, k = 4
    {1, 262144}, // n = 10, k = 1
    {1533, 262144}, // n = 10, k = 2
    {13995, 65536}, // n = 10, k = 3
    {102315, 131072}, // n = 10, k = 4
};

bool shelie_law_get(long n, long k, shelie_law_fraction *out)
{
    long cell = shelie_law_locate(n, k);

    if (cell < 0)
        return false;
    *out = shelie_law_cells[cell];
    return true;
}
