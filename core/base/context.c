#include "core/base/context.h"

#include <flint/longlong.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdlib.h>

enum { STEPS_BETWEEN_POLLS = 1 << 21 };

static const struct {
    const char *flag;
    const char *unit;
    uint64_t initial;
    uint64_t most;
} limit_table[CX_LIMIT_COUNT] = {
    [CX_LIMIT_INPUT] = {"--max-input", "bytes", UINT64_C(16) << 20, UINT64_C(1) << 30},
    [CX_LIMIT_NESTING] = {"--max-nesting", "levels", 1000, 4000},
    [CX_LIMIT_RECURSION] = {"--max-recursion", "calls", 10000, 1000000},
    [CX_LIMIT_BITS] = {"--max-bits", "bits", UINT64_C(1) << 25, UINT64_C(1) << 34},
    [CX_LIMIT_STEPS] = {"--max-steps", "steps", 1500000000, UINT64_C(1) << 62},
    [CX_LIMIT_STATES] = {"--max-states", "states", 3000000, UINT64_C(1) << 30},
    [CX_LIMIT_MEMORY] = {"--max-memory", "MiB", 1024, UINT64_C(1) << 30},
};

const char *
cx_version(void)
{
    return CX_VERSION;
}

cx_ctx *
cx_ctx_new(void)
{
    cx_ctx *ctx = calloc(1, sizeof *ctx);

    for (int i = 0; ctx != NULL && i < CX_LIMIT_COUNT; i++)
        ctx->limits[i] = limit_table[i].initial;
    return ctx;
}

cx_ctx *
cx_ctx_copy(const cx_ctx *ctx)
{
    cx_ctx *copy = cx_ctx_new();

    if (copy == NULL)
        return NULL;
    for (int i = 0; i < CX_LIMIT_COUNT; i++)
        copy->limits[i] = ctx->limits[i];
    cx_ctx_set_progress(ctx->progress, ctx->progress_data, copy);
    cx_ctx_set_warning(ctx->warning, ctx->warning_data, copy);
    return copy;
}

void
cx_ctx_free(cx_ctx *ctx)
{
    if (ctx != NULL)
        free(ctx->error);
    free(ctx);
}

const char *
cx_ctx_error(const cx_ctx *ctx)
{
    if (ctx->error != NULL)
        return ctx->error;
    return ctx->status == CX_OK ? "" : "out of memory";
}

uint64_t
cx_ctx_limit(const cx_ctx *ctx, cx_limit limit)
{
    return (unsigned)limit < CX_LIMIT_COUNT ? ctx->limits[limit] : 0;
}

cx_status
cx_ctx_set_limit(cx_limit limit, uint64_t value, cx_ctx *ctx)
{
    if ((unsigned)limit >= CX_LIMIT_COUNT)
        return cx_fail(ctx, CX_EDOMAIN, "there is no limit number %d", (int)limit);
    if (value == 0 || value > limit_table[limit].most)
        return cx_fail(ctx, CX_EDOMAIN, "%s must be from 1 to %" PRIu64 ", got %" PRIu64,
                       limit_table[limit].flag, limit_table[limit].most, value);
    ctx->limits[limit] = value;
    return CX_OK;
}

void
cx_ctx_set_progress(cx_progress_fn progress, void *data, cx_ctx *ctx)
{
    ctx->progress = progress;
    ctx->progress_data = data;
}

void
cx_ctx_set_warning(cx_warning_fn warning, void *data, cx_ctx *ctx)
{
    ctx->warning = warning;
    ctx->warning_data = data;
}

/* The caller frees the message. NULL means that memory has run out. */
static char *
format_message(const char *format, va_list arguments)
{
    char *message = NULL;
    size_t length;
    FILE *stream = open_memstream(&message, &length);

    if (stream != NULL) {
        vfprintf(stream, format, arguments);
        fclose(stream);
    }
    return message;
}

void
cx_set_error(cx_ctx *ctx, cx_status status, const char *format, ...)
{
    va_list arguments;
    char *message;

    va_start(arguments, format);
    message = format_message(format, arguments);
    va_end(arguments);
    free(ctx->error);
    ctx->error = message;
    ctx->status = status;
}

void
cx_warn(cx_ctx *ctx, const char *format, ...)
{
    va_list arguments;
    char *message;

    va_start(arguments, format);
    message = format_message(format, arguments);
    va_end(arguments);
    if (ctx->warning != NULL && message != NULL)
        ctx->warning(message, ctx->warning_data);
    free(message);
}

void
cx_set_limit_error(cx_limit limit, const char *what, cx_ctx *ctx)
{
    cx_set_error(ctx, CX_ELIMIT, "%s exceeds the limit of %" PRIu64 " %s; raise it with %s", what,
                 ctx->limits[limit], limit_table[limit].unit, limit_table[limit].flag);
}

void
cx_enter(cx_ctx *ctx)
{
    ctx->entered++;
}

cx_status
cx_leave(cx_status status, cx_ctx *ctx)
{
    if (--ctx->entered == 0)
        ctx->steps = ctx->next_poll = ctx->states = ctx->memory = 0;
    return status;
}

cx_status
cx_poll(uint64_t steps, cx_ctx *ctx)
{
    uint64_t most = ctx->limits[CX_LIMIT_STEPS];

    if (steps > most - ctx->steps)
        return cx_fail_limit(CX_LIMIT_STEPS, "the work", ctx);
    if (ctx->progress != NULL && !ctx->progress(ctx->steps, ctx->states, ctx->progress_data))
        return cx_fail(ctx, CX_EINTERRUPTED, "interrupted");
    if (ctx->entered > 0) {
        ctx->steps += steps;
        ctx->next_poll = FLINT_MIN(most, ctx->steps + STEPS_BETWEEN_POLLS);
    }
    return CX_OK;
}

/* Schoolbook cost for a short factor, and about n log^2 n for a long one. */
uint64_t
cx_product_steps(uint64_t bits_a, uint64_t bits_b)
{
    uint64_t longer = FLINT_MAX(bits_a, bits_b) / 64 + 1;
    uint64_t shorter = FLINT_MIN(bits_a, bits_b) / 64 + 1;
    uint64_t log = FLINT_BIT_COUNT(shorter);

    return cx_saturating_mul(longer, FLINT_MIN(shorter, 2 * log * log)) / 5 + 1;
}

cx_status
cx_check_bits(uint64_t bits, const char *what, cx_ctx *ctx)
{
    return bits > ctx->limits[CX_LIMIT_BITS] ? cx_fail_limit(CX_LIMIT_BITS, what, ctx) : CX_OK;
}

uint64_t
cx_start_trial(uint64_t steps, cx_ctx *ctx)
{
    uint64_t limit = ctx->limits[CX_LIMIT_STEPS];

    ctx->limits[CX_LIMIT_STEPS] = ctx->steps + FLINT_MIN(steps, limit - ctx->steps);
    ctx->next_poll = ctx->steps;
    return limit;
}

void
cx_end_trial(uint64_t limit, cx_ctx *ctx)
{
    ctx->limits[CX_LIMIT_STEPS] = limit;
}
