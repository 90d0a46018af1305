#include "polytope/cones/field.h"

#include <flint/ulong_extras.h>

cx_field
cx_field_after(ulong after)
{
    cx_field field = {.prime = n_nextprime(after, 1)};

    /* An odd number is its own inverse to 3 bits, and each of Newton's steps doubles them. */
    field.inverse = field.prime;
    for (int i = 0; i < 5; i++)
        field.inverse *= 2 - field.prime * field.inverse;
    field.one = (ulong)(((cx_wide)1 << 64) % field.prime);
    field.radix = (ulong)(((cx_wide)field.one << 64) % field.prime);
    return field;
}

ulong
cx_field_invert(const cx_field *field, ulong a)
{
    return cx_field_mul(field, n_invmod(cx_field_reduce(field, a), field->prime), field->radix);
}
