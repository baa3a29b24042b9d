"""Draws a screen: its template in templates/, filled from views.py."""

from pathlib import Path
from typing import Any
from urllib.parse import parse_qsl

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from daling import drawing, explain, sheet
from daling.language import LANGUAGES, Words, signed
from daling.ledger import requests
from daling.ledger.file import Ledger
from daling.phone import views
from daling.phone.addresses import place, spell_slot
from daling.phone.taps import tap_for
from daling.play.prompts import Matter
from daling.refusal import RefusalError
from daling.score import debts, standings, transfers
from daling.score.names import LONGEST_NAME
from daling.server.door import Door
from scorer.rounds import GROUP_SIZES, MOST_PLAYERS
from scorer.tiles import FACES


class Screens:
    def __init__(self, ledger: Ledger, door: Door | None = None) -> None:
        self._ledger = ledger
        # Autoescaping is what keeps a player's name text.
        self.templates = Environment(
            loader=FileSystemLoader(Path(__file__).with_name("templates")),
            autoescape=True,
            undefined=StrictUndefined,
            trim_blocks=True,
            lstrip_blocks=True,
            auto_reload=False,
        )
        self.templates.filters.update(signed=signed, addition=explain.addition)
        self.templates.globals.update(
            door=door,
            place=place,
            drawing=drawing,
            spell_slot=spell_slot,
            tap_for=tap_for,
            transfers=transfers,
            number_of=debts.number_of,
            title_of=standings.title_of,
            FACES=FACES,
            LANGUAGES=LANGUAGES,
            GROUP_SIZES=GROUP_SIZES,
            MOST_PLAYERS=MOST_PLAYERS,
            LONGEST_NAME=LONGEST_NAME,
            InHand=sheet.InHand,
            Place=sheet.Place,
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
