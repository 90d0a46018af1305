/* Loops that draw once a round until they stop, such as "deal until three are alike".
 *
 * Call a hand ready if the loop would draw again after it. Suppose that this, and the variables of
 * a ready hand, do not depend on the order of its cards. Then all rounds but the last are one open
 * hand, of any size, and the loop is: observe that this hand is ready, play one more round, and
 * observe that no draw follows. Each shuffle has just one size for which both hold.
 *
 * The variables are guessed by playing the hand in the order of its items. The guess is then proved
 * by induction: a round on any item must turn what it says of a hand into what it says of that hand
 * with one more copy. */
#include "model/diagrams/walker.h"

enum { MOST_CARRIED = 12, MOST_ENDLESS_COPIES = 64, FEWEST_COUNTED_ROUNDS = 7 };

/* What the loop has made of the open hand. The values mean nothing where it is not ready. */
typedef struct {
    cx_diagram ready, rounds;
    cx_symbolic values[MOST_CARRIED];
} state;

typedef struct {
    int variable;
    bool is_unordered; /* a list that grows, which is held as a bag */
    bool is_dropped;   /* it depends on the order, so it must not be read */
} carried;

typedef struct {
    const cx_node *loop;
    cx_runs *items; /* of a for statement, or NULL */
    carried carried[MOST_CARRIED];
    size_t count;
    cx_cell *cells; /* from before the loop, with those that it assigns unset */
    cx_stock stock;
    size_t hand;
    cx_walker *w;
} stopping;

static cx_cell
unset_cell(cx_walker *w)
{
    return (cx_cell){.value = cx_flat(cx_leaf(CX_UNSET, &w->forest))};
}

static void
load(const state *from, const stopping *s)
{
    for (size_t i = 0; i < s->count; i++) {
        cx_symbolic value = from->values[i];

        if (s->carried[i].is_dropped)
            continue;
        if (s->carried[i].is_unordered && value.runs != NULL) {
            value.runs = cx_as_list(value.runs, false, s->w);
            value.runs->doubt = cx_new_doubt((cx_doubt){.loop = s->loop->last}, s->w);
        }
        s->w->cells[s->carried[i].variable] = (cx_cell){.value = value};
    }
}

/* Where the loop has another round. A for statement's names are then bound. */
static cx_diagram
start_round(cx_diagram rounds, const stopping *s)
{
    cx_walker *w = s->w;
    cx_forest *f = &w->forest;
    const cx_node *name = s->items != NULL ? cx_second(s->loop->first) : NULL;

    if (name == NULL)
        return cx_as_condition(cx_walk(s->loop->first, w), w);
    if (cx_mentions(s->loop->last, name->variable) ||
        cx_outlives_round(s->loop, name->variable, w->definition))
        w->cells[name->variable] =
            (cx_cell){.value = cx_item_of_runs(
                          s->items, cx_lesser(rounds, cx_shifted(s->items->size, -1), f), w)};
    return cx_is_related(CX_LESS, rounds, s->items->size, f);
}

/* Plays a round where the condition holds, with no care for what a round that stops leaves. Returns
 * where it goes on. */
static cx_diagram
rehearse(cx_diagram condition, cx_diagram rounds, cx_replay *replay, const stopping *s)
{
    cx_walker *w = s->w;
    cx_forest *f = &w->forest;
    cx_diagram ending = CX_VOID, has_round;
    cx_guard guards[2];

    replay->loop = replay->rehearsed = s->loop->last;
    w->replay = replay;
    cx_push_guard(guards, condition, CX_WHERE_TRUE, w);
    cx_push_guard(guards + 1, has_round = start_round(rounds, s), CX_WHERE_TRUE, w);
    if (!cx_is_impossible(has_round))
        ending = cx_walk_statement(s->loop->last, w);
    cx_pop_guard(w);
    cx_pop_guard(w);
    w->replay = NULL;
    if (ending == CX_VOID)
        return CX_NEVER;
    return cx_both(cx_both(condition, has_round, f),
                   cx_is_related(CX_GREATER | CX_EQUAL, ending, CX_NOUGHT, f), f);
}

