"""Listening in the window, judged by a recording of the speaker."""
import time

import numpy as np
import pytest

from desk import RATE, wait_for
from listening import PLAIN, WIDTH, row_of
from program import sine, write_wav

TONES = 120, 440, 1200
SECONDS = 4


def tones_in(samples, candidates):
    """Those that sound at nearly their full level; None unless the rest are 40 dB down."""
    window = np.hanning(len(samples))
    time_axis = np.arange(len(samples)) / RATE
    levels = {hz: 2 * abs((samples * window) @ np.exp(2j * np.pi * hz * time_axis)) / window.sum()
              for hz in candidates}
    loud = {hz for hz, level in levels.items() if level > 0.15}
    return loud if all(levels[hz] < 0.002 for hz in levels.keys() - loud) else None


def wait_to_hear(tape, *wanted, among=TONES):
    wait_for(lambda: tones_in(tape.next(0.15)[:, 0], among) == set(wanted), f"just {wanted} Hz")


@pytest.fixture
def chord(screen, sound):
    """A window that loops three tones, and the tape of what it plays."""
    def open_window(*options):
        tape = sound.tape()
        write_wav("chord.wav", sum(sine(hz, SECONDS, RATE, 0.2) for hz in TONES), RATE)
        window = screen.open(*PLAIN, "--no-pitch", "--no-tuner", *options, "chord.wav")
        tape.wait_for_sound()
        window.key("f", "l")
        return window, tape
    return open_window


def brightness(window, hz, x=WIDTH * 3 // 4):
    return int(window.pixels()[row_of(hz), x].max())


def test_boxes_are_heard_alone_add_up_move_and_undo(chord):
    window, tape = chord()
    bright = wait_for(lambda: (level := brightness(window, 1200)) > 150 and level, "the picture")
    window.drag((40, row_of(600)), (360, row_of(320)), holding="ctrl")
    wait_to_hear(tape, 440)
    wait_for(lambda: brightness(window, 1200) < bright / 2, "the rest to be dimmed")

    window.key("shift+k")
    window.drag((30, row_of(1500)), (370, row_of(900)), holding="alt")
    wait_to_hear(tape, 440, 1200)
    window.drag((200, row_of(440)), (200, row_of(125)))
    wait_to_hear(tape, 120, 1200)
    window.key("ctrl+z")
    wait_to_hear(tape, 440, 1200)
    window.drag((200, row_of(320)), (200, row_of(520)))
    wait_to_hear(tape, 1200)
    window.key("Delete", "shift+e")
    wait_to_hear(tape, *TONES)
    assert window.quit() == ""


def test_the_bass_is_one_key_away_and_flags_add_boxes(chord):
    window, tape = chord("--remove", "..,C6..")
    wait_to_hear(tape, 120, 440)
    window.key("shift+a")
    wait_to_hear(tape, 120)
    window.key("shift+n")
    wait_to_hear(tape, 440)
    assert window.quit() == ""


def test_speed_and_shift_follow_their_keys(chord):
    window, tape = chord("--tape", "--speed", 0.55, "--keep", "..,C4..C5")
    wait_to_hear(tape, 242, among=(242, 220))
    window.key("less")
    wait_to_hear(tape, 220, among=(242, 220))
    window.key(*["parenright"] * 12)
    wait_to_hear(tape, 440, among=(440, 220))
    assert window.quit() == ""


def test_the_side_channel_is_heard_when_asked_for(screen, sound):
    tape = sound.tape()
    voice, guitar = sine(440, 60, RATE, 0.2), sine(120, 60, RATE, 0.4)
    write_wav("band.wav", np.stack([voice + guitar, voice], 1), RATE)
    screen.open(*PLAIN, "--channel", "side", "--hear-channel", "band.wav")
    wait_to_hear(tape, 120)


def test_a_stretch_of_the_trace_is_muted_with_its_overtones(screen, sound):
    tape = sound.tape()
    voice = sum(sine(hz, SECONDS, RATE, 0.2) for hz in (220, 440, 660))
    write_wav("voice.wav", voice + sine(5000, SECONDS, RATE, 0.16), RATE)
    window = screen.open(*PLAIN, "voice.wav")
    tape.wait_for_sound()
    window.key("f", "l")
    among = 220, 440, 660, 5000
    window.key("shift+u")
    wait_to_hear(tape, 5000, among=among)
    window.key("shift+s")
    wait_to_hear(tape, 220, 440, 660, among=among)
    assert window.quit() == ""


def test_a_held_pointer_sustains_its_moment(screen, sound):
    tape = sound.tape()
    write_wav("tune.wav", np.concatenate([sine(hz, 0.4, RATE, 0.2) for hz in TONES]), RATE)
    window = screen.open(*PLAIN, "tune.wav")
    tape.wait_for_sound()
    tape.wait_for_silence()
    window.key("f")
    window.point(WIDTH / 2, 40)
    window.xdotool("mousedown", 1)
    wait_to_hear(tape, 440)
    time.sleep(0.5)
    wait_to_hear(tape, 440)
    window.point(WIDTH / 6, 40)
    wait_to_hear(tape, 120)
    window.xdotool("mouseup", 1)
    tape.wait_for_silence()
    assert window.quit() == ""
