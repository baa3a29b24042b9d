"""Evenings of rounds, in which photos go wrong and people move, come and go."""

import random
from collections import Counter
from dataclasses import dataclass

from daling.ledger import drafts, games, rounds
from daling.play import actions, intake
from daling.play.review import Review
from scorer import settle
from scorer.rounds import FEWEST_PLAYERS, MOST_PLAYERS
from tests.truthful.player import Player, PressRecord, Send, StuckError
from tests.truthful.scenes import SPOILED, scene_of

NAMES = ["Ann", "Bo", "Cy", "Di", "Ed", "Flo", "Gus"]
ABOUT_PEOPLE = ["swapped seats", "someone joins", "someone leaves", "someone takes a leaver's seat"]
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
            named = evening_number % 2 == 0
        kind = kinds[place]
        seating = _moved(seating, kind, chance)
        yield Plan((seed, number), kind, turns[kind], tuple(seating), not place, named)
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


def scene_for(plan):
    return scene_of(plan.seed, plan.kind, len(plan.seating), plan.turn)


class Page:
    """Does what a player taps, straight through `play`."""

    def __init__(self, ledger, recognise=intake.recognise):
        self.ledger, self.recognise = ledger, recognise

    def send(self, shots, draft="", replaces=""):
        found = self.recognise([shot.jpeg for shot in shots])
        with self.ledger.transaction(write=True) as db:
            return intake.take_in(db, found, draft, replaces).draft

    def tap(self, draft, edit):
        with self.ledger.transaction(write=True) as db:
            actions.perform(db, actions.EditDraft(draft.id, draft.revision, edit))

    def record(self, review):
        with self.ledger.transaction(write=True) as db:
            actions.perform(db, actions.Record(review.draft.id, review.draft.revision, review.game.revision))


def play(page, plan, scene):
    if plan.begins_an_evening:
        _begin_evening(page.ledger, plan.seating if plan.named else ())
    player, taps = Player(scene, plan.seating), 0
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
