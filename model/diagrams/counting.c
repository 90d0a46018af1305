/* The law of a diagram, by a weighted count of its paths.
 *
 * The count deals the hands item by item. A state is a node and the cards that each hand has left,
 * and its weight is a polynomial in the offset so far. c of an item's m copies come in C(m, c) ways
 * from a shuffled pile, and in C(left, c) m^c ways from an endless one. A hand that a node does not
 * depend on is finished at once. That holds for a shuffled pile too, as hands are exchangeable.
 *
 * The hands of a pile that has an open one go through every item. Its size is known only then, and
 * so is the number of deals that its ways are divided by. */
#include "core/arithmetic.h"
#include "model/diagrams/forest.h"

#include <flint/fmpz_vec.h>
#include <stdlib.h>
#include <string.h>

enum { MOMENTS = 3, WIDEST_POLYNOMIAL = 1 << 16, OPEN_TERM_BYTES = 96, OPEN_TERM_STEPS = 4 };

typedef enum { BY_POLYNOMIAL, BY_STATE, BY_MOMENTS } offset_keeping;

typedef struct {
    cx_diagram node; /* with the offset, if that is kept by state */
    uint64_t left;
    uint64_t taken; /* copies of the present item, by the pile's earlier hands */
} place;

typedef struct {
    place place;
    int64_t low; /* the offset of the first term */
    size_t length;
    fmpz *many; /* NULL while few will do */
    fmpz few[MOMENTS];
} state;

typedef struct {
    state *states;
    size_t capacity;
    cx_hash_table index;
} layer;

typedef struct {
    uint64_t rank;
    size_t variable;
} step;

typedef struct {
    cx_forest *f;
    cx_ctx *ctx;
    offset_keeping keeping;
    step *steps;
    size_t step_count;
    size_t hands[64], hand_count;       /* that the diagram depends on */
    uint64_t open_lanes, waiting_lanes; /* the second, of all hands of their piles */
    cx_diagram unset;
    fmpz *rests; /* for each stock, the weight of the items still to come */
    layer now, next, finished;
    fmpz_t total, ways, factor, spare;
    uint64_t term_bytes, term_steps;
} counter;

static fmpz *
terms_of(state *s)
{
    return s->many != NULL ? s->many : s->few;
}

static void
empty_layer(layer *l, counter *c)
{
    for (size_t i = 0; i < l->index.count; i++) {
        state *s = l->states + i;

        _fmpz_vec_zero(terms_of(s), (slong)s->length);
        cx_free(s->many, c->ctx);
        cx_release(s->length * c->term_bytes, c->ctx);
    }
    cx_hash_empty(&l->index, c->ctx);
}

typedef struct {
    place place;
    const layer *layer;
} lookup;

static bool
is_place(size_t index, const void *sought)
{
    const lookup *l = sought;

    return memcmp(&l->place, &l->layer->states[index].place, sizeof l->place) == 0;
}

static state *
find_state(place p, layer *l, counter *c)
{
    size_t count = l->index.count, index;

    if (!cx_goes_on(cx_grow(&l->states, &l->capacity, count + 1, sizeof(state), c->ctx), c->f) ||
        !cx_goes_on(cx_hash_add(&index, &l->index,
                                cx_mix(cx_mix(cx_mix(0, p.node), p.left), p.taken), is_place,
                                &(lookup){p, l}, c->ctx),
                    c->f))
        return NULL;
    if (index == count)
        l->states[index] = (state){.place = p};
    return l->states + index;
}

/* Makes room for the offsets from low to before end. */
static bool
widen(state *s, int64_t low, int64_t end, counter *c)
{
    fmpz few[MOMENTS] = {0}, *terms = few;
    size_t length;

    if (s->length == 0)
        s->low = low;
    low = FLINT_MIN(low, s->low);
    length = (size_t)(FLINT_MAX(end, s->low + (int64_t)s->length) - low);
    if (length == s->length)
        return true;
    if (!cx_goes_on(cx_reserve((length - s->length) * c->term_bytes, c->ctx), c->f) ||
        (length > MOMENTS && (terms = cx_alloc(length, sizeof *terms, c->ctx)) == NULL))
        return cx_goes_on(CX_ELIMIT, c->f);
    memcpy(terms + (s->low - low), terms_of(s), s->length * sizeof *terms);
    cx_free(s->many, c->ctx);
    memcpy(s->few, few, sizeof few);
    s->many = length > MOMENTS ? terms : NULL;
    s->low = low;
    s->length = length;
    return true;
}

