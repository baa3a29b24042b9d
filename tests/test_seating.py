"""Who sits where is asked once. After that, Record confirms the takers."""

from dataclasses import replace
from itertools import chain

import pytest

from daling.play import lineup
from daling.play.prompts import Matter
from daling.refusal import RefusalError
from daling.views import people
from daling.views.round import draft_view
from tests.examples import ONE_WINNER, dealt
from tests.test_mending import PAIR, Sighting, Table
from tests.truthful.player import WORDS

ANN, BO, CY, DI, ED = 1, 2, 3, 4, 5


def laid_at(sighting, places):
    """Moves each seat's row, so that its middle lies at about that point of the 800 px photo."""
    for seat, groups in sighting.rows.items():
        for tile in chain(*groups):
            sighting.outlines[tile] = sighting.outlines[tile] - (150, 600 - 120 * seat) + places[seat]
    return sighting


@pytest.fixture
def seated(tmp_path):
    """They were typed in as Ann, Bo, Cy and Di. Cy holds the phone, and Ann, Di and Bo follow clockwise."""
    table = Table(tmp_path, "Ann", "Bo", "Cy", "Di").show(Sighting(dealt(1, 4)))
    for hand, player in enumerate([CY, ANN, DI]):
        assert table.prompt.pieces == table.review.sheet.hands[hand].pieces
        table.edit(lineup.Give(hand, player))
    assert list(table.recorded().net) == [CY, ANN, DI, BO]
    return table


def test_the_next_photo_asks_nothing_and_record_confirms_only_the_takers(seated):
    takers = seated.show(Sighting(dealt(101, 4))).review.settlement.takers
    assert (seated.prompt, seated.review.owners, set(takers) != {None}) == (None, [CY, ANN, DI, BO], True)
    assert [hand.guessed for hand in seated.recorded().sheet.hands] == [n not in takers for n in range(4)]


def test_one_tap_turns_the_names_and_the_next_round_keeps_them(seated):
    assert seated.show(Sighting(dealt(2, 4))).edit(lineup.TurnNames()).review.owners == [BO, CY, ANN, DI]
    seated.recorded()
    assert seated.show(Sighting(dealt(3, 4))).review.owners == [BO, CY, ANN, DI]


def test_naming_a_hand_swaps_two_and_moves_nobody_else(seated):
    seated.show(Sighting(dealt(2, 4))).edit(lineup.TurnNames(), lineup.Give(0, ANN))
    assert (seated.prompt, seated.review.owners) == (None, [ANN, CY, BO, DI])


def test_another_phone_is_asked_one_question_once_and_each_phone_keeps_its_seat(seated):
    seated.camera = "Di's"
    assert seated.show(Sighting(dealt(2, 4))).matter is Matter.OWNER
    assert seated.edit(lineup.Give(1, BO)).prompt is None
    assert list(seated.edit(lineup.Give(1, ANN)).recorded().net) == [DI, ANN, CY, BO]
    assert seated.show(Sighting(dealt(3, 4))).review.owners == [DI, ANN, CY, BO]
    seated.camera = ""
    assert (seated.show(Sighting(dealt(4, 4))).prompt, seated.review.owners) == (None, [CY, BO, DI, ANN])


def test_a_newcomer_brings_the_question_back_and_a_leaver_does_not(seated):
    seated.show(Sighting(dealt(2))).edit(lineup.SitOut(ANN, left=True))
    assert list(seated.recorded().net) == [CY, DI, BO]
    seated.show(Sighting(dealt(3, 4))).edit(lineup.AddNewcomer("Ed"))
    assert seated.prompt.text == "Which hand is Ed's?"


@pytest.mark.parametrize("seat", range(5))
def test_a_newcomer_sits_between_two_others_and_the_rest_keep_their_order(seated, seat):
    seated.show(Sighting(dealt(2, 5))).edit(lineup.AddNewcomer("Ed"))
    seated.edit(seated.prompt.answers[seat].edit)
    due = [CY, ANN, DI, BO]
    due.insert(seat, ED)
    assert (seated.review.proposes_seats, seated.review.owners) == (True, due)
    assert [answer.label for answer in seated.prompt.answers[:5]] == ["Ann", "Bo", "Cy", "Di", "Ed"]


def test_the_turn_is_asked_for_when_the_phones_holder_has_left(seated):
    assert seated.show(Sighting(dealt(2))).edit(lineup.SitOut(CY, left=True)).matter is Matter.OWNER


