/* Loops over deal(pile, n), forwards or reversed. They go through the deck's distinct items in
 * order and draw the copies of each in turn, so they never list whole hands.
 *
 * A loop over a hand that is drawn for it alone meets the same items in the same order, so
 * it may run in this way too. */
#include "model/compiler/compiler.h"

bool
cx_is_hand(const cx_node *node)
{
    return cx_special_of(node) == CX_SPECIAL_DRAW && node->count == 2;
}

bool
cx_is_deal(const cx_node *node)
{
    return cx_special_of(cx_calls_builtin(node, "reversed") ? node->first : node) ==
           CX_SPECIAL_DEAL;
}

/* Where a loop's items come from. */
typedef struct {
    const cx_node *call;    /* of deal or draw */
    const cx_node *mapping; /* a comprehension over the hand, which may map the deck instead */
    bool descending;
} source;

static bool
maps_each_item(const cx_node *node)
{
    return node->kind == CX_NODE_COMPREHENSION && node->count == 2 && !node->last->random &&
           node->last->kind != CX_NODE_PAIR && !cx_mutates(node);
}

static source
source_of(const cx_node *node)
{
    source found = {0};
    bool is_sorted = false;

    for (; cx_calls_builtin(node, "sorted") || cx_calls_builtin(node, "reversed");
         node = node->first) {
        is_sorted = is_sorted || cx_calls_builtin(node, "sorted");
        found.descending = is_sorted ? found.descending : !found.descending;
    }
    if (maps_each_item(node) && (is_sorted || node->symbol == '{'))
        found.mapping = node;
    found.call = found.mapping != NULL ? node->first->first : node;
    return found;
}

/* Its arguments are worked out again if the hand is listed after all. */
bool
cx_is_dealt(const cx_node *collection)
{
    const cx_node *hand = source_of(collection).call;

    return cx_is_hand(hand) && !hand->first->random && !hand->last->random && !cx_mutates(hand);
}

void
cx_end_deal(const cx_loop *loop, cx_compiler *c)
{
    cx_instruction *instruction;

    if (loop->deal == CX_NO_REGISTER)
        return;
    instruction = cx_emit_loop_step(CX_OP_DEAL_END, loop->deal, CX_DEAL_DECK, CX_DEAL_WIDTH, c);
    instruction->width = 0;
    instruction->option = loop->descending;
}

static int
start_deal(const cx_iteration *iteration, source from, int listed, cx_compiler *c)
{
    const cx_node *outer = c->node;
    /* Through these, code that runs before the hand is whole could see the pile. */
    cx_live mentioned =
        cx_registers_of(cx_free_variables(iteration->body, false, c->scope->definition, c), c);
    cx_instruction *instruction;
    size_t count;
    int deal, *reads;

    c->node = from.call;
    reads = cx_compile_arguments(&count, from.call, c);
    deal = cx_new_registers(CX_DEAL_WIDTH, c);
    instruction = cx_emit_reading(CX_OP_DEAL_START, deal, reads, count, c);
    if (c->status != CX_OK)
        return 0;
    instruction->width = CX_DEAL_WIDTH;
    instruction->jump = listed;
    instruction->option =
        (from.mapping != NULL ? CX_DEAL_IS_MAPPED : 0) |
        (iteration->random || c->scope->endings != NULL ? CX_DEAL_HAS_RANDOM_BODY : 0) |
        (iteration->weighted ? CX_DEAL_IS_SUM : 0);
    instruction->point->mentioned = mentioned;
    c->registers[deal + CX_DEAL_PILE].weak = true;
    c->registers[deal + CX_DEAL_DECK].role = "the deck";
    c->registers[deal + CX_DEAL_POSITION].role = "the place in the deck";
    c->registers[deal + CX_DEAL_LEFT].role = "the cards to come";
    if (from.mapping != NULL)
        cx_emit_move(deal + CX_DEAL_DECK,
                     cx_compile_mapped_bag(from.mapping, deal + CX_DEAL_DECK, c), c);
    cx_emit_loop_step(CX_OP_DEAL_OPEN, deal, CX_DEAL_DECK, CX_DEAL_WIDTH, c)->option =
        from.descending;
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

static void
compile_copies(const cx_iteration *iteration, int item, int copies, cx_compiler *c)
{
    int top = cx_new_label(c), again = iteration->random ? cx_new_label(c) : top;

    cx_enter_loop(iteration->random, c);
    cx_place_label(top, c);
    cx_bind_names(iteration->names, item, c);
    cx_emit(CX_OP_SUBTRACT, copies, copies, cx_constant(cx_small(1), c), c);
    cx_compile_round(iteration, item, CX_NO_REGISTER, c);
    cx_emit_jump(CX_OP_COMPARE, copies, cx_constant(cx_small(0), c), CX_GREATER, again, c);
    if (iteration->random)
        cx_merge_rounds(again, top, c);
}

static void
compile_deal(const cx_iteration *iteration, source from, int listed, cx_compiler *c)
{
    int top = cx_new_label(c), bottom = cx_new_label(c), end = cx_new_label(c);
    int zero = cx_constant(cx_small(0), c);
    int deal = start_deal(iteration, from, listed, c);

    if (iteration->loop != NULL) {
        iteration->loop->deal = deal;
        iteration->loop->descending = from.descending;
    }
    cx_emit_goto(bottom, c);
    cx_enter_loop(true, c);
    cx_place_label(top, c);
    if (!cx_is_hand(from.call)) {
        compile_pair_round(iteration, deal + CX_LOOP_ITEM, deal + CX_LOOP_COPIES, c);
    } else if (iteration->weighted) {
        cx_bind_names(iteration->names, deal + CX_LOOP_ITEM, c);
        cx_compile_round(iteration, deal + CX_LOOP_ITEM, deal + CX_LOOP_COPIES, c);
    } else {
        compile_copies(iteration, deal + CX_LOOP_ITEM, deal + CX_LOOP_COPIES, c);
    }
    cx_place_label(bottom, c);
    cx_emit_jump(CX_OP_COMPARE, deal + CX_DEAL_LEFT, zero, CX_EQUAL, end, c);
    cx_emit_merge(CX_OP_MERGE, c);
    cx_emit_loop_step(CX_OP_DEAL_NEXT, deal, CX_DEAL_DECK, CX_DEAL_WIDTH, c)->option =
        iteration->weighted && cx_is_hand(from.call);
    cx_emit_jump(CX_OP_COMPARE, deal + CX_LOOP_COPIES, zero, CX_GREATER, top, c);
    cx_emit_goto(bottom, c);
    cx_place_label(end, c);
    c->random_loops--;
}

void
cx_compile_deal(const cx_iteration *iteration, cx_compiler *c)
{
    compile_deal(iteration, source_of(iteration->collection), CX_NO_LABEL, c);
}

/* Each such loop doubles the code within it. */
void
cx_try_deal(const cx_iteration *iteration, int end, cx_compiler *c)
{
    enum { LONGEST_CODE = 10000 };
    int listed = cx_new_label(c);

    if (c->function->length > LONGEST_CODE)
        return;
    compile_deal(iteration, source_of(iteration->collection), listed, c);
    cx_emit_goto(end, c);
    cx_place_label(listed, c);
    if (iteration->loop != NULL)
        iteration->loop->deal = CX_NO_REGISTER;
}
