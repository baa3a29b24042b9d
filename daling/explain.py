"""A settlement in a newcomer's words, for the terminal and the page alike."""

from collections.abc import Sequence
from dataclasses import dataclass

from daling.language import LANGUAGES, Words, words_in
from scorer.rounds import GROUP_SIZES, Group
from scorer.settlement import Contest, Settlement, Showing


@dataclass(frozen=True)
class Explanation:
    settlement: Settlement
    names: Sequence[str]
    words: Words

    def game(self) -> str:
        played = self.settlement.round
        return self.words(f"game.{played.colour}", target=played.target)

    def pickups(self) -> list[str]:
        """What to pick up from the table, winners first."""
        settlement, say = self.settlement, self.words
        if (winner := settlement.absolute.winner) is not None:
            name = self.names[winner]
            fee = [say("pickup.fee", name=name, count=settlement.fee)] if settlement.fee else []
            return [say("pickup.all", name=name, count=settlement.absolute.chips * len(self.names)), *fee]
        if all(taker is None for taker in settlement.takers):
            return [say("pickup.back", count=settlement.absolute.chips)]
        stakes = zip(GROUP_SIZES, settlement.groups, settlement.takers, strict=True)
        return [
            say("pickup.stake", group=say(f"group.{size}"), pickup=self._pickup(contest, taker))
            for size, contest, taker in sorted(stakes, key=lambda stake: stake[2] is None)
        ]

    def reasons(self) -> list[str]:
        settlement, say = self.settlement, self.words
        whole = self._reason("absolute", settlement.absolute)
        if settlement.kind == "absolute":
            return [whole]
        if settlement.kind == "absolute-tie" and settlement.round.house_rules.absolute_tie == "keep":
            return [whole, say("absolute.keep")]
        by_group = [
            say("pickup.stake", group=say(f"group.{size}"), pickup=self._reason("stake", contest))
            for size, contest in enumerate(settlement.groups, 1)
        ]
        return [whole, say("absolute.by_groups"), *by_group]

    def wild_counts(self, group: Group, showing: Showing) -> list[str]:
        counted = zip(group, showing.values, strict=True)
        return [
            self.words("game.wild", tile=tile, value=value)
            for tile, value in counted
            if len(tile.values) > 1 and showing.matches
        ]

    def pips(self, count: int) -> str:
        return self.words(f"pips.{self.settlement.round.colour}", count=count)

    def _pickup(self, contest: Contest, taker: int | None) -> str:
        if taker is None:
            return self.words("pickup.stake_back", count=contest.chips)
        return self.words("pickup.stake_taken", name=self.names[taker], count=contest.chips * len(self.names))

    def _reason(self, section: str, contest: Contest) -> str:
        if not contest.matched:
            return self.words(f"{section}.nobody")
        leaders = self.words.listing([self.names[seat] for seat in contest.leaders])
        if len(contest.matched) == 1:
            return self.words(f"{section}.only", name=leaders)
        most, next_most, *_ = sorted(
            (contest.showings[seat].colour_pips for seat in contest.matched), reverse=True
        )
        matched = self.words.listing([self.names[seat] for seat in contest.matched])
        outcome = "tie" if contest.winner is None else "pips"
        return self.words(
            f"{section}.{outcome}", matched=matched, name=leaders, pips=self.pips(most), other=next_most
        )


def reasons(settlement: Settlement, language: str = "en") -> list[str]:
    """Why the round was settled as it was, a sentence at a time, under its players' names.

    `language` is "en", "uk" or "zh-Hant". Any other raises `ValueError`.
    """
    if language not in LANGUAGES:
        raise ValueError(f"Unknown language {language!r}: use one of {', '.join(LANGUAGES)}.")
    names = [player.name for player in settlement.round.players]
    return Explanation(settlement, names, words_in(language)).reasons()


def addition(showing: Showing) -> str:
    total = str(sum(showing.values))
    return total if len(showing.values) == 1 else f"{' + '.join(map(str, showing.values))} = {total}"
