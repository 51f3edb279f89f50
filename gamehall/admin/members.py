"""The operator's commands about members and invitations."""

from twisted.logger import Logger

from gamehall.admin import messages as m
from gamehall.admin.words import counted
from gamehall.club import words
from gamehall.club.club import Club
from gamehall.hall import names
from gamehall.hall.doorman import minute
from gamehall.kit import Refusal
from gamehall.store.club import members, roster

log = Logger()

MOST_INVITATIONS = 500


async def find(club: Club, text: str) -> roster.Entry:
    """By id, or else by name. A name that only looks like a member's is not theirs."""
    typed = names.read_name(text)
    found = await club.store.read(roster.with_ids, [typed.lower()])
    if not found:
        found = await club.store.read(roster.named, words.read_name(typed).folded)
        if found and names.key(found[0].name) != names.key(typed):
            raise Refusal(f"no member is called {typed}; did you mean {found[0].name}?")
    if not found:
        raise Refusal(f"no member has the name or id {typed}", "not_found")
    return found[0]


async def invite(club: Club, command: m.Invite, page: str) -> str:
    if not 1 <= command.count <= MOST_INVITATIONS:
        raise Refusal(f"--count is from 1 to {MOST_INVITATIONS}", "limit")
    codes = [await club.membership.new_link(None, command.seconds) for _ in range(command.count)]
    made, until = counted(len(codes), "invitation"), _ending(club, command.seconds)
    log.info("Admin: made {made}", made=made)
    links = [f"{page}#invite={code}" for code in codes]
    return "\n".join([f"{made}, each for one person, until {until}:", *links])


async def uninvite(club: Club) -> str:
    count = await club.store.write(roster.cancel_invitations, club.hall.context.wall())
    done = f"cancelled {counted(count, 'unused invitation')}"
    log.info("Admin: {done}", done=done)
    return done


async def change(club: Club, command: m.AboutMember, page: str) -> str:
    member = await find(club, command.member)
    match command:
        case m.Link(_, seconds, revoke):
            if revoke:
                await club.store.write(members.revoke, member.id, None, club.hall.context.wall())
            link = f"{page}#link={await club.membership.new_link(member.id, seconds)}"
            done = f"this signs one device in as {member.name}, until {_ending(club, seconds)}"
            done += f"{', and their others are signed out' * revoke}:\n{link}"
        case m.Organiser(_, organiser):
            await club.store.write(roster.set_organiser, member.id, organiser)
            done = f"{member.name} is {'an' if organiser else 'not an'} organiser"
        case m.Rename(_, text):
            done = f"{member.name} is now called {await club.renamer.rename(member.id, text)}"
        case m.Erase():
            await club.eraser.erase(member.id)
            done = f"erased {member.name}"
    await club.roll.changed(member.id)
    # A name in the log would outlast its erasing.
    log.info(
        "Admin: {command} for member {id}", command=command.__struct_config__.tag, id=member.id
    )
    return done


async def rerate(club: Club) -> str:
    for game in (games := club.hall.context.games):
        await club.scorer.rerate(game)
    done = f"rebuilt the ratings of {counted(len(games), 'game')}"
    log.info("Admin: {done}", done=done)
    return done


def _ending(club: Club, seconds: float) -> str:
    return minute(club.hall.context.wall() + seconds)
