/* Proving that a query's result is at least some register's present value.
 *
 * A path on which such a register has passed k cannot end with a result of k or less, so a
 * bounded question may drop it, even where the model has infinitely many states. */
#include "model/compiler/compiler.h"

#include <string.h>

/* Whether a value holds no negative number at any depth. */
static bool
has_no_negative(cx_ref value, cx_ctx *ctx)
{
    size_t position = 0;
    cx_entry entry;

    if (cx_charge(1, ctx) != CX_OK || value == CX_NONE || value == CX_HIDDEN)
        return false;
    if ((value & CX_TAG_MASK) == CX_TAG_CONTENTS)
        value ^= CX_TAG_CONTENTS;
    if (cx_is_number(value))
        return cx_sign(value) >= 0;
    if (cx_kind_of(value) == CX_KIND_ENDLESS || cx_kind_of(value) == CX_KIND_CARD ||
        cx_kind_of(value) == CX_KIND_GROUP) {
        for (size_t i = 0; i < cx_length(value); i++)
            if (!has_no_negative(cx_items(value)[i], ctx))
                return false;
        return true;
    }
    while ((cx_is_list(value) || cx_is_bag(value)) && cx_next_entry(&entry, &position, value))
        if (!has_no_negative(entry.item, ctx))
            return false;
    return (value & 0xff) != CX_ALIAS && cx_kind_of(value) != CX_KIND_SERIES;
}

static bool
is_one_of(const char *name, const char *list)
{
    size_t length = strlen(name);

    for (const char *at = strstr(list, name); at != NULL; at = strstr(at + 1, name))
        if (at[-1] == ' ' && at[length] == ' ')
            return true;
    return false;
}

/* natural is indexed by register, constants included. */
static bool
keeps_natural(const cx_instruction *at, const bool *natural, cx_ctx *ctx)
{
    switch (at->opcode) {
    case CX_OP_SUBTRACT:
    case CX_OP_CALL:
    case CX_OP_QUERY:
    case CX_OP_POP:
    case CX_OP_SUMSET:
        return false;
    case CX_OP_CHANCE:
    case CX_OP_SUMMARY: /* its inlined copy decides */
        return true;
    case CX_OP_CONSTANT:
        return has_no_negative(at->node->definition->value, ctx);
    case CX_OP_INDEX:
    case CX_OP_RANGE:
    case CX_OP_RANGE_START:
    case CX_OP_DRAW_HAND:
        return natural[at->b];
    case CX_OP_BUILTIN:
        if (is_one_of(at->node->name, " len count abs binomial factorial "))
            return true;
        if (!is_one_of(at->node->name, " min max sum product floor ceil sorted reversed distinct "
                                       "highest lowest shuffled endless deal "))
            return false;
        break;
    default:
        break;
    }
    for (size_t i = 0; i < at->count; i++)
        if (!natural[at->reads[i]])
            return false;
    return true;
}

/* An observation that a dropped path would have met leaves the total mass unknown. */
static bool
is_in_scope(const cx_function *function)
{
    for (const cx_instruction *at = function->code; at < function->code + function->length; at++)
        if (at->opcode == CX_OP_OBSERVE || (at->opcode == CX_OP_SUMMARY && at->jump == 0))
            return false;
    return true;
}

static void
find_natural(bool *natural, const cx_function *function, const cx_ref *arguments, cx_ctx *ctx)
{
    bool refilled = cx_mutates(function->node);

    for (size_t i = 0; i < function->constant_count; i++)
        natural[(ptrdiff_t)i - (ptrdiff_t)function->constant_count] =
            has_no_negative(function->constants[i], ctx);
    for (size_t i = 0; i < function->register_count; i++)
        natural[i] = i >= function->parameter_count || has_no_negative(arguments[i], ctx);
    for (bool changed = true; changed;) {
        changed = false;
        for (const cx_instruction *at = function->code; at < function->code + function->length;
             at++) {
            /* Cards that are put back could bring anything into a pile. */
            bool draws = at->opcode == CX_OP_DRAW || at->opcode == CX_OP_DRAW_HAND ||
                         at->opcode == CX_OP_DEAL_START;

            if (at->width == 0 || (!(draws && refilled) && keeps_natural(at, natural, ctx)))
                continue;
            for (int i = 0; i < at->width; i++) {
                changed = changed || natural[at->a + i];
                natural[at->a + i] = false;
            }
        }
    }
}

static void
transfer_floor(uint64_t *set, const cx_instruction *at, const void *data)
{
    const bool *natural = data;
    bool was_floor = at->width == 1 && cx_has_bit(set, at->a);

    for (int i = 0; i < at->width; i++)
        cx_set_bit(set, at->a + i, false);
    if (at->opcode == CX_OP_RETURN || (was_floor && at->opcode == CX_OP_MOVE))
        cx_set_bit(set, at->b, true);
    if (was_floor && (at->opcode == CX_OP_ADD || at->opcode == CX_OP_ACCUMULATE)) {
        if (natural[at->c])
            cx_set_bit(set, at->b, true);
        if (natural[at->b])
            cx_set_bit(set, at->c, true);
    }
}

cx_status
cx_find_floors(bool **res, const cx_function *function, const cx_ref *arguments, cx_ctx *ctx)
{
    size_t count = function->register_count;
    bool *flags = cx_alloc(function->constant_count + count, 1, ctx), any = false;
    bool *floors = cx_alloc(function->merge_count, count, ctx);
    cx_dataflow flow = {.function = function, .must = true, .transfer = transfer_floor};
    cx_status status = flags != NULL && floors != NULL ? CX_OK : CX_ELIMIT;

    if (status == CX_OK && is_in_scope(function)) {
        find_natural(flags + function->constant_count, function, arguments, ctx);
        flow.data = flags + function->constant_count;
        status = cx_solve_dataflow(&flow, ctx);
        for (size_t i = 0; status == CX_OK && i < function->merge_count; i++) {
            const cx_point *point = function->merges[i];
            size_t row = (size_t)(point->instruction - function->code);

            for (size_t j = 0; j < point->live.count; j++) {
                floors[i * count + j] =
                    cx_has_bit(flow.rows + row * flow.words, point->live.registers[j]);
                any = any || (floors[i * count + j] && point->instruction->repeats);
            }
        }
    }
    cx_free(flow.rows, ctx);
    cx_free(flags, ctx);
    if (!any)
        cx_free(floors, ctx);
    *res = any ? floors : NULL;
    return status;
}
