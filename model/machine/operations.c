/* The instructions that the interpreter's loop does not do itself. */
#include "model/machine/machine.h"
#include "model/values/bag.h"
#include "model/values/form.h"

#include <inttypes.h>

static cx_ref
refuse_value(const char *wanted, cx_ref value, cx_heap *heap)
{
    if (cx_is_form(value))
        return cx_request_detail(value, heap);
    if (cx_is_number(value) && !cx_is_integer(value))
        return cx_refuse(heap, "%s, not a fraction", wanted);
    return cx_refuse(heap, "%s, not %s", wanted, cx_type_name(value));
}

static bool
are_range_ends(cx_ref first, cx_ref last, cx_heap *heap)
{
    if (cx_is_integer(first) && cx_is_integer(last))
        return true;
    refuse_value("the ends of a range must be integers", cx_is_integer(first) ? last : first, heap);
    return false;
}

static cx_ref
make_range(cx_ref first, cx_ref last, cx_heap *heap)
{
    size_t mark = cx_mark(heap);
    cx_ref span = are_range_ends(first, last, heap) ? cx_subtract(last, first, heap) : CX_NONE;
    uint64_t length;

    if (span == CX_NONE)
        return CX_NONE;
    if (cx_sign(span) < 0)
        return cx_make_list(NULL, 0, heap);
    length = cx_is_small(span) ? (uint64_t)cx_small_value(span) + 1 : UINT64_C(1) << 62;
    if (cx_refs_reserve(&heap->stack, length, heap) != CX_OK ||
        cx_charge(length, heap->ctx) != CX_OK)
        return CX_NONE;
    for (uint64_t i = 0; i < length && !heap->stack_failed; i++)
        cx_push(cx_add(first, cx_small((int64_t)i), heap), heap);
    return cx_pop_list(mark, heap);
}

static cx_ref
item_at(cx_ref list, cx_ref index, cx_heap *heap)
{
    if (!cx_is_list(list))
        return refuse_value(cx_is_bag(list) ? "an index needs a list, such as sorted(bag)"
                                            : "an index needs a list",
                            list, heap);
    if (!cx_is_integer(index))
        return refuse_value("an index must be an integer", index, heap);
    if (!cx_is_small(index))
        return cx_refuse(heap, "the index is outside a list of %zu items", cx_length(list));
    if (index >> 1 >= cx_length(list))
        return cx_refuse(heap,
                         "index %" PRId64 " is outside a list of %zu items, which starts at 0",
                         cx_small_value(index), cx_length(list));
    return cx_items(list)[index >> 1];
}

static cx_ref
replace_item(cx_ref list, cx_ref index, cx_ref item, cx_heap *heap)
{
    size_t mark = cx_mark(heap);

    for (size_t i = 0; i < cx_length(list); i++)
        cx_push(i == index >> 1 ? item : cx_items(list)[i], heap);
    return cx_pop_list(mark, heap);
}

static cx_ref
push_entry(cx_ref item, cx_ref copies, cx_ref times, cx_heap *heap)
{
    int64_t product;

    if (!cx_is_integer(copies))
        return refuse_value("the copies of an item must be an integer", copies, heap);
    if (cx_sign(copies) < 0)
        return cx_refuse(heap, "the copies of an item cannot be negative");
    if (!cx_is_small(copies) ||
        __builtin_mul_overflow(cx_small_value(copies), cx_small_value(times), &product) ||
        product > COEFF_MAX)
        return cx_refuse(heap, "a bag cannot hold 2^62 items or more");
    cx_push_entry(item, product, heap);
    return heap->stack_failed ? CX_NONE : CX_UNSET;
}

static cx_ref
make_bag(const cx_ref *words, size_t count, cx_heap *heap)
{
    size_t mark = cx_mark(heap);

    if (count == 2 && cx_is_small(words[0]) && words[1] == cx_small(1))
        return cx_make_bag(&(cx_entry){words[0], 1}, 1, heap);
    for (size_t i = 0; i < count; i += 2)
        if (push_entry(words[i], words[i + 1], cx_small(1), heap) == CX_NONE)
            return CX_NONE;
    return cx_pop_entries(mark, heap);
}

