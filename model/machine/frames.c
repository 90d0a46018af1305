/* Calls of plain functions, their remembered results, and constants. */
#include "model/files.h"
#include "model/machine/machine.h"
#include "model/values/lump.h"

#include <string.h>

enum {
    LEAST_REMEMBERED_STEPS = 12,
    LARGE_LOOKUP_STEPS = 200,
    ROWS_PER_STEP = 64,
    TRIAL_CALLS = 20000, /* after which a cache that is rarely hit is given up */
    CALLS_PER_HIT = 16,
};

typedef struct cx_memo {
    const cx_function *function;
    cx_dict results; /* and their methods, by the packed arguments */
    uint64_t calls, hits;
    struct cx_memo *next;
} memo;

typedef struct cx_frame {
    const cx_instruction *call;
    memo *memo; /* NULL unless the call is remembered */
    size_t caller_base;
    size_t start; /* of the registers; a remembered call's packed arguments lie there */
    size_t pile_count;
    uint64_t steps;
    unsigned methods;
} frame;

void
cx_machine_init(cx_machine *m)
{
    memset(m, 0, sizeof *m);
    cx_heap_init(&m->store.heap);
    cx_refs_open(&m->store.literals, &m->store.heap);
    cx_refs_open(&m->registers, &m->store.heap);
    cx_refs_open(&m->piles, &m->store.heap);
    m->rules = m->parts = CX_UNSET;
    m->last_borrowed_step = UINT64_MAX;
    m->renumbering = (cx_dict){.width = 2, .payload = 1};
    m->recent = (cx_dict){.width = 1, .payload = 2};
    m->memo_addresses = m->expressions = (cx_dict){.width = 1, .payload = 1};
}

void
cx_machine_clear(cx_machine *m)
{
    cx_heap *heap = &m->store.heap;

    cx_forget_solutions(m);
    cx_forget_calls(true, m);
    cx_dict_clear(&m->memo_addresses, heap);
    cx_dict_clear(&m->renumbering, heap);
    cx_dict_clear(&m->expressions, heap);
    cx_refs_close(&m->store.literals, heap);
    cx_refs_close(&m->registers, heap);
    cx_refs_close(&m->piles, heap);
    cx_free(m->frames, heap->ctx);
    cx_heap_clear(heap);
    cx_arena_clear(&m->store.arena, NULL);
}

static bool
is_rarely_hit(const memo *known)
{
    return !known->function->recursive && known->hits * CALLS_PER_HIT < known->calls;
}

void
cx_forget_calls(bool all, cx_machine *m)
{
    for (memo *known = m->memos; known != NULL; known = known->next)
        if (all || is_rarely_hit(known))
            cx_dict_clear(&known->results, &m->store.heap);
    cx_dict_clear(&m->recent, &m->store.heap);
}

void
cx_forget_solutions(cx_machine *m)
{
    if (m->host != NULL)
        m->host->detach(m);
    m->host = NULL;
}

static memo *
memo_of(const cx_function *function, cx_machine *m)
{
    cx_ref key = cx_handle(function), *address;
    memo **recent = m->recent_memos + (cx_mix(0, key) >> 32) % CX_RECENT_MEMOS, *fresh;
    size_t row;

    if (*recent != NULL && (*recent)->function == function)
        return *recent;
    if (cx_dict_add(&row, &m->memo_addresses, &key, &m->store.heap) != CX_OK)
        return NULL;
    if (*(address = cx_row(&m->memo_addresses, row) + 1) == CX_NONE) {
        if ((fresh = cx_arena_alloc(&m->store.arena, 1, sizeof *fresh, m->store.heap.ctx)) == NULL)
            return NULL;
        *fresh =
            (memo){function, {.width = function->parameter_count, .payload = 2}, .next = m->memos};
        *address = cx_handle(m->memos = fresh);
    }
    return *recent = cx_address_of(*address);
}

void
cx_collect_garbage(cx_machine *m)
{
    const cx_ctx *ctx = m->store.heap.ctx;

    cx_forget_calls(ctx->memory >> 19 > ctx->limits[CX_LIMIT_MEMORY], m);
    cx_collect(&m->store.heap);
}

cx_status
cx_push_frame(size_t *base, const cx_function *function, cx_machine *m)
{
    cx_ref *at;

    if (cx_refs_reserve(&m->registers, function->constant_count + function->frame_size,
                        &m->store.heap) != CX_OK)
        return CX_ELIMIT;
    at = m->registers.items + m->registers.count;
    memcpy(at, function->constants, function->constant_count * sizeof *at);
    for (cx_ref *r = at + function->constant_count, *end = r + function->frame_size; r < end; r++)
        *r = CX_UNSET;
    *base = m->registers.count + function->constant_count;
    m->registers.count = *base + function->frame_size;
    return CX_OK;
}

