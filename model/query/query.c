/* Answering each kind of query. */
#include "model/query/choices.h"

static const cx_function *
function_of(const cx_query *query, cx_machine *m)
{
    cx_dict *functions = &cx_cache_of(m)->functions;
    cx_ref key = cx_handle(query), address;
    const cx_ref *found = cx_dict_find(functions, &key);
    const cx_function *function;

    if (found != NULL)
        return cx_address_of(*found);
    if ((function = cx_compile_query(query->node, query->definition, &m->store)) == NULL)
        return NULL;
    address = cx_handle(function);
    return cx_dict_set(functions, &key, &address, &m->store.heap) == CX_OK ? function : NULL;
}

/* The query's variables, packed just above the registers. */
static const cx_ref *
pack_arguments(const cx_query *query, const int *reads, size_t base, cx_machine *m)
{
    cx_ref *words;

    if (cx_refs_reserve(&m->registers, query->variable_count + 1, &m->store.heap) != CX_OK)
        return NULL;
    words = m->registers.items + m->registers.count;
    cx_pack(words, m->registers.items + base, reads, query->variable_count, m);
    return words;
}

static cx_status
ask(cx_inquiry *inquiry, const cx_query *query, const int *reads, size_t base, cx_machine *m)
{
    const cx_function *function = function_of(query, m);
    const cx_ref *words = function == NULL ? NULL : pack_arguments(query, reads, base, m);

    return words == NULL ? cx_status_of(CX_NONE, &m->store.heap)
                         : cx_ask(inquiry, function, words, m);
}

/* The number of terms that come before this outcome in the listing, and whether it is listed. */
static cx_status
locate(size_t *before, bool *listed, cx_ref outcome, const cx_pmf *pmf, cx_heap *heap)
{
    size_t high = pmf->outcomes.count;

    *before = 0;
    *listed = false;
    while (*before < high) {
        size_t middle = (*before + high) / 2;
        int order;
        cx_status status = cx_compare(&order, pmf->outcomes.items[middle], outcome, heap);

        if (status != CX_OK)
            return status;
        *listed = *listed || order == 0;
        if (pmf->descending ? order > 0 : order < 0)
            *before = middle + 1;
        else
            high = middle;
    }
    return CX_OK;
}

/* The terms beyond an outcome may be infinitely many, so their mass is a complement. */
static cx_ref
probability(unsigned relation, cx_ref outcome, const cx_pmf *pmf, cx_heap *heap)
{
    bool complement = (relation & (pmf->descending ? CX_LESS : CX_GREATER)) != 0, listed;
    cx_ref result = CX_NONE;
    size_t before;
    fmpq_t mass;

    if (locate(&before, &listed, outcome, pmf, heap) != CX_OK)
        return CX_NONE;
    relation ^= complement ? CX_ANY_RELATION : 0;
    fmpq_init(mass);
    if (cx_pmf_sum(mass, pmf, (relation & ~(unsigned)CX_EQUAL) != 0 ? 0 : before,
                   before + (listed && (relation & CX_EQUAL) != 0), 0, heap->ctx) == CX_OK) {
        if (complement)
            fmpq_sub(mass, pmf->total, mass);
        fmpq_div(mass, mass, pmf->total);
        result = cx_make_number(mass, heap);
    }
    fmpq_clear(mass);
    return result;
}

cx_ref
cx_answer_condition(const cx_inquiry *inquiry)
{
    const cx_solution *solution = inquiry->solution;
    cx_heap *heap = &inquiry->m->store.heap;
    cx_ref first;

    if (cx_list_more(inquiry) != CX_OK)
        return CX_NONE;
    first = solution->pmf.complete ? solution->pmf.outcomes.items[0] : cx_small(0);
    if (!cx_is_boolean(first))
        return cx_refuse(heap, "P needs a condition, not %s", cx_type_name(first));
    return probability(CX_EQUAL, CX_TRUE, &solution->pmf, heap);
}

