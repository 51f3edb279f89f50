"""Hands that only the others see, picking a card by its position, and a shared result."""

from collections.abc import Iterator
from itertools import cycle

from gamehall.kit import (
    Offer,
    Option,
    Piece,
    Result,
    Rules,
    Script,
    Turn,
    face,
    instant,
    name_of,
    own_card,
    way,
)

COLORS = ("red", "yellow", "green", "blue", "white")
DECK = [own_card(number, color=color) for color in COLORS for number in "1112233445"]
HINTS, FUSES = 8, 3


def traits(card: Piece) -> tuple[str, str]:
    return face(card).color, face(card).big


@instant
def helpful(turn: Turn) -> str:
    """Launch a card that is sure to fit, or tell someone of one that does, or else discard."""
    places, choices = turn.view.places, turn.prompt.choices
    wanted = {(color, str(len(places[color]) + 1)) for color in COLORS}

    def is_sure(told: str) -> bool:
        could_be = {traits(card) for card in DECK if set(told.split()) <= set(traits(card))}
        return could_be <= wanted

    own = places[f"hand.{turn.seat}"]
    for at, told in own.tags.items():
        if is_sure(told):
            return f"Launch {at + 1}"
    for seat in sorted(range(turn.settings["seats"]), key=lambda seat: seat <= turn.seat):
        hand = places[f"hand.{seat}"]
        for at, card in enumerate(hand):
            told = hand.tags.get(at, "")
            for trait in traits(card)[::-1] if traits(card) in wanted and not is_sure(told) else ():
                if trait not in told and (hint := f"Tell {name_of(seat)} {trait}") in choices:
                    return hint
    discard = f"Discard {min(range(len(own)), key=lambda at: at in own.tags) + 1}"
    return discard if discard in choices else turn.random().choice(choices[len(own) :] or choices)


class Fireworks(Rules):
    """Build a display together, holding cards that everyone can see but you.

    Each of five colours goes up from 1 to 5. A colour has three 1s, one 5, and two of each other
    number. On your turn, do one of these:

    - **Tell** another player which of their cards have one colour, or one number. It costs a hint.
    - **Discard** a card, which earns a hint back. You cannot while all eight are in hand.
    - **Launch** a card. If it is not the next of its colour, it is lost and a fuse burns. A 5 earns
      a hint back.

    After the last card is drawn, everyone has one more turn. You all win if [[goal]] cards are in
    the sky by then, and all lose if the third fuse burns.
    """

    name = "fireworks"
    seat_counts = (3, 2, 4, 5)
    emblem = (DECK[0], DECK[13], DECK[35])
    robots = {"helpful": helpful}
    options = (Option("goal", 15, "Cards in the sky that win", range(1, 26)),)
    waivers = {"secrecy: Tag(": "a hint tells a player about their own cards"}

    def play(self) -> Script[Result]:
        self.deal()
        last_turns = len(self.seats)
        for seat in cycle(self.clockwise_from(self.first)):
            last_turns -= not self.stock
            yield from self.turn(seat)
            launched = sum(map(len, self.sky.values()))
            if not self.fuses.value or not last_turns or launched == 25:
                break
        self.score([launched] * len(self.seats), "Cards in the sky")
        goal = self.settings["goal"]
        self.note(f"{launched} in the sky, of {goal} needed" if self.fuses.value else "It blew up")
        return self.shared(won=self.fuses.value > 0 and launched >= goal)

    def deal(self) -> None:
        self.hands = self.places("hand", "row", "others")
        self.sky = {color: self.place(color, "stack", label=color.title()) for color in COLORS}
        self.stock = self.place("stock", "stack", "none", label="Stock")
        self.discards = self.place("discards", "stack", label="Discards")
        self.hints = self.counter("hints", HINTS, label="Hints", icon="blue")
        self.fuses = self.counter("fuses", FUSES, label="Fuses", icon="red")
        self.lay(self.stock, self.chance.shuffled(DECK))
        for hand in self.hands * (5 if len(self.seats) < 4 else 4):
            self.take(self.stock, -1, hand)

    def turn(self, seat: int) -> Script[None]:
        verbs = ["Discard", "Launch"] if self.hints.value < HINTS else ["Launch"]
        hand = self.hands[seat]
        ways = [
            way(f"{verb} {at + 1}", hand.at(at), button=verb, value=(verb, at))
            for verb in verbs
            for at in range(len(hand))
        ]
        text = "Press one of your cards" + ", or another's to tell of it" * bool(self.hints.value)
        match (yield self.choose(seat, [*ways, *self.tellings(seat)], text)):
            case "Tell", other, trait:
                self.tell(seat, other, trait)
                return
            case "Discard", at:
                self.say(f"discards {{{self.take(hand, at, self.discards)}}}", seat)
                self.pay(1, None, self.hints)
            case "Launch", at:
                self.launch(seat, at)
        if self.stock:
            self.take(self.stock, -1, hand)

    def tellings(self, seat: int) -> Iterator[Offer]:
        for other in self.clockwise_from(seat)[1:] if self.hints.value else ():
            for at, card in enumerate(hand := self.hands[other]):
                for trait in traits(card):
                    choice, value = f"Tell {name_of(other)} {trait}", ("Tell", other, trait)
                    yield way(choice, hand.at(at), button=f"Tell: {trait}", value=value)

    def tell(self, seat: int, other: int, trait: str) -> None:
        hand = self.hands[other]
        meant = [at for at, card in enumerate(hand) if trait in traits(card)]
        known = {at: f"{hand.tags.get(at, '')} {trait}".split() for at in meant}
        tags = {at: " ".join(t for t in traits(hand[at]) if t in known[at]) for at in meant}
        self.tag(hand, {**hand.tags, **tags})
        self.mark(hand, at=meant)
        self.pay(1, self.hints, None)
        self.say(f"tells {name_of(other)} which cards are {trait}.", seat)

    def launch(self, seat: int, at: int) -> None:
        color, number = traits(self.hands[seat][at])
        fits = int(number) == len(self.sky[color]) + 1
        card = self.take(self.hands[seat], at, self.sky[color] if fits else self.discards)
        self.say(f"launches {{{card}}}" + ("" if fits else ", and it fizzles."), seat)
        if not fits:
            self.pay(1, self.fuses, None)
        elif number == "5" and self.hints.value < HINTS:
            self.pay(1, None, self.hints)