/* Something is left over only if the part was lumped on its way out of the hand. */
static cx_ref
take_out(cx_ref hand, cx_ref part, cx_heap *heap)
{
    cx_ref rest = cx_is_bag(hand) && cx_is_bag(part)
                      ? cx_merge_bags(CX_BAG_REMAINDER, hand, part, heap)
                      : CX_UNSET;

    if (rest == CX_NONE || (rest != CX_UNSET && cx_size(rest) == cx_size(hand) - cx_size(part)))
        return rest;
    return cx_subtract(hand, part, heap);
}

static cx_ref
check_set(const cx_node *node, cx_ref value, cx_heap *heap)
{
    if (node->kind != CX_NODE_CALL)
        return value != CX_UNSET ? CX_UNSET : cx_refuse(heap, "'%s' has no value yet", node->name);
    if (value == CX_UNSET)
        return cx_refuse(heap, "'%s' ended without returning a value", node->name);
    return cx_is_pile(value) ? cx_refuse(heap, "'%s' cannot return a pile", node->name) : CX_UNSET;
}

static cx_ref
check_length(cx_ref list, int64_t length, cx_heap *heap)
{
    if (!cx_is_list(list))
        return refuse_value("several names unpack a list", list, heap);
    if (cx_size(list) != length)
        return cx_refuse(heap, "cannot unpack a list of %zu items into %" PRId64 " names",
                         cx_length(list), length);
    return CX_UNSET;
}

static cx_ref
check_order(const cx_instruction *at, const cx_ref *r, cx_heap *heap)
{
    cx_ref bag = r[at->b];
    bool commutes = at->count > 1;

    if ((cx_flags_of(bag) & CX_LUMPED) == 0 || !cx_is_bag(bag) || cx_length(bag) == 2)
        return CX_UNSET;
    for (size_t i = 1; i < at->count; i++) {
        cx_ref sum = r[at->reads[i]];

        commutes = commutes && (cx_is_number(sum) || cx_is_form(sum) || cx_is_bag(sum));
    }
    return commutes ? CX_UNSET : cx_request(CX_NEED_ALL_FIELDS, bag, heap);
}

static cx_ref
open_deal(const cx_instruction *at, cx_ref *deal, cx_heap *heap)
{
    cx_ref bag = deal[CX_DEAL_DECK], arguments[] = {bag, deal[CX_DEAL_ROOM]};
    cx_call call = {at->node->builtin, arguments, 2, at->node->place, 0, heap, heap->ctx};
    size_t mark = cx_mark(heap), position = 0, kinds = cx_kinds(bag);
    int64_t earlier = 0;
    cx_entry entry;
    ulong room;

    if (cx_special_of(at->node) == CX_SPECIAL_DEAL && cx_flags_of(bag) != 0)
        return cx_request_detail(bag, heap);
    if ((at->width == CX_DEAL_WIDTH && !cx_natural_argument(&room, &call, 1)) ||
        cx_refs_reserve(&heap->stack, 1 + 3 * kinds, heap) != CX_OK)
        return CX_NONE;
    heap->stack.items[mark] = deal[CX_DEAL_POSITION];
    heap->stack.count += 1 + 3 * kinds;
    for (size_t i = 0; cx_next_entry(&entry, &position, bag); i++, earlier += entry.copies) {
        cx_ref *triple = heap->stack.items + mark + 1 + 3 * (at->option ? kinds - 1 - i : i);

        triple[0] = entry.item;
        triple[1] = cx_small(entry.copies);
        triple[2] = cx_small(at->option ? earlier : cx_size(bag) - earlier - entry.copies);
    }
    deal[CX_DEAL_POSITION] = cx_small(1);
    deal[CX_DEAL_DECK] = cx_pop_list(mark, heap);
    return deal[CX_DEAL_DECK] == CX_NONE ? CX_NONE : CX_UNSET;
}

static cx_ref
pop(cx_collection kind, size_t mark, cx_heap *heap)
{
    if (kind == CX_AS_LIST)
        return cx_pop_list(mark, heap);
    return kind == CX_AS_SET ? cx_pop_set(mark, heap) : cx_pop_entries(mark, heap);
}

static cx_ref
operate_on_all(const cx_instruction *at, cx_ref *r, cx_machine *m)
{
    cx_ref *words = cx_gather(at, r);
    cx_heap *heap = &m->store.heap;

    switch (at->opcode) {
    case CX_OP_LIST:
        return cx_make_list(words, at->count, heap);
    case CX_OP_BAG:
        return make_bag(words, at->count, heap);
    case CX_OP_CARD:
        return cx_make_card(words, at->count / 2, heap);
    case CX_OP_REPLACE:
        return replace_item(words[0], words[1], words[2], heap);
    default:
        return push_entry(words[0], words[1], words[2], heap);
    }
}

