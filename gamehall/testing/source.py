"""What a game's source shows, and playing it does not. A game with no source shows nothing."""

import ast
import inspect
import sys
from collections.abc import Iterator
from functools import cache
from types import ModuleType

from gamehall.kit import IGame, Rules

_TO_YIELD = ("pick", "choose", "confirm", "pause")


def never_yielded(game: IGame) -> Iterator[str]:
    """Each line that makes a prompt, a pause or a script, and throws it away."""
    for cls in _classes(game):
        module = sys.modules.get(cls.__module__)
        for body in _nodes(module):
            if isinstance(body, ast.ClassDef) and body.name == cls.__name__:
                for line in ast.walk(body):
                    if isinstance(line, ast.Expr) and (word := _word_wanted(game, line.value)):
                        where = f'File "{getattr(module, "__file__", "")}", line {line.lineno}'
                        yield f"{where}: write `{word} {ast.unparse(line.value)}`."


def phrases(game: IGame) -> Iterator[str]:
    """The words that are written out in the game, and so are the same whatever is dealt."""
    for cls in _classes(game):
        yield from _phrases(sys.modules.get(cls.__module__))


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


def _classes(game: object) -> list[type]:
    lineage = (game if isinstance(game, type) else type(game)).__mro__
    return [cls for cls in lineage if cls not in Rules.__mro__]


@cache
def _nodes(module: ModuleType | None) -> list[ast.AST]:
    try:
        return [] if module is None else list(ast.walk(ast.parse(inspect.getsource(module))))
    except (OSError, TypeError, SyntaxError):
        return []
