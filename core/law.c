#include "core/law.h"

#include <stdlib.h>

cx_status
cx_law_new(cx_law **res, const cx_law *pattern, const fmpq *chance, cx_ctx *ctx)
{
    cx_law *law;

    if (chance != NULL && (fmpq_sgn(chance) < 0 || fmpq_cmp_ui(chance, 1) > 0))
        return cx_fail(ctx, CX_EDOMAIN, "the chance p must be from 0 to 1, but is %s",
                       fmpq_sgn(chance) < 0 ? "negative" : "above 1");
    if (pattern->size > WORD_MAX || pattern->count > WORD_MAX)
        return cx_fail(ctx, CX_EDOMAIN, "the parameters of a law must be below 2^63");
    if ((law = malloc(sizeof *law)) == NULL)
        return cx_fail(ctx, CX_ELIMIT, "out of memory");
    *law = *pattern;
    fmpq_init(law->p);
    fmpq_init(law->q);
    if (chance != NULL) {
        fmpq_set(law->p, chance);
        fmpq_one(law->q);
        fmpq_sub(law->q, law->q, chance);
    }
    *res = law;
    return CX_OK;
}

void
cx_law_free(cx_law *law)
{
    if (law == NULL)
        return;
    fmpq_clear(law->p);
    fmpq_clear(law->q);
    free(law);
}

typedef enum { PMF, CDF, MEAN, VARIANCE } law_question;

static cx_status
ask_family(fmpq_t res, const cx_law *law, law_question question, ulong k, cx_ctx *ctx)
{
    const cx_law_family *family = law->family;
    cx_status status;
    fmpq_t answer;

    fmpq_init(answer);
    cx_enter(ctx);
    if (question == PMF || question == CDF)
        status = (question == PMF ? family->pmf : family->cdf)(answer, law, k, ctx);
    else
        status = (question == MEAN ? family->mean : family->variance)(answer, law, ctx);
    if (status == CX_OK)
        fmpq_swap(res, answer);
    fmpq_clear(answer);
    return cx_leave(status, ctx);
}

static cx_status
answer_word(fmpq_t res, ulong word)
{
    fmpq_set_ui(res, word, 1);
    return CX_OK;
}

cx_status
cx_law_pmf(fmpq_t res, const cx_law *law, ulong k, cx_ctx *ctx)
{
    if (k < law->least || k > law->most || law->least == law->most)
        return answer_word(res, k == law->least);
    return ask_family(res, law, PMF, k, ctx);
}

cx_status
cx_law_cdf(fmpq_t res, const cx_law *law, ulong k, cx_ctx *ctx)
{
    if (k < law->least || (k >= law->most && law->most != UWORD_MAX))
        return answer_word(res, k >= law->least);
    return ask_family(res, law, CDF, k, ctx);
}

cx_status
cx_law_mean(fmpq_t res, const cx_law *law, cx_ctx *ctx)
{
    if (law->least == law->most)
        return answer_word(res, law->least);
    return ask_family(res, law, MEAN, 0, ctx);
}

cx_status
cx_law_variance(fmpq_t res, const cx_law *law, cx_ctx *ctx)
{
    if (law->least == law->most)
        return answer_word(res, 0);
    return ask_family(res, law, VARIANCE, 0, ctx);
}

cx_status
cx_cdf_by_ratios(fmpq_t res, const cx_law *law, ulong k, cx_ctx *ctx)
{
    cx_status status;
    fmpq_t first;

    fmpq_init(first);
    status = law->family->pmf(first, law, law->least, ctx);
    if (status == CX_OK)
        status = cx_sum_by_ratios(res, law->least, k, law->family->ratio, law, ctx);
    if (status == CX_OK)
        fmpq_mul(res, res, first);
    fmpq_clear(first);
    return status;
}
