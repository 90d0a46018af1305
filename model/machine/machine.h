/* The machine runs code up to the next draw, where its caller takes over. */
#ifndef CX_MODEL_MACHINE_H
#define CX_MODEL_MACHINE_H

#include "model/compiler/code.h"
#include "model/compiler/commuting.h"

enum { CX_NOTED_DECKS = 4, CX_MOST_REASONS = 6, CX_RECENT_MEMOS = 16 };

typedef struct {
    int64_t cards;
    size_t classes;
    bool has_names, has_groups;
} cx_deck_note;

/* What --explain gathers. */
typedef struct {
    FILE *stream; /* NULL unless it was asked for */
    uint64_t queries, other_queries, other_states;
    cx_deck_note decks[CX_NOTED_DECKS];
    size_t deck_count;
    bool has_worklist; /* whose rounds commuted */
} cx_explanation;

/* A line whose code had classes split. */
typedef struct {
    const cx_node *site;
    bool is_order; /* it needed to know which card comes first */
} cx_reason;

typedef struct {
    cx_reason items[CX_MOST_REASONS];
    size_t count;
} cx_reasons;

/* Cards that are drawn but still lie in their pile, since many paths end before they look. */
typedef struct {
    size_t slot;
    size_t position;      /* of one card, as for cx_bag_remove; 0 if there are no such cards */
    const cx_entry *hand; /* or else a hand, and position counts its entries */
} cx_drawn;

/* An identity's high bits are the level of the search that drew its card. */
enum { CX_LEVEL_SHIFT = 32 };

/* A loop that is being tried in every order: its start, and the jump that follows its last round.
 */
typedef struct {
    const cx_instruction *start, *last;
    size_t base;
} cx_trial;

typedef struct cx_machine cx_machine;

/* What answers the queries in the code. Its owner may embed it in something larger. */
typedef struct cx_host {
    cx_ref (*answer)(const cx_instruction *at, size_t base, cx_machine *m);
    void (*detach)(cx_machine *m); /* frees it, with all that it remembers */
} cx_host;

struct cx_machine {
    cx_store store;
    cx_refs registers;
    cx_refs piles; /* the contents of each shuffled pile */
    cx_drawn drawn;
    uint64_t pile_uses; /* rises whenever code makes, reads or changes a shuffled pile */
    struct cx_frame *frames;
    size_t frame_count, frame_capacity;
    unsigned nesting; /* of queries, summaries and constants */
    unsigned queries; /* those of them that are not constants */
    unsigned methods;
    cx_ref rules;   /* by which decks are divided into classes; CX_UNSET for none */
    cx_ref parts;   /* the list of those that groups were split into; CX_UNSET for no groups */
    unsigned level; /* of the innermost search, and above that of any identity that it was given */
    size_t opening; /* 1 + the frame count of that search, until it may have swapped names */
    bool draws_hands; /* that search does, so even endless piles of plain items gain by classes */
    bool has_plain_deck;         /* it has drawn singly from plain items, without classes */
    uint64_t last_borrowed_step; /* if the rules are an earlier query's; or else UINT64_MAX */
    cx_reasons *reasons;         /* for the rules; NULL outside a query */
    const cx_node *requester;    /* where the heap's request was made, if that is known */
    bool stops_after_loops;
    const cx_trial *trial;
    bool located;          /* the last error shows its place */
    bool blamed;           /* and the variable that multiplied the states */
    bool blames_growth;    /* which is a number that seems to have no bound */
    struct cx_memo *memos; /* the results of each plain function that has been called */
    struct cx_memo *recent_memos[CX_RECENT_MEMOS];
    cx_dict memo_addresses;  /* by the function's */
    cx_dict recent;          /* results of built-ins and lumping, until the next collection */
    cx_dict expressions;     /* the function of each that has been run alone, by its node */
    struct cx_race *rival;   /* of the innermost search */
    uint64_t constant_steps; /* spent on constants, which belong to no search */
    uint64_t trials_paid_at; /* the step by which the attempt has earned its worklists' trials */
    uint64_t next_turn;      /* the step at which it may be due one */
    cx_dict renumbering;     /* empty, but for its storage */
    cx_host *host;           /* must be set before a query is run */
    cx_explanation explanation;
};

