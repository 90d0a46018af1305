/* The law of a sum over hands that were drawn with replacement, without dealing them.
 *
 * If each copy of an item adds d, and the item has the weight m, a hand of n has the generating
 * function (sum of m x^d)^n. Those of several hands multiply. */
#include "core/arithmetic.h"
#include "model/diagrams/forest.h"

#include <flint/fmpz_poly.h>
#include <flint/fmpz_vec.h>

enum { WIDEST_SUM = 1 << 22, MOMENTS = 3 };

/* Fills in what one copy of each variable's item adds, if the diagram is such a sum. */
static bool
find_slopes(int64_t *slopes, cx_diagram d, const cx_forest *f)
{
    for (; !cx_is_leaf(d, f); d = cx_child(d, 0, f)) {
        const cx_vertex *node = cx_vertex_of(d, f);
        const cx_hand *hand = f->hands + f->variables[node->variable].hand;
        cx_diagram first = cx_child(d, 0, f);
        int64_t slope = cx_offset_of(cx_child(d, 1, f)) - cx_offset_of(first);

        if (f->stocks[hand->stock].slot != CX_UNSET || hand->is_open ||
            node->arity != hand->size + 1)
            return false;
        for (int64_t copies = 1; copies <= hand->size; copies++)
            if (cx_child(d, (size_t)copies, f) != cx_shifted(first, slope * copies))
                return false;
        slopes[node->variable] = slope;
    }
    return true;
}

/* The generating function of one draw, over x to the power that it returns. */
static int64_t
describe_draw(fmpz_poly_t res, const cx_hand *hand, const int64_t *slopes, const cx_forest *f)
{
    const cx_stock *stock = f->stocks + hand->stock;
    int64_t least = INT64_MAX;
    fmpz_t weight;
    fmpq spare;

    slopes += hand->first_variable;
    for (size_t i = 0; i < cx_stock_kinds(stock); i++)
        least = FLINT_MIN(least, slopes[i]);
    fmpz_init(weight);
    fmpz_poly_zero(res);
    for (size_t i = 0; i < cx_stock_kinds(stock); i++) {
        fmpz_poly_get_coeff_fmpz(weight, res, slopes[i] - least);
        fmpz_add(weight, weight, &cx_number_of(cx_items(stock->deck)[2 + 2 * i], &spare)->num);
        fmpz_poly_set_coeff_fmpz(res, slopes[i] - least, weight);
    }
    fmpz_clear(weight);
    return least;
}

static bool
is_read(const cx_hand *hand, cx_diagram d, const cx_forest *f)
{
    return hand->size > 0 && (hand->lane & cx_vertex_of(d, f)->lanes) != 0;
}

/* Charges for the powers, and says whether they may be made. */
static bool
affords(cx_diagram d, const int64_t *slopes, bool only_moments, cx_forest *f)
{
    uint64_t bits = 0, width = 1, kinds = 0, bytes;
    cx_ctx *ctx = f->heap->ctx;
    fmpq spare;

    for (const cx_hand *hand = f->hands; hand < f->hands + f->hand_count; hand++) {
        const cx_stock *stock = f->stocks + hand->stock;
        int64_t least = 0, most = 0;

        if (!is_read(hand, d, f))
            continue;
        for (size_t i = 0; i < cx_stock_kinds(stock); i++) {
            least = FLINT_MIN(least, slopes[hand->first_variable + i]);
            most = FLINT_MAX(most, slopes[hand->first_variable + i]);
        }
        bits +=
            (uint64_t)hand->size * fmpz_bits(&cx_number_of(*cx_items(stock->deck), &spare)->num);
        width += (uint64_t)((most - least) * (only_moments ? 1 : hand->size));
        kinds += (uint64_t)(most - least);
    }
    if (width > WIDEST_SUM)
        return false;
    bytes = (only_moments ? MOMENTS : width) * (48 + bits / 8);
    if (!cx_goes_on(cx_check_bits(bits, "the number of hands", ctx), f) ||
        !cx_goes_on(cx_charge(16 * width + bytes / 8 * FLINT_MIN(4 + kinds, 64), ctx), f) ||
        !cx_goes_on(cx_reserve(4 * bytes, ctx), f))
        return false;
    cx_release(4 * bytes, ctx);
    return true;
}

