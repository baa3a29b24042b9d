"""Evenings of rounds, in which photos go wrong and people move, come and go."""

import random
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial

from daling.ledger import drafts, games, rounds
from daling.play import actions, intake
from daling.play.review import Review
from daling.refusal import RefusalError
from scorer import settle
from scorer.rounds import FEWEST_PLAYERS, MOST_PLAYERS, is_hand_count
from tests.truthful import scenes
from tests.truthful.player import Player, PressRecord, Send, StuckError
from tests.truthful.scenes import SPOILED

NAMES = ["Ann", "Bo", "Cy", "Di", "Ed", "Flo", "Gus"]
ABOUT_PEOPLE = [
    "another phone",
    "swapped seats",
    "someone joins",
    "someone leaves",
    "someone takes a leaver's seat",
]
KINDS = ["clean", *SPOILED, "photo by photo", "mirrored photo", *ABOUT_PEOPLE]
# An evening has each kind once, and more of the usual round and of the mend with the most cases.
EVENING = KINDS + ["clean"] * 3 + ["hidden tile"] * 7
MOST_MOVES = 80


@dataclass(frozen=True)
class Plan:
    seed: tuple[int, int]
    kind: str
    turn: int  # how many rounds of this kind came before
    seating: tuple[str, ...]
    begins_an_evening: bool
    named: bool  # whether the evening's players are named before its first round, or after
    evening: int = 0
    photographer: str = ""  # who takes the photos, with their own phone, from their own seat


@dataclass(frozen=True)
class Result:
    plan: Plan
    taps: int  # after the first photo, with Record
    right: bool
    trouble: str


def plans(seed, count, evening=EVENING):
    chance, turns = random.Random(seed), Counter()
    for number in range(count):
        evening_number, place = divmod(number, len(evening))
        if not place:
            kinds = chance.sample(evening, len(evening))
            while kinds[0] in ABOUT_PEOPLE:  # nobody can move before they have sat down
                chance.shuffle(kinds)
            # Three or four, so that there is room for one to join and one to leave, in either order.
            seating = chance.sample(NAMES, chance.randint(FEWEST_PLAYERS + 1, MOST_PLAYERS - 1))
            named, host = evening_number % 2 == 0, seating[0]
        kind = kinds[place]
        seating = _moved(seating, kind, chance)
        host = host if host in seating else chance.choice(seating)
        by = chance.choice([name for name in seating if name != host]) if kind == "another phone" else host
        yield Plan((seed, number), kind, turns[kind], tuple(seating), not place, named, evening_number, by)
        turns[kind] += 1


def _moved(seating, kind, chance):
    seating = list(seating)
    one, other = chance.sample(range(len(seating)), 2)
    arrival = chance.choice([name for name in NAMES if name not in seating])
    if kind == "swapped seats":
        seating[one], seating[other] = seating[other], seating[one]
    elif kind == "someone joins":
        seating.insert(one, arrival)
    elif kind == "someone leaves":
        del seating[one]
    elif kind == "someone takes a leaver's seat":
        seating[one] = arrival
    return seating


def scene_for(plan, kept=lambda take, *details: take(*details)):
    """`kept` may remember what each of the renderer's calls gave."""
    close_up, retake = partial(kept, scenes.close_up, plan), partial(kept, scenes.retake, plan)
    return replace(kept(scenes.first_photos, plan), close_up=close_up, retake=retake)


class Page:
    """Does what a player taps, straight through `play`."""

    def __init__(self, ledger, recognise=intake.recognise):
        self.ledger, self.recognise, self.camera = ledger, recognise, ""

    def send(self, shots, draft="", replaces=""):
        with self.ledger.transaction() as db:
            playing = len(games.load_game(db).playing)
        found = self.recognise(
            [shot.jpeg for shot in shots], players=playing if is_hand_count(playing) else None
        )
        with self.ledger.transaction(write=True) as db:
            return intake.take_in(db, found, draft, replaces, self.camera).draft

    def tap(self, draft, edit):
        with self.ledger.transaction(write=True) as db:
            actions.perform(db, actions.EditDraft(draft.id, draft.revision, edit))

    def record(self, review):
        with self.ledger.transaction(write=True) as db:
            actions.perform(db, actions.Record(review.draft.id, review.draft.revision, review.game.revision))


def play(page, plan, scene):
    if plan.begins_an_evening:
        # Half of the hosts type the names clockwise from their own, and half by the alphabet.
        typed = sorted(plan.seating) if plan.evening % 4 else plan.seating
        _begin_evening(page.ledger, typed if plan.named else ())
    player, taps = Player(scene, plan.seating), 0
    # A mirrored photo comes from the front camera of some other device.
    page.camera = "mirror" if plan.kind == "mirrored photo" else plan.photographer
    draft = page.send(player.first_shots)
    try:
        for _ in range(MOST_MOVES):
            with page.ledger.transaction() as db:
                review = Review.of(db, drafts.load_draft(db, draft))
            move = player.next_move(review)
            taps += move.taps
            if isinstance(move, PressRecord):
                page.record(review)
                return _judged(page.ledger, plan, scene, player, taps)
            if isinstance(move, Send):
                with suppress(RefusalError):  # A close-up in which no hand was read changes nothing.
                    page.send(move.shots, draft, move.replaces)
            else:
                page.tap(review.draft, move.edit)
        raise StuckError("The questions never end.")
    except StuckError as stuck:
        return Result(plan, taps, False, f"not recorded: {stuck}")


def _begin_evening(ledger, names):
    with ledger.transaction(write=True) as db:
        actions.perform(db, actions.NewGame(games.load_game(db).id))
        for name in names:
            game = games.load_game(db)
            actions.perform(db, actions.AddPlayer(game.id, game.revision, name))


def _judged(ledger, plan, scene, player, taps):
    with ledger.transaction(write=True) as db:
        recorded, game = rounds.load_round(db, player.review.draft.id), games.load_game(db)
        if player.review.anonymous:  # "Who is who?"
            seats = {hand.owner: player.seat_of(hand) for hand in recorded.sheet.hands}
            typed = {owner: plan.seating[seat] for owner, seat in seats.items() if seat is not None}
            actions.perform(db, actions.Rename(game.id, game.revision, typed))
        names = {member.id: member.name for member in games.load_game(db).members}
    paid = {names[owner]: chips for owner, chips in recorded.net.items()}
    due = dict(zip(plan.seating, settle(scene.round).net, strict=True))
    if paid != due:
        return Result(plan, taps, False, f"wrong chips: {paid} for {due}")
    misread = [str(piece.tile) for piece in player.sheet.pieces if player.is_wrong(piece)]
    return Result(plan, taps, True, f"right chips, but wrong tiles: {misread}" if misread else "")
