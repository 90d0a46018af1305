/* Cards that a program cannot tell apart are drawn as one class.
 *
 * A query starts with no rules, and each card that enters a pile has all its fields hidden. Reading
 * a hidden field asks the query to start again with one more rule, which splits the class: by the
 * field's value or, if the program only tests it, by the test's result. Comparing lumped cards
 * asks for all fields. So no result can depend on the lumping.
 *
 * A lumped card's first field, named "", lists its facts: 2 * a test's index + its result. */
#include "model/machine/machine.h"
#include "model/values/bag.h"

/* A rule is a list of these. It applies to one class, or to all if that is unset. */
enum { RULE_CLASS, RULE_FIELD, RULE_TEST, RULE_LENGTH };

/* A test's row. The field stands as CX_UNSET among the operands. A witness is a value of the field
 * that gives each result. */
enum { TEST_FIELD, TEST_OPCODE, TEST_OPTION, TEST_OPERANDS, TEST_WITNESSES = TEST_OPERANDS + 3 };

/* Each split costs an attempt, so only a few are made, and only early ones are kept narrow. */
enum { MOST_NARROW_RULES = 8, CHEAP_ATTEMPT_STEPS = 200000 };

static const cx_ref *
find_field(cx_ref card, cx_ref name)
{
    for (const cx_ref *field = cx_items(card); field < cx_items(card) + cx_length(card); field += 2)
        if (field[0] == name)
            return field + 1;
    return NULL;
}

static cx_ref
refuse_field(cx_ref card, cx_ref name, cx_heap *heap)
{
    cx_suggestion suggestion = {.wanted = cx_string_of(name)};
    size_t first = cx_length(card) > 0 && *cx_string_of(cx_items(card)[0]) == 0 ? 2 : 0;

    cx_set_error(heap->ctx, CX_EDOMAIN, "this card has no field '%s'", suggestion.wanted);
    for (size_t i = first; i < cx_length(card) && i < 40; i += 2) {
        const char *field = cx_string_of(cx_items(card)[i]);

        cx_suggest(&suggestion, field);
        cx_set_error(heap->ctx, CX_EDOMAIN, "%s%s%s", cx_ctx_error(heap->ctx),
                     i == first ? ", only " : ", ", field);
    }
    cx_add_suggestion(&suggestion, heap->ctx);
    return CX_NONE;
}

cx_ref
cx_field(cx_ref card, cx_ref name, cx_heap *heap)
{
    const cx_ref *field;

    if (cx_kind_of(card) != CX_KIND_CARD)
        return cx_refuse(heap, "'.%s' needs a card, not %s", cx_string_of(name),
                         cx_type_name(card));
    return (field = find_field(card, name)) != NULL ? *field : refuse_field(card, name, heap);
}

/* Describes the test that follows a field's read, unless its other operands are themselves vague.
 */
static bool
describe_test(cx_ref *test, const cx_instruction *read, const cx_ref *r)
{
    const cx_instruction *next = read + 1;

    test[TEST_FIELD] = r[read->c];
    test[TEST_OPCODE] = cx_small(next->opcode);
    test[TEST_OPTION] = cx_small(next->option);
    for (size_t i = 0; i < TEST_WITNESSES - TEST_OPERANDS; i++) {
        cx_ref operand = i >= next->count ? CX_FALSE : r[next->reads[i]];

        if (i < next->count && next->reads[i] == read->a)
            operand = CX_UNSET;
        else if (cx_flags_of(operand) != 0 || cx_is_pile(operand))
            return false;
        test[TEST_OPERANDS + i] = operand;
    }
    return true;
}

cx_ref
cx_hidden_field(const cx_instruction *read, const cx_ref *r, cx_machine *m)
{
    cx_ref rule[RULE_LENGTH] = {r[read->b], r[read->c], CX_UNSET}, test[TEST_WITNESSES];
    cx_ref facts = cx_items(rule[RULE_CLASS])[1];
    cx_heap *heap = &m->store.heap;
    size_t index;

    if (read->option && describe_test(test, read, r)) {
        m->tests.width = TEST_WITNESSES;
        m->tests.payload = 2;
        if (cx_dict_add(&index, &m->tests, test, heap) != CX_OK)
            return CX_NONE;
        for (size_t i = 0; i < cx_length(facts); i++)
            if ((size_t)cx_small_value(cx_items(facts)[i]) / 2 == index)
                return cx_row(&m->tests,
                              index)[TEST_WITNESSES + cx_small_value(cx_items(facts)[i]) % 2];
        rule[RULE_TEST] = cx_small((int64_t)index);
    }
    facts = cx_make_list(rule, RULE_LENGTH, heap);
    return facts == CX_NONE ? CX_NONE : cx_request(CX_NEED_FIELD, facts, heap);
}

cx_ref
cx_add_rule(cx_ref rules, cx_ref request, uint64_t steps, cx_heap *heap)
{
    const cx_ref *wanted = cx_items(request);
    bool is_early = cx_length(rules) < MOST_NARROW_RULES;
    cx_ref rule[RULE_LENGTH] = {is_early && steps < CHEAP_ATTEMPT_STEPS ? wanted[RULE_CLASS]
                                                                        : CX_UNSET,
                                wanted[RULE_FIELD], is_early ? wanted[RULE_TEST] : CX_UNSET};
    cx_ref added = cx_make_list(rule, RULE_LENGTH, heap);

    added = cx_make_list(&added, 1, heap);
    return added == CX_NONE ? CX_NONE : cx_add(rules, added, heap);
}

