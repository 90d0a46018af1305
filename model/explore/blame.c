/* Adding to a limit's message what made the model too large, and withdrawing its advice to raise
 * the limit where that cannot help. None of this is charged, since a limit has been reached. */
#include "model/explore/solver.h"
#include "model/files.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum {
    SAMPLED_STATES = 100000,
    FEWEST_STATES = 100,
    FEWEST_HANDS = 1000,
    ENDLESS_VALUES = 100, /* of a number in a cycle, past which it seems to have no bound */
    LARGEST_HAND = 1024,
};

/* About a week. */
static const double HOPELESS_STEPS = 1e14;

const char *
cx_shown_file(const cx_node *node)
{
    const char *bundled = cx_bundled_path(node->place.source->name);

    return bundled != NULL ? bundled : node->place.source->name;
}

static void
write_sites(FILE *stream, const char *heading, bool is_order, const cx_reasons *reasons)
{
    const cx_node *last = NULL;

    for (const cx_reason *r = reasons->items; r < reasons->items + reasons->count; r++) {
        if (r->is_order != is_order)
            continue;
        fputs(last == NULL ? heading : ", ", stream);
        if (last == NULL || last->place.source != r->site->place.source)
            fprintf(stream, "%s:", cx_shown_file(r->site));
        fprintf(stream, "%zu", cx_place_line(r->site->place));
        last = r->site;
    }
}

static bool
has_reason(bool is_order, const cx_reasons *reasons)
{
    for (size_t i = 0; i < reasons->count; i++)
        if (reasons->items[i].is_order == is_order)
            return true;
    return false;
}

void
cx_write_reasons(FILE *stream, const cx_reasons *reasons)
{
    bool tells_apart = has_reason(false, reasons);

    write_sites(stream, "told apart at ", false, reasons);
    write_sites(stream, tells_apart ? ", and put in order at " : "put in order at ", true, reasons);
}

typedef struct {
    FILE *stream;
    char *text;
    size_t length;
} message;

/* Starts from the limit's message, which may already show a place. */
static bool
open_message(message *res, bool keeps_advice, const cx_machine *m)
{
    const char *error = cx_ctx_error(m->store.heap.ctx),
               *advice = strstr(error, "; raise it with ");

    if ((res->stream = open_memstream(&res->text, &res->length)) == NULL)
        return false;
    if (advice != NULL && !keeps_advice) {
        fprintf(res->stream, "%.*s", (int)(advice - error), error);
        error = advice + strcspn(advice, "\n");
    }
    fprintf(res->stream, "%s%s", error, m->located ? "\n" : ". ");
    return true;
}

static void
close_message(message *said, bool is_about_items, cx_machine *m)
{
    if (is_about_items && m->reasons != NULL && m->reasons->count > 0) {
        fputs(". The items drawn are ", said->stream);
        cx_write_reasons(said->stream, m->reasons);
        if (has_reason(true, m->reasons))
            fputs(". If any order will do there, pick among cards of one kind, or by: a key that "
                  "the rule already reads",
                  said->stream);
    }
    if (fclose(said->stream) == 0)
        cx_set_error(m->store.heap.ctx, CX_ELIMIT, "%s", said->text);
    free(said->text);
    m->blamed = true;
    m->blames_growth = false;
}

static const cx_register *
register_at(size_t merge, size_t column, const cx_solver *solver)
{
    return solver->function->registers + solver->function->merges[merge]->live.registers[column];
}

static bool
holds_pile(size_t column, const cx_dict *states)
{
    return (cx_row(states, states->count - 1)[column] & CX_TAG_MASK) == CX_TAG_CONTENTS;
}

/* Returns the column's values, or 1 if none varies. What the user can change goes first: a variable
 * before a nameless value, and both before a pile, which only mirrors the cards that were drawn. */
