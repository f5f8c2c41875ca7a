#!/usr/bin/env python3
"""`tonefall bench` and `tonefall.cqt` beside a warm librosa.cqt, on the same audio in one run,
and the CPU's error against the definition summed in float64.

    PYTHON tests/bench/transform.py AUDIO [--program build/tonefall] [--backend cpu]

PYTHON must have librosa. AUDIO is looped to 300 s of 44.1 kHz mono. Fails unless the CPU back end
is 50 times as fast as librosa, OpenCL 3 times, and pageable memory takes at most 1.5 times pinned.
"""
import argparse
import json
import subprocess
import sys
import tempfile
import timeit
from pathlib import Path
from typing import Any

import librosa
import numpy as np
import soundfile
from numpy.typing import NDArray

RATE, SECONDS, RUNS = 44100, 300, 2
SETTINGS: dict[str, dict[str, Any]] = {
    "mir": {"fmin": 32.703, "n_bins": 84, "bins_per_octave": 12, "hop_length": 512},
    "fine": {"fmin": 27.5, "n_bins": 432, "bins_per_octave": 48, "hop_length": 256},
}
LEAST_SPEED_UP = {"cpu": 50, "opencl": 3}
HOP_PAIRS = {"mir-hop-441": "mir", "fine-hop-441": "fine-hop-512"}
MOST_PAGEABLE_RATIO = 1.5
CHECKED_SECONDS, CHECKED_FRAMES = 30, 48


def librosa_seconds(samples: NDArray[np.float32], setting: str) -> float:
    librosa.cqt(samples[:10 * RATE], sr=RATE, **SETTINGS[setting])  # Loads and compiles.
    return min(timeit.repeat(lambda: np.abs(librosa.cqt(samples, sr=RATE, **SETTINGS[setting])),
                             number=1, repeat=RUNS))


def python_seconds(samples: NDArray[np.float32], setting: str) -> float:
    """Each call makes a new array, as librosa's does."""
    import tonefall
    fmin, bins, bins_per_octave, hop = SETTINGS[setting].values()
    return min(timeit.repeat(
        lambda: tonefall.cqt(samples, RATE, fmin=fmin, bins=bins, bins_per_octave=bins_per_octave,
                             hop=hop, device="cpu"), number=1, repeat=10 * RUNS))


def error_db(samples: NDArray[np.float32], setting: str, hop: int | None = None) -> float:
    """The largest error against the definition, relative to the largest magnitude."""
    import tonefall
    fmin, bins, bins_per_octave, usual_hop = SETTINGS[setting].values()
    step = hop or usual_hop
    found = tonefall.cqt(samples, RATE, fmin=fmin, bins=bins, bins_per_octave=bins_per_octave,
                         hop=step, output="complex", device="cpu")
    frames = np.linspace(0, found.shape[1] - 1, CHECKED_FRAMES).astype(int)
    ratio, worst = 2 ** (2 / bins_per_octave), 0.0
    for k in range(bins):
        hz = fmin * 2 ** (k / bins_per_octave)
        length = RATE / hz * (ratio + 1) / (ratio - 1)
        taps = np.arange(-int(length / 2), int(length / 2) + 1)
        window = 0.5 + 0.5 * np.cos(2 * np.pi * taps / length)
        kernel = 2 / window.sum() * window * np.exp(-2j * np.pi * hz * taps / RATE)
        padded = np.pad(samples, (taps[-1], taps[-1] + 1))
        exact = [padded[frame * step:][:len(taps)] @ kernel for frame in frames]
        worst = max(worst, abs(found[k, frames] - exact).max())
    return float(20 * np.log10(worst / abs(found).max()))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__,
                                     formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("audio", type=Path)
    parser.add_argument("--program", type=Path,
                        default=Path(__file__).resolve().parents[2] / "build" / "tonefall")
    parser.add_argument("--backend", default="auto")
    arguments = parser.parse_args()
    sys.path.insert(0, str(arguments.program.parent / "python"))
    samples = np.resize(librosa.load(arguments.audio, sr=RATE)[0], RATE * SECONDS)
    with tempfile.NamedTemporaryFile(suffix=".wav") as looped:
        soundfile.write(looped.name, samples, RATE, subtype="FLOAT")
        rows = json.loads(subprocess.check_output([arguments.program, "bench", looped.name,
                                                   "--json", "--backend", arguments.backend]))
    rows += [{"device": "tonefall.cqt, CPU", "backend": "cpu", "setting": setting,
              "seconds": python_seconds(samples, setting)} for setting in SETTINGS]
    peer = {setting: librosa_seconds(samples, setting) for setting in SETTINGS}
    for setting, seconds in peer.items():
        print(f"{'librosa ' + librosa.__version__:32}{setting:18}{seconds * 1e3:9.1f} ms")

    met = True
    per_frame = {(row["device"], row["setting"]): row["seconds"] / row["frames"]
                 for row in rows if "frames" in row}
    for row in rows:
        device, setting, remark = row["device"], row["setting"], ""
        if setting in peer:
            speed_up = peer[setting] / row["seconds"]
            met &= speed_up >= LEAST_SPEED_UP[row["backend"]]
            remark = f"{speed_up:.0f} times librosa"
        elif setting in HOP_PAIRS:
            ratio = per_frame[device, setting] / per_frame[device, HOP_PAIRS[setting]]
            remark = f"{ratio:.2f} times a frame at hop 512"
        elif setting.endswith("-pageable"):
            ratio = per_frame[device, setting] / per_frame[device, setting.split("-")[0]]
            met &= ratio <= MOST_PAGEABLE_RATIO
            remark = f"{ratio:.2f} times pinned"
        print(f"{device[:31]:32}{setting:18}{row['seconds'] * 1e3:9.1f} ms  {remark}")
    for setting, hop in ("mir", None), ("fine", None), ("fine", 441):
        name = f"{setting}-hop-{hop}" if hop else setting
        db = error_db(samples[:CHECKED_SECONDS * RATE], setting, hop)
        print(f"{'error against the definition':32}{name:18}{db:9.0f} dB")
    return 0 if met else 1


if __name__ == "__main__":
    raise SystemExit(main())
