/* The rounds of a loop commute if none leaves it, and each variable that they assign is either
 * private to a round or a reduction: it is read only to be updated by one commutative operation.
 * They also commute if the item only decides whether a round runs, since those that do are alike.
 */
#include "model/compiler/commuting.h"

#include "model/compiler/compiler.h"

enum { DEEPEST_CALL = 6 };

static bool
may_be_pile(const cx_node *node)
{
    return node->kind == CX_NODE_NAME || node->kind == CX_NODE_CONDITIONAL;
}

static bool
only_draws(const cx_node *node, bool may_count, unsigned depth, cx_ctx *ctx)
{
    cx_special special = cx_special_of(node);

    if (cx_charge(1, ctx) != CX_OK || node->kind == CX_NODE_OBSERVE ||
        special == CX_SPECIAL_PUT_BACK || special > CX_SPECIAL_CHANCE ||
        (special == CX_SPECIAL_LEN && !may_count && may_be_pile(node->first)))
        return false;
    if (node->kind == CX_NODE_CALL && node->definition != NULL &&
        (depth == DEEPEST_CALL || !only_draws(node->definition->body, may_count, depth + 1, ctx)))
        return false;
    for (const cx_node *child = node->first; child != NULL; child = child->next)
        if (!only_draws(child, may_count, depth, ctx))
            return false;
    return true;
}

bool
cx_ignores_piles(const cx_node *node, cx_ctx *ctx)
{
    return only_draws(node, false, 0, ctx);
}

bool
cx_only_draws(const cx_node *node, cx_ctx *ctx)
{
    return node->random ? cx_ignores_piles(node, ctx) : !cx_mutates(node);
}

bool
cx_is_variable(const cx_node *node, int variable)
{
    return node->kind == CX_NODE_NAME && node->variable == variable;
}

static bool
is_loop(const cx_node *node)
{
    return node->kind == CX_NODE_FOR || node->kind == CX_NODE_WHILE;
}

static bool
leaves(const cx_node *node, bool is_nested)
{
    for (const cx_node *child = node->first; child != NULL; child = child->next)
        if (child->kind >= CX_NODE_BLOCK && leaves(child, is_nested || is_loop(node)))
            return true;
    return node->kind == CX_NODE_RETURN || (node->kind == CX_NODE_BREAK && !is_nested);
}

bool
cx_encloses(const cx_node *node, const cx_node *statement)
{
    for (const cx_node *child = node->first; child != NULL; child = child->next)
        if (child->kind >= CX_NODE_BLOCK && cx_encloses(child, statement))
            return true;
    return node == statement;
}

bool
cx_loop_binds(const cx_node *loop, int variable)
{
    for (const cx_node *name = loop->kind == CX_NODE_FOR ? cx_second(loop->first) : NULL;
         name != NULL; name = name->next)
        if (cx_is_variable(name, variable))
            return true;
    return false;
}

bool
cx_assigns(const cx_node *node, int variable)
{
    if (cx_loop_binds(node, variable) ||
        (node->kind == CX_NODE_ASSIGN && cx_is_variable(node->first, variable)))
        return true;
    for (const cx_node *child = node->first; child != NULL; child = child->next)
        if (child->kind >= CX_NODE_BLOCK && cx_assigns(child, variable))
            return true;
    return false;
}

/* Reaching definitions, for one variable: can a value from an earlier round be read? */
typedef struct {
    const cx_node *loop;
    int variable;
    bool is_read;
} reach;

/* Returns whether the variable may hold such a value after the statement. */
static bool
follow(const cx_node *node, bool is_stale, reach *r)
{
    const cx_node *condition = node->kind == CX_NODE_FOR ? node->first->first : node->first;

    if (node->kind == CX_NODE_BLOCK) {
        for (const cx_node *child = node->first; child != NULL; child = child->next)
            is_stale = follow(child, is_stale, r);
        return is_stale;
    }
    if (node->kind == CX_NODE_ASSIGN && node->symbol == '=' && node->count == 2) {
        r->is_read = r->is_read || (is_stale && cx_mentions(node->last, r->variable));
        return is_stale && !cx_is_variable(node->first, r->variable);
    }
    if (node->kind != CX_NODE_IF && !is_loop(node)) {
        r->is_read = r->is_read || (is_stale && cx_mentions(node, r->variable));
        return is_stale;
    }
    is_stale = is_stale || (node->kind == CX_NODE_WHILE && cx_encloses(node, r->loop));
    r->is_read = r->is_read || (is_stale && cx_mentions(condition, r->variable));
    if (node->kind == CX_NODE_IF) {
        bool if_true = follow(cx_second(node), is_stale, r);

        return (node->count == 3 ? follow(node->last, is_stale, r) : is_stale) || if_true;
    }
    is_stale = is_stale || cx_encloses(node, r->loop);
    follow(node->last, is_stale && !cx_loop_binds(node, r->variable), r);
    return is_stale;
}

bool
cx_outlives_round(const cx_node *loop, int variable, const cx_definition *definition)
{
    reach r = {loop, variable, false};

    follow(definition->body, false, &r);
    return r.is_read;
}

/* How the statements seen so far update a variable. */
typedef struct {
    int variable;
    bool adds, subtracts, by_index, as_whole;
    const cx_node *other; /* the literal that it is set to, or the call of max or min */
} update;

