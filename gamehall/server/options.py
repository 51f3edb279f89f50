"""The server's flags."""

import math
import os
import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from ipaddress import IPv4Network, IPv6Network, ip_network
from pathlib import Path
from urllib.parse import urlsplit

from twisted.internet.endpoints import quoteStringArgument
from twisted.python import usage

from gamehall.admin.key import key_path
from gamehall.club.courier import origin_of
from gamehall.hall.context import robot_named
from gamehall.hall.names import one_line, tidy
from gamehall.hall.policy import DAY, Policy
from gamehall.kit import IGame, Refusal
from gamehall.kit.interfaces import options_of
from gamehall.kit.options import Value, settle
from gamehall.plugins import Failure, discover, find_games, game_named
from gamehall.server.logs import FORMATS
from gamehall.store.interfaces import StoreError
from gamehall.store.opening import is_url
from gamehall.wires.admission import Admission, site_of
from gamehall.wires.interfaces import IWire

DEFAULT_LISTEN = "tcp:1997:interface=127.0.0.1"
MAX_TITLE, MAX_WELCOME = 60, 4000

_ADDRESS = re.compile(r"(?:(localhost|[0-9.]+):|\[([0-9a-f:.]+)\]:)?([0-9]+)", re.IGNORECASE)


class CannotStart(SystemExit, Exception):
    """Ends twistd with one line. As an Exception it also reaches a daemon's waiting parent."""

    def __init__(self, reason: object) -> None:
        super().__init__(f"gamehall: {' '.join(str(reason).splitlines())}")


@dataclass(frozen=True)
class Config:
    listen: list[str]
    admin: str | None
    admin_key: Path
    #: The page's public address, if the operator has given it.
    page: str | None
    log_format: str
    store: str
    strict_store: bool
    #: The host and port at which the other nodes of a PostgreSQL store reach this one.
    node_address: tuple[str, int]
    policy: Policy
    admission: Admission
    games: Mapping[str, IGame]
    wires: list[IWire]
    plugin_folders: list[Path]
    plugin_failures: list[Failure]


