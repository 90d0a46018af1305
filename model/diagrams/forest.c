/* The nodes of diagrams, each made once, and the hands that their variables belong to. */
#include "model/diagrams/forest.h"

#include <flint/longlong.h>
#include <string.h>

enum {
    FIRST_NODES = 4, /* the leaves that every forest has */
    LARGEST_HAND = 1 << 16,
    MOST_HANDS = 1 << 12,
    MOST_TRACKS = 1 << 14, /* on either side of 0 */
};

static cx_diagram
add_node(cx_vertex node, bool has_integers, cx_forest *f)
{
    if (f->node_count >= FIRST_NODES + f->heap->ctx->limits[CX_LIMIT_STATES]) {
        cx_fail_limit(CX_LIMIT_STATES, "the number of nodes", f->heap->ctx);
        return cx_stop(CX_FAILED, f);
    }
    if (f->node_count >= INT32_MAX || f->child_count >= INT32_MAX)
        return cx_stop(CX_UNSUITED, f);
    if (!cx_goes_on(
            cx_grow(&f->nodes, &f->node_capacity, f->node_count + 1, sizeof node, f->heap->ctx), f))
        return CX_VOID;
    f->nodes[f->node_count] = node;
    return f->node_count++ << 1 | !has_integers;
}

static unsigned
kind_held(cx_ref value)
{
    if (cx_is_list(value) && cx_length(value) > 0 && cx_items(value)[0] == CX_DECLINED)
        return CX_HOLDS_ERRORS;
    if (cx_is_shuffled(value))
        return CX_HOLDS_PILES;
    if (value == CX_DECLINED || value == cx_small(0))
        return 0;
    return cx_is_boolean(value) ? CX_HOLDS_BOOLEANS : CX_HOLDS_OTHERS;
}

static cx_diagram
find_leaf(cx_ref value, cx_forest *f)
{
    cx_ref *node;
    size_t row;

    if (!cx_goes_on(cx_dict_add(&row, &f->leaves, &value, f->heap), f))
        return CX_VOID;
    if (*(node = cx_row(&f->leaves, row) + 1) == CX_NONE) {
        cx_vertex leaf = {CX_NO_VARIABLE, CX_NO_VARIABLE, (uint32_t)row, .holds = kind_held(value)};

        *node = cx_small((int64_t)add_node(leaf, value == cx_small(0), f));
    }
    return (cx_diagram)cx_small_value(*node);
}

void
cx_forest_init(cx_forest *f, cx_heap *heap)
{
    const cx_ref first_leaves[] = {cx_small(0), CX_DECLINED, CX_FALSE, CX_TRUE};

    *f = (cx_forest){heap, .next_review = UINT64_MAX, .leaves = {.width = 1, .payload = 1},
                     .positions = {.width = 2}};
    for (size_t i = 0; i < CX_COUNT(first_leaves); i++)
        find_leaf(first_leaves[i], f);
}

void
cx_forest_clear(cx_forest *f)
{
    void *const arrays[] = {f->nodes, f->children,  f->stack,  f->stocks,
                            f->hands, f->variables, f->visits, f->branches};

    for (size_t i = 0; i < CX_COUNT(arrays); i++)
        cx_free(arrays[i], f->heap->ctx);
    cx_hash_clear(&f->unique, f->heap->ctx);
    cx_hash_clear(&f->visited, f->heap->ctx);
    cx_dict_clear(&f->leaves, f->heap);
    cx_dict_clear(&f->positions, f->heap);
}

cx_diagram
cx_leaf(cx_ref value, cx_forest *f)
{
    if (value == CX_NONE)
        return cx_stop(CX_FAILED, f);
    if (cx_is_small(value) && FLINT_ABS(cx_small_value(value)) <= CX_LARGEST_OFFSET)
        return cx_integer_leaf(cx_small_value(value));
    if (cx_is_boolean(value))
        return value == CX_TRUE ? CX_ALWAYS : CX_NEVER;
    return find_leaf(value, f);
}

