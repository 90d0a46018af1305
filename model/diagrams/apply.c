/* Operations on diagrams, by Bryant's apply: split on the first variable, and combine the children.
 *
 * The descent counts the cards that each hand has left, and follows no branch that takes more. */
#include "model/diagrams/forest.h"

#include "model/values/lump.h"

enum { EDGE_STEPS = 3, NODE_STEPS = 14, DEEPEST_DESCENT = 3000 };

typedef enum {
    ANY,
    PLUS,
    MINUS,
    SCALE,
    LESSER,
    GREATER,
    COMPARE,
    CHOICE,
    RESTRICTION,
    ONE_MORE,
    CHAIN
} operation_kind;

typedef struct {
    operation_kind kind; /* one from PLUS to COMPARE needs integral operands */
    size_t count;
    cx_leaf_function function;
    const void *data;
    int64_t parameter;       /* the factor, the relations, or the variable */
    const cx_diagram *terms; /* of a chain, up to the parameter; the third operand is an index */
    uint64_t lanes;          /* of those */
    bool prunes;
    unsigned depth;
    cx_forest *f;
} operation;

typedef struct cx_visit {
    cx_diagram x[CX_MOST_OPERANDS];
    uint64_t left;
    cx_diagram result;
} visit;

/* Stands for no result; the offset of a diagram without integers is 0. */
static const cx_diagram unsettled = UINT64_MAX;

static unsigned
possible_relations(cx_diagram a, cx_diagram b, const cx_forest *f)
{
    bool are_parallel = (uint32_t)a == (uint32_t)b;
    int64_t low = are_parallel ? cx_offset_of(a) - cx_offset_of(b) : cx_least(a, f) - cx_most(b, f);
    int64_t high = are_parallel ? low : cx_most(a, f) - cx_least(b, f);

    return (low < 0 ? CX_LESS : 0) | (low <= 0 && high >= 0 ? CX_EQUAL : 0) |
           (high > 0 ? CX_GREATER : 0);
}

/* Takes one offset from two operands, so that shifted pairs share their work. */
static int64_t
factor_offset(cx_diagram *pair)
{
    int64_t offset = cx_offset_of(pair[cx_has_integers(pair[1])]);

    pair[0] = cx_shifted(pair[0], -offset);
    pair[1] = cx_shifted(pair[1], -offset);
    return offset;
}

static cx_diagram
settle_choice(cx_diagram *x, int64_t *offset)
{
    if (x[0] == CX_ALWAYS || x[0] == CX_NEVER)
        return x[0] == CX_ALWAYS ? x[1] : x[2];
    if (x[1] == x[2] || x[2] == CX_VOID || x[1] == CX_VOID)
        return x[1] == CX_VOID ? x[2] : x[1];
    if (x[1] == CX_ALWAYS && x[2] == CX_NEVER)
        return x[0];
    *offset = factor_offset(x + 1);
    return unsettled;
}

static cx_diagram
settle_order(cx_diagram *x, int64_t *offset, const operation *op)
{
    unsigned possible = possible_relations(x[0], x[1], op->f), wanted = (unsigned)op->parameter;

    if (op->kind == COMPARE && ((possible & wanted) == 0 || (possible & ~wanted) == 0))
        return (possible & wanted) != 0 ? CX_ALWAYS : CX_NEVER;
    if (op->kind != COMPARE && ((possible & CX_LESS) == 0 || (possible & CX_GREATER) == 0))
        return x[((possible & CX_GREATER) != 0) == (op->kind == LESSER)];
    *offset = factor_offset(x);
    return unsettled;
}

static cx_diagram apply_to_leaves(const cx_diagram *x, const operation *op);

static cx_diagram
settle_chain(cx_diagram *x, const operation *op)
{
    while (cx_is_leaf(x[0], op->f) && cx_is_leaf(x[1], op->f)) {
        x[0] = x[1] == CX_VOID ? CX_VOID : apply_to_leaves(x, op);
        x[2] = cx_shifted(x[2], 1);
        if (x[0] == CX_VOID || cx_offset_of(x[2]) == op->parameter ||
            (cx_vertex_of(x[0], op->f)->holds & CX_HOLDS_ERRORS) != 0)
            return x[0];
        x[1] = op->terms[cx_offset_of(x[2])];
    }
    return unsettled;
}

