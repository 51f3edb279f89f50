"""Keep one seat's view up to date. An event's own `apply` is for a view with nothing hidden."""

from gamehall.kit import BACK, Piece, View
from gamehall.kit.events import Deal, Event, Gather, Move


def follow(view: View, event: Event, seat: int | None) -> None:
    def as_seen(place: str | None, pieces: tuple[Piece, ...]) -> tuple[Piece, ...]:
        return pieces if place is None or view.places[place].shows(seat) else (BACK,) * len(pieces)

    match event:
        case Move(source, target, pieces, at):
            Move(source, None, as_seen(source, pieces), at).apply(view)
            Move(None, target, as_seen(target, pieces)).apply(view)
        case Gather() | Deal():
            event.apply(view)
            view.places = {name: place.seen_by(seat) for name, place in view.places.items()}
        case _:
            event.apply(view)
