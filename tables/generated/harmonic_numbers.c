// Generated from harmonic.cx; edit that file and not this one.
//   chengxiang gen harmonic.cx -o DIR
// Derivations:
//   value, by formula:
//     harmonic(n)
//   check, by series:
//     coefficient(-log(1 - series_x(n)) / (1 - series_x(n)), n)

// The harmonic numbers H_n = 1 + 1/2 + ⋯ + 1/n
#include "harmonic_numbers.h"

// A cell's position, or -1 outside the grid.
static long harmonic_numbers_locate(long n)
{
    long cell = 0;

    if (n < HARMONIC_NUMBERS_N_MIN || n > HARMONIC_NUMBERS_N_MAX)
        return -1;
    cell = cell * 40 + (n - HARMONIC_NUMBERS_N_MIN);
    return cell;
}

static const harmonic_numbers_fraction harmonic_numbers_cells[] = {
    {1, 1}, // n = 1
    {3, 2}, // n = 2
    {11, 6}, // n = 3
    {25, 12}, // n = 4
    {137, 60}, // n = 5
    {49, 20}, // n = 6
    {363, 140}, // n = 7
    {761, 280}, // n = 8
    {7129, 2520}, // n = 9
    {7381, 2520}, // n = 10
    {83711, 27720}, // n = 11
    {86021, 27720}, // n = 12
    {1145993, 360360}, // n = 13
    {1171733, 360360}, // n = 14
    {1195757, 360360}, // n = 15
    {2436559, 720720}, // n = 16
    {42142223, 12252240}, // n = 17
    {14274301, 4084080}, // n = 18
    {275295799, 77597520}, // n = 19
    {55835135, 15519504}, // n = 20
    {18858053, 5173168}, // n = 21
    {19093197, 5173168}, // n = 22
    {444316699, 118982864}, // n = 23
    {1347822955, 356948592}, // n = 24
    {34052522467, 8923714800}, // n = 25
    {34395742267, 8923714800}, // n = 26
    {312536252003, 80313433200}, // n = 27
    {315404588903, 80313433200}, // n = 28
    {9227046511387, 2329089562800}, // n = 29
    {9304682830147, 2329089562800}, // n = 30
    {290774257297357, 72201776446800}, // n = 31
    {586061125622639, 144403552893600}, // n = 32
    {53676090078349, 13127595717600}, // n = 33
    {54062195834749, 13127595717600}, // n = 34
    {54437269998109, 13127595717600}, // n = 35
    {54801925434709, 13127595717600}, // n = 36
    {2040798836801833, 485721041551200}, // n = 37
    {2053580969474233, 485721041551200}, // n = 38
    {2066035355155033, 485721041551200}, // n = 39
    {2078178381193813, 485721041551200}, // n = 40
};

bool harmonic_numbers_get(long n, harmonic_numbers_fraction *out)
{
    long cell = harmonic_numbers_locate(n);

    if (cell < 0)
        return false;
    *out = harmonic_numbers_cells[cell];
    return true;
}
