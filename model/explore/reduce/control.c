#include "model/explore/reduce/control.h"

#include "model/values/bag.h"

enum {
    FIRST_LOOK = 300000, /* in steps */
    WATCHING_STEPS = 8,
    LAST_SHARE = 4,
    MOST_WATCHED = 1 << 18, /* nodes, past which the automaton is too large in any case */
};

static bool
draws_twice(const cx_function *function)
{
    size_t draws = 0;

    for (const cx_instruction *at = function->code; at < function->code + function->length; at++)
        if (at->opcode == CX_OP_DRAW || at->opcode == CX_OP_DRAW_HAND)
            draws += at->repeats ? 2 : 1;
    return draws >= 2;
}

void
cx_open_control(cx_control *control, const cx_ref *arguments, cx_solver *solver)
{
    const cx_function *function = solver->function;
    size_t widest = 1;

    *control = (cx_control){CX_WATCHING, arguments, .labels = {.width = 3}, .seen = {.width = 1},
                            .scales = {.ctx = solver->heap->ctx}};
    for (size_t merge = 0; merge < function->merge_count; merge++)
        widest = FLINT_MAX(widest, cx_state_width(function, merge));
    control->states.width = 1 + widest;
    control->next_look = solver->heap->ctx->steps + (cx_is_patient(solver->m) ? FIRST_LOOK : 0);
    cx_refs_open(&control->kept, solver->heap);
    if ((solver->m->store.without & CX_SAVING_CONTROL) == 0 && draws_twice(function) &&
        (control->row = cx_alloc(2 * (1 + widest), sizeof(cx_ref), solver->heap->ctx)) != NULL)
        solver->control = control;
}

void
cx_close_control(cx_control *control, cx_heap *heap)
{
    cx_free(control->automaton.nodes, heap->ctx);
    cx_free(control->automaton.moves, heap->ctx);
    cx_free(control->row, heap->ctx);
    cx_dict_clear(&control->automaton.partitions, heap);
    cx_dict_clear(&control->states, heap);
    cx_dict_clear(&control->labels, heap);
    cx_dict_clear(&control->seen, heap);
    cx_refs_close(&control->kept, heap);
    if (control->scales.ctx != NULL)
        cx_scales_clear(&control->scales);
    *control = (cx_control){.stage = CX_UNUSED};
}

static bool
is_own_class(const cx_control *c, size_t node)
{
    return c->automaton.nodes[node].class == node;
}

/* Whether some state or some pile becomes simpler. */
static bool
gains(const cx_control *c, size_t merge_count)
{
    const cx_automaton *a = &c->automaton;

    for (size_t node = 0; node < a->node_count; node++) {
        const cx_ref *row = cx_row(&c->states, node);
        const cx_ref *firsts = cx_row(&a->partitions, a->nodes[node].partition);

        if (*row == CX_UNSET || *row == cx_small((int64_t)merge_count))
            continue;
        if (!is_own_class(c, node))
            return true;
        for (size_t kind = 0; kind < a->kinds && a->nodes[node].reads_card; kind++)
            if (firsts[kind] != cx_small((int64_t)kind))
                return true;
    }
    return false;
}

/* With two piles for each node, the automaton may take this multiple of the states' steps. */
static cx_status
look(uint64_t share, cx_solver *solver)
{
    cx_control *c = solver->control;
    cx_ctx *ctx = solver->heap->ctx;
    uint64_t start = ctx->steps, earned = share * (start - solver->first_step - c->spent), limit;
    cx_status status = CX_OK;

    if (!cx_is_patient(solver->m))
        earned = FIRST_LOOK + 2 * c->spent;
    else if (c->watched < 2 * c->seen.count || c->watched == 0)
        earned = 0;
    if (earned > c->spent)
        status = cx_scout(earned - c->spent, solver);
    c->spent += ctx->steps - start;
    c->next_look = ctx->steps + (start - solver->first_step) / 4;
    if (status != CX_OK || c->stage != CX_WATCHING || c->expanded == 0 ||
        c->expanded < c->automaton.node_count)
        return status;
    limit = cx_start_trial(FIRST_LOOK + c->spent, ctx);
    status = c->kept.count > 0 ? cx_minimise(&c->automaton, solver->heap) : CX_ELIMIT;
    cx_end_trial(limit, ctx);
    if (status == CX_EINTERRUPTED)
        return status;
    c->stage =
        status == CX_OK && gains(c, solver->function->merge_count) ? CX_JUST_READY : CX_UNUSED;
    solver->m->located = c->stage == CX_JUST_READY;
    return c->stage == CX_UNUSED ? CX_OK : (ctx->status = CX_EUNSOLVED);
}

