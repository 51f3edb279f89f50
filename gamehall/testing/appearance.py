"""What will be hard to use, or will not be drawn as its author expects."""

import re
from collections.abc import Iterator, Sequence

from gamehall.kit import IGame, Prompt, View, face
from gamehall.kit.art import images_of
from gamehall.kit.book import rule_book
from gamehall.kit.events import Event, Move

#: The smallest phone's width, less its margins, and the least that a finger can press, in pixels.
SCREEN, SMALLEST = 340, 24
MOST_BOARDS, MOST_PLACES, MOST_IN_A_ROW, MOST_BUTTONS = 4, 16, 40, 40


def crowding(view: View, prompts: Sequence[Prompt]) -> Iterator[str]:
    places = [place for place in view.places.values() if not place.closed]
    for place in places:
        across = max(place.columns, len(place) // place.columns) if place.columns else 0
        if across * SMALLEST > SCREEN and place.look != "sheet":
            size = f"{across} cells long, so each is {SCREEN // across} px"
            yield f"{place.name} is {size}, and a player must enlarge it to press one."
        if place.shape in ("row", "hand") and len(place) > MOST_IN_A_ROW:
            yield f'{place.name} spreads out {len(place)} pieces. Could it be a "stack"?'
    if (common := sum(place.owner is None for place in places)) > MOST_PLACES:
        yield f"There are {common} places in the middle. Close those not in use, or use a board."
    for prompt in prompts:
        drawn = [place for place in places if place.counted or place.shows(prompt.seat)]
        if (boards := sum(place.shape == "grid" for place in drawn)) > MOST_BOARDS:
            yield f"Seat {prompt.seat} sees {boards} boards, and a phone shows one at a time."
        buttons = len(set(prompt.choices) - {way.choice for way in prompt.ways})
        if buttons > MOST_BUTTONS:
            yield f"{prompt.text!r} has {buttons} buttons. Use ask_number, or ways to press things."


def doubts(game: IGame, view: View, prompts: Sequence[Prompt]) -> Iterator[str]:
    for prompt in prompts:
        place = view.places.get(prompt.place or "")
        if place and place.shape == "grid" and any(place.count(p) > 1 for p in prompt.pieces):
            yield (
                f"{prompt.text!r} picks among equal pieces in {place.name}, so the answer cannot"
                " say which. Open it with self.grid, and use pick_cell or pick_route."
            )
    for place in view.places.values():
        for image in {face(piece).image for piece in place} - {"", *images_of(game)}:
            yield f"A piece in {place.name} has the image {image}, which the game's `art` lacks."


def shifted(event: Event, view: View) -> Iterator[str]:
    if isinstance(event, Move) and event.source and view.places[event.source].shape == "grid":
        yield (
            f"A move out of {event.source} shifts all the cells after it."
            " Open it with self.grid, and use take or shift."
        )


def unread_brackets(game: IGame) -> Iterator[str]:
    for brackets in re.findall(r"\[\[.{0,30}", rule_book(game, {})):
        yield f"The rule book has {brackets!r}, which names no option."
