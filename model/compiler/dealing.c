/* Loops over a drawn hand that never list whole hands.
 *
 * The loop goes through the deck's distinct items in order and draws the copies of each in turn.
 * That serves deal(pile, n), and draw(pile, n) seen through a comprehension, sorted, reversed,
 * highest or lowest. */
#include "model/compiler/compiler.h"

typedef struct {
    const cx_node *draw;    /* or deal */
    const cx_node *mapping; /* the comprehension over the draw */
    const cx_node *limit;   /* the call of highest or lowest */
    bool descending;
    bool compared; /* a built-in sorts the items, so it tells all of them apart */
} stream;

bool
cx_is_hand(const cx_node *node)
{
    return cx_special_of(node) == CX_SPECIAL_DRAW && node->count == 2;
}

static bool
is_mapped_hand(const cx_node *node, bool gets_sorted)
{
    return node->kind == CX_NODE_COMPREHENSION && (gets_sorted || node->symbol == '{') &&
           node->count == 2 && cx_is_hand(node->first->first) && !node->last->random &&
           node->last->kind != CX_NODE_PAIR && !cx_mutates(node->last);
}

static bool
read_stream(stream *res, const cx_node *node, bool order_free)
{
    *res = (stream){0};
    if (order_free && (cx_calls_builtin(node, "highest") || cx_calls_builtin(node, "lowest")) &&
        node->first->position == 0) {
        res->limit = node;
        res->descending = cx_calls_builtin(node, "highest");
        res->compared = true;
        node = node->first;
    } else if (cx_calls_builtin(node, "reversed")) {
        res->descending = true;
        node = node->first;
    }
    if (cx_special_of(node) == CX_SPECIAL_DEAL) {
        res->draw = node;
        return res->limit == NULL;
    }
    if (cx_calls_builtin(node, "sorted")) {
        res->compared = true;
        node = node->first;
    }
    if (is_mapped_hand(node, res->compared)) {
        res->mapping = node;
        node = node->first->first;
    }
    res->draw = node;
    return cx_is_hand(node);
}

static int
width_of(const stream *source)
{
    return source->limit != NULL ? CX_DEAL_WIDTH : CX_DEAL_ROOM;
}

bool
cx_is_stream(const cx_node *collection, bool order_free)
{
    stream source;

    return read_stream(&source, collection, order_free);
}

void
cx_end_deal(const cx_loop *loop, cx_compiler *c)
{
    cx_instruction *instruction;

    if (loop->deal == CX_NO_REGISTER)
        return;
    instruction = cx_emit_loop_step(CX_OP_DEAL_END, loop->deal, CX_DEAL_DECK, CX_DEAL_ROOM, c);
    instruction->width = 0;
    instruction->option = loop->descending;
}

/* The variables through which code that runs before the hand is whole could see the pile. */
static cx_live
mentioned_registers(const cx_iteration *iteration, const stream *source, cx_compiler *c)
{
    const cx_node *parts[] = {iteration->body, source->mapping ? source->mapping->last : NULL,
                              source->limit ? source->limit->last : NULL};
    const cx_definition *definition = c->scope->definition;
    int *all = cx_scratch(CX_COUNT(parts) * definition->variable_count, sizeof *all, c);
    size_t count = 0;

    for (size_t i = 0; all != NULL && i < CX_COUNT(parts); i++) {
        cx_live part = cx_registers_of(cx_free_variables(parts[i], false, definition, c), c);

        for (size_t j = 0; j < part.count; j++)
            all[count++] = part.registers[j];
    }
    return (cx_live){all, count, count};
}

