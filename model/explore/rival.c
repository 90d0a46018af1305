#include "model/explore/rival.h"

#include <stdlib.h>

enum {
    PAST_SHARE = 10, /* the states' steps for each of the diagrams' */
    FUTURE_SHARE = 5,
    CREDIT = 3, /* for each step spent, since an early forecast may be far too high */
    FIRST_CREDIT = 2000000,
    SETTLING_STEPS = 300000, /* within which the states may yet start again with fewer classes */
    CASES_SHARE = 4,         /* on top of that, since cases list what the diagrams would share */
    GROWTH = 4,              /* of the allowance from turn to turn, since each starts afresh */
    LOSING_SHARE = 8,        /* of the limit, after which a hand that can be dealt is */
    FIRST_ALLOWANCE = 10000,
    LARGEST_FIRST_ALLOWANCE = 4000000,
    LAST_ALLOWANCE = 20000000,
    REQUESTING_ALLOWANCE = 10000000,
};

/* Each loss makes the function's next search wait longer, so many small queries pay little. */
static cx_ref *
losses_key(cx_ref *key, const cx_race *rival)
{
    key[0] = cx_small((int64_t)(uintptr_t)losses_key);
    key[1] = cx_handle(rival->task.function);
    key[2] = key[3] = CX_UNSET;
    return key;
}

static uint64_t
first_allowance(const cx_race *rival, const cx_machine *m)
{
    cx_ref key[CX_MEMO_WIDTH], known = cx_recall(losses_key(key, rival), &m->store.heap);

    return known == CX_NONE ? FIRST_ALLOWANCE : (uint64_t)cx_small_value(known);
}

/* A constant is worked out once for both sides. */
static uint64_t
steps_so_far(const cx_machine *m)
{
    return m->store.heap.ctx->steps - m->constant_steps;
}

void
cx_open_race(cx_race *rival, bool is_call, cx_machine *m)
{
    rival->outer = m->rival;
    rival->root = is_call && m->rival != NULL ? m->rival->root : rival;
    rival->first_step = steps_so_far(m);
    rival->task.is_unsuited =
        rival->task.function == NULL || (m->store.without & CX_SAVING_DIAGRAMS) != 0;
    m->rival = rival;
    rival->outer_turn = m->next_turn;
    m->next_turn =
        (m->store.without & CX_SAVING_STATES_FIRST) != 0
            ? 0
            : FLINT_MIN(m->next_turn, rival->first_step + (uint64_t)PAST_SHARE * FIRST_ALLOWANCE);
}

void
cx_close_race(cx_race *rival, cx_status status, cx_machine *m)
{
    cx_race *outer = m->rival = rival->outer;
    cx_heap *heap = &m->store.heap;
    uint64_t steps = steps_so_far(m) - rival->first_step;
    cx_ref key[CX_MEMO_WIDTH];

    m->next_turn = FLINT_MIN(m->next_turn, rival->outer_turn);
    if (outer != NULL && outer != outer->root)
        outer->others_steps += steps;
    if (outer != NULL && rival == rival->root) {
        outer->root->others_steps += steps;
        outer->has_failed_query = outer->root->has_failed_query = status == CX_ELIMIT;
    }
    if (rival->allowance > 0 && rival->law == CX_NONE && heap->need == CX_NEED_NOTHING &&
        heap->ctx->steps < heap->ctx->limits[CX_LIMIT_STEPS] / 2)
        cx_remember(
            losses_key(key, rival),
            cx_small((int64_t)FLINT_MIN(GROWTH * rival->allowance, LARGEST_FIRST_ALLOWANCE)), heap);
    cx_symbolic_task_clear(&rival->task, heap);
}

static uint64_t
own_steps(const cx_race *rival, const cx_machine *m)
{
    return steps_so_far(m) - rival->first_step - rival->others_steps;
}

/* What it runs meanwhile belongs to no search. */
static cx_ref
take_turn(cx_race *rival, uint64_t allowance, cx_machine *m)
{
    cx_race *innermost = m->rival;
    cx_ctx *ctx = m->store.heap.ctx;
    uint64_t start = steps_so_far(m), left = ctx->limits[CX_LIMIT_STEPS] - ctx->steps;
    cx_ref law;

    rival->allowance = allowance;
    rival->task.may_request = allowance >= REQUESTING_ALLOWANCE;
    m->rival = NULL;
    law = cx_solve_symbolically(&rival->task, FLINT_MIN(allowance, left - left / 8), m);
    m->rival = innermost;
    rival->allowance = FLINT_MAX(allowance, (steps_so_far(m) - start) / 2);
    innermost->root->others_steps += steps_so_far(m) - start;
    if (innermost != innermost->root)
        innermost->others_steps += steps_so_far(m) - start;
    rival->law = law == CX_DECLINED ? CX_NONE : law;
    if (rival->law != CX_NONE &&
        cx_refs_append(&rival->task.kept, rival->law, &m->store.heap) != CX_OK)
        rival->law = law = CX_NONE;
    return law;
}

