/* Named distributions. LAW_pmf, LAW_cdf, LAW_mean and LAW_variance share one function. */
#include "model/builtins/results.h"

#include <string.h>

static bool
asks(const cx_call *call, const char *ending)
{
    return strcmp(strrchr(call->builtin->name, '_'), ending) == 0;
}

static bool
takes_outcome(const cx_call *call)
{
    return asks(call, "_pmf") || asks(call, "_cdf");
}

/* Answers the question in the built-in's name, and frees the law. The law is NULL if it could not
 * be made, and any outcome is the argument at index. */
static cx_ref
answer(cx_call *call, cx_law *law, size_t index)
{
    cx_status status = CX_OK;
    fmpq_t result;
    slong k = 0;

    fmpq_init(result);
    if (law == NULL || (takes_outcome(call) && !cx_word_argument(&k, call, index)))
        status = cx_status_of(CX_NONE, call->heap);
    else if (!takes_outcome(call))
        status = (asks(call, "_mean") ? cx_law_mean : cx_law_variance)(result, law, call->ctx);
    else if (k >= 0)
        status = (asks(call, "_pmf") ? cx_law_pmf : cx_law_cdf)(result, law, (ulong)k, call->ctx);
    cx_law_free(law);
    return cx_number_result(status, result, call);
}

static cx_ref
trials(cx_call *call, cx_status (*make)(cx_law **, ulong, const fmpq_t, cx_ctx *))
{
    cx_law *law = NULL;
    const fmpq *p;
    ulong count;
    fmpq spare;

    if (cx_natural_argument(&count, call, 0) && (p = cx_number_argument(call, 1, &spare)) != NULL)
        make(&law, count, p, call->ctx);
    return answer(call, law, 2);
}

static cx_ref
builtin_binomial(cx_call *call)
{
    return trials(call, cx_law_binomial);
}

static cx_ref
builtin_negative_binomial(cx_call *call)
{
    return trials(call, cx_law_negative_binomial);
}

static cx_ref
dealing(cx_call *call, cx_status (*make)(cx_law **, ulong, ulong, ulong, cx_ctx *))
{
    cx_law *law = NULL;
    ulong sizes[3] = {0};

    if (cx_natural_arguments(sizes, call, 3))
        make(&law, sizes[0], sizes[1], sizes[2], call->ctx);
    return answer(call, law, 3);
}

static cx_ref
builtin_hypergeometric(cx_call *call)
{
    return dealing(call, cx_law_hypergeometric);
}

static cx_ref
builtin_negative_hypergeometric(cx_call *call)
{
    return dealing(call, cx_law_negative_hypergeometric);
}

static cx_ref
builtin_coupon(cx_call *call)
{
    size_t at = takes_outcome(call) ? 2 : 1;
    ulong m, goal, owned = 0;
    cx_law *law = NULL;

    if (!cx_natural_argument(&m, call, 0))
        return CX_NONE;
    goal = m;
    if ((call->arguments[at] == CX_UNSET || cx_natural_argument(&goal, call, at)) &&
        (call->arguments[at + 1] == CX_UNSET || cx_natural_argument(&owned, call, at + 1)))
        cx_law_coupon(&law, m, goal, owned, call->ctx);
    return answer(call, law, 1);
}

static cx_ref
builtin_birthday(cx_call *call)
{
    cx_law *law = NULL;
    ulong m;

    if (cx_natural_argument(&m, call, 0))
        cx_law_birthday(&law, m, call->ctx);
    return answer(call, law, 1);
}

static cx_ref
builtin_occupancy(cx_call *call)
{
    cx_law *law = NULL;
    ulong m, n;

    if (cx_natural_argument(&m, call, 0) && cx_natural_argument(&n, call, 1))
        cx_law_occupancy(&law, m, n, call->ctx);
    return answer(call, law, 2);
}

static bool
read_counts(ulong *res, const cx_call *call, size_t index)
{
    cx_ref list = call->arguments[index];

    for (size_t i = 0; i < cx_length(list); i++) {
        if (!cx_is_small(cx_items(list)[i]) || cx_small_value(cx_items(list)[i]) < 0) {
            cx_bad_argument(call, index, "made of non-negative integers");
            return false;
        }
        res[i] = (ulong)cx_small_value(cx_items(list)[i]);
    }
    return true;
}

/* The first kind is all the cards that the hand lacks, and the hand's own items follow. */
static bool
count_items(ulong *copies, ulong *held, cx_ref deck, cx_ref hand, cx_heap *heap)
{
    size_t position = 0;
    cx_entry entry;

    copies[0] = (ulong)cx_size(deck);
    for (size_t kind = 1; cx_next_entry(&entry, &position, hand); kind++) {
        cx_ref count = cx_count(deck, entry.item, heap);

        if (count == CX_NONE)
            return false;
        held[kind] = (ulong)entry.copies;
        copies[kind] = (ulong)cx_small_value(count);
        copies[0] -= copies[kind];
    }
    return true;
}

