/* Single draws from one shuffled pile, without the pile in the state.
 *
 * Code that only draws is an automaton that reads cards. Suppose that any two cards which keep it
 * running do so in the other order too, and lead to the same node. Then so does every order of any
 * longer run. Let A(k, s) count the sequences of k cards that run to the node s, and B(k, s, c)
 * those that avoid one given card of the kind c, which has m(c) cards. That card may stand in any
 * of k + 1 places, so with sums over the moves from s to t on c,
 *
 *     A(k + 1, t) = sum of m(c) B(k, s, c),   B(k + 1, t, c) = A(k + 1, t) - (k + 1) sum of B(k, s,
 * c).
 *
 * The supposition is checked at every node that is reached. */
#include "model/explore/solver.h"
#include "model/values/group.h"

enum { FEWEST_KINDS = 4, MOST_KINDS = 64, STATE_SHARE = 8 };

/* The node that an observation's failure leads to. */
enum { DROPPED };

typedef enum { UNEXPANDED, DRAWS, PASSES, ENDS } node_kind;

typedef struct {
    node_kind kind;
    bool is_checked;
    size_t next;         /* the node that it passes to, or else its first move */
    size_t layer, place; /* the last layer that held it, and where */
} node;

/* The nodes reached by k cards. Each has A, and then B for each kind. */
typedef struct {
    size_t *nodes;
    fmpz *counts;
    size_t length, node_capacity, count_capacity;
} layer;

typedef struct {
    cx_solver *solver;
    cx_dict arrivals; /* a row for each node */
    node *nodes;
    size_t *moves; /* for each node that draws, one for each kind */
    size_t node_capacity, move_count, move_capacity;
    size_t target;
    cx_ref deck;
    size_t deck_slot; /* on the heap's stack, for the collector */
    size_t kinds;
    uint64_t pile_uses;
    bool is_declined;
    layer layers[2];
    cx_pool outcomes;
} automaton;

bool
cx_draws_singly(const cx_function *function)
{
    bool repeats = false;

    for (const cx_instruction *at = function->code; at < function->code + function->length; at++) {
        if (at->opcode > CX_OP_DRAW && at->opcode != CX_OP_REGION &&
            (at->opcode != CX_OP_SUMMARY || at->jump == 0))
            return false;
        repeats = repeats || (at->opcode == CX_OP_DRAW && at->repeats);
    }
    return repeats;
}

static cx_status
decline(automaton *a)
{
    a->is_declined = a->solver->m->located = true;
    return a->solver->heap->ctx->status = CX_EUNSOLVED;
}

static cx_status
find_node(cx_ref arrival, bool ends, automaton *a)
{
    cx_heap *heap = a->solver->heap;
    size_t count = a->arrivals.count;

    if (count > heap->ctx->limits[CX_LIMIT_STATES] / STATE_SHARE)
        return decline(a);
    if (arrival == CX_NONE ||
        cx_grow(&a->nodes, &a->node_capacity, count + 1, sizeof(node), heap->ctx) != CX_OK ||
        cx_dict_add(&a->target, &a->arrivals, &arrival, heap) != CX_OK)
        return cx_status_of(CX_NONE, heap);
    if (a->target == count)
        a->nodes[count] = (node){.kind = ends ? ENDS : UNEXPANDED};
    return CX_OK;
}

static cx_status
arrive(cx_solver *solver, size_t merge, const cx_ref *key, cx_ref map, const fmpz_t numerator)
{
    (void)numerator;
    if (merge == 0 && solver->states > 0)
        return decline(solver->data);
    return find_node(cx_make_arrival(merge, key, map, solver),
                     merge == solver->function->merge_count, solver->data);
}

static cx_status
inline_call(cx_ref *law, const cx_instruction *at, cx_solver *solver)
{
    (void)at;
    (void)solver;
    *law = CX_UNSET;
    return CX_OK;
}

/* A swap of names would change which kind is which. */
static bool
draws_from_deck(const cx_instruction *at, automaton *a)
{
    cx_solver *solver = a->solver;
    cx_ref pile = cx_frame_of(solver)[at->b];

    if (!cx_is_shuffled(pile) || solver->m->piles.count != solver->pile_base + 1)
        return false;
    if (a->deck == CX_UNSET) {
        a->deck = solver->heap->stack.items[a->deck_slot] = cx_pile_contents(pile, solver->m);
        a->kinds = cx_kinds(a->deck);
    }
    return cx_pile_contents(pile, solver->m) == a->deck &&
           a->kinds >= (cx_is_patient(solver->m) ? FEWEST_KINDS : 1) && a->kinds <= MOST_KINDS &&
           (cx_flags_of(a->deck) & CX_NAMED) == 0;
}