/* Where the condition holds and the next round draws, from the variables as they are. */
static cx_diagram
find_draw(cx_stock *stock, cx_diagram condition, cx_diagram rounds, const stopping *s)
{
    cx_replay probe = {.is_probing = true, .path = CX_NEVER};
    cx_walker *w = s->w;
    cx_cell *cells;

    if (cx_is_impossible(condition) || (cells = cx_copy_cells(w)) == NULL)
        return CX_NEVER;
    rehearse(condition, rounds, &probe, s);
    w->forest.halt = w->forest.halt == CX_PROBED ? CX_RUNNING : w->forest.halt;
    cx_restore_cells(cells, w);
    cx_free(cells, w->forest.heap->ctx);
    if (stock != NULL)
        *stock = probe.stock;
    return cx_is_running(w) ? probe.path : CX_NEVER;
}

/* A collection is held run by run, or its diagram would list every hand. */
static cx_symbolic
hold(cx_symbolic value, const carried *c, cx_walker *w)
{
    cx_runs *runs = cx_runs_of(value, w);

    if (runs != NULL && c->is_unordered && runs->is_bag)
        cx_decline(w);
    if (runs != NULL)
        value = (cx_symbolic){.flat = CX_VOID, c->is_unordered ? cx_as_bag(runs, false, w) : runs};
    return cx_for_one_more(value, CX_NO_VARIABLE, w);
}

static bool
has_grown(cx_symbolic before, cx_symbolic after, cx_walker *w)
{
    cx_runs *list = before.runs != NULL && !before.runs->is_bag ? cx_runs_of(after, w) : NULL;

    return list != NULL && cx_size_of(list, w) != cx_size_of(before.runs, w);
}

/* Sets *res to the state after a round on the item, where the condition holds and *from is ready. A
 * list that turns out to grow becomes a bag in *from too. */
static void
step(state *res, state *from, cx_diagram condition, size_t item, stopping *s)
{
    cx_walker *w = s->w;
    cx_forest *f = &w->forest;
    cx_replay replay = {.stock = s->stock,
                        .item = cx_leaf(cx_items(s->stock.deck)[1 + 2 * item], f)};
    cx_diagram going;
    cx_guard guard;

    cx_restore_cells(s->cells, w);
    load(from, s);
    going = rehearse(cx_both(from->ready, condition, f), from->rounds, &replay, s);
    *res = (state){CX_NEVER, .rounds = cx_plus(from->rounds, cx_integer_leaf(1), f)};
    cx_push_guard(&guard, going, CX_WHERE_TRUE, w);
    for (size_t i = 0; i < s->count; i++) {
        carried *c = s->carried + i;

        res->values[i] = cx_flat(CX_VOID);
        if (c->is_dropped || cx_is_impossible(going))
            continue;
        res->values[i] = cx_read_variable((size_t)c->variable, w);
        if (has_grown(from->values[i], res->values[i], w)) {
            c->is_unordered = true;
            from->values[i] = hold(from->values[i], c, w);
        }
        res->values[i] = hold(res->values[i], c, w);
    }
    cx_pop_guard(w);
    cx_restore_cells(s->cells, w);
    load(res, s);
    res->ready = find_draw(NULL, going, res->rounds, s);
}

static int64_t
most_copies(size_t item, const stopping *s)
{
    if (s->stock.slot != CX_UNSET)
        return cx_small_value(cx_items(s->stock.deck)[2 + 2 * item]);
    return s->items != NULL ? cx_offset_of(s->items->size) : MOST_ENDLESS_COPIES;
}

static void
guess_for_item(state *guess, size_t item, stopping *s)
{
    cx_walker *w = s->w;
    cx_forest *f = &w->forest;

    for (int64_t copies = 1; cx_is_running(w); copies++) {
        cx_diagram is_there = cx_has_copies(s->hand, item, copies, f);
        state next;

        if (cx_is_impossible(cx_both(guess->ready, is_there, f)))
            return;
        if (copies > most_copies(item, s)) {
            if (s->stock.slot == CX_UNSET)
                cx_unroll(s->loop->last, w);
            return;
        }
        step(&next, guess, is_there, item, s);
        for (size_t i = 0; i < s->count && !cx_is_impossible(next.ready); i++) {
            if (next.values[i].runs == NULL && !cx_is_integral(next.values[i].flat, f))
                next.values[i].flat = cx_restrict(next.values[i].flat, next.ready, f);
            guess->values[i] = cx_merge(is_there, next.values[i], guess->values[i], w);
            if (next.values[i].runs != NULL && guess->values[i].runs == NULL)
                guess->values[i].runs = cx_runs_of(guess->values[i], w);
        }
        guess->ready = cx_if(is_there, next.ready, guess->ready, f);
        guess->rounds = cx_if(is_there, next.rounds, guess->rounds, f);
        f->hands[s->hand].most_copies = FLINT_MAX(f->hands[s->hand].most_copies, copies);
    }
}