static cx_ref
builtin_multivariate_hypergeometric_pmf(cx_call *call)
{
    cx_ref deck = cx_collection_argument(call, 0), hand = call->arguments[1];
    size_t kinds = 1, position = 0;
    cx_status status;
    cx_entry entry;
    fmpq_t chance;
    ulong *copies;

    if (deck == CX_NONE)
        return CX_NONE;
    if (cx_is_bag(deck) ? !cx_is_bag(hand) : !cx_is_list(hand) || cx_size(hand) != cx_size(deck))
        return cx_bad_argument(call, 1,
                               cx_is_bag(deck) ? "a bag, like deck" : "a list as long as deck");
    while (cx_next_entry(&entry, &position, hand))
        kinds++;
    if ((copies = cx_alloc(2 * kinds, sizeof *copies, call->ctx)) == NULL)
        return CX_NONE;
    fmpq_init(chance);
    if (cx_is_bag(deck) ? count_items(copies, copies + kinds, deck, hand, call->heap)
                        : read_counts(copies, call, 0) && read_counts(copies + kinds, call, 1))
        status =
            cx_multivariate_hypergeometric_pmf(chance, copies, copies + kinds, kinds, call->ctx);
    else
        status = cx_status_of(CX_NONE, call->heap);
    cx_free(copies, call->ctx);
    return cx_number_result(status, chance, call);
}

