/* Loops whose rounds commute, and comprehensions, which are such loops.
 *
 * A round that does not draw is run once for all copies of its item. If n rounds on one item each
 * draw once from one source, their draws are a hand of n, since the order cannot matter. Then the
 * round is replayed for each item of the source, and stands for that item's copies in the hand. */
#include "model/diagrams/sets.h"

/* A shuffled pile may shrink from round to round. */
static bool
names_shuffled_pile(const cx_node *node, cx_walker *w)
{
    cx_diagram unset, value;

    for (const cx_node *child = node->first; child != NULL; child = child->next)
        if (names_shuffled_pile(child, w))
            return true;
    if (node->kind != CX_NODE_NAME || node->variable < 0)
        return false;
    value = cx_read_cell(&unset, w->cells[node->variable], w).flat;
    return (cx_vertex_of(value, &w->forest)->holds & CX_HOLDS_PILES) != 0;
}

cx_runs *
cx_walk_collection(const cx_node *part, const cx_node *filter, cx_walker *w)
{
    cx_symbolic collection = cx_walk(part->first, w);
    const cx_node *name = cx_second(part);
    cx_runs *runs;

    if (name->next != NULL || collection.runs == NULL ||
        (collection.runs->whole == NULL && !cx_is_deferred_set(collection)) ||
        (filter != NULL && names_shuffled_pile(filter, w)))
        filter = NULL;
    if (cx_is_deferred_set(collection))
        runs = cx_list_members(collection.runs->deferred, filter, name->variable, w);
    else if (collection.runs != NULL && collection.runs->whole != NULL && name->next == NULL)
        runs = cx_list_sub_bags(collection.runs, filter, name->variable, w);
    else if ((runs = cx_support_of(collection, w)) == NULL)
        cx_rule_out(CX_ALWAYS, w);
    return cx_is_running(w) ? runs : NULL;
}

bool
cx_is_unrolled(const cx_node *part, const cx_walker *w)
{
    return cx_dict_find(&w->task->unrolled, &(cx_ref){cx_handle(part)}) != NULL;
}

static void
doubt_order(const cx_rounds *rounds, cx_walker *w)
{
    cx_runs *results = rounds->results;

    if (results != NULL && (results->doubt == NULL || results->doubt->loop != rounds->part))
        results->doubt = cx_new_doubt((cx_doubt){.loop = rounds->part, results->doubt}, w);
}

static void
play(const cx_rounds *rounds, const cx_item_run *run, cx_walker *w)
{
    size_t count = rounds->results != NULL ? rounds->results->count : 0;

    rounds->play(run, rounds->data, w);
    /* Several rounds that give a, b would give a, b, a, b. */
    if (rounds->results != NULL && rounds->results->count > count + 1 &&
        cx_most_copies(run->copies, w) > 1)
        doubt_order(rounds, w);
}

/* A first try stops at the draw, to learn its source. If there is none, that try was the round. */
static void
replay_for_hand(const cx_rounds *rounds, const cx_item_run *run, cx_walker *w)
{
    cx_replay replay = {rounds->part, .is_probing = true};
    cx_experiment before = *w->experiment;
    cx_runs results = rounds->results != NULL ? *rounds->results : (cx_runs){0};
    cx_cell *cells;
    const cx_runs *hand;
    cx_diagram given = before.given;

    if (w->replay != NULL)
        cx_unroll(w->replay->loop, w);
    if ((cells = cx_copy_cells(w)) == NULL)
        return;
    w->replay = &replay;
    play(rounds, run, w);
    w->replay = NULL;
    if (w->forest.halt == CX_PROBED) {
        w->forest.halt = CX_RUNNING;
        cx_restore_cells(cells, w);
        if (rounds->results != NULL)
            *rounds->results = results;
        hand = cx_draw_hand(replay.stock, cx_offset_of(run->copies), w);
        doubt_order(rounds, w);
        w->task->gathers_draws = true;
        replay.is_probing = false;
        for (const cx_item_run *drawn = hand->runs; drawn < hand->runs + hand->count; drawn++) {
            /* Any item may come first, so no other's observation excuses its error. */
            w->experiment->given = before.given;
            replay.has_drawn = false;
            replay.item = drawn->item.flat;
            w->replay = &replay;
            play(rounds, &(cx_item_run){.item = run->item, drawn->copies}, w);
            w->replay = NULL;
            given = cx_both(given, w->experiment->given, &w->forest);
        }
        w->experiment->given = given;
    }
    cx_free(cells, w->forest.heap->ctx);
}

