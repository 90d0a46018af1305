/* Whether the rounds of a worklist commute (see compiler/worklists.h).
 *
 * A situation is the list of the variables that pass from round to round. In each that some cards
 * lead to, any two kinds of card must give the same situation and the same terms in either order.
 * An error only means that the loop runs as it is written, since no true play may meet it. */
#include "model/compiler/worklists.h"
#include "model/machine/machine.h"
#include "model/values/bag.h"
#include "model/values/group.h"
#include "model/values/lump.h"

#include <string.h>

enum {
    MOST_SITUATIONS = 4096,
    FIRST_CREDIT = 2000000, /* in steps */
    OTHERS_SHARE = 4,       /* the attempt's steps for each further one of its trials */
};

typedef struct {
    const cx_function *round;
    size_t fixed_count; /* of the variables, which no round assigns and which come first */
    cx_ref first;       /* situation */
    cx_dict playable;   /* kinds */
    cx_dict situations; /* each with the fewest rounds that lead to it */
    cx_dict moves;      /* from a situation and a kind, to a situation and the bag of the terms */
    cx_machine *m;
} network;

typedef struct {
    cx_dict identities;
    const cx_machine *m;
} numbering;

static cx_ref
number_identity(cx_ref lump, void *data, cx_heap *heap)
{
    numbering *n = data;
    size_t row;

    if (cx_dict_add(&row, &n->identities, cx_items(lump) + CX_LUMP_IDENTITY, heap) != CX_OK)
        return CX_NONE;
    return cx_identify(lump, cx_fresh_identity(1 + row, n->m), heap);
}

/* Numbers the identities by where they stand, and leaves the first for the card that is played. */
static cx_ref
renumber(cx_ref situation, cx_machine *m)
{
    numbering n = {{.width = 1}, m};

    if (situation != CX_NONE)
        situation = cx_replace_lumps(situation, CX_IDENTIFIED, number_identity, &n, &m->store.heap);
    cx_dict_clear(&n.identities, &m->store.heap);
    return situation;
}

static cx_ref
run(cx_ref hand, bool only_picks, cx_ref situation, const network *n)
{
    cx_ref arguments[CX_MOST_WORKLIST_VARIABLES + 2] = {hand, cx_boolean(only_picks)};

    for (size_t i = 0; i < cx_length(situation); i++)
        arguments[2 + i] = cx_items(situation)[i];
    return hand == CX_NONE ? CX_NONE : cx_run_function(n->round, arguments, n->m);
}

static cx_ref
hand_of(cx_ref kind, cx_machine *m)
{
    return cx_identify_hand(cx_make_bag(&(cx_entry){kind, 1}, 1, &m->store.heap), m);
}

/* Terms must add up in any order. The cards that outlast the loop may be others in the true order,
 * so none may be known by its identity. Each of these functions gives a boolean, or CX_NONE. */
static cx_ref
is_order_free(cx_ref outcome, cx_heap *heap)
{
    cx_ref terms = cx_items(outcome)[CX_ROUND_TERMS];

    if (!cx_is_list(terms) ||
        ((cx_flags_of(terms) | cx_flags_of(cx_items(outcome)[CX_ROUND_RESULTS])) & CX_IDENTIFIED) !=
            0)
        return CX_FALSE;
    for (size_t i = 0; i < cx_length(terms); i++) {
        const cx_ref *term = cx_items(cx_items(terms)[i]);
        bool is_owed = cx_size(term[0]) == 0;

        if (is_owed && cx_flags_of(term[1]) != 0)
            return cx_request_detail(term[1], heap);
        if (is_owed ? !cx_is_small(term[1]) || cx_small_value(term[1]) < 0
                    : !cx_adds_in_any_order(term[1], CX_ADDS_ONE_WAY))
            return CX_FALSE;
    }
    return CX_TRUE;
}

