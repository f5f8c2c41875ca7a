"""Small windows that tests can read, and ways to ask what one shows."""
import csv
import io
import json
import shlex
import subprocess
from pathlib import Path

import numpy as np
from PIL import Image

from desk import wait_for
from program import run

WIDTH, HEIGHT = 400, 240
# Four octaves from A2, so that A4 lies half way up.
PLAIN = ["--bare", "--layout", "across", "--size", f"{WIDTH}x{HEIGHT}", "--colormap", "gray",
         "--fmin", "110", "--bins", "48", "--bins-per-octave", "12", "--floor", "-60",
         "--ceiling", "0"]
SMALL = ["--size", "640x360", "--backend", "cpu"]


def row_of(hz):
    return int(HEIGHT * (1 - (12 * np.log2(hz / 110) + 0.5) / 48))


def level_db(pixels, hz, column):
    return pixels[row_of(hz), column, 0] / 255 * 60 - 60


def wait_for_tone(window, hz, column=WIDTH - 1):
    wait_for(lambda: level_db(window.pixels(), hz, column) > -8, f"{hz} Hz in the picture")


def picture(path):
    return np.asarray(Image.open(path).convert("RGB"))


def copied_text(window, key="ctrl+c"):
    before = window.messages().count("copied: ")
    window.key(key)
    window.wait_for_message("copied: ", before + 1)
    return subprocess.run(["xclip", "-o", "-selection", "clipboard"], check=True,
                          capture_output=True, text=True, timeout=60).stdout


def copied_command(window, key="ctrl+c"):
    """The render command for the view, which tells what the gestures so far have done."""
    return shlex.split(copied_text(window, key))


def value(command, option, default=0):
    return float(command[command.index(option) + 1]) if option in command else default


def times(window):
    command = copied_command(window)
    return value(command, "--start"), value(command, "--duration")


def stored(project):
    """A project file's contents; empty until it exists."""
    return json.loads(Path(project).read_text()) if Path(project).exists() else {}


def tracks_of(project, role=None):
    return [track for track in stored(project).get("tracks", []) if role in (None, track["role"])]


def marks_of(path):
    """The rows that `tonefall marks` gives; none until the file exists."""
    table = run("marks", path).stdout if Path(path).exists() else ""
    return [tuple(row.values()) for row in csv.DictReader(io.StringIO(table, newline=""))]