cx_ref
cx_leaf_value(cx_diagram leaf, const cx_forest *f)
{
    return cx_has_integers(leaf) ? cx_small(cx_offset_of(leaf))
                                 : *cx_row(&f->leaves, cx_vertex_of(leaf, f)->first);
}

void
cx_push_child(cx_diagram child, cx_forest *f)
{
    if (f->stack_count < f->stack_capacity ||
        cx_goes_on(
            cx_grow(&f->stack, &f->stack_capacity, f->stack_count + 1, sizeof child, f->heap->ctx),
            f))
        f->stack[f->stack_count++] = child;
}

typedef struct {
    size_t variable, arity;
    const cx_diagram *children;
    const cx_forest *f;
} branch;

static bool
is_branch(size_t index, const void *sought)
{
    const branch *b = sought;
    const cx_vertex *node = b->f->nodes + b->f->branches[index];

    return node->variable == b->variable && node->arity == b->arity &&
           memcmp(b->f->children + node->first, b->children, b->arity * sizeof *b->children) == 0;
}

static cx_diagram
add_branch(const branch *b, bool has_integers, cx_forest *f)
{
    cx_vertex node = {(uint16_t)b->variable, (uint16_t)b->variable, (uint32_t)f->child_count,
                      (uint32_t)b->arity, .lanes = f->hands[f->variables[b->variable].hand].lane};

    if (!cx_goes_on(cx_grow(&f->children, &f->child_capacity, f->child_count + b->arity,
                            sizeof *b->children, f->heap->ctx),
                    f))
        return CX_VOID;
    for (const cx_diagram *child = b->children; child < b->children + b->arity; child++) {
        const cx_vertex *below = cx_vertex_of(*child, f);

        node.holds |= below->holds;
        node.lanes |= below->lanes;
        if (below->deepest != CX_NO_VARIABLE &&
            f->variables[below->deepest].rank > f->variables[node.deepest].rank)
            node.deepest = below->deepest;
        if (cx_has_integers(*child)) {
            node.least = (int32_t)FLINT_MIN(node.least, cx_least(*child, f));
            node.most = (int32_t)FLINT_MAX(node.most, cx_most(*child, f));
        }
        f->children[f->child_count++] = *child;
    }
    return add_node(node, has_integers, f);
}

/* A void child may be anything, so it repeats its neighbour. */
static size_t
trim(cx_diagram *children, size_t arity)
{
    size_t first = 0;

    while (first + 1 < arity && children[first] == CX_VOID)
        first++;
    for (size_t i = 0; i < arity; i++)
        if (children[i] == CX_VOID)
            children[i] = children[i <= first ? first : i - 1];
    while (arity > 1 && children[arity - 1] == children[arity - 2])
        arity--;
    return arity;
}

/* The first child that has integers takes no offset, which makes the form canonical. */
cx_diagram
cx_pop_node(size_t variable, size_t height, cx_forest *f)
{
    cx_diagram *children = f->stack + height, node;
    branch b = {variable, f->stack_count - height, children, f};
    size_t first = 0, count = f->unique.count, index;
    int64_t offset;

    f->stack_count = height;
    if (f->halt != CX_RUNNING)
        return CX_VOID;
    if ((b.arity = trim(children, b.arity)) == 1)
        return children[0];
    while (first < b.arity && !cx_has_integers(children[first]))
        first++;
    offset = first < b.arity ? cx_offset_of(children[first]) : 0;
    for (size_t i = first; i < b.arity; i++)
        children[i] = cx_shifted(children[i], -offset);
    if (!cx_goes_on(cx_grow(&f->branches, &f->branch_capacity, count + 1, sizeof *f->branches,
                            f->heap->ctx),
                    f) ||
        !cx_goes_on(cx_hash_add(&index, &f->unique,
                                cx_mix(cx_hash_words(children, b.arity), variable), is_branch, &b,
                                f->heap->ctx),
                    f))
        return CX_VOID;
    if (index == count) {
        node = add_branch(&b, first < b.arity, f);
        f->branches[index] = (uint32_t)node >> 1;
    }
    return cx_shifted((cx_diagram)f->branches[index] << 1 | (first == b.arity), offset);
}

