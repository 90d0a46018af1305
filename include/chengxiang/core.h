/* The context, errors and limits; sequences, named distributions and rounding.
 *
 * A function that can fail returns cx_status, leaves its results untouched on failure and puts
 * the reason in the context. Any of them may fail with CX_ELIMIT or CX_EINTERRUPTED. A returned
 * string belongs to the caller, who passes it to free. */
#ifndef CHENGXIANG_CORE_H
#define CHENGXIANG_CORE_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

#include <gmp.h>
#include <mpfr.h>

#include <flint/flint.h>
#include <flint/fmpz.h>
#include <flint/fmpq.h>
#include <flint/fmpq_poly.h>

#ifdef __cplusplus
extern "C" {
#endif

#define CX_API __attribute__((visibility("default")))

typedef enum {
    CX_OK = 0,
    CX_ECHECK = 1,       /* two derivations differ, or a stored table is out of date */
    CX_EINPUT = 2,       /* a file or an expression is malformed or unsupported */
    CX_EDOMAIN = 3,      /* an argument is out of range, or a model fails as it runs */
    CX_EIO = 4,          /* a file cannot be read or written */
    CX_ELIMIT = 5,       /* a limit was reached; the message names it */
    CX_EUNSOLVED = 6,    /* the question is valid but beyond the exact methods */
    CX_EINTERRUPTED = 7, /* the progress callback asked to stop */
} cx_status;

/* Steps, states and memory are counted afresh for each call into the library. */
typedef enum {
    CX_LIMIT_INPUT = 0,     /* bytes in one file */
    CX_LIMIT_NESTING = 1,   /* depth of brackets, blocks, values and queries */
    CX_LIMIT_RECURSION = 2, /* depth of calls */
    CX_LIMIT_BITS = 3,      /* bits in one integer */
    CX_LIMIT_STEPS = 4,     /* units of work, of a few nanoseconds each */
    CX_LIMIT_STATES = 5,    /* states that one query holds at a time */
    CX_LIMIT_MEMORY = 6,    /* MiB of working storage */
} cx_limit;

/* Holds the limits and the last error. One thread uses a context at a time. */
typedef struct cx_ctx cx_ctx;

/* Called many times a second during long work. Returning false stops the work. */
typedef bool (*cx_progress_fn)(uint64_t steps, uint64_t states, void *data);

/* The library's version, such as "1.0.0". */
CX_API const char *cx_version(void);

/* A context with the default limits, or NULL if memory has run out. */
CX_API cx_ctx *cx_ctx_new(void);
CX_API void cx_ctx_free(cx_ctx *ctx);

/* The message of the last failure, valid until the next call that takes ctx. */
CX_API const char *cx_ctx_error(const cx_ctx *ctx);

/* The limit's current value, or 0 for an unknown limit. */
CX_API uint64_t cx_ctx_limit(const cx_ctx *ctx, cx_limit limit);

/* Fails with CX_EDOMAIN if value is 0 or more than the library can honour. */
CX_API cx_status cx_ctx_set_limit(cx_limit limit, uint64_t value, cx_ctx *ctx);

/* Sets the progress callback; NULL removes it. Worker threads may call it at the same time. */
CX_API void cx_ctx_set_progress(cx_progress_fn progress, void *data, cx_ctx *ctx);

/* Rounding. Decimals are rounded once from the exact value, half away from zero. */

/* Sets res to the multiple of 10^-places nearest to x. Negative places round to tens and above. */
CX_API cx_status cx_round(fmpq_t res, const fmpq_t x, slong places, cx_ctx *ctx);

/* Sets res to x with exactly that many places: "-0.130", or "3" for none. Zero has no sign. */
CX_API cx_status cx_decimal(char **res, const fmpq_t x, ulong places, cx_ctx *ctx);

/* Sets res to x with that many significant digits, trailing zeros included: "0.0130", "1230".
 * Below 10^-5, and from 10^max(digits, 6) up, it reads "1.30e-7" or "1.23e25". Zero is "0".
 * Fails with CX_EDOMAIN if digits is 0. */
CX_API cx_status cx_decimal_significant(char **res, const fmpq_t x, ulong digits, cx_ctx *ctx);

/* The number of decimal digits of n, without its sign. Zero has one. */
CX_API size_t cx_digit_count(const fmpz_t n);

/* Sets res to the double nearest to x, the even one in a tie. That is zero for a tiny x. Fails
 * with CX_EDOMAIN if x is beyond the range of double. */
CX_API cx_status cx_nearest_double(double *res, const fmpq_t x, cx_ctx *ctx);

#ifdef __cplusplus
}
#endif

#endif