static size_t
find_widest(size_t *res, size_t merge, const cx_dict *states, const cx_solver *solver)
{
    size_t stride = states->count / SAMPLED_STATES + 1, most = 1, best = 0;
    cx_ref *room = calloc(SAMPLED_STATES + 1, sizeof *room);

    for (size_t column = 0; room != NULL && column < states->width; column++) {
        size_t values = cx_count_values(room, states, column, stride);
        size_t score = values * (holds_pile(column, states)                         ? 1
                                 : register_at(merge, column, solver)->name == NULL ? 16
                                                                                    : 32);

        if (values > 1 && score > best) {
            best = score;
            most = values;
            *res = column;
        }
    }
    free(room);
    return most;
}

void
cx_blame_growth(size_t merge, const cx_dict *states, cx_solver *solver)
{
    const cx_register *worst;
    size_t column = 0, values;
    bool is_number, is_endless;
    message said;

    if (solver->census != NULL && solver->census[merge].states < states->count) {
        solver->census[merge].states = 0;
        cx_take_census(merge, states, solver);
    }
    if (solver->m->blamed || states->count < FEWEST_STATES ||
        (values = find_widest(&column, merge, states, solver)) <= 1)
        return;
    worst = register_at(merge, column, solver);
    is_number = cx_is_number(cx_row(states, states->count - 1)[column]);
    is_endless = solver->function->cyclic && is_number && values >= ENDLESS_VALUES;
    if (!open_message(&said, !is_endless, solver->m))
        return;
    if (holds_pile(column, states))
        fputs("What is left in the pile", said.stream);
    else if (worst->name != NULL)
        fprintf(said.stream, "The variable '%s'", worst->name);
    else
        fputs(is_number ? "A number" : "A value", said.stream);
    fprintf(said.stream, " (%s:%zu) %s: it took %zu values or more", cx_shown_file(worst->node),
            cx_place_line(worst->node->place),
            solver->function->cyclic && is_number ? "kept growing" : "multiplied the states",
            values);
    if (is_endless)
        fputs(". A higher limit helps only if it has a bound; otherwise cap it, or ask for bounds",
              said.stream);
    close_message(&said, !is_number, solver->m);
    solver->m->blames_growth = is_endless;
}

/* The coefficient of x^cards in the product of 1 + x + ... + x^copies, roughly. */
static double
count_hands(cx_ref deck, int64_t cards, bool is_endless)
{
    double ways[LARGEST_HAND + 1] = {1};
    size_t position = 0;
    cx_entry entry;

    cards = is_endless ? cards : FLINT_MIN(cards, cx_size(deck) - cards);
    cards = FLINT_MIN(cards, LARGEST_HAND);
    while (ways[cards] < 1e200 && cx_next_entry(&entry, &position, deck)) {
        for (int64_t sum = cards; !is_endless && sum > entry.copies; sum--)
            ways[sum] -= ways[sum - entry.copies - 1];
        for (int64_t sum = 1; sum <= cards; sum++)
            ways[sum] += ways[sum - 1];
    }
    return ways[cards];
}

void
cx_blame_hands(const cx_instruction *at, cx_ref deck, int64_t cards, bool is_endless,
               uint64_t followed, uint64_t first_step, const cx_solver *solver)
{
    uint64_t steps = solver->heap->ctx->steps - first_step;
    bool is_hopeless;
    message said;
    double hands;

    if (solver->m->blamed || followed < FEWEST_HANDS || steps < first_step - solver->first_step)
        return;
    hands = count_hands(deck, cards, is_endless);
    is_hopeless = hands / (double)followed * (double)steps > HOPELESS_STEPS;
    if (!open_message(&said, !is_hopeless, solver->m))
        return;
    fprintf(said.stream,
            "The draw at %s:%zu has about %.2g different hands of %" PRId64 " from %zu kinds, ",
            cx_shown_file(at->site), cx_place_line(at->site->place), hands, cards, cx_kinds(deck));
    if (is_hopeless)
        fputs("too many for any limit", said.stream);
    else
        fprintf(said.stream, "which would take about %.1g steps",
                hands / (double)followed * (double)steps);
    close_message(&said, true, solver->m);
}
