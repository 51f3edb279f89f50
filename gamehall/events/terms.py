"""Reading what an organiser asks for. An event that could not be played is refused here."""

from datetime import UTC, datetime

from gamehall import guard
from gamehall.events.records import Event
from gamehall.hall import messages as m
from gamehall.hall import names
from gamehall.hall.context import Context, robot_named
from gamehall.hall.policy import DAY
from gamehall.kit import IGame, Refusal
from gamehall.kit.chance import new_seed
from gamehall.kit.interfaces import partners_of
from gamehall.kit.match import Match
from gamehall.kit.options import Value

MOST_ROUNDS, MOST_MINUTES, MOST_DEALS, USUAL_DEALS = 20, 240, 32, 4
CLOCKS = 5, 600
LONGEST_TITLE, LONGEST_REASON = 80, 200
FURTHEST = 366 * DAY


def new_event(request: m.CreateEventRequest, context: Context) -> Event:
    game, now, solo = context.game(request.game), context.wall(), request.kind == "solo"
    title = read_line(request.title, "a title", LONGEST_TITLE)
    duplicate = request.duplicate or solo
    settings = _settings(game, request.options, duplicate, context)
    seats, teams = int(settings["seats"]), partners_of(game)
    event = Event(
        id=names.new_code(),
        title=title,
        kind=request.kind,
        game=game.name,
        game_title=game.title,
        settings=settings,
        teams=teams if sum(map(len, teams)) == seats else [],
        robot=robot_named(game, request.robot) if request.robot else context.default_robot(game),
        duplicate=duplicate,
        created=now,
        starts=request.starts,
    )
    if request.starts is not None:
        check_date("the start", request.starts, now - 60)  # A form gives whole minutes.
    if solo:
        if request.closes is None:
            raise Refusal("a solo event needs a closing date", "malformed")
        check_date("the closing date", request.closes, now)
        event.starts, event.closes = request.starts or now, request.closes
        if event.closes <= event.starts:
            raise Refusal("the closing date must come after the start", "malformed")
        return event
    if request.closes is not None:
        raise Refusal("only a solo event has a closing date", "malformed")
    if seats == 1 and not duplicate:
        raise Refusal("a game for one needs a duplicate event, or a solo one", "malformed")
    check_range("the number of rounds", request.rounds, 1, MOST_ROUNDS)
    check_range("a round's minutes", request.minutes, 0.1, MOST_MINUTES)
    check_range("the minutes between rounds", request.pause or 0, 0, 7 * DAY / 60)
    check_range("the seconds for an answer", request.clock, *CLOCKS)
    event.planned, event.minutes = request.rounds, request.minutes
    event.pause, event.clock = request.pause, request.clock
    return event


def daily_id(now: float) -> str:
    return f"DAILY{datetime.fromtimestamp(now, UTC):%Y%m%d}"


def deal_of_the_day(name: str, context: Context) -> Event:
    """Today's, which closes at midnight UTC."""
    game, now = context.game(name), context.wall()
    request = m.CreateEventRequest(
        f"Deal of the day, {datetime.fromtimestamp(now, UTC):%Y-%m-%d}",
        game.name,
        "solo",
        {"deals": 1} if "deals" in context.settings(game, {}) else {},
        closes=(now // DAY + 1) * DAY,
    )
    event = new_event(request, context)
    event.id, event.daily = daily_id(now), True
    return event


def read_line(text: str, what: str, longest: int) -> str:
    line = names.tidy(text)
    if len(line) > longest or not names.key(line):
        raise Refusal(f"{what} is 1 to {longest} characters", "malformed")
    return line


def check_range(what: str, number: float, least: float, most: float) -> None:
    if not least <= number <= most:
        raise Refusal(f"{what} must be from {least:g} to {most:g}", "malformed")


def check_date(what: str, date: float, now: float) -> None:
    if not date > now:
        raise Refusal(f"{what} is in the past", "malformed")
    if date > now + FURTHEST:
        raise Refusal(f"{what} is more than a year away", "malformed")


def _settings(
    game: IGame, options: dict[str, Value], duplicate: bool, context: Context
) -> dict[str, Value]:
    settings = context.settings(game, options)
    if duplicate and "deals" in settings:
        if not settings["deals"] and not any(name.strip().lower() == "deals" for name in options):
            settings = context.settings(game, {**options, "deals": USUAL_DEALS})
        if settings["deals"] not in range(1, MOST_DEALS + 1):
            reason = f"a duplicate event needs a fixed number of deals, from 1 to {MOST_DEALS}"
            raise Refusal(reason, "malformed")
    try:
        match = guard.call(Match, game, settings, new_seed())
        guard.call(match.resume)
        guard.call(match.stop)
    except Exception as error:
        what, _ = guard.describe(error)
        reason = f"{game.title} cannot start with those options: it {what}"
        raise Refusal(reason, "malformed") from None
    return settings
