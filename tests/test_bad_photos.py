"""The quickest way out of a bad photo, on made-up readings."""

from io import BytesIO

import pytest
from PIL import Image

from daling.ledger import drafts
from daling.outcomes import Discarded
from daling.play import actions, edits, intake
from daling.play.prompts import Matter
from daling.refusal import RefusalError
from daling.views.round import draft_view
from scorer import Tile
from tests.examples import ONE_WINNER, ROUND, dealt, photo_of
from tests.test_mending import PAIR, Sighting, Table
from tests.truthful.player import WORDS


@pytest.fixture
def table(tmp_path):
    return Table(tmp_path)


def with_a_cut_hand():
    """Of the winner's hand, the three are out of the frame, and one of the two seems to be nobody's."""
    cut = Sighting(ONE_WINNER)
    cut.rows[1][2].clear()
    cut.loose.append(cut.take(1, 1))
    return cut


def test_a_photo_of_another_game_is_called_one_and_can_still_be_gone_through(table):
    prompt = table.show(with_a_cut_hand().doubt("not-a-round", 0)).prompt
    assert (prompt.text, prompt.first_offer.label, prompt.offers_discard) == (
        "This does not look like a round of Da Ling.",
        "Retake the photo",
        True,
    )
    assert table.edit(prompt.objections[0].edit).matter is Matter.LOOSE_TILE


def test_many_doubts_lead_with_their_cause_and_cure(table):
    covered = Sighting(ROUND)
    for tile in (2, 4, 6, 9, 12):
        covered.doubt("covered-tile", tiles=[tile])
    assert "Move the chips and retake" in table.show(covered).prompt.text
    assert table.show(Sighting(ROUND), more=True, replaces=table.prompt.first_offer.replaces).prompt is None


def with_faint_tiles(*tiles):
    faint = Sighting(dealt(1))
    for tile in tiles:
        faint.doubt("unsure-face", tiles=[tile])
    return faint


def test_tiles_that_are_hard_to_read_share_one_question_after_any_that_is_covered(table):
    faint = with_faint_tiles(0, 3, 9, 10).doubt("covered-tile", tiles=[15])
    assert [piece.id for piece in table.show(faint).prompt.pieces] == [15]
    prompt = table.edit(edits.SetFace(15, faint.faces[15])).prompt
    assert (prompt.matter, [piece.id for piece in prompt.pieces]) == (Matter.FACES, [0, 3, 9, 10])
    assert table.edit(prompt.answers[0].edit).prompt is None


def test_a_wrong_one_among_them_is_asked_about_alone_and_the_others_stay_in_doubt(table):
    faint = with_faint_tiles(0, 3, 9)
    true_face, faint.faces[3] = faint.faces[3], Tile(1, 1)
    table.edit(table.show(faint).prompt.answers[2].edit)
    assert (table.matter, table.prompt.pieces[0].id) == (Matter.FACE, 3)
    assert [piece.id for piece in table.edit(edits.SetFace(3, true_face)).prompt.pieces] == [0, 9]


def test_only_the_tiles_that_are_shown_are_confirmed_and_very_many_lead_with_the_cure(table):
    table.edit(table.show(with_faint_tiles(*range(2, 18, 2))).prompt.answers[0].edit)
    assert len(table.prompt.pieces) == 2
    assert "Hold still" in table.show(with_faint_tiles(*range(2, 14))).prompt.text


def test_a_close_up_replaces_only_its_hand_and_leaves_out_the_neighbours(table):
    offer = table.show(with_a_cut_hand()).prompt.first_offer
    assert offer.label == "Take a close-up of this hand"
    table.show(Sighting(ONE_WINNER, [PAIR, 0, 1]), more=True, replaces=offer.replaces)
    assert (table.prompt, table.review.settlement.net) == (None, (-25, 50, -25))
    sheet = table.recorded().sheet
    assert sheet.hands[1].lay.photo == sheet.photos[0].id


def test_a_sliver_at_the_frame_is_not_named_but_leads_to_a_close_up_of_its_hand(tmp_path):
    cut = Sighting(ONE_WINNER)
    cut.loose.append(cut.take(2, 0))
    del cut.rows[2]
    table = Table(tmp_path).show(cut.doubt("cut-tile", tiles=cut.loose))
    assert table.prompt.text == "The frame cuts some tiles here. Is a hand left out?"
    table.show(Sighting(ONE_WINNER, [2]), more=True, replaces=table.prompt.first_offer.replaces)
    assert (table.prompt, sorted(table.review.settlement.net)) == (None, [-25, -25, 50])