/* With x + d for x, the sums of w, w x and w x^2 follow from the binomial theorem. */
static void
add_moments(fmpz *to, const fmpz *from, int64_t d, counter *c)
{
    fmpz_addmul(to, from, c->factor);
    fmpz_set(c->spare, from + 1);
    fmpz_addmul_si(c->spare, from, d);
    fmpz_addmul(to + 1, c->spare, c->factor);
    fmpz_add(c->spare, c->spare, from + 1);
    fmpz_mul_si(c->spare, c->spare, d);
    fmpz_add(c->spare, c->spare, from + 2);
    fmpz_addmul(to + 2, c->spare, c->factor);
}

/* Adds the state's weight, times c->factor, to that of a place. */
static void
arrive(state *from, place p, counter *c)
{
    bool is_finished = cx_is_leaf(p.node, c->f) && p.left == 0;
    bool is_summed = c->keeping == BY_POLYNOMIAL && !cx_has_integers(p.node);
    int64_t offset = c->keeping == BY_STATE ? 0 : cx_offset_of(p.node);
    int64_t low = c->keeping == BY_POLYNOMIAL && !is_summed ? from->low + offset : 0;
    const fmpz *terms = terms_of(from);
    state *to;

    p.node = cx_shifted(p.node, -offset);
    p.taken = is_finished ? 0 : p.taken;
    if (fmpz_is_zero(c->factor) || p.node == c->unset ||
        !cx_goes_on(cx_charge(8 + from->length * c->term_steps, c->ctx), c->f) ||
        (to = find_state(p, is_finished ? &c->finished : &c->next, c)) == NULL ||
        !widen(to, low, low + (is_summed ? 1 : (int64_t)from->length), c))
        return;
    if (c->keeping == BY_MOMENTS) {
        add_moments(to->few, terms, offset, c);
    } else if (is_summed) {
        _fmpz_vec_sum(c->spare, terms, (slong)from->length);
        fmpz_addmul(to->few, c->spare, c->factor);
    } else {
        _fmpz_vec_scalar_addmul_fmpz(terms_of(to) + (low - to->low), terms, (slong)from->length,
                                     c->factor);
    }
}

static ulong
cards_left(uint64_t left, const cx_hand *hand)
{
    return (left & hand->lane) >> hand->shift;
}

/* Multiplies res by the ways to fill the hands in these lanes, and returns the cards then left. */
static uint64_t
finish_hands(fmpz_t res, uint64_t lanes, uint64_t left, counter *c)
{
    const cx_hand *hands = c->f->hands;

    for (size_t i = 0; (left & lanes) != 0; i++) {
        const cx_hand *hand = hands + c->hands[i];
        ulong cards = cards_left(left & lanes, hand);
        slong rest = c->rests[hand->stock];

        if (cards == 0)
            continue;
        left &= ~hand->lane;
        if (c->f->stocks[hand->stock].slot == CX_UNSET) {
            fmpz_pow_ui(c->spare, c->rests + hand->stock, cards);
        } else {
            for (size_t j = 0; j < c->hand_count; j++)
                if (hands[c->hands[j]].stock == hand->stock)
                    rest -= (slong)cards_left(left, hands + c->hands[j]);
            fmpz_bin_uiui(c->spare, (ulong)FLINT_MAX(rest, 0), cards);
        }
        fmpz_mul(res, res, c->spare);
    }
    return left;
}

static cx_diagram
child_for(cx_diagram node, size_t variable, ulong copies, const cx_forest *f)
{
    return cx_vertex_of(node, f)->variable == variable ? cx_child(node, copies, f) : node;
}

static void
follow(state *from, place p, bool ends_item, counter *c)
{
    if (ends_item) {
        p.left = finish_hands(c->factor, ~(cx_vertex_of(p.node, c->f)->lanes | c->waiting_lanes),
                              p.left, c);
        p.taken = 0;
    }
    arrive(from, p, c);
}

static void
deal_shuffled(state *from, size_t variable, ulong weight, bool ends_item, counter *c)
{
    const cx_hand *hand = c->f->hands + c->f->variables[variable].hand;
    ulong left = cards_left(from->place.left, hand), copies = weight - from->place.taken;

    fmpz_one(c->ways);
    for (ulong k = 0; k <= FLINT_MIN(left, copies); k++) {
        place p = {child_for(from->place.node, variable, k, c->f),
                   from->place.left - (k << hand->shift), from->place.taken + k};

        fmpz_set(c->factor, c->ways);
        if (hand->is_open || left - k <= (ulong)c->rests[hand->stock])
            follow(from, p, ends_item, c);
        fmpz_mul_ui(c->ways, c->ways, copies - k);
        fmpz_divexact_ui(c->ways, c->ways, k + 1);
    }
}

