"""The microphone, and what becomes of it when the sound server fails."""
import json
import resource
import signal
import subprocess
import time
from pathlib import Path

import numpy as np
import pytest

from desk import RATE, frozen, wait_for
from listening import PLAIN, WIDTH, lit_columns, strongest_hz
from program import read_audio, refusal, sine, unsanitized

LIVE = [*PLAIN, "--record", "take.wav", "--stats", "stats.json"]


def recorded_seconds():
    """Of float stereo, as the file stands now."""
    return Path("take.wav").stat().st_size / 8 / RATE if Path("take.wav").exists() else 0


def record_more(seconds):
    goal = recorded_seconds() + seconds
    wait_for(lambda: recorded_seconds() >= goal, "the recording to grow")


def wait_for_tone(window, hz):
    wait_for(lambda: WIDTH - 2 in lit_columns(window, hz), f"{hz} Hz at the live edge")


def stats():
    return json.loads(Path("stats.json").read_text())


def assert_unbroken(samples, hz):
    """Each sample of a sine follows from the two before it."""
    samples = samples[np.flatnonzero(samples)[0] + 2000:]
    step = 2 * np.cos(2 * np.pi * hz / RATE)
    assert samples.max() == pytest.approx(0.5, abs=0.01)
    assert np.abs(samples[2:] - step * samples[1:-1] + samples[:-2]).max() < 1e-3


def test_a_stall_of_drawing_or_a_frozen_view_loses_nothing(screen, sound):
    sound.loop(sine(440, 1, RATE))
    window = screen.open(*LIVE)
    wait_for_tone(window, 440)
    record_more(0.1)
    with frozen(screen.process):
        record_more(3)
    window.key("space")  # While the view is frozen, audio reaches the take in bursts.
    record_more(2.5)
    window.key("space")
    record_more(2)
    assert window.quit() == ""
    samples = read_audio("take.wav")
    assert (stats()["samples"], stats()["samples_dropped"]) == (len(samples), 0)
    assert_unbroken(samples, 440)


def test_a_killed_server_leaves_a_gap_between_the_history_and_the_new_sound(screen, sound):
    sound.loop(sine(440, 1, RATE))
    window = screen.open(*LIVE, "--span", 60)
    wait_for_tone(window, 440)
    record_more(0.5)
    sound.kill()
    killed = time.monotonic()
    window.wait_for_message("was lost; reconnecting")
    record_more(0.5)
    sound.start()
    least_gap = time.monotonic() - killed - 0.4
    sound.loop(sine(880, 1, RATE))
    wait_for_tone(window, 880)
    assert lit_columns(window, 440).size > 0
    assert len(window.quit().splitlines()) == 2

    samples = read_audio("take.wav")
    assert stats()["samples"] == len(samples)
    assert least_gap * RATE < stats()["samples_dropped"] <= np.sum(samples == 0)


def test_a_frozen_server_is_told_survived_and_no_bar_to_quitting(screen, sound):
    sound.loop(sine(440, 1, RATE))
    window = screen.open(*LIVE)
    wait_for_tone(window, 440)
    with frozen(sound.process):
        window.wait_for_message("is not answering")
        wait_for(lambda: WIDTH - 2 not in lit_columns(window, 440), "the gap to show")
    window.wait_for_message("connected to")
    wait_for_tone(window, 440)
    with frozen(sound.process):
        window.quit()
    assert stats()["samples_dropped"] > 0.5 * RATE
    assert stats()["samples"] == len(read_audio("take.wav"))


def test_it_waits_for_a_server_that_is_absent_or_frozen_at_the_start(screen, stopped_sound):
    window = screen.open(*PLAIN)
    window.wait_for_message("no microphone")
    stopped_sound.start()
    window.wait_for_message("connected to")
    assert all(line.startswith("tonefall: ") for line in window.quit().splitlines())

    with frozen(stopped_sound.process):
        window = screen.open(*PLAIN)
        window.wait_for_message("is not answering")
    window.wait_for_message("connected to")
    window.quit()


