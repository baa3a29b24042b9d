"""Prompts and edits, on readings made up to be as wrong as a doubt allows. No model is involved."""

import random
from dataclasses import replace
from itertools import count

import numpy as np
import pytest

from daling.drawing import window
from daling.ledger import drafts, games, rounds
from daling.ledger.file import Ledger
from daling.play import actions, edits, intake, lineup
from daling.play.prompts import Matter, next_prompt
from daling.play.review import Review
from daling.refusal import RefusalError
from daling.sheet import InHand, Snapshot, faces
from scorer import Tile
from scorer.tiles import FACES
from tests.examples import ONE_WINNER, ROUND, dealt
from tests.truthful.evenings import NAMES, Page, Plan, play
from tests.truthful.player import WORDS
from tests.truthful.scenes import Scene, Shot, real_tiles
from vision import Doubt, Reading, SeenTile

TILE = np.array([(0, 0), (20, 0), (20, 50), (0, 50)])
PAIR = -1  # in place of a seat


class Sighting:
    """A photo of some rows of a round, and a reading of it that a test may spoil."""

    def __init__(self, played, seats=None, clockwise=True):
        rows = {PAIR: [played.table]} | {seat: player.groups for seat, player in enumerate(played.players)}
        holdings, self.outlines, self.rows, numbers = [], [], {}, count()
        for seat in rows if seats is None else seats:
            self.rows[seat] = [[next(numbers) for _ in group] for group in rows[seat]]
            holdings += [(seat, len(group), tile) for group in rows[seat] for tile in group]
            lefts = [
                70 * size + 21 * place for size, group in enumerate(rows[seat]) for place in range(len(group))
            ]
            self.outlines += [TILE + np.array([left, 600 - 120 * seat]) for left in lefts]
        self.faces = [tile for *_, tile in holdings]
        self.shot = Shot(self, 800, dict(zip(real_tiles(holdings), self.outlines, strict=True)))
        self.loose, self.doubts, self.clockwise = [], [], clockwise

    def take(self, seat, group, place=0):
        return self.rows[seat][group].pop(place)

    def doubt(self, code, seat=None, tiles=()):
        tiles = [number for group in self.rows.get(seat, []) for number in group] + list(tiles)
        self.doubts.append(Doubt(code, "", tuple(tiles), point=(5, 5)))
        return self

    def recognised(self):
        hands = [
            sorted(groups, key=len) for seat, groups in self.rows.items() if seat != PAIR and any(groups)
        ]
        [table] = self.rows.get(PAIR, [[]])
        tiles = [
            SeenTile(face, outline.tolist(), 0, 0, 1, False, ())
            for face, outline in zip(self.faces, self.outlines, strict=True)
        ]
        reading = Reading(tiles, table, hands, self.loose, (), self.clockwise, tuple(self.doubts))
        return intake.Recognised(Snapshot("", 800, 800), b"jpeg", 1, reading, tuple(self.doubts))


class Table(Page):
    """One draft at a time, with what it shows."""

    def __init__(self, folder, *names):
        super().__init__(Ledger(folder), lambda sightings, players: [one.recognised() for one in sightings])
        for name in names:
            self.do(actions.AddPlayer(self.game.id, self.game.revision, name))

    def read(self, load):
        with self.ledger.transaction() as db:
            return load(db)

    def do(self, action):
        with self.ledger.transaction(write=True) as db:
            self.outcome = actions.perform(db, action)
        return self

    game = property(lambda self: self.read(games.load_game))
    review = property(lambda self: self.read(lambda db: Review.of(db, drafts.load_draft(db, self.draft))))
    prompt = property(lambda self: next_prompt(self.review, WORDS))
    matter = property(lambda self: self.prompt and self.prompt.matter)
    names_offered = property(lambda self: [answer.label for answer in self.prompt.answers])

    def show(self, *sightings, more=False, replaces=""):
        self.draft = self.send([one.shot for one in sightings], self.draft if more else "", replaces)
        return self

    def edit(self, *changes):
        for change in changes:
            self.tap(self.review.draft, change)
        return self

    def recorded(self):
        review = self.review
        self.record(review)
        return self.read(lambda db: rounds.load_round(db, review.draft.corrects or self.draft))

    def correct(self, recorded):
        self.draft = self.do(actions.Correct(recorded.id, recorded.revision)).outcome.draft
        return self


