/* Choosing the method that answers a query. The methods are listed at the end. No one can tell
 * beforehand whether a model's states have an end, so they take turns, with an allowance of work
 * that grows from round to round. */
#include "model/explore/reduce/control.h"
#include "model/explore/rival.h"
#include "model/query/endless.h"
#include "model/query/ranges.h"

enum {
    FIRST_ALLOWANCE = 400000, /* steps */
    GROWTH = 4,
    SYMBOLS_SHARE = 12, /* of the allowance */
    SWEEP_TRIAL_STEPS = 20000,
    WIDE_LAW = 48, /* words */

    /* How far a model is explored before paths are cut, or a shortcut is dropped: */
    BOUND_TRIAL_STATES = 250000,
    BOUND_TRIAL_STEPS = 60000000,
    TERMS_TRIAL_FACTOR = 6,
};

typedef struct {
    cx_purpose purpose;
    const cx_inquiry *inquiry;
    cx_solution *solution;
    bool is_small; /* no sweep has given up yet */
    bool tries_symbols;
    const cx_node *circle; /* a call that recurs with the same arguments */
    uint64_t first_step, allowance;

    /* Of the present attempt: */
    cx_solver *solver;
    const cx_ref *arguments;
    cx_graph *graph; /* as far as it has been explored */
    uint64_t attempt_step;
    cx_refs thresholds;
    cx_control control;
    bool has_tried_exchange, has_tried_cutting;
    const char *method; /* that is at work */
    bool is_done;
} plan;

bool
cx_forgive(cx_status status, cx_machine *m)
{
    if (!cx_overlook(status, m))
        return false;
    cx_cache_of(m)->circle = NULL;
    return true;
}

static bool
is_call(const plan *p)
{
    return p->purpose == CX_FOR_SUMMARY || p->purpose == CX_FOR_SHORTCUT;
}

static cx_status
finish_pmf(bool was_cut, plan *p)
{
    cx_pmf *pmf = &p->solution->pmf;
    cx_heap *heap = p->solver->heap;
    cx_status status = CX_OK;
    size_t count = pmf->outcomes.count;
    cx_ref bound;

    pmf->complete = !was_cut;
    p->solution->is_cut = was_cut;
    if (pmf->complete)
        return is_call(p) ? CX_OK : cx_pmf_sum(pmf->total, pmf, 0, count, 0, heap->ctx);
    /* Beyond the bound, some paths to an outcome may have been cut. */
    if ((bound = cx_make_integer(p->solution->bound, heap)) == CX_NONE)
        return cx_status_of(bound, heap);
    for (int order = 1; count > 0 && order > 0 && status == CX_OK; count -= order > 0)
        status = cx_compare(&order, pmf->outcomes.items[count - 1], bound, heap);
    cx_pmf_truncate(pmf, count, heap->ctx);
    return status;
}

static cx_status
weigh_outcomes(cx_graph *graph, const cx_order *order, plan *p)
{
    cx_heap *heap = p->solver->heap;
    cx_weight *weights;
    cx_status status;

    for (size_t i = 0; i < graph->merge_count; i++)
        cx_dict_clear(graph->states + i, heap);
    if ((weights = cx_alloc(graph->node_count, sizeof *weights, heap->ctx)) == NULL)
        return CX_ELIMIT;
    if ((status = cx_flow(weights, order, graph, NULL, NULL)) == CX_OK)
        status = cx_pmf_fill(&p->solution->pmf, graph->states + graph->merge_count, weights,
                             !is_call(p), &graph->scales, heap);
    cx_weights_free(weights, graph->node_count, heap->ctx);
    return status == CX_OK ? finish_pmf(graph->was_cut, p) : status;
}

