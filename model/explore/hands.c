/* The outcomes of drawing several cards: whole hands, or the copies of one item at a time.
 *
 * Both count ways. n cards come from N in C(N, n) ways, or N^n with replacement, and c of them
 * are a given item's m copies in C(m, c) ways, or C(n, c) m^c. A deal divides by the first number
 * at its start and multiplies by the second at each item, so its weights stay integers. For a
 * stochastic solver, each step instead has the ways to finish the hand above and below. */
#include "model/explore/reduce/orbits.h"
#include "model/explore/rival.h"
#include "model/explore/solver.h"
#include "model/values/bag.h"
#include "model/values/lump.h"

#include <flint/longlong.h>
#include <inttypes.h>

/* The choice of how many copies of one item are among the cards still to come. */
typedef struct {
    cx_entry entry;
    int64_t left, rest; /* cards to come, and copies in the deck after this item */
    int64_t taken, most;
    fmpz ways;
    bool endless;
} choice;

static cx_status
count_ways(fmpz_t res, int64_t deck, int64_t hand, bool endless, cx_ctx *ctx)
{
    uint64_t factors = (uint64_t)(endless ? hand : FLINT_MIN(hand, deck - hand));
    uint64_t bits = deck <= 1 ? 0 : cx_saturating_mul(factors, FLINT_BIT_COUNT((ulong)deck));
    cx_status status;

    if ((status = cx_check_bits(bits, "the number of hands", ctx)) != CX_OK ||
        (status = cx_charge(4 + 4 * cx_product_steps(bits, bits), ctx)) != CX_OK)
        return status;
    if (endless) {
        fmpz_set_si(res, deck);
        fmpz_pow_ui(res, res, deck <= 1 ? hand > 0 : (ulong)hand);
    } else {
        fmpz_bin_uiui(res, (ulong)deck, factors);
    }
    return CX_OK;
}

/* Starts at the fewest copies that leave the rest possible. rest counts this item's too. */
static cx_status
first_choice(choice *c, cx_entry entry, int64_t left, int64_t rest, cx_ctx *ctx)
{
    c->entry = entry;
    c->left = left;
    c->rest = rest - entry.copies;
    c->most = c->endless ? left : FLINT_MIN(left, entry.copies);
    c->taken = c->endless && c->rest > 0 ? 0 : FLINT_MAX(0, left - c->rest);
    fmpz_one(&c->ways);
    return c->taken == 0 ? CX_OK : count_ways(&c->ways, entry.copies, c->taken, c->endless, ctx);
}

static bool
next_choice(choice *c)
{
    int64_t factor = (c->endless ? c->left : c->entry.copies) - c->taken, product;

    if (c->taken++ >= c->most)
        return false;
    if (c->ways <= COEFF_MAX && !__builtin_mul_overflow(c->ways, factor, &product) &&
        product <= COEFF_MAX) {
        c->ways = product / c->taken;
    } else {
        fmpz_mul_si(&c->ways, &c->ways, factor);
        fmpz_divexact_si(&c->ways, &c->ways, c->taken);
    }
    if (c->endless && c->entry.copies > 1)
        fmpz_mul_si(&c->ways, &c->ways, c->entry.copies);
    return true;
}

typedef struct {
    cx_fork fork;
    cx_ref pile; /* to deplete, or CX_NONE */
    bool endless;
    cx_entry *deck, *hand;
    size_t kinds;
    int64_t size, cards;
    uint64_t followed;
} enumeration;

static void
set_deal(cx_ref *deal, cx_ref deck, int64_t cards, bool endless, cx_ref pile)
{
    deal[CX_LOOP_ITEM] = deal[CX_LOOP_COPIES] = CX_UNSET;
    deal[CX_DEAL_DECK] = deck;
    deal[CX_DEAL_POSITION] = cx_boolean(endless);
    deal[CX_DEAL_LEFT] = cx_small(cards);
    deal[CX_DEAL_PILE] = pile;
}

static cx_status
deplete(cx_ref pile, const cx_entry *hand, size_t count, cx_solver *solver)
{
    cx_ref *contents = solver->m->piles.items + (pile >> 8);
    cx_ref rest = cx_bag_without(*contents, hand, count, solver->heap);

    if (rest != CX_NONE)
        *contents = rest;
    return cx_status_of(rest, solver->heap);
}

