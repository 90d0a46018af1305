#include "tests/model/oracle.h"

#include "model/values/bag.h"
#include "tests/support/suite.h"

#include <stdlib.h>

enum { VARIABLES = 96, PILES = 64, CHOICES = 256, OUTCOMES = 2048, ARGUMENTS = 16 };

/* Check's own assertions make a system call each time they pass. */
#define require(condition) ((condition) ? (void)0 : abort())

typedef enum { RUNNING, BROKE, CONTINUED, RETURNED, DROPPED, FAILED } flow;

/* One path. Its choices are replayed, then advanced like an odometer. */
typedef struct {
    cx_heap *heap;
    size_t *paths_left;
    cx_ref piles[PILES];
    size_t pile_count;
    size_t chosen[CHOICES], options[CHOICES], depth, known;
    fmpq probability;
    flow flow;
    cx_ref returned;
} path;

typedef struct {
    cx_ref outcomes[OUTCOMES];
    fmpq masses[OUTCOMES];
    size_t count;
} law;

static cx_ref evaluate(const cx_node *node, cx_ref *variables, path *p);
static void execute(const cx_node *node, cx_ref *variables, path *p);

static cx_ref
checked(cx_ref value, path *p)
{
    if (value == CX_NONE && p->flow != DROPPED)
        p->flow = FAILED;
    return p->flow >= DROPPED ? CX_NONE : value;
}

static size_t
choose(size_t options, path *p)
{
    /* A path that may have no end counts as too many. */
    if (p->depth == CHOICES) {
        *p->paths_left = 0;
        p->flow = FAILED;
        return 0;
    }
    if (p->depth == p->known)
        p->chosen[p->known++] = 0;
    p->options[p->depth] = options;
    return p->chosen[p->depth++];
}

static cx_ref
pick(cx_ref items, path *p)
{
    cx_entry entry, picked = {0};
    size_t options = 0, position = 0, index;
    fmpq_t share;

    while (cx_next_entry(&entry, &position, items))
        options++;
    if (options == 0)
        return checked(CX_NONE, p);
    index = choose(options, p);
    position = 0;
    for (size_t i = 0; i <= index; i++)
        cx_next_entry(&picked, &position, items);
    fmpq_init(share);
    fmpq_set_si(share, picked.copies, (ulong)cx_size(items));
    fmpq_mul(&p->probability, &p->probability, share);
    fmpq_clear(share);
    return picked.item;
}

static cx_ref
bag_of(cx_ref item, const path *p)
{
    return item == CX_NONE ? CX_NONE : cx_make_bag(&(cx_entry){item, 1}, 1, p->heap);
}

static cx_ref
draw_one(cx_ref pile, path *p)
{
    cx_ref item = pick(cx_is_shuffled(pile) ? p->piles[pile >> 8] : cx_items(pile)[0], p);

    if (item != CX_NONE && cx_is_shuffled(pile))
        p->piles[pile >> 8] = cx_subtract(p->piles[pile >> 8], bag_of(item, p), p->heap);
    return item;
}

static cx_ref
draw_hand(cx_ref pile, cx_ref size, path *p)
{
    cx_ref hand = cx_is_small(size) && cx_sign(size) >= 0 ? cx_make_bag(NULL, 0, p->heap) : CX_NONE;

    for (int64_t i = 0; hand != CX_NONE && i < cx_small_value(size); i++) {
        cx_ref item = draw_one(pile, p);

        hand = item == CX_NONE ? CX_NONE : cx_add(hand, bag_of(item, p), p->heap);
    }
    return hand;
}

static cx_ref
flip(cx_ref chance, path *p)
{
    cx_ref against = cx_subtract(cx_small(1), chance, p->heap);
    fmpq spare;
    bool truth;

    if (against == CX_NONE || cx_sign(chance) < 0 || cx_sign(against) < 0)
        return CX_NONE;
    if (cx_sign(chance) == 0 || cx_sign(against) == 0)
        return cx_boolean(cx_sign(against) == 0);
    truth = choose(2, p) == 1;
    fmpq_mul(&p->probability, &p->probability, cx_number_of(truth ? chance : against, &spare));
    return cx_boolean(truth);
}

