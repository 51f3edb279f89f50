"""The six sounds that players can send with chat, synthesised from a few notes each."""

import io
import wave
from array import array
from functools import cache
from math import sin, tau

RATE = 16_000

#: A note's start and length in seconds, and the pitches in hertz that it slides between.
Note = tuple[float, float, float, float]

TUNES: dict[str, list[Note]] = {
    "chime": [(0, 0.5, 988, 988), (0.12, 0.6, 1319, 1319)],
    "knock": [(0, 0.09, 220, 110), (0.16, 0.09, 220, 110), (0.32, 0.1, 200, 100)],
    "cheer": [(0, 0.2, 523, 523), (0.1, 0.2, 659, 659), (0.2, 0.6, 784, 784)],
    "groan": [(0, 0.3, 311, 294), (0.28, 0.3, 294, 277), (0.56, 0.6, 277, 220)],
    "giggle": [(0.11 * n, 0.1, 880 - 45 * n, 740 - 45 * n) for n in range(5)],
    "whistle": [(0, 0.22, 700, 1800), (0.27, 0.45, 1700, 600)],
}


@cache
def sounds() -> dict[str, bytes]:
    """WAV files, from "sound1.wav" to "sound6.wav"."""
    return {f"sound{n}.wav": _wav(tune) for n, tune in enumerate(TUNES.values(), 1)}


def _wav(tune: list[Note]) -> bytes:
    mix = [0.0] * (round(RATE * max(start + length for start, length, _, _ in tune)) + 2)
    for start, length, first, last in tune:
        at, count, phase = round(start * RATE), round(length * RATE), 0.0
        for n in range(count):
            phase += (first + (last - first) * n / count) * tau / RATE
            attack, decay = min(n / 80, 1), (1 - n / count) ** 2
            mix[at + n] += (sin(phase) + sin(2 * phase) / 4) * attack * decay
    gain = 16_000 / max(map(abs, mix))
    file = io.BytesIO()
    with wave.open(file, "wb") as out:
        out.setparams((1, 2, RATE, 0, "NONE", ""))
        out.writeframes(array("h", [round(sample * gain) for sample in mix]))
    return file.getvalue()
