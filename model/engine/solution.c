/* Remembering solutions, and extending them as far as each query needs. */
#include "model/engine/solution.h"

enum { FIRST_BOUND = 16 };

cx_solution *
cx_solution_new(cx_heap *heap)
{
    cx_solution *solution = cx_alloc(1, sizeof *solution, heap->ctx);

    if (solution == NULL)
        return NULL;
    cx_pmf_open(&solution->pmf, heap);
    fmpz_init_set_ui(solution->bound, FIRST_BOUND);
    fmpq_init(solution->mean);
    fmpq_init(solution->variance);
    return solution;
}

static void
drop_tally(cx_solution *solution, cx_heap *heap)
{
    cx_tally_free(solution->tally, heap);
    solution->tally = NULL;
}

void
cx_solution_free(cx_solution *solution, cx_heap *heap)
{
    drop_tally(solution, heap);
    cx_pmf_close(&solution->pmf, heap);
    fmpz_clear(solution->bound);
    fmpq_clear(solution->mean);
    fmpq_clear(solution->variance);
    cx_free(solution, heap->ctx);
}

void
cx_forget_solutions(cx_machine *m)
{
    for (size_t i = 0; i < m->solution_count; i++)
        cx_solution_free(m->solutions[i], &m->store.heap);
    for (size_t i = 0; i < CX_KEPT_TALLIES; i++)
        m->tallies[i] = NULL;
    cx_free(m->solutions, m->store.heap.ctx);
    cx_dict_clear(&m->solved, &m->store.heap);
    m->solutions = NULL;
    m->solution_count = m->solution_capacity = 0;
}

cx_status
cx_find_row(size_t *row, cx_question *question, cx_ref rules, const cx_ref *arguments)
{
    cx_heap *heap = &question->m->store.heap;
    size_t mark = cx_mark(heap);

    cx_push(question->function->shape, heap);
    cx_push(rules, heap);
    for (size_t i = 0; i < question->function->parameter_count; i++)
        cx_push(arguments[i], heap);
    if ((question->key = cx_pop_object(CX_KIND_LIST, mark, heap)) == CX_NONE)
        return cx_status_of(CX_NONE, heap);
    if ((cx_flags_of(question->key) & CX_SYMBOLIC) != 0)
        return cx_status_of(cx_request_detail(question->key, heap), heap);
    return cx_dict_add(row, &question->m->solved, &question->key, heap);
}

cx_status
cx_ask(cx_question *question, const cx_function *function, const cx_ref *arguments, cx_machine *m)
{
    cx_ctx *ctx = m->store.heap.ctx;
    cx_solution *solution;
    cx_status status;
    size_t row = 0;

    *question = (cx_question){.m = m, .function = function};
    if ((status = cx_find_row(&row, question, CX_UNSET, arguments)) != CX_OK)
        return status;
    if (cx_row(&m->solved, row)[1] == CX_NONE) {
        if (cx_grow(&m->solutions, &m->solution_capacity, m->solution_count + 1,
                    sizeof(cx_solution *), ctx) != CX_OK ||
            (solution = cx_solution_new(&m->store.heap)) == NULL)
            return CX_ELIMIT;
        cx_row(&m->solved, row)[1] = cx_small((int64_t)m->solution_count);
        m->solutions[m->solution_count++] = solution;
    }
    solution = question->solution = m->solutions[cx_small_value(cx_row(&m->solved, row)[1])];
    if (solution->is_open)
        return cx_fail(ctx, CX_EUNSOLVED,
                       "this query needs its own answer: it recurs with the same arguments");
    if (solution->tally != NULL)
        solution->tally->graph->scales.ctx = ctx;
    m->methods |= solution->methods;
    return CX_OK;
}

static cx_status
check_total(const fmpq_t total, cx_ctx *ctx)
{
    return fmpq_is_zero(total)
               ? cx_fail(ctx, CX_EDOMAIN, "no path passes 'observe': the condition is impossible")
               : CX_OK;
}

/* After a failure nothing half listed may remain. */
static cx_status
settle(cx_status status, const cx_question *question)
{
    cx_solution *solution = question->solution;
    cx_heap *heap = &question->m->store.heap;

    if (status == CX_OK && solution->pmf.complete)
        status = check_total(solution->pmf.total, heap->ctx);
    if (status != CX_OK || solution->pmf.complete)
        drop_tally(solution, heap);
    if (status != CX_OK) {
        cx_pmf_close(&solution->pmf, heap);
        cx_pmf_open(&solution->pmf, heap);
        solution->is_cut = false;
    }
    return status;
}

static cx_status
solve(cx_purpose purpose, const cx_question *question)
{
    cx_solution *solution = question->solution;
    cx_machine *m = question->m;
    cx_status status;

    drop_tally(solution, &m->store.heap);
    solution->is_open = true;
    status = cx_solve_query(purpose, question);
    solution->is_open = false;
    if (solution->tally != NULL) {
        cx_solution **oldest = m->tallies + m->next_tally++ % CX_KEPT_TALLIES;

        if (*oldest != NULL && *oldest != solution)
            drop_tally(*oldest, &m->store.heap);
        *oldest = solution;
        solution->is_cut = false;
    }
    return settle(status, question);
}

cx_status
cx_follow_all_paths(const cx_question *question)
{
    const cx_solution *solution = question->solution;

    return solution->pmf.complete || solution->tally != NULL ? CX_OK
                                                             : solve(CX_FOR_ALL_PATHS, question);
}