static bool
ignores_item(const cx_rounds *rounds)
{
    const cx_node *name = cx_second(rounds->part);

    for (const cx_node *node = rounds->body; node != NULL; node = node->next)
        if (cx_mentions(node, name->variable))
            return false;
    return name->next == NULL;
}

void
cx_play_rounds(const cx_rounds *rounds, cx_runs *runs, cx_walker *w)
{
    bool is_random = false, is_unrolled = cx_is_unrolled(rounds->part, w), needs_units = false;
    const cx_runs *source = runs;
    cx_item_run all;

    for (const cx_node *node = rounds->body; node != NULL; node = node->next)
        is_random = is_random || node->random;
    if (is_random && cx_runs_of((cx_symbolic){.flat = CX_VOID, runs}, w) == NULL)
        return;
    if (is_random && !is_unrolled && ignores_item(rounds) &&
        cx_is_integer_leaf(cx_size_of(runs, w)) && cx_most_copies(runs->size, w) > 1) {
        all = (cx_item_run){.item = cx_flat(CX_NOUGHT), runs->size};
        replay_for_hand(rounds, &all, w);
        return;
    }
    /* An observation in one round keeps the later ones from failing. */
    for (const cx_node *node = rounds->body; node != NULL; node = node->next)
        if (node->random && !cx_only_draws(node, w->forest.heap->ctx))
            cx_require_order(runs, w);
    for (const cx_item_run *run = runs->runs; run < runs->runs + runs->count; run++)
        needs_units =
            needs_units || (cx_most_copies(run->copies, w) > 1 &&
                            (is_unrolled || (is_random && !cx_is_integer_leaf(run->copies))));
    runs = needs_units ? cx_by_position(runs, w) : runs;
    for (size_t i = 0; i < runs->count && cx_is_running(w); i++) {
        cx_item_run run = runs->runs[i];

        run.item = cx_picked_from(run.item, source);
        if (is_random && cx_most_copies(run.copies, w) > 1)
            replay_for_hand(rounds, &run, w);
        else
            play(rounds, &run, w);
    }
}

/* What a comprehension's item has to do with that of its only for part. */
typedef enum { UNRELATED, MAPPED, SELECTED } kinship;

/* The rounds of one for part, within those of the parts before it. */
typedef struct {
    const cx_node *part;
    cx_diagram copies;
    cx_runs *results;
    kinship kin;
} nesting;

static void walk_parts(const cx_node *part, const cx_item_run *run, cx_runs *results, kinship kin,
                       cx_walker *w);

static void
play_part(const cx_item_run *run, void *data, cx_walker *w)
{
    const nesting *outer = data;
    cx_item_run own = {
        .item = run->item, cx_times(outer->copies, run->copies, &w->forest), run->origin};
    cx_guard guard;

    cx_push_guard(&guard, run->copies, CX_WHERE_POSITIVE, w);
    cx_bind_item(cx_second(outer->part), run->item, w);
    walk_parts(outer->part->next, &own, outer->results, outer->kin, w);
    cx_pop_guard(w);
}

