/* Taking the lowest or the highest items from a bag of lumps, and taking one bag from another.
 *
 * Items whose ranges overlap form a cohort, within which the order is unknown. Its i-th lowest item
 * is a lump too: of the same class if the cohort has only one, and otherwise of all its values. If
 * the items have identities, that lump's is [cohort, i], and a bag that holds the whole cohort may
 * hold these instead. That is how a pick is found again in the hand.
 *
 * A pick by a key is a pick among pairs [key, card]. If each key is a view of its own card, the
 * pairs rank the cards in some other order. The identity then names that order too, so picks of two
 * orders are never taken for one card. */
#include "model/values/bag.h"
#include "model/values/dict.h"
#include "model/values/jumble.h"
#include "model/values/lump.h"

enum { ROW_LEAST, ROW_GREATEST, ROW_ITEM, ROW_COPIES, ROW_WIDTH };

/* An identity's words. The order is the anonymous pair, and the usual order has no word. */
enum { PICK_COHORT, PICK_RANK, PICK_VIEW, PICK_ORDER, PICK_WORDS };

cx_ref
cx_cohorts(cx_ref bag, cx_heap *heap)
{
    size_t count = cx_kinds(bag), mark = cx_mark(heap), position = 0;
    cx_ref *rows = cx_alloc(count, ROW_WIDTH * sizeof *rows, heap->ctx), *row = rows;
    bool is_whole = rows != NULL;
    cx_entry entry;

    for (; is_whole && cx_next_entry(&entry, &position, bag); row += ROW_WIDTH) {
        row[ROW_LEAST] = cx_extreme_case(entry.item, -1, heap);
        row[ROW_GREATEST] = cx_extreme_case(entry.item, 1, heap);
        row[ROW_ITEM] = entry.item;
        row[ROW_COPIES] = cx_small(entry.copies);
        is_whole = row[ROW_LEAST] != CX_NONE && row[ROW_GREATEST] != CX_NONE;
    }
    if (!is_whole || cx_sort_rows(rows, count, ROW_WIDTH, heap) != CX_OK)
        cx_push(CX_NONE, heap);
    for (row = rows; !heap->stack_failed && row < rows + count * ROW_WIDTH;) {
        size_t inner = cx_mark(heap);
        cx_ref reach = row[ROW_GREATEST];
        int order = -1;

        while (order < 0 && !heap->stack_failed) {
            cx_push_entry(row[ROW_ITEM], cx_small_value(row[ROW_COPIES]), heap);
            if (cx_compare(&order, reach, row[ROW_GREATEST], heap) != CX_OK)
                cx_push(CX_NONE, heap);
            reach = order < 0 ? row[ROW_GREATEST] : reach;
            order = 0;
            if ((row += ROW_WIDTH) < rows + count * ROW_WIDTH &&
                cx_compare(&order, row[ROW_LEAST], reach, heap) != CX_OK)
                cx_push(CX_NONE, heap);
        }
        cx_push(cx_pop_entries(inner, heap), heap);
    }
    cx_free(rows, heap->ctx);
    return cx_pop_list(mark, heap);
}

static cx_ref
first_item(cx_ref bag)
{
    size_t position = 0;
    cx_entry entry = {0};

    cx_next_entry(&entry, &position, bag);
    return entry.item;
}

/* The cohort that a lump was picked from, if it still has the values by which it was ranked. */
static cx_ref
cohort_of(cx_ref value)
{
    cx_ref identity = cx_is_lump(value) ? cx_lump_word(value, CX_LUMP_IDENTITY) : CX_UNSET;

    if (!cx_is_list(identity) || cx_items(identity)[PICK_VIEW] != cx_lump_word(value, CX_LUMP_VIEW))
        return CX_UNSET;
    return cx_items(identity)[PICK_COHORT];
}