static cx_status
solve_graph(plan *p)
{
    cx_solver *solver = p->solver;
    cx_graph *graph = p->graph;
    cx_order order;
    cx_status status = cx_order_init(&order, graph, NULL, solver->heap->ctx);

    p->is_done = true;
    if (status == CX_OK)
        status = cx_check_ending(graph, &order, solver);
    if (status == CX_OK)
        status = cx_graph_census(graph, solver);
    if (status == CX_OK && cx_has_symbolic_outcome(graph)) {
        p->graph = NULL;
        p->solution->reward = cx_reward_new(graph, &order, false, solver->heap);
        return p->solution->reward == NULL ? cx_status_of(CX_NONE, solver->heap) : CX_OK;
    }
    if (status == CX_OK)
        status = weigh_outcomes(graph, &order, p);
    cx_order_clear(&order, solver->heap->ctx);
    return status;
}

static bool
may_cut(const plan *p)
{
    return p->solver->function->cyclic && p->purpose != CX_FOR_ALL_PATHS && !is_call(p) &&
           !p->has_tried_cutting;
}

static bool
may_stop(const plan *p)
{
    return p->solver->function->cyclic && p->purpose == CX_FOR_SHORTCUT;
}

/* The states and the last step of the trial that comes before cutting or stopping. */
static size_t
find_trial(uint64_t *last_step, const plan *p)
{
    uint64_t factor = p->purpose == CX_FOR_BOUND || may_stop(p) ? 1 : TERMS_TRIAL_FACTOR;
    const cx_ctx *ctx = p->solver->heap->ctx;

    *last_step =
        p->attempt_step + FLINT_MIN(factor * BOUND_TRIAL_STEPS, ctx->limits[CX_LIMIT_STEPS] / 4);
    return FLINT_MIN(factor * BOUND_TRIAL_STATES, ctx->limits[CX_LIMIT_STATES] / 2);
}

static bool
has_had_trial(const plan *p)
{
    uint64_t last_step;
    size_t states = find_trial(&last_step, p);

    return p->solution->is_infinite || (p->solution->is_cut && may_cut(p)) ||
           (p->graph != NULL &&
            (p->graph->node_count >= states || p->solver->heap->ctx->steps >= last_step));
}

static cx_status
drop_graph(cx_status status, plan *p)
{
    cx_graph_free(p->graph, p->solver->heap);
    p->graph = NULL;
    return status;
}

/* Solves the graph, if it is whole before it has these many states, and by this step. */
static cx_status
explore(const cx_graph_hooks *hooks, size_t states, uint64_t last_step, plan *p)
{
    cx_solver *solver = p->solver;
    cx_status status;

    if (p->graph == NULL && (p->graph = cx_graph_new(p->arguments, hooks, solver)) == NULL)
        return cx_status_of(CX_NONE, solver->heap);
    status = cx_graph_explore(p->graph, states, last_step, solver);
    return status == CX_OK && p->graph->expanded == p->graph->node_count ? solve_graph(p) : status;
}

static bool
may_use_symbols(const plan *p)
{
    return p->tries_symbols;
}

static cx_status
use_symbols(plan *p)
{
    cx_solution *solution = p->solution;
    cx_endless_report report = {.is_infinite = solution->is_infinite};
    cx_ctx *ctx = p->solver->heap->ctx;
    bool is_own = p->inquiry->goal == NULL;
    cx_query_goal terms, *goal = is_own ? &terms : p->inquiry->goal;
    cx_status status;

    cx_open_goal(&terms, CX_SEEKS_TERMS);
    goal->may_be_cut = may_cut(p);
    status = cx_solve_endless(&report, goal, p->allowance / SYMBOLS_SHARE, p->inquiry);
    cx_close_goal(&terms);
    solution->is_infinite = report.is_infinite;
    solution->has_short_tail = solution->has_short_tail || report.has_short_tail;
    p->tries_symbols =
        report.needs_more_steps && p->allowance / SYMBOLS_SHARE < ctx->limits[CX_LIMIT_STEPS];
    p->allowance = FLINT_MIN(GROWTH * p->allowance, UINT64_MAX / GROWTH / GROWTH);
    if ((p->is_done = report.is_solved)) {
        solution->spent += is_own || report.is_infinite ? 0 : ctx->steps - p->first_step;
        cx_reset_census(p->solver);
        p->solver->states = report.states;
        p->solver->counters = NULL;
        p->method = "solved with symbols";
    }
    return status;
}

