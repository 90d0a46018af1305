/* Writing out a worklist's round for a hand of one card, twice. One copy plays the cards as they
 * come, and the other is the function on which the machine tries whether rounds commute. */
#include "model/compiler/worklists.h"

#include <string.h>

/* The variables that follow the def's own. */
enum { CARD, OWED, KEPT, TERMS, EXTRA_VARIABLES };

typedef struct {
    const cx_worklist *worklist;
    const cx_definition *definition;
    cx_definition extended;
    const cx_node *pile;
    uint64_t sums;           /* the variables that rounds only add to */
    uint64_t inputs;         /* the others that a round reads */
    uint64_t fixed, results; /* those of them that it does not assign, and that are read later */
    size_t removals;
    bool keeps_hand, is_trial, is_unsuited;
    cx_node spare; /* stands in for what could not be allocated */
    cx_compiler *c;
} writer;

static cx_node *
copy_of(const cx_node *node, writer *w)
{
    cx_node *copy = cx_scratch(1, sizeof *copy, w->c);

    w->is_unsuited = w->is_unsuited || copy == NULL;
    copy = copy == NULL ? &w->spare : copy;
    *copy = *node;
    copy->next = NULL;
    copy->region = NULL;
    return copy;
}

static cx_node *
append(cx_node *parent, const cx_node *child, writer *w)
{
    cx_node *copy = child == NULL ? NULL : copy_of(child, w);

    if (copy != NULL && !w->is_unsuited) {
        cx_append_child(parent, copy);
        parent->random = parent->random || copy->random;
    }
    return parent;
}

/* Either child may be NULL. */
static cx_node *
make(cx_node_kind kind, char symbol, const cx_node *first, const cx_node *second, writer *w)
{
    const cx_node *loop = w->worklist->loop;
    cx_node bare = {kind, symbol, .variable = -1, .place = loop->place, loop->start, loop->end};

    return append(append(copy_of(&bare, w), first, w), second, w);
}

static cx_node *
literal(cx_ref value, writer *w)
{
    cx_node *node = make(CX_NODE_LITERAL, 0, NULL, NULL, w);

    node->value = value;
    return node;
}

static cx_node *
name(int variable, writer *w)
{
    cx_node *node = make(CX_NODE_NAME, 0, NULL, NULL, w);

    node->variable = variable;
    node->name = w->extended.variables[variable];
    return node;
}

static int
extra(int which, const writer *w)
{
    return (int)w->definition->variable_count + which;
}

static cx_node *
assignment(int variable, char symbol, const cx_node *value, writer *w)
{
    return make(CX_NODE_ASSIGN, symbol, name(variable, w), value, w);
}

static cx_node *
list(const cx_node *first, const cx_node *second, writer *w)
{
    return make(CX_NODE_LIST, 0, first, second, w);
}

static cx_node *
bag(const cx_node *item, writer *w)
{
    return make(CX_NODE_BAG, 0, item, NULL, w);
}

static cx_node *
block(const cx_node *first, const cx_node *second, writer *w)
{
    return make(CX_NODE_BLOCK, 0, first, second, w);
}

static cx_node *
list_variables(uint64_t variables, writer *w)
{
    cx_node *names = list(NULL, NULL, w);

    for (int variable = 0; variables >> variable != 0; variable++)
        if ((variables >> variable & 1) != 0)
            append(names, name(variable, w), w);
    return names;
}

static cx_node *
list_inputs(writer *w)
{
    cx_node *names = list_variables(w->fixed, w);

    for (const cx_node *each = list_variables(w->inputs & ~w->fixed, w)->first; each != NULL;
         each = each->next)
        append(names, each, w);
    return names;
}

/* The variable's name in an assignment that only adds to it, or to an item of it; or NULL. */
static const cx_node *
summand_in(const cx_node *node, int variable)
{
    if (node->kind != CX_NODE_ASSIGN || !cx_is_variable(node->first, variable))
        return NULL;
    return node->symbol == '+' || node->symbol == '-' ? node->first : cx_added_to(node);
}