/* The result, if it needs no descent. Otherwise the operands lose what *offset then adds back. */
static inline cx_diagram
settle(cx_diagram *x, int64_t *offset, const operation *op)
{
    if (x[0] == CX_VOID || (op->kind != CHOICE && (x[1] == CX_VOID || x[2] == CX_VOID)))
        return CX_VOID;
    switch (op->kind) {
    case ANY:
        return unsettled;
    case RESTRICTION:
        if (x[0] == CX_ALWAYS || x[0] == CX_NEVER)
            return x[0] == CX_ALWAYS ? x[1] : CX_VOID;
        *offset = cx_offset_of(x[1]);
        x[1] = (uint32_t)x[1];
        return unsettled;
    case ONE_MORE:
        if (cx_is_leaf(x[0], op->f) || op->f->variables[cx_vertex_of(x[0], op->f)->variable].rank >
                                           op->f->variables[op->parameter].rank)
            return x[0];
        *offset = cx_offset_of(x[0]);
        break;
    case CHAIN:
        return settle_chain(x, op);
    case CHOICE:
        return settle_choice(x, offset);
    case PLUS:
        if (cx_is_integer_leaf(x[0]) || cx_is_integer_leaf(x[1]))
            return x[0] + x[1];
        *offset = cx_offset_of(x[0]) + cx_offset_of(x[1]);
        break;
    case MINUS:
        if (cx_is_integer_leaf(x[1]) || (uint32_t)x[0] == (uint32_t)x[1])
            return x[0] - x[1];
        *offset = cx_offset_of(x[0]) - cx_offset_of(x[1]);
        break;
    case SCALE:
        *offset = cx_offset_of(x[0]) * op->parameter;
        if (cx_is_integer_leaf(x[0]))
            return cx_integer_leaf(*offset);
        break;
    default:
        return settle_order(x, offset, op);
    }
    x[0] = (uint32_t)x[0];
    x[1] = (uint32_t)x[1];
    return unsettled;
}

static cx_diagram
apply_to_leaves(const cx_diagram *x, const operation *op)
{
    cx_ref values[CX_MOST_OPERANDS];

    /* Only a path that is never used can have a condition that is neither true nor false. */
    if (op->kind == CHOICE || op->kind == RESTRICTION)
        return CX_VOID;
    for (size_t i = 0; i < op->count; i++)
        values[i] = cx_leaf_value(x[i], op->f);
    return cx_leaf(op->function(values, op->data, op->f->heap), op->f);
}

static cx_diagram descend(visit *v, int64_t offset, operation *op);

/* Most edges settle at once, so that test is made before any call. */
static inline cx_diagram
follow_edge(cx_diagram a, cx_diagram b, cx_diagram c, uint64_t left, operation *op)
{
    visit v = {{a, b, c}, left, CX_VOID};
    int64_t offset = 0;

    return (v.result = settle(v.x, &offset, op)) != unsettled ? v.result : descend(&v, offset, op);
}

static cx_diagram
split(const visit *v, size_t variable, operation *op)
{
    cx_forest *f = op->f;
    const cx_hand *hand = f->hands + f->variables[variable].hand;
    uint64_t card = op->prunes && !hand->is_open ? UINT64_C(1) << hand->shift : 0;
    size_t more = op->kind == ONE_MORE && variable == (size_t)op->parameter;
    size_t height = f->stack_count, arity = 0;
    bool splits[CX_MOST_OPERANDS];
    cx_diagram x[CX_MOST_OPERANDS] = {v->x[0], v->x[1], v->x[2]};

    for (size_t i = 0; i < CX_MOST_OPERANDS; i++)
        if ((splits[i] = cx_vertex_of(v->x[i], f)->variable == variable))
            arity = FLINT_MAX(arity, cx_vertex_of(v->x[i], f)->arity);
    if (card != 0)
        arity = FLINT_MIN(arity, ((v->left & hand->lane) >> hand->shift) + 1);
    if (f->heap->ctx->steps >= f->next_review)
        f->review(f);
    if (op->depth++ > DEEPEST_DESCENT)
        cx_stop(CX_UNSUITED, f);
    cx_goes_on(cx_charge(NODE_STEPS + EDGE_STEPS * arity, f->heap->ctx), f);
    for (size_t copies = 0; copies < arity && f->halt == CX_RUNNING; copies++) {
        for (size_t i = 0; i < CX_MOST_OPERANDS; i++)
            if (splits[i])
                x[i] = cx_child(v->x[i], copies + more, f);
        cx_push_child(follow_edge(x[0], x[1], x[2], v->left - copies * card, op), f);
    }
    op->depth--;
    return cx_pop_node(variable, height, f);
}

