#!/usr/bin/python3
"""What listening costs and how promptly it follows, on a private X and sound server.

    tests/bench/listening.py

It measures build/tonefall, or that of $TONEFALL_BUILD. Run it on an idle machine. Fails unless
boxes are filtered at 100 times real time, a moved box is heard within 150 ms with no click, and
20% speed plays with no dropout.
"""
import os
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "e2e"))
from desk import RATE, Screen, SoundServer, Tape  # noqa: E402
from program import TONEFALL, sine, write_wav  # noqa: E402

BOXES = {
    "one box, up to C3": "--keep ..,..C3",
    "three boxes from A1": "--keep ..,A1..A2 --keep 10..200,C4..C6 --remove 50..100,E4..G4",
}
RETIMINGS = {"half speed": "--speed 0.5", "a fifth up": "--shift 7"}
LEAST_TIMES_REAL_TIME, LISTENING_SECONDS = 100, 20
MOVES, LONGEST_DELAY_MS, LOUDEST_CLICK_DB = 10, 150, -60
FOUR_OCTAVES = "--bare --layout across --size 1024x480 --fmin 110 --bins 48 --bins-per-octave 12"


def row_of(hz: float) -> int:
    return int(475 - 120 * np.log2(hz / 110))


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


def write_chord(*tones: float) -> str:
    chord = sum(sine(hz, 30, RATE, 0.2) for hz in tones)
    return str(write_wav("chord.wav", np.stack([chord, chord], 1), RATE))


def count_dropouts(screen: Screen, tape: Tape) -> int:
    """Plays a steady chord at 20% speed, and counts the milliseconds in which it is silent."""
    window = screen.open("--size", "1280x720", "--speed", 0.2, "--remove", "..,..A1",
                         write_chord(220, 277, 330))
    tape.wait_for_sound()
    heard = tape.next(LISTENING_SECONDS)[:, 0]
    window.quit()
    pieces = heard[:len(heard) // 48 * 48].reshape(-1, 48)
    silent_ms = int((np.abs(pieces).max(axis=1) < 1e-4).sum())
    print(f"20% speed in the window: {silent_ms} ms lost in {LISTENING_SECONDS} s")
    return silent_ms


def follows_a_box(screen: Screen, tape: Tape, speed: float) -> bool:
    """Drags a box's top edge over the upper of two tones and back, and times each change from
    before the pointer is moved until half of it is at the output."""
    window = screen.open(*FOUR_OCTAVES.split(), "--speed", speed, "--keep", "..,..600",
                         write_chord(200, 1000))
    tape.wait_for_sound()
    window.point(500, row_of(600))
    window.xdotool("mousedown", 1)
    tape.next(0.2)
    window.point(500, row_of(500))
    tape.next(0.5)
    starts = []
    for move in range(MOVES):
        starts.append(tape.path.stat().st_size // 8)
        window.point(500, row_of(500 if move % 2 else 1400))
        tape.next(0.6)
    window.xdotool("mouseup", 1)
    heard = tape.samples()[starts[0]:, 0]
    window.quit()
    tape.wait_for_silence()

    upper = heard * np.exp(2j * np.pi * 1000 * np.arange(len(heard)) / RATE)
    is_on = np.abs(np.convolve(upper, np.ones(240) / 120, "same")) > 0.1
    delays = [1000 * np.flatnonzero(np.append(is_on[start - starts[0]:] != move % 2, True))[0]
              / RATE for move, start in enumerate(starts)]
    taps = np.arange(-64, 65)
    high_pass = ((taps == 0) - np.sinc(taps / 6) / 6) * np.kaiser(len(taps), 12)
    click_db = 20 * np.log10(np.abs(np.convolve(heard, high_pass, "valid")).max() / 0.2)
    print(f"a box resized at {speed:.0%}: heard after {np.median(delays):.0f} ms, at most "
          f"{max(delays):.0f}; above 4 kHz, nothing over {click_db:.0f} dB")
    return bool(max(delays) <= LONGEST_DELAY_MS and click_db <= LOUDEST_CLICK_DB)


def window_keeps_up(folder: Path) -> bool:
    sound, screen = SoundServer(folder), Screen(folder)
    os.environ.update(sound.environment, DISPLAY=screen.display, XDG_CONFIG_HOME=str(folder),
                      XDG_STATE_HOME=str(folder))
    sound.start()
    try:
        tape = sound.tape()
        follows = [follows_a_box(screen, tape, speed) for speed in (1, 0.5, 0.2)]
        return count_dropouts(screen, tape) == 0 and all(follows)
    finally:
        screen.close()
        sound.kill()


def main() -> int:
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        long, short = write_noise(300), write_noise(30)
        slowest = min(convert(name, long, 300, options) for name, options in BOXES.items())
        for name, options in RETIMINGS.items():
            convert(name, short, 30, options)
        return 0 if window_keeps_up(Path(folder)) and slowest >= LEAST_TIMES_REAL_TIME else 1


if __name__ == "__main__":
    raise SystemExit(main())
