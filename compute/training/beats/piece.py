"""Music as the beat network's training sees it, timed in beats."""
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
DRUMS = 9  # The General MIDI channel.


class Note(NamedTuple):
    start: float
    length: float
    channel: int
    pitch: int
    velocity: float


@dataclass
class Piece:
    notes: list[Note]
    numbers: list[int]  # Each beat's place in its bar from 1; 0 if unknown; -1 for no beat at all.
    tempo: float
    programs: dict[int, int]  # By channel.
    rubato: float = 0  # From 0 to about 1.
    pedal: bool = False
