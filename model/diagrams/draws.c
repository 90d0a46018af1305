/* Piles and draws.
 *
 * A draw that only some paths make is made on all. The other hands of a shuffled pile keep their
 * law, since hands are exchangeable, and the paths that do not draw never read it. */
#include "model/diagrams/walker.h"
#include "model/values/lump.h"

enum {
    MOST_KINDS = 2048,
    LARGEST_OPEN_HAND = 4095,
    MOST_DEALING_STATES = 1 << 20,
};

static cx_stock *
find_stock(cx_ref slot, const cx_walker *w)
{
    for (size_t i = w->forest.stock_count; cx_is_shuffled(slot) && i-- > 0;)
        if (w->forest.stocks[i].slot == slot &&
            (w->forest.stocks[i].drawn > 0 || w->forest.stocks[i].has_open_hand))
            return w->forest.stocks + i;
    return NULL;
}

bool
cx_is_drawn_from(cx_symbolic value, const cx_walker *w)
{
    const cx_forest *f = &w->forest;

    if (value.runs != NULL || cx_is_leaf(value.flat, f))
        return value.runs == NULL && find_stock(cx_leaf_value(value.flat, f), w) != NULL;
    /* A pile that differs between paths is not looked into. */
    return (cx_vertex_of(value.flat, f)->holds & CX_HOLDS_PILES) != 0;
}

static cx_stock
stock_of(cx_ref bag, cx_ref slot, cx_walker *w)
{
    cx_heap *heap = w->forest.heap;
    size_t mark = cx_mark(heap), position = 0;
    cx_stock stock = {.deck = CX_NONE, slot};
    cx_entry entry;

    if ((cx_flags_of(bag) & ~(unsigned)(CX_LUMPED | CX_COMPUTED)) != 0)
        cx_decline(w);
    cx_push(cx_small(cx_size(bag)), heap);
    while (cx_next_entry(&entry, &position, bag))
        cx_push_entry(entry.item, entry.copies, heap);
    cx_leaf(stock.deck = cx_pop_object(CX_KIND_LIST, mark, heap), &w->forest);
    return stock;
}

/* Every path makes the draw, so none may run out of cards. */
static void
check_room(const cx_stock *stock, int64_t size, cx_walker *w)
{
    cx_forest *f = &w->forest;
    cx_guard *guard = w->guard;
    cx_ref room = cx_small(cx_small_value(cx_items(stock->deck)[0]) - stock->drawn - size);

    w->guard = NULL;
    for (const cx_hand *hand = f->hands; hand < f->hands + f->hand_count; hand++)
        if (hand->is_open && f->stocks + hand->stock == stock)
            cx_rule_out(cx_is_related(CX_GREATER, hand->cards, cx_leaf(room, f), f), w);
    w->guard = guard;
}

/* Returns the hand's index. */
static size_t
add_hand(cx_stock stock, int64_t size, bool is_open, cx_walker *w)
{
    cx_forest *f = &w->forest;
    cx_stock *known = find_stock(stock.slot, w);
    uint64_t states = (uint64_t)size + 1;
    size_t index;

    if (known != NULL && known->has_open_hand)
        check_room(known, size, w);
    if (!cx_is_running(w) || cx_stock_kinds(&stock) > MOST_KINDS ||
        (is_open && known != NULL && known->has_open_hand))
        return cx_decline(w).flat;
    stock.track = known != NULL ? known->track : cx_choose_track(&stock, size, w);
    index = known != NULL ? (size_t)(known - f->stocks) : cx_add_stock(stock, f);
    if (!cx_is_running(w))
        return 0;
    known = f->stocks + index;
    known->drawn += is_open ? 0 : size;
    known->has_open_hand = known->has_open_hand || is_open;
    known->is_unsure = known->is_unsure || is_open || stock.is_unsure || w->guard != NULL;
    for (size_t i = 0; i < f->hand_count; i++)
        if (f->hands[i].stock == index)
            states = cx_saturating_mul(states, (uint64_t)f->hands[i].size + 1);
    if (states > MOST_DEALING_STATES ||
        (stock.slot != CX_UNSET && known->drawn > cx_small_value(cx_items(stock.deck)[0])))
        cx_decline(w);
    index = cx_add_hand(index, size, f);
    if (cx_is_running(w))
        f->hands[index].is_open = is_open;
    cx_lay_out_hand(index, w);
    return index;
}

