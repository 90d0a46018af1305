/* Loops over items whose order is unknown.
 *
 * A loop that may depend on the order is tried in every order. That takes one round for each step
 * from a set of items done to a larger one, since orders that reach the same variables go on
 * alike. If all end alike, the true order is among them. Otherwise the order is requested. */
#include "model/machine/machine.h"
#include "model/values/jumble.h"
#include "model/values/lump.h"

enum { MOST_CHAINS = 24, MOST_NODES = 4096 };

static bool
holds_only_numbers(cx_ref value)
{
    for (size_t i = 0; cx_is_list(value) && i < cx_length(value); i++)
        if (!holds_only_numbers(cx_items(value)[i]))
            return false;
    return cx_is_list(value) || cx_is_number(cx_sample(value)) || cx_kind_of(value) == CX_KIND_FORM;
}

bool
cx_adds_in_any_order(cx_ref sum, cx_sum_kind kind)
{
    if (kind == CX_ADDS_TO_ITEMS || cx_is_number(cx_sample(sum)) || cx_kind_of(sum) == CX_KIND_FORM)
        return holds_only_numbers(sum);
    return kind == CX_ADDS_ONE_WAY && (cx_is_bag(sum) || cx_is_outline(sum));
}

/* Whether the sums that a loop builds take their terms in any order. A list does, as a jumble. */
static cx_ref
free_sums(const cx_instruction *at, cx_ref *r, cx_ref source, cx_heap *heap)
{
    for (int pass = 0; pass < 2; pass++) {
        for (size_t i = 1; i < at->count; i += 2) {
            cx_ref *sum = r + at->reads[i];
            cx_sum_kind kind = (cx_sum_kind)cx_small_value(r[at->reads[i + 1]]);
            bool is_list = kind == CX_ADDS_ONE_WAY && cx_is_list(cx_jumbled_items(*sum));

            if (!is_list && !cx_adds_in_any_order(*sum, kind))
                return CX_FALSE;
            if (pass == 1 && is_list && cx_is_list(*sum) &&
                (*sum = cx_make_jumble(*sum, source, 0, heap)) == CX_NONE)
                return CX_NONE;
        }
    }
    return CX_TRUE;
}

cx_ref
cx_arrange(const cx_instruction *at, cx_ref *r, cx_heap *heap)
{
    cx_ref items = r[at->b], ordered, is_free;

    if (!cx_is_bag(items) && !cx_is_jumble(items))
        return items;
    if (at->option == CX_COUNTS_ITEMS || at->option == CX_IGNORES_ORDER)
        return at->option == CX_COUNTS_ITEMS ? cx_in_any_order(items, heap)
                                             : cx_jumbled_items(items);
    if ((ordered = cx_is_bag(items) ? cx_ascending(items, heap) : items) == CX_NONE)
        return CX_NONE;
    if (at->option == CX_PASSES_ORDER_ON || !cx_is_jumble(ordered))
        return cx_jumbled_items(ordered);
    if (cx_in_any_order(ordered, heap) == CX_NONE)
        return CX_NONE;
    is_free = at->option >= CX_COMMUTES_OR_READS
                  ? free_sums(at, r, cx_items(ordered)[CX_JUMBLE_SOURCE], heap)
                  : CX_FALSE;
    if (is_free != CX_FALSE)
        return is_free == CX_NONE ? CX_NONE : cx_jumbled_items(items);
    return at->point != NULL ? ordered : cx_request_order(ordered, heap);
}

cx_ref
cx_note_jumble(cx_ref noted, cx_ref items, bool order_matters, cx_heap *heap)
{
    if (cx_is_bag(items) && order_matters && (items = cx_ascending(items, heap)) == CX_NONE)
        return CX_NONE;
    if (!cx_is_jumble(items))
        return noted;
    if ((cx_jumble_traits(items) & CX_MAY_REPEAT) != 0)
        return items;
    return order_matters && noted == CX_UNSET ? items : noted;
}

cx_ref
cx_pass_jumble_on(cx_ref result, cx_ref noted, cx_comprehension_shape shape, cx_heap *heap)
{
    unsigned traits = cx_jumble_traits(noted), kept = traits & CX_MAY_REPEAT;

    if (shape == CX_SELECTS && (traits & CX_ASCENDING) != 0)
        return (result = cx_to_bag(result, heap)) == CX_NONE ? CX_NONE : cx_ascending(result, heap);
    if (shape != CX_COMBINES && cx_size(result) == cx_size(cx_jumbled_items(noted)))
        kept |= traits & CX_FOLLOWS_SOURCE;
    return cx_jumble(result, cx_items(noted)[CX_JUMBLE_SOURCE], kept, heap);
}