def test_inputs_are_switched_within_one_take_whatever_their_rate(screen, sound):
    sound.add_sink("phone", 16000, 1)
    sound.loop(sine(220, 1, RATE), "mic")
    sound.loop(sine(880, 1, RATE), "phone")
    window = screen.open(*LIVE, "--input", "monitor of MIC")
    wait_for_tone(window, 220)
    record_more(0.3)
    window.key("i")
    wait_for_tone(window, 880)
    assert "phone" in wait_for(lambda: "mic" not in window.title() and window.title(), "the name")
    record_more(0.5)
    assert window.quit() == ""
    samples = read_audio("take.wav")
    assert (stats()["sample_rate"], stats()["samples_dropped"]) == (RATE, 0)
    assert strongest_hz(samples[:RATE // 4]) == pytest.approx(220, abs=0.5)
    assert strongest_hz(samples[-RATE // 4:]) == pytest.approx(880, abs=0.5)
    assert samples[-RATE // 4:].max() == pytest.approx(0.5, abs=0.01)


def test_the_default_input_follows_the_servers(screen, sound):
    sound.add_sink("other", RATE, 2)
    sound.loop(sine(440, 1, RATE))
    sound.loop(sine(880, 1, RATE), "other")
    window = screen.open(*PLAIN)
    wait_for_tone(window, 440)
    sound.pactl("set-default-source", "other.monitor")
    wait_for_tone(window, 880)
    window.quit()


def test_two_channels_are_opened_unless_the_chosen_one_needs_more(screen, sound):
    sound.add_sink("desk", RATE, 6)
    for channel, opened in ("left", 2), ("5", 5):
        window = screen.open(*PLAIN, "--input", "desk", "--channel", channel, "--verbose")
        window.wait_for_message(f"{RATE} Hz, {opened} channels")
        window.quit()
    assert "--channel" in refusal(*PLAIN, "--input", "desk", "--channel", "7")
    assert "theremin" in refusal(*PLAIN, "--input", "theremin")
    assert "theremin" in refusal(*PLAIN, "--demo", "--output-device", "theremin")


@pytest.mark.parametrize("number, name", [(signal.SIGINT, "take.wav"),
                                          (signal.SIGTERM, "take.flac")])
def test_a_signal_finishes_the_recording(screen, sound, number, name):
    sound.loop(sine(440, 1, RATE))
    window = screen.open(*PLAIN, "--record", name, "--stats", "stats.json")
    wait_for(lambda: len(lit_columns(window, 440)) > 20, "half a second of the tone")
    window.process.send_signal(number)
    assert window.finish() == ""
    assert len(read_audio(name)) == stats()["samples"]
    assert_unbroken(read_audio(name), 440)


def test_sigkill_leaves_a_recording_that_opens_and_no_spool(screen, sound, monkeypatch):
    spool = Path("spool").resolve()
    spool.mkdir()
    monkeypatch.setenv("TMPDIR", str(spool))
    sound.loop(sine(440, 1, RATE))
    window = screen.open(*LIVE)
    record_more(1.2)
    written = recorded_seconds()
    window.process.kill()
    window.finish(-signal.SIGKILL)
    samples = read_audio("take.wav")
    assert len(samples) / RATE > written - 1
    assert_unbroken(samples, 440)
    assert sorted(path.name for path in Path().rglob("*")) == ["spool", "take.wav"]


@unsanitized
def test_a_full_disk_is_told_and_what_was_recorded_stays(screen, sound):
    sound.loop(sine(440, 1, RATE))
    window = screen.open(*LIVE)
    record_more(0.3)
    limit = round((recorded_seconds() + 0.3) * RATE * 8)
    resource.prlimit(window.process.pid, resource.RLIMIT_FSIZE, (limit, limit))
    window.wait_for_message("too large")
    assert "too large" in window.quit(1)
    assert_unbroken(read_audio("take.wav"), 440)


def test_a_closed_pipe_is_told(screen, sound):
    window = screen.open(*PLAIN, "--record", "-", "--quit-after", 1.5, stdout=subprocess.PIPE)
    with window.process.stdout as pipe:
        assert pipe.read(4) == b"RIFF"
    assert "Broken pipe" in window.finish(1)


def test_a_recording_keeps_the_one_that_it_replaces(screen):
    Path("take.wav").write_bytes(b"a lesson")
    demo = ["--demo", "--backend", "cpu", "--size", "200x100", "--record", "take.wav"]
    assert "kept as take-2.wav" in screen.open(*demo, "--quit-after", 0.5).finish()
    assert Path("take-2.wav").read_bytes() == b"a lesson"