@pytest.fixture
def table(tmp_path):
    return Table(tmp_path)


@pytest.fixture
def three(tmp_path):
    """Ann, Bo and Cy (1, 2 and 3) have played a round, sitting in that order."""
    table = Table(tmp_path, "Ann", "Bo", "Cy").show(Sighting(dealt(1)))
    table.edit(lineup.Give(0, 1), lineup.Give(1, 2)).recorded()
    return table


def spoil(sighting, chance):
    """One fault, with the least that recognition says of such a fault."""
    seat, other = chance.sample(list(sighting.rows), 2)
    groups, others = sighting.rows[seat], sighting.rows[other]
    held = [(group, tile) for group in groups for tile in group]
    if not held or not any(others):
        return
    group, tile = chance.choice(held)
    match chance.choice(["hidden", "misread", "loose", "strayed", "swapped", "regrouped", "hand lost"]):
        case "hidden":
            group.remove(tile)
        case "misread":
            sighting.faces[tile] = chance.choice(FACES)
            sighting.doubt("unsure-face", tiles=[tile])
        case "loose":
            group.remove(tile)
            sighting.loose.append(tile)
        case "strayed":
            group.remove(tile)
            chance.choice(others).append(tile)
            sighting.doubt("spare-tile", other).doubt("missing-tile", seat)
        case "swapped":
            theirs = chance.choice([one for one in others if one])
            group[group.index(tile)], theirs[0] = theirs[0], tile
            sighting.doubt("unclear-hands", seat)
        case "regrouped":
            group.remove(tile)
            chance.choice(groups).append(tile)
            sighting.doubt("unclear-groups", seat)
        case "hand lost":
            sighting.rows[seat] = [[] for _ in groups]


@pytest.mark.long
def test_a_truthful_player_mends_any_doubted_reading(table):
    for seed in range(40):
        chance = random.Random(seed)
        seating = tuple(chance.sample(NAMES, chance.randint(2, 5)))
        played = dealt(seed, len(seating))
        sighting = Sighting(played)
        for _ in range(chance.randint(1, 3)):
            spoil(sighting, chance)
        shown = {tile for row in sighting.rows.values() for group in row for tile in group} | {
            *sighting.loose
        }
        sighting.doubts = [
            replace(doubt, tiles=tuple(shown & set(doubt.tiles)))
            for doubt in sighting.doubts
            if shown & set(doubt.tiles)
        ]
        plan = Plan((0, seed), "spoiled", 0, seating, begins_an_evening=seed % 6 == 0, named=seed % 12 == 0)
        assert (seed, play(table, plan, Scene(played, [[sighting.shot]])).trouble) == (seed, "")


def test_an_added_tile_that_makes_the_round_legal_is_still_asked_about(table):
    sighting = Sighting(ROUND)
    sighting.take(1, 1)  # which leaves two tiles alone, and either could be the single
    table.show(sighting).edit(edits.AddTile(InHand(1, 1), Tile(6, 6)))
    assert (table.review.sheet.is_legal(), table.review.settlement) == (True, None)
    assert {answer.groups[0] for answer in table.prompt.answers[:2]} == {(Tile(5, 2),), (Tile(4, 1),)}
    with pytest.raises(RefusalError, match="not-ready"):
        table.recorded()


