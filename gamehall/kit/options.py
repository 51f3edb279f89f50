"""A game's options, and the settings chosen for them at one table."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from gamehall.kit.refusal import Refusal

Value = bool | int | str
#: A value for every option of a game, "seats" among them.
Settings = Mapping[str, Any]

_TRUTH = {"yes": True, "true": True, "on": True, "1": True}
_TRUTH |= {"no": False, "false": False, "off": False, "0": False}


@dataclass(frozen=True)
class Option:
    """Yes or no, a number in a range, or one of some values, which a mapping gives labels."""

    name: str
    default: Value
    help: str
    values: range | Sequence[Value] | Mapping[str, str] = (False, True)

    def __post_init__(self) -> None:
        values = self.values[:1] if isinstance(self.values, range) else self.values
        if {type(value) for value in (self.default, *values)} not in ({bool}, {int}, {str}):
            raise ValueError(
                f"option {self.name} must be True or False, or else list its values,"
                " which are all integers or all strings, as its default is"
            )
        if self.default not in self.values:
            raise ValueError(f"the default of option {self.name} is not among its values")

    @property
    def allowed(self) -> str:
        if isinstance(self.default, bool):
            return "yes or no"
        if isinstance(self.values, range) and self.values.step == 1:
            return f"a number from {self.values[0]} to {self.values[-1]}"
        if len(self.values) == 1:
            return f"exactly {self.default}"
        return "one of " + ", ".join(map(str, self.values))

    def read(self, given: object) -> Value:
        """The value that someone typed or sent."""
        text = str(given).strip().lower()
        if isinstance(self.default, bool):
            if text in _TRUTH:
                return _TRUTH[text]
        elif isinstance(self.default, int):
            digits = text.removeprefix("-")
            if digits.isdecimal() and len(digits) < 10 and int(text) in self.values:
                return int(text)
        else:
            for value in self.values:
                if text == str(value).lower():
                    return value
        raise Refusal(f"{self.name} must be {self.allowed}, not {str(given)[:40]!r}", "malformed")


def settle(options: Iterable[Option], given: Mapping[str, object]) -> dict[str, Value]:
    """Every option's value: the one given, or else its default."""
    known = {option.name.lower(): option for option in options}
    settings = {option.name: option.default for option in known.values()}
    for name, value in given.items():
        option = known.get(name.strip().lower()) or known.get(
            name.strip().lower().replace("-", "_")
        )
        if option is None:
            raise Refusal(f"no option {name[:40]!r}; there are: {', '.join(settings)}", "unknown")
        settings[option.name] = option.read(value)
    return settings
