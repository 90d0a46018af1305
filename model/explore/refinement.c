#include "model/explore/refinement.h"

enum { MOST_SPLITS = 10, FIRST_REVIEW_STEPS = 200000, BORROWED_STEPS = 200000 };

typedef struct {
    const cx_search *search;
    cx_solver solver;
    cx_ref *arguments; /* lumped, and then the solver's own room */
    uint8_t *memories;
    cx_race rival;
    unsigned count, splits;
    cx_reasons reasons;
    cx_replays replays;
    cx_pooling pooling, most_pooling;
    bool chooses_rules, chooses_groups; /* or else it keeps to those of the query that called it */
} attempt;

static bool
has_symbols(const cx_search *search)
{
    for (size_t i = 0; search->counters != NULL && i < search->function->register_count; i++)
        if (search->counters[i].mode != CX_IN_STATE)
            return true;
    return false;
}

static cx_status
run_once(attempt *a, cx_machine *m)
{
    const cx_search *search = a->search;
    const cx_function *function = search->function;
    cx_solver *solver = &a->solver;
    cx_status status;

    *solver = (cx_solver){m,
                          &m->store.heap,
                          function,
                          .pile_base = m->piles.count,
                          .key = a->arguments + function->parameter_count,
                          .last_step = UINT64_MAX,
                          .summarise = search->summarise};
    if (m->rules == CX_NONE)
        return cx_status_of(CX_NONE, solver->heap);
    solver->usual = (cx_usual_denominator *)(solver->key + 2 * function->register_count);
    solver->uses = (cx_summary_use *)(solver->usual + function->merge_count);
    solver->counters = has_symbols(search) ? search->counters : NULL;
    for (size_t i = 0; solver->counters != NULL && i < function->register_count; i++)
        solver->counters[i].is_used = solver->counters[i].is_length = false;
    solver->memories = a->memories;
    solver->swaps_names = a->chooses_rules;
    solver->pooling = cx_gives_names(m->rules) ? a->pooling : CX_KEEPS_NAMES_APART;
    solver->replays = &a->replays;
    m->requester = NULL;
    m->reasons = a->chooses_rules ? &a->reasons : m->reasons;
    solver->first_step = solver->heap->ctx->steps;
    m->trials_paid_at = m->queries == 1 ? solver->first_step : m->trials_paid_at;
    solver->next_review = solver->first_step + (cx_is_patient(m) ? FIRST_REVIEW_STEPS : 0);
    m->has_plain_deck = m->has_plain_deck && !a->chooses_rules;
    m->opening = a->chooses_rules ? m->frame_count + 1 : 0;
    m->rules = cx_rules_at_level(m->rules, m->level, solver->heap);
    if ((status = cx_open_census(solver)) != CX_OK ||
        (status = cx_refs_append(&solver->heap->stack, m->rules, solver->heap)) != CX_OK ||
        (status = cx_refs_append(&solver->heap->stack, m->parts, solver->heap)) != CX_OK)
        return status;
    for (size_t i = 0; i < function->parameter_count; i++) {
        a->arguments[i] = cx_lump_packed(search->arguments[i], !search->is_call, m);
        if ((status = cx_refs_append(&solver->heap->stack, a->arguments[i], solver->heap)) != CX_OK)
            return status;
    }
    if ((status = cx_push_frame(&solver->base, function, m)) != CX_OK)
        return status;
    return search->attempt(a->arguments, solver, search->data);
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
pool_less(attempt *a, cx_machine *m)
{
    if (a->pooling == CX_KEEPS_NAMES_APART)
        return false;
    a->pooling--;
    m->store.heap.need = CX_NEED_NOTHING;
    return true;
}

static void
note_reason(cx_reasons *reasons, cx_reason reason)
{
    for (size_t i = 0; i < reasons->count; i++)
        if (reasons->items[i].is_order == reason.is_order &&
            reasons->items[i].site->place.source == reason.site->place.source &&
            cx_place_line(reasons->items[i].site->place) == cx_place_line(reason.site->place))
            return;
    if (reasons->count < CX_MOST_REASONS)
        reasons->items[reasons->count++] = reason;
}

/* New classes make new groups. */
static bool
regroup(attempt *a, cx_machine *m)
{
    a->pooling = a->most_pooling;
    if (a->chooses_groups && m->parts != CX_UNSET) {
        m->parts = cx_make_list(NULL, 0, &m->store.heap);
        a->splits = 0;
    }
    return m->parts != CX_NONE;
}

static bool
refine_rules(attempt *a, cx_machine *m)
{
    cx_heap *heap = &m->store.heap;
    bool had_identities = cx_gives_identities(m->rules);

    m->rules = cx_refine_rules(m->rules, m->store.without, heap);
    if (m->requester != NULL && m->rules != CX_NONE && heap->subject != CX_UNSET &&
        had_identities == cx_gives_identities(m->rules))
        note_reason(&a->reasons, (cx_reason){m->requester, heap->wants_order});
    return m->rules != CX_NONE && regroup(a, m);
}

/* A small query that is asked again and again would spend most of its time on finding the same
 * classes. So it starts from the last ones, but only for a few steps: they may be finer than it
 * needs, and whether it is solved must not depend on what ran before. */
static cx_ref *
rules_key(cx_ref *key, const attempt *a)
{
    key[0] = cx_small((int64_t)(uintptr_t)rules_key);
    key[1] = cx_handle(a->search->function);
    key[2] = key[3] = CX_UNSET;
    return key;
}

static void
choose_rules(bool may_borrow, const attempt *a, cx_machine *m)
{
    cx_heap *heap = &m->store.heap;
    cx_ref key[CX_MEMO_WIDTH], last = may_borrow ? cx_recall(rules_key(key, a), heap) : CX_NONE;
    bool borrows = last != CX_NONE && last != CX_UNSET;

    m->last_borrowed_step = borrows ? heap->ctx->steps + BORROWED_STEPS : UINT64_MAX;
    m->rules = borrows                                       ? last
               : (m->store.without & CX_SAVING_CLASSES) != 0 ? CX_UNSET
                                                             : cx_first_rules(heap);
}

static cx_status
lend_rules(const attempt *a, cx_machine *m)
{
    cx_heap *heap = &m->store.heap;
    bool is_small = heap->ctx->steps - a->solver.first_step < BORROWED_STEPS / 2;
    cx_ref key[CX_MEMO_WIDTH];

    return cx_status_of(cx_remember(rules_key(key, a), is_small ? m->rules : CX_UNSET, heap), heap);
}

static bool
stop_borrowing(attempt *a, cx_machine *m)
{
    if (!a->chooses_rules || m->last_borrowed_step == UINT64_MAX)
        return false;
    m->store.heap.need = CX_NEED_NOTHING;
    m->located = m->blamed = false;
    choose_rules(false, a, m);
    return m->rules != CX_NONE && regroup(a, m);
}

/* Grants the request behind a failure, if it is this query's to grant. */
static bool
refine(attempt *a, cx_machine *m)
{
    if (a->solver.gave_up)
        return true;
    switch (m->store.heap.need) {
    case CX_NEED_NOTHING:
        return m->store.heap.ctx->status == CX_ELIMIT && stop_borrowing(a, m);
    case CX_NEED_OWN_CLASSES:
        return stop_borrowing(a, m);
    case CX_NEED_DEAL:
        m->store.heap.need = CX_NEED_NOTHING;
        return true;
    case CX_NEED_ORDER:
        return a->memories != NULL && cx_remember_more(a->memories, m);
    case CX_NEED_CLASSES:
    case CX_NEED_NAMES:
    case CX_NEED_IDENTITIES:
    case CX_NEED_PLAIN_CLASSES:
        return a->chooses_rules && refine_rules(a, m);
    case CX_NEED_SPLIT:
    case CX_NEED_ITEMS:
        if ((cx_flags_of(m->store.heap.subject) & CX_NAMED) != 0)
            return pool_less(a, m);
        return a->chooses_groups && refine_groups(a, m);
    default:
        cx_refine_counters(a->search->counters, &m->store.heap);
        return true;
    }
}

static bool
has_draw(cx_opcode opcode, bool in_loop, const cx_function *function)
{
    for (size_t i = 0; i < function->length; i++)
        if (function->code[i].opcode == opcode && (function->code[i].repeats || !in_loop))
            return true;
    return false;
}

static cx_status
run_attempts(attempt *a, cx_machine *m)
{
    const cx_search *search = a->search;
    cx_heap *heap = &m->store.heap;
    size_t registers = m->registers.count, piles = m->piles.count, mark = cx_mark(heap);
    cx_ref empty = cx_make_list(NULL, 0, heap);
    unsigned flags = 0;
    cx_status status;

    if (empty == CX_NONE)
        return cx_status_of(CX_NONE, heap);
    for (size_t i = 0; i < search->function->parameter_count; i++)
        flags |= cx_flags_of(search->arguments[i]);
    for (size_t i = 0; i < search->function->parameter_count; i++)
        m->level = FLINT_MAX(m->level, cx_highest_level(search->arguments[i]));
    m->level++;
    m->draws_hands = has_draw(CX_OP_DRAW_HAND, false, search->function);
    if ((m->store.without & CX_SAVING_FORGETTING) != 0 ||
        !cx_start_forgetting(a->memories, search->function))
        a->memories = NULL;
    a->chooses_rules = !search->is_call && (flags & CX_LUMPED) == 0;
    a->chooses_groups = !search->is_call && (flags & CX_GROUPED) == 0;
    if (a->chooses_rules)
        choose_rules(m->queries > 1 || m->explanation.stream == NULL, a, m);
    /* Groups pay where single cards leave a pile again and again. */
    if (a->chooses_groups)
        m->parts = (m->store.without & CX_SAVING_GROUPS) != 0 ||
                           !has_draw(CX_OP_DRAW, true, search->function)
                       ? CX_UNSET
                       : empty;
    if (a->chooses_rules && (m->store.without & CX_SAVING_POOLS) == 0 &&
        has_draw(CX_OP_DRAW, true, search->function))
        a->pooling = a->most_pooling = CX_SKIPS_HELD_NAMES;
    do {
        a->count++;
        status = run_once(a, m);
        if (status == CX_ELIMIT && a->rival.law == CX_NONE)
            cx_let_diagrams_try_last(m);
        if (a->rival.law != CX_NONE) {
            m->located = m->blamed = false;
            heap->need = CX_NEED_NOTHING;
            cx_explain_diagrams(&a->rival.task, &a->solver);
            status = CX_OK;
        }
        if (status != CX_OK && heap->need == CX_NEED_NOTHING && !a->solver.gave_up &&
            a->solver.census != NULL)
            cx_explain("followed before the refusal; each line below also counts those that waited",
                       &a->solver);
        cx_close_census(&a->solver);
        cx_dict_clear(&a->replays.runs, heap);
        a->replays = (cx_replays){0};
        m->registers.count = registers;
        m->piles.count = piles;
        heap->stack.count = mark;
        heap->stack_failed = false;
    } while (status != CX_OK && refine(a, m));
    if (status != CX_OK)
        return cx_status_of(CX_NONE, heap);
    return a->chooses_rules && a->count > 1 ? lend_rules(a, m) : CX_OK;
}

cx_status
cx_run_search(cx_search *search, cx_machine *m)
{
    const cx_function *function = search->function;
    cx_ctx *ctx = m->store.heap.ctx;
    size_t bytes = (function->parameter_count + 2 * function->register_count) * sizeof(cx_ref) +
                   function->merge_count * sizeof(cx_usual_denominator) +
                   function->summary_count * sizeof(cx_summary_use);
    unsigned methods = m->methods, level = m->level;
    bool draws_hands = m->draws_hands;
    cx_reasons *reasons = m->reasons;
    uint64_t last_borrowed_step = m->last_borrowed_step;
    cx_ref rules = m->rules, parts = m->parts;
    cx_status status = cx_charge(150 + function->frame_size, ctx);
    attempt *a;

    if (status != CX_OK || (status = cx_nest(m)) != CX_OK)
        return status;
    m->queries++;
    m->methods = 0;
    status = CX_ELIMIT;
    if ((a = cx_alloc(1, sizeof *a + bytes + function->register_count, ctx)) != NULL) {
        a->search = search;
        a->arguments = (cx_ref *)(a + 1);
        a->memories = (uint8_t *)a->arguments + bytes;
        a->rival.task = search->task;
        cx_open_race(&a->rival, search->is_call, m);
        status = run_attempts(a, m);
        cx_close_race(&a->rival, status, m);
        search->law = a->rival.law;
        search->task.has_only_moments = a->rival.task.has_only_moments;
    }
    cx_free(a, ctx);
    m->methods |= function->node->random ? CX_METHOD_DRAWS : 0;
    search->methods = m->methods;
    m->methods |= methods;
    m->rules = rules;
    m->parts = parts;
    m->level = level;
    m->draws_hands = draws_hands;
    m->reasons = reasons;
    m->last_borrowed_step = last_borrowed_step;
    m->opening = 0;
    m->queries--;
    m->nesting--;
    return status;
}