static cx_status
read_each_kind(bool *taken, const cx_instruction *at, cx_solver *solver)
{
    automaton *a = solver->data;
    size_t position = 0;
    const fmpz one = 1;
    cx_status status;
    cx_entry entry;
    cx_fork fork;

    if (!(*taken = at->opcode == CX_OP_DRAW))
        return CX_OK;
    if (!draws_from_deck(at, a))
        return decline(a);
    if (solver->merge == 0)
        a->pile_uses = solver->m->pile_uses;
    if ((status = cx_grow(&a->moves, &a->move_capacity, a->move_count + a->kinds, sizeof(size_t),
                          solver->heap->ctx)) == CX_OK)
        status = cx_open_fork(&fork, at, a->deck, solver);
    while (status == CX_OK && cx_next_entry(&entry, &position, a->deck)) {
        a->target = DROPPED;
        status = cx_is_group(entry.item)
                     ? cx_follow_group(&fork, entry.item, (cx_drawn){0}, &one, solver)
                     : cx_follow_item(&fork, entry.item, (cx_drawn){0}, &one, solver);
        a->moves[a->move_count++] = a->target;
    }
    return status;
}

/* Only the code before the first state may use the pile, since here it never shrinks. An error may
 * lie on a path that the true pile rules out, so it is left to another method. */
static cx_status
expand(size_t index, automaton *a)
{
    const cx_ref *words = cx_items(*cx_row(&a->arrivals, index));
    size_t merge = (size_t)cx_small_value(words[CX_ARRIVAL_MERGE]), first = a->move_count;
    cx_status status;

    a->target = DROPPED;
    status = cx_expand(merge, words + CX_ARRIVAL_KEY, a->solver);
    if (merge == 0 && a->move_count == 0)
        a->pile_uses = a->solver->m->pile_uses;
    if (status == CX_EDOMAIN || (status == CX_OK && a->pile_uses != a->solver->m->pile_uses))
        return decline(a);
    a->nodes[index].kind = a->move_count > first ? DRAWS : PASSES;
    a->nodes[index].next = a->move_count > first ? first : a->target;
    return status;
}

/* Moves *index on to a node that draws or ends. */
static cx_status
settle(size_t *index, automaton *a)
{
    for (size_t passes = 0; passes <= a->arrivals.count; passes++) {
        cx_status status = a->nodes[*index].kind == UNEXPANDED ? expand(*index, a) : CX_OK;

        if (status != CX_OK || a->nodes[*index].kind != PASSES)
            return status;
        *index = a->nodes[*index].next;
    }
    return decline(a);
}

static cx_status
move(size_t *res, size_t from, size_t kind, automaton *a)
{
    size_t edge = a->nodes[from].next + kind, to = a->moves[edge];
    cx_status status = settle(&to, a);

    *res = a->moves[edge] = to;
    return status;
}

/* Sets *res to the node that two cards lead to if both keep it running, and otherwise to DROPPED.
 */
static cx_status
run_two(size_t *res, size_t from, size_t first, size_t second, automaton *a)
{
    cx_status status = move(res, from, first, a);

    if (status == CX_OK && a->nodes[*res].kind == DRAWS)
        status = move(res, *res, second, a);
    if (a->nodes[*res].kind != DRAWS)
        *res = DROPPED;
    return status;
}

static cx_status
check_exchange(size_t from, automaton *a)
{
    cx_status status = cx_charge(a->kinds * a->kinds, a->solver->heap->ctx);
    size_t one_way, other_way;

    a->nodes[from].is_checked = true;
    for (size_t i = 0; i < a->kinds && status == CX_OK; i++)
        for (size_t j = 0; j < i && status == CX_OK; j++)
            if ((status = run_two(&one_way, from, i, j, a)) == CX_OK &&
                (status = run_two(&other_way, from, j, i, a)) == CX_OK && one_way != other_way)
                status = decline(a);
    return status;
}

/* The node's counts after this many cards, which start at 0. NULL means failure. */
static fmpz *
counts_of(size_t index, size_t cards, automaton *a)
{
    cx_ctx *ctx = a->solver->heap->ctx;
    layer *l = a->layers + cards % 2;
    size_t width = 1 + a->kinds;
    node *n = a->nodes + index;

    if (n->layer != cards + 1) {
        if (cx_grow(&l->nodes, &l->node_capacity, l->length + 1, sizeof(size_t), ctx) != CX_OK ||
            cx_grow(&l->counts, &l->count_capacity, (l->length + 1) * width, sizeof(fmpz), ctx) !=
                CX_OK)
            return NULL;
        n->layer = cards + 1;
        l->nodes[n->place = l->length++] = index;
        for (size_t i = 0; i < width; i++)
            fmpz_init(l->counts + n->place * width + i);
    }
    return l->counts + n->place * width;
}

static void
empty_layer(layer *l, size_t kinds)
{
    for (size_t i = 0; i < l->length * (1 + kinds); i++)
        fmpz_clear(l->counts + i);
    l->length = 0;
}

static cx_status
add_outcome(size_t index, cx_weight ways, fmpz copies, automaton *a)
{
    const cx_ref *key = cx_items(*cx_row(&a->arrivals, index)) + CX_ARRIVAL_KEY;
    cx_weight *weight = cx_pool_weight(&a->outcomes, key, a->solver->heap);

    return weight == NULL ? CX_ELIMIT : cx_weight_add(weight, ways, &copies, a->solver->scales);
}

