"""Two phones and a camera do whatever their screens offer. Nothing breaks, and the totals stay right."""

import asyncio
import html
import json
import random
import re
from collections import Counter
from functools import cache, partial
from itertools import cycle
from types import SimpleNamespace
from urllib.parse import parse_qsl, urlencode
from uuid import uuid4

import cv2
import pytest
from starlette.applications import Starlette

from daling.phone import taps
from daling.play import actions
from daling.play.live.table import LiveTable
from daling.server.app import app_arguments
from scorer import parse_round, settle
from tests.examples import ROUND, dealt, photo_of
from tests.ledgers import damage, execute
from tests.serving import Phone, as_form
from vision.training.render.films import Film, Setting

NAMES = ["Ann", "Bo", "Bob", "ann", "Cy", "Di", "Оля 陳", "<b>", "Player 2", ""]
VIEWS = ["play", "score", "players", "more", "regulars", "standings", "set-aside", "rules"]
WIDTH = 800
SEED, FEWEST_STEPS, MOST_STEPS = 1, 150, 1500


@cache
def filmed(played):
    """A frame of a round, small and in detail, and where its two players sit."""
    film = Film(8, Setting(players=2, size=(WIDTH, 600)))
    list(film.round(played))
    pixels = next(film.wait(1)).pixels
    small, detailed = (
        cv2.imencode(".jpg", one)[1].tobytes() for one in (cv2.resize(pixels, (480, 360)), pixels)
    )
    return small, detailed, [(film.seat_in_frame(seat) / WIDTH).tolist() for seat in (0, 1)]


class App:
    """The server's own routes in this process, so that what would be a 500 is raised here."""

    def __init__(self, folder):
        self.routes = Starlette(routes=app_arguments(folder)["routes"])

    def ask(self, path, query, body=None, headers=None):
        answer = SimpleNamespace(status=None, body=b"")
        scope = {
            "type": "http",
            "method": "GET" if body is None else "POST",
            "path": path,
            "query_string": urlencode(query).encode(),
            "headers": [(name.lower().encode(), value.encode()) for name, value in (headers or {}).items()],
        }

        async def receive():
            return {
                "type": "http.request",
                "body": body.encode() if isinstance(body, str) else b"".join(body),
            }

        async def send(message):
            answer.status = message.get("status", answer.status)
            answer.body += message.get("body", b"")

        asyncio.run(self.routes(scope, receive, send))
        assert answer.status == 200, answer.body
        return answer.body


class Walker(Phone):
    def __init__(self, app, language):
        self.app, self.language, self.screen = app, language, {"location": ""}
        self.go("play")

    def send(self, route, body=None, headers=None, **query):
        query = {"at": self.screen["location"], "language": self.language, "request": uuid4().hex, **query}
        self.screen = json.loads(self.app.ask(f"/api/{route}", query, body, headers))
        assert not (self.refused or "").startswith("ledger"), self.text
        return self


