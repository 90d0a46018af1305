/* Parsing the top level of a file. */
#include "model/syntax/parser.h"

#include <string.h>

typedef struct {
    cx_parser parser;
    const cx_module *module;
    cx_definition **tail;    /* where the next definition is linked */
    const char **parameters; /* the axes of the grid being read */
    size_t parameter_count;
} file_parser;

/* Makes room in an arena array for the item at index count, by doubling at powers of two. */
static void *
with_room(cx_parser *parser, void *array, size_t count, size_t size)
{
    void *larger;

    if (count > 0 && (count & (count - 1)) != 0)
        return array;
    larger = cx_arena_alloc(&parser->store->arena, FLINT_MAX(2 * count, 1), size, parser->ctx);
    if (larger != NULL && count > 0)
        memcpy(larger, array, count * size);
    return cx_checked(parser, larger);
}

static bool
add_parameter(file_parser *file, const char *name, cx_place place)
{
    for (size_t i = 0; name != NULL && i < file->parameter_count; i++)
        if (strcmp(file->parameters[i], name) == 0)
            cx_syntax_error(&file->parser, place, "this name is given twice");
    if (cx_charge(file->parameter_count, file->parser.ctx) != CX_OK)
        cx_checked(&file->parser, NULL);
    file->parameters = with_room(&file->parser, (void *)file->parameters, file->parameter_count,
                                 sizeof(const char *));
    if (file->parser.failed || file->parameters == NULL)
        return false;
    file->parameters[file->parameter_count++] = name;
    return true;
}

static cx_definition *
add_definition(file_parser *file, const char *name, cx_place place, cx_node *body)
{
    cx_definition *definition;

    if (body == NULL || file->parser.failed)
        return NULL;
    definition =
        cx_arena_alloc(&file->parser.store->arena, 1, sizeof *definition, file->parser.ctx);
    if (definition == NULL)
        return cx_checked(&file->parser, NULL);
    *definition = (cx_definition){.name = name,
                                  .place = place,
                                  .module = file->module,
                                  .body = body,
                                  .parameters = file->parameters,
                                  .parameter_count = file->parameter_count};
    *file->tail = definition;
    file->tail = &definition->next;
    return definition;
}

static int
literal_decimals(const cx_node *node)
{
    const char *text;

    if (node->kind == CX_NODE_NEGATE)
        node = node->first;
    if (node->kind != CX_NODE_LITERAL || !cx_is_number(node->value))
        return -1;
    text = node->place.source->text + node->place.offset;
    text += strspn(text, "0123456789");
    return *text == '.' ? (int)strspn(text + 1, "0123456789") : 0;
}

static bool
parse_operand(cx_expression *res, file_parser *file)
{
    cx_parser *parser = &file->parser;
    cx_place place = cx_here(parser);
    cx_definition *definition = add_definition(file, NULL, place, cx_parse_expression(parser));
    size_t length = parser->previous_end - place.offset;
    const cx_node *node;
    char *tokens;

    if (definition == NULL)
        return false;
    node = definition->body;
    *res = (cx_expression){.place = place, .definition = definition};
    res->text =
        cx_checked(parser, cx_arena_copy(&parser->store->arena, parser->source->text + place.offset,
                                         length, parser->ctx));
    res->tokens = tokens =
        cx_checked(parser, cx_arena_alloc(&parser->store->arena, length + 1, 2, parser->ctx));
    if (tokens != NULL)
        cx_join_tokens(tokens, parser->source, place.offset, parser->previous_end, parser->ctx);
    if (node->kind == CX_NODE_LITERAL && cx_kind_of(node->value) == CX_KIND_STRING)
        res->string = cx_string_of(node->value);
    res->name = node->kind == CX_NODE_NAME ? node->name : NULL;
    res->decimals = literal_decimals(node);
    return !parser->failed;
}

static void parse_clauses(cx_clause *block, file_parser *file);

static cx_qualifier
parse_qualifier(cx_parser *parser)
{
    cx_parser later = cx_look_ahead(parser);

    /* Followed by nothing or by a binary operator, the word is an ordinary name. */
    if (later.token.kind <= CX_TOKEN_NEWLINE ||
        (later.token.kind == CX_TOKEN_SYMBOL &&
         strchr("-([{", later.source->text[later.token.start]) == NULL))
        return CX_PLAIN;
    if (cx_take(parser, "about"))
        return CX_ABOUT;
    return cx_take(parser, "above") ? CX_ABOVE : CX_PLAIN;
}

/* WORD ["about" | "above"] expr { "," expr } | WORD NAME STRING "{" { clause } "}" */
static void
parse_clause(cx_clause *clause, file_parser *file)
{
    cx_parser *parser = &file->parser;
    cx_parser later;

    clause->place = cx_here(parser);
    if (parser->token.kind != CX_TOKEN_NAME)
        cx_expected(parser, "a clause such as 'value'");
    if ((clause->word = cx_take_name(parser)) == NULL)
        return;
    later = cx_look_ahead(parser);
    if (strcmp(clause->word, "printed") == 0) {
        clause->qualifier = parse_qualifier(parser);
    } else if (parser->token.kind == CX_TOKEN_NAME && later.token.kind == CX_TOKEN_STRING) {
        clause->name = cx_take_name(parser);
        parse_clauses(clause, file);
        return;
    }
    do
        clause->operands =
            with_room(parser, clause->operands, clause->operand_count, sizeof *clause->operands);
    while (clause->operands != NULL &&
           parse_operand(clause->operands + clause->operand_count++, file) && cx_take(parser, ","));
}

