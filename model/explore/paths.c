/* Running from a state to the states that follow it. */
#include "model/explore/reduce/control.h"
#include "model/explore/rival.h"
#include "model/explore/solver.h"
#include "model/values/form.h"
#include "model/values/jumble.h"
#include "model/values/lump.h"

enum {
    STATE_STEPS = 24,
    PATH_STEPS = 14,
    COSTLIEST_PATH = 2000, /* the first may cost more, as they fill the caches */
    WAITING_STEPS = 400    /* that a state is expected to take */
};

static cx_status
failure(const cx_solver *solver)
{
    return cx_status_of(CX_NONE, solver->heap);
}

/* registers is NULL for the first count registers. */
static cx_status
unpack(const cx_ref *words, const int *registers, size_t count, cx_solver *solver)
{
    cx_refs *piles = &solver->m->piles;
    cx_ref *r = cx_frame_of(solver);

    piles->count = solver->pile_base;
    for (size_t i = 0; i < count; i++) {
        cx_ref word = words[i];

        if ((word & CX_TAG_MASK) == CX_TAG_CONTENTS) {
            if (cx_refs_append(piles, word ^ CX_TAG_CONTENTS, solver->heap) != CX_OK)
                return CX_ELIMIT;
            word = cx_slot(piles->count - 1);
        } else if ((word & 0xff) == CX_ALIAS) {
            word = r[registers != NULL ? (size_t)registers[word >> 8] : word >> 8];
        }
        r[registers != NULL ? (size_t)registers[i] : i] = word;
    }
    return CX_OK;
}

/* The length of an outline counts like any other number. */
static cx_status
abstract_counters(cx_ref *map, cx_ref *key, const cx_live *live, cx_solver *solver)
{
    cx_heap *heap = solver->heap;
    size_t mark = cx_mark(heap);
    cx_status status = CX_OK;

    for (size_t i = 0; i < live->count && solver->memories != NULL && status == CX_OK; i++) {
        if (!cx_is_outline(key[i]) || solver->memories[live->registers[i]] != CX_KEEPS_LENGTH)
            continue;
        if ((status = cx_refs_append(&heap->stack, key[i], heap)) == CX_OK)
            status = cx_refs_append(&heap->stack, cx_small((int64_t)i), heap);
        key[i] = cx_items(key[i])[CX_OUTLINE_LENGTH];
        solver->counters[live->registers[i]].is_length = true;
    }
    if (status == CX_OK)
        status = cx_abstract_state(map, key, live, solver);
    for (size_t row = mark; row < cx_mark(heap) && status == CX_OK; row += 2) {
        const cx_ref *words = cx_items(heap->stack.items[row]);
        cx_ref *word = key + cx_small_value(heap->stack.items[row + 1]);

        *word = cx_make_outline(*word, words[CX_JUMBLE_SOURCE], words[CX_OUTLINE_SAMPLE], heap);
        status = cx_status_of(*word, heap);
    }
    heap->stack.count = mark;
    return status;
}

cx_status
cx_arrive_at_merge(const cx_point *point, const fmpz_t numerator, cx_solver *solver)
{
    const cx_live *live = &point->live;
    const cx_ref *r = cx_frame_of(solver);
    cx_ref *key = solver->key, map = CX_UNSET;
    bool may_forget = false;
    unsigned flags = 0;
    cx_status status;

    for (size_t i = 0; i < live->count; i++) {
        key[i] = r[live->registers[i]];
        if (cx_is_shuffled(key[i])) {
            if ((status = cx_update_piles(solver->m)) != CX_OK)
                return status;
            key[i] = cx_pack_pile(key[i], r, live->registers, FLINT_MIN(i, live->strong_count),
                                  solver->m);
            if (i >= live->strong_count && (key[i] & 0xff) != CX_ALIAS)
                key[i] = CX_UNSET;
        }
        if ((key[i] & 3) == 0) {
            flags |= cx_flags_of(key[i]);
            may_forget = may_forget || (solver->memories != NULL && !cx_is_form(key[i]) &&
                                        solver->memories[live->registers[i]] != CX_KEEPS_ALL);
        }
    }
    if ((may_forget && (status = cx_forget(key, live, solver)) != CX_OK) ||
        (solver->pooling != CX_KEEPS_NAMES_APART && point->instruction->repeats &&
         (status = cx_pool_names(key, live->count, solver)) != CX_OK) ||
        ((flags & (CX_NAMED | CX_IDENTIFIED | CX_COMPUTED)) != 0 &&
         (status = cx_rename(key, live->count, solver)) != CX_OK) ||
        (solver->counters != NULL &&
         (status = abstract_counters(&map, key, live, solver)) != CX_OK))
        return status;
    if (solver->control != NULL && solver->control->stage == CX_READY &&
        (status = cx_simplify_state(point->index, key, solver)) != CX_OK)
        return status;
    return solver->arrive(solver, point->index, key, map, numerator);
}

