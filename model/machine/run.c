/* The interpreter's loop. Small integers stay here; all else goes to operations.c. */
#include "model/machine/machine.h"
#include "model/values/bits.h"
#include "model/values/jumble.h"
#include "model/values/lump.h"

static inline bool
fits(int64_t n)
{
    return n >= COEFF_MIN && n <= COEFF_MAX;
}

static inline cx_ref
add(cx_ref a, cx_ref b, cx_heap *heap)
{
    return cx_is_small(a & b) && fits(cx_small_value(a) + cx_small_value(b)) ? a + b - 1
                                                                             : cx_add(a, b, heap);
}

static inline cx_ref
unite(cx_ref a, cx_ref b, cx_heap *heap)
{
    return cx_kind_of(a) == CX_KIND_BITS && cx_kind_of(b) == CX_KIND_BITS
               ? cx_merge_bags(CX_BAG_UNION, a, b, heap)
               : cx_add(a, b, heap);
}

static inline cx_ref
subtract(cx_ref a, cx_ref b, cx_heap *heap)
{
    return cx_is_small(a & b) && fits(cx_small_value(a) - cx_small_value(b))
               ? a - b + 1
               : cx_subtract(a, b, heap);
}

static inline cx_ref
multiply(cx_ref a, cx_ref b, bool repeats, cx_heap *heap)
{
    int64_t product;

    if (cx_is_small(a & b) &&
        !__builtin_mul_overflow(cx_small_value(a), cx_small_value(b), &product) && fits(product))
        return cx_small(product);
    if (b == cx_small(1) && cx_is_number(a))
        return a;
    return repeats ? cx_repeat(cx_multiply, a, b, heap) : cx_multiply(a, b, heap);
}

static inline cx_ref
divide_naturals(const cx_instruction *at, cx_ref *r, cx_machine *m)
{
    int64_t a = cx_small_value(r[at->b]), b = cx_small_value(r[at->c]);

    if (!cx_is_small(r[at->b] & r[at->c]) || a < 0 || b <= 0)
        return cx_operate(at, r, m);
    return cx_small(at->opcode == CX_OP_MODULO ? a % b : a / b);
}

static inline cx_ref
item(const cx_instruction *at, cx_ref *r, cx_machine *m)
{
    cx_ref list = r[at->b], index = r[at->c];

    if (cx_is_list(list) && cx_is_small(index) && index >> 1 < cx_length(list))
        return cx_items(list)[index >> 1];
    return cx_operate(at, r, m);
}

static inline cx_ref
start_each(const cx_instruction *at, cx_ref *r, cx_machine *m)
{
    r[at->a + CX_EACH_COLLECTION] = r[at->b];
    r[at->a + CX_EACH_POSITION] = r[at->a + CX_EACH_GIVEN] = cx_small(0);
    return cx_flags_of(r[at->b]) == 0 && (cx_is_list(r[at->b]) || cx_is_bag(r[at->b]))
               ? CX_UNSET
               : cx_operate(at, r, m);
}

static inline bool
leaves_trial(const cx_instruction *at, size_t base, const cx_trial *trial)
{
    return trial != NULL && trial->base == base && at > trial->start && at <= trial->last &&
           at + at->jump >= trial->last;
}

static inline cx_ref
compare(const cx_instruction *at, const cx_ref *r, cx_heap *heap)
{
    int64_t a = (int64_t)r[at->b], b = (int64_t)r[at->c];
    bool only_equality = at->option == CX_EQUAL || at->option == (CX_LESS | CX_GREATER);

    /* Strings are interned, so their addresses tell whether they are equal. */
    if (!cx_is_small((cx_ref)(a & b)) &&
        !(only_equality && cx_kind_of(r[at->b]) == CX_KIND_STRING &&
          cx_kind_of(r[at->c]) == CX_KIND_STRING))
        return cx_decide(at, r, heap);
    return cx_boolean((at->option >> ((a >= b) + (a > b)) & 1) != 0);
}

static inline cx_ref
test(const cx_instruction *at, const cx_ref *r, cx_heap *heap)
{
    return cx_is_boolean(r[at->b]) ? cx_boolean(r[at->b] == cx_boolean(at->option))
                                   : cx_decide(at, r, heap);
}

static inline cx_ref
member(const cx_instruction *at, const cx_ref *r, cx_heap *heap)
{
    if (cx_kind_of(r[at->c]) != CX_KIND_BITS || !cx_is_small(r[at->b]))
        return cx_decide(at, r, heap);
    return cx_boolean(has_bit(r[at->c], cx_small_value(r[at->b])) == at->option);
}

static inline cx_ref
check_set(const cx_instruction *at, cx_ref *r, cx_machine *m)
{
    return r[at->b] != CX_UNSET && !cx_is_pile(r[at->b]) ? CX_UNSET : cx_operate(at, r, m);
}

