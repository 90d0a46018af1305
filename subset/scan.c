/* Each row of the scan is a term followed by a state. Choosing c cards of a kind moves the state c
 * times. Once more cards no longer move it, at c = s, the rest of the choices are
 *
 *     (s or more cards) = (any number of cards) - (0 cards) - ... - (s - 1 cards),
 *
 * and "any number" just adds the kind's copies to the free cards. So the work stops growing with
 * the size of the hand, which appears only when the finished terms are evaluated. */
#include "subset/scan.h"

#include <flint/fmpz_poly.h>
#include <string.h>

/* A row's state stands where a finished term has its outcome. */
enum { STATE = CX_TERM_OUTCOME };

/* Free cards multiply the rows of later kinds, so a tail up to this long is listed instead. */
enum { LONGEST_LISTED_TAIL = 24 };

typedef struct {
    const cx_automaton *automaton;
    const cx_hands *hands;
    size_t kind;
    ulong later; /* copies of the kinds after this one */
    cx_tally *next, *finished;
    ulong *state, *moved, *row; /* scratch */
    fmpz_t weight;
    cx_ctx *ctx;
} scan;

/* Sets the scan's row to its state, pruned for the later kinds, and tells if it is finished. */
static bool
settle(scan *run, ulong chosen)
{
    const cx_automaton *automaton = run->automaton;
    ulong left = run->hands->size - chosen;

    memcpy(run->row + STATE, run->state, automaton->words * sizeof(ulong));
    return left == 0 || run->kind + 1 >= run->hands->kind_count ||
           automaton->prune(run->row + STATE, run->kind + 1, left, automaton);
}

static bool
can_complete(const cx_hands *hands, ulong chosen, ulong available)
{
    if (hands->replace && (available > 0 || hands->size == CX_ANY_SIZE))
        return true;
    return hands->size - chosen <= available;
}

/* Passes on the current state with the current weight. */
static cx_status
emit(scan *run, ulong chosen, ulong free_cards)
{
    ulong *row = run->row;
    uint64_t size = run->automaton->words + fmpz_size(run->weight);
    cx_status status = cx_charge(16 + size, run->ctx);

    if (status != CX_OK || !can_complete(run->hands, chosen, free_cards + run->later))
        return status;
    row[CX_TERM_CHOSEN] = chosen;
    row[CX_TERM_FREE] = free_cards;
    if (!settle(run, chosen))
        return cx_tally_add(run->next, row, run->weight, run->ctx);
    row[CX_TERM_FREE] = chosen == run->hands->size ? 0 : free_cards + run->later;
    row[CX_TERM_OUTCOME] = run->automaton->outcome(row + STATE, run->automaton);
    return cx_tally_add(run->finished, row, run->weight, run->ctx);
}

/* Turns the weight for c - 1 cards of this kind into that for c. With replacement the cards are in
 * order, so c of them bring a factor C(chosen + c, c) copies^c; without, it is C(copies, c). */
static void
weigh_one_more(scan *run, ulong chosen, ulong c)
{
    ulong copies = run->hands->kinds[run->kind].copies;

    if (!run->hands->replace)
        fmpz_mul_ui(run->weight, run->weight, copies - c + 1);
    else
        fmpz_mul2_uiui(run->weight, run->weight, chosen + c, copies);
    if (c > 1)
        fmpz_divexact_ui(run->weight, run->weight, c);
}

/* Passes on the choices of fixed or more cards, by the identity above. */
static cx_status
emit_complement(scan *run, const ulong *row, const fmpz_t weight, ulong fixed)
{
    ulong chosen = row[CX_TERM_CHOSEN], free_cards = row[CX_TERM_FREE];
    cx_status status;

    fmpz_set(run->weight, weight);
    status = emit(run, chosen, free_cards + run->hands->kinds[run->kind].copies);
    fmpz_neg(run->weight, weight);
    for (ulong c = 0; status == CX_OK && c < fixed; c++) {
        status = emit(run, chosen + c, free_cards);
        weigh_one_more(run, chosen, c + 1);
    }
    return status;
}

/* Reads one more card into the state, and tells whether that changed it. */
static bool
move_state(scan *run)
{
    ulong *before = run->state;

    run->automaton->read(run->moved, before, run->kind, run->automaton);
    run->state = run->moved;
    run->moved = before;
    return memcmp(run->state, before, run->automaton->words * sizeof(ulong)) != 0;
}

static cx_status
expand(scan *run, const ulong *row, const fmpz_t weight)
{
    ulong chosen = row[CX_TERM_CHOSEN], most = run->hands->size - chosen;
    bool moving = true;

    if (!run->hands->replace)
        most = FLINT_MIN(most, run->hands->kinds[run->kind].copies);
    memcpy(run->state, row + STATE, run->automaton->words * sizeof(ulong));
    fmpz_set(run->weight, weight);
    for (ulong c = 0;; c++) {
        cx_status status = emit(run, chosen + c, row[CX_TERM_FREE]);

        if (status != CX_OK || c == most)
            return status;
        if (moving && !(moving = move_state(run)) && most - c > c + 2 &&
            (most - c > LONGEST_LISTED_TAIL || settle(run, chosen)))
            return emit_complement(run, row, weight, c + 1);
        weigh_one_more(run, chosen, c + 1);
    }
}

