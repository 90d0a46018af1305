/* Lumps that stand for a member of any of several classes. */
#include "model/values/bag.h"
#include "model/values/lump.h"

static bool
holds_word(cx_ref bag, cx_ref word)
{
    size_t position = 0;
    cx_entry entry;

    while (cx_next_entry(&entry, &position, bag))
        if (entry.item == word)
            return true;
    return false;
}

bool
cx_is_among(cx_ref item, cx_ref sources)
{
    size_t position = 0;
    cx_entry entry;

    if (holds_word(sources, item) || !cx_is_union(item))
        return holds_word(sources, item);
    while (cx_next_entry(&entry, &position, cx_view_word(item, CX_VIEW_SOURCES)))
        if (!holds_word(sources, entry.item))
            return false;
    return true;
}

static void
push_source(cx_ref item, cx_heap *heap)
{
    size_t position = 0;
    cx_entry entry;

    if (!cx_is_union(item))
        cx_push(item, heap);
    while (cx_is_union(item) &&
           cx_next_entry(&entry, &position, cx_view_word(item, CX_VIEW_SOURCES)))
        cx_push(entry.item, heap);
}

cx_ref
cx_pop_words(size_t mark, cx_heap *heap)
{
    cx_ref items = cx_pop_bag(mark, heap);
    size_t position = 0;
    cx_entry entry;

    if (items == CX_NONE)
        return CX_NONE;
    while (cx_next_entry(&entry, &position, items))
        cx_push_entry(entry.item, 1, heap);
    return cx_pop_entries(mark, heap);
}

cx_ref
cx_make_union(cx_ref items, cx_heap *heap)
{
    size_t mark = cx_mark(heap), position = 0;
    cx_ref sources, class;
    cx_entry entry;

    while (cx_next_entry(&entry, &position, items))
        push_source(entry.item, heap);
    if ((sources = cx_pop_words(mark, heap)) == CX_NONE)
        return CX_NONE;
    for (position = 0; cx_next_entry(&entry, &position, sources);)
        if ((cx_flags_of(entry.item) & CX_NAMED) != 0 ||
            (cx_flags_of(entry.item) != 0 &&
             (!cx_is_lump(entry.item) || cx_view_word(entry.item, CX_VIEW_SOURCES) != CX_UNSET)))
            return CX_DECLINED;
    for (position = 0; cx_next_entry(&entry, &position, sources);) {
        size_t count;
        const cx_ref *members = cx_range_of(&count, &entry.item);

        for (size_t i = 0; i < count; i++)
            cx_push(members[i], heap);
    }
    if ((class = cx_pop_set(mark, heap)) == CX_NONE)
        return CX_NONE;
    return cx_make_lump(cx_make_view(cx_to_list(class, heap), CX_UNSET, sources, heap), CX_UNSET,
                        CX_UNSET, heap);
}

static cx_ref
value_for(size_t member, cx_ref value)
{
    return cx_is_lump(value) ? cx_items(cx_view_word(value, CX_VIEW_VALUES))[member] : value;
}

/* The key that goes with this card in every pair that may hold it. */
static cx_ref
find_key(const cx_ref *card, const void *pairs, cx_heap *heap)
{
    cx_ref key = CX_NONE;
    size_t position = 0;
    cx_entry entry;

    while (cx_next_entry(&entry, &position, *(const cx_ref *)pairs)) {
        const cx_ref *pair = cx_items(entry.item);
        size_t members = cx_is_lump(pair[1]) ? cx_length(cx_view_word(pair[1], CX_VIEW_CLASS)) : 1;

        for (size_t i = 0; i < members; i++) {
            if (value_for(i, pair[1]) != *card)
                continue;
            if (key != CX_NONE && key != value_for(i, pair[0]))
                return cx_refuse(heap, "a card has two keys");
            key = value_for(i, pair[0]);
        }
    }
    return key;
}

static bool
is_keyed_card(cx_ref pair)
{
    const cx_ref *words = cx_is_list(pair) && cx_length(pair) == 2 ? cx_items(pair) : NULL;

    return words != NULL &&
           (cx_flags_of(words[0]) == 0 ||
            (cx_is_lump(words[0]) && cx_is_lump(words[1]) &&
             cx_view_word(words[0], CX_VIEW_CLASS) == cx_view_word(words[1], CX_VIEW_CLASS)));
}

cx_ref
cx_unite(cx_ref items, cx_heap *heap)
{
    cx_member_function key = {items, find_key, &items, true, true};
    size_t mark = cx_mark(heap), position = 0;
    cx_ref pair[2];
    cx_entry entry;

    while (cx_next_entry(&entry, &position, items)) {
        if (!is_keyed_card(entry.item)) {
            heap->stack.count = mark;
            return cx_make_union(items, heap);
        }
        cx_push(cx_items(entry.item)[1], heap);
    }
    if ((pair[1] = cx_pop_bag(mark, heap)) == CX_NONE)
        return heap->ctx->status == CX_EDOMAIN ? CX_DECLINED : CX_NONE;
    if (cx_kinds(pair[1]) == 1 || (pair[1] = cx_make_union(pair[1], heap)) == CX_DECLINED ||
        pair[1] == CX_NONE)
        return pair[1] == CX_NONE ? CX_NONE : CX_DECLINED;
    if ((pair[0] = cx_for_members(&key, pair + 1, 1, 0, heap)) == CX_DECLINED)
        return CX_DECLINED;
    return cx_make_list(pair, 2, heap);
}