@pytest.mark.parametrize(("group", "place"), [(0, 0), (1, 0), (1, 1), (2, 0), (2, 1), (2, 2)])
def test_the_true_split_is_among_the_first_offered_whichever_tile_is_hidden(table, group, place):
    sighting = Sighting(ROUND)
    hidden = sighting.faces[sighting.take(0, group, place)]
    seen = [number for numbers in sighting.rows[0] for number in numbers]
    sighting.rows[0] = [seen[::3], seen[1::3], seen[2::3]]  # recognition's own groups are no guide
    table.show(sighting).edit(edits.AddTile(table.prompt.slot, hidden))
    offered = [list(map(sorted, answer.groups)) for answer in table.prompt.answers]
    assert list(map(sorted, ROUND.players[0].groups)) in offered


@pytest.mark.parametrize(("seat", "group", "place"), [(0, 0, 0), (0, 2, 2), (PAIR, 0, 1)])
def test_every_close_up_about_a_hidden_tile_shows_where_it_lies(table, seat, group, place):
    sighting = Sighting(ROUND)
    hidden = sighting.take(seat, group, place)
    missing = table.show(sighting).prompt
    following = table.edit(edits.AddTile(missing.slot, sighting.faces[hidden])).prompt
    for prompt in (missing, following):
        shown = window(prompt.pieces, prompt.photo, prompt.needs_surroundings)
        corner, size = np.array(shown.split(), int).reshape(2, 2)
        assert (corner >= 0).all()
        assert ((corner <= sighting.outlines[hidden]) & (sighting.outlines[hidden] <= corner + size)).all()


def test_a_tile_added_to_one_hand_and_read_in_another_puts_that_one_in_doubt(table):
    sighting = Sighting(ONE_WINNER)
    sighting.rows[0][0] = [sighting.take(2, 0)]  # the first hand's own single is hidden
    table.show(sighting).edit(edits.AddTile(InHand(2, 0), Tile(5, 5)))
    assert [hand.unsure for hand in table.review.sheet.hands] == [True, False, True]


def test_a_question_about_groups_shows_the_whole_hand_and_other_ways(table):
    prompt = table.show(Sighting(ROUND).doubt("unclear-groups", tiles=[3, 4])).prompt
    assert tuple(map(faces, prompt.proposal)) == prompt.answers[0].groups == ROUND.players[0].groups
    assert len({answer.groups for answer in prompt.others}) == 60
    assert table.edit(edits.SetFace(3, Tile(6, 5))).matter is Matter.SPLIT


def test_checking_one_spot_leaves_the_other(table):
    table.show(Sighting(ROUND).doubt("faint-tiles").doubt("face-down-hand"))
    assert "too faint" in table.prompt.text
    assert "face down" in table.edit(table.prompt.answers[0].edit).prompt.text
    assert table.edit(table.prompt.answers[0].edit).prompt is None


def test_the_pair_in_two_photos_counts_once_and_outlasts_either(table):
    table.show(Sighting(ROUND, [PAIR, 0]), Sighting(ROUND, [PAIR, 1]))
    assert (table.prompt, table.review.settlement.net) == (None, (-25, 25))
    first, second = table.review.sheet.photos
    table.show(Sighting(ROUND, [0]), more=True, replaces=first.id)
    assert table.review.sheet.photos[1] == second
    assert table.edit(table.prompt.answers[0].edit).review.settlement.net == (25, -25)


def test_a_hand_cut_by_one_photo_and_whole_in_another_counts_once(table):
    cut = Sighting(ROUND, [PAIR, 0, 1])
    cut.rows[1][2].clear()
    assert table.show(cut, Sighting(ROUND, [1])).matter is Matter.REPEATED_HAND
    assert table.edit(table.prompt.answers[0].edit).review.settlement.net == (-25, 25)


def test_another_pair_in_a_second_photo_is_asked_about(table):
    table.show(Sighting(ROUND, [PAIR, 0, 1]), Sighting(dealt(3), [PAIR]))
    assert table.matter is Matter.LOOSE_TILE
    assert table.edit(edits.RemoveLoose()).matter is Matter.TABLE_PAIR


