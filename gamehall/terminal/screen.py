"""The terminal: lines scroll by above the one being typed. Either end may be a pipe."""

import codecs
import os
import re
import sys
import termios
import tty
from collections import deque
from contextlib import ExitStack
from typing import Self

from rich.console import Console
from rich.text import Text

LONGEST_LINE = 1000

_SPECIAL_KEY = re.compile(r"\x1b(\[[0-9;]*|O)?.?")


def harmless(text: str) -> str:
    """Without escapes, line ends, or anything else that a terminal would act on."""
    return "".join(char if char.isprintable() else " " for char in text)


class Screen:
    def __init__(self) -> None:
        #: Typed, and not yet acted on.
        self.lines: deque[str] = deque()
        self.ended = False
        self.interactive = sys.stdin.isatty() and sys.stdout.isatty()
        self._console = Console(highlight=False, soft_wrap=True)
        self._decoder = codecs.getincrementaldecoder("utf-8-sig")(errors="replace")
        self._typed = ""
        self._closing = ExitStack()

    def __enter__(self) -> Self:
        if self.interactive:  # Keys are echoed here, so that news never lands amid a line.
            mode = termios.tcgetattr(self)
            self._closing.callback(termios.tcsetattr, self, termios.TCSADRAIN, mode)
            self._closing.callback(self._redraw, "")
            tty.setcbreak(self.fileno(), termios.TCSANOW)
        return self

    def __exit__(self, *error: object) -> None:
        self._closing.close()

    @property
    def unicode(self) -> bool:
        return self._console.encoding.startswith("utf")

    def fileno(self) -> int:
        return sys.stdin.fileno()

    def show(self, *parts: str | Text, style: str = "") -> None:
        line = Text.assemble(*parts, style=style)
        line.rstrip()
        encoding = self._console.encoding
        line.plain = harmless(line.plain).encode(encoding, "replace").decode(encoding)
        self._redraw("")
        self._console.print(line)

    def invite(self) -> None:
        self._redraw(f"> {self._typed[3 - self._console.width :]}")

    def read(self) -> None:
        """Take what has been typed, waiting for it if need be."""
        data = os.read(self.fileno(), 4096)
        keys = self._decoder.decode(data) if data else "\n" * bool(self._typed) + "\x04"
        for key in _SPECIAL_KEY.sub("", keys):
            if key == "\n":
                self.lines.append(self._typed.strip())
                self._typed = ""
            elif key in "\x7f\b":
                self._typed = self._typed[:-1]
            elif key == "\x15":  # Ctrl-U
                self._typed = ""
            elif key == "\x04":  # Ctrl-D
                self.ended = not self._typed
            elif len(self._typed) < LONGEST_LINE and (key.isprintable() or key.isspace()):
                self._typed += harmless(key)

    def take(self) -> str:
        line = self.lines.popleft()
        self.show("> ", line, style="dim")
        return line

    def _redraw(self, line: str) -> None:
        if self.interactive:
            print(f"\r\x1b[K{line}", end="", flush=True)