/* A whole hand is a draw's result, or a deck that a deal then goes through in the only way. */
static cx_status
follow_hand(enumeration *e, size_t count, const fmpz_t ways, cx_solver *solver)
{
    const cx_instruction *at = e->fork.at;
    cx_ref *r = cx_restore(&e->fork, solver), hand = CX_UNSET;
    cx_status status;

    if (at->opcode != CX_OP_DEAL_END &&
        (hand = cx_make_bag(e->hand, count, solver->heap)) == CX_NONE)
        return cx_status_of(hand, solver->heap);
    if (at->opcode == CX_OP_DEAL_START)
        set_deal(r + at->a, hand, e->cards, false, CX_UNSET);
    else if (at->opcode == CX_OP_DRAW_HAND)
        r[at->a] = cx_identify_hand(hand, solver->m);
    if (at->opcode == CX_OP_DRAW_HAND && r[at->a] == CX_NONE)
        return cx_status_of(CX_NONE, solver->heap);
    e->followed++;
    solver->m->drawn = (cx_drawn){e->pile >> 8, e->pile != CX_NONE ? count : 0, e->hand};
    status = cx_follow(&e->fork, ways, solver);
    solver->m->drawn.position = 0;
    return status;
}

static cx_status
follow_orbit(cx_entry *hand, size_t count, const fmpz_t ways, void *data, cx_solver *solver)
{
    enumeration *e = data;

    e->hand = hand;
    return follow_hand(e, count, ways, solver);
}

/* A depth-first search, with one level for each item of the deck. */
typedef struct {
    choice choice;
    fmpz ways;    /* of the choices so far */
    size_t count; /* of the hand's entries before this item */
} level;

static cx_status
search_hands(level *levels, enumeration *e, cx_solver *solver)
{
    cx_ctx *ctx = solver->heap->ctx;
    level *at = levels;
    cx_status status = first_choice(&at->choice, e->deck[0], e->cards, e->size, ctx);
    const fmpz one = 1;

    while (status == CX_OK) {
        const choice *c = &at->choice;
        size_t count = at->count + (c->taken > 0);

        e->hand[at->count] = (cx_entry){c->entry.item, c->taken};
        fmpz_mul(&at->ways, at == levels ? &one : &at[-1].ways, &c->ways);
        if ((status = cx_charge(4 + fmpz_size(&at->ways), ctx)) != CX_OK)
            break;
        if (c->taken < c->left) {
            at++;
            at->count = count;
            status =
                first_choice(&at->choice, e->deck[at - levels], c->left - c->taken, c->rest, ctx);
            continue;
        }
        status = follow_hand(e, count, &at->ways, solver);
        for (; !next_choice(&at->choice); at--)
            if (at == levels)
                return status;
    }
    return status;
}

static cx_status
enumerate(enumeration *e, cx_solver *solver)
{
    cx_ctx *ctx = solver->heap->ctx;
    level *levels = cx_alloc(e->kinds, sizeof *levels, ctx);
    cx_status status = levels == NULL ? CX_ELIMIT : cx_charge(2 * e->kinds, ctx);
    const fmpz one = 1;

    e->hand = e->deck + e->kinds;
    for (size_t i = 0; levels != NULL && i < e->kinds; i++)
        levels[i].choice.endless = e->endless;
    if (status == CX_OK)
        status = e->cards == 0 ? follow_hand(e, 0, &one, solver) : search_hands(levels, e, solver);
    for (size_t i = 0; levels != NULL && i < e->kinds; i++) {
        fmpz_clear(&levels[i].choice.ways);
        fmpz_clear(&levels[i].ways);
    }
    cx_free(levels, ctx);
    cx_free(e->deck, ctx);
    return status;
}

/* A deal goes item by item unless code that runs meanwhile could see the pile half dealt. */
static bool
can_stream(cx_ref pile, const cx_instruction *at, const cx_solver *solver)
{
    const cx_live *mentioned = &at->point->mentioned, *live = &at->point->live;

    if (at->point->is_seen_whole)
        return false;
    if (at->opcode != CX_OP_DEAL_START || pile == CX_NONE)
        return at->opcode == CX_OP_DEAL_START;
    for (size_t i = 0; i < live->count; i++)
        for (size_t j = 0; cx_frame_of(solver)[live->registers[i]] == pile && j < mentioned->count;
             j++)
            if (mentioned->registers[j] == live->registers[i])
                return false;
    return true;
}

