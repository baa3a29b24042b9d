"""Which signs of further tiles are worth a question, by their own strength, their place and the scout."""

from typing import NamedTuple

from vision.geometry import Array, centres, mapped
from vision.table.circumstances import Circumstances
from vision.table.face_down import face_down_hands, rows_of_spares
from vision.table.lookout import Lookout
from vision.table.spacing import Spacing
from vision.table.vacancies import Seats
from vision.tiles.classify import outlines_of
from vision.tiles.findings import Findings
from vision.tiles.plane import Plane
from vision.tiles.unread import Unread

# In log odds: the most that its place adds to a sign of unread tiles, or takes from it.
_VACANCY_WEIGHT = 2
# The scout can overlook a faint hand. So it has no say against a sign this plain, or against exact groups.
_PLAIN_SIGN = 3


class Signs(NamedTuple):
    """Points of the photo."""

    unread: list[Array]
    face_down: list[Array]


def signs_in(findings: Findings, plane: Plane, spacing: Spacing, seats: Seats | None) -> Signs:
    """`seats` are those of a round that is faultless but for these signs."""
    tiles = outlines_of(findings.tiles)
    face_down = face_down_hands(findings.backs, tiles, plane, spacing, seats)
    if seats is None:
        points = [sign.point for sign in findings.unread if sign.evidence > 0]
        return Signs(points, [hand.point for hand in face_down])

    lookout = Lookout.beyond(centres(tiles), findings)
    around = lookout.around if lookout else Circumstances.beyond(centres(tiles), findings, plane)
    unread = [_weighed(sign, around) for sign in findings.unread]
    unread = [sign for sign in unread if _with_its_place(sign, plane, seats) > 0]
    if lookout is None:
        return Signs([sign.point for sign in unread], [hand.point for hand in face_down])

    unread = [one for one in unread if one.evidence > _PLAIN_SIGN or not lookout.rules_out_a_tile(one.point)]
    face_down = [one for one in face_down if one.exact or not lookout.rules_out_backs(one.point)]
    if unread or face_down:
        return Signs([sign.point for sign in unread], [hand.point for hand in face_down])
    backs = findings.backs.outlines
    return _seen_only_by(lookout, seats, rows_of_spares(backs, plane, spacing), centres(backs))


def _seen_only_by(lookout: Lookout, seats: Seats, spares: Array, backs: Array) -> Signs:
    if (hand := lookout.further_hand(seats, spares, backs)) is not None:
        middle = hand.points.mean(axis=0).clip(0, lookout.around.size)
        return Signs([], [middle]) if hand.face_down.mean() > 0.5 else Signs([middle], [])
    end = lookout.end_at_a_vacant_seat(seats)
    return Signs([] if end is None else [end.clip(0, lookout.around.size)], [])


def _weighed(sign: Unread, around: Circumstances) -> Unread:
    [weight] = around.weights_at(sign.point[None])
    return Unread(sign.point, sign.evidence + weight)


def _with_its_place(sign: Unread, plane: Plane, seats: Seats) -> float:
    return sign.evidence + _VACANCY_WEIGHT * seats.vacancy(mapped(sign.point, plane.overhead))
