/* A for statement as an automaton. A state lists the variables that pass from round to round, and
 * one diagram of states takes in the copies of each item in turn. Each state meets each item once.
 *
 * If any two items commute in every state that can come before them, every order ends alike, since
 * one order becomes another by swapping neighbours. Then the items' true order is not needed. */
#include "model/diagrams/sets.h"

enum { STATE_ENDING, STATE_RESULT, STATE_VARIABLES };

typedef struct {
    const cx_node *loop;
    const cx_runs *runs;
    int variables[CX_MOST_MACHINE_ARGUMENTS];
    size_t count;
    cx_dict *states;   /* each with the index of its successor for each run, once that is known */
    cx_cell *cells;    /* as they were before the loop */
    cx_replay *replay; /* if the runs are of what the rounds draw, and not of the loop's items */
    cx_walker *w;
} scan;

static cx_ref
find_state(const cx_ref *words, const void *data, cx_heap *heap)
{
    size_t index;

    return cx_dict_add(&index, ((const scan *)data)->states, words, heap) == CX_OK
               ? cx_small((int64_t)index)
               : CX_NONE;
}

static cx_ref *
words_of(cx_ref state, const scan *s)
{
    return cx_row(s->states, (size_t)cx_small_value(state));
}

static cx_ref
constant_in(size_t variable, cx_walker *w)
{
    return cx_leaf_value(cx_flatten(w->cells[variable].value, w), &w->forest);
}

static cx_diagram
walk_round(size_t run, const scan *s)
{
    cx_bind_item(cx_second(s->loop->first), s->runs->runs[run].item, s->w);
    return cx_walk_statement(s->loop->last, s->w);
}

static cx_diagram
replay_round(size_t run, const scan *s)
{
    cx_walker *w = s->w;
    cx_diagram ending;

    s->replay->item = s->runs->runs[run].item.flat;
    s->replay->has_drawn = false;
    w->replay = s->replay;
    ending = cx_walk_statement(s->loop->last, w);
    w->replay = NULL;
    if (!s->replay->has_drawn || w->experiment->given != CX_ALWAYS)
        cx_unroll(s->loop, w);
    return ending;
}

/* Everything that the body names is now a constant, so the walker needs no diagram, and an error is
 * certain, given the state. */
static bool
run_round(cx_ref *next, const cx_ref *variables, size_t run, const scan *s)
{
    cx_walker *w = s->w;
    cx_diagram given = w->experiment->given;
    cx_guard *guard = w->guard;
    int64_t ending;

    w->experiment->given = CX_ALWAYS;
    w->guard = NULL;
    for (size_t i = 0; i < s->count; i++)
        w->cells[s->variables[i]] = (cx_cell){.value = cx_flat(cx_leaf(variables[i], &w->forest))};
    ending = cx_offset_of(s->replay != NULL ? replay_round(run, s) : walk_round(run, s));
    next[STATE_ENDING] = cx_small(ending == CX_CONTINUES ? CX_CARRIES_ON : ending);
    next[STATE_RESULT] =
        ending == CX_RETURNS ? constant_in(w->definition->variable_count, w) : cx_small(0);
    for (size_t i = 0; i < s->count; i++)
        next[STATE_VARIABLES + i] = constant_in((size_t)s->variables[i], w);
    cx_restore_cells(s->cells, w);
    w->experiment->given = given;
    w->guard = guard;
    return cx_is_running(w);
}

static cx_ref
successor(cx_ref state, size_t run, const scan *s)
{
    size_t column = s->states->width + run;
    cx_ref words[STATE_VARIABLES + CX_MOST_MACHINE_ARGUMENTS], next;

    if (state == CX_NONE || words_of(state, s)[STATE_ENDING] != cx_small(CX_CARRIES_ON))
        return state;
    if ((next = words_of(state, s)[column]) == CX_NONE &&
        run_round(words, words_of(state, s) + STATE_VARIABLES, run, s) &&
        (next = find_state(words, s, s->w->forest.heap)) != CX_NONE)
        words_of(state, s)[column] = next;
    return next;
}

/* From a state, a run's copies and its index. */
static cx_ref
advance(const cx_ref *values, const void *data, cx_heap *heap)
{
    const scan *s = data;
    cx_ref state = values[0], before = CX_NONE;
    int64_t copies = 0;

    for (; copies < cx_small_value(values[1]) && state != before; copies++)
        state = successor(before = state, (size_t)cx_small_value(values[2]), s);
    return cx_charge((uint64_t)copies, heap->ctx) == CX_OK ? state : CX_NONE;
}