/* The order in which a pick was ranked, or CX_UNSET for the usual one. */
static cx_ref
order_of(cx_ref pick)
{
    cx_ref identity = cx_lump_word(pick, CX_LUMP_IDENTITY);

    return cx_length(identity) == PICK_WORDS ? cx_items(identity)[PICK_ORDER] : CX_UNSET;
}

/* Whether the storage order is the true one. */
static bool
is_in_order(cx_ref cohort)
{
    cx_ref parent = cohort_of(first_item(cohort));
    size_t position = 0;
    cx_entry entry;

    while (cx_kinds(cohort) > 1 && cx_next_entry(&entry, &position, cohort))
        if (parent == CX_UNSET || cohort_of(entry.item) != parent ||
            order_of(entry.item) != CX_UNSET)
            return false;
    return true;
}

/* A lump that may be any of the bag's anonymous items. If one were a union, the result could be the
 * same word, and so pass for the same card. */
static cx_ref
unite(cx_ref sources, cx_heap *heap)
{
    size_t position = 0;
    cx_entry entry;
    cx_ref lump;

    while (cx_next_entry(&entry, &position, sources))
        if (cx_is_union(entry.item))
            return cx_request_order(sources, heap);
    lump = cx_make_union(sources, heap);
    return lump == CX_DECLINED ? cx_request_order(sources, heap) : lump;
}

static void push_ranked(cx_ref cohort, int64_t start, int64_t end, cx_heap *heap);

/* Lists that differ only in their last items, such as [key, card], go by those. Returns the bag of
 * the last items, or CX_UNSET. */
static cx_ref
last_items(cx_ref cohort, cx_heap *heap)
{
    cx_ref first = first_item(cohort);
    size_t mark = cx_mark(heap), position = 0;
    cx_entry entry;

    while (cx_next_entry(&entry, &position, cohort)) {
        bool fits = cx_is_list(entry.item) && cx_length(entry.item) == cx_length(first);
        size_t last = fits ? cx_length(first) - 1 : 0;

        for (size_t i = 0; fits && i < last; i++)
            fits = cx_items(entry.item)[i] == cx_items(first)[i] &&
                   cx_flags_of(cx_items(first)[i]) == 0;
        if (!fits) {
            heap->stack.count = mark;
            return CX_UNSET;
        }
        cx_push_entry(cx_items(entry.item)[last], entry.copies, heap);
    }
    return cx_pop_entries(mark, heap);
}

static void
push_with_prefix(cx_ref model, cx_ref tails, int64_t start, int64_t end, cx_heap *heap)
{
    size_t first = cx_mark(heap);

    push_ranked(tails, start, end, heap);
    for (size_t row = first; !heap->stack_failed && row < cx_mark(heap); row += 2) {
        size_t mark = cx_mark(heap);
        cx_ref whole;

        for (size_t i = 0; i + 1 < cx_length(model); i++)
            cx_push(cx_items(model)[i], heap);
        cx_push(heap->stack.items[row], heap);
        heap->stack_failed = (whole = cx_pop_list(mark, heap)) == CX_NONE;
        heap->stack.items[row] = whole;
    }
}

static cx_ref
last_of(cx_ref list)
{
    return cx_items(list)[cx_length(list) - 1];
}

static cx_ref
share_identity(cx_ref lump, void *card, cx_heap *heap)
{
    if (cx_view_word(lump, CX_VIEW_CLASS) != cx_view_word(*(cx_ref *)card, CX_VIEW_CLASS))
        return lump;
    return cx_identify(lump, cx_lump_word(*(cx_ref *)card, CX_LUMP_IDENTITY), heap);
}

/* The anonymous pair as it is for this card. */
static cx_ref
pair_for(cx_ref card, cx_ref pair, cx_heap *heap)
{
    return card == CX_NONE ? CX_NONE
                           : cx_replace_lumps(pair, CX_LUMPED, share_identity, &card, heap);
}

/* The bag of the cards of an exact cohort whose items are all this pair, each for its own card; or
 * else CX_UNSET. */
