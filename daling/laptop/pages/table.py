"""Table: for a screen that everyone can see. It follows the phones and the camera, and never scrolls."""

import streamlit as st

from daling.language import signed
from daling.laptop import invite, live, result
from daling.laptop.markdown import plain
from daling.laptop.pages.game import finish
from daling.laptop.visit import Visit
from daling.ledger import games
from daling.ledger.codec import Chips
from daling.ledger.drafts import Draft
from daling.ledger.games import Game
from daling.play.latest import latest_round
from daling.score.balances import balances_in
from daling.score.names import names_in
from daling.score.transfers import with_house
from daling.views.evening import Evening, last_evening
from daling.views.grid import briefly
from daling.views.live import result_of
from daling.views.round import DraftView, RoundView, draft_view, round_view

# Streamlit sizes everything by the root font, so this makes the whole page grow with the screen.
_STYLE = """<style>
html { font-size: max(100%, min(1.17vw, 2.08vh)) !important; }
[data-testid="stMainBlockContainer"] { padding-bottom: 0 !important; }
</style>"""
# In rem: the header, the score and the language; a line of the live view's; and hints.
_ROUND_THE_CARD, _LIVE_LINE, _HINTS = 16, 4, 9


def draw(visit: Visit) -> None:
    st.html(_STYLE)
    visit.follow_other_screens()
    with visit.host.ledger.transaction() as db:
        game = games.load_game(db)
        latest, balances = latest_round(db, game), balances_in(db, game)
        screen: DraftView | RoundView | None = None
        if isinstance(latest, Draft):
            screen = draft_view(db, latest, visit.words)
        elif latest:
            screen = round_view(db, latest, visit.words)
        announced = result_of(db, visit.host.live, game, visit.words)
        last = None if latest else last_evening(db, visit.words)

    live.announce(visit, announced)
    if not screen or not latest:
        _waiting(visit, last)
        return
    waiting = announced if announced and announced.id == latest.id and announced.record else None
    live_lines = bool(visit.host.live.camera) + bool(waiting)
    result.leave_room(_ROUND_THE_CARD + _LIVE_LINE * live_lines + _HINTS * game.hints)
    if isinstance(screen, DraftView) and screen.is_pair_alone:
        result.show(visit, "target", "target", target=screen.target)
    elif screen.card:
        result.show(visit, "card", "payout", card=screen.card)
    else:  # Nobody across the room should pay on a guess.
        result.show(visit, "checking", "checking", screen=screen)
    if waiting:
        live.recording(visit, waiting)
    _score(visit, game, balances)
    if not isinstance(screen, DraftView):
        result.hints(visit, screen.recorded, game)


def _waiting(visit: Visit, last: Evening | None) -> None:
    left, right = st.columns(2, gap="large")
    left.title(visit.say("app.title"), anchor=False)
    left.subheader(visit.say("laptop.waiting"), anchor=False)
    left.page_link(visit.pages["hands-free"], label=f"{visit.say('live.link')} →")
    with right:
        if not invite.draw(visit) and last:
            finish.in_brief(visit, last)


def _score(visit: Visit, game: Game, balances: Chips) -> None:
    """In one line, since the card has the totals of all who played its round."""
    if not game.rounds:
        return
    names = names_in(game, visit.words)
    ranked = sorted(with_house(balances).items(), key=lambda entry: -entry[1])
    brief = briefly([names[party] for party, _ in ranked])
    score = [
        f"{plain(name)} **{plain(signed(chips))}**" for name, (_, chips) in zip(brief, ranked, strict=True)
    ]
    with st.container(key="standings"):
        st.markdown(" · ".join([f"**{visit.say('score.rounds', count=game.rounds)}**", *score]))
