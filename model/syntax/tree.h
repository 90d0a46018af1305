/* The syntax tree, and the files and definitions that it belongs to. */
#ifndef CX_MODEL_TREE_H
#define CX_MODEL_TREE_H

#include "model/builtins/builtin.h"
#include "model/syntax/arena.h"
#include "model/syntax/names.h"

/* Beside each kind, its children in order. */
typedef enum {
    CX_NODE_LITERAL,
    CX_NODE_NAME,
    CX_NODE_LIST,          /* items */
    CX_NODE_BAG,           /* items and pairs */
    CX_NODE_PAIR,          /* item, copies */
    CX_NODE_COMPREHENSION, /* for and if parts, then the item or pair; symbol is '[' or '{' */
    CX_NODE_FOR_PART,      /* collection, names */
    CX_NODE_IF_PART,       /* condition */
    CX_NODE_CALL,          /* arguments, as written */
    CX_NODE_INDEX,         /* list, index */
    CX_NODE_FIELD,         /* card */
    CX_NODE_NEGATE,        /* operand */
    CX_NODE_ARITHMETIC,    /* left, right; symbol is one of + - * / % ^, or '\\' for // */
    CX_NODE_RANGE,         /* first, last */
    CX_NODE_COMPARE,       /* left, right; symbol is the set of cx_relation that makes it true */
    CX_NODE_IN,            /* item, collection */
    CX_NODE_NOT,           /* operand */
    CX_NODE_AND,           /* left, right */
    CX_NODE_OR,            /* left, right */
    CX_NODE_CONDITIONAL,   /* condition, if true, if false */
    CX_NODE_BLOCK,         /* statements */
    CX_NODE_ASSIGN,        /* name, indices, value; symbol is one of = + - * */
    CX_NODE_IF,            /* condition, block, and perhaps a block or an if */
    CX_NODE_WHILE,         /* condition, block */
    CX_NODE_FOR,           /* for part, block */
    CX_NODE_BREAK,
    CX_NODE_CONTINUE,
    CX_NODE_RETURN,  /* value */
    CX_NODE_OBSERVE, /* condition */
} cx_node_kind;

typedef struct cx_definition cx_definition;
typedef struct cx_module cx_module;

typedef struct cx_node {
    cx_node_kind kind;
    char symbol;
    bool random;       /* it draws or observes, outside any query */
    bool maybe_unset;  /* a variable that some path reaches unassigned */
    bool is_rewritten; /* a body */
    int variable;      /* a name's index among its definition's variables, or -1 for a constant */
    unsigned depth;
    size_t position;           /* an argument's index among the parameters */
    cx_place place;            /* for the caret */
    size_t start, end;         /* the whole text */
    const char *name;          /* of a name, a call or a field */
    const char *label;         /* of a named argument */
    cx_ref value;              /* a literal, or a field's name as a string */
    cx_definition *definition; /* that a call or a constant's name refers to */
    const cx_builtin *builtin;
    struct cx_region *region; /* that starts here */
    struct cx_node *first, *last, *next;
    size_t count; /* of children */
} cx_node;

/* A parameter's default. A constant cannot be a pile, so in "pile: shuffled(deck)" it is the deck,
 * and each call makes its own pile. */
typedef struct {
    cx_definition *constant; /* NULL if there is no default */
    const char *pile;        /* "shuffled", "endless" or NULL */
} cx_default;

/* A def, a constant, or an expression whose parameters are the axes of its grid. */
struct cx_definition {
    const char *name;
    cx_place place;
    const cx_module *module;
    cx_node *body; /* a block in a def, otherwise an expression */
    const char **parameters;
    size_t parameter_count;
    cx_default *defaults;   /* of a def, one for each parameter */
    const char **variables; /* the parameters come first */
    size_t variable_count;
    bool is_def, is_constant, resolved;
    bool is_hidden;   /* a constant that a shorthand made, whose name only describes it */
    bool is_replaced; /* by an amendment to its file */
    bool is_ordered;  /* cx_find_effects has met it */
    bool random;
    bool mutates; /* it puts cards back into a pile */

    bool acyclic;                        /* no recursion is reached from it */
    struct cx_function *plain, *summary; /* compiled on first use */
    const struct cx_region *region;      /* that it was made from, or NULL */
    bool evaluating;
    cx_ref value; /* of a constant, once known */
    unsigned methods;
    cx_definition *next;
};

typedef struct cx_use {
    const char *name;
    cx_place place;
    const cx_module *module;
    struct cx_use *next;
} cx_use;

struct cx_module {
    cx_source source;
    const char *identity; /* the same for every path to one file */
    bool loading;
    cx_use *uses;
    cx_definition *definitions; /* defs, constants and clauses' expressions */
    cx_names names;
    cx_declaration *declarations;
    size_t declaration_count;
    cx_module *next;
};

/* Where trees are kept. */
typedef struct {
    cx_arena arena;
    cx_heap heap;
    cx_refs literals;
    unsigned without; /* the savings that are switched off */
} cx_store;

static inline cx_node *
cx_second(const cx_node *node)
{
    return node->first->next;
}

static inline cx_special
cx_special_of(const cx_node *node)
{
    return node->kind == CX_NODE_CALL && node->builtin != NULL ? node->builtin->special
                                                               : CX_ORDINARY;
}

static inline bool
cx_is_query(const cx_node *node)
{
    return cx_special_of(node) >= CX_SPECIAL_P;
}

/* Links the child, and extends the parent's depth over it. */
void cx_append_child(cx_node *parent, cx_node *child);

/* The argument for a call's parameter of this index, or NULL. */
cx_node *cx_argument(const cx_node *call, size_t position);

/* Fills in a module from its source. */
cx_status cx_parse_module(cx_module *module, cx_store *store);

/* Parses the whole source as one expression of the module, with these parameters. */
cx_status cx_parse_expression_source(cx_expression *res, const cx_source *source,
                                     const char **parameters, size_t count, const cx_module *module,
                                     cx_store *store);

/* Binds the names of a definition and checks its calls. */
cx_status cx_resolve(cx_definition *definition, cx_store *store);

/* Gives each argument of a bound call its position. Those with a default may be absent. */
cx_status cx_match_arguments(cx_node *call, cx_ctx *ctx);

/* Works out the effects of these resolved definitions, a list, and marks their random nodes. */
cx_status cx_find_effects(cx_definition *definitions, cx_ctx *ctx);

/* Fails, at the draw, if an expression's definition is random. */
cx_status cx_check_not_random(const cx_definition *definition, cx_ctx *ctx);

#endif
