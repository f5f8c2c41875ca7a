"""The installed package beside librosa itself. tests/wheel/run sets both up."""
from typing import Any

import librosa
import numpy as np
import pytest

import tonefall.librosa

NOISE = np.random.default_rng(1).standard_normal((2, 32767)).astype(np.float32)


# With an odd hop librosa does not resample, and is nearly exact.
@pytest.mark.parametrize("name, arguments, error_db", [
    ("cqt", {}, -30),
    ("cqt", {"scale": False}, -30),
    ("cqt", {"n_bins": 36, "hop_length": 1024}, -30),
    ("cqt", {"sr": 44100, "hop_length": 441, "bins_per_octave": 36, "n_bins": 100, "fmin": 220,
             "tuning": 0.3, "filter_scale": 0.7}, -35),
    ("cqt", {"hop_length": 511, "pad_mode": "reflect", "dtype": np.complex128}, -30),
    ("vqt", {}, -25),
    ("vqt", {"hop_length": 511, "gamma": 10}, -30),
], ids=str)
@pytest.mark.filterwarnings("ignore:n_fft")
def test_values_shapes_and_types_agree(name: str, arguments: dict[str, Any], error_db: int) -> None:
    expected = getattr(librosa, name)(NOISE, **arguments)
    found = getattr(tonefall.librosa, name)(NOISE, **arguments)
    assert (found.shape, found.dtype) == (expected.shape, expected.dtype)
    assert 20 * np.log10(np.linalg.norm(found - expected) / np.linalg.norm(expected)) < error_db