static cx_status
read_kinds(scan *run, cx_tally *current)
{
    cx_status status = CX_OK;

    for (; status == CX_OK && current->count > 0; run->kind++) {
        cx_tally *done = current;

        run->later -= run->hands->kinds[run->kind].copies;
        run->ctx->states = current->count;
        for (size_t i = 0; status == CX_OK && i < current->count; i++) {
            if (!fmpz_is_zero(cx_tally_weight(current, i)))
                status = expand(run, cx_tally_key(current, i), cx_tally_weight(current, i));
        }
        cx_tally_empty(done, run->ctx);
        current = run->next;
        run->next = done;
    }
    return status;
}

cx_status
cx_scan_terms(cx_tally *terms, const cx_automaton *automaton, cx_ctx *ctx)
{
    const cx_hands *hands = automaton->hands;
    size_t width = STATE + automaton->words;
    cx_tally layers[2] = {{.width = width}, {.width = width}};
    ulong *scratch = cx_alloc(width, 3 * sizeof(ulong), ctx);
    scan run = {automaton,         hands,     .later = hands->deck_size, .next = &layers[1],
                .finished = terms, .ctx = ctx};
    cx_status status;

    if (scratch == NULL)
        return CX_ELIMIT;
    run.row = scratch;
    run.state = scratch + width;
    run.moved = scratch + 2 * width;
    fmpz_init_set_ui(run.weight, 1);
    automaton->start(hands->kind_count == 0 ? run.state : run.row + STATE, automaton);
    if (hands->kind_count == 0)
        status = emit(&run, 0, 0);
    else if ((status = cx_tally_add(&layers[0], run.row, run.weight, ctx)) == CX_OK)
        status = read_kinds(&run, &layers[0]);
    fmpz_clear(run.weight);
    cx_tally_clear(&layers[0], ctx);
    cx_tally_clear(&layers[1], ctx);
    cx_free(scratch, ctx);
    return status;
}

/* Sets res to the number of ways to complete a term. */
static cx_status
count_completions(fmpz_t res, const cx_hands *hands, ulong chosen, ulong free_cards, cx_ctx *ctx)
{
    ulong left = hands->size - chosen;
    cx_status status;
    fmpz_t places;

    if (!hands->replace)
        return cx_choose(res, free_cards, left, ctx);
    fmpz_init(places);
    if ((status = cx_word_power(res, free_cards, left, ctx)) == CX_OK &&
        (status = cx_choose(places, hands->size, chosen, ctx)) == CX_OK)
        fmpz_mul(res, res, places);
    fmpz_clear(places);
    return status;
}

/* Sets counts to the polynomial that has the number of hands with outcome k at x^k. */
static cx_status
evaluate_terms(fmpz_poly_t counts, const cx_tally *terms, const cx_hands *hands, cx_ctx *ctx)
{
    cx_status status = CX_OK;
    fmpz_t ways, sum;

    fmpz_init(ways);
    fmpz_init(sum);
    for (size_t i = 0; status == CX_OK && i < terms->count; i++) {
        const ulong *term = cx_tally_key(terms, i);
        slong outcome = (slong)term[CX_TERM_OUTCOME];

        if (fmpz_is_zero(cx_tally_weight(terms, i)))
            continue;
        status = count_completions(ways, hands, term[CX_TERM_CHOSEN], term[CX_TERM_FREE], ctx);
        fmpz_poly_get_coeff_fmpz(sum, counts, outcome);
        fmpz_addmul(sum, ways, cx_tally_weight(terms, i));
        fmpz_poly_set_coeff_fmpz(counts, outcome, sum);
    }
    fmpz_clear(ways);
    fmpz_clear(sum);
    return status;
}

/* The law holds a number as long as the count of all hands for every outcome up to the largest. */
static cx_status
afford_law(const cx_tally *terms, const fmpz_t all, cx_ctx *ctx)
{
    uint64_t length = 0, bytes;
    cx_status status;

    for (size_t i = 0; i < terms->count; i++)
        length = FLINT_MAX(length, cx_tally_key(terms, i)[CX_TERM_OUTCOME] + 1);
    bytes = cx_saturating_mul(length, 2 * sizeof(ulong) * (fmpz_size(all) + 1));
    if ((status = cx_reserve(bytes, ctx)) != CX_OK)
        return status;
    cx_release(bytes, ctx);
    return cx_afford(fmpz_bits(all), CX_GCD_PRODUCTS, "the number of hands", ctx);
}

cx_status
cx_scan_law(fmpq_poly_t res, const cx_automaton *automaton, cx_ctx *ctx)
{
    const cx_hands *hands = automaton->hands;
    cx_tally terms = {.width = CX_TERM_WIDTH};
    fmpz_poly_t counts;
    cx_status status;
    fmpz_t all;

    fmpz_poly_init(counts);
    fmpz_init(all);
    cx_enter(ctx);
    if ((status = count_completions(all, hands, 0, hands->deck_size, ctx)) == CX_OK &&
        (status = cx_scan_terms(&terms, automaton, ctx)) == CX_OK &&
        (status = afford_law(&terms, all, ctx)) == CX_OK &&
        (status = evaluate_terms(counts, &terms, hands, ctx)) == CX_OK) {
        fmpq_poly_set_fmpz_poly(res, counts);
        fmpq_poly_scalar_div_fmpz(res, res, all);
    }
    cx_tally_clear(&terms, ctx);
    fmpz_poly_clear(counts);
    fmpz_clear(all);
    return cx_leave(status, ctx);
}
