/* Attempts at a task: each starts afresh, with finer classes or with a loop unrolled. */
#include "model/diagrams/walker.h"
#include "model/values/lump.h"

enum { FIRST_REVIEW = 1500000, REVIEW_GROWTH = 4, OTHER_LAYOUT_SHARE = 3, OVERTIME = 4 };

static void try_other_layouts(cx_forest *f);

static bool
has_lumps(const cx_symbolic_task *task)
{
    for (size_t i = 0; i < task->function->parameter_count; i++)
        if (cx_flags_of(task->arguments[i]) != 0)
            return true;
    return false;
}

/* The explicit states take a deal item by item as it is. */
static bool
only_deals(const cx_function *function)
{
    bool deals = false;

    for (const cx_instruction *at = function->code; at < function->code + function->length; at++) {
        if (at->opcode == CX_OP_DRAW_HAND)
            return false;
        deals = deals || at->opcode == CX_OP_DEAL_START;
    }
    return deals;
}

/* A summary's law would have to tell what is left of a pile that its caller still needs. */
static bool
takes_arguments(const cx_symbolic_task *task)
{
    const cx_function *function = task->function;

    for (size_t i = 0; i < function->parameter_count; i++)
        if ((cx_flags_of(task->arguments[i]) & ~(unsigned)(CX_LUMPED | CX_COMPUTED)) != 0 ||
            (function->sources == NULL && 2 * i >= function->parameter_count &&
             task->arguments[i] != CX_UNSET))
            return false;
    return !function->chooses && !function->records && !only_deals(function);
}

static cx_symbolic
unpack(size_t index, const cx_symbolic *earlier, cx_walker *w)
{
    cx_machine *m = w->m;
    cx_ref word = cx_lump_packed(w->task->arguments[index], false, m);

    if ((word & 0xff) == CX_ALIAS)
        return earlier[word >> 8];
    if ((word & CX_TAG_MASK) == CX_TAG_CONTENTS)
        word = cx_refs_append(&m->piles, word ^ CX_TAG_CONTENTS, w->forest.heap) == CX_OK
                   ? cx_slot(m->piles.count - 1)
                   : CX_NONE;
    return cx_flat(cx_leaf(word, &w->forest));
}

static cx_ref
walk_task(cx_walker *w)
{
    const cx_function *function = w->task->function;
    size_t variables = function->definition->variable_count;
    cx_symbolic *arguments = cx_walker_alloc(function->parameter_count, sizeof *arguments, w);
    cx_ref law;

    if ((w->cells = cx_walker_alloc(variables + 1, sizeof(cx_cell), w)) == NULL)
        return CX_NONE;
    for (size_t i = 0; i <= variables; i++)
        w->cells[i].value = cx_flat(cx_leaf(CX_UNSET, &w->forest));
    for (size_t i = 0; i < function->parameter_count; i++) {
        arguments[i] = unpack(i, arguments, w);
        if (function->sources != NULL)
            w->cells[function->sources[i]].value = arguments[i];
    }
    law = cx_run_experiment(function->sources != NULL ? function->node : NULL, arguments, w);
    if (law == CX_UNSET)
        cx_decline(w);
    for (size_t i = 1; cx_is_running(w) && i < cx_length(law); i += 2) {
        if (cx_is_pile(cx_items(law)[i]))
            cx_decline(w);
        else if (cx_flags_of(cx_items(law)[i]) != 0)
            cx_leaf(cx_request_detail(cx_items(law)[i], w->forest.heap), &w->forest);
    }
    return law;
}

static cx_halt
attempt(cx_ref *law, cx_symbolic_task *task, cx_machine *m)
{
    cx_heap *heap = &m->store.heap;
    size_t registers = m->registers.count, piles = m->piles.count, mark = cx_mark(heap);
    cx_walker *w = cx_alloc(1, sizeof *w, heap->ctx);
    cx_halt halt;

    if (w == NULL)
        return CX_FAILED;
    *w = (cx_walker){.m = m,
                     .task = task,
                     .definition = task->function->definition,
                     .site = task->function->node,
                     .laws = {.width = 1, .payload = 1}};
    cx_forest_init(&w->forest, heap);
    w->first_step = heap->ctx->steps;
    w->forest.next_review = task->keeps_layout ? UINT64_MAX : w->first_step + FIRST_REVIEW;
    w->forest.review = try_other_layouts;
    task->has_only_moments = task->has_united = false;
    m->explanation.deck_count = 0;
    *law = walk_task(w);
    halt = w->forest.halt;
    task->hands = w->forest.hand_count;
    if (halt == CX_OUTRUN)
        halt = (*law = w->other_law) == CX_NONE ? CX_FAILED : CX_RUNNING;
    else
        task->nodes = w->forest.node_count;
    cx_forest_clear(&w->forest);
    cx_dict_clear(&w->laws, heap);
    cx_arena_clear(&w->arena, heap->ctx);
    cx_free(w, heap->ctx);
    m->registers.count = registers;
    m->piles.count = piles;
    heap->stack.count = mark;
    heap->stack_failed = false;
    return halt;
}

static bool
wants_classes(const cx_heap *heap)
{
    return heap->need >= CX_NEED_CLASSES && heap->need <= CX_NEED_IDENTITIES;
}

