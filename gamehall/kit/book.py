"""A rule book, made to agree with a table's settings.

[[target]]              the option's value
[[jack: words]]         these words if the option is on, and `[[not jack: words]]` if it is off
[[moon=add: words]]     these words if it has that value, and `[[not moon=add: words]]` if not
"""

import re
from collections.abc import Mapping

from gamehall.kit.interfaces import IGame, options_of
from gamehall.kit.options import settle

_VALUE = re.compile(r"\[\[([\w-]+)\]\]")
_IF = re.compile(r"( ?)\[\[(not )?([\w-]+)(?:=([^:\]]+))?:\s+(.*?)\]\]", re.DOTALL)
#: Marks where words were left out, until the lines that this leaves empty have been dropped.
_GAP = "\0"
_EMPTIED = re.compile(rf"^[ \t]*(?:-|#|\d+\.)?[ \t]*{_GAP}[ \t{_GAP}]*(?:\n|\Z)", re.MULTILINE)


def rule_book(game: IGame, given: Mapping[str, object]) -> str:
    """Brackets that name no option are left as they stand."""
    settings = settle(options_of(game), given)

    def value(found: re.Match[str]) -> str:
        return str(settings.get(found[1], found[0]))

    def words(found: re.Match[str]) -> str:
        space, negated, name, wanted, text = found.groups()
        if name not in settings:
            return found[0]
        holds = bool(settings[name]) if wanted is None else str(settings[name]) == wanted
        return space + text if holds != bool(negated) else _GAP

    if "[[" not in game.rule_book:
        return game.rule_book
    text = _EMPTIED.sub("", _IF.sub(words, _VALUE.sub(value, game.rule_book)))
    text = re.sub(rf"(?m)^{_GAP}+ ?|{_GAP}", "", text)
    return re.sub(r"\n{3,}", "\n\n", text).strip()
