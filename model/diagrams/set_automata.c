/* Finding the automaton of a loop over sets, by running its rounds on one member at a time. */
#include "model/diagrams/sets.h"

#include <string.h>

enum { MOST_MEMBERS = 1 << 15, CLASHING_TYPE = 3 };

typedef struct {
    const cx_set_loop *loop;
    cx_dict members;
    uint32_t *starts, *successors;
    size_t start_count, successor_count, start_capacity, successor_capacity;
    size_t expanded; /* members, of which each has its successors */
    size_t followed; /* those whose successors have theirs */
    unsigned type;
    bool has_repeats;
    cx_forest *f;
} search;

unsigned
cx_member_type(cx_ref value)
{
    for (size_t i = 0; cx_is_list(value) && i < cx_length(value); i++)
        if (!cx_is_number(cx_items(value)[i]))
            return CLASHING_TYPE;
    return cx_is_number(value) ? 1 : cx_is_list(value) ? 2 : CLASHING_TYPE;
}

static bool
append(uint32_t **items, size_t *count, size_t *capacity, size_t item, cx_forest *f)
{
    if (!cx_goes_on(cx_grow(items, capacity, *count + 1, sizeof **items, f->heap->ctx), f) ||
        item > UINT32_MAX)
        return false;
    (*items)[(*count)++] = (uint32_t)item;
    return true;
}

static bool
add_successor(cx_member member, search *s)
{
    size_t row;

    return cx_goes_on(
               cx_dict_add(&row, &s->members, (cx_ref[]){member.set, member.value}, s->f->heap),
               s->f) &&
           row < MOST_MEMBERS &&
           append(&s->successors, &s->successor_count, &s->successor_capacity, row, s->f);
}

/* A clash of types would show only in a union. */
static bool
add_successors(const cx_ref *sets, search *s)
{
    for (size_t i = 0; i < s->loop->count; i++) {
        size_t position = 0;
        cx_entry entry;

        if (!(cx_is_list(s->loop->first[i]) ? cx_is_list(sets[i]) : cx_is_bag(sets[i])))
            return false;
        s->has_repeats =
            s->has_repeats || cx_is_list(sets[i]) || cx_size(sets[i]) != (int64_t)cx_kinds(sets[i]);
        if (cx_flags_of(sets[i]) != 0)
            return cx_goes_on(cx_status_of(cx_request_detail(sets[i], s->f->heap), s->f->heap),
                              s->f);
        while (cx_next_entry(&entry, &position, sets[i]))
            if ((s->type |= cx_member_type(entry.item)) == CLASHING_TYPE ||
                !add_successor((cx_member){cx_small((int64_t)i), entry.item}, s))
                return false;
    }
    return true;
}

static bool
expand(size_t member, size_t run, search *s)
{
    const cx_ref *row = cx_row(&s->members, member);
    cx_ref sets[CX_MOST_MACHINE_ARGUMENTS];
    cx_heap *heap = s->f->heap;

    for (size_t i = 0; i < s->loop->count; i++) {
        size_t count = row[0] == cx_small((int64_t)i);

        sets[i] = cx_is_list(s->loop->first[i]) ? cx_make_list(row + 1, count, heap)
                                                : cx_make_bag(&(cx_entry){row[1], 1}, count, heap);
        if (!cx_goes_on(cx_status_of(sets[i], heap), s->f))
            return false;
    }
    return append(&s->starts, &s->start_count, &s->start_capacity, s->successor_count, s->f) &&
           (member > 0 || add_successor((cx_member){CX_UNSET, CX_UNSET}, s)) &&
           s->loop->play(sets, run, s->loop->data) && add_successors(sets, s);
}

/* Breadth first, as far as the rounds can go. */
static bool
explore(int64_t most_rounds, search *s)
{
    for (int64_t done = 0; done < most_rounds && s->followed < s->members.count; done++) {
        s->followed = s->expanded;
        for (size_t end = s->members.count; s->expanded < end; s->expanded++)
            for (size_t run = 0; run < s->loop->runs->count; run++)
                if (!expand(s->expanded, run, s))
                    return false;
    }
    while (s->start_count <= s->members.count * s->loop->runs->count)
        if (!append(&s->starts, &s->start_count, &s->start_capacity, s->successor_count, s->f))
            return false;
    return true;
}

/* Values that a round makes of different members may clash in a bag of its own, which only a round
 * on all of them shows. */
static bool
plays_all_members(const search *s)
{
    cx_ref sets[CX_MOST_MACHINE_ARGUMENTS];
    cx_heap *heap = s->f->heap;

    for (size_t run = 0; run < s->loop->runs->count; run++) {
        for (size_t i = 0; i < s->loop->count; i++) {
            size_t mark = cx_mark(heap);

            for (size_t member = 1; member < s->expanded; member++)
                if (cx_row(&s->members, member)[0] == cx_small((int64_t)i))
                    cx_push(cx_row(&s->members, member)[1], heap);
            sets[i] = (cx_is_list(s->loop->first[i]) ? cx_pop_list : cx_pop_bag)(mark, heap);
            if (cx_leaf(sets[i], s->f) == CX_VOID)
                return false;
        }
        if (!s->loop->play(sets, run, s->loop->data))
            return false;
    }
    return true;
}

/* Raises to the mark each member that these two runs lead to from a state with this one, unless it
 * is below the floor. Returns how many it raised, or SIZE_MAX at the first that is. */
