#include "tests/support/command.h"

START_TEST(answers_agree_with_other_methods)
{
    run_result run = chengxiang("reproduce", SOURCE_DIR "/tests/model/data/gacha.cx");

    assert_contains(assert_exit(run, 0).out, "15 claims");
}
END_TEST

static const char *const impossible[][2] = {
    {"banner(1.2, 1)", "rates must be a chance"},
    {"banner([], 1)", "rates must be a chance"},
    {"banner(0.1, [1/2, 2])", "featured must be a chance"},
    {"soft_pity(-0.1, 73, 0.06)", "rate must be a chance"},
    {"soft_pity(0.006, 7.5, 0.06)", "after must be"},
    {"soft_pity(0.006, 73, 0)", "step must be"},
    {"hard_pity(6, 90)", "rates must be a chance"},
    {"hard_pity(0.006, 0)", "at must be"},
    {"collection(5, 48)", "rates must be a chance"},
    {"collection(0.05, 0)", "kinds must be"},
    {"collection(1, [1/2, 0])", "kinds must be"},
    {"collection(1, [2/3, 2/3])", "kinds has chances that add up to more than 1"},
    {"with_exchange(banner(0.1, 1), 0, false)", "cost must be"},
    {"with_exchange(banner(0.1, 1), 10, \"yes\")", "hoard must be"},
    {"with_batches(banner(0.1, 1), 0)", "size must be"},
    {"with_progress(banner(hard_pity(0.1, 10), 1), 10, 0)", "pulls is past"},
    {"with_progress(banner(0.1, [1/2, 1]), 0, 2)", "misses is past"},
    {"pulls_for(collection(1, 6), 7)", "items is more than the kinds"},
    {"pulls_for(banner(0.1, 1), -1)", "items must be"},
    {"pulls_for(banner(0, 1), 1)", "pool may never give an item"},
    {"pulls_for(0.1, 1)", "pool must come from"},
    {"items_from(banner(0.1, 1), 1/2)", "pulls must be"},
    {"items_from(with_batches(banner(0.1, 1), 10), 25)", "pulls must be a whole number of"},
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