static cx_ref
add_move(const cx_ref *from, cx_ref rounds, network *n)
{
    cx_heap *heap = &n->m->store.heap;
    cx_ref outcome = run(hand_of(from[1], n->m), false, from[0], n), verdict, to[2];
    size_t row;

    if (outcome == CX_NONE || (verdict = is_order_free(outcome, heap)) != CX_TRUE)
        return outcome == CX_NONE ? CX_NONE : verdict;
    if ((to[0] = renumber(cx_items(outcome)[CX_ROUND_VARIABLES], n->m)) == CX_NONE ||
        (to[1] = cx_to_bag(cx_items(outcome)[CX_ROUND_TERMS], heap)) == CX_NONE ||
        cx_dict_set(&n->moves, from, to, heap) != CX_OK ||
        cx_dict_add(&row, &n->situations, to, heap) != CX_OK)
        return CX_NONE;
    if (cx_row(&n->situations, row)[1] == CX_NONE)
        cx_row(&n->situations, row)[1] = rounds;
    return cx_boolean(n->situations.count <= MOST_SITUATIONS);
}

/* Sets end to the situation and the terms after two rounds. */
static bool
play_two(cx_ref *end, cx_ref situation, cx_ref a, cx_ref b, network *n)
{
    const cx_ref *first = cx_dict_find(&n->moves, (cx_ref[]){situation, a});
    const cx_ref *second = cx_dict_find(&n->moves, (cx_ref[]){first[0], b});

    end[0] = second[0];
    return (end[1] = cx_add(first[1], second[1], &n->m->store.heap)) != CX_NONE;
}

static cx_ref
commutes_in(cx_ref situation, network *n)
{
    cx_ref one[2], other[2];

    for (size_t i = 0; i < n->playable.count; i++) {
        for (size_t j = 0; j < i; j++) {
            cx_ref a = *cx_row(&n->playable, i), b = *cx_row(&n->playable, j);

            if (cx_charge(20, n->m->store.heap.ctx) != CX_OK ||
                !play_two(one, situation, a, b, n) || !play_two(other, situation, b, a, n))
                return CX_NONE;
            if (one[0] != other[0] || one[1] != other[1])
                return CX_FALSE;
        }
    }
    return CX_TRUE;
}

/* Breadth first. A situation is tried once those that follow it have their moves. */
static cx_ref
commutes_everywhere(int64_t most_rounds, network *n)
{
    cx_ref verdict = CX_TRUE;
    size_t tried = 0;

    if (cx_dict_set(&n->situations, &n->first, &(cx_ref){cx_small(0)}, &n->m->store.heap) != CX_OK)
        return CX_NONE;
    for (size_t next = 0; verdict == CX_TRUE; next++) {
        int64_t rounds = next < n->situations.count
                             ? cx_small_value(cx_row(&n->situations, next)[1])
                             : most_rounds;

        for (; verdict == CX_TRUE && tried < next &&
               cx_small_value(cx_row(&n->situations, tried)[1]) + 1 < rounds;
             tried++)
            verdict = commutes_in(*cx_row(&n->situations, tried), n);
        if (rounds == most_rounds)
            break;
        for (size_t i = 0; i < n->playable.count && verdict == CX_TRUE; i++)
            verdict = add_move((cx_ref[]){*cx_row(&n->situations, next), *cx_row(&n->playable, i)},
                               cx_small(rounds + 1), n);
    }
    return verdict;
}

/* The message, with its place, with which the pick fails on this hand; CX_UNSET if it does not. */
static cx_ref
find_complaint(cx_ref hand, const network *n)
{
    cx_heap *heap = &n->m->store.heap;
    size_t mark = cx_mark(heap);

    if (run(hand, true, n->first, n) != CX_NONE)
        return CX_UNSET;
    heap->stack.count = mark;
    return heap->ctx->status == CX_EDOMAIN && cx_overlook(CX_EDOMAIN, n->m)
               ? cx_make_string(cx_ctx_error(heap->ctx), heap)
               : CX_NONE;
}

/* The pick must be the very card if the test finds it playable, and otherwise fail as on no cards.
 */
static cx_ref
sort_kind(cx_ref kind, cx_ref on_no_cards, network *n)
{
    cx_heap *heap = &n->m->store.heap;
    cx_ref outcome = run(hand_of(kind, n->m), false, n->first, n), card, pick;
    size_t row;

    if (outcome == CX_FALSE)
        return (pick = find_complaint(hand_of(kind, n->m), n)) == CX_NONE
                   ? CX_NONE
                   : cx_boolean(pick == on_no_cards);
    if (outcome == CX_NONE)
        return CX_NONE;
    if ((cx_flags_of(kind) & CX_NAMED) != 0)
        return cx_request_labels(kind, cx_view_word(kind, CX_VIEW_KEYS), heap);
    cx_push(card = cx_identify(kind, cx_fresh_identity(0, n->m), heap), heap);
    if (heap->stack_failed ||
        (pick = run(cx_make_bag(&(cx_entry){card, 1}, 1, heap), true, n->first, n)) == CX_NONE ||
        cx_dict_add(&row, &n->playable, &kind, heap) != CX_OK)
        return CX_NONE;
    return cx_boolean(pick == card && !cx_is_union(kind));
}

