/* The decision diagrams, made to go before the explicit states, on seeded random programs. */
#include "tests/model/comparison.h"

/* a and b are bags of numbers, h and g bags of cards, and xs and ys lists of numbers. */
static const rule grammar[] = {
    /* The decks of numbers and of cards, and the kinds of their piles. */
    {'d',
     0,
     {"{1: 4, 2: 3, 3: 5}", "{0: 6, 1: 1, 4: 2, 9: 3}", "{-2: 5, 1/2: 1, 3: 6}", "{2: 9, 5: 3}",
      "{1: 2, 2: 2, 3: 2, 4: 2, 5: 2}", "{1: 5, 2: 5, 2^27: 2}", "{3: 12}"}},
    {'s', 0, {"shuffled", "endless", "shuffled"}},
    {'t', 0, {"shuffled", "endless", "endless", "shuffled", "shuffled"}},
    {'K', 4, {"0", "1", "2", "3"}},
    {'Z', 3, {"2", "2", "3"}},
    {'V', 2, {"n", "m"}},
    {'P', 4, {"p", "p", "p", "q", "endless(numbers)", "shuffled({1: 2, 2: 1, 3: 1})"}},
    /* A small count. */
    {'C', 2, {"$K", "abs(floor($V)) % 3", "abs(floor($N)) % 3", "min(len($A), 2)"}},
    /* A bag of numbers. */
    {'A',
     3,
     {"a",
      "a",
      "b",
      "draw($P, $Z)",
      "draw($P, $C)",
      "($A + $A)",
      "($A - $A)",
      "{$N, $N}",
      "{$N: $C, 7: 2}",
      "{x for x in $A if $T}",
      "{$F for x in $Q}",
      "{$F: $C for x in $A}",
      "highest($Q, $C)",
      "lowest($Q, $C)",
      "(a - lowest(a, $C))",
      "(a - {x for x in a if $T})",
      "distinct($Q)",
      "bag($L)",
      "union($A, $Q)",
      "intersection($A, $Q)",
      "between($Q, $N, $N)",
      "subset_sums($Q)",
      "{c.rank for c in $H}",
      "($A if $B else $A)",
      "sub_bags($A)[-1]",
      "highest($A, 2, by: abs)",
      "odd_ones($A)",
      "{}",
      "uniform(sub_bags(a, 1))",
      "draw(shuffled($A), 1)"}},
    /* A list of numbers. */
    {'L',
     3,
     {"xs",
      "sorted(a)",
      "[n, m]",
      "[$N, $N]",
      "sorted($Q)",
      "reversed($Q)",
      "($L + $L)",
      "[$F for x in $Q]",
      "[$F for x in $Q if $T]",
      "[x - y for x in $Q for y in $Q]",
      "[$N for i in 1..$Z]",
      "[y for x in $Q for y in [x, $F]]",
      "slice($Q, $C)",
      "slice($Q, $C, $C)",
      "[k * x for x, k in entries($Q)]",
      "[x + k for x, k in deal($P, $C)]",
      "[x * y for x, y in zip($Q, $Q)]",
      "[x - y for x, y in zip(a, reversed(a))]",
      "[c.rank for c in $H]",
      "[c.worth for c in reversed($H) if $U]",
      "($L if $B else $L)",
      "(1..$C)",
      "[sum(s) for s in sub_bags($A, $C)]",
      "sorted($Q, by: abs)",
      "ys",
      "[sum(s) for s in sub_bags(a) if len(s) == $C]",
      "[roll($P) for i in 1..$Z]"}},
    {'Q', 2, {"a", "xs", "$A", "$A", "$L"}},
    /* A bag of cards. */
    {'H',
     2,
     {"h", "g", "draw(r, $Z)", "draw(r, $C)", "($H + $H)", "($H - $H)", "{c for c in $H if $U}",
      "(h - {c for c in h if $U})", "(h - lowest(h, $C))", "highest($H, $C)", "distinct($H)",
      "lowest($H, $C, by: \"worth\")", "{$D}", "($H if $B else $H)", "intersection(h, $H)",
      "union($H, $H)", "(h - g)", "bag(slice(h, 1))", "spades($H)"}},
    /* A list of bags of cards. */
    {'M',
     2,
     {"sub_bags(h, 1)", "[{draw(r)} for i in 1..2]", "[s for s in sub_bags($H) if $W]",
      "[{c} + g for c in $H]", "[h - s for s in sub_bags(h, $C)]", "[$H, $H]", "[$H for c in h]",
      "($M + $M)"}},
    {'D',
     1,
     {"draw(r)", "min($H)", "max(h)", "uniform($H)", "sorted($H)[$C]", "max($H, by: \"rank\")",
      "best(h, [c.worth for c in h])", "card(suit: \"s\", rank: $N, worth: 2)"}},
    /* Functions and tests of a number x, and tests of a card c. */
    {'F',
     2,
     {"x", "x % 2", "x * $V", "x + $N", "min(x, 2)", "1 if $T else 0", "x + draw($P)",
      "6 / (x - $K)", "x * x", "triple(x)"}},
    {'T',
     2,
     {"x > 1", "x % 2 == 1", "x > $V", "x in $Q", "chance(1/3)", "count(a, x) > 1", "x == $N",
      "$T and $B", "draw($P) < x"}},
    {'U',
     2,
     {"c.suit == \"s\"", "c.rank > 1", "c.worth > $V", "c in $H", "chance(1/2)", "c != $D",
      "c.rank in $Q", "c < $D"}},
    {'N',
     4,
     {"$K",
      "$V",
      "sum(a)",
      "max(a + {0})",
      "draw($P)",
      "uniform(0..2)",
      "uniform($Q)",
      "$N + $N",
      "$N - $N",
      "$V * $N",
      "-$N",
      "$N // 2",
      "$N % 3",
      "12 / ($N - 4)",
      "2^27 * $N",
      "len($Q)",
      "len($H)",
      "sum($Q)",
      "sum($Q)",
      "product($Q)",
      "min($Q)",
      "max($Q)",
      "max($N, $N)",
      "count($Q, $N)",
      "count($H, $D)",
      "$L[$C]",
      "$L[-1 - $C]",
      "digits($Q)",
      "digits($L)",
      "$N if $B else $N",
      "$D.rank",
      "$D.worth",
      "sum(c.worth for c in $H)",
      "len(distinct(c.suit for c in $H))",
      "best($Q, $L)",
      "best(a, [$F for x in a])",
      "len(sub_bags($A, $C))",
      "max(len(s) for s in sub_bags($H) if $W)",
      "triple($N)",
      "roll($P)",
      "odd_roll($P)",
      "first_above($Q, $N)",
      "left($P)",
      "E(draw(endless(numbers)) * $V)",
      "floor(4 * P(uniform(a + {0}) > $K))",
      "retried($K)",
      "nested($P, 2)",
      "len(entries($H))",
      "(BROKEN if $N == 11 else 1)",
      "draw(endless($A + {1}))",
      "len(type($Q))",
      "len(orderings(lowest(a, 2)))"}},
    {'W', 1, {"sum(c.rank for c in s) <= 3", "all(c.suit == \"s\" for c in s)", "len(s) <= $C"}},
    {'Y',
     2,
     {"s != t", "len(s - t) > 0", "len(intersection(s, t)) == 0", "s == g", "len(h - s - t) < 1",
      "union(s, t) == h"}},
    /* A round that updates a set, mostly member by member. */
    {'G',
     2,
     {"sums = distinct(sums + {s + x for s in sums})",
      "sums = union(sums, distinct(2 * s + x for s in sums if s < 9))",
      "sums = distinct({(s + x) % 4 for s in sums} + {x})", "if $T { $G } else { $G }",
      "sums = distinct(sums + {s + t for s in sums for t in sums if s + t < x})",
      "sums = highest(sums + {x}, 2)", "sums = distinct(sums + {len(sums) * x})"}},
    {'B',
     3,
     {"$V > 2",
      "sum(a) % 2 == 0",
      "2 in a",
      "chance(1/2)",
      "$N < $N",
      "$N == $N",
      "$B and $B",
      "$B or not $B",
      "any($T for x in $Q)",
      "all($T for x in $Q)",
      "any($U for c in $H)",
      "$A == $A",
      "$A < $A",
      "$H != $H",
      "$L == $L",
      "$L <= $L",
      "$N in $Q",
      "$D in $H",
      "$N in 1..$C",
      "chance(1 / (1 + $C))",
      "1 <= $N < 4",
      "$A in sub_bags(a)",
      "$N in subset_sums($Q)",
      "len($Q) >= 1",
      "len($M) == 0",
      "$H in $M",
      "any(sum(s) == $N for s in sub_bags($A))"}},
    /* A round on x that commutes with the others, and one that may not. */
    {'R',
     2,
     {"n += x", "m = max(m, x)", "$V += $F", "$V -= $F", "if $T { $R }", "$R\n$R",
      "if $T { $R } else { $R }", "if $T { continue }\n$R", "b += {$F}", "ys += [$F]",
      "ys = [$F] + ys", "ys += [x, 0]", "m = 5", "n += draw($P)", "if m > 1 { n += draw(p) }",
      "tally[floor(x) % 2] += $F", "rows[floor(x) % 2] += [x]", "y = $F\nn += y * y",
      "for y in $Q { n += x * y }"}},
    {'O',
     2,
     {"m = 2 * m + x", "n = x - n", "n = min(n + x, 4)", "m = m * x % 5", "$R", "$O\n$O",
      "if $T { break }\n$O", "if $T { return $N }", "if $T { continue }\n$O",
      "if $T { $O } else { $O }", "observe x != $N", "b -= {x}", "while n > x and n < 9 { n -= 2 }",
      "$S"}},
    {'S',
     3,
     {"$V = $N",
      "$V += $N",
      "n += digits(a)",
      "b = $A",
      "a = $A",
      "xs = $L",
      "g = $H",
      "h = $H",
      "$S\n$S",
      "if $B { $S }",
      "if $B { $S } else { $S }",
      "if $B { return $N }",
      "observe $B",
      "for x in $Q { $R }",
      "for x in $Q { $R }",
      "for x in 1..$Z { $R }",
      "for x in $Q { $O }",
      "for x in $Q { $O }",
      "for x in a { $O\n$O }",
      "for x, k in entries($Q) { m += k\n$O }",
      "for x, k in deal($P, $C) { m += k\n$O }",
      "for c in $H { x = c.rank\n$R }",
      "for c in $H { x = c.worth\n$O }",
      "for c in $H { if $U { g += {c} } }",
      "for s in sub_bags($A) { if sum(s) == $V { $V += 1 } }",
      "for s in sub_bags(h, $C) { if $W { m = max(m, len(s)) } }",
      "w = 0\nwhile w < 3 and w < $V { w += 1\nx = w\n$O }",
      "while len(a) > 1 { x = max(a)\na -= {x}\n$O }",
      "n, m = m, $N",
      "n, m = sorted(draw($P, 2))",
      "xs[$C] = $N",
      "xs[-1] += $N",
      "rows[$C % 2] = $L",
      "q = $P",
      "q = shuffled($A + {1, 2})",
      "q = p if $B else q",
      "if $B { z = $N }\nif $B { n += z }",
      "g = {c for c in h if $U}\nh -= g",
      "one = $D\nh -= {one}\nn += one.worth",
      "for c in h { if $U { g = h - {c}\nn += len(g - h) + sum(d.rank for d in g) } }",
      "one = $D\ntwo = $D\ng = h - {one} - {two}\nif {one} == {two} { n += 1 }",
      "for c in $H { x = c.rank\nif $T { return 7 } }",
      "for c in h { for d in h - {c} { if c.rank + d.worth == $K { return 7 } } }",
      "for s in sub_bags(h) { if $W { return 7 } }",
      "for x in $A { if 2 / x == $V { return 7 } }",
      "n += left(p)",
      "hs = $M\nif any($Y for s in hs for t in hs) { n += 1 }",
      "hs = $M\nfor s in hs { for t in hs { if $Y { m += 1 } } }",
      "sums = {0}\nfor x in $Q { $G }\nn += digits(sums)",
      "sums = {0}\nfor c in $H { x = c.rank\n$G }\nn += digits(sums)",
      "require($B, \"no\")",
      "roll($P)"}},
    {'E',
     1,
     {"n + 20 * m", "n + 20 * m + digits(b) + digits(ys)", "$N", "n + digits(xs) + left(p)",
      "n + m + 3 * tally[0] + 7 * tally[1] + digits(rows[0]) - len(rows[1])",
      "n + sum(c.rank for c in h) + 9 * len(g) + sum(b) + sum(ys)", "m + draw(q) + digits(a)"}},
    /* Results that are no numbers. */
    {'X', 1, {"$A", "$L", "$H", "$D", "$B", "[n, b, ys, rows]", "[h, g]"}},
    {0},
};

