/* Solving one query: choosing a method, and starting again with more detail where the lumping or
 * a symbolic counter proves too coarse. */
#include "model/engine/solution.h"

/* How far a model is explored before it is taken to have too many states for all to be followed,
 * if the question allows paths to be cut. */
enum {
    BOUND_TRIAL_STATES = 250000,
    BOUND_TRIAL_STEPS = 60000000,
    TERMS_TRIAL_FACTOR = 6,
    SWEEP_TRIAL_STEPS = 20000,
    MOST_SPLITS = 10,
};

typedef struct {
    cx_purpose purpose;
    cx_solution *solution;
    cx_solver solver;
    const cx_ref *given; /* the arguments, packed */
    cx_ref *arguments;   /* and lumped */
    cx_counter *counters;
    cx_floors floors;
    uint64_t first_step;
    unsigned splits;
    bool chooses_rules, chooses_groups; /* or else it keeps to those of the query that called it */
    bool is_trial; /* a sweep with every counter in the state, in case the query is small */
} attempt;

static bool
is_call(const attempt *a)
{
    return a->purpose == CX_FOR_SUMMARY || a->purpose == CX_FOR_SHORTCUT;
}

static cx_status
finish_pmf(attempt *a)
{
    cx_pmf *pmf = &a->solution->pmf;
    cx_heap *heap = a->solver.heap;
    cx_status status = CX_OK;
    size_t count = pmf->outcomes.count;
    cx_ref bound;

    pmf->complete = !a->solver.was_cut;
    a->solution->is_cut = a->solver.was_cut;
    if (pmf->complete)
        return is_call(a) ? CX_OK : cx_pmf_sum(pmf->total, pmf, 0, count, 0, heap->ctx);
    /* Beyond the bound, some paths to an outcome may have been cut. */
    if ((bound = cx_make_integer(a->solution->bound, heap)) == CX_NONE)
        return cx_status_of(bound, heap);
    for (int order = 1; count > 0 && order > 0 && status == CX_OK; count -= order > 0)
        status = cx_compare(&order, pmf->outcomes.items[count - 1], bound, heap);
    cx_pmf_truncate(pmf, count, heap->ctx);
    return status;
}

static cx_status
run_sweep(attempt *a)
{
    cx_scales *scales = cx_alloc(1, sizeof *scales, a->solver.heap->ctx);
    cx_status status;

    if (scales == NULL)
        return CX_ELIMIT;
    scales->ctx = a->solver.heap->ctx;
    a->solver.scales = scales;
    a->solver.last_step = a->is_trial ? a->first_step + SWEEP_TRIAL_STEPS : UINT64_MAX;
    status = cx_sweep(&a->solution->pmf, a->arguments, !is_call(a), &a->solver);
    cx_scales_clear(scales);
    cx_free(scales, a->solver.heap->ctx);
    if (status == CX_OK)
        cx_explain("swept forward", &a->solver);
    return status == CX_OK ? finish_pmf(a) : status;
}

static bool
has_symbolic_outcome(const cx_graph *graph)
{
    const cx_dict *outcomes = graph->states + graph->merge_count;

    for (size_t i = 0; i < outcomes->count; i++)
        if ((cx_flags_of(*cx_row(outcomes, i)) & CX_SYMBOLIC) != 0)
            return true;
    return false;
}

static cx_status
weigh_outcomes(cx_graph *graph, const cx_order *order, attempt *a)
{
    cx_heap *heap = a->solver.heap;
    cx_weight *weights;
    cx_status status;

    for (size_t i = 0; i < graph->merge_count; i++)
        cx_dict_clear(graph->states + i, heap);
    if ((weights = cx_alloc(graph->node_count, sizeof *weights, heap->ctx)) == NULL)
        return CX_ELIMIT;
    if ((status = cx_flow(weights, order, graph, NULL, NULL)) == CX_OK)
        status = cx_pmf_fill(&a->solution->pmf, graph->states + graph->merge_count, weights,
                             !is_call(a), &graph->scales, heap);
    cx_weights_free(weights, graph->node_count, heap->ctx);
    return status == CX_OK ? finish_pmf(a) : status;
}

/* Takes over the graph. */
static cx_status
solve_graph(cx_graph *graph, attempt *a)
{
    cx_solver *solver = &a->solver;
    cx_order order;
    cx_status status = cx_order_init(&order, graph, NULL, solver->heap->ctx);

    if (status == CX_OK)
        status = cx_check_ending(graph, &order, solver);
    for (size_t i = 0; solver->census != NULL && i < graph->merge_count && status == CX_OK; i++)
        status = cx_take_census(i, graph->states + i, solver);
    if (status == CX_OK && has_symbolic_outcome(graph)) {
        if ((a->solution->tally = cx_tally_new(graph, &order, solver->heap)) == NULL)
            return cx_status_of(CX_NONE, solver->heap);
        cx_explain(solver->function->cyclic ? "solved as a chain" : "swept forward", solver);
        return CX_OK;
    }
    if (status == CX_OK && (status = weigh_outcomes(graph, &order, a)) == CX_OK)
        cx_explain(solver->was_cut ? "solved as a chain, less the paths that pass the bound"
                                   : "solved as a chain",
                   solver);
    cx_order_clear(&order, solver->heap->ctx);
    cx_graph_free(graph, solver->heap);
    return status;
}

