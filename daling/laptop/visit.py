"""What every page is given: the ledger, the words of this browser's language, and a way to act."""

from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import dataclass, field

import streamlit as st

from daling.language import Words
from daling.laptop.keypad import Keypad
from daling.laptop.markdown import plain
from daling.ledger import drafts, requests
from daling.play.actions import Action, perform
from daling.play.outcomes import AtDraft, Outcome
from daling.refusal import RefusalError
from daling.server.guard import HOST_HEADER
from daling.server.host import Host
from daling.sheet import Slot, Snapshot

_FOLLOW_SECONDS = 0.5


@dataclass(frozen=True)
class Panel:
    """What a person has clicked in order to change it. With none of these, it is the list of players."""

    piece: int | None = None
    hand: int | None = None
    gap: Slot | None = None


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
    keypad: Keypad | None = None
    panel: Panel | None = None
    reading: Future[AtDraft] | None = None
    inviting: bool = False  # whether the dialog with the QR code is open
    door_fault: str = ""  # why phones could not be let in
    uploads: int = 0  # part of each uploader's key, so that counting one empties them all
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
        self.memory.panel = None
        try:
            with self.host.ledger.transaction(write=True) as db:
                outcome = perform(db, action)
            self.memory.outcome = outcome
        except RefusalError as refusal:
            self.memory.refusal = refusal

    def show_refusal(self, refusal: RefusalError) -> None:
        st.error(self.say(f"error.{refusal.reason}", **refusal.values))

    def jpeg(self, photo: Snapshot) -> bytes:
        with self.host.ledger.transaction() as db:
            return drafts.load_photo(db, photo.id) or b""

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
