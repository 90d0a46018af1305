/* Exploring the control automaton, breadth first. A hand is read one card at a time, through a node
 * for each part of it. */
#include "model/explore/reduce/control.h"
#include "model/values/bag.h"
#include "model/values/group.h"

enum {
    DROPPED, /* the node that a failed observation leads to */
    LARGEST_HAND = 10,
    KIND_BITS = 6, /* of each card in a part, which lists its kinds in order */
    STATE_SHARE = 8,
    LONGEST_EXPANSION = 20000000, /* in steps; no true state may need it */
};

static cx_status
decline(cx_solver *solver)
{
    solver->control->stage = CX_UNUSED;
    solver->m->located = true;
    return solver->heap->ctx->status = CX_EUNSOLVED;
}

cx_ref
cx_describe_node(size_t merge, const cx_ref *key, const cx_solver *solver)
{
    cx_control *c = solver->control;
    size_t width = cx_state_width(solver->function, merge);
    cx_ref contents = CX_UNSET;

    c->row[0] = cx_small((int64_t)merge);
    for (size_t i = 0; i + 1 < c->states.width; i++) {
        cx_ref word = i < width ? key[i] : CX_UNSET;
        bool is_pile = (word & CX_TAG_MASK) == CX_TAG_CONTENTS && contents == CX_UNSET;

        contents = is_pile ? word ^ CX_TAG_CONTENTS : contents;
        c->row[1 + i] = is_pile ? CX_SLOT : word;
    }
    return contents;
}

/* The node of the control's row. A new one starts in this class. */
static cx_status
find_node(uint32_t *res, size_t class, cx_solver *solver)
{
    cx_control *c = solver->control;
    cx_automaton *a = &c->automaton;
    cx_ctx *ctx = solver->heap->ctx;
    size_t row;

    if (a->node_count > ctx->limits[CX_LIMIT_STATES] / STATE_SHARE)
        return decline(solver);
    if (cx_grow(&a->nodes, &a->node_capacity, a->node_count + 1, sizeof *a->nodes, ctx) != CX_OK ||
        cx_dict_add(&row, &c->states, c->row, solver->heap) != CX_OK)
        return CX_ELIMIT;
    if (row == a->node_count)
        a->nodes[a->node_count++] = (cx_control_node){.class = (uint32_t) class};
    *res = (uint32_t)row;
    return CX_OK;
}

static cx_status
find_label(uint32_t *res, cx_ref first, cx_ref second, cx_ref third, cx_solver *solver)
{
    size_t row = 0;
    cx_status status = first == CX_NONE
                           ? cx_status_of(first, solver->heap)
                           : cx_dict_add(&row, &solver->control->labels,
                                         (cx_ref[]){first, second, third}, solver->heap);

    *res = (uint32_t)row;
    return status;
}

static cx_status
add_moves(const cx_move *moves, size_t count, cx_automaton *a, cx_ctx *ctx)
{
    cx_status status =
        cx_grow(&a->moves, &a->move_capacity, a->move_count + count, sizeof *moves, ctx);

    for (size_t i = 0; i < count && status == CX_OK; i++)
        a->moves[a->move_count++] = moves[i];
    return a->move_count > UINT32_MAX ? cx_fail_limit(CX_LIMIT_MEMORY, "the moves", ctx) : status;
}

/* Every state must hold the one deck, and no other pile. */
static bool
keeps_deck(cx_ref contents, cx_control *c, cx_heap *heap)
{
    for (size_t i = 1; i < c->states.width; i++)
        if ((c->row[i] & CX_TAG_MASK) == CX_TAG_CONTENTS)
            return false;
    if (contents != CX_UNSET && c->kept.count == 0) {
        c->automaton.kinds = cx_kinds(contents);
        if (c->automaton.kinds < 2 || c->automaton.kinds > CX_MOST_CONTROL_KINDS ||
            (cx_flags_of(contents) & CX_NAMED) != 0 ||
            cx_refs_append(&c->kept, contents, heap) != CX_OK)
            return false;
        for (size_t i = 0, position = 0; i < c->automaton.kinds; i++)
            cx_next_entry(c->entries + i, &position, contents);
    }
    return contents == CX_UNSET || contents == *c->kept.items;
}