/* If the last child is done with the hand, it takes all the ways that the others leave. */
static void
deal_endless(state *from, size_t variable, const fmpz_t weight, counter *c)
{
    const cx_hand *hand = c->f->hands + c->f->variables[variable].hand;
    const cx_vertex *node = cx_vertex_of(from->place.node, c->f);
    const fmpz *rest = c->rests + hand->stock;
    ulong left = cards_left(from->place.left, hand);
    ulong last = node->variable == variable ? node->arity - 1U : 0;
    fmpz_t earlier;

    fmpz_init(earlier);
    fmpz_one(c->ways);
    for (ulong k = 0; k <= left && c->f->halt == CX_RUNNING; k++) {
        place p = {child_for(from->place.node, variable, k, c->f),
                   from->place.left - (k << hand->shift), 0};

        if (k == last && k < left && (cx_vertex_of(p.node, c->f)->lanes & hand->lane) == 0) {
            fmpz_add(c->factor, weight, rest);
            fmpz_pow_ui(c->factor, c->factor, left);
            fmpz_pow_ui(c->spare, rest, left - k + 1);
            fmpz_submul(c->factor, c->spare, earlier);
            p.left &= ~hand->lane;
            follow(from, p, true, c);
            break;
        }
        fmpz_set(c->factor, c->ways);
        if (k == left || !fmpz_is_zero(rest))
            follow(from, p, true, c);
        if (k < last) {
            fmpz_mul(earlier, earlier, rest);
            fmpz_add(earlier, earlier, c->ways);
        }
        fmpz_mul_ui(c->ways, c->ways, left - k);
        fmpz_divexact_ui(c->ways, c->ways, k + 1);
        fmpz_mul(c->ways, c->ways, weight);
    }
    fmpz_clear(earlier);
}

/* k copies join the n cards so far in C(n + k, k) m^k ways. */
static void
deal_open(state *from, size_t variable, const fmpz_t weight, counter *c)
{
    const cx_hand *hand = c->f->hands + c->f->variables[variable].hand;
    ulong left = cards_left(from->place.left, hand), cards = (ulong)hand->size - left;

    fmpz_one(c->ways);
    for (ulong k = 0; k <= (ulong)hand->most_copies && k < left; k++) {
        fmpz_set(c->factor, c->ways);
        follow(from,
               (place){child_for(from->place.node, variable, k, c->f),
                       from->place.left - (k << hand->shift), 0},
               true, c);
        fmpz_mul_ui(c->ways, c->ways, cards + k + 1);
        fmpz_divexact_ui(c->ways, c->ways, k + 1);
        fmpz_mul(c->ways, c->ways, weight);
    }
}

static void
advance(counter *c)
{
    layer spent = c->now;

    empty_layer(&spent, c);
    c->now = c->next;
    c->next = spent;
}

static bool
share_item(const step *a, const step *b)
{
    return a->rank >> 14 == b->rank >> 14;
}

static void
take_step(const step *at, counter *c)
{
    const cx_hand *hand = c->f->hands + c->f->variables[at->variable].hand;
    const cx_stock *stock = c->f->stocks + hand->stock;
    cx_ref copies = cx_items(stock->deck)[2 + 2 * (at->variable - hand->first_variable)];
    bool ends_item = at + 1 == c->steps + c->step_count || !share_item(at, at + 1);
    fmpq spare;
    const fmpz *weight = &cx_number_of(copies, &spare)->num;

    if (at == c->steps || !share_item(at - 1, at))
        fmpz_sub(c->rests + hand->stock, c->rests + hand->stock, weight);
    for (size_t i = 0; i < c->now.index.count && c->f->halt == CX_RUNNING; i++) {
        if (stock->slot == CX_UNSET)
            (hand->is_open ? deal_open : deal_endless)(c->now.states + i, at->variable, weight, c);
        else
            deal_shuffled(c->now.states + i, at->variable, (ulong)*weight, ends_item, c);
    }
    advance(c);
}

