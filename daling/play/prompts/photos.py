"""Questions that a photo answers best, and the photos that are offered with any other."""

from dataclasses import replace

from daling.language import Words
from daling.play import close_ups, edits, retakes
from daling.play.prompts.prompt import Answer, Matter, Offer, Prompt
from daling.play.review import Review
from daling.play.splits import widths_apart
from daling.sheet import Hand, Sheet
from scorer.rounds import HAND_SIZE

_ABOUT_A_HAND = (Matter.FACE, Matter.LOOSE_TILE, Matter.CROWDED, Matter.MISSING_TILE, Matter.SPLIT)


def bad_photo(review: Review, words: Words) -> Prompt | None:
    photos = review.sheet.photos
    photo = next((photo for photo in photos if photo.fault), None)
    if not photo or not photo.fault:
        return None
    objections = [Answer(edits.KeepPhoto(photo.id), words("answer.tile_by_tile"))]
    remove = Answer(edits.RemovePhoto(photo.id), words("draft.remove_photo"))
    if photo.fault == "not-a-round":
        matter, text = Matter.OTHER_GAMES_PHOTO, words("doubt.not-a-round")
    elif photo.fault in retakes.CURES:
        matter, text = Matter.MANY_DOUBTS, words(f"cure.{retakes.CURES[photo.fault]}")
    else:
        matter, objections = Matter.BAD_PHOTO, [remove]
        text = words("doubt.no-tiles" if photo.fault == "no-tiles" else f"error.{photo.fault}")
    if len(photos) > 1:
        text = words("ask.bad_photo", number=photos.index(photo) + 1, why=text)
        objections += [remove] * (remove not in objections)
    retake = Offer(words("draft.retake"), photo.id)
    return Prompt(matter, text, objections=objections, photo=photo, first_offer=retake)


def with_offers(prompt: Prompt, review: Review, words: Words) -> Prompt:
    """A close-up comes first where it saves taps. Retaking the table is always there too."""
    if review.corrects:  # Its tiles have left the table.
        return replace(prompt, first_offer=None)
    if not prompt.photo or prompt.photo.fault or prompt.matter is Matter.OWNER:
        return prompt
    first, offers = prompt.first_offer, [Offer(words("draft.retake"), prompt.photo.id)]
    if hand := _hand_in_question(prompt, review.sheet):
        # It names no player: the seats are a guess until Record, and a wrong name costs a photo.
        close_up = Offer(words("draft.close_up"), close_ups.name_of(hand))
        if retakes.questions_about(hand) > 1:
            first = close_up
        else:
            offers.insert(0, close_up)
    return replace(prompt, first_offer=first, offers=offers)


def _hand_in_question(prompt: Prompt, sheet: Sheet) -> Hand | None:
    if prompt.matter is Matter.FACES:
        return next((hand for hand in sheet.hands if all(one in hand.pieces for one in prompt.pieces)), None)
    if prompt.matter not in _ABOUT_A_HAND:
        return None
    piece = prompt.pieces[0]
    if piece not in sheet.loose:
        return sheet.hand_at(sheet.slot_of(piece))
    short = [hand for hand in sheet.hands if 0 < len(hand.pieces) < HAND_SIZE]
    return min(short, key=lambda hand: widths_apart(piece, hand.pieces), default=None)