static const language source = {
    grammar,
    "numbers = $d\n"
    "cards = {card(suit: \"s\", rank: 1, worth: 0): 3, card(suit: \"s\", rank: 2, worth: 2): 1,\n"
    "         card(suit: \"h\", rank: 1, worth: 2): 2, card(suit: \"h\", rank: 3, worth: 0): 4}\n"
    "BROKEN = 1 / 0\n"
    "def triple(x) { return 3 * x }\n"
    "def left(pile) { return len(pile) if \"$s\" == \"shuffled\" else 0 }\n"
    "def roll(pile) { return max(draw(pile, 2)) }\n"
    "def odd_roll(pile) { x = draw(pile)\nobserve x != 2\nreturn x }\n"
    "def retried(k) { while chance(1/2) and k < 2 { k += 1 }\nreturn k }\n"
    "def nested(pile, k) { return 0 if k == 0 or draw(pile) > 2 else 1 + nested(pile, k - 1) }\n"
    "def digits(xs) { t = 0\nfor x in xs { t = 3 * t + x }\nreturn t }\n"
    "def first_above(xs, y) { for x in xs { if x > y { return x } }\nreturn -1 }\n"
    "def odd_ones(xs) { return {x for x in xs if x % 2 == 1} }\n"
    "def spades(h) { kept = {}\nfor c in h { if c.suit == \"s\" { kept += {c} } }\nreturn kept "
    "}\n"};

