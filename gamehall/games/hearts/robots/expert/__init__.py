"""The strongest robot: networks trained by self-play, and a search over the hidden cards."""

from collections.abc import Sequence

from gamehall.games.hearts.robots.memory import Memory
from gamehall.games.hearts.robots.steady import steady
from gamehall.kit import Card, Turn, valuing
from gamehall.kit.prompts import Answer


def _worths(turn: Turn, played: Answer) -> dict[Answer, float]:
    from gamehall.games.hearts.robots.expert import appraisal

    memory = Memory(turn)
    return (
        appraisal.passes(turn, memory, played) if len(played) > 1 else appraisal.cards(turn, memory)
    )


@valuing(_worths, given_answer=True)
def expert(turn: Turn) -> Card | Sequence[Card]:
    """Reads the other hands from their play, shoots and stops moons, and plays to win the game."""
    if len(turn.prompt.pieces) == 1:
        return turn.prompt.pieces[0]
    memory = Memory(turn)
    if not memory.whole:
        return steady(turn)
    # Imported late, so that only the processes that think have to carry NumPy.
    from gamehall.games.hearts.robots.expert.search import trained

    choose = trained().choose_pass if turn.prompt.count > 1 else trained().choose_card
    return choose(turn, memory)