/* A path that is cut cannot end at k or below. But it may never end, so it does not count above. */
static cx_ref
compare_by_law(unsigned relation, cx_ref outcome, cx_inquiry *inquiry)
{
    const cx_solution *solution = inquiry->solution;
    cx_heap *heap = &inquiry->m->store.heap;
    cx_ref result = CX_NONE;
    cx_status status;
    cx_query_goal goal;

    cx_open_goal(&goal, CX_SEEKS_COMPARISON);
    goal.relation = relation;
    goal.operand = outcome;
    inquiry->goal = &goal;
    status = (relation & CX_GREATER) != 0 ? cx_follow_all_paths(inquiry) : CX_OK;
    if (status == CX_ELIMIT && inquiry->m->blamed && inquiry->m->blames_growth &&
        inquiry->m->queries == 0)
        cx_set_error(heap->ctx, status, "%s. P(x <= k) and P(x == k) may still have an answer",
                     cx_ctx_error(heap->ctx));
    if (status == CX_OK && (goal.is_met || cx_list_through(outcome, inquiry) == CX_OK)) {
        if (goal.is_met) {
            fmpq_div(goal.sums + 1, goal.sums + 1, goal.sums);
            result = cx_make_number(goal.sums + 1, heap);
        } else {
            result = !solution->is_unlistable || solution->pmf.complete
                         ? probability(relation, outcome, &solution->pmf, heap)
                         : CX_DECLINED;
        }
    }
    inquiry->goal = NULL;
    cx_close_goal(&goal);
    return result;
}

/* Where the law of x cannot be listed, x <= k as a whole may still have finitely many states. */
static CX_OWN_FRAME cx_ref
answer_comparison(const cx_instruction *at, size_t base, cx_inquiry *inquiry)
{
    cx_machine *m = inquiry->m;
    cx_ref result = compare_by_law(at->option, (m->registers.items + base)[at->b], inquiry);

    if (result != CX_DECLINED)
        return result;
    if (ask(inquiry, at->query->whole, at->reads + 1 + at->query->variable_count, base, m) != CX_OK)
        return CX_NONE;
    return cx_answer_condition(inquiry);
}

/* Going down, the answer is the first outcome whose mass and all above exceed 1 - q. */
static cx_status
find_quantile(size_t *res, const fmpq_t share, const cx_pmf *pmf, cx_ctx *ctx)
{
    cx_status status;
    fmpq_t above;

    fmpq_init(above);
    fmpq_one(above);
    fmpq_sub(above, above, share);
    status = cx_pmf_find_share(res, pmf, pmf->descending ? above : share, pmf->descending, ctx);
    fmpq_clear(above);
    return status;
}

static CX_OWN_FRAME cx_ref
answer_quantile(const cx_node *node, cx_ref level, const cx_inquiry *inquiry)
{
    const cx_solution *solution = inquiry->solution;
    const cx_pmf *pmf = &solution->pmf;
    cx_heap *heap = &inquiry->m->store.heap;
    cx_ref arguments[] = {CX_UNSET, level};
    cx_call call = {node->builtin, arguments, 2, node->place, 0, heap, heap->ctx};
    fmpq spare;
    const fmpq *share = cx_number_argument(&call, 1, &spare);
    size_t index = 0;

    if (share == NULL)
        return CX_NONE;
    if (fmpq_sgn(share) <= 0 || fmpq_cmp_ui(share, 1) > 0)
        return cx_bad_argument(&call, 1, "above 0 and at most 1");
    while (find_quantile(&index, share, pmf, heap->ctx) == CX_OK) {
        size_t wanted = pmf->outcomes.count + pmf->outcomes.count / 16 + 1;

        if (index < pmf->outcomes.count)
            return pmf->outcomes.items[index];
        if (fmpq_is_one(share) && cx_is_endless(solution) && !solution->is_cut && !pmf->descending)
            return cx_refuse(heap, "quantile: the outcomes have no greatest value");
        while (!pmf->complete && pmf->outcomes.count < wanted)
            if (cx_list_more(inquiry) != CX_OK)
                return CX_NONE;
    }
    return CX_NONE;
}

static bool
chooses(cx_special kind)
{
    return kind >= CX_SPECIAL_P_MAX && kind <= CX_SPECIAL_E_MIN;
}

/* For a query that shares nothing with the law of its expression. Its row holds CX_UNSET while it
 * is being solved, and then the answer and its methods. */
