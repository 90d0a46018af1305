/* Questions about the subsets of a hand. Each is asked of all hands from a deck, or of one hand,
 * which is a deck dealt whole. */
#include "chengxiang/subset.h"
#include "core/arithmetic.h"
#include "model/builtins/results.h"

typedef cx_status (*law_fn)(fmpq_poly_t, const cx_hands *, ulong, cx_ctx *);

/* Sets res to the hands of n cards from the first argument. */
static cx_status
read_hands(cx_hands **res, cx_call *call, ulong n, bool replace)
{
    cx_ref deck = call->arguments[0];
    size_t kinds = 0, position = 0;
    cx_status status;
    cx_entry entry;
    ulong *values;

    for (; cx_next_entry(&entry, &position, deck); kinds++) {
        if (!cx_is_small(entry.item) || cx_small_value(entry.item) < 0)
            return cx_fail(call->ctx, CX_EDOMAIN,
                           "%s: the cards must be non-negative integers below 2^62, as in {c.rank "
                           "for c in poker}",
                           call->builtin->name);
    }
    if ((values = cx_alloc(2 * kinds, sizeof *values, call->ctx)) == NULL)
        return CX_ELIMIT;
    position = 0;
    for (size_t i = 0; cx_next_entry(&entry, &position, deck); i++) {
        values[i] = (ulong)cx_small_value(entry.item);
        values[kinds + i] = (ulong)entry.copies;
    }
    call->methods |= CX_METHOD_SUBSET;
    if ((status = cx_charge(200 + 20 * kinds, call->ctx)) == CX_OK)
        status = cx_hands_new(res, values, values + kinds, kinds, n, replace, call->ctx);
    cx_free(values, call->ctx);
    return status;
}

/* The chance of reaching the total, as the coefficient of x. */
static cx_status
reach_law(fmpq_poly_t law, const cx_hands *hands, ulong total, cx_ctx *ctx)
{
    cx_status status;
    fmpq_t chance;

    fmpq_init(chance);
    status = cx_subset_sum_chance(chance, hands, total, ctx);
    fmpq_poly_set_coeff_fmpq(law, 1, chance);
    fmpq_clear(chance);
    return status;
}

static cx_status
split_law(fmpq_poly_t law, const cx_hands *hands, ulong total, cx_ctx *ctx)
{
    (void)total;
    return cx_equal_split_law(law, hands, ctx);
}

static bool
solve(fmpq_poly_t law, cx_call *call, law_fn question, ulong n, size_t total_index, bool replace)
{
    cx_hands *hands = NULL;
    cx_status status;
    ulong total = 0;

    if (question != split_law && !cx_natural_argument(&total, call, total_index))
        return false;
    if ((status = read_hands(&hands, call, n, replace)) == CX_OK)
        status = question(law, hands, total, call->ctx);
    cx_free(hands, call->ctx);
    return status == CX_OK;
}

/* The outcome for the hand in (hand, total). */
static cx_ref
of_one_hand(cx_call *call, law_fn question)
{
    cx_ref hand = cx_collection_argument(call, 0), outcome = CX_NONE;
    fmpq_poly_t law;

    fmpq_poly_init(law);
    if (hand != CX_NONE && solve(law, call, question, (ulong)cx_size(hand), 1, false))
        outcome = question == reach_law ? cx_boolean(!fmpq_poly_is_zero(law))
                                        : cx_small(fmpq_poly_degree(law));
    fmpq_poly_clear(law);
    return outcome;
}

static cx_ref
chance_of(const fmpq_poly_t law, slong outcome, const cx_call *call)
{
    uint64_t bits = outcome < fmpq_poly_length(law) ? fmpz_bits(fmpq_poly_denref(law)) : 0;
    cx_status status;
    fmpq_t chance;

    fmpq_init(chance);
    if ((status = cx_afford(bits, CX_GCD_PRODUCTS, "the chance", call->ctx)) == CX_OK)
        fmpq_poly_get_coeff_fmpq(chance, law, outcome);
    return cx_number_result(status, chance, call);
}

static cx_ref
list_chances(const fmpq_poly_t law, ulong n, const cx_call *call)
{
    size_t mark = cx_mark(call->heap);

    for (ulong k = 0; k <= n && !call->heap->stack_failed; k++)
        cx_push(chance_of(law, (slong)k, call), call->heap);
    return cx_pop_list(mark, call->heap);
}

/* The law for the hands in (deck, n, total, replace). */
static cx_ref
of_all_hands(cx_call *call, law_fn question)
{
    size_t last = question == split_law ? 2 : 3;
    cx_ref replace = call->arguments[last], result = CX_NONE;
    fmpq_poly_t law;
    ulong n;

    if (cx_collection_argument(call, 0) == CX_NONE || !cx_natural_argument(&n, call, 1))
        return CX_NONE;
    if (!cx_is_boolean(replace))
        return cx_bad_argument(call, last, "true or false");
    fmpq_poly_init(law);
    if (solve(law, call, question, n, 2, replace == CX_TRUE))
        result = question == reach_law ? chance_of(law, 1, call) : list_chances(law, n, call);
    fmpq_poly_clear(law);
    return result;
}

