/* Keeping of a shuffled pile only what can still change the outcome.
 *
 * Without its pile, a state is a node of the control automaton, which reads the cards. That is
 * often far smaller than the model, so it is explored whole, with a pile that never runs out. Nodes
 * that give the same outcome on every sequence of cards are bisimilar, and one stands for all.
 * Kinds of card that no node from here on tells apart are then counted together in the pile. */
#ifndef CX_MODEL_CONTROL_H
#define CX_MODEL_CONTROL_H

#include "model/explore/solver.h"

enum { CX_MOST_CONTROL_KINDS = 64 };

typedef struct {
    uint32_t target, label;
} cx_move;

/* A node that reads a card has a move for each kind. Any other has one for each of its outcomes. */
typedef struct {
    uint32_t first_move, move_count;
    uint32_t class;     /* the first node that is bisimilar; at first, equal for any that may be */
    uint32_t partition; /* of the kinds, if it is its own class */
    bool reads_card;
} cx_control_node;

typedef struct {
    cx_control_node *nodes;
    cx_move *moves;
    size_t node_count, move_count, node_capacity, move_capacity;
    size_t kinds;
    cx_dict partitions; /* each gives, for every kind, the first that it is counted with */
} cx_automaton;

typedef enum { CX_UNUSED, CX_WATCHING, CX_JUST_READY, CX_READY } cx_control_stage;

typedef struct cx_control {
    cx_control_stage stage;
    const cx_ref *arguments;
    cx_automaton automaton;
    cx_dict states; /* a row for each node: its merge and key, or what tells it from other nodes */
    cx_dict labels, seen;
    cx_refs kept; /* the deck, once it is known */
    cx_scales scales;
    size_t expanded;
    uint64_t watched, spent, next_look, pile_uses;
    cx_ref *row;
    cx_entry entries[CX_MOST_CONTROL_KINDS];
    cx_move arrival;
    bool is_reading;
} cx_control;

/* control.c */

/* Gives the solver a control, which starts from these packed arguments, if the function suits one.
 */
void cx_open_control(cx_control *control, const cx_ref *arguments, cx_solver *solver);
void cx_close_control(cx_control *control, cx_heap *heap);

/* Sees each state before it is expanded, and explores the automaton if piles multiply the states.
 * It fails in the stage CX_JUST_READY, since the method had better start again. */
cx_status cx_watch_states(size_t merge, const cx_ref *key, cx_solver *solver);

/* The same with a larger allowance, before a method that cannot use the automaton takes over. */
cx_status cx_look_last(cx_solver *solver);

/* Replaces a state by the simplest that has the same future. */
cx_status cx_simplify_state(size_t merge, cx_ref *key, cx_solver *solver);

/* scouting.c */

/* Goes on for about this many steps. A model that does not suit leaves the stage CX_UNUSED. */
cx_status cx_scout(uint64_t steps, cx_solver *solver);

/* Fills the control's row with the state, with no contents in its pile. Returns those, or CX_UNSET.
 */
cx_ref cx_describe_node(size_t merge, const cx_ref *key, const cx_solver *solver);

/* bisimulation.c: fills in the classes and partitions of a whole automaton. */
cx_status cx_minimise(cx_automaton *automaton, cx_heap *heap);

#endif