static cx_status
start_cutting(attempt *a)
{
    cx_solver *solver = &a->solver;
    cx_status status = cx_find_floors(&a->floors, solver->function, a->given, solver->heap->ctx);

    if (status != CX_OK || a->floors.flags == NULL)
        return status;
    solver->floors = a->floors.flags;
    solver->counters = NULL;
    solver->states = 0;
    if ((solver->bound = cx_make_integer(a->solution->bound, solver->heap)) != CX_NONE)
        solver->bound = cx_add(solver->bound, cx_small(a->floors.slack), solver->heap);
    return cx_refs_append(&solver->heap->stack, solver->bound, solver->heap);
}

static cx_status
run_graph(attempt *a)
{
    bool may_cut = a->solver.function->cyclic && a->purpose != CX_FOR_ALL_PATHS && !is_call(a);
    bool may_stop = a->solver.function->cyclic && a->purpose == CX_FOR_SHORTCUT;
    uint64_t factor = a->purpose == CX_FOR_BOUND || may_stop ? 1 : TERMS_TRIAL_FACTOR;
    cx_solver *solver = &a->solver;
    const cx_ctx *ctx = solver->heap->ctx;
    cx_status status = CX_OK;
    cx_graph *graph;

    if ((graph = cx_graph_new(a->arguments, solver)) == NULL)
        return cx_status_of(CX_NONE, solver->heap);
    if (may_stop || (may_cut && !a->solution->is_cut))
        status = cx_graph_explore(
            graph, FLINT_MIN(factor * BOUND_TRIAL_STATES, ctx->limits[CX_LIMIT_STATES] / 2),
            ctx->steps + FLINT_MIN(factor * BOUND_TRIAL_STEPS, ctx->limits[CX_LIMIT_STEPS] / 4),
            solver);
    if (status == CX_OK && may_cut && graph->expanded < graph->node_count &&
        (status = start_cutting(a)) == CX_OK && solver->floors != NULL) {
        cx_graph_free(graph, solver->heap);
        if ((graph = cx_graph_new(a->arguments, solver)) == NULL)
            return cx_status_of(CX_NONE, solver->heap);
    }
    if (status == CX_OK && !may_stop)
        status = cx_graph_explore(graph, SIZE_MAX, UINT64_MAX, solver);
    if (status == CX_OK && graph->expanded == graph->node_count)
        return solve_graph(graph, a);
    cx_graph_free(graph, solver->heap);
    return status;
}

static bool
has_symbols(const attempt *a)
{
    for (size_t i = 0; a->counters != NULL && i < a->solver.function->register_count; i++)
        if (a->counters[i].mode != CX_IN_STATE)
            return true;
    return false;
}

static cx_status
run_once(attempt *a, const cx_question *question)
{
    cx_machine *m = question->m;
    const cx_function *function = question->function;
    cx_solver *solver = &a->solver;
    cx_status status;

    *solver = (cx_solver){m, &m->store.heap, function, .pile_base = m->piles.count,
                          .key = a->arguments + function->parameter_count};
    solver->usual = (cx_usual_denominator *)(solver->key + 2 * function->register_count);
    solver->counters = has_symbols(a) && !a->is_trial ? a->counters : NULL;
    a->first_step = solver->heap->ctx->steps;
    if ((status = cx_open_census(solver)) != CX_OK ||
        (status = cx_refs_append(&solver->heap->stack, m->rules, solver->heap)) != CX_OK ||
        (status = cx_refs_append(&solver->heap->stack, m->parts, solver->heap)) != CX_OK)
        return status;
    for (size_t i = 0; i < function->parameter_count; i++) {
        a->arguments[i] = cx_lump_packed(a->given[i], !is_call(a), m);
        if ((status = cx_refs_append(&solver->heap->stack, a->arguments[i], solver->heap)) != CX_OK)
            return status;
    }
    if ((status = cx_push_frame(&solver->base, function, m)) != CX_OK)
        return status;
    return function->cyclic || solver->counters != NULL ? run_graph(a) : run_sweep(a);
}

static bool
refine_groups(attempt *a, cx_machine *m)
{
    cx_heap *heap = &m->store.heap;
    bool splits = heap->need == CX_NEED_SPLIT && ++a->splits <= MOST_SPLITS;

    heap->need = CX_NEED_NOTHING;
    m->parts = splits ? cx_add(m->parts, heap->subject, heap) : CX_UNSET;
    return m->parts != CX_NONE;
}

