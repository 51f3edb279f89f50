import itertools
import os
import signal

import pytest
from hypothesis import settings
from twisted.logger import formatEvent, globalLogPublisher

from gamehall.robots.worker import ONE_THREAD
from tests.postgres import Postgres

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")

# NumPy is not loaded yet. Its threads would spin, and take the cores from other tests.
os.environ |= ONE_THREAD

# A shell's background job ignores Ctrl-C, and so would the programs that tests interrupt.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture
def logged():
    """The lines logged during a test, which fails if an exception was among them."""
    lines, failures = [], []

    def observe(event):
        lines.append(formatEvent(event))
        if "log_failure" in event:
            failures.append(event["log_failure"].getTraceback())

    globalLogPublisher.addObserver(observe)
    yield lines
    globalLogPublisher.removeObserver(observe)
    assert not failures, failures[0]


@pytest.fixture
def seeded(monkeypatch, logged):
    """The hall deals the same games in every run. Call the result to start them over."""

    def start_over():
        seeds = (number.to_bytes(32) for number in itertools.count())
        monkeypatch.setattr("gamehall.hall.formats.new_seed", lambda: next(seeds))

    start_over()
    return start_over


@pytest.fixture(scope="session")
def postgres():
    server = Postgres()
    yield server
    server.remove()