def test_hands_from_several_photos_are_not_given_the_seats_names(seated):
    parts = [Sighting(ONE_WINNER, seats) for seats in ([PAIR, 0], [1, 2])]
    assert seated.show(*parts).edit(lineup.SitOut(DI)).matter is Matter.OWNER


def test_a_close_up_of_a_faint_hand_takes_its_seat(seated):
    played = dealt(2, 4)
    photo = Sighting(played, [PAIR, 0, 1, 3]).doubt("faint-tiles")
    laid_at(photo, {PAIR: (400, 400), 0: (400, 700), 1: (100, 400), 3: (700, 400)})
    photo.doubts = [replace(photo.doubts[0], point=(400, 100))]
    offer = seated.show(photo).prompt.first_offer
    seated.show(Sighting(played, [2]), more=True, replaces=offer.replaces)
    assert (seated.prompt, seated.review.owners) == (None, [CY, ANN, DI, BO])
    assert seated.review.sheet.deal().hands == tuple(player.groups for player in played.players)


def test_the_players_page_says_who_sits_where(tmp_path):
    table = Table(tmp_path, "Ann", "Bo", "Cy").show(Sighting(dealt(1)))
    assert table.read(lambda db: people.players(db, WORDS)).seats == ""
    table.edit(lineup.Give(0, 3), lineup.Give(1, 1)).recorded()
    assert "clockwise: Cy, Ann, and Bo." in table.read(lambda db: people.players(db, WORDS)).seats


def test_one_tap_accepts_the_names_that_are_shown_on_the_photo(tmp_path):
    table = Table(tmp_path, "Ann", "Bo", "Cy", "Di").show(Sighting(dealt(1, 4))).edit(lineup.Give(0, CY))
    view = table.read(lambda db: draft_view(db, table.review.draft, WORDS))
    assert ([row.label.text for row in view.grid.rows], view.card) == (["Cy", "Di", "Ann", "Bo"], None)
    assert table.edit(view.prompt.answers[-1].edit).prompt is None
    assert list(table.recorded().net) == [CY, DI, ANN, BO]


def test_the_seats_cannot_be_accepted_for_hands_that_came_in_no_order(seated):
    seated.show(*(Sighting(dealt(2, 4), seats) for seats in ([PAIR, 0, 1], [2, 3])))
    with pytest.raises(RefusalError):
        seated.edit(lineup.AcceptSeats())


def test_the_holder_sits_at_the_foot_of_the_photo_though_a_neighbours_hand_lies_lower(seated):
    places = {PAIR: (400, 400), 0: (700, 730), 1: (400, 680), 2: (100, 300), 3: (500, 100)}
    assert seated.show(laid_at(Sighting(dealt(2, 4)), places)).review.owners == [BO, CY, ANN, DI]
    seated.recorded()
    assert seated.show(Sighting(dealt(3, 4))).review.owners == [CY, ANN, DI, BO]


def test_an_oblong_table_that_passes_for_lines_is_offered_the_seats_of_its_ring(tmp_path):
    near, near_left, far_left, far = (450, 700), (150, 700), (150, 100), (450, 100)
    ring = laid_at(Sighting(dealt(1, 4)), {PAIR: (400, 400), 0: near, 1: near_left, 2: far_left, 3: far})
    table = Table(tmp_path, "Ann", "Bo", "Cy", "Di").show(ring)
    table.edit(lineup.AcceptSeats()).recorded()
    lines = {PAIR: (700, 400), 0: far_left, 1: far, 2: near_left, 3: near}
    table.show(laid_at(Sighting(dealt(2, 4), clockwise=False), lines))
    assert (table.review.proposes_seats, table.review.owners) == (True, [CY, DI, BO, ANN])


def test_a_card_asks_for_the_names_to_be_checked_until_a_person_has_given_them(tmp_path):
    def caption():
        return table.read(lambda db: draft_view(db, table.review.draft, WORDS)).card.caption

    table = Table(tmp_path, "Ann", "Bo", "Cy").show(Sighting(dealt(1))).edit(lineup.AcceptSeats())
    assert caption() == "Round 1 · Not recorded yet · 3 hands"
    table.recorded()
    table.show(Sighting(ONE_WINNER))
    assert caption() == "Round 2 · Not recorded yet · Check the names"