static cx_status
divide_by_ways(int64_t deck, int64_t hand, bool endless, cx_solver *solver)
{
    cx_status status;
    fmpz_t ways;

    fmpz_init(ways);
    if ((status = count_ways(ways, deck, hand, endless, solver->heap->ctx)) == CX_OK)
        status = cx_scale_of(&solver->denominator, ways, solver->scales);
    fmpz_clear(ways);
    return status;
}

static cx_status
read_hand(enumeration *e, cx_ref *bag, const cx_instruction *at, cx_solver *solver)
{
    cx_ref arguments[2];
    cx_call call = cx_call_at(arguments, at, solver);
    cx_status status;
    ulong cards;

    if (!cx_is_pile(arguments[0]))
        return cx_status_of(cx_bad_argument(&call, 0, "a pile, such as shuffled(deck)"), call.heap);
    if (!cx_natural_argument(&cards, &call, 1))
        return cx_status_of(CX_NONE, call.heap);
    *bag = cx_pile_contents(arguments[0], solver->m);
    if ((cx_flags_of(*bag) & CX_GROUPED) != 0)
        return cx_status_of(cx_request(CX_NEED_ITEMS, *bag, call.heap), call.heap);
    e->endless = !cx_is_shuffled(arguments[0]);
    e->pile = cx_is_watched(arguments[0], at, solver) ? arguments[0] : CX_NONE;
    e->size = cx_size(*bag);
    e->cards = (int64_t)cards;
    if (e->cards > e->size && (!e->endless || e->size == 0))
        return cx_fail(
            call.ctx, CX_EDOMAIN, "%s: cannot take %" PRId64 " from a pile of %" PRId64 "%s",
            call.builtin->name, e->cards, e->size, e->size == 0 ? ", which is empty" : "");
    status = divide_by_ways(e->size, e->cards, e->endless, solver);
    return status == CX_OK ? cx_open_fork(&e->fork, at, *bag, solver) : status;
}

/* There are no more hands than multisets of the kinds, or sets of the cards. */
static uint64_t
count_hands(const enumeration *e)
{
    uint64_t cards = (uint64_t)(e->endless ? e->cards : FLINT_MIN(e->cards, e->size - e->cards));
    uint64_t things =
        e->endless ? e->kinds + cards - 1 : FLINT_MIN(e->kinds + cards - 1, (uint64_t)e->size);
    uint64_t hands = 1;

    for (uint64_t i = 0; i < FLINT_MIN(cards, things - cards) && hands < UINT64_C(1) << 40; i++)
        hands = cx_saturating_mul(hands, things - i) / (i + 1);
    return hands;
}

bool
cx_is_left_to_diagrams(const cx_instruction *at, const cx_solver *solver)
{
    const cx_function *function = solver->function;

    return cx_is_patient(solver->m) && !at->repeats && !function->cyclic && !function->chooses &&
           !function->records && !cx_mutates(function->node);
}

/* A deal tells all its items apart. So it takes the place of classes only if their hands are many,
 * and more so if that costs every field of a card. A body that draws keeps its hand in the state.
 */
static uint64_t
most_hands_of_classes(cx_ref bag, const cx_instruction *at)
{
    enum { OF_VALUES = 400, OF_KEPT_CARDS = 1500, OF_CARDS = 50000 };
    cx_entry first = {0};

    cx_next_entry(&first, &(size_t){0}, bag);
    if ((at->option & CX_DEAL_IS_MAPPED) != 0 || cx_kind_of(cx_sample(first.item)) != CX_KIND_CARD)
        return OF_VALUES;
    return (at->option & CX_DEAL_HAS_RANDOM_BODY) != 0 ? OF_KEPT_CARDS : OF_CARDS;
}

/* The different items, though a class of cards counts as one. */
static uint64_t
count_faces(cx_ref bag)
{
    uint64_t faces = 0;
    size_t position = 0;
    cx_entry entry;

    while (cx_next_entry(&entry, &position, bag))
        faces += cx_is_lump(entry.item) && cx_kind_of(cx_sample(entry.item)) != CX_KIND_CARD
                     ? cx_length(cx_view_word(entry.item, CX_VIEW_CLASS))
                     : 1;
    return faces;
}

