"""Finding plugins: twisted.plugin's drop-ins, entry points, and folders of Python files.

A plugin that is wrong in any way becomes a `Failure`, and never keeps the others from loading.
"""

import pkgutil
import re
import sys
import traceback
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from hashlib import sha256
from importlib import import_module, invalidate_caches
from importlib.machinery import SourceFileLoader
from importlib.metadata import EntryPoint, distribution, entry_points
from importlib.util import find_spec, module_from_spec, spec_from_file_location
from pathlib import Path
from types import ModuleType
from typing import Any, Generic, TypeVar

from twisted.plugin import IPlugin
from zope.interface import providedBy
from zope.interface.verify import verifyObject

import twisted.plugins
from gamehall.kit import IGame, Refusal
from gamehall.kit.interfaces import validate

T = TypeVar("T")
#: Where plugins come from, in words, and how to get the objects that may be plugins.
Source = tuple[str, Callable[[], list[object]]]

_BUILT_IN = "gamehall_games"
_EMPTY = "nothing in it provides IGame or IWire (a Rules subclass needs a name)"
#: What Python says of source in UTF-16, and in a code page such as Windows-1252.
_NOT_UTF8 = re.compile(r"source code.* null bytes|^SyntaxError.*(?i:utf-8)")
_NEVER_PLUGINS = re.compile(r"[._].*|test_.*|.*_test|conftest|setup")


@dataclass(frozen=True)
class Failure:
    source: str
    reason: str

    def describe(self) -> str:
        return f"{self.source} did not load: {self.reason}"


@dataclass
class Found(Generic[T]):
    named: dict[str, T] = field(default_factory=dict)
    failures: list[Failure] = field(default_factory=list)


def find_games(folders: Sequence[Path] = ()) -> Found[IGame]:
    return discover(IGame, "gamehall.games", folders, validate)


def game_named(games: Mapping[str, IGame], name: str) -> IGame:
    game = games.get(name.strip().lower())
    if game is None:
        raise Refusal(f"no game {name[:40]!r}; there are: {', '.join(games)}", "unknown")
    return game


def game_among(found: Found[IGame], name: str) -> IGame:
    """A game that is missing may be one that failed, so the refusal lists those too."""
    try:
        return game_named(found.named, name)
    except Refusal as refusal:
        lines = [refusal.reason, *(failure.describe() for failure in found.failures)]
        raise Refusal("\n".join(lines), refusal.cause) from None


def games_in(path: Path) -> Found[IGame]:
    """The games that one file or folder holds."""
    file: Source = str(path), partial(_in_file, path)
    return _collect(IGame, _files(path) if path.is_dir() else [file], validate)


def discover(
    interface: type[T],
    group: str,
    folders: Sequence[Path] = (),
    check: Callable[[T], None] = lambda plugin: None,
) -> Found[T]:
    """Every plugin that provides the interface, by its `name`. The first to take a name keeps it.

    A file that cannot be imported is a failure whichever interface is sought.
    """
    sources = [*_drop_ins(), *_entry_points(interface, group)]
    for folder in folders:
        sources += _files(Path(folder))
    return _collect(interface, sources, check)


def _collect(interface: Any, sources: list[Source], check: Callable[[Any], None]) -> Found[Any]:
    found: Found[Any] = Found()
    seen: list[object] = []
    origins: dict[str, str] = {}
    for source, load in sources:
        try:
            plugins: list[Any] = [each for each in load() if interface.providedBy(each)]
        except (Exception, SystemExit) as error:
            found.failures.append(Failure(source, _explain(error)))
            continue
        for plugin in plugins:
            if any(plugin is other for other in seen):
                continue
            seen.append(plugin)
            try:
                verifyObject(interface, plugin)
                check(plugin)
                if plugin.name in origins:
                    raise Refusal(f"the name {plugin.name} is taken by {origins[plugin.name]}")
            except Exception as error:
                found.failures.append(Failure(source, _explain(error)))
            else:
                found.named[plugin.name], origins[plugin.name] = plugin, source
    return found


