/* Bags as a diagram of copies for each item. */
#include "model/diagrams/walker.h"
#include "model/values/lump.h"

static cx_ref
word_of(const cx_item_run *run, const cx_walker *w)
{
    return cx_leaf_value(run->item.flat, &w->forest);
}

/* Items that no path holds together may be of different types, so a clash proves no error. */
static bool
is_sorted(cx_status status, cx_walker *w)
{
    if (status == CX_EDOMAIN)
        cx_decline(w);
    return cx_goes_on(status, &w->forest);
}

/* One copy of an item that was picked lies within the run that it was picked from. */
static cx_origin *
origin_of(const cx_item_run *run, cx_diagram value, cx_origin *otherwise, cx_walker *w)
{
    const cx_runs *source = run->item.source;
    cx_item_run whole = {.item = cx_flat(value), .copies = CX_VOID};
    size_t found = 0;

    if (source == NULL || run->copies != cx_integer_leaf(1))
        return otherwise;
    for (const cx_item_run *each = source->runs; each < source->runs + source->count; each++) {
        if (!cx_is_fixed(each->item, w))
            return otherwise;
        found += each->item.flat == value;
        whole.origin = each->item.flat == value ? each->origin : whole.origin;
    }
    return found == 1 ? cx_part_of(&whole, run->copies, w).origin : otherwise;
}

/* The same items, with a run for each value that one may have. */
static const cx_runs *
spell_out(const cx_runs *runs, cx_walker *w)
{
    cx_runs *constants = cx_new_runs(false, w);
    cx_forest *f = &w->forest;

    for (const cx_item_run *run = runs->runs; run < runs->runs + runs->count; run++) {
        cx_diagram item = cx_flatten(run->item, w);
        cx_ref values = cx_is_leaf(item, f) ? CX_NONE : cx_list_leaves(item, f);

        if (values == CX_NONE)
            cx_append_run(constants,
                          (cx_item_run){.item = cx_flat(item),
                                        run->copies,
                                        run->origin->whole != NULL
                                            ? run->origin
                                            : origin_of(run, item, run->origin, w)},
                          w);
        for (size_t i = 0; values != CX_NONE && i < cx_length(values) && cx_is_running(w); i++) {
            cx_diagram is_value = cx_where_word(item, cx_items(values)[i], f);
            cx_diagram value = cx_leaf(cx_items(values)[i], f);

            cx_append_run(constants,
                          (cx_item_run){.item = cx_flat(value),
                                        cx_if(is_value, run->copies, CX_NOUGHT, f),
                                        origin_of(run, value, NULL, w)},
                          w);
        }
    }
    return constants;
}

cx_runs *
cx_as_bag(cx_runs *runs, bool as_set, cx_walker *w)
{
    const cx_runs *list = runs->is_bag ? runs : spell_out(runs, w);
    cx_ref *rows = cx_walker_alloc(3 * list->count, sizeof *rows, w);
    cx_forest *f = &w->forest;
    cx_runs *bag;

    if (rows == NULL || (runs->is_bag && !as_set))
        return runs->is_bag ? runs : cx_new_runs(true, w);
    for (size_t i = 0; i < list->count; i++) {
        rows[2 * i] = word_of(list->runs + i, w);
        rows[2 * i + 1] = i;
        if ((cx_flags_of(rows[2 * i]) & CX_JUMBLED) != 0)
            cx_leaf(cx_request_detail(rows[2 * i], f->heap), f);
        else if (cx_is_pile(rows[2 * i]))
            cx_decline(w);
    }
    bag = cx_new_runs(true, w);
    if (!cx_is_running(w) || !is_sorted(cx_sort_rows(rows, list->count, 2, f->heap), w))
        return bag;
    for (size_t first = 0, count; first < list->count; first += count) {
        cx_diagram *terms = rows + 2 * list->count;
        cx_item_run run = list->runs[rows[2 * first + 1]];

        for (count = 0; first + count < list->count && rows[2 * (first + count)] == rows[2 * first];
             count++) {
            terms[count] = list->runs[rows[2 * (first + count) + 1]].copies;
            terms[count] = as_set ? cx_lesser(terms[count], cx_integer_leaf(1), f) : terms[count];
        }
        run = cx_part_of(&run, cx_fold_terms(as_set ? cx_greater : cx_plus, terms, count, f), w);
        run.origin = count > 1 ? NULL : run.origin;
        cx_append_run(bag, run, w);
    }
    if (runs->has_size && !as_set)
        cx_set_size(bag, runs->size);
    bag->blurred = runs->blurred;
    return bag;
}

cx_runs *
cx_zip_bags(const cx_runs *a, const cx_runs *b, cx_pair_runs pair, const void *data, cx_walker *w)
{
    cx_runs *bag = cx_new_runs(true, w);

    for (size_t i = 0, j = 0; (i < a->count || j < b->count) && cx_is_running(w);) {
        int order = i < a->count ? -1 : 1;
        cx_item_run absent;

        if (i < a->count && j < b->count &&
            !is_sorted(cx_storage_order(&order, word_of(a->runs + i, w), word_of(b->runs + j, w),
                                        w->forest.heap),
                       w))
            break;
        absent = (cx_item_run){.item = order <= 0 ? a->runs[i].item : b->runs[j].item, CX_NOUGHT};
        cx_append_run(
            bag,
            pair(order <= 0 ? a->runs + i : &absent, order >= 0 ? b->runs + j : &absent, data, w),
            w);
        i += order <= 0;
        j += order >= 0;
    }
    return bag;
}

