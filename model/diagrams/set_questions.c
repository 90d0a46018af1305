/* Reading a deferred set: the subset construction, working back from the member that is asked
 * for.
 *
 * A stage is a run, with the rounds that are left if the hand's size is known. A member is useful
 * at a stage if some rounds from there on lead it to that one, and a state keeps no others. It is
 * sure if all rounds do, and a state that holds it need not go on. */
#include "model/diagrams/sets.h"

#include <string.h>

enum { MOST_COUNTED_ROUNDS = 64, WHOLE = 0 };

/* The states that need no words. */
enum { EMPTY, FOUND };

/* A state's words. Its bits follow, and the first two are not part of its key. */
enum { STATE_AGAIN, STATE_ONWARD, STATE_STAGE, STATE_BITS };

typedef struct {
    const cx_set_automaton *automaton;
    size_t wanted;  /* a member, or WHOLE */
    size_t *order;  /* of the runs */
    size_t columns; /* stages for each run, by the rounds left; 1 if those are not counted */
    size_t width;   /* of a set of members, in words */
    uint64_t *useful, *sure; /* for each stage */
    uint64_t *states, *key;
    size_t capacity;
    cx_hash_table index;
    cx_forest *f;
} question;

static bool
has_member(const uint64_t *bits, size_t member)
{
    return (bits[member / 64] >> member % 64 & 1) != 0;
}

static void
set_member(uint64_t *bits, size_t member, bool is_there)
{
    uint64_t bit = UINT64_C(1) << member % 64;

    bits[member / 64] = is_there ? bits[member / 64] | bit : bits[member / 64] & ~bit;
}

static const uint32_t *
successors_of(size_t member, size_t run, const cx_set_automaton *a)
{
    return a->starts + member * a->runs->count + run;
}

static bool
leads_into(const uint64_t *bits, size_t member, size_t run, const cx_set_automaton *a)
{
    const uint32_t *range = successors_of(member, run, a);

    for (size_t i = range[0]; i < range[1]; i++)
        if (has_member(bits, a->successors[i]))
            return true;
    return false;
}

static size_t
stage_after_round(size_t stage, const question *q)
{
    return q->columns == 1 ? stage : stage - 1;
}

static bool
has_rounds_left(size_t stage, const question *q)
{
    return q->columns == 1 || stage % q->columns > 0;
}

/* From a stage, the hand either moves on to the next run or plays one more round of this one. So
 * the useful members are a least fixed point, and the sure ones a greatest. */
static void
work_back(uint64_t *table, size_t stage, bool is_least, const question *q)
{
    const cx_set_automaton *a = q->automaton;
    uint64_t *bits = table + stage * q->width;
    bool has_changed = has_rounds_left(stage, q);

    memcpy(bits, bits + q->columns * q->width, q->width * sizeof *bits);
    while (has_changed && cx_goes_on(cx_charge(2 * a->member_count, q->f->heap->ctx), q->f)) {
        has_changed = false;
        for (size_t member = a->member_count; member-- > 0;) {
            if (has_member(bits, member) != is_least &&
                leads_into(table + stage_after_round(stage, q) * q->width, member,
                           q->order[stage / q->columns], a) == is_least) {
                set_member(bits, member, is_least);
                has_changed = q->columns == 1;
            }
        }
    }
}

/* No true hand ends with rounds left, so any member is sure there. */
static void
mark_wanted(const cx_deferred_set *set, question *q)
{
    const cx_set_automaton *a = q->automaton;
    size_t end = a->runs->count * q->columns * q->width;

    for (size_t i = 1; i < a->member_count; i++)
        set_member(q->useful + end, i,
                   q->wanted == WHOLE ? a->members[i].set == set->index : i == q->wanted);
    if (q->wanted != WHOLE) {
        memset(q->sure + end, UINT8_MAX, q->columns * q->width * sizeof *q->sure);
        memcpy(q->sure + end, q->useful + end, q->width * sizeof *q->sure);
    }
}

static uint64_t *
words_of(size_t state, const question *q)
{
    return q->states + (state - 2) * (STATE_BITS + q->width);
}

