/* Regions that are solved apart, and hands that are dealt item by item. */
#include "tests/model/generator.h"
#include "tests/model/oracle.h"
#include "tests/support/command.h"

enum { MOST_PATHS = 3000, FEW_STEPS = 6000000 };

static const rule grammar[] = {
    {'p', 0, {"endless", "shuffled", "endless"}},
    {'d', 0, {"{1: 9, 2: 6, 4: 5}", "{k: 5 for k in 0..3}"}},
    {'V', 3, {"a", "b", "n"}},
    {'K', 5, {"1", "2", "min(2, abs(a))", "1 + b % 2", "size(n)"}},
    {'P', 3, {"p", "p", "q", "$p($d)", "shuffled(1..3)"}},
    {'H',
     3,
     {"draw($P, $K)", "sorted(draw($P, 2))", "roll(p, $K)", "reversed(sorted(draw($P, $K)))",
      "[draw(p) for i in 1..$K]", "{c % 2 + $V for c in draw($P, 2)}", "highest(draw($P, 3), $K)"}},
    {'N',
     6,
     {"1",
      "$V",
      "$V",
      "min($V, 2)",
      "a - b",
      "xs[n % 2]",
      "sum($H)",
      "$N + $N",
      "max($V, $N)",
      "draw($P)",
      "size($N)",
      "len([c for c in $H if c > $N])",
      "6 // $V if $V != 0 else 0",
      "xs[$V] if $V in 0..1 else 2",
      "len(r) + draw(r) + len(r)",
      "left(r) + one(r) + left(r)",
      "ceil(E(uniform(1..2) * min($V, 1)))",
      "count($H, $V)",
      "sum(c * k for c in $H if c > $V for k in 1..$K)",
      "sum([c + draw($P) for c in $H])",
      "max([c for c in $H if chance(1/2)] + [0])",
      "6 // ($V + 2)"}},
    {'B', 3, {"$V > 1", "a < b", "chance(1/3)", "$N > $N", "$N > 2 and $B", "2 in $H"}},
    /* Statements that may use the item c. */
    {'L',
     7,
     {"$1V += c|$1V = c + $1V", "$1V -= 1|$1V = $1V - 1", "$1V = $1V + c - $V", "$1V = c - $1V",
      "$V = c", "xs = [xs[1], xs[0] + c]", "kept += [c]", "$V *= c", "$1V = max($1V, c)",
      "$1V += $1V", "if c > $N { $L }", "if c > $N { $L } else { $L }", "$L\n$L",
      "if chance(1/2) { $L }", "if c == 2 { $X }", "if $B { $L\n$X }", "observe c > 1 or $B",
      "if c > 1 { u = c }"}},
    {'X', 5, {"break", "continue", "return a + 2 * n", "return c", "return b + draw(p)"}},
    {'S',
     0,
     {"$1V += $N|$1V = $N + $1V", "$V -= sum($H)", "for c in $H { $L }", "for c in $H { $L\n$L }",
      "h = $H\nfor c in h { $L }", "t = $H\nfor c in reversed(sorted([x // 2 for x in t])) { $L }",
      "t = $H\n$V += len([c for c in t if $B and chance(1/2)])", "h = $H\nc = sum(h)\n$L",
      "h = $H\n$V += 1\nc = len(h) + $N\n$L",
      "h = $H\ng = $H\nfor i in 0..min(len(h), len(g)) - 1 { c = sorted(h)[i] - sorted(g)[i]\n$L }",
      "c = draw($P)\ne = draw($P)\nif c > e { $L } else { $L }",
      "for i in 1..$K { c = draw($P)\n$L }", "h = $H\nif sum(h) > $N { c = 1\n$X }",
      "c = draw(p)\nh = $H\nc += len(distinct(h))\n$L", "h = $H\nq = $p($d)\n$V += len(h)",
      "h = $H\nif len(h) > 1 { u = 1 }\nn += u",
      "c = draw(p) + draw(q)\nwhile c > 2 { c -= 1\n$V += 1 }"}},
};

static const char prelude[] = "def roll(pile, n) { return sorted(draw(pile, n)) }\n"
                              "def one(pile) { return draw(pile) }\n"
                              "def left(pile) { return len(pile) }\n"
                              "def size(n) { return 2 if n > 1 else 1 }\n";

static const language battles = {grammar, prelude};

#define OPENING                                                                                    \
    "def main() {\np = $p($d)\nq = p\nr = shuffled($d)\nxs = [0, 1]\nkept = []\n"                  \
    "a = uniform(1..2)\nb = 3\nn = 0\n"