/* A sweep cannot wait its turn, so symbols get theirs at a call that has many outcomes, unless
 * those are hands. */
static cx_status
summarise_in_sweep(cx_ref *law, const cx_instruction *at, cx_solver *solver)
{
    plan *p = solver->method;
    cx_status status = cx_find_summary(law, at, solver);

    if (status != CX_OK || *law == CX_UNSET || cx_length(*law) < WIDE_LAW || !p->tries_symbols ||
        cx_is_bag(cx_items(*law)[1]) || solver != p->solver ||
        solver->heap->ctx->steps - p->first_step < p->allowance)
        return status;
    status = use_symbols(p);
    return status == CX_OK && p->is_done ? cx_fail(solver->heap->ctx, CX_EUNSOLVED, "solved")
                                         : status;
}

static bool
may_exchange(const plan *p)
{
    return !is_call(p) && !p->has_tried_exchange &&
           (p->solver->m->store.without & CX_SAVING_EXCHANGE) == 0 &&
           cx_draws_singly(p->solver->function);
}

static cx_status
exchange(plan *p)
{
    cx_status status =
        cx_sweep_by_exchange(&p->is_done, &p->solution->pmf, p->arguments, p->solver);

    p->has_tried_exchange = true;
    return p->is_done ? finish_pmf(false, p) : status;
}

/* Counters go into the state while that stays cheap, since a sweep needs no graph. */
static bool
may_sweep(const plan *p)
{
    return !p->solver->function->cyclic && !p->solution->is_infinite &&
           (p->solver->counters == NULL || p->is_small);
}

static cx_status
sweep(plan *p)
{
    cx_solver *solver = p->solver;
    cx_ctx *ctx = solver->heap->ctx;
    cx_scales *scales = cx_alloc(1, sizeof *scales, ctx);
    cx_status status;

    if (scales == NULL)
        return CX_ELIMIT;
    scales->ctx = ctx;
    solver->scales = scales;
    solver->summarise = summarise_in_sweep;
    if (solver->counters != NULL)
        solver->last_step = ctx->steps + SWEEP_TRIAL_STEPS;
    solver->counters = NULL;
    status = cx_sweep(&p->solution->pmf, p->arguments, !is_call(p), solver);
    cx_scales_clear(scales);
    cx_free(scales, ctx);
    p->is_small = p->is_small && !solver->gave_up;
    if (p->is_done && cx_forgive(status, solver->m))
        return CX_OK;
    p->is_done = status == CX_OK;
    return status == CX_OK ? finish_pmf(false, p) : status;
}

static bool
may_chain(const plan *p)
{
    return !p->solution->is_infinite && !((may_cut(p) || may_stop(p)) && has_had_trial(p));
}

static cx_status
chain(plan *p)
{
    const cx_ctx *ctx = p->solver->heap->ctx;
    uint64_t last_step = UINT64_MAX;
    size_t states = may_cut(p) || may_stop(p) ? find_trial(&last_step, p) : SIZE_MAX;
    cx_status status;

    if (p->tries_symbols) {
        last_step = FLINT_MIN(last_step, p->first_step + p->allowance);
        if (p->allowance == FIRST_ALLOWANCE)
            states = FLINT_MIN(states, ctx->limits[CX_LIMIT_STATES] / 2);
    }
    status = explore(NULL, states, last_step, p);
    return status == CX_OK && !p->is_done && may_cut(p) && has_had_trial(p)
               ? cx_look_last(p->solver)
               : status;
}

static cx_status
cuts(bool *res, size_t merge, const cx_ref *key, cx_solver *solver)
{
    return cx_passes_threshold(res, merge, key, &((plan *)solver->method)->thresholds, solver);
}

static bool
must_cut(const plan *p)
{
    return may_cut(p) && p->circle == NULL && has_had_trial(p);
}

