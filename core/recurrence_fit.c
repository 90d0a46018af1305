/* Berlekamp and Massey's algorithm runs modulo primes, where the numbers cannot swell. The rational
 * recurrence is reconstructed from those images, and kept only once it gives every term exactly. */
#include "core/recurrence.h"
#include "core/arithmetic.h"

#include <flint/fmpz_vec.h>
#include <flint/nmod.h>
#include <flint/nmod_poly.h>
#include <flint/ulong_extras.h>

typedef struct {
    const fmpq *terms;
    size_t count;
    uint64_t steps;     /* to find one image */
    slong longest;      /* recurrence that leaves the spare terms */
    fmpz_poly_t images; /* of the characteristic polynomial, combined */
    fmpz_t modulus;
} fitting;

slong
cx_recurrence_complexity(const fmpz_poly_q_t function)
{
    return FLINT_MAX(fmpz_poly_length(function->num), fmpz_poly_degree(function->den));
}

static bool
add_residues(nmod_berlekamp_massey_t solver, const fitting *fit, ulong prime)
{
    for (size_t i = 0; i < fit->count; i++) {
        ulong bottom = fmpz_fdiv_ui(fmpq_denref(fit->terms + i), prime);

        if (bottom == 0)
            return false;
        nmod_berlekamp_massey_add_point(
            solver,
            nmod_div(fmpz_fdiv_ui(fmpq_numref(fit->terms + i), prime), bottom, solver->V1->mod));
    }
    return true;
}

/* A prime that shortens the recurrence is passed over. Returns false if there is no recurrence. */
static bool
add_image(fitting *fit, ulong prime)
{
    nmod_berlekamp_massey_t solver;
    bool possible = true;
    nmod_poly_t image;

    nmod_berlekamp_massey_init(solver, prime);
    nmod_poly_init(image, prime);
    if (add_residues(solver, fit, prime)) {
        nmod_berlekamp_massey_reduce(solver);
        nmod_poly_make_monic(image, nmod_berlekamp_massey_V_poly(solver));
        possible =
            nmod_poly_degree(nmod_berlekamp_massey_R_poly(solver)) < nmod_poly_degree(image) &&
            nmod_poly_degree(image) <= fit->longest;
        if (nmod_poly_length(image) > fmpz_poly_length(fit->images)) {
            fmpz_poly_set_nmod_poly_unsigned(fit->images, image);
            fmpz_set_ui(fit->modulus, prime);
        } else if (nmod_poly_length(image) == fmpz_poly_length(fit->images)) {
            fmpz_poly_CRT_ui(fit->images, fit->images, fit->modulus, image, 0);
            fmpz_mul_ui(fit->modulus, fit->modulus, prime);
        }
    }
    nmod_berlekamp_massey_clear(solver);
    nmod_poly_clear(image);
    return possible;
}

/* Sets res to the images' reversal, if they are those of short fractions. */
static bool
reconstruct(fmpq_poly_t res, const fitting *fit)
{
    slong degree = fmpz_poly_degree(fit->images);
    bool found = degree >= 0;
    fmpq_t coefficient;

    fmpq_init(coefficient);
    fmpq_poly_zero(res);
    for (slong i = 0; found && i <= degree; i++) {
        found = fmpq_reconstruct_fmpz(coefficient, fit->images->coeffs + i, fit->modulus) != 0 &&
                2 * fmpq_height_bits(coefficient) + FLINT_BITS / 2 < fmpz_bits(fit->modulus);
        if (found)
            fmpq_poly_set_coeff_fmpq(res, degree - i, coefficient);
    }
    fmpq_clear(coefficient);
    return found;
}

/* Sets numerator to the series of the terms times the denominator, scaled to integers. The
 * recurrence holds if that product ends within the complexity. */
static cx_status
multiply_terms(fmpq_poly_t numerator, bool *holds, const fmpq_poly_t denominator,
               const fitting *fit, cx_ctx *ctx)
{
    slong length = fmpq_poly_length(denominator);
    cx_status status = CX_OK;
    fmpq_t sum, term;

    fmpq_init(sum);
    fmpq_init(term);
    fmpq_poly_zero(numerator);
    *holds = true;
    for (slong n = 0; status == CX_OK && *holds && n < (slong)fit->count; n++) {
        uint64_t bits = fmpq_height_bits(fit->terms + n) + fmpz_bits(fit->modulus);
        uint64_t steps =
            20 + cx_product_steps(bits, fmpz_bits(fit->modulus)) +
            CX_GCD_PRODUCTS * cx_product_steps(bits, fmpz_bits(fmpq_denref(fit->terms + n)));

        status = cx_charge(cx_saturating_mul((uint64_t)length, steps), ctx);
        fmpq_zero(sum);
        for (slong i = 0; status == CX_OK && i < length && i <= n; i++) {
            fmpq_mul_fmpz(term, fit->terms + n - i, fmpq_poly_numref(denominator) + i);
            fmpq_add(sum, sum, term);
        }
        if (n < fmpz_poly_degree(fit->images))
            fmpq_poly_set_coeff_fmpq(numerator, n, sum);
        else
            *holds = fmpq_is_zero(sum);
    }
    fmpq_clear(sum);
    fmpq_clear(term);
    return status;
}

static cx_status
try_images(fmpz_poly_q_t res, bool *found, const fitting *fit, cx_ctx *ctx)
{
    uint64_t products = (uint64_t)fmpz_poly_length(fit->images) * CX_GCD_PRODUCTS;
    cx_status status = cx_afford(fmpz_bits(fit->modulus), products, "the recurrence", ctx);
    fmpq_poly_t numerator, denominator;

    fmpq_poly_init(numerator);
    fmpq_poly_init(denominator);
    if (status == CX_OK && reconstruct(denominator, fit))
        status = multiply_terms(numerator, found, denominator, fit, ctx);
    if (status == CX_OK && *found) {
        fmpq_poly_get_numerator(res->num, numerator);
        fmpq_poly_get_numerator(res->den, denominator);
        fmpz_poly_scalar_mul_fmpz(res->den, res->den, fmpq_poly_denref(numerator));
        fmpz_poly_q_canonicalise(res);
    }
    fmpq_poly_clear(numerator);
    fmpq_poly_clear(denominator);
    return status;
}

cx_status
cx_fit_recurrence(fmpz_poly_q_t res, const fmpq *terms, size_t count, size_t spare, cx_ctx *ctx)
{
    fitting fit = {terms, count, .longest = count < spare ? -1 : (slong)(count - spare) / 2};
    ulong prime = UWORD(0x3243f6a8885a308d); /* far from any prime that a user's sequence favours */
    cx_status status = CX_OK;
    bool found = false;

    fmpz_poly_init(fit.images);
    fmpz_init(fit.modulus);
    for (size_t i = 0; i < count; i++)
        fit.steps += 1000 + fmpq_height_bits(terms + i) / FLINT_BITS;
    cx_enter(ctx);
    for (ulong primes = 1; status == CX_OK && !found; primes++) {
        prime = n_nextprime(prime, 1);
        if ((status = cx_charge(fit.steps + count * primes, ctx)) != CX_OK)
            break;
        if (!add_image(&fit, prime))
            status = cx_fail(ctx, CX_EUNSOLVED,
                             "no linear recurrence with constant coefficients fits these %zu terms "
                             "with %zu to spare; an order of k needs 2k + %zu terms",
                             count, spare, spare);
        else if ((primes & (primes - 1)) == 0)
            status = try_images(res, &found, &fit, ctx);
    }
    fmpz_poly_clear(fit.images);
    fmpz_clear(fit.modulus);
    return cx_leave(status, ctx);
}
