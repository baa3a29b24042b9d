"""Draws a prompt of play/prompts/, so that Settle asks just what the phone does."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import streamlit as st

from daling.laptop import photos, result
from daling.laptop.keypad import Keypad, PressKey
from daling.laptop.markdown import plain, tiles
from daling.laptop.visit import Visit
from daling.ledger.drafts import Draft
from daling.play.actions import Discard, EditDraft
from daling.play.edits import EnterTile, SheetEdit
from daling.play.lineup import AddNewcomer, LineupEdit
from daling.play.prompts import Answer, Matter, Offer, Prompt
from daling.score.names import LONGEST_NAME
from daling.views.round import DraftView


@dataclass(frozen=True)
class Asker:
    """`place` tells apart the widgets of two questions on one page."""

    visit: Visit
    screen: DraftView
    place: str

    @property
    def draft(self) -> Draft:
        return self.screen.review.draft

    def edit(self, edit: SheetEdit | LineupEdit) -> None:
        self.visit.act(EditDraft(self.draft.id, self.draft.revision, edit))

    def key(self, name: object) -> str:
        """With the revision in it, a click on an old drawing cannot be taken for one on the new."""
        return f"{self.place}-{name}-{self.draft.id}-{self.draft.revision}"

    def ask(self, prompt: Prompt, unfolded: bool = False) -> None:
        if prompt.matter is Matter.ENTRY:
            self._keypad(prompt.answers)  # First, so that it stays put as the tiles add up.
            self._show_subject(prompt)
        else:
            self._show_subject(prompt)
            if prompt.first_offer:
                self.picker(prompt.first_offer, "first", primary=True)
            if prompt.offers_discard:
                self.discard_button()
            self.buttons(prompt.answers, "answer")
        if prompt.others:
            with (
                st.container() if unfolded else st.expander(plain(prompt.others_label), key=self.key("more"))
            ):
                self._others(prompt)
        if prompt.suspects:
            with st.expander(self.visit.say("answer.wrong_tile"), key=self.key("wrong")):
                self.buttons(prompt.suspects, "suspect")
        self.buttons(prompt.objections, "objection")
        for number, offer in enumerate(prompt.offers):
            with st.expander(plain(offer.label), key=self.key(f"offer-{number}")):
                self.picker(offer, f"offer-{number}")

    def picker(self, offer: Offer, name: str, primary: bool = False) -> None:
        place = f"{'main' if primary else 'lesser'}-{self.place}-{name}"
        photos.picker(self.visit, plain(offer.label), place, self.draft.id, offer.replaces)

    def discard_button(self) -> None:
        discard = Discard(self.draft.id, self.draft.revision)
        label = plain(self.screen.discard_label)
        st.button(label, self.key("discard"), on_click=self.visit.act, args=(discard,))

    def buttons(self, answers: Sequence[Answer], kind: str) -> None:
        if not answers:
            return
        with st.container(horizontal=True, gap="xsmall", vertical_alignment="center"):
            for number, answer in enumerate(answers):
                key = self.key(f"{kind}-{number}")
                if isinstance(answer.edit, AddNewcomer):
                    self._newcomer(answer.label, answer.edit, key)
                    continue
                st.button(
                    f"{tiles(*answer.groups)} {plain(answer.label)}".strip(),
                    key=f"used-up-{key}" if answer.used_up else key,
                    on_click=self.edit,
                    args=(answer.edit,),
                    wrap=True,
                )

    def _keypad(self, answers: Sequence[Answer]) -> None:
        """Its keys last from tile to tile, since Streamlit drops a click on a widget that has gone."""
        memory, draft = self.visit.memory, self.draft
        if not (memory.keypad and memory.keypad.is_for(draft)):
            memory.keypad = Keypad(draft.id, draft.revision, draft.revision)
        with st.container(horizontal=True, gap="xsmall", key="keypad"):
            for number, answer in enumerate(answers):
                assert isinstance(answer.edit, EnterTile)
                key = f"key-{number}-{draft.id}-{memory.keypad.first_revision}"
                st.button(
                    tiles(*answer.groups),
                    f"used-up-{key}" if answer.used_up else key,
                    on_click=self.visit.act,
                    args=(PressKey(memory.keypad, answer.edit),),
                )

    def _show_subject(self, prompt: Prompt) -> None:
        if prompt.note:
            st.caption(plain(prompt.note))
        if prompt.photo and prompt.photo.width:
            result.show(self.visit, "question", f"{self.place}-photo", prompt=prompt, grid=self.screen.grid)
        if prompt.groups:
            st.markdown(tiles(*prompt.groups))

    def _others(self, prompt: Prompt) -> None:
        if prompt.matter is not Matter.SPLIT:
            self.buttons(prompt.others, "other")
            return
        # Sixty splits are too many to scan, so the tile that lies alone is chosen first.
        singles = list(dict.fromkeys(answer.groups[0] for answer in prompt.others))
        question = self.visit.say("ask.which_alone")
        single = st.pills(question, singles, format_func=tiles, key=self.key("single"), wrap=True)
        splits = [answer for answer in prompt.others if answer.groups[0] == single]
        self.buttons(splits, f"other-{single}")

    def _newcomer(self, label: str, edit: AddNewcomer, key: str) -> None:
        def add() -> None:
            self.edit(replace(edit, name=st.session_state[f"name-{key}"]))

        with st.form(key, border=False), st.container(horizontal=True, vertical_alignment="bottom"):
            st.text_input(plain(label), key=f"name-{key}", max_chars=LONGEST_NAME)
            st.form_submit_button(self.visit.say("players.add"), on_click=add)
