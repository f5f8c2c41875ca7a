"""Listening in the window, judged by a recording of the speaker."""
import itertools
import os
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from desk import RATE, wait_for
from listening import PLAIN
from program import run, sine, write_wav
from test_audio import read_wav
from test_viewer_mouse import PANEL, desktop  # noqa: F401 (fixture)
from views import stored, tracks_of

WIDTH, HEIGHT = 400, 240
TONES = 120, 440, 1200
SECONDS = 4
BARE = [*PLAIN, "--size", f"{WIDTH}x{HEIGHT}", "--no-pitch", "--no-tuner"]


def tones_in(samples, candidates):
    """Those that sound at nearly their full level; None unless the rest are 40 dB down.
    `candidates` may map each to its amplitude."""
    full = candidates if isinstance(candidates, dict) else dict.fromkeys(candidates, 0.2)
    window = np.hanning(len(samples))
    time_axis = np.arange(len(samples)) / RATE
    levels = {hz: 2 * abs((samples * window) @ np.exp(2j * np.pi * hz * time_axis)) / window.sum()
              for hz in candidates}
    loud = {hz for hz, level in levels.items() if level > 0.75 * full[hz]}
    return loud if all(levels[hz] < 0.01 * full[hz] for hz in levels.keys() - loud) else None


def wait_to_hear(tape, *wanted, among=TONES):
    wait_for(lambda: tones_in(tape.next(0.15)[:, 0], among) == set(wanted), f"just {wanted} Hz")


def row_of(hz):
    return int(HEIGHT * (1 - (12 * np.log2(hz / 110) + 0.5) / 48))


def write_chord(name="chord.wav", tones=TONES):
    return write_wav(name, sum(sine(hz, SECONDS, RATE, 0.2) for hz in tones), RATE)


def open_paused(open_window, tape, *arguments):
    """The file plays for a moment and stops, so that no key races with its end."""
    first = len(tape.samples())
    window = open_window("--duration", 0.1, *arguments)
    wait_for(lambda: tape.samples()[first:].any(), "the file to play")
    tape.wait_for_silence()
    return window


def open_looped(screen, tape, *arguments):
    window = open_paused(screen.open, tape, *BARE, *arguments)
    window.key("f", "l")
    return window