typedef struct {
    const visit *v;
    const cx_forest *f;
} lookup;

static inline bool
is_visit(size_t index, const void *sought)
{
    const visit *a = ((const lookup *)sought)->v, *b = ((const lookup *)sought)->f->visits + index;

    return a->x[0] == b->x[0] && a->x[1] == b->x[1] && a->x[2] == b->x[2] && a->left == b->left;
}

static cx_diagram
descend(visit *v, int64_t offset, operation *op)
{
    cx_forest *f = op->f;
    size_t variable = CX_NO_VARIABLE, count = f->visited.count, index = 0;
    uint64_t lanes = op->lanes;

    for (size_t i = 0; i < CX_MOST_OPERANDS; i++) {
        const cx_vertex *node = cx_vertex_of(v->x[i], f);

        lanes |= node->lanes;
        if (node->variable != CX_NO_VARIABLE &&
            (variable == CX_NO_VARIABLE ||
             f->variables[node->variable].rank < f->variables[variable].rank))
            variable = node->variable;
    }
    v->left &= lanes;
    if ((count == f->visit_capacity &&
         !cx_goes_on(cx_grow(&f->visits, &f->visit_capacity, count + 1, sizeof *v, f->heap->ctx),
                     f)) ||
        !cx_goes_on(
            cx_hash_add(&index, &f->visited,
                        cx_mix(cx_mix(cx_mix(cx_mix(0, v->x[0]), v->x[1]), v->x[2]), v->left),
                        is_visit, &(lookup){v, f}, f->heap->ctx),
            f))
        return CX_VOID;
    if (index == count) {
        f->visits[index] = *v;
        v->result = variable == CX_NO_VARIABLE ? apply_to_leaves(v->x, op) : split(v, variable, op);
        f->visits[index].result = v->result;
    }
    return cx_shifted(f->visits[index].result, offset);
}

/* A function of one variable fits any order, so that variable can wait for its place. */
static void
place_variables(const cx_diagram *x, cx_forest *f)
{
    size_t only = CX_NO_VARIABLE;
    bool are_several = false;

    for (size_t i = 0; i < CX_MOST_OPERANDS; i++) {
        size_t variable = cx_vertex_of(x[i], f)->variable;

        are_several = are_several ||
                      (variable != CX_NO_VARIABLE && only != CX_NO_VARIABLE && variable != only);
        only = variable != CX_NO_VARIABLE ? variable : only;
    }
    for (size_t i = 0; i < CX_MOST_OPERANDS && are_several; i++)
        if (!cx_is_leaf(x[i], f))
            cx_place_variable(cx_vertex_of(x[i], f)->variable, f);
}

static bool
comes_before(cx_diagram a, cx_diagram b, const cx_forest *f)
{
    return cx_is_leaf(a, f) || cx_is_leaf(b, f) ||
           f->variables[cx_vertex_of(a, f)->deepest].rank <
               f->variables[cx_vertex_of(b, f)->variable].rank;
}

