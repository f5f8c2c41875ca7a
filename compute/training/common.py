"""What the training scripts share. The grid is that of compute/transcribe/network.h."""
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]
Doubles = NDArray[np.float64]
Random = np.random.Generator

RATE = 16000
HOP = 320
FRAME_RATE = RATE // HOP
LOWEST_NOTE, PITCHES = 21, 88
BINS, BINS_PER_OCTAVE, GAMMA_HZ = 288, 36, 4.0
CLIP_SECONDS = 8
CLIP_FRAMES = CLIP_SECONDS * FRAME_RATE


class Sound(NamedTuple):
    """One entry of the bank: `samples` samples from `first`."""
    family: str
    instrument: str
    pitch: float
    first: int
    samples: int


def note_hz(note: float) -> float:
    return float(440 * 2 ** ((note - 69) / 12))


def log_uniform(rng: Random, low: float, high: float) -> float:
    return float(low * (high / low) ** rng.random())
