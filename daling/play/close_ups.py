"""A close-up of one hand, which takes the place of that hand alone and leaves the table as it was read."""

from collections import Counter

from daling.play import edits
from daling.play.seating import seats_from_the_holder
from daling.refusal import RefusalError
from daling.sheet import Hand, Sheet, Spot, Whereabouts, faces, unused_id
from scorer.rounds import HAND_SIZE


def name_of(subject: Hand | Spot) -> str:
    """How an upload says what it is a close-up of."""
    return f"{'hand' if isinstance(subject, Hand) else 'spot'}-{subject.id}"


def subject_named(sheet: Sheet, name: str) -> Hand | Spot | None:
    subjects: list[Hand | Spot] = [*sheet.hands, *sheet.spots]
    return next((subject for subject in subjects if name_of(subject) == name), None)


def put_in(sheet: Sheet, subject: Hand | Spot, seen: list[Hand]) -> None:
    """`seen` are the close-up's hands. The others, and all else that it shows, are neighbours."""
    known = Counter(faces(subject.pieces) if isinstance(subject, Hand) else ())
    others = [sorted(faces(hand.pieces)) for hand in sheet.hands if hand is not subject]
    new = [hand for hand in seen if sorted(faces(hand.pieces)) not in others]
    new = [hand for hand in new if len(hand.pieces) > HAND_SIZE / 2]
    if not new:
        raise RefusalError("no-new-hand")
    hand = max(
        new, key=lambda one: (len(one.pieces) == HAND_SIZE, (Counter(faces(one.pieces)) & known).total())
    )

    if isinstance(subject, Hand):
        hand.id, hand.owner, hand.guessed = subject.id, subject.owner, subject.guessed
        hand.lay = subject.whereabouts
        sheet.hands[sheet.hands.index(subject)] = hand
    else:
        hand.id = unused_id(sheet.hands)
        hand.lay = Whereabouts(subject.photo, subject.point) if subject.point else None
        sheet.spots.remove(subject)
        _seat_among_the_others(sheet, hand)
    if hand.lay:
        edits.clear_spots_near(sheet, hand.lay)
    # A hand that is cut or hidden in part leaves tiles that seem to be nobody's. If one is another
    # hand's after all, that hand is short, and is asked about.
    found = Counter(faces(hand.pieces)) - known
    for piece in list(sheet.loose):
        if found[piece.tile] > 0:
            found[piece.tile] -= 1
            sheet.loose.remove(piece)


def _seat_among_the_others(sheet: Sheet, hand: Hand) -> None:
    sheet.hands.append(hand)
    if seats := sheet.clockwise and seats_from_the_holder(sheet):
        sheet.hands = [sheet.hands[seat] for seat in seats]
    else:
        sheet.clockwise, sheet.camera = False, None