#define ENDING "return a + 7 * b + 31 * n + 100 * xs[1] + 1000 * sum(kept) }\n"

static const char *const patterns[] = {
    OPENING "u = 0\nfor round in 1..2 { $S }\nn += u\n" ENDING,
    OPENING "u = 0\nround = 0\nwhile round < 2 and a > 0 { round += 1\n$S }\n" ENDING,
    OPENING "for round in [1] { $S\n$S }\n" ENDING,
    OPENING "u = 0\nfor round in 1..2 { $S }\nreturn b }\n",
};

START_TEST(battles_agree_with_regions_and_deals_on_and_off)
{
    uint64_t count = program_count(250), solved = 0;
    char text[TEXT_SIZE];

    for (uint64_t seed = first_seed(); seed < first_seed() + count; seed++) {
        cx_value *expected = NULL;
        cx_program *program;
        bool is_known;

        generate(text, patterns[seed % CX_COUNT(patterns)], &battles,
                 2 + (int)(seed / CX_COUNT(patterns) % 2), seed, seed);
        program = load(text, CX_SAVING_ALL);
        is_known = oracle_distribution(&expected, program, "main()", MOST_PATHS, test_ctx) !=
                   ORACLE_TOO_MANY_PATHS;
        cx_program_free(program);
        if (!is_known)
            continue;
        check_savings(text, expected, seed);
        check_law(text, CX_SAVING_REGIONS, expected);
        check_law(text, CX_SAVING_PATIENCE | CX_SAVING_STATES_FIRST, expected);
        solved += expected != NULL;
        cx_value_free(expected);
    }
    ck_assert_uint_ge(solved, count / 3);
}
END_TEST

#define ROUNDS(body)                                                                               \
    "def f() { d = endless(1..20); hp = 0; n = 0\n"                                                \
    "while n < 30 and chance(1/2) or n == 0 { n += 1\n" body " }\nreturn hp }"

/* There are 2 - 1/2^29 rounds on average. The highest of n dice is k or less with chance (k/20)^n.
 */
#define HIGHEST "(2 - 1/2^29) * sum(1 - (k / 20)^12 for k in 0..19)"

static const struct {
    unsigned saving;
    const char *answer, *program;
} rows[] = {
    {CX_SAVING_REGIONS, HIGHEST, ROUNDS("hp += sum(highest(draw(d, 12), 1))")},
    {CX_SAVING_REGIONS, HIGHEST, ROUNDS("roll = draw(d, 12); top = max(roll); hp = hp + top")},
    {CX_SAVING_REGIONS, "20^12 / (20^12 - 19^12 - 12 * 19^11)",
     "def f() { n = 1\n"
     "while true { roll = draw(endless(1..20), 12); if sum(highest(roll, 2)) == 40 { return n }\n"
     "n += 1 } }"},
    {CX_SAVING_DEALS, HIGHEST, ROUNDS("for c in reversed(sorted(draw(d, 12))) { hp += c; break }")},
    {CX_SAVING_DEALS, "12 * sum(c / (40 - c) for c in 1..20) / 20",
     "def f() { n = 0; for c in draw(endless(1..20), 12) { while chance(c / 40) { n += 1 } }\n"
     "return n }"},
    {CX_SAVING_DEALS | CX_SAVING_DIAGRAMS, "160 * 7/2",
     "def f() { n = 0; while chance(1/2) { n += sum(draw(endless(1..6), 160)) }\nreturn n }"},
    {CX_SAVING_DEALS | CX_SAVING_DIAGRAMS, "3/2 * 1000 * 7/2",
     "def f() { t = 0; for i in 1..3 { if chance(1/2) { roll = draw(endless(1..6), 1000)\n"
     "bonus = 0; t += bonus + sum(roll) } }\nreturn t }"},
    {CX_SAVING_DEALS | CX_SAVING_DIAGRAMS, "2000 * 7/4 - 2000 * 7/2",
     "def f() { d = endless(1..6); return sum(c / 2 for c in draw(d, 2000)) - sum(draw(d, 2000)) "
     "}"},
    {CX_SAVING_DEALS, "8 * 7/20",
     "use \"sanguosha\"\n"
     "def f() { n = 0; for c in draw(shuffled(poker), 8) { if chance(c.rank / 20) { n += 1 } "
     "}\nreturn n }"},
    {CX_SAVING_DEALS, "9 * 21/2 / 40",
     "def f() { n = 0; hand = draw(endless(1..20), 9)\n"
     "for p in {c / 40 for c in hand} { if chance(p) { n += 1 } }\nreturn n }"},
};