const cx_builtin cx_law_builtins[] = {
    {"binomial_pmf", "n, p, k",
     "P(X == k), where X counts the successes in n trials, each with chance p. Example: "
     "binomial_pmf(3, 1/2, 1) is 3/8",
     builtin_binomial, CX_COSTLY, CX_ORDINARY},
    {"binomial_cdf", "n, p, k",
     "P(X <= k), where X counts the successes in n trials, each with chance p. Example: "
     "binomial_cdf(3, 1/2, 1) is 1/2",
     builtin_binomial, CX_COSTLY, CX_ORDINARY},
    {"binomial_mean", "n, p",
     "E(X), where X counts the successes in n trials, each with chance p. Example: "
     "binomial_mean(10, 1/4) is 5/2",
     builtin_binomial, CX_COSTLY, CX_ORDINARY},
    {"binomial_variance", "n, p",
     "Var(X), where X counts the successes in n trials, each with chance p. Example: "
     "binomial_variance(10, 1/2) is 5/2",
     builtin_binomial, CX_COSTLY, CX_ORDINARY},
    {"negative_binomial_pmf", "r, p, k",
     "P(X == k), where X counts the failures before the r-th success, each trial having chance p. "
     "Example: negative_binomial_pmf(1, 1/2, 2) is 1/8",
     builtin_negative_binomial, CX_COSTLY, CX_ORDINARY},
    {"negative_binomial_cdf", "r, p, k",
     "P(X <= k), where X counts the failures before the r-th success, each trial having chance p. "
     "Example: negative_binomial_cdf(1, 1/2, 2) is 7/8",
     builtin_negative_binomial, CX_COSTLY, CX_ORDINARY},
    {"negative_binomial_mean", "r, p",
     "E(X), where X counts the failures before the r-th success, each trial having chance p. "
     "Example: negative_binomial_mean(2, 1/4) is 6",
     builtin_negative_binomial, CX_COSTLY, CX_ORDINARY},
    {"negative_binomial_variance", "r, p",
     "Var(X), where X counts the failures before the r-th success, each trial having chance p. "
     "Example: negative_binomial_variance(1, 1/2) is 2",
     builtin_negative_binomial, CX_COSTLY, CX_ORDINARY},
    {"hypergeometric_pmf", "cards, keys, n, k",
     "P(X == k), where X counts the keys among n cards dealt from a deck. Example: "
     "hypergeometric_pmf(52, 4, 2, 2) is 4/52 * 3/51",
     builtin_hypergeometric, CX_COSTLY, CX_ORDINARY},
    {"hypergeometric_cdf", "cards, keys, n, k",
     "P(X <= k), where X counts the keys among n cards dealt from a deck. Example: "
     "hypergeometric_cdf(52, 4, 2, 0) is 48/52 * 47/51",
     builtin_hypergeometric, CX_COSTLY, CX_ORDINARY},
    {"hypergeometric_mean", "cards, keys, n",
     "E(X), where X counts the keys among n cards dealt from a deck. Example: "
     "hypergeometric_mean(52, 13, 8) is 2",
     builtin_hypergeometric, CX_COSTLY, CX_ORDINARY},
    {"hypergeometric_variance", "cards, keys, n",
     "Var(X), where X counts the keys among n cards dealt from a deck. Example: "
     "hypergeometric_variance(52, 26, 1) is 1/4",
     builtin_hypergeometric, CX_COSTLY, CX_ORDINARY},
    {"negative_hypergeometric_pmf", "cards, keys, r, k",
     "P(X == k), where X counts the other cards dealt before the r-th key. Example: "
     "negative_hypergeometric_pmf(52, 4, 1, 1) is 48/52 * 4/51",
     builtin_negative_hypergeometric, CX_COSTLY, CX_ORDINARY},
    {"negative_hypergeometric_cdf", "cards, keys, r, k",
     "P(X <= k), where X counts the other cards dealt before the r-th key. Example: "
     "negative_hypergeometric_cdf(52, 4, 1, 0) is 4/52",
     builtin_negative_hypergeometric, CX_COSTLY, CX_ORDINARY},
    {"negative_hypergeometric_mean", "cards, keys, r",
     "E(X), where X counts the other cards dealt before the r-th key. Example: "
     "negative_hypergeometric_mean(52, 4, 1) is 48/5",
     builtin_negative_hypergeometric, CX_COSTLY, CX_ORDINARY},
    {"negative_hypergeometric_variance", "cards, keys, r",
     "Var(X), where X counts the other cards dealt before the r-th key. Example: "
     "negative_hypergeometric_variance(2, 1, 1) is 1/4",
     builtin_negative_hypergeometric, CX_COSTLY, CX_ORDINARY},
    {"coupon_pmf", "m, k, goal?, owned?",
     "P(X == k), where X counts the draws until all of m equally likely kinds have appeared. A "
     "partial collection starts with owned kinds and ends at goal kinds. Example: coupon_pmf(2, 3) "
     "is 1/4",
     builtin_coupon, CX_COSTLY, CX_ORDINARY},
    {"coupon_cdf", "m, k, goal?, owned?",
     "P(X <= k), where X counts the draws until all of m equally likely kinds have appeared. A "
     "partial collection starts with owned kinds and ends at goal kinds. Example: coupon_cdf(4, 4) "
     "is factorial(4) / 4^4",
     builtin_coupon, CX_COSTLY, CX_ORDINARY},
    {"coupon_mean", "m, goal?, owned?",
     "E(X), where X counts the draws until all of m equally likely kinds have appeared. A partial "
     "collection starts with owned kinds and ends at goal kinds. Example: coupon_mean(4, goal: 2) "
     "is 1 + 4/3",
     builtin_coupon, CX_COSTLY, CX_ORDINARY},
    {"coupon_variance", "m, goal?, owned?",
     "Var(X), where X counts the draws until all of m equally likely kinds have appeared. A "
     "partial collection starts with owned kinds and ends at goal kinds. Example: "
     "coupon_variance(4, owned: 3) is 12",
     builtin_coupon, CX_COSTLY, CX_ORDINARY},
    {"birthday_pmf", "m, k",
     "P(X == k), where X counts the draws until one of m equally likely kinds repeats, the repeat "
     "included. Example: birthday_pmf(13, 2) is 1/13",
     builtin_birthday, CX_COSTLY, CX_ORDINARY},
    {"birthday_cdf", "m, k",
     "P(X <= k), where X counts the draws until one of m equally likely kinds repeats, the repeat "
     "included. Example: birthday_cdf(13, 3) is 1 - 12/13 * 11/13",
     builtin_birthday, CX_COSTLY, CX_ORDINARY},
    {"birthday_mean", "m",
     "E(X), where X counts the draws until one of m equally likely kinds repeats, the repeat "
     "included. Example: birthday_mean(2) is 5/2",
     builtin_birthday, CX_COSTLY, CX_ORDINARY},
    {"birthday_variance", "m",
     "Var(X), where X counts the draws until one of m equally likely kinds repeats, the repeat "
     "included. Example: birthday_variance(2) is 1/4",
     builtin_birthday, CX_COSTLY, CX_ORDINARY},
    {"occupancy_pmf", "m, n, k",
     "P(X == k), where X counts the kinds among n draws from m equally likely ones. Example: "
     "occupancy_pmf(4, 2, 2) is 3/4",
     builtin_occupancy, CX_COSTLY, CX_ORDINARY},
    {"occupancy_cdf", "m, n, k",
     "P(X <= k), where X counts the kinds among n draws from m equally likely ones. Example: "
     "occupancy_cdf(4, 3, 1) is 1/16",
     builtin_occupancy, CX_COSTLY, CX_ORDINARY},
    {"occupancy_mean", "m, n",
     "E(X), where X counts the kinds among n draws from m equally likely ones. Example: "
     "occupancy_mean(4, 2) is 7/4",
     builtin_occupancy, CX_COSTLY, CX_ORDINARY},
    {"occupancy_variance", "m, n",
     "Var(X), where X counts the kinds among n draws from m equally likely ones. Example: "
     "occupancy_variance(2, 2) is 1/4",
     builtin_occupancy, CX_COSTLY, CX_ORDINARY},
    {"multivariate_hypergeometric_pmf", "deck, hand",
     "The chance of being dealt exactly this hand. Both are bags, or both are lists of the copies "
     "of each kind. Example: multivariate_hypergeometric_pmf([4, 4, 44], [1, 1, 0]) is 16 / "
     "binomial(52, 2)",
     builtin_multivariate_hypergeometric_pmf, 0, CX_ORDINARY},
    {0},
};
