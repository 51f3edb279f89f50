"""Listening, with room for a crowd."""

import errno
import resource
import socket
from typing import Any

from twisted.internet.endpoints import serverFromString
from twisted.internet.error import CannotListenError
from twisted.internet.interfaces import IProtocolFactory
from twisted.internet.protocol import ServerFactory
from twisted.python.failure import Failure

from gamehall.kit import Refusal

#: Descriptors kept back from connections, for the store, the log and robots' processes.
_SPARE = 200


def listen(reactor: Any, endpoint: str, factory: ServerFactory) -> Any:
    """The listening port. Twisted's endpoints bind at once, so a failure is known here."""
    outcomes: list[Any] = []
    try:
        serverFromString(reactor, endpoint).listen(factory).addBoth(outcomes.append)  # type: ignore[no-untyped-call]
        if isinstance(outcomes[0], Failure):
            outcomes[0].raiseException()
    except CannotListenError as error:
        cause = getattr(error.socketError, "strerror", None) or error.socketError
        raise Refusal(f"cannot listen on {endpoint}: {cause}") from None
    except Exception as error:
        example = "an endpoint looks like tcp:1997:interface=127.0.0.1"
        raise Refusal(f"cannot listen on {endpoint}: {error} ({example})") from None
    if hasattr(port := outcomes[0], "socket") and "backlog=" not in endpoint:
        port.socket.listen(socket.SOMAXCONN)  # Twisted's 50 drops a rush of reconnections.
    return port


def listen_for_nodes(reactor: Any, host: str, port: int, factory: IProtocolFactory) -> Any:
    """At that address or, if it is not this machine's own (behind NAT, say), at all of them."""
    try:
        family, *_, address = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)[0]
        try:
            return reactor.listenTCP(port, factory, interface=address[0])
        except CannotListenError as error:
            if not port or getattr(error.socketError, "errno", None) != errno.EADDRNOTAVAIL:
                raise
            return reactor.listenTCP(port, factory, interface="::" * (family == socket.AF_INET6))
    except (OSError, CannotListenError) as error:
        cause = getattr(error, "socketError", error)
        why = getattr(cause, "strerror", cause)
        if getattr(cause, "errno", None) == errno.EADDRNOTAVAIL:
            why = "it is not this machine's address, so give --node-address a port too"
        raise Refusal(f"cannot listen for other nodes at {host}: {why}") from None


def url_of(port: Any, endpoint: str) -> str:
    address = port.getHost()
    if not hasattr(address, "port"):
        return endpoint
    secure = {"ssl", "tls"} & set(endpoint.lower().split(":")[:2])
    host = f"[{address.host}]" if ":" in address.host else address.host
    return f"{'https' if secure else 'http'}://{host}:{address.port}"


def room_for(connections: int) -> int:
    """Raise the limit on descriptors as far as allowed, and return the connections that fit."""
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    wanted = connections + _SPARE
    if hard != resource.RLIM_INFINITY:
        wanted = min(wanted, hard)
    while wanted > soft:
        try:
            resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))
            soft = wanted
        except (OSError, ValueError):  # macOS has a lower limit than the one it reports.
            wanted //= 2
    return min(connections, max(soft // 2, soft - _SPARE))
