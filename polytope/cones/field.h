/* Arithmetic modulo primes of 61 bits, in Montgomery's form: a word x stands for x / 2^64. */
#ifndef CX_POLYTOPE_FIELD_H
#define CX_POLYTOPE_FIELD_H

#include "polytope/word.h"

__extension__ typedef unsigned __int128 cx_wide;

enum { CX_PRIME_BITS = 60 }; /* each prime is just above 2^60 */

typedef struct {
    ulong prime;
    ulong inverse; /* of the prime, modulo 2^64 */
    ulong one, radix;
} cx_field;

/* The field of the first prime above `after`. */
cx_field cx_field_after(ulong after);

/* x / 2^64, for x < prime * 2^64. */
static inline ulong
cx_field_reduce(const cx_field *field, cx_wide x)
{
    ulong high = (ulong)(x >> 64);
    ulong taken = (ulong)((cx_wide)((ulong)x * field->inverse) * field->prime >> 64);

    return high - taken + (high < taken ? field->prime : 0);
}

static inline ulong
cx_field_mul(const cx_field *field, ulong a, ulong b)
{
    return cx_field_reduce(field, (cx_wide)a * b);
}

static inline ulong
cx_field_add(const cx_field *field, ulong a, ulong b)
{
    return a + b >= field->prime ? a + b - field->prime : a + b;
}

static inline ulong
cx_field_sub(const cx_field *field, ulong a, ulong b)
{
    return a - b + (a < b ? field->prime : 0);
}

/* The sum of a[i] b[i * step] for 0 <= i < length. */
static inline ulong
cx_field_dot(const cx_field *field, const ulong *a, const ulong *b, slong step, slong length)
{
    cx_wide sum = 0;

    for (slong i = 0; i < length; i++) {
        sum += (cx_wide)a[i] * b[i * step];
        if (i % 8 == 7)
            sum = (cx_wide)cx_field_reduce(field, sum) * field->one;
    }
    return cx_field_reduce(field, sum);
}

/* The plain residue of an integer, which as an element stands for a / 2^64. */
static inline ulong
cx_field_residue(const cx_field *field, const fmpz *a)
{
    if (*a >= (slong)field->prime || *a <= -(slong)field->prime)
        return fmpz_fdiv_ui(a, field->prime);
    return (ulong)*a + (*a < 0 ? field->prime : 0);
}

/* The element that stands for the integer a. */
static inline ulong
cx_field_element(const cx_field *field, const fmpz *a)
{
    return cx_field_mul(field, cx_field_residue(field, a), field->radix);
}

/* 1 / a, for a that is not 0. */
ulong cx_field_invert(const cx_field *field, ulong a);

#endif
