/* Which registers a state must hold. */
#include "model/compiler/compiler.h"

#include <string.h>

static void
join(uint64_t *set, const cx_dataflow *flow, size_t index)
{
    const cx_instruction *instruction = flow->function->code + index;
    bool falls = instruction->opcode != CX_OP_JUMP && instruction->opcode != CX_OP_RETURN;
    bool jumps = instruction->jump != 0 || instruction->opcode == CX_OP_JUMP;
    const uint64_t *next = flow->rows + (index + 1) * flow->words;
    const uint64_t *target =
        flow->rows + (size_t)((ptrdiff_t)index + instruction->jump) * flow->words;

    for (size_t i = 0; i < flow->words; i++)
        set[i] = (falls ? next[i] : 0) | (jumps ? target[i] : 0);
}

cx_status
cx_solve_dataflow(cx_dataflow *flow, cx_ctx *ctx)
{
    size_t length = flow->function->length, bytes;
    uint64_t *set;

    flow->words = flow->function->register_count / 64 + 1;
    bytes = flow->words * sizeof *set;
    if ((flow->rows = cx_alloc(length + 2, bytes, ctx)) == NULL)
        return CX_ELIMIT;
    set = flow->rows + (length + 1) * flow->words;
    for (bool changed = true; changed;) {
        cx_status status = cx_charge(length * (2 + flow->words), ctx);

        if (status != CX_OK)
            return status;
        changed = false;
        for (size_t i = length; i-- > 0;) {
            join(set, flow, i);
            flow->transfer(set, flow->function->code + i, flow->data);
            changed = changed || memcmp(set, flow->rows + i * flow->words, bytes) != 0;
            memcpy(flow->rows + i * flow->words, set, bytes);
        }
    }
    return CX_OK;
}

/* A move into a dead register reads nothing, so an unused argument stays out of the state. */
static void
transfer_liveness(uint64_t *set, const cx_instruction *instruction, const void *data)
{
    (void)data;
    if (instruction->opcode == CX_OP_MOVE && !cx_has_bit(set, instruction->a))
        return;
    for (int i = 0; i < instruction->width; i++)
        cx_set_bit(set, instruction->a + i, false);
    for (size_t i = 0; i < instruction->count; i++)
        cx_set_bit(set, instruction->reads[i], true);
}

static bool
may_take_pile(const cx_instruction *at, size_t index)
{
    if (at->opcode == CX_OP_BUILTIN)
        return at->node->builtin->special != CX_ORDINARY;
    return at->opcode == CX_OP_MOVE || at->opcode == CX_OP_CALL || at->opcode == CX_OP_QUERY ||
           at->opcode == CX_OP_COMMUTES || at->opcode == CX_OP_SUMMARY ||
           at->opcode == CX_OP_RETURN ||
           (at->opcode >= CX_OP_DRAW && at->opcode != CX_OP_REGION && index == 0);
}

/* The code before the first draw runs once. A register that only it writes is the same in every
 * state, and simply stays in the frame, unless it may be a pile. */
static void
find_varying(uint64_t *varying, const cx_function *function)
{
    const cx_instruction *first = function->code, *end = first + function->length;

    while (first < end && !first->repeats && first->opcode < CX_OP_DRAW)
        first++;
    for (const cx_instruction *at = first; at < end; at++) {
        for (size_t i = 0; i < at->count; i++)
            if (may_take_pile(at, i))
                cx_set_bit(varying, at->reads[i], true);
        for (int i = 0; i < at->width; i++)
            cx_set_bit(varying, at->a + i, true);
    }
}

static cx_status
list_live(cx_live *live, const uint64_t *set, const cx_dataflow *flow, cx_store *store)
{
    const cx_function *function = flow->function;
    size_t count = 0;
    int *registers;

    for (size_t i = 0; i < flow->words; i++)
        count += (size_t)__builtin_popcountll(set[i]);
    if ((registers = cx_arena_alloc(&store->arena, count, sizeof *registers, store->heap.ctx)) ==
        NULL)
        return CX_ELIMIT;
    *live = (cx_live){.registers = registers};
    for (int weak = 0; weak <= 1; weak++) {
        live->strong_count = live->count;
        for (int i = 0; i < (int)function->register_count; i++)
            if (cx_has_bit(set, i) && function->registers[i].weak == weak)
                registers[live->count++] = i;
    }
    return cx_charge(function->register_count, store->heap.ctx);
}

