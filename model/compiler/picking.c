/* Finding the hand, the test and the pick of a worklist, by how each expression depends on the
 * hand. A selection takes each card by itself, in the same way in every round. */
#include "model/compiler/worklists.h"

enum { DEEPEST_CALL = 4 };

typedef enum { OTHER, SELECTION, SIZE, HAS_CARDS, HAS_NONE, PICK } role;

typedef struct {
    uint64_t selections;
    uint64_t changing; /* those, and all that the loop assigns */
    unsigned depth;
} scope;

static uint64_t
bit_of(int variable)
{
    return UINT64_C(1) << variable;
}

static bool
is_invariant(const cx_node *node, const scope *s)
{
    return !cx_mentions_any(node, s->changing);
}

static bool
is_integer(const cx_node *node, int64_t value)
{
    if (node->kind == CX_NODE_NEGATE)
        return is_integer(node->first, -value);
    return node->kind == CX_NODE_LITERAL && node->value == cx_small(value);
}

static role role_of(const cx_node *node, const scope *s);

static bool
assigns_role(const cx_node *statement, role wanted, const scope *s)
{
    return statement->kind == CX_NODE_ASSIGN && statement->symbol == '=' && statement->count == 2 &&
           role_of(statement->last, s) == wanted;
}

static role
role_of_def(const cx_node *call, const scope *s)
{
    const cx_node *statement = call->definition->body->first;
    scope callee = {.depth = s->depth + 1};

    if (s->depth == DEEPEST_CALL || call->definition->variable_count > CX_MOST_WORKLIST_VARIABLES)
        return OTHER;
    for (const cx_node *argument = call->first; argument != NULL; argument = argument->next) {
        if (role_of(argument, s) == SELECTION)
            callee.changing = callee.selections |= bit_of((int)argument->position);
        else if (!is_invariant(argument, s))
            return OTHER;
    }
    for (; statement != NULL && assigns_role(statement, SELECTION, &callee);
         statement = statement->next)
        callee.changing = callee.selections |= bit_of(statement->first->variable);
    return statement != NULL && statement->kind == CX_NODE_RETURN
               ? role_of(statement->first, &callee)
               : OTHER;
}

static role
role_of_builtin(const cx_node *call, const scope *s)
{
    static const struct {
        const char *name;
        role result;
    } builtins[] = {{"bag", SELECTION}, {"sorted", SELECTION}, {"reversed", SELECTION},
                    {"len", SIZE},      {"any", HAS_CARDS},    {"all", HAS_NONE},
                    {"min", PICK},      {"max", PICK}};

    if (cx_calls_builtin(call, "sum") && call->first->kind == CX_NODE_COMPREHENSION &&
        is_integer(call->first->last, 1) && role_of(call->first, s) == SELECTION)
        return SIZE;
    for (size_t i = 0; i < CX_COUNT(builtins) && call->count == 1; i++)
        if (cx_calls_builtin(call, builtins[i].name) && role_of(call->first, s) == SELECTION)
            return builtins[i].result;
    return OTHER;
}

static role
opposite(role test)
{
    return test == HAS_CARDS ? HAS_NONE : test == HAS_NONE ? HAS_CARDS : OTHER;
}

/* below is the relation that holds when the subject is less than the limit. */
static role
role_of_comparison(const cx_node *subject, const cx_node *limit, unsigned relations, unsigned below,
                   const scope *s)
{
    unsigned above = below ^ (CX_LESS | CX_GREATER);
    role own = role_of(subject, s);
    bool is_empty =
        (limit->kind == CX_NODE_BAG || limit->kind == CX_NODE_LIST) && limit->count == 0;

    if ((own == SELECTION && is_empty) || (own == SIZE && is_integer(limit, 0))) {
        relations &= above | CX_EQUAL;
        return relations == above ? HAS_CARDS : relations == CX_EQUAL ? HAS_NONE : OTHER;
    }
    if (own != SIZE || !is_integer(limit, 1))
        return OTHER;
    return relations == (above | CX_EQUAL) ? HAS_CARDS : relations == below ? HAS_NONE : OTHER;
}

