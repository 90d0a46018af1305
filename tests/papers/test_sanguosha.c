#include "tests/papers/reference.h"

START_TEST(claims_have_the_reference_values_and_verdicts)
{
    json_t *claims = reproduce_claims("sanguosha");
    size_t further = assert_reference_claims(claims, "sanguosha-further.tsv");

    ck_assert_uint_eq(assert_reference_claims(claims, "sanguosha.tsv"), 97);
    ck_assert_uint_eq(json_array_size(claims), 97 + further);
    ck_assert_uint_eq(count_status(claims, "erratum"), 11);
    ck_assert_uint_ge(10 * count_derived_twice(claims), 9 * json_array_size(claims));
    json_decref(claims);
}
END_TEST

static const struct {
    const char *id, *side, *method;
} derivations[] = {
    {"chengxiang_k3", "value", "enumeration"},
    {"chengxiang_k1", "value", "Ehrhart"},
    {"chengxiang_k1", "check", "draws"},
    {"chengxiang_p4_points", "value", "enumeration"},
    {"chengxiang_p4_points", "check", "Ehrhart"},
    {"chengxiang_6_pmf", "value", "cones"},
    {"chengxiang_6_pmf", "check", "draws"},
    {"luanji_mean", "value", "series"},
    {"luanji_mean", "check", "draws"},
    {"shelie_pmf", "value", "formula"},
    {"shelie_pmf", "check", "draws"},
    {"ziyuan_count", "value", "subset"},
    {"ziyuan_count", "check", "draws"},
};

static bool
ran(const json_t *claim, const char *side, const char *method)
{
    const json_t *methods = json_object_get(json_object_get(claim, "methods"), side);

    for (size_t i = 0; i < json_array_size(methods); i++) {
        if (strcmp(json_string_value(json_array_get(methods, i)), method) == 0)
            return true;
    }
    return false;
}

START_TEST(the_two_sides_run_different_methods)
{
    json_t *claims = reproduce_claims("sanguosha");

    for (size_t i = 0; i < sizeof derivations / sizeof *derivations; i++)
        ck_assert_msg(
            ran(find_claim(claims, derivations[i].id), derivations[i].side, derivations[i].method),
            "%s: no %s in its %s", derivations[i].id, derivations[i].method, derivations[i].side);
    for (size_t i = 0; i < json_array_size(claims); i++) {
        const json_t *claim = json_array_get(claims, i);

        ck_assert_msg(!ran(claim, "value", "draws"), "%s draws in its value",
                      json_string_value(json_object_get(claim, "id")));
    }
    json_decref(claims);
}
END_TEST

/* Nineteen figures, of which one also shows the curve as it was printed. */
START_TEST(figures_have_the_reference_data)
{
    ck_assert_uint_eq(assert_reference_figures("sanguosha", "sanguosha-figures.tsv"), 20);
}
END_TEST

static const struct {
    const char *file, *edit, *id;
} faults[] = {
    {"shelie.cx", "s/about 3.0508/about 3.0507/", "shelie_mean"},
    {"tianbian.cx", "/erratum/d", "tianbian_win"},
    {"ganglie.cx", "s|printed 3/4|&; erratum \"No.\"|", "ganglie_success"},
    {"tuntian.cx", "s/fields < 3/fields < 2/", "tuntian_mean"},
};

START_TEST(a_fault_in_the_paper_fails_the_report)
{
    run_result run = run_shell("cp '%s/papers/sanguosha'/*.cx . && sed '%s' %s > edited.cx && "
                               "chengxiang reproduce edited.cx --format json",
                               SOURCE_DIR, faults[_i].edit, faults[_i].file);
    json_t *report = json_loads(assert_exit(run, 1).out, 0, NULL);
    const json_t *claim = find_claim(json_object_get(report, "claims"), faults[_i].id);

    ck_assert_str_eq(json_string_value(json_object_get(claim, "status")), "failed");
    json_decref(report);
}
END_TEST

void
add_tests(TCase *tests)
{
    tcase_add_test(tests, claims_have_the_reference_values_and_verdicts);
    tcase_add_test(tests, the_two_sides_run_different_methods);
    tcase_add_test(tests, figures_have_the_reference_data);
    tcase_add_loop_test(tests, a_fault_in_the_paper_fails_the_report, 0,
                        sizeof faults / sizeof *faults);
}
