/* Counters as symbols. Each state names its symbols afresh, so a counter that steers nothing adds
 * no states, and an edge says what the new symbols are in terms of the old. */
#include "model/engine/solver.h"
#include "model/values/form.h"

enum { MOST_TRIES = 12 };
#define LARGEST_BOUND (INT64_C(1) << 40)

typedef struct {
    cx_ref *forms;
    size_t count, room;
    cx_heap *heap;
} symbol_list;

/* The value as base + direction * symbol, where the symbol is new. */
static cx_ref
introduce(symbol_list *list, cx_ref value, cx_ref base, int direction, uint32_t counter)
{
    cx_symbol symbol = {(uint32_t)list->count, counter, direction != 0};
    cx_ref sign = cx_small(direction < 0 ? -1 : 1);
    cx_ref meaning = base == cx_small(0) ? value : cx_subtract(value, base, list->heap);

    if (meaning != CX_NONE && direction < 0)
        meaning = cx_multiply(meaning, sign, list->heap);
    if (meaning == CX_NONE)
        return CX_NONE;
    /* A list that keeps gaining forms would never repeat. */
    if (list->count == list->room)
        return cx_request(CX_NEED_VALUE, cx_make_form(base, sign, symbol, list->heap), list->heap);
    list->forms[list->count++] = meaning;
    return cx_make_form(base, sign, symbol, list->heap);
}

/* A form outside a counter keeps what is known of its bound. */
static cx_ref
abstract_value(symbol_list *list, cx_ref value)
{
    size_t mark = cx_mark(list->heap);

    if ((cx_flags_of(value) & CX_SYMBOLIC) == 0)
        return value;
    if (cx_is_form(value)) {
        int direction = cx_form_direction(value);

        return introduce(list, value, direction == 0 ? cx_small(0) : cx_form_constant(value),
                         direction, cx_term_symbol(value, 0).counter);
    }
    for (size_t i = 0; i < cx_length(value); i++) {
        cx_ref item = abstract_value(list, cx_items(value)[i]);

        if (item == CX_NONE)
            return CX_NONE;
        cx_push(item, list->heap);
    }
    return cx_pop_list(mark, list->heap);
}

static cx_ref
abstract_counter(symbol_list *list, cx_ref value, const cx_counter *counter, uint32_t index)
{
    cx_ref bound = cx_small(counter->bound);
    int order;

    if (counter->mode == CX_FREE)
        return introduce(list, value, cx_small(0), 0, index);
    if (cx_is_form(value) && cx_form_direction(value) <= 0)
        return cx_request(CX_NEED_BOUND, value, list->heap);
    if (cx_compare(&order, cx_form_constant(value), bound, list->heap) != CX_OK)
        return CX_NONE;
    return order >= 0 ? introduce(list, value, bound, 1, index) : abstract_value(list, value);
}

static cx_ref
abstract_counts(symbol_list *list, cx_ref value, const cx_counter *counter, uint32_t index)
{
    size_t mark = cx_mark(list->heap);

    if (cx_is_number(value) || cx_is_form(value))
        return abstract_counter(list, value, counter, index);
    if (!cx_is_list(value))
        return value;
    for (size_t i = 0; i < cx_length(value); i++) {
        cx_ref item = abstract_counts(list, cx_items(value)[i], counter, index);

        if (item == CX_NONE)
            return CX_NONE;
        cx_push(item, list->heap);
    }
    return cx_pop_list(mark, list->heap);
}

cx_status
cx_abstract_state(cx_ref *map, cx_ref *key, const cx_live *live, cx_solver *solver)
{
    size_t room = solver->function->register_count;
    symbol_list list = {solver->key + room, 0, room, solver->heap};

    for (size_t i = 0; i < live->count; i++) {
        const cx_register *variable = solver->function->registers + live->registers[i];
        cx_counter *counter = solver->counters + live->registers[i];

        if (counter->mode != CX_IN_STATE &&
            (variable->holds_counts || cx_is_number(key[i]) || cx_is_form(key[i])))
            key[i] = abstract_counts(&list, key[i], counter, (uint32_t)live->registers[i]);
        else if ((cx_flags_of(key[i]) & CX_SYMBOLIC) != 0)
            key[i] = variable->counter && (variable->holds_counts || cx_is_form(key[i]))
                         ? cx_request_detail(key[i], solver->heap)
                         : abstract_value(&list, key[i]);
        if (key[i] == CX_NONE)
            return cx_status_of(CX_NONE, solver->heap);
        counter->is_used = counter->is_used || (cx_flags_of(key[i]) & CX_SYMBOLIC) != 0;
    }
    *map =
        list.count == 0 ? CX_UNSET : cx_intern(CX_KIND_LIST, list.forms, list.count, solver->heap);
    return cx_status_of(*map, solver->heap);
}

/* How much further this term's symbol must be for the term to outweigh the constant. */
static int64_t
shortfall(cx_ref form, size_t term)
{
    fmpq spare_constant, spare_coefficient;
    int64_t distance = LARGEST_BOUND;
    fmpq_t ratio;
    fmpz_t whole;

    fmpq_init(ratio);
    fmpz_init(whole);
    fmpq_div(ratio, cx_number_of(cx_form_constant(form), &spare_constant),
             cx_number_of(cx_term_coefficient(form, term), &spare_coefficient));
    fmpq_neg(ratio, ratio);
    fmpz_fdiv_q(whole, fmpq_numref(ratio), fmpq_denref(ratio));
    if (fmpz_cmp_si(whole, LARGEST_BOUND) < 0)
        distance = fmpz_sgn(whole) < 0 ? 0 : fmpz_get_si(whole) + 1;
    fmpq_clear(ratio);
    fmpz_clear(whole);
    return distance;
}

void
cx_refine_counters(cx_counter *counters, cx_heap *heap)
{
    cx_ref form = heap->subject;

    for (size_t i = 0; i < cx_term_count(form); i++) {
        cx_counter *counter = counters + cx_term_symbol(form, i).counter;
        int64_t distance = shortfall(form, i);

        if (counter->mode == CX_IN_STATE)
            continue;
        /* Doubling soon passes a threshold that varies. */
        counter->bound += FLINT_MAX(distance, counter->tries > 1 ? counter->bound : 0);
        counter->mode = heap->need == CX_NEED_VALUE || ++counter->tries > MOST_TRIES ||
                                counter->bound >= LARGEST_BOUND
                            ? CX_IN_STATE
                            : CX_BOUNDED;
    }
    heap->need = CX_NEED_NOTHING;
}
