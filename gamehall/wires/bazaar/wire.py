"""Bazaar's seven sequences. The server leads each but the first, and waits for `(done)`."""

from collections import Counter, deque
from collections.abc import Iterator

from gamehall.games.bazaar import Bazaar, rules
from gamehall.games.bazaar.rules import Pebbles
from gamehall.hall import messages as m
from gamehall.hall.audience import Why
from gamehall.hall.news import News, Shown
from gamehall.kit import Refusal, Result
from gamehall.kit.events import End, Move
from gamehall.wires.bazaar import grammar
from gamehall.wires.bazaar.grammar import BUY, DONE, NAME, ROLL, TRADE, quote
from gamehall.wires.bazaar.sexp import Reader, Sexp, show
from gamehall.wires.wire import UNFINISHED, Peer, Wire

#: The forms of message that the client may send next.
Allowed = tuple[str, ...]


class BazaarWire(Wire):
    """It has no error message, so whatever is refused is a dismissal."""

    name = "bazaar"
    resumable = holds_seat = ousts_robots = False
    needs_robots = own_names = detailed = True

    @classmethod
    def recognises(cls, start: bytes) -> bool:
        return start.startswith(b'"')

    def __init__(self, peer: Peer) -> None:
        super().__init__(peer)
        self._reader = Reader()
        self._registration = b""
        self._sent: Sexp = b""
        self._allowed: Allowed = (NAME,)
        #: Sequences that wait for the one under way, each with what it allows in reply.
        self._queue: deque[tuple[Sexp, Allowed]] = deque()
        #: The reply to the client's move, once that has been taken. A roll's is not known yet.
        self._reply: tuple[Sexp | None, Allowed] | None = None
        self._pieces: dict[str, list[str]] = {}
        self._own = ""
        self._result: Result | None = None
        self._in_turn = self._game_over = False

    def feed(self, data: bytes) -> Iterator[Sexp]:
        yield from self._reader.feed(data)
        if not self._game_over:
            self.awaits = UNFINISHED if self._reader.mid_message else ""

    # From the client

    def read(self, frame: Sexp) -> m.Request | bytes:
        self._sent = frame
        try:
            return self._read(frame)
        except Refusal as refusal:
            raise Refusal(self._blame(refusal.reason), refusal.cause) from None

    def _read(self, frame: Sexp) -> m.Request | bytes:
        request = grammar.read_request(frame)
        if request.form not in self._allowed:
            raise Refusal("that is out of sequence")
        if isinstance(frame, bytes):
            self._registration, (name, code) = frame, grammar.read_name(frame)
            return m.JoinRequest(name, code, Bazaar.name, create=True)
        if request.form == ROLL:
            self._reply = None, (BUY, DONE)
            return m.AnswerRequest(None, rules.roll_choice(*request.pebbles[0]))
        if request.form == TRADE:
            return self._trade(*request.pebbles)
        if request.form == BUY:
            return self._buy(request.pebbles[0], request.stars)
        self._allowed, in_turn, self._in_turn = (), self._in_turn, False
        self.done = self._game_over and not self._queue
        return m.AnswerRequest(None, rules.DONE) if in_turn else self._next()

    def _trade(self, give: Pebbles, get: Pebbles) -> m.Request:
        equations = [rules.equation_in(tile) for tile in self._pieces["equations"]]
        if (give, get) not in rules.trades(equations):
            raise Refusal(f"that is none of the equations, {quote(equations, 1000)}", "illegal")
        self._require(give)
        self._reply = ["okay"], (BUY, DONE)
        return m.AnswerRequest(None, rules.trade_choice((give, get)))

    def _buy(self, price: Pebbles, stars: int) -> m.Request:
        market, card = self._pieces["market"], rules.card_tile(price)
        if card not in market or stars != rules.stars(price):
            cards = quote([grammar.card(tile) for tile in market], 1000)
            raise Refusal(f"that is none of the cards face up, {cards}", "illegal")
        self._require(price)
        self._reply = str(rules.points(price, len(self._pieces[self._own]) - len(price))), (DONE,)
        return m.AnswerRequest(None, card)

    def _require(self, pebbles: Pebbles) -> None:
        if not rules.covers(held := self._pieces[self._own], pebbles):
            raise Refusal(f"you hold only {quote(held)}", "illegal")

    def _blame(self, reason: str) -> str:
        return f"you sent {quote(self._sent)}, but {reason}"

    # To the client

    def write(self, message: News) -> bytes:
        match message:
            case m.SeatedMessage(_, seat):
                self._own, self._allowed = f"pebbles.{seat}", ()
            case Shown():
                return self._step(message) + self._next()
            case m.PromptMessage() if not self._in_turn:
                cards = map(grammar.card, self._pieces["market"])
                self._queue.append((["turn", *cards], (ROLL, TRADE)))
                return self._next()
            case m.TableMessage(table) if self._pieces and table.state == "stopped":
                return self._last_words("The game has stopped because of an error in its rules.")
            case m.TableMessage(names=list(names)) if self._result and not self._game_over:
                self._game_over, self.awaits = True, "acknowledge the result"
                self._queue.append((grammar.inform(_outcome(self._result, names)), (DONE,)))
                return self._next()
            case m.ErrorMessage(_, reason, request):
                reason = reason if request is None else self._blame(reason)
                allowed = " or ".join(self._allowed) or "nothing until your turn"
                return self._last_words(
                    f"Dismissed: {reason}." + f" Allowed now: {allowed}." * bool(self._own)
                )
            case m.LeftMessage(reason):
                return self._last_words(f"Dismissed: {reason}.")
        return b""

    def goodbye(self, why: Why) -> bytes:
        stopping = why == "stopping" and self._own and not self.done
        return self._last_words("The server is shutting down.") if stopping else b""

    def _step(self, shown: Shown) -> bytes:
        first, before = not self._pieces, Counter(self._pieces.get(self._own, ()))
        self._pieces.update((name, list(place)) for name, place in shown.places.items())
        for event in shown.step.events:
            # Within a turn, pebbles go only by the player's own trade or purchase.
            if isinstance(event, Move) and event.source == self._own and not self._in_turn:
                self._queue.append((["punish", event.pieces], (DONE,)))
            elif isinstance(event, End):
                self._result = event.result
        if first:
            equations = [rules.equation_in(tile) for tile in self._pieces["equations"]]
            return self._say([self._registration, *self._pieces[self._own], equations], ())
        if self._reply is None:
            return b""
        (reply, allowed), self._reply = self._reply, None
        return self._say(reply or ["okay", *(Counter(self._pieces[self._own]) - before)], allowed)

    def _next(self) -> bytes:
        if not self._queue or self._allowed:
            return b""
        message, allowed = self._queue.popleft()
        self._in_turn = ROLL in allowed
        return self._say(message, allowed)

    def _say(self, message: Sexp, allowed: Allowed) -> bytes:
        self._allowed = allowed
        return show(message) + b"\n"

    def _last_words(self, text: str) -> bytes:
        self.done = True
        return self._say(grammar.inform(text), ())


def _outcome(result: Result, names: list[str]) -> str:
    totals = ", ".join(f"{name} {n}" for name, n in zip(names, result.totals, strict=True))
    winners = ", ".join(names[seat] for seat in result.winners)
    return f"Game over: {totals}. Winner{'s' * (len(result.winners) > 1)}: {winners}."