static bool
commute_in(cx_ref state, const scan *s)
{
    for (size_t a = 0; a < s->runs->count; a++) {
        for (size_t b = 0; b < a; b++) {
            cx_ref end = successor(successor(state, a, s), b, s);

            if (end == CX_NONE || end != successor(successor(state, b, s), a, s))
                return false;
        }
    }
    return cx_goes_on(cx_charge(s->runs->count * s->runs->count, s->w->forest.heap->ctx),
                      &s->w->forest);
}

static bool
enqueue(cx_dict *queue, cx_ref state, cx_forest *f)
{
    size_t row;

    return state != CX_NONE && cx_goes_on(cx_dict_add(&row, queue, &state, f->heap), f);
}

/* Breadth first, over the states that can have two more rounds. */
static bool
rounds_commute(int64_t most_rounds, const scan *s)
{
    cx_forest *f = &s->w->forest;
    cx_dict queue = {.width = 1};
    size_t first_states = s->states->count, next = 0;
    bool commute = true;

    for (size_t i = 0; i < first_states && commute; i++)
        commute = enqueue(&queue, cx_small((int64_t)i), f);
    for (int64_t done = 0; done + 2 <= most_rounds && next < queue.count && commute; done++) {
        for (size_t end = queue.count; next < end && commute; next++) {
            cx_ref state = *cx_row(&queue, next);

            commute = commute_in(state, s);
            for (size_t run = 0; run < s->runs->count && commute; run++)
                commute = enqueue(&queue, successor(state, run, s), f);
        }
    }
    cx_dict_clear(&queue, f->heap);
    /* The true order may never meet this error. */
    cx_overlook_error(s->w);
    return commute;
}

typedef struct {
    const scan *scan;
    size_t column;
} projection;

static cx_ref
read_word(const cx_ref *values, const void *data, cx_heap *heap)
{
    const projection *p = data;

    (void)heap;
    return words_of(*values, p->scan)[p->column];
}

/* Most often all states agree on how they end. */
static cx_diagram
project(cx_diagram states, size_t column, const scan *s)
{
    size_t same = 0;

    while (same < s->states->count &&
           cx_row(s->states, same)[column] == cx_row(s->states, 0)[column])
        same++;
    if (same > 0 && same == s->states->count && states != CX_VOID)
        return cx_leaf(cx_row(s->states, 0)[column], &s->w->forest);
    return cx_map_leaves(read_word, &(projection){s, column}, &states, 1, &s->w->forest);
}

/* Lists the variables that vary, with their values. Those of one round alone are left out. */
static bool
gather(cx_diagram *values, scan *s, cx_walker *w)
{
    for (int variable = 0; variable < (int)w->definition->variable_count; variable++) {
        bool is_assigned = cx_assigns(s->loop, variable);
        cx_diagram unset;
        cx_symbolic value;

        if (is_assigned ? !cx_outlives_round(s->loop, variable, w->definition)
                        : !cx_mentions(s->loop->last, variable))
            continue;
        value = cx_read_cell(&unset, w->cells[variable], w);
        if (unset == CX_ALWAYS && !is_assigned)
            continue;
        if (unset == CX_NEVER && cx_is_deferred_set(value))
            value = cx_flat(cx_flatten(value, w));
        if (unset != CX_NEVER || value.runs != NULL ||
            (cx_is_drawn_from(value, w) && s->replay == NULL))
            return false;
        if (!is_assigned && cx_is_fixed(value, w)) {
            w->cells[variable] = (cx_cell){.value = value};
            continue;
        }
        if (s->count == CX_MOST_MACHINE_ARGUMENTS)
            return false;
        values[s->count] = value.flat;
        s->variables[s->count++] = variable;
    }
    return true;
}

static cx_diagram
run_automaton(const cx_diagram *first, cx_runs *runs, scan *s)
{
    cx_walker *w = s->w;
    cx_forest *f = &w->forest;
    cx_diagram states = cx_lift(find_state, s, first, s->states->width, w), ending;
    cx_arm arm;

    if (!cx_is_in_order(runs, w) && !rounds_commute(cx_most_copies(cx_size_of(runs, w), w), s))
        cx_require_order(runs, w);
    states = cx_lift_fold(advance, s, states, runs, w);
    for (size_t i = 0; i < s->count; i++)
        if (cx_assigns(s->loop, s->variables[i]))
            w->cells[s->variables[i]] =
                (cx_cell){.value = cx_flat(project(states, STATE_VARIABLES + i, s))};
    ending = project(states, STATE_ENDING, s);
    if (cx_enter_arm(&arm, cx_is_related(CX_LESS, ending, CX_NOUGHT, f), w)) {
        w->cells[w->definition->variable_count] = (cx_cell){
            .value = cx_flat(cx_restrict(project(states, STATE_RESULT, s),
                                         cx_is_related(CX_LESS, ending, CX_NOUGHT, f), f))};
        cx_leave_arm(&arm, false, w);
    }
    return ending;
}

