/* Collections as runs of equal items, and converting them to and from diagrams of whole values. */
#include "model/diagrams/sets.h"
#include "model/values/jumble.h"
#include "model/values/lump.h"

#include <string.h>

enum { DEEPEST_RUNS = 100 };

void *
cx_walker_alloc(size_t count, size_t size, cx_walker *w)
{
    cx_ctx *ctx = w->forest.heap->ctx;
    void *block = cx_goes_on(cx_charge(4 + count * size / 16, ctx), &w->forest)
                      ? cx_arena_alloc(&w->arena, count, size, ctx)
                      : NULL;

    if (block == NULL)
        cx_stop(CX_FAILED, &w->forest);
    return block;
}

cx_runs *
cx_new_runs(bool is_bag, cx_walker *w)
{
    cx_runs *runs = cx_walker_alloc(1, sizeof *runs, w);

    runs = runs != NULL ? runs : &w->spare;
    *runs = (cx_runs){.is_bag = is_bag, .runs = &w->no_run};
    return runs;
}

void
cx_make_plural(cx_symbolic item)
{
    cx_runs *runs = item.runs;

    if (runs == NULL || runs->is_plural)
        return;
    runs->is_plural = true;
    cx_make_plural((cx_symbolic){.flat = CX_VOID, runs->whole});
    for (const cx_item_run *run = runs->runs; run < runs->runs + runs->count; run++) {
        run->origin->is_plural = true;
        cx_make_plural(run->item);
    }
}

void
cx_append_run(cx_runs *runs, cx_item_run run, cx_walker *w)
{
    if (run.copies == CX_NOUGHT || run.copies == CX_VOID ||
        (run.item.runs == NULL && run.item.flat == CX_VOID))
        return;
    if (runs->count == runs->capacity) {
        cx_item_run *more = cx_walker_alloc(2 * runs->count + 2, sizeof run, w);

        if (more == NULL)
            return;
        runs->runs = runs->count == 0 ? more : memcpy(more, runs->runs, runs->count * sizeof run);
        runs->capacity = 2 * runs->count + 2;
    }
    if (run.item.runs != NULL &&
        (runs->depth = FLINT_MAX(runs->depth, run.item.runs->depth + 1)) > DEEPEST_RUNS)
        cx_decline(w);
    if (run.item.runs != NULL && (runs->blurred != CX_NONE || cx_most_copies(run.copies, w) > 1))
        cx_make_plural(run.item);
    if (run.origin == NULL)
        run.origin = cx_new_origin(NULL, run.item, w);
    if (cx_is_running(w))
        runs->runs[runs->count++] = run;
}

void
cx_set_size(cx_runs *runs, cx_diagram size)
{
    runs->size = size;
    runs->has_size = size != CX_VOID;
}

int64_t
cx_most_copies(cx_diagram copies, const cx_walker *w)
{
    return cx_is_integral(copies, &w->forest) ? cx_most(copies, &w->forest) : COEFF_MAX;
}

cx_diagram
cx_size_of(cx_runs *runs, cx_walker *w)
{
    cx_diagram *terms;

    if (runs->has_size || runs->count == 0)
        return runs->has_size ? runs->size : CX_NOUGHT;
    if ((terms = cx_walker_alloc(runs->count, sizeof *terms, w)) == NULL)
        return CX_VOID;
    for (size_t i = 0; i < runs->count; i++)
        terms[i] = runs->runs[i].copies;
    cx_set_size(runs, cx_fold_terms(cx_plus, terms, runs->count, &w->forest));
    return runs->size;
}

