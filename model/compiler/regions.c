/* Choosing regions, and the code that tries one. The choice bears only on speed. */
#include "model/compiler/regions.h"

enum { DEEPEST_CALL = 4, DEEPEST_NAME = 3, LONGEST_RUN = 12, LARGEST_BODY = 2000, MANY_DRAWS = 2 };

static bool may_be_collection(const cx_node *node, const cx_definition *definition, unsigned depth);

/* Whether a statement gives the variable a collection; or returns one, if the variable is -1. */
static bool
gives_collection(const cx_node *node, int variable, const cx_definition *definition, unsigned depth)
{
    if (node->kind == CX_NODE_RETURN || node->kind == CX_NODE_ASSIGN)
        return variable == (node->kind == CX_NODE_RETURN ? -1 : node->first->variable) &&
               may_be_collection(node->last, definition, depth);
    for (const cx_node *child = node->first; child != NULL; child = child->next)
        if (child->kind >= CX_NODE_BLOCK && gives_collection(child, variable, definition, depth))
            return true;
    return false;
}

static bool
makes_collection(const cx_node *call)
{
    static const char *const makers[] = {
        "sorted",   "reversed", "highest", "lowest",      "slice",    "bag",
        "entries",  "distinct", "union",   "zip",         "deal",     "intersection",
        "sub_bags", "best",     "between", "subset_sums", "orderings"};

    for (size_t i = 0; i < CX_COUNT(makers); i++)
        if (cx_calls_builtin(call, makers[i]))
            return true;
    return cx_is_hand(call);
}

/* A guess: a collection made from a hand may take as many values as the hand. */
static bool
may_be_collection(const cx_node *node, const cx_definition *definition, unsigned depth)
{
    bool any = false, all = true;

    if (node->kind == CX_NODE_NAME)
        return node->variable < (int)definition->parameter_count ||
               (depth < DEEPEST_NAME &&
                gives_collection(definition->body, node->variable, definition, depth + 1));
    if (node->kind == CX_NODE_CALL && node->definition != NULL)
        return depth < DEEPEST_NAME &&
               gives_collection(node->definition->body, -1, node->definition, depth + 1);
    if (node->kind != CX_NODE_LIST && node->kind != CX_NODE_CONDITIONAL &&
        node->kind != CX_NODE_ARITHMETIC)
        return node->kind == CX_NODE_COMPREHENSION || node->kind == CX_NODE_BAG ||
               makes_collection(node);
    for (const cx_node *child = node->first; child != NULL; child = child->next) {
        bool may = may_be_collection(child, definition, depth);

        any = any || may;
        all = all && may;
    }
    return node->kind == CX_NODE_CONDITIONAL ? any : node->kind == CX_NODE_LIST || all;
}

bool
cx_may_be_collection(const cx_node *node, const cx_definition *definition)
{
    return may_be_collection(node, definition, 0);
}

/* What some code draws, with the defs that it calls. */
typedef struct {
    size_t draws; /* a loop or a hand counts as many, and a call as one */
    bool has_hand, has_rounds;
    bool is_unfit; /* it has no law of its own, or may have no end */
    size_t nodes;
} survey;

/* A range may be as long as any number; but len(hand) bounds it. */
static bool
has_length(const cx_node *node)
{
    for (const cx_node *child = node->first; child != NULL; child = child->next)
        if (has_length(child))
            return true;
    return cx_special_of(node) == CX_SPECIAL_LEN;
}

static void
look_at(survey *s, const cx_node *node, unsigned depth)
{
    cx_special special = cx_special_of(node);
    bool is_loop = node->kind == CX_NODE_FOR || node->kind == CX_NODE_COMPREHENSION;

    if (!node->random || s->is_unfit)
        return;
    s->is_unfit = ++s->nodes > LARGEST_BODY || special > CX_SPECIAL_CHANCE ||
                  node->kind == CX_NODE_WHILE || depth > DEEPEST_CALL;
    s->has_hand = s->has_hand || cx_is_hand(node);
    if (is_loop && node->last->random && node->first->first->kind == CX_NODE_RANGE &&
        !has_length(node->first))
        s->has_rounds = true;
    if (node->kind == CX_NODE_CALL && node->definition != NULL && node->definition->random) {
        s->is_unfit = s->is_unfit || !node->definition->acyclic;
        s->draws += depth == 0;
        look_at(s, node->definition->body, depth + 1);
    } else if (depth == 0) {
        s->draws += is_loop || cx_is_hand(node) ? MANY_DRAWS : cx_is_random_special(special);
    }
    for (const cx_node *child = node->first; child != NULL; child = child->next)
        look_at(s, child, depth);
}