/* Items that are known to come in the order in which they lie. */
typedef struct {
    size_t first, length;
    uint64_t stride; /* of its count in a node's number */
    bool waits;      /* it and all later chains come after all earlier ones */
} chain;

typedef struct {
    cx_trial trial;
    cx_ref jumble;
    chain chains[MOST_CHAINS];
    size_t chain_count;
    cx_dict nodes;  /* the items done, as a number, and the variables */
    cx_dict rounds; /* from an item and the variables, to new variables or else CX_UNSET */
    const cx_instruction *exit; /* of the first order that ended */
    size_t ending;              /* where its variables are on the stack */
    cx_machine *m;
} search;

static cx_ref *
frame_of(const search *s)
{
    return s->m->registers.items + s->trial.base;
}

static cx_ref
save(const cx_live *live, const search *s)
{
    cx_heap *heap = &s->m->store.heap;
    size_t mark = cx_mark(heap);

    for (size_t i = 0; i < live->count; i++)
        cx_push(frame_of(s)[live->registers[i]], heap);
    return cx_pop_object(CX_KIND_LIST, mark, heap);
}

static void
load(cx_ref saved, const cx_live *live, const search *s)
{
    for (size_t i = 0; i < live->count; i++)
        frame_of(s)[live->registers[i]] = cx_items(saved)[i];
}

static cx_live
live_at_exit(const cx_instruction *exit)
{
    return exit->opcode == CX_OP_RETURN ? (cx_live){exit->reads, 1, 1} : exit->point->live;
}

static cx_status
request_order(const search *s)
{
    s->m->located = false;
    return cx_status_of(cx_request_order(s->jumble, &s->m->store.heap), &s->m->store.heap);
}

/* The variables, with the loop's items in their bags named as the loop names them. A round does
 * that to each bag that it takes from, so two orders may name the same cards differently. */
static cx_ref
align_variables(cx_ref variables, const search *s)
{
    cx_heap *heap = &s->m->store.heap;
    size_t mark = cx_mark(heap);

    for (size_t i = 0; i < cx_length(variables) && !heap->stack_failed; i++) {
        cx_ref value = cx_items(variables)[i];

        cx_push(cx_is_bag(value) ? cx_align(value, cx_jumbled_items(s->jumble), heap) : value,
                heap);
    }
    return cx_pop_object(CX_KIND_LIST, mark, heap);
}

static cx_status
note_ending(const cx_instruction *exit, search *s)
{
    cx_live live = live_at_exit(exit);
    cx_heap *heap = &s->m->store.heap;
    cx_ref variables = save(&live, s), earlier;

    if (variables == CX_NONE)
        return cx_status_of(variables, heap);
    if (s->exit == NULL) {
        s->exit = exit;
        heap->stack.items[s->ending] = variables;
    }
    if ((earlier = heap->stack.items[s->ending]) != variables &&
        ((earlier = align_variables(earlier, s)) == CX_NONE ||
         (variables = align_variables(variables, s)) == CX_NONE))
        return cx_status_of(CX_NONE, heap);
    if (earlier != variables || exit->opcode != s->exit->opcode ||
        (exit->opcode == CX_OP_JUMP && exit + exit->jump != s->exit + s->exit->jump))
        return request_order(s);
    return CX_OK;
}

/* Runs the loop over one item, and sets *after unless the round leaves the loop. */
static cx_status
run_round(cx_ref *after, cx_ref item, cx_ref before, search *s)
{
    const cx_instruction *start = s->trial.start, *end;
    cx_heap *heap = &s->m->store.heap;
    const cx_ref key[] = {item, before}, *known = cx_dict_find(&s->rounds, key);
    cx_status status = CX_OK;
    cx_ref *loop = frame_of(s) + start->a;

    *after = known != NULL ? *known : CX_UNSET;
    if (known != NULL)
        return cx_charge(6, heap->ctx);
    load(before, &start->point->live, s);
    loop[CX_EACH_POSITION] = loop[CX_EACH_GIVEN] = cx_small(0);
    if ((loop[CX_EACH_COLLECTION] = cx_make_list(&item, 1, heap)) == CX_NONE ||
        (end = cx_run(s->trial.last - 1, s->trial.base, false, s->m)) == NULL)
        /* The true order may never meet this error. */
        return heap->ctx->status == CX_EDOMAIN ? request_order(s) : cx_status_of(CX_NONE, heap);
    if (end == s->trial.last)
        status = cx_status_of(*after = save(&start->point->live, s), heap);
    else
        status = note_ending(end, s);
    return status == CX_OK ? cx_dict_set(&s->rounds, key, after, heap) : status;
}