/* From item, copies, item, copies, ... */
static cx_ref
make_collection(const cx_ref *values, const void *data, cx_heap *heap)
{
    const cx_runs *runs = data;
    size_t mark = cx_mark(heap);

    for (const cx_ref *run = values; run < values + 2 * runs->count; run += 2) {
        int64_t copies = cx_is_small(run[1]) ? FLINT_MAX(cx_small_value(run[1]), 0) : COEFF_MAX;

        if (runs->is_bag && copies > 0)
            cx_push_entry(*run, copies, heap);
        else if (cx_charge((uint64_t)copies, heap->ctx) != CX_OK)
            cx_push(CX_NONE, heap);
        for (; !runs->is_bag && copies > 0 && !heap->stack_failed; copies--)
            cx_push(*run, heap);
    }
    return runs->is_bag ? cx_pop_entries(mark, heap) : cx_pop_list(mark, heap);
}

cx_diagram
cx_flatten(cx_symbolic value, cx_walker *w)
{
    const cx_runs *runs;
    cx_diagram *operands;

    if (value.runs == NULL)
        return value.flat;
    if (cx_is_deferred_set(value))
        return cx_whole_set(value.runs->deferred, w);
    if ((runs = cx_runs_of(value, w)) == NULL ||
        (operands = cx_walker_alloc(2 * runs->count, sizeof *operands, w)) == NULL)
        return CX_VOID;
    if (!runs->is_bag)
        cx_require_order(runs, w);
    for (size_t i = 0; i < runs->count; i++) {
        operands[2 * i] = cx_flatten(runs->runs[i].item, w);
        operands[2 * i + 1] = runs->runs[i].copies;
    }
    return cx_lift(make_collection, runs, operands, 2 * runs->count, w);
}

/* Lumps stay in runs, which know where they came from. */
cx_symbolic
cx_collected(cx_runs *runs, cx_walker *w)
{
    bool is_plain = runs->doubt == NULL && runs->blurred == CX_NONE && runs->whole == NULL;
    cx_symbolic value = {.flat = CX_VOID, runs};

    for (const cx_item_run *run = runs->runs; is_plain && run < runs->runs + runs->count; run++)
        is_plain = cx_is_fixed(run->item, w) && cx_is_integer_leaf(run->copies) &&
                   !(runs->is_bag && cx_flags_of(cx_leaf_value(run->item.flat, &w->forest)) != 0);
    if (!cx_is_running(w))
        return cx_flat(CX_VOID);
    return is_plain ? cx_flat(cx_flatten(value, w)) : value;
}

static cx_ref
check_item(const cx_ref *values, const void *data, cx_heap *heap)
{
    (void)data;
    return cx_check_item(*values, heap) == CX_OK ? *values : CX_NONE;
}

cx_symbolic
cx_list_of(const cx_symbolic *items, size_t count, cx_walker *w)
{
    cx_runs *list = cx_new_runs(false, w);

    for (size_t i = 0; i < count; i++) {
        cx_item_run run = {.item = items[i], cx_integer_leaf(1)};

        if (run.item.runs == NULL && !cx_is_integral(run.item.flat, &w->forest) &&
            (run.item.flat = cx_lift(check_item, NULL, &run.item.flat, 1, w)) == CX_VOID)
            return cx_flat(CX_VOID);
        cx_append_run(list, run, w);
    }
    return cx_collected(list, w);
}

static cx_ref
copies_of_word(const cx_ref *values, const void *word, cx_heap *heap)
{
    size_t position = 0;
    cx_entry entry;

    (void)heap;
    while (cx_next_entry(&entry, &position, *values))
        if (entry.item == *(const cx_ref *)word)
            return cx_small(entry.copies);
    return cx_small(0);
}