static cx_ref
keyed_cards(cx_ref cohort, cx_ref pair, cx_heap *heap)
{
    size_t mark = cx_mark(heap), position = 0;
    cx_entry entry;

    if (!cx_is_list(pair) || !cx_is_lump(last_of(pair)) || (cx_flags_of(pair) & CX_NAMED) != 0)
        return CX_UNSET;
    while (cx_next_entry(&entry, &position, cohort)) {
        cx_ref own = pair_for(last_of(entry.item), pair, heap);

        if (own != entry.item) {
            heap->stack.count = mark;
            return own == CX_NONE ? CX_NONE : CX_UNSET;
        }
        cx_push_entry(last_of(entry.item), entry.copies, heap);
    }
    return cx_pop_entries(mark, heap);
}

/* The lump any, as the item of the cohort that has this rank in the order. */
static cx_ref
identify_pick(cx_ref any, cx_ref cohort, int64_t rank, cx_ref order, cx_heap *heap)
{
    const cx_ref words[PICK_WORDS] = {cohort, cx_small(rank), cx_lump_word(any, CX_LUMP_VIEW),
                                      order};

    return cx_identify(any, cx_make_list(words, order == CX_UNSET ? PICK_ORDER : PICK_WORDS, heap),
                       heap);
}

/* Pushes the entries of the cohort's items of these ranks, in order. */
static void
push_ranked(cx_ref cohort, int64_t start, int64_t end, cx_heap *heap)
{
    size_t position = 0;
    cx_entry entry;
    cx_ref any, cards = CX_UNSET;
    bool has_identities;

    if (is_in_order(cohort)) {
        for (int64_t rank = 0; cx_next_entry(&entry, &position, cohort); rank += entry.copies)
            if (rank < end && rank + entry.copies > start)
                cx_push_entry(entry.item,
                              FLINT_MIN(rank + entry.copies, end) - FLINT_MAX(rank, start), heap);
        return;
    }
    if ((any = last_items(cohort, heap)) != CX_UNSET && any != CX_NONE) {
        push_with_prefix(first_item(cohort), any, start, end, heap);
        return;
    }
    if (any != CX_NONE && (any = cx_anonymous(cohort, heap)) != CX_NONE)
        any = cx_kinds(any) == 1 ? first_item(any) : unite(any, heap);
    has_identities =
        any != CX_NONE && cx_is_exact(cohort) && (cx_flags_of(cohort) & CX_IDENTIFIED) != 0;
    if (has_identities)
        cards = cx_is_lump(any) ? cohort : keyed_cards(cohort, any, heap);
    if (cards == CX_UNSET || cards == CX_NONE) {
        cx_push_entry(cards == CX_NONE ? CX_NONE : any, end - start, heap);
        return;
    }
    for (; start < end && !heap->stack_failed; start++)
        cx_push_entry(
            cx_is_lump(any)
                ? identify_pick(any, cards, start, CX_UNSET, heap)
                : pair_for(identify_pick(last_of(any), cards, start, any, heap), any, heap),
            1, heap);
}

static void
push_entries(cx_ref bag, cx_heap *heap)
{
    size_t position = 0;
    cx_entry entry;

    while (cx_next_entry(&entry, &position, bag))
        cx_push_entry(entry.item, entry.copies, heap);
}

static cx_ref
pick(cx_ref bag, int64_t start, int64_t end, cx_heap *heap)
{
    cx_ref cohorts = cx_cohorts(bag, heap);
    size_t mark = cx_mark(heap);

    if (cohorts == CX_NONE)
        return CX_NONE;
    for (size_t i = 0; i < cx_length(cohorts) && end > 0 && !heap->stack_failed; i++) {
        cx_ref cohort = cx_items(cohorts)[i];
        int64_t size = cx_size(cohort);

        if (start <= 0 && end >= size)
            push_entries(cohort, heap);
        else if (start < size)
            push_ranked(cohort, FLINT_MAX(start, 0), FLINT_MIN(end, size), heap);
        start -= size;
        end -= size;
    }
    return cx_pop_entries(mark, heap);
}

