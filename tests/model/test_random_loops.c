/* Seeded random loops: over sets that grow member by member, until a hand is complete, with
 * cards that stop mattering, and until no card is playable. */
#include "tests/model/comparison.h"

static const rule grammar[] = {
    /* The deck, its pile, a card's number and its key. */
    {'d', 0, {"{1: 3, 2: 2, 4: 4}", "cards", "1..4", "cards", "{0: 2, -1: 3, 3: 4}", "cards"}},
    {'p', 0, {"shuffled", "shuffled", "endless", "endless", "shuffled", "shuffled"}},
    {'z', 0, {"", ".rank", "", ".worth", "", ".worth"}},
    {'y', 0, {"", ".suit", " % 3", ".rank", "", ".rank"}},
    {'K', 3, {"1", "2", "3"}},

    /* Rounds on the sets a and b. */
    {'A', 2, {"a", "b"}},
    {'O',
     3,
     {"s + c$z", "s - c$z", "r + s", "(s + c$z) % 5", "2 * s + c$z", "s * c$z", "c$z",
      "max(s, c$z)", "6 // (s + r + 7)", "s if s > 2 else s + r"}},
    {'G',
     2,
     {"{$O for s in $A}", "{s + k * c$z for s in $A for k in [-1, 1]}", "$A", "$G + $G",
      "{$O for s in $G if s < 2 + $K}", "union($G, $G)", "moved($G, c$z)", "between($G, -1, 5)",
      "intersection($G, {0, 1, 2, 3, 5})", "{r}", "$G if r > 1 else $G", "both($A, $A, r)",
      "{s + t for s in $A for t in $A}", "$A - {r}", "{len($A)}", "{$O: 2 for s in $A}",
      "intersection($A, $G)", "bag(sorted($A))"}},
    {'L',
     3,
     {"$1A = distinct($1A + $G)", "$A = distinct($G)", "$1A = union($1A, $G)", "$A += $G", "$L\n$L",
      "if c$z > 1 { $L }", "if r == 2 { continue }\n$L", "if r > 1 { $L } else { $L }",
      "e = $1A\nfor s in $1A { if s < 6 { e += {$O} } }\n$1A = distinct(e)",
      "e = {}\nfor s in $A { e += {$O}\ne = e + {s} }\n$A = e",
      "e = {}\nfor s in $A { if len(e) < 2 { e += {$O} } }\n$A = e", "if 3 in $A { $L }",
      "xs += [$O for s in xs]", "xs = [$O for s in xs] + [0]"}},
    {'Q',
     3,
     {"1 if $K + 2 in $A else 0", "len($A)", "max([s for s in $A if s <= $K + 2] + [-9])",
      "$Q + 2 * $Q", "1 if sum(c$z for c in h) // 2 in $A else 0", "sum($A)", "count($A, 2)",
      "len(distinct($A))", "1 if any(s % 4 == 3 for s in $A) else 0", "1 if $K in xs else 0",
      "xs[-1]", "len([t for t in 0..4 if t in $A])", "max(xs)", "1 if a == b else 0",
      "1 if x$z in $A else 0", "sum(6 // s for s in $A if s < 2)",

      "1 if $K + 2 in subset_sums({c$z for c in h}) else 0", "floor(E(len($A)))",
      "min([s for s in subset_sums([c$z for c in h if c$z != 2]) if s > 1] + [9])"}},

    /* Rounds that have drawn c, and the tests that stop them. */
    {'U',
     5,
     {"seen += {c$y}",
      "seen = distinct(seen + {c$y})",
      "hand += {c}",
      "ys += [c$y]",
      "tally[c$z % 3] += 1",
      "n += 1",
      "n += c$z",
      "$U\n$U",
      "if c$y in seen { $U } else { $U }",
      "if c$y not in {e$y for e in hand} { hand += {c} }",
      "if $B { $X }",
      "$U\nif $B { $X }",
      "last = c$z",
      "tally[c$z % 3] = 1",
      "if c$y == x$y { $U }",
      "n = max(n, c$z)",
      "seen -= {c$y}",
      "if c$z == 1 { continue }",
      "h -= {c}",
      "n = 2 * n + c$z",
      "observe c$z != 1 or n < 2",
      "for e in h { if e$y == c$y { n += 1 } }",
      "n += 6 // (len(seen) - 2 - $K)",
      "if len(p) < 5 { $X }",
      "ys = [c$y] + ys",
      "hand = highest(hand + {c}, 2)"}},
    {'B',
     4,
     {"count(seen, c$y) >= 2", "len(distinct(seen)) >= 2", "len(hand) > $K", "max(tally) > $K",
      "c$y in ys", "n > 3", "$B or $B", "$B and $B", "c$z == 2", "len(ys) > 1 and ys[0] == c$y",
      "sum(e$z for e in hand) > 4", "last == c$z"}},
    {'X', 3, {"break", "return n", "return len(seen) + c$z", "return draw(p)$z"}},
    {'C',
     2,
     {"len(seen) + len(hand) + len(ys) + sum(tally) < 2 + $K", "len(seen) < 3 and n < 4",
      "$C and x$z > 1", "$C and len(distinct(seen)) < 3", "$C and len(h) > 1", "$C and last != 2"}},
    {'D',
     3,
     {"c = draw(p)", "c = draw(p)", "c = one(p)", "c = uniform($d)",
      "if len(seen) > 2 { break }\nc = draw(p)", "c = x\nif n < 2 { c = draw(p) }"}},
    {'R',
     3,
     {"n + len(seen)", "len(hand) + 5 * len(distinct(ys))", "tally[0] + 3 * tally[1]", "last",
      "count(seen, draw(p)$y)", "$R + 2 * $R", "sum(e$z for e in hand + h)", "c$z",
      "count(ys, x$y)", "1 if len(ys) > 0 and ys[-1] == x$y else 0", "len(hand - h)",
      "len(distinct({e$y for e in draw(p, 2)} + seen))"}},

    /* Turns with a hand, some of whose cards stop mattering. */
    {'W',
     4,
     {"h += draw(p, $K)",
      "h += {draw(p)}",
      "h -= lowest(h, 1)",
      "h -= highest(h, 1, by: worth)",
      "n += len({c for c in h if c$z > last})",
      "$W\n$W",
      "last = max(last, draw(p)$z)",
      "if len(h) > 2 { $W } else { $W }",
      "if chance(1/3) { $W }",
      "if draw(p)$z > last { $W }",
      "h = {c for c in h if c$z > 1} + draw(p, len([c for c in h if c$z <= 1]))",
      "if len(h) > 0 { x = min(h, by: worth)\nh -= {x}\nlast = x$z }",
      "n += uniform(0..1)",
      "if any(c$y == x$y for c in h) { return n }",
      "observe len(h) < 4",
      "n += len(p) % 2",
      "t = lowest({c for c in h if c$z < 3}, 2, by: worth)\nh -= t\nn += len(t)",
      "t = {c for c in h if c$y != x$y}\nif len(t) > 0 { h -= {max(t)} }",
      "if last > 2 { n += 6 // (len(h) - 5) }",
      "for c in draw(p, 2) { if c$z > last { n += 1 } }",
      "for c in h { if c$z > 1 { h -= {c}\nn += c$z\nh += {draw(p)}\nbreak } }",
      "for c in h { if c$y == x$y { continue }\nif c$z < 2 { return draw(p)$z }\nn += 1 }",
      "for c in draw(p, 2) { n += 1\nif c$z > 1 { last = draw(p)$z + len(p) % 2\nbreak } }"}},
    {'F',
     3,
     {"n", "n + len(h)", "last + len([c for c in h if c$z > 1])", "n + draw(p)$z",
      "sum(c$z for c in h)", "count({c$y for c in h}, x$y)"}},

    /* Which cards of h are playable, the pick of one, and what playing it does. */
    {'S',
     3,
     {"{e for e in h if e$z > 1}", "playable(h)", "[e for e in h if e$z > 1]",
      "sorted(playable(h), by: worth)", "{e for e in h if e$z > 1}", "playable(h)",
      "{e for e in h if e$z > last}", "{e for e in h if e$z > 0}",
      "{e for e in playable(h) if e != x}"}},
    {'T', 2, {"len($S) > 0", "any(e$z > 1 for e in h)", "1 <= len($S)", "not len($S) == 0"}},
    {'P',
     3,
     {"min($S)", "max($S)", "min($S, by: worth)", "sorted($S)[-1]", "max($S, by: key)",
      "min(e for e in h if e$z > 1)"}},
    {'E',
     6,
     {"n += c$z",
      "if k < 2 { h += {draw(p)}\nk += 1 }",
      "$E\n$E",
      "if c$z == 2 { $E } else { $E }",
      "u = {e for e in worn if key(e) == key(c)}\nworn = worn - u + {c}\nif u != {} { $E }",
      "if c$y not in seen { seen += {c$y}\nh += draw(p, $K - 1) }",
      "if c$z > 2 and k < 2 { h = h + draw(p, 2)\nk += 1 }",
      "last = max(last, c$z)",
      "last = c$z",
      "n += last",
      "n = n - c$z + 1",
      "seen = seen + {c$y} - {x$y}",
      "n = 2 * n + c$z",
      "k += 1\nif k == 2 { $E }",
      "if c$z == 2 { continue }",
      "if c$z == 2 { break }",
      "hand += {c}",
      "ys += [c$z]",
      "if k == 0 { hand += {c} }\nk = 1",
      "n += len(h)",
      "n += len(p)",
      "n += 6 // (k + c$z - 4)",
      "if c == x { $E }",
      "if k < 1 { h += draw(p, c$z - 1)\nk += 1 }",
      "h -= {c}",
      "for e in worn { n += key(e) }"}},
    {'H',
     3,
     {"n + 7 * k", "len(seen)", "n + len(h)", "last + 5 * len(worn)", "sum(e$z for e in h + hand)",
      "n + draw(p)$z", "len(first - worn)", "len(first - hand)", "sum(e$z for e in worn)",
      "ys[0] if len(ys) > 0 else n", "len(seen) + len(p)"}},
};

