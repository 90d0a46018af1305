/* Counts, volumes and Ehrhart functions. Each is the product of the factors' own. */
#include "polytope/polytope.h"
#include "polytope/solve.h"

/* Whether some factor has no lattice point in its whole affine hull at this dilate. */
static bool
misses_lattice(const cx_polytope *polytope, const fmpz_t t)
{
    for (slong i = 0; i < polytope->factor_count; i++)
        if (!fmpz_divisible(t, cx_body_stride(&polytope->factors[i].body)))
            return true;
    return false;
}

static cx_status
check_period(cx_polytope *polytope, cx_ctx *ctx)
{
    slong dimension = 0;
    cx_status status = cx_polytope_dimension(&dimension, polytope, ctx);
    fmpz_t denominator;

    fmpz_init(denominator);
    if (status == CX_OK && (status = cx_polytope_denominator(denominator, polytope, ctx)) == CX_OK)
        status = cx_check_period(denominator, dimension, ctx);
    fmpz_clear(denominator);
    return status;
}

static cx_status
multiply_by_body(cx_quasi *product, unsigned *used, const cx_body *body, cx_question question,
                 const fmpz_t t, unsigned methods, cx_ctx *ctx)
{
    const fmpz one = 1, *stride = cx_body_stride(body);
    cx_quasi own = {0};
    cx_status status;
    fmpz_t scaled;

    fmpz_init(scaled);
    if (t != NULL)
        fmpz_divexact(scaled, t, stride);
    status = cx_solve(&own, used, body, question, scaled, methods, ctx);
    if (status == CX_OK && question == CX_ASK_VOLUME) {
        fmpz_pow_ui(scaled, stride, body->dimension);
        fmpq_poly_scalar_div_fmpz(own.parts, own.parts, scaled);
    }
    if (status == CX_OK)
        status = cx_quasi_multiply(product, &own, question == CX_ASK_FUNCTION ? stride : &one, ctx);
    cx_quasi_clear(&own, ctx);
    fmpz_clear(scaled);
    return status;
}

/* t is NULL for the questions that have no dilate. */
static cx_status
ask(cx_quasi *res, unsigned *used, cx_polytope *polytope, cx_question question, const fmpz_t t,
    unsigned methods, cx_ctx *ctx)
{
    cx_status status = cx_polytope_describe(polytope, ctx);
    unsigned answered = 0;

    if (status != CX_OK || (status = cx_quasi_reset(res, 1, ctx)) != CX_OK)
        return status;
    if (polytope->shape != CX_SHAPE_EMPTY && (t == NULL || !misses_lattice(polytope, t))) {
        fmpq_poly_one(res->parts);
        if (question == CX_ASK_FUNCTION)
            status = check_period(polytope, ctx);
        for (slong i = 0; status == CX_OK && i < polytope->factor_count; i++)
            status = multiply_by_body(res, &answered, &polytope->factors[i].body, question, t,
                                      methods, ctx);
    } else {
        answered = cx_allowed_methods(question, methods);
        answered &= -answered;
    }
    if (status == CX_OK && used != NULL)
        *used = answered;
    return status;
}

static cx_status
ask_number(fmpq_t res, unsigned *used, cx_polytope *polytope, cx_question question, const fmpz_t t,
           unsigned methods, cx_ctx *ctx)
{
    const uint64_t memory = cx_polytope_enter(ctx);
    cx_quasi answer = {0};
    cx_status status = ask(&answer, used, polytope, question, t, methods, ctx);

    if (status == CX_OK)
        fmpq_poly_get_coeff_fmpq(res, answer.parts, 0);
    cx_quasi_clear(&answer, ctx);
    return cx_polytope_leave(status, memory, ctx);
}

static cx_status
ask_integer(fmpz_t res, unsigned *used, cx_polytope *polytope, cx_question question, const fmpz_t t,
            unsigned methods, cx_ctx *ctx)
{
    cx_status status;
    fmpq_t number;

    fmpq_init(number);
    if ((status = ask_number(number, used, polytope, question, t, methods, ctx)) == CX_OK)
        fmpz_swap(res, fmpq_numref(number));
    fmpq_clear(number);
    return status;
}

cx_status
cx_polytope_volume(fmpq_t res, unsigned *used, cx_polytope *polytope, unsigned methods, cx_ctx *ctx)
{
    return ask_number(res, used, polytope, CX_ASK_VOLUME, NULL, methods, ctx);
}

cx_status
cx_polytope_count(fmpz_t res, unsigned *used, cx_polytope *polytope, const fmpz_t t,
                  unsigned methods, cx_ctx *ctx)
{
    if (fmpz_sgn(t) < 0)
        return cx_fail(ctx, CX_EDOMAIN, "a dilation must not be negative");
    return ask_integer(res, used, polytope, CX_ASK_COUNT, t, methods, ctx);
}

cx_status
cx_polytope_ehrhart_at(fmpz_t res, unsigned *used, cx_polytope *polytope, const fmpz_t t,
                       unsigned methods, cx_ctx *ctx)
{
    return ask_integer(res, used, polytope, CX_ASK_VALUE, t, methods, ctx);
}

cx_status
cx_polytope_ehrhart(fmpq_mat_t res, unsigned *used, cx_polytope *polytope, unsigned methods,
                    cx_ctx *ctx)
{
    const uint64_t memory = cx_polytope_enter(ctx);
    cx_quasi function = {0};
    cx_status status = ask(&function, used, polytope, CX_ASK_FUNCTION, NULL, methods, ctx);

    if (status == CX_OK) {
        /* The constituent for residue 0 has the full degree. */
        const slong length = FLINT_MAX(fmpq_poly_length(function.parts), 1);

        fmpq_mat_clear(res);
        fmpq_mat_init(res, function.period, length);
        for (slong i = 0; i < function.period; i++)
            for (slong j = 0; j < length; j++)
                fmpq_poly_get_coeff_fmpq(fmpq_mat_entry(res, i, j), function.parts + i, j);
    }
    cx_quasi_clear(&function, ctx);
    return cx_polytope_leave(status, memory, ctx);
}