static cx_diagram
apply(operation op, cx_diagram a, cx_diagram b, cx_diagram c)
{
    cx_forest *f = op.f;
    visit v = {.x = {a, b, c}}, probe = v;
    uint64_t lanes;
    int64_t offset;

    if (!cx_goes_on(cx_charge(2, f->heap->ctx), f))
        return CX_VOID;
    if ((v.result = settle(probe.x, &offset, &op)) != unsettled)
        return v.result;
    lanes = op.lanes | cx_vertex_of(a, f)->lanes | cx_vertex_of(b, f)->lanes |
            cx_vertex_of(c, f)->lanes;
    if (lanes == 0)
        return apply_to_leaves(v.x, &op);
    /* A leaf function has come back here, and the table of visits is in use. */
    if (f->visited.count > 0)
        return cx_stop(CX_UNSUITED, f);
    place_variables(v.x, f);
    /* Pruning would only tell apart what such a sum shares. */
    op.prunes = op.kind != SCALE && op.kind != ONE_MORE &&
                !((op.kind == PLUS || op.kind == MINUS) &&
                  (comes_before(a, b, f) || comes_before(b, a, f)));
    /* A lane may have served an earlier hand, whose diagrams are no longer used. */
    for (const cx_hand *hand = f->hands + f->hand_count; lanes != 0 && hand-- > f->hands;) {
        if (hand->size > 0) {
            v.left |= hand->is_open ? 0 : (uint64_t)hand->size << hand->shift;
            lanes &= ~hand->lane;
        }
    }
    v.result = follow_edge(a, b, c, v.left, &op);
    cx_hash_empty(&f->visited, f->heap->ctx);
    return f->halt == CX_RUNNING ? v.result : CX_VOID;
}

cx_diagram
cx_map_leaves(cx_leaf_function function, const void *data, const cx_diagram *operands, size_t count,
              cx_forest *f)
{
    return apply((operation){ANY, count, function, data, .f = f},
                 count > 0 ? operands[0] : CX_NOUGHT, count > 1 ? operands[1] : CX_NOUGHT,
                 count > 2 ? operands[2] : CX_NOUGHT);
}

/* A path that is never used may hold anything, and gives CX_DECLINED. */
static cx_ref
operate_on_numbers(const cx_ref *values, const void *data, cx_heap *heap)
{
    const operation *op = data;
    cx_ref truth;

    if (!cx_is_number(values[0]) || !cx_is_number(values[1]))
        return CX_DECLINED;
    if (op->kind == PLUS || op->kind == MINUS)
        return (op->kind == PLUS ? cx_add : cx_subtract)(values[0], values[1], heap);
    if (op->kind == SCALE)
        return cx_multiply(values[0], values[1], heap);
    if (op->kind == COMPARE)
        return cx_relates((unsigned)op->parameter, values[0], values[1], heap);
    truth = cx_relates(op->kind == LESSER ? CX_LESS : CX_GREATER, values[0], values[1], heap);
    return truth == CX_NONE ? CX_NONE : values[truth == CX_FALSE];
}

static int64_t
magnitude(cx_diagram d, const cx_forest *f)
{
    return FLINT_MAX(-cx_least(d, f), cx_most(d, f));
}

static cx_diagram
operate(operation_kind kind, int64_t parameter, cx_diagram a, cx_diagram b, cx_forest *f)
{
    operation op = {kind, 2, .parameter = parameter, .f = f};
    int64_t size =
        kind == SCALE ? magnitude(a, f) * magnitude(b, f) : magnitude(a, f) + magnitude(b, f);

    if (cx_is_integral(a, f) && cx_is_integral(b, f) && size <= CX_LARGEST_OFFSET &&
        (kind != SCALE || cx_is_integer_leaf(b)))
        return apply(op, a, b, CX_NOUGHT);
    return cx_map_leaves(operate_on_numbers, &op, (cx_diagram[]){a, b}, 2, f);
}

cx_diagram
cx_plus(cx_diagram a, cx_diagram b, cx_forest *f)
{
    return operate(PLUS, 0, a, b, f);
}

cx_diagram
cx_minus(cx_diagram a, cx_diagram b, cx_forest *f)
{
    return operate(MINUS, 0, a, b, f);
}

cx_diagram
cx_times(cx_diagram a, cx_diagram b, cx_forest *f)
{
    if (cx_is_integer_leaf(a) && !cx_is_integer_leaf(b))
        return cx_times(b, a, f);
    if (b == CX_NOUGHT || b == cx_integer_leaf(1))
        return b == CX_NOUGHT ? b : a;
    return operate(SCALE, cx_offset_of(b), a, b, f);
}

cx_diagram
cx_lesser(cx_diagram a, cx_diagram b, cx_forest *f)
{
    return operate(LESSER, 0, a, b, f);
}

