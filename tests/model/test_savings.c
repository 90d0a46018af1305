/* Each saving solves a model that is too large without it, and a refusal says what was too large.
 */
#include "model/declaration.h"
#include "tests/model/generator.h"
#include "tests/support/command.h"

enum { FEW_STEPS = 4000000 };

#define DECKS "use \"sanguosha\"\n"

static const struct {
    unsigned saving;              /* any one of these will do */
    const char *answer, *program; /* which defines f() */
} rows[] = {
    {CX_SAVING_CLASSES, "8 * 40/160",
     "def f() { return len([c for c in draw(shuffled(junzheng), 8) if c.suit == \"heart\"]) }"},
    {CX_SAVING_IDENTITIES, "7 - (1 - hypergeometric_pmf(160, 40, 7, 0))",
     "def f() { hand = draw(shuffled(junzheng), 7)\n"
     "return len(hand - lowest({c for c in hand if c.suit == \"club\"}, 1)) }"},
    {CX_SAVING_NAMES, "coupon_mean(30)",
     "def f() { owned = {}; n = 0\n"
     "while len(owned) < 30 { owned = distinct(owned + {uniform(1..30)}); n += 1 }\nreturn n }"},
    {CX_SAVING_ORBITS, "13 * (1 - hypergeometric_pmf(52, 4, 11, 0))",
     "def f() { return len(distinct({c.rank for c in draw(shuffled(poker), 11)})) }"},
    /* Of the other 51 cards, 15 share a card's suit or its rank. */
    {CX_SAVING_COLUMNS, "4 + 4 * 3 * 15/51",
     "def f() { h = draw(shuffled(poker), 4)\n"
     "return sum(1 for a in h for b in h if a.suit == b.suit or a.rank == b.rank) }"},
    {CX_SAVING_TRIALS | CX_SAVING_DEALS, "1 - hypergeometric_pmf(160, 12, 12, 0)",
     "def f() { for c in draw(shuffled(junzheng), 12) { if c.rank == 7 { return 1 } }\n"
     "return 0 }"},
    /* The first of k marked cards among N has the mean place (N + 1)/(k + 1). */
    {CX_SAVING_GROUPS | CX_SAVING_CLASSES | CX_SAVING_EXCHANGE | CX_SAVING_CONTROL, "41/5",
     "def f() { p = shuffled(1..40); n = 1; while draw(p) % 10 > 0 { n += 1 }\nreturn n }"},
    {CX_SAVING_POOLS, "sum((-1)^(k + 1) * binomial(9, k) * 109 / (12 * k + 1) for k in 1..9)",
     "def f() { p = shuffled({r: 12 for r in 1..9}); seen = {}; n = 0\n"
     "while len(seen) < 9 { seen = distinct(seen + {draw(p)}); n += 1 }\nreturn n }"},
    {CX_SAVING_POOLS, "sum((-1)^(k + 1) * binomial(9, k) * 109 / (12 * k + 1) for k in 1..9)",
     "def f() { p = shuffled({r: 12 for r in 1..9}); missing = bag(1..9); n = 0\n"
     "while len(missing) > 0 { missing -= {draw(p)}; n += 1 }\nreturn n }"},
    /* The k-th card is the highest so far with chance 1/k. */
    {CX_SAVING_CONTROL, "harmonic(10)",
     "def f() { p = shuffled(1..20); top = 0; records = 0\n"
     "for i in 1..10 { c = draw(p); if c > top { top = c; records += 1 } }\nreturn records }"},
    /* The play ends with the sixth card that is no heart, and a third of those are diamonds. */
    {CX_SAVING_WORKLISTS, "6 * 40/120",
     "def f() { p = shuffled(junzheng); h = draw(p, 6); n = 0\n"
     "while any(c.color == \"red\" for c in h) {\n"
     "c = min({c for c in h if c.color == \"red\"}, by: \"rank\"); h -= {c}\n"
     "if c.suit == \"heart\" { h += {draw(p)} } else { n += 1 } }\nreturn n }"},
    /* A hand with k sevens leaves 12 - k among 154 cards. */
    {CX_SAVING_ENDINGS, "sum(hypergeometric_pmf(160, 12, 6, k) * (12 - k) / 154 for k in 1..6)",
     "def f() { p = shuffled(junzheng); h = draw(p, 6)\n"
     "for c in h { if c.rank == 7 { return len(h) - 5 if draw(p).rank == 7 else 0 } }\nreturn 0 }"},
    {CX_SAVING_FORGETTING, "12 * 7/2",
     "def f() { xs = []; for i in 1..12 { xs += [uniform([2, 3, 4, 5])] }\nreturn sum(xs) }"},
    {CX_SAVING_EXCHANGE, "12 * 7",
     "def f() { p = shuffled(poker); t = 0; for i in 1..12 { t += draw(p).rank }\nreturn t }"},
};

