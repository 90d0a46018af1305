/* The operators, on symbolic values. */
#include "model/diagrams/sets.h"
#include "model/values/lump.h"

static cx_ref
operate(const cx_ref *values, const void *symbol, cx_heap *heap)
{
    static const cx_operator operators[] = {
        ['+'] = cx_add,    ['-'] = cx_subtract, ['*'] = cx_multiply,     ['/'] = cx_divide,
        ['%'] = cx_modulo, ['^'] = cx_power,    ['\\'] = cx_floor_divide};

    return operators[*(const unsigned char *)symbol](values[0], values[1], heap);
}

static cx_diagram
lift_pair(cx_leaf_function function, const void *data, cx_symbolic a, cx_symbolic b, cx_walker *w)
{
    cx_diagram operands[2] = {cx_flatten(a, w)};

    operands[1] = cx_flatten(b, w);
    return cx_lift(function, data, operands, 2, w);
}

static bool
are_integral(cx_symbolic a, cx_symbolic b, const cx_walker *w)
{
    return cx_is_integral(a.flat, &w->forest) && cx_is_integral(b.flat, &w->forest);
}

static bool
is_void(cx_symbolic value)
{
    return value.runs == NULL && value.flat == CX_VOID;
}

/* Sets both to runs, if one is held so and the other is a collection of the same kind. */
static bool
are_alike(cx_runs **pair, cx_runs *(*read)(cx_symbolic, cx_walker *), cx_symbolic a, cx_symbolic b,
          cx_walker *w)
{
    return (a.runs != NULL || b.runs != NULL) && (pair[0] = read(a, w)) != NULL &&
           (pair[1] = read(b, w)) != NULL && pair[0]->is_bag == pair[1]->is_bag;
}

cx_symbolic
cx_calculate(char symbol, cx_symbolic a, cx_symbolic b, cx_walker *w)
{
    bool is_sum = symbol == '+';
    cx_runs *pair[2];

    if (is_void(a) || is_void(b))
        return cx_flat(CX_VOID);
    if (are_integral(a, b, w) && (is_sum || symbol == '-'))
        return cx_flat((is_sum ? cx_plus : cx_minus)(a.flat, b.flat, &w->forest));
    if (are_integral(a, b, w) && symbol == '*')
        return cx_flat(cx_times(a.flat, b.flat, &w->forest));
    if (is_sum && are_alike(pair, cx_support_of, a, b, w)) {
        cx_runs *sum = pair[0]->is_bag ? cx_combine_bags(CX_BAG_SUM, pair[0], pair[1], w)
                                       : cx_join_runs(pair[0], pair[1], w);

        sum->blurred = pair[pair[0]->blurred == CX_NONE]->blurred;
        return cx_collected(sum, w);
    }
    if (symbol == '-' && are_alike(pair, cx_runs_of, a, b, w) && pair[0]->is_bag)
        return cx_collected(cx_combine_bags(CX_BAG_DIFFERENCE, pair[0], pair[1], w), w);
    return cx_flat(lift_pair(operate, &symbol, a, b, w));
}

static cx_ref
relate(const cx_ref *values, const void *relations, cx_heap *heap)
{
    return cx_relates(*(const unsigned *)relations, values[0], values[1], heap);
}

cx_diagram
cx_compare_values(unsigned relations, cx_symbolic a, cx_symbolic b, cx_walker *w)
{
    cx_runs *pair[2];

    if (is_void(a) || is_void(b))
        return CX_VOID;
    if (are_integral(a, b, w))
        return cx_is_related(relations, a.flat, b.flat, &w->forest);
    if ((relations == CX_EQUAL || relations == (CX_LESS | CX_GREATER)) &&
        are_alike(pair, cx_runs_of, a, b, w) && pair[0]->is_bag) {
        cx_diagram are_equal = cx_bags_equal(pair[0], pair[1], w);

        return relations == CX_EQUAL ? are_equal : cx_not(are_equal, &w->forest);
    }
    return lift_pair(relate, &relations, a, b, w);
}

static cx_ref
contains(const cx_ref *values, const void *data, cx_heap *heap)
{
    (void)data;
    return cx_contains(values[1], values[0], heap);
}

cx_diagram
cx_is_member(cx_symbolic item, cx_symbolic collection, cx_walker *w)
{
    const cx_runs *runs;

    if (is_void(item) || is_void(collection))
        return CX_VOID;
    if (cx_is_deferred_set(collection))
        collection.runs = cx_members_like(cx_flatten(item, w), collection.runs->deferred, w);
    if ((item.runs != NULL || collection.runs != NULL) &&
        (runs = cx_support_of(collection, w)) != NULL)
        return cx_count_in(runs, item, true, w);
    return lift_pair(contains, NULL, item, collection, w);
}