static int
start_deal(const cx_iteration *iteration, const stream *source, cx_compiler *c)
{
    const cx_node *outer = c->node;
    cx_live mentioned = mentioned_registers(iteration, source, c);
    cx_iteration sorting = {0};
    cx_instruction *instruction;
    size_t count;
    int deal, *reads;

    c->node = source->draw;
    reads = cx_compile_arguments(&count, source->draw, c);
    deal = cx_new_registers(CX_DEAL_WIDTH, c);
    instruction = cx_emit_reading(CX_OP_DEAL_START, deal, reads, count, c);
    if (c->status != CX_OK)
        return 0;
    instruction->width = CX_DEAL_WIDTH;
    instruction->option = source->mapping != NULL || source->limit != NULL;
    instruction->point->mentioned = mentioned;
    c->registers[deal + CX_DEAL_PILE].weak = true;
    c->registers[deal + CX_DEAL_DECK].role = "the deck";
    c->registers[deal + CX_DEAL_POSITION].role = "the place in the deck";
    c->registers[deal + CX_DEAL_LEFT].role = "the cards to come";
    if (source->mapping != NULL)
        cx_emit_move(deal + CX_DEAL_DECK,
                     cx_compile_mapped_bag(source->mapping, deal + CX_DEAL_DECK, c), c);
    if (source->limit != NULL)
        cx_emit_move(deal + CX_DEAL_ROOM, cx_compile_operand(source->limit->last, c), c);
    cx_emit_order_check(source->compared || !cx_is_hand(source->draw) ? &sorting : iteration,
                        deal + CX_DEAL_DECK, c);
    c->node = source->limit != NULL ? source->limit : source->draw;
    cx_emit_loop_step(CX_OP_DEAL_OPEN, deal, CX_DEAL_DECK, width_of(source), c)->option =
        source->descending;
    c->node = outer;
    return deal;
}

static void
compile_pair_round(const cx_iteration *iteration, int item, int copies, cx_compiler *c)
{
    const cx_node *name = iteration->names;
    int pair = CX_NO_REGISTER;

    if (name != NULL && name->next != NULL && name->next->next == NULL) {
        cx_emit_move(cx_variable(name->variable, c), item, c);
        cx_emit_move(cx_variable(name->next->variable, c), copies, c);
    } else {
        cx_emit(CX_OP_LIST, pair = cx_new_registers(1, c), item, copies, c);
        cx_bind_names(name, pair, c);
    }
    cx_compile_round(iteration, pair, CX_NO_REGISTER, c);
}

void
cx_compile_stream(const cx_iteration *iteration, cx_compiler *c)
{
    int top = cx_new_label(c), bottom = cx_new_label(c), end = cx_new_label(c), deal, item, copies;
    int zero = cx_constant(cx_small(0), c);
    stream source;

    read_stream(&source, iteration->collection, iteration->order_free);
    deal = start_deal(iteration, &source, c);
    item = deal + CX_LOOP_ITEM;
    copies = deal + CX_LOOP_COPIES;
    if (iteration->loop != NULL) {
        iteration->loop->deal = deal;
        iteration->loop->descending = source.descending;
    }
    cx_emit_goto(bottom, c);
    cx_enter_loop(true, c);
    cx_place_label(top, c);
    if (!cx_is_hand(source.draw)) {
        compile_pair_round(iteration, item, copies, c);
    } else if (iteration->weighted) {
        cx_bind_names(iteration->names, item, c);
        cx_compile_round(iteration, item, copies, c);
    } else {
        cx_compile_repeats(iteration, item, copies, c);
    }
    cx_place_label(bottom, c);
    cx_emit_jump(CX_OP_COMPARE, deal + CX_DEAL_LEFT, zero, CX_EQUAL, end, c);
    cx_emit_merge(CX_OP_MERGE, c);
    cx_emit_loop_step(CX_OP_DEAL_NEXT, deal, CX_DEAL_DECK, width_of(&source), c)->option =
        iteration->order_free && source.limit == NULL && cx_is_hand(source.draw);
    cx_emit_jump(CX_OP_COMPARE, copies, zero, CX_GREATER, top, c);
    cx_emit_goto(bottom, c);
    cx_place_label(end, c);
    c->random_loops--;
}
