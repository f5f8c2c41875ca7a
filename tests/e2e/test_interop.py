"""Shared textures, on the real OpenCL runtime and OpenGL with a stand-in for the sharing itself."""
import json
import os
from pathlib import Path

import numpy as np
from PIL import Image

from desk import RATE, wait_for
from listening import PLAIN, WIDTH, lit_columns
from program import preloaded, refusal, run, sine, unsanitized, write_wav

pytestmark = unsanitized

RENDER = ["render", "a.wav", "-o", "a.png", "--size", "900x400", "--backend", "opencl"]


def sharing(fault=""):
    return preloaded("sharing_driver", fault)


def interop_used():
    return json.loads(Path("s.json").read_text())["interop"]


def draw(interop, env):
    write_wav("a.wav", np.concatenate([sine(110 * step, 0.3) for step in range(1, 9)]))
    run(*RENDER, "--interop", interop, "--stats", "s.json", env=env)
    return interop_used(), np.asarray(Image.open("a.png")).tobytes()


def test_shared_and_copied_pictures_are_the_same():
    used, copied = draw("copy", sharing())
    assert used == "copy"
    assert draw("share", sharing()) == draw("auto", sharing()) == ("share", copied)


def test_sharing_that_only_claims_to_work_is_found_out():
    assert draw("auto", sharing("deaf")) == draw("copy", {})
    assert "does not see" in refusal(*RENDER, "--interop", "share", env=sharing("deaf"))


def open_live(screen, sound, interop):
    sound.loop(sine(440, 1, RATE))
    window = screen.open(*PLAIN, "--backend", "opencl", "--span", 1, "--interop", interop,
                         "--stats", "s.json", env={**os.environ, **sharing("late")})
    wait_for(lambda: len(lit_columns(window, 440)) == WIDTH, "the tone to fill the window")
    return window


def test_a_live_window_is_drawn_through_shared_textures(screen, sound):
    open_live(screen, sound, "auto").quit()
    assert interop_used() == "share"


def test_sharing_that_fails_midway_gives_way_to_copying(screen, sound):
    window = open_live(screen, sound, "auto")
    Path("broken").touch()
    sound.loop(sine(880, 1, RATE))
    wait_for(lambda: len(lit_columns(window, 880)) == WIDTH, "the second tone")
    assert window.quit().count("the driver refuses a texture") == 1
    assert interop_used() == "copy"


def test_sharing_that_was_asked_for_fails_aloud(screen, sound):
    window = open_live(screen, sound, "share")
    Path("broken").touch()
    assert "clEnqueueAcquireGLObjects failed" in window.finish(1)
