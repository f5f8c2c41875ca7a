#!/usr/bin/python3
"""The viewer's costs, with the real window on a private X server and sound server.

    tests/bench/viewer.py               a table of costs, in about 90 s
    tests/bench/viewer.py --brief       without the long file and the memory: 50 s
    tests/bench/viewer.py --soak 30     30 minutes live with random input

It measures build/tonefall, or that of $TONEFALL_BUILD. Run it on an idle machine.
"""
import argparse
import contextlib
import json
import os
import random
import subprocess
import sys
import tempfile
import time
from collections import Counter, defaultdict
from pathlib import Path
from typing import Any

import numpy as np

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "e2e"))
from desk import RATE, Screen, SoundServer, Window, wait_for  # noqa: E402
from program import run, sine, write_wav  # noqa: E402

SIZE = ["--size", "1280x720"]
SOUND_THREADS = "sound-system", "threaded-ml"  # PortAudio's, and that of PulseAudio's client.
# All but those that quit, save, or change the input or the window.
SOAK_KEYS = ("space Return n n n l x Left Right Up Down Prior Next Home End plus minus ctrl+Up "
             "ctrl+Down f s t p o h k j z y b B g G r m bracketleft bracketright a c v d F1 "
             "Escape").split()


def music(seconds: float) -> Any:
    """A scale of notes with harmonics, over a little noise."""
    notes = [sum(sine(110 * 2 ** (step / 6) * k, 0.25, RATE, 0.2 / k) for k in range(1, 7))
             for step in range(16)]
    tune = np.resize(np.concatenate(notes), round(seconds * RATE))
    return tune + np.random.default_rng(0).normal(0, 0.002, len(tune))


def cpu_nanoseconds(window: Window) -> Counter[tuple[str, str]]:
    """Of each thread that is alive, by its id and name."""
    spent: Counter[tuple[str, str]] = Counter()
    for thread in Path(f"/proc/{window.process.pid}/task").iterdir():
        with contextlib.suppress(OSError):
            name = (thread / "comm").read_text().strip()
            spent[thread.name, name] = int((thread / "schedstat").read_text().split()[0])
    return spent


def core_percent(window: Window, seconds: float = 4,
                 settling_seconds: float = 2) -> dict[str, float]:
    """By the threads' names, and of "all". It first lets messages fade and tiles settle."""
    time.sleep(settling_seconds)
    before = cpu_nanoseconds(window)
    time.sleep(seconds)
    percent: dict[str, float] = defaultdict(float)
    for (_, name), nanoseconds in (cpu_nanoseconds(window) - before).items():
        for key in name, "all":
            percent[key] += nanoseconds / seconds / 1e7
    return percent


def megabytes(window: Window) -> float:
    pages = int(Path(f"/proc/{window.process.pid}/statm").read_text().split()[1])
    return pages * os.sysconf("SC_PAGE_SIZE") / 1e6


def statistics() -> Any:
    return json.loads(Path("stats.json").read_text())


def row(name: str, figure: str, target: str = "") -> None:
    print(f"{name:<46}{figure:>22}   {target}", flush=True)


def measure_motion(screen: Screen, name: str, *arguments: Any) -> None:
    window = screen.open(*SIZE, *arguments, "--quit-after", "7", "--stats", "stats.json")
    percent = core_percent(window, 5, 1)
    window.finish()
    stats = statistics()
    frame_ms = 1000 * stats["seconds_drawn"] / (stats["frames_drawn"] - 1)
    row(f"{name}: frames a second", f"{1000 / frame_ms:.1f}", "30")
    row("  all threads", f"{percent['all'] * frame_ms / 100:.1f} ms a frame")
    if stats["latency_ms_p99"]:
        row("  latency, 99th percentile", f"{stats['latency_ms_p99']:.1f} ms",
            f"{2 * frame_ms + 10:.1f} ms")
        row("  samples dropped", str(stats["samples_dropped"]), "0")
    row("  the analysis thread", f"{percent['analysis']:.1f}% of a core", "3%" * (name == "live"))
    for stage, seconds in stats["stage_seconds"].items():
        row(f"  {stage}", f"{1000 * seconds / stats['frames_drawn']:.2f} ms a frame")


def rest_rows(name: str, percent: dict[str, float]) -> None:
    row(name, f"{percent['all']:.2f}% of a core", "1%")
    row("  of which PortAudio and the server's client",
        f"{sum(percent[thread] for thread in SOUND_THREADS):.2f}% of a core")


