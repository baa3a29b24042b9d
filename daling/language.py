"""The app's words in each language, from the catalogues in locales/."""

import tomllib
from collections.abc import Sequence
from functools import cache, cached_property
from pathlib import Path
from typing import Any

LANGUAGES = {"en": "English", "uk": "Українська", "zh-Hant": "繁體中文"}


class Words:
    """Call with a key such as "stake.only" and its values. A `count` chooses the plural form."""

    def __init__(self, language: str) -> None:
        self.language = language
        self.catalogue: dict[str, Any] = {}
        for path in sorted((Path(__file__).parent / "locales" / language).glob("*.toml")):
            self.catalogue |= tomllib.loads(path.read_text("utf-8"))

    def __call__(self, key: str, /, **values: object) -> str:
        section, name = key.split(".")
        entry = self.catalogue[section][name]
        if isinstance(entry, dict):
            entry = entry.get(self._locale.plural_form(values["count"]), entry["other"])
        return str(entry).format(**values)

    def listing(self, items: Sequence[str]) -> str:
        from babel.lists import format_list

        return format_list(items, locale=self._locale)

    @cached_property
    def _locale(self) -> Any:
        from babel import Locale

        return Locale.parse(self.language, sep="-")


@cache
def words_in(language: str) -> Words:
    return Words(language)


def preferred(tags: str) -> str:
    """The first language on offer in a list such as "uk-UA,en;q=0.8", which comes best first."""
    from babel import negotiate_locale

    # By the bare language, so that every reader of Chinese is offered the one Chinese that there is.
    offered = {language.split("-")[0]: language for language in LANGUAGES}
    wanted = [tag.split(";")[0].strip().lower() for tag in tags.split(",")]
    return offered[negotiate_locale(wanted, offered, sep="-") or "en"]


def signed(chips: int) -> str:
    return f"{chips:+}".replace("-", "−") if chips else "0"