/* Returns what the part went through, or NULL. */
static const cx_runs *
walk_for_part(nesting *nest, cx_walker *w)
{
    const cx_node *part = nest->part, *next = part->next;
    cx_runs *runs = cx_walk_collection(part, next->kind == CX_NODE_IF_PART ? next->first : NULL, w);
    cx_runs *results = nest->results;

    if (runs == NULL)
        return NULL;
    results->blurred = runs->blurred != CX_NONE ? runs->blurred : results->blurred;
    results->doubt =
        cx_new_doubt((cx_doubt){.first = results->doubt, .second = cx_doubt_of(runs, w)}, w);
    cx_play_rounds(&(cx_rounds){part, next, play_part, nest, results}, runs, w);
    for (const cx_node *name = cx_second(part); name != NULL; name = name->next)
        w->cells[name->variable] = (cx_cell){.value = cx_flat(cx_leaf(CX_UNSET, &w->forest))};
    return runs;
}

static void
walk_parts(const cx_node *part, const cx_item_run *run, cx_runs *results, kinship kin, cx_walker *w)
{
    cx_forest *f = &w->forest;
    cx_item_run own = *run;
    cx_diagram truth;
    cx_guard guard;

    if (part->kind == CX_NODE_FOR_PART) {
        walk_for_part(&(nesting){part, run->copies, results, UNRELATED}, w);
    } else if (part->kind == CX_NODE_IF_PART) {
        if (cx_is_impossible(truth = cx_as_condition(cx_walk(part->first, w), w)))
            return;
        own = cx_part_of(run, cx_if(truth, run->copies, CX_NOUGHT, f), w);
        cx_push_guard(&guard, truth, CX_WHERE_TRUE, w);
        walk_parts(part->next, &own, results, kin, w);
        cx_pop_guard(w);
    } else {
        own.item = cx_walk(part->kind == CX_NODE_PAIR ? part->first : part, w);
        if (part->kind == CX_NODE_PAIR)
            own.copies = cx_times(own.copies, cx_as_count(cx_walk(part->last, w), w), f);
        if (own.item.runs == NULL && !cx_is_integral(own.item.flat, f))
            cx_list_of(&own.item, 1, w);
        if (kin != SELECTED)
            own.origin = kin == MAPPED ? cx_mapped_origin(run, own.item, w) : NULL;
        cx_append_run(results, own, w);
    }
}

/* Whether the node may be given a lump other than through the part's names. */
static bool
names_other_lumps(const cx_node *node, const cx_node *part, cx_walker *w)
{
    cx_cell cell;

    for (const cx_node *child = node->first; child != NULL; child = child->next)
        if (names_other_lumps(child, part, w))
            return true;
    for (const cx_node *name = cx_second(part); name != NULL; name = name->next)
        if (cx_is_variable(node, name->variable))
            return false;
    if (node->kind != CX_NODE_NAME || node->variable < 0)
        return node->random;
    cell = w->cells[node->variable];
    return cell.join != NULL || !cx_is_fixed(cell.value, w) ||
           cx_flags_of(cx_leaf_value(cell.value.flat, &w->forest)) != 0;
}

static kinship
kinship_in(const cx_node *comprehension, cx_walker *w)
{
    const cx_node *part = comprehension->first, *item = comprehension->last;

    if (cx_second(part)->next == NULL && cx_is_variable(item, cx_second(part)->variable))
        return SELECTED;
    return item->kind == CX_NODE_PAIR || names_other_lumps(item, part, w) ? UNRELATED : MAPPED;
}

cx_symbolic
cx_walk_comprehension(const cx_node *node, cx_walker *w)
{
    nesting nest = {node->first, cx_integer_leaf(1), cx_new_runs(false, w), kinship_in(node, w)};
    const cx_runs *source = walk_for_part(&nest, w);

    if (source != NULL && source->has_size && node->count == 2 && node->last->kind != CX_NODE_PAIR)
        cx_set_size(nest.results, source->size);
    return cx_collected(node->symbol == '{' ? cx_as_bag(nest.results, false, w) : nest.results, w);
}
