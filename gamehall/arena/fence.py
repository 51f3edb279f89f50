"""What an entrant's process is kept from, where Linux has the means: Landlock, and limits."""

import ctypes
import os
import re
import resource
import struct
import sys
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

_libc = ctypes.CDLL(None, use_errno=True)

# From <linux/landlock.h> and <linux/prctl.h>.
_CREATE_RULESET, _ADD_RULE, _RESTRICT_SELF = 444, 445, 446
_ASK_VERSION = _PATH_BENEATH = 1
_NO_NEW_PRIVS = 38
_EXECUTE, _WRITE_FILE, _READ_FILE, _READ_DIR, _TRUNCATE = 1, 2, 4, 8, 1 << 14
_MAKE_BLOCK_DEVICE = 1 << 11
_ALL_TCP = _ALL_SCOPES = 3
_SIGNALS = 2

#: What any Python program may need to read, besides Python and its libraries.
_SYSTEM = "/usr /lib /lib64 /bin /etc /sys /dev/urandom /proc/cpuinfo /proc/meminfo"


def landlock() -> int:
    """The version that this kernel has, or 0."""
    if sys.platform != "linux":
        return 0
    return max(0, int(_libc.syscall(_CREATE_RULESET, None, 0, _ASK_VERSION)))


def fence_in(readable: Iterable[str] | None) -> None:
    """From now on, this process cannot look into another, nor signal one but its own children.

    Given `readable`, it is also confined: it reads only there and in the system's folders, writes
    no file, and has no TCP. Each version of Landlock does as much of this as it can.
    """
    if not (version := landlock()):
        return
    if readable is None:
        handled, rules = (_MAKE_BLOCK_DEVICE, 0, _SIGNALS * (version >= 6)), {}
    else:
        files = (1 << {1: 13, 2: 14}.get(version, 15)) - 1
        handled = files, _ALL_TCP * (version >= 4), _ALL_SCOPES * (version >= 6)
        rules = {
            path: _EXECUTE | _READ_FILE | _READ_DIR * os.path.isdir(path)
            for path in filter(os.path.exists, [*_SYSTEM.split(), *readable])
        }
        rules[os.devnull] = files & (_READ_FILE | _WRITE_FILE | _TRUNCATE)
    ruleset = _call(_CREATE_RULESET, struct.pack("=3Q", *handled), 24, 0)
    for path, rights in rules.items():
        beneath = os.open(path, getattr(os, "O_PATH", 0))
        _call(_ADD_RULE, ruleset, _PATH_BENEATH, struct.pack("=Qi", rights, beneath), 0)
        os.close(beneath)
    _libc.prctl(_NO_NEW_PRIVS, *map(ctypes.c_ulong, (1, 0, 0, 0)))
    _call(_RESTRICT_SELF, ruleset, 0)
    os.close(ruleset)


def limit_memory(gigabytes: float) -> None:
    with suppress(ValueError, OSError):  # There is a lower limit already, or there can be none.
        resource.setrlimit(resource.RLIMIT_DATA, (int(gigabytes * 2**30),) * 2)


def hide_seed() -> None:
    """Cross the value of `--seed` out of this process's command line, which anyone can read."""
    with suppress(OSError):
        fields = Path("/proc/self/stat").read_bytes().rpartition(b")")[2].split()
        start, end = map(int, fields[45:47])  # arg_start and arg_end, in proc_pid_stat(5)
        for seed in re.finditer(
            rb"\0--se(?:ed?)?[=\0]([^\0]+)", ctypes.string_at(start, end - start)
        ):
            ctypes.memset(start + seed.start(1), ord("x"), len(seed[1]))


def _call(number: int, *arguments: int | bytes) -> int:
    wide = (ctypes.c_long(each) if isinstance(each, int) else each for each in arguments)
    if (returned := int(_libc.syscall(number, *wide))) < 0:
        raise OSError(ctypes.get_errno(), f"Landlock: {os.strerror(ctypes.get_errno())}")
    return returned