class Options(usage.Options):
    synopsis = "[options]"
    longdesc = "Serves turn-based table games to browsers, card clients and bots, all on one port."

    optFlags = [
        ["members-only", None, "Keep guests out. Signing up takes `gamehall admin invite`."],
        ["strict-store", None, "Wait for the disk at each commit, against power loss."],
    ]
    optParameters = [
        ["title", None, Policy.title, "The hall's name, at the top of its page."],
        ["welcome", None, "", "Words for the front page. A blank line starts a paragraph."],
        ["store", None, None, "A SQLite file, postgresql://..., or none. "
         "[default: $GAMEHALL_STORE, or gamehall.sqlite]"],
        ["node-address", None, None,
         "HOST or HOST:PORT, where nodes on other machines reach this one. [default: 127.0.0.1]"],
        ["admin", None, None, "An endpoint for /metrics and `gamehall admin`, such as 9197."],
        ["admin-key", None, None, "The file of the key to `gamehall admin`, made if need be. "
         "[default: $GAMEHALL_ADMIN_KEY, or gamehall-admin.key]"],
        ["log-format", None, "text", "text or json."],
        ["deal-of-the-day", None, None, "A game, such as hearts, that has a solo event each day."],
        ["pace", None, Policy.pace, "Seconds that robots wait and a finished trick stays up."],
        ["grace", None, Policy.grace, "Seconds before a robot stands in for a dropped player."],
        ["turn-clock", None, None, "Seconds for an answer, unless a table sets its own; 0 is none. "
         "[default: 120 at public tables of several people]"],
        ["fill-after", None, Policy.fill_after,
         "Seconds before robots join a client that cannot ask for them."],
        ["batch-time", None, None,
         "Most seconds that a crowded server lets moves wait, to take them together. "
         "[default: 0, or 0.01 with PostgreSQL or --strict-store]"],
        ["resume-days", None, 7, "Days for which a game that everyone has left can be resumed."],
        ["keep-days", None, 90, "Days for which finished games are kept; 0 is for ever."],
        ["max-connections", None, Admission.connections, "Connections in all."],
        ["connections-per-address", None, Admission.connections_per_address,
         "Connections from one address, other than loopback."],
        ["tables-per-address", None, Policy.tables_per_address,
         "Tables opened from one address, other than loopback."],
    ]  # fmt: skip

    def __init__(self) -> None:
        super().__init__()  # type: ignore[no-untyped-call]
        for name in "listen", "option", "robot", "plugins", "origin", "trust-proxy", "push-service":
            self[name] = []

    def opt_listen(self, endpoint: str) -> None:
        """A Twisted endpoint to serve; may repeat. [default: tcp:1997:interface=127.0.0.1]"""
        self["listen"].append(endpoint_named(endpoint))

    def opt_option(self, setting: str) -> None:
        """GAME.NAME=VALUE: an option's default, such as hearts.target=50; may repeat."""
        self["option"].append(setting)

    def opt_robot(self, choice: str) -> None:
        """GAME=NAME: the robot that fills seats, such as hearts=steady; may repeat."""
        self["robot"].append(choice)

    def opt_plugins(self, folder: str) -> None:
        """Also load plugins from the Python files in this folder; may repeat."""
        self["plugins"].append(Path(os.path.expanduser(folder)).absolute())

    def opt_origin(self, url: str) -> None:
        """The page's public address behind a proxy, such as https://example.org; may repeat."""
        self["origin"].append(url)

    def opt_trust_proxy(self, network: str) -> None:
        """An address or network whose X-Forwarded-For is believed; may repeat."""
        self["trust-proxy"].append(network)

    def opt_push_service(self, url: str) -> None:
        """A Web Push service other than the browsers' own, as https://HOST[:PORT]; may repeat."""
        self["push-service"].append(url)

    def parseOptions(self, options: list[str] | None = None) -> None:
        try:
            super().parseOptions(options)  # type: ignore[no-untyped-call]
        except usage.UsageError as error:  # twistd would print pages of help above it.
            raise CannotStart(f"{error} (see twistd gamehall --help)") from None

    def parseArgs(self, *words: str) -> None:
        if words:
            raise usage.UsageError(f"{words[0]!r} is not a flag")

    def config(self) -> Config:
        try:
            games = find_games(self["plugins"])
            wires = discover(IWire, "gamehall.wires", self["plugins"])
            return Config(
                listen=self["listen"] or [DEFAULT_LISTEN],
                admin=None if self["admin"] is None else endpoint_named(self["admin"]),
                admin_key=key_path(self["admin-key"]),
                page=_page(self["origin"][0]) if self["origin"] else None,
                log_format=self._log_format(),
                store=self._store(),
                strict_store=bool(self["strict-store"]),
                node_address=self._node_address(),
                policy=self._policy(games.named),
                admission=self._admission(),
                games=games.named,
                wires=list(wires.named.values()),
                plugin_folders=self["plugins"],
                plugin_failures=list(dict.fromkeys(games.failures + wires.failures)),
            )
        except (Refusal, StoreError) as error:
            raise CannotStart(error) from None

    def _log_format(self) -> str:
        if (name := str(self["log-format"]).strip().lower()) not in FORMATS:
            raise Refusal(f"--log-format is text or json, not {self['log-format']!r}")
        return name

    def _store(self) -> str:
        where = (self["store"] or os.environ.get("GAMEHALL_STORE") or "gamehall.sqlite").strip()
        return "none" if where.lower() == "none" else os.path.expanduser(where)

    def _node_address(self) -> tuple[str, int]:
        if self["node-address"] is None:
            return "127.0.0.1", 0
        address = _host_and_port(self["node-address"])
        if not is_url(self._store()):  # It would be a hall of its own, behind the same balancer.
            raise Refusal("--node-address needs a postgresql:// URL in --store or $GAMEHALL_STORE")
        return address

    def _policy(self, games: Mapping[str, IGame]) -> Policy:
        if self["members-only"] and self._store() == "none":
            raise Refusal("--members-only needs a store to keep its members in")
        return Policy(
            members_only=bool(self["members-only"]),
            deal_of_the_day=self._deal_of_the_day(games),
            title=_title(self["title"]),
            welcome=_welcome(self["welcome"]),
            push_services=tuple(map(_push_service, self["push-service"])),
            pace=self._number("pace"),
            grace=self._number("grace"),
            fill_after=self._number("fill-after"),
            turn_clock=None if self["turn-clock"] is None else self._number("turn-clock"),
            batch_time=self._batch_time(),
            options=_option_defaults(self["option"], games),
            robots=_robots(self["robot"], games),
            tables_per_address=int(self._number("tables-per-address", least=1)),
            resume_for=self._number("resume-days") * DAY,
            keep_games=self._number("keep-days") * DAY or None,
        )

    def _batch_time(self) -> float:
        if self["batch-time"] is not None:
            return self._number("batch-time")
        commits_are_dear = self["strict-store"] or is_url(self._store())
        return 0.01 if commits_are_dear else Policy.batch_time

    def _deal_of_the_day(self, games: Mapping[str, IGame]) -> str | None:
        if self["deal-of-the-day"] is None:
            return None
        if self._store() == "none":
            raise Refusal("--deal-of-the-day needs a store, and cannot go with --store none")
        return game_named(games, self["deal-of-the-day"]).name

    def _admission(self) -> Admission:
        return Admission(
            connections=int(self._number("max-connections", least=1)),
            connections_per_address=int(self._number("connections-per-address", least=1)),
            proxies=tuple(map(_network, self["trust-proxy"])),
            origins=frozenset(map(_origin, self["origin"])),
        )

    def _number(self, flag: str, least: float = 0) -> float:
        try:
            number = float(self[flag])
        except ValueError:
            number = math.nan
        if not least <= number <= 1e9:
            raise Refusal(f"--{flag} must be a number, {least} or more, not {self[flag]!r}")
        return number


