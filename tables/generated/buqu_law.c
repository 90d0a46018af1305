// Generated from laws.cx; edit that file and not this one.
//   chengxiang gen laws.cx -o DIR
// Derivations:
//   value, by formula:
//     falling(13, k - 1) * (k - 1) / 13^k
//   check, by draws:
//     P(buqu(endless(poker)) == k)

// Buqu: the chance that card k is the first to repeat a rank
#include "buqu_law.h"

// A cell's position, or -1 outside the grid.
static long buqu_law_locate(long k)
{
    long cell = 0;

    if (k < BUQU_LAW_K_MIN || k > BUQU_LAW_K_MAX)
        return -1;
    cell = cell * 13 + (k - BUQU_LAW_K_MIN);
    return cell;
}

static const buqu_law_fraction buqu_law_cells[] = {
    {1, 13}, // k = 2
    {24, 169}, // k = 3
    {396, 2197}, // k = 4
    {5280, 28561}, // k = 5
    {59400, 371293}, // k = 6
    {570240, 4826809}, // k = 7
    {4656960, 62748517}, // k = 8
    {31933440, 815730721}, // k = 9
    {179625600, 10604499373}, // k = 10
    {798336000, 137858491849}, // k = 11
    {2634508800, 1792160394037}, // k = 12
    {5748019200, 23298085122481}, // k = 13
    {479001600, 23298085122481}, // k = 14
};

bool buqu_law_get(long k, buqu_law_fraction *out)
{
    long cell = buqu_law_locate(k);

    if (cell < 0)
        return false;
    *out = buqu_law_cells[cell];
    return true;
}
