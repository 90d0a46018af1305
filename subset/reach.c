/* Whether some cards add up to a total. The state is the set of the sums within reach. */
#include "subset/reach.h"
#include "subset/goal.h"

#include <string.h>

typedef struct {
    cx_automaton automaton;
    cx_goal goal;
} reaching;

static void
start(ulong *state, const cx_automaton *self)
{
    (void)self;
    cx_put_sum(state, 0);
}

static void
read_card(ulong *next, const ulong *state, size_t kind, const cx_automaton *self)
{
    const cx_goal *goal = &((const reaching *)self)->goal;
    const ulong *useful = cx_goal_useful(goal, kind, UWORD_MAX);
    ulong value = self->hands->kinds[kind].value;
    size_t skip = value / FLINT_BITS, bits = value % FLINT_BITS;

    for (size_t i = 0; i < self->words; i++) {
        ulong raised = i >= skip ? state[i - skip] << bits : 0;

        if (i > skip && bits > 0)
            raised |= state[i - skip - 1] >> (FLINT_BITS - bits);
        next[i] = (state[i] | raised) & useful[i];
    }
    if (cx_has_sum(next, goal->total)) { /* all such sets merge into one accepting state */
        memset(next, 0, self->words * sizeof *next);
        cx_put_sum(next, goal->total);
    }
}

static bool
prune(ulong *state, size_t kind, ulong left, const cx_automaton *self)
{
    const cx_goal *goal = &((const reaching *)self)->goal;
    const ulong *useful = cx_goal_useful(goal, kind, left);
    ulong any = 0;

    for (size_t i = 0; i < self->words; i++) {
        state[i] &= useful[i];
        any |= state[i];
    }
    return any == 0 || cx_has_sum(state, goal->total);
}

static ulong
outcome(const ulong *state, const cx_automaton *self)
{
    return cx_has_sum(state, ((const reaching *)self)->goal.total);
}

static cx_status
reaching_init(reaching *question, const cx_hands *hands, ulong total, cx_ctx *ctx)
{
    cx_goal *goal = &question->goal;
    cx_status status = cx_goal_init(goal, hands, total, ctx);

    question->automaton =
        (cx_automaton){goal->hands, goal->words, start, read_card, prune, outcome};
    return status;
}

cx_status
cx_subset_sum_chance(fmpq_t res, const cx_hands *hands, ulong total, cx_ctx *ctx)
{
    reaching question;
    cx_status status;
    fmpq_poly_t law;

    fmpq_poly_init(law);
    cx_enter(ctx);
    if ((status = reaching_init(&question, hands, total, ctx)) == CX_OK &&
        (status = cx_scan_law(law, &question.automaton, ctx)) == CX_OK)
        fmpq_poly_get_coeff_fmpq(res, law, 1);
    cx_goal_clear(&question.goal, ctx);
    fmpq_poly_clear(law);
    return cx_leave(status, ctx);
}

cx_status
cx_subset_sum_count(fmpz_t res, ulong n, ulong m, ulong total, cx_ctx *ctx)
{
    cx_hands *hands = NULL;
    cx_status status;
    fmpq_t chance;
    fmpz_t all;

    fmpq_init(chance);
    fmpz_init(all);
    cx_enter(ctx);
    status = cx_word_power(all, m, n, ctx);
    if (status == CX_OK && !fmpz_is_zero(all) &&
        (status = cx_hands_uniform(&hands, n, m, total, ctx)) == CX_OK)
        status = cx_subset_sum_chance(chance, hands, total, ctx);
    if (status == CX_OK) {
        fmpz_divexact(all, all, fmpq_denref(chance));
        fmpz_mul(res, all, fmpq_numref(chance));
    }
    cx_free(hands, ctx);
    fmpq_clear(chance);
    fmpz_clear(all);
    return cx_leave(status, ctx);
}

cx_status
cx_subset_sum_terms(cx_tally *terms, ulong m, ulong total, cx_ctx *ctx)
{
    cx_hands *hands = NULL;
    reaching question;
    cx_status status = cx_hands_uniform(&hands, CX_ANY_SIZE, m, total, ctx);

    if (status != CX_OK)
        return status;
    if ((status = reaching_init(&question, hands, total, ctx)) == CX_OK)
        status = cx_scan_terms(terms, &question.automaton, ctx);
    cx_goal_clear(&question.goal, ctx);
    cx_free(hands, ctx);
    return status;
}