typedef struct {
    const cx_definition *definition;
    const cx_node *whole; /* what a region's def holds of it, or NULL */
    cx_compiler *c;
    size_t size;
} finder;

static void
make_region(cx_node *first, const cx_node *last, bool holds_hand, const finder *f)
{
    survey s = {0};

    for (const cx_node *each = first; each != (last != NULL ? last : first)->next;
         each = each->next) {
        look_at(&s, each, 0);
        s.is_unfit = s.is_unfit || cx_mutates(each);
    }
    holds_hand = holds_hand && s.has_hand;
    if (s.is_unfit || (s.draws < MANY_DRAWS && !holds_hand) || first == f->whole ||
        (first->region = cx_outline_region(first, last, f->definition, f->c)) == NULL)
        return;
    first->region->reduces_hand = holds_hand && !s.has_rounds;
    first->region->has_rounds = s.has_rounds;
}

/* Whether the statement draws what the variable is given, and with is_wide as a collection. */
static bool
draws_into(const cx_node *node, int variable, bool is_wide, const finder *f)
{
    if (is_wide)
        return gives_collection(node, variable, f->definition, 0);
    return node->random && cx_sets(node, variable);
}

static bool
keeps_draws(const cx_node *first, const cx_node *last, bool is_wide, const finder *f)
{
    for (int variable = 0; variable < (int)f->definition->variable_count; variable++) {
        const cx_node *each = first;
        cx_liveness live;

        while (each != last->next && !draws_into(each, variable, is_wide, f))
            each = each->next;
        if (each == last->next)
            continue;
        if (f->c->status != CX_OK || (f->c->status = cx_charge(f->size, f->c->ctx)) != CX_OK)
            return true;
        live = cx_liveness_around(first, last, variable, f->definition);
        /* What the next round reads belongs to the state in any case. */
        if (live.after && (is_wide || !live.before))
            return true;
    }
    return false;
}

static bool
draws_collection(const cx_node *node, const finder *f)
{
    return node->random && cx_may_be_collection(node, f->definition);
}

/* The shortest run from this statement, and before end, after which its draws are dead. One that
 * starts by naming a collection lasts only until the collections are. */
static const cx_node *
find_run(cx_node *first, const cx_node *end, const finder *f)
{
    bool is_wide = first->kind == CX_NODE_ASSIGN && draws_collection(first->last, f);
    bool is_over_hand = first->kind == CX_NODE_FOR && draws_collection(first->first->first, f) &&
                        !cx_is_dealt(first->first->first);
    const cx_node *last = first;

    for (size_t length = 0; last != end && length < LONGEST_RUN; last = last->next, length++) {
        if (keeps_draws(first, last, is_wide || is_over_hand, f))
            continue;
        /* An expression's own region serves as well. */
        if (last != first || first->kind == CX_NODE_FOR || first->kind == CX_NODE_IF)
            make_region(first, last, is_wide || is_over_hand, f);
        break;
    }
    return first->region != NULL ? last : NULL;
}

/* Runs may nest, but not overlap. */
static void
find_runs(cx_node *first, const cx_node *end, bool is_nested, const finder *f)
{
    for (cx_node *each = first; each != end; each = each->next) {
        const cx_node *last = each->random ? find_run(each, end, f) : NULL;

        if (last != NULL && !each->region->reduces_hand && !is_nested)
            find_runs(each->next, last->next, true, f);
        while (last != NULL && each != last)
            each = each->next;
    }
}

static void
find_within(cx_node *node, bool is_statement, const finder *f)
{
    bool reduces = false;

    if (node->kind == CX_NODE_BLOCK && node != f->whole)
        find_runs(node->first, NULL, false, f);
    else if (node->kind == CX_NODE_BLOCK && !f->definition->region->reduces_hand)
        find_runs(node->first->next, NULL, true, f);
    for (cx_node *child = node->first; child != NULL && f->c->status == CX_OK;
         child = child->next) {
        find_within(child, node->kind == CX_NODE_BLOCK, f);
        reduces = reduces || draws_collection(child, f);
    }
    if (reduces && node->random && !is_statement && !draws_collection(node, f) &&
        (node->kind == CX_NODE_CALL || node->kind == CX_NODE_INDEX))
        make_region(node, NULL, true, f);
}