const cx_function *
cx_plain_function(cx_definition *definition, cx_machine *m)
{
    if (definition->plain == NULL)
        definition->plain = cx_compile_plain(definition, &m->store);
    return definition->plain;
}

const cx_function *
cx_expression_function(const cx_node *node, const cx_definition *definition, cx_machine *m)
{
    cx_ref key = cx_handle(node), address;
    const cx_ref *known = cx_dict_find(&m->expressions, &key);
    const cx_function *function;

    if (known != NULL)
        return cx_address_of(*known);
    if ((function = cx_compile_outline(node, definition, &m->store)) == NULL)
        return NULL;
    address = cx_handle(function);
    return cx_dict_set(&m->expressions, &key, &address, &m->store.heap) == CX_OK ? function : NULL;
}

cx_status
cx_enter_call(cx_ref *value, const cx_instruction **at, size_t *base, cx_machine *m)
{
    const cx_instruction *call = *at;
    const cx_function *function =
        call->function ? call->function : cx_plain_function(call->node->definition, m);
    cx_ctx *ctx = m->store.heap.ctx;
    frame entry = {call, NULL, *base, m->registers.count, m->piles.count, 0, m->methods};
    cx_status status;

    if (function == NULL)
        return cx_status_of(CX_NONE, &m->store.heap);
    for (size_t i = 0; i < call->count && m->rules != CX_UNSET; i++) {
        if (!cx_is_lump((m->registers.items + *base)[call->reads[i]]))
            continue;
        *value = cx_run_for_members(function, cx_gather(call, m->registers.items + *base), m);
        if (*value != CX_DECLINED)
            return cx_status_of(*value, &m->store.heap);
        break;
    }
    if (function->remembers && (entry.memo = memo_of(function, m)) == NULL)
        return CX_ELIMIT;
    if (entry.memo != NULL && entry.memo->calls >= TRIAL_CALLS && is_rarely_hit(entry.memo))
        entry.memo = NULL;
    if (entry.memo != NULL) {
        const cx_ref *found;

        if (cx_refs_reserve(&m->registers, call->count, &m->store.heap) != CX_OK)
            return CX_ELIMIT;
        if ((status = cx_update_piles(m)) != CX_OK)
            return status;
        cx_pack(m->registers.items + entry.start, m->registers.items + *base, call->reads,
                call->count, m);
        entry.memo->calls++;
        if ((found = cx_dict_find(&entry.memo->results, m->registers.items + entry.start)) !=
            NULL) {
            entry.memo->hits++;
            m->methods |= (unsigned)cx_small_value(found[1]);
            *value = found[0];
            return cx_charge(8, ctx);
        }
        m->registers.count += call->count;
    }
    if (m->frame_count >= ctx->limits[CX_LIMIT_RECURSION])
        return cx_fail_limit(CX_LIMIT_RECURSION, "the recursion", ctx);
    if ((status = cx_safe_point(8 + function->length / 4, m)) != CX_OK ||
        (m->frame_count == m->frame_capacity &&
         (status = cx_grow(&m->frames, &m->frame_capacity, m->frame_count + 1, sizeof entry,
                           ctx)) != CX_OK) ||
        (status = cx_push_frame(base, function, m)) != CX_OK)
        return status;
    for (size_t i = 0; i < call->count; i++)
        m->registers.items[*base + i] = (m->registers.items + entry.caller_base)[call->reads[i]];
    entry.steps = ctx->steps;
    m->frames[m->frame_count++] = entry;
    m->methods = 0;
    *value = CX_NONE;
    *at = function->code;
    return CX_OK;
}

/* A lookup slows down as the table outgrows the processor's caches. */
static uint64_t
lookup_steps(const memo *known)
{
    return LEAST_REMEMBERED_STEPS +
           (known->function->recursive
                ? 0
                : FLINT_MIN(known->results.count / ROWS_PER_STEP, LARGE_LOOKUP_STEPS));
}

cx_status
cx_leave_call(cx_ref value, const cx_instruction **at, size_t *base, cx_machine *m)
{
    const frame *entry = m->frames + --m->frame_count;
    cx_ref payload[] = {value, cx_small(m->methods)};
    cx_heap *heap = &m->store.heap;
    cx_status status = CX_OK;

    if (entry->memo != NULL && heap->ctx->steps - entry->steps >= lookup_steps(entry->memo)) {
        cx_dict *results = &entry->memo->results;

        status = cx_dict_set(results, m->registers.items + entry->start, payload, heap);
        heap->headroom -= (int64_t)((results->width + 4) * sizeof value);
    }
    m->methods |= entry->methods;
    m->registers.count = entry->start;
    m->piles.count = entry->pile_count;
    *at = entry->call;
    *base = entry->caller_base;
    return status;
}

bool
cx_overlook(cx_status status, cx_machine *m)
{
    if (status == CX_EINTERRUPTED || m->store.heap.need != CX_NEED_NOTHING)
        return false;
    m->located = m->blamed = m->store.heap.stack_failed = false;
    return true;
}

