#include "polytope/word.h"

#include <flint/ulong_extras.h>

/* What FLINT and GMP spend on a call, before any arithmetic. */
enum { CALL_STEPS = 8 };

void
cx_big_add_product(fmpz *res, const fmpz *a, const fmpz *b, const fmpz *c)
{
    fmpz_t product;

    fmpz_init(product);
    fmpz_mul(product, b, c);
    fmpz_add(res, a, product);
    fmpz_clear(product);
}

void
cx_big_cross(fmpz *res, const fmpz *a, const fmpz *b, const fmpz *c, const fmpz *d)
{
    fmpz_t product;

    fmpz_init(product);
    fmpz_mul(product, c, d);
    fmpz_mul(res, a, b);
    fmpz_sub(res, res, product);
    fmpz_clear(product);
}

uint64_t
cx_int_steps(uint64_t bits_a, uint64_t bits_b)
{
    return bits_a + bits_b <= FLINT_BITS - 2 ? 1 : CALL_STEPS + cx_product_steps(bits_a, bits_b);
}

uint64_t
cx_vec_bits(const fmpz *x, slong length)
{
    slong bits = _fmpz_vec_max_bits(x, length);

    return (uint64_t)FLINT_ABS(bits);
}

uint64_t
cx_vec_dot(fmpz *res, const fmpz *x, const fmpz *y, slong length)
{
    uint64_t steps = (uint64_t)length / 4 + 1;
    slong sum = 0, i = 0;

    for (slong next; i < length; i++, sum = next)
        if (!cx_is_word(x + i) || !cx_is_word(y + i) || __builtin_mul_overflow(x[i], y[i], &next) ||
            __builtin_add_overflow(next, sum, &next))
            break;
    if (!cx_store_word(res, sum))
        fmpz_set_si(res, sum);
    for (; i < length; i++) {
        fmpz_addmul(res, x + i, y + i);
        steps += cx_int_steps(fmpz_bits(x + i), fmpz_bits(y + i));
    }
    return steps;
}

uint64_t
cx_vec_combine(fmpz *res, const fmpz *a, const fmpz *x, const fmpz *b, const fmpz *y,
               const fmpz *divisor, slong length)
{
    const fmpz word_a = *a, word_b = *b, word_divisor = *divisor;
    const bool words = cx_is_word(a) && cx_is_word(b) && cx_is_word(divisor);
    uint64_t steps = (uint64_t)length / 2 + 1;

    for (slong i = 0; i < length; i++) {
        slong value;

        if (words && cx_is_word(x + i) && cx_is_word(y + i) &&
            cx_word_cross(&value, word_a, x[i], word_b, y[i]) && value != WORD_MIN &&
            cx_store_word(res + i, word_divisor == 1 ? value : value / word_divisor))
            continue;
        steps += 2 * cx_int_steps(fmpz_bits(a), fmpz_bits(x + i)) +
                 2 * cx_int_steps(fmpz_bits(b), fmpz_bits(y + i));
        cx_big_cross(res + i, a, x + i, b, y + i);
        fmpz_divexact(res + i, res + i, divisor);
    }
    return steps;
}

uint64_t
cx_vec_gcd(fmpz *res, const fmpz *x, slong length)
{
    uint64_t steps = 1;

    for (slong i = 0; i < length && !fmpz_is_one(res); i++) {
        if (!cx_is_word(res) || !cx_is_word(x + i)) {
            steps += 16 * cx_int_steps(fmpz_bits(res), fmpz_bits(x + i));
            fmpz_gcd(res, res, x + i);
        } else if (x[i] != 0 && (*res == 0 || x[i] % *res != 0)) {
            steps += 4;
            *res = (slong)n_gcd((ulong)FLINT_ABS(x[i]), (ulong)*res);
        }
    }
    return steps;
}

uint64_t
cx_vec_make_primitive(fmpz *x, slong length)
{
    fmpz_t content;
    uint64_t steps;

    fmpz_init(content);
    steps = cx_vec_gcd(content, x, length);
    if (!fmpz_is_zero(content) && !fmpz_is_one(content)) {
        _fmpz_vec_scalar_divexact_fmpz(x, x, length, content);
        steps += (uint64_t)length;
    }
    fmpz_clear(content);
    return steps;
}
