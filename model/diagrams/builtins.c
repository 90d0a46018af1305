/* The built-ins that work run by run. */
#include "model/diagrams/sets.h"
#include "model/values/lump.h"

#include <string.h>

typedef struct {
    const cx_node *node;
    const cx_symbolic *arguments;
    size_t count;
    cx_runs *runs; /* of the first argument */
    int variant;
    cx_walker *w;
} call;

static cx_ref
call_machine(const cx_ref *values, const void *data, cx_heap *heap)
{
    const call *c = data;
    cx_call plain = {c->node->builtin, values, c->count, c->node->place, 0, heap, heap->ctx};

    if (plain.builtin->function == NULL ||
        (plain.builtin->special == CX_SPECIAL_LEN && cx_is_pile(*values)))
        return cx_pile_builtin(&plain, c->w->m);
    return cx_apply_builtin(&plain, c->w->m);
}

cx_diagram
cx_lift_builtin(const cx_node *node, const cx_symbolic *arguments, size_t count, cx_walker *w)
{
    cx_diagram *operands = cx_walker_alloc(count, sizeof *operands, w);
    bool ignores_order = count == 1 && (node->builtin->flags & CX_ORDER_FREE) != 0;

    for (size_t i = 0; operands != NULL && i < count; i++) {
        cx_symbolic argument = arguments[i];

        if (ignores_order && argument.runs != NULL && argument.runs->doubt != NULL)
            argument.runs = cx_as_bag(argument.runs, false, w);
        operands[i] = cx_flatten(argument, w);
    }
    return operands == NULL
               ? CX_VOID
               : cx_lift(call_machine, &(call){node, .count = count, .w = w}, operands, count, w);
}

static cx_symbolic
by_machine(const call *c)
{
    return cx_flat(cx_lift_builtin(c->node, c->arguments, c->count, c->w));
}

static bool
is_left_out(const call *c, size_t index)
{
    return cx_is_fixed(c->arguments[index], c->w) &&
           cx_leaf_value(c->arguments[index].flat, &c->w->forest) == CX_UNSET;
}

static cx_symbolic
walk_len(const call *c)
{
    return cx_flat(cx_size_of(c->runs, c->w));
}

static cx_symbolic
walk_sum(const call *c)
{
    return cx_flat(cx_sum_runs(c->runs, c->variant, c->w));
}

static cx_symbolic
walk_extreme(const call *c)
{
    cx_runs *runs;

    if (c->count > 1)
        return by_machine(c);
    runs = cx_unite_cohorts(c->runs, c->w);
    return cx_picked_from(cx_extreme_of(c->node, runs, c->variant, c->w), runs);
}

static cx_symbolic
walk_truth(const call *c)
{
    return cx_flat(cx_truth_of(c->node, c->runs, c->variant, c->w));
}

static cx_symbolic
walk_count(const call *c)
{
    return cx_flat(cx_count_in(c->runs, c->arguments[1], false, c->w));
}

/* The bag, if its items are equal just when their words are. */
static cx_runs *
tell_apart(cx_runs *bag, cx_walker *w)
{
    cx_ref fullest = cx_fullest_bag(bag, 2, w);

    if (fullest != CX_NONE)
        cx_goes_on(cx_check_apart(fullest, CX_UNSET, w->forest.heap), &w->forest);
    return bag;
}

static cx_symbolic
walk_distinct(const call *c)
{
    cx_runs *set = cx_as_bag(c->runs, true, c->w);
    cx_ref fullest = cx_fullest_bag(set, 1, c->w);

    if (fullest != CX_NONE && cx_flags_of(fullest) != 0) {
        if (cx_runs_of(c->arguments[0], c->w) != NULL)
            tell_apart(cx_as_bag(c->runs, false, c->w), c->w);
    }
    set->blurred = CX_NONE;
    return cx_collected(set, c->w);
}

static cx_symbolic
walk_bag(const call *c)
{
    return cx_collected(cx_as_bag(c->runs, false, c->w), c->w);
}

