/* Piles, and the lumping of cards that a program cannot tell apart.
 *
 * A query starts with no fields: each card that enters a pile has the others hidden, so cards that
 * agree on the rest become one item. Reading a hidden field, or comparing such cards, asks the
 * query to start again with more. So no result can depend on the lumping. */
#include "model/machine/machine.h"
#include "model/values/bag.h"

void
cx_pack(cx_ref *words, const cx_ref *r, const int *registers, size_t count, const cx_machine *m)
{
    for (size_t i = 0; i < count; i++) {
        cx_ref value = r[registers[i]];

        words[i] = cx_is_shuffled(value) ? cx_pack_pile(value, r, registers, i, m) : value;
    }
}

static cx_ref
refuse_field(cx_ref card, cx_ref name, cx_heap *heap)
{
    cx_suggestion suggestion = {.wanted = cx_string_of(name)};

    cx_set_error(heap->ctx, CX_EDOMAIN, "this card has no field '%s'", suggestion.wanted);
    for (size_t i = 0; i < cx_length(card); i += 2) {
        const char *field = cx_string_of(cx_items(card)[i]);

        cx_suggest(&suggestion, field);
        cx_set_error(heap->ctx, CX_EDOMAIN, "%s%s%s", cx_ctx_error(heap->ctx),
                     i == 0 ? ", only " : ", ", field);
    }
    cx_add_suggestion(&suggestion, heap->ctx);
    return CX_NONE;
}

cx_ref
cx_field(cx_ref card, cx_ref name, cx_heap *heap)
{
    if (cx_kind_of(card) != CX_KIND_CARD)
        return cx_refuse(heap, "'.%s' needs a card, not %s", cx_string_of(name),
                         cx_type_name(card));
    for (const cx_ref *field = cx_items(card); field < cx_items(card) + cx_length(card); field += 2)
        if (field[0] == name)
            return field[1] == CX_HIDDEN ? cx_request(CX_NEED_FIELD, name, heap) : field[1];
    return refuse_field(card, name, heap);
}

static cx_ref
lump_card(cx_ref card, cx_ref fields, cx_heap *heap)
{
    size_t mark = cx_mark(heap), length;

    for (size_t i = 0; i < cx_length(card); i += 2) {
        bool is_read = false;

        for (size_t j = 0; j < cx_length(fields); j++)
            is_read = is_read || cx_items(fields)[j] == cx_items(card)[i];
        cx_push(cx_items(card)[i], heap);
        cx_push(is_read ? cx_items(card)[i + 1] : CX_HIDDEN, heap);
    }
    if (!cx_pop(&length, mark, heap))
        return CX_NONE;
    return cx_intern(CX_KIND_CARD, heap->stack.items + mark, length, heap);
}

cx_ref
cx_lump(cx_ref bag, cx_machine *m)
{
    cx_heap *heap = &m->store.heap;
    cx_ref key[] = {bag, m->fields}, payload[2] = {CX_NONE};
    size_t mark = cx_mark(heap), position = 0;
    const cx_ref *found;
    cx_entry entry;

    if (m->fields == CX_UNSET || !cx_next_entry(&entry, &position, bag) ||
        cx_kind_of(entry.item) != CX_KIND_CARD)
        return bag;
    if ((key[0] = cx_make_list(key, CX_COUNT(key), heap)) == CX_NONE)
        return CX_NONE;
    if ((found = cx_dict_find(&m->recent, key)) != NULL)
        return *found;
    do
        cx_push_entry(lump_card(entry.item, m->fields, heap), entry.copies, heap);
    while (!heap->stack_failed && cx_next_entry(&entry, &position, bag));
    payload[0] = cx_pop_entries(mark, heap);
    if (payload[0] == CX_NONE || cx_dict_set(&m->recent, key, payload, heap) != CX_OK)
        return CX_NONE;
    return payload[0];
}

static cx_ref
lump_deck(cx_ref deck, cx_machine *m)
{
    cx_explanation *notes = &m->explanation;
    cx_ref bag = cx_lump(deck, m);
    cx_deck_note note = {0};
    size_t position = 0;
    cx_entry entry;

    if (bag == CX_NONE || notes->stream == NULL || notes->deck_count == CX_NOTED_DECKS ||
        m->queries != 1)
        return bag;
    for (note.cards = cx_size(bag); cx_next_entry(&entry, &position, bag); note.classes++)
        note.has_fields = cx_kind_of(entry.item) == CX_KIND_CARD;
    for (size_t i = 0; i < notes->deck_count; i++)
        if (notes->decks[i].cards == note.cards && notes->decks[i].classes == note.classes)
            return bag;
    notes->decks[notes->deck_count++] = note;
    return bag;
}

static cx_ref
make_endless(cx_ref deck, cx_machine *m)
{
    cx_ref bag = lump_deck(deck, m);

    return bag == CX_NONE ? CX_NONE : cx_intern(CX_KIND_ENDLESS, &bag, 1, &m->store.heap);
}

cx_ref
cx_lump_packed(cx_ref word, cx_machine *m)
{
    if (cx_kind_of(word) == CX_KIND_ENDLESS)
        return make_endless(cx_items(word)[0], m);
    if ((word & CX_TAG_MASK) != CX_TAG_CONTENTS)
        return word;
    word = lump_deck(word ^ CX_TAG_CONTENTS, m);
    return word == CX_NONE ? CX_NONE : word | CX_TAG_CONTENTS;
}

static cx_ref
put_back(const cx_call *call, cx_machine *m)
{
    cx_ref pile = call->arguments[0], bag;

    if (!cx_is_pile(pile))
        return cx_bad_argument(call, 0, "a pile");
    if ((bag = cx_bag_argument(call, 1)) == CX_NONE || !cx_is_shuffled(pile))
        return bag == CX_NONE ? CX_NONE : CX_UNSET;
    if ((bag = cx_lump(bag, m)) == CX_NONE ||
        (bag = cx_add(cx_pile_contents(pile, m), bag, call->heap)) == CX_NONE)
        return CX_NONE;
    m->piles.items[pile >> 8] = bag;
    return CX_UNSET;
}

cx_ref
cx_pile_builtin(cx_call *call, cx_machine *m)
{
    cx_ref bag;

    if (call->builtin->special == CX_SPECIAL_PUT_BACK)
        return put_back(call, m);
    if (call->builtin->special == CX_SPECIAL_LEN)
        return cx_is_shuffled(call->arguments[0])
                   ? cx_small(cx_size(cx_pile_contents(call->arguments[0], m)))
                   : cx_refuse(call->heap, "len: an endless pile has no length");
    if ((bag = cx_bag_argument(call, 0)) == CX_NONE)
        return CX_NONE;
    if (call->builtin->special == CX_SPECIAL_ENDLESS)
        return make_endless(bag, m);
    if (cx_refs_append(&m->piles, lump_deck(bag, m), call->heap) != CX_OK)
        return CX_NONE;
    return cx_slot(m->piles.count - 1);
}