/* Only states of one merge, with as many symbols, may be bisimilar. An outcome is like no other. */
static cx_status
arrive(cx_solver *solver, size_t merge, const cx_ref *key, cx_ref map, const fmpz_t numerator)
{
    cx_control *c = solver->control;
    cx_ref sort = merge == solver->function->merge_count
                      ? *key
                      : cx_small(map == CX_UNSET ? 0 : (int64_t)cx_length(map));
    uint32_t class;
    cx_status status;

    if (!keeps_deck(cx_describe_node(merge, key, solver), c, solver->heap))
        return decline(solver);
    if ((status = find_label(&class, CX_TRUE, *c->row, sort, solver)) != CX_OK ||
        (status = find_node(&c->arrival.target, class, solver)) != CX_OK ||
        (status = find_label(&c->arrival.label, cx_make_integer(numerator, solver->heap),
                             cx_small(solver->denominator), map, solver)) != CX_OK)
        return status;
    return c->is_reading ? CX_OK : add_moves(&c->arrival, 1, &c->automaton, solver->heap->ctx);
}

static cx_status
inline_call(cx_ref *law, const cx_instruction *at, cx_solver *solver)
{
    *law = CX_UNSET;
    return at->jump == 0 ? decline(solver) : CX_OK;
}

/* A draw that is being read. */
typedef struct {
    cx_fork fork;
    int64_t cards;
    int64_t copies[CX_MOST_CONTROL_KINDS];
    cx_dict hands; /* the target and label for each part that is whole */
    cx_solver *solver;
} reading;

static cx_status
follow_cards(reading *r)
{
    cx_solver *solver = r->solver;
    const cx_control *c = solver->control;
    cx_entry entries[CX_MOST_CONTROL_KINDS] = {0};
    const fmpz one = 1;
    size_t count = 0;
    cx_ref hand;

    for (size_t kind = 0; kind < c->automaton.kinds; kind++)
        if (r->copies[kind] > 0)
            entries[count++] = (cx_entry){c->entries[kind].item, r->copies[kind]};
    if (r->fork.at->opcode == CX_OP_DRAW)
        return (cx_is_group(entries->item) ? cx_follow_group : cx_follow_item)(
            &r->fork, entries->item, (cx_drawn){0}, &one, solver);
    if ((hand = cx_identify_hand(cx_make_bag(entries, count, solver->heap), solver->m)) == CX_NONE)
        return cx_status_of(hand, solver->heap);
    cx_restore(&r->fork, solver)[r->fork.at->a] = hand;
    return cx_follow(&r->fork, &one, solver);
}

static cx_ref
name_part(const reading *r)
{
    int64_t name = 1;

    for (size_t kind = 0; kind < r->solver->control->automaton.kinds; kind++)
        for (int64_t i = 0; i < r->copies[kind]; i++)
            name = name << KIND_BITS | (int64_t)kind;
    return cx_small(name);
}

static cx_status read_cards(size_t node, int64_t cards, reading *r);

/* Where the cards so far lead, with this many still to come. */
static cx_status
find_move(cx_move *res, int64_t cards, reading *r)
{
    cx_solver *solver = r->solver;
    cx_control *c = solver->control;
    cx_ref name = name_part(r);
    const cx_ref *known = cx_dict_find(&r->hands, &name);
    cx_status status = cx_charge(8 + c->automaton.kinds / 2, solver->heap->ctx);

    if (known != NULL || status != CX_OK) {
        *res = known == NULL ? (cx_move){0}
                             : (cx_move){(uint32_t)cx_small_value(known[0]),
                                         (uint32_t)cx_small_value(known[1])};
        return status;
    }
    c->arrival = (cx_move){DROPPED, 0};
    if (cards == 0) {
        status = follow_cards(r);
        *res = c->arrival;
    } else {
        *res = c->arrival;
        c->row[0] = CX_UNSET;
        c->row[1] = cx_small((int64_t)c->automaton.node_count);
        if ((status = find_node(&res->target, UINT32_MAX, solver)) == CX_OK)
            status = read_cards(res->target, cards, r);
    }
    return status == CX_OK
               ? cx_dict_set(&r->hands, &name,
                             (cx_ref[]){cx_small(res->target), cx_small(res->label)}, solver->heap)
               : status;
}

static cx_status
read_cards(size_t node, int64_t cards, reading *r)
{
    cx_automaton *a = &r->solver->control->automaton;
    cx_move moves[CX_MOST_CONTROL_KINDS];
    cx_status status = CX_OK;

    for (size_t kind = 0; kind < a->kinds && status == CX_OK; kind++) {
        r->copies[kind]++;
        status = find_move(moves + kind, cards - 1, r);
        r->copies[kind]--;
    }
    a->nodes[node].first_move = (uint32_t)a->move_count;
    a->nodes[node].move_count = (uint32_t)a->kinds;
    a->nodes[node].reads_card = true;
    return status == CX_OK ? add_moves(moves, a->kinds, a, r->solver->heap->ctx) : status;
}