static inline cx_ref
start_range(const cx_instruction *at, cx_ref *r, cx_machine *m)
{
    r[at->a + CX_RANGE_NEXT] = r[at->b];
    r[at->a + CX_RANGE_LAST] = r[at->c];
    return cx_is_small(r[at->b] & r[at->c]) ? CX_UNSET : cx_operate(at, r, m);
}

static inline cx_ref
push(cx_ref value, cx_ref copies, cx_heap *heap)
{
    if (copies != cx_small(1) && cx_flags_of(value) != 0 &&
        cx_refs_append(&heap->stack, value, heap) != CX_OK)
        return CX_NONE;
    return cx_refs_append(&heap->stack, value, heap) == CX_OK ? CX_UNSET : CX_NONE;
}

static inline cx_ref
step_range(cx_ref *loop, cx_heap *heap)
{
    cx_ref next = loop[CX_RANGE_NEXT], last = loop[CX_RANGE_LAST];
    int order = (int64_t)next > (int64_t)last;

    if (!cx_is_small(next & last) && cx_compare(&order, next, last, heap) != CX_OK)
        return CX_NONE;
    if (order > 0)
        return CX_FALSE;
    loop[CX_LOOP_ITEM] = next;
    loop[CX_RANGE_NEXT] = add(next, cx_small(1), heap);
    return loop[CX_RANGE_NEXT] == CX_NONE ? CX_NONE : CX_TRUE;
}

static inline cx_ref
step_collection(cx_ref *loop, bool weighted)
{
    size_t position = (size_t)cx_small_value(loop[CX_EACH_POSITION]);
    cx_entry entry;

    if (!cx_next_entry(&entry, &position, loop[CX_EACH_COLLECTION]))
        return CX_FALSE;
    loop[CX_LOOP_ITEM] = entry.item;
    loop[CX_LOOP_COPIES] = cx_small(entry.copies);
    if (weighted || loop[CX_EACH_GIVEN] == cx_small(entry.copies - 1)) {
        loop[CX_EACH_POSITION] = cx_small((int64_t)position);
        loop[CX_EACH_GIVEN] = cx_small(0);
    } else {
        loop[CX_EACH_GIVEN] += 2;
    }
    return CX_TRUE;
}

static inline cx_ref
add_or_unite(const cx_instruction *at, const cx_ref *r, cx_heap *heap)
{
    return at->option ? unite(r[at->b], r[at->c], heap) : add(r[at->b], r[at->c], heap);
}

static inline cx_ref
keep_if(bool is_plain, const cx_instruction *at, cx_ref *r, cx_machine *m)
{
    return is_plain ? r[at->b] : cx_operate(at, r, m);
}

static inline bool
stops_at_sync(const cx_instruction *at, bool branched, const cx_machine *m)
{
    return at->option ? m->stops_after_loops : branched;
}

static inline void
write_result(cx_ref *r, const cx_instruction *at, cx_ref value)
{
    if (at->width > 0)
        r[at->a] = value;
}

/* A jump back pays for the round that it ends. */
static inline bool
may_go_on(cx_ref is_taken, const cx_instruction *jump, cx_machine *m)
{
    return is_taken != CX_NONE && (is_taken != CX_TRUE || jump->jump > 0 ||
                                   cx_safe_point(2 + (uint64_t)-jump->jump * 3 / 4, m) == CX_OK);
}

static inline const cx_instruction *
successor(cx_ref is_taken, const cx_instruction *jump)
{
    return jump + (is_taken == CX_TRUE ? jump->jump : 1);
}

/* An instruction that may move the registers, or go to another function or past a loop. Unless it
 * has entered one, the result is for the register that *at then writes. */
static cx_ref
transfer(const cx_instruction **at, size_t *base, bool *entered, cx_machine *m)
{
    const cx_instruction *exit;
    cx_ref value = CX_NONE;

    *entered = false;
    switch ((*at)->opcode) {
    case CX_OP_EACH_START:
        if ((exit = cx_try_orders(*at, *base, m)) == NULL)
            return CX_NONE;
        *at = exit;
        *entered = true;
        return CX_UNSET;
    case CX_OP_CONSTANT:
        return cx_constant_value((*at)->node->definition, m);
    case CX_OP_QUERY:
        return m->host->answer(*at, *base, m);
    case CX_OP_COMMUTES:
        return cx_try_rounds(*at, *base, m);
    case CX_OP_CALL:
        if (cx_enter_call(&value, at, base, m) != CX_OK)
            return CX_NONE;
        *entered = value == CX_NONE;
        return *entered ? CX_UNSET : value;
    default:
        value = (m->registers.items + *base)[(*at)->b];
        return cx_leave_call(value, at, base, m) == CX_OK ? value : CX_NONE;
    }
}

