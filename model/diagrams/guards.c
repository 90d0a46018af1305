/* The paths on which code runs, and what may go wrong on them.
 *
 * Diagrams also have paths that no deal can take, and values for paths that never computed them. So
 * an error is a leaf at first, and becomes real only if a count finds weight on it. */
#include "model/diagrams/walker.h"
#include "model/values/lump.h"

enum { FEW_OPERANDS = 8 };

void
cx_push_guard(cx_guard *guard, cx_diagram condition, cx_guard_kind kind, cx_walker *w)
{
    *guard = (cx_guard){.condition = condition, kind, w->guard};
    w->guard = guard;
}

void
cx_pop_guard(cx_walker *w)
{
    w->guard = w->guard->outer;
}

static cx_diagram
path_of(cx_guard *guard, cx_forest *f)
{
    cx_diagram own;

    if (guard == NULL || guard->has_path)
        return guard == NULL ? CX_ALWAYS : guard->path;
    own = guard->kind == CX_WHERE_POSITIVE ? cx_is_positive(guard->condition, f)
          : guard->kind == CX_WHERE_FALSE  ? cx_not(guard->condition, f)
                                           : guard->condition;
    guard->path = cx_both(path_of(guard->outer, f), own, f);
    guard->has_path = f->halt == CX_RUNNING;
    return guard->path;
}

cx_diagram
cx_present_path(cx_walker *w)
{
    return path_of(w->guard, &w->forest);
}

static cx_diagram
live_path(cx_walker *w)
{
    return cx_both(w->experiment->given, cx_present_path(w), &w->forest);
}

/* A value other than CX_UNSET that the diagram may have here, or CX_UNSET. */
static cx_ref
find_example(cx_diagram d, cx_walker *w)
{
    cx_forest *f = &w->forest;
    cx_diagram unset = cx_leaf(CX_UNSET, f);
    cx_ref law;

    if ((d = cx_if(live_path(w), d, unset, f)) == unset || d == CX_VOID ||
        (law = cx_law_of(d, false, f)) == CX_NONE)
        return CX_UNSET;
    return cx_length(law) > 1 ? cx_items(law)[1] : CX_UNSET;
}

bool
cx_may_hold(cx_diagram condition, cx_walker *w)
{
    cx_forest *f = &w->forest;

    return !cx_is_impossible(condition) &&
           find_example(cx_if(condition, CX_ALWAYS, cx_leaf(CX_UNSET, f), f), w) != CX_UNSET;
}

bool
cx_overlook_error(cx_walker *w)
{
    if (w->forest.halt != CX_FAILED || w->forest.heap->ctx->status != CX_EDOMAIN)
        return false;
    w->forest.halt = CX_RUNNING;
    w->m->located = false;
    return true;
}

void
cx_rule_out(cx_diagram condition, cx_walker *w)
{
    if (cx_may_hold(condition, w))
        cx_decline(w);
}

void
cx_observe(cx_diagram condition, cx_walker *w)
{
    cx_forest *f = &w->forest;

    if (condition != CX_ALWAYS && condition != CX_VOID)
        w->experiment->given =
            cx_both(w->experiment->given, cx_if(cx_present_path(w), condition, CX_ALWAYS, f), f);
}

static bool
is_error(cx_ref value)
{
    return cx_is_list(value) && cx_length(value) == 2 && cx_items(value)[0] == CX_DECLINED;
}

static cx_ref
keep_error(const cx_ref *values, const void *data, cx_heap *heap)
{
    (void)data;
    (void)heap;
    return is_error(*values) ? *values : CX_UNSET;
}

static cx_ref
drop_error(const cx_ref *values, const void *data, cx_heap *heap)
{
    (void)data;
    (void)heap;
    return is_error(*values) ? CX_DECLINED : *values;
}

static cx_diagram
settle_errors(cx_diagram d, cx_walker *w)
{
    cx_forest *f = &w->forest;
    cx_ref error = find_example(cx_map_leaves(keep_error, NULL, &d, 1, f), w);

    if (error == CX_UNSET)
        return cx_map_leaves(drop_error, NULL, &d, 1, f);
    cx_set_error(f->heap->ctx, CX_EDOMAIN, "%s", cx_string_of(cx_items(error)[1]));
    w->m->located = true;
    return cx_stop(CX_FAILED, f);
}