size_t
cx_open_hand(cx_stock stock, cx_walker *w)
{
    return add_hand(stock,
                    stock.slot == CX_UNSET ? LARGEST_OPEN_HAND
                                           : cx_small_value(cx_items(stock.deck)[0]) + 1,
                    true, w);
}

/* Every item has its run, in the stock's order. */
cx_runs *
cx_draw_hand(cx_stock stock, int64_t size, cx_walker *w)
{
    size_t hand = add_hand(stock, size, false, w);
    cx_runs *bag = cx_new_runs(true, w);
    cx_forest *f = &w->forest;

    for (size_t i = 0; cx_is_running(w) && i < cx_stock_kinds(&stock); i++)
        cx_append_run(bag,
                      (cx_item_run){.item = cx_flat(cx_leaf(cx_items(stock.deck)[1 + 2 * i], f)),
                                    cx_copies_in(hand, i, f)},
                      w);
    cx_set_size(bag, cx_integer_leaf(size));
    return bag;
}

static cx_diagram
replay_draw(cx_stock stock, cx_walker *w)
{
    cx_replay *replay = w->replay;

    if (replay->is_probing) {
        replay->stock = stock;
        replay->stock.is_unsure = w->guard != NULL;
        replay->path = replay->rehearsed != NULL ? cx_present_path(w) : CX_VOID;
        return cx_stop(CX_PROBED, &w->forest);
    }
    if (replay->has_drawn || stock.deck != replay->stock.deck || stock.slot != replay->stock.slot)
        cx_unroll(replay->loop, w);
    replay->has_drawn = true;
    return cx_is_running(w) ? replay->item : CX_VOID;
}

static cx_diagram
draw_item(cx_stock stock, cx_walker *w)
{
    cx_forest *f = &w->forest;
    cx_diagram item = CX_VOID;
    const cx_runs *hand;

    if (!cx_is_running(w))
        return CX_VOID;
    if (stock.slot == CX_UNSET && cx_stock_kinds(&stock) == 1)
        return cx_leaf(cx_items(stock.deck)[1], f);
    if (w->replay != NULL)
        return replay_draw(stock, w);
    hand = cx_draw_hand(stock, 1, w);
    for (size_t i = 0; i < hand->count && hand->count > 1; i++)
        cx_place_variable(cx_vertex_of(hand->runs[i].copies, f)->variable, f);
    for (size_t i = hand->count; i-- > 0;)
        item = cx_if(cx_is_positive(hand->runs[i].copies, f), hand->runs[i].item.flat, item, f);
    return item;
}

cx_diagram
cx_draw_beside(size_t hand, cx_walker *w)
{
    const cx_stock *stock = w->forest.stocks + w->forest.hands[hand].stock;

    return draw_item((cx_stock){stock->deck, stock->slot, .track = stock->track}, w);
}

/* What the law lacks is the mass that failed an observation. It is drawn as CX_UNSET. */
cx_symbolic
cx_draw_from_law(cx_ref law, cx_walker *w)
{
    cx_forest *f = &w->forest;
    cx_ref missing = cx_items(law)[0];
    size_t mark = cx_mark(f->heap);
    cx_diagram item, is_dropped;

    for (size_t i = 0; i < cx_length(law); i++) {
        cx_push(cx_items(law)[i], f->heap);
        if (i > 0 && i % 2 == 0 && missing != CX_NONE)
            missing = cx_subtract(missing, cx_items(law)[i], f->heap);
        if (cx_items(law)[i] == CX_UNSET ||
            (cx_flags_of(cx_items(law)[i]) & ~(unsigned)(CX_LUMPED | CX_COMPUTED)) != 0)
            cx_decline(w);
    }
    if (missing != cx_small(0)) {
        cx_push(CX_UNSET, f->heap);
        cx_push(missing, f->heap);
    }
    cx_leaf(law = cx_pop_object(CX_KIND_LIST, mark, f->heap), f);
    item = draw_item((cx_stock){.deck = law, CX_UNSET}, w);
    if (missing == cx_small(0))
        return cx_flat(item);
    is_dropped = cx_where_word(item, CX_UNSET, f);
    cx_observe(cx_not(is_dropped, f), w);
    return cx_flat(cx_restrict(item, cx_not(is_dropped, f), f));
}

