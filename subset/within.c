/* The most cards that fit under a limit: take the lowest first, while there is room. */
#include "subset/scan.h"

enum { ROOM, TAKEN, WORDS };

typedef struct {
    cx_automaton automaton;
    ulong limit;
} fitting;

static void
start(ulong *state, const cx_automaton *self)
{
    state[ROOM] = ((const fitting *)self)->limit;
}

static void
read_card(ulong *next, const ulong *state, size_t kind, const cx_automaton *self)
{
    ulong value = self->hands->kinds[kind].value;
    bool fits = value <= state[ROOM];

    next[ROOM] = state[ROOM] - (fits ? value : 0);
    next[TAKEN] = state[TAKEN] + fits;
}

static bool
prune(ulong *state, size_t kind, ulong left, const cx_automaton *self)
{
    const cx_hands *hands = self->hands;
    ulong enough = cx_saturating_mul(left, hands->kinds[hands->kind_count - 1].value);

    state[ROOM] = FLINT_MIN(state[ROOM], enough);
    return state[ROOM] < hands->kinds[kind].value;
}

static ulong
outcome(const ulong *state, const cx_automaton *self)
{
    (void)self;
    return state[TAKEN];
}

cx_status
cx_most_cards_within_law(fmpq_poly_t res, const cx_hands *hands, ulong limit, cx_ctx *ctx)
{
    fitting question = {{hands, WORDS, start, read_card, prune, outcome}, limit};

    return cx_scan_law(res, &question.automaton, ctx);
}
