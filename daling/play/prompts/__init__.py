"""What a draft still needs from a person, one question at a time.

The rule: if every prompt is answered truthfully, what is recorded is right. So each prompt offers the
true answer whatever it is, and Record waits until there is none left.
"""

from daling.language import Words
from daling.play.prompts import people, photos, tiles
from daling.play.prompts.people import who_is_playing, whose_hand
from daling.play.prompts.prompt import Answer, Matter, Offer, Prompt
from daling.play.prompts.tiles import which_is_missing, which_tile
from daling.play.review import Review

__all__ = [
    "Answer",
    "Matter",
    "Offer",
    "Prompt",
    "next_prompt",
    "which_is_missing",
    "which_tile",
    "who_is_playing",
    "whose_hand",
]

# No question comes before one whose answer could change it.
_IN_ORDER = (
    people.other_game,
    people.already_photographed,
    photos.bad_photo,
    tiles.repeated_hand,
    tiles.doubted_face,
    tiles.loose_tile,
    tiles.crowded,
    tiles.missing_tile,
    tiles.unsure_split,
    tiles.no_table,
    tiles.unsure_table,
    tiles.too_many_copies,
    tiles.doubted_spot,
    people.seated_outsider,
    people.hand_count,
    people.already_recorded,
    people.new_rules,
    people.newcomers_seat,
    people.unknown_owner,
)


def next_prompt(review: Review, words: Words) -> Prompt | None:
    """None means that the draft is ready to record."""
    for ask in _IN_ORDER:
        if prompt := ask(review, words):
            return photos.with_offers(prompt, review, words)
    return None