static cx_runs *
split_bags(cx_diagram d, cx_ref bags, cx_walker *w)
{
    cx_runs *runs = cx_new_runs(true, w);
    cx_forest *f = &w->forest;
    size_t mark = cx_mark(f->heap), position;
    cx_entry entry;
    cx_ref items;

    for (size_t i = 0; i < cx_length(bags); i++)
        for (position = 0; cx_next_entry(&entry, &position, cx_items(bags)[i]);)
            cx_push_entry(entry.item, entry.copies, f->heap);
    /* Bags of different paths may hold different types. */
    if ((items = cx_pop_entries(mark, f->heap)) == CX_NONE)
        cx_stop(f->heap->ctx->status == CX_EDOMAIN ? CX_UNSUITED : CX_FAILED, f);
    cx_leaf(items, f);
    for (position = 0; cx_is_running(w) && cx_next_entry(&entry, &position, items);)
        cx_append_run(runs,
                      (cx_item_run){.item = cx_flat(cx_leaf(entry.item, f)),
                                    cx_is_leaf(d, f)
                                        ? cx_leaf(cx_small(entry.copies), f)
                                        : cx_map_leaves(copies_of_word, &entry.item, &d, 1, f)},
                      w);
    return runs;
}

static cx_ref
item_at(const cx_ref *values, const void *index, cx_heap *heap)
{
    (void)heap;
    return *(const size_t *)index < cx_length(*values) ? cx_items(*values)[*(const size_t *)index]
                                                       : CX_DECLINED;
}

static cx_ref
reaches(const cx_ref *values, const void *index, cx_heap *heap)
{
    (void)heap;
    return cx_small(*(const size_t *)index < cx_length(*values));
}

static cx_runs *
split_lists(cx_diagram d, cx_ref lists, cx_walker *w)
{
    cx_runs *runs = cx_new_runs(false, w);
    size_t longest = 0;

    for (size_t i = 0; i < cx_length(lists); i++)
        longest = FLINT_MAX(longest, cx_length(cx_items(lists)[i]));
    for (size_t i = 0; i < longest && cx_is_running(w); i++)
        cx_append_run(runs,
                      (cx_item_run){.item = cx_flat(cx_map_leaves(item_at, &i, &d, 1, &w->forest)),
                                    cx_map_leaves(reaches, &i, &d, 1, &w->forest)},
                      w);
    return runs;
}

cx_runs *
cx_support_of(cx_symbolic value, cx_walker *w)
{
    cx_runs *runs = value.runs;
    size_t bags = 0, lists = 0;
    cx_ref leaves;

    if (cx_is_deferred_set(value))
        return cx_list_members(runs->deferred, NULL, -1, w);
    if (runs != NULL && runs->whole != NULL) {
        const cx_runs *listed = cx_list_sub_bags(runs, NULL, -1, w);

        if (cx_is_running(w))
            *runs = *listed;
        for (size_t i = 0; runs->blurred != CX_NONE && i < runs->count; i++)
            cx_make_plural(runs->runs[i].item);
    }
    if (runs != NULL || cx_has_integers(value.flat) ||
        (leaves = cx_list_leaves(value.flat, &w->forest)) == CX_NONE || cx_length(leaves) == 0)
        return cx_is_running(w) ? runs : NULL;
    for (const cx_ref *leaf = cx_items(leaves); leaf < cx_items(leaves) + cx_length(leaves);
         leaf++) {
        if (cx_is_jumble(*leaf))
            cx_leaf(cx_request_detail(*leaf, w->forest.heap), &w->forest);
        bags += cx_is_bag(*leaf);
        lists += cx_is_list(*leaf);
    }
    if (bags == cx_length(leaves) || lists == cx_length(leaves))
        runs = bags > 0 ? split_bags(value.flat, leaves, w) : split_lists(value.flat, leaves, w);
    return cx_is_running(w) ? runs : NULL;
}

cx_runs *
cx_runs_of(cx_symbolic value, cx_walker *w)
{
    cx_runs *runs = cx_support_of(value, w);

    if (runs == NULL || runs->blurred == CX_NONE)
        return runs;
    if (cx_is_small(runs->blurred))
        cx_unroll(cx_address_of(runs->blurred), w);
    else
        cx_leaf(cx_request_values(runs->blurred, w->forest.heap), &w->forest);
    return NULL;
}