def brightness(window, hz, x=WIDTH * 3 // 4):
    return int(window.pixels()[row_of(hz), x].max())


def wait_for_loop(start, end):
    def looped():
        selection = stored("work.tonefall").get("view", {}).get("selection") or {}
        times = [selection.get("start"), selection.get("end")]
        return times == pytest.approx([start, end], abs=0.03)
    wait_for(looped, f"a loop from {start} to {end}")


def test_boxes_are_heard_add_up_move_undo_and_are_kept(screen, sound):
    tape = sound.tape()
    window = open_looped(screen, tape, write_chord(), "--project", "work.tonefall")
    bright = wait_for(lambda: (level := brightness(window, 1200)) > 150 and level, "the picture")
    window.drag((40, row_of(600)), (160, row_of(320)), holding="ctrl")
    wait_to_hear(tape, 440)
    wait_for(lambda: brightness(window, 1200) < bright / 2, "the rest to be dimmed")

    window.key("shift+k")
    window.drag((100, row_of(440)), (300, row_of(440)))
    wait_for_loop(2.4, 3.6)
    window.key("ctrl+z")
    wait_for_loop(0.4, 1.6)

    window.key("shift+e")
    window.drag((200, row_of(600)), (300, row_of(320)), holding="alt")
    wait_for_loop(2, 3)
    window.key("ctrl+z", "ctrl+z")
    wait_for_loop(0.4, 1.6)

    window.key("shift+k")
    window.drag((30, row_of(1500)), (170, row_of(900)))
    wait_to_hear(tape, 440, 1200)
    window.key("Escape")
    window.drag((100, row_of(440)), (100, row_of(125)))
    wait_to_hear(tape, 120, 1200)
    window.key("ctrl+z")
    wait_to_hear(tape, 440, 1200)
    window.drag((100, row_of(320)), (100, row_of(520)))
    wait_to_hear(tape, 1200)
    window.key("Delete")
    window.click(100, row_of(1200))
    window.key("shift+i")
    wait_to_hear(tape, 120, 440)
    window.key(*["parenright"] * 12, "x")
    wait_to_hear(tape, 240, 880, among=(120, 240, 440, 880, 2400))
    assert window.quit() == ""

    assert stored("work.tonefall")["settings"]["speed"] == "0.75"
    assert len(tracks_of("work.tonefall", "removed boxes")[0]["events"]) == 1
    run("audio", "work.tonefall", "--keep", "..,C6..", "-o", "high.wav")
    assert tones_in(read_wav(Path("high.wav").read_bytes())[0][RATE:2 * RATE, 0], TONES) == {1200}
    tape.wait_for_silence()
    window = screen.open("work.tonefall", *BARE)
    window.key("space")
    wait_to_hear(tape, 240, 880, among=(120, 240, 440, 880, 2400))
    window.key("shift+e")
    wait_to_hear(tape, 240, 880, 2400, among=(120, 240, 440, 880, 2400))


def test_flags_the_bass_speed_and_shift_are_heard_and_undone(screen, sound):
    tape = sound.tape()
    window = open_looped(screen, tape, write_chord(), "--remove", "..,C6..", "--tape", "--speed", 2,
                         "--shift", -12)
    wait_to_hear(tape, 120, 440)
    window.key("shift+a")
    wait_to_hear(tape, 120)
    window.key("shift+n")
    wait_to_hear(tape, 440)
    among = 165, 220, 330, 429, 440
    for keys, hz in (["less"], 429), (["x"], 165), (["parenright"] * 12, 330), \
            (["ctrl+z"] * 12, 165), (["ctrl+z"] * 2, 440), (["ctrl+y"], 429):
        window.key(*keys)
        wait_to_hear(tape, hz, among=[other for other in among if abs(other - hz) != 11])
    assert window.quit() == "" and window.questions == 0


def test_a_stretch_of_the_trace_is_soloed_and_muted_in_the_side_channel(screen, sound):
    tape = sound.tape()
    voice = sum(sine(hz, SECONDS, RATE, 0.2) for hz in (220, 440, 660))
    side, centre = voice + sine(5000, SECONDS, RATE, 0.16), sine(1000, SECONDS, RATE, 0.2)
    write_wav("band.wav", np.stack([centre + side, centre - side], 1), RATE)
    window = open_looped(screen, tape, "band.wav", "--pitch", "--channel", "side", "--hear-channel")
    among = 220, 440, 660, 1000, 5000
    for keys, tones in ([], {220, 440, 660, 5000}), (["shift+u"], {5000}), \
            (["shift+s"], {220, 440, 660}), (["shift+s"], {220, 440, 660, 5000}):
        window.key("Shift_L", *keys)
        wait_to_hear(tape, *tones, among=among)
    assert window.quit() == ""


def test_each_round_of_a_loop_is_faster_until_full_speed(screen, sound):
    tape = sound.tape()
    open_paused(screen.open, tape, *BARE, "--tape", "--speed", 0.5, "--speed-step", 0.25,
                write_wav("tone.wav", sine(800, 1, RATE, 0.2), RATE)).key("f", "l")
    wait_to_hear(tape, 800, among=(400, 600, 800))
    tape.next(1.2)
    pieces = np.array_split(heard := tape.samples()[:, 0], len(heard) // (RATE // 10))
    tones = [tones_in(piece, (400, 600, 800, 1000)) for piece in pieces]
    assert [hz for hz, _ in itertools.groupby(filter(None, tones))] == [{400}, {600}, {800}]


def test_a_live_sideband_is_shown_and_heard_alone(screen, sound):
    tape, time_axis = sound.tape(), np.arange(RATE) / RATE
    both = 0.2 * (np.exp(2j * np.pi * 220 * time_axis) + np.exp(-2j * np.pi * 880 * time_axis))
    sound.loop(np.stack([both.real, both.imag], 1))
    for channel, hz, other in ("upper", 220, 880), ("lower", 880, 220):
        window = screen.open(*BARE, "--span", 1, "--channel", channel)
        wait_for(lambda: brightness(window, hz, 10) > 150 > 3 * brightness(window, other, 10),
                 "one sideband in the picture")
        window.click(10, 10, button=3)
        window.key("l")
        wait_to_hear(tape, hz, among=(220, 880))
        window.quit()


def test_names_and_the_key_follow_the_shift(screen):
    def picture(name, *options):
        run("--backend", "cpu", "--size", "640x400", "--layout", "across", "--no-tuner", "--fmin",
            220, "--fmax", 440, "--duration", 0.1, "--quit-after", 0.3, "--screenshot", name,
            *options, write_wav("rest.wav", np.zeros(RATE), RATE))
        return np.asarray(Image.open(name))[100:300, :300]

    followed = picture("followed.png", "--key", "G major", "--shift", 2, "--names-follow")
    assert np.array_equal(followed, picture("written.png", "--key", "A major", "--transpose", "Bb"))
    assert not np.array_equal(followed, picture("kept.png", "--key", "G major", "--shift", 2))


def test_a_note_of_a_chord_is_soloed_and_muted_and_a_moment_is_held(screen, sound):
    tape, rest = sound.tape(), np.zeros(RATE)
    among = {196: 0.2, 392: 0.1, 330: 0.2, 660: 0.1, 523: 0.2}
    chord = sum(sine(k * hz, 1, RATE, 0.2 / k) for hz in (196, 330) for k in range(1, 9))
    write_wav("tune.wav", np.concatenate([rest[:RATE // 2], chord, rest[:RATE // 2],
                                          sine(523, 1, RATE, 0.2), rest]), RATE)
    window = open_paused(screen.open, tape, *BARE, "--notes", "--colormap", "gray", "--start", 0.6,
                         "tune.wav")
    window.key("f")

    wait_for(lambda: np.ptp(window.pixels()[row_of(330), 100].astype(int)) > 40, "the notes")
    window.click(100, row_of(330))
    window.key("shift+s")
    wait_to_hear(tape, 330, 660, among=among)
    window.key("shift+u")
    wait_to_hear(tape, 196, 392, among=among)
    window.key("shift+e", "space")
    tape.wait_for_silence()

    window.point(100, 10)
    window.xdotool("mousedown", 1)
    wait_to_hear(tape, 196, 392, 330, 660, among=among)
    tape.next(1)  # Longer than the chord lasts.
    wait_to_hear(tape, 196, 392, 330, 660, among=among)
    window.point(250, 10)
    wait_to_hear(tape, 523, among=among)
    window.xdotool("mouseup", 1)
    tape.wait_for_silence()

    window.click(250, 10)
    window.key("shift+h")
    wait_to_hear(tape, 523, among=among)
    window.click(100, 10)
    wait_to_hear(tape, 196, 392, 330, 660, among=among)
    window.key("Escape")
    tape.wait_for_silence()
    assert window.quit() == ""


def test_the_mouse_alone_filters_slows_and_exports(desktop, sound):  # noqa: F811
    tape = sound.tape()
    low, middle, high = (sine(hz, SECONDS, RATE, 0.2) for hz in TONES)
    write_wav("chord.wav", np.stack([low + middle + high, low + middle], 1), RATE)
    mouse = open_paused(desktop, tape, "chord.wav", "--layout", "across")
    mouse.menu("View", "Fit everything")
    mouse.window.drag((150, 200), (350, 200), button=3)
    mouse.click("Loop")
    mouse.click("No bass")
    wait_to_hear(tape, 440, 1200)
    mouse.menu("Hear", "Channel", "Right channel")
    wait_to_hear(tape, 440)
    mouse.click("Settings")
    mouse.click("Hear", **PANEL)
    mouse.click("Tape: pitch follows speed", **PANEL)
    mouse.menu("100%", "50%")
    wait_to_hear(tape, 220, among=(60, 220, 440, 600))

    mouse.click("Loop")
    mouse.menu("File", "Export", "Sound as heard…")
    mouse.choose_file("Export sound", os.path.abspath("heard.wav"))
    mouse.menu("File", "Save sound as WAV")
    wait_for(lambda: Path("heard.wav").exists() and Path("chord-tonefall.wav").exists(), "both")
    run("audio", "chord.wav", "--remove", "..,..C3", "--tape", "--speed", 0.5, "--channel",
        "right", "-o", "script.wav")
    heard, script, saved, original = (read_wav(Path(f"{name}.wav").read_bytes())[0]
                                      for name in ("heard", "script", "chord-tonefall", "chord"))
    assert np.allclose(heard, script, atol=1e-6) and np.array_equal(saved, original)
