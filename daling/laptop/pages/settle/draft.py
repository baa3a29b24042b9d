"""Settle with a round that is not recorded yet: its question or its payout, its photos and its grid."""

from functools import partial

import streamlit as st

from daling.laptop import grid as grid_view
from daling.laptop import panels, photos, result
from daling.laptop.asking import Asker
from daling.laptop.markdown import plain
from daling.laptop.pages.settle import address
from daling.laptop.visit import Panel, Visit
from daling.ledger.drafts import Draft
from daling.play import edits, prompts
from daling.play.actions import Discard, Record, Undo
from daling.play.grid import Grid, draft_grid
from daling.play.review import Review
from daling.score.names import names_in
from daling.score.owed import owed_against
from scorer.rounds import MOST_PLAYERS


def draw(visit: Visit, draft: Draft) -> None:
    with visit.host.ledger.transaction() as db:
        review = Review.of(db, draft)
    prompt, grid = prompts.next_prompt(review, visit.words), draft_grid(review, visit.words)
    asker = Asker(visit, draft, "main")

    left, right = st.columns(2, gap="large")
    with left:
        if review.corrects:
            st.subheader(visit.say("draft.correcting", number=review.corrects.number), anchor=False)
        if prompt:
            with st.container(border=True, key="question"):
                st.subheader(plain(prompt.text), anchor=False)
                asker.ask(prompt)
        if grid.has_chips:
            _payout(visit, review, grid, final=not prompt)
        _controls(asker, review, ready=not prompt)
        _photos(asker, review, grid)
    with right:
        grid_view.draw(visit, grid, draft.sheet, on_click=partial(_open, visit))
        st.markdown(f":small[{visit.say('draft.hint')}]")
        if len(draft.sheet.hands) < MOST_PLAYERS:
            st.button(
                visit.say("draft.add_hand"), asker.key("hand"), on_click=asker.edit, args=(edits.AddHand(),)
            )
        result.reasons(visit, grid)
    if visit.memory.panel:
        panels.draw(visit, review, grid, visit.memory.panel)


def _open(visit: Visit, panel: Panel) -> None:
    visit.memory.panel = panel


def _payout(visit: Visit, review: Review, grid: Grid, final: bool) -> None:
    with st.container(key="payout"):
        if not final:
            st.warning(visit.say("draft.waiting"))
        elif review.corrects and review.net:
            cases = owed_against(review.game, review.corrects.states, review.net, visit.words)
            result.owed(visit, cases, names_in(review.game, visit.words))
        result.pickups(visit, grid)
        result.chips(visit, grid)


def _controls(asker: Asker, review: Review, ready: bool) -> None:
    visit, draft = asker.visit, review.draft
    label = visit.say("draft.save" if review.corrects else "draft.record")
    if ready:
        lineup = plain(prompts.lineup_in_words(review, visit.words))
        if review.anonymous:
            label = lineup
        else:
            with st.container(horizontal=True, vertical_alignment="center"):
                st.markdown(f"**{lineup}**", width="content")
                st.button(visit.say("draft.change"), on_click=_open, args=(visit, Panel()))
    with st.container(horizontal=True):
        st.button(
            label,
            f"record-{asker.key(review.game.revision)}",
            type="primary",
            disabled=not ready,
            on_click=visit.act,
            args=(Record(draft.id, draft.revision, review.game.revision),),
        )
        undo, discard = Undo(draft.id, draft.revision), Discard(draft.id, draft.revision)
        st.button(
            visit.say("draft.undo"),
            asker.key("undo"),
            disabled=not review.can_undo,
            on_click=visit.act,
            args=(undo,),
        )
        st.button(visit.say("draft.discard"), asker.key("discard"), on_click=visit.act, args=(discard,))
        st.button(visit.say("draft.later"), on_click=address.show)


def _photos(asker: Asker, review: Review, grid: Grid) -> None:
    visit, sheet = asker.visit, review.sheet
    for number, photo in enumerate(sheet.photos, 1):
        result.marked_photo(visit, grid, sheet, photo)
        if review.corrects:
            continue
        with st.expander(visit.say("laptop.change_photo", number=number), key=f"change-{photo.id}"):
            photos.picker(visit, visit.say("draft.retake"), photo.id, review.draft.id, replaces=photo.id)
            remove = edits.RemovePhoto(photo.id)
            st.button(
                visit.say("draft.remove_photo"), asker.key(photo.id), on_click=asker.edit, args=(remove,)
            )
    if not review.corrects:
        with st.expander(visit.say("draft.add_photo")):
            photos.picker(visit, visit.say("draft.add_photo"), "another", review.draft.id)
