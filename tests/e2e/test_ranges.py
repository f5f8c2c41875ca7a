"""Sound above and below the usual range of pitch."""
import re

import numpy as np
import pytest

from desk import wait_for
from program import read_audio, run, sine, write_wav
from views import SMALL, copied_command, picture, value

GREY = ["--bare", "--colormap", "gray", "--floor", -100, "--ceiling", 0, "--size", "100x400"]


def bat_calls():
    """5 ms of 60 kHz in each 100 ms."""
    call = sine(60000, 0.005, 250000) * np.hanning(1250)
    return write_wav("bat.wav", np.tile(np.pad(call, (0, 25000 - 1250)), 30), 250000)


def test_a_picture_with_no_sound_in_its_range_says_where_that_is():
    hint = run("render", bat_calls(), *GREY, "-o", "a.png").stderr
    assert "above the range shown, around 60 kHz" in hint
    assert run("render", "bat.wav", *GREY, "--fmax", re.search(r"--fmax (\d+)", hint)[1],
               "-o", "a.png").stderr == ""
    assert picture("a.png")[:40].max() > 200
    write_wav("field.wav", read_audio("bat.wav") + sine(100, 3, 250000, 0.01), 250000)
    assert "around 60 kHz" in run("render", "field.wav", *GREY, "-o", "a.png").stderr
    write_wav("slow.wav", sine(0.5, 60, 200), 200)
    assert "below the range" in run("render", "slow.wav", *GREY, "-o", "a.png").stderr
    write_wav("offset.wav", np.full(44100, 0.5))
    assert run("render", "offset.wav", *GREY, "-o", "a.png").stderr == ""


def test_the_default_gamma_suits_a_very_low_range_and_a_wrong_one_warns():
    write_wav("slow.wav", sine(0.5, 120, 200, 0.1), 200)
    assert run("render", "slow.wav", *GREY, "--fmin", 0.1, "-o", "a.png").stderr == ""
    column = picture("a.png")[:, 50, 0] / 255 * 100 - 100
    assert column.max() == pytest.approx(-20, abs=0.5) and (column > -40).sum() < 20
    assert "6 dB high" in run("render", "slow.wav", *GREY, "--fmin", 0.1, "--gamma", 3,
                              "-o", "a.png").stderr


def test_the_window_reaches_all_that_the_rate_holds_and_keeps_its_own_range(screen):
    window = screen.open(bat_calls(), *SMALL)
    window.wait_for_message("above the range shown")
    window.key("shift+r")
    wait_for(lambda: value(copied_command(window), "--bins") > 48 * 11.5, "a range to 80 kHz")
    window.quit()

    window = screen.open("bat.wav", *SMALL, "--fmin", 20000)
    window.key("r")
    assert value(copied_command(window), "--fmin") == 0
    window.key("shift+r")
    assert value(copied_command(window), "--fmin") == 20000
    window.quit()
