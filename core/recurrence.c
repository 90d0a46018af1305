/* From a rational generating function to its recurrence and, by partial fractions, its formula. */
#include "core/recurrence.h"
#include "core/arithmetic.h"

#include <stdlib.h>

void
cx_recurrence_init(cx_recurrence *recurrence)
{
    *recurrence = (cx_recurrence){0};
    fmpz_poly_init(recurrence->numerator);
    fmpz_poly_factor_init(recurrence->denominator);
    fmpq_poly_init(recurrence->recurrence);
}

void
cx_recurrence_clear(cx_recurrence *recurrence)
{
    for (size_t i = 0; i < recurrence->part_count; i++) {
        fmpq_clear(recurrence->parts[i].root);
        fmpq_poly_clear(recurrence->parts[i].polynomial);
    }
    cx_free(recurrence->parts, NULL);
    fmpz_poly_clear(recurrence->numerator);
    fmpz_poly_factor_clear(recurrence->denominator);
    fmpq_poly_clear(recurrence->recurrence);
}

/* By degree, and then by the size of the roots, from the largest: 1 - 3x, 1 - 2x, 1 + 2x, 2 - x. */
static bool
comes_before(const fmpz_poly_t a, const fmpz_poly_t b)
{
    int order = (a->length > b->length) - (a->length < b->length);
    fmpz_t left, right;

    fmpz_init(left);
    fmpz_init(right);
    for (slong i = a->length - 1; order == 0 && i > 0; i--) {
        fmpz_mul(left, a->coeffs + i, b->coeffs);
        fmpz_mul(right, b->coeffs + i, a->coeffs);
        order = fmpz_cmpabs(right, left) != 0 ? fmpz_cmpabs(right, left) : fmpz_cmp(left, right);
    }
    fmpz_clear(left);
    fmpz_clear(right);
    return order < 0;
}

/* FLINT's versions differ in the order of the factors. */
static void
factor_in_order(fmpz_poly_factor_t res, const fmpz_poly_t poly)
{
    fmpz_poly_factor(res, poly);
    fmpz_abs(&res->c, &res->c);
    for (slong i = 0; i < res->num; i++) {
        if (fmpz_sgn(res->p[i].coeffs) < 0)
            fmpz_poly_neg(res->p + i, res->p + i);
        for (slong j = i; j > 0 && comes_before(res->p + j, res->p + j - 1); j--) {
            slong exponent = res->exp[j];

            fmpz_poly_swap(res->p + j, res->p + j - 1);
            res->exp[j] = res->exp[j - 1];
            res->exp[j - 1] = exponent;
        }
    }
}

/* Sets res to the first terms of poly((1 - u) / root) as a series in u, by Horner's rule. */
static cx_status
expand_at_pole(fmpq_poly_t res, const fmpz_poly_t poly, const fmpq_t root, slong length,
               cx_ctx *ctx)
{
    cx_status status = CX_OK;
    fmpq_poly_t x, constant;

    fmpq_poly_init(x);
    fmpq_poly_init(constant);
    fmpq_poly_set_coeff_si(x, 0, 1);
    fmpq_poly_set_coeff_si(x, 1, -1);
    fmpq_poly_scalar_div_fmpq(x, x, root);
    for (slong i = fmpz_poly_degree(poly); status == CX_OK && i >= 0; i--) {
        status = cx_series_mul(res, res, x, (ulong)length, ctx);
        fmpq_poly_set_fmpz(constant, poly->coeffs + i);
        fmpq_poly_add(res, res, constant);
    }
    fmpq_poly_clear(x);
    fmpq_poly_clear(constant);
    return status;
}

/* With u = 1 - root x, the function is (c0 + c1 u + ...) / u^multiplicity. Its part c / u^j has the
 * terms c C(i + j - 1, j - 1) root^i, where i = n - first. */