cx_ref
cx_pick(cx_ref bag, int64_t start, int64_t end, cx_heap *heap)
{
    cx_ref key[CX_MEMO_WIDTH] = {cx_small((int64_t)(uintptr_t)pick), bag, cx_small(start),
                                 cx_small(end)};
    cx_ref known;

    if (start <= 0 && end >= cx_size(bag))
        return bag;
    if (start >= end)
        return cx_make_bag(NULL, 0, heap);
    known = cx_recall(key, heap);
    return known != CX_NONE ? known : cx_remember(key, pick(bag, start, end, heap), heap);
}

cx_ref
cx_item_of_rank(cx_ref bag, int64_t rank, cx_heap *heap)
{
    cx_ref picked = cx_pick(bag, rank, rank + 1, heap);

    return picked == CX_NONE ? CX_NONE : first_item(picked);
}

/* Pushes a cohort's entries, ranked among those that differ only in their identities. Returns how
 * many such kinds there are. */
static size_t
push_by_kind(cx_ref cohort, cx_heap *heap)
{
    cx_ref kinds = cx_anonymous(cohort, heap);
    size_t position = 0;
    cx_entry kind, entry;

    if (kinds == CX_NONE) {
        cx_push(CX_NONE, heap);
        return 0;
    }
    while (!heap->stack_failed && cx_next_entry(&kind, &position, kinds)) {
        size_t mark = cx_mark(heap);
        cx_ref alike;

        for (size_t other = 0; cx_next_entry(&entry, &other, cohort);) {
            cx_ref own = cx_anonymous(entry.item, heap);

            if (own == kind.item || own == CX_NONE)
                cx_push_entry(own == CX_NONE ? CX_NONE : entry.item, entry.copies, heap);
        }
        if ((alike = cx_pop_entries(mark, heap)) == CX_NONE)
            cx_push(CX_NONE, heap);
        else
            push_ranked(alike, 0, kind.copies, heap);
    }
    return cx_kinds(kinds);
}

static cx_ref
ascend(cx_ref bag, cx_heap *heap)
{
    cx_ref cohorts = cx_cohorts(bag, heap), list;
    size_t mark = cx_mark(heap), top;
    bool is_known = true;

    if (cohorts == CX_NONE || cx_refs_reserve(&heap->stack, (size_t)cx_size(bag), heap) != CX_OK)
        return CX_NONE;
    for (size_t i = 0; i < cx_length(cohorts) && !heap->stack_failed; i++)
        is_known = push_by_kind(cx_items(cohorts)[i], heap) == 1 && is_known;
    top = cx_mark(heap);
    for (size_t row = mark; row < top && !heap->stack_failed; row += 2)
        for (int64_t copy = cx_small_value(heap->stack.items[row + 1]); copy > 0; copy--)
            cx_push(heap->stack.items[row], heap);
    list = cx_pop_list(top, heap);
    heap->stack.count = mark;
    return is_known ? list : cx_make_jumble(list, bag, CX_ASCENDING | CX_FOLLOWS_SOURCE, heap);
}

cx_ref
cx_ascending(cx_ref bag, cx_heap *heap)
{
    cx_ref key[CX_MEMO_WIDTH] = {cx_small((int64_t)(uintptr_t)ascend), bag, CX_UNSET, CX_UNSET};
    cx_ref known;

    if ((cx_flags_of(bag) & ~CX_SYMBOLIC) == 0)
        return cx_to_list(bag, heap);
    known = cx_recall(key, heap);
    return known != CX_NONE ? known : cx_remember(key, ascend(bag, heap), heap);
}

