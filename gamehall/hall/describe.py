"""Games, tables, prompts and refusals, as messages describe them."""

from collections.abc import Mapping

from gamehall.hall import messages as m
from gamehall.hall.context import Context
from gamehall.hall.formats import Format
from gamehall.hall.names import one_line
from gamehall.hall.policy import DEFAULT_GAME
from gamehall.kit import IGame, Option, Prompt, Refusal
from gamehall.kit.art import stamp_of
from gamehall.kit.book import rule_book
from gamehall.kit.interfaces import emblem_of, levels_of, options_of, partners_of, robot_names
from gamehall.kit.options import Value
from gamehall.plugins import game_named
from gamehall.store.records import SeatRecord, TableRecord


def hall(context: Context) -> m.HallMessage:
    policy = context.policy
    return m.HallMessage(policy.title, policy.welcome, policy.members_only)


def games(context: Context) -> m.GamesMessage:
    ordered = sorted(context.games.values(), key=lambda game: game.name != DEFAULT_GAME)
    return m.GamesMessage([_game(game, context) for game in ordered])


def rules(request: m.RulesRequest, context: Context) -> m.RulesMessage:
    game = game_named(context.games, request.game)
    book = rule_book(game, context.settings(game, request.options))
    return m.RulesMessage(game.name, request.options, book)


def listed(record: TableRecord, context: Context, people: m.Status = "present") -> m.TableInfo:
    """A table as its record has it, which does not say who is away."""
    game = context.games.get(record.game)
    seats = [_seat(seat, "away" if record.days else people) for seat in record.seats]
    title = record.game if game is None else game.title
    here = sum(bool(seat.token and not seat.robot) for seat in record.seats)
    clock = 0 if game is None else Format(context, game, record).clock(here)
    return m.TableInfo(
        record.code, record.game, title, record.public, record.state, record.settings, seats, clock,
        record.match, record.days, locked=record.locked, event=record.event,
    )  # fmt: skip


def prompt(number: int, asked: Prompt) -> m.PromptMessage:
    return m.PromptMessage(
        number, asked.text, asked.place, asked.pieces, asked.count, asked.choices, asked.why,
        asked.to, asked.automatic, asked.ways, asked.least, asked.most, asked.ordered, asked.number,
        asked.writing, asked.button, asked.secret,
    )  # fmt: skip


def error(refusal: Refusal, request: object) -> m.ErrorMessage:
    kind = str(request.__struct_config__.tag) if isinstance(request, m.Request) else None
    return m.ErrorMessage(refusal.cause, one_line(refusal.reason), kind)


def _seat(seat: SeatRecord, people: m.Status) -> m.SeatInfo:
    status: m.Status = "robot" if seat.robot else "empty"
    if seat.token:
        status = "standin" if seat.robot else people
    robot, member = seat.robot or None, seat.member or None
    return m.SeatInfo(seat.name, status, robot, seat.again, bool(member), member)


def _game(game: IGame, context: Context) -> m.GameInfo:
    defaults, robot = context.settings(game, {}), context.default_robot(game)
    options = [_option(option, defaults[option.name]) for option in options_of(game)]
    robots = sorted(robot_names(game), key=lambda name: name != robot)
    levels = [m.Level(label, name) for label, name in levels_of(game, robot).items()]
    book = rule_book(game, defaults)
    return m.GameInfo(
        game.name,
        game.title,
        book,
        options,
        robots,
        list(emblem_of(game)),
        [list(team) for team in partners_of(game)],
        levels,
        stamp_of(game),
    )


def _option(option: Option, default: Value) -> m.OptionInfo:
    name, values = option.name, option.values
    if isinstance(default, bool):
        return m.OptionInfo(name, option.help, "switch", default)
    if isinstance(values, range) and values.step == 1:
        return m.OptionInfo(name, option.help, "number", default, values[0], values[-1])
    labels = values.items() if isinstance(values, Mapping) else [(v, str(v)) for v in values]
    choices = [m.OptionValue(value, label) for value, label in labels]
    return m.OptionInfo(name, option.help, "choice", default, values=choices)
