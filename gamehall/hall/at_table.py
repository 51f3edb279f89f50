"""The requests of someone who is at a table, other than their answers."""

from collections.abc import Coroutine
from typing import Any

from twisted.internet.defer import CancelledError

from gamehall.hall import chat, manners
from gamehall.hall import messages as m
from gamehall.hall.audience import Listener
from gamehall.hall.context import Context, robot_named
from gamehall.hall.room import Room
from gamehall.kit import Refusal

#: What serving a request returns: nothing, or the rest of the work if it must wait.
Pending = Coroutine[Any, Any, object] | None


def serve(context: Context, room: Room, player: Listener, request: m.Request) -> Pending:
    if room.format.takes(player, request):
        return None
    if isinstance(request, m.LeaveRequest):
        room.drop(player, for_good=request.for_good or not room.format.unattended)
        player.line.tell(m.LeftMessage("you have left the table"))
        return None
    context.journal.check_open()
    if (seat := player.seat) is not None:
        room.act(seat)
    if isinstance(request, m.SyncRequest):
        room.sync(player)
        return None
    if seat is None:
        raise Refusal("you are only watching")
    match request:
        case m.RobotRequest(number, robot):
            room.call_robots(number, robot and robot_named(room.game, robot))
        case m.ChatRequest():
            _say(context, room, seat, request)
        case m.AgainRequest(match) if match in (None, room.table.match):
            context.check_not_draining()
            if room.seating.phase in ("playing", "stopped"):
                context.limits.check_games(player.address)
            room.vote(player, seat)
        case m.HurryRequest():
            room.hurry(seat)
        case m.HintRequest():
            return _hint(context, room, player, seat)
        case m.MuteRequest() | m.RemoveRequest() | m.LockRequest():
            manners.serve(room, player, seat, request)
    return None


def _say(context: Context, room: Room, seat: int, request: m.ChatRequest) -> None:
    seats, hearers, to = room.seating.seats, room.players, None
    if request.channel is not None:
        team = room.playing().match.hearers(seat, request.channel)
        hearers = [player for player in hearers if player.seat in team]
        to = tuple(chat.reader(seats[each].token) for each in team if seats[each].token)
    line = room.chat.say(context, seat, seats[seat], request, to)
    context.journal.chat(room.code, line)
    speaker, message = chat.speaker(line), chat.message(line)
    for player in hearers:
        if speaker not in room.muted_by(player):
            player.line.tell(message)


async def _hint(context: Context, room: Room, player: Listener, seat: int) -> None:
    if sum(bool(each.token) for each in room.seating.seats) > 1:
        raise Refusal("hints are only for a table with no other person")
    if room.dealer is None or seat not in room.dealer.asked:
        raise Refusal("it is not your turn")
    number, robot = room.dealer.asked[seat].id, context.default_robot(room.game)
    try:
        player.line.tell(m.HintMessage(number, await room.dealer.suggest(seat, robot)))
    except CancelledError:
        raise Refusal("the game has stopped") from None