static inline bool
cx_is_patient(const cx_machine *m)
{
    return (m->store.without & CX_SAVING_PATIENCE) == 0;
}

static inline cx_ref
cx_slot(size_t index)
{
    return (cx_ref)index << 8 | CX_SLOT;
}

/* The bag in a pile of either kind. */
static inline cx_ref
cx_pile_contents(cx_ref pile, const cx_machine *m)
{
    return cx_is_shuffled(pile) ? m->piles.items[pile >> 8] : cx_items(pile)[0];
}

/* The registers that the instruction reads, side by side in the room at the end of its frame. */
static inline cx_ref *
cx_gather(const cx_instruction *at, cx_ref *r)
{
    cx_ref *words = r + at->room;

    for (size_t i = 0; i < at->count; i++)
        words[i] = r[at->reads[i]];
    return words;
}

/* An address as a value, to serve as a key or a payload, and back. */
static inline cx_ref
cx_handle(const void *address)
{
    return cx_small((int64_t)(uintptr_t)address);
}

static inline void *
cx_address_of(cx_ref handle)
{
    union {
        uintptr_t word;
        void *address;
    } cast = {(uintptr_t)cx_small_value(handle)};

    return cast.address;
}

/* run.c */

/* Runs from this instruction in the frame at base, up to a return, a failed observation, a merge
 * or a draw of that frame, which is the result. NULL means failure. */
const cx_instruction *cx_run(const cx_instruction *at, size_t base, bool branched, cx_machine *m);

/* frames.c */
void cx_machine_init(cx_machine *m);
void cx_machine_clear(cx_machine *m);

/* Pushes the function's constants and unset registers, and sets *base to register 0. */
cx_status cx_push_frame(size_t *base, const cx_function *function, cx_machine *m);

/* Starts a call from the frame at *base. If it is remembered, *value is its result; otherwise
 * *value is CX_NONE, and *at and *base move into the callee. */
cx_status cx_enter_call(cx_ref *value, const cx_instruction **at, size_t *base, cx_machine *m);

/* Ends the innermost call, and moves *at and *base back to it. */
cx_status cx_leave_call(cx_ref value, const cx_instruction **at, size_t *base, cx_machine *m);

/* Drops the calls above this depth after a failure at this instruction, and gives the error the
 * innermost place that is in the user's own files. */
void cx_unwind(const cx_instruction *at, size_t depth, cx_machine *m);
void cx_locate(const cx_node *node, cx_machine *m);

/* Forgets a failure, unless it is a request or an interrupt, and says whether it did. */
bool cx_overlook(cx_status status, cx_machine *m);

/* The value of a definition that does not draw. */
cx_ref cx_run_definition(cx_definition *definition, const cx_ref *arguments, cx_machine *m);

/* The same for one lump among plain arguments, by running each member; or else CX_DECLINED. */
cx_ref cx_run_for_members(const cx_function *function, const cx_ref *arguments, cx_machine *m);
const cx_function *cx_plain_function(cx_definition *definition, cx_machine *m);
const cx_function *cx_expression_function(const cx_node *node, const cx_definition *definition,
                                          cx_machine *m);
cx_ref cx_run_function(const cx_function *function, const cx_ref *arguments, cx_machine *m);

cx_ref cx_constant_value(cx_definition *constant, cx_machine *m);

/* Each success is paired with m->nesting--. */
cx_status cx_nest(cx_machine *m);

void cx_forget_calls(bool all, cx_machine *m);
void cx_forget_solutions(cx_machine *m); /* by detaching the host */
void cx_collect_garbage(cx_machine *m);

/* Where every value in use is in an opened vector, the collector may run. */
static inline cx_status
cx_safe_point(uint64_t steps, cx_machine *m)
{
    if (m->store.heap.headroom < 0)
        cx_collect_garbage(m);
    return cx_charge(steps, m->store.heap.ctx);
}

/* operations.c: an instruction that neither jumps nor calls. One that has no value of its own
 * gives CX_UNSET. */
cx_ref cx_operate(const cx_instruction *at, cx_ref *r, cx_machine *m);

/* Whether a conditional jump other than a loop's is taken, as a boolean. */
cx_ref cx_decide(const cx_instruction *at, const cx_ref *r, cx_heap *heap);