static cx_symbolic
impossible(cx_walker *w)
{
    cx_rule_out(CX_ALWAYS, w);
    return cx_flat(CX_VOID);
}

static cx_symbolic
walk_draw(const cx_node *call, const cx_symbolic *arguments, cx_walker *w)
{
    cx_ref pile = cx_known_value(arguments[0], w), size = cx_small(1);
    cx_symbolic hand;
    cx_stock stock;

    if (call->count == 2)
        size = cx_known_value(cx_flat(cx_as_count(arguments[1], w)), w);
    if (!cx_is_pile(pile) || size == CX_DECLINED ||
        (cx_size(cx_pile_contents(pile, w->m)) == 0 && size != cx_small(0)))
        return impossible(w);
    stock = stock_of(cx_pile_contents(pile, w->m), cx_is_shuffled(pile) ? pile : CX_UNSET, w);
    if (call->count == 1)
        return cx_flat(draw_item(stock, w));
    if (w->replay != NULL)
        cx_unroll(w->replay->loop, w);
    hand = cx_collected(size == cx_small(0) ? cx_new_runs(true, w)
                                            : cx_draw_hand(stock, cx_small_value(size), w),
                        w);
    if (cx_special_of(call) != CX_SPECIAL_DEAL)
        return hand;
    return cx_walk_builtin(call, &hand, 1, w);
}

static cx_ref
find_likelihood(const cx_ref *values, const void *options, cx_heap *heap)
{
    cx_ref weight =
        cx_multiply(values[0], cx_small((int64_t)((const cx_runs *)options)->count), heap);

    if (weight == CX_NONE)
        return CX_NONE;
    return values[1] == cx_small(0) ? CX_DECLINED : cx_divide(weight, values[1], heap);
}

/* An index is drawn as if all were equally likely, and the likelihood makes up the difference. Its
 * variables come first, so that each index has a diagram of its own. */
static cx_symbolic
draw_by_weight(const cx_runs *options, cx_diagram total, cx_walker *w)
{
    cx_forest *f = &w->forest;
    cx_experiment *e = w->experiment;
    cx_diagram index, factor = CX_VOID;
    cx_symbolic item = cx_flat(CX_VOID);
    size_t mark = cx_mark(f->heap);
    cx_stock stock = {.slot = CX_UNSET, .track = -1};

    if (w->replay != NULL)
        cx_unroll(w->replay->loop, w);
    cx_rule_out(cx_is_related(CX_LESS | CX_EQUAL, total, CX_NOUGHT, f), w);
    if (options->count == 0)
        return item;
    cx_push(cx_small((int64_t)options->count), f->heap);
    for (size_t i = 0; i < options->count; i++)
        cx_push_entry(cx_small((int64_t)i), 1, f->heap);
    cx_leaf(stock.deck = cx_pop_object(CX_KIND_LIST, mark, f->heap), f);
    index = draw_item(stock, w);
    for (size_t i = options->count; i-- > 0;) {
        cx_diagram is_drawn = cx_where_word(index, cx_small((int64_t)i), f);

        factor = cx_if(is_drawn, options->runs[i].copies, factor, f);
        item = cx_merge(is_drawn, options->runs[i].item, item, w);
    }
    cx_observe(cx_is_positive(factor, f), w);
    factor = cx_map_leaves(find_likelihood, options, (cx_diagram[]){factor, total}, 2, f);
    e->likelihood =
        cx_times(e->likelihood, cx_if(cx_present_path(w), factor, cx_integer_leaf(1), f), f);
    return item;
}

