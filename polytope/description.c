/* The double description method: start from the whole space, and apply one constraint at a time. */
#include "polytope/description.h"

#include <string.h>

void
cx_description_clear(cx_description *cone, cx_ctx *ctx)
{
    cx_rows_clear(&cone->rays, ctx);
    cx_sets_clear(&cone->tight, ctx);
}

static cx_status
evaluate(cx_rows *values, const cx_rows *vectors, const fmpz *constraint, uint64_t deadline,
         cx_ctx *ctx)
{
    cx_status status;

    cx_rows_truncate(values, 0);
    status = cx_rows_add(values, vectors->count, ctx);
    for (slong i = 0; status == CX_OK && i < vectors->count; i++)
        status = cx_spend(
            cx_vec_dot(cx_row(values, i), cx_row(vectors, i), constraint, vectors->width) + 1,
            deadline, ctx);
    return status;
}

/* Moves each vector along the line, on which the constraint is positive, until it is tight. */
static cx_status
slide(cx_rows *vectors, const fmpz *line, const fmpz *constraint, uint64_t deadline, cx_ctx *ctx)
{
    const slong width = vectors->width;
    const fmpz one = 1;
    cx_status status = CX_OK;
    fmpz_t rate, value;

    fmpz_init(rate);
    fmpz_init(value);
    cx_vec_dot(rate, line, constraint, width);
    for (slong i = 0; status == CX_OK && i < vectors->count; i++) {
        fmpz *vector = cx_row(vectors, i);
        uint64_t steps = cx_vec_dot(value, vector, constraint, width);

        if (!fmpz_is_zero(value)) {
            steps += cx_vec_combine(vector, rate, vector, value, line, &one, width);
            steps += cx_vec_make_primitive(vector, width);
        }
        status = cx_spend(steps, deadline, ctx);
    }
    fmpz_clear(rate);
    fmpz_clear(value);
    return status;
}

typedef struct {
    cx_description *cone;
    const cx_rows *constraints;
    cx_rows lines;
    cx_rows values;
    cx_sets applied; /* one set */
    uint64_t deadline;
} describing;

/* Applies a constraint if some line crosses it. Half of that line becomes a ray. */
static cx_status
halve_line(describing *state, slong index, cx_ctx *ctx)
{
    const fmpz *constraint = cx_row(state->constraints, index);
    cx_description *cone = state->cone;
    cx_rows *lines = &state->lines, older;
    cx_status status = evaluate(&state->values, lines, constraint, state->deadline, ctx);
    slong crossing = 0;
    fmpz *ray;

    while (status == CX_OK && crossing < lines->count &&
           fmpz_is_zero(cx_row(&state->values, crossing)))
        crossing++;
    if (status != CX_OK || crossing == lines->count ||
        (status = cx_rows_add(&cone->rays, 1, ctx)) != CX_OK ||
        (status = cx_sets_add(&cone->tight, 1, ctx)) != CX_OK)
        return status;
    ray = cx_last_row(&cone->rays);
    _fmpz_vec_scalar_mul_si(ray, cx_row(lines, crossing), lines->width,
                            cx_int_sign(cx_row(&state->values, crossing)));
    _fmpz_vec_swap(cx_row(lines, crossing), cx_last_row(lines), lines->width);
    cx_rows_truncate(lines, lines->count - 1);
    older = cone->rays;
    older.count--;
    for (slong i = 0; i < older.count; i++)
        cx_set_insert(cx_set(&cone->tight, i), index);
    memcpy(cx_set(&cone->tight, older.count), state->applied.words,
           cone->tight.width * sizeof(uint64_t));
    cx_set_insert(state->applied.words, index);
    cone->rank++;
    if ((status = slide(lines, ray, constraint, state->deadline, ctx)) != CX_OK)
        return status;
    return slide(&older, ray, constraint, state->deadline, ctx);
}

/* Applies a constraint that every line is tight on. */
static cx_status
cut(describing *state, slong index, cx_ctx *ctx)
{
    cx_description *cone = state->cone;
    const slong older = cone->rays.count;
    slong kept = 0;
    cx_status status = evaluate(&state->values, &cone->rays, cx_row(state->constraints, index),
                                state->deadline, ctx);

    if (status != CX_OK ||
        (status = cx_add_crossings(cone, state->values.entries, state->deadline, ctx)) != CX_OK)
        return status;
    for (slong i = 0; i < cone->rays.count; i++) {
        int sign = i < older ? cx_int_sign(cx_row(&state->values, i)) : 0;

        if (sign == 0)
            cx_set_insert(cx_set(&cone->tight, i), index);
        if (sign >= 0 && kept++ < i) {
            _fmpz_vec_swap(cx_row(&cone->rays, kept - 1), cx_row(&cone->rays, i), cone->rays.width);
            memcpy(cx_set(&cone->tight, kept - 1), cx_set(&cone->tight, i),
                   cone->tight.width * sizeof(uint64_t));
        }
    }
    cx_rows_truncate(&cone->rays, kept);
    cone->tight.count = kept;
    cx_set_insert(state->applied.words, index);
    return CX_OK;
}

cx_status
cx_describe(cx_description *res, const cx_rows *constraints, uint64_t deadline, cx_ctx *ctx)
{
    const slong width = constraints->width, words = cx_set_width(constraints->count);
    describing state = {res,          constraints,      {.width = width},
                        {.width = 1}, {.width = words}, deadline};
    slong *order = cx_rows_order(constraints, ctx);
    cx_status status = CX_ELIMIT;

    *res = (cx_description){.rays.width = width, .tight.width = words};
    if (order == NULL || (status = cx_rows_add(&state.lines, width, ctx)) != CX_OK ||
        (status = cx_sets_add(&state.applied, 1, ctx)) != CX_OK)
        goto cleanup;
    for (slong i = 0; i < width; i++)
        fmpz_one(cx_row(&state.lines, i) + i);
    status = halve_line(&state, 0, ctx);
    for (slong i = 0; status == CX_OK && i < constraints->count && state.lines.count > 0; i++)
        status = halve_line(&state, order[i], ctx);
    for (slong i = 0; status == CX_OK && i < constraints->count; i++)
        if (!cx_set_has(state.applied.words, order[i]))
            status = cut(&state, order[i], ctx);
cleanup:
    cx_free(order, ctx);
    cx_rows_clear(&state.lines, ctx);
    cx_rows_clear(&state.values, ctx);
    cx_sets_clear(&state.applied, ctx);
    return status;
}