bool
cx_prefers_listing(const cx_instruction *at, const cx_solver *solver)
{
    enum { WIDE_SUM = 900 }; /* in faces times dice; a narrower sum's region does better */
    cx_ref pile = cx_frame_of(solver)[at->b], cards = cx_frame_of(solver)[at->c], bag;
    enumeration e = {.endless = !cx_is_shuffled(pile), .cards = cx_small_value(cards)};
    bool is_mapped = (at->option & CX_DEAL_IS_MAPPED) != 0;

    if ((solver->m->store.without & CX_SAVING_DEALS) != 0 || !cx_is_pile(pile) ||
        !cx_is_small(cards) || e.cards < 2)
        return true;
    e.size = cx_size(bag = cx_pile_contents(pile, solver->m));
    e.kinds = cx_kinds(bag);
    e.pile = cx_is_watched(pile, at, solver) ? pile : CX_NONE;
    if (e.size == 0 || (e.cards > e.size && !e.endless) || !can_stream(e.pile, at, solver) ||
        (e.pile != CX_NONE && (is_mapped || cx_flags_of(bag) != 0)))
        return true;
    if ((at->option & CX_DEAL_IS_SUM) != 0 && cx_is_patient(solver->m))
        return cx_saturating_mul(count_faces(bag), (uint64_t)e.cards) < WIDE_SUM;
    if ((cx_flags_of(bag) & (CX_NAMED | CX_GROUPED)) != 0 ||
        (cx_flags_of(bag) != 0 && count_hands(&e) < most_hands_of_classes(bag, at)))
        return true;
    return (at->option & CX_DEAL_HAS_RANDOM_BODY) == 0 && cx_is_left_to_diagrams(at, solver) &&
           cx_defer_deal(solver->m->rival, solver->m);
}

cx_status
cx_branch_hand(const cx_instruction *at, cx_solver *solver)
{
    enumeration e = {0};
    size_t position = 0;
    const fmpz one = 1;
    cx_ref bag = CX_NONE;
    uint64_t first_step;
    cx_status status = read_hand(&e, &bag, at, solver);

    if (status != CX_OK)
        return status;
    if (e.cards > 0 && can_stream(e.pile, at, solver)) {
        set_deal(cx_frame_of(solver) + at->a, bag, e.cards, e.endless,
                 e.pile != CX_NONE ? e.pile : CX_UNSET);
        if (solver->is_stochastic)
            solver->denominator = CX_UNIT_SCALE;
        return cx_follow(&e.fork, &one, solver);
    }
    if (cx_has_orbits(bag, solver) && at->opcode == CX_OP_DRAW_HAND)
        return cx_list_orbits(&(cx_orbits){at, bag, e.cards, follow_orbit, &e}, solver);
    e.kinds = cx_kinds(bag);
    cx_foresee(count_hands(&e), solver);
    if ((e.deck = cx_alloc(e.kinds, 2 * sizeof(cx_entry), solver->heap->ctx)) == NULL)
        return CX_ELIMIT;
    for (size_t i = 0; i < e.kinds; i++)
        cx_next_entry(e.deck + i, &position, bag);
    first_step = solver->heap->ctx->steps;
    if ((status = enumerate(&e, solver)) == CX_ELIMIT)
        cx_blame_hands(at, bag, e.cards, e.endless, e.followed, first_step, solver);
    return status;
}

static cx_entry
entry_at(cx_ref deck, size_t position)
{
    return (cx_entry){cx_items(deck)[position], cx_small_value(cx_items(deck)[position + 1])};
}

/* The copies in an opened deck from this position on. */
static int64_t
rest_from(cx_ref deck, size_t position)
{
    return position == cx_length(deck)
               ? 0
               : entry_at(deck, position).copies + cx_small_value(cx_items(deck)[position + 2]);
}

cx_status
cx_end_dealing(const cx_instruction *at, cx_solver *solver)
{
    const cx_ref *deal = cx_frame_of(solver) + at->a;
    size_t position = (size_t)cx_small_value(deal[CX_DEAL_POSITION]);
    cx_ref deck = deal[CX_DEAL_DECK];
    enumeration e = {.pile = deal[CX_DEAL_PILE],
                     .endless = cx_items(deck)[0] == CX_TRUE,
                     .kinds = (cx_length(deck) - position) / 3,
                     .size = rest_from(deck, position),
                     .cards = cx_small_value(deal[CX_DEAL_LEFT])};
    cx_status status = cx_open_fork(&e.fork, at, deck, solver);
    fmpz_t ways;

    if (status == CX_OK && solver->is_stochastic)
        status = divide_by_ways(e.size, e.cards, e.endless, solver);
    if (status != CX_OK)
        return status;
    if (cx_is_watched(e.pile, at, solver)) {
        if ((e.deck = cx_alloc(e.kinds, 2 * sizeof(cx_entry), solver->heap->ctx)) == NULL)
            return CX_ELIMIT;
        for (size_t i = 0; i < e.kinds; i++)
            e.deck[at->option ? e.kinds - 1 - i : i] = entry_at(deck, position + 3 * i);
        return enumerate(&e, solver);
    }
    fmpz_init(ways);
    if ((status = count_ways(ways, e.size, e.cards, e.endless, solver->heap->ctx)) == CX_OK)
        status = cx_follow(&e.fork, ways, solver);
    fmpz_clear(ways);
    return status;
}