static bool
only_adds_to(const cx_node *node, int variable, const cx_node *summand)
{
    const cx_node *own = summand_in(node, variable);

    for (const cx_node *child = own != NULL ? cx_second(node) : node->first; child != NULL;
         child = child->next)
        if (!only_adds_to(child, variable, own != NULL ? own : summand))
            return false;
    return node == summand || !cx_is_variable(node, variable);
}

/* The sum with 0 for one of its terms. That fails for bags, whose differences do not commute. */
static const cx_node *
without(const cx_node *summand, const cx_node *sum, writer *w)
{
    if (!cx_mentions(sum, summand->variable))
        return sum;
    if (sum == summand)
        return literal(cx_small(0), w);
    return make(sum->kind, sum->symbol, without(summand, sum->first, w),
                without(summand, sum->last, w), w);
}

static cx_node *
note_term(const cx_node *place, const cx_node *term, writer *w)
{
    return assignment(extra(TERMS, w), '+', list(list(place, term, w), NULL, w), w);
}

/* The trial notes what a statement would add, and where. */
static cx_node *
note_addition(const cx_node *node, writer *w)
{
    cx_node *place = list(literal(cx_small(node->first->variable), w), NULL, w);
    const cx_node *term = node->last;

    for (const cx_node *index = cx_second(node); index != node->last; index = index->next)
        append(place, index, w);
    if (node->symbol == '=' && term->symbol == '+' && term->first == cx_added_to(node))
        term = term->last;
    else if (node->symbol == '=')
        term = without(cx_added_to(node), term, w);
    else if (node->symbol == '-')
        term = make(CX_NODE_NEGATE, 0, term, NULL, w);
    return note_term(place, term, w);
}

static void
check_plain(const cx_node *node, writer *w)
{
    w->is_unsuited =
        w->is_unsuited || node->random || cx_mentions_any(node, w->worklist->selections);
}

/* The cards must come straight from the one pile, unseen. */
static void
owe(cx_node *statements, const cx_node *draw, size_t arguments, writer *w)
{
    const cx_node *pile = cx_special_of(draw) == CX_SPECIAL_DRAW ? cx_argument(draw, 0) : NULL;
    const cx_node *cards;

    if (pile == NULL || draw->count != arguments || pile->kind != CX_NODE_NAME ||
        pile->variable < 0 || (w->pile != NULL && w->pile->variable != pile->variable)) {
        w->is_unsuited = true;
        return;
    }
    w->pile = pile;
    check_plain(cards = arguments == 1 ? literal(cx_small(1), w) : cx_argument(draw, 1), w);
    append(statements,
           w->is_trial ? note_term(list(NULL, NULL, w), cards, w)
                       : assignment(extra(OWED, w), '+', cards, w),
           w);
}

static void
change_hand(cx_node *statements, char symbol, const cx_node *value, bool is_sure, writer *w)
{
    const cx_worklist *worklist = w->worklist;

    if (symbol == '=' && value->kind == CX_NODE_ARITHMETIC) {
        change_hand(statements, '=', value->first, is_sure, w);
        change_hand(statements, value->symbol, value->last, is_sure, w);
    } else if (symbol == '+' && value->kind == CX_NODE_BAG) {
        for (const cx_node *item = value->first; item != NULL; item = item->next)
            owe(statements, item, 1, w);
    } else if (symbol == '+') {
        owe(statements, value, 2, w);
    } else if (symbol == '-' && is_sure && value->kind == CX_NODE_BAG && value->count == 1 &&
               cx_is_variable(value->first, worklist->pick->first->variable)) {
        w->removals++;
    } else if (symbol != '=' || !cx_is_variable(value, worklist->hand)) {
        w->is_unsuited = true;
    }
}

