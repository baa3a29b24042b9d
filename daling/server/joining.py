"""The links and the QR code with which a phone joins."""

import io
from dataclasses import dataclass

import segno

from daling.language import words_in
from daling.server.addresses import LOOPBACK, own_addresses
from daling.server.key import Key


@dataclass
class Invitation:
    key: Key
    port: int
    scheme: str = "http"
    chosen_address: str | None = None  # the user's pick, in place of the likeliest
    public_url: str | None = None  # where a proxy serves the app
    phone_has_joined: bool = False

    def addresses(self) -> list[str]:
        """The one in the QR code comes first. A pick lapses when the laptop leaves that network."""
        return sorted(own_addresses(), key=lambda address: address != self.chosen_address)

    def links(self) -> list[str]:
        sites = [self.public_url] if self.public_url else [self._site(one) for one in self.addresses()]
        return [f"{site}/?key={self.key.current()}" for site in sites]

    def laptop_link(self) -> str:
        return f"{self.public_url or self._site(LOOPBACK)}/laptop?key={self.key.current()}"

    def picture(self) -> str:
        return segno.make(self.links()[0]).svg_inline(omitsize=True, light="#fff")

    def for_terminal(self) -> str:
        first, *others = self.links()
        code = io.StringIO()
        segno.make(first).terminal(code, compact=True)
        words = words_in("en")
        if self.public_url:
            return "\n".join(
                ["Scan this with a phone. Anyone who has it can change the game.", code.getvalue(), first]
            )
        lines = [words("join.scan"), code.getvalue(), first]
        if others:
            lines += ["If that is the wrong network, pick another address with --address:", *others]
        if self.scheme == "https":
            lines.append(words("connection.certificate"))
        else:
            lines.append("A phone lends its camera to the live view only over HTTPS. For that, add --https.")
        return "\n".join([*lines, words("join.advice")])

    def _site(self, address: str) -> str:
        return f"{self.scheme}://{address}:{self.port}"
