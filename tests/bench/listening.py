#!/usr/bin/python3
"""What filtering and slow playback cost, with the real window on a private X and sound server.

    tests/bench/listening.py

It measures build/tonefall, or that of $TONEFALL_BUILD. Run it on an idle machine. Fails unless
boxes are filtered at 100 times real time, and 20% speed plays with no dropout.
"""
import os
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "e2e"))
from desk import RATE, Screen, SoundServer  # noqa: E402
from program import TONEFALL, sine, write_wav  # noqa: E402

BOXES = {
    "one box, up to C3": "--keep ..,..C3",
    "three boxes from A1": "--keep ..,A1..A2 --keep 10..200,C4..C6 --remove 50..100,E4..G4",
}
RETIMINGS = {"half speed": "--speed 0.5", "a fifth up": "--shift 7"}
LEAST_TIMES_REAL_TIME, LISTENING_SECONDS = 100, 20


def write_noise(seconds: int) -> Path:
    noise = np.random.default_rng(0).random((seconds * 44100, 2), np.float32) - 0.5
    return Path(write_wav(f"{seconds}.wav", noise))


def convert(name: str, source: Path, seconds: int, options: str) -> float:
    """Prints and returns how many times faster than real time the whole process is."""
    command = [str(TONEFALL), "audio", str(source), *options.split(), "-o", f"{name}.wav"]
    began = time.perf_counter()
    _, status, usage = os.wait4(os.posix_spawn(TONEFALL, command, os.environ), 0)
    times = seconds / (time.perf_counter() - began)
    if status:
        raise SystemExit(f"failed: {' '.join(command)}")
    os.unlink(f"{name}.wav")
    cpu_times = seconds / (usage.ru_utime + usage.ru_stime)
    print(f"{name:<24}{times:6.0f} times real time;{cpu_times:6.0f} by processor time")
    return times


def count_dropouts(folder: Path) -> int:
    """Plays a steady chord at 20% speed, and counts the milliseconds in which it is silent."""
    chord = sum(sine(hz, 30, RATE, 0.2) for hz in (220, 277, 330))
    write_wav("chord.wav", np.stack([chord, chord], 1), RATE)
    sound, screen = SoundServer(folder), Screen(folder)
    os.environ.update(sound.environment, DISPLAY=screen.display, XDG_CONFIG_HOME=str(folder),
                      XDG_STATE_HOME=str(folder))
    sound.start()
    try:
        tape = sound.tape()
        window = screen.open("--size", "1280x720", "--speed", 0.2, "--remove", "..,..A1",
                             "chord.wav")
        tape.wait_for_sound()
        heard = tape.next(LISTENING_SECONDS)[:, 0]
        window.quit()
    finally:
        screen.close()
        sound.kill()
    pieces = heard[:len(heard) // 48 * 48].reshape(-1, 48)
    return int((np.abs(pieces).max(axis=1) < 1e-4).sum())


def main() -> int:
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        long, short = write_noise(300), write_noise(30)
        slowest = min(convert(name, long, 300, options) for name, options in BOXES.items())
        for name, options in RETIMINGS.items():
            convert(name, short, 30, options)
        silent_ms = count_dropouts(Path(folder))
        print(f"20% speed in the window: {silent_ms} ms lost in {LISTENING_SECONDS} s")
    return 0 if slowest >= LEAST_TIMES_REAL_TIME and silent_ms == 0 else 1


if __name__ == "__main__":
    raise SystemExit(main())
