#include "tests/papers/reference.h"

START_TEST(claims_match_the_reference)
{
    json_t *claims = reproduce_claims("wuxingshi");

    ck_assert_uint_eq(assert_reference_claims(claims, "wuxingshi.tsv"), 48);
    ck_assert_uint_eq(count_status(claims, "erratum"), 3);
    ck_assert_uint_eq(count_derived_twice(claims), json_array_size(claims));
    json_decref(claims);
}
END_TEST

/* Gen fails unless each cell's two derivations agree; the rows then hold some against a third. */
START_TEST(curves_match_their_formulas)
{
    ck_assert_uint_eq(assert_reference_figures("wuxingshi", "wuxingshi-figures.tsv"), 4);
}
END_TEST

void
add_tests(TCase *tests)
{
    tcase_add_test(tests, claims_match_the_reference);
    tcase_add_test(tests, curves_match_their_formulas);
}
