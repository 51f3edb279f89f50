"""Prometheus metrics. All that can wait is worked out only when they are asked for."""

from bisect import bisect_left
from collections.abc import Iterator
from itertools import accumulate

from prometheus_client import CollectorRegistry, ProcessCollector, generate_latest
from prometheus_client.core import (
    CounterMetricFamily,
    GaugeMetricFamily,
    HistogramMetricFamily,
    Metric,
)
from prometheus_client.registry import Collector

from gamehall.admin.commands import playing
from gamehall.wires.door import Door

_BOUNDS = (0.0001, 0.00025, 0.0005, 0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 1.0, 5.0)


class _Times:
    """A histogram with weights and no lock, unlike the library's: it is fed at every commit."""

    __slots__ = ("counts", "total")

    def __init__(self) -> None:
        self.counts = [0] * (len(_BOUNDS) + 1)
        self.total = 0.0

    def add(self, seconds: float, weight: int = 1) -> None:
        self.counts[bisect_left(_BOUNDS, seconds)] += weight
        self.total += seconds * weight

    def family(self, name: str, meaning: str) -> Metric:
        buckets = zip([*map(str, _BOUNDS), "+Inf"], accumulate(self.counts), strict=True)
        return HistogramMetricFamily(name, meaning, list(buckets), self.total)


class Metrics(Collector):
    PROBE_EVERY = 0.5

    def __init__(self, door: Door) -> None:
        self._door = door
        self._clock = door.hall.clock
        self._latency, self._commits, self._lag = _Times(), _Times(), _Times()
        self._registry = CollectorRegistry()
        self._registry.register(self)
        ProcessCollector(registry=self._registry)

    def start(self) -> None:
        self._door.hall.journal.on_commit = self._committed
        self._set_probe()

    def stop(self) -> None:
        self._probe.cancel()

    def text(self) -> bytes:
        return generate_latest(self._registry)

    def collect(self) -> Iterator[Metric]:
        hall = self._door.hall
        for name, meaning, value in (
            ("tables", "Tables in memory.", len(hall.directory.rooms)),
            ("games", "Games being played, other than slow ones.", playing(hall)),
            ("connections", "Connections to the game ports.", len(self._door.links)),
            ("paused", "1 while the store is failing.", bool(hall.journal.trouble)),
            ("draining", "1 once the server is draining.", hall.context.draining),
        ):
            yield GaugeMetricFamily(f"gamehall_{name}", meaning, value)
        yield CounterMetricFamily(
            "gamehall_moves_total", "Answers committed, robots' too.", sum(self._latency.counts)
        )
        yield self._latency.family(
            "gamehall_move_latency_seconds", "From taking a move to sending it, commit included."
        )
        yield self._commits.family("gamehall_commit_seconds", "One commit, for all tables.")
        yield self._lag.family("gamehall_reactor_lag_seconds", "How late a timer fires.")

    def _committed(self, moves: int, seconds: float, waited: float) -> None:
        self._commits.add(seconds)
        self._latency.add(waited, moves)

    def _set_probe(self) -> None:
        due = self._clock.seconds() + self.PROBE_EVERY
        self._probe = self._clock.callLater(self.PROBE_EVERY, self._probed, due)

    def _probed(self, due: float) -> None:
        self._lag.add(self._clock.seconds() - due)
        self._set_probe()