def endpoint_named(text: str) -> str:
    """An endpoint as it is, or one for ADDRESS:PORT or a bare port, which is on loopback."""
    text = text.strip()
    if short := _ADDRESS.fullmatch(text):
        host = (short[1] or short[2] or "localhost").lower().replace("localhost", "127.0.0.1")
        return f"tcp:{short[3]}:interface={quoteStringArgument(host)}"  # type: ignore[no-untyped-call]
    return text


def _push_service(url: str) -> str:
    address = url.strip().lower().removesuffix("/")
    if address.count("/") != 2 or (origin := origin_of(address + "/")) is None:
        raise Refusal(f"--push-service is a site such as https://push.example.org, not {url!r}")
    return origin


def _title(text: str) -> str:
    if not 0 < len(title := tidy(text)) <= MAX_TITLE:
        raise Refusal(f"--title is 1 to {MAX_TITLE} characters")
    return title


def _welcome(text: str) -> str:
    welcome = "\n".join(one_line(line).strip() for line in text.splitlines()).strip()
    if len(welcome) > MAX_WELCOME:
        raise Refusal(f"--welcome is limited to {MAX_WELCOME:,} characters")
    return welcome


def _option_defaults(flags: list[str], games: Mapping[str, IGame]) -> dict[str, dict[str, Value]]:
    given: dict[str, dict[str, str]] = {}
    for flag in flags:
        key, equals, value = flag.partition("=")
        game, dot, name = key.partition(".")
        if not (equals and dot):
            raise Refusal(f"--option is written GAME.NAME=VALUE, not {flag!r}")
        given.setdefault(game_named(games, game).name, {})[name] = value
    return {game: settle(options_of(games[game]), chosen) for game, chosen in given.items()}


def _robots(flags: list[str], games: Mapping[str, IGame]) -> dict[str, str]:
    robots = {}
    for flag in flags:
        name, equals, robot = flag.partition("=")
        if not equals:
            raise Refusal(f"--robot is written GAME=NAME, not {flag!r}")
        game = game_named(games, name)
        robots[game.name] = robot_named(game, robot)
    return robots


def _host_and_port(text: str) -> tuple[str, int]:
    with suppress(ValueError):
        parts = urlsplit(f"//{text.strip()}")
        if parts.hostname not in (None, "0.0.0.0", "::") and parts.netloc == text.strip():
            return str(parts.hostname), parts.port or 0
    raise Refusal(f"--node-address is this machine's HOST or HOST:PORT, not {text!r}")


def _network(text: str) -> IPv4Network | IPv6Network:
    try:
        return ip_network(text.strip(), strict=False)
    except ValueError:
        raise Refusal(f"--trust-proxy must be an IP address or network, not {text!r}") from None


def _page(origin: str) -> str:
    _origin(origin)
    parts = urlsplit(origin.strip())
    return f"{parts.scheme}://{parts.netloc}{parts.path.rstrip('/')}/"


def _origin(text: str) -> str:
    if (site := site_of(text)) is None:
        raise Refusal(f"--origin is written like https://example.org, not {text!r}")
    return site