#define PILES "def main() {\np = $s(numbers)\nq = p\nr = $t(cards)\n"
#define VARIABLES "n = 0\nb = {2}\ng = {}\nys = []\ntally = [0, 1]\nrows = [[], [4]]\n"
#define OPENING PILES VARIABLES
#define NUMBERS "a = draw(p, $Z)\nh = lowest(cards, 2)\nxs = sorted(a)\nm = xs[0]\n"
#define CARDS "h = draw(r, $Z)\na = {c.rank for c in h}\nxs = [c.worth for c in h]\nm = 1\n"

/* put_back leaves main to the states, so the diagrams get a call or a query with arguments. */
#define OUTER PILES "h = draw(r, 2)\na = draw(p, 2)\nput_back(p, lowest(a, 1))\n"
#define INNER "def inner(p, q, r, a, h) {\nxs = [draw(p), 1]\nm = 1\n" VARIABLES "$S\nreturn $E }\n"

static const struct {
    const char *text;
    bool is_number;
} patterns[] = {
    {OPENING NUMBERS "$S\nreturn $E }\n", true},
    {OPENING CARDS "$S\nreturn $E }\n", true},
    {OPENING NUMBERS "$S\n$S\nreturn $E }\n", true},
    {OPENING CARDS "g = draw(r, 2)\n$S\nreturn $N }\n", true},
    {OPENING "a = draw(p, 4)\nh = {}\nxs = [1, 2]\nm = 2\n$S\nreturn $E }\n", true},
    {OPENING NUMBERS "b = draw(p, 2)\n$S\nreturn $N }\n", true},
    {OUTER "return inner(p, q, r, a, h) + sum(c.rank for c in h) }\n" INNER, true},
    {OUTER "return E(inner(p, q, r, a, h)) + draw(p) }\n" INNER, true},
    {OPENING "a = {1, 2, 2}\nh = highest(cards, 3)\nxs = [$N, draw(p)]\nm = 2\n$S\nreturn $E }\n",
     true},
    {OPENING CARDS "$S\nreturn n + 5 * m }\n", true},
    {OPENING CARDS "hs = $M\nreturn 1 if any($Y for s in hs for t in hs) else 0 }\n", true},
    {OPENING NUMBERS "$S\nreturn $X }\n", false},
    {OPENING CARDS "$S\nreturn $X }\n", false},
};

START_TEST(random_programs_agree_with_the_plain_semantics)
{
    uint64_t count = program_count(600);
    scores tally = {.sign = "diagrams"};
    static char text[TEXT_SIZE];

    for (uint64_t seed = first_seed(); seed < first_seed() + count; seed++) {
        size_t pattern = seed % CX_COUNT(patterns);
        unsigned without = CX_SAVING_STATES_FIRST | (seed % 5 == 0 ? CX_SAVING_CLASSES : 0);

        generate(text, patterns[pattern].text, &source, 2 + (int)(seed % 3), seed, 0);
        compare_with_plain(&tally, text, without, patterns[pattern].is_number);
    }
    ck_assert_uint_gt(tally.lawful, count / 2);
    ck_assert_uint_gt(tally.failing, count / 50);
    ck_assert_uint_gt(tally.solved, tally.lawful * 2 / 3);
}
END_TEST

void
add_tests(TCase *tests)
{
    tcase_add_test(tests, random_programs_agree_with_the_plain_semantics);
}