static bool
is_state(size_t index, const void *sought)
{
    const question *q = sought;

    return memcmp(words_of(index + 2, q) + STATE_STAGE, q->key + STATE_STAGE,
                  (1 + q->width) * sizeof *q->key) == 0;
}

/* The state of the members in q->key, at this stage. */
static size_t
find_state(size_t stage, question *q)
{
    size_t count = q->index.count, words = STATE_BITS + q->width, index;
    uint64_t *bits = q->key + STATE_BITS, any = 0;
    cx_ctx *ctx = q->f->heap->ctx;

    for (size_t i = 0; i < q->width; i++) {
        any |= bits[i] &= q->useful[stage * q->width + i];
        if ((bits[i] & q->sure[stage * q->width + i]) != 0)
            return FOUND;
    }
    q->key[STATE_STAGE] = stage;
    if (any == 0 || !cx_goes_on(cx_charge(8 + 2 * q->width, ctx), q->f) ||
        !cx_goes_on(cx_grow(&q->states, &q->capacity, (count + 1) * words, sizeof *bits, ctx),
                    q->f) ||
        !cx_goes_on(
            cx_hash_add(&index, &q->index, cx_hash_words(bits - 1, 1 + q->width), is_state, q, ctx),
            q->f))
        return EMPTY;
    if (index == count)
        memcpy(words_of(index + 2, q), q->key, words * sizeof *bits);
    return index + 2;
}

static size_t
play_round(const uint64_t *state, question *q)
{
    const cx_set_automaton *a = q->automaton;
    size_t stage = state[STATE_STAGE], run = q->order[stage / q->columns], steps = 0;
    uint64_t *bits = q->key + STATE_BITS;

    if (!has_rounds_left(stage, q))
        return EMPTY;
    memset(bits, 0, q->width * sizeof *bits);
    for (size_t i = 0; i < q->width; i++) {
        for (uint64_t word = state[STATE_BITS + i]; word != 0; word &= word - 1, steps++) {
            const uint32_t *range = successors_of(64 * i + (size_t)__builtin_ctzll(word), run, a);

            for (size_t j = range[0]; j < range[1]; j++)
                set_member(bits, a->successors[j], true);
        }
    }
    cx_goes_on(cx_charge(steps, q->f->heap->ctx), q->f);
    return find_state(stage_after_round(stage, q), q);
}

/* The move is STATE_AGAIN for another round of the run, or STATE_ONWARD. */
static size_t
follow(size_t state, int move, question *q)
{
    size_t next;

    if (state <= FOUND || words_of(state, q)[move] != 0)
        return state <= FOUND ? state : words_of(state, q)[move] - 1;
    if (move == STATE_AGAIN) {
        next = play_round(words_of(state, q), q);
    } else {
        memcpy(q->key + STATE_BITS, words_of(state, q) + STATE_BITS, q->width * sizeof *q->key);
        next = find_state(words_of(state, q)[STATE_STAGE] + q->columns, q);
    }
    words_of(state, q)[move] = next + 1;
    return next;
}

static cx_ref
make_set(size_t state, const question *q, cx_heap *heap)
{
    size_t mark = cx_mark(heap);

    for (size_t i = 0; i < q->width && state > FOUND; i++)
        for (uint64_t word = words_of(state, q)[STATE_BITS + i]; word != 0; word &= word - 1)
            cx_push(q->automaton->members[64 * i + (size_t)__builtin_ctzll(word)].value, heap);
    return cx_pop_set(mark, heap);
}

/* From a state, a run's copies and its place in the order. After the last, the state is the whole
 * set, or else EMPTY or FOUND, which are the member's copies. */