/* The constant operands stay in values. If more than three vary, the first go in nested pairs. */
typedef struct {
    cx_leaf_function function;
    const void *data;
    cx_ref *values;
    size_t *varying, varying_count;
    cx_walker *w;
} lifting;

static cx_ref
apply_and_catch(const cx_ref *leaves, const void *data, cx_heap *heap)
{
    const lifting *l = data;
    size_t direct = FLINT_MIN(l->varying_count, CX_MOST_OPERANDS), rest = l->varying_count;
    size_t mark = cx_mark(heap);
    cx_machine *m = l->w->m;
    cx_ref value = direct > 0 ? leaves[0] : CX_UNSET;

    while (direct > 1)
        l->values[l->varying[--rest]] = leaves[--direct];
    for (; rest > 1; value = cx_items(value)[0])
        l->values[l->varying[--rest]] = cx_items(value)[1];
    if (rest == 1)
        l->values[*l->varying] = value;
    if (cx_safe_point(12, m) != CX_OK)
        return CX_NONE;
    value = l->function(l->values, l->data, heap);
    if (value != CX_NONE || heap->ctx->status != CX_EDOMAIN || l->w->forest.halt > CX_FAILED)
        return value;
    l->w->forest.halt = CX_RUNNING;
    heap->stack.count = mark;
    heap->stack_failed = false;
    cx_locate(l->w->site, m);
    m->located = false;
    value = cx_make_string(cx_ctx_error(heap->ctx), heap);
    return value == CX_NONE ? CX_NONE
                            : cx_pair_of_leaves((cx_ref[]){CX_DECLINED, value}, NULL, heap);
}

static cx_diagram
lift(lifting *l, const cx_diagram *operands, size_t count)
{
    cx_forest *f = &l->w->forest;
    cx_diagram x[CX_MOST_OPERANDS] = {0}, result;
    size_t taken = 0;

    for (size_t i = 0; i < count; i++) {
        if (operands[i] == CX_VOID)
            return CX_VOID;
        if (cx_is_leaf(operands[i], f))
            l->values[i] = cx_leaf_value(operands[i], f);
        else
            l->varying[l->varying_count++] = i;
    }
    for (size_t i = 0; i < l->varying_count; i++) {
        x[taken++] = operands[l->varying[i]];
        if (taken == 2 && l->varying_count - i >= CX_MOST_OPERANDS)
            x[0] = cx_map_leaves(cx_pair_of_leaves, NULL, x, taken--, f);
    }
    result = cx_map_leaves(apply_and_catch, l, x, taken, f);
    return (cx_vertex_of(result, f)->holds & CX_HOLDS_ERRORS) != 0 ? settle_errors(result, l->w)
                                                                   : result;
}

cx_diagram
cx_lift(cx_leaf_function function, const void *data, const cx_diagram *operands, size_t count,
        cx_walker *w)
{
    cx_ctx *ctx = w->forest.heap->ctx;
    cx_ref values[FEW_OPERANDS];
    size_t varying[FEW_OPERANDS];
    lifting l = {function, data, values, varying, 0, w};
    cx_diagram result;

    if (count <= FEW_OPERANDS)
        return lift(&l, operands, count);
    if ((l.values = cx_alloc(count, sizeof *values + sizeof *varying, ctx)) == NULL)
        return cx_stop(CX_FAILED, &w->forest);
    l.varying = (size_t *)(l.values + count);
    result = lift(&l, operands, count);
    cx_free(l.values, ctx);
    return result;
}

cx_diagram
cx_lift_fold(cx_leaf_function function, const void *data, cx_diagram state, const cx_runs *runs,
             cx_walker *w)
{
    cx_diagram *copies = cx_walker_alloc(runs->count, sizeof *copies, w);
    cx_ref values[CX_MOST_OPERANDS];
    size_t varying[CX_MOST_OPERANDS] = {0, 1, 2};
    lifting l = {function, data, values, varying, CX_MOST_OPERANDS, w};

    for (size_t i = 0; copies != NULL && i < runs->count; i++)
        copies[i] = runs->runs[i].copies;
    for (size_t next = 0; next < runs->count && cx_is_running(w);) {
        state = cx_accumulate(&next, apply_and_catch, &l, state, copies, runs->count, &w->forest);
        if ((cx_vertex_of(state, &w->forest)->holds & CX_HOLDS_ERRORS) != 0)
            state = settle_errors(state, w);
    }
    return cx_is_running(w) ? state : CX_VOID;
}

