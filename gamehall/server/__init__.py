"""The server as a Twisted service, for `twistd gamehall` and for .tac files."""

from collections.abc import Sequence

from twisted.application.service import IService

from gamehall.server.options import Options
from gamehall.server.service import HallService

__all__ = ["Options", "makeService", "service"]


def makeService(options: Options) -> IService:
    return HallService(options.config())


def service(flags: Sequence[str] = ()) -> IService:
    """The server that `twistd gamehall` would run with these flags."""
    options = Options()
    options.parseOptions(list(flags))
    return makeService(options)
