from gamehall.kit import Rules, events
from gamehall.testing import Position


def game(script, **more):
    return type("Game", (Rules,), {"name": "game", "play": script, "seat_counts": (3,), **more})


def told(table, seat):
    return events.seen_by(seat, table.events, table.view.places)


def asked(question):
    """A table at this question, and a list to which the script adds what it is given."""
    given = []

    def script(self):
        given.append((yield question(self)))

    return Position(game(script)), given


def after(actions):
    """A table once these things have been done on it."""

    def script(self):
        actions(self)
        yield self.choose(0, ["go"])

    return Position(game(script))
