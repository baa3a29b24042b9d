"""From a camera's frames to the ledger, with a clock that the tests turn."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import cache
from types import SimpleNamespace

import cv2
import numpy as np
import pytest

from daling.language import words_in
from daling.ledger import drafts, games, rounds
from daling.ledger.file import Ledger
from daling.phone.live_marks import marks_of
from daling.play.actions import Discard, EditDraft, SetRules, perform
from daling.play.edits import SetFace
from daling.play.live.announcer import TooLateError
from daling.play.live.recording import open_question
from daling.play.live.table import LiveTable
from daling.play.review import Review
from daling.refusal import RefusalError
from daling.views import live as telling
from scorer import HouseRules, Player, Round, Tile, parse_round
from tests.examples import ROUND, TYPED, dealt, sheet_of
from vision.internal import Photo, examine_round, load_networks
from vision.live.deals import is_all_up
from vision.training.render.films import Film, Setting

WIDTH = 800


@cache
def stills():
    """The worked example, in which Bo takes all, as it lies in several ways."""
    film = Film(8, Setting(players=2, size=(WIDTH, 600)))

    def after(scene):
        list(scene)
        return encoded(next(film.wait(1)).pixels)

    def under_an_arm(seat):
        frames = list(film.rest_an_arm(seat, 1))
        return encoded(frames[len(frames) // 2].pixels)

    def encoded(pixels):
        return [cv2.imencode(".jpg", one)[1].tobytes() for one in (cv2.resize(pixels, (480, 360)), pixels)]

    ann, bo = ROUND.players
    regrouped = Player("Ann", (ann.tiles[1:2], ann.tiles[0:1] + ann.tiles[2:3], ann.tiles[3:]))
    return SimpleNamespace(
        shown=after(film.round(ROUND)),
        seats=[film.seat_in_frame(seat) / WIDTH for seat in (0, 1)],
        covered=after(film.cover_a_tile(0)),
        regrouped=after(film.round(Round(ROUND.table, (regrouped, bo)))),
        regrouped_beside_an_arm=under_an_arm(1),
    )


class Evening:
    def __init__(self, folder, countdown=0):
        self.ledger, self.time = Ledger(folder), 0.0
        with self.ledger.transaction(write=True) as db:
            game = games.load_game(db)
            self.ann, self.bo = game.playing or [games.add_member(db, game, name) for name in ("Ann", "Bo")]
        self.table = LiveTable(
            self.ledger, ThreadPoolExecutor(1), load_networks(threads=1), lambda: self.time
        )
        self.table.announcer.set_countdown(countdown)
        self.table.start("phone")
        self.table.see("phone", stills().shown[0])
        for player, seat in zip((self.ann, self.bo), stills().seats, strict=True):
            self.table.place_seat(player, *seat)

    def film(self, still, seconds=2):
        small, detailed = getattr(stills(), still)
        for _ in range(seconds * 2):
            self.time += 0.5
            self.table.see("phone", small, detailed if self.table.view.wants_detail else b"")
        return self

    def told(self):
        with self.ledger.transaction() as db:
            game, words = games.load_game(db), words_in("en")
            return SimpleNamespace(
                game=game,
                status=telling.status_of(self.table.view, game, words),
                result=telling.result_of(db, self.table, game, words),
                drafts=drafts.open_drafts(db),
                rounds=list(rounds.rounds_between(db, game, 1, game.rounds)),
            )

    def do(self, action):
        with self.ledger.transaction(write=True) as db:
            perform(db, action)


def test_one_tap_records_the_takers_as_confirmed_and_a_swap_of_seats_renames_them(tmp_path):
    evening = Evening(tmp_path).film("shown")
    before = evening.told().result
    assert before.pickups == ["Bo takes all 50"]
    evening.table.swap_seats(evening.ann, evening.bo)
    assert evening.told().result is None
    told = evening.film("shown").told()
    assert (told.result.pickups, len(told.drafts)) == (["Ann takes all 50"], 1)
    with pytest.raises(RefusalError):
        evening.do(before.record)
    for _ in range(2):
        evening.do(told.result.record)
    [recorded] = evening.told().rounds
    assert recorded.net == {evening.ann: 25, evening.bo: -25}
    assert not any(hand.guessed for hand in recorded.sheet.hands)


def test_a_countdown_records_guessed_owners_and_a_restart_does_not_record_them_again(tmp_path):
    evening = Evening(tmp_path, countdown=5).film("shown", 4)
    assert (evening.told().rounds, evening.table.seconds_left() > 0) == ([], True)
    evening.time += 8  # The connection drops.
    assert evening.film("shown", 4).told().rounds == []
    [recorded] = evening.film("shown", 2).told().rounds
    assert recorded.net == {evening.ann: -25, evening.bo: 25}
    assert all(hand.guessed for hand in recorded.sheet.hands)
    told = Evening(tmp_path, countdown=5).film("shown", 8).told()
    assert (len(told.rounds), told.drafts, told.result.number) == (1, [], 1)


def _silence(evening):
    evening.time += 30


def _new_stakes(evening):
    game = evening.told().game
    evening.do(SetRules(game.id, game.revision, HouseRules((1, 2, 3))))


def _discarding(evening):
    [draft] = evening.told().drafts
    evening.do(Discard(draft.id, draft.revision))


def _discarding_between_seatings(evening):
    evening.table.swap_seats(evening.ann, evening.bo)
    _discarding(evening)


def _editing(evening):
    [draft] = evening.told().drafts
    evening.do(EditDraft(draft.id, draft.revision, SetFace(draft.sheet.table[0].id, Tile(5, 5))))


def _editing_and_swapping(evening):
    _editing(evening)
    evening.table.swap_seats(evening.ann, evening.bo)


def _photographing(evening):
    with evening.ledger.transaction(write=True) as db:
        drafts.begin_draft(db, games.load_game(db), sheet_of(ROUND, [evening.bo, evening.ann]))


INTERRUPTIONS = {
    "photographed": _photographing,
    "new seats": lambda evening: evening.table.swap_seats(evening.ann, evening.bo),
    "stop": lambda evening: evening.table.announcer.stop(),
    "turned off": lambda evening: evening.table.announcer.set_countdown(0),
    "regrouped": lambda evening: evening.film("regrouped", 3),
    "regrouped beside a hidden hand": lambda evening: evening.film("regrouped_beside_an_arm", 3),
    "discarded between seatings": _discarding_between_seatings,
    "edited, then new seats": _editing_and_swapping,
    "silent camera": _silence,
    "new stakes": _new_stakes,
    "discarded": _discarding,
}


@pytest.mark.parametrize("interruption", INTERRUPTIONS)
def test_what_stops_a_countdown(tmp_path, interruption):
    evening = Evening(tmp_path, countdown=5).film("shown")
    assert evening.table.seconds_left()
    INTERRUPTIONS[interruption](evening)
    assert evening.film("shown", 7).told().rounds == []


def test_new_seats_leave_an_edited_round_to_a_person(tmp_path):
    evening = Evening(tmp_path).film("shown")
    _editing_and_swapping(evening)
    told = evening.film("shown").told()
    [draft] = told.drafts
    assert (draft.sheet.table[0].tile, told.result.id, told.result.record) == (Tile(5, 5), draft.id, None)
    assert "already open" in told.result.question


@pytest.mark.parametrize("recorded", [True, False])
def test_a_restart_does_not_record_a_deal_that_was_edited(tmp_path, recorded):
    evening = Evening(tmp_path).film("shown")
    _editing(evening)
    if recorded:
        evening.do(evening.told().result.record)
    told = Evening(tmp_path, countdown=5).film("shown", 8).told()
    assert len(told.rounds) == recorded
    assert ("Round 1 has nearly these tiles" in told.result.question) == recorded


@pytest.mark.parametrize("edited", [False, True])
def test_a_restart_makes_no_second_draft_of_a_waiting_round(tmp_path, edited):
    evening = Evening(tmp_path).film("shown")
    if edited:
        _editing(evening)
    told = Evening(tmp_path, countdown=5).film("shown", 8).told()
    [draft] = told.drafts
    assert (told.result.id, told.rounds, bool(told.result.record)) == (draft.id, [], not edited)
    assert (draft.sheet.table[0].tile == Tile(5, 5)) == edited


def test_a_round_that_was_taken_to_the_screen_stays_one_draft_after_a_restart(tmp_path):
    first, second = (Evening(tmp_path).film("covered", 4).table.take_over() for _ in range(2))
    assert first == second


def test_a_stop_that_comes_after_the_round_is_recorded_says_so(tmp_path):
    evening = Evening(tmp_path, countdown=5).film("shown")
    meant_for = telling.countdown_of(evening.table, words_in("en"))["round"]
    evening.film("shown", 6)
    with pytest.raises(TooLateError):
        evening.table.announcer.stop_in_time(meant_for)


def test_the_countdown_is_gone_with_its_camera(tmp_path):
    evening = Evening(tmp_path, countdown=20).film("shown")
    assert telling.countdown_of(evening.table, words_in("en"))["text"].startswith("Recording in")
    evening.time += 11
    assert telling.countdown_of(evening.table, words_in("en")) is None


def test_a_hidden_tile_that_parts_its_hand_is_a_doubt_and_not_a_hand_to_wait_for(tmp_path):
    """With wide gaps, the group of two beyond a hidden single tile is read as lying loose."""
    seen = Evening(tmp_path).film("shown").table.view.sight
    [single], *_ = seen.reading.hands[0]
    pixels = cv2.imdecode(np.frombuffer(stills().shown[1], np.uint8), cv2.IMREAD_COLOR)
    corners = np.array(seen.reading.tiles[single].corners)
    cover = (corners - corners.mean(axis=0)) * 1.6 + corners.mean(axis=0)
    mask = cv2.fillConvexPoly(np.zeros(pixels.shape[:2], np.uint8), cover.astype(np.int32), 255)
    pixels = cv2.inpaint(pixels, mask, 3, cv2.INPAINT_TELEA)  # A patch with edges would pass for a back.
    examination = examine_round([Photo(pixels)], load_networks(threads=1))
    (_, two, three), other = sorted(examination.reading.hands, key=lambda hand: len(hand[0]))
    parted = replace(examination.reading, hands=(((), (), three), other), loose=two)
    assert is_all_up(replace(examination, reading=parted), players=2)


def test_a_hand_that_is_never_seen_can_be_answered_for(tmp_path):
    evening = Evening(tmp_path).film("regrouped_beside_an_arm")
    assert evening.told().status.can_answer
    assert [evening.table.take_over()] == [draft.id for draft in evening.told().drafts]


def test_a_deal_that_was_recorded_with_other_players_is_asked_about(tmp_path):
    evening = Evening(tmp_path)
    three = parse_round(TYPED + "Cy: 5:5 / 6:4 4:4 / 6:2 5:3 3:1")
    with evening.ledger.transaction(write=True) as db:
        cy = games.add_member(db, games.load_game(db), "Cy")
        pair = sheet_of(ROUND, [evening.ann, evening.bo])
        rounds.record_round(db, games.load_game(db), "early", pair)
        late = sheet_of(three, [evening.ann, evening.bo, cy])
        review = Review.of(db, drafts.begin_draft(db, games.load_game(db), late))
    assert "Round 1 has nearly these tiles" in open_question(review).text


def test_a_regrouping_is_spoken(tmp_path):
    evening, words = Evening(tmp_path), words_in("en")
    first, second = (
        telling.speech_of(evening.film(still, 3).told().result, evening.table, words)
        for still in ("shown", "regrouped")
    )
    assert first["id"] != second["id"]
    assert (first["lines"], second["lines"]) == (["Bo takes all 50"], [words("live.changed")])


def test_a_newcomer_can_be_seated_before_the_next_frame(tmp_path):
    evening = Evening(tmp_path)
    with evening.ledger.transaction(write=True) as db:
        cy = games.add_member(db, games.load_game(db), "Cy")
    evening.table.place_seat(cy, 0.1, 0.1)
    assert cy in evening.table.view.seats


def test_a_round_in_doubt_is_marked_and_never_recorded_by_itself(tmp_path):
    evening = Evening(tmp_path, countdown=5).film("covered", 14)
    told = evening.told()
    assert (told.status.can_answer, told.rounds, told.drafts) == (True, [], [])
    assert 0 < sum(doubted for _, doubted in marks_of(evening.table.view).outlines) <= 6
    draft = evening.table.take_over()
    told = evening.film("shown", 8).told()
    assert ([one.id for one in told.drafts], told.rounds) == ([draft], [])


def test_only_the_latest_camera_is_watched(tmp_path):
    evening = Evening(tmp_path)
    evening.table.start("laptop")
    assert evening.film("shown").told().result is None


def test_after_a_photo_has_shown_who_sits_where_one_seat_places_everybody(tmp_path):
    evening = Evening(tmp_path)
    with evening.ledger.transaction(write=True) as db:
        sheet = replace(sheet_of(dealt(1, 2), [evening.bo, evening.ann]), clockwise=True, camera="a phone")
        rounds.record_round(db, games.load_game(db), "photographed", sheet)
    evening.table = LiveTable(
        evening.ledger, ThreadPoolExecutor(1), load_networks(threads=1), lambda: evening.time
    )
    evening.table.start("phone")
    evening.table.see("phone", stills().shown[0])
    evening.table.place_seat(evening.ann, *stills().seats[0])
    assert evening.film("shown", 4).told().result.pickups == ["Bo takes all 50"]
