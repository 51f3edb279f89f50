"""The hall's games and tables, as JSON messages describe them."""

from collections.abc import Mapping

from gamehall.hall.house import House
from gamehall.hall.policy import DEFAULT_GAME
from gamehall.hall.room import Room
from gamehall.hall.seats import Seat
from gamehall.kit import IGame, Option
from gamehall.kit.book import rule_book
from gamehall.kit.chance import seed_hash
from gamehall.kit.interfaces import emblem_of, options_of, robots_of
from gamehall.kit.options import Value
from gamehall.plugins import game_named
from gamehall.store.records import SeatRecord, TableRecord
from gamehall.wires.json import messages as m


def games(house: House) -> m.GamesMessage:
    ordered = sorted(house.games.values(), key=lambda game: game.name != DEFAULT_GAME)
    return m.GamesMessage([_game(game, house) for game in ordered])


def rules(request: m.RulesRequest, house: House) -> m.RulesMessage:
    game = game_named(house.games, request.game)
    book = rule_book(game, house.settings(game, request.options))
    return m.RulesMessage(game.name, request.options, book)


def listed(record: TableRecord, house: House) -> m.TableInfo:
    """A table as the lobby has it, which does not say who is away."""
    game = house.games.get(record.game)
    seats = [m.SeatInfo(s.name, _status(s), s.robot or None, s.again) for s in record.seats]
    return m.TableInfo(
        record.code,
        record.game,
        record.game if game is None else game.title,
        record.public,
        record.state,
        record.settings,
        seats,
    )


def table(room: Room) -> m.TableMessage:
    info = listed(room.record(), room.house)
    for described, seat in zip(info.seats, room.seats, strict=True):
        described.status = seat.status
    seed = room.dealer.match.seed if room.dealer else None
    return m.TableMessage(
        table=info,
        watchers=sum(player.seat is None for player in room.players),
        clock=room.turn_clock,
        match=room.match_id,
        seed_hash=None if seed is None else seed_hash(seed),
        seed=seed.hex() if seed is not None and room.state == "finished" else None,
    )


def _status(record: SeatRecord) -> m.Status:
    status = Seat(record).status
    return "present" if status == "away" else status


def _game(game: IGame, house: House) -> m.GameInfo:
    defaults, robot = house.settings(game, {}), house.default_robot(game)
    options = [_option(option, defaults[option.name]) for option in options_of(game)]
    robots = sorted(robots_of(game), key=lambda name: name != robot)
    book = rule_book(game, defaults)
    return m.GameInfo(game.name, game.title, book, options, robots, list(emblem_of(game)))


def _option(option: Option, default: Value) -> m.OptionInfo:
    name, values = option.name, option.values
    if isinstance(default, bool):
        return m.OptionInfo(name, option.help, "switch", default)
    if isinstance(values, range) and values.step == 1:
        return m.OptionInfo(name, option.help, "number", default, values[0], values[-1])
    labels = values.items() if isinstance(values, Mapping) else [(v, str(v)) for v in values]
    choices = [m.OptionValue(value, label) for value, label in labels]
    return m.OptionInfo(name, option.help, "choice", default, values=choices)