cx_status
cx_find_live(cx_function *function, cx_store *store)
{
    cx_dataflow flow = {.function = function, .transfer = transfer_liveness};
    cx_status status = cx_solve_dataflow(&flow, store->heap.ctx);

    if (status == CX_OK) {
        /* The row after the code's end is empty. */
        uint64_t *varying = flow.rows + function->length * flow.words;

        find_varying(varying, function);
        /* The first merge, before that code, keeps all that it reads. */
        for (size_t row = 2; row < function->length; row++)
            for (size_t i = 0; i < flow.words; i++)
                flow.rows[row * flow.words + i] &= varying[i];
    }
    for (size_t i = 0; i < function->length && status == CX_OK; i++)
        if (function->code[i].opcode >= CX_OP_MERGE)
            status = list_live(&function->code[i].point->live, flow.rows + (i + 1) * flow.words,
                               &flow, store);
    cx_free(flow.rows, store->heap.ctx);
    return status;
}

static bool
is_tried(const cx_instruction *at)
{
    return at->opcode == CX_OP_EACH_START &&
           (at->option == CX_TRIES_ORDERS || at->option == CX_COMMUTES_OR_TRIES);
}

static cx_status
add_point(cx_instruction *at, const uint64_t *set, const cx_dataflow *flow, cx_store *store)
{
    if ((at->point = cx_arena_alloc(&store->arena, 1, sizeof(cx_point), store->heap.ctx)) == NULL)
        return CX_ELIMIT;
    at->point->instruction = at;
    return list_live(&at->point->live, set, flow, store);
}

/* The loop's point lists what one round hands to the next, and an exit's what is live past it. */
static cx_status
mark_trial(cx_instruction *start, const cx_dataflow *flow, cx_store *store)
{
    const cx_instruction *code = flow->function->code;
    cx_instruction *step = start + 1 + start[1].jump;
    uint64_t *carried = flow->rows + (flow->function->length + 1) * flow->words;
    cx_status status = CX_OK;

    memset(carried, 0, flow->words * sizeof *carried);
    for (cx_instruction *at = start + 1; at <= step + 1 && status == CX_OK; at++) {
        if (at->opcode == CX_OP_JUMP && at + at->jump > step && at->point == NULL)
            status = add_point(at, flow->rows + (size_t)(at + at->jump - code) * flow->words, flow,
                               store);
        for (int i = 0; at < step && i < at->width; i++)
            cx_set_bit(carried, at->a + i,
                       cx_has_bit(flow->rows + (size_t)(step - code) * flow->words, at->a + i));
    }
    return status == CX_OK ? add_point(start, carried, flow, store) : status;
}

cx_status
cx_find_trials(cx_instruction *code, const cx_function *function, cx_store *store)
{
    cx_dataflow flow = {.function = function, .transfer = transfer_liveness};
    cx_status status = CX_OK;

    for (size_t i = 0; i < function->length && status == CX_OK; i++)
        if (is_tried(code + i) &&
            (flow.rows != NULL || (status = cx_solve_dataflow(&flow, store->heap.ctx)) == CX_OK))
            status = mark_trial(code + i, &flow, store);
    cx_free(flow.rows, store->heap.ctx);
    return status;
}

static bool
reads_items(const cx_instruction *at, size_t index, bool is_cyclic)
{
    if (at->opcode == CX_OP_BUILTIN)
        return at->node->builtin->special != CX_SPECIAL_LEN;
    if (at->opcode == CX_OP_CALL || at->opcode == CX_OP_SUMMARY || at->opcode == CX_OP_QUERY)
        return !is_cyclic;
    return at->opcode != CX_OP_ADD && at->opcode != CX_OP_MOVE && at->opcode != CX_OP_CHECK_SET &&
           at->opcode != CX_OP_REGION && at->opcode != CX_OP_COMMUTES &&
           (at->opcode != CX_OP_EACH_START || index == 0);
}

/* Where a sum ends up: a tail call moves it to a parameter. */
static int
collector_of(const cx_instruction *sum, const cx_instruction *end)
{
    int holder = sum->a;

    for (const cx_instruction *at = sum + 1; at < end && holder != sum->b; at++)
        holder = at->opcode == CX_OP_MOVE && at->b == holder ? at->a : holder;
    return holder == sum->b ? holder : sum->a;
}

/* These are only hints, which save attempts. */
void
cx_find_collectors(cx_register *registers, const cx_function *function)
{
    const cx_instruction *end = function->code + function->length;

    for (const cx_instruction *at = function->code; at < end; at++) {
        int sum = at->repeats && at->opcode == CX_OP_ADD ? collector_of(at, end) : -1;

        if (sum >= 0 && registers[sum].adds_up)
            registers[sum].collects = registers[sum].is_measured = true;
    }
    for (const cx_instruction *at = function->code; at < end; at++)
        for (size_t i = 0; i < at->count; i++)
            if (at->reads[i] >= 0 && reads_items(at, i, function->cyclic))
                registers[at->reads[i]].is_measured = false;
}
