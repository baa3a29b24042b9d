"""Settle with a recorded round: its chips, what is owed if it has changed, and the way to the next."""

import streamlit as st

from daling.laptop import grid as grid_view
from daling.laptop import photos, result
from daling.laptop.markdown import plain, tiles
from daling.laptop.pages.settle import address
from daling.laptop.visit import Visit
from daling.ledger import games, rounds
from daling.ledger.games import Game
from daling.ledger.rounds import Recorded
from daling.play.actions import Correct, Rename, Restore, Void
from daling.play.grid import round_grid
from daling.play.latest import latest_round
from daling.score.names import LONGEST_NAME, names_in
from daling.score.owed import owed_against
from daling.sheet import faces


def draw(visit: Visit, recorded: Recorded) -> None:
    with visit.host.ledger.transaction() as db:
        game, current = games.load_game(db, recorded.game), games.load_game(db)
        latest, again = latest_round(db, game), rounds.recorded_again(db, game, recorded)
    grid, names = round_grid(recorded, game, visit.words), names_in(game, visit.words)

    left, right = st.columns(2, gap="large")
    with left:
        result.status(visit, recorded)
        if again:
            st.warning(visit.say("result.recorded_again", number=again.number))
        if game.id != current.id:
            st.warning(visit.say("result.earlier_game", started=game.started[:16].replace("T", " ")))
        result.owed(visit, owed_against(game, recorded.states[:-1], recorded.counted, visit.words), names)
        if not recorded.voided:
            with st.container(key="payout"):
                result.pickups(visit, grid)
                result.chips(visit, grid)
        with st.container(horizontal=True):
            _controls(visit, recorded)
            if latest and latest.id != recorded.id:
                # Settle shows a round in place of the draft that it came from, so this serves for both.
                st.button(visit.say("result.newer"), on_click=address.show, kwargs={"draft": latest.id})
        photos.picker(visit, visit.say("laptop.next_photos"), "next")
        for photo in recorded.sheet.photos:
            result.marked_photo(visit, grid, recorded.sheet, photo)
    with right:
        grid_view.draw(visit, grid, recorded.sheet)
        result.reasons(visit, grid)
        _naming(visit, recorded, game)
        result.hints(visit, recorded, game)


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


def _naming(visit: Visit, recorded: Recorded, game: Game) -> None:
    """A name is asked for beside a hand only if that hand is surely its player's."""
    unnamed = [member.id for member in game.members if not member.name]
    hands = {
        hand.owner: hand for hand in recorded.sheet.hands if hand.owner and hand.confirmed_owner in unnamed
    }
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
