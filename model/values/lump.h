/* Lumps: one value that stands for any member of a class of a deck's items.
 *
 * Code runs on a lump as on an item. An operation gives a result only if that is right for every
 * member, and otherwise fails with a request to split the class. So a lump is never wrong, and the
 * classes end up as fine as the code can tell, and no finer.
 *
 * Two equal lumps may stand for different items, unless they have an identity, which marks one
 * drawn card. A class may also have a key, such as the rank, whose values all play the same part.
 * Then a lump's name says which of them it has, without saying what that value is. */
#ifndef CX_MODEL_LUMP_H
#define CX_MODEL_LUMP_H

#include "model/values/heap.h"

/* A lump's words. An identity is CX_UNSET, an integer, or [cohort, i, view] for the i-th lowest of
 * a bag, with a fourth word if a key ranks them. A name is CX_UNSET or an integer. */
enum { CX_LUMP_VIEW, CX_LUMP_NAME, CX_LUMP_IDENTITY, CX_LUMP_WORDS };

/* A view is a list that gives a value to each member of a class. */
enum {
    CX_VIEW_CLASS,   /* the ascending list of the members */
    CX_VIEW_VALUES,  /* one for each member: itself, say, or its rank */
    CX_VIEW_RANGE,   /* the distinct values, ascending; there are two or more */
    CX_VIEW_KEYS,    /* one for each member, or CX_UNSET */
    CX_VIEW_SOURCES, /* of a pick among several classes, the bag of its candidates; or CX_UNSET */
    CX_VIEW_IS_COMPUTED, /* its values are numbers from arithmetic, which may go on for ever */
    CX_VIEW_WORDS,
};

static inline bool
cx_is_lump(cx_ref value)
{
    return cx_kind_of(value) == CX_KIND_LUMP;
}

static inline cx_ref
cx_lump_word(cx_ref lump, int word)
{
    return cx_items(lump)[word];
}

static inline cx_ref
cx_view_word(cx_ref lump, int word)
{
    return cx_items(cx_lump_word(lump, CX_LUMP_VIEW))[word];
}

/* The values that an item may be. */
static inline const cx_ref *
cx_range_of(size_t *count, const cx_ref *item)
{
    *count = 1;
    if (!cx_is_lump(*item))
        return item;
    *count = cx_length(cx_view_word(*item, CX_VIEW_RANGE));
    return cx_items(cx_view_word(*item, CX_VIEW_RANGE));
}

/* One of the values that a lump may be: the least. Any other value is its own. */
static inline cx_ref
cx_sample(cx_ref value)
{
    return cx_is_lump(value) ? cx_items(cx_view_word(value, CX_VIEW_RANGE))[0] : value;
}

/* Whether the lump is its class's key, and so is known by its name alone. */
static inline bool
cx_is_opaque(cx_ref lump)
{
    return cx_view_word(lump, CX_VIEW_KEYS) == cx_view_word(lump, CX_VIEW_VALUES);
}

/* Whether a value that is refused as it stands might be accepted once it is known. Nothing that
 * refuses a lump of cards would accept one of them. */
static inline bool
cx_hides_value(cx_ref value)
{
    cx_kind kind = cx_kind_of(value);

    return kind == CX_KIND_FORM || kind == CX_KIND_JUMBLE || kind == CX_KIND_OUTLINE ||
           (kind == CX_KIND_LUMP && cx_kind_of(cx_sample(value)) != CX_KIND_CARD);
}

/* lump.c */

/* The view of a class's members as themselves. */
cx_ref cx_make_view(cx_ref class, cx_ref keys, cx_ref sources, cx_heap *heap);
cx_ref cx_make_lump(cx_ref view, cx_ref name, cx_ref identity, cx_heap *heap);

/* The same lump with another identity. Other values, and opaque lumps, stay as they are. */
cx_ref cx_identify(cx_ref value, cx_ref identity, cx_heap *heap);

/* The value with each lump in it replaced. A jumble that changes forgets its traits, unless it is
 * ascending. */
typedef cx_ref (*cx_replace)(cx_ref lump, void *data, cx_heap *heap);
cx_ref cx_replace_lumps(cx_ref value, unsigned flags, cx_replace replace, void *data,
                        cx_heap *heap);

/* The value without its lumps' identities. */
cx_ref cx_anonymous(cx_ref value, cx_heap *heap);

/* The sum or the product of this many copies of an item, given how to repeat an exact one. */
typedef cx_ref (*cx_operator)(cx_ref a, cx_ref b, cx_heap *heap);
cx_ref cx_repeat(cx_operator repeat, cx_ref item, cx_ref copies, cx_heap *heap);