static cx_ref
advance(const cx_ref *values, const void *data, cx_heap *heap)
{
    question *q = *(question *const *)data;
    size_t state = (size_t)cx_small_value(values[0]), before = SIZE_MAX;

    for (int64_t copies = cx_small_value(values[1]); copies > 0 && state != before; copies--)
        state = follow(before = state, STATE_AGAIN, q);
    state = follow(state, STATE_ONWARD, q);
    if (q->f->halt != CX_RUNNING)
        return CX_NONE;
    return q->wanted != WHOLE || (size_t)cx_small_value(values[2]) + 1 < q->automaton->runs->count
               ? cx_small((int64_t)state)
               : make_set(state, q, heap);
}

/* The greatest member that one round of the run makes of the first state, if those are numbers. */
static cx_ref
reach_of(size_t run, const cx_set_automaton *a, cx_heap *heap)
{
    size_t mark = cx_mark(heap);
    cx_ref reached;

    cx_push(cx_small(0), heap);
    for (size_t member = 0; member < a->first_count; member++) {
        const uint32_t *range = successors_of(member, run, a);

        for (size_t i = range[0]; i < range[1]; i++) {
            cx_ref value = a->members[a->successors[i]].value;

            for (size_t j = 0; cx_is_list(value) && j < cx_length(value); j++)
                cx_push(cx_items(value)[j], heap);
            if (cx_is_number(value))
                cx_push(value, heap);
        }
    }
    reached = cx_pop_set(mark, heap);
    return reached == CX_NONE ? CX_NONE : cx_to_list(reached, heap);
}

/* Where the order is free, the runs follow their variables. Those that have no place yet come from
 * the farthest reaching down, so that little can change in the later stages. */
static void
choose_order(question *q)
{
    const cx_set_automaton *a = q->automaton;
    size_t kinds = a->runs->count;
    cx_heap *heap = q->f->heap;
    cx_ref *rows = cx_alloc(kinds, 2 * sizeof *rows, heap->ctx);

    if (rows == NULL) {
        cx_stop(CX_FAILED, q->f);
        return;
    }
    for (size_t i = 0; i < kinds && q->f->halt == CX_RUNNING; i++) {
        size_t variable = cx_vertex_of(a->runs->runs[i].copies, q->f)->variable;
        uint64_t rank = variable == CX_NO_VARIABLE ? 1 : q->f->variables[variable].rank;
        cx_ref key[] = {cx_small(rank == 0 ? COEFF_MIN : -(int64_t)(rank >> 2)),
                        reach_of(i, a, heap)};

        rows[2 * i] = a->is_order_free ? cx_make_list(key, 2, heap) : cx_small(-(int64_t)i);
        rows[2 * i + 1] = i;
        cx_goes_on(cx_status_of(key[1] == CX_NONE ? CX_NONE : rows[2 * i], heap), q->f);
    }
    if (q->f->halt == CX_RUNNING && cx_goes_on(cx_sort_rows(rows, kinds, 2, heap), q->f))
        for (size_t i = 0; i < kinds; i++)
            q->order[kinds - 1 - i] = rows[2 * i + 1];
    cx_free(rows, heap->ctx);
}

static cx_diagram
answer(const cx_deferred_set *set, question *q, cx_walker *w)
{
    const cx_set_automaton *a = q->automaton;
    cx_runs *runs = cx_new_runs(false, w);

    mark_wanted(set, q);
    choose_order(q);
    for (size_t place = a->runs->count; place-- > 0 && cx_is_running(w);) {
        for (size_t stage = place * q->columns; stage < (place + 1) * q->columns; stage++) {
            work_back(q->useful, stage, true, q);
            if (q->wanted != WHOLE)
                work_back(q->sure, stage, false, q);
        }
    }
    for (size_t i = 0; i < a->runs->count; i++)
        cx_append_run(runs, a->runs->runs[q->order[i]], w);
    for (size_t i = 0; i < a->first_count; i++)
        set_member(q->key + STATE_BITS, i, true);
    return cx_lift_fold(advance, &q, cx_integer_leaf((int64_t)find_state(q->columns - 1, q)), runs,
                        w);
}

