"""Draws a prompt of play/prompts/, so that Settle asks just what the phone does."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import streamlit as st

from daling.laptop import photos, pictures
from daling.laptop.keypad import Keypad, PressKey
from daling.laptop.markdown import plain, tiles
from daling.laptop.visit import Visit
from daling.ledger.drafts import Draft
from daling.play.actions import EditDraft
from daling.play.edits import EnterTile, SheetEdit
from daling.play.lineup import AddNewcomer, LineupEdit
from daling.play.prompts import Answer, Matter, Prompt
from daling.score.names import LONGEST_NAME


@dataclass(frozen=True)
class Asker:
    """`place` tells apart the widgets of two questions on one page."""

    visit: Visit
    draft: Draft
    place: str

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
            self._offer_photo(prompt)
            self.buttons(prompt.answers, "answer", first_is_primary=prompt.matter is Matter.OWNER)
        if prompt.others:
            with (
                st.container() if unfolded else st.expander(plain(prompt.others_label), key=self.key("more"))
            ):
                self._others(prompt)
        if prompt.suspects:
            with st.expander(self.visit.say("answer.wrong_tile"), key=self.key("wrong")):
                self.buttons(prompt.suspects, "suspect")
        self.buttons(prompt.objections, "objection")

    def buttons(self, answers: Sequence[Answer], kind: str, first_is_primary: bool = False) -> None:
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
                    type="primary" if first_is_primary and not number else "secondary",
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
        if prompt.photo and prompt.photo.width:
            picture = pictures.question_photo(prompt, prompt.photo, self.visit.jpeg(prompt.photo))
            st.image(picture, width="stretch", alt=self.visit.words("laptop.in_question"))
        if prompt.groups:
            st.markdown(tiles(*prompt.groups))

    def _offer_photo(self, prompt: Prompt) -> None:
        visit, draft = self.visit, self.draft.id
        if prompt.wants_photo:
            photos.picker(visit, visit.say("draft.next_photo"), self.place, draft)
        elif prompt.matter is Matter.BAD_PHOTO and prompt.photo:
            photos.picker(visit, visit.say("draft.retake"), self.place, draft, replaces=prompt.photo.id)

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
            st.text_input(self.visit.say("players.name"), key=f"name-{key}", max_chars=LONGEST_NAME)
            st.form_submit_button(plain(label), on_click=add)
