"""The cheapest ways to choose sets so that each item is in exactly one."""

import numpy as np

from vision.geometry import Array

# The search keeps this many of the most promising part-covers at each step. A round needs only a few.
_BEAM = 100
_NONE = -1


def cheapest_covers(members: Array, costs: Array, lead: float) -> list[list[int]]:
    """The best, and the second best if the best leads by less than `lead`, as numbers of sets.

    `members` (sets, items) says what each set holds. Each item needs a set of its own.
    """
    # Each item's lowest share of any cost is taken off, so that part-covers of different items compare.
    floors = np.where(members, (costs / members.sum(axis=1))[:, None], np.inf).min(axis=0)
    excesses, firsts = costs - members @ floors, members.argmax(axis=1)
    bits = members @ (1 << np.arange(members.shape[1]))

    # A row for each part-cover: the items that it has, its excess, and the set that it took at each step.
    covered, spent, taken = np.zeros(1, int), np.zeros(1), np.full((1, members.shape[1]), _NONE)
    for item in range(members.shape[1]):
        sets, has_it = np.flatnonzero(firsts == item), np.flatnonzero(covered >> item & 1)
        rows, fitting = np.nonzero(covered[:, None] & bits[sets] == 0)
        rows, sets = np.concatenate([rows, has_it]), np.append(sets[fitting], np.full(len(has_it), _NONE))
        spent = spent[rows] + np.where(sets == _NONE, 0, excesses[sets])
        kept = np.argsort(spent, kind="stable")[:_BEAM]
        rows, sets, spent = rows[kept], sets[kept], spent[kept]
        covered, taken = covered[rows] | np.where(sets == _NONE, 0, bits[sets]), taken[rows]
        taken[:, item] = sets
    return [row[row != _NONE].tolist() for row in taken[:2][spent[:2] < spent[0] + lead]]