cx_ref
cx_fullest_bag(const cx_runs *bag, int64_t most, cx_walker *w)
{
    cx_heap *heap = w->forest.heap;
    size_t mark = cx_mark(heap);
    cx_ref fullest;

    for (const cx_item_run *run = bag->runs; run < bag->runs + bag->count; run++)
        cx_push_entry(word_of(run, w),
                      FLINT_MAX(1, FLINT_MIN(most, cx_most_copies(run->copies, w))), heap);
    cx_leaf(fullest = cx_pop_entries(mark, heap), &w->forest);
    return cx_is_running(w) ? fullest : CX_NONE;
}

static bool
holds_cards_of(const cx_item_run *whole, const cx_item_run *part)
{
    return !whole->origin->is_plural && cx_lies_within(part->origin, whole->origin);
}

/* Copies may be compared if different words are different items, and if of two runs of one lump,
 * one holds the other's very cards. */
static void
check_comparable(const cx_runs *a, const cx_runs *b, cx_walker *w)
{
    cx_heap *heap = w->forest.heap;

    for (const cx_item_run *x = a->runs; x < a->runs + a->count; x++) {
        for (const cx_item_run *y = b->runs; y < b->runs + b->count && cx_is_running(w); y++) {
            cx_ref first = word_of(x, w), second = word_of(y, w), equal;

            if ((cx_flags_of(first) | cx_flags_of(second)) == 0 ||
                (first == second && (holds_cards_of(x, y) || holds_cards_of(y, x))))
                continue;
            equal = cx_relates(CX_EQUAL, first, second, heap);
            if (is_sorted(cx_status_of(equal, heap), w) && equal != CX_FALSE)
                cx_decline(w);
        }
        cx_goes_on(cx_charge(b->count, heap->ctx), &w->forest);
    }
}

static cx_item_run
combine_runs(const cx_item_run *a, const cx_item_run *b, const void *rule, cx_walker *w)
{
    cx_forest *f = &w->forest;
    cx_diagram copies;

    switch (*(const cx_bag_rule *)rule) {
    case CX_BAG_INTERSECTION:
        return cx_part_of(a, cx_lesser(a->copies, b->copies, f), w);
    case CX_BAG_DIFFERENCE:
        if (a->origin == NULL || b->origin == NULL)
            return *a;
        copies = cx_minus(a->copies, b->copies, f);
        return cx_part_of(
            a, cx_lies_within(b->origin, a->origin) ? copies : cx_greater(copies, CX_NOUGHT, f), w);
    default:
        if (a->origin == NULL || b->origin == NULL)
            return a->origin == NULL ? *b : *a;
        return (cx_item_run){.item = a->item,
                             (*(const cx_bag_rule *)rule == CX_BAG_SUM ? cx_plus : cx_greater)(
                                 a->copies, b->copies, f)};
    }
}

static bool
holds_all(const cx_runs *whole, const cx_runs *part)
{
    const cx_item_run *run = whole->runs, *end = run + whole->count;

    for (size_t i = 0; i < part->count; i++) {
        while (run < end && run->item.flat != part->runs[i].item.flat)
            run++;
        if (run == end || !cx_lies_within(part->runs[i].origin, run->origin))
            return false;
    }
    return true;
}

cx_runs *
cx_combine_bags(cx_bag_rule rule, cx_runs *a, cx_runs *b, cx_walker *w)
{
    bool is_sum = rule == CX_BAG_SUM;
    cx_runs *bag;

    if (rule == CX_BAG_DIFFERENCE)
        a = cx_unite_like(a, b, w);
    if (!is_sum)
        check_comparable(a, b, w);
    bag = cx_zip_bags(a, b, combine_runs, &rule, w);
    if (a->has_size && b->has_size && (is_sum || (rule == CX_BAG_DIFFERENCE && holds_all(a, b))))
        cx_set_size(bag, (is_sum ? cx_plus : cx_minus)(a->size, b->size, &w->forest));
    return bag;
}

static cx_item_run
count_mismatch(const cx_item_run *a, const cx_item_run *b, const void *data, cx_walker *w)
{
    cx_diagram differ = cx_is_related(CX_LESS | CX_GREATER, a->copies, b->copies, &w->forest);

    (void)data;
    return (cx_item_run){.item = cx_flat(differ), cx_integer_leaf(1)};
}

cx_diagram
cx_bags_equal(const cx_runs *a, const cx_runs *b, cx_walker *w)
{
    check_comparable(a, b, w);
    return cx_not(cx_truth_of(NULL, cx_zip_bags(a, b, count_mismatch, NULL, w), false, w),
                  &w->forest);
}
