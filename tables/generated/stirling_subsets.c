// Generated from stirling.cx; edit that file and not this one.
//   chengxiang gen stirling.cx -o DIR
// Derivations:
//   value, by formula:
//     stirling2(n, k)
//   check, by series:
//     egf_coefficient((exp(series_x(n)) - 1)^k, n) / factorial(k)

// Stirling numbers of the second kind: partitions of n items into k sets
#include "stirling_subsets.h"

// A cell's position, or -1 outside the grid.
static long stirling_subsets_locate(long n, long k)
{
    long cell = 0;

    if (n < STIRLING_SUBSETS_N_MIN || n > STIRLING_SUBSETS_N_MAX)
        return -1;
    cell = cell * 21 + (n - STIRLING_SUBSETS_N_MIN);
    if (k < STIRLING_SUBSETS_K_MIN || k > STIRLING_SUBSETS_K_MAX)
        return -1;
    cell = cell * 21 + (k - STIRLING_SUBSETS_K_MIN);
    return cell;
}

static const uint64_t stirling_subsets_cells[] = {
    1U, // n = 0, k = 0
    0, // no cell // n = 0, k = 1
    0, // no cell // n = 0, k = 2
    0, // no cell // n = 0, k = 3
    0, // no cell // n = 0, k = 4
    0, // no cell // n = 0, k = 5
    0, // no cell // n = 0, k = 6
    0, // no cell // n = 0, k = 7
    0, // no cell // n = 0, k = 8
    0, // no cell // n = 0, k = 9
    0, // no cell // n = 0, k = 10
    0, // no cell // n = 0, k = 11
    0, // no cell // n = 0, k = 12
    0, // no cell // n = 0, k = 13
    0, // no cell // n = 0, k = 14
    0, // no cell // n = 0, k = 15
    0, // no cell // n = 0, k = 16
    0, // no cell // n = 0, k = 17
    0, // no cell // n = 0, k = 18
    0, // no cell // n = 0, k = 19
    0, // no cell // n = 0, k = 20
    0U, // n = 1, k = 0
    1U, // n = 1, k = 1
    0, // no cell // n = 1, k = 2
    0, // no cell // n = 1, k = 3
    0, // no cell // n = 1, k = 4
    0, // no cell // n = 1, k = 5
    0, // no cell // n = 1, k = 6
    0, // no cell // n = 1, k = 7
    0, // no cell // n = 1, k = 8
    0, // no cell // n = 1, k = 9
    0, // no cell // n = 1, k = 10
    0, // no cell // n = 1, k = 11
    0, // no cell // n = 1, k = 12
    0, // no cell // n = 1, k = 13
    0, // no cell // n = 1, k = 14
    0, // no cell // n = 1, k = 15
    0, // no cell // n = 1, k = 16
    0, // no cell // n = 1, k = 17
    0, // no cell // n = 1, k = 18
    0, // no cell // n = 1, k = 19
    0, // no cell // n = 1, k = 20
    0U, // n = 2, k = 0
    1U, // n = 2, k = 1
    1U, // n = 2, k = 2
    0, // no cell // n = 2, k = 3
    0, // no cell // n = 2, k = 4
    0, // no cell // n = 2, k = 5
    0, // no cell // n = 2, k = 6
    0, // no cell // n = 2, k = 7
    0, // no cell // n = 2, k = 8
    0, // no cell // n = 2, k = 9
    0, // no cell // n = 2, k = 10
    0, // no cell // n = 2, k = 11
    0, // no cell // n = 2, k = 12
    0, // no cell // n = 2, k = 13
    0, // no cell // n = 2, k = 14
    0, // no cell // n = 2, k = 15
    0, // no cell // n = 2, k = 16
    0, // no cell // n = 2, k = 17
    0, // no cell // n = 2, k = 18
    0, // no cell // n = 2, k = 19
    0, // no cell // n = 2, k = 20
    0U, // n = 3, k = 0
    1U, // n = 3, k = 1
    3U, // n = 3, k = 2
    1U, // n = 3, k = 3
    0, // no cell // n = 3, k = 4
    0, // no cell // n = 3, k = 5
    0, // no cell // n = 3, k = 6
    0, // no cell // n = 3, k = 7
    0, // no cell // n = 3, k = 8
    0, // no cell // n = 3, k = 9
    0, // no cell // n = 3, k = 10
    0, // no cell // n = 3, k = 11
    0, // no cell // n = 3, k = 12
    0, // no cell // n = 3, k = 13
    0, // no cell // n = 3, k = 14
    0, // no cell // n = 3, k = 15
    0, // no cell // n = 3, k = 16
    0, // no cell // n = 3, k = 17
    0, // no cell // n = 3, k = 18
    0, // no cell // n = 3, k = 19
    0, // no cell // n = 3, k = 20
    0U, // n = 4, k = 0
    1U, // n = 4, k = 1
    7U, // n = 4, k = 2
    6U, // n = 4, k = 3
    1U, // n = 4, k = 4
    0, // no cell // n = 4, k = 5
    0, // no cell // n = 4, k = 6
    0, // no cell // n = 4, k = 7
    0, // no cell // n = 4, k = 8
    0, // no cell // n = 4, k = 9
    0, // no cell // n = 4, k = 10
    0, // no cell // n = 4, k = 11
    0, // no cell // n = 4, k = 12
    0, // no cell // n = 4, k = 13
    0, // no cell // n = 4, k = 14
    0, // no cell // n = 4, k = 15
    0, // no cell // n = 4, k = 16
    0, // no cell // n = 4, k = 17
    0, // no cell // n = 4, k = 18
    0, // no cell // n = 4, k = 19
    0, // no cell // n = 4, k = 20
    0U, // n = 5, k = 0
    1U, // n = 5, k = 1
    15U, // n = 5, k = 2
    25U, // n = 5, k = 3
    10U, // n = 5, k = 4
    1U, // n = 5, k = 5
    0, // no cell // n = 5, k = 6
    0, // no cell // n = 5, k = 7
    0, // no cell // n = 5, k = 8
    0, // no cell // n = 5, k = 9
    0, // no cell // n = 5, k = 10
    0, // no cell // n = 5, k = 11
    0, // no cell // n = 5, k = 12
    0, // no cell // n = 5, k = 13
    0, // no cell // n = 5, k = 14
    0, // no cell // n = 5, k = 15
    0, // no cell // n = 5, k = 16
    0, // no cell // n = 5, k = 17
    0, // no cell // n = 5, k = 18
    0, // no cell // n = 5, k = 19
    0, // no cell // n = 5, k = 20
    0U, // n = 6, k = 0
    1U, // n = 6, k = 1
    31U, // n = 6, k = 2
    90U, // n = 6, k = 3
    65U, // n = 6, k = 4
    15U, // n = 6, k = 5
    1U, // n = 6, k = 6
    0, // no cell // n = 6, k = 7
    0, // no cell // n = 6, k = 8
    0, // no cell // n = 6, k = 9
    0, // no cell // n = 6, k = 10
    0, // no cell // n = 6, k = 11
    0, // no cell // n = 6, k = 12
    0, // no cell // n = 6, k = 13
    0, // no cell // n = 6, k = 14
    0, // no cell // n = 6, k = 15
    0, // no cell // n = 6, k = 16
    0, // no cell // n = 6, k = 17
    0, // no cell // n = 6, k = 18
    0, // no cell // n = 6, k = 19
    0, // no cell // n = 6, k = 20
    0U, // n = 7, k = 0
    1U, // n = 7, k = 1
    63U, // n = 7, k = 2
    301U, // n = 7, k = 3
    350U, // n = 7, k = 4
    140U, // n = 7, k = 5
    21U, // n = 7, k = 6
    1U, // n = 7, k = 7
    0, // no cell // n = 7, k = 8
    0, // no cell // n = 7, k = 9
    0, // no cell // n = 7, k = 10
    0, // no cell // n = 7, k = 11
    0, // no cell // n = 7, k = 12
    0, // no cell // n = 7, k = 13
    0, // no cell // n = 7, k = 14
    0, // no cell // n = 7, k = 15
    0, // no cell // n = 7, k = 16
    0, // no cell // n = 7, k = 17
    0, // no cell // n = 7, k = 18
    0, // no cell // n = 7, k = 19
    0, // no cell // n = 7, k = 20
    0U, // n = 8, k = 0
    1U, // n = 8, k = 1
    127U, // n = 8, k = 2
    966U, // n = 8, k = 3
    1701U, // n = 8, k = 4
    1050U, // n = 8, k = 5
    266U, // n = 8, k = 6
    28U, // n = 8, k = 7
    1U, // n = 8, k = 8
    0, // no cell // n = 8, k = 9
    0, // no cell // n = 8, k = 10
    0, // no cell // n = 8, k = 11
    0, // no cell // n = 8, k = 12
    0, // no cell // n = 8, k = 13
    0, // no cell // n = 8, k = 14
    0, // no cell // n = 8, k = 15
    0, // no cell // n = 8, k = 16
    0, // no cell // n = 8, k = 17
    0, // no cell // n = 8, k = 18
    0, // no cell // n = 8, k = 19
    0, // no cell // n = 8, k = 20
    0U, // n = 9, k = 0
    1U, // n = 9, k = 1
    255U, // n = 9, k = 2
    3025U, // n = 9, k = 3
    7770U, // n = 9, k = 4
    6951U, // n = 9, k = 5
    2646U, // n = 9, k = 6
    462U, // n = 9, k = 7
    36U, // n = 9, k = 8
    1U, // n = 9, k = 9
    0, // no cell // n = 9, k = 10
    0, // no cell // n = 9, k = 11
    0, // no cell // n = 9, k = 12
    0, // no cell // n = 9, k = 13
    0, // no cell // n = 9, k = 14
    0, // no cell // n = 9, k = 15
    0, // no cell // n = 9, k = 16
    0, // no cell // n = 9, k = 17
    0, // no cell // n = 9, k = 18
    0, // no cell // n = 9, k = 19
    0, // no cell // n = 9, k = 20
    0U, // n = 10, k = 0
    1U, // n = 10, k = 1
    511U, // n = 10, k = 2
    9330U, // n = 10, k = 3
    34105U, // n = 10, k = 4
    42525U, // n = 10, k = 5
    22827U, // n = 10, k = 6
    5880U, // n = 10, k = 7
    750U, // n = 10, k = 8
    45U, // n = 10, k = 9
    1U, // n = 10, k = 10
    0, // no cell // n = 10, k = 11
    0, // no cell // n = 10, k = 12
    0, // no cell // n = 10, k = 13
    0, // no cell // n = 10, k = 14
    0, // no cell // n = 10, k = 15
    0, // no cell // n = 10, k = 16
    0, // no cell // n = 10, k = 17
    0, // no cell // n = 10, k = 18
    0, // no cell // n = 10, k = 19
    0, // no cell // n = 10, k = 20
    0U, // n = 11, k = 0
    1U, // n = 11, k = 1
    1023U, // n = 11, k = 2
    28501U, // n = 11, k = 3
    145750U, // n = 11, k = 4
    246730U, // n = 11, k = 5
    179487U, // n = 11, k = 6
    63987U, // n = 11, k = 7
    11880U, // n = 11, k = 8
    1155U, // n = 11, k = 9
    55U, // n = 11, k = 10
    1U, // n = 11, k = 11
    0, // no cell // n = 11, k = 12
    0, // no cell // n = 11, k = 13
    0, // no cell // n = 11, k = 14
    0, // no cell // n = 11, k = 15
    0, // no cell // n = 11, k = 16
    0, // no cell // n = 11, k = 17
    0, // no cell // n = 11, k = 18
    0, // no cell // n = 11, k = 19
    0, // no cell // n = 11, k = 20
    0U, // n = 12, k = 0
    1U, // n = 12, k = 1
    2047U, // n = 12, k = 2
    86526U, // n = 12, k = 3
    611501U, // n = 12, k = 4
    1379400U, // n = 12, k = 5
    1323652U, // n = 12, k = 6
    627396U, // n = 12, k = 7
    159027U, // n = 12, k = 8
    22275U, // n = 12, k = 9
    1705U, // n = 12, k = 10
    66U, // n = 12, k = 11
    1U, // n = 12, k = 12
    0, // no cell // n = 12, k = 13
    0, // no cell // n = 12, k = 14
    0, // no cell // n = 12, k = 15
    0, // no cell // n = 12, k = 16
    0, // no cell // n = 12, k = 17
    0, // no cell // n = 12, k = 18
    0, // no cell // n = 12, k = 19
    0, // no cell // n = 12, k = 20
    0U, // n = 13, k = 0
    1U, // n = 13, k = 1
    4095U, // n = 13, k = 2
    261625U, // n = 13, k = 3
    2532530U, // n = 13, k = 4
    7508501U, // n = 13, k = 5
    9321312U, // n = 13, k = 6
    5715424U, // n = 13, k = 7
    1899612U, // n = 13, k = 8
    359502U, // n = 13, k = 9
    39325U, // n = 13, k = 10
    2431U, // n = 13, k = 11
    78U, // n = 13, k = 12
    1U, // n = 13, k = 13
    0, // no cell // n = 13, k = 14
    0, // no cell // n = 13, k = 15
    0, // no cell // n = 13, k = 16
    0, // no cell // n = 13, k = 17
    0, // no cell // n = 13, k = 18
    0, // no cell // n = 13, k = 19
    0, // no cell // n = 13, k = 20
    0U, // n = 14, k = 0
    1U, // n = 14, k = 1
    8191U, // n = 14, k = 2
    788970U, // n = 14, k = 3
    10391745U, // n = 14, k = 4
    40075035U, // n = 14, k = 5
    63436373U, // n = 14, k = 6
    49329280U, // n = 14, k = 7
    20912320U, // n = 14, k = 8
    5135130U, // n = 14, k = 9
    752752U, // n = 14, k = 10
    66066U, // n = 14, k = 11
    3367U, // n = 14, k = 12
    91U, // n = 14, k = 13
    1U, // n = 14, k = 14
    0, // no cell // n = 14, k = 15
    0, // no cell // n = 14, k = 16
    0, // no cell // n = 14, k = 17
    0, // no cell // n = 14, k = 18
    0, // no cell // n = 14, k = 19
    0, // no cell // n = 14, k = 20
    0U, // n = 15, k = 0
    1U, // n = 15, k = 1
    16383U, // n = 15, k = 2
    2375101U, // n = 15, k = 3
    42355950U, // n = 15, k = 4
    210766920U, // n = 15, k = 5
    420693273U, // n = 15, k = 6
    408741333U, // n = 15, k = 7
    216627840U, // n = 15, k = 8
    67128490U, // n = 15, k = 9
    12662650U, // n = 15, k = 10
    1479478U, // n = 15, k = 11
    106470U, // n = 15, k = 12
    4550U, // n = 15, k = 13
    105U, // n = 15, k = 14
    1U, // n = 15, k = 15
    0, // no cell // n = 15, k = 16
    0, // no cell // n = 15, k = 17
    0, // no cell // n = 15, k = 18
    0, // no cell // n = 15, k = 19
    0, // no cell // n = 15, k = 20
    0U, // n = 16, k = 0
    1U, // n = 16, k = 1
    32767U, // n = 16, k = 2
    7141686U, // n = 16, k = 3
    171798901U, // n = 16, k = 4
    1096190550U, // n = 16, k = 5
    2734926558U, // n = 16, k = 6
    3281882604U, // n = 16, k = 7
    2141764053U, // n = 16, k = 8
    820784250U, // n = 16, k = 9
    193754990U, // n = 16, k = 10
    28936908U, // n = 16, k = 11
    2757118U, // n = 16, k = 12
    165620U, // n = 16, k = 13
    6020U, // n = 16, k = 14
    120U, // n = 16, k = 15
    1U, // n = 16, k = 16
    0, // no cell // n = 16, k = 17
    0, // no cell // n = 16, k = 18
    0, // no cell // n = 16, k = 19
    0, // no cell // n = 16, k = 20
    0U, // n = 17, k = 0
    1U, // n = 17, k = 1
    65535U, // n = 17, k = 2
    21457825U, // n = 17, k = 3
    694337290U, // n = 17, k = 4
    5652751651U, // n = 17, k = 5
    17505749898U, // n = 17, k = 6
    25708104786U, // n = 17, k = 7
    20415995028U, // n = 17, k = 8
    9528822303U, // n = 17, k = 9
    2758334150U, // n = 17, k = 10
    512060978U, // n = 17, k = 11
    62022324U, // n = 17, k = 12
    4910178U, // n = 17, k = 13
    249900U, // n = 17, k = 14
    7820U, // n = 17, k = 15
    136U, // n = 17, k = 16
    1U, // n = 17, k = 17
    0, // no cell // n = 17, k = 18
    0, // no cell // n = 17, k = 19
    0, // no cell // n = 17, k = 20
    0U, // n = 18, k = 0
    1U, // n = 18, k = 1
    131071U, // n = 18, k = 2
    64439010U, // n = 18, k = 3
    2798806985U, // n = 18, k = 4
    28958095545U, // n = 18, k = 5
    110687251039U, // n = 18, k = 6
    197462483400U, // n = 18, k = 7
    189036065010U, // n = 18, k = 8
    106175395755U, // n = 18, k = 9
    37112163803U, // n = 18, k = 10
    8391004908U, // n = 18, k = 11
    1256328866U, // n = 18, k = 12
    125854638U, // n = 18, k = 13
    8408778U, // n = 18, k = 14
    367200U, // n = 18, k = 15
    9996U, // n = 18, k = 16
    153U, // n = 18, k = 17
    1U, // n = 18, k = 18
    0, // no cell // n = 18, k = 19
    0, // no cell // n = 18, k = 20
    0U, // n = 19, k = 0
    1U, // n = 19, k = 1
    262143U, // n = 19, k = 2
    193448101U, // n = 19, k = 3
    11259666950U, // n = 19, k = 4
    147589284710U, // n = 19, k = 5
    693081601779U, // n = 19, k = 6
    1492924634839U, // n = 19, k = 7
    1709751003480U, // n = 19, k = 8
    1144614626805U, // n = 19, k = 9
    477297033785U, // n = 19, k = 10
    129413217791U, // n = 19, k = 11
    23466951300U, // n = 19, k = 12
    2892439160U, // n = 19, k = 13
    243577530U, // n = 19, k = 14
    13916778U, // n = 19, k = 15
    527136U, // n = 19, k = 16
    12597U, // n = 19, k = 17
    171U, // n = 19, k = 18
    1U, // n = 19, k = 19
    0, // no cell // n = 19, k = 20
    0U, // n = 20, k = 0
    1U, // n = 20, k = 1
    524287U, // n = 20, k = 2
    580606446U, // n = 20, k = 3
    45232115901U, // n = 20, k = 4
    749206090500U, // n = 20, k = 5
    4306078895384U, // n = 20, k = 6
    11143554045652U, // n = 20, k = 7
    15170932662679U, // n = 20, k = 8
    12011282644725U, // n = 20, k = 9
    5917584964655U, // n = 20, k = 10
    1900842429486U, // n = 20, k = 11
    411016633391U, // n = 20, k = 12
    61068660380U, // n = 20, k = 13
    6302524580U, // n = 20, k = 14
    452329200U, // n = 20, k = 15
    22350954U, // n = 20, k = 16
    741285U, // n = 20, k = 17
    15675U, // n = 20, k = 18
    190U, // n = 20, k = 19
    1U, // n = 20, k = 20
};

static const bool stirling_subsets_present[] = {
    1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0,
    1, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0,
    1, 1, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0,
    1, 1, 1, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0,
    1, 1, 1, 1, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0,
    1, 1, 1, 1, 1, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0,
    1, 1, 1, 1, 1, 1, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0,
    1, 1, 1, 1, 1, 1, 1, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0,
    1, 1, 1, 1, 1, 1, 1, 1, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0,
    1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0,
    1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0,
    1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0,
    1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 0, 0, 0, 0, 0, 0, 0, 0,
    1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 0, 0, 0, 0, 0, 0, 0,
    1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 0, 0, 0, 0, 0, 0,
    1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 0, 0, 0, 0, 0,
    1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 0, 0, 0, 0,
    1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 0, 0, 0,
    1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 0, 0,
    1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 0,
    1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1,
};

bool stirling_subsets_get(long n, long k, uint64_t *out)
{
    long cell = stirling_subsets_locate(n, k);

    if (cell < 0 || !stirling_subsets_present[cell])
        return false;
    *out = stirling_subsets_cells[cell];
    return true;
}
