#ifndef TESTS_FUZZ_HARNESS_H
#define TESTS_FUZZ_HARNESS_H

#include "chengxiang/core.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* A context whose limits end any input within a fraction of a second. */
cx_ctx *fuzz_context(void);

/* The input as a string, which the caller frees. */
char *fuzz_text(const uint8_t *data, size_t size);

/* Stops the run, so that the fuzzer keeps the input, unless the property holds. */
void fuzz_require(bool holds, const char *property);

/* Whether the call succeeded. A failure must leave a message, and in UTF-8. */
bool fuzz_succeeded(cx_status status, const cx_ctx *ctx);

#endif