static cx_symbolic
walk_sorted(const call *c)
{
    return cx_collected(cx_as_list(cx_as_bag(c->runs, false, c->w), false, c->w), c->w);
}

static cx_symbolic
walk_reversed(const call *c)
{
    return cx_collected(cx_as_list(c->runs, true, c->w), c->w);
}

static cx_symbolic
walk_entries(const call *c)
{
    cx_walker *w = c->w;
    const cx_runs *bag = tell_apart(cx_as_bag(c->runs, false, w), w);
    cx_runs *list = cx_new_runs(false, w);

    for (const cx_item_run *run = bag->runs; run < bag->runs + bag->count; run++) {
        cx_symbolic pair = cx_list_of((cx_symbolic[]){run->item, cx_flat(run->copies)}, 2, w);

        cx_append_run(
            list,
            (cx_item_run){.item = pair, cx_lesser(run->copies, cx_integer_leaf(1), &w->forest)}, w);
    }
    list->doubt = cx_doubt_of(bag, w);
    return cx_collected(list, w);
}

static cx_symbolic
walk_slice(const call *c)
{
    cx_diagram start = cx_as_count(c->arguments[1], c->w);
    cx_diagram end = is_left_out(c, 2) ? CX_VOID : cx_as_count(c->arguments[2], c->w);

    cx_require_order(c->runs, c->w);
    return cx_collected(cx_slice_runs(c->runs, start, end, c->w), c->w);
}

static cx_symbolic
walk_end(const call *c)
{
    cx_diagram count = cx_as_count(c->arguments[1], c->w);
    cx_runs *bag = cx_unite_cohorts(cx_as_bag(c->runs, false, c->w), c->w), *end;

    /* Taking first lets the variables find their places from the right end. */
    end = cx_end_of_runs(bag, count, c->variant, c->w);
    cx_require_order(bag, c->w);
    return cx_collected(end, c->w);
}

static cx_symbolic
walk_merge(const call *c)
{
    cx_runs *result = cx_as_bag(c->runs, false, c->w);

    for (size_t i = 1; i < c->count; i++) {
        cx_runs *other = cx_runs_of(c->arguments[i], c->w);

        if (other == NULL)
            return by_machine(c);
        result = cx_combine_bags(c->variant, result, cx_as_bag(other, false, c->w), c->w);
    }
    return cx_collected(result, c->w);
}

static cx_symbolic
walk_between(const call *c)
{
    cx_walker *w = c->w;
    const cx_runs *bag = cx_as_bag(c->runs, false, w);
    cx_runs *kept = cx_new_runs(true, w);

    for (const cx_item_run *run = bag->runs; run < bag->runs + bag->count; run++) {
        cx_diagram above, below;
        cx_guard guard;

        cx_push_guard(&guard, run->copies, CX_WHERE_POSITIVE, w);
        above = cx_compare_values(CX_GREATER | CX_EQUAL, run->item, c->arguments[1], w);
        below = cx_compare_values(CX_LESS | CX_EQUAL, run->item, c->arguments[2], w);
        cx_pop_guard(w);
        above = cx_if(cx_both(above, below, &w->forest), run->copies, CX_NOUGHT, &w->forest);
        cx_append_run(kept, cx_part_of(run, above, w), w);
    }
    return cx_collected(kept, w);
}

static cx_symbolic
walk_sub_bags(const call *c)
{
    cx_ref size = is_left_out(c, 1)
                      ? cx_small(-1)
                      : cx_known_value(cx_flat(cx_as_count(c->arguments[1], c->w)), c->w);
    cx_runs *whole = cx_as_bag(c->runs, false, c->w), *list = cx_new_runs(false, c->w);

    list->whole = whole;
    list->sub_bag_size = cx_small_value(size);
    return size == CX_DECLINED ? cx_flat(CX_VOID) : cx_collected(list, c->w);
}

