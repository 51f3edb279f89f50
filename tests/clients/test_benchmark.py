import importlib
import os
import signal
import subprocess
import sys

import pytest

from tests.support import ROOT


@pytest.fixture
def speed(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "benchmarks")
    return importlib.import_module("speed")


def test_a_quick_case_runs_our_server_and_counts_its_cards(speed, tmp_path):
    figures = speed.measure("classic", speed.Load(2, 0, 0.5, 0), speed.Setup(tmp_path))
    assert figures.cards_a_second > 0
    assert figures.cpu_us_a_card > 0
    assert not list(tmp_path.iterdir())


def test_the_cpu_of_a_servers_children_is_counted(speed):
    burn = "import time\nwhile time.process_time() < 0.3: pass\nprint(flush=True)\ninput()"
    parent = f"import subprocess, sys; subprocess.run([sys.executable, '-c', {burn!r}])"
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", parent], start_new_session=True, **pipes) as both:
        both.stdout.readline()
        used = sys.modules["servers"].usage(both.pid)
        os.killpg(both.pid, signal.SIGKILL)
    assert used.user + used.system >= 0.28


def test_the_cases_give_a_ratio_for_every_target(speed):
    cost = {"classic": 1, "websocket": 3, "colyseus": 2}
    runs = [run for case in speed.CASES.values() for run in case]
    rows = speed.ratios({run: speed.Figures(*[cost.get(run[0], 9)] * 6) for run in runs})
    assert len(rows) == len(speed.TARGETS)
    assert rows[0].endswith("| 1.000 | 0.500 | 1.500 (missed) |")