void
cx_locate(const cx_node *node, cx_machine *m)
{
    if (m->store.heap.need != CX_NEED_NOTHING && m->requester == NULL &&
        !cx_is_standard(node->place.source))
        m->requester = node;
    if (m->located || m->store.heap.need != CX_NEED_NOTHING || cx_is_standard(node->place.source) ||
        m->store.heap.ctx->status == CX_EINTERRUPTED)
        return;
    cx_locate_error(node->place, m->store.heap.ctx);
    m->located = true;
}

void
cx_unwind(const cx_instruction *at, size_t depth, cx_machine *m)
{
    cx_locate(at->site, m);
    for (; m->frame_count > depth; m->frame_count--)
        cx_locate(m->frames[m->frame_count - 1].call->site, m);
}

cx_status
cx_nest(cx_machine *m)
{
    cx_ctx *ctx = m->store.heap.ctx;

    if (m->nesting >= ctx->limits[CX_LIMIT_NESTING])
        return cx_fail_limit(CX_LIMIT_NESTING, "the nesting of queries, random calls and constants",
                             ctx);
    m->nesting++;
    return CX_OK;
}

cx_ref
cx_run_function(const cx_function *function, const cx_ref *arguments, cx_machine *m)
{
    size_t start = m->registers.count, pile_count = m->piles.count, base;
    const cx_instruction *end;
    cx_ref value = CX_NONE;

    if (function == NULL || cx_push_frame(&base, function, m) != CX_OK)
        return CX_NONE;
    for (size_t i = 0; arguments != NULL && i < function->parameter_count; i++)
        m->registers.items[base + i] = arguments[i];
    if ((end = cx_run(function->code, base, false, m)) != NULL)
        value = (m->registers.items + base)[end->b];
    if (value != CX_NONE && cx_is_pile(value)) {
        value =
            cx_refuse(&m->store.heap, "a pile is no value: draw from it inside a query or a def");
        cx_locate(function->node, m);
    }
    m->registers.count = start;
    m->piles.count = pile_count;
    return value;
}

cx_ref
cx_run_definition(cx_definition *definition, const cx_ref *arguments, cx_machine *m)
{
    return cx_run_function(cx_plain_function(definition, m), arguments, m);
}

typedef struct {
    const cx_function *function;
    cx_machine *m;
} member_call;

/* An error is met again by the ordinary call. So is a method, which a remembered lump would hide.
 */
static cx_ref
run_member(const cx_ref *arguments, const void *data, cx_heap *heap)
{
    const member_call *call = data;
    unsigned methods = call->m->methods;
    cx_ref value = CX_NONE;

    call->m->methods = 0;
    if (cx_nest(call->m) == CX_OK) {
        value = cx_run_function(call->function, arguments, call->m);
        call->m->nesting--;
    }
    if (value == CX_NONE && heap->ctx->status == CX_EDOMAIN)
        call->m->located = false;
    value = value != CX_NONE && call->m->methods != 0 ? CX_DECLINED : value;
    call->m->methods = methods;
    return value;
}

cx_ref
cx_run_for_members(const cx_function *function, const cx_ref *arguments, cx_machine *m)
{
    enum { MOST_ARGUMENTS = 8 };
    size_t count = function->parameter_count, index = cx_find_only_lump(arguments, count);
    cx_member_function each = {cx_handle(function), run_member, &(member_call){function, m}, false,
                               true};
    cx_ref copy[MOST_ARGUMENTS];

    if (index == count || count > MOST_ARGUMENTS)
        return CX_DECLINED;
    /* The registers may move. */
    memcpy(copy, arguments, count * sizeof *copy);
    return cx_for_members(&each, copy, count, index, &m->store.heap);
}

cx_ref
cx_constant_value(cx_definition *constant, cx_machine *m)
{
    unsigned methods = m->methods;
    cx_ref rules = m->rules, parts = m->parts, value;

    if (constant->value == CX_NONE) {
        uint64_t other_steps = m->store.heap.ctx->steps - m->constant_steps;
        struct cx_race *rival = m->rival;

        if (constant->evaluating)
            return cx_refuse(&m->store.heap, "the constant '%s' is circular: it depends on itself",
                             constant->name);
        if (cx_nest(m) != CX_OK)
            return CX_NONE;
        constant->evaluating = true;
        m->rules = m->parts = CX_UNSET;
        m->methods = 0;
        m->rival = NULL;
        value = cx_run_definition(constant, NULL, m);
        m->rival = rival;
        m->constant_steps = m->store.heap.ctx->steps - other_steps;
        constant->methods = m->methods;
        constant->evaluating = false;
        m->rules = rules;
        m->parts = parts;
        m->nesting--;
        if (cx_refs_append(&m->store.literals, value, &m->store.heap) != CX_OK)
            return CX_NONE;
        constant->value = value;
    }
    m->methods = methods | constant->methods;
    return constant->value;
}