/* Each item comes after those whose variables do, so that a round adds to the diagrams' ends. */
static void
make_guess(state *guess, stopping *s)
{
    cx_forest *f = &s->w->forest;
    size_t kinds = cx_stock_kinds(&s->stock), first = f->hands[s->hand].first_variable;
    cx_ref *rows = cx_walker_alloc(kinds, 2 * sizeof *rows, s->w);

    for (size_t i = 0; rows != NULL && i < kinds; i++) {
        rows[2 * i] = cx_small((int64_t)(cx_place_variable(first + i, f) >> 2));
        rows[2 * i + 1] = i;
    }
    if (rows != NULL && cx_goes_on(cx_sort_rows(rows, kinds, 2, f->heap), f))
        for (size_t i = 0; i < kinds; i++)
            guess_for_item(guess, rows[2 * i + 1], s);
}

/* Says whether the guess holds. If not, it has dropped a variable or else halted. */
static bool
prove(state *guess, stopping *s)
{
    cx_walker *w = s->w;
    cx_forest *f = &w->forest;

    for (size_t item = 0; item < cx_stock_kinds(&s->stock) && cx_is_running(w); item++) {
        size_t variable = f->hands[s->hand].first_variable + item;
        cx_diagram is_left = s->stock.slot == CX_UNSET
                                 ? CX_ALWAYS
                                 : cx_not(cx_has_copies(s->hand, item, most_copies(item, s), f), f);
        cx_symbolic ready = cx_for_one_more(cx_flat(guess->ready), variable, w);
        state next;

        step(&next, guess, is_left, item, s);
        if (cx_may_differ(cx_flat(next.ready), ready, is_left, w))
            cx_unroll(s->loop->last, w);
        for (size_t i = 0; i < s->count && cx_is_running(w); i++) {
            if (!s->carried[i].is_dropped &&
                cx_may_differ(next.values[i], cx_for_one_more(guess->values[i], variable, w),
                              next.ready, w)) {
                s->carried[i].is_dropped = true;
                return false;
            }
        }
    }
    return cx_is_running(w);
}

/* Finds the variables that pass from round to round, and says whether a collection is among them.
 * The explicit states do better with a few numbers. */
static bool
gather(state *first, stopping *s)
{
    cx_walker *w = s->w;
    bool has_collection = false;

    for (int variable = 0; variable < (int)w->definition->variable_count; variable++) {
        cx_diagram unset;
        cx_symbolic value;

        if (!cx_assigns(s->loop, variable))
            continue;
        s->cells[variable] = unset_cell(w);
        if (cx_loop_binds(s->loop, variable) ||
            !cx_outlives_round(s->loop, variable, w->definition))
            continue;
        value = cx_read_cell(&unset, w->cells[variable], w);
        if (unset != CX_NEVER)
            continue;
        if (s->count == MOST_CARRIED)
            return false;
        s->carried[s->count].variable = variable;
        first->values[s->count] = hold(value, s->carried + s->count, w);
        has_collection = has_collection || first->values[s->count].runs != NULL;
        s->count++;
    }
    return has_collection;
}

/* A true round, on the paths that go on. Returns how the loop stands after it. */
static cx_diagram
play(cx_diagram ending, cx_diagram rounds, cx_replay *replay, const stopping *s)
{
    cx_walker *w = s->w;
    cx_forest *f = &w->forest;
    cx_diagram going = cx_carries_on(ending, w), has_round, own;
    cx_arm arm;

    if (cx_is_impossible(cx_both(going, w->experiment->given, f)) || !cx_enter_arm(&arm, going, w))
        return ending;
    w->replay = replay;
    has_round = start_round(rounds, s);
    if (cx_is_impossible(
            cx_both(cx_both(cx_present_path(w), has_round, f), w->experiment->given, f)))
        has_round = CX_NEVER;
    own = cx_walk_round(s->loop, has_round, w);
    w->replay = NULL;
    cx_leave_arm(&arm, false, w);
    return cx_if(going, own, ending, f);
}

/* Where the guess says that another draw follows this item. */
static cx_diagram
ready_after(cx_diagram item, const state *guess, const stopping *s)
{
    cx_forest *f = &s->w->forest;
    cx_diagram ready = CX_NEVER;

    for (size_t i = cx_stock_kinds(&s->stock); i-- > 0;)
        ready = cx_if(cx_where_word(item, cx_items(s->stock.deck)[1 + 2 * i], f),
                      cx_with_one_more(guess->ready, f->hands[s->hand].first_variable + i, f),
                      ready, f);
    return ready;
}

