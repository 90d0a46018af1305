/* Moore's refinement, and which kinds of card each class and all that follow it leave together. */
#include "model/explore/reduce/control.h"

typedef struct {
    const cx_automaton *a;
    const cx_control_node *node;
    const uint32_t *firsts; /* the first node of each new class */
} lookup;

static bool
are_alike(cx_move x, cx_move y, const cx_automaton *a)
{
    return x.label == y.label && a->nodes[x.target].class == a->nodes[y.target].class;
}

static bool
is_class(size_t index, const void *sought)
{
    const lookup *l = sought;
    const cx_control_node *x = l->node, *y = l->a->nodes + l->firsts[index];

    if (x->class != y->class || x->reads_card != y->reads_card || x->move_count != y->move_count)
        return false;
    for (size_t i = 0; i < x->move_count; i++)
        if (!are_alike(l->a->moves[x->first_move + i], l->a->moves[y->first_move + i], l->a))
            return false;
    return true;
}

static uint64_t
hash_node(const cx_control_node *node, const cx_automaton *a)
{
    const cx_move *moves = a->moves + node->first_move;
    uint64_t hash = cx_mix(0, node->class);

    for (size_t i = 0; i < node->move_count; i++)
        hash = cx_mix(hash, (uint64_t)moves[i].label << 32 | a->nodes[moves[i].target].class);
    return cx_mix(hash, node->move_count);
}

static cx_status
find_classes(cx_automaton *a, cx_ctx *ctx)
{
    uint32_t *firsts = cx_alloc(a->node_count, 2 * sizeof *firsts, ctx), *classes;
    cx_status status = firsts == NULL ? CX_ELIMIT : CX_OK;
    cx_hash_table table = {0};

    for (size_t before = SIZE_MAX; status == CX_OK && table.count != before;) {
        before = table.count;
        classes = firsts + a->node_count;
        cx_hash_empty(&table, ctx);
        status = cx_charge(4 * a->node_count + a->move_count, ctx);
        for (size_t i = 0, index = 0; i < a->node_count && status == CX_OK; i++) {
            size_t count = table.count;

            status = cx_hash_add(&index, &table, hash_node(a->nodes + i, a), is_class,
                                 &(lookup){a, a->nodes + i, firsts}, ctx);
            firsts[index] = index == count ? (uint32_t)i : firsts[index];
            classes[i] = firsts[index];
        }
        for (size_t i = 0; i < a->node_count; i++)
            a->nodes[i].class = classes[i];
    }
    cx_hash_clear(&table, ctx);
    cx_free(firsts, ctx);
    return status;
}

/* The partition in which kinds are together if both their words are the same. */
static cx_status
add_partition(uint32_t *res, const cx_ref *x, const cx_ref *y, cx_automaton *a, cx_heap *heap)
{
    cx_ref firsts[CX_MOST_CONTROL_KINDS];
    size_t row;

    for (size_t kind = 0; kind < a->kinds; kind++) {
        size_t first = 0;

        while (x[first] != x[kind] || y[first] != y[kind])
            first++;
        firsts[kind] = cx_small((int64_t)first);
    }
    if (cx_charge(a->kinds * (2 + a->kinds / 8), heap->ctx) != CX_OK ||
        cx_dict_add(&row, &a->partitions, firsts, heap) != CX_OK)
        return cx_status_of(CX_NONE, heap);
    *res = (uint32_t)row;
    return CX_OK;
}

static cx_status
find_own_partition(cx_control_node *node, cx_automaton *a, cx_heap *heap)
{
    cx_ref labels[CX_MOST_CONTROL_KINDS] = {0}, targets[CX_MOST_CONTROL_KINDS] = {0};

    for (size_t kind = 0; node->reads_card && kind < a->kinds; kind++) {
        labels[kind] = a->moves[node->first_move + kind].label;
        targets[kind] = a->nodes[a->moves[node->first_move + kind].target].class;
    }
    return add_partition(&node->partition, labels, targets, a, heap);
}

/* Splits the node's partition by those of its successors. */
static cx_status
look_ahead(cx_control_node *node, cx_dict *meets, cx_automaton *a, cx_heap *heap)
{
    cx_status status = cx_charge(2 * (uint64_t)node->move_count, heap->ctx);

    for (size_t i = 0; i < node->move_count && status == CX_OK; i++) {
        uint32_t own = node->partition;
        uint32_t later = a->nodes[a->nodes[a->moves[node->first_move + i].target].class].partition;
        const cx_ref key[] = {cx_small(own), cx_small(later)};
        const cx_ref *known = own == later ? key : cx_dict_find(meets, key);

        if (known != NULL)
            node->partition = (uint32_t)cx_small_value(*known);
        else if ((status = add_partition(&node->partition, cx_row(&a->partitions, own),
                                         cx_row(&a->partitions, later), a, heap)) == CX_OK)
            status = cx_dict_set(meets, key, &(cx_ref){cx_small(node->partition)}, heap);
    }
    return status;
}

cx_status
cx_minimise(cx_automaton *a, cx_heap *heap)
{
    cx_status status = find_classes(a, heap->ctx);
    cx_dict meets = {.width = 2, .payload = 1};

    a->partitions.width = a->kinds;
    for (size_t i = 0; i < a->node_count && status == CX_OK; i++)
        if (a->nodes[i].class == i)
            status = find_own_partition(a->nodes + i, a, heap);
    for (bool has_changed = true; has_changed && status == CX_OK;) {
        has_changed = false;
        for (size_t i = a->node_count; i-- > 0 && status == CX_OK;) {
            uint32_t before = a->nodes[i].partition;

            if (a->nodes[i].class == i)
                status = look_ahead(a->nodes + i, &meets, a, heap);
            has_changed = has_changed || a->nodes[i].partition != before;
        }
    }
    cx_dict_clear(&meets, heap);
    return status;
}
