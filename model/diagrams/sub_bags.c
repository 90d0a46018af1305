/* The sub-bags of a hand: every bag that might be one, each present where the hand holds it.
 *
 * A filter is first run on a stand-in, a hand that may be any such bag. Its diagram then leads to
 * the bags that may pass, and the others are never made. */
#include "model/diagrams/walker.h"

enum { MOST_KINDS = 1024 };

typedef struct {
    const cx_runs *whole;
    cx_entry *fullest;
    int64_t *taken;
    int64_t *later;        /* the most copies that the items after each can give */
    size_t first_variable; /* of the stand-in */
    cx_runs *list;
    cx_walker *w;
} listing;

/* A last item takes up the room that a smaller sub-bag leaves. */
static cx_runs *
make_stand_in(listing *l, int64_t size, bool is_exact)
{
    cx_walker *w = l->w;
    cx_forest *f = &w->forest;
    size_t kinds = l->whole->count + !is_exact, mark = cx_mark(f->heap), hand;
    cx_stock stock = {.slot = CX_UNSET, .track = -++w->tracks};
    cx_runs *bag = cx_new_runs(true, w);

    cx_push(cx_small((int64_t)kinds), f->heap);
    for (size_t i = 0; i < kinds; i++)
        cx_push_entry(cx_small((int64_t)i), 1, f->heap);
    stock.deck = cx_pop_object(CX_KIND_LIST, mark, f->heap);
    l->first_variable = f->variable_count;
    hand = cx_add_hand(cx_add_stock(stock, f), size, f);
    for (size_t i = 0; i < l->whole->count && cx_is_running(w); i++) {
        cx_place_variable(l->first_variable + i, f);
        cx_append_run(
            bag, (cx_item_run){.item = l->whole->runs[i].item, .copies = cx_copies_in(hand, i, f)},
            w);
    }
    if (is_exact)
        cx_set_size(bag, cx_integer_leaf(size));
    return bag;
}

static bool
reads_other_hands(const cx_node *node, int variable, cx_walker *w)
{
    cx_diagram unset;
    const cx_runs *runs;

    for (const cx_node *child = node->first; child != NULL; child = child->next)
        if (reads_other_hands(child, variable, w))
            return true;
    if (node->kind != CX_NODE_NAME || node->variable < 0 || node->variable == variable ||
        (runs = cx_read_cell(&unset, w->cells[node->variable], w).runs) == NULL)
        return false;
    for (size_t i = 0; i < runs->count; i++)
        if (!cx_is_integer_leaf(runs->runs[i].copies))
            return true;
    return runs->whole != NULL || runs->deferred != NULL;
}

/* Where the filter may hold. If it might fail, the loop is left to find out whether it does. */
static cx_diagram
try_filter(const cx_node *filter, int variable, listing *l, int64_t size, bool is_exact)
{
    cx_walker *w = l->w;
    cx_forest *f = &w->forest;
    cx_experiment trial = {.given = CX_ALWAYS, .outer = w->experiment}, *outer = w->experiment;
    cx_cell *cells = cx_copy_cells(w);
    size_t hand = f->hand_count;
    unsigned lane_bits = f->lane_bits;
    cx_guard *guard = w->guard;
    cx_diagram truth;

    if (cells == NULL)
        return CX_VOID;
    w->experiment = &trial;
    w->guard = NULL;
    w->cells[variable] = (cx_cell){.value = {.flat = CX_VOID, make_stand_in(l, size, is_exact)}};
    truth = cx_as_condition(cx_walk(filter, w), w);
    if (!cx_overlook_error(w) && f->halt == CX_UNSUITED)
        f->halt = CX_RUNNING;
    if (hand < f->hand_count)
        f->hands[hand].size = 0;
    f->lane_bits = lane_bits;
    w->experiment = outer;
    w->guard = guard;
    cx_restore_cells(cells, w);
    cx_free(cells, f->heap->ctx);
    cx_free(trial.cases, f->heap->ctx);
    return truth == CX_VOID || trial.case_count > 0 ? CX_ALWAYS : truth;
}