/* From the variables as they were before the loop. Every round must draw or stop. A probe sees only
 * the first draw that it meets, so the last one must agree with those of the proof. */
static cx_diagram
finish(const state *guess, const stopping *s)
{
    cx_walker *w = s->w;
    cx_forest *f = &w->forest;
    cx_diagram has_cards = cx_is_positive(guess->rounds, f), ending, draws, expected;
    cx_diagram rounds = cx_plus(guess->rounds, cx_integer_leaf(1), f);
    cx_replay last = {s->loop->last, .stock = s->stock};
    cx_arm arm;

    w->experiment->given =
        cx_both(w->experiment->given, cx_if(has_cards, guess->ready, CX_ALWAYS, f), f);
    f->hands[s->hand].cards = guess->rounds;
    if (cx_most(guess->rounds, f) >= f->hands[s->hand].size)
        cx_unroll(s->loop->last, w);
    if (cx_enter_arm(&arm, has_cards, w)) {
        cx_restore_cells(s->cells, w);
        cx_leave_arm(&arm, false, w);
    }
    load(guess, s);
    last.item = cx_draw_beside(s->hand, w);
    ending = play(CX_NOUGHT, guess->rounds, &last, s);
    cx_rule_out(cx_both(cx_carries_on(ending, w), cx_not(guess->ready, f), f), w);
    draws = find_draw(NULL, cx_carries_on(ending, w), rounds, s);
    expected = ready_after(last.item, guess, s);
    cx_rule_out(cx_if(draws, cx_not(expected, f), expected, f), w);
    cx_observe(cx_not(draws, f), w);
    ending = play(ending, rounds, NULL, s);
    cx_rule_out(cx_carries_on(ending, w), w);
    return ending;
}

static cx_diagram
walk_to_stop(const state *first, const cx_cell *before, stopping *s)
{
    cx_walker *w = s->w;
    cx_experiment start = *w->experiment;
    state guess = *first;

    s->hand = cx_open_hand(s->stock, w);
    w->task->gathers_draws = true;
    for (bool is_proved = false; !is_proved && cx_is_running(w);) {
        guess = *first;
        for (size_t i = 0; i < s->count; i++)
            guess.values[i] = hold(guess.values[i], s->carried + i, w);
        cx_restore_cells(before, w);
        guess.ready = find_draw(NULL, CX_ALWAYS, CX_NOUGHT, s);
        make_guess(&guess, s);
        is_proved = prove(&guess, s);
    }
    /* An error is left to the true order, and observations are to the explicit states. */
    if (cx_overlook_error(w) || w->experiment->given != start.given)
        cx_unroll(s->loop->last, w);
    cx_restore_cells(before, w);
    cx_allow_overtime(w);
    return cx_is_running(w) ? finish(&guess, s) : CX_VOID;
}

static bool
are_constants(cx_runs *items, cx_walker *w)
{
    for (size_t i = 0; i < items->count; i++)
        if (!cx_is_fixed(items->runs[i].item, w) || !cx_is_integer_leaf(items->runs[i].copies))
            return false;
    return cx_most_copies(cx_size_of(items, w), w) >= FEWEST_COUNTED_ROUNDS &&
           cx_is_integer_leaf(items->size) && cx_is_in_order(items, w);
}

bool
cx_stop_loop(cx_diagram *ending, const cx_node *loop, cx_runs *items, cx_walker *w)
{
    stopping s = {loop, items, .w = w};
    state first = {0};
    cx_cell *before;
    bool suits;

    /* A call from its own body would take a rehearsal's exits for its own. */
    if (w->replay != NULL && w->replay->rehearsed == loop->last)
        cx_unroll(loop->last, w);
    if (w->replay != NULL || cx_is_unrolled(loop->last, w) ||
        (items != NULL &&
         (!loop->last->random || cx_second(loop->first)->next != NULL ||
          cx_assigns(loop->last, cx_second(loop->first)->variable) || !are_constants(items, w))))
        return false;
    before = cx_copy_cells(w);
    s.cells = cx_copy_cells(w);
    suits = cx_is_running(w) && gather(&first, &s) &&
            !cx_is_impossible(find_draw(&s.stock, CX_ALWAYS, CX_NOUGHT, &s));
    if (suits)
        *ending = walk_to_stop(&first, before, &s);
    cx_free(before, w->forest.heap->ctx);
    cx_free(s.cells, w->forest.heap->ctx);
    return suits;
}
