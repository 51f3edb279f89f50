"""What a game's source shows, and playing it does not. A game with no source shows nothing."""

import ast
import inspect
import re
import sys
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from types import ModuleType

from gamehall.kit import IGame, Rules, TrickRules
from gamehall.kit.asking import Asking

_TO_YIELD = {"pause", *(name for name in vars(Asking) if name[0] != "_")}
_STATE = {"chance", "prompts", "seats", "settings", "totals", "view"}


def never_yielded(game: IGame) -> Iterator[str]:
    """Each line that makes a prompt, a pause or a script, and throws it away."""
    for where, line in _lines(game):
        if isinstance(line, ast.Expr) and (word := _word_wanted(game, line.value)):
            code = ast.unparse(line.value)
            clash = "".join(f"{each} If yours is meant here, " for each in hiding(game, code))
            yield f"{where}: {clash}write `{word} {code}`."


def hiding(game: IGame, code: str) -> Iterator[str]:
    """For each of the kit's methods that this code calls, whether the game has taken its name."""
    kit = next((cls for cls in _lineage(game) if cls in (TrickRules, Rules)), None)
    taken = {name for cls in _classes(game) if cls is not kit for name in vars(cls)}
    taken |= {name for _, name in _attributes_set(game)}
    for name in dict.fromkeys(re.findall(r"(?:self|table)\.(\w+)\(", code)):
        if name in taken and name != "play" and callable(getattr(kit, name, None)):
            yield f"The game's own `{name}` hides the kit's method of that name: rename yours."


def replaced_state(game: IGame) -> Iterator[str]:
    """Each line that overwrites something that the kit keeps on a table."""
    for where, name in _attributes_set(game) if Rules in _lineage(game) else ():
        if name in _STATE:
            yield f"{where}: the kit needs `self.{name}` as it is, so give yours another name."


def varying_counts(game: IGame) -> Iterator[str]:
    """Each `pick` that will give back a string, and not a tuple, if its count happens to be 1."""
    for where, node in _lines(game):
        match node:
            case ast.Call(ast.Attribute(ast.Name("self"), "pick"), _, keywords):
                for keyword in keywords:
                    count = ast.unparse(keyword.value)
                    if keyword.arg == "count" and not (count.isdecimal() or count.isupper()):
                        advice = f"pick_some(..., least={count}, most={count}) always gives a tuple"
                        yield f"{where}: `pick` gives a string when {count} is 1, and {advice}."


def phrases(game: IGame) -> Iterator[str]:
    """The words that are written out in the game, and so are the same whatever is dealt."""
    for cls in _classes(game):
        for module in _with_helpers(sys.modules.get(cls.__module__)):
            yield from _phrases(module)


def _lines(game: IGame) -> Iterator[tuple[str, ast.AST]]:
    """Each statement and expression in the game's own classes, and where it is."""
    for cls in _classes(game):
        module = sys.modules.get(cls.__module__)
        for body in _nodes(module):
            if isinstance(body, ast.ClassDef) and body.name == cls.__name__:
                for node in ast.walk(body):
                    if isinstance(node, ast.stmt | ast.expr):
                        yield f'File "{getattr(module, "__file__", "")}", line {node.lineno}', node


def _attributes_set(game: IGame) -> Iterator[tuple[str, str]]:
    for where, node in _lines(game):
        match node:
            case ast.Attribute(ast.Name("self"), name, ast.Store()):
                yield where, name


@cache
def _with_helpers(module: ModuleType | None) -> set[ModuleType]:
    """A module, and those in its own folder that it imports, or imports anything from."""

    def folder(each: ModuleType | None) -> Path | None:
        return Path(file).parent if (file := getattr(each, "__file__", None)) else None

    used = [module, *map(inspect.getmodule, vars(module).values())] if module else []
    return {each for each in used if each and folder(each) == folder(module)}


@cache
def _phrases(module: ModuleType | None) -> list[str]:
    values = (node.value for node in _nodes(module) if isinstance(node, ast.Constant))
    return [value for value in values if isinstance(value, str) and " " in value]


def _word_wanted(game: IGame, call: ast.expr) -> str | None:
    match call:
        case ast.Call(ast.Attribute(ast.Name("self"), name)):
            method = getattr(game, name, None)
            if name in _TO_YIELD and method is getattr(Rules, name):
                return "yield"
            if inspect.isgeneratorfunction(method):
                return "yield from"
    return None


def _lineage(game: object) -> tuple[type, ...]:
    return (game if isinstance(game, type) else type(game)).__mro__


def _classes(game: object) -> list[type]:
    return [cls for cls in _lineage(game) if cls not in Rules.__mro__]


@cache
def _nodes(module: ModuleType | None) -> list[ast.AST]:
    try:
        return [] if module is None else list(ast.walk(ast.parse(inspect.getsource(module))))
    except (OSError, TypeError, SyntaxError):
        return []