/* Appends the statement, with draws owed in place of its changes to the hand. is_sure says that
 * every round runs it once, after the pick. */
static void
append_effect(cx_node *parent, const cx_node *node, bool is_sure, bool is_nested, writer *w)
{
    int target = node->kind == CX_NODE_ASSIGN ? node->first->variable : -1;
    bool is_loop = node->kind == CX_NODE_FOR || node->kind == CX_NODE_WHILE;
    cx_node *copy;

    if (target == w->worklist->hand && node->count == 2) {
        change_hand(parent, node->symbol, node->last, is_sure, w);
    } else if (is_loop || node->kind == CX_NODE_IF || node->kind == CX_NODE_BLOCK) {
        copy = make(node->kind, 0, NULL, NULL, w);
        for (const cx_node *child = node->first; child != NULL; child = child->next)
            append_effect(copy, child, false, is_nested || is_loop, w);
        append(parent, copy, w);
    } else {
        check_plain(node, w);
        w->is_unsuited = w->is_unsuited || node->kind == CX_NODE_RETURN ||
                         (node->kind == CX_NODE_BREAK && !is_nested) ||
                         (node->kind == CX_NODE_CONTINUE && !is_nested && w->removals == 0);
        append(parent,
               w->is_trial && target >= 0 && (w->sums >> target & 1) != 0 ? note_addition(node, w)
                                                                          : node,
               w);
    }
}

static cx_node *
select_cards(cx_node *statements, writer *w)
{
    for (size_t i = 0; i < w->worklist->selector_count; i++)
        append(statements, w->worklist->selectors[i], w);
    return statements;
}

/* A loop that makes a hand for each item of the collection, and runs a round if it is playable. */
static cx_node *
play_each(const cx_node *collection, const cx_node *hand, const cx_node *if_unplayable, writer *w)
{
    const cx_worklist *worklist = w->worklist;
    cx_node *round = block(NULL, NULL, w), *body;
    bool has_picked = false;

    w->removals = 0;
    for (size_t i = 0; i < worklist->effect_count; i++) {
        const cx_node *effect = worklist->effects[i];

        if (effect == worklist->pick)
            append(round, effect, w);
        else
            append_effect(round, effect, has_picked, false, w);
        w->is_unsuited = w->is_unsuited || (effect != worklist->pick && w->removals == 0 &&
                                            cx_assigns(effect, worklist->pick->first->variable));
        has_picked = has_picked || effect == worklist->pick;
    }
    w->is_unsuited = w->is_unsuited || w->removals != 1;
    body = select_cards(block(assignment(worklist->hand, '=', hand, w), NULL, w), w);
    append(body,
           append(make(CX_NODE_IF, 0,
                       worklist->plays_if_true ? worklist->test
                                               : make(CX_NODE_NOT, 0, worklist->test, NULL, w),
                       round, w),
                  block(if_unplayable, NULL, w), w),
           w);
    return make(CX_NODE_FOR, CX_IN_ANY_ORDER,
                make(CX_NODE_FOR_PART, 0, collection, name(extra(CARD, w), w), w), body, w);
}

static cx_node *
play_cards(const cx_node *cards, writer *w)
{
    const cx_node *keep = assignment(extra(KEPT, w), '+', name(w->worklist->hand, w), w);

    return play_each(cards, bag(name(extra(CARD, w), w), w), w->keeps_hand ? keep : NULL, w);
}

