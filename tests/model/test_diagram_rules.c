/* Programs on which a rule of the decision diagrams would go wrong without one of its conditions.
 */
#include "model/program.h"
#include "tests/model/language.h"
#include "tests/support/command.h"

/* Each row's program is the body of main, and its answer is a condition. */
static const answer_row answers[] = {
    /* {1, 2} passes 1, 2 and 3 in turn, and {1, 1} passes 1 and 2. */
    {"P(main() == 4) == 2/9 and P(main() == 3) == 1/9",
     "t = 1; for s in sub_bags(draw(endless(1..3), 2)) { if sum(s) == t { t += 1 } }; return t"},
    /* The round of the empty sub-bag lets all others pass. */
    {"E(main()) == 7/2", "p = shuffled(1..6); n = 0; for s in sub_bags(draw(endless(1..2), 2)) {"
                         "if len(s) == 0 or len(p) < 6 { n += 1; draw(p) } }; return n"},
    {"P(main() == 1) == binomial_pmf(3, 1/2, 1)",
     "rows = [[], []]; for x in draw(endless(1..4), 3) { rows[x % 2] += [x] }\n"
     "return len(rows[0])"},
    {"E(main()) == 1 + 2 * 2",
     "rows = [[1], [2]]; for x in draw(endless(1..3), 2) { rows[0] += [x] }; return sum(rows[0])"},
    /* One of two dice is a die. */
    {"E(main()) == 4 and Var(main()) == 2 * 2/3",
     "e = endless(1..3); x = draw(e); p = shuffled(draw(e, 2)); return x + draw(p)"},
    {"E(main()) == (6 + 3) / 2", "p = shuffled(1..6); x = uniform(0..1); n = 0\n"
                                 "for i in 1..3 { if x == 1 { n += draw(p) } }; return len(p)"},
    {"E(main()) == 1", "p = shuffled(1..3); return BROKEN if draw(p) == draw(p) else 1"},
    /* The birthday problem, and the same where the last card is read. */
    {"P(main() > 23) == falling(365, 23) / 365^23",
     "seen = {}; loop { d = uniform(1..365); if d in seen { return len(seen) + 1 }; seen += {d} }"},
    {"P(main() == 1) == 1/3",
     "p = shuffled({r: 2 for r in 1..3}); xs = []\n"
     "while len(distinct(xs)) == len(xs) { xs += [draw(p)] }\nreturn xs[0]"},
    {"Var(main()) == 300 * 35/12 + 4 * 200 * 2/3 and E(main()) == 300 * 7/2 - 2 * 200 * 2 + 5",
     "return sum(draw(endless(1..6), 300)) - 2 * sum(draw(endless(1..3), 200)) + 5"},
    {"P(main() == 57) == binomial_pmf(300, 1/6, 57)", "return count(draw(endless(1..6), 300), 6)"},
    /* The copies of one item hold cards of one class, which need not be the same cards. */
    {"P(main()) == 2/3", "p = endless(CARDS); xs = [{draw(p)} for i in 1..2]\n"
                         "return any(a != b for a in xs for b in xs)"},
    {"P(main()) == 1", "xs = [s for s in sub_bags(draw(shuffled(CARDS), 2), 1)]\n"
                       "return any(len(intersection(a, b)) == 0 for a in xs for b in xs)"},
    {"P(main()) == 1", "xs = sub_bags(draw(shuffled(CARDS), 2), 1)\n"
                       "return len(xs) > 0 and any(a != b for a in xs for b in xs)"},
    {"P(main()) == 1", "h = draw(shuffled(CARDS), 2); xs = [h - s for s in sub_bags(h, 1)]\n"
                       "return any(len(a - b) > 0 for a in xs for b in xs)"},
    {"E(main()) == 2 * 3/2", "k = uniform(1..2); xs = [{c: k} for c in draw(shuffled(CARDS), 2)]\n"
                             "return sum(len(a - b) for a in xs for b in xs)"},
    /* The last card is as likely to be any rank. */
    {"E(main()) == 2",
     "p = shuffled({r: 4 for r in 1..3}); h = {}\n"
     "for i in 1..7 { i = draw(p); h += {i}; if count(h, i) == 4 { break } }\nreturn i"},
    /* After a 2, the next round has one outcome, and so is no draw. */
    {"E(main()) == 1/2 + 2/2",
     "h = {}; k = 1\n"
     "loop { c = uniform(1..2) * k; if c == 0 { break }; h += {c}\n"
     "if count(h, c) == 2 { break }; if c == 2 { k = 0 } }\nreturn len(h)"},
    /* No path reaches the first draw of the text. */
    {"E(main()) == 1/4 + 3/4 * (3 + 5/2)",
     "p = endless(1..4); h = {}; done = false\n"
     "loop { if done { h += {draw(p)} }; c = draw(p); h += {c}\n"
     "if c == 1 or len(h) == 2 { done = true; break } }\nreturn sum(h)"},
    /* Each round adds to the greatest member alone. */
    {"E(main()) == 4", "s = {0}\n"
                       "for x in draw(endless(1..3), 3) { b = 0; for a in s { for b in [a] { } }\n"
                       "s = distinct(s + {b + x}) }\nreturn len(s)"},
    /* No card goes from {2, 2}, {4, 4}, {2, 5}, {4, 3} and {4, 5}. */
    {"P(main() == 2) == 8/25",
     "h = draw(endless(1..5), 2); k = count(h, 2) + count(h, 4)\n"
     "return len(h - lowest({4 if x == 2 else 2 if x == 4 else x for x in h}, 1)) + 0 * k"},
    /* No card goes from {1, 1} and {1, 3}. */
    {"P(main() == 2) == 3/9", "h = draw(endless(1..3), 2); k = count(h, 2)\n"
                              "return len(h - {max([x, 2]) for x in lowest(h, 1)}) + 0 * k"},
};

