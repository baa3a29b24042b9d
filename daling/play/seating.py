"""Whose each hand is, from who sits where. People move, so Record always confirms the takers."""

from cmath import phase
from collections.abc import Sequence
from enum import Enum
from itertools import product
from math import tau

from daling.ledger.rounds import Recorded
from daling.sheet import Sheet


class Unknown(Enum):
    """What must be asked before names can stand beside a sheet's hands."""

    NOTHING = "nothing"
    TURN = "turn"  # the order round the table is known, but not from which seat the photo was taken
    SEATS = "seats"  # nobody has said where these players sit
    TAKERS = "takers"  # the hands came in no order, so no seating helps


def expected_order(
    sheet: Sheet, lineup: Sequence[int], recent: Sequence[Recorded]
) -> tuple[list[int], Unknown]:
    """The likeliest order of the players, and what is left to ask. `recent` has the latest first."""
    last = list(recent[0].net) if recent else []
    if sheet.camera is None:
        return last, Unknown.TAKERS
    alike = [one for one in recent if one.sheet.camera is not None and one.sheet.clockwise == sheet.clockwise]
    own = [one for one in alike if one.sheet.camera == sheet.camera]
    # A ring of hands is the same ring from any side. Hands in lines are not.
    comparable = alike if sheet.clockwise else own
    if not comparable:
        earlier = next((one for one in recent if one.sheet.camera == sheet.camera), None)
        return (earlier and _as_they_sat(earlier, sheet)) or last, Unknown.SEATS
    if not set(lineup) <= set(comparable[0].net) & set(last):
        return list(comparable[0].net), Unknown.SEATS
    order = [player for player in comparable[0].net if player in lineup]
    if not sheet.clockwise:
        return order, Unknown.NOTHING
    # A phone stays with its holder.
    holder = next(iter(_from_the_holder(own[0])), None) if own else None
    if holder is not None and holder in order and (seats := seats_from_the_holder(sheet)):
        return turned(order, order.index(holder) - seats[0]), Unknown.NOTHING
    return order, Unknown.TURN


def ring_of(lineup: Sequence[int], recent: Sequence[Recorded]) -> list[int]:
    """The players clockwise, from any of them. Empty if the seats are not known."""
    order, unknown = expected_order(Sheet(clockwise=True, camera=""), lineup, recent)
    return [] if unknown is Unknown.SEATS else order


def seats_from_the_holder(sheet: Sheet) -> list[int]:
    """Its hands' numbers, clockwise from the photographer's. Empty unless one photo shows where each lies."""
    places = [hand.whereabouts for hand in sheet.hands if hand.whereabouts]
    photo = sheet.find_photo(places[0].photo) if places else None
    if not photo or [place.photo for place in places] != [photo.id] * len(sheet.hands):
        return []
    points = [complex(*place.point) for place in places]
    # A photo is taken from the middle of its foot. At an oblong table, a neighbour's hand may lie lower.
    foot, middle = complex(photo.width / 2, photo.height), sum(points) / len(points)
    nearest = min(points, key=lambda point: abs(point - foot))
    bearings = [(phase(point - middle) - phase(nearest - middle)) % tau for point in points]
    return sorted(range(len(points)), key=bearings.__getitem__)


def _from_the_holder(recorded: Recorded) -> list[int]:
    return [list(recorded.net)[seat] for seat in seats_from_the_holder(recorded.sheet)]


def _as_they_sat(earlier: Recorded, sheet: Sheet) -> list[int]:
    """An oblong table can pass for a ring in one photo, and for lines in the next."""
    sitting = zip(seats_from_the_holder(sheet), _from_the_holder(earlier), strict=False)
    return [player for _, player in sorted(sitting)]


def turned(order: Sequence[int], seats: int) -> list[int]:
    return [*order[seats:], *order[:seats]]


def guess_owners(
    confirmed: Sequence[int | None], lineup: Sequence[int], last_order: Sequence[int], any_turn: bool
) -> list[int | None]:
    """An owner for each hand, who is the confirmed one where there is one."""
    order = _seated(lineup, last_order)
    if len(order) != len(confirmed):
        return list(confirmed)
    # Whoever pulls up a chair comes between two others, and changes nobody's neighbours but theirs.
    added = without_a_seat(lineup, last_order)
    chairs = {seat: owner for seat, owner in enumerate(confirmed) if owner in added}
    rest = [player for player in order if player not in chairs.values()]
    orders = [turned(rest, seats) for seats in range(len(rest))] if any_turn and rest else [rest]
    for one, (seat, newcomer) in product(orders, chairs.items()):
        one.insert(seat, newcomer)
    best = max(orders, key=lambda one: sum(a == b for a, b in zip(one, confirmed, strict=True)))
    for seat, owner in enumerate(confirmed):
        if owner is not None:  # If it is not whom we expected, take it that those two have swapped.
            other = best.index(owner)
            best[seat], best[other] = best[other], best[seat]
    return list(best)


def without_a_seat(lineup: Sequence[int], last_order: Sequence[int]) -> list[int]:
    """Newcomers to a known table, for whom no seat was left empty."""
    return _seated(lineup, last_order)[len(last_order) :] if last_order else []


def _seated(lineup: Sequence[int], last_order: Sequence[int]) -> list[int]:
    """The lineup in the order of last time. A newcomer takes an empty seat if there is one."""
    newcomers = [player for player in lineup if player not in last_order]
    order = []
    for player in last_order:
        if player in lineup:
            order.append(player)
        elif newcomers:
            order.append(newcomers.pop(0))
    return order + newcomers