const cx_instruction *
cx_run(const cx_instruction *at, size_t base, bool branched, cx_machine *m)
{
    cx_heap *heap = &m->store.heap;
    cx_ref *r = m->registers.items + base, value;
    size_t depth = m->frame_count;
    bool entered;

    for (;;) {
        switch ((cx_opcode)at->opcode) {
        case CX_OP_MOVE:
            r[at->a] = r[at->b];
            at++;
            continue;
        case CX_OP_ADD:
            value = add_or_unite(at, r, heap);
            break;
        case CX_OP_SUBTRACT:
            value = subtract(r[at->b], r[at->c], heap);
            break;
        case CX_OP_MULTIPLY:
            value = multiply(r[at->b], r[at->c], at->option, heap);
            break;
        case CX_OP_FLOOR_DIVIDE:
        case CX_OP_MODULO:
            value = divide_naturals(at, r, m);
            break;
        case CX_OP_INDEX:
            value = item(at, r, m);
            break;
        case CX_OP_FIELD:
            value = cx_field(r[at->b], r[at->c], heap);
            break;
        case CX_OP_PUSH:
            value = push(r[at->b], r[at->c], heap);
            break;
        case CX_OP_MARK:
            value = cx_small((int64_t)heap->stack.count);
            break;
        case CX_OP_SUMSET:
            value = cx_pop_sumset(r[at->b], (size_t)cx_small_value(r[at->c]), at->option,
                                  r[at->reads[2]], heap);
            break;
        case CX_OP_BUILTIN:
            value = cx_call_builtin(at, r, m);
            break;
        case CX_OP_RANGE_START:
            value = start_range(at, r, m);
            break;
        case CX_OP_CHECK_SET:
            value = check_set(at, r, m);
            break;
        case CX_OP_NOTE_JUMBLE:
            value = keep_if(cx_flags_of(r[at->c]) == 0, at, r, m);
            break;
        case CX_OP_PASS_JUMBLE:
            value = keep_if(r[at->c] == CX_UNSET, at, r, m);
            break;
        case CX_OP_EACH_START:
            if ((value = start_each(at, r, m)) != CX_DECLINED)
                break;
            /* fall through */
        case CX_OP_CONSTANT:
        case CX_OP_QUERY:
        case CX_OP_COMMUTES:
        case CX_OP_CALL:
            goto transfer;
        case CX_OP_JUMP:
            if (leaves_trial(at, base, m->trial))
                return at;
            value = CX_TRUE;
            goto jump;
        case CX_OP_TEST:
            value = test(at, r, heap);
            goto jump;
        case CX_OP_COMPARE:
            value = compare(at, r, heap);
            goto jump;
        case CX_OP_IN:
            value = member(at, r, heap);
            goto jump;
        case CX_OP_UNLESS_BITS:
            value = cx_boolean(cx_kind_of(r[at->b]) != CX_KIND_BITS);
            goto jump;
        case CX_OP_IN_RANGE:
        case CX_OP_UNLESS_NUMBER:
        case CX_OP_UNLESS_OFFSETS:
            value = cx_decide(at, r, heap);
            goto jump;
        case CX_OP_RANGE_NEXT:
            value = step_range(r + at->a, heap);
            goto jump;
        case CX_OP_EACH_NEXT:
            value = step_collection(r + at->a, at->option);
            goto jump;
        case CX_OP_OBSERVE:
            if ((value = test(at, r, heap)) == CX_TRUE)
                return at;
            break;
        case CX_OP_SYNC:
            if (stops_at_sync(at, branched, m))
                return at;
            at++;
            continue;
        case CX_OP_MERGE:
        case CX_OP_DRAW:
        case CX_OP_DRAW_HAND:
        case CX_OP_UNIFORM:
        case CX_OP_CHANCE:
        case CX_OP_DEAL_START:
        case CX_OP_DEAL_NEXT:
        case CX_OP_DEAL_END:
        case CX_OP_SUMMARY:
        case CX_OP_REGION:
        case CX_OP_DRAW_LAW:
        case CX_OP_CHOOSE:
        case CX_OP_RECORD:
            return at;
        case CX_OP_RETURN:
            if (m->frame_count == depth)
                return at;
        transfer : {
            const cx_instruction *moved = at;
            size_t moved_base = base;

            value = transfer(&moved, &moved_base, &entered, m);
            at = moved;
            base = moved_base;
            r = m->registers.items + base;
            if (entered)
                continue;
            break;
        }
        default:
            value = cx_operate(at, r, m);
        }
        if (value == CX_NONE)
            break;
        write_result(r, at++, value);
        continue;
    jump:
        if (!may_go_on(value, at, m))
            break;
        at = successor(value, at);
    }
    cx_unwind(at, depth, m);
    return NULL;
}