cx_ref
cx_operate(const cx_instruction *at, cx_ref *r, cx_machine *m)
{
    cx_heap *heap = &m->store.heap;
    cx_ref b = r[at->b], c = r[at->c];

    switch (at->opcode) {
    case CX_OP_TAKE_OUT:
        return take_out(b, c, heap);
    case CX_OP_DIVIDE:
        return cx_divide(b, c, heap);
    case CX_OP_FLOOR_DIVIDE:
        return cx_floor_divide(b, c, heap);
    case CX_OP_MODULO:
        return cx_modulo(b, c, heap);
    case CX_OP_POWER:
        return cx_power(b, c, heap);
    case CX_OP_ACCUMULATE:
        return b == CX_UNSET ? c : cx_add(b, c, heap);
    case CX_OP_RANGE:
        return make_range(b, c, heap);
    case CX_OP_INDEX:
        return item_at(b, c, heap);
    case CX_OP_POP:
        return pop(at->option, (size_t)cx_small_value(b), heap);
    case CX_OP_CHECK_SET:
        return check_set(at->node, b, heap);
    case CX_OP_CHECK_LENGTH:
        return check_length(b, cx_small_value(c), heap);
    case CX_OP_CHECK_ORDER:
        return check_order(at, r, heap);
    case CX_OP_DEAL_OPEN:
        return open_deal(at, r + at->a, heap);
    case CX_OP_RANGE_START:
        return are_range_ends(b, c, heap) ? CX_UNSET : CX_NONE;
    case CX_OP_EACH_START:
        r[at->a + CX_EACH_COLLECTION] = b;
        r[at->a + CX_EACH_POSITION] = r[at->a + CX_EACH_GIVEN] = cx_small(0);
        return cx_is_list(b) || cx_is_bag(b)
                   ? CX_UNSET
                   : refuse_value("a loop needs a list or a bag", b, heap);
    default:
        return operate_on_all(at, r, m);
    }
}

static cx_ref
is_in_range(cx_ref item, cx_ref first, cx_ref last, cx_heap *heap)
{
    int span, low, high;

    if (!are_range_ends(first, last, heap) || cx_compare(&span, first, last, heap) != CX_OK)
        return CX_NONE;
    if (span > 0)
        return CX_FALSE;
    if (cx_compare(&low, item, first, heap) != CX_OK ||
        cx_compare(&high, item, last, heap) != CX_OK)
        return CX_NONE;
    if (low < 0 || high > 0)
        return CX_FALSE;
    return cx_is_form(item) ? cx_request_detail(item, heap) : cx_boolean(cx_is_integer(item));
}

static bool
keep_offsets(size_t mark, bool several, cx_heap *heap)
{
    bool fit = heap->stack.count == mark + 1 || (several && heap->stack.count > mark);

    for (size_t i = mark; fit && i < heap->stack.count; i++)
        fit = cx_is_small(heap->stack.items[i]);
    if (!fit)
        heap->stack.count = mark;
    return fit;
}

cx_ref
cx_decide(const cx_instruction *at, const cx_ref *r, cx_heap *heap)
{
    cx_ref b = r[at->b], c = r[at->c], truth;
    int order;

    if (at->opcode == CX_OP_COMPARE) {
        if (cx_compare(&order, b, c, heap) != CX_OK)
            return CX_NONE;
        return cx_boolean((at->option >> (order + 1) & 1) != 0);
    }
    if (at->opcode == CX_OP_UNLESS_NUMBER)
        return cx_boolean(!cx_is_number(b) && !cx_is_form(b));
    if (at->opcode == CX_OP_UNLESS_OFFSETS)
        return cx_boolean(!keep_offsets((size_t)cx_small_value(b), at->option, heap));
    if (at->opcode == CX_OP_IN_RANGE)
        truth = is_in_range(b, c, r[at->reads[2]], heap);
    else if (at->opcode != CX_OP_IN)
        return refuse_value("a condition must be true or false", b, heap);
    else if (!cx_is_list(c) && !cx_is_bag(c))
        return refuse_value("'in' needs a list or a bag", c, heap);
    else if ((truth = cx_count(c, b, heap)) != CX_NONE)
        truth = cx_boolean(truth != cx_small(0));
    return truth == CX_NONE ? CX_NONE : cx_boolean(truth == cx_boolean(at->option));
}