static const char prelude[] =
    "cards = {card(suit: \"s\", rank: 1, worth: 0): 2, card(suit: \"s\", rank: 3, worth: 2): 1,\n"
    "         card(suit: \"h\", rank: 1, worth: 2): 1, card(suit: \"h\", rank: 2, worth: 1): 3,\n"
    "         card(suit: \"c\", rank: 3, worth: 0): 2, card(suit: \"s\", rank: 4, worth: 3): 2}\n"
    "def worth(c) { return c$z }\n"
    "def key(c) { return c$z % 2 }\n"
    "def playable(hand) { some = {c for c in hand if c$z > 1}\nreturn some }\n"
    "def one(pile) { return draw(pile) }\n"
    "def moved(set, r) { out = {s + r for s in set}\nreturn distinct(out + set) }\n"
    "def both(set, other, r) { if r > 2 { return set }\nreturn set + {s - r for s in other} }\n";

static const language loops = {grammar, prelude};

#define OPENING "def main() {\np = $p($d)\nx = draw(p)\nn = 0\nlast = 0\n"
#define SETS OPENING "h = draw(p, 3)\na = {0}\nb = {1, 2}\nxs = [0]\n"
#define HANDS OPENING "h = draw(p, 2)\nseen = {}\nhand = {}\nys = []\ntally = [0, 0, 0]\n"
#define PLAYS OPENING "h = draw(p, 3)\nfirst = h\nk = 0\nworn = {}\nseen = {}\nhand = {}\nys = []\n"

