/* Which runs hold the very same cards. Equal lumps cancel only if that is known. */
#include "model/diagrams/walker.h"
#include "model/values/lump.h"

static bool
is_one_card(cx_symbolic item, const cx_walker *w)
{
    cx_ref word = cx_is_fixed(item, w) ? cx_leaf_value(item.flat, &w->forest) : CX_NONE;

    return word != CX_NONE && (cx_is_lump(word) || cx_flags_of(word) == 0);
}

cx_origin *
cx_new_origin(cx_origin *whole, cx_symbolic item, cx_walker *w)
{
    cx_origin *origin = cx_walker_alloc(1, sizeof *origin, w);

    if (origin != NULL)
        *origin = (cx_origin){whole, .is_of_single_cards = whole != NULL ? whole->is_of_single_cards
                                                                         : is_one_card(item, w)};
    return origin;
}

cx_item_run
cx_part_of(const cx_item_run *run, cx_diagram copies, cx_walker *w)
{
    cx_origin *part;

    if (copies == run->copies || (part = cx_new_origin(run->origin, run->item, w)) == NULL)
        return *run;
    return (cx_item_run){.item = run->item, copies, part};
}

static bool
descends_from(const cx_origin *origin, const cx_origin *whole)
{
    while (origin != NULL && origin != whole)
        origin = origin->whole;
    return origin != NULL;
}

cx_origin *
cx_shared_whole(cx_origin *a, const cx_origin *b)
{
    while (a != NULL && !descends_from(b, a))
        a = a->whole;
    return a;
}

/* A union lies within another if each of its members lies within a member of the same item. */
bool
cx_lies_within(const cx_origin *part, const cx_origin *whole)
{
    uint64_t taken = 0;

    if (part == NULL || whole == NULL || descends_from(part, whole))
        return part != NULL && whole != NULL;
    while (part->whole != NULL)
        part = part->whole;
    for (size_t i = 0; i < part->member_count; i++) {
        size_t j = 0;

        while (j < whole->member_count &&
               ((taken >> j & 1) != 0 || part->members[i].item != whole->members[j].item ||
                !descends_from(part->members[i].origin, whole->members[j].origin)))
            j++;
        if (j == whole->member_count)
            return false;
        taken |= UINT64_C(1) << j;
    }
    return part->member_count > 0;
}

/* Whether each lump in the value is a view of the same class as *first, which is CX_NONE until one
 * is met. A pick among views of one card has a class or sources of its own. */
static bool
has_one_class(cx_ref value, cx_ref *first)
{
    if (cx_is_lump(value)) {
        *first = *first == CX_NONE ? value : *first;
        return cx_view_word(value, CX_VIEW_CLASS) == cx_view_word(*first, CX_VIEW_CLASS) &&
               cx_view_word(value, CX_VIEW_SOURCES) == cx_view_word(*first, CX_VIEW_SOURCES);
    }
    for (size_t i = 0; cx_flags_of(value) != 0 && i < cx_length(value); i++)
        if (!cx_is_list(value) || !has_one_class(cx_items(value)[i], first))
            return false;
    return true;
}

cx_origin *
cx_mapped_origin(const cx_item_run *run, cx_symbolic image, const cx_walker *w)
{
    cx_ref first = CX_NONE;

    if (run->origin == NULL || !run->origin->is_of_single_cards || !cx_is_fixed(run->item, w) ||
        !cx_is_fixed(image, w) || !has_one_class(cx_leaf_value(run->item.flat, &w->forest), &first))
        return NULL;
    return has_one_class(cx_leaf_value(image.flat, &w->forest), &first) ? run->origin : NULL;
}

const cx_runs *
cx_column_of(const cx_runs *source, cx_diagram index, cx_walker *w)
{
    cx_runs *column;

    if (source == NULL || !cx_is_integer_leaf(index) || cx_offset_of(index) < 0)
        return NULL;
    column = cx_new_runs(false, w);
    for (const cx_item_run *run = source->runs; run < source->runs + source->count; run++) {
        cx_ref row =
            cx_is_fixed(run->item, w) ? cx_leaf_value(run->item.flat, &w->forest) : CX_UNSET;
        cx_item_run own = *run;

        if (!cx_is_list(row) || (size_t)cx_offset_of(index) >= cx_length(row))
            return NULL;
        own.item = cx_flat(cx_leaf(cx_items(row)[cx_offset_of(index)], &w->forest));
        if ((own.origin = cx_mapped_origin(run, own.item, w)) == NULL)
            return NULL;
        cx_append_run(column, own, w);
    }
    return column;
}