void
cx_describe_rules(FILE *stream, cx_ref rules)
{
    const char *separator = ", by ";

    for (size_t i = 0; i < cx_length(rules); i++) {
        const cx_ref *rule = cx_items(cx_items(rules)[i]);
        bool is_first = true, is_read = false;

        for (size_t j = 0; j < cx_length(rules); j++) {
            const cx_ref *other = cx_items(cx_items(rules)[j]);

            is_first = is_first && (j >= i || other[RULE_FIELD] != rule[RULE_FIELD]);
            is_read =
                is_read || (other[RULE_FIELD] == rule[RULE_FIELD] && other[RULE_TEST] == CX_UNSET);
        }
        if (is_first)
            fprintf(stream, "%s%s%s", separator, is_read ? "" : "tests of ",
                    cx_string_of(rule[RULE_FIELD]));
        separator = " and ";
    }
}

/* The fact that a test gives about this value of its field; CX_UNSET if the test is an error. */
static cx_ref
find_fact(size_t index, cx_ref value, cx_machine *m)
{
    static const int reads[] = {0, 1, 2};
    cx_ref *test = cx_row(&m->tests, index), operands[CX_COUNT(reads)], result;
    cx_instruction instruction = {.opcode = (uint8_t)cx_small_value(test[TEST_OPCODE]),
                                  .option = (uint8_t)cx_small_value(test[TEST_OPTION]),
                                  .b = 0,
                                  .c = 1,
                                  .reads = reads};

    for (size_t i = 0; i < CX_COUNT(reads); i++)
        operands[i] = test[TEST_OPERANDS + i] == CX_UNSET ? value : test[TEST_OPERANDS + i];
    if ((result = cx_decide(&instruction, operands, &m->store.heap)) == CX_NONE)
        return m->store.heap.ctx->status == CX_EDOMAIN ? CX_UNSET : CX_NONE;
    test[TEST_WITNESSES + (result == CX_TRUE)] = value;
    return cx_small(2 * (int64_t)index + (result == CX_TRUE));
}

/* words holds the class of the card so far. */
static cx_status
apply_rule(cx_ref *words, cx_ref card, const cx_ref *rule, cx_machine *m)
{
    const cx_ref *field = find_field(card, rule[RULE_FIELD]);
    cx_heap *heap = &m->store.heap;
    cx_ref fact = CX_UNSET;

    if (field == NULL)
        return CX_OK;
    if (rule[RULE_TEST] != CX_UNSET)
        fact = find_fact((size_t)cx_small_value(rule[RULE_TEST]), *field, m);
    if (fact == CX_UNSET) {
        words[2 + (field - cx_items(card))] = *field;
        return CX_OK;
    }
    if ((fact = cx_make_list(&fact, 1, heap)) != CX_NONE)
        fact = words[1] = cx_add(words[1], fact, heap);
    return cx_status_of(fact, heap);
}

static cx_ref
lump_card(cx_ref *words, cx_ref card, cx_machine *m)
{
    size_t length = cx_length(card) + 2;
    cx_heap *heap = &m->store.heap;
    cx_ref lump;

    if ((words[0] = cx_make_string("", heap)) == CX_NONE ||
        (words[1] = cx_make_list(NULL, 0, heap)) == CX_NONE)
        return CX_NONE;
    for (size_t i = 2; i < length; i++)
        words[i] = i % 2 == 0 ? cx_items(card)[i - 2] : CX_HIDDEN;
    lump = cx_intern(CX_KIND_CARD, words, length, heap);
    for (size_t i = 0; i < cx_length(m->rules) && lump != CX_NONE; i++) {
        const cx_ref *rule = cx_items(cx_items(m->rules)[i]);

        if (rule[RULE_CLASS] == CX_UNSET || rule[RULE_CLASS] == lump)
            lump = apply_rule(words, card, rule, m) == CX_OK
                       ? cx_intern(CX_KIND_CARD, words, length, heap)
                       : CX_NONE;
    }
    return lump != CX_NONE && cx_flags_of(lump) == 0 ? card : lump;
}

cx_ref
cx_lump(cx_ref bag, cx_machine *m)
{
    cx_heap *heap = &m->store.heap;
    cx_ref key[] = {bag, m->rules}, payload[2] = {CX_NONE}, *words = NULL;
    size_t mark = cx_mark(heap), position = 0, capacity = 0;
    const cx_ref *found;
    cx_entry entry;

    if (m->rules == CX_UNSET || !cx_next_entry(&entry, &position, bag) ||
        cx_kind_of(entry.item) != CX_KIND_CARD)
        return bag;
    if ((key[0] = cx_make_list(key, CX_COUNT(key), heap)) == CX_NONE)
        return CX_NONE;
    if ((found = cx_dict_find(&m->recent, key)) != NULL)
        return *found;
    do {
        if (cx_grow(&words, &capacity, cx_length(entry.item) + 2, sizeof *words, heap->ctx) !=
            CX_OK)
            entry.item = CX_NONE;
        else if (cx_flags_of(entry.item) == 0)
            entry.item = lump_card(words, entry.item, m);
        cx_push_entry(entry.item, entry.copies, heap);
    } while (!heap->stack_failed && cx_next_entry(&entry, &position, bag));
    cx_free(words, heap->ctx);
    payload[0] = cx_pop_entries(mark, heap);
    if (payload[0] == CX_NONE || cx_dict_set(&m->recent, key, payload, heap) != CX_OK)
        return CX_NONE;
    return payload[0];
}
