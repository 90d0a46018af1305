#include "polytope/cones/todd.h"

#include <string.h>

void
cx_todd_init(cx_todd *todd, cx_field field, slong dimension, ulong *storage)
{
    ulong **arrays[CX_TODD_ARRAYS] = {&todd->reciprocals, &todd->inverse_factorials,
                                      &todd->logarithm,   &todd->weights,
                                      &todd->series,      &todd->moments,
                                      &todd->scratch};
    ulong *sinh, factorial = field.one;

    *todd = (cx_todd){.field = field, .dimension = dimension};
    for (slong i = 0; i < CX_TODD_ARRAYS; i++)
        *arrays[i] = storage + i * (dimension + 1);
    sinh = todd->scratch;
    todd->inverse_factorials[0] = field.one;
    for (fmpz n = 1; n <= dimension + 1; n++) {
        const ulong reciprocal = cx_field_invert(&field, cx_field_element(&field, &n));

        factorial = cx_field_mul(&field, factorial, reciprocal);
        if (n % 2 == 1)
            sinh[n / 2] = factorial;
        if (n <= dimension) {
            todd->reciprocals[n] = reciprocal;
            todd->inverse_factorials[n] = factorial;
        }
    }
    /* For f = sinh(y) / y as a series in y^2, and g = -log f, f g' = -f'. */
    for (fmpz n = 1; 2 * n <= dimension; n++) {
        ulong sum = cx_field_dot(&field, todd->logarithm + 1, sinh + n - 1, -1, n - 1);

        sum =
            cx_field_add(&field, sum, cx_field_mul(&field, sinh[n], cx_field_element(&field, &n)));
        todd->logarithm[n] = cx_field_sub(&field, 0, sum);
    }
}

/* The product is the exponential of a series whose coefficients are power sums of the b. */
void
cx_todd_set_edges(cx_todd *todd, const fmpz *rates, const int32_t *moduli)
{
    const cx_field field = todd->field;
    const slong d = todd->dimension, half = d / 2;
    ulong *squares = todd->scratch, *powers = todd->moments, *exponent = todd->series + half;
    ulong sum = 0, product = field.one;

    for (slong i = 0; i < d; i++) {
        ulong b = cx_field_residue(&field, rates + i);

        todd->weights[i] = 0;
        if (moduli[i] > 1) {
            const ulong weight = cx_field_mul(&field, b, field.radix);

            todd->weights[i] = cx_field_add(&field, weight, weight);
            b = cx_field_mul(&field, weight, (ulong)moduli[i]);
        }
        sum = cx_field_add(&field, sum, b);
        product = cx_field_mul(&field, product, b);
        powers[i] = squares[i] = cx_field_mul(&field, b, b);
    }
    todd->edge_sum = sum;
    todd->edge_product = product;
    todd->series[0] = field.one;
    for (slong n = 1; n <= half; n++) {
        cx_wide total = 0;

        for (slong i = 0; i < d; i++)
            total += powers[i];
        for (slong i = 0; n < half && i < d; i++)
            powers[i] = cx_field_mul(&field, powers[i], squares[i]);
        exponent[n] = cx_field_mul(&field, cx_field_reduce(&field, total),
                                   cx_field_mul(&field, todd->logarithm[n], field.radix));
        todd->series[n] =
            cx_field_mul(&field, todd->reciprocals[n],
                         cx_field_dot(&field, exponent + 1, todd->series + n - 1, -1, n));
    }
}

void
cx_todd_set_points(cx_todd *todd, ulong corner, const int32_t *offsets, slong count, bool every)
{
    const cx_field field = todd->field;
    const slong d = todd->dimension, step = every ? 1 : 2, first = every ? 0 : d % 2;
    const ulong base = cx_field_sub(&field, cx_field_add(&field, corner, corner), todd->edge_sum);
    const ulong *weights = todd->weights;
    ulong *moments = todd->moments;

    memset(moments, 0, (d + 1) * sizeof *moments);
    for (slong point = 0; point < count; point++, offsets += d) {
        cx_wide sum = 0;
        ulong x, power, factor;

        for (slong i = 0; i < d; i++)
            sum += (cx_wide)weights[i] * (uint32_t)offsets[i];
        x = cx_field_add(&field, base, cx_field_reduce(&field, sum));
        power = first == 0 ? field.one : x;
        factor = every ? x : cx_field_mul(&field, x, x);
        moments[first] = cx_field_add(&field, moments[first], power);
        for (slong n = first + step; n <= d; n += step) {
            power = n == step ? factor : cx_field_mul(&field, power, factor);
            moments[n] = cx_field_add(&field, moments[n], power);
        }
    }
    for (slong n = first + 2; n <= d; n += step)
        moments[n] = cx_field_mul(&field, moments[n], todd->inverse_factorials[n]);
}