static size_t
mark_ends(uint64_t *marks, uint64_t mark, uint64_t floor, size_t member, const size_t *runs,
          const search *s)
{
    size_t kinds = s->loop->runs->count, count = 0;
    const uint32_t *first = s->starts + member * kinds + runs[0];

    for (size_t i = first[0]; i <= first[1]; i++) {
        const uint32_t *second =
            s->starts + (i < first[1] ? s->successors[i] : 0) * kinds + runs[1];

        for (size_t j = second[0]; j < second[1]; j++) {
            if (marks[s->successors[j]] < floor)
                return SIZE_MAX;
            count += marks[s->successors[j]] != mark;
            marks[s->successors[j]] = mark;
        }
    }
    return count;
}

/* Two rounds that commute on each single member commute on every state. */
static bool
rounds_commute(const search *s)
{
    size_t kinds = s->loop->runs->count;
    uint64_t *marks = cx_alloc(s->members.count, sizeof *marks, s->f->heap->ctx), mark = 0;
    bool commute = cx_goes_on(marks == NULL ? CX_ELIMIT : CX_OK, s->f);

    for (size_t member = 0; member < s->followed && commute; member++) {
        for (size_t a = 0; a < kinds && commute; a++) {
            for (size_t b = 0; b < a && commute; b++, mark += 2) {
                size_t ends = mark_ends(marks, mark + 1, 0, member, (size_t[]){a, b}, s);

                commute =
                    ends == mark_ends(marks, mark + 2, mark + 1, member, (size_t[]){b, a}, s) &&
                    cx_goes_on(cx_charge(4 + 2 * ends, s->f->heap->ctx), s->f);
            }
        }
    }
    cx_free(marks, s->f->heap->ctx);
    return commute;
}

static const void *
keep(const void *items, size_t count, size_t size, cx_walker *w)
{
    void *copy = cx_walker_alloc(count, size, w);

    return copy == NULL ? NULL : memcpy(copy, items, count * size);
}

static bool
find_automaton(cx_set_automaton *a, search *s, cx_walker *w)
{
    const cx_set_loop *loop = s->loop;

    if (!add_successor((cx_member){CX_UNSET, CX_UNSET}, s) || !add_successors(loop->first, s))
        return false;
    a->first_count = s->members.count;
    a->runs = loop->runs;
    a->size = cx_size_of(loop->runs, w);
    if (!explore(cx_most_copies(a->size, w), s) || !plays_all_members(s))
        return false;
    a->is_order_free = loop->is_order_free || rounds_commute(s);
    if (!a->is_order_free)
        cx_require_order(loop->runs, w);
    a->member_count = s->members.count;
    a->members = keep(cx_row(&s->members, 0), a->member_count, sizeof(cx_member), w);
    a->starts = keep(s->starts, s->start_count, sizeof *s->starts, w);
    a->successors = keep(s->successors, s->successor_count, sizeof *s->successors, w);
    a->type = s->type;
    a->loop = s->has_repeats ? loop->loop : NULL;
    a->copies = cx_walker_alloc(a->member_count, sizeof *a->copies, w);
    for (size_t i = 1; i < a->member_count && cx_is_running(w); i++) {
        cx_leaf(a->members[i].value, s->f);
        a->copies[i] = CX_VOID;
    }
    return cx_is_running(w);
}

bool
cx_defer_sets(cx_symbolic *res, const cx_set_loop *loop, cx_walker *w)
{
    search s = {loop, {.width = 2}, .has_repeats = loop->has_repeats, .f = &w->forest};
    cx_set_automaton *automaton = cx_walker_alloc(1, sizeof *automaton, w);
    cx_deferred_set *sets = cx_walker_alloc(loop->count, sizeof *sets, w);
    bool is_found = automaton != NULL && sets != NULL && loop->runs->count > 0 &&
                    find_automaton(automaton, &s, w);

    for (size_t i = 0; i < loop->count && is_found; i++) {
        res[i] = (cx_symbolic){.flat = CX_VOID, cx_new_runs(true, w)};
        res[i].runs->deferred = sets + i;
        sets[i] =
            (cx_deferred_set){automaton, cx_small((int64_t)i), cx_is_list(loop->first[i]), CX_VOID};
    }
    cx_dict_clear(&s.members, s.f->heap);
    cx_free(s.starts, s.f->heap->ctx);
    cx_free(s.successors, s.f->heap->ctx);
    /* No true state may have this error. */
    cx_overlook_error(w);
    return is_found;
}

typedef struct {
    const cx_runs *bag;
    cx_forest *f;
} summing;

static bool
add_to_sums(cx_ref *sums, size_t run, const void *data)
{
    const summing *s = data;
    cx_heap *heap = s->f->heap;
    size_t mark = cx_mark(heap);

    cx_push(cx_small(0), heap);
    cx_push(cx_leaf_value(s->bag->runs[run].item.flat, s->f), heap);
    *sums = cx_pop_sumset(*sums, mark, CX_ANY_RELATION, cx_small(0), heap);
    return cx_goes_on(cx_status_of(*sums, heap), s->f);
}

cx_symbolic
cx_defer_subset_sums(cx_runs *bag, cx_walker *w)
{
    cx_forest *f = &w->forest;
    cx_ref first = cx_make_bag(&(cx_entry){cx_small(0), 1}, 1, f->heap);
    cx_symbolic sums = cx_flat(CX_VOID);

    if (cx_leaf(first, f) != CX_VOID)
        cx_defer_sets(
            &sums,
            &(cx_set_loop){bag, &first, 1, add_to_sums, &(summing){bag, f}, .is_order_free = true},
            w);
    return sums;
}
