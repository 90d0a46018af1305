/* Rewording a def, before it is first compiled, into forms that need fewer states. */
#include "model/compiler/compiler.h"

enum { DEEPEST_FORWARDED = 32 };

typedef struct {
    size_t mentions;
    size_t counted; /* mentions that only measure the collection, or set or extend it */
    unsigned kinds; /* a bit for each kind of collection that it is given */
    bool is_measured;
} usage;

static cx_node *
new_parent(cx_node_kind kind, cx_node *first, cx_node *last, cx_compiler *c)
{
    cx_node *node = cx_scratch(1, sizeof *node, c);

    if (node == NULL)
        return NULL;
    *node = (cx_node){kind,
                      .random = last->random,
                      .depth = last->depth + 1,
                      .place = last->place,
                      .start = first->start,
                      .end = last->end,
                      .first = first,
                      .last = last,
                      .count = first == last ? 1 : 2};
    return node;
}

/* Makes the node a copy of another, in the same place among its siblings. */
static void
replace(cx_node *node, const cx_node *with)
{
    cx_node old = *node;

    *node = *with;
    node->next = old.next;
    node->position = old.position;
    node->label = old.label;
}

static bool
is_variable(const cx_node *node)
{
    return node->kind == CX_NODE_NAME && node->variable >= 0;
}

static bool
is_plain_assignment(const cx_node *node)
{
    return node->kind == CX_NODE_ASSIGN && node->count == 2 &&
           (node->symbol == '=' || node->symbol == '+');
}

static void
survey(usage *uses, const cx_node *node)
{
    if (is_variable(node)) {
        uses[node->variable].mentions++;
    } else if (cx_calls_builtin(node, "len") && is_variable(node->first)) {
        uses[node->first->variable].counted++;
        uses[node->first->variable].is_measured = true;
    } else if (is_plain_assignment(node) &&
               (node->last->kind == CX_NODE_LIST || node->last->kind == CX_NODE_BAG ||
                cx_is_hand(node->last))) {
        uses[node->first->variable].counted++;
        uses[node->first->variable].kinds |= node->last->kind == CX_NODE_LIST ? 1 : 2;
    }
    for (const cx_node *child = node->first; child != NULL; child = child->next) {
        /* A call that is a whole statement must stay a call. */
        bool stays = node->kind == CX_NODE_BLOCK && cx_calls_builtin(child, "len");

        survey(uses, stays ? child->first : child);
    }
}

static bool
is_only_counted(const usage *use)
{
    return use->is_measured && use->counted == use->mentions &&
           (use->kinds == 1 || use->kinds == 2);
}

/* A collection of which only the length is read becomes that number, which may be a counter. */
static void
keep_lengths(cx_node *node, const usage *uses, cx_compiler *c)
{
    bool is_counted = node->first != NULL && is_variable(node->first) &&
                      is_only_counted(uses + node->first->variable);
    cx_node *call;

    for (cx_node *child = node->first; child != NULL; child = child->next)
        keep_lengths(child, uses, c);
    if (is_counted && node->kind == CX_NODE_CALL) {
        replace(node, node->first);
    } else if (is_counted && (call = new_parent(CX_NODE_CALL, node->last, node->last, c)) != NULL) {
        call->builtin = cx_find_builtin(call->name = "len");
        node->first->next = node->last = call;
    }
}

/* The part that is evaluated first, once and whatever happens. */
static cx_node *
first_evaluated(const cx_node *node)
{
    if (node->kind == CX_NODE_ASSIGN)
        return node->count == 2 ? node->last : NULL;
    if (node->kind == CX_NODE_BLOCK || node->kind == CX_NODE_WHILE || cx_is_query(node))
        return NULL;
    return node->first;
}

/* Moves the value to where the next statement begins by reading the variable, if it does. */
static bool
forward(const cx_node *assignment)
{
    cx_node *use = assignment->next;
    unsigned depth = assignment->last->depth;

    for (; use != NULL && use->kind != CX_NODE_NAME; depth++)
        use = first_evaluated(use);
    if (use == NULL || use->variable != assignment->first->variable || depth > DEEPEST_FORWARDED)
        return false;
    for (cx_node *outer = assignment->next; outer != use; outer = first_evaluated(outer)) {
        outer->random = true;
        outer->depth = FLINT_MAX(outer->depth, depth);
        depth--;
    }
    replace(use, assignment->last);
    return true;
}

/* A hand that is named only to be read at once need not be listed whole. */
static void
forward_hands(cx_node *node, const usage *uses)
{
    for (cx_node **link = &node->first, *child; (child = *link) != NULL;) {
        const cx_node *value = child->last;

        if (child->kind == CX_NODE_ASSIGN && child->count == 2 && child->symbol == '=' &&
            uses[child->first->variable].mentions == 2 && value->random &&
            (value->kind == CX_NODE_COMPREHENSION || cx_is_stream(value, true)) && forward(child)) {
            *link = child->next;
            node->count--;
            continue;
        }
        if (child->kind >= CX_NODE_BLOCK)
            forward_hands(child, uses);
        link = &child->next;
    }
}

/* "x += f()" on the way to "return x" is a tail call. after is the statement that follows. */
static void
return_early(cx_node *node, const cx_node *after, cx_compiler *c)
{
    cx_node *value = node->last;

    if (is_plain_assignment(node) && value->random && after != NULL &&
        after->kind == CX_NODE_RETURN && is_variable(after->first) &&
        after->first->variable == node->first->variable) {
        if (node->symbol == '+' &&
            (value = new_parent(CX_NODE_ARITHMETIC, node->first, value, c)) == NULL)
            return;
        if (node->symbol == '+')
            value->symbol = '+';
        node->kind = CX_NODE_RETURN;
        node->first = node->last = value;
        node->count = 1;
    }
    for (cx_node *child = node->first; child != NULL; child = child->next) {
        if (node->kind == CX_NODE_BLOCK)
            return_early(child, child->next != NULL ? child->next : after, c);
        else if (child->kind >= CX_NODE_BLOCK)
            return_early(child, node->kind == CX_NODE_IF ? after : NULL, c);
    }
}

void
cx_rewrite(const cx_definition *definition, cx_compiler *c)
{
    cx_node *body = definition->body;
    usage *uses;

    if (body->is_rewritten ||
        (uses = cx_scratch(definition->variable_count, sizeof *uses, c)) == NULL)
        return;
    body->is_rewritten = true;
    cx_mark_parts(body, c->ctx);
    if (!definition->is_def || !definition->random)
        return;
    /* The caller knows a parameter too, so it never passes for a short-lived variable. */
    for (size_t i = 0; i < definition->parameter_count; i++)
        uses[i].mentions = 3;
    survey(uses, body);
    keep_lengths(body, uses, c);
    forward_hands(body, uses);
    if (!definition->acyclic)
        return_early(body, NULL, c);
}