/* Attempts until one ends in something other than a request that the task can grant. */
static cx_halt
refine(cx_ref *law, cx_symbolic_task *task, cx_machine *m)
{
    cx_heap *heap = &m->store.heap;
    cx_halt halt = CX_RESTARTING;

    while (halt == CX_RESTARTING) {
        m->rules = task->has_rules ? *task->kept.items : m->rules;
        halt = attempt(law, task, m);
        if (halt == CX_FAILED && wants_classes(heap) && task->has_united &&
            (heap->is_about_pick || heap->wants_order)) {
            heap->need = CX_NEED_NOTHING;
            task->orders_picks = true;
            halt = CX_RESTARTING;
        } else if (halt == CX_FAILED && wants_classes(heap) && task->has_rules) {
            cx_ref finer = cx_refine_rules(m->rules, CX_SAVING_NAMES | CX_SAVING_IDENTITIES, heap);

            if (finer != CX_NONE) {
                *task->kept.items = finer;
                halt = CX_RESTARTING;
            }
        }
    }
    return halt;
}

/* Running out of steps or memory here is no failure of the query. */
static cx_ref
try_within(uint64_t steps, cx_symbolic_task *task, cx_machine *m)
{
    cx_heap *heap = &m->store.heap;
    cx_ctx *ctx = heap->ctx;
    uint64_t limit = cx_start_trial(steps, ctx), spare = (limit - ctx->limits[CX_LIMIT_STEPS]) / 2;
    cx_ref law = CX_NONE;
    cx_halt halt;

    task->last_step =
        ctx->limits[CX_LIMIT_STEPS] +
        (task->keeps_layout ? 0 : FLINT_MIN(spare, cx_saturating_mul(OVERTIME, steps)));
    halt = refine(&law, task, m);
    cx_end_trial(limit, ctx);
    if (halt == CX_RUNNING)
        return law;
    if (halt == CX_FAILED && wants_classes(heap) && task->may_request) {
        heap->need = CX_NEED_CLASSES;
        return CX_NONE;
    }
    if (halt == CX_FAILED &&
        (ctx->status == CX_EINTERRUPTED || (ctx->status == CX_EDOMAIN && m->located)))
        return CX_NONE;
    task->is_unsuited = halt == CX_UNSUITED || (ctx->status != CX_ELIMIT && !wants_classes(heap));
    heap->need = CX_NEED_NOTHING;
    m->located = m->blamed = false;
    return CX_DECLINED;
}

static cx_status
start_task(cx_symbolic_task *task, cx_ref rules, cx_heap *heap)
{
    cx_status status;

    task->unrolled = (cx_dict){.width = 1};
    task->has_rules = !has_lumps(task);
    cx_refs_open(&task->kept, heap);
    status = cx_refs_append(&task->kept, rules, heap);
    task->is_unsuited = status != CX_OK;
    return status;
}

/* An attempt that has grown large lets each other layout try, with a share of its steps. */
static void
try_other_layouts(cx_forest *f)
{
    cx_walker *w = (cx_walker *)f;
    cx_machine *m = w->m;
    const cx_ctx *ctx = f->heap->ctx;
    uint64_t start = ctx->steps, spent = start - w->first_step;
    cx_ref rules = m->rules;

    for (cx_layout layout = 0; layout < CX_LAYOUTS && cx_is_running(w); layout++) {
        cx_symbolic_task other = *w->task;

        if (!cx_is_other_layout(layout, w))
            continue;
        other.layout = layout;
        other.keeps_layout = true;
        w->other_law = start_task(&other, rules, f->heap) == CX_OK
                           ? try_within(spent / OTHER_LAYOUT_SHARE, &other, m)
                           : CX_NONE;
        cx_symbolic_task_clear(&other, f->heap);
        m->rules = rules;
        if (w->other_law == CX_DECLINED)
            continue;
        w->task->has_only_moments = other.has_only_moments;
        w->task->nodes = other.nodes;
        cx_stop(CX_OUTRUN, f);
    }
    w->first_step += ctx->steps - start;
    f->next_review = w->first_step + REVIEW_GROWTH * spent;
}

cx_ref
cx_solve_symbolically(cx_symbolic_task *task, uint64_t steps, cx_machine *m)
{
    cx_heap *heap = &m->store.heap;
    cx_machine before = *m;
    cx_ref law;

    if ((task->is_unsuited = task->is_unsuited || !takes_arguments(task)))
        return CX_DECLINED;
    if (task->kept.next == NULL &&
        start_task(task,
                   (m->store.without & CX_SAVING_CLASSES) != 0 ? CX_UNSET : cx_first_rules(heap),
                   heap) != CX_OK)
        return CX_NONE;
    m->parts = CX_UNSET;
    m->opening = 0;
    m->draws_hands = true;
    m->drawn.position = 0;
    law = try_within(steps, task, m);
    m->rules = before.rules;
    m->parts = before.parts;
    m->opening = before.opening;
    m->draws_hands = before.draws_hands;
    m->drawn = before.drawn;
    if (law == CX_DECLINED)
        m->explanation = before.explanation;
    return law;
}

void
cx_symbolic_task_clear(cx_symbolic_task *task, cx_heap *heap)
{
    cx_refs_close(&task->kept, heap);
    cx_dict_clear(&task->unrolled, heap);
}