static cx_ref
builtin_subset_sum_count(cx_call *call)
{
    ulong sizes[3] = {0};
    fmpz_t count;

    if (!cx_natural_arguments(sizes, call, 3))
        return CX_NONE;
    call->methods |= CX_METHOD_SUBSET;
    fmpz_init(count);
    return cx_integer_result(cx_subset_sum_count(count, sizes[0], sizes[1], sizes[2], call->ctx),
                             count, call);
}

static cx_ref
builtin_has_subset_sum(cx_call *call)
{
    return of_one_hand(call, reach_law);
}

static cx_ref
builtin_subset_sum_chance(cx_call *call)
{
    return of_all_hands(call, reach_law);
}

static cx_ref
builtin_most_cards_within(cx_call *call)
{
    return of_one_hand(call, cx_most_cards_within_law);
}

static cx_ref
builtin_most_cards_within_law(cx_call *call)
{
    return of_all_hands(call, cx_most_cards_within_law);
}

static cx_ref
builtin_fewest_cards_totalling(cx_call *call)
{
    return of_one_hand(call, cx_fewest_cards_totalling_law);
}

static cx_ref
builtin_fewest_cards_totalling_law(cx_call *call)
{
    return of_all_hands(call, cx_fewest_cards_totalling_law);
}

static cx_ref
builtin_most_cards_totalling(cx_call *call)
{
    return of_one_hand(call, cx_most_cards_totalling_law);
}

static cx_ref
builtin_most_cards_totalling_law(cx_call *call)
{
    return of_all_hands(call, cx_most_cards_totalling_law);
}

static cx_ref
builtin_equal_split(cx_call *call)
{
    return of_one_hand(call, split_law);
}

static cx_ref
builtin_equal_split_law(cx_call *call)
{
    return of_all_hands(call, split_law);
}

const cx_builtin cx_subset_builtins[] = {
    {"subset_sum_count", "n, m, t",
     "How many of the m^n sequences of n values from 1..m have a subset of sum t. Example: "
     "subset_sum_count(2, 13, 13) is 25 + 12",
     builtin_subset_sum_count, CX_COSTLY, CX_ORDINARY},
    {"has_subset_sum", "hand, total",
     "Whether some cards of a hand of integers add up to total. Example: has_subset_sum({2, 5, "
     "11}, 13) is true",
     builtin_has_subset_sum, CX_ORDER_FREE, CX_ORDINARY},
    {"subset_sum_chance", "deck, n, total, replace",
     "The chance that some of n cards from a deck of integers add up to total, drawn with "
     "replacement or without. Example: subset_sum_chance(1..4, 2, 5, replace: false) is 1/3",
     builtin_subset_sum_chance, CX_COSTLY, CX_ORDINARY},
    {"most_cards_within", "hand, limit",
     "The most cards of a hand of integers that add up to at most limit. Example: "
     "most_cards_within({1, 5, 6, 9}, 13) is 3",
     builtin_most_cards_within, CX_ORDER_FREE, CX_ORDINARY},
    {"most_cards_within_law", "deck, n, limit, replace",
     "The list of P(X == k) for k in 0..n, where X is most_cards_within of n cards from the deck, "
     "drawn with replacement or without. Example: most_cards_within_law(1..2, 2, 3, replace: true) "
     "is [0, 1/4, 3/4]",
     builtin_most_cards_within_law, CX_COSTLY, CX_ORDINARY},
    {"fewest_cards_totalling", "hand, total",
     "The fewest cards of a hand of integers that add up to total, or 0 if none do. Example: "
     "fewest_cards_totalling({1, 5, 7, 8}, 13) is 2",
     builtin_fewest_cards_totalling, CX_ORDER_FREE, CX_ORDINARY},
    {"fewest_cards_totalling_law", "deck, n, total, replace",
     "The list of P(X == k) for k in 0..n, where X is fewest_cards_totalling of n cards from the "
     "deck, drawn with replacement or without. Example: fewest_cards_totalling_law(1..2, 2, 2, "
     "replace: true) is [0, 3/4, 1/4]",
     builtin_fewest_cards_totalling_law, CX_COSTLY, CX_ORDINARY},
    {"most_cards_totalling", "hand, total",
     "The most cards of a hand of integers that add up to total, or 0 if none do. Example: "
     "most_cards_totalling({1, 5, 7, 8}, 13) is 3",
     builtin_most_cards_totalling, CX_ORDER_FREE, CX_ORDINARY},
    {"most_cards_totalling_law", "deck, n, total, replace",
     "The list of P(X == k) for k in 0..n, where X is most_cards_totalling of n cards from the "
     "deck, drawn with replacement or without. Example: most_cards_totalling_law(1..3, 3, 3, "
     "replace: false) is [0, 0, 1, 0]",
     builtin_most_cards_totalling_law, CX_COSTLY, CX_ORDINARY},
    {"equal_split", "hand",
     "The most cards of a hand of integers that form two non-empty groups of equal sum, or 0 if "
     "none do. Example: equal_split({2, 3, 5, 13}) is 3",
     builtin_equal_split, CX_ORDER_FREE, CX_ORDINARY},
    {"equal_split_law", "deck, n, replace",
     "The list of P(X == k) for k in 0..n, where X is equal_split of n cards from the deck, drawn "
     "with replacement or without. Example: equal_split_law(1..13, 2, replace: true) is [12/13, 0, "
     "1/13]",
     builtin_equal_split_law, CX_COSTLY, CX_ORDINARY},
    {0},
};
