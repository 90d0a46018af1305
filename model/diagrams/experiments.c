/* From a random expression to its law: the task itself, and parts of it that stand alone. */
#include "model/diagrams/walker.h"
#include "model/values/lump.h"

enum { FEW_INTEGERS = 16 };

/* The law of one case. With a likelihood, its outcomes are [value, likelihood]. */
static cx_ref
count_case(cx_diagram value, cx_walker *w)
{
    const cx_experiment *e = w->experiment;
    cx_forest *f = &w->forest;
    bool only_moments;
    cx_ref law;

    if (e->likelihood != cx_integer_leaf(1))
        value = cx_map_leaves(cx_pair_of_leaves, NULL, (cx_diagram[]){value, e->likelihood}, 2, f);
    value = e->given == CX_NEVER ? cx_leaf(CX_UNSET, f)
                                 : cx_if(e->given, value, cx_leaf(CX_UNSET, f), f);
    only_moments = e->outer == NULL && w->task->wants_moments &&
                   cx_most(value, f) - cx_least(value, f) > FEW_INTEGERS;
    w->task->has_only_moments = w->task->has_only_moments || (only_moments && cx_is_running(w));
    cx_allow_overtime(w);
    law = cx_law_of_sum(value, only_moments, f);
    return law != CX_DECLINED ? law : cx_law_of(value, only_moments, f);
}

static void
add_masses(cx_dict *masses, cx_ref law, bool has_likelihood, cx_forest *f)
{
    for (size_t i = 1; i < cx_length(law) && f->halt == CX_RUNNING; i += 2) {
        cx_ref outcome = cx_items(law)[i];
        cx_ref mass = cx_divide(cx_items(law)[i + 1], cx_items(law)[0], f->heap), *sum;
        size_t row;

        if (has_likelihood && mass != CX_NONE) {
            mass = cx_multiply(mass, cx_items(outcome)[1], f->heap);
            outcome = cx_items(outcome)[0];
        }
        if (!cx_goes_on(cx_status_of(mass, f->heap), f) ||
            !cx_goes_on(cx_dict_add(&row, masses, &outcome, f->heap), f))
            return;
        sum = cx_row(masses, row) + 1;
        *sum = *sum == CX_NONE ? mass : cx_add(*sum, mass, f->heap);
        cx_goes_on(cx_status_of(*sum, f->heap), f);
    }
}

static cx_ref
list_masses(const cx_dict *masses, cx_heap *heap)
{
    size_t mark = cx_mark(heap);
    cx_ref denominator;
    fmpz_t multiple;
    fmpq spare;

    fmpz_init_set_ui(multiple, 1);
    for (size_t i = 0; i < masses->count; i++)
        fmpz_lcm(multiple, multiple, &cx_number_of(cx_row(masses, i)[1], &spare)->den);
    cx_push(denominator = cx_make_integer(multiple, heap), heap);
    fmpz_clear(multiple);
    for (size_t i = 0; i < masses->count && !heap->stack_failed; i++) {
        cx_push(*cx_row(masses, i), heap);
        cx_push(cx_multiply(cx_row(masses, i)[1], denominator, heap), heap);
    }
    return cx_pop_object(CX_KIND_LIST, mark, heap);
}

static bool
next_case(cx_experiment *e)
{
    while (e->case_count > 0 &&
           ++e->cases[e->case_count - 1].chosen == cx_length(e->cases[e->case_count - 1].options))
        e->case_count--;
    return e->case_count > 0;
}

static bool
is_tuple(const cx_runs *runs)
{
    for (size_t i = 0; i < runs->count; i++)
        if (!cx_is_integer_leaf(runs->runs[i].copies) ||
            (runs->runs[i].item.runs != NULL && !is_tuple(runs->runs[i].item.runs)))
            return false;
    return true;
}

/* Its hands end with it, and give up their lanes. */
static cx_ref
run_case(const cx_node *node, const cx_symbolic *arguments, cx_walker *w)
{
    cx_forest *f = &w->forest;
    cx_experiment *e = w->experiment;
    size_t piles = w->m->piles.count, stocks = f->stock_count;
    unsigned lane_bits = f->lane_bits;
    cx_symbolic value;
    cx_ref law = CX_UNSET;

    e->given = CX_ALWAYS;
    e->likelihood = cx_integer_leaf(1);
    e->next_case = e->free_hands = 0;
    e->ways_left = 1;
    e->first_hand = f->hand_count;
    e->track = ++w->tracks;
    value =
        node != NULL ? cx_walk_in_place(node, w) : cx_walk_def(w->definition, arguments, true, w);
    if (value.runs != NULL ? e->outer == NULL && (node != NULL || is_tuple(value.runs))
                           : (cx_vertex_of(value.flat, f)->holds & CX_HOLDS_PILES) == 0)
        law = count_case(cx_flatten(value, w), w);
    for (size_t i = e->first_hand; i < f->hand_count; i++)
        f->hands[i].size = 0;
    for (size_t i = stocks; i < f->stock_count; i++)
        f->stocks[i].drawn = f->stocks[i].has_open_hand = false;
    f->lane_bits = lane_bits;
    w->m->piles.count = piles;
    return law;
}

