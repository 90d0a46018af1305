/* What library code needs of the context: failing, and paying for work and storage. */
#ifndef CX_CORE_BASE_CONTEXT_H
#define CX_CORE_BASE_CONTEXT_H

#include "chengxiang/core.h"

#include <stddef.h>

#define CX_PRINTF(format, first) __attribute__((__format__(__printf__, format, first)))
/* Keeps a function's locals out of a caller's frame, where that caller recurs deeply. */
#define CX_OWN_FRAME __attribute__((__noinline__))
#define CX_COUNT(array) (sizeof(array) / sizeof((array)[0]))

enum { CX_LIMIT_COUNT = CX_LIMIT_MEMORY + 1 };

struct cx_ctx {
    uint64_t limits[CX_LIMIT_COUNT];
    uint64_t steps;
    uint64_t next_poll; /* cx_charge takes its slow path once steps would pass this */
    uint64_t states;    /* shown as progress */
    uint64_t memory;    /* bytes */
    unsigned entered;
    cx_progress_fn progress;
    void *progress_data;
    cx_warning_fn warning;
    void *warning_data;
    cx_status status; /* of the last failure */
    char *error;
};

/* A context with the limits and the callbacks of ctx, for another thread. */
cx_ctx *cx_ctx_copy(const cx_ctx *ctx);

/* Replaces the message. The arguments may quote cx_ctx_error(ctx), to add a place to it. */
void cx_set_error(cx_ctx *ctx, cx_status status, const char *format, ...) CX_PRINTF(3, 4);

/* Records a failure and gives its status. A macro, so that analysers see which status it is. */
#define cx_fail(ctx, status, ...) (cx_set_error(ctx, status, __VA_ARGS__), (status))

/* Passes one line to the warning callback, if there is one. The work goes on. */
void cx_warn(cx_ctx *ctx, const char *format, ...) CX_PRINTF(2, 3);

void cx_set_limit_error(cx_limit limit, const char *what, cx_ctx *ctx);

/* Fails with "WHAT exceeds the limit of N UNITS; raise it with --FLAG". */
static inline cx_status
cx_fail_limit(cx_limit limit, const char *what, cx_ctx *ctx)
{
    cx_set_limit_error(limit, what, ctx);
    return CX_ELIMIT;
}

/* Steps and memory add up between the outermost cx_enter and its cx_leave, which returns status.
 * Outside such a pair, each charge is judged alone. */
void cx_enter(cx_ctx *ctx);
cx_status cx_leave(cx_status status, cx_ctx *ctx);

cx_status cx_poll(uint64_t steps, cx_ctx *ctx);

/* Pays for work before it is done. A step is about 5 ns, or 5 words of a big addition. */
static inline cx_status
cx_charge(uint64_t steps, cx_ctx *ctx)
{
    if (steps >= ctx->next_poll - ctx->steps)
        return cx_poll(steps, ctx);
    ctx->steps += steps;
    return CX_OK;
}

/* Limits the work to this many further steps, and returns the limit to restore. */
uint64_t cx_start_trial(uint64_t steps, cx_ctx *ctx);
void cx_end_trial(uint64_t limit, cx_ctx *ctx);

/* a * b, or UINT64_MAX if that is less: for estimates of size and work. */
static inline uint64_t
cx_saturating_mul(uint64_t a, uint64_t b)
{
    uint64_t product;

    return __builtin_mul_overflow(a, b, &product) ? UINT64_MAX : product;
}

/* Steps to multiply integers of these many bits. A division costs 2 of these and a gcd 16. */
uint64_t cx_product_steps(uint64_t bits_a, uint64_t bits_b);

/* Refuses an integer of this many bits, before FLINT is asked to make it. */
cx_status cx_check_bits(uint64_t bits, const char *what, cx_ctx *ctx);

/* Counts storage that FLINT is about to allocate, and returns it. */
cx_status cx_reserve(uint64_t bytes, cx_ctx *ctx);
void cx_release(uint64_t bytes, cx_ctx *ctx);

/* Zeroed storage for count items, counted against the limit. NULL means CX_ELIMIT. */
void *cx_alloc(size_t count, size_t size, cx_ctx *ctx);

/* Frees what cx_alloc or cx_grow gave. Either argument may be NULL. */
void cx_free(void *block, cx_ctx *ctx);

/* Makes room for count items in the array whose pointer is at address. New room is not zeroed. */
cx_status cx_grow(void *address, size_t *capacity, size_t count, size_t size, cx_ctx *ctx);

#endif
