#include "polytope/rival.h"

enum {
    FIRST_TURN = 20000, /* steps */
    TRIAL_DIVISOR = 5,  /* the rival's trial is this part of the predicted cost, */
    TRIAL_FACTOR = 4,   /* and at most this many times the cost so far */
};

cx_status
cx_give_turn(cx_rival *rival, uint64_t allowance, cx_ctx *ctx)
{
    const uint64_t start = ctx->steps;
    cx_status status;

    if (rival->retired || allowance <= rival->steps)
        return CX_OK;
    status = rival->run(rival->data, start + (allowance - rival->steps), ctx);
    rival->steps += ctx->steps - start;
    rival->retired = status == CX_ELIMIT;
    if (status == CX_OK)
        return CX_GAVE_UP;
    return status == CX_GAVE_UP || status == CX_ELIMIT ? CX_OK : status;
}

cx_status
cx_offer_turn(cx_rival *rival, uint64_t begun, uint64_t total, cx_ctx *ctx)
{
    const uint64_t spent = rival == NULL ? 0 : ctx->steps - rival->start - rival->steps;

    if (spent < FIRST_TURN || spent < rival->next_turn)
        return CX_OK;
    rival->next_turn = 2 * spent;
    return cx_give_turn(rival,
                        FLINT_MIN(cx_saturating_mul(spent / begun, total) / TRIAL_DIVISOR,
                                  cx_saturating_mul(spent, TRIAL_FACTOR)),
                        ctx);
}