static cx_node *
write_plays(const cx_node *first_rounds, writer *w)
{
    int hand = w->worklist->hand, owed = extra(OWED, w), card = extra(CARD, w);
    cx_node *body = block(assignment(owed, '=', literal(cx_small(0), w), w),
                          assignment(extra(KEPT, w), '=', bag(NULL, w), w), w);
    cx_node *draw, *round;

    append(body, first_rounds, w);
    draw = make(CX_NODE_CALL, 0, w->pile, NULL, w);
    draw->builtin = cx_find_builtin(draw->name = "draw");
    draw->random = true;
    draw->place = w->pile->place;
    round =
        block(assignment(owed, '-', literal(cx_small(1), w), w), assignment(card, '=', draw, w), w);
    append(round, play_cards(list(name(card, w), NULL, w), w), w);
    append(body,
           make(CX_NODE_WHILE, 0,
                make(CX_NODE_COMPARE, CX_GREATER, name(owed, w), literal(cx_small(0), w), w), round,
                w),
           w);
    return append(body, assignment(hand, '=', name(extra(KEPT, w), w), w), w);
}

/* As CX_OP_COMMUTES describes it. TERMS first holds whether only the pick is wanted. */
static cx_node *
write_trial(writer *w)
{
    int hand = w->worklist->hand, terms = extra(TERMS, w);
    cx_node *pick = select_cards(block(NULL, NULL, w), w), *body;
    cx_node *result = list(list_inputs(w), name(terms, w), w);

    w->is_trial = true;
    append(pick, assignment(terms, '=', w->worklist->test, w), w);
    append(pick, make(CX_NODE_RETURN, 0, w->worklist->pick->last, NULL, w), w);
    body = block(make(CX_NODE_IF, 0, name(terms, w), pick, w),
                 assignment(terms, '=', list(NULL, NULL, w), w), w);
    append(body,
           play_each(list(name(hand, w), NULL, w), name(extra(CARD, w), w),
                     make(CX_NODE_RETURN, 0, literal(CX_FALSE, w), NULL, w), w),
           w);
    append(result, list_variables(w->results, w), w);
    return append(body, make(CX_NODE_RETURN, 0, result, NULL, w), w);
}

static bool
is_sum(int variable, const cx_worklist *worklist)
{
    for (size_t i = 0; i < worklist->effect_count; i++)
        if (!only_adds_to(worklist->effects[i], variable, NULL))
            return false;
    return cx_assigns(worklist->loop, variable);
}

static bool
is_read_later(int variable, const writer *w)
{
    const cx_node *loop = w->worklist->loop, *exit = w->worklist->exit;

    return cx_liveness_around(loop, loop, variable, w->definition).after ||
           (exit != NULL && cx_mentions(exit, variable));
}

/* Finds what each variable is to the rounds that this code plays. */
static void
sort_variables(const cx_node *rounds, writer *w)
{
    const cx_worklist *worklist = w->worklist;
    cx_live named = cx_free_variables(rounds, true, &w->extended, w->c);

    for (size_t i = 0; i < named.count; i++) {
        int variable = named.registers[i];
        uint64_t bit = UINT64_C(1) << variable;

        if (variable == worklist->hand || variable >= extra(CARD, w) ||
            !cx_liveness_around(worklist->loop, worklist->loop, variable, w->definition).before)
            continue;
        w->is_unsuited = w->is_unsuited || (worklist->selections & bit) != 0;
        *(is_sum(variable, worklist) ? &w->sums : &w->inputs) |= bit;
        if (!cx_assigns(worklist->loop, variable))
            w->fixed |= bit;
        else if (is_read_later(variable, w))
            w->results |= bit & w->inputs;
    }
}

static cx_function *
compile_trial(writer *w)
{
    cx_function *function;
    cx_compiler c;
    cx_scope scope;

    w->extended.body = write_trial(w);
    w->extended.body->is_rewritten = true;
    if (w->is_unsuited ||
        (function = cx_start_function(&c, w->worklist->loop, false, w->c->store)) == NULL)
        return NULL;
    if (cx_open_scope(&scope, &w->extended, &c)) {
        cx_variable(w->worklist->hand, &c);
        cx_variable(extra(TERMS, w), &c);
        for (const cx_node *input = list_inputs(w)->first; input != NULL; input = input->next)
            cx_variable(input->variable, &c);
        function->parameter_count = function->register_count;
        cx_compile_statement(w->extended.body, &c);
    }
    return cx_finish_function(&c);
}

