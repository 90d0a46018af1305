#include "tests/fuzz/harness.h"

#include <stdlib.h>
#include <string.h>
#include <utf8proc.h>

void
fuzz_require(bool holds, const char *property)
{
    if (!holds) {
        fprintf(stderr, "violated: %s\n", property);
        abort();
    }
}

cx_ctx *
fuzz_context(void)
{
    static const uint64_t limits[] = {
        [CX_LIMIT_INPUT] = 1 << 16, [CX_LIMIT_NESTING] = 60,   [CX_LIMIT_RECURSION] = 60,
        [CX_LIMIT_BITS] = 1 << 14,  [CX_LIMIT_STEPS] = 500000, [CX_LIMIT_STATES] = 2000,
        [CX_LIMIT_MEMORY] = 32,
    };
    cx_ctx *ctx = cx_ctx_new();

    fuzz_require(ctx != NULL, "a context can be made");
    for (size_t i = 0; i < sizeof limits / sizeof limits[0]; i++)
        fuzz_require(cx_ctx_set_limit((cx_limit)i, limits[i], ctx) == CX_OK, "limits can be set");
    return ctx;
}

char *
fuzz_text(const uint8_t *data, size_t size)
{
    char *text = calloc(size + 1, 1);

    if (text == NULL)
        abort();
    return memcpy(text, data, size);
}

bool
fuzz_succeeded(cx_status status, const cx_ctx *ctx)
{
    const uint8_t *message = (const uint8_t *)cx_ctx_error(ctx);

    if (status == CX_OK)
        return true;
    fuzz_require(*message != '\0', "a failure has a message");
    fuzz_require(utf8proc_decompose(message, 0, NULL, 0, UTF8PROC_NULLTERM) >= 0,
                 "a message is UTF-8");
    return false;
}
