#include "tests/support/command.h"

START_TEST(answers_agree_with_other_methods)
{
    run_result run = chengxiang("reproduce", SOURCE_DIR "/tests/model/data/mulligan.cx");

    assert_contains(assert_exit(run, 0).out, "14 claims");
}
END_TEST

static const char *const impossible[][2] = {
    {"mulligan_chance({1: 2, 0: 8}, {1: 3}, 1, replace_then_shuffle(3, 2))",
     "need has a card, or more copies"},
    {"mulligan_chance({1: 2, 0: 8}, [{1, 1}, {1}], [0, 1], replace_then_shuffle(3, 2))",
     "need has a card, or more copies"},
    {"mulligan_chance({1: 2, 0: 8}, {\"key\"}, 1, replace_then_shuffle(3, 2))", "need has a card"},
    {"mulligan_chance({1: 2, 0: 8}, 1, 1, replace_then_shuffle(3, 2))", "need must be a bag"},
    {"mulligan_chance({1: 2, 0: 8}, [{1}], [0, 1], replace_then_shuffle(3, 2))",
     "need and draws must list the same"},
    {"mulligan_chance({1: 2, 0: 8}, {1}, 8, replace_then_shuffle(3, 2))", "draws takes more cards"},
    {"mulligan_chance({1: 2, 0: 8}, {1}, -1, replace_then_shuffle(3, 2))", "draws must be"},
    {"mulligan_chance(10, {1}, 1, replace_then_shuffle(3, 2))", "deck must be a bag"},
    {"mulligan_chance({1: 2, 0: 8}, {1}, 1, 2)", "rule must be"},
    {"mulligan_chance({1: 2, 0: 8}, {1}, 0, london_mulligan(11, 1))",
     "rule deals a hand of more cards"},
    {"mulligan_chance({1: 4}, {1}, 0, replace_then_shuffle(3, 2))", "rule swaps more cards"},
    {"best_swap({1: 2, 0: 8}, {1: 3}, {1}, 1, replace_then_shuffle(3, 2))",
     "hand has a card, or more copies"},
    {"best_swap({1: 2, 0: 8}, {\"a\": 3}, {1}, 1, replace_then_shuffle(3, 2))", "hand has a card"},
    {"best_swap({1: 2, 0: 8}, {0: 2}, {1}, 1, replace_then_shuffle(3, 2))",
     "hand must have as many cards"},
    {"swap_chance({1: 2, 0: 8}, {0: 3}, {1}, {1}, 1, replace_then_shuffle(3, 2))",
     "swap must be a bag of cards from hand"},
    {"swap_chance({1: 2, 0: 8}, {0: 3}, {0: 3}, {1}, 1, replace_then_shuffle(3, 2))",
     "swap has more cards"},
    {"swap_chance({1: 2, 0: 8}, {0: 3}, {0}, {1}, 1, london_mulligan(3, 1))",
     "swap must be none or all"},
    {"replace_then_shuffle(3, 4)", "swaps must be from 0 to hand"},
    {"shuffle_then_replace(2.5, 1)", "hand must be"},
    {"london_mulligan(7, 8)", "mulligans must be"},
    {"fresh_hands([7, 6], [7, 7])", "kept has more cards"},
    {"fresh_hands([7, 6], [7])", "kept must be as long"},
    {"any_need([])", "needs must be"},
    {"kept_hand(shuffled({1: 2, 0: 8}), [1], [], 1, london_mulligan(3, 1))", "keep must list"},
};

START_TEST(an_impossible_request_names_its_argument)
{
    assert_refused(chengxiang("eval", impossible[_i][0]), 2, impossible[_i][1]);
}
END_TEST

void
add_tests(TCase *tests)
{
    tcase_add_test(tests, answers_agree_with_other_methods);
    tcase_add_loop_test(tests, an_impossible_request_names_its_argument, 0,
                        sizeof impossible / sizeof *impossible);
}
