"""The rules of Hearts as pure functions, which the table and the robots share."""

from collections.abc import Iterable, Sequence

from gamehall.kit import DECK, HEARTS, Card, Playable, Settings, following, leading, suit

QUEEN = "QS"
JACK = "JD"
JACK_POINTS = -10
MOON = 26
PENALTY = {card: 13 if card == QUEEN else int(suit(card) == HEARTS) for card in DECK}

_LEFT_OUT = {3: {"2D"}, 4: set(), 5: {"2C", "2D"}}
DECKS = {seats: [card for card in DECK if card not in out] for seats, out in _LEFT_OUT.items()}


def opening_card(seats: int) -> Card:
    """The lowest club."""
    return DECKS[seats][0]


def pass_step(deal: int, settings: Settings) -> int:
    """How many seats to the left cards go in this deal, counted from 0. Zero is no pass."""
    seats: int = settings["seats"]
    steps = [1, seats - 1, 2] if seats == 4 else [1, seats - 1]
    steps = {"hold": [*steps, 0], "always": steps, "none": [0]}[settings["passing"]]
    return steps[deal % len(steps)]


def playable(
    hand: Sequence[Card], trick: Sequence[Card], first_trick: bool, broken: bool, settings: Settings
) -> Playable:
    if not trick:
        if first_trick:
            card = opening_card(settings["seats"])
            return [card], f"the lowest club, {{{card}}}, leads the first trick"
        return leading(hand, None if broken else HEARTS)
    if followers := following(hand, trick[0]):
        return followers
    if first_trick and not settings["first_trick_points"]:
        safe = [card for card in hand if not PENALTY[card]]
        return safe or hand, "no hearts or queen of spades on the first trick"
    return hand, ""


def breaks_hearts(card: Card, settings: Settings) -> bool:
    return card[1] == HEARTS or (card == QUEEN and settings["queen_breaks_hearts"])


def penalty(cards: Iterable[Card]) -> int:
    """Hearts and the queen, without the jack's bonus."""
    return sum(map(PENALTY.__getitem__, cards))


def points(cards: Sequence[Card], settings: Settings) -> int:
    return penalty(cards) + (JACK_POINTS if settings["jack"] and JACK in cards else 0)


def shooter(taken: Sequence[Sequence[Card]]) -> int | None:
    """The seat that took every heart and the queen."""
    return next((seat for seat, cards in enumerate(taken) if penalty(cards) == MOON), None)


def deal_scores(
    taken: Sequence[Sequence[Card]], totals: Sequence[int], deals: int, settings: Settings
) -> list[int]:
    """What each seat scores for the cards it took. `deals` counts this one."""
    scores = [points(cards, settings) for cards in taken]
    moon = shooter(taken)
    if moon is None:
        return scores
    scores[moon] -= MOON
    added = [score + MOON * (seat != moon) for seat, score in enumerate(scores)]
    subtracted = [score - MOON * (seat == moon) for seat, score in enumerate(scores)]
    if settings["moon"] == "safe":
        won = winners([a + b for a, b in zip(totals, added, strict=True)], deals, settings)
        return subtracted if won and moon not in won else added
    return added if settings["moon"] == "add" else subtracted


def winners(totals: Sequence[int], deals: int, settings: Settings) -> list[int]:
    """Who has won after this many deals: nobody, if play goes on."""
    lowest = [seat for seat, total in enumerate(totals) if total == min(totals)]
    if settings["deals"]:
        return lowest if deals >= settings["deals"] else []
    return lowest if max(totals) >= settings["target"] and len(lowest) == 1 else []
