"""The workloads as an icepool expert would write them. `icepool_models.py NAME` prints one answer.

Each takes the fastest route that we know in icepool, which is seldom the rule as it is played.
"""

import sys
from fractions import Fraction
from functools import cache

import icepool

REAL_RANKS = {rank: 14 if rank in (2, 12) else 12 for rank in range(1, 14)}


class Ascending(icepool.MultisetEvaluator):
    def initial_state(self, order, *_):
        if order < 0:
            raise icepool.UnsupportedOrder()
        return self.start


def chance_of_total(hand, target):
    found = -1

    class Sums(Ascending):
        start = 1  # a bit for each sum that a higher rank could still complete

        def next_state(self, bits, order, rank, copies):
            if bits == found:
                return found
            for _ in range(min(copies, target // rank)):
                bits |= bits << rank
            return found if bits >> target & 1 else bits & ((1 << target - rank) - 1)

        def final_outcome(self, bits, *_):
            return bits == found

    return Sums()(hand).probability(True)


def subset_ideal():
    return chance_of_total(icepool.d(13).pool(12), 60)


def subset_real():
    return chance_of_total(icepool.Deck(REAL_RANKS).deal(14), 70)


def chengxiang_many():
    class Fitting(Ascending):
        start = 0, 13

        def next_state(self, state, order, rank, copies):
            taken, room = state
            fitting = min(copies, room // rank)
            room -= fitting * rank
            return taken + fitting, room if room > rank else 0

        def final_outcome(self, state, *_):
            return state[0]

    return Fitting()(icepool.d(13).pool(120)).mean()


def yanjiao():
    level = 140  # the bit for a difference of 0

    class Gaps(icepool.MultisetEvaluator):
        def initial_state(self, *_):
            return 1 << level, 0

        def next_state(self, state, order, rank, copies):
            whole, short = state
            for _ in range(copies):
                whole, short = whole << rank | whole >> rank, short << rank | short >> rank | whole
            return whole, short

        def final_outcome(self, state, *_):
            return (state[0] | state[1]) >> level & 1

    return Gaps()(icepool.Deck(REAL_RANKS).deal(10)).probability(1)


def mean_draws(times):
    """The sum of the chances that no rank has come this many times in n cards."""
    deck = icepool.Deck(REAL_RANKS)
    return 1 + sum(deck.deal(n).largest_count().probability("<", times)
                   for n in range(1, 13 * (times - 1) + 1))


def buqu_real():
    return mean_draws(12)


def buqu_loop():
    return mean_draws(2)


def lightning_chain():
    def turn(seat, lives, struck):
        if sum(map(bool, lives)) == 1:
            return seat, lives
        if struck:
            lives = lives[:seat] + (lives[seat] - 1,) + lives[seat + 1:]
        return next(s % 5 for s in range(seat + 1, seat + 6) if lives[s % 5]), lives

    end = icepool.map(turn, (0, (2,) * 5), icepool.coin(2, 13), repeat="inf", star=True)
    return end.marginals[0].probability(0)


def coupon_exchange():
    @cache
    def pull(common, rare):
        return icepool.Die({(common + 1, rare): 3 * (48 - common),
                            (common, rare + 1): 4 * (4 - rare),
                            (common, rare): 3 * common + 4 * rare})

    owned, mean = icepool.Die([(0, 0)]), Fraction(0)
    for draws in range(8 * 52):
        unfinished = sum(ways for (common, rare), ways in owned.items()
                         if common + rare + (draws - common - rare) // 8 < 52)
        mean += Fraction(unfinished, owned.denominator())
        owned = owned.map(pull, star=True)
    return mean


def keep_highest():
    return icepool.d(20).highest(100, 50).mean()


if __name__ == "__main__":
    print(globals()[sys.argv[1]]())
