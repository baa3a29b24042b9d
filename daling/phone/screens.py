"""Draws a screen: its template in templates/, filled from views.py."""

from pathlib import Path
from typing import Any
from urllib.parse import parse_qsl

from daling import explain
from daling.language import LANGUAGES, Words
from daling.ledger import requests
from daling.ledger.file import Ledger
from daling.phone import views
from daling.phone.addresses import place
from daling.phone.taps import tap_for
from daling.play.prompts import Matter
from daling.refusal import RefusalError
from daling.score import debts, standings, transfers
from daling.score.names import LONGEST_NAME
from daling.server.door import Door
from daling.views import markup
from daling.views.samples import SAMPLES
from scorer.rounds import MOST_PLAYERS


class Screens:
    def __init__(self, ledger: Ledger, door: Door | None = None) -> None:
        self._ledger = ledger
        self.templates = markup.environment(Path(__file__).with_name("templates"))
        self.templates.filters.update(addition=explain.addition)
        self.templates.globals.update(
            door=door,
            place=place,
            tap_for=tap_for,
            transfers=transfers,
            number_of=debts.number_of,
            title_of=standings.title_of,
            SAMPLES=SAMPLES,
            LANGUAGES=LANGUAGES,
            MOST_PLAYERS=MOST_PLAYERS,
            LONGEST_NAME=LONGEST_NAME,
            Matter=Matter,
        )

    def stamp(self) -> int:
        try:
            with self._ledger.transaction() as db:
                return requests.change_count(db)
        except RefusalError:
            return -1

    def draw(self, location: str, words: Words, refusal: RefusalError | None = None) -> dict[str, Any]:
        try:
            with self._ledger.transaction() as db:
                stamp = requests.change_count(db)
                try:
                    view = views.view_of(db, dict(parse_qsl(location)), words)
                except RefusalError as missing:
                    refusal, location = refusal or missing, place("play")
                    view = views.view_of(db, {}, words)
        except RefusalError as broken:
            refusal, stamp, view = broken, -1, views.View("shell", {})
        notice = words(f"error.{refusal.reason}", **refusal.values) if refusal else None
        # After the transaction, since a template may ask for something slow, such as advice.
        html = self.templates.get_template(f"{view.template}.html").render(
            view.values, view=view.template, t=words, notice=notice
        )
        return {
            "location": view.location or location,
            "html": html,
            "stamp": stamp if view.complete else None,
            "refused": refusal and refusal.reason,
            "language": words.language,
        }
