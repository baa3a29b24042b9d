"""From frames to rounds, on rendered films and with the shipped models."""

from itertools import chain

import cv2
import numpy as np
import pytest

from scorer import parse_round
from scorer.deals import Deal
from tests.examples import dealt, tiles_of
from vision.internal import Call, Photo, Watcher, load_networks
from vision.training.render.films import Film, Setting

SMALL = Setting(players=2, size=(800, 600))


class Audience:
    def __init__(self, film):
        self.film, self.sights = film, []
        self.watcher = Watcher(load_networks(threads=1), range(film.setting.players), True)

    def watch(self, *scenes):
        """The looks at which something was announced in these scenes."""
        before = len(self.sights)
        for time, pixels in chain(*scenes):
            if self.watcher.glance(time, pixels):
                self.sights.append(self.watcher.look(Photo(pixels)))
        self.looks = len(self.sights) - before
        return [sight for sight in self.sights[before:] if sight.call]

    def seats_in(self, sight, due):
        """Who is said to sit at each of the film's seats. The tiles must be those that were dealt."""
        table, hands = tiles_of(sight.reading.to_round())
        true_table, true_hands = tiles_of(due.round)
        assert (table, sorted(hands)) == (true_table, sorted(true_hands))
        return [sight.owners[hands.index(hand)] for hand in true_hands]

    def settles_a_round(self, **manner):
        [sight] = self.watch(self.film.round(**manner), self.film.wait(2))
        assert sight.call is Call.SETTLED
        assert 0 <= sight.time - self.film.due[-1].ready < 2
        return self.seats_in(sight, self.film.due[-1])


def calls(sights):
    return [sight.call for sight in sights]


def test_a_deal_is_announced_once_whatever_passes_over_it_and_a_still_table_is_left_alone():
    film = Film(1, SMALL)
    audience = Audience(film)
    seats = audience.settles_a_round()
    assert audience.watch(film.rest_an_arm(0, 0), film.wait(1)) == []
    assert audience.looks == 0
    film.light = 0.6
    assert audience.watch(film.wait(4)) == []
    assert audience.looks <= 1
    assert audience.watch(film.rest_an_arm(1, 1), film.block_the_lens(1), film.wait(1)) == []
    film.nudge((0.04, -0.02))
    assert audience.settles_a_round() == seats


def test_a_round_waits_for_the_last_group_of_the_last_hand():
    film = Film(2, Setting(size=(960, 720)))
    audience, played = Audience(film), dealt(2)
    assert audience.watch(film.deal(played), film.wait(0.6)) == []
    assert sorted(audience.sights[-1].pair) == sorted(played.table)
    assert audience.watch(film.turn_up(0), film.turn_up(1), film.wait(6)) == []
    assert audience.watch(film.turn_up(2, (3, 2)), film.wait(7)) == []
    assert calls(audience.watch(film.turn_up(2, (1,)), film.wait(2))) == [Call.SETTLED]


def test_a_doubt_is_raised_only_when_it_lasts_and_clears_by_itself():
    film = Film(3, SMALL)
    audience = Audience(film)
    covered = film.deal(dealt(3, 2)), film.cover_a_tile(0), film.turn_up(0), film.turn_up(1)
    assert audience.watch(*covered, film.wait(2)) == []
    assert calls(audience.watch(film.wait(5), film.rest_an_arm(1, 0), film.wait(1))) == [Call.IN_DOUBT]
    assert audience.sights[-1].in_doubt
    assert calls(audience.watch(film.cover_a_tile(0, covered=False), film.wait(2))) == [Call.SETTLED]
    assert not audience.sights[-1].in_doubt


def test_a_hand_held_camera_keeps_its_seats_and_one_that_is_moved_asks_for_them():
    film = Film(4, Setting(players=2, size=(800, 600), shake=0.02))
    audience = Audience(film)
    assert audience.settles_a_round() == audience.settles_a_round()
    film.move_round_the_table(seats=1)
    [sight] = audience.watch(film.round(), film.wait(2))
    assert (sight.call, sight.owners) == (Call.UNSEATED, [None, None])
    for seat in (0, 1):
        audience.watcher.place_seat(seat, film.seat_in_frame(seat) / 800)
    [sight] = audience.watch(film.wait(1))
    assert audience.seats_in(sight, film.due[-1]) == [0, 1]


def test_seats_may_be_named_before_the_first_frame():
    film = Film(1, SMALL)
    audience = Audience(film)
    for seat in (0, 1):
        audience.watcher.place_seat(1 - seat, film.seat_in_frame(seat) / 800)
    assert audience.settles_a_round() == [1, 0]


def test_a_hand_that_comes_after_the_result_is_reported():
    film = Film(2, Setting(size=(960, 720)))
    audience = Audience(film)
    audience.watcher.players = range(2)
    list(film.round(dealt(2)))
    shown = next(film.wait(1)).pixels
    x, y = film.seat_in_frame(2).astype(int).tolist()
    without_the_third = shown.copy()
    cv2.circle(without_the_third, (x, y), 150, np.median(shown, axis=(0, 1)).tolist(), -1)
    assert calls(audience.watch([(step / 5, without_the_third) for step in range(8)])) == [Call.SETTLED]
    assert calls(audience.watch([(step / 5, shown) for step in range(8, 28)])) == [Call.CHANGED]


def test_drumming_fingers_do_not_hold_up_a_round():
    film = Film(5, SMALL)
    [sight] = Audience(film).watch(film.round(), film.rest_an_arm(0, 2, reach=0.3, fidget=0.1))
    assert sight.call is Call.SETTLED


def test_a_deal_that_changes_between_two_frames_keeps_none_of_its_faces():
    film = Film(6, SMALL)
    audience = Audience(film)
    seats = audience.settles_a_round()
    list(film.round())
    [sight] = audience.watch(film.wait(2))
    assert audience.seats_in(sight, film.due[-1]) == seats


def test_a_shuffle_makes_a_new_deal_and_regrouping_does_not():
    def deal_of(played):
        table, hands = tiles_of(played)
        return Deal(tuple(table), tuple(tuple(map(tuple, hand)) for hand in hands))

    for players in (2, 5):
        deals = [deal_of(dealt(seed, players)) for seed in range(500)]
        assert not any(map(Deal.resembles, deals, deals[1:]))
    first = parse_round("table: 6:6 3:2\n4:3 / 6:5 5:1 / 1:1 6:3 3:3\n5:2 / 6:6 4:1 / 2:2 2:2 5:4")
    regrouped = parse_round("table: 6:6 3:2\n6:5 / 4:3 5:1 / 1:1 6:3 3:1\n5:3 / 6:6 2:2 / 4:1 2:2 5:4")
    assert deal_of(regrouped).resembles(deal_of(first))


@pytest.mark.parametrize("size", [(1, 1), (2, 700), (30, 30)])
def test_a_frame_of_any_size_can_be_watched(size):
    watcher, rng = Watcher(load_networks(threads=1), range(2), True), np.random.default_rng(0)
    for time, shape in enumerate([size, size, (48, 64), size]):
        pixels = rng.integers(0, 256, (*shape, 3), np.uint8)
        watcher.glance(time, pixels)
        assert watcher.look(Photo(pixels)).call is None