def test_where_the_whole_set_is_played_the_face_that_is_left_over_is_offered(table):
    misread = Sighting(dealt(1, 5))
    true_face, misread.faces[3] = (
        misread.faces[3],
        next(one for one in misread.faces if one != misread.faces[3]),
    )
    prompt = table.show(misread.doubt("extra-copy", tiles=[3])).prompt
    assert [(one.edit.face, one.used_up) for one in prompt.answers] == [
        (misread.faces[3], True),
        (true_face, False),
    ]
    assert "on the table already" in prompt.note


def test_the_copy_of_a_dim_photo_is_bright_enough_to_check_tiles_on():
    Image.open(BytesIO(photo_of())).point(lambda level: level // 4).save(dim := BytesIO(), "JPEG")
    [found] = intake.recognise([dim.getvalue()])
    assert Image.open(BytesIO(found.jpeg)).convert("L").getextrema()[1] > 200


def test_a_close_up_of_the_wrong_hand_changes_nothing(table):
    before = table.show(with_a_cut_hand()).review.sheet
    with pytest.raises(RefusalError, match="no-new-hand"):
        table.show(Sighting(ONE_WINNER, [2]), more=True, replaces=table.prompt.first_offer.replaces)
    assert table.review.sheet == before


def test_retaking_the_table_drops_its_close_ups(table):
    [photo] = table.show(with_a_cut_hand()).review.sheet.photos
    table.show(Sighting(ONE_WINNER, [1]), more=True, replaces=table.prompt.first_offer.replaces)
    sheet = table.show(Sighting(ONE_WINNER), more=True, replaces=photo.id).review.sheet
    assert (len(sheet.photos), len(sheet.hands), table.prompt) == (1, 3, None)


def test_a_faint_hand_that_was_entered_is_not_asked_about_again(table):
    table.show(Sighting(ONE_WINNER, [PAIR, 0, 1]).doubt("faint-tiles").doubt("faint-tiles"))
    table.edit(table.prompt.answers[1].edit, *map(edits.EnterTile, ONE_WINNER.players[2].tiles))
    assert (table.prompt, table.review.settlement.net) == (None, (-25, 50, -25))


def test_a_faint_mark_is_no_question_once_every_players_hand_is_whole(tmp_path):
    table = Table(tmp_path, "Ann", "Bo", "Cy").show(with_a_cut_hand().doubt("faint-tiles"))
    table.show(Sighting(ONE_WINNER, [1]), more=True, replaces=table.prompt.first_offer.replaces)
    assert (len(table.review.sheet.spots), table.matter) == (1, Matter.OWNER)


def test_no_chips_show_while_a_question_is_open(table):
    table.show(Sighting(ROUND).doubt("unsure-face", tiles=[3]))
    screen = table.read(lambda db: draft_view(db, drafts.load_draft(db, table.draft), WORDS))
    assert table.review.settlement
    assert (screen.card, screen.grid.explanation, {row.net for row in screen.grid.rows}) == (
        None,
        None,
        {None},
    )


def test_a_hand_with_no_tile_in_play_is_gone(table):
    pieces = table.show(Sighting(ONE_WINNER)).review.sheet.hands[2].pieces
    table.edit(*(edits.RemoveTile(piece.id) for piece in pieces))
    assert (table.prompt, table.review.settlement.net) == (None, (-25, 25))


def test_already_recorded_comes_before_the_mending(table):
    table.show(Sighting(ONE_WINNER)).recorded()
    assert table.show(with_a_cut_hand()).matter is Matter.RECORDED


def test_removing_the_only_photo_leaves_the_round(table):
    [photo] = table.show(Sighting(ROUND)).review.sheet.photos
    draft = table.review.draft
    assert table.do(actions.EditDraft(draft.id, 0, edits.RemovePhoto(photo.id))).outcome == Discarded(
        (draft.id,)
    )


def test_the_pair_alone_shows_the_target_and_gives_way_to_its_round(table):
    def view():
        return table.read(lambda db: draft_view(db, drafts.load_draft(db, table.draft), WORDS))

    table.show(Sighting(dealt(1), [PAIR])).show(Sighting(ROUND, [PAIR]))
    assert (view().is_pair_alone, view().target.title) == (True, "Target 7")
    table.show(Sighting(ROUND))
    assert view().other_drafts == 1  # the other pair


def test_a_pair_that_was_read_crosswise_is_asked_about_in_both_tiles(table):
    crosswise = Sighting(ROUND).doubt("unsure-face", tiles=[0])
    crosswise.faces[:2] = Tile(6, 3), Tile(6, 2)
    table.show(crosswise).edit(edits.SetFace(0, Tile(6, 6)))
    assert table.prompt.answers[1].edit == edits.SetFace(1, Tile(3, 2))
    assert table.edit(table.prompt.answers[1].edit).review.settlement.net == (-25, 25)