/* The bag of all that the kinds stand for, or only the playable ones. */
static cx_ref
members_of(cx_ref kinds, bool only_playable, const network *n)
{
    cx_heap *heap = &n->m->store.heap;
    size_t mark = cx_mark(heap), position = 0;
    cx_entry kind;

    while (cx_next_entry(&kind, &position, kinds)) {
        size_t count;
        const cx_ref *members = cx_range_of(&count, &kind.item);

        if (only_playable && cx_dict_find(&n->playable, &kind.item) == NULL)
            continue;
        for (size_t i = 0; i < count; i++)
            cx_push(members[i], heap);
    }
    return cx_pop_set(mark, heap);
}

/* Moves the last card on the stack to its place among those from mark on, by picks between two. */
static bool
insert_card(size_t mark, const network *n)
{
    cx_heap *heap = &n->m->store.heap;
    size_t last = cx_mark(heap) - 1, low = mark, high = last;
    cx_ref card = heap->stack.items[last], pick;

    while (low < high) {
        size_t middle = low + (high - low) / 2;

        cx_push(heap->stack.items[middle], heap);
        cx_push(card, heap);
        if ((pick = run(cx_pop_bag(last + 1, heap), true, n->first, n)) == CX_NONE)
            return false;
        *(pick == card ? &high : &low) = middle + (pick != card);
    }
    memmove(heap->stack.items + low + 1, heap->stack.items + low, (last - low) * sizeof card);
    heap->stack.items[low] = card;
    return true;
}

/* Sorting the cards meets any two keys that cannot be compared. Keys read only fixed variables. */
static bool
compares_keys(cx_ref kinds, const network *n)
{
    cx_heap *heap = &n->m->store.heap;
    cx_ref key[CX_MEMO_WIDTH] = {cx_handle(n->round), kinds,
                                 cx_make_list(cx_items(n->first), n->fixed_count, heap), CX_UNSET};
    size_t position = 0, mark;
    cx_entry card;
    cx_ref cards;

    if (key[2] != CX_NONE && cx_recall(key, heap) != CX_NONE)
        return true;
    cx_push(key[2], heap);
    cx_push(cards = members_of(kinds, true, n), heap);
    if (heap->stack_failed || run(members_of(kinds, false, n), true, n->first, n) == CX_NONE)
        return false;
    for (mark = cx_mark(heap); cx_next_entry(&card, &position, cards);) {
        cx_push(card.item, heap);
        if (heap->stack_failed || !insert_card(mark, n))
            return false;
    }
    return cx_remember(key, CX_TRUE, heap) != CX_NONE;
}

static cx_ref
try_kinds(cx_ref kinds, int64_t most_rounds, network *n)
{
    cx_heap *heap = &n->m->store.heap;
    cx_ref on_no_cards = find_complaint(cx_make_bag(NULL, 0, heap), n), verdict = CX_TRUE;
    size_t position = 0;
    cx_entry entry;

    cx_push(on_no_cards, heap);
    if (heap->stack_failed)
        return CX_NONE;
    while (verdict == CX_TRUE && cx_next_entry(&entry, &position, kinds))
        verdict = cx_flags_of(entry.item) == 0 || cx_is_lump(entry.item)
                      ? sort_kind(entry.item, on_no_cards, n)
                      : CX_FALSE;
    if (verdict != CX_TRUE || n->playable.count == 0)
        return verdict == CX_NONE ? CX_NONE : CX_FALSE;
    return compares_keys(kinds, n) ? commutes_everywhere(most_rounds, n) : CX_NONE;
}

