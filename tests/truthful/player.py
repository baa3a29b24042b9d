"""The player's answers. They look at what a prompt shows, and at nothing else on the page."""

from collections import Counter
from dataclasses import dataclass, replace
from operator import eq

import numpy as np

from daling.language import words_in
from daling.play import close_ups, edits, lineup
from daling.play.prompts import Answer, Matter, next_prompt, who_is_playing, whose_hand
from daling.sheet import Hand, Place
from tests.truthful.scenes import real_tiles
from vision.training.render.layouts import TABLE

WORDS = words_in("en")


class StuckError(Exception):
    """The page offers no true answer."""


@dataclass
class Tap:
    edit: object
    taps: int = 1  # with those that unfold its button


@dataclass
class Send:
    shots: list
    replaces: str = ""
    taps: int = 1


@dataclass
class PressRecord:
    taps: int = 1


class Player:
    def __init__(self, scene, seating):
        self.seating = seating  # the names of those who play, by seat
        self.first_shots, *self.batches = scene.batches
        self.scene, self.tried = scene, set()  # a photo that did not help is not taken again
        played = scene.round
        holdings = [(TABLE, len(played.table), tile) for tile in played.table]
        for seat, player in enumerate(played.players):
            holdings += [(seat, len(group), tile) for group in player.groups for tile in group]
        self.tiles = list(real_tiles(holdings))
        self.sent = self.first_shots
        self.shots, self.located, self.tapped_in = {}, {}, {}

    def next_move(self, review):
        self.review, self.sheet = review, review.sheet
        new_photos = [photo.id for photo in self.sheet.photos if photo.id not in self.shots]
        self.shots |= zip(new_photos, self.sent, strict=False)
        self.prompt = next_prompt(review, WORDS)
        answer = getattr(self, f"on_{self.prompt.matter.name.lower()}" if self.prompt else "on_ready")
        move = self.take_a_close_up() or answer()
        if isinstance(move, Send):
            self.sent = move.shots
        return move

    # What the player sees on the real table

    def real(self, piece):
        """The tile in play that a piece stands for, if any."""
        if not piece.photo:
            return self.tapped_in[piece.id]
        if (piece.photo, piece.corners) not in self.located:
            self.located[piece.photo, piece.corners] = self.locate(piece)
        return self.located[piece.photo, piece.corners]

    def locate(self, piece):
        shot = self.shots[piece.photo]
        centre = np.mean(piece.corners, axis=0) * shot.width / self.sheet.find_photo(piece.photo).width
        away = {
            tile: np.linalg.norm(outline.mean(axis=0) - centre) for tile, outline in shot.outlines.items()
        }
        nearest = min(away, key=away.get, default=None)
        return (
            nearest if nearest and away[nearest] < np.ptp(shot.outlines[nearest], axis=0).max() / 2 else None
        )

    def seat_of(self, hand):
        """Whose most of its tiles are. An empty hand is for the first player who has none."""
        if not hand.pieces:
            return next(iter(self.seats_left_out()), None)
        seats = Counter(real.seat for real in map(self.real, hand.pieces) if real and real.seat != TABLE)
        return max(seats, key=seats.get, default=None)

    def hand_of(self, seat):
        hands = [hand for hand in self.sheet.hands if hand.pieces and self.seat_of(hand) == seat]
        return max(hands, key=lambda hand: len(hand.pieces), default=None)

    def is_a_hand(self, hand):
        seat = self.seat_of(hand)
        return seat is not None and (not hand.pieces or self.hand_of(seat) is hand)

    def seats_left_out(self):
        return [seat for seat in range(len(self.seating)) if not self.hand_of(seat)]

    def is_in_place(self, piece):
        real, slot = self.real(piece), self.sheet.slot_of(piece)
        if not real or slot is Place.LOOSE:
            return False
        return (
            real.seat == TABLE if slot is Place.TABLE else self.hand_of(real.seat) is self.sheet.hand_at(slot)
        )

    def is_surplus(self, piece):
        """Whether it is no tile in play, or one that another piece stands for already."""
        real = self.real(piece)
        same = [other for other in self.sheet.pieces if self.real(other) == real]
        return not real or piece is not max(same, key=self.is_in_place)

    def is_wrong(self, piece):
        return self.is_surplus(piece) or not self.is_in_place(piece) or piece.tile != self.real(piece).tile

    def player_named(self, name):
        return next((member.id for member in self.review.game.members if member.name == name), None)

    # Finding the button

    def tap(self, fits, prompt=None):
        """The first answer on offer that fits: an edit, or a test of an answer."""
        prompt = prompt or self.prompt
        to_unfold = 2 if prompt.matter is Matter.SPLIT else 1
        offers = [
            (prompt.answers + prompt.objections, 1),
            (prompt.others, 1 + to_unfold),
            (prompt.suspects, 2),
        ]
        for answers, taps in offers:
            for answer in answers:
                if fits(answer) if callable(fits) else answer.edit == fits:
                    return Tap(answer.edit, taps)
        raise StuckError(f"No true answer to {prompt.text!r}")

    def point_at_a_wrong_tile(self):
        wrong = [piece.id for piece in self.prompt.pieces if self.is_wrong(piece)]
        return self.tap(lambda answer: answer.edit in map(edits.DoubtTile, wrong))

    def reject(self, hand):
        if all(self.is_surplus(piece) for piece in hand.pieces):
            return self.tap(edits.RemoveHand(hand.id))
        return self.tap(edits.BreakUpHand(hand.id))

    def hand_asked_about(self):
        return self.sheet.hand_at(self.prompt.slot or self.sheet.slot_of(self.prompt.pieces[0]))

    def enter(self, real, prompt=None):
        self.tapped_in[self.sheet.unused_piece_id()] = real
        return self.tap(lambda answer: getattr(answer.edit, "face", None) == real.tile, prompt)

    def take_a_close_up(self):
        """If that is the first offer, and there is a hand to take it of."""
        offer = self.prompt and self.prompt.first_offer
        subject = offer and self.scene.close_up and close_ups.subject_named(self.sheet, offer.replaces)
        if isinstance(subject, Hand):
            seat = self.seat_of(subject) if self.is_a_hand(subject) else None
        else:
            seat = self.seat_left_out_at(subject) if subject else None
        if seat is None or seat in self.tried:
            return None
        self.tried.add(seat)
        return Send([self.scene.close_up(seat)], offer.replaces)

    def seat_left_out_at(self, spot):
        """Whose hand lies nearest to the marked spot, if the round lacks it."""
        shot = self.shots[spot.photo]
        point = np.array(spot.point or (0, 0)) * shot.width / self.sheet.find_photo(spot.photo).width
        away = {real: np.linalg.norm(one.mean(axis=0) - point) for real, one in shot.outlines.items()}
        seat = min(away, key=away.get).seat
        return seat if seat in self.seats_left_out() else None

    # One answer for each matter

    def on_many_doubts(self):
        if self.scene.retake and len(self.sheet.photos) == 1 and "retake" not in self.tried:
            self.tried = {"retake"}
            return Send([self.scene.retake()], self.prompt.photo.id)
        return self.tap(edits.KeepPhoto(self.prompt.photo.id))

    on_other_games_photo = on_many_doubts

    def on_bad_photo(self):
        shot = self.shots[self.prompt.photo.id]
        if shot.retake:
            return Send([shot.retake], self.prompt.photo.id)
        return self.tap(edits.RemovePhoto(self.prompt.photo.id))

    def on_repeated_hand(self):
        hand = self.hand_asked_about()
        return self.tap(edits.KeepHand(hand.id) if self.is_a_hand(hand) else edits.RemoveHand(hand.id))

    def on_face(self):
        [piece] = self.prompt.pieces
        if self.is_surplus(piece):
            return self.tap(edits.RemoveTile(piece.id))
        face = self.real(piece).tile
        if piece.doubt == edits.POINTED_AT and piece.tile == face and not self.is_in_place(piece):
            return self.tap(edits.LoosenTile(piece.id))
        return self.tap(edits.SetFace(piece.id, face))

    def on_faces(self):
        wrong = [one for one in self.prompt.pieces if self.is_surplus(one) or one.tile != self.real(one).tile]
        return self.tap(edits.DoubtTile(wrong[0].id)) if wrong else Tap(self.prompt.answers[0].edit)

    def on_loose_tile(self):
        [piece] = self.prompt.pieces
        if self.is_surplus(piece):
            return self.tap(edits.RemoveTile(piece.id))
        seat = self.real(piece).seat
        if seat == TABLE:
            return self.tap(edits.MoveTile(piece.id, Place.TABLE))
        hand = self.hand_of(seat)
        return self.tap(edits.PutInHand(piece.id, hand.id if hand else None))

    def on_crowded(self):
        spare = [one.id for one in self.prompt.pieces if self.is_surplus(one) or not self.is_in_place(one)]
        return self.tap(lambda answer: answer.edit in map(edits.LoosenTile, spare))

    def on_missing_tile(self):
        """Names a tile that is not shown, and does not check those that are."""
        hand, slot = self.hand_asked_about(), self.prompt.slot
        if hand and not self.is_a_hand(hand):
            return self.reject(hand)
        seat = self.seat_of(hand) if hand else TABLE
        shown = [self.real(piece) for piece in self.prompt.pieces]
        missing = [real for real in self.tiles if real.seat == seat and real not in shown]
        if hand and not hand.unsure:  # the prompt names the group
            missing = [real for real in missing if real.size == self.sheet.slots()[slot]]
        return self.enter(missing[0]) if missing else self.point_at_a_wrong_tile()

    on_entry = on_missing_tile

    def on_split(self):
        hand = self.hand_asked_about()
        if not self.is_a_hand(hand):
            return self.reject(hand)
        if any(map(self.is_wrong, hand.pieces)):
            return self.point_at_a_wrong_tile()
        due = sorted((real.size, real.tile) for real in self.tiles if real.seat == self.seat_of(hand))
        return self.tap(
            lambda answer: due == sorted((len(group), one) for group in answer.groups for one in group)
        )

    def on_no_table(self):
        return Send(self.batches.pop(0)) if self.batches else self.enter(self.tiles[0])

    def on_table_pair(self):
        for answer in self.prompt.answers:
            reals = [self.real(piece) for piece in self.sheet.at(answer.edit.slot)]
            if set(reals) == set(self.tiles[:2]) and tuple(real.tile for real in reals) == answer.groups[0]:
                return Tap(answer.edit)
        return self.point_at_a_wrong_tile()

    def on_copies(self):
        return self.tap(lambda answer: self.is_wrong(self.sheet.find_piece(answer.edit.piece)))

    def on_spot(self):
        spot = next(one for one in self.sheet.spots if one.id == self.prompt.answers[0].edit.spot)
        in_the_photo = {real.seat for real in self.shots[spot.photo].outlines}
        if in_the_photo & set(self.seats_left_out()):
            return self.tap(edits.AddHand(spot.id))
        return self.tap(edits.Checked(spot.id))

    def on_hand_count(self):
        offered = [
            answer.edit for answer in self.prompt.answers + self.prompt.others + self.prompt.objections
        ]
        for hand in self.sheet.hands:
            if not self.is_a_hand(hand) and edits.RemoveHand(hand.id) in offered:
                return self.tap(edits.RemoveHand(hand.id))
        if self.seats_left_out() and edits.AddHand() in offered:
            return self.next_photo() or self.tap(edits.AddHand())
        return self.mend_the_lineup(self.prompt)

    def next_photo(self):
        if self.batches:
            return Send(self.batches.pop(0))
        seat = self.seats_left_out()[0]
        if not (self.prompt.first_offer and self.scene.close_up) or seat in self.tried:
            return None
        self.tried.add(seat)
        return Send([self.scene.close_up(seat)])

    def mend_the_lineup(self, prompt):
        playing = {name: self.player_named(name) for name in self.seating}

        def is_true(answer: Answer):
            match answer.edit:
                case lineup.SitOut(player, left):
                    return left and player not in playing.values()
                case lineup.Join(player):
                    return player in playing.values()
                case lineup.AddNewcomer():
                    return None in playing.values()
            return False

        move = self.tap(is_true, prompt)
        if isinstance(move.edit, lineup.AddNewcomer):
            move.edit = replace(move.edit, name=next(name for name in playing if playing[name] is None))
        return move

    def on_recorded(self):
        return self.tap(edits.NewRound(self.review.twin.id))

    def true_owners(self):
        return [self.player_named(self.seating[self.seat_of(hand)]) for hand in self.sheet.hands]

    def on_seat(self):
        player = self.review.newcomer_to_seat
        return self.tap(lineup.Give(self.sheet.hands[self.true_owners().index(player)].id, player))

    def on_owner(self):
        if self.review.proposes_seats and self.review.owners == self.true_owners():
            return self.tap(lineup.AcceptSeats())
        return self.name_the_owner(self.hand_asked_about(), self.prompt)

    def name_the_owner(self, hand, prompt):
        name = self.seating[self.seat_of(hand)]
        if player := self.player_named(name):
            return self.tap(lineup.Give(hand.id, player), prompt)
        move = self.tap(lineup.AddNewcomer(hand=hand.id), prompt)
        return replace(move, edit=replace(move.edit, name=name))

    def on_ready(self):
        """The player reads on the card who is playing, and each taker's name. They check no other name."""
        review = self.review
        if review.anonymous:
            if len(self.sheet.hands) >= len(self.seating):
                return PressRecord()
            return Send(self.batches.pop(0), taps=2) if self.batches else Tap(edits.AddHand(), 2)
        if set(review.lineup) != set(map(self.player_named, self.seating)):
            move = self.mend_the_lineup(who_is_playing(review, WORDS))
            return replace(move, taps=move.taps + 2)  # Change, and Who is playing
        owners = self.true_owners()
        takers = [seat for seat in review.settlement.takers if seat is not None]
        misnamed = [seat for seat in takers if review.owners[seat] != owners[seat]]
        if not misnamed:
            return PressRecord()
        if review.is_seated and self.is_better_turned(owners):
            return Tap(lineup.TurnNames())
        hand = self.sheet.hands[misnamed[0]]
        move = self.name_the_owner(hand, whose_hand(review, hand, WORDS))
        return replace(move, taps=move.taps + 1)  # the name on the card

    def is_better_turned(self, owners):
        shown = self.review.owners
        right = [sum(map(eq, shown[turn:] + shown[:turn], owners)) for turn in range(len(shown))]
        return max(right) > max(right[0], len(shown) / 2)
