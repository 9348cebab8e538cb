"""Learning from a trusted proxy who the visitor is."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from ipaddress import IPv4Network, IPv6Network, ip_address, ip_network
from wsgiref.types import WSGIEnvironment

from django.core.exceptions import ImproperlyConfigured

Network = IPv4Network | IPv6Network


def networks(setting: str) -> list[Network]:
    """Parse the setting of trusted proxies.

    A host name is refused, since its address may change while the server runs.
    """
    entries = ["0.0.0.0/0", "::/0"] if setting.strip() == "*" else setting.replace(",", " ").split()
    try:
        return [ip_network(entry, strict=False) for entry in entries]
    except ValueError:
        raise ImproperlyConfigured(
            f"YAOSC_TRUSTED_PROXY must be IP addresses or ranges, such as 10.0.0.5 or 172.16.0.0/12, or *, "
            f"not {setting!r}. For a proxy known by name, give the range of its network."
        ) from None


def header_name(setting: str) -> str:
    if not re.fullmatch("[A-Za-z0-9-]+", setting.strip()):
        raise ImproperlyConfigured(
            f"YAOSC_CLIENT_IP_HEADER must be the name of one header, such as CF-Connecting-IP, not {setting!r}."
        )
    return setting.strip()


def trusted_at(listening: str, chosen: Sequence[Network]) -> Sequence[Network]:
    """The proxies that a server listening at this address trusts. By default, that is one on the same computer."""
    version = ip_address(listening).version
    if chosen and listening != "::" and all(network.version != version for network in chosen):
        raise ImproperlyConfigured(
            f"YAOSC_TRUSTED_PROXY has no IPv{version} address, so no proxy in it can reach a server on {listening}."
        )
    return chosen or networks(f"127.0.0.1 ::1 {listening}")


def _is_among(peer: str, trusted: Sequence[Network]) -> bool:
    address = ip_address(peer)
    # A server on `::` sees an IPv4 peer as ::ffff:10.0.0.5.
    plain = getattr(address, "ipv4_mapped", None) or address
    return any(address in network or plain in network for network in trusted)


def without_port(visitor: str) -> str:
    if visitor.startswith("["):
        return visitor[1:].partition("]")[0]
    return visitor.partition(":")[0] if visitor.count(":") == 1 else visitor


@dataclass(frozen=True)
class TrustedProxy:
    networks: Sequence[Network]
    # The header in which it sends the visitor's address.
    header: str

    def apply_headers(self, environ: WSGIEnvironment) -> None:
        """Puts the visitor's address and scheme into the environ, if the request came through this proxy."""
        environ["wsgi.url_scheme"] = "https"
        if not _is_among(environ["REMOTE_ADDR"], self.networks):
            return
        forwarded = environ.get("HTTP_" + self.header.upper().replace("-", "_"), "")
        # Only the last entry was added by the proxy. The visitor can forge the others.
        if visitor := forwarded.rpartition(",")[2].strip():
            environ["REMOTE_ADDR"] = without_port(visitor)
        if environ.get("HTTP_X_FORWARDED_PROTO", "").lower() == "http":
            environ["wsgi.url_scheme"] = "http"