/* Takes one more card from a node. scale is the number of sequences of that many. */
static cx_status
spread(size_t from, const fmpz *counts, size_t cards, cx_scale scale, automaton *a)
{
    cx_status status = a->nodes[from].is_checked ? CX_OK : check_exchange(from, a);
    size_t position = 0, to;
    cx_entry entry;
    fmpz *sums;

    for (size_t kind = 0; status == CX_OK && cx_next_entry(&entry, &position, a->deck); kind++) {
        const fmpz *avoiding = counts + 1 + kind;

        if (fmpz_is_zero(avoiding) || (status = move(&to, from, kind, a)) != CX_OK || to == DROPPED)
            continue;
        if (a->nodes[to].kind == ENDS) {
            status = add_outcome(to, (cx_weight){*avoiding, scale}, entry.copies, a);
        } else if ((sums = counts_of(to, cards, a)) != NULL) {
            fmpz_addmul_ui(sums, avoiding, (ulong)entry.copies);
            fmpz_submul_ui(sums + 1 + kind, avoiding, cards);
            status = cx_charge(12 + 3 * fmpz_size(sums), a->solver->heap->ctx);
        } else {
            status = CX_ELIMIT;
        }
    }
    return status;
}

static cx_status
sweep_layers(size_t start, automaton *a)
{
    size_t width = 1 + a->kinds;
    cx_scale scale = CX_UNIT_SCALE, factor;
    fmpz *first = counts_of(start, 0, a);
    cx_status status = first == NULL ? CX_ELIMIT : CX_OK;

    if (first != NULL)
        fmpz_one(first);
    for (size_t cards = 0; status == CX_OK && a->layers[cards % 2].length > 0; cards++) {
        const fmpz left = cx_size(a->deck) - (int64_t)cards;
        layer *l = a->layers + cards % 2;

        /* If no two hands of three meet, the nodes tell the pile anyway, and nothing is gained. */
        if (left == 0 || (cards == 3 && 6 * l->length == a->kinds * width * (width + 1)))
            return decline(a);
        if ((status = cx_scale_of(&factor, &left, a->solver->scales)) == CX_OK)
            status = cx_scale_product(&scale, scale, factor, a->solver->scales);
        for (size_t i = 0; i < l->length && status == CX_OK; i++) {
            fmpz *counts = l->counts + i * width;

            for (size_t kind = 1; kind < width; kind++)
                fmpz_add(counts + kind, counts + kind, counts);
            status = spread(l->nodes[i], counts, cards + 1, scale, a);
        }
        empty_layer(l, a->kinds);
    }
    return status;
}

static cx_status
solve(cx_pmf *pmf, const cx_ref *arguments, automaton *a)
{
    cx_solver *solver = a->solver;
    cx_status status = find_node(CX_UNSET, true, a);
    size_t start;

    if (status != CX_OK ||
        (status = cx_refs_append(&solver->heap->stack, a->deck, solver->heap)) != CX_OK ||
        (status = cx_start_path(arguments, solver)) != CX_OK)
        return status;
    start = a->target;
    if ((status = settle(&start, a)) != CX_OK)
        return status;
    if ((status = a->nodes[start].kind == DRAWS ? sweep_layers(start, a) : decline(a)) != CX_OK)
        return status;
    return cx_pmf_fill(pmf, &a->outcomes.table, a->outcomes.weights, true, solver->scales,
                       solver->heap);
}

cx_status
cx_sweep_by_exchange(bool *is_done, cx_pmf *pmf, const cx_ref *arguments, cx_solver *solver)
{
    cx_machine *m = solver->m;
    cx_ctx *ctx = solver->heap->ctx;
    size_t registers = m->registers.count, mark = cx_mark(solver->heap), opening = m->opening;
    cx_scales scales = {.ctx = ctx};
    cx_solver own = *solver;
    automaton a = {&own,
                   {.width = 1},
                   .deck = CX_UNSET,
                   .deck_slot = mark,
                   .outcomes = {.table = {.width = 1}}};
    cx_status status;

    own.scales = &scales;
    own.counters = NULL;
    own.control = NULL;
    own.arrive = arrive;
    own.data = &a;
    own.summarise = inline_call;
    own.intercept = read_each_kind;
    *is_done = (status = solve(pmf, arguments, &a)) == CX_OK;
    if (a.is_declined) {
        m->located = solver->heap->stack_failed = false;
        m->registers.count = registers;
        m->opening = opening;
        solver->heap->stack.count = mark;
    } else {
        solver->states = own.states;
        solver->counters = NULL;
    }
    for (layer *l = a.layers; l < a.layers + CX_COUNT(a.layers); l++) {
        empty_layer(l, a.kinds);
        cx_free(l->nodes, ctx);
        cx_free(l->counts, ctx);
    }
    cx_pool_clear(&a.outcomes, solver->heap);
    cx_dict_clear(&a.arrivals, solver->heap);
    cx_free(a.nodes, ctx);
    cx_free(a.moves, ctx);
    cx_scales_clear(&scales);
    return a.is_declined ? CX_OK : status;
}
