#!/usr/bin/python3
"""`export` of 50 minutes against 5, and `pitch` of 5: time and peak memory, whole process.

    tests/bench/export.py [AUDIO] [--program build/tonefall]

The input is AUDIO, or pink noise, looped into 44.1 kHz mono 16-bit WAV. Needs ffmpeg, and 1.3 GB
in the temporary folder. Fails unless time grows at most 11 times and memory stays under 200 MB.
"""
import argparse
import os
import subprocess
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

COMMANDS = {
    "mir": "export --format npy --fmin 32.703 --bins 84 --bins-per-octave 12 --hop 512",
    "fine": "export --format npy --fmin 27.5 --bins 432 --bins-per-octave 48 --hop 256",
}
MINUTES = 5, 50
RUNS = 2
MOST_TIME_RATIO, MOST_MEGABYTES = 11, 200


class Cost(NamedTuple):
    seconds: float
    megabytes: float


def make_input(audio: Path | None, minutes: int, folder: Path) -> Path:
    path = folder / f"{minutes}.wav"
    source = (["-stream_loop", "-1", "-i", f"file:{audio}"] if audio
              else ["-f", "lavfi", "-i", "anoisesrc=color=pink:seed=1:r=44100"])
    subprocess.run(["ffmpeg", "-v", "error", *source, "-t", str(60 * minutes), "-ac", "1",
                    "-ar", "44100", path], check=True)
    return path


def measure(program: Path, source: Path, words: str) -> Cost:
    output = source.with_suffix(".out")
    command = [str(program), *words.split(), str(source), "-o", str(output)]
    began = time.perf_counter()
    _, status, usage = os.wait4(os.posix_spawn(program, command, os.environ), 0)
    seconds = time.perf_counter() - began
    if status:
        raise SystemExit(f"failed: {' '.join(command)}")
    output.unlink()
    return Cost(seconds, usage.ru_maxrss * 1024 / 1e6)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__,
                                     formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("audio", nargs="?", type=Path)
    parser.add_argument("--program", type=Path,
                        default=Path(__file__).resolve().parents[2] / "build" / "tonefall")
    arguments = parser.parse_args()
    met = True
    print(f"{'':8}{'5 minutes':>18}{'50 minutes':>18}{'time ratio':>12}   best of {RUNS}")
    with tempfile.TemporaryDirectory() as folder:
        sources = [make_input(arguments.audio, minutes, Path(folder)) for minutes in MINUTES]
        for name, words in COMMANDS.items():
            short, long = (min(measure(arguments.program, source, words) for _ in range(RUNS))
                           for source in sources)
            ratio = long.seconds / short.seconds
            met &= ratio <= MOST_TIME_RATIO and long.megabytes < MOST_MEGABYTES
            cells = "".join(f"{c.seconds:9.2f} s{c.megabytes:4.0f} MB" for c in (short, long))
            print(f"{name:8}{cells}{ratio:12.1f}")
        pitch = min(measure(arguments.program, sources[0], "pitch --format csv")
                    for _ in range(RUNS))
        print(f"{'pitch':8}{pitch.seconds:9.2f} s{pitch.megabytes:4.0f} MB")
    return 0 if met else 1


if __name__ == "__main__":
    raise SystemExit(main())
