// Generated from chengxiang.cx; edit that file and not this one.
//   chengxiang gen chengxiang.cx -o DIR
// Derivations:
//   value, by Ehrhart and cones:
//     constituents[i][r][j]
//   check, by series and enumeration:
//     coefficient(interpolated(systems[i], r), j)

// Chengxiang: the coefficient of t^j in the Ehrhart function of P_i, where t ≡ r modulo its period
#include "chengxiang_ehrhart.h"

// A cell's position, or -1 outside the grid.
static long chengxiang_ehrhart_locate(long i, long r, long j)
{
    long cell = 0;

    if (i < CHENGXIANG_EHRHART_I_MIN || i > CHENGXIANG_EHRHART_I_MAX)
        return -1;
    cell = cell * 5 + (i - CHENGXIANG_EHRHART_I_MIN);
    if (r < CHENGXIANG_EHRHART_R_MIN || r > CHENGXIANG_EHRHART_R_MAX)
        return -1;
    cell = cell * 3 + (r - CHENGXIANG_EHRHART_R_MIN);
    if (j < CHENGXIANG_EHRHART_J_MIN || j > CHENGXIANG_EHRHART_J_MAX)
        return -1;
    cell = cell * 5 + (j - CHENGXIANG_EHRHART_J_MIN);
    return cell;
}

static const chengxiang_ehrhart_fraction chengxiang_ehrhart_cells[] = {
    {1, 1}, // i = 0, r = 0, j = 0
    {24, 1}, // i = 0, r = 0, j = 1
    {252, 1}, // i = 0, r = 0, j = 2
    {1296, 1}, // i = 0, r = 0, j = 3
    {2592, 1}, // i = 0, r = 0, j = 4
    {0, 1}, // no cell // i = 0, r = 1, j = 0
    {0, 1}, // no cell // i = 0, r = 1, j = 1
    {0, 1}, // no cell // i = 0, r = 1, j = 2
    {0, 1}, // no cell // i = 0, r = 1, j = 3
    {0, 1}, // no cell // i = 0, r = 1, j = 4
    {0, 1}, // no cell // i = 0, r = 2, j = 0
    {0, 1}, // no cell // i = 0, r = 2, j = 1
    {0, 1}, // no cell // i = 0, r = 2, j = 2
    {0, 1}, // no cell // i = 0, r = 2, j = 3
    {0, 1}, // no cell // i = 0, r = 2, j = 4
    {1, 1}, // i = 1, r = 0, j = 0
    {35, 2}, // i = 1, r = 0, j = 1
    {1675, 18}, // i = 1, r = 0, j = 2
    {1750, 9}, // i = 1, r = 0, j = 3
    {1250, 9}, // i = 1, r = 0, j = 4
    {10, 9}, // i = 1, r = 1, j = 0
    {35, 2}, // i = 1, r = 1, j = 1
    {1675, 18}, // i = 1, r = 1, j = 2
    {1750, 9}, // i = 1, r = 1, j = 3
    {1250, 9}, // i = 1, r = 1, j = 4
    {1, 1}, // i = 1, r = 2, j = 0
    {35, 2}, // i = 1, r = 2, j = 1
    {1675, 18}, // i = 1, r = 2, j = 2
    {1750, 9}, // i = 1, r = 2, j = 3
    {1250, 9}, // i = 1, r = 2, j = 4
    {1, 1}, // i = 2, r = 0, j = 0
    {32, 3}, // i = 2, r = 0, j = 1
    {352, 9}, // i = 2, r = 0, j = 2
    {512, 9}, // i = 2, r = 0, j = 3
    {256, 9}, // i = 2, r = 0, j = 4
    {8, 9}, // i = 2, r = 1, j = 0
    {32, 3}, // i = 2, r = 1, j = 1
    {352, 9}, // i = 2, r = 1, j = 2
    {512, 9}, // i = 2, r = 1, j = 3
    {256, 9}, // i = 2, r = 1, j = 4
    {1, 1}, // i = 2, r = 2, j = 0
    {32, 3}, // i = 2, r = 2, j = 1
    {352, 9}, // i = 2, r = 2, j = 2
    {512, 9}, // i = 2, r = 2, j = 3
    {256, 9}, // i = 2, r = 2, j = 4
    {1, 1}, // i = 3, r = 0, j = 0
    {12, 1}, // i = 3, r = 0, j = 1
    {117, 2}, // i = 3, r = 0, j = 2
    {243, 2}, // i = 3, r = 0, j = 3
    {729, 8}, // i = 3, r = 0, j = 4
    {7, 8}, // i = 3, r = 1, j = 0
    {12, 1}, // i = 3, r = 1, j = 1
    {117, 2}, // i = 3, r = 1, j = 2
    {243, 2}, // i = 3, r = 1, j = 3
    {729, 8}, // i = 3, r = 1, j = 4
    {0, 1}, // no cell // i = 3, r = 2, j = 0
    {0, 1}, // no cell // i = 3, r = 2, j = 1
    {0, 1}, // no cell // i = 3, r = 2, j = 2
    {0, 1}, // no cell // i = 3, r = 2, j = 3
    {0, 1}, // no cell // i = 3, r = 2, j = 4
    {1, 1}, // i = 4, r = 0, j = 0
    {53, 3}, // i = 4, r = 0, j = 1
    {1240, 9}, // i = 4, r = 0, j = 2
    {4400, 9}, // i = 4, r = 0, j = 3
    {5875, 9}, // i = 4, r = 0, j = 4
    {8, 9}, // i = 4, r = 1, j = 0
    {53, 3}, // i = 4, r = 1, j = 1
    {1240, 9}, // i = 4, r = 1, j = 2
    {4400, 9}, // i = 4, r = 1, j = 3
    {5875, 9}, // i = 4, r = 1, j = 4
    {1, 1}, // i = 4, r = 2, j = 0
    {53, 3}, // i = 4, r = 2, j = 1
    {1240, 9}, // i = 4, r = 2, j = 2
    {4400, 9}, // i = 4, r = 2, j = 3
    {5875, 9}, // i = 4, r = 2, j = 4
};

static const bool chengxiang_ehrhart_present[] = {
    1, 1, 1, 1, 1,
    0, 0, 0, 0, 0,
    0, 0, 0, 0, 0,
    1, 1, 1, 1, 1,
    1, 1, 1, 1, 1,
    1, 1, 1, 1, 1,
    1, 1, 1, 1, 1,
    1, 1, 1, 1, 1,
    1, 1, 1, 1, 1,
    1, 1, 1, 1, 1,
    1, 1, 1, 1, 1,
    0, 0, 0, 0, 0,
    1, 1, 1, 1, 1,
    1, 1, 1, 1, 1,
    1, 1, 1, 1, 1,
};

bool chengxiang_ehrhart_get(long i, long r, long j, chengxiang_ehrhart_fraction *out)
{
    long cell = chengxiang_ehrhart_locate(i, r, j);

    if (cell < 0 || !chengxiang_ehrhart_present[cell])
        return false;
    *out = chengxiang_ehrhart_cells[cell];
    return true;
}