static bool
record(law *l, cx_ref outcome, const path *p)
{
    size_t index = 0;
    int order = 1;

    for (; index < l->count; index++)
        if (cx_compare(&order, outcome, l->outcomes[index], p->heap) != CX_OK || order <= 0)
            break;
    if (index < l->count && order > 0)
        return false;
    if (index == l->count || order < 0) {
        require(l->count < OUTCOMES);
        memmove(l->outcomes + index + 1, l->outcomes + index, (l->count - index) * sizeof outcome);
        memmove(l->masses + index + 1, l->masses + index, (l->count++ - index) * sizeof(fmpq));
        l->outcomes[index] = outcome;
        fmpq_init(l->masses + index);
    }
    fmpq_add(l->masses + index, l->masses + index, &p->probability);
    return true;
}

static void
free_law(law *l)
{
    for (size_t i = 0; l != NULL && i < l->count; i++)
        fmpq_clear(l->masses + i);
    cx_free(l, NULL);
}

/* Follows every path of the expression from a private copy of the piles. NULL means failure. */
static law *
enumerate(const cx_node *node, cx_ref *variables, const path *outer)
{
    law *l = cx_alloc(1, sizeof *l, outer->heap->ctx);
    path p = {.heap = outer->heap, .paths_left = outer->paths_left, .probability = {0, 1}};
    bool sound = true;
    fmpq_t total;

    require(l != NULL);
    cx_release(sizeof *l, outer->heap->ctx);
    fmpq_init(total);
    do {
        cx_ref outcome;

        memcpy(p.piles, outer->piles, sizeof p.piles);
        p.pile_count = outer->pile_count;
        p.depth = 0;
        p.flow = RUNNING;
        fmpq_one(&p.probability);
        outcome = evaluate(node, variables, &p);
        sound =
            *p.paths_left > 0 && p.flow != FAILED && (p.flow == DROPPED || record(l, outcome, &p));
        *p.paths_left -= *p.paths_left > 0;
        while (p.known > 0 && ++p.chosen[p.known - 1] == p.options[p.known - 1])
            p.known--;
    } while (sound && p.known > 0);
    for (size_t i = 0; i < l->count; i++)
        fmpq_add(total, total, l->masses + i);
    for (size_t i = 0; i < l->count; i++)
        fmpq_div(l->masses + i, l->masses + i, total);
    fmpq_clear(total);
    fmpq_clear(&p.probability);
    if (sound && l->count > 0)
        return l;
    free_law(l);
    return NULL;
}

static cx_ref
moment(const law *l, int64_t power, cx_heap *heap)
{
    cx_ref sum = cx_small(0);

    for (size_t i = 0; i < l->count; i++) {
        cx_ref value =
            cx_is_boolean(l->outcomes[i]) ? cx_small(l->outcomes[i] == CX_TRUE) : l->outcomes[i];

        value = cx_multiply(cx_power(value, cx_small(power), heap),
                            cx_make_number(l->masses + i, heap), heap);
        sum = cx_add(sum, value, heap);
    }
    return sum;
}

static cx_ref
query(const cx_node *node, cx_ref *variables, path *p)
{
    cx_ref level = node->count == 2 ? evaluate(node->last, variables, p) : CX_UNSET,
           result = CX_NONE;
    law *l = level == CX_NONE ? NULL : enumerate(node->first, variables, p);

    if (l != NULL && cx_special_of(node) == CX_SPECIAL_QUANTILE) {
        for (size_t i = 0; i < l->count && cx_sign(level) > 0; i++) {
            level = cx_subtract(level, cx_make_number(l->masses + i, p->heap), p->heap);
            result = l->outcomes[i];
        }
    } else if (l != NULL) {
        result = moment(l, 1, p->heap);
        if (cx_special_of(node) == CX_SPECIAL_VAR)
            result =
                cx_subtract(moment(l, 2, p->heap), cx_multiply(result, result, p->heap), p->heap);
    }
    free_law(l);
    return result;
}