/* n cards come from K in C(K, n) = K! / (n! (K - n)!) ways, or with replacement in K^n. */
static void
close_hand(const cx_hand *hand, counter *c)
{
    const cx_stock *stock = c->f->stocks + hand->stock;
    fmpq spare;
    const fmpz *deck = &cx_number_of(cx_items(stock->deck)[0], &spare)->num;
    ulong most = stock->slot == CX_UNSET ? 0 : (ulong)*deck;

    for (size_t i = 0; i < c->hand_count && stock->slot != CX_UNSET; i++)
        if (c->f->hands + c->hands[i] != hand && c->f->hands[c->hands[i]].stock == hand->stock)
            most -= (ulong)c->f->hands[c->hands[i]].size;
    for (size_t i = 0; i < c->now.index.count && stock->slot == CX_UNSET; i++)
        most = FLINT_MAX(most, (ulong)hand->size - cards_left(c->now.states[i].place.left, hand));
    for (size_t i = 0; i < c->now.index.count && c->f->halt == CX_RUNNING; i++) {
        place p = c->now.states[i].place;
        ulong cards = (ulong)hand->size - cards_left(p.left, hand);

        if (stock->slot == CX_UNSET) {
            fmpz_pow_ui(c->factor, deck, most - cards);
        } else {
            fmpz_fac_ui(c->factor, cards);
            fmpz_fac_ui(c->spare, most - cards);
            fmpz_mul(c->factor, c->factor, c->spare);
        }
        cx_goes_on(cx_charge(cx_product_steps(fmpz_bits(c->factor), fmpz_bits(c->factor)), c->ctx),
                   c->f);
        p.left &= ~hand->lane;
        arrive(c->now.states + i, p, c);
    }
    if (stock->slot == CX_UNSET)
        fmpz_pow_ui(c->factor, deck, most);
    else
        fmpz_fac_ui(c->factor, most);
    fmpz_mul(c->total, c->total, c->factor);
    advance(c);
}

static int
compare_steps(const void *a, const void *b)
{
    return (((const step *)a)->rank > ((const step *)b)->rank) -
           (((const step *)a)->rank < ((const step *)b)->rank);
}

static void
mark_variables(bool *is_read, cx_dict *seen, cx_diagram d, cx_forest *f)
{
    const cx_vertex *node = cx_vertex_of(d, f);
    cx_ref key = cx_small(node - f->nodes);
    size_t count = seen->count, row;

    if (node->variable == CX_NO_VARIABLE ||
        !cx_goes_on(cx_dict_add(&row, seen, &key, f->heap), f) || row < count)
        return;
    is_read[node->variable] = true;
    for (size_t i = 0; i < node->arity; i++)
        mark_variables(is_read, seen, f->children[node->first + i], f);
}

/* An item that is read in one hand leaves the pile for all of them. Unread items need no step. */
static void
list_steps(const bool *is_read, counter *c)
{
    const cx_hand *hands = c->f->hands;

    for (size_t i = 0; i < c->hand_count; i++) {
        const cx_hand *hand = hands + c->hands[i];

        for (size_t item = 0; item < cx_stock_kinds(c->f->stocks + hand->stock); item++) {
            size_t variable = hand->first_variable + item, j = 0;

            while (j < c->hand_count && (hands[c->hands[j]].stock != hand->stock ||
                                         !is_read[hands[c->hands[j]].first_variable + item]))
                j++;
            if (j < c->hand_count || (hand->lane & c->waiting_lanes) != 0)
                c->steps[c->step_count++] = (step){cx_place_variable(variable, c->f), variable};
        }
    }
    qsort(c->steps, c->step_count, sizeof *c->steps, compare_steps);
}

/* Returns the cards of all hands. */
static uint64_t
plan_steps(cx_diagram d, counter *c)
{
    cx_forest *f = c->f;
    bool *is_read = cx_alloc(f->variable_count, sizeof *is_read, c->ctx);
    cx_dict seen = {.width = 1};
    uint64_t left = 0;
    fmpq spare;

    c->steps = cx_alloc(f->variable_count, sizeof *c->steps, c->ctx);
    c->rests = cx_alloc(f->stock_count, sizeof *c->rests, c->ctx);
    if (is_read == NULL || c->steps == NULL || c->rests == NULL) {
        cx_free(is_read, c->ctx);
        return cx_goes_on(CX_ELIMIT, f);
    }
    mark_variables(is_read, &seen, d, f);
    for (size_t i = 0; i < f->hand_count; i++) {
        const cx_hand *hand = f->hands + i;

        if (hand->size == 0 || (hand->lane & cx_vertex_of(d, f)->lanes) == 0)
            continue;
        c->hands[c->hand_count++] = i;
        c->open_lanes |= hand->is_open ? hand->lane : 0;
        left |= (uint64_t)hand->size << hand->shift;
        fmpz_set(c->rests + hand->stock,
                 &cx_number_of(cx_items(f->stocks[hand->stock].deck)[0], &spare)->num);
        cx_goes_on(cx_afford((uint64_t)hand->size * fmpz_bits(c->rests + hand->stock), 2,
                             "the number of hands", c->ctx),
                   f);
    }
    for (size_t i = 0; i < c->hand_count; i++)
        for (size_t j = 0; j < c->hand_count && f->hands[c->hands[i]].is_open; j++)
            if (f->hands[c->hands[j]].stock == f->hands[c->hands[i]].stock)
                c->waiting_lanes |= f->hands[c->hands[j]].lane;
    list_steps(is_read, c);
    cx_goes_on(cx_charge(4 * seen.count + f->variable_count / 8, c->ctx), f);
    cx_dict_clear(&seen, f->heap);
    cx_free(is_read, c->ctx);
    return left;
}