/* Trials take a share of the attempt's steps, since each state may need one of its own. */
static cx_ref
try_on_credit(cx_ref kinds, int64_t most_rounds, network *n)
{
    cx_ctx *ctx = n->m->store.heap.ctx;
    uint64_t start = ctx->steps, limit;
    int64_t credit = FIRST_CREDIT + (int64_t)(start - n->m->trials_paid_at) / OTHERS_SHARE;
    cx_ref verdict;

    if (credit < FIRST_CREDIT / 2)
        return CX_DECLINED;
    limit = cx_start_trial((uint64_t)credit, ctx);
    verdict = try_kinds(kinds, most_rounds, n);
    cx_end_trial(limit, ctx);
    n->m->trials_paid_at += (1 + OTHERS_SHARE) * (ctx->steps - start);
    if (verdict != CX_NONE || !cx_overlook(ctx->status, n->m))
        return verdict;
    return ctx->status == CX_ELIMIT ? CX_DECLINED : CX_FALSE;
}

static void
push_kinds(cx_ref items, cx_heap *heap)
{
    size_t position = 0;
    cx_entry entry;

    while (cx_next_entry(&entry, &position, items)) {
        if (cx_is_group(entry.item))
            push_kinds(cx_items(entry.item)[CX_GROUP_MEMBERS], heap);
        else
            cx_push(cx_anonymous(entry.item, heap), heap);
    }
}

/* The words are the hand, the pile and the variables. Each card is played once at most. */
static cx_ref
try_words(const cx_ref *words, size_t count, network *n)
{
    cx_heap *heap = &n->m->store.heap;
    cx_ref contents = cx_pile_contents(words[1], n->m), key[CX_MEMO_WIDTH], verdict;
    int64_t most_rounds = cx_is_shuffled(words[1]) && cx_inert_group(contents) == CX_UNSET
                              ? FLINT_MIN(cx_size(words[0]) + cx_size(contents), COEFF_MAX)
                              : COEFF_MAX;
    size_t mark = cx_mark(heap);

    push_kinds(words[0], heap);
    push_kinds(contents, heap);
    key[0] = cx_handle(n->round);
    key[1] = cx_pop_words(mark, heap);
    key[2] = n->first = renumber(cx_make_list(words + 2, count - 2, heap), n->m);
    key[3] = cx_small(cx_gives_identities(n->m->rules) ? -most_rounds : most_rounds);
    if (key[1] == CX_NONE || key[2] == CX_NONE)
        return CX_NONE;
    if ((verdict = cx_recall(key, heap)) != CX_NONE)
        return verdict;
    cx_push(key[1], heap);
    cx_push(key[2], heap);
    verdict = heap->stack_failed ? CX_NONE : try_on_credit(key[1], most_rounds, n);
    return verdict == CX_DECLINED ? CX_FALSE : cx_remember(key, verdict, heap);
}

cx_ref
cx_try_rounds(const cx_instruction *at, size_t base, cx_machine *m)
{
    network n = {at->function,
                 at->option,
                 .playable = {.width = 1},
                 .situations = {.width = 1, .payload = 1},
                 .moves = {.width = 2, .payload = 2},
                 .m = m};
    const cx_ref *words = cx_gather(at, m->registers.items + base);
    cx_heap *heap = &m->store.heap;
    size_t mark = cx_mark(heap);
    cx_ref verdict;

    if (!cx_is_bag(words[0]) || !cx_is_pile(words[1]))
        return CX_FALSE;
    for (size_t i = 2; i < at->count; i++)
        if (words[i] == CX_UNSET || cx_is_pile(words[i]) || (cx_flags_of(words[i]) & CX_NAMED) != 0)
            return CX_FALSE;
    if (cx_update_piles(m) != CX_OK)
        return CX_NONE;
    verdict = try_words(words, at->count, &n);
    heap->stack.count = mark;
    cx_dict_clear(&n.playable, heap);
    cx_dict_clear(&n.situations, heap);
    cx_dict_clear(&n.moves, heap);
    m->explanation.has_worklist = m->explanation.has_worklist || verdict == CX_TRUE;
    /* Running the loop as it is written suits any pile. */
    m->pile_uses += verdict == CX_TRUE && cx_is_shuffled((m->registers.items + base)[at->c]);
    return verdict == CX_NONE && cx_overlook(heap->ctx->status, m) ? CX_FALSE : verdict;
}
