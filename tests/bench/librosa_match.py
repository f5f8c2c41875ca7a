#!/usr/bin/env python3
"""`tonefall.librosa` beside librosa itself: shapes, types, scaling and phase.

    PYTHONPATH=build/python PYTHON tests/bench/librosa_match.py AUDIO

PYTHON must have librosa. Prints the largest difference under the largest value, and the gain and
phase that fit one result to the other. Fails if a shape or type differs, the gain by 1%, or the
phase by 0.05 radians.
"""
import sys
import warnings
from typing import Any

import librosa
import numpy as np
import tonefall.librosa

SECONDS = 8
ARGUMENTS: list[dict[str, Any]] = [
    {}, {"hop_length": 441}, {"hop_length": 256, "n_bins": 252, "bins_per_octave": 36},
    {"fmin": 220, "n_bins": 24}, {"scale": False}, {"filter_scale": 2}, {"tuning": 0.3},
    {"pad_mode": "reflect"}, {"dtype": np.complex128},
    # Up to half the rate, with a hop at which librosa does not weaken bins by resampling.
    {"n_bins": 101, "hop_length": 441},
]


def compare(name: str, audio: Any, arguments: dict[str, Any]) -> bool:
    theirs, ours = (getattr(module, name)(audio, **arguments)
                    for module in (librosa, tonefall.librosa))
    if (theirs.shape, theirs.dtype) != (ours.shape, ours.dtype):
        print(f"{name} {arguments}: {ours.shape} {ours.dtype}, not {theirs.shape} {theirs.dtype}")
        return False
    fit = np.vdot(theirs, ours) / np.vdot(theirs, theirs)
    db = 20 * np.log10(abs(ours - theirs).max() / abs(theirs).max())
    print(f"{db:4.0f} dB  gain {abs(fit):.3f}  phase {np.angle(fit):+.3f}  {name} {arguments}")
    return bool(abs(abs(fit) - 1) < 0.01 and abs(np.angle(fit)) < 0.05)


def main() -> int:
    if len(sys.argv) != 2:
        raise SystemExit(__doc__)
    warnings.simplefilter("ignore")
    print("librosa", librosa.__version__)
    audio = librosa.load(sys.argv[1], duration=SECONDS)[0]
    cases = [(audio, arguments) for arguments in ARGUMENTS]
    cases.append((np.stack([audio, audio[::-1]]).astype(np.float64), {}))
    return int(not all([compare(name, *case) for name in ("cqt", "vqt") for case in cases]))


if __name__ == "__main__":
    raise SystemExit(main())
