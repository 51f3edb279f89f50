"""Who may connect: how many, from which addresses, and from which web pages."""

from collections.abc import Mapping
from dataclasses import dataclass
from ipaddress import IPv4Network, IPv6Network, ip_network
from urllib.parse import urlsplit

from gamehall.hall.doorman import parse_ip

_DEFAULT_PORTS = {"http": 80, "https": 443}


@dataclass(frozen=True)
class Admission:
    connections: int = 50_000
    connections_per_address: int = 256
    #: Proxies whose word is taken for a client's address.
    proxies: tuple[IPv4Network | IPv6Network, ...] = ()
    #: Pages that may connect besides the server's own, each as `site_of` gives it.
    origins: frozenset[str] = frozenset()

    def counted_as(self, host: str) -> str:
        """What limits count a client under, or "" for loopback and proxies, which they spare."""
        address = parse_ip(host)
        if address is None or address.is_loopback or self.trusts(str(address)):
            return ""
        if address.version == 6:  # One subscriber has a whole /64.
            return str(ip_network((int(address), 64), strict=False))
        return str(address)

    def trusts(self, host: str) -> bool:
        address = parse_ip(host)
        return address is not None and any(address in network for network in self.proxies)

    def client_behind(self, peer: str, headers: Mapping[str, str]) -> str:
        """The last address that a trusted proxy vouches for. Earlier ones may be forged."""
        hops = [hop.strip() for hop in headers.get("x-forwarded-for", "").split(",") if hop.strip()]
        while hops and self.trusts(peer):
            peer = _address_in(hops.pop())
        return peer

    def client_counted_as(self, peer: str, headers: Mapping[str, str]) -> str:
        return self.counted_as(self.client_behind(peer, headers))

    def allows_origin(self, headers: Mapping[str, str], own_address: str) -> bool:
        """Browsers say which page a request is from. Other clients need not."""
        if "origin" not in headers:
            return True
        site = site_of(headers["origin"])
        if site is None:
            return False
        scheme = site.partition(":")[0]
        own = site_of(f"{scheme}://{headers.get('host', own_address)}")
        return site == own or site in self.origins


def _address_in(hop: str) -> str:
    """Some proxies add the client's port, as in 192.0.2.1:4711 or [2001:db8::1]:4711."""
    if hop.startswith("["):
        return hop[1:].partition("]")[0]
    return hop.partition(":")[0] if hop.count(":") == 1 else hop


def site_of(url: str) -> str | None:
    """A web origin in one spelling, such as "https://example.org:443"."""
    try:
        parts = urlsplit(url.strip())
        if parts.scheme in _DEFAULT_PORTS and parts.hostname:
            return f"{parts.scheme}://{parts.hostname}:{parts.port or _DEFAULT_PORTS[parts.scheme]}"
    except ValueError:
        pass
    return None
