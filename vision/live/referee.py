"""Decides, look by look, whether there is something to announce. All times are in seconds."""

from dataclasses import dataclass
from enum import Enum, auto
from math import inf

from scorer.deals import Deal
from scorer.rounds import HAND_SIZE
from vision.live.deals import deal_in, is_all_up, tiles_to_come
from vision.table.examination import Examination
from vision.table.readings import Reading

# A doubt is worth raising once it has lasted this long, and longer for each tile that may yet be turned.
_LASTING, _FOR_EACH_MISSING_TILE = 3.0, 2.0


class Call(Enum):
    """Each is made once at most for a deal, and only CHANGED can follow SETTLED."""

    SETTLED = auto()
    IN_DOUBT = auto()  # every hand is up and still, but a doubt has lasted
    UNSEATED = auto()  # the tiles are beyond doubt, but not whose they are
    CHANGED = auto()  # the deal that was settled now lies or reads otherwise, or another hand has joined it


@dataclass(frozen=True)
class _Doubted:
    deal: Deal
    to_come: int
    lasts_at: float


class Referee:
    def __init__(self) -> None:
        self.wants_another_look = False
        self._last_look: Deal | None = None
        self._called: dict[Call, Deal] = {}
        self._doubted: _Doubted | None = None

    def judge(
        self, time: float, examination: Examination, players: int, seated: bool, still: bool
    ) -> Call | None:
        """`seated` says that every hand has an owner, and `still` that nothing moves over the tiles."""
        reading = examination.reading
        deal = deal_in(reading)
        seen_twice, self._last_look = deal == self._last_look, deal
        clear = not reading.doubts and len(reading.hands) == players

        settled = self._called.get(Call.SETTLED)
        if settled and deal.resembles(settled):
            self._doubted = None
            # Fewer tiles are no news, since arms hide some and people begin to clear up.
            changed = (
                (clear and deal != settled) or deal.is_regrouped_from(settled) or _has_more(reading, settled)
            )
            self.wants_another_look = changed and not seen_twice
            return self._once(Call.CHANGED, deal) if changed and seen_twice else None

        self.wants_another_look = tiles_to_come(examination, players) < HAND_SIZE
        if clear and seen_twice:
            self._doubted, self.wants_another_look = None, False
            return self._once(Call.SETTLED if seated else Call.UNSEATED, deal)
        if not still:
            return None
        self._time_the_doubt(time, examination, deal, players)
        return self._once(Call.IN_DOUBT, deal) if not clear and self.doubt_has_lasted(time) else None

    @property
    def doubt_lasts_at(self) -> float:
        return self._doubted.lasts_at if self._doubted else inf

    def doubt_has_lasted(self, time: float) -> bool:
        return time >= self.doubt_lasts_at

    def has_settled(self, deal: Deal) -> bool:
        return deal.resembles(self._called.get(Call.SETTLED))

    def pass_over(self, deal: Deal) -> None:
        """A person has taken this deal in hand, so nothing more is said of it."""
        self._called |= {Call.SETTLED: deal, Call.CHANGED: deal}
        self._doubted = None

    def forget(self) -> None:
        self._called.clear()

    def _time_the_doubt(self, time: float, examination: Examination, deal: Deal, players: int) -> None:
        to_come, doubted = max(tiles_to_come(examination, players), 0), self._doubted
        if not is_all_up(examination, players):
            self._doubted = None
        elif not (doubted and deal.resembles(doubted.deal) and to_come >= doubted.to_come):
            self._doubted = _Doubted(deal, to_come, time + _LASTING + _FOR_EACH_MISSING_TILE * to_come)

    def _once(self, call: Call, deal: Deal) -> Call | None:
        if deal.resembles(self._called.get(call)):
            return None
        if call is Call.SETTLED:
            self._called.clear()
        self._called[call] = deal
        return call


def _has_more(reading: Reading, settled: Deal) -> bool:
    """Whether more lies on the table than was settled, face up or as a hand that is still down."""
    face_down = any(doubt.code == "face-down-hand" for doubt in reading.doubts)
    return len(reading.tiles) + face_down > settled.tile_count