static bool
refine_rules(const attempt *a, cx_machine *m)
{
    cx_heap *heap = &m->store.heap;
    bool is_all = heap->need == CX_NEED_ALL_FIELDS;

    heap->need = CX_NEED_NOTHING;
    m->rules = is_all
                   ? CX_UNSET
                   : cx_add_rule(m->rules, heap->subject, heap->ctx->steps - a->first_step, heap);
    return m->rules != CX_NONE;
}

/* Grants the request behind a failure, if it is this query's to grant. */
static bool
refine(attempt *a, cx_machine *m)
{
    if (a->solver.gave_up) {
        a->is_trial = false;
        return true;
    }
    switch (m->store.heap.need) {
    case CX_NEED_NOTHING:
        return false;
    case CX_NEED_FIELD:
    case CX_NEED_ALL_FIELDS:
        return a->chooses_rules && refine_rules(a, m);
    case CX_NEED_SPLIT:
    case CX_NEED_ITEMS:
        return a->chooses_groups && refine_groups(a, m);
    default:
        cx_refine_counters(a->counters, &m->store.heap);
        return true;
    }
}

/* Groups pay where single cards leave a pile again and again. */
static bool
draws_in_loop(const cx_function *function)
{
    for (size_t i = 0; i < function->length; i++)
        if (function->code[i].opcode == CX_OP_DRAW && function->code[i].repeats)
            return true;
    return false;
}

static cx_status
run_attempts(attempt *a, const cx_question *question)
{
    cx_machine *m = question->m;
    cx_heap *heap = &m->store.heap;
    size_t registers = m->registers.count, piles = m->piles.count, mark = cx_mark(heap);
    cx_ref empty = cx_make_list(NULL, 0, heap);
    cx_status status;

    if (empty == CX_NONE)
        return cx_status_of(CX_NONE, heap);
    a->chooses_rules = !is_call(a) && (cx_flags_of(question->key) & CX_LUMPED) == 0;
    a->chooses_groups = !is_call(a) && (cx_flags_of(question->key) & CX_GROUPED) == 0;
    if (a->chooses_rules)
        m->rules = m->never_lumps ? CX_UNSET : empty;
    if (a->chooses_groups)
        m->parts = m->never_lumps || !draws_in_loop(question->function) ? CX_UNSET : empty;
    do {
        cx_pmf_close(&a->solution->pmf, heap);
        cx_pmf_open(&a->solution->pmf, heap);
        status = run_once(a, question);
        cx_close_census(&a->solver);
        cx_free(a->floors.flags, heap->ctx);
        a->floors.flags = NULL;
        m->registers.count = registers;
        m->piles.count = piles;
        heap->stack.count = mark;
        heap->stack_failed = false;
    } while (status != CX_OK && refine(a, m));
    return status == CX_OK ? CX_OK : cx_status_of(CX_NONE, heap);
}

cx_status
cx_solve_query(cx_purpose purpose, const cx_question *question)
{
    const cx_function *function = question->function;
    cx_machine *m = question->m;
    cx_ctx *ctx = m->store.heap.ctx;
    size_t words =
        function->parameter_count + 2 * function->register_count + 2 * function->merge_count;
    bool counts =
        function->has_counters && purpose != CX_FOR_PLAIN_TERMS && purpose != CX_FOR_SUMMARY;
    unsigned methods = m->methods;
    cx_ref rules = m->rules, parts = m->parts;
    cx_status status = cx_charge(150 + function->frame_size, ctx);
    attempt *a;

    if (status != CX_OK || (status = cx_nest(m)) != CX_OK)
        return status;
    m->queries++;
    m->methods = 0;
    status = CX_ELIMIT;
    if ((a = cx_alloc(1, sizeof *a + words * sizeof(cx_ref), ctx)) != NULL &&
        (!counts ||
         (a->counters = cx_alloc(function->register_count, sizeof(cx_counter), ctx)) != NULL)) {
        a->purpose = purpose;
        a->is_trial = counts && !function->cyclic;
        a->solution = question->solution;
        a->given = cx_items(question->key) + CX_KEY_ARGUMENTS;
        a->arguments = (cx_ref *)(a + 1);
        for (size_t i = 0; counts && i < function->register_count; i++)
            a->counters[i].mode = function->registers[i].counter ? CX_FREE : CX_IN_STATE;
        status = run_attempts(a, question);
        cx_free(a->counters, ctx);
    }
    cx_free(a, ctx);
    m->methods |= function->node->random ? CX_METHOD_DRAWS : 0;
    question->solution->methods = m->methods;
    m->methods |= methods;
    m->rules = rules;
    m->parts = parts;
    m->queries--;
    m->nesting--;
    return status;
}