static cx_status
find_mean(size_t row, unsigned without)
{
    return check_mean(format_text(DECKS "%s", rows[row].program), without, rows[row].answer);
}

START_TEST(a_saving_is_needed_and_enough)
{
    assert_ok(cx_ctx_set_limit(CX_LIMIT_STEPS, FEW_STEPS, test_ctx));
    for (unsigned one = 1; one <= rows[_i].saving; one *= 2)
        if ((rows[_i].saving & one) != 0)
            assert_ok(find_mean((size_t)_i, CX_SAVING_DIAGRAMS | (rows[_i].saving ^ one)));
    ck_assert_int_eq(find_mean((size_t)_i, CX_SAVING_DIAGRAMS | rows[_i].saving), CX_ELIMIT);
}
END_TEST

static const char large[] =
    DECKS "def runs(n) {\n"
          "    hand = sorted(draw(shuffled(junzheng), n))\n"
          "    return sum(hand[i].rank * len(orderings([hand[i - 1].rank, 1])) for i in 1..n - 1)\n"
          "}\n"
          "def growing() {\n"
          "    n = 0\n"
          "    while chance(1/2) { n += 1 }\n"
          "    return 1 / (n + 1)\n"
          "}\n"
          "def discards(pile) {\n"
          "    hand = draw(pile, 2)\n"
          "    for i in 1..9 { hand = hand - {min(hand, by: \"rank\")} + draw(pile, 2) }\n"
          "    return sum(1 for c in hand if c.suit == \"heart\")\n"
          "}\n";

/* The message, with its explanation. The diagrams would solve some of these. */
static const char *
refusal(const char *text)
{
    cx_program *program = load(large, CX_SAVING_DIAGRAMS);
    cx_evaluation evaluation = {.explain = true};
    const cx_expression *expression = NULL;
    cx_value *value = NULL;

    assert_ok(cx_ctx_set_limit(CX_LIMIT_STEPS, 20000000, test_ctx));
    assert_ok(cx_ctx_set_limit(CX_LIMIT_STATES, 20000, test_ctx));
    assert_ok(cx_compile_expression(&expression, program, "test", text, NULL, 0, test_ctx));
    ck_assert_int_eq(cx_evaluate(&value, &evaluation, program, expression, NULL, test_ctx),
                     CX_ELIMIT);
    cx_program_free(program);
    return cx_ctx_error(test_ctx);
}

START_TEST(a_refusal_names_the_draw_and_the_line_that_split_its_cards)
{
    const char *said = refusal("E(runs(5))");

    assert_contains(said, "random.cx:3 has about ");
    assert_contains(said, "different hands of 5");
    assert_contains(said, "random.cx:4");
    assert_contains(said, "raise it with --max-steps");
    assert_contains(said, "followed before the refusal");
}
END_TEST

START_TEST(no_flag_is_advised_where_none_would_do)
{
    const char *said = refusal("E(runs(20))");

    assert_contains(said, "too many for any limit");
    ck_assert_ptr_null(strstr(said, "--max"));
    assert_contains(said = refusal("E(growing())"), "The variable 'n'");
    ck_assert_ptr_null(strstr(said, "--max"));
}
END_TEST

START_TEST(a_refusal_advises_only_what_may_help)
{
    const char *said = refusal("P(discards(shuffled(junzheng)) > 2)");

    assert_contains(said, "The variable 'hand'");
    assert_contains(said, "If any order will do there");
    assert_contains(said, "'simulate'");
    ck_assert_ptr_null(strstr(said, "bounds("));
    ck_assert_ptr_null(strstr(said, "P(x <= k)"));
}
END_TEST

void
add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_saving_is_needed_and_enough, 0, CX_COUNT(rows));
    tcase_add_test(tests, a_refusal_names_the_draw_and_the_line_that_split_its_cards);
    tcase_add_test(tests, a_refusal_advises_only_what_may_help);
    tcase_add_test(tests, no_flag_is_advised_where_none_would_do);
}
