/* The library checks sizes and divisors before FLINT and GMP see them. If the system runs out of
 * memory below the limits, or a check is missing, those two can only end the process: these hooks
 * make that a message and an exit status. */
#include "frame.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Safe in a signal handler, and drops whatever FLINT left in the buffer of standard output. */
static _Noreturn void
give_up(const char *message)
{
    (void)!write(STDERR_FILENO, message, strlen(message));
    _exit(CLI_LIMIT);
}

static void *
checked(void *block)
{
    if (block == NULL)
        give_up("chengxiang: the system has no more memory, below --max-memory\n");
    return block;
}

static void *
allocate(size_t size)
{
    return checked(malloc(FLINT_MAX(size, 1)));
}

static void *
allocate_zeroed(size_t count, size_t size)
{
    return checked(calloc(FLINT_MAX(count, 1), FLINT_MAX(size, 1)));
}

static void *
resize(void *block, size_t size)
{
    return checked(realloc(block, FLINT_MAX(size, 1)));
}

static void *
resize_for_gmp(void *block, size_t old_size, size_t size)
{
    (void)old_size;
    return resize(block, size);
}

static FLINT_NORETURN void
on_abort(void)
{
    give_up("chengxiang: the arithmetic library cannot carry out this calculation\n");
}

#if __FLINT_RELEASE >= 30500
/* FLINT would print its own message on standard output. */
static FLINT_NORETURN void
on_throw(flint_err_t kind, const char *format, va_list arguments)
{
    (void)kind;
    (void)format;
    (void)arguments;
    on_abort();
}
#endif

static void
on_signal(int signal_number)
{
    (void)signal_number;
    on_abort();
}

void
cli_install_backstop(void)
{
    mp_set_memory_functions(allocate, resize_for_gmp, NULL);
    __flint_set_memory_functions(allocate, allocate_zeroed, resize, free);
    flint_set_abort(on_abort);
#if __FLINT_RELEASE >= 30500
    flint_set_throw(on_throw);
#endif
    sigaction(SIGABRT, &(struct sigaction){.sa_handler = on_signal}, NULL);
    sigaction(SIGFPE, &(struct sigaction){.sa_handler = on_signal}, NULL);
    /* A closed pipe or a file past its size limit then fails the write, which is reported. */
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
}
