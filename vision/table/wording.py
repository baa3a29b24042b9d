"""Each doubt in English: its cause, and the cure."""

from collections.abc import Sequence

from scorer.rounds import FEWEST_PLAYERS, MOST_PLAYERS, Group, colour_of, target_of
from scorer.spelling import spell
from vision.table.doubts import Code, Doubt

_MESSAGES: dict[Code, str] = {
    "no-tiles": "No face-up dominoes were found{photo}. Check that they are in view, sharp and well lit.",
    "unsure-face": "The tile {place} may be {tile}, but is hard to read. Check it, or retake the photo from "
    "closer.",
    "colour-clash": "The tile {place} looks like {tile}, but its red pips do not fit. Check it.",
    "extra-copy": "The tile {place} looks like {tile}, one more than a set holds. Check for a second set, or "
    "a hand photographed twice.",
    "covered-tile": "Something covers part of the tile {place}. Move the chips or whatever it is, and retake "
    "the photo.",
    "cut-tile": "The frame cuts the tile {place}. Step back and retake the photo.",
    "glare": "A lamp is reflected on the tile {place}. Move a little to one side and retake the photo.",
    "foreign-tile": "The domino {place} has a blank half or more than six pips, so it is none of this "
    "game's. Take it off the table.",
    "face-down-hand": "The hand {place} still lies face down. Turn it up and retake the photo.",
    "not-a-round": "This does not look like a round of Da Ling, which has two table tiles, and groups of "
    "1, 2 and 3 for each player.",
    "faint-tiles": "There seem to be more tiles {place}, which cannot be read. Hold still, take in the whole "
    "table, and retake the photo.",
    "missing-tile": "The tiles {place} are short of a whole hand or table pair. Look for one face down, "
    "hidden or out of frame.",
    "spare-tile": "There are tiles to spare {place}. Turn over any that are not in play.",
    "unclear-groups": "The tiles {place} do not part clearly into groups of 1, 2 and 3. Leave wider gaps "
    "between groups than inside them.",
    "unclear-hands": "It is not clear which hand the tiles {place} belong to. Move the hands further apart.",
    "unclear-table": "The pair {place} could be the table's or a player's. Lay the table pair well apart, in "
    "one photo only.",
    "no-table": "The two table tiles were not found. Lay them side by side, well apart from the hands.",
    "repeated-hand": "The hand {place} has the same tiles as another. Check that it was not photographed "
    "twice.",
}

# Where a message above speaks of one tile, and several share its cause.
_OF_SEVERAL: dict[Code, str] = {
    "unsure-face": "{count} tiles {place} are hard to read. Check them, or retake the photo from closer.",
    "colour-clash": "The red pips of {count} tiles {place} do not fit their faces. Check them.",
    "extra-copy": "{count} tiles {place} are more than a set holds. Check for a second set, or a hand "
    "photographed twice.",
    "covered-tile": "Something covers part of {count} tiles {place}. Move the chips or whatever it is, and "
    "retake the photo.",
    "cut-tile": "The frame cuts {count} tiles {place}. Step back and retake the photo.",
    "glare": "A lamp is reflected on {count} tiles {place}. Move a little to one side and retake the photo.",
    "foreign-tile": "{count} dominoes {place} have a blank half or more than six pips, so they are none of "
    "this game's. Take them off the table.",
}
_MOST_PLACES_TO_LIST = 3


def message(code: Code, place: str = "", tile: str = "") -> str:
    return _MESSAGES[code].format(place=place, tile=tile, photo=place and f" {place}")


def message_of_several(code: Code, places: Sequence[str]) -> str:
    """One message for several doubts with the same code, which lie at these places."""
    *others, last = dict.fromkeys(places)
    if len(others) >= _MOST_PLACES_TO_LIST:
        place = "all over the table"
    else:
        place = f"{', '.join(others)} and {last}" if others else last
    return _OF_SEVERAL.get(code, _MESSAGES[code]).format(count=len(places), place=place, photo=f" {place}")


def hand_count_doubt(found: int, players: int | None, table: Group) -> Doubt:
    """`table` is the pair if it is beyond doubt, and otherwise empty."""
    if table and not found:
        game = f"target {target_of(table)}, {colour_of(table)}"
        return Doubt(
            "hand-count", f"Only the table pair {spell(table)} is here: {game}. Photograph the hands too."
        )
    expected = players or f"{FEWEST_PLAYERS} to {MOST_PLAYERS}"
    advice = "Check that every hand is in the frame."
    return Doubt("hand-count", f"Hands found: {found}, but {expected} should be playing. {advice}")