static cx_ref
call_def(const cx_definition *definition, const cx_ref *arguments, path *p)
{
    cx_ref variables[VARIABLES] = {CX_NONE};

    require(definition->variable_count <= VARIABLES);
    if (!definition->is_def)
        return evaluate(definition->body, variables, p);
    for (size_t i = 0; arguments != NULL && i < definition->parameter_count; i++)
        variables[i] = arguments[i];
    execute(definition->body, variables, p);
    if (p->flow != RETURNED)
        return CX_UNSET;
    p->flow = RUNNING;
    return p->returned;
}

static cx_ref
call_builtin(const cx_node *node, cx_ref *arguments, size_t count, path *p)
{
    cx_call call = {node->builtin, arguments, count, node->place, 0, p->heap, p->heap->ctx};
    cx_ref first = arguments[0], hand;

    switch (node->builtin->special) {
    case CX_SPECIAL_SHUFFLED:
        require(p->pile_count < PILES);
        p->piles[p->pile_count] = cx_to_bag(first, p->heap);
        return cx_slot(p->pile_count++);
    case CX_SPECIAL_ENDLESS:
        hand = cx_to_bag(first, p->heap);
        return cx_intern(CX_KIND_ENDLESS, &hand, 1, p->heap);
    case CX_SPECIAL_PUT_BACK:
        if (cx_is_shuffled(first))
            p->piles[first >> 8] = cx_add(p->piles[first >> 8], arguments[1], p->heap);
        return CX_UNSET;
    case CX_SPECIAL_DRAW:
        return node->count == 1 ? draw_one(first, p) : draw_hand(first, arguments[1], p);
    case CX_SPECIAL_DEAL:
        hand = draw_hand(first, arguments[1], p);
        return hand == CX_NONE ? CX_NONE : cx_list_entries(hand, p->heap);
    case CX_SPECIAL_UNIFORM:
        return pick(first, p);
    case CX_SPECIAL_CHANCE:
        return flip(first, p);
    case CX_SPECIAL_CARD:
        return cx_make_card(arguments, node->count, p->heap);
    default:
        return cx_is_shuffled(first) ? cx_small(cx_size(p->piles[first >> 8]))
                                     : node->builtin->function(&call);
    }
}

static cx_ref
call(const cx_node *node, cx_ref *variables, path *p)
{
    cx_ref arguments[ARGUMENTS] = {CX_NONE};
    cx_parameter parameter;
    size_t count = 0;

    if (cx_is_query(node))
        return query(node, variables, p);
    for (const cx_node *argument = node->first; argument != NULL; argument = argument->next) {
        if (cx_special_of(node) == CX_SPECIAL_CARD)
            arguments[count++] = cx_make_string(argument->label, p->heap);
        if ((arguments[count++] = evaluate(argument, variables, p)) == CX_NONE)
            return CX_NONE;
    }
    if (node->builtin == NULL)
        return call_def(node->definition, arguments, p);
    while (cx_builtin_parameter(&parameter, node->builtin, count))
        arguments[count++] = CX_UNSET;
    return call_builtin(node, arguments, count, p);
}

static void
bind(const cx_node *names, cx_ref item, cx_ref *variables)
{
    size_t index = 0;

    for (const cx_node *name = names; name != NULL; name = name->next)
        variables[name->variable] = names->next == NULL ? item : cx_items(item)[index++];
}

static cx_ref
loop_items(const cx_node *part, cx_ref *variables, path *p)
{
    cx_ref items = evaluate(part->first, variables, p);

    return items == CX_NONE ? CX_NONE : cx_to_list(items, p->heap);
}

