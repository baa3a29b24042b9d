"""Table: for a screen that everyone can see. It follows the phones and the camera."""

from itertools import cycle

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from daling.language import signed
from daling.laptop import grid as grid_view
from daling.laptop import invite, live, result
from daling.laptop.markdown import plain, tiles
from daling.laptop.visit import Visit
from daling.ledger import games
from daling.ledger.codec import Chips
from daling.ledger.drafts import Draft
from daling.ledger.games import Game
from daling.ledger.rounds import Recorded
from daling.play.grid import Grid, draft_grid, round_grid
from daling.play.latest import latest_round
from daling.play.live.telling import Result, result_of
from daling.play.prompts import next_prompt
from daling.play.review import Review
from daling.score.balances import balances_in
from daling.score.names import names_in
from daling.score.owed import owed_against
from daling.score.transfers import with_house
from daling.sheet import Sheet, faces
from scorer.rounds import TABLE_SIZE, colour_of, target_of

# Streamlit sizes everything by the root font, so this makes the whole page grow with the screen.
_LARGE_TYPE = "<style>html { font-size: max(100%, min(1.4vw, 2.5vh)) !important; }</style>"


def draw(visit: Visit) -> None:
    st.html(_LARGE_TYPE)
    visit.follow_other_screens()
    with visit.host.ledger.transaction() as db:
        game = games.load_game(db)
        latest, balances = latest_round(db, game), balances_in(db, game)
        review = Review.of(db, latest) if isinstance(latest, Draft) else None
        announced = result_of(db, visit.host.live, game, visit.words)

    live.announce(visit, announced)
    if not latest:
        left, right = st.columns(2, gap="large")
        left.title(visit.say("app.title"), anchor=False)
        left.subheader(visit.say("laptop.waiting"), anchor=False)
        left.link_button(visit.say("live.link"), "/table/live")
        with right:
            invite.draw(visit)
        return
    main, side = st.columns([7, 2], gap="large")
    with main:
        if review and announced and announced.id == review.draft.id and announced.record:
            _announced(visit, review, announced)
        elif review:
            _draft(visit, review)
        elif isinstance(latest, Recorded):
            _recorded(visit, latest, game)
    with side:
        _standings(visit, game, balances)
    with side if visit.host.invitation else main:  # A command needs more width than a code.
        invite.draw(visit)


def _announced(visit: Visit, review: Review, announced: Result) -> None:
    with _round(visit, announced.grid, review.sheet):
        st.info(visit.say("laptop.not_recorded"))
        live.recording(visit, announced)
        _outcome(visit, announced.grid)


def _draft(visit: Visit, review: Review) -> None:
    grid, prompt = draft_grid(review, visit.words), next_prompt(review, visit.words)
    with _round(visit, grid, review.sheet):
        if prompt:  # Nobody across the room should pay on a guess.
            st.warning(visit.say("laptop.checking"))
            st.subheader(plain(prompt.text), anchor=False)
        else:
            st.info(visit.say("laptop.not_recorded"))
            _outcome(visit, grid)


def _recorded(visit: Visit, recorded: Recorded, game: Game) -> None:
    grid = round_grid(recorded, game, visit.words)
    with _round(visit, grid, recorded.sheet):
        result.status(visit, recorded)
        if not recorded.voided:
            _outcome(visit, grid)
        cases = owed_against(game, recorded.states[:-1], recorded.counted, visit.words)
        result.owed(visit, cases, names_in(game, visit.words))
        result.hints(visit, recorded, game)


def _round(visit: Visit, grid: Grid, sheet: Sheet) -> DeltaGenerator:
    """Draws the target and the photos, and gives the column beside them."""
    left, right = st.columns(2, gap="medium")
    with left:
        if (
            len(sheet.table) == TABLE_SIZE
            and not sheet.table_unsure
            and not any(one.doubt for one in sheet.table)
        ):
            pair = faces(sheet.table)
            game = visit.say(f"game.{colour_of(pair)}", target=target_of(pair))
            st.header(f"{tiles(pair)} {game}", anchor=False)
        if len(sheet.photos) == 1:
            result.marked_photo(visit, grid, sheet, sheet.photos[0])
        else:
            _several_photos(visit, grid, sheet)
    return right


def _several_photos(visit: Visit, grid: Grid, sheet: Sheet) -> None:
    if not sheet.photos:
        grid_view.draw(visit, grid, sheet)
    for column, photo in zip(cycle(st.columns(2)), sheet.photos):
        with column:
            result.marked_photo(visit, grid, sheet, photo)


def _outcome(visit: Visit, grid: Grid) -> None:
    with st.container(key="payout"):
        result.pickups(visit, grid)
        result.chips(visit, grid)
    result.reasons(visit, grid)


def _standings(visit: Visit, game: Game, balances: Chips) -> None:
    if not game.rounds:
        return
    names = names_in(game, visit.words)
    with st.container(key="standings", gap="xsmall"):
        st.markdown(f"**{visit.say('app.score')}** · {visit.say('score.rounds', count=game.rounds)}")
        for party, chips in sorted(with_house(balances).items(), key=lambda entry: -entry[1]):
            with st.container(horizontal=True, horizontal_alignment="distribute", wrap=False):
                st.subheader(plain(names[party]), anchor=False)
                st.subheader(plain(signed(chips)), anchor=False, width="content")
