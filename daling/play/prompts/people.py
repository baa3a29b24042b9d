"""Questions about who is playing, whose a hand is, and a round's game and house rules."""

from dataclasses import replace

from daling.language import Words
from daling.play import edits, lineup
from daling.play.prompts.prompt import Answer, Matter, Offer, Prompt, groups_of, photo_of
from daling.play.review import Review
from daling.play.seating import Unknown
from daling.score.names import names_in
from daling.sheet import Hand
from scorer import HouseRules
from scorer.rounds import FEWEST_PLAYERS, MOST_PLAYERS, is_hand_count

_REGULARS_OFFERED = 4  # any other is found by typing their name


def other_game(review: Review, words: Words) -> Prompt | None:
    current = review.current_game.id
    if review.is_past or current in (review.game.id, review.sheet.kept_from):
        return None
    answers = [
        Answer(lineup.MoveToGame(current), words("answer.current_game")),
        Answer(lineup.KeepInGame(current), words("answer.earlier_game")),
    ]
    return Prompt(Matter.OTHER_GAME, words("ask.other_game"), answers)


def seated_outsider(review: Review, words: Words) -> Prompt | None:
    """A camera saw a hand at the seat of someone who has left since. It must not pass to their successor."""
    for hand in review.sheet.hands:
        if hand.owner is not None and hand.owner in review.outsiders:
            name, whose = names_in(review.game, words)[hand.owner], whose_hand(review, hand, words)
            return replace(
                whose,
                matter=Matter.LINEUP,
                text=words("ask.seated_outsider", name=name),
                answers=[Answer(lineup.ConfirmSeated(hand.id), name), *whose.answers],
                others=[one for one in whose.others if one.edit != lineup.Give(hand.id, hand.owner)],
            )
    return None


def hand_count(review: Review, words: Words) -> Prompt | None:
    found = len(review.sheet.hands)
    expected = len(review.lineup) if review.game.members else None
    if is_hand_count(found, expected):
        return None
    next_photo = Offer(words("draft.next_photo"))
    if found < FEWEST_PLAYERS:
        by_tapping = [Answer(edits.AddHand(), words("draft.add_hand"))]
        return Prompt(Matter.HAND_COUNT, words("ask.next_hand"), by_tapping, first_offer=next_photo)
    removals = [
        Answer(edits.RemoveHand(hand.id), words("draft.remove_hand"), groups_of(hand))
        for hand in review.sheet.hands
    ]
    if expected is None or found > MOST_PLAYERS:
        return Prompt(Matter.HAND_COUNT, words("ask.too_many_hands", most=MOST_PLAYERS), removals)
    photo = review.sheet.photos[0] if len(review.sheet.photos) == 1 else None
    if found > expected:
        return Prompt(
            Matter.HAND_COUNT,
            words("ask.who_joined", found=found, expected=expected),
            _joinings(review, words),
            others=removals,
            others_label=words("answer.extra_hand"),
            photo=photo,
        )
    room = found < MOST_PLAYERS
    took_a_seat = found == len(review.expected)  # so the likeliest answer is who left it
    return Prompt(
        Matter.HAND_COUNT,
        words("doubt.hand-count", found=found, expected=expected),
        _absences(review, words),
        objections=[Answer(edits.AddHand(), words("draft.add_hand"))] if room else [],
        first_offer=next_photo if room and not took_a_seat else None,
        photo=photo,
    )


def already_photographed(review: Review, words: Words) -> Prompt | None:
    """Nobody should mend a photo of the last round. Tiles that are being tapped in are left to finish."""
    sheet = review.sheet
    return already_recorded(review, words) if sheet.photos and sheet.hands else None


def already_recorded(review: Review, words: Words) -> Prompt | None:
    twin = review.twin
    if not twin:
        return None
    if twin.voided:  # The answer must not hold once another screen has restored that round.
        subject, question, label = f"voided-{twin.id}", "ask.voided", "answer.record_anew"
    elif review.is_recorded:
        subject, question, label = twin.id, "doubt.recorded", "draft.again"
    else:
        subject, question, label = twin.id, "doubt.nearly_recorded", "draft.again"
    if review.sheet.differs_from in (subject, twin.id):
        return None
    answers = [Answer(edits.NewRound(subject), words(label))]
    return Prompt(Matter.RECORDED, words(question, number=twin.number), answers)


