"""What the command says of one round or photo, for programs and for people."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from daling.explain import Explanation, addition
from daling.language import signed, words_in
from scorer import Settlement, to_json
from scorer.errors import excerpt
from scorer.json_notation import Json
from scorer.spelling import spell


@dataclass(frozen=True)
class Outcome:
    source: str
    document: Json
    settlement: Settlement | None = None

    @property
    def status(self) -> str:
        return str(self.document["status"])

    def for_people(self) -> str:
        if self.settlement:
            return "\n".join(_settled(self.settlement, self.document.get("places", ())))
        return "\n".join({"check": _check, "read": _tiles}[self.status](self.document))


def settled(source: str, settlement: Settlement, extras: Json | None = None) -> Outcome:
    return Outcome(source, to_json(settlement) | (extras or {}), settlement)


def refused(source: str, message: str) -> Outcome:
    return Outcome(source, {"status": "error", "message": message})


def _settled(settlement: Settlement, places: Sequence[str]) -> list[str]:
    played = settlement.round
    explanation = Explanation(settlement, [player.name for player in played.players], words_in("en"))
    lines = [f"Table {spell(played.table)}. {explanation.game()}.", *explanation.reasons()]
    lines += ["", *(f"{pickup}." for pickup in explanation.pickups()), ""]
    if places:
        lines.append(f"Found {len(places)} hands. Check that nobody is missing, and whose each is.")
    for seat, player in enumerate(played.players):
        place = f" (hand {seat + 1}, {places[seat]})" if places else ""
        lines.append(f"{player.name}{place}: {signed(settlement.net[seat])}")
        for group, contest in zip(player.groups, settlement.groups, strict=True):
            showing = contest.showings[seat]
            verdict = ["matches", explanation.pips(showing.colour_pips)] if showing.matches else ["no match"]
            notes = [addition(showing), *explanation.wild_counts(group, showing), *verdict]
            lines.append(f"  {spell(group):16}{', '.join(notes)}")
    return lines + ([f"The house: {signed(settlement.fee)}"] if settlement.fee else [])


def _check(document: Json) -> list[str]:
    lines = ["Check before paying:", *(f"- {_message(doubt)}" for doubt in document["doubts"])]
    # Only a photo's guess is known to be well formed.
    if document.get("places"):
        lines += [
            "",
            "Best guess, which you can correct and settle as a typed round:",
            f"table: {' '.join(document['table'])}",
        ]
        for player, place in zip(document["players"], document["places"], strict=True):
            hand = " / ".join(" ".join(group) for group in player["groups"] if group)
            lines.append(f"{player['name']}: {hand}  # {place}")
    return lines


def _message(doubt: Any) -> str:
    message = doubt.get("message", doubt) if isinstance(doubt, dict) else doubt
    return message if isinstance(message, str) and message.isprintable() else excerpt(message)


def _tiles(document: Json) -> list[str]:
    tiles, foreign = document["tiles"], document["foreign"]
    lines = [f"Tiles found: {len(tiles)}" if tiles else "No face-up tiles of the game were found."]
    for tile in tiles:
        doubt = ", doubtful" if tile["doubtful"] else ""
        lines.append(f"[{tile['tile']}] at {_middle(tile)}: {tile['confidence']:.1%}{doubt}")
    if foreign:
        lines.append(f"Foreign dominoes, with a blank or over six pips on a half: {len(foreign)}")
    return lines + [f"[foreign] at {_middle(domino)}" for domino in foreign]


def _middle(found: Json) -> str:
    x, y = (round(sum(axis) / len(axis)) for axis in zip(*found["corners"], strict=True))
    return f"{x}, {y}"