static bool
play_on_sets(cx_ref *sets, size_t run, const void *data)
{
    const scan *s = data;
    cx_ref words[STATE_VARIABLES + CX_MOST_MACHINE_ARGUMENTS];
    bool is_played = run_round(words, sets, run, s);

    for (size_t i = 0; i < s->count; i++)
        sets[i] = words[STATE_VARIABLES + i];
    return is_played;
}

static bool
is_linear(const cx_node *loop, const cx_walker *w)
{
    return !cx_is_unrolled(loop, w) && cx_is_linear_loop(loop, w->definition);
}

/* A linear loop on constant collections waits until they are read. */
static bool
defer_sets(const cx_diagram *values, cx_runs *runs, const scan *s)
{
    cx_walker *w = s->w;
    cx_ref first[CX_MOST_MACHINE_ARGUMENTS];
    cx_symbolic sets[CX_MOST_MACHINE_ARGUMENTS];
    cx_set_loop loop = {runs, first, s->count, play_on_sets, s, .loop = s->loop};

    for (size_t i = 0; i < s->count; i++) {
        if (!cx_is_leaf(values[i], &w->forest) || !cx_assigns(s->loop, s->variables[i]))
            return false;
        first[i] = cx_leaf_value(values[i], &w->forest);
        loop.has_repeats = loop.has_repeats || !cx_stays_set(s->loop, s->variables[i]);
    }
    if (!cx_defer_sets(sets, &loop, w))
        return false;
    for (size_t i = 0; i < s->count; i++)
        w->cells[s->variables[i]] = (cx_cell){.value = sets[i]};
    return true;
}

bool
cx_scan_loop(cx_diagram *ending, const cx_node *loop, cx_runs *runs, cx_walker *w)
{
    cx_diagram first[STATE_VARIABLES + CX_MOST_MACHINE_ARGUMENTS] = {CX_NOUGHT, CX_NOUGHT};
    cx_dict states = {.payload = runs->count};
    scan s = {loop, runs, .states = &states, .w = w};

    for (const cx_item_run *run = runs->runs; run < runs->runs + runs->count; run++)
        if (!cx_is_fixed(run->item, w) || !cx_is_integral(run->copies, &w->forest))
            return false;
    if (loop->last->random || !gather(first + STATE_VARIABLES, &s, w) ||
        (s.cells = cx_copy_cells(w)) == NULL)
        return false;
    states.width = STATE_VARIABLES + s.count;
    *ending = is_linear(loop, w) && defer_sets(first + STATE_VARIABLES, runs, &s)
                  ? CX_NOUGHT
                  : run_automaton(first, runs, &s);
    cx_dict_clear(&states, w->forest.heap);
    cx_free(s.cells, w->forest.heap->ctx);
    return true;
}

/* A first round stops at its draw, to learn the source. */
static cx_runs *
draw_for_rounds(int64_t rounds, const scan *s)
{
    cx_walker *w = s->w;
    cx_runs *hand;

    w->replay = s->replay;
    cx_walk_statement(s->loop->last, w);
    w->replay = NULL;
    cx_restore_cells(s->cells, w);
    if (w->forest.halt != CX_PROBED)
        return NULL;
    w->forest.halt = CX_RUNNING;
    s->replay->is_probing = false;
    hand = cx_as_list(cx_draw_hand(s->replay->stock, rounds, w), false, w);
    hand->doubt = cx_new_doubt((cx_doubt){.loop = s->loop}, w);
    w->task->gathers_draws = true;
    return hand;
}

bool
cx_scan_draws(const cx_node *loop, cx_runs *runs, cx_walker *w)
{
    cx_diagram values[CX_MOST_MACHINE_ARGUMENTS];
    scan s = {loop, .replay = &(cx_replay){loop, .is_probing = true}, .w = w};
    const cx_node *name = cx_second(loop->first);
    cx_runs *hand;

    if (!loop->last->random || w->replay != NULL || name->next != NULL ||
        cx_mentions(loop->last, name->variable) || !is_linear(loop, w) ||
        !cx_is_integer_leaf(cx_size_of(runs, w)) || runs->size == CX_NOUGHT ||
        !gather(values, &s, w) || (s.cells = cx_copy_cells(w)) == NULL)
        return false;
    s.runs = hand = draw_for_rounds(cx_offset_of(runs->size), &s);
    if (hand == NULL || !defer_sets(values, hand, &s))
        cx_unroll(loop, w);
    cx_free(s.cells, w->forest.heap->ctx);
    return true;
}
