"""The adviser's chips against players who match the largest stakes: python -m benchmarks.adviser."""

import argparse
import random
import statistics
import time
from collections.abc import Callable

from scorer import HouseRules, Player, Round, advise, settle
from scorer.advice import MOST_OPPONENTS
from scorer.rounds import HAND_SIZE, TABLE_SIZE, Group, colour_of, target_of
from scorer.settlement import matching_values, splits_of
from scorer.tiles import FULL_SET

Split = tuple[Group, ...]
Policy = Callable[[Group, Group, random.Random], Split]

_STAKES = HouseRules().stakes


def simple_split(table: Group, tiles: Group, dice: random.Random) -> Split:
    """Any of the splits that match the most chips."""
    return dice.choice(_largest_stakes(table, tiles))


def careful_split(table: Group, tiles: Group, dice: random.Random) -> Split:
    """Of those, the one with most pips of the game's colour on the larger stakes."""

    def pips_by_stake(split: Split) -> int:
        matched = _matched(table, split)
        return sum(stake * tile.pips_of(colour_of(table)) for stake, group in matched for tile in group)

    return max(_largest_stakes(table, tiles), key=pips_by_stake)


def _largest_stakes(table: Group, tiles: Group) -> list[Split]:
    chips = {split: sum(stake for stake, _ in _matched(table, split)) for split in splits_of(tiles)}
    most = max(chips.values())
    return [split for split in chips if chips[split] == most]


def _matched(table: Group, split: Split) -> list[tuple[int, Group]]:
    target = target_of(table)
    staked = zip(_STAKES, split, strict=True)
    return [(stake, group) for stake, group in staked if matching_values(group, target)]


def _net(table: Group, splits: list[Split]) -> int:
    players = tuple(Player(str(seat), split) for seat, split in enumerate(splits))
    return settle(Round(table, players)).net[0]


def simulate(opponents: int, hands: int, deals: int, seed: int) -> tuple[dict[Policy, list[float]], float]:
    """For each policy, the adviser's gain over it with each hand, and the longest time that advice took.

    Where all play alike, a seat averages no chips. So the adviser's chips are its gain over the policy in
    the same seat with the same deals, and luck cancels out of that.
    """
    dice = random.Random(seed)
    gains: dict[Policy, list[float]] = {simple_split: [], careful_split: []}
    slowest = 0.0
    for _ in range(hands):
        pack = dice.sample(FULL_SET, len(FULL_SET))
        table, tiles = tuple(pack[:TABLE_SIZE]), tuple(pack[TABLE_SIZE : TABLE_SIZE + HAND_SIZE])
        unseen = pack[TABLE_SIZE + HAND_SIZE :]
        start = time.process_time()
        advised = advise(table, tiles, opponents)[0].groups
        slowest = max(slowest, time.process_time() - start)
        for policy, policy_gains in gains.items():
            gain = 0
            for _ in range(deals):
                dice.shuffle(unseen)
                others = [tuple(unseen[seat * HAND_SIZE :][:HAND_SIZE]) for seat in range(opponents)]
                splits = [policy(table, hand, dice) for hand in others]
                gain += _net(table, [advised, *splits]) - _net(table, [policy(table, tiles, dice), *splits])
            policy_gains.append(gain / deals)
    return gains, slowest


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--hands", type=int, default=600, help="hands to advise on")
    parser.add_argument("--deals", type=int, default=10, help="deals to the opponents, for each hand")
    parser.add_argument("--against", type=int, nargs="+", default=[1, MOST_OPPONENTS])
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    for opponents in options.against:
        gains, slowest = simulate(opponents, options.hands, options.deals, options.seed)
        for policy, by_hand in gains.items():
            error = statistics.stdev(by_hand) / len(by_hand) ** 0.5
            print(
                f"against {opponents}, {policy.__name__}: {statistics.mean(by_hand):+.2f} ± {error:.2f} chips"
            )
        print(f"against {opponents}, slowest advice: {slowest:.2f} s of processor time", flush=True)


if __name__ == "__main__":
    main()