/* States that pile up are a good sign for the diagrams only if those make one hand of many draws.
 */
static uint64_t
earned_steps(const cx_race *rival, uint64_t sure, uint64_t likely, const cx_machine *m)
{
    const cx_ctx *ctx = m->store.heap.ctx;
    uint64_t left = ctx->limits[CX_LIMIT_STEPS] - ctx->steps;
    uint64_t own = own_steps(rival, m);
    uint64_t ahead = FLINT_MAX(sure, rival->task.gathers_draws ? likely : 0) / FUTURE_SHARE /
                     (rival->task.has_cases ? CASES_SHARE : 1);

    /* The states would need most of the steps that are left, or far more. */
    if (sure >= left / 2 && own >= SETTLING_STEPS)
        return sure / 2 >= left ? left >> rival->defers_deal : own / PAST_SHARE + ahead;
    return own / PAST_SHARE + FLINT_MIN(ahead, FIRST_CREDIT + CREDIT * own);
}

static bool
has_lost(const cx_race *rival, const cx_machine *m)
{
    return rival->task.is_unsuited ||
           rival->allowance >= m->store.heap.ctx->limits[CX_LIMIT_STEPS] / LOSING_SHARE;
}

bool
cx_defer_deal(cx_race *rival, const cx_machine *m)
{
    return rival->defers_deal = !has_lost(rival, m);
}

cx_status
cx_let_diagrams_try(uint64_t sure, uint64_t likely, cx_machine *m)
{
    cx_ctx *ctx = m->store.heap.ctx;
    uint64_t wait = UINT64_MAX / 2;

    for (cx_race *rival = m->rival; rival != NULL;
         rival = rival == rival->root ? NULL : rival->root) {
        uint64_t earned = earned_steps(rival, sure, likely, m);
        uint64_t due = GROWTH * rival->allowance;

        if (rival->task.is_unsuited)
            continue;
        if ((m->store.without & CX_SAVING_STATES_FIRST) != 0)
            earned = FLINT_MAX(earned, LAST_ALLOWANCE);
        due = due > 0                    ? due
              : earned < FIRST_ALLOWANCE ? FIRST_ALLOWANCE
                                         : first_allowance(rival, m);
        if (rival->law == CX_NONE && earned >= due &&
            rival->allowance < ctx->limits[CX_LIMIT_STEPS] - ctx->steps) {
            if (take_turn(rival, earned, m) == CX_NONE)
                return cx_status_of(CX_NONE, &m->store.heap);
            due = GROWTH * rival->allowance;
        }
        if (rival->law != CX_NONE) {
            m->next_turn = 0;
            m->located = true;
            return cx_fail(ctx, CX_EUNSOLVED, "internal error: the diagrams' answer was lost");
        }
        wait = FLINT_MIN(wait, FLINT_MIN(due, ctx->limits[CX_LIMIT_STEPS]) / 2);
        if (sure >= ctx->limits[CX_LIMIT_STEPS] && own_steps(rival, m) < SETTLING_STEPS)
            wait = FLINT_MIN(wait, SETTLING_STEPS);
    }
    m->next_turn = ctx->steps + wait;
    if (m->rival == NULL || !m->rival->defers_deal || cx_defer_deal(m->rival, m))
        return CX_OK;
    return cx_status_of(cx_request(CX_NEED_DEAL, CX_UNSET, &m->store.heap), &m->store.heap);
}

void
cx_let_diagrams_try_last(cx_machine *m)
{
    cx_ctx *ctx = m->store.heap.ctx;
    cx_race *rival = m->rival;
    uint64_t allowance = FLINT_MAX(own_steps(rival, m), LAST_ALLOWANCE);
    bool located = m->located, blamed = m->blamed;
    char *error = ctx->error;

    if (rival->task.is_unsuited || rival->has_failed_query || allowance < GROWTH * rival->allowance)
        return;
    ctx->error = NULL;
    m->located = false;
    if (take_turn(rival, allowance, m) != CX_DECLINED) {
        free(error);
        return;
    }
    free(ctx->error);
    ctx->error = error;
    ctx->status = CX_ELIMIT;
    m->located = located;
    m->blamed = blamed;
}