static const error_row errors[] = {
    {CX_EDOMAIN, "division by zero", "return BROKEN if uniform(1..3) == 3 else 1"},
    /* With x = 1, the 2 may come before the 1 that drops the play. */
    {CX_EDOMAIN, "division by zero",
     "x = uniform(0..1); p = shuffled({1, 2}); return [risky(draw(p), x) for i in 1..2]"},
    {CX_EDOMAIN, "cannot compare", "return \"s\" in subset_sums(draw(endless(1..3), 2))"},
    /* Three cards may show no pair. */
    {CX_EDOMAIN, "the pile is empty",
     "p = shuffled({1, 1, 2, 3}); draw(p); seen = {}\n"
     "while len(distinct(seen)) == len(seen) { seen += {draw(p)} }\nreturn len(seen)"},
    {CX_EDOMAIN, "cannot compare",
     "s = {0}; for x in draw(endless(1..4), 3) { t = {\"a\" if a > 3 else a for a in s}\n"
     "s = distinct(s + {a + x for a in s}) }\nreturn 5 in s"},
    {CX_ELIMIT, "nesting",
     "x = [draw(endless(1..2), 2)]; for i in 1..150000 { x = [x] }; return x"},
    {CX_EDOMAIN, "a pile cannot be stored", "return len({endless(1..2): 0, uniform(0..1)})"},
    {CX_EDOMAIN, "a pile cannot be stored",
     "p = endless(1..2); return len({p: 0 for x in draw(p, 2)})"},
};

static cx_status
evaluate(cx_value **res, const char *body, const char *expression)
{
    static const char helpers[] =
        "BROKEN = 1 / 0\n"
        "CARDS = {card(rank: rank) for rank in 1..3}\n"
        "def risky(c, x) { observe c != 1 or x == 0; return 1 / (c - 2 * x) }\n";
    cx_program *program = NULL;
    cx_status status;

    assert_ok(cx_program_parse(&program, "row.cx",
                               format_text("def main() { %s }\n%s", body, helpers), test_ctx));
    program->machine.store.without = CX_SAVING_STATES_FIRST;
    status = cx_eval(res, program, expression, test_ctx);
    cx_program_free(program);
    return status;
}

START_TEST(the_answer_is_right)
{
    cx_value *truth = NULL;

    assert_ok(evaluate(&truth, answers[_i].program, answers[_i].answer));
    ck_assert_msg(truth->boolean, "not %s in: %s", answers[_i].answer, answers[_i].program);
    cx_value_free(truth);
}
END_TEST

START_TEST(the_error_is_raised)
{
    cx_value *value = NULL;

    assert_fails(evaluate(&value, errors[_i].program, "main()"), errors[_i].status,
                 errors[_i].message);
}
END_TEST

void
add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, the_answer_is_right, 0, CX_COUNT(answers));
    tcase_add_loop_test(tests, the_error_is_raised, 0, CX_COUNT(errors));
}
