"""Questions about tiles and groups."""

from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import replace

from daling.language import Words
from daling.play import close_ups, edits
from daling.play.prompts.prompt import Answer, Matter, Offer, Prompt, groups_of, photo_of
from daling.play.review import Review
from daling.play.splits import Split, likeliest_splits, widths_apart
from daling.sheet import Hand, Piece, Place, Sheet, Slot, faces
from scorer import Tile
from scorer.rounds import HAND_SIZE, MOST_PLAYERS, TABLE_SIZE, extra_copies, is_hand, repeated_hands
from scorer.tiles import FACES

_SPLITS_OFFERED = 4
_FACES_AT_ONCE = 6  # A phone has room for no more.
_FEW_FACES_LEFT = 2  # Five players use the whole set, so a tile is likely to be what the others leave.
_ONLY_A_HINT = ("faint-tiles", "face-down-hand")


def repeated_hand(review: Review, words: Words) -> Prompt | None:
    hands = review.sheet.hands
    suspects = [hands[seat] for seat in repeated_hands([faces(hand.pieces) for hand in hands])]
    suspects += [hand for hand in hands if any(_could_be_part_of(hand, other) for other in hands)]
    hand = next((hand for hand in suspects if not hand.distinct), None)
    if not hand:
        return None
    answers = [
        Answer(edits.RemoveHand(hand.id), words("answer.count_once")),
        Answer(edits.KeepHand(hand.id), words("answer.two_players")),
    ]
    prompt = Prompt(Matter.REPEATED_HAND, words("doubt.repeated-hand"), answers, groups=groups_of(hand))
    return _about(review.sheet, hand.pieces, prompt)


def _could_be_part_of(part: Hand, whole: Hand) -> bool:
    """Where photos overlap, the frame of one may cut a hand that another shows whole."""
    photos = {piece.photo for piece in part.pieces}
    elsewhere = photos and None not in photos and photos.isdisjoint(piece.photo for piece in whole.pieces)
    fewer = Counter(faces(part.pieces)) < Counter(faces(whole.pieces))
    return bool(elsewhere) and fewer and len(whole.pieces) == HAND_SIZE


def doubted_face(review: Review, words: Words) -> Prompt | None:
    """Those that are only hard to read come last, and together, since most of them are right."""
    doubted = [piece for piece in review.sheet.pieces if piece.doubt]
    if not doubted:
        return None
    first = min(doubted, key=lambda piece: piece.is_hard_to_read)
    together = [piece for piece in doubted if piece.photo == first.photo][:_FACES_AT_ONCE]
    if not first.is_hard_to_read or len(together) == 1:
        return which_tile(review, first, words)
    all_right = Answer(edits.ConfirmFaces(tuple(piece.id for piece in together)), words("answer.all_right"))
    wrong = [
        Answer(edits.DoubtTile(piece.id), words("answer.misread", number=number))
        for number, piece in enumerate(together, 1)
    ]
    return _about(review.sheet, together, Prompt(Matter.FACES, words("ask.faces"), [all_right, *wrong]))


def which_tile(review: Review, piece: Piece, words: Words) -> Prompt:
    sheet = review.sheet
    rest = [other for other in sheet.pieces if other is not piece]

    def set_face(tile: Tile) -> edits.SheetEdit:
        return edits.SetFace(piece.id, tile)

    objections = [Answer(edits.RemoveTile(piece.id), words("answer.not_in_play"))]
    if piece not in sheet.loose:
        objections.insert(0, Answer(edits.LoosenTile(piece.id), words("answer.elsewhere")))
    every_face = dict(zip(FACES, _faces(FACES, rest, set_face), strict=True))
    left = [tile for tile, answer in every_face.items() if not answer.used_up]
    likeliest = [piece.tile, *piece.likeliest, *(left if len(left) <= _FEW_FACES_LEFT else [])]
    answers = [every_face[tile] for tile in dict.fromkeys(likeliest)]
    prompt = Prompt(
        Matter.FACE,
        words(f"doubt.{piece.doubt or edits.POINTED_AT}"),
        answers,
        note=words("ask.pale") if any(answer.used_up for answer in answers) else "",
        others=list(every_face.values()),
        others_label=words("draft.other"),
        objections=objections,
    )
    return _about(sheet, [piece], prompt)


