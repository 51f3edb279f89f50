"""A player of the crowd on the classic wire."""

from gamehall.client import classic
from gamehall.load.crowd import Player, pick


class ClassicPlayer(Player):
    #: How the bodies begin that show this player's hand, and a card that it has played.
    my_hand = my_card = b""
    hand = b""

    def arrive(self) -> None:
        self.send(classic.request(f"1{self.name}", {"Game": self.crowd.game}))

    def read(self, data: bytes) -> bytes:
        frames, rest = classic.frames(data)
        for head, body in frames:
            start = body[:4]
            if start == self.my_hand:
                self.hand = body
            elif start == self.my_card:
                if self.sent_at:
                    self.confirmed()
            elif start[:1] != b"B":
                self._told(head, body.decode(errors="replace"))
        return rest

    def _told(self, head: bytes, body: str) -> None:
        match body[:1]:
            case "D":
                hand = [] if body[2:3] == "M" else classic.laid(self.hand.decode())
                self._pick(classic.pickable(body, hand), int(body[1]))
            case "C" if body[1] != "0":
                self._pick(classic.laid(self.hand.decode()), int(body[1:-1]))
            case "K" if b"Game-Or" not in head:
                [choice] = pick(body.split("\n")[1:], 1)
                self.crowd.act(self, classic.request(f"7{choice}"))
            case "A":
                self.seat = int(body[1]) - 1
                self.my_hand, self.my_card = f"B{body[1]}HU".encode(), f"B{body[1]}CU".encode()
            case "F":
                self.crowd.tally.games += self.seat == 0
                self.send(classic.request(f"4{self.name}"))
            case "E":
                self.refused(body[4:])

    def _pick(self, cards: list[str], count: int) -> None:
        self.crowd.act(self, classic.request("2" + "".join(pick(cards, count))), count == 1)