static cx_status
cut_chain(plan *p)
{
    static const cx_graph_hooks hooks = {.cuts = cuts};
    cx_solver *solver = p->solver;
    cx_ref bound = cx_make_integer(p->solution->bound, solver->heap);
    cx_status status = cx_refs_append(&solver->heap->stack, bound, solver->heap);

    if (status == CX_OK)
        status = cx_find_thresholds(&p->thresholds, bound, p->inquiry);
    p->has_tried_cutting = true;
    /* Now it matters whether play ends. */
    p->tries_symbols = p->tries_symbols || p->solution->is_infinite;
    if (status != CX_OK || p->thresholds.count == 0)
        return status;
    solver->counters = NULL;
    solver->control = NULL;
    solver->states = 0;
    drop_graph(CX_OK, p);
    return explore(&hooks, SIZE_MAX, UINT64_MAX, p);
}

static bool
must_stop(const plan *p)
{
    return may_stop(p) && has_had_trial(p);
}

static cx_status
stop(plan *p)
{
    p->is_done = true;
    return CX_OK;
}

static bool
must_refuse(const plan *p)
{
    return p->solution->is_infinite && !p->tries_symbols;
}

static cx_status
refuse(plan *p)
{
    cx_ctx *ctx = p->solver->heap->ctx;

    if (p->circle == NULL)
        return cx_fail(ctx, CX_EUNSOLVED,
                       "this model has infinitely many states, and no exact method fits it; the "
                       "answer may not be a fraction");
    cx_set_error(ctx, CX_EUNSOLVED,
                 "'%s' calls itself with the same arguments, and no exact method fits this "
                 "question; the answer may not be a fraction",
                 p->circle->definition->name);
    cx_locate(p->circle, p->solver->m);
    return CX_EUNSOLVED;
}

static const struct {
    const char *name;
    bool (*applies)(const plan *p);
    cx_status (*run)(plan *p);
} methods[] = {
    {"swept without the pile, since the order of the cards cannot matter", may_exchange, exchange},
    {"swept forward", may_sweep, sweep},
    {"solved as a chain", may_chain, chain},
    {"tried with symbols", may_use_symbols, use_symbols},
    {"solved as a chain, less the paths that pass the bound", must_cut, cut_chain},
    {"left to its caller", must_stop, stop},
    {"with no end", must_refuse, refuse},
};

/* Only symbols can follow a call that meets its own arguments again. */
static cx_status
notice_circle(cx_status status, plan *p)
{
    cx_machine *m = p->solver->m;

    if (status != CX_EUNSOLVED || is_call(p) || cx_cache_of(m)->circle == NULL)
        return status;
    p->circle = cx_cache_of(m)->circle;
    p->solution->is_infinite = true;
    p->tries_symbols = p->purpose != CX_FOR_BOUND || p->inquiry->goal != NULL;
    return cx_forgive(status, m) ? drop_graph(CX_OK, p) : status;
}

/* The method starts again once its states can be simplified. */
static cx_status
run_method(cx_status (*run)(plan *p), plan *p)
{
    cx_solver *solver = p->solver;
    cx_machine *m = solver->m;
    size_t registers = m->registers.count, opening = m->opening;
    cx_status status = run(p);

    if (p->control.stage == CX_JUST_READY && cx_forgive(status, m)) {
        p->control.stage = CX_READY;
        p->attempt_step = solver->heap->ctx->steps;
        m->registers.count = registers;
        m->opening = opening;
        cx_reset_census(solver);
        drop_graph(CX_OK, p);
        status = run(p);
    }
    m->registers.count = registers;
    return status;
}

static cx_status
attempt(const cx_ref *arguments, cx_solver *solver, void *data)
{
    plan *p = data;
    cx_status status = CX_OK;

    cx_pmf_close(&p->solution->pmf, solver->heap);
    cx_pmf_open(&p->solution->pmf, solver->heap);
    cx_refs_open(&p->thresholds, solver->heap);
    p->solver = solver;
    p->arguments = arguments;
    p->attempt_step = solver->heap->ctx->steps;
    p->is_done = p->has_tried_exchange = p->has_tried_cutting = false;
    if (!is_call(p))
        cx_open_control(&p->control, arguments, solver);
    for (size_t i = 0; status == CX_OK && !p->is_done; i = (i + 1) % CX_COUNT(methods)) {
        if (!methods[i].applies(p))
            continue;
        p->method =
            solver->function->cyclic || methods[i].run != chain ? methods[i].name : "swept forward";
        solver->method = p;
        status = notice_circle(run_method(methods[i].run, p), p);
    }
    if (status == CX_OK)
        cx_explain(p->method, solver);
    else if (solver->heap->need == CX_NEED_NOTHING && solver->m->rival->law == CX_NONE)
        cx_take_last_census(p->graph, solver);
    cx_refs_close(&p->thresholds, solver->heap);
    cx_close_control(&p->control, solver->heap);
    solver->control = NULL;
    return drop_graph(status, p);
}