static cx_ref
find_item(const cx_ref *values, const void *data, cx_heap *heap)
{
    (void)data;
    return cx_item_at(values[0], values[1], heap);
}

/* From a list's size and an index: the index, if the machine would take it. */
static cx_ref
check_index(const cx_ref *values, const void *data, cx_heap *heap)
{
    int64_t size = cx_small_value(values[0]), index = cx_small_value(values[1]);
    cx_ref list;

    (void)data;
    if (cx_is_small(values[1]) && index >= -size && index < size)
        return values[1];
    if ((list = cx_make_range(cx_small(1), values[0], heap)) == CX_NONE)
        return CX_NONE;
    return cx_hides_value(values[1]) ? cx_request_detail(values[1], heap)
                                     : cx_item_at(list, values[1], heap);
}

static cx_diagram
valid_index(cx_runs *runs, cx_symbolic index, cx_walker *w)
{
    cx_diagram size = cx_size_of(runs, w), position = cx_flatten(index, w);

    if (cx_is_integer_leaf(position)) {
        int64_t needed =
            cx_offset_of(position) < 0 ? -cx_offset_of(position) : cx_offset_of(position) + 1;
        cx_diagram is_short = cx_is_related(CX_LESS, size, cx_integer_leaf(needed), &w->forest);

        if (!cx_may_hold(is_short, w))
            return position;
    }
    return cx_lift(check_index, NULL, (cx_diagram[]){size, position}, 2, w);
}

cx_symbolic
cx_index_into(cx_symbolic list, cx_symbolic index, cx_walker *w)
{
    cx_runs *runs = list.runs != NULL ? cx_runs_of(list, w) : NULL;
    cx_symbolic item;
    cx_diagram position;

    if (runs == NULL || runs->is_bag)
        return cx_picked_from(cx_flat(lift_pair(find_item, NULL, list, index, w)),
                              cx_column_of(list.source, index.flat, w));
    if ((position = valid_index(runs, index, w)) == CX_VOID)
        return cx_flat(CX_VOID);
    if (runs->doubt != NULL && runs->doubt->loop != NULL)
        cx_require_order(runs, w);
    item = cx_item_of_runs(runs, position, w);
    cx_require_order(runs, w);
    return cx_picked_from(item, runs);
}

static cx_ref
replace_item(const cx_ref *values, const void *data, cx_heap *heap)
{
    (void)data;
    return cx_replace_item(values[0], values[1], values[2], heap);
}

static cx_ref
read_index(const cx_ref *values, const void *data, cx_heap *heap)
{
    (void)data;
    return cx_hides_value(*values) ? cx_request_detail(*values, heap) : *values;
}

/* The item has just been read, so the index is in range. */
cx_symbolic
cx_replace_in(cx_symbolic list, cx_symbolic index, cx_symbolic item, cx_walker *w)
{
    cx_diagram position = cx_flatten(index, w);
    cx_forest *f = &w->forest;
    cx_runs *runs, *changed;

    if (is_void(list) || position == CX_VOID || is_void(item))
        return cx_flat(CX_VOID);
    if (cx_is_fixed(list, w) && cx_is_leaf(position, f) && cx_is_fixed(item, w))
        return cx_flat(
            cx_lift(replace_item, NULL, (cx_diagram[]){list.flat, position, item.flat}, 3, w));
    if ((runs = cx_runs_of(list, w)) == NULL)
        return cx_decline(w);
    cx_list_of(&item, 1, w);
    cx_require_order(runs, w);
    runs = cx_by_position(runs, w);
    position = cx_lift(read_index, NULL, &position, 1, w);
    position = cx_if(cx_is_related(CX_LESS, position, CX_NOUGHT, f),
                     cx_plus(position, cx_size_of(runs, w), f), position, f);
    changed = cx_new_runs(false, w);
    for (size_t i = 0; i < runs->count; i++) {
        cx_diagram is_here = cx_is_related(CX_EQUAL, position, cx_integer_leaf((int64_t)i), f);

        cx_append_run(changed,
                      (cx_item_run){.item = cx_merge(is_here, item, runs->runs[i].item, w),
                                    runs->runs[i].copies},
                      w);
    }
    cx_set_size(changed, cx_size_of(runs, w));
    return cx_collected(changed, w);
}
