"""The server as a Twisted service, for `twistd gamehall` and for .tac files."""

import os
import shlex
from collections.abc import Sequence

from twisted.application.service import IService

from gamehall.server.options import CannotStart, Options
from gamehall.server.service import Server

__all__ = ["Options", "makeService", "service"]


def makeService(options: Options) -> IService:
    return Server(options.config())


def service(flags: Sequence[str] = ()) -> IService:
    """What `twistd gamehall` would run with these flags, then those in $GAMEHALL_FLAGS."""
    options = Options()
    try:
        options.parseOptions([*flags, *_from_environment()])
        return makeService(options)
    except CannotStart as error:  # twistd would print a traceback for an Exception in a .tac file.
        raise SystemExit(error.code) from None


def _from_environment() -> list[str]:
    try:
        return shlex.split(os.environ.get("GAMEHALL_FLAGS", ""))
    except ValueError as error:
        raise CannotStart(f"GAMEHALL_FLAGS cannot be read: {str(error).lower()}") from None