/* STRING "{" { clause } "}" */
static void
parse_clauses(cx_clause *block, file_parser *file)
{
    cx_parser *parser = &file->parser;
    cx_place opened;

    block->title = cx_take_string(parser);
    cx_skip_newlines(parser);
    opened = cx_here(parser);
    if (!cx_expect(parser, "{") || !cx_descend(parser))
        return;
    while (cx_more_statements(parser, opened) &&
           (block->clauses = with_room(parser, block->clauses, block->clause_count,
                                       sizeof *block->clauses)) != NULL) {
        parse_clause(block->clauses + block->clause_count++, file);
        cx_end_statement(parser);
    }
    parser->depth--;
}

/* "(" NAME "in" expr { "," NAME "in" expr } ")" */
static void
parse_grid(cx_declaration *declaration, file_parser *file)
{
    cx_parser *parser = &file->parser;
    cx_place opened = cx_here(parser);

    cx_open_bracket(parser, "(");
    do {
        cx_place place = cx_here(parser);
        cx_axis axis = {.name = cx_take_name(parser)};

        if (!cx_expect(parser, "in") || !parse_operand(&axis.range, file) ||
            !add_parameter(file, axis.name, place) ||
            (declaration->axes = with_room(parser, declaration->axes, declaration->axis_count,
                                           sizeof axis)) == NULL)
            return;
        declaration->axes[declaration->axis_count++] = axis;
    } while (cx_take(parser, ",") && !cx_at(parser, ")"));
    cx_close_bracket(parser, ")", opened);
}

/* ("claim" | "table" | "figure") NAME [grid] STRING "{" { clause } "}" */
static void
parse_declaration(cx_module *module, file_parser *file)
{
    cx_parser *parser = &file->parser;
    cx_declaration declaration = {.block.word = cx_take_name(parser)};

    declaration.block.place = cx_here(parser);
    declaration.block.name = cx_take_word(parser);
    if (cx_at(parser, "("))
        parse_grid(&declaration, file);
    cx_skip_newlines(parser);
    parse_clauses(&declaration.block, file);
    module->declarations =
        with_room(parser, module->declarations, module->declaration_count, sizeof declaration);
    if (module->declarations != NULL)
        module->declarations[module->declaration_count++] = declaration;
}

/* "def" NAME "(" [names] ")" block */
static void
parse_def(file_parser *file)
{
    cx_parser *parser = &file->parser;
    cx_place place = cx_here(parser), opened;
    const char *name = cx_take_name(parser);
    cx_definition *definition;

    opened = cx_here(parser);
    cx_open_bracket(parser, "(");
    while (!parser->failed && !cx_at(parser, ")")) {
        cx_place parameter = cx_here(parser);

        if (!add_parameter(file, cx_take_name(parser), parameter) || !cx_take(parser, ","))
            break;
    }
    cx_close_bracket(parser, ")", opened);
    if ((definition = add_definition(file, name, place, cx_parse_block(parser))) != NULL)
        definition->is_def = true;
}

/* NAME "=" expr */
static void
parse_constant(file_parser *file)
{
    cx_parser *parser = &file->parser;
    cx_place place = cx_here(parser);
    const char *name = cx_take_name(parser);
    cx_definition *definition;

    cx_advance(parser);
    cx_skip_newlines(parser);
    if ((definition = add_definition(file, name, place, cx_parse_expression(parser))) != NULL)
        definition->is_constant = true;
}

/* "use" STRING */
static void
parse_use(cx_module *module, cx_parser *parser)
{
    cx_use *use =
        cx_checked(parser, cx_arena_alloc(&parser->store->arena, 1, sizeof *use, parser->ctx));

    if (use == NULL)
        return;
    use->place = cx_here(parser);
    use->name = cx_take_string(parser);
    use->next = module->uses;
    module->uses = use;
}

cx_status
cx_parse_module(cx_module *module, cx_store *store)
{
    file_parser file = {.module = module, .tail = &module->definitions};
    cx_parser *parser = &file.parser;

    cx_parser_start(parser, &module->source, store);
    while (parser->token.kind != CX_TOKEN_END) {
        cx_parser later = cx_look_ahead(parser);

        file.parameter_count = 0;
        if (parser->token.kind == CX_TOKEN_NEWLINE || cx_at(parser, ";")) {
            cx_advance(parser);
            continue;
        }
        if (later.failed)
            cx_advance(parser);
        else if (cx_at(&later, "="))
            parse_constant(&file);
        else if (cx_take(parser, "def"))
            parse_def(&file);
        else if (cx_take(parser, "use"))
            parse_use(module, parser);
        else if (cx_at(parser, "claim") || cx_at(parser, "table") || cx_at(parser, "figure"))
            parse_declaration(module, &file);
        else
            cx_expected(parser, "'use', 'def', 'claim', 'table', 'figure' or NAME = VALUE");
        if (parser->source->text[parser->previous_end - (parser->previous_end > 0)] != '}')
            cx_end_statement(parser);
    }
    return parser->failed ? parser->ctx->status : CX_OK;
}

cx_status
cx_parse_expression_source(cx_expression *res, const cx_source *source, const char **parameters,
                           size_t count, const cx_module *module, cx_store *store)
{
    cx_definition *unlinked;
    file_parser file = {
        .module = module, .tail = &unlinked, .parameters = parameters, .parameter_count = count};

    cx_parser_start(&file.parser, source, store);
    file.parser.brackets = 1;
    cx_skip_newlines(&file.parser);
    if (parse_operand(res, &file) && file.parser.token.kind != CX_TOKEN_END)
        cx_expected(&file.parser, "the end of the expression");
    return file.parser.failed ? file.parser.ctx->status : CX_OK;
}
