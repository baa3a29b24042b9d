"""Settle with a round that is not recorded yet: its question or its card, and the ways to change it."""

import streamlit as st

from daling.laptop import panels, photos, result
from daling.laptop.asking import Asker
from daling.laptop.markdown import plain
from daling.laptop.pages.settle import address
from daling.laptop.visit import Visit
from daling.ledger.drafts import Draft
from daling.play import edits
from daling.play.actions import Undo
from daling.play.prompts import Answer, Offer, Prompt
from daling.views.round import draft_view

_REMS_ROUND_THE_CARD = 13.5


def draw(visit: Visit, draft: Draft) -> None:
    with visit.host.ledger.transaction() as db:
        screen = draft_view(db, draft, visit.words)
    asker = Asker(visit, screen, "main")
    if screen.prompt:
        _question(asker, screen.prompt)
    else:
        result.leave_room(_REMS_ROUND_THE_CARD)
        result.show(visit, "card", "payout", editable=True, card=screen.card)
        _controls(asker)
        with st.expander(visit.say("card.every_hand"), screen.review.is_past, key=f"every-hand-{draft.id}"):
            result.show(visit, "grid", "grid", editable=True, grid=screen.grid)
        _changes(asker)
    panels.draw(visit, screen)


def _question(asker: Asker, prompt: Prompt) -> None:
    visit, screen = asker.visit, asker.screen
    left, right = st.columns(2, gap="large")
    with left:
        if screen.title:
            st.subheader(plain(screen.title), anchor=False)
        with st.container(border=True, key="question"):
            st.subheader(plain(prompt.text), anchor=False)
            asker.ask(prompt)
        _controls(asker)
    with right:
        if screen.is_pair_alone:
            result.show(visit, "target", "target", target=screen.target)
        result.show(visit, "grid", "grid", editable=True, grid=screen.grid)
        _changes(asker)


def _controls(asker: Asker) -> None:
    visit, screen, draft = asker.visit, asker.screen, asker.draft
    with st.container(horizontal=True, vertical_alignment="center"):
        if screen.record:
            st.button(
                plain(screen.record_label),
                f"record-{asker.key(screen.record.game_revision)}",
                type="primary",
                disabled=not screen.card,
                on_click=visit.act,
                args=(screen.record,),
                width="stretch" if screen.card else "content",
            )
        elif screen.card:
            photos.samples(visit)
        if screen.turn:
            st.button(
                plain(screen.turn.label), asker.key("turn"), on_click=asker.edit, args=(screen.turn.edit,)
            )
        if screen.asks_for_another_hand:
            label = visit.say("draft.another_hand")
            st.button(label, asker.key("another"), on_click=asker.edit, args=(edits.AddHand(),))
        if screen.review.can_undo:
            undo = Undo(draft.id, draft.revision)
            st.button(visit.say("draft.undo"), asker.key("undo"), on_click=visit.act, args=(undo,))
        if not (screen.prompt and screen.prompt.offers_discard):
            asker.discard_button()


def _changes(asker: Asker) -> None:
    visit, screen, sheet = asker.visit, asker.screen, asker.draft.sheet

    def open_lineup() -> None:
        visit.memory.panel = {"lineup": "1"}

    with st.expander(visit.say("draft.change"), key=f"change-{asker.draft.id}"):
        with st.container(horizontal=True):
            if screen.has_lineup:
                st.button(visit.say("draft.who_plays"), on_click=open_lineup)
            if screen.record:
                st.button(visit.say("draft.later"), on_click=address.show)
            asker.buttons([screen.add_hand] if screen.add_hand else [], "hand")
        if not screen.takes_photos:
            return
        for photo in sheet.photos:
            if len(sheet.photos) > 1 and photo.width:
                result.show(visit, "photo", f"photo-{photo.id}", grid=screen.grid, photo=photo)
            asker.picker(Offer(visit.words("draft.retake"), photo.id), photo.id)
            asker.buttons([Answer(edits.RemovePhoto(photo.id), visit.words("draft.remove_photo"))], photo.id)
        asker.picker(Offer(visit.words("draft.add_photo")), "another")