static cx_status
arrive_at_end(const cx_instruction *at, const fmpz_t numerator, cx_solver *solver)
{
    cx_ref *r = cx_frame_of(solver), outcome = r[at->b], map = CX_UNSET;
    cx_heap *heap = solver->heap;
    bool has_piles = false;

    if (cx_is_pile(outcome))
        return cx_fail(heap->ctx, CX_EDOMAIN, "a pile cannot be a result");
    for (size_t i = 1; i < at->count; i++)
        has_piles = has_piles || r[at->reads[i]] != CX_UNSET;
    if (has_piles) {
        if (cx_update_piles(solver->m) != CX_OK)
            return failure(solver);
        cx_pack(r + at->room, r, at->reads, at->count, solver->m);
        if ((outcome = cx_intern(CX_KIND_LIST, r + at->room, at->count, heap)) == CX_NONE)
            return failure(solver);
    }
    if ((cx_flags_of(outcome) & CX_FORGOTTEN) != 0)
        return cx_status_of(cx_request_memory(outcome, heap), heap);
    if ((cx_flags_of(outcome) & CX_SYMBOLIC) != 0 && solver->counters != NULL &&
        cx_abstract_outcome(&map, &outcome, solver) != CX_OK)
        return failure(solver);
    return solver->arrive(solver, solver->function->merge_count, &outcome, map, numerator);
}

static inline cx_status
arrive(const cx_instruction *end, const fmpz_t numerator, cx_solver *solver)
{
    if (end->opcode == CX_OP_OBSERVE) {
        solver->dropped = true;
        return CX_OK;
    }
    return end->opcode == CX_OP_RETURN ? arrive_at_end(end, numerator, solver)
                                       : cx_arrive_at_merge(end->point, numerator, solver);
}

cx_status
cx_start_path(const cx_ref *arguments, cx_solver *solver)
{
    cx_status status = unpack(arguments, NULL, solver->function->parameter_count, solver);
    const fmpz one = 1;

    solver->denominator = CX_UNIT_SCALE;
    return status == CX_OK ? arrive(solver->function->code, &one, solver) : status;
}

cx_status
cx_expand(size_t merge, const cx_ref *key, cx_solver *solver)
{
    const cx_point *point = solver->function->merges[merge];
    const cx_instruction *at = point->instruction + 1;
    cx_machine *m = solver->m;
    size_t top = m->registers.count;
    const fmpz one = 1;
    cx_status status;

    if (solver->heap->ctx->steps >= solver->next_review &&
        (status = cx_review(merge, key, solver)) != CX_OK)
        return status;
    if (solver->control != NULL && !solver->is_scout &&
        (status = cx_watch_states(merge, key, solver)) != CX_OK)
        return status;
    solver->states++;
    solver->merge = merge;
    solver->present = key;
    solver->denominator = CX_UNIT_SCALE;
    if ((status = unpack(key, point->live.registers, point->live.count, solver)) != CX_OK ||
        (status = cx_safe_point(STATE_STEPS + point->live.count, m)) != CX_OK)
        return status;
    for (bool declined = true; declined && status == CX_OK; at += at->jump) {
        size_t opening = m->opening;

        if ((at = cx_run(at, solver->base, false, m)) == NULL)
            return failure(solver);
        m->opening = 0;
        if (at->opcode < CX_OP_DRAW)
            return arrive(at, &one, solver);
        if ((status = cx_branch(&declined, at, solver)) != CX_OK)
            cx_locate(at->site, m);
        m->opening = declined ? opening : 0;
    }
    m->registers.count = top;
    return status;
}

cx_status
cx_open_fork(cx_fork *fork, const cx_instruction *at, cx_ref keep, cx_solver *solver)
{
    const cx_live *live = &at->point->live;
    cx_machine *m = solver->m;
    cx_ref *saved;

    *fork = (cx_fork){at, m->registers.count, m->piles.count - solver->pile_base};
    if (cx_refs_reserve(&m->registers, live->count + fork->pile_count + 1, solver->heap) != CX_OK)
        return CX_ELIMIT;
    saved = m->registers.items + fork->start;
    for (size_t i = 0; i < live->count; i++)
        *saved++ = cx_frame_of(solver)[live->registers[i]];
    for (size_t i = 0; i < fork->pile_count; i++)
        *saved++ = m->piles.items[solver->pile_base + i];
    *saved++ = keep;
    m->registers.count = (size_t)(saved - m->registers.items);
    return CX_OK;
}

