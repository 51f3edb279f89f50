"""Bazaar's seven sequences. The server leads each but the first, and waits for `(done)`."""

from collections import Counter, deque

from gamehall.games.bazaar import Bazaar, rules
from gamehall.games.bazaar.rules import Pebbles
from gamehall.hall.player import Telling
from gamehall.kit import Prompt, Refusal, Result, View
from gamehall.kit.events import Move
from gamehall.wires.bazaar import grammar
from gamehall.wires.bazaar.grammar import BUY, DONE, NAME, ROLL, TRADE, quote
from gamehall.wires.bazaar.sexp import Reader, Sexp, show
from gamehall.wires.connection import Connection, Pending
from gamehall.wires.link import Link

#: The forms of message that the client may send next.
Allowed = tuple[str, ...]


class BazaarProtocol(Connection[Sexp]):
    resumable = holds_seat = unique_name = False
    needs_robots = True

    #: Seconds to acknowledge the result.
    PARTING_TIME = 30

    def __init__(self, link: Link) -> None:
        super().__init__(link)
        #: What the client was dismissed for, which the arena reports.
        self.offence = ""
        self._reader = Reader()
        self._registration = b""
        self._allowed: Allowed = (NAME,)
        #: Sequences that wait for the one under way, each with what it allows in reply.
        self._queue: deque[tuple[Sexp, Allowed]] = deque()
        self._view: View | None = None
        self._seated = self._in_turn = self._game_over = False

    def dataReceived(self, data: bytes) -> None:
        try:
            for message in self._reader.feed(data):
                self.receive(message)
                if self.link.closing:
                    return
        except Refusal as refusal:
            self.refuse(refusal)
        self.mid_message(self._reader.mid_message)

    # From the client

    def handle(self, message: Sexp) -> Pending:
        request = grammar.read_request(message)
        if request.form not in self._allowed:
            raise Refusal("that is out of sequence")
        if isinstance(message, bytes):
            return self._register(message)
        if request.form == ROLL:
            self._roll(*request.pebbles[0])
        elif request.form == TRADE:
            self._trade(*request.pebbles)
        elif request.form == BUY:
            self._buy(request.pebbles[0], request.stars)
        else:
            self._done()
        return None

    def _register(self, text: bytes) -> Pending:
        name, code = grammar.read_name(text)
        self._registration = text
        if code is None:
            return self.hall.join_any(self, name, Bazaar.name)
        return self.hall.join(self, name, code, Bazaar.name, create=True)

    def _roll(self, color: str) -> None:
        before = Counter(self._pieces(f"pebbles.{self.seat}"))
        self.answer([rules.roll_choice(color)])
        self._tell(["okay", *(Counter(self._pieces(f"pebbles.{self.seat}")) - before)], (BUY, DONE))

    def _trade(self, give: Pebbles, get: Pebbles) -> None:
        equations = [rules.equation_in(tile) for tile in self._pieces("equations")]
        if (give, get) not in rules.trades(equations):
            raise Refusal(f"that is none of the equations, {quote(equations, 1000)}", "illegal")
        self._require(give)
        self.answer([rules.trade_choice((give, get))])
        self._tell(["okay"], (BUY, DONE))

    def _buy(self, price: Pebbles, stars: int) -> None:
        market, card = self._pieces("market"), rules.card_tile(price)
        if card not in market or stars != rules.stars(price):
            cards = quote([grammar.card(tile) for tile in market], 1000)
            raise Refusal(f"that is none of the cards face up, {cards}", "illegal")
        self._require(price)
        left = len(self._pieces(f"pebbles.{self.seat}")) - len(price)
        self.answer([card])
        self._tell(str(rules.points(price, left)), (DONE,))

    def _done(self) -> None:
        self._allowed = ()
        if self._in_turn:
            self._in_turn = False
            self.answer([rules.DONE])
        elif self._game_over and not self._queue:
            self.close()
        self._begin_next()

    def _require(self, pebbles: Pebbles) -> None:
        held = self._pieces(f"pebbles.{self.seat}")
        if not rules.covers(held, pebbles):
            raise Refusal(f"you hold only {quote(held)}", "illegal")

    def _pieces(self, place: str) -> list[str]:
        assert self._view is not None
        return self._view.places[place].pieces

    # From the hall

    def seated(self, token: str | None) -> None:
        self._seated, self._allowed = True, ()
        self.logged_in()

    def told(self, telling: Telling) -> None:
        own, view = f"pebbles.{self.seat}", telling.view
        if self._view is None:
            self._view = view
            equations = [rules.equation_in(tile) for tile in self._pieces("equations")]
            self._tell([self._registration, *self._pieces(own), equations], ())
        for event in telling.events:
            # Within a turn, pebbles go only by the player's own trade or purchase.
            if isinstance(event, Move) and event.source == own and not self._in_turn:
                self._begin(["punish", event.pieces], (DONE,))
        if view.result is not None:
            self._game_over = True
            self._begin(grammar.inform(self._outcome(view.result)), (DONE,))
            self.link.door.set_deadline(self.link, "acknowledge the result", self.PARTING_TIME)

    def asked(self, number: int, prompt: Prompt) -> None:
        if not self._in_turn:
            self._begin(["turn", *map(grammar.card, self._pieces("market"))], (ROLL, TRADE))

    def table_changed(self) -> None:
        if self._view is not None and self.room is not None and self.room.state == "stopped":
            self._last_words("The game has stopped because of an error in its rules.")

    def _outcome(self, result: Result) -> str:
        room, _ = self.at_seat()
        names = room.seats.names
        totals = ", ".join(f"{name} {n}" for name, n in zip(names, result.totals, strict=True))
        winners = ", ".join(names[seat] for seat in result.winners)
        return f"Game over: {totals}. Winner{'s' * (len(result.winners) > 1)}: {winners}."

    # To the client

    def _begin(self, message: Sexp, allowed: Allowed) -> None:
        self._queue.append((message, allowed))
        self._begin_next()

    def _begin_next(self) -> None:
        if self._queue and not self._allowed:
            message, allowed = self._queue.popleft()
            self._in_turn = ROLL in allowed
            self._tell(message, allowed)

    def _tell(self, message: Sexp, allowed: Allowed) -> None:
        self._allowed = allowed
        if not self.link.closing:
            self.send(show(message) + b"\n")

    def refuse(self, refusal: Refusal, message: Sexp | None = None) -> None:
        """This wire has no error message, so whatever is refused is a dismissal."""
        reason = refusal.reason
        if message is not None:
            reason = f"you sent {quote(message)}, but {reason}"
        self.offence = reason
        if self._seated:
            reason += f". Allowed now: {' or '.join(self._allowed) or 'nothing until your turn'}"
        self.dismissed(reason)

    def dismissed(self, reason: str) -> None:
        self._last_words(f"Dismissed: {reason}.")
        self.close()

    def close(self) -> None:
        if self._seated and self.room is None:  # The hall has put the table away.
            self._last_words("The server is shutting down.")
        super().close()

    def _last_words(self, text: str) -> None:
        if not self.link.closing:
            self.reply(show(grammar.inform(text)) + b"\n")
            self.link.close()
