/* Proving that a loop gives the same result whatever the order of its items. */
#ifndef CX_MODEL_COMMUTING_H
#define CX_MODEL_COMMUTING_H

#include "model/syntax/tree.h"

enum { CX_MOST_SUMS = 12 };

/* Numbers take terms in any order, and bags do if they only gain or only lose. */
typedef enum { CX_ADDS_ONE_WAY, CX_ADDS_BOTH_WAYS, CX_ADDS_TO_ITEMS } cx_sum_kind;

typedef struct {
    int variables[CX_MOST_SUMS];
    cx_sum_kind kinds[CX_MOST_SUMS];
    bool subtracts[CX_MOST_SUMS];
    size_t count;
} cx_sums;

/* Whether the rounds of a for statement commute, given that each of the sums does. */
bool cx_rounds_commute(cx_sums *res, const cx_node *loop, const cx_definition *definition,
                       cx_ctx *ctx);

/* Whether the item only decides if a round runs, so that the order is free without any sums. */
bool cx_rounds_are_alike(const cx_node *loop, const cx_definition *definition, cx_ctx *ctx);

/* Whether the value that a round of the loop leaves in the variable may be read afterwards. */
bool cx_outlives_round(const cx_node *loop, int variable, const cx_definition *definition);

bool cx_is_variable(const cx_node *node, int variable);
bool cx_loop_binds(const cx_node *loop, int variable);
bool cx_encloses(const cx_node *node, const cx_node *statement);

/* Whether the node names the variable, whether it assigns it, and whether it may put cards back. */
bool cx_mentions(const cx_node *node, int variable);
bool cx_assigns(const cx_node *node, int variable);
bool cx_mutates(const cx_node *node);

/* Whether it names one of a set of variables, in a def that has at most 64. */
bool cx_mentions_any(const cx_node *node, uint64_t variables);

/* Whether code touches piles only by drawing. Such draws are exchangeable. The second also holds
 * for code that does not draw, and only looks at them. */
bool cx_ignores_piles(const cx_node *node, cx_ctx *ctx);
bool cx_only_draws(const cx_node *node, cx_ctx *ctx);

#endif