def loose_tile(review: Review, words: Words) -> Prompt | None:
    sheet = review.sheet
    if not sheet.loose:
        return None
    piece = sheet.loose[0]
    holders = [
        (Answer(edits.PutInHand(piece.id, hand.id), "", groups_of(hand)), hand) for hand in sheet.hands
    ]
    holders.sort(key=lambda one: (len(one[1].pieces) >= HAND_SIZE, widths_apart(piece, one[1].pieces)))
    answers = [answer for answer, hand in holders if hand.pieces]
    table = Answer(edits.MoveTile(piece.id, Place.TABLE), words("app.table"), (faces(sheet.table),))
    answers.insert(0 if len(sheet.table) < TABLE_SIZE else len(answers), table)
    answers.append(Answer(edits.PutInHand(piece.id), words("answer.unlisted_hand")))
    objections = [Answer(edits.RemoveTile(piece.id), words("answer.not_in_play"))]
    if len(sheet.loose) > 1:
        objections.append(Answer(edits.RemoveLoose(), words("answer.none_in_play"), (faces(sheet.loose),)))
    prompt = Prompt(
        Matter.LOOSE_TILE,
        words("ask.loose"),
        answers,
        suspects=_suspects([piece]),
        objections=objections,
        groups=((piece.tile,),),
    )
    return _about(sheet, [piece], prompt)


def crowded(review: Review, words: Words) -> Prompt | None:
    sheet = review.sheet

    def which_is_spare(pieces: list[Piece], question: str, objections: list[Answer]) -> Prompt:
        answers = [Answer(edits.LoosenTile(piece.id), "", ((piece.tile,),)) for piece in pieces]
        return _about(sheet, pieces, Prompt(Matter.CROWDED, words(question), answers, objections=objections))

    if len(sheet.table) > TABLE_SIZE:
        return which_is_spare(sheet.table, "ask.crowded_table", [])
    for hand in sheet.hands:
        if len(hand.pieces) > HAND_SIZE:
            return which_is_spare(hand.pieces, "ask.crowded_hand", _not_a_hand(hand, words))
    return None


def missing_tile(review: Review, words: Words) -> Prompt | None:
    slot = edits.next_gap(review.sheet)
    if not slot:
        return None
    prompt = which_is_missing(review, slot, words)
    if prompt.photo:
        return prompt
    # No photo shows these tiles, so they are being tapped in, one after another.
    return replace(prompt, matter=Matter.ENTRY, answers=_faces(FACES, review.sheet.pieces, edits.EnterTile))


def which_is_missing(review: Review, slot: Slot, words: Words) -> Prompt:
    sheet = review.sheet
    hand = sheet.hand_at(slot)
    pieces = hand.pieces if hand else sheet.table
    if not hand:
        text = words("ask.missing_from_table" if sheet.table_unsure else "ask.enter_table")
    elif hand.unsure:
        text = words("ask.missing_from_hand", count=max(HAND_SIZE - len(pieces), 1))
    else:
        group = words(f"group.{sheet.slots()[slot]}")
        text = words("ask.enter_group", number=sheet.hands.index(hand) + 1, group=group)
    prompt = Prompt(
        Matter.MISSING_TILE,
        text,
        _faces(FACES, sheet.pieces, lambda tile: edits.AddTile(slot, tile)),
        suspects=_suspects(pieces),
        objections=_not_a_hand(hand, words) if hand else [],
        groups=groups_of(hand) if hand else (faces(pieces),),
        slot=slot,
    )
    return _about(sheet, pieces, prompt)


def unsure_split(review: Review, words: Words) -> Prompt | None:
    hand = next((hand for hand in review.sheet.hands if hand.unsure or not is_hand(hand.groups)), None)
    if not hand:
        return None
    splits = likeliest_splits(hand)
    answers = [_split_answer(hand, split) for split in splits]
    prompt = Prompt(
        Matter.SPLIT,
        words("ask.split"),
        answers[:_SPLITS_OFFERED],
        others=answers,
        others_label=words("answer.another_way"),
        suspects=_suspects(hand.pieces),
        objections=_not_a_hand(hand, words),
        proposal=splits[0],
    )
    return _about(review.sheet, hand.pieces, prompt)


