/* Work that gives up at a given step count, so that another method can have a turn. */
#ifndef CX_POLYTOPE_BUDGET_H
#define CX_POLYTOPE_BUDGET_H

#include "core/context.h"

/* The status of work that gave up. It has no message, and no public function returns it. */
#define CX_GAVE_UP CX_EUNSOLVED

#define CX_NO_DEADLINE UINT64_MAX

/* Charges steps, unless they would take the context's count past the deadline. */
static inline cx_status
cx_spend(uint64_t steps, uint64_t deadline, cx_ctx *ctx)
{
    if (deadline != CX_NO_DEADLINE && (steps > deadline || ctx->steps > deadline - steps))
        return CX_GAVE_UP;
    return cx_charge(steps, ctx);
}

#endif
