"""Everything in a round's photos that a person must settle, one matter at a time."""

from collections.abc import Iterator, Sequence

import numpy as np

from scorer.rounds import HAND_SIZE, TABLE_SIZE, is_hand, is_hand_count, repeated_hands
from scorer.tiles import FULL_SET
from vision.geometry import Array, centres
from vision.table.arrangement import Arrangement
from vision.table.causes import Matter
from vision.table.doubts import Code, Doubt
from vision.table.naming import Verdict
from vision.table.places import place_in_words, told_apart
from vision.table.readings import SeenTile
from vision.table.spacing import Tiles
from vision.table.wording import hand_count_doubt, message
from vision.tiles.classify import outlines_of
from vision.tiles.findings import Findings


class Locator:
    """Finds words for where things lie in a round's photos."""

    def __init__(self, photos: Sequence[Findings], tiles: Sequence[SeenTile]) -> None:
        self._photos, self._tiles = photos, tiles

    def middle_of(self, tiles: Tiles) -> tuple[int, Array]:
        """The photo that some tiles are in, and their middle there."""
        corners = np.array([self._tiles[tile].corners for tile in tiles])
        return self._tiles[tiles[0]].photo, centres(corners).mean(axis=0)

    def place(self, photo: int, point: Array) -> str:
        findings = self._photos[photo]
        corners = outlines_of(findings.tiles + findings.foreign).reshape(-1, 2)
        words = place_in_words(point, np.concatenate([corners, [point]]))
        return f"{words} of photo {photo + 1}" if len(self._photos) > 1 else words

    def places_of_hands(self, hands: Sequence[Sequence[Tiles]]) -> tuple[str, ...]:
        middles = [self.middle_of(sum(hand, ())) for hand in hands]
        places = [self.place(*middle) for middle in middles]
        return tuple(told_apart(places, np.array([point for _, point in middles])))

    def matter_at(self, code: Code, photo: int, point: Array, tiles: Tiles = ()) -> Matter:
        place, face = self.place(photo, point), f"[{self._tiles[tiles[0]].tile}]" if tiles else ""
        x, y = point.tolist()
        return Matter(Doubt(code, message(code, place=place, tile=face), tiles, photo, (x, y)), place)

    def matter_of(self, code: Code, tiles: Tiles) -> Matter:
        return self.matter_at(code, *self.middle_of(tiles), tiles)


def matters_of(
    photos: Sequence[Findings],
    tiles: Sequence[SeenTile],
    verdicts: Sequence[Verdict],
    arrangement: Arrangement,
) -> list[Matter]:
    locator = Locator(photos, tiles)
    matters = [locator.matter_of(one.doubt, (number,)) for number, one in enumerate(verdicts) if one.doubt]
    matters += [locator.matter_of(*fault) for fault in arrangement.faults]
    matters += _of_photos(photos, locator)
    # Once the whole set is read, nothing else on the table can be a hand.
    if matters or len(tiles) != len(FULL_SET):
        matters += _of_unread_tiles(arrangement, locator)
    if len(photos) > 1:
        hands = [sum(hand, ()) for hand in arrangement.hands]
        faces = [[tiles[number].tile for number in hand] for hand in hands]
        matters += [locator.matter_of("repeated-hand", hands[seat]) for seat in repeated_hands(faces)]
    if tiles and not arrangement.table:
        matters.append(Matter(Doubt("no-table", message("no-table"))))
    if tiles and not is_hand_count(len(arrangement.hands)):
        pair = () if matters else tuple(tiles[number].tile for number in arrangement.table)
        matters.append(Matter(hand_count_doubt(len(arrangement.hands), None, pair)))
    return matters


def looks_like_a_round(photos: Sequence[Findings], arrangement: Arrangement) -> bool:
    """False where there are tiles enough for a round, yet few lie as a hand does, whole or nearly."""
    count = sum(len(findings.tiles) + len(findings.foreign) for findings in photos)
    hidden = sum(one.hidden > 0.5 for findings in photos for one in findings.tiles)
    unclear = {
        fault.tiles[0] for fault in arrangement.faults if fault.code in ("unclear-groups", "spare-tile")
    }
    hands = [hand for hand in arrangement.hands if all(hand) and not unclear & set(sum(hand, ()))]
    whole = sum(map(is_hand, hands))
    in_hands = sum(len(group) for hand in hands for group in hand)
    if count <= 2 * HAND_SIZE + TABLE_SIZE or hidden > count / HAND_SIZE:
        return True
    return whole > 0 and in_hands > count / 3


def _of_photos(photos: Sequence[Findings], locator: Locator) -> Iterator[Matter]:
    for number, findings in enumerate(photos):
        for foreign in findings.foreign:
            yield locator.matter_at("foreign-tile", number, centres(foreign.outline))
        if not findings.tiles and not findings.foreign:
            place = f"in photo {number + 1}"
            text = message("no-tiles", photo=f" {place}" if len(photos) > 1 else "")
            yield Matter(Doubt("no-tiles", text, photo=number), place)


def _of_unread_tiles(arrangement: Arrangement, locator: Locator) -> Iterator[Matter]:
    for number, point in arrangement.face_down:
        yield locator.matter_at("face-down-hand", number, point)
    # A blurred hand makes a patch for each group, so only the first in each place is a matter.
    by_place: dict[str, Matter] = {}
    for number, point in arrangement.unread:
        matter = locator.matter_at("faint-tiles", number, point)
        by_place.setdefault(matter.place, matter)
    yield from by_place.values()
