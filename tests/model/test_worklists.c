/* Loops that play cards until none is playable. Each row would go wrong without one condition of
 * the saving, or is a wording that it must see through. */
#include "tests/model/comparison.h"
#include "tests/support/command.h"

#define UNTIL_NONE "while any(e.rank > 1 for e in h) { c = min(playable(h)); h -= {c}\n"
#define DRAW_ON_TWO "if c.rank == 2 { h += {draw(p)} }"

static const struct {
    bool commutes;
    const char *body;
} rows[] = {
    {true, UNTIL_NONE "n += c.rank; " DRAW_ON_TWO " }\nreturn n + 9 * len(h)"},
    {true, "loop { t = playable(h); if t == {} { return n }\n"
           "c = max(t, by: \"suit\"); n += 1; h = h - {c} + draw(p, 1 if c.rank == 2 else 0) }"},
    {true, "loop { if 0 < len(playable(h)) { c = sorted(playable(h))[0]; h -= {c}; n += 1\n"
           "if n % 2 == 1 { continue }\nh += draw(p, 1) } else { break } }\nreturn n"},
    {true, UNTIL_NONE "old = {e for e in worn if e.suit == c.suit}; worn = worn - old + {c}\n"
                      "if len(old) > 0 { h += {draw(p)}; n += 1 } }\nreturn n"},
    {true,
     "loop { cards = sorted(h); if sum(1 for e in cards if e.rank > 1) < 1 { return len(cards) }\n"
     "c = min(playable(cards)); h -= {c}; " DRAW_ON_TWO " }"},
    {true, UNTIL_NONE "n -= c.rank; last = 1 + last - c.suit; xs[0] += c.rank; " DRAW_ON_TWO
                      " }\nreturn n + 9 * last + 81 * xs[0]"},
    /* The situations agree, but not the terms. */
    {false, UNTIL_NONE "if last == 0 { n += c.rank }; last = 1; " DRAW_ON_TWO " }\nreturn n"},
    {false, UNTIL_NONE "if last == 0 { " DRAW_ON_TWO " }; last = 1 }\nreturn len(p)"},
    /* The terms agree, but not the situations. */
    {false, UNTIL_NONE "last = c.rank; " DRAW_ON_TWO " }\nreturn last"},
    /* Only the second and third rounds fail to commute. */
    {false, UNTIL_NONE "n += 1; if n == 2 { last = c.rank }; " DRAW_ON_TWO " }\nreturn last"},
    {false, UNTIL_NONE "xs += [c.rank]; " DRAW_ON_TWO " }\nreturn xs[-1]"},
    {false,
     UNTIL_NONE "worn = worn + {c.rank} - {5 - c.rank}; " DRAW_ON_TWO " }\nreturn sum(worn)"},
    /* The pick takes cards that the test does not see. */
    {false, "while any(e.rank > 1 for e in h) { c = min(h); h -= {c}; n += 1\n" DRAW_ON_TWO
            " }\nreturn n"},
    /* What is playable changes. */
    {false, "while any(e.rank > last for e in h) { c = min(e for e in h if e.rank > last)\n"
            "h -= {c}; last = max(last, c.rank); n += 1; " DRAW_ON_TWO " }\nreturn n"},
    {false, UNTIL_NONE "n += len(h); " DRAW_ON_TWO " }\nreturn n"},
    {false, UNTIL_NONE "n += len(p); " DRAW_ON_TWO " }\nreturn n"},
    {false, UNTIL_NONE "h -= {c}; n += 1; " DRAW_ON_TWO " }\nreturn n"},
    {false, UNTIL_NONE "if c.rank == 3 { break }; n += 1; " DRAW_ON_TWO " }\nreturn n"},
};

/* Each fails in some hand of several cards, and in no hand of one. */
static const char *const failures[] = {
    "while len(h) > 0 { c = min([[e.rank // 2, \"a\" if e.rank == 2 else 0], e] for e in h)[1]\n"
    "h -= {c}; h += draw(p, 0) }\nreturn n",
    "while any(e.rank > 1 for e in h) { c = max([6 / (e.rank - 1), e] for e in h)[1]; h -= "
    "{c}\n" DRAW_ON_TWO " }\nreturn n",
    "while len({\"a\" if e.rank == 2 else 1 for e in playable(h)}) > 0 { c = min(playable(h))\n"
    "h -= {c}; " DRAW_ON_TWO " }\nreturn n",
};

static scores
compare(const char *body)
{
    scores tally = {.sign = "played as they are drawn"};

    compare_with_plain(
        &tally,
        format_text("def playable(hand) { return {c for c in hand if c.rank > 1} }\n"
                    "def main() { p = shuffled({card(suit: s, rank: r): 2 if r == 1 else 1\n"
                    "for s in 1..2 for r in 1..3}); h = draw(p, 2)\n"
                    "n = 0; last = 0; xs = [0]; worn = {}\n%s }\n",
                    body),
        CX_SAVING_DIAGRAMS, true);
    return tally;
}

START_TEST(the_law_is_that_of_the_loop_as_written)
{
    scores tally = compare(rows[_i].body);

    ck_assert_uint_eq(tally.lawful, 1);
    ck_assert_uint_eq(tally.solved, rows[_i].commutes);
}
END_TEST

START_TEST(no_error_is_hidden)
{
    ck_assert_uint_eq(compare(failures[_i]).failing, 1);
}
END_TEST

/* The pick is of the same class as the card, but may be one that the hand lacks. */
START_TEST(a_loop_that_never_ends_is_refused)
{
    check_law("def main() { p = shuffled(1..6); x = draw(p); h = draw(p, 2); n = 0\n"
              "while len(h) > 0 { c = min(x for e in h); h -= {c}; h += draw(p, 0); n = 1 }\n"
              "return n }",
              CX_SAVING_DIAGRAMS, NULL);
}
END_TEST

/* Each HP starts a trial that cannot succeed. A turn deals 1, 2 + 1 or 2 + 2. */
START_TEST(hopeless_trials_take_a_share_of_the_steps)
{
    assert_ok(cx_ctx_set_limit(CX_LIMIT_STEPS, 100000000, test_ctx));
    assert_ok(check_mean("def f() { p = endless(1..2); hp = 1\n"
                         "for turn in 1..200 { h = draw(p, 1); extra = true\n"
                         "while len(h) > 0 { c = max(h); h -= {c}; hp = max(hp + c, 0)\n"
                         "if c == 2 and extra { h += {draw(p)}; extra = false } } }\nreturn hp }",
                         0, "1 + 200 * (1/2 + 3/4 + 4/4)"));
}
END_TEST

void
add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, no_error_is_hidden, 0, CX_COUNT(failures));
    tcase_add_test(tests, a_loop_that_never_ends_is_refused);
    tcase_add_test(tests, hopeless_trials_take_a_share_of_the_steps);
    tcase_add_loop_test(tests, the_law_is_that_of_the_loop_as_written, 0, CX_COUNT(rows));
}
