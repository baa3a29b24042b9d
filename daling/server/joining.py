"""The key, the addresses and the QR code with which a phone joins."""

import io
import secrets
from dataclasses import dataclass
from ipaddress import ip_address
from pathlib import Path

import ifaddr
import segno

from daling.language import words_in

_KEY_BYTES = 16
_VIRTUAL_ADAPTERS = ("docker", "br-", "veth", "vmnet", "vbox", "virbr", "tun", "utun")


def lasting_key(folder: Path) -> str:
    """The same key after a restart, so that phones stay joined. Deleting its file revokes it."""
    path = folder / "lan-key"
    key = path.read_text("ascii", "ignore").strip() if path.exists() else ""
    if len(key) < 2 * _KEY_BYTES or not key.isalnum():
        folder.mkdir(parents=True, exist_ok=True)
        path.touch(0o600)
        path.write_text(key := secrets.token_hex(_KEY_BYTES))
    return key


def own_addresses() -> list[str]:
    """This machine's IPv4 addresses, the likeliest for Wi-Fi first. Listing them sends nothing."""
    found = [
        (adapter.nice_name.lower().startswith(_VIRTUAL_ADAPTERS), not ip.ip.startswith("192.168."), ip.ip)
        for adapter in ifaddr.get_adapters()
        for ip in adapter.ips
        if isinstance(ip.ip, str) and not (ip_address(ip.ip).is_loopback or ip_address(ip.ip).is_link_local)
    ]
    return [address for *_, address in sorted(found)] or ["127.0.0.1"]


@dataclass(frozen=True)
class Invitation:
    key: str
    port: int

    def link(self, address: str) -> str:
        return f"http://{address}:{self.port}/?key={self.key}"

    def links(self) -> list[str]:
        return [self.link(address) for address in own_addresses()]

    def picture(self) -> str:
        return segno.make(self.links()[0]).svg_inline(omitsize=True, light="#fff")

    def for_terminal(self) -> str:
        code = io.StringIO()
        segno.make(self.links()[0]).terminal(code, compact=True)
        words = words_in("en")
        return "\n".join([words("join.scan"), code.getvalue(), *self.links(), words("join.advice")])