cx_status
cx_watch_states(size_t merge, const cx_ref *key, cx_solver *solver)
{
    cx_control *c = solver->control;
    cx_status status = CX_OK;
    size_t row;

    if (c->stage != CX_WATCHING)
        return CX_OK;
    if (cx_describe_node(merge, key, solver) != CX_UNSET) {
        cx_ref hash = cx_hash_words(c->row, c->states.width) | 1;

        c->watched++;
        if ((status = cx_charge(WATCHING_STEPS, solver->heap->ctx)) == CX_OK)
            status = cx_dict_add(&row, &c->seen, &hash, solver->heap);
    }
    if (status == CX_OK && solver->heap->ctx->steps >= c->next_look)
        status = look(1, solver);
    if (c->stage == CX_UNUSED || c->seen.count > MOST_WATCHED) {
        cx_close_control(c, solver->heap);
        solver->control = NULL;
    }
    return status;
}

cx_status
cx_look_last(cx_solver *solver)
{
    bool is_watching = solver->control != NULL && solver->control->stage == CX_WATCHING;

    return is_watching ? look(LAST_SHARE, solver) : CX_OK;
}

/* Each kind's copies go to the first that it is counted with. */
static cx_ref
join_kinds(cx_ref contents, const cx_ref *firsts, const cx_control *c, cx_heap *heap)
{
    int64_t copies[CX_MOST_CONTROL_KINDS] = {0};
    cx_entry entry, entries[CX_MOST_CONTROL_KINDS];
    size_t position = 0, kind = 0, count = 0;
    bool has_moved = false;

    while (cx_next_entry(&entry, &position, contents)) {
        while (kind < c->automaton.kinds && c->entries[kind].item != entry.item)
            kind++;
        if (kind == c->automaton.kinds)
            return CX_DECLINED;
        copies[cx_small_value(firsts[kind])] += entry.copies;
        has_moved = has_moved || firsts[kind] != cx_small((int64_t)kind);
    }
    for (kind = 0; kind < c->automaton.kinds && has_moved; kind++)
        if (copies[kind] > 0)
            entries[count++] = (cx_entry){c->entries[kind].item, copies[kind]};
    return has_moved ? cx_make_bag(entries, count, heap) : contents;
}

cx_status
cx_simplify_state(size_t merge, cx_ref *key, cx_solver *solver)
{
    cx_control *c = solver->control;
    cx_ref contents = cx_describe_node(merge, key, solver);
    const cx_ref *row = cx_dict_find(&c->states, c->row);
    size_t class;

    /* The first state's code may read the pile. */
    if (row == NULL || contents == CX_UNSET || merge == 0)
        return CX_OK;
    class = c->automaton.nodes[(size_t)(row - cx_row(&c->states, 1)) / c->states.width].class;
    contents =
        join_kinds(contents, cx_row(&c->automaton.partitions, c->automaton.nodes[class].partition),
                   c, solver->heap);
    if (contents == CX_NONE || contents == CX_DECLINED)
        return cx_status_of(contents, solver->heap);
    row = cx_row(&c->states, class) + 1;
    for (size_t i = 0; i < cx_state_width(solver->function, merge); i++)
        key[i] = row[i] == CX_SLOT ? contents | CX_TAG_CONTENTS : row[i];
    return cx_charge(WATCHING_STEPS + c->automaton.kinds, solver->heap->ctx);
}