cx_ref cx_field(cx_ref card, cx_ref name, cx_heap *heap);
cx_ref cx_item_at(cx_ref list, cx_ref index, cx_heap *heap);
cx_ref cx_replace_item(cx_ref list, cx_ref index, cx_ref item, cx_heap *heap);
cx_ref cx_make_range(cx_ref first, cx_ref last, cx_heap *heap);
cx_ref cx_contains(cx_ref collection, cx_ref item, cx_heap *heap);

/* builtin_calls.c: the first takes any built-in that has a function. */
cx_ref cx_apply_builtin(cx_call *call, cx_machine *m);
cx_ref cx_call_builtin(const cx_instruction *at, cx_ref *r, cx_machine *m);

/* piles.c */

cx_status cx_remove_drawn(cx_machine *m);

/* Must come before anything reads a shuffled pile. */
static inline cx_status
cx_update_piles(cx_machine *m)
{
    return m->drawn.position == 0 ? CX_OK : cx_remove_drawn(m);
}

/* A shuffled pile in a packed state, after the registers that come earlier in it. */
static inline cx_ref
cx_pack_pile(cx_ref pile, const cx_ref *r, const int *earlier, size_t count, const cx_machine *m)
{
    for (size_t i = 0; i < count; i++)
        if (r[earlier[i]] == pile)
            return (cx_ref)i << 8 | CX_ALIAS;
    return m->piles.items[pile >> 8] | CX_TAG_CONTENTS;
}

/* Copies registers, with each shuffled pile replaced by its contents or an alias. */
void cx_pack(cx_ref *words, const cx_ref *r, const int *registers, size_t count, cx_machine *m);

/* Lumps the pile that a packed word holds, if it holds one. */
cx_ref cx_lump_packed(cx_ref word, bool groups, cx_machine *m);

/* shuffled, endless, put_back, and len of a pile. */
cx_ref cx_pile_builtin(cx_call *call, cx_machine *m);

/* classes.c */

cx_ref cx_first_rules(cx_heap *heap);
bool cx_gives_identities(cx_ref rules);
bool cx_gives_names(cx_ref rules);

/* Whether the rules ask for classes of plain items everywhere, and whether they might yet. */
bool cx_are_rules_wide(cx_ref rules);
bool cx_may_widen_rules(const cx_machine *m);

/* The same rules, marked so that what is remembered under them holds only at this level. */
cx_ref cx_rules_at_level(cx_ref rules, unsigned level, cx_heap *heap);

/* Grants the heap's request for classes, names or identities. */
cx_ref cx_refine_rules(cx_ref rules, unsigned without, cx_heap *heap);

/* The deck with each item replaced by its class under m->rules. Cards always have classes. */
cx_ref cx_lump(cx_ref deck, bool plain_items, cx_machine *m);

/* The identity of one of the cards of a path's draw. */
cx_ref cx_fresh_identity(size_t index, const cx_machine *m);

/* The hand with a fresh identity for each card, if the rules give them. */
cx_ref cx_identify_hand(cx_ref hand, cx_machine *m);

/* orders.c */

bool cx_adds_in_any_order(cx_ref sum, cx_sum_kind kind);

/* What a CX_OP_EACH_START goes through, or else a jumble to try in every order. */
cx_ref cx_arrange(const cx_instruction *at, cx_ref *r, cx_heap *heap);

/* Runs the loop that has that jumble, up to the instruction that leaves it. NULL means failure. */
const cx_instruction *cx_try_orders(const cx_instruction *start, size_t base, cx_machine *m);

/* CX_OP_NOTE_JUMBLE, and CX_OP_PASS_JUMBLE once one has been noted. */
cx_ref cx_note_jumble(cx_ref noted, cx_ref items, bool order_matters, cx_heap *heap);
cx_ref cx_pass_jumble_on(cx_ref result, cx_ref noted, cx_comprehension_shape shape, cx_heap *heap);

/* confluence.c: the boolean of a CX_OP_COMMUTES. */
cx_ref cx_try_rounds(const cx_instruction *at, size_t base, cx_machine *m);

/* groups.c: the bag of a shuffled pile, with the items that share one of m->parts as a group. */
cx_ref cx_group(cx_ref bag, cx_machine *m);

#endif