static cx_symbolic
walk_subset_sums(const call *c)
{
    cx_runs *bag = cx_as_bag(c->runs, false, c->w);
    cx_forest *f = &c->w->forest;
    cx_symbolic sums;

    for (const cx_item_run *run = bag->runs; run < bag->runs + bag->count; run++) {
        cx_ref item = cx_leaf_value(run->item.flat, f);

        if (cx_hides_value(item))
            return cx_flat(cx_leaf(cx_request_detail(item, f->heap), f));
        if (!cx_is_number(item) || !cx_is_integral(run->copies, f))
            return by_machine(c);
    }
    sums = cx_defer_subset_sums(bag, c->w);
    return sums.runs != NULL ? sums : by_machine(c);
}

/* Brings two sequences of one length into runs that go together. */
static bool
align(cx_runs **pair, cx_walker *w)
{
    cx_diagram first_size;
    size_t same = 0;

    cx_require_order(pair[0], w);
    cx_require_order(pair[1], w);
    while (same < pair[0]->count && same < pair[1]->count &&
           pair[0]->runs[same].copies == pair[1]->runs[same].copies)
        same++;
    if (same == pair[0]->count && same == pair[1]->count)
        return cx_is_running(w);
    first_size = cx_size_of(pair[0], w);
    cx_rule_out(cx_is_related(CX_LESS | CX_GREATER, first_size, cx_size_of(pair[1], w), &w->forest),
                w);
    pair[0] = cx_by_position(pair[0], w);
    pair[1] = cx_by_position(pair[1], w);
    return cx_is_running(w);
}

static cx_symbolic
walk_zip(const call *c)
{
    cx_runs *pair[] = {c->runs, cx_runs_of(c->arguments[1], c->w)}, *list;

    if (pair[1] == NULL || !align(pair, c->w))
        return by_machine(c);
    list = cx_new_runs(false, c->w);
    for (size_t i = 0; i < FLINT_MIN(pair[0]->count, pair[1]->count); i++) {
        const cx_symbolic items[] = {pair[0]->runs[i].item, pair[1]->runs[i].item};

        cx_append_run(
            list, (cx_item_run){.item = cx_list_of(items, 2, c->w), pair[0]->runs[i].copies}, c->w);
    }
    if (pair[0]->has_size)
        cx_set_size(list, pair[0]->size);
    return cx_collected(list, c->w);
}

/* The choices from the best on, if their keys are plain constants of one type; or else NULL. */
static cx_runs *
rank_choices(const cx_runs *choices, const cx_runs *keys, cx_walker *w)
{
    size_t count = FLINT_MIN(choices->count, keys->count);
    cx_ref *rows = cx_walker_alloc(count, 2 * sizeof *rows, w);
    cx_runs *ranked = cx_new_runs(false, w);

    for (size_t i = 0; rows != NULL && i < count; i++) {
        cx_symbolic key = keys->runs[count - 1 - i].item;

        if (!cx_is_fixed(key, w) || cx_flags_of(cx_leaf_value(key.flat, &w->forest)) != 0)
            return NULL;
        rows[2 * i] = cx_leaf_value(key.flat, &w->forest);
        rows[2 * i + 1] = count - 1 - i;
    }
    if (rows == NULL || cx_sort_rows(rows, count, 2, w->forest.heap) != CX_OK)
        return NULL;
    while (count-- > 0)
        cx_append_run(ranked, choices->runs[rows[2 * count + 1]], w);
    return ranked;
}

