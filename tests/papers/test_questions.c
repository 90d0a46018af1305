/* Players' questions, written in data/questions.cx, against answers that were found elsewhere. */
#include "tests/support/command.h"

static const char questions[] = SOURCE_DIR "/tests/papers/data/questions.cx";

/* A decimal answer has 15 significant digits. */
static const struct {
    const char *question, *answer;
} cases[] = {
    {"round(staged_budget, 15)", "0.532182483612271"},
    {"over_100_percent", "1"},
    {"round(large_deck, 15)", "0.577143550444504"},
    {"impossible_terms", "433/437"},
    {"expected_turn", "54686363/4896882"},
    {"reshuffle_rate", "1/14"},
    {"round(serum_powder, 15)", "0.941681291933579"},
    {"all_four_suits", "4829/630"},
    {"clamped_roll", "25/6"},
    {"round(genshin_5star_mean, 13)", "62.2973320396310"},
    {"hearthstone_turn1_first", "323/783"},
    {"four_of_london", "81558640188910442819820714267767578/83921658208081834633758806112845703"},
    {"karsten_t2_c2", "703172375694826988844/756945029723930589925"},
};

START_TEST(a_question_gets_its_answer)
{
    const char *difference = format_text("%s - %s", cases[_i].question, cases[_i].answer);
    run_result run = assert_exit(chengxiang("eval", "-f", questions, difference), 0);

    ck_assert_msg(strcmp(run.out, "0\n") == 0, "%s is %s", difference, run.out);
}
END_TEST

START_TEST(drawing_past_the_last_card_is_refused)
{
    assert_refused(chengxiang("eval", "P(\"wanted\" in draw(shuffled({\"wanted\"}), 2))"), 2,
                   "pile");
}
END_TEST

void
add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_question_gets_its_answer, 0, sizeof cases / sizeof *cases);
    tcase_add_test(tests, drawing_past_the_last_card_is_refused);
}