static void
emit_trial(const cx_function *trial, int label, writer *w)
{
    cx_compiler *c = w->c;
    int reads[CX_MOST_WORKLIST_VARIABLES + 2] = {cx_variable(w->worklist->hand, c),
                                                 cx_variable(w->pile->variable, c)};
    int verdict = cx_new_registers(1, c);
    cx_instruction *instruction;
    size_t count = 2;

    for (const cx_node *input = list_inputs(w)->first; input != NULL; input = input->next)
        reads[count++] = cx_variable(input->variable, c);
    instruction = cx_emit_reading(CX_OP_COMMUTES, verdict, reads, count, c);
    instruction->function = trial;
    instruction->option = (uint8_t)list_variables(w->fixed, w)->count;
    cx_emit_jump(CX_OP_TEST, verdict, CX_NO_REGISTER, false, label, c);
}

/* The plays share the def's registers. Their body ends by reading what outlives them. */
static void
compile_plays(const cx_node *plays, writer *w)
{
    cx_compiler *c = w->c;
    cx_scope *outer = c->scope, scope = *outer;
    size_t bytes = w->definition->variable_count * sizeof(int);

    w->extended.body =
        block(plays, make(CX_NODE_RETURN, 0, list_variables(w->inputs | w->sums, w), NULL, w), w);
    w->extended.body->is_rewritten = true;
    scope.definition = &w->extended;
    if ((scope.registers = cx_scratch(w->extended.variable_count, sizeof(int), c)) == NULL)
        return;
    memcpy(scope.registers, outer->registers, bytes);
    c->scope = &scope;
    cx_compile_statement(plays, c);
    c->scope = outer;
    memcpy(outer->registers, scope.registers, bytes);
}

/* It lasts as long as the program, since code refers to its def. */
static writer *
open_writer(const cx_worklist *worklist, cx_compiler *c)
{
    const cx_definition *definition = c->scope->definition;
    size_t count = definition->variable_count;
    const char **names = cx_scratch(count + EXTRA_VARIABLES, sizeof *names, c);
    writer *w = cx_scratch(1, sizeof *w, c);

    if (names == NULL || w == NULL)
        return NULL;
    *w = (writer){worklist, definition, *definition, .c = c};
    memcpy(names, definition->variables, count * sizeof *names);
    names[count + CARD] = definition->variables[worklist->pick->first->variable];
    names[count + OWED] = "the draws owed";
    names[count + KEPT] = names[count + TERMS] = definition->variables[worklist->hand];
    w->extended.variables = names;
    w->extended.variable_count += EXTRA_VARIABLES;
    w->keeps_hand =
        is_read_later(worklist->hand, w) ||
        (worklist->exit != NULL && cx_mentions_any(worklist->exit, worklist->selections));
    return w;
}

void
cx_try_worklist(const cx_node *loop, cx_compiler *c)
{
    const cx_node *first_rounds, *plays;
    const cx_function *trial;
    cx_worklist worklist;
    writer *w;
    int label;

    if (!cx_may_save(CX_SAVING_WORKLISTS, c) ||
        !cx_match_worklist(&worklist, loop, c->scope->definition) ||
        (w = open_writer(&worklist, c)) == NULL)
        return;
    first_rounds = play_cards(name(worklist.hand, w), w);
    if (w->is_unsuited || w->pile == NULL || cx_assigns(loop, w->pile->variable))
        return;
    sort_variables(first_rounds, w);
    plays = write_plays(first_rounds, w);
    if ((trial = compile_trial(w)) == NULL) {
        c->status = w->is_unsuited ? c->status : cx_status_of(CX_NONE, &c->store->heap);
        return;
    }
    emit_trial(trial, label = cx_new_label(c), w);
    compile_plays(plays, w);
    cx_place_label(label, c);
}
