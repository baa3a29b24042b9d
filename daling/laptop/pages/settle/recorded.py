"""Settle with a recorded round: its card, the next photo, and the ways to change it."""

import streamlit as st

from daling.laptop import photos, result
from daling.laptop.markdown import plain, tiles
from daling.laptop.pages.settle import address
from daling.laptop.visit import Visit
from daling.ledger.rounds import Recorded
from daling.play.actions import Correct, Rename, Restore, Void
from daling.score.names import LONGEST_NAME, names_in
from daling.sheet import faces
from daling.views.round import RoundView, round_view

_REMS_ROUND_THE_CARD = 16


def draw(visit: Visit, recorded: Recorded) -> None:
    with visit.host.ledger.transaction() as db:
        screen = round_view(db, recorded, visit.words)
        if visit.memory.latest_shown == recorded.id and isinstance(screen.newer, Recorded):
            recorded = screen.newer  # A phone has recorded the next.
            screen = round_view(db, recorded, visit.words)
            address.show(round=recorded.id)
    visit.memory.latest_shown = recorded.id if recorded.number == screen.game.rounds else None
    for warning in screen.warnings:
        st.warning(plain(warning))
    card_and_next_photo(visit, screen)
    with st.container(horizontal=True):
        _controls(visit, recorded)
        if screen.newer:
            # Settle shows a round in place of the draft that it came from, so this serves for both.
            st.button(visit.say("result.newer"), on_click=address.show, kwargs={"draft": screen.newer.id})
    _naming(visit, screen)
    result.hints(visit, recorded, screen.game)
    with st.expander(visit.say("card.every_hand")):
        result.show(visit, "grid", "grid", grid=screen.card.grid)
        for photo in recorded.sheet.photos if len(recorded.sheet.photos) > 1 else []:
            result.show(visit, "photo", f"photo-{photo.id}", grid=screen.card.grid, photo=photo)


def card_and_next_photo(visit: Visit, screen: RoundView, casual: bool = False) -> None:
    result.leave_room(_REMS_ROUND_THE_CARD)
    result.show(visit, "card", "payout", card=screen.card)
    photos.picker(visit, visit.say("laptop.next_photos"), "main-next", casual=casual)


def _controls(visit: Visit, recorded: Recorded) -> None:
    offers = {"restore": Restore} if recorded.voided else {"correct": Correct, "void": Void}
    for name, action in offers.items():
        key = f"{name}-{recorded.id}-{recorded.revision}"
        st.button(
            visit.say(f"result.{name}"),
            key,
            on_click=visit.act,
            args=(action(recorded.id, recorded.revision),),
        )
    st.button(visit.say("laptop.start"), on_click=address.show)


def _naming(visit: Visit, screen: RoundView) -> None:
    game, hands = screen.game, {hand.owner: hand for hand in screen.nameless if hand.owner}
    if not hands:
        return

    def save() -> None:
        visit.act(
            Rename(
                game.id, game.revision, {player: st.session_state[f"name-of-{player}"] for player in hands}
            )
        )

    names = names_in(game, visit.words)
    with st.form("naming"):
        st.markdown(visit.say("result.name_them"))
        for player, hand in hands.items():
            with st.container(horizontal=True, vertical_alignment="bottom"):
                st.markdown(tiles(*map(faces, hand.groups)), width="content")
                st.text_input(plain(names[player]), key=f"name-of-{player}", max_chars=LONGEST_NAME)
        st.form_submit_button(visit.say("app.save"), on_click=save)
