#!/usr/bin/env python3
"""Times `tonefall render` beside SoX and FFmpeg's filters, as whole processes, in one run.

    tests/bench/pictures.py AUDIO [--tonefall build/tonefall] [--runs 5] [--hours 1]
                                  [--video-seconds 10]

AUDIO is any recording; it is looped to 300 s of 44.1 kHz mono. Peers that are not installed are
left out. With no FFmpeg, AUDIO must already be 16-bit WAV, and keeps its rate and channels.
"""
import argparse
import json
import os
import shutil
import statistics
import subprocess
import tempfile
import time
import wave
from pathlib import Path
from typing import NamedTuple

VIDEO_FPS = 60


class Cost(NamedTuple):
    seconds: float
    cpu_seconds: float
    megabytes: float


def measure(command: list[str]) -> Cost:
    began = time.perf_counter()
    process = subprocess.Popen(command, stdin=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode != 0:
        raise SystemExit(f"failed: {' '.join(command)}")
    return Cost(time.perf_counter() - began, usage.ru_utime + usage.ru_stime,
                usage.ru_maxrss / 1024)


def show(name: str, cost: Cost) -> None:
    print(f"{name:44}{cost.seconds:8.2f}{cost.cpu_seconds:8.2f}{cost.megabytes:8.0f}", flush=True)


def compare(commands: dict[str, list[str]], runs: int) -> None:
    """Prints medians. The commands take turns, so that a busy moment slows them all."""
    present = {name: command for name, command in commands.items() if shutil.which(command[0])}
    rounds = [[measure(command) for command in present.values()] for _ in range(runs)]
    for name, costs in zip(present, zip(*rounds)):
        show(name, Cost(*(statistics.median(column) for column in zip(*costs))))


def loop(source: str, seconds: float, target: str) -> None:
    with wave.open(source) as reader, wave.open(target, "w") as writer:
        writer.setparams(reader.getparams())
        left = round(seconds * reader.getframerate())
        while left > 0:
            reader.rewind()
            writer.writeframes(reader.readframes(left))
            left -= reader.getnframes()


def time_pictures(tonefall: str, runs: int) -> None:
    render = [tonefall, "render", "300.wav", "-o", "out.png", "--size", "1920x1080"]
    measure(render)  # Fills the shader and font caches.
    compare({
        "picture of 300 s: tonefall": render,
        "  with --sharpen": [*render, "--sharpen"],
        "  sox spectrogram": ["sox", "300.wav", "-n", "spectrogram", "-x", "1920", "-y", "1025"],
        "  ffmpeg showspectrumpic": ["ffmpeg", "-v", "error", "-y", "-i", "300.wav", "-lavfi",
                                     "showspectrumpic=s=1920x1024:fscale=log", "peer.png"],
    }, runs)


def time_videos(tonefall: str, seconds: float) -> None:
    showcqt = ["ffmpeg", "-v", "error", "-y", "-t", str(seconds), "-i", "300.wav", "-lavfi",
               f"showcqt=s=1920x1080:r={VIDEO_FPS}"]
    quality = ["-preset", "veryfast", "-crf", "20"]
    pattern = ["-bf", "7", "-b_strategy", "0", "-sc_threshold", "0", "-g", str(2 * VIDEO_FPS)]
    compare({
        f"video of {seconds:g} s at 1080p{VIDEO_FPS}: tonefall": [
            tonefall, "render", "300.wav", "-o", "out.mp4", "--size", "1920x1080", "--fps",
            str(VIDEO_FPS), "--duration", str(seconds), "--stats", "stats.json"],
        "  ffmpeg showcqt, same preset and CRF": [*showcqt, *quality, "peer.mp4"],
        "  ffmpeg showcqt, same frame pattern too": [*showcqt, *quality, *pattern, "peer.mp4"],
        "  ffmpeg showcqt, not encoded": [*showcqt, "-f", "null", "-"],
    }, 1)
    stats = json.loads(Path("stats.json").read_text())
    print(f"tonefall's video by stage, with the transform on {stats['device']}:")
    for stage, seconds in stats["stage_seconds"].items():
        print(f"  {stage:42}{seconds:8.2f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__,
                                     formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("audio", type=lambda p: os.path.abspath(p))
    parser.add_argument("--tonefall", type=lambda p: os.path.abspath(p), default="build/tonefall")
    parser.add_argument("--runs", type=int, default=5)
    parser.add_argument("--hours", type=float, default=1, help="of the long file; 0 skips it")
    parser.add_argument("--video-seconds", type=float, default=10, help="0 skips the video")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        source = arguments.audio
        if shutil.which("ffmpeg"):
            source = "source.wav"
            measure(["ffmpeg", "-v", "error", "-i", arguments.audio, "-ac", "1", "-ar", "44100",
                     source])
        loop(source, 300, "300.wav")
        print(f"{'':44}{'s':>8}{'CPU s':>8}{'MB':>8}")
        time_pictures(arguments.tonefall, arguments.runs)
        if arguments.hours > 0:
            loop(source, 3600 * arguments.hours, "long.wav")
            show(f"picture of {arguments.hours:g} h: tonefall",
                 measure([arguments.tonefall, "render", "long.wav", "-o", "out.png"]))
        if arguments.video_seconds > 0:
            time_videos(arguments.tonefall, arguments.video_seconds)


if __name__ == "__main__":
    main()
