/* A value as .cx text and as JSON. */
#ifndef CX_GEN_VALUE_TEXT_H
#define CX_GEN_VALUE_TEXT_H

#include "model/result.h"

#include <jansson.h>

/* Writes a value as a .cx expression, with every digit. */
void cx_write_value(FILE *stream, const cx_value *value);

/* The same for a reader: a long number gives way to its decimal and its count of digits. */
void cx_write_brief_value(FILE *stream, const cx_value *value);

/* Sets *res to a new reference. A number is a string in lowest terms, a card is an object, a
 * distribution is {"distribution": [...], "remaining": ...}, and the other collections are arrays:
 * a bag's has each copy. */
cx_status cx_value_json(json_t **res, const cx_value *value, cx_ctx *ctx);

/* A new reference, or NULL if memory has run out. */
json_t *cx_number_json(const fmpq_t number);

#endif