static cx_status
find_mean(size_t row, unsigned without)
{
    return check_mean(rows[row].program, without, rows[row].answer);
}

START_TEST(a_large_hand_in_a_loop_that_draws_is_not_listed)
{
    assert_ok(cx_ctx_set_limit(CX_LIMIT_STEPS, FEW_STEPS, test_ctx));
    assert_ok(find_mean((size_t)_i, 0));
    ck_assert_int_eq(find_mean((size_t)_i, rows[_i].saving), CX_ELIMIT);
}
END_TEST

#define BATTLE(round)                                                                              \
    "def roll(n) { return reversed(sorted(draw(endless(1..6), n))) }\n"                            \
    "def dice(armies, most) { return min(armies, most) }\n"                                        \
    "def fight(a, d) { d6 = endless(1..6)\nwhile a > 0 and d > 0 { " round " }\nreturn a }\n"      \
    "def main() { return fight(20, 20) }"

static const char *const wordings[] = {
    BATTLE("x = roll(min(3, a)); y = roll(min(2, d))\n"
           "for i in 0..min(len(x), len(y)) - 1 { if x[i] > y[i] { d -= 1 } else { a -= 1 } }"),
    BATTLE("n = dice(a, 3); m = dice(d, 2); x = roll(n); y = roll(m)\n"
           "won = len([i for i in 0..min(n, m) - 1 if x[i] > y[i]])\n"
           "d = d - won; a = a - min(n, m) + won"),
    BATTLE("for x, y in zip(slice(roll(dice(a, 3)), 0, min(a, d, 2)), "
           "slice(roll(dice(d, 2)), 0, min(a, d, 2))) { if x > y { d -= 1 } else { a -= 1 } }"),
    BATTLE("x = reversed(sorted([draw(d6) for i in 1..min(3, a)]))\n"
           "y = reversed(sorted([uniform(1..6) for i in 1..(2 if d > 1 else 1)]))\n"
           "if x[0] > y[0] { d -= 1 } else { a -= 1 }\n"
           "if len(x) > 1 and len(y) > 1 { if x[1] > y[1] { d -= 1 } else { a -= 1 } }"),
};

START_TEST(a_battle_solves_each_roll_once_in_any_wording)
{
    cx_program *program = load(wordings[0], CX_SAVING_REGIONS);
    cx_value *expected = NULL;
    uint64_t steps;

    assert_ok(cx_eval(&expected, program, "main()", test_ctx));
    steps = check_law(wordings[_i], CX_SAVING_REGIONS, expected);
    ck_assert_uint_lt(check_law(wordings[_i], 0, expected), steps / 5);
    cx_value_free(expected);
    cx_program_free(program);
}
END_TEST

START_TEST(a_limit_while_regions_are_found_leaves_the_program_whole)
{
    const char *text = "def f(a) { n = 0\nfor i in 1..2 { h = draw(endless(1..3), min(a, 2))\n"
                       "if len(h) > a + 1 { break }\nn += sum(h) }\nreturn n }";

    for (uint64_t steps = 50; steps < 4000; steps += 5) {
        cx_program *program;
        cx_value *value = NULL;

        assert_ok(cx_ctx_set_limit(CX_LIMIT_STEPS, FEW_STEPS, test_ctx));
        program = load(text, CX_SAVING_PATIENCE);
        assert_ok(cx_ctx_set_limit(CX_LIMIT_STEPS, steps, test_ctx));
        if (cx_eval(&value, program, "E(f(5)) == 8", test_ctx) != CX_OK) {
            assert_ok(cx_ctx_set_limit(CX_LIMIT_STEPS, FEW_STEPS, test_ctx));
            assert_ok(cx_eval(&value, program, "E(f(5)) == 8", test_ctx));
        }
        ck_assert(value->boolean);
        cx_value_free(value);
        cx_program_free(program);
    }
}
END_TEST

void
add_tests(TCase *tests)
{
    tcase_add_test(tests, battles_agree_with_regions_and_deals_on_and_off);
    tcase_add_test(tests, a_limit_while_regions_are_found_leaves_the_program_whole);
    tcase_add_loop_test(tests, a_large_hand_in_a_loop_that_draws_is_not_listed, 0, CX_COUNT(rows));
    tcase_add_loop_test(tests, a_battle_solves_each_roll_once_in_any_wording, 0,
                        CX_COUNT(wordings));
}
