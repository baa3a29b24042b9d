"""What recognition returns."""

from collections.abc import Sequence
from dataclasses import dataclass

from scorer.errors import DoubtfulRoundError
from scorer.json_notation import Json, layout_to_json, rules_to_json
from scorer.rounds import Group, HouseRules, Player, Round, default_name
from scorer.tiles import Tile
from vision.table.causes import MOST_DOUBTS, at_most
from vision.table.doubts import Doubt
from vision.table.naming import Verdict
from vision.table.wording import hand_count_doubt
from vision.tiles.classify import Sighting

_ALTERNATIVES = 3


@dataclass(frozen=True)
class SeenTile:
    """A tile in photo number `photo`. Corners are in pixels of the upright, full-size photo."""

    tile: Tile
    corners: tuple[tuple[float, float], ...]
    photo: int
    red_pips: int
    confidence: float
    doubtful: bool
    alternatives: tuple[Tile, ...]


@dataclass(frozen=True)
class Reading:
    """The best guess at a round. `table`, `hands` and `loose` hold indexes into `tiles`.

    `clockwise` is true where the hands lie round a table in one photo, and so are in seating order.
    `places` says in words where each hand lies.
    """

    tiles: tuple[SeenTile, ...]
    table: tuple[int, ...]
    hands: tuple[tuple[tuple[int, ...], ...], ...]
    loose: tuple[int, ...]
    places: tuple[str, ...]
    clockwise: bool
    doubts: tuple[Doubt, ...]

    def to_round(self, names: Sequence[str] = (), house_rules: HouseRules = HouseRules()) -> Round:
        """The round, named in the order of `hands`. Raises `DoubtfulRoundError` if a person must check."""
        doubts = self.doubts
        if names and len(names) != len(self.hands):
            others = [doubt for doubt in doubts if doubt.code != "hand-count"]
            count = hand_count_doubt(len(self.hands), len(names), () if others else self._faces(self.table))
            # The count is always said, since a caller may look for its code.
            doubts = (*at_most(MOST_DOUBTS - 1, others), count)
        if len(names) != len(self.hands):
            names = [default_name(seat) for seat in range(len(self.hands))]
        hands = [(name, tuple(map(self._faces, hand))) for name, hand in zip(names, self.hands, strict=True)]
        if doubts:
            document: Json = {
                "status": "check",
                **layout_to_json(self._faces(self.table), hands),
                "doubts": [_doubt_to_json(doubt) for doubt in doubts],
                "house_rules": rules_to_json(house_rules),
            }
            raise DoubtfulRoundError(" ".join(doubt.message for doubt in doubts), document)
        return Round(self._faces(self.table), tuple(Player(*hand) for hand in hands), house_rules)

    def _faces(self, numbers: tuple[int, ...]) -> Group:
        return tuple(self.tiles[number].tile for number in numbers)


def seen_tile(sighting: Sighting, verdict: Verdict, photo: int = 0) -> SeenTile:
    return SeenTile(
        tile=verdict.ranking[0],
        corners=tuple((x, y) for x, y in sighting.outline.tolist()),
        photo=photo,
        red_pips=verdict.red_pips,
        confidence=verdict.confidence,
        doubtful=verdict.doubt is not None,
        alternatives=verdict.ranking[1 : 1 + _ALTERNATIVES],
    )


def _doubt_to_json(doubt: Doubt) -> Json:
    where = {"photo": doubt.photo, "point": [round(value) for value in doubt.point]} if doubt.point else {}
    return {"code": doubt.code, "message": doubt.message, **where}
