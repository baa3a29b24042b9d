"""What an action led to, so that a view can choose what to show next."""

from dataclasses import dataclass


@dataclass(frozen=True)
class AtDraft:
    draft: str


@dataclass(frozen=True)
class AtRound:
    round: str


@dataclass(frozen=True)
class Discarded:
    """These drafts can be recovered. `round` is the one that a discarded correction was for."""

    drafts: tuple[str, ...]
    round: str | None = None


@dataclass(frozen=True)
class Done:
    """A game, its rules or its players changed."""


Outcome = AtDraft | AtRound | Discarded | Done
