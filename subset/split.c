/* The most cards that form two groups of equal sum.
 *
 * A best split leaves out cards whose subsets all have different sums, since two with the same sum
 * could join the groups. So it leaves out few. For each gap between the groups' sums, the state
 * holds a byte: one more than the cards that could still be left out, or 0 if the gap is out of
 * reach. */
#include "subset/scan.h"

#include <string.h>

typedef struct {
    cx_automaton automaton;
    ulong widest;      /* the largest gap that some hand can both open and close */
    uint8_t allowance; /* one more than the most cards that a best split leaves out */
} splitting;

static void
start(ulong *state, const cx_automaton *self)
{
    *(uint8_t *)state = ((const splitting *)self)->allowance;
}

/* The card is left out, joins the heavier group, or joins the lighter one and may tip it over. */
static void
read_card(ulong *next, const ulong *state, size_t kind, const cx_automaton *self)
{
    ulong value = self->hands->kinds[kind].value, end = ((const splitting *)self)->widest + 1;
    const uint8_t *restrict before = (const uint8_t *)state;
    uint8_t *restrict after = (uint8_t *)next;

    for (size_t gap = 0; gap < self->words * sizeof *state; gap++)
        after[gap] = (uint8_t)(FLINT_MAX(before[gap], 1) - 1);
    for (ulong gap = value; gap < end; gap++)
        after[gap] = FLINT_MAX(after[gap], before[gap - value]);
    for (ulong gap = 0; gap + value < end; gap++)
        after[gap] = FLINT_MAX(after[gap], before[gap + value]);
    for (ulong gap = 0; gap < value; gap++)
        after[gap] = FLINT_MAX(after[gap], before[value - gap]);
}

static bool
prune(ulong *state, size_t kind, ulong left, const cx_automaton *self)
{
    ulong widest = ((const splitting *)self)->widest;
    ulong closable = cx_saturating_mul(left, self->hands->kinds[kind].value);

    if (closable < widest)
        memset((uint8_t *)state + closable + 1, 0, widest - closable);
    return false;
}

static ulong
outcome(const ulong *state, const cx_automaton *self)
{
    ulong left_out = ((const splitting *)self)->allowance - *(const uint8_t *)state;
    ulong used = self->hands->size - FLINT_MIN(left_out, self->hands->size);

    return used == 1 ? 0 : used; /* a lone 0 balances only an empty group */
}

/* The subsets of k cards can have different sums only if the k highest values add up to 2^k - 1. */
static uint8_t
most_left_out(const cx_hands *hands)
{
    uint8_t most = 0;
    ulong sum = 0;

    while (most < hands->kind_count && most < FLINT_BITS - 1) {
        sum += hands->kinds[most].value;
        if (sum < (UWORD(2) << most) - 1)
            break;
        most++;
    }
    return most;
}

/* From the highest value down, the gap that the later cards can close shrinks fastest. */
static void
reverse_kinds(cx_hands *hands)
{
    for (size_t low = 0, high = hands->kind_count; low + 1 < high; low++, high--) {
        cx_hand_kind kind = hands->kinds[low];

        hands->kinds[low] = hands->kinds[high - 1];
        hands->kinds[high - 1] = kind;
    }
}

cx_status
cx_equal_split_law(fmpq_poly_t res, const cx_hands *hands, cx_ctx *ctx)
{
    splitting question = {{NULL, 0, start, read_card, prune, outcome}, 0, 0};
    cx_hands *scaled = NULL;
    ulong bound = UWORD_MAX;
    cx_status status;
    bool exact;

    cx_enter(ctx);
    if ((status = cx_hands_below(&scaled, &bound, &exact, hands, ctx)) == CX_OK) {
        question.widest = cx_hands_largest_sum(scaled) / 2;
        reverse_kinds(scaled);
        if (scaled->kind_count > 0)
            question.widest = FLINT_MAX(question.widest, scaled->kinds[0].value);
        question.allowance = most_left_out(scaled) + 1;
        question.automaton.hands = scaled;
        question.automaton.words = question.widest / sizeof(ulong) + 1;
        status = cx_scan_law(res, &question.automaton, ctx);
    }
    cx_free(scaled, ctx);
    return cx_leave(status, ctx);
}