typedef struct {
    cx_instruction instruction;
    cx_machine *m;
} instruction_call;

static cx_ref
run_instruction(const cx_ref *values, const void *data, cx_heap *heap)
{
    const instruction_call *call = data;
    const cx_instruction *at = &call->instruction;
    cx_ref r[CX_MOST_OPERANDS], value;

    for (size_t i = 0; i < CX_MOST_OPERANDS; i++)
        r[i] = i < at->count ? values[i] : CX_UNSET;
    if (at->opcode == CX_OP_TEST && cx_is_boolean(*r))
        return *r;
    if (at->opcode >= CX_OP_TEST)
        return cx_decide(at, r, heap);
    /* A check has no value of its own. */
    return (value = cx_operate(at, r, call->m)) == CX_UNSET ? *r : value;
}

cx_diagram
cx_lift_instruction(cx_opcode opcode, const cx_node *node, const cx_diagram *operands, size_t count,
                    cx_walker *w)
{
    static const int reads[CX_MOST_OPERANDS] = {0, 1, 2};
    instruction_call call = {
        {(uint8_t)opcode, true, .c = 1, .count = (unsigned)count, .reads = reads, .node = node},
        w->m};

    return cx_lift(run_instruction, &call, operands, count, w);
}

cx_diagram
cx_as_condition(cx_symbolic value, cx_walker *w)
{
    cx_diagram d = cx_flatten(value, w);

    if (!cx_has_integers(d) && cx_vertex_of(d, &w->forest)->holds == CX_HOLDS_BOOLEANS)
        return d;
    return cx_lift_instruction(CX_OP_TEST, NULL, &d, 1, w);
}

/* Anything that is no count becomes -1. */
static cx_ref
read_count(const cx_ref *values, const void *data, cx_heap *heap)
{
    (void)data;
    if (cx_hides_value(*values))
        return cx_request_detail(*values, heap);
    return cx_is_small(*values) && FLINT_ABS(cx_small_value(*values)) <= CX_LARGEST_OFFSET
               ? *values
               : cx_small(-1);
}

cx_diagram
cx_as_count(cx_symbolic value, cx_walker *w)
{
    cx_forest *f = &w->forest;
    cx_diagram d = cx_flatten(value, w);

    if (!cx_is_integral(d, f))
        d = cx_map_leaves(read_count, NULL, &d, 1, f);
    cx_rule_out(cx_is_related(CX_LESS, d, CX_NOUGHT, f), w);
    return cx_greater(d, CX_NOUGHT, f);
}

/* Paths that do not come here belong to the first case. */
cx_ref
cx_known_value(cx_symbolic value, cx_walker *w)
{
    cx_forest *f = &w->forest;
    cx_experiment *e = w->experiment;
    cx_diagram d = cx_flatten(value, w), path;
    cx_ref options, chosen;

    if (cx_is_leaf(d, f))
        return cx_leaf_value(d, f);
    if ((path = live_path(w)) == CX_NEVER ||
        (options = cx_list_leaves(cx_restrict(d, path, f), f)) == CX_NONE ||
        cx_length(options) == 0)
        return CX_DECLINED;
    if (cx_length(options) == 1)
        return cx_items(options)[0];
    if (w->replay != NULL)
        cx_unroll(w->replay->loop, w);
    if (!cx_goes_on(
            cx_grow(&e->cases, &e->case_capacity, e->next_case + 1, sizeof(cx_case), f->heap->ctx),
            f))
        return CX_DECLINED;
    w->task->has_cases = true;
    if (e->next_case == e->case_count)
        e->cases[e->case_count++] = (cx_case){0, options};
    options = e->cases[e->next_case].options;
    chosen = cx_items(options)[e->cases[e->next_case++].chosen];
    e->given = cx_both(e->given,
                       cx_if(path, cx_where_word(d, chosen, f),
                             chosen == cx_items(options)[0] ? CX_ALWAYS : CX_NEVER, f),
                       f);
    return chosen;
}