/* A function of plain values. The tag tells it from all others, for remembering its results. */
typedef struct {
    cx_ref tag;
    cx_ref (*apply)(const cx_ref *operands, const void *data, cx_heap *heap);
    const void *data;
    bool is_projection; /* it picks out part of a member, and makes no new numbers */
    bool is_optional;   /* the caller has another way, if the results make no lump */
} cx_member_function;

/* The index of the lump among the operands, if it is one and the rest are plain; or else count. */
size_t cx_find_only_lump(const cx_ref *operands, size_t count);

/* Applies the function with each member in place of the lump at this index. The result is the one
 * that they share, or a lump of their results, or CX_DECLINED from an optional function. */
cx_ref cx_for_members(const cx_member_function *function, const cx_ref *operands, size_t count,
                      size_t index, cx_heap *heap);

/* An operator on two operands, of which one at least is a lump. */
cx_ref cx_operate_on_lumps(cx_operator operate, cx_ref a, cx_ref b, cx_heap *heap);

/* splits.c: each fails with a request whose subject lists [class, a label for each member]. */

/* Tells apart the values of a lump, or of every lump among a collection's items. */
cx_ref cx_request_values(cx_ref value, cx_heap *heap);

/* Tells apart the members that have different labels. */
cx_ref cx_request_labels(cx_ref lump, cx_ref labels, cx_heap *heap);

/* Settles whether two values are equal, by the means of this need if it can. */
cx_ref cx_request_equality(cx_need need, cx_ref a, cx_ref b, cx_heap *heap);

/* Settles the order of a collection's items, or the order of a jumble. */
cx_ref cx_request_order(cx_ref collection, cx_heap *heap);

/* relations.c */

/* Whether the value is the same wherever this word stands. */
bool cx_is_exact(cx_ref value);

/* The least value that it may be if side is negative, and otherwise the greatest. */
cx_ref cx_extreme_case(cx_ref value, int side, cx_heap *heap);

/* Whether a's cx_relation to b is among these, as a boolean. */
cx_ref cx_relates(unsigned relations, cx_ref a, cx_ref b, cx_heap *heap);

/* Succeeds if the items of two collections are equal just when their words are. With b unset, it
 * asks that of a's items among themselves. */
cx_status cx_check_apart(cx_ref a, cx_ref b, cx_heap *heap);

/* The order in which bags store two values, of which one at least is a lump. */
cx_status cx_lump_order(int *order, cx_ref a, cx_ref b, cx_heap *heap);

/* names.c: the same bag, with names in place of the values of each of the guide's lumps, where it
 * holds them all equally often. */
cx_ref cx_put_names(cx_ref bag, cx_ref guide, cx_heap *heap);

/* unions.c */

/* Whether it is a lump that stands for any member of several classes, as itself. */
static inline bool
cx_is_union(cx_ref value)
{
    return cx_is_lump(value) && cx_view_word(value, CX_VIEW_SOURCES) != CX_UNSET &&
           cx_view_word(value, CX_VIEW_VALUES) == cx_view_word(value, CX_VIEW_CLASS);
}

/* Takes the pushed items as a bag with one copy of each word, whatever its lumps stand for. */
cx_ref cx_pop_words(size_t mark, cx_heap *heap);

/* Such a lump for a bag's anonymous items, or CX_DECLINED if they have none. */
cx_ref cx_make_union(cx_ref items, cx_heap *heap);

/* The same, but the items may also be pairs [key, card], of which each key is its own card's. */
cx_ref cx_unite(cx_ref items, cx_heap *heap);

/* Whether the bag holds this word, or all that it is a union of. */
bool cx_is_among(cx_ref item, cx_ref sources);

/* picks.c */

/* The ascending list of a bag's cohorts: its parts, each of which lies wholly below the next. */
cx_ref cx_cohorts(cx_ref bag, cx_heap *heap);

/* The items of a bag from the start-th lowest up to, but not including, the end-th. */
cx_ref cx_pick(cx_ref bag, int64_t start, int64_t end, cx_heap *heap);

/* The item of a bag that has this many below it. */
cx_ref cx_item_of_rank(cx_ref bag, int64_t rank, cx_heap *heap);

/* A bag's ascending list, or a jumble if the order depends on what its lumps stand for. */
cx_ref cx_ascending(cx_ref bag, cx_heap *heap);

/* The same bag, with the lumps of each cohort that the guide picks from renamed by their ranks. */
cx_ref cx_align(cx_ref bag, cx_ref guide, cx_heap *heap);

/* a - b, for bags that hold lumps. */
cx_ref cx_subtract_lumps(cx_ref a, cx_ref b, cx_heap *heap);

#endif