def no_table(review: Review, words: Words) -> Prompt | None:
    sheet = review.sheet
    if sheet.table:
        return None
    return Prompt(
        Matter.NO_TABLE,
        words("doubt.no-table"),
        others=_faces(FACES, sheet.pieces, lambda tile: edits.AddTile(Place.TABLE, tile)),
        others_label=words("play.by_tapping"),
        first_offer=Offer(words("draft.next_photo")),
    )


def unsure_table(review: Review, words: Words) -> Prompt | None:
    sheet = review.sheet
    if not sheet.table_unsure:
        return None
    pairs = [slot for slot, size in sheet.slots().items() if size == TABLE_SIZE]
    pairs.sort(key=lambda slot: (slot is not Place.TABLE, widths_apart(sheet.table[0], sheet.at(slot))))
    answers = [Answer(edits.ChooseTable(slot), "", (faces(sheet.at(slot)),)) for slot in pairs]
    prompt = Prompt(Matter.TABLE_PAIR, words("ask.table"), answers, suspects=_suspects(sheet.table))
    return _about(sheet, sheet.table, prompt)


def too_many_copies(review: Review, words: Words) -> Prompt | None:
    sheet = review.sheet
    extras = extra_copies(faces(sheet.pieces))
    if not extras:
        return None
    tile = sheet.pieces[extras[0]].tile
    copies = [piece for piece in sheet.pieces if piece.tile == tile]
    answers = []
    for piece in copies:
        hand = next((hand for hand in sheet.hands if piece in hand.pieces), None)
        label = words("app.hand", number=sheet.hands.index(hand) + 1) if hand else words("app.table")
        answers.append(
            Answer(edits.DoubtTile(piece.id), label, groups_of(hand) if hand else (faces(sheet.table),))
        )
    return Prompt(Matter.COPIES, words("ask.copies", tile=tile), answers, groups=((tile,),))


def doubted_spot(review: Review, words: Words) -> Prompt | None:
    sheet = review.sheet
    has_everyone = bool(review.game.members) and len(sheet.hands) >= len(review.lineup)
    # As in a photo that needed no mending, only a tile that is plainly face up can then suggest another hand.
    spot = next((one for one in sheet.spots if not (has_everyone and one.code in _ONLY_A_HINT)), None)
    if not spot:
        return None
    checked = Answer(edits.Checked(spot.id), words("answer.nothing_left_out"))
    photo = sheet.find_photo(spot.photo)
    prompt = Prompt(Matter.SPOT, words(f"doubt.{spot.code}"), [checked], photo=photo, point=spot.point)
    if len(sheet.hands) >= MOST_PLAYERS:
        return prompt
    by_tapping = Answer(edits.AddHand(spot.id), words("draft.add_hand"))
    if has_everyone:  # Only a newcomer's could be there.
        return replace(prompt, objections=[by_tapping])
    close_up = Offer(words("draft.close_up"), close_ups.name_of(spot))
    return replace(prompt, answers=[checked, by_tapping], first_offer=close_up)


def _about(sheet: Sheet, pieces: list[Piece], prompt: Prompt) -> Prompt:
    return replace(prompt, pieces=pieces, photo=photo_of(sheet, pieces))


def _faces(tiles: Iterable[Tile], laid: list[Piece], edit: Callable[[Tile], edits.SheetEdit]) -> list[Answer]:
    return [Answer(edit(tile), "", ((tile,),), faces(laid).count(tile) >= tile.copies) for tile in tiles]


def _suspects(pieces: list[Piece]) -> list[Answer]:
    return [Answer(edits.DoubtTile(piece.id), "", ((piece.tile,),)) for piece in pieces]


def _not_a_hand(hand: Hand, words: Words) -> list[Answer]:
    objections = [Answer(edits.RemoveHand(hand.id), words("draft.remove_hand"))]
    if any(piece.photo for piece in hand.pieces):
        objections.append(Answer(edits.BreakUpHand(hand.id), words("answer.break_up")))
    return objections


def _split_answer(hand: Hand, split: Split) -> Answer:
    [single], pair, _ = split
    edit = edits.ChooseSplit(hand.id, single.id, tuple(piece.id for piece in pair))
    return Answer(edit, "", tuple(faces(group) for group in split))
