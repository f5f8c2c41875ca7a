"""Checks for what C would misread: there 0 asks for a default, and a negative count wraps."""
import math
import numbers
import os

import numpy as np
from numpy.typing import ArrayLike, NDArray


def positive(name: str, value: float) -> float:
    if not isinstance(value, numbers.Real):
        raise TypeError(f"{name} must be a number, not {value!r}")
    if not 0 < value < math.inf:
        raise ValueError(f"{name} must be above 0 and finite, not {value}")
    return float(value)


def count(name: str, value: int, least: int = 1, most: int = 2**31 - 1) -> int:
    if not isinstance(value, numbers.Real):
        raise TypeError(f"{name} must be a whole number, not {value!r}")
    if not least <= value <= most or value != int(value):
        raise ValueError(f"{name} must be a whole number from {least} to {most}, not {value}")
    return int(value)


def audio(y: ArrayLike) -> NDArray[np.generic]:
    """Any real array shaped (..., samples), not yet converted."""
    if isinstance(y, (str, os.PathLike)):
        raise TypeError("audio must be an array, not a file's name; read it first, as with "
                        "soundfile.read")
    signals = np.asarray(y)
    if signals.dtype.kind not in "fiu":
        raise TypeError(f"audio must be floats or integers, not {signals.dtype}")
    if signals.ndim == 0:
        raise ValueError("audio must be shaped (..., samples), not a single number")
    if signals.ndim == 2 and 0 < signals.shape[1] <= 8 and signals.shape[0] > 1000:
        raise ValueError(f"audio must be shaped (..., samples), and {signals.shape} looks like "
                         "(samples, channels); pass y.T")
    return signals


def samples(signal: NDArray[np.generic]) -> NDArray[np.float32]:
    """As the library reads it, which is the array itself where its layout allows."""
    with np.errstate(over="ignore"):
        floats: NDArray[np.float32] = np.require(signal, np.float32, ["C", "A"])
    if signal.dtype.kind != "f" and signal.itemsize <= 4:
        floats /= 2.0 ** (8 * signal.itemsize - 1)
        floats -= signal.dtype.kind == "u"
    return floats