static role
role_of(const cx_node *node, const scope *s)
{
    role found;

    if (node->random)
        return OTHER;
    switch (node->kind) {
    case CX_NODE_NAME:
        return cx_mentions_any(node, s->selections) ? SELECTION : OTHER;
    case CX_NODE_CALL:
        return node->definition != NULL ? role_of_def(node, s) : role_of_builtin(node, s);
    case CX_NODE_COMPREHENSION:
        for (const cx_node *part = cx_second(node); part != NULL; part = part->next)
            if (part->kind == CX_NODE_FOR_PART || part->kind == CX_NODE_PAIR ||
                !is_invariant(part, s))
                return OTHER;
        return role_of(node->first->first, s) == SELECTION ? SELECTION : OTHER;
    case CX_NODE_NOT:
        return opposite(role_of(node->first, s));
    case CX_NODE_COMPARE:
        found = role_of_comparison(node->first, node->last, (unsigned)node->symbol, CX_LESS, s);
        return found != OTHER ? found
                              : role_of_comparison(node->last, node->first, (unsigned)node->symbol,
                                                   CX_GREATER, s);
    case CX_NODE_INDEX:
        found = role_of(node->first, s);
        return (found == SELECTION && (is_integer(node->last, 0) || is_integer(node->last, -1))) ||
                       (found == PICK && is_invariant(node->last, s))
                   ? PICK
                   : OTHER;
    default:
        return OTHER;
    }
}

static bool match_statements(cx_worklist *w, const cx_node *statement, scope *s);

/* An if statement of which one block leaves when no card is playable. */
static bool
match_exit(cx_worklist *w, const cx_node *statement, scope *s)
{
    role test = statement->kind == CX_NODE_IF ? role_of(statement->first, s) : OTHER;
    const cx_node *round;

    if (opposite(test) == OTHER)
        return false;
    w->test = statement->first;
    w->plays_if_true = test == HAS_CARDS;
    w->exit = w->plays_if_true ? cx_second(statement)->next : cx_second(statement);
    round = w->plays_if_true ? cx_second(statement) : w->exit->next;
    return w->exit != NULL && w->exit->kind == CX_NODE_BLOCK && cx_always_leaves(w->exit->first) &&
           (round == NULL ||
            match_statements(w, round->kind == CX_NODE_BLOCK ? round->first : round, s));
}

/* Selectors assign their variables once, from the hand as the round found it. So they may run
 * first. */
static bool
match_statements(cx_worklist *w, const cx_node *statement, scope *s)
{
    for (; statement != NULL; statement = statement->next) {
        if (w->selector_count + w->effect_count == CX_LONGEST_ROUND)
            return false;
        if (w->pick == NULL && assigns_role(statement, SELECTION, s)) {
            if (cx_mentions_any(statement->first, s->selections))
                return false;
            s->selections |= bit_of(statement->first->variable);
            w->selectors[w->selector_count++] = statement;
        } else if (w->test == NULL) {
            if (!match_exit(w, statement, s))
                return false;
        } else {
            if (w->pick == NULL && assigns_role(statement, PICK, s))
                w->pick = statement;
            w->effects[w->effect_count++] = statement;
        }
    }
    return true;
}

static bool
match_hand(cx_worklist *w, scope s)
{
    const cx_node *condition = w->loop->first;
    role test = role_of(condition, &s);

    if (test == HAS_CARDS) {
        w->test = condition;
        w->plays_if_true = true;
    } else if (condition->kind != CX_NODE_LITERAL || condition->value != CX_TRUE) {
        return false;
    }
    if (!match_statements(w, w->loop->last->first, &s) || w->pick == NULL)
        return false;
    w->selections = s.selections;
    return !cx_mentions_any(w->pick->first, s.selections);
}

bool
cx_match_worklist(cx_worklist *res, const cx_node *loop, const cx_definition *definition)
{
    int count = (int)definition->variable_count;
    uint64_t assigned = 0;

    if (!loop->random || count > CX_MOST_WORKLIST_VARIABLES)
        return false;
    for (int variable = 0; variable < count; variable++)
        assigned |= cx_assigns(loop, variable) ? bit_of(variable) : 0;
    for (int hand = 0; hand < count; hand++) {
        *res = (cx_worklist){loop, .hand = hand};
        if ((assigned & bit_of(hand)) != 0 && match_hand(res, (scope){bit_of(hand), assigned, 0}))
            return true;
    }
    return false;
}
