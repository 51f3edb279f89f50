"""One client of the JSON protocol, whichever way its messages are framed."""

from typing import ClassVar

import msgspec

from gamehall.hall.names import one_line, read_name
from gamehall.hall.player import Telling
from gamehall.kit import Prompt, Refusal, View
from gamehall.wires.connection import Connection, Pending
from gamehall.wires.json import describe
from gamehall.wires.json import messages as m

_decode = msgspec.json.Decoder(m.Request).decode
_encode = msgspec.json.Encoder().encode


class Session(Connection[bytes]):
    MAX_MESSAGE = 16 * 1024
    #: What the costlier requests take from the allowance of messages.
    COSTS = {m.GamesRequest: 5, m.RulesRequest: 5, m.HintRequest: 20}
    COSTS |= dict.fromkeys((m.LobbyRequest, m.OpenRequest, m.WatchRequest), 10)

    framing: ClassVar[str]

    def frame(self, payload: bytes) -> bytes:
        raise NotImplementedError

    # From the client

    def handle(self, message: bytes) -> Pending:
        request = _read(message)
        if type(request) is m.AnswerRequest:
            answer = request.answer
            self.answer((answer,) if isinstance(answer, str) else answer, request.prompt)
            return None
        if self.room is None:
            self.logged_in(False)
        if not self.spend(self.COSTS.get(type(request), 1) - 1):
            return None
        return self._serve(request)

    def _serve(self, request: m.Request) -> Pending:
        match request:
            case m.PingRequest():
                self._reply(m.PongMessage())
            case m.GamesRequest():
                self._reply(describe.games(self.hall.house))
            case m.RulesRequest():
                self._reply(describe.rules(request, self.hall.house))
            case m.LobbyRequest():
                return self._show_lobby()
            case m.PeekRequest(code):
                return self._peek(code)
            case m.OpenRequest():
                return self._open(request)
            case m.JoinRequest(name, None, game):
                return self.hall.join_any(self, read_name(name), game)
            case m.JoinRequest(name, str(code), game, seat, create):
                name = read_name(name)
                return self.hall.join(self, name, code, game, create=create, seat=seat, oust=True)
            case m.WatchRequest(code):
                return self.hall.watch(self, code)
            case m.ResumeRequest(token):
                return self.hall.resume(self, token)
            case _:
                return self._serve_at_table(request)
        return None

    def _serve_at_table(self, request: m.Request) -> Pending:
        if self.room is None:
            raise Refusal("you are not at a table")
        match request:
            case m.LeaveRequest():
                self.room.drop(self, for_good=True)
                self.dismissed("you have left the table")
            case m.SyncRequest():
                self.hall.house.check_open()
                self.table_changed()
                self.rebuild()
            case m.RobotRequest(number, robot):
                self.at_seat()[0].add_robots(number, robot)
            case m.ChatRequest(text, sound, channel):
                self.room.chat(self.at_seat()[1], text, sound, channel)
            case m.AgainRequest():
                self.play_again()
            case m.HintRequest():
                return self._hint()
        return None

    async def _show_lobby(self) -> None:
        tables = await self.hall.directory.lobby()
        self._reply(m.LobbyMessage([describe.listed(table, self.hall.house) for table in tables]))

    async def _peek(self, code: str) -> None:
        self._say(m.LobbyMessage([describe.table(await self.hall.find(code)).table]))

    async def _open(self, request: m.OpenRequest) -> None:
        room = await self.hall.open(
            self,
            read_name(request.name),
            request.game,
            options=request.options,
            public=request.public,
            robot=request.robot,
            clock=request.clock,
        )
        if request.fill and not room.closed:
            room.add_robots(None)

    async def _hint(self) -> None:
        room, seat = self.at_seat()
        if sum(bool(each.token) for each in room.seats) > 1:
            raise Refusal("hints are only for a table with no other person")
        if room.dealer is None or seat not in room.dealer.asked:
            raise Refusal("it is not your turn")
        number = room.dealer.asked[seat][0]
        self._say(m.HintMessage(number, await room.dealer.suggest(seat, hint=True)))

    # To the client

    def refuse(self, refusal: Refusal, message: bytes | None = None) -> None:
        try:
            request = str(_read(message or b"").__struct_config__.tag)
        except Refusal:
            request = None
        self._reply(m.ErrorMessage(refusal.cause, one_line(refusal.reason), request))

    def seated(self, token: str | None) -> None:
        assert self.room is not None
        self.logged_in()
        self._say(m.SeatedMessage(self.room.code, self.seat, token))

    def table_changed(self) -> None:
        assert self.room is not None
        self._say(describe.table(self.room))

    seats_changed = table_changed

    def rebuild(self) -> None:
        if self.room is not None and (dealer := self.room.dealer) is not None:
            match, seat = dealer.match, self.seat
            view = match.table.view.seen_by(seat)
            waiting = match.waiting(seat) if dealer.asked else []
            clock = dealer.time_left if match.shows_clock(seat) else None
            self._say(m.ViewMessage(dealer.n_for(seat), view, waiting, clock))
            if self.seat in dealer.asked:
                self.asked(*dealer.asked[self.seat])

    def game_begun(self, restarted: bool) -> None:
        assert self.room is not None
        self.table_changed()
        blank = View(totals=(0,) * len(self.room.seats))
        self._say(m.ViewMessage(self.room.offset, blank, [], None))

    def told(self, telling: Telling) -> None:
        if self.framing in telling.shared:
            self.send(telling.shared[self.framing])
            return
        events = telling.seen_by(self.seat)
        message = m.EventsMessage(telling.n, events, telling.waiting, telling.clock)
        self.send(data := self.frame(_encode(message)))
        if events is telling.events:
            telling.shared[self.framing] = data

    def asked(self, number: int, prompt: Prompt) -> None:
        self._say(
            m.PromptMessage(
                number, prompt.text, prompt.place, prompt.pieces, prompt.count, prompt.choices,
                prompt.why, prompt.to, prompt.automatic, prompt.ways, prompt.least, prompt.most,
                prompt.ordered, prompt.number, prompt.writing, prompt.button, prompt.secret,
            )
        )  # fmt: skip

    def heard(self, seat: int, text: str, sound: str | None, channel: str | None) -> None:
        assert self.room is not None
        self._say(m.ChatMessage(seat, self.room.seats[seat].name, text, sound, channel))

    def notice(self, text: str) -> None:
        self._reply(m.NoticeMessage(text))

    def dismissed(self, reason: str) -> None:
        self.logged_in(False)
        self._say(m.LeftMessage(reason))

    def _say(self, message: m.Message) -> None:
        self.send(self.frame(_encode(message)))

    def _reply(self, message: m.Message) -> None:
        self.reply(self.frame(_encode(message)))


def _read(message: bytes) -> m.Request:
    try:
        request: m.Request = _decode(message)
    except msgspec.ValidationError as error:
        if str(error).startswith("Invalid value") and str(error).endswith("`$.type`"):
            known = ", ".join(str(kind.__struct_config__.tag) for kind in m.Request.__args__)
            raise Refusal(f"no such request; there are: {known}", "unknown") from None
        raise Refusal(str(error)[:200], "malformed") from None
    except (msgspec.DecodeError, UnicodeError) as error:
        raise Refusal(str(error)[:200], "malformed") from None
    except RecursionError:
        raise Refusal("the message is nested too deeply", "limit") from None
    return request
