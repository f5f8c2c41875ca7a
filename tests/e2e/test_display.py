"""The window under Wayland, and when the display server goes."""
import ctypes
import os
import subprocess
import tempfile
from pathlib import Path

import numpy as np
import pytest
from PIL import ImageGrab

from desk import TIED, end, wait_for
from program import TONEFALL, unsanitized, write_wav


def speaks_wayland():
    """Whether the GLFW that the program loads does. LD_LIBRARY_PATH can name another."""
    return hasattr(ctypes.CDLL("libglfw.so.3"), "glfwGetWaylandDisplay")


needs_wayland = pytest.mark.skipif(not speaks_wayland(), reason="this GLFW has only X11")


def recorded_bytes():
    """Checks that the header counts all that the file holds."""
    take = Path("take.wav").read_bytes()
    assert int.from_bytes(take[4:8], "little") == len(take) - 8
    return len(take) - take.index(b"data") - 8


@pytest.fixture
def weston(screen, monkeypatch):
    """Starts a compositor in a window of the X server."""
    started = []

    def start(*arguments):
        started.append(subprocess.Popen(
            [*TIED, "weston", "--backend=x11-backend.so", "--use-pixman", "--no-config",
             "--socket=wayland-test", *arguments], stderr=subprocess.DEVNULL))
        wait_for(lambda: os.path.exists(f"{folder}/wayland-test"), "weston")
        monkeypatch.setenv("WAYLAND_DISPLAY", "wayland-test")
        monkeypatch.setenv("XDG_SESSION_TYPE", "wayland")
        return started[-1]

    with tempfile.TemporaryDirectory(prefix="tonefall-weston-") as folder:
        monkeypatch.setenv("XDG_RUNTIME_DIR", folder)
        yield start
        for process in started:
            end(process)


def start_recording(*arguments):
    return subprocess.Popen([*TIED, TONEFALL, "--demo", "--backend", "cpu", "--record", "take.wav",
                             *arguments], stderr=subprocess.PIPE, text=True)


@unsanitized  # GLFW cannot be shut down without its server, so its memory stays.
def test_the_recording_is_finished_when_the_x_server_goes(screen):
    window = screen.open("--demo", "--backend", "cpu", "--size", "480x320", "--record", "take.wav")
    wait_for(lambda: window.pixels().std() > 10, "a picture")
    screen.process.terminate()
    window.process.wait(30)
    assert window.process.returncode == 1
    assert recorded_bytes() > 0


@needs_wayland
@unsanitized
def test_it_exits_when_the_compositor_drops_it(weston):
    weston("--shell=kiosk-shell.so", "--width=400", "--height=300")
    viewer = start_recording("--size", "900x700", "--quit-after", "2")
    messages = viewer.communicate(timeout=30)[1]
    # Newer versions of GLFW take the size that the compositor asks for, and are not dropped.
    assert viewer.returncode == ("the display server closed the connection" in messages), messages
    assert recorded_bytes() >= 0


@needs_wayland
@unsanitized
def test_the_recording_is_finished_when_the_compositor_goes(weston):
    compositor = weston("--width=800", "--height=600")
    viewer = start_recording("--size", "480x320")
    wait_for(lambda: os.path.exists("take.wav") and os.path.getsize("take.wav") > 50000, "sound")
    end(compositor)
    viewer.communicate(timeout=30)
    assert viewer.returncode == 1
    assert recorded_bytes() > 0


@needs_wayland
@unsanitized
def test_wayland_has_the_title_the_scale_and_the_pointer(weston, screen):
    weston("--width=640", "--height=400", "--scale=2")
    write_wav("quiet.wav", np.zeros(48000))
    with open("protocol.log", "w") as log:
        viewer = subprocess.Popen([*TIED, TONEFALL, "quiet.wav", "--backend", "cpu", "--fullscreen",
                                   "--no-tuner"], stderr=log,
                                  env={**os.environ, "WAYLAND_DEBUG": "client"})

    def cross_hair_is_under_the_pointer():
        subprocess.run(["xdotool", "mousemove", "590", "450", "mousemove", "600", "440"],
                       check=True)
        row = np.asarray(ImageGrab.grab(xdisplay=screen.display).convert("L"))[380].astype(int)
        return row[598:603].max() > 30 and row[580] == row[620] < 10

    try:
        wait_for(cross_hair_is_under_the_pointer, "the cross-hair")
    finally:
        end(viewer)
    protocol = Path("protocol.log").read_text()
    assert 'set_title("quiet.wav - Tonefall")' in protocol
    assert "set_buffer_scale(2)" in protocol