def _explain(error: BaseException) -> str:
    """One line, which ends with the last place in the plugin's own code if there is one."""
    if isinstance(error, Refusal):
        return error.reason
    reason = " ".join(f"{type(error).__name__}: {error}".split())
    if isinstance(error, SyntaxError | ValueError) and _NOT_UTF8.search(reason):
        reason += ". The file is in another encoding: save it as UTF-8"
    frames = traceback.extract_tb(error.__traceback__)
    if places := [frame for frame in frames if frame.name == "<module>"]:
        reason += f" ({Path(places[-1].filename).name}, line {places[-1].lineno})"
    return reason


def _drop_ins() -> Iterator[Source]:
    """What `twisted.plugin.getPlugins` searches, less Twisted's own drop-ins.

    They are imported here because `getPlugins` answers a broken one with a traceback in the log,
    and does not tell its caller. Nor is there a dropin.cache to go stale or be unwritable.
    """
    own = distribution("twisted").read_text("RECORD") or ""
    names = {module.name for module in pkgutil.iter_modules(twisted.plugins.__path__)}
    for name in sorted(names, key=lambda name: (name != _BUILT_IN, name)):
        if f"twisted/plugins/{name}.py," not in own and not name.startswith("_"):
            yield f"twisted.plugins.{name}", partial(_in_drop_in, f"twisted.plugins.{name}")


def _in_drop_in(name: str) -> list[object]:
    objects = list(vars(import_module(name)).values())
    if not any(IPlugin.providedBy(each) or _is_plugin(each) for each in objects):
        raise Refusal(_EMPTY)
    return objects


def _is_plugin(candidate: object) -> bool:
    """Of any of our kinds, so that a file of wires is no failure to a search for games."""
    return any(each.__module__.startswith("gamehall.") for each in providedBy(candidate))


def _entry_points(interface: Any, group: str) -> Iterator[Source]:
    def load(point: EntryPoint) -> list[object]:
        target = point.load()
        objects = list(vars(target).values()) if isinstance(target, ModuleType) else [target]
        if not any(map(interface.providedBy, objects)):
            raise Refusal(f"it does not provide {interface.__name__}")
        return objects

    for point in sorted(entry_points(group=group), key=lambda point: point.name):
        yield f"entry point {point.name} = {point.value}", partial(load, point)


def _files(folder: Path) -> list[Source]:
    if not folder.is_dir():
        raise Refusal(f"there is no folder of plugins at {folder}", "not_found")
    files = sorted(folder.glob("*.[pP][yY]"))
    paths = [path for path in files if not _NEVER_PLUGINS.fullmatch(path.stem)]
    return [(str(path), partial(_in_file, path, paths)) for path in paths]


def _in_file(path: Path, neighbours: Sequence[Path] = ()) -> list[object]:
    objects = list(vars(import_file(path.resolve())).values())
    if not any(map(_is_plugin, objects)):
        imports = re.compile(rf"^\s*(from|import)\b.*\b{re.escape(path.stem)}\b", re.MULTILINE)
        others = (other for other in neighbours if other != path and other.is_file())
        if not any(imports.search(other.read_text(errors="replace")) for other in others):
            raise Refusal(_EMPTY)
    return objects


def import_file(path: Path) -> ModuleType:
    """Import a file once. It may import its neighbours, which shadow nothing installed."""
    if str(path.parent) not in sys.path:
        sys.path.append(str(path.parent))
    invalidate_caches()
    spec = find_spec(path.stem) if path.stem.isidentifier() else None
    if spec and spec.origin and Path(spec.origin).resolve() == path:
        return import_module(path.stem)
    name = f"{path.stem.replace('.', '_')}_{sha256(bytes(path)).hexdigest()[:8]}"
    if name not in sys.modules:
        loader = SourceFileLoader(name, str(path))
        spec = spec_from_file_location(name, path, loader=loader)
        assert spec is not None
        sys.modules[name] = module = module_from_spec(spec)
        try:
            loader.exec_module(module)
        except BaseException:
            del sys.modules[name]
            raise
    return sys.modules[name]