class Walk:
    def __init__(self, folder, seed, monkeypatch):
        self.folder, self.chance, self.time, self.done, self.tried = (
            folder,
            random.Random(seed),
            0,
            Counter(),
            Counter(),
        )
        monkeypatch.setattr("daling.server.app.LiveTable", partial(LiveTable, clock=lambda: self.time))
        monkeypatch.setattr(
            "daling.phone.views.round.hints_for", lambda *_: []
        )  # They take a second a round.
        # Discarded drafts are listed by the second, which would steer the walk by the machine's speed.
        monkeypatch.setattr("daling.ledger.drafts.time", SimpleNamespace(time=lambda: self.time))
        self.deals, self.on_the_table = cycle([ROUND, dealt(1, 2), dealt(2, 2)]), ROUND
        self.app, self.path = App(folder), folder / "ledger.sqlite3"
        self.phones = [Walker(self.app, "en"), Walker(self.app, self.chance.choice(["uk", "zh-Hant"]))]
        self.auditor = Walker(self.app, "en")

    def query(self, sql):
        return [row[0] for row in execute(self.path, sql)]

    def offers(self, phone):
        """Each tap on the screen, with something typed into each field of its form."""
        page = phone.screen["html"]
        for tag, tap, rest in re.findall(r"<(\w+)[^>]*data-tap='([^']*)'(?=(.*?(?:</form>|$)))", page, re.S):
            yield json.loads(tap), rest if tag == "form" else ""

    def typed(self, form):
        fields = {}
        for name, attributes in re.findall(r'<input name="([^"]+)"([^>]*)>', form):
            was = html.unescape("".join(re.findall(r' value="([^"]*)"', attributes)))
            new = str(self.chance.randint(0, 9)) if "number" in attributes else self.chance.choice(NAMES)
            fields[name] = was if was and self.chance.random() < 0.6 else new
        for name, options in re.findall(r'<select name="([^"]+)"(.*?)</select>', form, re.S):
            fields[name] = self.chance.choice(re.findall(r'value="([^"]*)"', options) or [""])
        return fields

    def make(self, phone, tap, form=""):
        phone.send("tap", json.dumps(self.typed(form) | tap))
        self.tried[tap["do"]] += 1
        self.done[tap["do"]] += not phone.refused

    def tap(self, phone):
        """Of whichever kind has been tried least, more often than not."""
        if offers := list(self.offers(phone)):
            kinds = Counter(tap["do"] for tap, _ in offers)
            weights = [(1 + self.tried[tap["do"]]) ** -2 / kinds[tap["do"]] for tap, _ in offers]
            self.make(phone, *self.chance.choices(offers, weights)[0])

    def browse(self, phone):
        phone.go(self.chance.choice(VIEWS))
        self.tap(phone)

    def follow(self, phone):
        for _ in range(2):
            links = re.findall(r'href="#(view=[^"]*&amp;[^"]*)"', phone.screen["html"])
            if links:
                phone.send("screen", at=html.unescape(self.chance.choice(links)))
        self.tap(phone)

    def use_a_rare_screen(self, phone):
        view = self.chance.choice(["regulars", "regulars", "more", "score"])
        self.follow(phone.go(view))

    def start_afresh(self, phone):
        self.make(phone, phone.go("more").offered("new-game"))
        self.tap(phone)

    def play(self, phone):
        """A whole round, with the first answer to each question."""
        if self.chance.random() < 0.3:
            phone.send("photos", *as_form([photo_of()]))
        else:
            phone.enter(dealt(self.chance.randrange(99), self.chance.randint(2, 4)))
        if self.chance.random() < 0.7:
            self.finish(phone)

    def finish(self, phone):
        for _ in range(8):
            if dict(parse_qsl(phone.screen["location"])).get("view") != "draft":
                return
            asks = (
                'class="card question" id="prompt"' in phone.screen["html"]
                or 'id="whose"' in phone.screen["html"]
            )
            self.make(phone, *(next(self.offers(phone)) if asks else (phone.offered("record"),)))

    def live(self, route, body=None, **query):
        return json.loads(self.app.ask(f"/api/live/{route}", {"camera": "one", **query}, body))

    def live_tap(self, do, **fields):
        answer = self.live("tap", json.dumps({"do": do, **fields}))
        self.done[f"live {do}"] += "notice" not in answer
        return answer

    def film(self, seconds):
        small, detailed, _ = filmed(self.on_the_table)
        for _ in range(seconds * 2):
            self.time += 0.5
            self.live("frame", [small, detailed], small=len(small))

    def watch(self, phone):
        """Two players sit down before the camera, and it announces their round."""
        self.on_the_table = next(self.deals)  # A deal that stays there is announced only once.
        self.make(phone, phone.go("more").offered("new-game"))
        for name in self.chance.sample(["Ann", "Bo", "Bob", "Cy"], 2):
            self.live_tap("add-player", name=name)
        self.live_tap("countdown", seconds=self.chance.choice([0, 5]))
        self.live_tap("start")
        self.film(1)
        players = self.query("SELECT id FROM players ORDER BY id DESC LIMIT 2")
        for player, (x, y) in zip(players, filmed(self.on_the_table)[2], strict=True):
            self.live_tap("seat", player=player, x=x, y=y)
        self.film(2)
        self.use_the_live_view(phone)

    def use_the_live_view(self, _):
        shown = "".join(self.live("state")["parts"].values())
        one, other = (self.chance.choice(self.query("SELECT id FROM players") or [0]) for _ in range(2))
        offers = [json.loads(tap) for tap in re.findall(r"data-tap='([^']*)'", shown)]
        offers += [{"do": do} for do in ("start", "stop", "stop-countdown", "clear-seats", "answer")]
        offers += [
            {"do": "swap", "one": one, "other": other},
            {"do": "seat", "player": one, "x": 0.5, "y": 0.1},
        ]
        weights = [
            (1 + self.done[f"live {tap['do']}"]) ** -2 * (9 if tap["do"] == "record" else 1) for tap in offers
        ]
        self.live_tap(**self.chance.choices(offers, weights)[0])
        self.film(self.chance.choice([0, 0, 1, 6]))

    def spoil_a_round(self, phone):
        if rounds := self.query("SELECT rowid FROM rounds ORDER BY rowid"):
            column = self.chance.choice(["sheet", "net"])
            damage(self.folder, f"UPDATE rounds SET {column} = '' WHERE rowid = {self.chance.choice(rounds)}")
            self.tap(phone.go("set-aside"))
            self.finish(phone)

    def step(self):
        moves = {
            self.tap: 25,
            self.browse: 25,
            self.follow: 12,
            self.use_a_rare_screen: 12,
            self.play: 8,
            self.finish: 4,
            self.use_the_live_view: 8,
            self.start_afresh: 2,
            self.watch: 2,
            self.spoil_a_round: 1.5,
        }
        [move] = self.chance.choices(list(moves), list(moves.values()))
        move(self.chance.choice(self.phones))
        self.live("state")
        self.live("countdown")

    def audit(self):
        """Each round is settled anew from its exported tiles."""
        all_time = Counter()
        for game in self.query("SELECT DISTINCT game FROM rounds"):
            named, sums = self.query(f"SELECT name FROM players WHERE game = {game}"), Counter()
            for line in self.app.ask(f"/api/export/{game}.jsonl", {}).decode().splitlines():
                played = parse_round(line)
                for player, chips in zip(played.players, settle(played).net, strict=True):
                    sums[player.name] += chips
                    sums["the house"] -= chips
                    all_time[player.name] += chips * (player.name in named)
            assert Counter(self.auditor.go("score", id=game).chips()) == sums
        rows = re.findall(r"<bdi>(.*?)</bdi> <b>(.*?)</b>", self.auditor.go("standings").screen["html"])
        assert (
            Counter({html.unescape(name): int(chips.replace("−", "-")) for name, chips in rows}) == all_time
        )


@pytest.mark.long
def test_no_walk_meets_a_fault_or_a_wrong_total(tmp_path, monkeypatch):
    """It goes on until every action has been done."""
    undone = {do for do, kind in taps._KINDS.items() if issubclass(kind, actions.Action)} - {"edit-draft"}
    undone |= {f"live {do}" for do in ("start", "stop", "seat", "swap", "clear-seats", "countdown", "record")}
    walk, audited = Walk(tmp_path, SEED, monkeypatch), None
    for step in range(MOST_STEPS):
        walk.step()
        stored = [execute(walk.path, f"SELECT * FROM {table}") for table in ("rounds", "players")]
        if stored != audited:
            walk.audit()
        audited, undone = stored, undone - (+walk.done).keys()
        if step >= FEWEST_STEPS and not undone:
            break
    assert not undone
