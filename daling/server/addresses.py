"""This machine's addresses, ranked by how likely a phone is to reach them. Listing them sends nothing."""

import re
import socket
from enum import IntEnum
from ipaddress import IPv4Address

import ifaddr

LOOPBACK, EVERYWHERE = "127.0.0.1", "0.0.0.0"


class _Kind(IntEnum):
    """Kinds of network adapter, the best first."""

    WIRELESS = 0
    WIRED = 1
    OWN_HOTSPOT = 2
    VIRTUAL = 3


# Linux and macOS give a short name, such as "wlp3s0"; Windows gives the driver's description.
# The first pattern that fits decides.
_VIRTUAL_NAMES = (
    r"^(docker|podman|br-|bridge|veth|virbr|vm|vbox|vnic|lx[cd]|cni|u?tun|tap|wg|zt|ipsec|ppp|feth)"
)
_VIRTUAL_WORDS = (
    r"virtual|hyper-v|vpn|tunnel|wintun|wireguard|tailscale|zerotier|hamachi|anyconnect|bluetooth"
)
_KINDS = {
    r"wi-fi direct|hosted network": _Kind.OWN_HOTSPOT,
    _VIRTUAL_NAMES: _Kind.VIRTUAL,
    _VIRTUAL_WORDS: _Kind.VIRTUAL,
    r"^wl|^en0$|wi-?fi|wireless|wlan|802\.11": _Kind.WIRELESS,
}


def own_addresses() -> list[str]:
    """The IPv4 addresses, the likeliest first."""
    ranked = []
    for adapter in ifaddr.get_adapters():
        for address in (IPv4Address(ip.ip) for ip in adapter.ips if ip.is_IPv4):
            if address.is_loopback or address.is_link_local or not _can_be_bound(str(address)):
                continue
            # A machine is the ".1" of a network that it made itself, as for its virtual machines.
            is_gateway = address.packed[-1] == 1
            ranked.append((_kind_of(adapter.nice_name), is_gateway, not address.is_private, str(address)))
    return [address for *_, address in sorted(ranked)] or [LOOPBACK]


def _can_be_bound(address: str) -> bool:
    """Windows lists an adapter that is disconnected, with the last address that it had."""
    with socket.socket() as probe:
        try:
            probe.bind((address, 0))
        except OSError:
            return False
    return True


def _kind_of(name: str) -> _Kind:
    return next((kind for pattern, kind in _KINDS.items() if re.search(pattern, name, re.I)), _Kind.WIRED)
