"""The rules of Spades as pure functions, which the table and the robot share."""

from collections.abc import Sequence

from gamehall.kit import SPADES, Card, Playable, Settings, following, leading

TEAMS = ((0, 2), (1, 3))
NIL, BLIND_NIL, LOOK = "Nil", "Blind nil", "See my cards"
BIDS = (NIL, *map(str, range(1, 14)))
NIL_STAKES = {NIL: 100, BLIND_NIL: 200}
BAG_LIMIT, BAG_PENALTY = 10, 100
LOSING_TOTAL = -200


def playable(hand: Sequence[Card], trick: Sequence[Card], broken: bool) -> Playable:
    if not trick:
        return leading(hand, None if broken else SPADES)
    return following(hand, trick[0]) or (hand, "")


def progress(bid: str, tricks: int) -> str:
    """The note beside a seat, which `bid_in` reads."""
    return f"Bid {bid.lower()}, took {tricks}" if tricks else f"Bid {bid.lower()}"


def bid_in(note: str) -> str:
    return note.removeprefix("Bid ").partition(",")[0].capitalize()


def contract(bids: Sequence[str]) -> int:
    return sum(int(bid) for bid in bids if bid not in NIL_STAKES)


def bags_held(total: int) -> int:
    """Only bags score less than ten, so a total's last digit counts them."""
    return total % BAG_LIMIT


def score_parts(
    bids: Sequence[str], tricks: Sequence[int], total: int, settings: Settings
) -> list[tuple[str, int]]:
    """What one partnership scores for its two bids and the tricks that each took, and why."""
    parts, bags, made = [], 0, 0
    for bid, taken in zip(bids, tricks, strict=True):
        if bid in NIL_STAKES:
            stake = NIL_STAKES[bid]
            parts.append((f"{bid} lost", -stake) if taken else (f"{bid} made", stake))
            bags += taken
        else:
            made += taken
    owed = contract(bids)
    parts.append((f"Made {owed}", 10 * owed) if made >= owed else (f"Missed {owed}", -10 * owed))
    bags += max(made - owed, 0)
    parts.append(("Bags", bags))
    if settings["bags"]:
        parts.append(("Ten bags", -BAG_PENALTY * ((bags_held(total) + bags) // BAG_LIMIT)))
    return [(why, points) for why, points in parts if points]


def deal_score(bids: Sequence[str], tricks: Sequence[int], total: int, settings: Settings) -> int:
    return sum(points for _, points in score_parts(bids, tricks, total, settings))


def winners(totals: Sequence[int], settings: Settings, deals: int = 0) -> tuple[int, ...]:
    """Who has won after this many deals: nobody, if play goes on, and everyone in a draw."""
    high, low = max(totals), min(totals)
    if settings.get("deals"):
        over = deals >= settings["deals"]
    else:
        over = high > low and (high >= settings["target"] or low <= LOSING_TOTAL)
    return tuple(seat for seat, total in enumerate(totals) if over and total == high)
