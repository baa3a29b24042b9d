"""The deal that a look shows, and how far it has been turned up."""

import numpy as np

from scorer.deals import Deal
from scorer.rounds import HAND_SIZE, TABLE_SIZE, Group
from vision.geometry import gaps
from vision.table.examination import Examination
from vision.table.readings import Reading

# In tile widths: a back this near to a hand that is short may be one of its tiles.
_REACH_OF_A_HAND = 3.5


def deal_in(reading: Reading) -> Deal:
    """Equal for two readings with the same groups, in whatever order they list them."""

    def faces(numbers: tuple[int, ...]) -> Group:
        return tuple(sorted(reading.tiles[number].tile for number in numbers))

    return Deal(faces(reading.table), tuple(sorted(tuple(map(faces, hand)) for hand in reading.hands)))


def tiles_to_come(examination: Examination, players: int) -> int:
    """How many more must show for a whole round. Negative where there are too many."""
    [findings] = examination.findings
    return players * HAND_SIZE + TABLE_SIZE - len(findings.tiles) - len(findings.foreign)


def is_all_up(examination: Examination, players: int) -> bool:
    """Whether every player has shown. A tile that is still missing is then hidden, not face down."""
    to_come = tiles_to_come(examination, players)
    reading, [findings] = examination.reading, examination.findings
    hands = [sum(hand, ()) for hand in reading.hands]
    # Half a hand or less has more likely not been turned yet, and a heap is a round that has been swept up.
    shown = sum(HAND_SIZE / 2 < len(hand) <= HAND_SIZE + 1 for hand in hands)
    if to_come <= 0:
        return shown >= players - 1  # One may have run into its neighbour, or into the pair.
    # A hidden tile in the middle of a hand parts it into two pieces, neither of which looks shown.
    parted = to_come if to_come < HAND_SIZE / 2 else 0
    if shown < max(players - parted, 1):
        return False
    short = [*reading.loose, *(tile for hand in hands if len(hand) < HAND_SIZE for tile in hand)]
    outlines = np.concatenate([findings.tiles.outlines[short], findings.sure_backs])
    if not short or not len(findings.sure_backs):
        return True
    to_backs = gaps(findings.plane.from_above(outlines))[: len(short), len(short) :]
    return bool(to_backs.min() > _REACH_OF_A_HAND)


def sure_pair(examination: Examination) -> Group:
    """The table pair once it is beyond doubt, and until then nothing."""
    reading = examination.reading
    doubted = {tile for doubt in examination.doubts for tile in doubt.tiles}
    if len(reading.table) != TABLE_SIZE or doubted & set(reading.table):
        return ()
    return tuple(reading.tiles[number].tile for number in reading.table)
