/* Telling the user where the states came from. */
#include "model/explore/reduce/control.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { EXPLAINED_QUERIES = 5, SHOWN_LINES = 6 };

static int
compare_words(const void *a, const void *b)
{
    return (*(const cx_ref *)a > *(const cx_ref *)b) - (*(const cx_ref *)a < *(const cx_ref *)b);
}

size_t
cx_count_values(cx_ref *room, const cx_dict *states, size_t column, size_t stride)
{
    size_t count = 0, distinct = 0;

    for (size_t i = 0; i < states->count; i += stride)
        room[count++] = cx_row(states, i)[column];
    qsort(room, count, sizeof *room, compare_words);
    for (size_t i = 0; i < count; i++)
        distinct += i == 0 || room[i] != room[i - 1];
    return distinct;
}

static const cx_register *
register_at(size_t merge, size_t column, const cx_solver *solver)
{
    return solver->function->registers + solver->function->merges[merge]->live.registers[column];
}

cx_status
cx_open_census(cx_solver *solver)
{
    cx_explanation *notes = &solver->m->explanation;

    if (notes->stream == NULL || solver->m->queries > 1 || notes->queries >= EXPLAINED_QUERIES)
        return CX_OK;
    notes->deck_count = 0;
    notes->has_worklist = false;
    solver->census = cx_alloc(solver->function->merge_count, sizeof(cx_census), solver->heap->ctx);
    return solver->census == NULL ? CX_ELIMIT : CX_OK;
}

void
cx_reset_census(cx_solver *solver)
{
    solver->states = 0;
    for (size_t i = 0; solver->census != NULL && i < solver->function->merge_count; i++) {
        free(solver->census[i].values);
        solver->census[i] = (cx_census){0};
    }
}

void
cx_close_census(cx_solver *solver)
{
    cx_reset_census(solver);
    cx_free(solver->census, solver->heap->ctx);
    solver->census = NULL;
}

cx_status
cx_take_census(size_t merge, const cx_dict *states, cx_solver *solver)
{
    cx_census *census = solver->census + merge;
    cx_ctx *ctx = solver->heap->ctx;
    cx_ref *room;

    census->states += states->count;
    /* This is not charged, since it also explains a refusal for lack of memory. */
    if ((census->values == NULL &&
         (census->values = calloc(states->width + 1, sizeof(size_t))) == NULL) ||
        (room = calloc(states->count + 1, sizeof *room)) == NULL)
        return cx_fail(ctx, CX_ELIMIT, "out of memory");
    for (size_t column = 0; column < states->width; column++) {
        size_t values = cx_count_values(room, states, column, 1);

        census->values[column] = FLINT_MAX(census->values[column], values);
    }
    free(room);
    return CX_OK;
}

static void
explain_cards(FILE *stream, const cx_solver *solver)
{
    const cx_explanation *notes = &solver->m->explanation;

    for (size_t i = 0; i < notes->deck_count; i++) {
        fprintf(stream, "  pile: %" PRId64 " cards in %zu class%s", notes->decks[i].cards,
                notes->decks[i].classes, notes->decks[i].classes == 1 ? "" : "es");
        if (notes->decks[i].has_names)
            fputs(", of which some play the same part", stream);
        if (notes->decks[i].has_groups)
            fputs(", joined where they act alike", stream);
        fputc('\n', stream);
    }
    if (notes->deck_count > 0 && solver->m->reasons != NULL && solver->m->reasons->count > 0) {
        fputs("  classes: ", stream);
        cx_write_reasons(stream, solver->m->reasons);
        fputc('\n', stream);
    }
}

static void
explain_counters(FILE *stream, const cx_solver *solver)
{
    for (size_t i = 0; solver->counters != NULL && i < solver->function->register_count; i++) {
        const cx_register *counter = solver->function->registers + i;

        if (solver->counters[i].mode == CX_IN_STATE || !solver->counters[i].is_used)
            continue;
        fprintf(stream, "  counter: %s%s (line %zu) stays out of the state",
                solver->counters[i].is_length ? "the length of " : "",
                counter->name ? counter->name : "a sum", cx_place_line(counter->node->place));
        if (solver->counters[i].mode == CX_BOUNDED)
            fprintf(stream, " from %" PRId64 " on", solver->counters[i].bound);
        if (solver->counters[i].period > 1)
            fprintf(stream, ", but for its remainder by %" PRId64, solver->counters[i].period);
        fputc('\n', stream);
    }
}

static void
explain_merge(FILE *stream, size_t merge, const cx_solver *solver)
{
    const cx_node *node = solver->function->merges[merge]->instruction->node;
    const cx_census *census = solver->census + merge;
    const char *separator = ", from ";

    fprintf(stream, "  %s:%zu: %" PRIu64 " states", cx_shown_file(node), cx_place_line(node->place),
            census->states);
    for (size_t column = 0; column < cx_state_width(solver->function, merge); column++) {
        const cx_register *variable = register_at(merge, column, solver);

        if (census->values[column] <= 1)
            continue;
        if (variable->name != NULL)
            fprintf(stream, "%s%s", separator, variable->name);
        else
            fprintf(stream, "%s%s of line %zu", separator,
                    variable->role ? variable->role : "a value",
                    cx_place_line(variable->node->place));
        fprintf(stream, " (%zu values)", census->values[column]);
        separator = ", ";
    }
    fputc('\n', stream);
}

/* Names the query and its piles, unless it is one of many. */
static bool
start_explanation(const cx_solver *solver)
{
    cx_explanation *notes = &solver->m->explanation;
    const cx_node *node = solver->function->node;
    const char *text = node->place.source->text + node->start;
    size_t length = FLINT_MIN(node->end - node->start, strcspn(text, "\r\n"));

    if (solver->census == NULL) {
        notes->other_queries++;
        notes->other_states += solver->states;
        return false;
    }
    notes->queries++;
    fprintf(notes->stream, "%.*s\n", (int)length, text);
    explain_cards(notes->stream, solver);
    return true;
}

void
cx_explain_diagrams(const cx_symbolic_task *task, const cx_solver *solver)
{
    if (start_explanation(solver))
        fprintf(solver->m->explanation.stream,
                "  nodes: %" PRIu64 ", in decision diagrams over %" PRIu64 " hand%s\n", task->nodes,
                task->hands, task->hands == 1 ? "" : "s");
}

void
cx_explain(const char *method, const cx_solver *solver)
{
    cx_explanation *notes = &solver->m->explanation;

    if (!start_explanation(solver))
        return;
    fprintf(notes->stream, "  states: %" PRIu64 ", %s\n", solver->states, method);
    if (solver->control != NULL && solver->control->stage == CX_READY)
        fprintf(notes->stream, "  cards that can no longer change the outcome count as one kind\n");
    if (notes->has_worklist)
        fprintf(notes->stream,
                "  cards are played as they are drawn, since any order gives the same\n");
    explain_counters(notes->stream, solver);
    for (size_t shown = 0; shown < SHOWN_LINES; shown++) {
        size_t largest = 0;

        for (size_t i = 0; i < solver->function->merge_count; i++)
            largest = solver->census[i].states > solver->census[largest].states ? i : largest;
        if (solver->census[largest].states <= 1)
            break;
        explain_merge(notes->stream, largest, solver);
        solver->census[largest].states = 0;
    }
}
