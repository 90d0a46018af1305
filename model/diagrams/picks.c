/* Taking the lowest or the highest from classes that are in no order among themselves.
 *
 * Such classes are united: one lump stands for any of their members, with all their copies. A bag
 * that the pick is then taken from unites them too. If the code asks what such a lump is, the task
 * starts again and puts the classes in order. */
#include "model/diagrams/walker.h"
#include "model/values/lump.h"

enum { MOST_MEMBERS = 64 };

static cx_ref
word_of(const cx_item_run *run, const cx_walker *w)
{
    return cx_leaf_value(run->item.flat, &w->forest);
}

/* The bag with one run of the lump in place of those whose items are in the cohort. */
static cx_runs *
unite_runs(cx_runs *bag, cx_ref cohort, cx_ref lump, cx_walker *w)
{
    cx_runs *list = cx_new_runs(false, w);
    cx_item_run united = {.item = cx_flat(cx_leaf(lump, &w->forest)), CX_NOUGHT};
    cx_origin *origin = cx_new_origin(NULL, united.item, w);
    cx_united *members = cx_walker_alloc(MOST_MEMBERS, sizeof *members, w);

    if (!cx_is_running(w))
        return bag;
    *origin = (cx_origin){.is_of_single_cards = true, .members = members};
    for (const cx_item_run *run = bag->runs; run < bag->runs + bag->count; run++) {
        if (!cx_is_among(word_of(run, w), cohort)) {
            cx_append_run(list, *run, w);
            continue;
        }
        if (origin->member_count == MOST_MEMBERS ||
            (cx_is_list(lump) && !run->origin->is_of_single_cards))
            return bag;
        members[origin->member_count++] = (cx_united){
            cx_is_list(lump) ? cx_items(word_of(run, w))[1] : word_of(run, w), run->origin};
        origin->is_plural = origin->is_plural || run->origin->is_plural;
        united.copies = cx_plus(united.copies, run->copies, &w->forest);
    }
    united.origin = origin;
    cx_append_run(list, united, w);
    if (bag->has_size)
        cx_set_size(list, bag->size);
    w->task->has_united = true;
    return cx_as_bag(list, false, w);
}

cx_runs *
cx_unite_cohorts(cx_runs *runs, cx_walker *w)
{
    cx_heap *heap = w->forest.heap;
    unsigned flags = 0;
    cx_ref cohorts;
    cx_runs *bag;

    for (size_t i = 0; i < runs->count; i++)
        flags |= cx_is_fixed(runs->runs[i].item, w) ? cx_flags_of(word_of(runs->runs + i, w))
                                                    : CX_SYMBOLIC;
    if (w->task->orders_picks || (flags & ~(unsigned)CX_COMPUTED) != CX_LUMPED ||
        runs->blurred != CX_NONE)
        return runs;
    /* A union and its members are in order if they never meet, but could not be subtracted. */
    bag = cx_as_bag(runs, false, w);
    if ((!w->task->has_united && cx_is_in_order(bag, w)) ||
        (cohorts = cx_fullest_bag(bag, 1, w)) == CX_NONE)
        return runs;
    cx_leaf(cohorts = cx_cohorts(cohorts, heap), &w->forest);
    for (size_t i = 0; cx_is_running(w) && i < cx_length(cohorts); i++) {
        cx_ref cohort = cx_items(cohorts)[i];
        cx_ref lump = cx_kinds(cohort) > 1 ? cx_unite(cohort, heap) : CX_DECLINED;

        if (lump != CX_DECLINED)
            bag = unite_runs(bag, cohort, lump, w);
    }
    return bag;
}

cx_runs *
cx_unite_like(cx_runs *bag, const cx_runs *guide, cx_walker *w)
{
    for (const cx_item_run *run = guide->runs; run < guide->runs + guide->count; run++) {
        cx_ref lump = word_of(run, w);
        size_t others = 0;

        if (!cx_is_union(lump))
            continue;
        for (size_t i = 0; i < bag->count; i++)
            others += bag->runs[i].item.flat != run->item.flat &&
                      cx_is_among(word_of(bag->runs + i, w), cx_view_word(lump, CX_VIEW_SOURCES));
        if (others > 0)
            bag = unite_runs(bag, cx_view_word(lump, CX_VIEW_SOURCES), lump, w);
    }
    return bag;
}