static void
offer(listing *l)
{
    cx_walker *w = l->w;
    cx_forest *f = &w->forest;
    cx_runs *bag = cx_new_runs(true, w);
    cx_diagram is_held = CX_ALWAYS;
    int64_t size = 0;

    for (size_t i = 0; i < l->whole->count; i++) {
        const cx_item_run *run = l->whole->runs + i;
        cx_diagram copies = cx_integer_leaf(l->taken[i]);

        if (l->taken[i] == 0)
            continue;
        size += l->taken[i];
        cx_append_run(bag, cx_part_of(run, copies, w), w);
        is_held = cx_both(is_held, cx_is_related(CX_GREATER | CX_EQUAL, run->copies, copies, f), f);
    }
    cx_set_size(bag, cx_integer_leaf(size));
    cx_append_run(l->list,
                  (cx_item_run){.item = cx_collected(bag, w),
                                .copies = cx_if(is_held, cx_integer_leaf(1), CX_NOUGHT, f)},
                  w);
}

/* More copies of an earlier item come first, as in the built-in. */
static void
extend(size_t item, int64_t wanted, cx_diagram passes, listing *l)
{
    cx_forest *f = &l->w->forest;

    if (passes == CX_NEVER || !cx_goes_on(cx_charge(2, f->heap->ctx), f))
        return;
    if (item == l->whole->count) {
        if (wanted == 0)
            offer(l);
        return;
    }
    for (int64_t copies = FLINT_MIN(wanted, l->fullest[item].copies);
         copies >= 0 && wanted - copies <= l->later[item]; copies--) {
        l->taken[item] = copies;
        extend(item + 1, wanted - copies,
               cx_vertex_of(passes, f)->variable == l->first_variable + item
                   ? cx_child(passes, (size_t)copies, f)
                   : passes,
               l);
    }
}

cx_runs *
cx_list_sub_bags(const cx_runs *sub_bags, const cx_node *filter, int variable, cx_walker *w)
{
    cx_runs *whole = sub_bags->whole;
    size_t kinds = whole->count, position = 0;
    bool is_exact = sub_bags->sub_bag_size >= 0;
    int64_t largest = is_exact
                          ? sub_bags->sub_bag_size
                          : FLINT_MIN(cx_most_copies(cx_size_of(whole, w), w), CX_LARGEST_OFFSET);
    cx_ref fullest = cx_fullest_bag(whole, largest, w);
    cx_diagram passes = CX_ALWAYS;
    listing l = {whole,
                 cx_walker_alloc(kinds, sizeof(cx_entry), w),
                 cx_walker_alloc(kinds, sizeof(int64_t), w),
                 cx_walker_alloc(kinds, sizeof(int64_t), w),
                 .list = cx_new_runs(false, w),
                 .w = w};

    if (kinds > MOST_KINDS)
        cx_decline(w);
    if (!cx_is_running(w))
        return l.list;
    for (size_t i = 0; i < kinds; i++)
        cx_next_entry(l.fullest + i, &position, fullest);
    for (size_t i = kinds; i-- > 1;)
        l.later[i - 1] = l.later[i] + l.fullest[i].copies;
    largest = is_exact ? largest : FLINT_MIN(largest, cx_size(fullest));
    if (filter != NULL && !filter->random && kinds > 1 && largest > 0 &&
        !reads_other_hands(filter, variable, w))
        passes = try_filter(filter, variable, &l, largest, is_exact);
    for (int64_t size = is_exact ? largest : 0; size <= largest && cx_is_running(w); size++)
        extend(0, size, passes, &l);
    /* Lumps may be equal cards or not, which changes how often a sub-bag is listed, and where. */
    l.list->blurred = cx_flags_of(fullest) != 0 ? fullest : CX_NONE;
    return l.list;
}
