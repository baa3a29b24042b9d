"""What recognition returns."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

import cv2
import numpy as np

from scorer.errors import DoubtfulRoundError
from scorer.json_notation import Json, layout_to_json, rules_to_json, to_json
from scorer.rounds import Group, HouseRules, Player, Round, default_name
from scorer.settlement import settle
from scorer.spelling import spell
from scorer.tiles import Tile
from vision.geometry import Array
from vision.table.doubts import Doubt
from vision.table.naming import Name, name_tiles
from vision.table.summary import ending_with
from vision.table.wording import hand_count_doubt
from vision.tiles.findings import Findings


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


@dataclass(frozen=True, repr=False)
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
    # For `plot`: each photo's RGB pixels, perhaps reduced, and its full size.
    photos: tuple[tuple[Array, tuple[int, int]], ...] = field(default=(), compare=False)

    def __repr__(self) -> str:
        doubts = ", ".join(doubt.code for doubt in self.doubts) or "none"
        table = spell(self._faces(self.table)) or "none"
        return f"<Reading: {len(self.tiles)} tiles, table {table}, {len(self.hands)} hands, doubts: {doubts}>"

    def _repr_jpeg_(self) -> bytes:
        """A notebook shows the marked photos, one below another."""
        plots = [self.plot(photo=number) for number in range(len(self.photos))]
        width = max(plot.shape[1] for plot in plots)
        column = np.vstack([np.pad(plot, ((0, 0), (0, width - plot.shape[1]), (0, 0))) for plot in plots])
        return cv2.imencode(".jpg", column)[1].tobytes()

    @property
    def xyxyxyxy(self) -> Array:
        """The corners (tiles, 4, 2)."""
        return np.array([seen.corners for seen in self.tiles], np.float32).reshape(-1, 4, 2)

    def plot(
        self, names: Sequence[str] = (), house_rules: HouseRules = HouseRules(), photo: int = 0
    ) -> Array:
        """One of the photos as a BGR array, marked with tiles, groups, and winners or doubts."""
        from vision.table.plotting import plot_round  # Only drawing needs Pillow's fonts.

        try:
            return plot_round(self, photo, settle(self.to_round(names, house_rules)))
        except DoubtfulRoundError:
            return plot_round(self, photo, None)

    def to_json(self, names: Sequence[str] = (), house_rules: HouseRules = HouseRules()) -> Json:
        """What `daling settle --json` prints, less the `source`: a settled round, or a check."""
        try:
            document = to_json(settle(self.to_round(names, house_rules)))
        except DoubtfulRoundError as doubtful:
            document = doubtful.document
        return document | {"hands": len(self.hands), "places": list(self.places)}

    def to_round(self, names: Sequence[str] = (), house_rules: HouseRules = HouseRules()) -> Round:
        """The round, named in the order of `hands`. Raises `DoubtfulRoundError` if a person must check."""
        doubts = self.doubts
        if names and len(names) != len(self.hands):
            pair = self._faces(self.table) if all(doubt.code == "hand-count" for doubt in doubts) else ()
            doubts = ending_with(doubts, hand_count_doubt(len(self.hands), len(names), pair))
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


@dataclass(frozen=True)
class TileList:
    """The tiles in a photo, and the outlines of dominoes that are none of the game's."""

    tiles: list[SeenTile]
    foreign: list[Array]
    size: tuple[int, int]  # of the photo

    def to_json(self) -> Json:
        return {
            "status": "read",
            "width": self.size[0],
            "height": self.size[1],
            "tiles": list(map(_tile_to_json, self.tiles)),
            "foreign": [{"corners": _rounded(outline.tolist())} for outline in self.foreign],
        }


def list_tiles(findings: Findings) -> TileList:
    tiles = seen_tiles([findings], name_tiles([findings], as_one_set=False))
    top_first = sorted(tiles, key=lambda tile: min(corner[::-1] for corner in tile.corners))
    return TileList(top_first, list(findings.foreign.outlines), findings.size)


def seen_tiles(photos: Sequence[Findings], names: Sequence[Name]) -> list[SeenTile]:
    outlines = [
        (number, one) for number, findings in enumerate(photos) for one in findings.tiles.outlines.tolist()
    ]
    return [
        SeenTile(
            tile=name.ranking[0],
            corners=tuple((x, y) for x, y in outline),
            photo=photo,
            red_pips=name.red_pips,
            confidence=name.confidence,
            doubtful=name.doubt is not None,
            alternatives=name.ranking[1:],
        )
        for (photo, outline), name in zip(outlines, names, strict=True)
    ]


def _doubt_to_json(doubt: Doubt) -> Json:
    where = {"photo": doubt.photo, "point": [round(value) for value in doubt.point]} if doubt.point else {}
    return {"code": doubt.code, "message": doubt.message, **where}


def _tile_to_json(seen: SeenTile) -> Json:
    return {
        "tile": str(seen.tile),
        "corners": _rounded(seen.corners),
        "red_pips": seen.red_pips,
        "confidence": round(seen.confidence, 4),
        "doubtful": seen.doubtful,
    }


def _rounded(corners: Iterable[Sequence[float]]) -> list[list[int]]:
    return [[round(x), round(y)] for x, y in corners]