static cx_status
sum_powers(fmpq *sums, unsigned count, const cx_question *question)
{
    const cx_pmf *pmf = &question->solution->pmf;
    cx_ctx *ctx = question->m->store.heap.ctx;
    cx_status status = CX_OK;

    if (!pmf->complete)
        return cx_tally_moments(sums, count, question->solution->tally);
    if (!cx_is_number(pmf->outcomes.items[0]))
        return cx_fail(ctx, CX_EDOMAIN, "a mean or a variance needs a number, not %s%s",
                       cx_type_name(pmf->outcomes.items[0]),
                       cx_is_boolean(pmf->outcomes.items[0]) ? "; P gives a condition's probability"
                                                             : "");
    fmpq_set(sums, pmf->total);
    for (unsigned k = 1; k <= count && status == CX_OK; k++)
        status = cx_pmf_sum(sums + k, pmf, 0, pmf->outcomes.count, k, ctx);
    return status;
}

cx_status
cx_find_moments(unsigned count, const cx_question *question)
{
    cx_solution *solution = question->solution;
    cx_ctx *ctx = question->m->store.heap.ctx;
    fmpq sums[3] = {{0, 1}, {0, 1}, {0, 1}};
    cx_status status;

    if (solution->moment_count >= count)
        return CX_OK;
    if ((status = cx_follow_all_paths(question)) == CX_OK &&
        (status = sum_powers(sums, count, question)) == CX_OK &&
        (status = check_total(sums, ctx)) == CX_OK) {
        fmpq_div(solution->mean, sums + 1, sums);
        solution->moment_count = count;
    }
    if (status == CX_OK && count == 2) {
        fmpq_div(solution->variance, sums + 2, sums);
        fmpq_submul(solution->variance, solution->mean, solution->mean);
    }
    for (size_t i = 0; i < CX_COUNT(sums); i++)
        fmpq_clear(sums + i);
    return status;
}

static cx_status
start_listing(const cx_question *question)
{
    cx_solution *solution = question->solution;
    cx_heap *heap = &question->m->store.heap;
    cx_status status;

    if (solution->tally == NULL || solution->tally->listing != NULL)
        return CX_OK;
    if ((status = cx_listing_start(&solution->pmf, solution->tally, heap)) == CX_OK)
        status = check_total(solution->pmf.total, heap->ctx);
    solution->is_unlistable = status == CX_OK && solution->tally->listing == NULL;
    return settle(status, question);
}

static cx_status
advance(const cx_question *question)
{
    cx_solution *solution = question->solution;

    return settle(cx_listing_advance(&solution->pmf, solution->tally, &question->m->store.heap),
                  question);
}

static cx_status
reaches(bool *res, cx_ref outcome, const cx_question *question)
{
    const cx_solution *solution = question->solution;
    const cx_refs *outcomes = &solution->pmf.outcomes;
    cx_status status = CX_OK;
    int order = 1;
    fmpq spare;

    if (solution->is_cut && cx_is_number(outcome))
        order = fmpq_cmp_fmpz(cx_number_of(outcome, &spare), solution->bound);
    else if (!solution->pmf.complete && outcomes->count > 0)
        status = solution->pmf.descending
                     ? cx_compare(&order, outcomes->items[outcomes->count - 1], outcome,
                                  &question->m->store.heap)
                     : cx_compare(&order, outcome, outcomes->items[outcomes->count - 1],
                                  &question->m->store.heap);
    *res = solution->pmf.complete || order <= 0;
    return status;
}

/* Doubling the bound keeps a series of questions from solving the model for each. */
static void
raise_bound(cx_solution *solution, cx_ref outcome)
{
    fmpq spare;
    const fmpq *number = cx_number_of(outcome, &spare);

    if (solution->is_cut)
        fmpz_mul_2exp(solution->bound, solution->bound, 1);
    if (!solution->is_cut || fmpq_cmp_fmpz(number, solution->bound) > 0)
        fmpz_cdiv_q(solution->bound, &number->num, &number->den);
    if (fmpz_sgn(solution->bound) <= 0)
        fmpz_one(solution->bound);
}

cx_status
cx_list_through(cx_ref outcome, const cx_question *question)
{
    cx_solution *solution = question->solution;
    bool is_number = cx_is_number(outcome), reached = false;
    cx_status status;

    while ((status = reaches(&reached, outcome, question)) == CX_OK && !reached &&
           !solution->is_unlistable) {
        if (solution->tally != NULL) {
            status = solution->tally->listing == NULL ? start_listing(question) : advance(question);
        } else if (solution->is_cut && !is_number) {
            status = cx_fail(question->m->store.heap.ctx, CX_EDOMAIN,
                             "cannot compare a number with %s", cx_type_name(outcome));
        } else {
            if (is_number)
                raise_bound(solution, outcome);
            status = solve(CX_FOR_BOUND, question);
        }
        if (status != CX_OK)
            break;
    }
    return status;
}

cx_status
cx_list_more(const cx_question *question)
{
    cx_solution *solution = question->solution;
    cx_status status;

    if (solution->pmf.complete)
        return CX_OK;
    if (solution->tally != NULL && !solution->is_unlistable)
        return solution->tally->listing == NULL ? start_listing(question) : advance(question);
    if (solution->is_cut)
        fmpz_mul_2exp(solution->bound, solution->bound, 1);
    status = solve(solution->is_unlistable ? CX_FOR_PLAIN_TERMS : CX_FOR_TERMS, question);
    return status == CX_OK ? start_listing(question) : status;
}

bool
cx_is_endless(const cx_solution *solution)
{
    if (solution->pmf.complete)
        return false;
    return solution->is_cut || (solution->tally != NULL && solution->tally->listing != NULL &&
                                cx_listing_is_infinite(solution->tally));
}
