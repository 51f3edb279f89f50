"""Drawing a round's tables, so that entrants meet again as seldom as may be."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Sequence
from itertools import permutations
from typing import Generic, TypeVar

from gamehall.kit import Chance

T = TypeVar("T", bound=Hashable)


class Meetings(Generic[T]):
    """Who has sat with whom. None is a seat that no entrant took: short tables are shared out."""

    def __init__(self, tables: Iterable[Sequence[T | None]] = ()) -> None:
        self._met: defaultdict[T | None, Counter[T | None]] = defaultdict(Counter)
        for table in tables:
            self.note(table)

    def note(self, table: Sequence[T | None]) -> None:
        for one, other in permutations(set(table), 2):
            self._met[one][other] += 1

    def draw(
        self, entrants: Sequence[T], seats: int, chance: Chance, fewest_tables: int = 1
    ) -> list[tuple[T | None, ...]]:
        """The next round's tables, by seat. They are not noted.

        Tables differ by one entrant at most, and a short one has None in its last seats. For
        duplicate deals ask for two tables at the least, so that there is someone to compare with.
        """
        order = chance.shuffled(entrants)
        count = min(len(order), max(fewest_tables, -(-len(order) // seats)))
        met = [[row.get(other, 0) for other in order] for row in map(self._met.__getitem__, order)]
        sizes = [len(order[table::count]) for table in range(count)]
        alone = [self._met[entrant][None] for entrant in order]
        plan = _Plan(met, [[times * (size < seats) for times in alone] for size in sizes])
        plan.fill(sizes)
        return [
            (*chance.shuffled(order[n] for n in table), *[None] * (seats - len(table)))
            for table in plan.improved(chance)
        ]


class _Plan:
    """Numbered entrants at tables. Its cost is how often those who sit together have met before."""

    #: The search for a cheaper plan ends after this many swaps, or this many that found none.
    MOST_SWAPS, PATIENCE = 150, 40

    def __init__(self, met: list[list[int]], costs: list[list[int]]) -> None:
        self._met = met
        #: By table and entrant: what it costs for that entrant to be there.
        self._costs = costs
        self._table_of = [0] * len(met)

    def fill(self, sizes: Sequence[int]) -> None:
        """Seat each in turn at the cheapest table that has room."""
        room = dict(enumerate(sizes))
        for entrant, met in enumerate(self._met):
            _, _, table = min((self._costs[at][entrant], -room[at], at) for at in room)
            self._table_of[entrant] = table
            self._costs[table] = [a + b for a, b in zip(self._costs[table], met, strict=True)]
            room[table] -= 1
            if not room[table]:
                del room[table]

    def improved(self, chance: Chance) -> list[list[int]]:
        """The cheapest tables that swaps lead to. A swap may cost, to get out of a dead end."""
        best, saved, most_saved, found_at = list(self._table_of), 0, 0, 0
        just_moved: tuple[int, ...] = ()
        for swap in range(self.MOST_SWAPS):
            costly = [n for n, table in enumerate(self._table_of) if self._costs[table][n]]
            if not costly or swap - found_at > self.PATIENCE:
                break
            one = chance.choice(costly)
            savings = self._savings(one, just_moved)
            if not savings:
                continue
            most = max(savings.values())
            other = chance.choice([n for n, saving in savings.items() if saving == most])
            self._swap(one, other)
            saved, just_moved = saved + most, (one, other)
            if saved > most_saved:
                best, most_saved, found_at = list(self._table_of), saved, swap
        tables: list[list[int]] = [[] for _ in self._costs]
        for entrant, table in enumerate(best):
            tables[table].append(entrant)
        return tables

    def _savings(self, one: int, barred: Sequence[int]) -> dict[int, int]:
        """What is saved if this entrant changes places with each of those at other tables."""
        costs, home, met = self._costs, self._table_of[one], self._met[one]
        here = costs[home]
        return {
            other: here[one] + costs[at][other] - costs[at][one] - here[other] + 2 * met[other]
            for other, at in enumerate(self._table_of)
            if at != home and other not in barred
        }

    def _swap(self, one: int, other: int) -> None:
        table_of, met = self._table_of, self._met
        for leaving, coming in (one, other), (other, one):
            columns = zip(self._costs[table_of[leaving]], met[leaving], met[coming], strict=True)
            self._costs[table_of[leaving]] = [cost - less + more for cost, less, more in columns]
        table_of[one], table_of[other] = table_of[other], table_of[one]