static CX_OWN_FRAME cx_ref
answer_apart(const cx_node *query, cx_ref width, const cx_instruction *at, size_t base,
             cx_machine *m)
{
    cx_cache *cache = cx_cache_of(m);
    cx_heap *heap = &m->store.heap;
    cx_policy_tables *policy = cache->policy_query == query ? cache->policy : NULL;
    cx_inquiry inquiry = {.m = m, .function = function_of(at->query, m)};
    cx_ref parts[] = {cx_small(cx_special_of(query)), width}, known;
    unsigned methods = m->methods;
    const cx_ref *words;
    size_t row = 0;

    if (inquiry.function == NULL || (known = cx_intern(CX_KIND_LIST, parts, 2, heap)) == CX_NONE ||
        (words = pack_arguments(at->query, at->reads + 1, base, m)) == NULL ||
        cx_find_row(&row, &inquiry, known, words) != CX_OK)
        return CX_NONE;
    if ((known = cx_row(&cache->solved, row)[1]) == CX_UNSET)
        return cx_refuse_circle(heap);
    if (known == CX_NONE || policy != NULL) {
        cx_row(&cache->solved, row)[1] = CX_UNSET;
        m->methods = 0;
        parts[0] = chooses(cx_special_of(query)) ? cx_find_best_play(query, width, policy, &inquiry)
                                                 : cx_find_long_run(&inquiry);
        parts[1] = cx_small(m->methods);
        known = parts[0] == CX_NONE ? CX_NONE : cx_intern(CX_KIND_LIST, parts, 2, heap);
        cx_row(&cache->solved, row)[1] = known;
    }
    m->methods = methods | (known == CX_NONE ? 0 : (unsigned)cx_small_value(cx_items(known)[1]));
    return known == CX_NONE ? CX_NONE : cx_items(known)[0];
}

static CX_OWN_FRAME cx_ref
answer_bounds(const cx_instruction *at, cx_ref width, size_t base, cx_machine *m)
{
    const cx_node *query = cx_argument(at->node, 0);
    cx_special kind = cx_special_of(query);
    cx_inquiry inquiry;

    if (!cx_is_number(width) || cx_sign(width) <= 0)
        return cx_refuse(&m->store.heap, "bounds: width must be a number above 0");
    if (chooses(kind))
        return answer_apart(query, width, at, base, m);
    return ask(&inquiry, at->query, at->reads + 1, base, m) == CX_OK
               ? cx_find_bounds(query, width, &inquiry)
               : CX_NONE;
}

static cx_ref
answer_moment(unsigned count, const cx_inquiry *inquiry)
{
    const cx_solution *solution = inquiry->solution;

    return cx_find_moments(count, inquiry) == CX_OK
               ? cx_make_number(count == 1 ? solution->mean : solution->variance,
                                &inquiry->m->store.heap)
               : CX_NONE;
}

/* Names what may get round a refusal. Bounds gain only where long plays are unlikely. */
static void
advise(cx_special kind, const cx_inquiry *inquiry)
{
    const cx_solution *solution = inquiry->solution;
    cx_machine *m = inquiry->m;
    cx_ctx *ctx = m->store.heap.ctx;
    bool is_too_large = ctx->status == CX_ELIMIT && m->blamed;
    bool may_enclose = solution->is_infinite ? kind == CX_SPECIAL_P || solution->has_short_tail
                                             : inquiry->function->cyclic;

    if (m->queries > 0 || !(is_too_large || (ctx->status == CX_EUNSOLVED && solution->is_infinite)))
        return;
    if (may_enclose)
        cx_advise_bounds(m);
    if (is_too_large)
        cx_set_error(ctx, CX_ELIMIT, "%s%sThe command 'simulate' gives an estimate",
                     cx_ctx_error(ctx), m->located && !may_enclose ? "\n" : ". ");
}

cx_ref
cx_answer_query(const cx_instruction *at, size_t base, cx_machine *m)
{
    cx_ref second = (m->registers.items + base)[at->b];
    cx_special kind = cx_special_of(at->node);
    cx_heap *heap = &m->store.heap;
    cx_inquiry inquiry;
    cx_ref result;

    if (cx_flags_of(second) != 0)
        return cx_request_detail(second, heap);
    if (cx_charge(20, heap->ctx) != CX_OK || cx_update_piles(m) != CX_OK)
        return CX_NONE;
    if (kind == CX_SPECIAL_BOUNDS)
        return answer_bounds(at, second, base, m);
    if (chooses(kind) || kind == CX_SPECIAL_LONG_RUN)
        return answer_apart(at->node, CX_UNSET, at, base, m);
    if (ask(&inquiry, at->query, at->reads + 1, base, m) != CX_OK)
        return CX_NONE;
    switch (kind) {
    case CX_SPECIAL_QUANTILE:
        return answer_quantile(at->node, second, &inquiry);
    case CX_SPECIAL_LAW:
        return cx_law_as_deck(&inquiry);
    case CX_SPECIAL_COV:
        return cx_find_covariance(&inquiry);
    case CX_SPECIAL_VAR:
        return answer_moment(2, &inquiry);
    case CX_SPECIAL_E:
        result = answer_moment(1, &inquiry);
        break;
    default:
        result =
            at->option != 0 ? answer_comparison(at, base, &inquiry) : cx_answer_condition(&inquiry);
    }
    if (result == CX_NONE)
        advise(kind, &inquiry);
    return result;
}