static size_t
size_of(const cx_node *node)
{
    size_t size = 1;

    for (const cx_node *child = node->first; child != NULL; child = child->next)
        size += size_of(child);
    return size;
}

void
cx_find_regions(const cx_definition *definition, cx_compiler *c)
{
    const cx_region *region = definition->region;
    finder f = {definition, region != NULL ? region->copy : NULL, c, size_of(definition->body)};

    /* Around its copy, a region's def only passes values in and out. */
    for (cx_node *each = region != NULL ? definition->body->first : definition->body;
         each != NULL && f.size <= LARGEST_BODY; each = region != NULL ? each->next : NULL)
        find_within(each, false, &f);
}

/* Reads the variables that are inputs, then those of the computed inputs, and then the numbers that
 * take differences. */
static cx_instruction *
emit_region(const cx_region *region, int result, cx_compiler *c)
{
    const cx_function *computed = region->computed;
    size_t sources = computed != NULL ? computed->parameter_count : 0, count = 0;
    int *reads = cx_scratch(CX_MOST_INPUTS + sources + CX_MOST_OUTPUTS, sizeof *reads, c);

    if (reads == NULL)
        return &c->spare;
    for (size_t i = 0; i < region->definition.parameter_count; i++)
        if (region->inputs[i] != CX_COMPUTED_INPUT)
            reads[count++] = cx_variable(region->inputs[i], c);
    for (size_t i = 0; i < sources; i++)
        reads[count++] = cx_variable(computed->sources[i], c);
    for (size_t i = 0; i < region->output_count; i++)
        if (region->outputs[i].is_difference)
            reads[count++] = cx_variable(region->outputs[i].variable, c);
    return cx_emit_reading(CX_OP_REGION, result, reads, count, c);
}

static int
item_of(int result, size_t index, const cx_region *region, cx_compiler *c)
{
    int item;

    if (cx_result_width(region) == 1)
        return result;
    item = cx_new_registers(1, c);
    cx_emit(CX_OP_INDEX, item, result, cx_constant(cx_small((int64_t)index), c), c);
    return item;
}

static void
take_result(int result, const cx_region *region, cx_compiler *c)
{
    size_t count = region->output_count;
    int exit;

    for (size_t i = 0; i < count; i++) {
        int variable = cx_variable(region->outputs[i].variable, c);
        int item = item_of(result, i, region, c);

        if (region->outputs[i].is_difference)
            cx_emit(CX_OP_ADD, variable, variable, item, c);
        else
            cx_emit_move(variable, item, c);
    }
    exit = region->exit_count > 0 ? item_of(result, count, region, c) : CX_NO_REGISTER;
    for (size_t i = 0; i < region->exit_count; i++) {
        int other = cx_new_label(c);

        cx_emit_jump(CX_OP_COMPARE, exit, cx_constant(cx_small(1 + (int64_t)i), c),
                     CX_LESS | CX_GREATER, other, c);
        if (region->exits[i].has_value)
            cx_leave_with(item_of(result, count + 1, region, c), c);
        else
            cx_compile_statement(region->exits[i].statement, c);
        cx_place_label(other, c);
    }
}

void
cx_try_region(const cx_node *node, int target, int end, cx_compiler *c)
{
    const cx_region *region = node->region;
    const cx_node *outer = c->node;
    int ordinary = cx_new_label(c), result = cx_new_registers(1, c);

    /* No state may lie on the way out, since analyses follow only the ordinary code. */
    for (const cx_loop *loop = c->scope->loop; loop != NULL; loop = loop->outer)
        if (region->exit_count > 0 && loop->deal != CX_NO_REGISTER)
            return;
    c->node = node;
    emit_region(region, result, c)->jump = ordinary;
    if (region->last != NULL)
        take_result(result, region, c);
    else
        cx_emit_move(target, result, c);
    cx_emit_goto(end, c);
    cx_place_label(ordinary, c);
    c->node = outer;
}