@pytest.mark.parametrize("seats", [[PAIR], [0], [PAIR, 0], [PAIR, 0, 1]])
def test_too_little_of_a_round_asks_for_the_next_photo(three, seats):
    assert three.show(Sighting(ONE_WINNER, seats)).prompt.first_offer.label == "Add the next photo"


def test_undo_goes_back_through_every_edit_and_photo(table):
    sheets = [table.show(Sighting(ROUND, [PAIR, 0])).review.sheet]
    sheets.append(table.show(Sighting(ROUND, [1]), more=True).review.sheet)
    for change in (
        edits.SetFace(2, Tile(5, 5)),
        edits.RemoveHand(0),
        edits.RemovePhoto(sheets[0].photos[0].id),
    ):
        sheets.append(table.edit(change).review.sheet)
    for sheet in reversed(sheets[:-1]):
        assert table.do(actions.Undo(table.draft, table.review.draft.revision)).review.sheet == sheet
    assert not table.review.can_undo


def test_a_photo_for_a_draft_that_has_gone_begins_another(table):
    first = table.show(Sighting(ROUND)).recorded().id
    assert table.show(Sighting(dealt(1, 2)), more=True).draft != first


def test_only_the_photos_of_the_recorded_round_are_kept(table):
    [old] = table.show(Sighting(dealt(1))).review.sheet.photos
    [new] = table.show(Sighting(ROUND), more=True, replaces=old.id).recorded().sheet.photos
    assert table.read(lambda db: [drafts.load_photo(db, one.id) for one in (old, new)]) == [None, b"jpeg"]


def test_a_newcomer_takes_a_leavers_seat_and_a_correction_can_name_the_leaver(three):
    three.show(Sighting(ONE_WINNER)).edit(lineup.AddNewcomer("Di", hand=1))
    assert (three.matter, three.prompt.first_offer) == (Matter.HAND_COUNT, None)
    recorded = three.edit(lineup.SitOut(2, left=True), lineup.Give(0, 1)).recorded()
    assert (recorded.net, three.game.playing) == ({1: -25, 4: 50, 3: -25}, [1, 3, 4])
    corrected = three.correct(recorded).edit(lineup.Give(1, 2), lineup.SitOut(4)).recorded()
    assert (corrected.net, three.game.playing) == ({1: -25, 2: 50, 3: -25}, [1, 3, 4])


def test_whoever_sat_a_round_out_is_expected_in_the_next(three):
    three.show(Sighting(ROUND)).edit(lineup.SitOut(3), lineup.Give(1, 1)).recorded()
    assert three.show(Sighting(dealt(5, 2))).matter is Matter.HAND_COUNT


def test_a_player_given_a_hand_is_playing(three):
    three.do(actions.SetStatus(three.game.id, three.game.revision, 3, games.Status.OUT))
    three.show(Sighting(ONE_WINNER)).edit(lineup.Give(1, 3)).recorded()
    assert three.game.playing == [1, 2, 3]


def test_a_first_round_with_unnamed_players_asks_no_owner(tmp_path):
    assert Table(tmp_path, "", "").show(Sighting(ROUND)).recorded().net == {1: -25, 2: 25}


@pytest.mark.parametrize("again", ["ann", " ANN ", "A\u200bnn", "Ａｎｎ", "Zoe\u0308", "ZOË", "Ann\ufe0f"])
def test_a_name_that_looks_the_same_is_the_same(tmp_path, again):
    with pytest.raises(RefusalError, match="same-name"):
        Table(tmp_path, "Ann", "Zo\u00eb", again)


@pytest.mark.parametrize("name", ["\u200b", "\u3164", "\u2800 \u2060", "\u00a0", "\u0301"])
def test_an_invisible_name_is_none(tmp_path, name):
    assert [member.name for member in Table(tmp_path, name, name).game.members] == ["", ""]


def test_two_players_can_swap_names_or_change_their_case(three):
    three.do(actions.Rename(three.game.id, three.game.revision, {1: "Bo", 2: "Ann", 3: "CY"}))
    assert [member.name for member in three.game.members] == ["Bo", "Ann", "CY"]