static cx_symbolic
walk_best(const call *c)
{
    cx_walker *w = c->w;
    cx_forest *f = &w->forest;
    cx_runs *pair[] = {c->runs, cx_runs_of(c->arguments[1], w)};
    cx_symbolic choice = cx_flat(CX_VOID), key = choice;
    cx_diagram has_one = CX_NEVER;
    cx_runs *ranked;

    if (pair[1] == NULL || pair[1]->is_bag || !align(pair, w))
        return by_machine(c);
    if (c->runs->has_size && (ranked = rank_choices(pair[0], pair[1], w)) != NULL) {
        cx_rule_out(cx_not(cx_is_positive(c->runs->size, f), f), w);
        return cx_picked_from(cx_item_of_runs(ranked, CX_NOUGHT, w), c->runs);
    }
    for (size_t i = 0; i < FLINT_MIN(pair[0]->count, pair[1]->count); i++) {
        cx_diagram is_there = cx_is_positive(pair[0]->runs[i].copies, f), is_better;
        cx_guard guard;

        cx_push_guard(&guard, cx_both(is_there, has_one, f), CX_WHERE_TRUE, w);
        is_better = cx_compare_values(CX_GREATER, pair[1]->runs[i].item, key, w);
        cx_pop_guard(w);
        is_better = cx_both(is_there, cx_if(has_one, is_better, CX_ALWAYS, f), f);
        choice = cx_merge(is_better, pair[0]->runs[i].item, choice, w);
        key = cx_merge(is_better, pair[1]->runs[i].item, key, w);
        has_one = cx_either(has_one, is_there, f);
    }
    cx_rule_out(cx_not(has_one, f), w);
    return cx_picked_from(choice, c->runs);
}

static cx_symbolic
walk_type(const call *c)
{
    cx_forest *f = &c->w->forest;

    return cx_flat(cx_leaf(cx_make_string(c->runs->is_bag ? "bag" : "list", f->heap), f));
}

static const struct {
    const char *name;
    cx_symbolic (*walk)(const call *c);
    int variant;
    bool ignores_copies;
} rules[] = {
    {.name = "len", walk_len},
    {.name = "sum", walk_sum, false},
    {.name = "product", walk_sum, true},
    {.name = "min", walk_extreme, false, true},
    {.name = "max", walk_extreme, true, true},
    {.name = "any", walk_truth, false, true},
    {.name = "all", walk_truth, true, true},
    {.name = "count", walk_count},
    {.name = "distinct", walk_distinct, 0, true},
    {.name = "bag", walk_bag},
    {.name = "sorted", walk_sorted},
    {.name = "reversed", walk_reversed},
    {.name = "entries", walk_entries},
    {.name = "deal", walk_entries},
    {.name = "slice", walk_slice},
    {.name = "lowest", walk_end, false},
    {.name = "highest", walk_end, true},
    {.name = "union", walk_merge, CX_BAG_UNION},
    {.name = "intersection", walk_merge, CX_BAG_INTERSECTION},
    {.name = "between", walk_between},
    {.name = "sub_bags", walk_sub_bags},
    {.name = "subset_sums", walk_subset_sums},
    {.name = "zip", walk_zip},
    {.name = "best", walk_best},
    {.name = "type", walk_type, 0, true},
};

cx_symbolic
cx_walk_builtin(const cx_node *node, const cx_symbolic *arguments, size_t count, cx_walker *w)
{
    call c = {node, arguments, count, .w = w};
    bool has_runs = false, are_integral = count > 1;
    size_t i = 0;

    for (size_t j = 0; j < count; j++) {
        if (arguments[j].runs == NULL && arguments[j].flat == CX_VOID)
            return arguments[j];
        has_runs = has_runs || (arguments[j].runs != NULL && !cx_is_true_set(arguments[j]));
        are_integral = are_integral && cx_is_integral(arguments[j].flat, &w->forest);
    }
    while (i < CX_COUNT(rules) && strcmp(rules[i].name, node->builtin->name) != 0)
        i++;
    if (i < CX_COUNT(rules) && rules[i].walk == walk_extreme && are_integral) {
        cx_diagram extreme = arguments->flat;

        while (--count > 0)
            extreme = (rules[i].variant ? cx_greater : cx_lesser)(extreme, arguments[count].flat,
                                                                  &w->forest);
        return cx_flat(extreme);
    }
    if (i == CX_COUNT(rules) || !has_runs ||
        (c.runs = (rules[i].ignores_copies ? cx_support_of : cx_runs_of)(*arguments, w)) == NULL)
        return by_machine(&c);
    c.variant = rules[i].variant;
    return rules[i].walk(&c);
}
