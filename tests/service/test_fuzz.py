"""The fuzzer's harness, on the samples that it starts from, so that it keeps up with the wires."""

import pytest

from gamehall.wires.json import codec
from scripts import fuzz


@pytest.mark.parametrize("name", fuzz.TARGETS)
def test_the_samples_raise_nothing_and_leave_nothing_behind(name, logged):
    target = fuzz.TARGETS[name]
    for sample in target.samples():
        fuzz.run(target, sample)
    assert name == "http" or any(line.endswith(" began") for line in logged)


def test_the_harness_notices_a_buffer_without_a_bound(monkeypatch):
    monkeypatch.setattr(codec, "MAX_MESSAGE", 1 << 30)
    with pytest.raises(AssertionError):
        fuzz.run(fuzz.TARGETS["lines"], bytes([fuzz.REPEATED, 255]) + b"{{{{")
