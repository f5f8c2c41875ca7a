"""Playback, judged by a recording of the speaker; and singing over it."""
import time

import numpy as np
import pytest

from desk import RATE, frozen, wait_for
from listening import HEIGHT, PLAIN, WIDTH, lit_columns, strongest_hz
from program import sine, write_wav

SWEEP_SECONDS, SWEEP_START_HZ, SWEEP_HZ_A_SECOND = 40, 300, 100


def write_sweep(rate=RATE):
    """The left channel's pitch tells the position; the right holds 200 Hz."""
    t = np.arange(SWEEP_SECONDS * rate) / rate
    left = 0.4 * np.sin(2 * np.pi * t * (SWEEP_START_HZ + SWEEP_HZ_A_SECOND * t / 2))
    return write_wav("sweep.wav", np.stack([left, sine(200, SWEEP_SECONDS, rate, 0.4)], 1), rate)


def positions(stereo):
    """Where in the sweep each twentieth of a second is from, leaving out any with silence."""
    pieces = stereo[:len(stereo) // 2400 * 2400, 0].reshape(-1, 2400)
    return np.array([(strongest_hz(piece) - SWEEP_START_HZ) / SWEEP_HZ_A_SECOND
                     for piece in pieces if piece.std() > 0.2])


def wait_for_speed(tape, speed):
    def reached():
        steps = np.diff(positions(tape.next(0.6)))
        return len(steps) > 5 and abs(np.median(steps) * 20 - speed) < 0.08

    wait_for(reached, f"a speed of {speed}")


def test_a_file_plays_in_stereo_and_pauses_seeks_and_slows(screen, sound):
    tape = sound.tape()
    window = screen.open(*PLAIN, write_sweep(32000))
    wait_for_speed(tape, 1)
    window.key("space")
    tape.wait_for_silence()
    heard = positions(tape.samples())
    assert heard[0] < 0.1

    paused_at = len(tape.samples())
    window.key("space")
    resumed = wait_for(lambda: list(positions(tape.samples()[paused_at:])), "playback to resume")
    assert resumed[0] - heard[-1] == pytest.approx(0.08, abs=0.1)

    window.key("f")
    window.click(WIDTH / 2, HEIGHT / 2)
    jumped = wait_for(lambda: [p for p in positions(tape.samples()) if p > 19], "the jump")
    assert jumped[0] == pytest.approx(20.1, abs=0.2)

    for speed in 0.75, 0.5:
        window.key("x")
        wait_for_speed(tape, speed)
        # A starved machine can break up any one stretch.
        wait_for(lambda: abs(strongest_hz(tape.next(0.3)[:, 1]) - 200) < 0.5, "the same pitch")
    assert window.quit() == ""


def test_a_selection_loops(screen, sound):
    tape = sound.tape()
    window = screen.open(*PLAIN, write_sweep(16000), "--start", 10, "--duration", 2)
    tape.wait_for_sound()
    window.key("space")
    tape.wait_for_silence()
    window.drag((WIDTH * 0.5, HEIGHT / 2), (WIDTH * 0.7, HEIGHT / 2), holding="shift")
    window.key("space")
    tape.wait_for_sound()
    heard = positions(tape.next(1.3))
    assert (heard.min(), heard.max()) == pytest.approx((11.025, 11.375), abs=0.05)
    assert np.sum(np.diff(heard) < -0.1) >= 2


def test_playback_outlives_a_killed_and_a_frozen_server(screen, sound):
    tape = sound.tape()
    window = screen.open(*PLAIN, write_sweep(16000))
    wait_for_speed(tape, 1)
    before = positions(tape.samples())[-1]
    sound.kill()
    window.wait_for_message("was lost; reconnecting")
    sound.start()
    tape = sound.tape()
    wait_for_speed(tape, 1)
    assert positions(tape.samples())[0] > before

    with frozen(sound.process):
        window.wait_for_message("is not answering")
    window.wait_for_message("connected to", times=2)
    wait_for_speed(tape, 1)
    with frozen(sound.process):
        assert all(line.startswith("tonefall: ") for line in window.quit().splitlines())


def test_with_no_output_the_file_shows_and_the_playhead_moves(screen, stopped_sound):
    window = screen.open(*PLAIN, write_sweep(16000), "--channel", "right")
    window.wait_for_message("playback is silent")
    silent_since = time.monotonic()
    wait_for(lambda: len(lit_columns(window, 200)) > WIDTH - 20, "the file's picture")
    time.sleep(0.5)
    silent_for = time.monotonic() - silent_since
    stopped_sound.start()
    tape = stopped_sound.tape()
    assert wait_for(lambda: list(positions(tape.samples())), "the sound")[0] > silent_for


def test_a_key_sounds_its_note_and_then_lets_the_device_go(screen, sound):
    tape = sound.tape()
    window = screen.open("--backend", "cpu", "--size", "640x360", "--layout", "across",
                         "--fmin", "A3", "--fmax", "A5", "--a4", 415, "--no-tuner")
    window.click(45, 170)
    tape.wait_for_sound()
    semitones = 12 * np.log2(strongest_hz(tape.next(0.3)[:, 0]) / 415)
    assert semitones == pytest.approx(round(semitones), abs=0.02)
    wait_for(lambda: not sound.pactl("list", "short", "sink-inputs"), "the output to close")


@pytest.mark.parametrize("labels, master", [("right,left", "left,right"),
                                            ("aux0,aux1", "right,left")])
def test_the_microphone_lands_where_the_file_was_heard(screen, sound, labels, master):
    """The singer is the speaker's right channel, an octave above the left, which is drawn."""
    sound.pactl("load-module", "module-remap-source", "source_name=singer",
                "master=speaker.monitor", "channels=2", f"channel_map={labels}",
                f"master_channel_map={master}", "remix=no")
    gate = np.arange(2 * RATE) // (RATE // 4) % 2
    write_wav("duet.wav", np.stack([sine(hz, 2, RATE) * gate for hz in (660, 1320)], 1), RATE)
    window = screen.open(*PLAIN, "duet.wav", "--with-mic", "--input", "singer", "--channel", "left",
                         "--no-pitch", "--no-tuner")
    wait_for(lambda: len(lit_columns(window, 660)) > 0, "the file's picture")
    window.key("l")

    def aligned():
        file, singer = (set(lit_columns(window, hz)) for hz in (660, 1320))
        # Eight edges, each within three columns, which is 15 ms.
        return len(file) > WIDTH / 3 and len(file ^ singer) <= 24

    wait_for(aligned, "the microphone to match the file")