static cx_status
read_draw(bool *taken, const cx_instruction *at, cx_solver *solver)
{
    cx_control *c = solver->control;
    cx_ref pile = cx_frame_of(solver)[at->b];
    cx_ref cards = at->opcode == CX_OP_DRAW_HAND ? cx_frame_of(solver)[at->c] : cx_small(1);
    reading r = {
        .cards = cx_small_value(cards), .hands = {.width = 1, .payload = 2}, .solver = solver};
    cx_status status;

    if (c->expanded == DROPPED + 1)
        c->pile_uses = solver->m->pile_uses;
    if (at->opcode == CX_OP_DEAL_START && at->jump == 0 && cx_is_shuffled(pile))
        return decline(solver);
    if (!(*taken = (at->opcode == CX_OP_DRAW || at->opcode == CX_OP_DRAW_HAND) &&
                   cx_is_shuffled(pile) && cards != cx_small(0)))
        return CX_OK;
    if (!cx_is_small(cards) || r.cards < 0 || r.cards > LARGEST_HAND ||
        solver->m->piles.count != solver->pile_base + 1 ||
        !keeps_deck(cx_pile_contents(pile, solver->m), c, solver->heap) ||
        (at->opcode == CX_OP_DRAW_HAND && (cx_flags_of(*c->kept.items) & CX_GROUPED) != 0))
        return decline(solver);
    c->is_reading = true;
    if ((status = cx_open_fork(&r.fork, at, CX_UNSET, solver)) == CX_OK)
        status = read_cards(c->expanded, r.cards, &r);
    cx_dict_clear(&r.hands, solver->heap);
    return status;
}

/* Only the code before the first draw may make or read the pile, since here it never shrinks. */
static cx_status
expand(cx_solver *solver)
{
    cx_control *c = solver->control;
    cx_automaton *a = &c->automaton;
    const cx_ref *row = cx_row(&c->states, c->expanded);
    size_t merge = (size_t)cx_small_value(*row), first = a->move_count;
    cx_ref *key = c->row + c->states.width;
    cx_status status;

    if (*row == CX_UNSET || merge == solver->function->merge_count)
        return CX_OK;
    for (size_t i = 1; i < c->states.width; i++)
        key[i - 1] = row[i] == CX_SLOT ? *c->kept.items | CX_TAG_CONTENTS : row[i];
    c->is_reading = false;
    c->pile_uses = c->expanded == DROPPED + 1 ? UINT64_MAX : solver->m->pile_uses;
    if ((status = cx_expand(merge, key, solver)) != CX_OK)
        return status;
    if (!c->is_reading) {
        a->nodes[c->expanded].first_move = (uint32_t)first;
        a->nodes[c->expanded].move_count = (uint32_t)(a->move_count - first);
    }
    return c->pile_uses == UINT64_MAX || c->pile_uses == solver->m->pile_uses ? CX_OK
                                                                              : decline(solver);
}

static cx_status
explore(uint64_t last_step, cx_solver *solver)
{
    cx_control *c = solver->control;
    cx_status status = CX_OK;
    uint32_t dropped;

    if (c->automaton.node_count == 0) {
        for (size_t i = 0; i < c->states.width; i++)
            c->row[i] = CX_UNSET;
        c->is_reading = true;
        if ((status = find_node(&dropped, UINT32_MAX - 1, solver)) == CX_OK)
            status = cx_start_path(c->arguments, solver);
    }
    for (; status == CX_OK && c->expanded < c->automaton.node_count &&
           solver->heap->ctx->steps < last_step;
         c->expanded++)
        status = expand(solver);
    return status;
}

/* An error may lie on a path that the true pile rules out, so it is left to the method. */
cx_status
cx_scout(uint64_t steps, cx_solver *solver)
{
    cx_machine *m = solver->m;
    cx_heap *heap = solver->heap;
    size_t registers = m->registers.count, mark = cx_mark(heap);
    uint64_t next_turn = m->next_turn;
    uint64_t limit = cx_start_trial(steps + LONGEST_EXPANSION, heap->ctx);
    unsigned without = m->store.without;
    cx_solver scout = *solver;
    cx_status status;

    scout.is_scout = true;
    scout.scales = &solver->control->scales;
    scout.arrive = arrive;
    scout.summarise = inline_call;
    scout.intercept = read_draw;
    scout.next_review = m->next_turn = UINT64_MAX;
    m->store.without |= CX_SAVING_DEALS;
    status = explore(heap->ctx->steps + steps, &scout);
    m->store.without = without;
    m->next_turn = next_turn;
    cx_end_trial(limit, heap->ctx);
    if (status == CX_OK || !cx_overlook(status, m))
        return status;
    solver->control->stage = CX_UNUSED;
    m->registers.count = registers;
    heap->stack.count = mark;
    return CX_OK;
}
