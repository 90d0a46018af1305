#include "core/recurrence.h"
#include "tests/support/suite.h"

#include <flint/fmpq_vec.h>

enum { TERMS = 60, SPARE = 3 };

static fmpq *terms;
static fmpz_poly_q_t function;
static cx_recurrence found;

static void
start(void)
{
    terms = _fmpq_vec_init(TERMS);
    fmpz_poly_q_init(function);
    cx_recurrence_init(&found);
}

static void
finish(void)
{
    _fmpq_vec_clear(terms, TERMS);
    fmpz_poly_q_clear(function);
    cx_recurrence_clear(&found);
}

static void
add_part(fmpq_t sum, const fmpq_poly_t polynomial, const fmpq_t root, fmpz n)
{
    fmpq_t value, power;

    fmpq_init(value);
    fmpq_init(power);
    fmpq_poly_evaluate_fmpz(value, polynomial, &n);
    fmpq_pow_si(power, root, n);
    fmpq_addmul(sum, value, power);
    fmpq_clear(value);
    fmpq_clear(power);
}

/* The terms are made of known parts, and then the first few are spoiled. */
START_TEST(planted_formulas_are_recovered)
{
    static const fmpq roots[] = {{WORD(1) << 50, 3}, {5, 1}, {-5, 1}, {1, 1}, {-2, 3}, {1, 2}};
    uint64_t seed = (uint64_t)_i;
    slong first = (slong)random_below(&seed, 11) - 5, spoiled = (slong)random_below(&seed, 4),
          order = 0;
    fmpq_poly_t planted[CX_COUNT(roots)];
    size_t part = 0;

    for (size_t i = 0; i < CX_COUNT(roots); i++) {
        fmpq_poly_init(planted[i]);
        for (slong j = (slong)random_below(&seed, 4); j-- > 0;)
            fmpq_poly_set_coeff_si(planted[i], j, (slong)random_below(&seed, 19) - 9);
        fmpq_poly_scalar_div_ui(planted[i], planted[i], 1 + random_below(&seed, 6));
        order += fmpq_poly_length(planted[i]);
        for (slong k = 0; k < TERMS; k++)
            add_part(&terms[k], planted[i], &roots[i], first + k);
    }
    if (spoiled > 0)
        fmpq_add_si(&terms[spoiled - 1], &terms[spoiled - 1], 1);
    assert_ok(cx_fit_recurrence(function, terms, TERMS, SPARE, test_ctx));
    assert_ok(cx_recurrence_analyse(&found, function, first, test_ctx));
    ck_assert_int_eq(found.order, order);
    ck_assert_int_eq(found.valid_from, first + spoiled);
    ck_assert(found.has_formula);
    for (size_t i = 0; i < CX_COUNT(roots); i++) {
        if (!fmpq_poly_is_zero(planted[i])) {
            ck_assert(fmpq_equal(found.parts[part].root, &roots[i]));
            ck_assert(fmpq_poly_equal(found.parts[part++].polynomial, planted[i]));
        }
        fmpq_poly_clear(planted[i]);
    }
    ck_assert_uint_eq(found.part_count, part);
}
END_TEST

START_TEST(a_fit_needs_its_spare_terms)
{
    for (ulong n = 0; n < TERMS; n++)
        fmpz_fib_ui(fmpq_numref(&terms[n]), n);
    assert_fails(cx_fit_recurrence(function, terms, 4 + SPARE - 1, SPARE, test_ctx), CX_EUNSOLVED,
                 "these 6 terms");
    assert_ok(cx_fit_recurrence(function, terms, 4 + SPARE, SPARE, test_ctx));
    assert_ok(cx_recurrence_analyse(&found, function, 0, test_ctx));
    ck_assert_int_eq(found.order, 2);
    ck_assert(!found.has_formula);
}
END_TEST

START_TEST(one_late_change_is_declined)
{
    assert_ok(cx_fit_recurrence(function, terms, TERMS, SPARE, test_ctx));
    ck_assert(fmpz_poly_q_is_zero(function));
    for (slong n = 0; n < TERMS; n++)
        fmpq_set_si(&terms[n], _i * n + (n == TERMS - 1), 1);
    assert_fails(cx_fit_recurrence(function, terms, TERMS, SPARE, test_ctx), CX_EUNSOLVED,
                 "no linear recurrence");
}
END_TEST

void
add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, start, finish);
    tcase_add_loop_test(tests, planted_formulas_are_recovered, 0, 30);
    tcase_add_test(tests, a_fit_needs_its_spare_terms);
    tcase_add_loop_test(tests, one_late_change_is_declined, 0, 2);
}