static cx_status
find_part(cx_exponential *part, const fmpz_poly_q_t function, slong multiplicity, slong first,
          cx_ctx *ctx)
{
    fmpq_poly_t top, bottom, factor;
    cx_status status;
    fmpq_t scale;

    fmpq_poly_init(top);
    fmpq_poly_init(bottom);
    fmpq_poly_init(factor);
    fmpq_init(scale);
    if ((status = expand_at_pole(top, function->num, part->root, multiplicity, ctx)) != CX_OK ||
        (status = expand_at_pole(bottom, function->den, part->root, 2 * multiplicity, ctx)) !=
            CX_OK)
        goto cleanup;
    fmpq_poly_shift_right(bottom, bottom, multiplicity);
    status = cx_series_div(top, top, bottom, (ulong)multiplicity, ctx);
    for (slong j = multiplicity; status == CX_OK && j > 0; j--) {
        fmpq_poly_set_si(factor, j - first);
        fmpq_poly_set_coeff_si(factor, 1, 1);
        fmpq_poly_scalar_div_si(factor, factor, j);
        status =
            cx_series_mul(part->polynomial, part->polynomial, factor, (ulong)multiplicity, ctx);
        fmpq_poly_get_coeff_fmpq(scale, top, multiplicity - j);
        fmpq_poly_set_fmpq(factor, scale);
        fmpq_poly_add(part->polynomial, part->polynomial, factor);
    }
    if (status != CX_OK ||
        (status = cx_rational_power(scale, part->root, (ulong)FLINT_ABS(first), ctx)) != CX_OK)
        goto cleanup;
    (first < 0 ? fmpq_poly_scalar_mul_fmpq : fmpq_poly_scalar_div_fmpq)(part->polynomial,
                                                                        part->polynomial, scale);
cleanup:
    fmpq_poly_clear(top);
    fmpq_poly_clear(bottom);
    fmpq_poly_clear(factor);
    fmpq_clear(scale);
    return status;
}

static cx_status
find_formula(cx_recurrence *res, const fmpz_poly_q_t function, cx_ctx *ctx)
{
    const fmpz_poly_factor_struct *factors = res->denominator;
    cx_status status = CX_OK;

    res->has_formula = factors->num == 0 || fmpz_poly_degree(factors->p + factors->num - 1) == 1;
    if (!res->has_formula)
        return CX_OK;
    if ((res->parts = cx_alloc((size_t)factors->num, sizeof *res->parts, ctx)) == NULL)
        return CX_ELIMIT;
    for (slong i = 0; status == CX_OK && i < factors->num; i++) {
        cx_exponential *part = &res->parts[res->part_count++];

        fmpq_init(part->root);
        fmpq_poly_init(part->polynomial);
        fmpq_set_fmpz_frac(part->root, factors->p[i].coeffs + 1, factors->p[i].coeffs);
        fmpq_neg(part->root, part->root);
        status = find_part(part, function, factors->exp[i], res->first, ctx);
    }
    return status;
}

cx_status
cx_recurrence_analyse(cx_recurrence *res, const fmpz_poly_q_t function, slong first, cx_ctx *ctx)
{
    uint64_t order = (uint64_t)fmpz_poly_degree(function->den);
    uint64_t bits = (uint64_t)FLINT_ABS(fmpz_poly_max_bits(function->den)) + order;
    cx_status status = cx_afford(bits, 4 * order * order, "the denominator to factor", ctx);

    if (status != CX_OK)
        return status;
    res->first = first;
    res->order = (slong)order;
    res->valid_from = first + cx_recurrence_complexity(function) - res->order;
    fmpz_poly_scalar_mul_si(res->numerator, function->num, fmpz_sgn(function->den->coeffs));
    factor_in_order(res->denominator, function->den);
    fmpq_poly_set_fmpz_poly(res->recurrence, function->den);
    fmpq_poly_scalar_div_fmpz(res->recurrence, res->recurrence, function->den->coeffs);
    fmpq_poly_neg(res->recurrence, res->recurrence);
    fmpq_poly_set_coeff_si(res->recurrence, 0, 0);
    return find_formula(res, function, ctx);
}