/* The operand that is combined with the variable, in "v = v + x", "v = max(x, v)" and the like. */
static const cx_node *
other_operand(const cx_node *value, int variable)
{
    if (value->count != 2)
        return NULL;
    if (cx_is_variable(value->first, variable))
        return value->last;
    return cx_is_variable(value->last, variable) && value->symbol != '-' ? value->first : NULL;
}

static bool
note_assignment(update *u, const cx_node *node)
{
    const cx_node *value = node->last, *operand = value;
    char symbol = node->symbol;

    for (const cx_node *index = cx_second(node); index != value; index = index->next)
        if (cx_mentions(index, u->variable) || symbol == '=')
            return false;
    *(node->count > 2 ? &u->by_index : &u->as_whole) = true;
    if (symbol == '=' && value->kind == CX_NODE_ARITHMETIC) {
        symbol = value->symbol;
        operand = other_operand(value, u->variable);
    } else if (symbol == '=') {
        if (value->kind != CX_NODE_LITERAL)
            operand = cx_calls_builtin(value, "max") || cx_calls_builtin(value, "min")
                          ? other_operand(value, u->variable)
                          : NULL;
        if (u->other != NULL &&
            (u->other->value != value->value || u->other->builtin != value->builtin))
            return false;
        u->other = value;
    }
    u->adds = u->adds || symbol == '+';
    u->subtracts = u->subtracts || symbol == '-';
    return operand != NULL && !cx_mentions(operand, u->variable) &&
           (symbol == '=' || symbol == '+' || symbol == '-');
}

static bool
only_updates(update *u, const cx_node *node)
{
    if (node->kind == CX_NODE_ASSIGN && cx_is_variable(node->first, u->variable))
        return note_assignment(u, node) && !(u->by_index && u->as_whole) &&
               !(u->other != NULL && (u->adds || u->subtracts));
    for (const cx_node *child = node->first; child != NULL; child = child->next)
        if (!only_updates(u, child))
            return false;
    return !cx_is_variable(node, u->variable);
}

static bool
mentions_item(const cx_node *node, const cx_node *loop)
{
    for (const cx_node *name = cx_second(loop->first); name != NULL; name = name->next)
        if (cx_mentions(node, name->variable))
            return true;
    return false;
}

/* Whether the value is the same for an item in any round. Only a call can look into a pile. */
static bool
depends_on_item_alone(const cx_node *node, bool may_be_read_as_pile, const cx_node *loop)
{
    if (node->kind == CX_NODE_NAME && node->variable >= 0)
        return !cx_assigns(loop->last, node->variable) &&
               (!may_be_read_as_pile || cx_loop_binds(loop, node->variable));
    for (const cx_node *child = node->first; child != NULL; child = child->next)
        if (!depends_on_item_alone(
                child, node->kind == CX_NODE_CALL || node->kind == CX_NODE_CONDITIONAL, loop))
            return false;
    return !node->random;
}

/* Whether the item is read only by tests of it alone, which come before all else and skip the rest
 * when they fail. */
static bool
item_only_selects(const cx_node *node, const cx_node *loop)
{
    if (!mentions_item(node, loop))
        return true;
    if (node->kind == CX_NODE_BLOCK)
        return node->count == 1 && item_only_selects(node->first, loop);
    if ((node->kind != CX_NODE_IF && node->kind != CX_NODE_AND) || node->count != 2)
        return node->kind < CX_NODE_BLOCK && depends_on_item_alone(node, false, loop);
    return depends_on_item_alone(node->first, false, loop)
               ? item_only_selects(node->last, loop)
               : item_only_selects(node->first, loop) && !mentions_item(node->last, loop);
}

bool
cx_rounds_are_alike(const cx_node *loop, const cx_definition *definition, cx_ctx *ctx)
{
    uint64_t length = loop->end - loop->start;

    if (leaves(loop->last, false) || cx_charge(length * (1 + length / 256), ctx) != CX_OK)
        return false;
    for (const cx_node *name = cx_second(loop->first); name != NULL; name = name->next)
        if (cx_outlives_round(loop, name->variable, definition))
            return false;
    return only_draws(loop->last, true, 0, ctx) && item_only_selects(loop->last, loop);
}

bool
cx_rounds_commute(cx_sums *res, const cx_node *loop, const cx_definition *definition, cx_ctx *ctx)
{
    const cx_node *body = definition->body;

    res->count = 0;
    if (leaves(loop->last, false) || !cx_only_draws(loop->last, ctx) ||
        cx_charge(definition->variable_count * (1 + (loop->end - loop->start) / 16), ctx) != CX_OK)
        return false;
    for (int variable = 0; variable < (int)definition->variable_count; variable++) {
        update u = {.variable = variable};

        if (!cx_assigns(loop, variable))
            continue;
        if (cx_charge((body->end - body->start) / 4, ctx) != CX_OK)
            return false;
        if (cx_outlives_round(loop, variable, definition) &&
            (cx_loop_binds(loop, variable) || !only_updates(&u, loop->last) ||
             res->count == CX_MOST_SUMS))
            return false;
        if (u.adds || u.subtracts) {
            res->variables[res->count] = variable;
            res->subtracts[res->count] = u.subtracts;
            res->kinds[res->count++] = u.by_index              ? CX_ADDS_TO_ITEMS
                                       : u.adds && u.subtracts ? CX_ADDS_BOTH_WAYS
                                                               : CX_ADDS_ONE_WAY;
        }
    }
    return true;
}