static const struct {
    const char *sign;
    unsigned without;
    uint64_t least_share; /* of the programs with a law, in percent, that the method must solve */
    const char *patterns[3];
} families[] = {
    {"diagrams",
     CX_SAVING_STATES_FIRST,
     60,
     {SETS "for c in h { r = c$z\n$L }\nreturn $Q }\n",
      SETS "for c in {e for e in h if e$z != 2} + {x} { r = c$z\n$L }\nreturn $Q }\n",
      SETS "for i in 1..3 { c = draw(p)\nr = c$z\n$L }\nreturn $Q }\n"}},
    {"diagrams",
     CX_SAVING_STATES_FIRST,
     20,
     {HANDS "k = 0\nwhile $C and k < 4 { $D\nk += 1\n$U\n$U }\nreturn $R }\n",
      HANDS "k = 0\nif x$z != 2 { loop { $D\n$U\nk += 1\nif $B or len(seen) + k > 3 { $X } } }\n"
            "return $R }\n",
      HANDS "for k in 1..7 { $D\n$U\nif $B or len(seen) > 2 { $X } }\nreturn k + 8 * $R }\n"}},
    {"as one kind",
     CX_SAVING_DIAGRAMS | CX_SAVING_EXCHANGE | CX_SAVING_PATIENCE,
     25,
     {OPENING "h = draw(p, 2)\nfor i in 1..2 { $W\n$W }\nreturn $F }\n",
      OPENING "h = {x}\nwhile last < 3 and n < 3 { $W\nn += 1 }\nreturn $F }\n",
      OPENING "h = draw(p, 3)\n$W\nwhile chance(1/3) and len(h) < 3 { h += {draw(p)} }\n$W\n"
              "return $F }\n"}},
    {"diagrams",
     CX_SAVING_STATES_FIRST,
     60,
     {OPENING "h = draw(p, 4)\n$W\n$W\nreturn $F }\n",
      OPENING "h = draw(p, 5)\nfor i in 1..2 { $W }\nreturn $F }\n",
      OPENING
      "h = draw(p, 4)\nwhile len(h) > 2 { h -= lowest(h, 1, by: worth) }\n$W\nreturn $F }\n"}},
    {"played as they are drawn",
     CX_SAVING_DIAGRAMS,
     25,
     {PLAYS "while $T { c = $P\nh -= {c}\n$E\nif c$z == 3 and k < 3 { h += {draw(p)}\nk += 1 } }\n"
            "return $H }\n",
      PLAYS "loop { t = $S\nif len(t) == 0 { return $H }\nc = min(t)\nh = h - {c} + draw(p, 0)\n"
            "$E\n$E } }\n",
      PLAYS
      "for i in 1..2 { loop { if $T { c = $P\nh -= {c}\n$E\nh += draw(p, 0) } else { break } }\n"
      "h += {draw(p)} }\nreturn $H }\n"}},
};

START_TEST(random_loops_agree_with_the_plain_semantics)
{
    uint64_t count = program_count(150);
    scores tally = {.sign = families[_i].sign};
    static char text[TEXT_SIZE];

    for (uint64_t seed = first_seed(); seed < first_seed() + count; seed++) {
        generate(text, families[_i].patterns[seed % 3], &loops, 1 + (int)(seed / 3 % 2), seed, 0);
        compare_with_plain(&tally, text, families[_i].without, true);
    }
    ck_assert_uint_gt(tally.lawful, count / 3);
    ck_assert_uint_gt(100 * tally.solved, families[_i].least_share * tally.lawful);
}
END_TEST

void
add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, random_loops_agree_with_the_plain_semantics, 0, CX_COUNT(families));
}