size_t
cx_add_stock(cx_stock stock, cx_forest *f)
{
    if (FLINT_ABS(stock.track) >= MOST_TRACKS)
        cx_stop(CX_UNSUITED, f);
    cx_leaf(stock.deck, f);
    if (!cx_goes_on(
            cx_grow(&f->stocks, &f->stock_capacity, f->stock_count + 1, sizeof stock, f->heap->ctx),
            f))
        return 0;
    f->stocks[f->stock_count] = stock;
    return f->stock_count++;
}

size_t
cx_add_hand(size_t stock, int64_t size, cx_forest *f)
{
    unsigned bits = FLINT_BIT_COUNT((ulong)size);
    size_t end = f->halt != CX_RUNNING ? 0 : f->variable_count + cx_stock_kinds(f->stocks + stock);
    cx_ctx *ctx = f->heap->ctx;

    if (size > LARGEST_HAND || f->lane_bits + bits > 64 || f->hand_count == MOST_HANDS ||
        end >= CX_NO_VARIABLE)
        cx_stop(CX_UNSUITED, f);
    if (!cx_goes_on(cx_grow(&f->hands, &f->hand_capacity, f->hand_count + 1, sizeof(cx_hand), ctx),
                    f) ||
        !cx_goes_on(cx_grow(&f->variables, &f->variable_capacity, end, sizeof(cx_unknown), ctx), f))
        return 0;
    f->hands[f->hand_count] =
        (cx_hand){stock, f->variable_count, size, ((UINT64_C(1) << bits) - 1) << f->lane_bits,
                  .shift = f->lane_bits};
    f->lane_bits += bits;
    while (f->variable_count < end)
        f->variables[f->variable_count++] = (cx_unknown){0, f->hand_count};
    return f->hand_count++;
}

cx_diagram
cx_copies_in(size_t hand, size_t item, cx_forest *f)
{
    size_t height = f->stack_count;
    const cx_stock *stock;
    int64_t most;

    if (f->halt != CX_RUNNING)
        return CX_VOID;
    stock = f->stocks + f->hands[hand].stock;
    most = f->hands[hand].size;
    if (cx_stock_kinds(stock) == 1)
        return cx_integer_leaf(most);
    if (stock->slot != CX_UNSET)
        most = FLINT_MIN(most, cx_small_value(cx_items(stock->deck)[2 + 2 * item]));
    for (int64_t copies = 0; copies <= most; copies++)
        cx_push_child(cx_integer_leaf(copies), f);
    cx_goes_on(cx_charge((uint64_t)most + 8, f->heap->ctx), f);
    return cx_pop_node(f->hands[hand].first_variable + item, height, f);
}

cx_diagram
cx_has_copies(size_t hand, size_t item, int64_t copies, cx_forest *f)
{
    size_t height = f->stack_count;

    if (!cx_goes_on(cx_charge((uint64_t)copies + 8, f->heap->ctx), f))
        return CX_VOID;
    for (int64_t i = 0; i <= copies; i++)
        cx_push_child(i < copies ? CX_NEVER : CX_ALWAYS, f);
    return cx_pop_node(f->hands[hand].first_variable + item, height, f);
}

/* The hands of one pile stay side by side at each item, since they share its copies. */
uint64_t
cx_place_variable(size_t variable, cx_forest *f)
{
    cx_unknown *unknown = f->variables + variable;
    const cx_hand *hand = f->hands + unknown->hand;
    const cx_stock *stock = f->stocks + hand->stock;
    const cx_ref key[] = {cx_small(stock->track),
                          cx_items(stock->deck)[1 + 2 * (variable - hand->first_variable)]};
    size_t position;

    if (unknown->rank == 0 && cx_goes_on(cx_dict_add(&position, &f->positions, key, f->heap), f))
        unknown->rank = (uint64_t)(stock->track + MOST_TRACKS) << 48 | position << 28 |
                        hand->stock << 14 | unknown->hand;
    return unknown->rank;
}
