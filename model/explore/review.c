/* An attempt that has grown large stops now and then to ask whether it should start again.
 *
 * States are explored breadth first, so a request from the last lines of a model comes only when
 * nearly all the work is done. A few random paths to the end find it much sooner. They start from a
 * true state, so they meet no request that the attempt could have escaped. */
#include "model/explore/solver.h"
#include "model/values/jumble.h"

enum { GROWTH = 4, PROBE_SHARE = 8, LONGEST_PATH = 256, WIDEST_CHOICE = 16 };

typedef struct {
    size_t slot;     /* on the heap's stack: the arrival chosen so far */
    uint64_t wanted; /* arrivals that are still to be seen */
    uint64_t seed;
} probe;

static cx_status
choose_arrival(cx_solver *solver, size_t merge, const cx_ref *key, cx_ref map,
               const fmpz_t numerator)
{
    probe *p = solver->data;
    cx_ref arrival = cx_make_arrival(merge, key, map, solver);

    (void)numerator;
    if (arrival == CX_NONE)
        return cx_status_of(arrival, solver->heap);
    solver->heap->stack.items[p->slot] = arrival;
    if (--p->wanted > 0)
        return CX_OK;
    /* This failure only cuts the expansion short, and needs no place. */
    solver->m->located = true;
    return solver->heap->ctx->status = CX_EUNSOLVED;
}

static cx_status
follow_path(cx_ref arrival, uint64_t last_step, cx_solver *solver)
{
    cx_machine *m = solver->m;
    cx_heap *heap = solver->heap;
    size_t registers = m->registers.count;
    probe *p = solver->data;

    for (int length = 0; length < LONGEST_PATH && heap->ctx->steps < last_step; length++) {
        size_t merge = (size_t)cx_small_value(cx_items(arrival)[CX_ARRIVAL_MERGE]);
        cx_status status;

        if (merge == solver->function->merge_count)
            break;
        heap->stack.items[p->slot - 1] = arrival;
        heap->stack.items[p->slot] = CX_UNSET;
        p->seed = cx_mix(p->seed, 1);
        p->wanted = 1 + (p->seed >> 32) % WIDEST_CHOICE;
        status = cx_expand(merge, cx_items(arrival) + CX_ARRIVAL_KEY, solver);
        if (status != CX_OK && (heap->need != CX_NEED_NOTHING || status == CX_EINTERRUPTED))
            return status;
        /* An error is left for the attempt itself to meet. */
        m->located = m->blamed = heap->stack_failed = false;
        m->registers.count = registers;
        heap->stack.count = p->slot + 1;
        if ((arrival = heap->stack.items[p->slot]) == CX_UNSET)
            break;
    }
    return cx_charge(LONGEST_PATH, heap->ctx);
}

static cx_status
follow_paths(size_t merge, const cx_ref *key, uint64_t steps, const cx_solver *solver)
{
    cx_heap *heap = solver->heap;
    size_t mark = cx_mark(heap);
    uint64_t last_step = heap->ctx->steps + steps;
    cx_ref start = cx_make_arrival(merge, key, CX_UNSET, solver);
    probe p = {.slot = mark + 2, .seed = solver->states};
    cx_solver scout = *solver;
    cx_status status = CX_OK;

    scout.arrive = choose_arrival;
    scout.data = &p;
    scout.is_scout = true;
    scout.next_review = UINT64_MAX;
    while (status == CX_OK && cx_mark(heap) <= p.slot)
        status = cx_refs_append(&heap->stack, start, heap);
    while (status == CX_OK && heap->ctx->steps < last_step)
        status = follow_path(start, last_step, &scout);
    heap->stack.count = mark;
    return status;
}

static bool
holds_plain_items(cx_ref value)
{
    value = cx_jumbled_items(value);
    return (cx_is_bag(value) || cx_is_list(value)) && cx_flags_of(value) == 0 &&
           cx_size(value) >= 2;
}

cx_status
cx_review(size_t merge, const cx_ref *key, cx_solver *solver)
{
    uint64_t spent = solver->heap->ctx->steps - solver->first_step;
    bool keeps_items = false;
    unsigned flags = 0;

    solver->next_review = solver->first_step + GROWTH * spent;
    if (solver->replays->runs.width == 0 && (solver->m->store.without & CX_SAVING_REPLAYS) == 0)
        cx_open_replays(solver->replays, solver->function);
    for (size_t i = 0; i < cx_state_width(solver->function, merge); i++) {
        flags |= cx_flags_of(key[i]);
        keeps_items = keeps_items || holds_plain_items(key[i]);
    }
    /* Faces that are drawn singly gain by classes only if they are kept. */
    if (keeps_items && solver->swaps_names && cx_may_widen_rules(solver->m))
        return cx_status_of(cx_request(CX_NEED_PLAIN_CLASSES, CX_UNSET, solver->heap),
                            solver->heap);
    if (flags == 0 || solver->intercept != NULL)
        return CX_OK;
    return follow_paths(merge, key, spent / PROBE_SHARE, solver);
}