/* Sets res to x^shift p(x) at x = 1 + t, up to t^2. */
static void
expand_at_one(fmpz_poly_t res, const fmpz_poly_t p, int64_t shift)
{
    fmpz *sums = _fmpz_vec_init(MOMENTS + 1), *term = sums + MOMENTS;

    for (slong i = 0; i < p->length; i++) {
        fmpz_set(term, p->coeffs + i);
        for (int k = 0; k < MOMENTS; k++) {
            fmpz_add(sums + k, sums + k, term);
            fmpz_mul_si(term, term, i + shift - k);
            fmpz_tdiv_q_ui(term, term, (ulong)k + 1);
        }
    }
    fmpz_poly_zero(res);
    for (int k = 0; k < MOMENTS; k++)
        fmpz_poly_set_coeff_fmpz(res, k, sums + k);
    _fmpz_vec_clear(sums, MOMENTS + 1);
}

/* The product is over x to the power that this returns. */
static int64_t
multiply_hands(fmpz_poly_t res, cx_diagram d, const int64_t *slopes, bool only_moments,
               const cx_forest *f)
{
    int64_t low = cx_offset_of(d);
    fmpz_poly_t factor;

    fmpz_poly_init(factor);
    fmpz_poly_one(res);
    for (const cx_hand *hand = f->hands; hand < f->hands + f->hand_count; hand++) {
        if (!is_read(hand, d, f))
            continue;
        low += hand->size * describe_draw(factor, hand, slopes, f);
        if (only_moments) {
            expand_at_one(factor, factor, 0);
            fmpz_poly_pow_trunc(factor, factor, (ulong)hand->size, MOMENTS);
        } else {
            fmpz_poly_pow(factor, factor, (ulong)hand->size);
        }
        fmpz_poly_mul(res, res, factor);
    }
    /* The polynomial that agrees with it up to t^2 has the same mass, mean and variance. */
    if (only_moments) {
        fmpz_poly_one(factor);
        expand_at_one(factor, factor, low);
        fmpz_poly_mullow(res, res, factor, MOMENTS);
        fmpz_poly_taylor_shift(res, res, &(const fmpz){-1});
    }
    fmpz_poly_clear(factor);
    return only_moments ? 0 : low;
}

static cx_ref
list_terms(const fmpz_poly_t law, int64_t low, cx_heap *heap)
{
    size_t mark = cx_mark(heap);
    fmpz_t total;

    fmpz_init(total);
    _fmpz_vec_sum(total, law->coeffs, law->length);
    cx_push(cx_make_integer(total, heap), heap);
    fmpz_clear(total);
    for (slong i = 0; i < law->length && !heap->stack_failed; i++) {
        if (!fmpz_is_zero(law->coeffs + i)) {
            cx_push(cx_small(low + i), heap);
            cx_push(cx_make_integer(law->coeffs + i, heap), heap);
        }
    }
    return cx_pop_object(CX_KIND_LIST, mark, heap);
}

cx_ref
cx_law_of_sum(cx_diagram d, bool only_moments, cx_forest *f)
{
    cx_ref law = CX_DECLINED;
    fmpz_poly_t product;
    int64_t *slopes, low;

    if (!cx_is_integral(d, f) || cx_is_leaf(d, f))
        return CX_DECLINED;
    if ((slopes = cx_alloc(f->variable_count, sizeof *slopes, f->heap->ctx)) == NULL)
        cx_stop(CX_FAILED, f);
    if (slopes != NULL && find_slopes(slopes, d, f) && affords(d, slopes, only_moments, f)) {
        fmpz_poly_init(product);
        low = multiply_hands(product, d, slopes, only_moments, f);
        cx_leaf(law = list_terms(product, low, f->heap), f);
        fmpz_poly_clear(product);
    }
    cx_free(slopes, f->heap->ctx);
    return f->halt == CX_RUNNING ? law : CX_NONE;
}