cx_ref
cx_run_experiment(const cx_node *node, const cx_symbolic *arguments, cx_walker *w)
{
    cx_forest *f = &w->forest;
    cx_experiment e = {.outer = w->experiment}, *outer = w->experiment;
    cx_dict masses = {.width = 1, .payload = 1};
    cx_guard *guard = w->guard;
    cx_replay *replay = w->replay;
    bool is_summed = false;
    cx_ref law;

    w->experiment = &e;
    w->guard = NULL;
    w->replay = NULL;
    do {
        if ((law = run_case(node, arguments, w)) == CX_NONE || law == CX_UNSET)
            break;
        if ((is_summed = is_summed || e.case_count > 0 || e.likelihood != cx_integer_leaf(1)))
            add_masses(&masses, law, e.likelihood != cx_integer_leaf(1), f);
    } while (cx_is_running(w) && next_case(&e));
    if (is_summed && law != CX_UNSET && cx_is_running(w))
        cx_leaf(law = list_masses(&masses, f->heap), f);
    cx_dict_clear(&masses, f->heap);
    cx_free(e.cases, f->heap->ctx);
    w->experiment = outer;
    w->guard = guard;
    w->replay = replay;
    return cx_is_running(w) ? law : CX_NONE;
}

/* Pushes the values of the variables that the node names, if all are constant and none is a
 * shuffled pile. A comprehension's own names are unset. */
static bool
push_inputs(const cx_node *node, cx_walker *w)
{
    cx_diagram unset;
    cx_symbolic value;

    for (const cx_node *child = node->first; child != NULL; child = child->next)
        if (!push_inputs(child, w))
            return false;
    if (node->kind != CX_NODE_NAME || node->variable < 0)
        return cx_goes_on(cx_charge(1, w->forest.heap->ctx), &w->forest);
    value = cx_read_cell(&unset, w->cells[node->variable], w);
    if (!cx_is_leaf(unset, &w->forest) || !cx_is_fixed(value, w) ||
        cx_is_shuffled(cx_leaf_value(value.flat, &w->forest)) ||
        (value.flat == CX_VOID && unset != CX_ALWAYS))
        return false;
    cx_push(cx_leaf_value(value.flat, &w->forest), w->forest.heap);
    return true;
}

typedef struct {
    const cx_node *node;
    cx_walker *w;
} part;

static cx_ref
find_law(const cx_ref *values, const void *data, cx_heap *heap)
{
    const part *p = data;

    (void)values;
    (void)heap;
    return cx_run_experiment(p->node, NULL, p->w);
}

/* A draw from the law is one variable in place of many. That pays once there are other hands. */
static bool
is_worth_solving(const cx_node *node, const cx_walker *w)
{
    bool has_hands = w->forest.hand_count > w->experiment->first_hand;

    if (node->kind == CX_NODE_CALL && node->definition != NULL)
        return has_hands || w->replay != NULL;
    if (cx_is_random_special(cx_special_of(node)) && !node->first->random && !node->last->random)
        return false;
    return w->replay != NULL || (has_hands && node->kind == CX_NODE_CALL);
}

bool
cx_solve_apart(cx_symbolic *res, const cx_node *node, cx_walker *w)
{
    cx_forest *f = &w->forest;
    size_t mark = cx_mark(f->heap);
    const cx_ref *known;
    cx_ref key, law;

    if (!cx_is_running(w) || !is_worth_solving(node, w))
        return false;
    cx_push(cx_handle(node), f->heap);
    if (!push_inputs(node, w)) {
        f->heap->stack.count = mark;
        return false;
    }
    if (cx_leaf(key = cx_pop_object(CX_KIND_LIST, mark, f->heap), f) == CX_VOID)
        return false;
    /* An error in it counts only if the present code can run. */
    law = (known = cx_dict_find(&w->laws, &key)) != NULL
              ? *known
              : cx_leaf_value(cx_lift(find_law, &(part){node, w}, NULL, 0, w), f);
    if (law == CX_DECLINED) {
        *res = cx_flat(CX_VOID);
        return true;
    }
    if (!cx_goes_on(cx_dict_set(&w->laws, &key, &law, f->heap), f) || law == CX_UNSET)
        return false;
    *res = cx_draw_from_law(law, w);
    return true;
}