cx_diagram
cx_greater(cx_diagram a, cx_diagram b, cx_forest *f)
{
    return operate(GREATER, 0, a, b, f);
}

cx_diagram
cx_is_related(unsigned relations, cx_diagram a, cx_diagram b, cx_forest *f)
{
    return operate(COMPARE, relations, a, b, f);
}

cx_diagram
cx_if(cx_diagram condition, cx_diagram a, cx_diagram b, cx_forest *f)
{
    return apply((operation){CHOICE, 3, .f = f}, condition, a, b);
}

cx_diagram
cx_restrict(cx_diagram d, cx_diagram condition, cx_forest *f)
{
    return apply((operation){RESTRICTION, 2, .f = f}, condition, d, CX_NOUGHT);
}

cx_diagram
cx_with_one_more(cx_diagram d, size_t variable, cx_forest *f)
{
    if (variable == CX_NO_VARIABLE)
        return d;
    return apply((operation){ONE_MORE, 1, .parameter = (int64_t)variable, .f = f}, d, CX_NOUGHT,
                 CX_NOUGHT);
}

cx_diagram
cx_both(cx_diagram a, cx_diagram b, cx_forest *f)
{
    return b == CX_NEVER || a == b ? b : cx_if(a, b, CX_NEVER, f);
}

cx_diagram
cx_either(cx_diagram a, cx_diagram b, cx_forest *f)
{
    return b == CX_ALWAYS || a == b ? b : cx_if(a, CX_ALWAYS, b, f);
}

cx_diagram
cx_not(cx_diagram a, cx_forest *f)
{
    return cx_if(a, CX_NEVER, CX_ALWAYS, f);
}

static cx_ref
match_word(const cx_ref *values, const void *word, cx_heap *heap)
{
    (void)heap;
    return cx_boolean(*values == *(const cx_ref *)word);
}

cx_diagram
cx_where_word(cx_diagram d, cx_ref word, cx_forest *f)
{
    if (cx_is_integral(d, f) && cx_is_small(word))
        return cx_is_related(CX_EQUAL, d, cx_leaf(word, f), f);
    return cx_map_leaves(match_word, &word, &d, 1, f);
}

cx_diagram
cx_fold_terms(cx_combine combine, const cx_diagram *terms, size_t count, cx_forest *f)
{
    cx_diagram first;

    if (count == 1)
        return *terms;
    first = cx_fold_terms(combine, terms, (count + 1) / 2, f);
    return combine(first, cx_fold_terms(combine, terms + (count + 1) / 2, count / 2, f), f);
}

cx_diagram
cx_accumulate(size_t *next, cx_leaf_function function, const void *data, cx_diagram state,
              const cx_diagram *terms, size_t count, cx_forest *f)
{
    operation op = {CHAIN, 3, function, data, .terms = terms, .f = f};
    size_t first = *next;
    cx_diagram last = state;

    if (!cx_is_leaf(state, f))
        cx_place_variable(cx_vertex_of(state, f)->variable, f);
    for (; *next < count; ++*next) {
        cx_diagram term = terms[*next];

        if (cx_is_leaf(term, f))
            continue;
        cx_place_variable(cx_vertex_of(term, f)->variable, f);
        if (*next > first && !comes_before(last, term, f))
            break;
        op.lanes |= cx_vertex_of(term, f)->lanes;
        if (cx_is_leaf(last, f) || f->variables[cx_vertex_of(term, f)->deepest].rank >
                                       f->variables[cx_vertex_of(last, f)->deepest].rank)
            last = term;
    }
    op.parameter = (int64_t)*next;
    return apply(op, state, terms[first], cx_integer_leaf((int64_t)first));
}

static cx_ref
push_leaf(const cx_ref *values, const void *data, cx_heap *heap)
{
    (void)data;
    cx_push(*values, heap);
    return CX_TRUE;
}

cx_ref
cx_list_leaves(cx_diagram d, cx_forest *f)
{
    size_t mark = cx_mark(f->heap);
    cx_ref list;

    cx_map_leaves(push_leaf, NULL, &d, 1, f);
    cx_leaf(list = cx_pop_object(CX_KIND_LIST, mark, f->heap), f);
    return f->halt == CX_RUNNING ? list : CX_NONE;
}