/* The bag with the cohort's items renamed by their ranks in the order, if it holds them all. */
static cx_ref
rank_within(cx_ref bag, cx_ref cohort, cx_ref order, cx_heap *heap)
{
    size_t mark = cx_mark(heap);
    cx_ref rest;

    if ((bag = cx_align(bag, cohort, heap)) == CX_NONE ||
        (rest = cx_merge_bags(CX_BAG_REMAINDER, bag, cohort, heap)) == CX_NONE)
        return CX_NONE;
    if (cx_size(rest) != cx_size(bag) - cx_size(cohort))
        return bag;
    push_entries(rest, heap);
    if (order == CX_UNSET)
        push_ranked(cohort, 0, cx_size(cohort), heap);
    for (int64_t rank = 0; order != CX_UNSET && rank < cx_size(cohort) && !heap->stack_failed;
         rank++)
        cx_push_entry(identify_pick(last_of(order), cohort, rank, order, heap), 1, heap);
    return cx_pop_entries(mark, heap);
}

cx_ref
cx_align(cx_ref bag, cx_ref guide, cx_heap *heap)
{
    cx_ref last = CX_UNSET;
    size_t position = 0;
    cx_entry entry;

    while (bag != CX_NONE && cx_next_entry(&entry, &position, guide)) {
        cx_ref cohort = cohort_of(entry.item);
        int order;

        /* A cohort of another type has no place in this bag. */
        if (cohort != CX_UNSET && cohort != last && cx_size(bag) > 0 &&
            cx_storage_order(&order, first_item(bag), entry.item, heap) == CX_OK)
            bag = rank_within(bag, last = cohort, order_of(entry.item), heap);
    }
    return bag;
}

static cx_ref
exact_items(cx_ref bag, cx_heap *heap)
{
    size_t mark = cx_mark(heap), position = 0;
    cx_entry entry;

    while (cx_next_entry(&entry, &position, bag))
        if (cx_is_exact(entry.item))
            cx_push_entry(entry.item, entry.copies, heap);
    return cx_pop_entries(mark, heap);
}

/* What both bags surely hold cancels. Nothing that is left of b may equal what is left of a. */
static cx_ref
subtract(cx_ref a, cx_ref b, cx_heap *heap)
{
    cx_ref left, missing;
    size_t position = 0;
    cx_entry x, y;

    if ((a = cx_put_names(a, b, heap)) == CX_NONE || (a = cx_align(a, b, heap)) == CX_NONE ||
        (b = cx_align(b, a, heap)) == CX_NONE || (left = exact_items(b, heap)) == CX_NONE ||
        (missing = exact_items(a, heap)) == CX_NONE ||
        (left = cx_merge_bags(CX_BAG_REMAINDER, a, left, heap)) == CX_NONE ||
        (missing = cx_merge_bags(CX_BAG_REMAINDER, b, missing, heap)) == CX_NONE)
        return CX_NONE;
    while (cx_next_entry(&y, &position, missing)) {
        for (size_t other = 0; cx_next_entry(&x, &other, left);) {
            cx_ref equal = cx_relates(CX_EQUAL, x.item, y.item, heap);

            if (equal == CX_TRUE)
                return cx_request_values(cx_flags_of(left) != 0 ? left : missing, heap);
            if (equal == CX_NONE && heap->need != CX_NEED_NOTHING && !cx_is_exact(x.item) &&
                !cx_is_exact(y.item) && cx_flags_of(x.item) == cx_flags_of(y.item))
                heap->need = heap->need <= CX_NEED_IDENTITIES ? CX_NEED_IDENTITIES : heap->need;
            if (equal == CX_NONE)
                return CX_NONE;
        }
    }
    return left;
}

cx_ref
cx_subtract_lumps(cx_ref a, cx_ref b, cx_heap *heap)
{
    cx_ref key[CX_MEMO_WIDTH] = {cx_small((int64_t)(uintptr_t)subtract), a, b, CX_UNSET};
    cx_ref known = cx_size(a) == 0 || cx_size(b) == 0 ? a : cx_recall(key, heap);

    return known != CX_NONE ? known : cx_remember(key, subtract(a, b, heap), heap);
}