/* The list of the items that the parts from this one on give. */
static cx_ref
comprehend(const cx_node *part, cx_ref *variables, path *p)
{
    cx_ref result = cx_make_list(NULL, 0, p->heap), value;

    if (part->kind == CX_NODE_IF_PART) {
        value = evaluate(part->first, variables, p);
        return value == CX_TRUE ? comprehend(part->next, variables, p) : checked(result, p);
    }
    if (part->kind == CX_NODE_PAIR) {
        cx_entry entry = {evaluate(part->first, variables, p), 0};

        if (entry.item == CX_NONE || (value = evaluate(part->last, variables, p)) == CX_NONE)
            return CX_NONE;
        /* The random programs give an endless pile weights in sixths, none of them whole. */
        value = cx_is_integer(value) ? value : cx_multiply(value, cx_small(6), p->heap);
        entry.copies = cx_small_value(value);
        return cx_to_list(cx_make_bag(&entry, entry.copies > 0, p->heap), p->heap);
    }
    if (part->kind != CX_NODE_FOR_PART) {
        value = evaluate(part, variables, p);
        return cx_make_list(&value, 1, p->heap);
    }
    value = loop_items(part, variables, p);
    for (size_t i = 0; value != CX_NONE && result != CX_NONE && i < cx_length(value); i++) {
        cx_ref more;

        bind(cx_second(part), cx_items(value)[i], variables);
        more = comprehend(part->next, variables, p);
        result = more == CX_NONE ? CX_NONE : cx_add(result, more, p->heap);
    }
    return checked(result, p);
}

static cx_ref
collect(const cx_node *node, cx_ref *variables, path *p)
{
    cx_ref list = cx_make_list(NULL, 0, p->heap);

    for (const cx_node *part = node->first; part != NULL;
         part = node->kind == CX_NODE_COMPREHENSION ? NULL : part->next) {
        cx_ref more = comprehend(part, variables, p);

        if (more == CX_NONE)
            return CX_NONE;
        list = cx_add(list, more, p->heap);
    }
    return node->kind == CX_NODE_BAG || node->symbol == '{' ? cx_to_bag(list, p->heap) : list;
}

static cx_ref
arithmetic(char symbol, cx_ref a, cx_ref b, cx_heap *heap)
{
    static cx_ref (*const operators[])(cx_ref, cx_ref, cx_heap *) = {
        cx_add, cx_subtract, cx_multiply, cx_divide, cx_floor_divide, cx_modulo, cx_power};
    static const char symbols[] = "+-*/\\%^";

    return operators[strchr(symbols, symbol) - symbols](a, b, heap);
}

static cx_ref
combine(const cx_node *node, cx_ref a, cx_ref b, cx_heap *heap)
{
    size_t mark = cx_mark(heap);
    int order = 0;

    switch (node->kind) {
    case CX_NODE_INDEX:
        b = cx_sign(b) < 0 ? cx_add(b, cx_small(cx_size(a)), heap) : b;
        return b >> 1 < cx_length(a) ? cx_items(a)[b >> 1] : CX_NONE;
    case CX_NODE_RANGE:
        for (int64_t i = cx_small_value(a); i <= cx_small_value(b); i++)
            cx_push(cx_small(i), heap);
        return cx_pop_list(mark, heap);
    case CX_NODE_IN:
        return cx_boolean(cx_count(b, a, heap) != cx_small(0));
    case CX_NODE_COMPARE:
        return cx_compare(&order, a, b, heap) == CX_OK
                   ? cx_boolean((node->symbol & 1 << (order + 1)) != 0)
                   : CX_NONE;
    default:
        return arithmetic(node->symbol, a, b, heap);
    }
}

static cx_ref
evaluate_operator(const cx_node *node, cx_ref *variables, path *p)
{
    cx_ref a = evaluate(node->first, variables, p), b;

    if (a == CX_NONE)
        return CX_NONE;
    switch (node->kind) {
    case CX_NODE_FIELD:
        return cx_field(a, node->value, p->heap);
    case CX_NODE_NEGATE:
        return cx_subtract(cx_small(0), a, p->heap);
    case CX_NODE_NOT:
        return cx_boolean(a == CX_FALSE);
    case CX_NODE_AND:
    case CX_NODE_OR:
        return a == cx_boolean(node->kind == CX_NODE_OR) ? a : evaluate(node->last, variables, p);
    case CX_NODE_CONDITIONAL:
        return evaluate(a == CX_TRUE ? cx_second(node) : node->last, variables, p);
    default:
        b = evaluate(node->last, variables, p);
        return b == CX_NONE ? CX_NONE : combine(node, a, b, p->heap);
    }
}

