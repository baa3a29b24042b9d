"""What every page is given: the ledger, the words of this browser's language, and a way to act."""

from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import dataclass, field, replace
from typing import TypeVar

import streamlit as st

from daling.action import GameAction
from daling.language import Words
from daling.laptop.keypad import Keypad
from daling.laptop.markdown import plain
from daling.ledger import requests
from daling.ledger.games import load_game
from daling.outcomes import AtDraft, Outcome
from daling.phone.views.view import whole
from daling.play.actions import Action, Rename, perform
from daling.refusal import RefusalError
from daling.server.guard import HOST_HEADER
from daling.server.host import Host

Value = TypeVar("Value")

_FOLLOW_SECONDS = 0.5


@dataclass(frozen=True)
class Unsaved:
    """A photo whose labels were changed in the editor, which still holds those changes."""

    name: str
    reopen: Callable[[], None]


@dataclass
class Memory:
    """What one browser tab keeps between reruns. A refresh wipes it, so nothing here must be needed.

    Streamlit may stop a run at any use of `st.session_state`, but never at a change to this object.
    """

    outcome: Outcome | None = None  # of the last action, until Settle has moved to it
    refusal: RefusalError | None = None
    latest_shown: str | None = None  # the round that Settle shows, if it was the game's latest
    keypad: Keypad | None = None
    panel: dict[str, str] | None = None  # what was clicked in a draft, as `panel_of` takes it
    reading: Future[AtDraft] | None = None
    renamed: dict[tuple[int, int], int] = field(default_factory=dict)  # (game, revision) to the next
    inviting: bool = False  # whether the dialog with the QR code is open
    door_fault: str = ""  # why phones could not be let in
    uploads: int = 0  # part of each uploader's key, so that counting one empties them all
    has_added: bool = False  # a player, whose name is still to be cleared from its field
    unsaved: dict[str, Unsaved] = field(default_factory=dict)  # by worksheet


@dataclass(frozen=True)
class Visit:
    host: Host
    words: Words
    memory: Memory
    pages: dict[str, st.Page] = field(default_factory=dict)  # by name, for links and moves between them

    @property
    def is_host(self) -> bool:
        """Whether this browser is on the machine that runs the app."""
        return st.context.headers.get(HOST_HEADER) == "yes"

    def say(self, key: str, /, **values: object) -> str:
        """A sentence, as Markdown in which a player's name stays text."""
        return plain(self.words(key, **values))

    def act(self, action: Action) -> None:
        """A button's callback, so it runs once a click, however many reruns follow."""
        self.attempt(action)

    def attempt(self, action: Action) -> bool:
        """Whether it was done. If not, the page is to show why."""
        memory = self.memory
        memory.panel = None
        try:
            with self.host.ledger.transaction(write=True) as db:
                # A click that leaves a name's field saves the name first. That is no other screen's change.
                if isinstance(action, GameAction):
                    shown = action.game_revision
                    action = replace(action, game_revision=memory.renamed.get((action.game, shown), shown))
                outcome = perform(db, action)
                if isinstance(action, Rename):
                    memory.renamed = {
                        (action.game, action.game_revision): load_game(db, action.game).revision
                    }
        except RefusalError as refusal:
            memory.refusal = refusal
            return False
        memory.outcome = outcome
        return True

    def button(
        self, label: str, action: Action, primary: bool = False, then: Callable[[], None] = lambda: None
    ) -> None:
        """One for each action on a page. Its key outlasts a change to the game, so no click is lost."""

        def click() -> None:
            if self.attempt(action):
                then()

        key = repr(replace(action, game_revision=0) if isinstance(action, GameAction) else action)
        st.button(label, key, on_click=click, type="primary" if primary else "secondary", wrap=True)

    def move(self, **subjects: object) -> None:
        """Says in the address what this page is to show, so that Back and a refresh work."""
        wanted = {"lang": st.query_params.get("lang"), **subjects}
        given = {name: str(value) for name, value in wanted.items() if value}
        if given != st.query_params.to_dict():
            st.query_params.from_dict(given)

    def show_refusal(self, refusal: RefusalError) -> None:
        st.error(self.say(f"error.{refusal.reason}", **refusal.values))

    def follow_other_screens(self) -> None:
        """Reruns the page when anything has changed. Call it before reading what the page shows."""
        drawn = self._state()

        @st.fragment(run_every=_FOLLOW_SECONDS)
        def watch() -> None:
            if self._state() != drawn:
                st.rerun()

        watch()

    def _state(self) -> tuple[int | None, bool | None]:
        invitation = self.host.invitation
        joined = invitation.phone_has_joined if invitation else None
        try:
            with self.host.ledger.transaction() as db:
                return requests.change_count(db), joined
        except RefusalError:
            return None, joined


def number_in_address(name: str) -> int | None:
    return whole(st.query_params.to_dict(), name)


def on_edit(key: str, shown: Value, save: Callable[[Value], object]) -> Callable[[], None]:
    """A widget's `on_change`. Streamlit may also call that for a widget that has just left the page."""

    def changed() -> None:
        nonlocal shown
        if st.session_state.get(key, shown) != shown:
            shown = st.session_state[key]
            save(shown)

    return changed
