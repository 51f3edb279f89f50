"""What a seat remembers of the deal, read from the events that it was told."""

from gamehall.kit import Card, Turn, events


class Memory:
    def __init__(self, turn: Turn) -> None:
        places = turn.view.places
        self.seat = turn.seat
        self.settings = turn.settings
        self.seats: int = turn.settings["seats"]
        self.hand: list[Card] = places[f"hand.{self.seat}"].pieces
        others = [(self.seat + n) % self.seats for n in range(1, self.seats)]
        self.trick = [card for seat in others for card in places[f"centre.{seat}"].pieces]
        #: False for a client that came to the table in the middle of this deal.
        self.whole = False
        #: How many seats to the left this deal passes.
        self.step = 0
        self.passed: tuple[Card, ...] = ()
        self.received: tuple[Card, ...] = ()
        #: Every card played, in order, and the seat that it came from.
        self.played: list[Card] = []
        self.players: list[int] = []
        self.taken: list[list[Card]] = [[] for _ in range(self.seats)]

        for event in turn.events:
            if type(event) is events.Move and event.source and event.target:
                giver, target = places[event.source].owner, places[event.target]
                if target.shape == "trick" and giver is not None:
                    self.played += event.pieces
                    self.players.append(giver)
                elif giver == self.seat:
                    self.passed = event.pieces
                elif target.owner == self.seat:
                    self.received = event.pieces
            elif type(event) is events.Take:
                self.taken[event.trick.taker] += event.trick.cards
            elif type(event) is events.Pass:
                self.step, self.whole = event.step, True