static cx_ref
evaluate(const cx_node *node, cx_ref *variables, path *p)
{
    cx_ref value;

    if (node->kind == CX_NODE_LITERAL)
        value = node->value;
    else if (node->kind == CX_NODE_NAME)
        value =
            node->variable >= 0 ? variables[node->variable] : call_def(node->definition, NULL, p);
    else if (node->kind == CX_NODE_CALL)
        value = call(node, variables, p);
    else if (node->kind <= CX_NODE_COMPREHENSION)
        value = collect(node, variables, p);
    else
        value = evaluate_operator(node, variables, p);
    return checked(value, p);
}

/* Whether a loop carries on after this round. */
static bool
run_round(const cx_node *block, cx_ref *variables, path *p)
{
    flow ending;

    execute(block, variables, p);
    ending = p->flow;
    if (ending == BROKE || ending == CONTINUED)
        p->flow = RUNNING;
    return ending == RUNNING || ending == CONTINUED;
}

static void
execute(const cx_node *node, cx_ref *variables, path *p)
{
    cx_ref value;

    switch (node->kind) {
    case CX_NODE_BLOCK:
        for (node = node->first; node != NULL && p->flow == RUNNING; node = node->next)
            execute(node, variables, p);
        break;
    case CX_NODE_ASSIGN:
        require(node->count == 2);
        if ((value = evaluate(node->last, variables, p)) != CX_NONE && node->symbol != '=')
            value = checked(
                arithmetic(node->symbol, variables[node->first->variable], value, p->heap), p);
        variables[node->first->variable] = value;
        break;
    case CX_NODE_IF:
        value = evaluate(node->first, variables, p);
        if (value == CX_TRUE || (value == CX_FALSE && node->count == 3))
            execute(value == CX_TRUE ? cx_second(node) : node->last, variables, p);
        break;
    case CX_NODE_WHILE:
        while (evaluate(node->first, variables, p) == CX_TRUE &&
               run_round(node->last, variables, p))
            continue;
        break;
    case CX_NODE_FOR:
        value = loop_items(node->first, variables, p);
        for (size_t i = 0; value != CX_NONE && i < cx_length(value); i++) {
            bind(cx_second(node->first), cx_items(value)[i], variables);
            if (!run_round(node->last, variables, p))
                break;
        }
        break;
    case CX_NODE_BREAK:
    case CX_NODE_CONTINUE:
        p->flow = node->kind == CX_NODE_BREAK ? BROKE : CONTINUED;
        break;
    case CX_NODE_RETURN:
        if ((p->returned = evaluate(node->first, variables, p)) != CX_NONE)
            p->flow = RETURNED;
        break;
    case CX_NODE_OBSERVE:
        if (evaluate(node->first, variables, p) == CX_FALSE)
            p->flow = DROPPED;
        break;
    default:
        evaluate(node, variables, p);
    }
}

oracle_verdict
oracle_distribution(cx_value **res, cx_program *program, const char *expression, size_t most_paths,
                    cx_ctx *ctx)
{
    path start = {.heap = &program->machine.store.heap, .paths_left = &most_paths};
    cx_ref variables[VARIABLES] = {CX_NONE};
    const cx_expression *compiled;
    law *l;

    assert_ok(cx_compile_expression(&compiled, program, "oracle", expression, NULL, 0, ctx));
    cx_program_enter(program, ctx);
    ctx->status = CX_OK;
    if ((l = enumerate(compiled->definition->body, variables, &start)) != NULL) {
        *res = cx_value_new(CX_DISTRIBUTION, l->count, ctx);
        for (size_t i = 0; i < l->count; i++) {
            (*res)->items[i] = cx_export(l->outcomes[i], start.heap);
            fmpq_set((*res)->weights + i, l->masses + i);
        }
    }
    cx_program_leave(CX_OK, program);
    if (l == NULL)
        return most_paths == 0 || ctx->status == CX_ELIMIT ? ORACLE_TOO_MANY_PATHS : ORACLE_FAILED;
    free_law(l);
    return ORACLE_SOLVED;
}
