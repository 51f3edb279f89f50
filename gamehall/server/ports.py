"""Listening, with room for a crowd."""

# Twisted's endpoints and factories have no annotations.
# mypy: allow-untyped-calls

import errno
import re
import resource
import socket
from typing import Any, Self

from twisted.application.service import Service
from twisted.internet.defer import maybeDeferred
from twisted.internet.endpoints import serverFromString
from twisted.internet.error import CannotListenError
from twisted.internet.interfaces import (
    IAddress,
    IHalfCloseableProtocol,
    IProtocolFactory,
    IProtocolNegotiationFactory,
)
from twisted.internet.protocol import ServerFactory
from twisted.internet.selectreactor import SelectReactor
from twisted.protocols.haproxy import proxyEndpoint
from twisted.protocols.policies import ProtocolWrapper, WrappingFactory
from twisted.python.failure import Failure
from zope.interface import implementer

from gamehall.kit import Refusal

#: Descriptors kept back from connections, for the store, the log and robots' processes.
_SPARE = 200
#: `select` cannot wait for a descriptor with a higher number.
_FD_SETSIZE = 1024


class Port(Service):
    """Bound when it is made, which may be before there is anything to serve."""

    def __init__(self, reactor: Any, endpoint: str) -> None:
        """Raises `Refusal` if binding fails at once."""
        self._endpoint = endpoint
        self._front = _Front()
        self.bound: Any = None
        self._refusal: Refusal | None = None
        #: Fires once the port is bound, or fails with `Refusal`.
        self.url = maybeDeferred(_listen, reactor, endpoint, self._front).addCallbacks(
            self._ready, self._not_bound
        )
        if self._refusal is not None:
            self.url.addErrback(lambda _: None)
            raise self._refusal

    def serving(self, factory: ServerFactory) -> Self:
        self._front.factory = factory
        factory.doStart()
        return self

    def stopService(self) -> Any:
        super().stopService()
        return self.bound and self.bound.stopListening()

    def _ready(self, port: Any) -> str:
        self.bound = port
        if hasattr(port, "socket") and "backlog=" not in self._endpoint:
            port.socket.listen(socket.SOMAXCONN)  # Twisted's 50 drops a rush of reconnections.
        return url_of(port, self._endpoint)

    def _not_bound(self, failure: Failure) -> str:
        if isinstance(error := failure.value, CannotListenError):
            cause = getattr(error.socketError, "strerror", None) or error.socketError
        else:
            cause = f"{error} (an endpoint looks like tcp:1997:interface=127.0.0.1)"
        self._refusal = Refusal(f"cannot listen on {self._endpoint}: {cause}")
        raise self._refusal


def listen(reactor: Any, endpoint: str, factory: ServerFactory) -> Any:
    """The listening port of an endpoint that binds at once, as Twisted's own do."""
    port = Port(reactor, endpoint).serving(factory)
    if port.bound is None:
        raise Refusal(f"cannot listen on {endpoint}: it does not bind at once")
    return port.bound


def _listen(reactor: Any, endpoint: str, factory: ServerFactory) -> Any:
    kind, _, rest = endpoint.partition(":")
    if kind.lower() == "haproxy":
        inner = serverFromString(reactor, rest)
        return proxyEndpoint(_UnderProxyProtocol(inner)).listen(factory)  # type: ignore[arg-type]
    return serverFromString(reactor, endpoint).listen(factory)


@implementer(IProtocolNegotiationFactory)
class _Alpn:
    def acceptableProtocols(self) -> list[bytes]:
        """Twisted's TLS turns away a client that names protocols, unless it shares one."""
        return [b"http/1.1", b"http/1.0"]


class _Front(_Alpn, ServerFactory):
    """Stands at a port for a factory that is made after the port is bound."""

    noisy = False
    factory: ServerFactory | None = None

    def stopFactory(self) -> None:
        if self.factory is not None:
            self.factory.doStop()

    def logPrefix(self) -> str:
        return "gamehall"

    def buildProtocol(self, addr: IAddress | None) -> Any:
        return self.factory and self.factory.buildProtocol(addr)


@implementer(IHalfCloseableProtocol)
class _HalfClosing(ProtocolWrapper):
    """Twisted's PROXY protocol hangs up on a client that has only finished sending."""

    wrappedProtocol: Any

    def readConnectionLost(self) -> None:
        self.wrappedProtocol.wrappedProtocol.readConnectionLost()

    def writeConnectionLost(self) -> None:
        pass


class _HalfClosingFactory(_Alpn, WrappingFactory):
    noisy = False
    protocol = _HalfClosing


class _UnderProxyProtocol:
    def __init__(self, endpoint: Any) -> None:
        self._endpoint = endpoint

    def listen(self, factory: IProtocolFactory) -> Any:
        return self._endpoint.listen(_HalfClosingFactory(factory))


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


def page_at(url: str) -> str | None:
    """A guess at where browsers find a port, for an operator who has not said."""
    page = re.sub(r"//(0\.0\.0\.0|\[::\]):", f"//{socket.gethostname()}:", url)
    return f"{page}/" if url.startswith("http") else None


def room_for(connections: int, reactor: object) -> int:
    """Raise the limit on descriptors as far as allowed, and return the connections that fit."""
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    wanted = connections + _SPARE
    if isinstance(reactor, SelectReactor):  # Twisted's choice on macOS.
        wanted = min(wanted, _FD_SETSIZE)
        if not 0 <= soft <= _FD_SETSIZE:
            resource.setrlimit(resource.RLIMIT_NOFILE, (soft := _FD_SETSIZE, hard))
    if hard != resource.RLIM_INFINITY:
        wanted = min(wanted, hard)
    while wanted > soft:
        try:
            resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))
            soft = wanted
        except (OSError, ValueError):  # macOS has a lower limit than the one it reports.
            wanted //= 2
    return min(connections, max(soft // 2, soft - _SPARE))