static cx_diagram
ask(const cx_deferred_set *set, size_t wanted, cx_walker *w)
{
    const cx_set_automaton *a = set->automaton;
    int64_t rounds = cx_is_integer_leaf(a->size) && wanted != WHOLE ? cx_offset_of(a->size) : 0;
    question q = {a, wanted, .columns = rounds > MOST_COUNTED_ROUNDS ? 1 : (size_t)rounds + 1,
                  .width = (a->member_count + 63) / 64, .f = &w->forest};
    size_t words = (a->runs->count + 1) * q.columns * q.width;
    cx_ctx *ctx = q.f->heap->ctx;
    cx_diagram members = CX_VOID;

    q.order = cx_walker_alloc(a->runs->count, sizeof *q.order, w);
    q.useful = cx_alloc(2 * words + STATE_BITS + q.width, sizeof *q.useful, ctx);
    if (cx_goes_on(q.useful == NULL ? CX_ELIMIT : CX_OK, q.f)) {
        q.sure = q.useful + words;
        q.key = q.sure + words;
        members = answer(set, &q, w);
    }
    cx_hash_clear(&q.index, ctx);
    cx_free(q.states, ctx);
    cx_free(q.useful, ctx);
    return members;
}

cx_diagram
cx_whole_set(cx_deferred_set *set, cx_walker *w)
{
    if (set->automaton->loop != NULL)
        cx_unroll(set->automaton->loop, w);
    if (set->whole == CX_VOID && cx_is_running(w))
        set->whole = ask(set, WHOLE, w);
    return set->whole;
}

static void
append_member(cx_runs *runs, size_t member, const cx_deferred_set *set, cx_walker *w)
{
    const cx_set_automaton *a = set->automaton;

    if (a->copies[member] == CX_VOID && cx_is_running(w))
        a->copies[member] = ask(set, member, w);
    cx_append_run(runs,
                  (cx_item_run){.item = cx_flat(cx_leaf(a->members[member].value, &w->forest)),
                                a->copies[member]},
                  w);
}

/* A value of another type must meet every member, to fail as it would. */
cx_runs *
cx_members_like(cx_diagram item, const cx_deferred_set *set, cx_walker *w)
{
    const cx_set_automaton *a = set->automaton;
    cx_ref values = cx_list_leaves(item, &w->forest);
    cx_runs *runs = cx_new_runs(false, w);

    for (size_t i = 1; i < a->member_count && cx_is_running(w); i++) {
        bool is_like = false;

        for (size_t j = 0; j < cx_length(values) && !is_like; j++)
            is_like = cx_items(values)[j] == a->members[i].value ||
                      cx_member_type(cx_items(values)[j]) != a->type;
        if (cx_goes_on(cx_charge(cx_length(values), w->forest.heap->ctx), &w->forest) && is_like &&
            a->members[i].set == set->index)
            append_member(runs, i, set, w);
    }
    return runs;
}

/* A member on which the filter may fail is kept, for the loop to find out whether it does. */
static bool
may_pass(cx_ref member, const cx_node *filter, int variable, cx_walker *w)
{
    cx_cell *cells;
    cx_diagram truth;

    if (filter == NULL || filter->random || (cells = cx_copy_cells(w)) == NULL)
        return true;
    w->cells[variable] = (cx_cell){.value = cx_flat(cx_leaf(member, &w->forest))};
    truth = cx_as_condition(cx_walk(filter, w), w);
    cx_overlook_error(w);
    cx_restore_cells(cells, w);
    cx_free(cells, w->forest.heap->ctx);
    return truth != CX_NEVER;
}

cx_runs *
cx_list_members(const cx_deferred_set *set, const cx_node *filter, int variable, cx_walker *w)
{
    const cx_set_automaton *a = set->automaton;
    cx_runs *runs = cx_new_runs(false, w);

    for (size_t i = 1; i < a->member_count && cx_is_running(w); i++)
        if (a->members[i].set == set->index && may_pass(a->members[i].value, filter, variable, w))
            append_member(runs, i, set, w);
    runs = cx_as_bag(runs, false, w);
    if (a->loop != NULL) {
        runs->blurred = cx_handle(a->loop);
        runs->is_bag = !set->is_list;
    }
    return cx_is_running(w) ? runs : NULL;
}
