"""The file that twistd logs to. twistd tells a service nothing of it, so its flags are read."""

import os
import sys
from contextlib import suppress
from getopt import GetoptError, getopt
from pathlib import Path

from twisted.application.service import IProcess, Service
from twisted.logger import Logger
from twisted.python.util import uidFromString

log = Logger()


class LogFile(Service):
    """Make it before twistd changes folder."""

    def __init__(self) -> None:
        flags = _twistd_flags()
        self._path: Path | None = None
        self._user = flags and flags.get("uid")
        if flags is not None and "syslog" not in flags:
            foreground = "nodaemon" in flags or "debug" in flags
            name = flags.get("logfile") or ("-" if foreground else "twistd.log")
            if name != "-" and "logger" not in flags:
                self._path = Path(name).absolute()
        self._dump: Path | None = None
        #: The application's own choice of user, which `--uid` overrides.
        self.process: IProcess | None = None
        #: For text that must be written without Python's help. twistd would write over it.
        self.last_resort = 2

    def privilegedStartService(self) -> None:
        """twistd opens the file as root, and then never rotates what its user cannot write."""
        if self._path is None or not self._path.is_file():
            self._path = None
        elif (uid := self._uid()) is not None:
            with suppress(OSError):
                os.chown(self._path, uid, -1, follow_symlinks=False)

    def startService(self) -> None:
        super().startService()  # type: ignore[no-untyped-call]
        if self._path is None:
            return
        if not (os.access(self._path, os.W_OK) and os.access(self._path.parent, os.W_OK)):
            log.warn(
                "The log will not be rotated: this user cannot write {file} or its folder",
                file=str(self._path),
            )
        with suppress(OSError):
            dump = Path(f"{self._path}.stalls")
            self.last_resort = os.open(dump, os.O_WRONLY | os.O_CREAT | os.O_APPEND, 0o600)
            self._dump = dump

    def stopService(self) -> None:
        super().stopService()  # type: ignore[no-untyped-call]
        if self._dump is not None:
            with suppress(OSError):
                if not self._dump.stat().st_size:
                    self._dump.unlink()
            os.close(self.last_resort)

    def _uid(self) -> int | None:
        if self._user:
            return int(uidFromString(self._user))  # type: ignore[no-untyped-call]
        return None if self.process is None else self.process.uid


def _twistd_flags() -> dict[str, str] | None:
    """By their long names, or None if this is not twistd. Its own parser would act on them."""
    if (twistd := sys.modules.get("twisted.scripts.twistd")) is None:
        return None
    known = twistd.ServerOptions()
    try:
        given, _ = getopt(sys.argv[1:], known.shortOpt, known.longOpt)
    except GetoptError:
        return None
    return {known.synonyms[flag.lstrip("-")]: value for flag, value in given}
