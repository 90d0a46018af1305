#include "tests/subset/questions.h"

static cx_status
reach_law(fmpq_poly_t law, const cx_hands *hands, ulong total)
{
    cx_status status;
    fmpq_t chance;

    fmpq_init(chance);
    status = cx_subset_sum_chance(chance, hands, total, test_ctx);
    fmpq_poly_zero(law);
    fmpq_poly_set_coeff_fmpq(law, 1, chance);
    fmpq_neg(chance, chance);
    fmpq_add_ui(chance, chance, 1);
    fmpq_poly_set_coeff_fmpq(law, 0, chance);
    fmpq_clear(chance);
    return status;
}

cx_status
ask(fmpq_poly_t law, question asked, const cx_hands *hands, ulong total)
{
    switch (asked) {
    case REACH:
        return reach_law(law, hands, total);
    case WITHIN:
        return cx_most_cards_within_law(law, hands, total, test_ctx);
    case FEWEST:
        return cx_fewest_cards_totalling_law(law, hands, total, test_ctx);
    case MOST:
        return cx_most_cards_totalling_law(law, hands, total, test_ctx);
    default:
        return cx_equal_split_law(law, hands, test_ctx);
    }
}
