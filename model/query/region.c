/* Whether to solve a region apart, or to run its ordinary code.
 *
 * A region that reduces a hand is solved at once, since the diagrams may spare it the listing. Any
 * other pays only if its inputs repeat, so its solves may take a share of the steps of the search
 * and of those that its laws have saved. */
#include "model/compiler/regions.h"
#include "model/query/solution.h"
#include "model/values/form.h"

enum {
    SHARE = 8,
    GROWTH = 4, /* of the budget, after a solve that passed it */
    FIRST_BUDGET = 4000,
    FREE_SOLVES = 8,
    COSTLY_SOLVE = 20000,
    INPUT_STEPS = 200000,
    MOST_OUTCOMES = 100, /* of a loop's law; with more, its states gain by merging round by round */
};

/* The ordinary code will fail in the same way, if the failure is real. */
static cx_ref
overlook_failure(cx_machine *m)
{
    m->store.heap.need = CX_NEED_NOTHING;
    return cx_forgive(m->store.heap.ctx->status, m) ? CX_UNSET : CX_NONE;
}

/* The ordinary code might never have come to an input, so its failure or request is overlooked. */
static cx_ref
compute_inputs(const cx_function *function, const int *registers, const cx_instruction *at,
               cx_solver *caller)
{
    cx_machine *m = caller->m;
    size_t mark = cx_mark(caller->heap);
    uint64_t limit;
    cx_ref list;

    for (size_t i = 0; i < function->parameter_count; i++) {
        if (cx_is_shuffled(cx_frame_of(caller)[registers[i]]))
            return CX_UNSET;
        cx_push(cx_frame_of(caller)[registers[i]], caller->heap);
    }
    limit = cx_start_trial(INPUT_STEPS, caller->heap->ctx);
    list = caller->heap->stack_failed
               ? CX_NONE
               : cx_run_function(function, caller->heap->stack.items + mark, m);
    cx_end_trial(limit, caller->heap->ctx);
    caller->heap->stack.count = mark;
    if (list != CX_NONE)
        return list;
    caller->uses[at->point->index].is_endless = caller->heap->ctx->status == CX_ELIMIT;
    return overlook_failure(m);
}

/* Fills in the def's arguments, and gives CX_TRUE; or CX_UNSET if the region does not apply. */
static cx_ref
find_arguments(cx_ref *values, bool takes_piles, const cx_instruction *at, cx_solver *caller)
{
    const cx_region *region = at->node->region;
    size_t count = region->definition.parameter_count, variables = 0, differences = 0;
    cx_ref computed = CX_TRUE;

    for (size_t i = 0; i < count; i++)
        variables += region->inputs[i] != CX_COMPUTED_INPUT;
    for (size_t i = 0; i < region->output_count; i++)
        differences += region->outputs[i].is_difference;
    for (size_t i = 0; i < at->count; i++) {
        cx_ref value = cx_frame_of(caller)[at->reads[i]];

        if (value == CX_UNSET ||
            (cx_is_shuffled(value) && (!takes_piles || cx_is_watched(value, at, caller))) ||
            (i >= at->count - differences && !cx_is_number(value) && !cx_is_form(value)))
            return CX_UNSET;
    }
    if (region->computed != NULL &&
        ((computed = compute_inputs(region->computed, at->reads + variables, at, caller)) ==
             CX_NONE ||
         computed == CX_UNSET))
        return computed;
    for (size_t i = 0, read = 0; i < count; i++) {
        values[i] = region->inputs[i] == CX_COMPUTED_INPUT ? cx_items(computed)[i - read]
                                                           : cx_frame_of(caller)[at->reads[read++]];
        if ((cx_flags_of(values[i]) & (CX_SYMBOLIC | CX_FORGOTTEN)) != 0)
            return CX_UNSET;
    }
    return CX_TRUE;
}

/* The diagrams do better with a whole query, if they can take it and it draws this hand once.
 * Symmetry among names serves only the search that gave them. */
static bool
is_urgent(const cx_instruction *at, const cx_solver *caller)
{
    const cx_summary_use *use = caller->uses + at->point->index;

    for (size_t i = 0; i < at->count; i++)
        if ((cx_flags_of(cx_frame_of(caller)[at->reads[i]]) & CX_NAMED) != 0)
            return false;
    return at->node->region->reduces_hand &&
           (use->solves < FREE_SOLVES || use->last_cost >= COSTLY_SOLVE || use->suits_diagrams) &&
           (caller->function->sources == NULL || !cx_is_left_to_diagrams(at, caller));
}

