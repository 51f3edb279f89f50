"""Secret roles, waiting that gives nobody away, a pack's own chat, and voting for a seat."""

from gamehall.kit import Rules, Script, Turn, instant, name_of, own_card

WOLF = own_card("", "Werewolf", color="red", image="wolf.svg")
SEER = own_card("", "Seer", color="purple", image="eye.svg")
VILLAGER = own_card("", "Villager", color="green", image="house.svg")
NOBODY = "Nobody"


def drawing(path: str) -> str:
    svg = '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 24 24">'
    return f'{svg}<path fill="#fff8e8" fill-rule="evenodd" d="{path}"/></svg>'


def most_named(votes: list[int]) -> list[int]:
    most = max(map(votes.count, votes), default=0)
    return sorted({seat for seat in votes if votes.count(seat) == most})


@instant
def wary(turn: Turn) -> str:
    """Name a wolf that it has seen, and never one of its own pack or a proven villager."""
    known = " ".join([*turn.view.places["pack"], *turn.view.places["visions"]])
    seats = [choice for choice in turn.prompt.choices if choice != NOBODY]
    wolves = [seat for seat in seats if f"{seat} is a wolf" in known]
    return turn.random().choice(wolves or [seat for seat in seats if seat not in known] or seats)


class Werewolf(Rules):
    """Find the werewolves among you, before they eat the village.

    Everyone has a secret role. There is one seer, and one werewolf for up to six players, two for
    up to nine, or else three. Werewolves know each other, and have a chat of their own.

    # Night

    The werewolves pick a victim, by a vote if they differ. The seer learns whether one player is a
    werewolf.

    # Day

    Talk it over, and then vote. The player with the most votes is banished, unless there is a tie.
    Whoever leaves the game shows their role.

    The village wins when no werewolf is left. The werewolves win once they are half of the living.
    """

    name = "werewolf"
    seat_counts = (7, 5, 6, 8, 9, 10, 11, 12)
    emblem = (VILLAGER, WOLF, SEER)
    robots = {"wary": wary}
    art = {
        "wolf.svg": drawing("M3 1l6 5h6l6-5 1 12-10 10L2 13zm3 9 4 3V11zm12 0-4 1v2z"),
        "eye.svg": drawing("M1 12Q12-2 23 12 12 26 1 12zm7 0a4 4 0 1 0 0-.1z"),
        "house.svg": drawing("M12 2 1 12h3v10h6v-7h4v7h6V12h3z"),
    }

    def play(self) -> Script[list[int]]:
        self.deal()
        day = 0
        while not self.winners():
            day += 1
            yield from self.night(day)
            if not self.winners():
                yield from self.vote(day)
        for role in self.roles:
            self.show(role, role)
        self.note("The werewolves win" if self.winners() == self.wolves else "The village wins")
        return self.winners()

    def deal(self) -> None:
        roles = [SEER] + [WOLF] * ((len(self.seats) - 1) // 3)
        roles = self.chance.shuffled(roles + [VILLAGER] * (len(self.seats) - len(roles)))
        self.living = list(self.seats)
        self.wolves = [seat for seat in self.seats if roles[seat] == WOLF]
        self.seer = roles.index(SEER)
        self.roles = self.places("role", "row", "owner")
        for place, role in zip(self.roles, roles, strict=True):
            self.move(role, None, place)
        pack = self.place("pack", "row", self.wolves, label="The pack", counted=False)
        self.visions = self.place("visions", "row", [self.seer], label="Visions", counted=False)
        self.lay(pack, map(name_of, self.wolves))
        self.channel("The pack", self.wolves)

    def night(self, day: int) -> Script[None]:
        self.chapter(f"Night {day}")
        self.note(f"Night {day}. The village sleeps")
        wolves = [seat for seat in self.wolves if seat in self.living]
        prey = [seat for seat in self.living if seat not in wolves]
        asked = [self.pick_seat(wolf, prey, "Pick a victim") for wolf in wolves]
        if self.seer in self.living:
            asked.append(self.pick_seat(self.seer, self.others(self.seer), "Look into a soul"))
        answers = yield self.secretly(asked)
        for seen in answers[len(wolves) :]:
            vision = f"{name_of(seen)} is {'a' if seen in wolves else 'no'} wolf"
            self.move(vision, None, self.visions)
            self.say(f"{vision}.", to=self.seer)
        self.remove(self.chance.choice(most_named(answers[: len(wolves)])), "was eaten")
        yield self.pause(2)

    def vote(self, day: int) -> Script[None]:
        self.chapter(f"Day {day}")
        self.note(f"Day {day}. Talk, and then vote")
        for seat in self.living:
            self.note("", seat)
        votes = yield [
            self.pick_seat(seat, self.others(seat), "Vote to banish", instead=NOBODY)
            for seat in self.living
        ]
        for seat, vote in zip(self.living, votes, strict=True):
            self.note("Abstained" if vote == NOBODY else f"→ {name_of(vote)}", seat)
        match most_named([vote for vote in votes if vote != NOBODY]):
            case [banished]:
                self.remove(banished, "was banished")
            case _:
                self.say("Nobody is banished.")
        yield self.pause(3)

    def remove(self, seat: int, how: str) -> None:
        self.living.remove(seat)
        self.show(self.roles[seat], self.roles[seat])
        self.say(f"{how}.", seat)
        self.note(how.removeprefix("was ").capitalize(), seat)
        self.sit_out(set(self.seats) - set(self.living))
        if seat in self.wolves:
            self.channel("The pack", set(self.wolves) & set(self.living))

    def others(self, seat: int) -> list[int]:
        return [other for other in self.living if other != seat]

    def winners(self) -> list[int]:
        wolves = sum(seat in self.wolves for seat in self.living)
        if not wolves:
            return [seat for seat in self.seats if seat not in self.wolves]
        return self.wolves if 2 * wolves >= len(self.living) else []