def new_rules(review: Review, words: Words) -> Prompt | None:
    """They may have been changed for this very round, or for the next."""
    old, new = review.draft.rules, review.game.rules
    if review.is_past or new in (old, review.draft.declined_rules):
        return None

    def spelt(rules: HouseRules) -> str:
        text = words("result.house_rules", stakes=", ".join(map(str, rules.stakes)), fee=rules.fee)
        if old.absolute_tie == new.absolute_tie:
            return text
        return words("answer.with_tie", rules=text, tie=words(f"players.tie_{rules.absolute_tie}"))

    answers = [
        Answer(lineup.TakeNewRules(), words("answer.new_rules", rules=spelt(new))),
        Answer(lineup.KeepRules(), words("answer.old_rules", rules=spelt(old))),
    ]
    return Prompt(Matter.HOUSE_RULES, words("ask.new_rules"), answers)


def newcomers_seat(review: Review, words: Words) -> Prompt | None:
    player = review.newcomer_to_seat
    if player is None:
        return None
    answers = [Answer(lineup.Give(hand.id, player), "", groups_of(hand)) for hand in review.sheet.hands]
    question = words("ask.seat", name=names_in(review.game, words)[player])
    return Prompt(Matter.SEAT, question, answers, photo=photo_of(review.sheet, review.sheet.pieces))


def unknown_owner(review: Review, words: Words) -> Prompt | None:
    hand = review.hand_to_ask_about
    if not hand:
        return None
    prompt = whose_hand(review, hand, words)
    if review.proposes_seats:
        as_shown = Answer(lineup.AcceptSeats(), words("answer.seats_as_shown"))
        prompt = replace(prompt, answers=[*prompt.answers, as_shown])
    note = "" if review.unknown is Unknown.TAKERS else words(f"ask.unknown_{review.unknown.value}")
    return replace(prompt, note=note)


def whose_hand(review: Review, hand: Hand, words: Words) -> Prompt:
    names = names_in(review.game, words)
    others = [Answer(lineup.Give(hand.id, player), names[player]) for player in review.outsiders]
    others += [Answer(lineup.AddRegular(name, hand.id), name) for name in review.regulars[:_REGULARS_OFFERED]]
    return Prompt(
        Matter.OWNER,
        words("draft.whose"),
        # Always in one order, so that no name moves from under a finger between one hand and the next.
        [Answer(lineup.Give(hand.id, player), names[player]) for player in review.lineup],
        others=[*others, Answer(lineup.AddNewcomer(hand=hand.id), words("app.new_player"))],
        others_label=words("answer.someone_else"),
        groups=groups_of(hand),
        pieces=hand.pieces,
        photo=review.sheet.find_photo(hand.lay.photo) if hand.lay else photo_of(review.sheet, hand.pieces),
        point=hand.lay.point if hand.lay else None,
    )


def who_is_playing(review: Review, words: Words) -> Prompt:
    """For a change that no count of hands can show: one player in the place of another."""
    return Prompt(Matter.LINEUP, words("ask.lineup"), _absences(review, words) + _joinings(review, words))


def _joinings(review: Review, words: Words) -> list[Answer]:
    names = names_in(review.game, words)
    known = [Answer(lineup.Join(one), words("answer.joins", name=names[one])) for one in review.outsiders]
    for name in review.regulars[:_REGULARS_OFFERED]:
        known.append(Answer(lineup.AddRegular(name), words("answer.joins", name=name)))
    return [*known, Answer(lineup.AddNewcomer(), words("app.new_player"))]


def _absences(review: Review, words: Words) -> list[Answer]:
    names, answers = names_in(review.game, words), []
    for player in review.lineup:
        answers.append(Answer(lineup.SitOut(player), words("answer.sits_out", name=names[player])))
        if not review.is_past:
            answers.append(Answer(lineup.SitOut(player, left=True), words("answer.left", name=names[player])))
    return answers
