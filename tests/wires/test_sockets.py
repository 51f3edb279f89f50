"""What only real sockets show."""

import random
import select

import pytest
import pytest_twisted
from twisted.internet import reactor
from twisted.internet.defer import Deferred, gatherResults
from twisted.internet.endpoints import TCP4ClientEndpoint, connectProtocol
from twisted.internet.protocol import Factory, Protocol
from twisted.internet.task import LoopingCall, deferLater

from gamehall.server import service
from gamehall.wires.outlet import Outlet, tune
from gamehall.wires.reader import BatchReader
from tests.memory import NAMES, CardPlayer, frame, split_frames
from tests.support import free_port


async def until(condition):
    for _ in range(3000):
        if condition():
            return
        await deferLater(reactor, 0.01)
    pytest.fail("it never came to pass")


def one_off_timers():
    """A chore has no timer while it is under way, so their number varies."""
    return [call for call in reactor.getDelayedCalls() if not isinstance(call.func, LoopingCall)]


class Bot(Protocol, CardPlayer):
    def __init__(self):
        self.buffer, self.winner = b"", Deferred()

    def dataReceived(self, data):
        frames, self.buffer = split_frames(self.buffer + data)
        for *_, body in frames:
            self.note(body)
            if body[0] in "EF":
                self.winner.callback(body)
        if self.prompt:
            self.transport.write(frame(self.reply()))


@pytest_twisted.ensureDeferred
async def test_two_hundred_tables_play_to_the_end_and_leave_nothing(tmp_path, logged):
    port, timers = free_port(), set(reactor.getDelayedCalls())
    flags = f"--listen {port} --pace 0 --option hearts.deals=1 --store {tmp_path}/hall"
    server = service(flags.split())
    server.startService()
    at_rest = len(one_off_timers())
    address = TCP4ClientEndpoint(reactor, "127.0.0.1", port)
    bots = await gatherResults([connectProtocol(address, Bot()) for _ in range(800)])
    for number, bot in enumerate(bots):
        bot.transport.write(frame("1" + NAMES[number % 4], {"Game-Table": f"T{number // 4}"}))
    winners = await gatherResults([bot.winner for bot in bots]).addTimeout(300, reactor)
    assert set(winners) == {"F1", "F2", "F3", "F4"}
    assert len(server.hall.directory.rooms) == 200
    for bot in bots:
        bot.transport.loseConnection()
    await until(lambda: not server.door.links)
    await server.hall.journal.safe()
    assert not server.hall.directory.rooms
    await until(lambda: len(one_off_timers()) <= at_rest)
    await server.stopService()
    assert set(reactor.getDelayedCalls()) <= timers


class End(Protocol):
    received, lost = b"", False

    def dataReceived(self, data):
        self.received += data

    def connectionLost(self, reason):
        self.lost = True


@pytest_twisted.async_yield_fixture()
async def pair():
    server = End()
    port = reactor.listenTCP(0, Factory.forProtocol(lambda: server), interface="127.0.0.1")
    address = TCP4ClientEndpoint(reactor, "127.0.0.1", port.getHost().port)
    client = await connectProtocol(address, End())
    await until(lambda: server.transport)
    tune(server.transport)
    yield server, client
    client.transport.abortConnection()
    await port.stopListening()


@pytest_twisted.ensureDeferred
async def test_direct_and_buffered_writes_keep_their_order(pair):
    server, client = pair
    outlet, sent = Outlet(server.transport), b""
    for _ in range(3):
        client.transport.pauseProducing()
        while server.transport.producer is None:
            sent += (data := b"%07d" % len(sent) * 999)
            outlet.write(data)
        client.transport.resumeProducing()
        for _ in range(50):
            sent += (data := b"%07d" % len(sent))
            outlet.write(data)
            await deferLater(reactor, 0)
        await until(lambda sent=sent: len(client.received) == len(sent))
    assert client.received == sent


@pytest.mark.parametrize("size", [1000, 400_000])
@pytest_twisted.ensureDeferred
async def test_a_peer_that_does_not_read_is_cut_off(pair, size):
    server, client = pair
    client.transport.pauseProducing()
    outlet, queued, write = Outlet(server.transport), [], server.transport.write
    server.transport.write = lambda data: queued.append(len(data)) or write(data)
    for _ in range(2_000_000 // size):
        outlet.write(b"x" * size)
    await until(lambda: server.lost)
    assert outlet.closed
    assert 0 < sum(queued) <= Outlet.MAX_QUEUED


@pytest.mark.parametrize("ending", ["loseConnection", "abortConnection"])
@pytest.mark.parametrize("crowd", [1, 200], ids=["resting", "at once"])
@pytest_twisted.ensureDeferred
async def test_the_batch_reader_reads_what_the_transport_would_have(pair, crowd, ending):
    server, client = pair
    reader, chance, sent = BatchReader(reactor, lambda read: read(), 0.01), random.Random(1), b""
    reader.CROWD = crowd
    for turn in range(5):
        if turn % 2 == 0:
            key = reader.adopt(server.transport)
            assert (key is not None) == hasattr(select, "epoll")
        else:
            reader.release(key, server.transport)
        sent += (data := chance.randbytes(50_000))
        client.transport.write(data)
        await until(lambda sent=sent: len(server.received) > len(sent) - 30_000)
    await until(lambda: server.received == sent)
    getattr(client.transport, ending)()
    await until(lambda: server.lost)
    assert reader not in reactor.getReaders()
