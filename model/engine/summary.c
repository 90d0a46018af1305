/* A random def's call solved apart, once for its arguments, and then used as one draw. */
#include "model/engine/solution.h"

/* The law as a list, or CX_UNSET if it has no end. */
static cx_ref
list_law(cx_solution *solution, cx_heap *heap)
{
    cx_tally *tally = solution->tally;
    cx_status status = tally == NULL ? CX_OK : cx_listing_start(&solution->pmf, tally, heap);

    while (status == CX_OK && !solution->pmf.complete && tally != NULL && tally->listing != NULL &&
           !cx_listing_is_infinite(tally))
        status = cx_listing_advance(&solution->pmf, tally, heap);
    if (status != CX_OK)
        return CX_NONE;
    return solution->pmf.complete ? cx_pmf_as_list(&solution->pmf, heap) : CX_UNSET;
}

/* The row holds CX_UNSET meanwhile, and afterwards the law and its methods. */
static cx_ref
solve_summary(size_t row, cx_purpose purpose, cx_question *question)
{
    cx_machine *m = question->m;
    cx_heap *heap = &m->store.heap;
    cx_ref parts[2] = {CX_NONE};

    if ((question->solution = cx_solution_new(heap)) == NULL)
        return CX_NONE;
    cx_row(&m->solved, row)[1] = CX_UNSET;
    if (cx_solve_query(purpose, question) == CX_OK)
        parts[0] = list_law(question->solution, heap);
    parts[1] = cx_small(question->solution->methods);
    cx_solution_free(question->solution, heap);
    cx_row(&m->solved, row)[1] =
        parts[0] == CX_UNSET ? CX_NONE : cx_make_list(parts, CX_COUNT(parts), heap);
    return parts[0] == CX_UNSET ? CX_UNSET : cx_row(&m->solved, row)[1];
}

cx_ref
cx_summarise(const cx_instruction *at, cx_solver *caller)
{
    cx_definition *definition = at->node->definition;
    cx_machine *m = caller->m;
    cx_heap *heap = caller->heap;
    cx_question question = {.m = m};
    cx_ref *words, summary;
    size_t row = 0;

    if (definition->summary == NULL &&
        (definition->summary = cx_compile_summary(definition, &m->store)) == NULL)
        return CX_NONE;
    if (cx_refs_reserve(&m->registers, 2 * (size_t)at->count, heap) != CX_OK)
        return CX_NONE;
    words = m->registers.items + m->registers.count;
    cx_pack(words, cx_frame_of(caller), at->reads, at->count, m);
    for (size_t i = 0; i < at->count; i++)
        words[at->count + i] = cx_is_watched(cx_frame_of(caller)[at->reads[i]], at, caller)
                                   ? (cx_ref)i << 8 | CX_ALIAS
                                   : CX_UNSET;
    question.function = definition->summary;
    if (cx_find_row(&row, &question, m->rules, words) != CX_OK)
        return CX_NONE;
    at->point->calls++;
    if ((summary = cx_row(&m->solved, row)[1]) == CX_UNSET && at->jump == 0) {
        cx_set_error(heap->ctx, CX_EUNSOLVED,
                     "'%s' calls itself with the same arguments, so its calls keep growing; write "
                     "it as a loop",
                     definition->name);
        return CX_NONE;
    }
    at->point->solves += summary == CX_NONE;
    if (summary == CX_NONE)
        summary = solve_summary(row, at->jump != 0 ? CX_FOR_SHORTCUT : CX_FOR_SUMMARY, &question);
    at->point->is_endless = summary == CX_UNSET;
    if (summary == CX_NONE || summary == CX_UNSET)
        return summary;
    m->methods |= (unsigned)cx_small_value(cx_items(summary)[1]);
    return cx_items(summary)[0];
}