cx_status
cx_search_with_counters(cx_search *search, cx_machine *m)
{
    const cx_function *function = search->function;
    cx_ctx *ctx = m->store.heap.ctx;
    cx_status status;

    if (!function->has_counters)
        return cx_run_search(search, m);
    if ((search->counters = cx_alloc(function->register_count, sizeof(cx_counter), ctx)) == NULL)
        return CX_ELIMIT;
    for (size_t i = 0; i < function->register_count; i++)
        search->counters[i].mode = function->registers[i].counter ? CX_FREE : CX_IN_STATE;
    status = cx_run_search(search, m);
    cx_free(search->counters, ctx);
    search->counters = NULL;
    return status;
}

/* The diagrams race with whichever method is at work. */
static CX_OWN_FRAME cx_status
adopt_law(const cx_search *search, cx_solution *solution, cx_heap *heap)
{
    cx_pmf *pmf = &solution->pmf;
    cx_status status;

    cx_pmf_close(pmf, heap);
    cx_pmf_open(pmf, heap);
    pmf->complete = solution->is_from_diagrams = true;
    solution->is_cut = false;
    solution->has_only_moments = search->task.has_only_moments;
    status = cx_pmf_from_list(pmf, search->law, !search->is_call, heap);
    return status == CX_OK ? cx_pmf_sum(pmf->total, pmf, 0, pmf->outcomes.count, 0, heap->ctx)
                           : status;
}

static cx_status
run_plan(cx_search *search, plan *p)
{
    const cx_inquiry *inquiry = p->inquiry;
    cx_purpose purpose = p->purpose;
    cx_status status;

    search->is_call = is_call(p);
    search->task.function = search->function;
    search->task.arguments = search->arguments;
    search->task.wants_moments = inquiry->goal != NULL && inquiry->goal->kind <= CX_SEEKS_VARIANCE;
    search->task.summarise = cx_summarise_call;
    p->tries_symbols =
        inquiry->goal != NULL || purpose == CX_FOR_TERMS || purpose == CX_FOR_PLAIN_TERMS;
    /* The law serves every goal, so it is sought for as long as the goals so far have taken. */
    p->allowance = FLINT_MAX(FIRST_ALLOWANCE, p->solution->spent);
    p->solution->is_infinite = p->solution->has_short_tail = false;
    status = purpose == CX_FOR_PLAIN_TERMS || purpose == CX_FOR_SUMMARY
                 ? cx_run_search(search, inquiry->m)
                 : cx_search_with_counters(search, inquiry->m);
    p->solution->methods = search->methods;
    return status == CX_OK && search->law != CX_NONE
               ? adopt_law(search, p->solution, &inquiry->m->store.heap)
               : status;
}

/* Queries nest deeply, so these stay off the stack. */
cx_status
cx_solve_query(cx_purpose purpose, const cx_inquiry *inquiry)
{
    cx_ctx *ctx = inquiry->m->store.heap.ctx;
    struct {
        plan plan;
        cx_search search;
    } *work = cx_alloc(1, sizeof *work, ctx);
    cx_status status;

    if (work == NULL)
        return CX_ELIMIT;
    work->plan =
        (plan){purpose, inquiry, inquiry->solution, .is_small = true, .first_step = ctx->steps};
    work->search = cx_search_for(inquiry, attempt, &work->plan);
    status = run_plan(&work->search, &work->plan);
    cx_free(work, ctx);
    return status;
}
