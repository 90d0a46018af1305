/* Which variables are worth trying as counters, kept out of the state.
 *
 * This is only a guess, which saves attempts. The machine checks every use as it runs, and a
 * counter that turns out to steer goes back into the state. */
#include "model/compiler/compiler.h"

#include <string.h>

enum { MOST_TRIED = 256 };

/* How the register that an instruction reads at this index bears on what it writes. */
typedef enum { STEERS, IGNORED, CARRIED, AFFINE } use;

static use
use_of(const cx_instruction *instruction, size_t index)
{
    switch (instruction->opcode) {
    case CX_OP_MOVE:
    case CX_OP_ADD:
    case CX_OP_SUBTRACT:
    case CX_OP_MULTIPLY:
    case CX_OP_ACCUMULATE:
        return AFFINE;
    case CX_OP_DIVIDE:
        return index == 0 ? AFFINE : STEERS;
    case CX_OP_EACH_START:
        return index == 0 ? STEERS : IGNORED;
    case CX_OP_PASS_JUMBLE:
    case CX_OP_INDEX:
        return index == 0 ? CARRIED : STEERS;
    case CX_OP_REPLACE:
        return index == 1 ? STEERS : CARRIED;
    case CX_OP_BUILTIN:
        return (instruction->node->builtin->flags & CX_ABSTRACT) != 0 ? CARRIED : STEERS;
    case CX_OP_LIST:
    case CX_OP_CALL:
    case CX_OP_SUMMARY:
        return CARRIED;
    case CX_OP_RETURN:
    case CX_OP_CHECK_SET:
    case CX_OP_PUSH:
    case CX_OP_UNLESS_NUMBER:
    case CX_OP_REGION:
    case CX_OP_COMMUTES:
        return IGNORED;
    default:
        return STEERS;
    }
}

/* Adds to reached each register that a reached one, or the origin, flows into by a use of at
 * least this kind. */
static void
spread(bool *reached, int origin, use least, bool in_loops, const cx_function *function)
{
    for (bool changed = true; changed;) {
        changed = false;
        for (const cx_instruction *at = function->code; at < function->code + function->length;
             at++) {
            for (size_t i = 0; i < at->count && (at->repeats || !in_loops); i++) {
                int read = at->reads[i];

                if (read >= 0 && (read == origin || reached[read]) && use_of(at, i) >= least &&
                    !reached[at->a])
                    changed = reached[at->a] = true;
            }
        }
    }
}

/* Without cycles the state is finite anyway, and a sum that may steer is cheaper in it. With them,
 * only one that also falls is hopeless: it has no bound past which comparisons are settled. The
 * numbers in a list are tried together, so none of them may steer. */
static bool
may_be_counter(int origin, bool is_list, const bool *reached, const cx_function *function)
{
    bool steers = false, falls = false;

    for (const cx_instruction *at = function->code; at < function->code + function->length; at++) {
        for (size_t i = 0; i < at->count; i++) {
            if (at->reads[i] < 0 || (at->reads[i] != origin && !reached[at->reads[i]]))
                continue;
            steers = steers || use_of(at, i) == STEERS;
            falls = falls || (at->opcode == CX_OP_SUBTRACT && at->a == origin);
        }
    }
    if (is_list)
        return function->cyclic && !steers;
    return !steers || (function->cyclic && !falls);
}

cx_status
cx_find_counters(cx_function *function, cx_register *registers, cx_ctx *ctx)
{
    size_t count = function->register_count, tried = 0;
    bool *reached = cx_alloc(count + 1, 2, ctx), *seen;
    cx_status status = CX_OK;

    if (reached == NULL)
        return CX_ELIMIT;
    seen = reached + count;
    for (size_t i = 0; i < function->length && status == CX_OK && tried < MOST_TRIED; i++) {
        const cx_instruction *at = function->code + i;

        if (!at->repeats || at->width != 1 || !registers[at->a].adds_up || seen[at->a])
            continue;
        seen[at->a] = true;
        tried++;
        memset(reached, 0, count);
        spread(reached, at->a, CARRIED, true, function);
        if (reached[at->a]) {
            bool is_list = registers[at->a].holds_counts = at->opcode == CX_OP_REPLACE;

            registers[at->a].is_carried = true;
            memset(reached, 0, count);
            spread(reached, at->a, is_list ? CARRIED : AFFINE, false, function);
            registers[at->a].counter = may_be_counter(at->a, is_list, reached, function);
            function->has_counters = function->has_counters || registers[at->a].counter;
        }
        status = cx_charge(8 * function->length, ctx);
    }
    cx_free(reached, ctx);
    return status;
}