static cx_status
visit(size_t index, search *s)
{
    uint64_t done = (uint64_t)cx_small_value(cx_row(&s->nodes, index)[0]);
    cx_ref before = cx_row(&s->nodes, index)[1], items = cx_jumbled_items(s->jumble);
    cx_status status = s->nodes.count > MOST_NODES ? request_order(s) : CX_OK;
    bool is_last = true;

    for (const chain *c = s->chains; c < s->chains + s->chain_count && status == CX_OK; c++) {
        size_t taken = done / c->stride % (c->length + 1), row;
        cx_ref node[2] = {cx_small((int64_t)(done + c->stride))};

        if (c->waits && !is_last)
            break;
        if (taken == c->length)
            continue;
        is_last = false;
        status = run_round(node + 1, cx_items(items)[c->first + taken], before, s);
        if (status == CX_OK && node[1] != CX_UNSET)
            status = cx_dict_add(&row, &s->nodes, node, &s->m->store.heap);
    }
    if (status != CX_OK || !is_last)
        return status;
    load(before, &s->trial.start->point->live, s);
    return note_ending(s->trial.last, s);
}

/* Adds the chains of the items from first up to end, which follow all earlier ones. Equal words may
 * come in any order, and a sorted bag ranks those that differ only in identity. */
static cx_status
add_chains(search *s, cx_ref items, size_t first, size_t end, bool is_sorted)
{
    cx_heap *heap = &s->m->store.heap;
    cx_ref last = CX_NONE;

    for (size_t i = first; i < end; i++) {
        cx_ref kind = is_sorted ? cx_anonymous(cx_items(items)[i], heap) : cx_items(items)[i];

        if (kind == CX_NONE)
            return cx_status_of(kind, heap);
        if (kind != last) {
            const chain *before = s->chain_count > 0 ? s->chains + s->chain_count - 1 : NULL;
            uint64_t stride =
                before != NULL ? cx_saturating_mul(before->stride, before->length + 1) : 1;

            if (s->chain_count == MOST_CHAINS || stride > MOST_NODES)
                return request_order(s);
            s->chains[s->chain_count++] = (chain){i, 0, stride, i == first};
        }
        s->chains[s->chain_count - 1].length++;
        last = kind;
    }
    return CX_OK;
}

/* Items that follow a sorted bag keep all that is known of its order. */
static cx_status
find_chains(search *s, cx_heap *heap)
{
    cx_ref items = cx_jumbled_items(s->jumble), source = cx_items(s->jumble)[CX_JUMBLE_SOURCE];
    cx_status status = CX_OK;
    cx_ref cohorts;

    if ((cx_jumble_traits(s->jumble) & CX_FOLLOWS_SOURCE) == 0)
        return add_chains(s, items, 0, cx_length(items), false);
    if ((items = cx_ascending(source, heap)) == CX_NONE ||
        (cohorts = cx_cohorts(source, heap)) == CX_NONE)
        return cx_status_of(CX_NONE, heap);
    for (size_t i = 0, first = 0, end; i < cx_length(cohorts) && status == CX_OK;
         i++, first = end) {
        end = first + (size_t)cx_size(cx_items(cohorts)[i]);
        status = add_chains(s, cx_jumbled_items(items), first, end, true);
    }
    return status;
}

const cx_instruction *
cx_try_orders(const cx_instruction *start, size_t base, cx_machine *m)
{
    cx_heap *heap = &m->store.heap;
    const cx_trial *outer = m->trial;
    search s = {{start, start + 1 + start[1].jump + 1, base},
                (m->registers.items + base)[start->a + CX_EACH_COLLECTION],
                .nodes = {.width = 2},
                .rounds = {.width = 2, .payload = 1},
                .ending = cx_mark(heap) + 1,
                .m = m};
    cx_ref first[] = {cx_small(0), save(&start->point->live, &s)};
    cx_status status = cx_refs_append(&heap->stack, s.jumble, heap);
    size_t row;

    if (status == CX_OK && (status = cx_refs_append(&heap->stack, first[1], heap)) == CX_OK)
        status =
            (m->store.without & CX_SAVING_TRIALS) != 0 ? request_order(&s) : find_chains(&s, heap);
    if (status == CX_OK)
        status = cx_dict_add(&row, &s.nodes, first, heap);
    m->trial = &s.trial;
    for (size_t i = 0; i < s.nodes.count && status == CX_OK; i++)
        status = visit(i, &s);
    m->trial = outer;
    if (status == CX_OK && s.exit != NULL) {
        cx_live live = live_at_exit(s.exit);

        load(heap->stack.items[s.ending], &live, &s);
    }
    heap->stack.count = s.ending - 1;
    cx_dict_clear(&s.nodes, heap);
    cx_dict_clear(&s.rounds, heap);
    return status == CX_OK ? s.exit : NULL;
}