/* Weights a, b and c at 0, 1 and 2 have the sums a + b + c, b + 2 c and b + 4 c. */
static void
spread_moments(fmpz *sums)
{
    fmpz_sub(sums + 2, sums + 2, sums + 1);
    fmpz_sub(sums + 1, sums + 1, sums + 2);
    fmpz_divexact_ui(sums + 2, sums + 2, 2);
    fmpz_sub(sums, sums, sums + 1);
    fmpz_sub(sums, sums, sums + 2);
}

static cx_ref
list_outcomes(counter *c)
{
    cx_heap *heap = c->f->heap;
    size_t mark = cx_mark(heap);

    cx_push(cx_make_integer(c->total, heap), heap);
    for (state *s = c->finished.states; s < c->finished.states + c->finished.index.count; s++) {
        bool is_integer = cx_has_integers(s->place.node);

        if (is_integer && c->keeping == BY_MOMENTS)
            spread_moments(s->few);
        for (size_t i = 0; i < (is_integer ? s->length : 1); i++) {
            cx_ref outcome = cx_leaf_value(cx_shifted(s->place.node, s->low + (int64_t)i), c->f);

            if (outcome == CX_DECLINED)
                cx_stop(CX_UNSUITED, c->f);
            if (!fmpz_is_zero(terms_of(s) + i)) {
                cx_push(outcome, heap);
                cx_push(cx_make_integer(terms_of(s) + i, heap), heap);
            }
        }
    }
    return cx_pop_object(CX_KIND_LIST, mark, heap);
}

cx_ref
cx_law_of(cx_diagram d, bool only_moments, cx_forest *f)
{
    counter c = {
        f, f->heap->ctx, BY_POLYNOMIAL, .unset = cx_leaf(CX_UNSET, f), .total = {1}, .factor = {1}};
    state start = {.length = only_moments ? MOMENTS : 1, .few = {1}};
    layer *layers[] = {&c.now, &c.next, &c.finished};
    uint64_t left = plan_steps(d, &c);
    cx_ref law = CX_NONE;

    if (only_moments || cx_most(d, f) - cx_least(d, f) > WIDEST_POLYNOMIAL)
        c.keeping = only_moments ? BY_MOMENTS : BY_STATE;
    if (f->halt == CX_RUNNING) {
        finish_hands(c.total, left, left & ~c.open_lanes, &c);
        c.term_bytes = cx_integer_bytes(c.total);
        c.term_steps = 1 + cx_product_steps(fmpz_bits(c.total) / 2, fmpz_bits(c.total) / 4);
        c.term_bytes += c.open_lanes != 0 ? OPEN_TERM_BYTES : 0;
        c.term_steps += c.open_lanes != 0 ? OPEN_TERM_STEPS : 0;
        arrive(&start, (place){d, left, 0}, &c);
        advance(&c);
    }
    for (size_t i = 0; i < c.step_count && f->halt == CX_RUNNING; i++)
        take_step(c.steps + i, &c);
    for (size_t i = 0; i < c.hand_count && f->halt == CX_RUNNING; i++)
        if (f->hands[c.hands[i]].is_open)
            close_hand(f->hands + c.hands[i], &c);
    if (f->halt == CX_RUNNING)
        cx_leaf(law = list_outcomes(&c), f);
    for (size_t i = 0; i < CX_COUNT(layers); i++) {
        empty_layer(layers[i], &c);
        cx_hash_clear(&layers[i]->index, c.ctx);
        cx_free(layers[i]->states, c.ctx);
    }
    if (c.rests != NULL)
        _fmpz_vec_zero(c.rests, (slong)f->stock_count);
    cx_free(c.rests, c.ctx);
    cx_free(c.steps, c.ctx);
    fmpz_clear(c.total);
    fmpz_clear(c.ways);
    fmpz_clear(c.factor);
    fmpz_clear(c.spare);
    return f->halt == CX_RUNNING ? law : CX_NONE;
}