/* The steps that a solve may take now, or 0. */
static uint64_t
budget_for(const cx_summary_use *use, const cx_solver *caller)
{
    uint64_t earned = (caller->heap->ctx->steps - caller->first_step) / SHARE + use->saved;

    if ((caller->m->store.without & CX_SAVING_PATIENCE) != 0)
        return UINT64_MAX;
    return earned < use->spent + FLINT_MAX(use->needed, FIRST_BUDGET) ? 0 : earned - use->spent;
}

/* Within a budget it is a search of its own, and gives the query's diagrams no turn. */
static cx_ref
solve(cx_inquiry *inquiry, uint64_t budget, cx_summary_use *use)
{
    cx_machine *m = inquiry->m;
    cx_heap *heap = &m->store.heap;
    struct cx_race *rival = m->rival;
    uint64_t start = heap->ctx->steps, limit;
    cx_ref summary;
    size_t row = 0;

    if (cx_dict_add(&row, &cx_cache_of(m)->solved, &inquiry->key, heap) != CX_OK)
        return CX_NONE;
    limit = cx_start_trial(budget, heap->ctx);
    m->rival = budget == UINT64_MAX ? rival : NULL;
    summary = cx_solve_summary(row, CX_FOR_SHORTCUT, inquiry);
    m->rival = rival;
    cx_end_trial(limit, heap->ctx);
    use->solves += heap->need == CX_NEED_NOTHING;
    use->spent += use->last_cost = heap->ctx->steps - start;
    if (summary != CX_NONE || heap->need != CX_NEED_NOTHING)
        return summary;
    if (heap->ctx->status == CX_EDOMAIN)
        cx_row(&cx_cache_of(m)->solved, row)[1] = CX_FALSE;
    else if (heap->ctx->status == CX_ELIMIT && budget != UINT64_MAX)
        use->needed = cx_saturating_mul(GROWTH, budget);
    else
        return CX_NONE;
    return overlook_failure(m);
}

static cx_status
describe(cx_inquiry *inquiry, cx_definition *definition, const cx_ref *values)
{
    cx_machine *m = inquiry->m;
    size_t count = definition->parameter_count;
    cx_ref words[2 * CX_MOST_INPUTS];
    int order[CX_MOST_INPUTS];

    if (definition->summary == NULL &&
        (definition->summary = cx_compile_summary(definition, &m->store)) == NULL)
        return cx_status_of(CX_NONE, &m->store.heap);
    for (size_t i = 0; i < count; i++) {
        order[i] = (int)i;
        words[count + i] = CX_UNSET;
    }
    cx_pack(words, values, order, count, m);
    inquiry->function = definition->summary;
    return cx_make_key(inquiry, m->rules, words);
}

cx_ref
cx_summarise_region(const cx_instruction *at, cx_solver *caller)
{
    cx_region *region = at->node->region;
    cx_summary_use *use = caller->uses + at->point->index;
    cx_machine *m = caller->m;
    uint64_t budget = is_urgent(at, caller) ? UINT64_MAX : budget_for(use, caller);
    cx_ref values[CX_MOST_INPUTS], summary;
    cx_inquiry inquiry = {.m = m};
    const cx_ref *known;

    if ((m->store.without & CX_SAVING_REGIONS) != 0 || use->is_endless ||
        (budget == 0 && use->solves == 0))
        return CX_UNSET;
    if ((summary = find_arguments(values, budget == UINT64_MAX, at, caller)) != CX_TRUE)
        return summary;
    if (describe(&inquiry, &region->definition, values) != CX_OK)
        return CX_NONE;
    known = cx_dict_find(&cx_cache_of(m)->solved, &inquiry.key);
    if (known != NULL && *known != CX_NONE) {
        summary = *known;
        use->saved += use->last_cost / 2;
    } else {
        summary = budget == 0 ? CX_UNSET : solve(&inquiry, budget, use);
    }
    if (summary == CX_NONE || !cx_is_list(summary))
        return summary == CX_NONE ? CX_NONE : CX_UNSET;
    use->is_endless = region->has_rounds && cx_length(cx_items(summary)[0]) / 2 > MOST_OUTCOMES;
    use->suits_diagrams = use->suits_diagrams || cx_items(summary)[2] == CX_TRUE;
    m->methods |= (unsigned)cx_small_value(cx_items(summary)[1]);
    return use->is_endless ? CX_UNSET : cx_items(summary)[0];
}