cx_ref *
cx_restore(const cx_fork *fork, cx_solver *solver)
{
    const cx_live *live = &fork->at->point->live;
    cx_machine *m = solver->m;
    const cx_ref *saved = m->registers.items + fork->start;
    cx_ref *r = cx_frame_of(solver);

    for (size_t i = 0; i < live->count; i++)
        r[live->registers[i]] = *saved++;
    m->piles.count = solver->pile_base + fork->pile_count;
    for (size_t i = solver->pile_base; i < m->piles.count; i++)
        m->piles.items[i] = *saved++;
    return r;
}

/* The first few paths show what each will cost. */
void
cx_foresee(uint64_t outcomes, cx_solver *solver)
{
    enum { MANY_PATHS = 400, MANY_STATES = 50, SAMPLE_STEPS = 5000 };
    /* This draw may be the widest, so the waiting states are judged by those seen so far. */
    uint64_t usual = solver->states < MANY_STATES
                         ? outcomes
                         : FLINT_MIN(outcomes, 1 + solver->paths / solver->states);
    uint64_t paths = FLINT_MIN(FLINT_MAX(outcomes, cx_saturating_mul(usual, solver->waiting + 1)),
                               UINT64_C(1) << 40);
    uint64_t now = solver->heap->ctx->steps;

    if (paths < MANY_PATHS || solver->paths + paths / 2 <= solver->foreseen.last_path)
        return;
    solver->foreseen = (cx_foresight){now, solver->paths, solver->paths + paths};
    solver->m->next_turn = FLINT_MIN(solver->m->next_turn, now + SAMPLE_STEPS);
}

static uint64_t
steps_ahead(const cx_solver *solver)
{
    const cx_foresight *seen = &solver->foreseen;
    uint64_t each =
        (solver->heap->ctx->steps - seen->first_step) / (solver->paths - seen->first_path);
    uint64_t paths = seen->last_path - FLINT_MIN(solver->paths, seen->last_path);

    return cx_saturating_mul(paths, FLINT_MIN(each, COSTLIEST_PATH));
}

cx_status
cx_follow(const cx_fork *fork, const fmpz_t numerator, cx_solver *solver)
{
    cx_status status = cx_safe_point(PATH_STEPS + fork->at->point->live.count, solver->m);
    const cx_instruction *end;

    if (status == CX_OK && solver->heap->ctx->steps > solver->m->last_borrowed_step)
        status =
            cx_status_of(cx_request(CX_NEED_OWN_CLASSES, CX_UNSET, solver->heap), solver->heap);
    solver->paths++;
    if (status == CX_OK && solver->heap->ctx->steps >= solver->m->next_turn)
        status = cx_let_diagrams_try(steps_ahead(solver), solver->ahead * WAITING_STEPS, solver->m);
    if (status != CX_OK)
        return status;
    end = fork->pile_count > 0 && solver->replays->runs.width > 0
              ? cx_replay(fork->at, solver)
              : cx_run(fork->at + 1, solver->base, true, solver->m);
    return end == NULL ? failure(solver) : arrive(end, numerator, solver);
}

cx_status
cx_follow_item(const cx_fork *fork, cx_ref item, cx_drawn drawn, const fmpz_t numerator,
               cx_solver *solver)
{
    cx_status status;

    if (cx_is_lump(item) && cx_gives_identities(solver->m->rules) && !cx_is_exact(item) &&
        (item = cx_identify(item, cx_fresh_identity(0, solver->m), solver->heap)) == CX_NONE)
        return failure(solver);
    cx_restore(fork, solver)[fork->at->a] = item;
    solver->m->drawn = drawn;
    status = cx_follow(fork, numerator, solver);
    solver->m->drawn.position = 0;
    return status;
}

bool
cx_is_watched(cx_ref pile, const cx_instruction *at, const cx_solver *solver)
{
    const cx_live *live = &at->point->live;

    for (size_t i = 0; i < live->strong_count && cx_is_shuffled(pile); i++) {
        int index = live->registers[i];
        bool is_written = at->width > 0 && index >= at->a && index < at->a + at->width;

        if (!is_written && cx_frame_of(solver)[index] == pile)
            return true;
    }
    return false;
}
