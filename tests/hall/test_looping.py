import pytest
from twisted.internet.task import Clock
from twisted.logger import capturedLogs

from gamehall.looping import looping


@pytest.mark.parametrize("waits", [False, True], ids=["function", "coroutine"])
def test_repeated_work_goes_on_after_a_fault(waits):
    def work():
        times.append(clock.seconds())
        if len(times) == 2:
            raise ValueError

    async def work_and_wait():
        work()

    clock, times = Clock(), []
    with capturedLogs() as events:
        looping(clock, work_and_wait if waits else work).start(1)
        clock.pump([1] * 3)
    assert times == [0, 1, 2, 3]
    assert [event["log_failure"].type for event in events if "log_failure" in event] == [ValueError]