def measure_rest(screen: Screen, file: Path) -> None:
    window = screen.open(*SIZE)
    time.sleep(1)
    window.key("space")
    rest_rows("frozen, capture included", core_percent(window, 4, 4))
    window.key("space")
    window.xdotool("windowunmap", window.id)
    rest_rows("hidden, capture included", core_percent(window, 3, 3))
    window.process.terminate()
    window.finish()

    window = screen.open(*SIZE, file)
    window.key("space")
    rest_rows("file paused, no capture", core_percent(window, 3, 4))
    window.quit()


def seconds_to_picture(screen: Screen, *arguments: str) -> float:
    """From starting the program until its waterfall has bright pixels."""
    began = time.monotonic()
    window = screen.open(*SIZE, *arguments)
    wait_for(lambda: (window.pixels()[200:600, 200:900, 0] > 150).mean() > 0.002, "a picture")
    seconds = time.monotonic() - began
    window.quit()
    return seconds


def measure_start(file: Path) -> None:
    def whole_run(*arguments: Path) -> float:
        began = time.monotonic()
        run(*SIZE, *arguments, "--quit-after", "0")
        return time.monotonic() - began

    row("start, first frame and exit: live", f"{min(whole_run() for _ in range(4)):.2f} s", "0.7 s")
    row("  a file", f"{min(whole_run(file) for _ in range(4)):.2f} s", "0.7 s")


def measure_long_file(screen: Screen) -> None:
    subprocess.run(["ffmpeg", "-v", "error", "-i", write_wav("minute.wav", music(60), RATE),
                    "minute.mp3"], check=True)
    subprocess.run(["ffmpeg", "-v", "error", "-stream_loop", "59", "-i", "minute.mp3", "-c", "copy",
                    "hour.mp3"], check=True)
    row("first picture of a one-hour MP3", f"{seconds_to_picture(screen, 'hour.mp3'):.2f} s", "1 s")


def measure_memory(screen: Screen) -> None:
    for minutes in 6, 60:
        with subprocess.Popen(["ffmpeg", "-v", "error", "-t", str(60 * minutes), "-i", "hour.mp3",
                               "-f", "wav", "-"], stdout=subprocess.PIPE) as pipe:
            window = screen.open(*SIZE, "-", stdin=pipe.stdout)
            pipe.wait()
        wait_for(lambda: core_percent(window, 1, 0)["all"] < 10, "the picture to settle", 600)
        row(f"memory, a {minutes}-minute take in view", f"{megabytes(window):.0f} MB", "flat")
        window.quit()


def random_gesture(window: Window, chance: random.Random) -> None:
    def place() -> tuple[int, int]:
        return chance.randrange(1280), chance.randrange(60, 720)  # Below the toolbar.

    kind = chance.random()
    if kind < 0.6:
        window.key(chance.choice(SOAK_KEYS))
    elif kind < 0.8:
        window.wheel(*place(), chance.choice([-3, -1, 1, 3]), chance.choice([None, "ctrl"]))
    elif kind < 0.9:
        window.drag(place(), place(), holding=chance.choice([None, "shift"]))
    else:
        window.click(*place())


def soak(screen: Screen, minutes: int) -> None:
    chance = random.Random(0)
    window = screen.open(*SIZE, "--stats", "stats.json")
    for minute in range(1, minutes + 1):
        deadline, sizes = time.monotonic() + 60, []
        while time.monotonic() < deadline:
            random_gesture(window, chance)
            time.sleep(chance.uniform(0, 1))
            sizes.append(megabytes(window))
        row(f"minute {minute}: memory", f"{min(sizes):.0f} to {max(sizes):.0f} MB")
    print(window.quit(), end="")
    stats = statistics()
    row("heard", f"{stats['samples'] / stats['sample_rate']:.0f} s")
    row("samples dropped", str(stats["samples_dropped"]), "0")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__,
                                     formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--soak", type=int, metavar="MINUTES")
    parser.add_argument("--brief", action="store_true")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory(prefix="tonefall-bench-") as folder:
        os.chdir(folder)
        sound, screen = SoundServer(Path(folder)), Screen(Path(folder))
        os.environ.update(sound.environment, DISPLAY=screen.display, XDG_CONFIG_HOME=folder,
                          XDG_STATE_HOME=folder)
        try:
            sound.start()
            sound.loop(music(4))
            if arguments.soak:
                soak(screen, arguments.soak)
                return
            file = write_wav("short.wav", music(20), RATE)
            run(*SIZE, "--quit-after", "0.3")  # Warms the caches.
            measure_motion(screen, "live")
            measure_motion(screen, "a file playing", file)
            measure_rest(screen, file)
            measure_start(file)
            if not arguments.brief:
                measure_long_file(screen)
                measure_memory(screen)
        finally:
            screen.close()
            sound.kill()


if __name__ == "__main__":
    main()
