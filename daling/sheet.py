"""A round as the page holds it: not yet legal perhaps, and tied to its photos. Its JSON is in the ledger."""

import json
from collections import Counter
from dataclasses import asdict, dataclass, field
from typing import Self

from scorer import HouseRules, Player, Round, Tile
from scorer.rounds import FEWEST_PLAYERS, GROUP_SIZES, MOST_PLAYERS, Group
from scorer.spelling import parse_tile

# Places that are not a hand's number.
TABLE, LOOSE = -1, -2
# An owner who is not yet in the game.
NEWCOMER = 0


@dataclass
class Piece:
    """One tile. `corners` are in pixels of photo number `photo`, and empty for a tile tapped in."""

    id: int
    face: str
    hand: int
    group: int = 0
    photo: int = 0
    corners: list[list[int]] = field(default_factory=list)
    alternatives: list[str] = field(default_factory=list)

    @property
    def tile(self) -> Tile:
        return parse_tile(self.face)


@dataclass
class Question:
    """A doubt that nobody has answered yet."""

    code: str
    pieces: list[int]
    photo: int = 0
    point: list[int] | None = None


@dataclass
class Snapshot:
    id: str
    width: int
    height: int


@dataclass
class Sheet:
    pieces: list[Piece] = field(default_factory=list)
    owners: list[int | None] = field(default_factory=list)  # a player for each hand
    photos: list[Snapshot] = field(default_factory=list)
    clockwise: bool = False
    questions: list[Question] = field(default_factory=list)
    accepted: list[str] = field(default_factory=list)  # answers to the doubts that the game raises

    def to_json(self) -> str:
        return json.dumps(asdict(self), separators=(",", ":"))

    @classmethod
    def from_json(cls, text: str) -> Self:
        saved = json.loads(text)
        for key, kind in (("pieces", Piece), ("photos", Snapshot), ("questions", Question)):
            saved[key] = [kind(**entry) for entry in saved[key]]
        return cls(**saved)

    def at(self, hand: int, group: int | None = None) -> list[Piece]:
        return [piece for piece in self.pieces if piece.hand == hand and group in (None, piece.group)]

    def groups(self, hand: int) -> list[list[Piece]]:
        return [self.at(hand, group) for group in range(len(GROUP_SIZES))]

    def piece(self, piece_id: int) -> Piece | None:
        return next((piece for piece in self.pieces if piece.id == piece_id), None)

    def surplus(self) -> list[Tile]:
        """Faces that appear more often than one set allows."""
        return [tile for tile, count in Counter(faces(self.pieces)).items() if count > tile.copies]

    def misshapen_hands(self) -> list[int]:
        return [hand for hand in range(len(self.owners)) if tuple(map(len, self.groups(hand))) != GROUP_SIZES]

    def problems(self) -> list[str]:
        """Why this is not a legal round, as keys under [problem] in the catalogues."""
        found = {
            "table": len(self.at(TABLE)) != 2,
            "hands": not FEWEST_PLAYERS <= len(self.owners) <= MOST_PLAYERS,
            "hand": self.misshapen_hands(),
            "copies": self.surplus(),
            "loose": self.at(LOOSE),
        }
        return [problem for problem, present in found.items() if present]

    def to_round(self, rules: HouseRules, names: list[str] | None = None) -> Round:
        names = names or [str(hand) for hand in range(len(self.owners))]
        players = tuple(Player(name, tuple(map(faces, self.groups(hand)))) for hand, name in enumerate(names))
        return Round(faces(self.at(TABLE)), players, rules)

    def fingerprint(self) -> str:
        """The same for the same deal, from any seat and however the hands were split."""
        table, *hands = (
            " ".join(sorted(piece.face for piece in self.at(hand))) for hand in range(TABLE, len(self.owners))
        )
        return "/".join([table, *sorted(hands)])


def faces(pieces: list[Piece]) -> Group:
    return tuple(piece.tile for piece in pieces)