static cx_symbolic
walk_uniform(cx_symbolic options, cx_walker *w)
{
    cx_ref items = cx_is_fixed(options, w) ? cx_leaf_value(options.flat, &w->forest) : CX_UNSET;
    cx_runs *runs;

    if ((cx_is_list(items) || cx_is_bag(items)) && cx_size(items) > 0 &&
        (cx_flags_of(items) & CX_JUMBLED) == 0) {
        if ((items = cx_to_bag(items, w->forest.heap)) == CX_NONE)
            return cx_decline(w);
        if (cx_leaf(items = cx_lump(items, true, w->m), &w->forest) == CX_VOID)
            return cx_flat(CX_VOID);
        return cx_flat(draw_item(stock_of(items, CX_UNSET, w), w));
    }
    if ((runs = cx_runs_of(options, w)) == NULL)
        return impossible(w);
    return cx_picked_from(draw_by_weight(runs, cx_size_of(runs, w), w), runs);
}

/* Anything that is no chance becomes -1. */
static cx_ref
read_chance(const cx_ref *values, const void *data, cx_heap *heap)
{
    (void)data;
    if (cx_hides_value(*values))
        return cx_request_detail(*values, heap);
    return cx_is_number(*values) && cx_relates(CX_GREATER, *values, cx_small(1), heap) == CX_FALSE
               ? *values
               : cx_small(-1);
}

static cx_symbolic
walk_chance(cx_symbolic argument, cx_walker *w)
{
    cx_forest *f = &w->forest;
    cx_diagram p = cx_flatten(argument, w), one = cx_integer_leaf(1);
    cx_item_run sides[2] = {{.item = cx_flat(CX_NEVER)}, {.item = cx_flat(CX_ALWAYS)}};
    cx_ref law[5] = {[1] = CX_FALSE, [3] = CX_TRUE};
    const fmpq *chance;
    fmpq spare;

    p = cx_map_leaves(read_chance, NULL, &p, 1, f);
    cx_rule_out(cx_is_related(CX_LESS, p, CX_NOUGHT, f), w);
    if (!cx_is_leaf(p, f)) {
        sides[0].copies = cx_minus(one, p, f);
        sides[1].copies = p;
        return draw_by_weight(&(cx_runs){.runs = sides, .count = 2}, one, w);
    }
    if (p == CX_VOID || cx_is_integer_leaf(p) || cx_sign(cx_leaf_value(p, f)) < 0)
        return cx_flat(p == one ? CX_ALWAYS : p == CX_NOUGHT ? CX_NEVER : CX_VOID);
    chance = cx_number_of(cx_leaf_value(p, f), &spare);
    if ((law[0] = cx_make_integer(&chance->den, f->heap)) == CX_NONE ||
        (law[4] = cx_make_integer(&chance->num, f->heap)) == CX_NONE)
        return cx_flat(cx_stop(CX_FAILED, f));
    law[2] = cx_subtract(law[0], law[4], f->heap);
    cx_leaf(law[0] = cx_make_list(law, CX_COUNT(law), f->heap), f);
    return cx_flat(draw_item((cx_stock){.deck = law[0], CX_UNSET}, w));
}

/* Rounds that were gathered have no order, so neither has a pile's size within them. */
static cx_symbolic
measure_pile(cx_symbolic pile, cx_walker *w)
{
    const cx_stock *stock = find_stock(cx_known_value(pile, w), w);

    if (stock == NULL || stock->is_unsure || w->replay != NULL)
        return cx_decline(w);
    return cx_flat(
        cx_leaf(cx_small(cx_small_value(cx_items(stock->deck)[0]) - stock->drawn), &w->forest));
}

cx_symbolic
cx_walk_chance(const cx_node *call, const cx_symbolic *arguments, cx_walker *w)
{
    cx_symbolic deck;

    switch (cx_special_of(call)) {
    case CX_SPECIAL_LEN:
        return measure_pile(*arguments, w);
    case CX_SPECIAL_SHUFFLED:
    case CX_SPECIAL_ENDLESS:
        deck = *arguments;
        if (deck.runs != NULL && !deck.runs->is_bag && cx_runs_of(deck, w) != NULL)
            deck.runs = cx_as_bag(deck.runs, false, w);
        deck = cx_flat(cx_leaf(cx_known_value(deck, w), &w->forest));
        return cx_flat(cx_lift_builtin(call, &deck, 1, w));
    case CX_SPECIAL_UNIFORM:
        return walk_uniform(*arguments, w);
    case CX_SPECIAL_CHANCE:
        return walk_chance(*arguments, w);
    default:
        return walk_draw(call, arguments, w);
    }
}