static cx_status
follow_with_endings(const cx_fork *fork, const choice *c, cx_solver *solver)
{
    cx_status status;
    fmpz_t ways;

    fmpz_init(ways);
    status = count_ways(ways, c->rest, c->left - c->taken, c->endless, solver->heap->ctx);
    fmpz_mul(ways, ways, &c->ways);
    if (status == CX_OK)
        status = cx_follow(fork, ways, solver);
    fmpz_clear(ways);
    return status;
}

/* Where the order is free, dice are rolled one at a time, which takes one state for each. */
static cx_status
roll_one(const cx_instruction *at, cx_solver *solver)
{
    cx_ref *deal = cx_frame_of(solver) + at->a, deck = deal[CX_DEAL_DECK];
    int64_t left = cx_small_value(deal[CX_DEAL_LEFT]);
    cx_fork fork;
    cx_status status = cx_open_fork(&fork, at, deck, solver);

    if (status == CX_OK && solver->is_stochastic)
        status = divide_by_ways(rest_from(deck, 1), 1, true, solver);
    for (size_t position = 1; position < cx_length(deck) && status == CX_OK; position += 3) {
        const fmpz ways = entry_at(deck, position).copies;

        deal = cx_restore(&fork, solver) + at->a;
        deal[CX_LOOP_ITEM] = entry_at(deck, position).item;
        deal[CX_LOOP_COPIES] = cx_small(1);
        deal[CX_DEAL_LEFT] = cx_small(left - 1);
        status = cx_follow(&fork, &ways, solver);
    }
    return status;
}

static cx_status
deal_next_item(const cx_instruction *at, cx_solver *solver)
{
    cx_ref *deal = cx_frame_of(solver) + at->a, pile = deal[CX_DEAL_PILE],
           deck = deal[CX_DEAL_DECK];
    size_t position = (size_t)cx_small_value(deal[CX_DEAL_POSITION]);
    choice c = {.endless = cx_items(deck)[0] == CX_TRUE};
    cx_ctx *ctx = solver->heap->ctx;
    cx_status status =
        first_choice(&c, entry_at(deck, position), cx_small_value(deal[CX_DEAL_LEFT]),
                     rest_from(deck, position), ctx);
    cx_fork fork;

    deal[CX_LOOP_ITEM] = c.entry.item;
    deal[CX_DEAL_POSITION] = cx_small((int64_t)position + 3);
    if (status == CX_OK)
        status = cx_open_fork(&fork, at, deck, solver);
    if (status == CX_OK && solver->is_stochastic)
        status = divide_by_ways(c.rest + c.entry.copies, c.left, c.endless, solver);
    for (bool more = true; more && status == CX_OK; more = next_choice(&c)) {
        cx_entry taken = {c.entry.item, c.taken};

        deal = cx_restore(&fork, solver) + at->a;
        deal[CX_LOOP_COPIES] = cx_small(taken.copies);
        deal[CX_DEAL_LEFT] = cx_small(c.left - c.taken);
        if (taken.copies > 0 && pile != CX_UNSET)
            status = deplete(pile, &taken, 1, solver);
        if (status == CX_OK)
            status = solver->is_stochastic ? follow_with_endings(&fork, &c, solver)
                                           : cx_follow(&fork, &c.ways, solver);
    }
    fmpz_clear(&c.ways);
    return status;
}

cx_status
cx_branch_deal(const cx_instruction *at, cx_solver *solver)
{
    bool endless = cx_items(cx_frame_of(solver)[at->a + CX_DEAL_DECK])[0] == CX_TRUE;

    return at->option && endless ? roll_one(at, solver) : deal_next_item(at, solver);
}
