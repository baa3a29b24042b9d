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
    chosen_address: str | None = None  # the user's pick, in place of the likeliest
    phone_has_joined: bool = False

    def addresses(self) -> list[str]:
        """The one in the QR code comes first."""
        chosen = [self.chosen_address] if self.chosen_address else []
        return chosen + [address for address in own_addresses() if address not in chosen]

    def links(self) -> list[str]:
        return [f"http://{address}:{self.port}/?key={self.key.current()}" for address in self.addresses()]

    def laptop_link(self) -> str:
        return f"http://{LOOPBACK}:{self.port}/laptop?key={self.key.current()}"

    def picture(self) -> str:
        return segno.make(self.links()[0]).svg_inline(omitsize=True, light="#fff")

    def for_terminal(self) -> str:
        first, *others = self.links()
        code = io.StringIO()
        segno.make(first).terminal(code, compact=True)
        words = words_in("en")
        lines = [words("join.scan"), code.getvalue(), first]
        if others:
            lines += ["If that is the wrong network, pick another address with --address:", *others]
        return "\n".join([*lines, words("join.advice")])
