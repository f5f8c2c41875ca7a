"""Interfaces with many channels, and the end of a server, under PulseAudio, PipeWire and JACK."""
import json
import signal
import subprocess
from pathlib import Path

import numpy as np
import pytest

from desk import RATE, TIED, wait_for
from listening import PLAIN, WIDTH, lit_columns
from program import read_audio, refusal, sine, write_wav
from sound_servers import PIPEWIRE_LIBJACK, jack, pipewire, set_default  # noqa: F401 (fixtures)

LIVE = [*PLAIN, "--record", "take.wav", "--stats", "stats.json"]
TONES_HZ = [131, 185, 262, 370, 523, 740, 1047, 1480]
AUX = ",".join(f"aux{i}" for i in range(8))
LABELS = {"surround": "front-left,front-center,front-right,rear-center", "aux": AUX}


@pytest.fixture(params=["sound", "pipewire"])
def server(request):
    return request.getfixturevalue(request.param)


def add_interface(server, labels):
    """Returns the arguments with which pacat and parec reach its channels unmixed."""
    channels = labels.count(",") + 1
    server.pactl("load-module", "module-null-sink", "sink_name=interface", f"rate={RATE}",
                 "sink_properties=device.description=Interface", f"channels={channels}",
                 f"channel_map={labels}", "format=float32le", "norewinds=1")
    wait_for(lambda: "interface" in server.pactl("list", "short", "sinks"), "the interface")
    return ["--raw", "--format=float32le", f"--rate={RATE}", f"--channels={channels}",
            f"--channel-map={labels}", "--no-remix"]


def play_a_tone_on_each_input(server, labels):
    raw = add_interface(server, labels)
    tones = [sine(hz, 1, RATE) for hz in TONES_HZ[:labels.count(",") + 1]]
    np.tile(np.stack(tones, axis=1).astype("<f4"), (10, 1)).tofile("tones")
    server.clients.append(subprocess.Popen(["sh", "-c", "while cat tones; do :; done"],
                                           stdout=subprocess.PIPE))
    with server.clients[-1].stdout as tones:
        server.clients.append(subprocess.Popen([*TIED, "pacat", "-d", "interface", *raw],
                                               stdin=tones))
    wait_for(lambda: server.pactl("list", "short", "sink-inputs"), "the tones")


def tones_in(samples):
    """For each channel, the tones that are within 60 dB of the level that they are played at."""
    samples = samples[-RATE // 4:]
    waves = np.exp(-2j * np.pi * np.outer(TONES_HZ, np.arange(len(samples))) / RATE)
    window = np.blackman(len(samples))
    levels = 2 * np.abs((waves * window) @ samples) / window.sum()
    return [{hz: round(level, 1) for hz, level in zip(TONES_HZ, channel) if level > 5e-4}
            for channel in levels.T]


def recording(channels):
    raw = subprocess.run(["ffmpeg", "-v", "error", "-i", "take.wav", "-f", "f32le", "-"],
                         capture_output=True, check=True).stdout
    return np.frombuffer(raw, "<f4").reshape(-1, channels)


def wait_for_recording(seconds, channels=2):
    def size():
        return Path("take.wav").stat().st_size if Path("take.wav").exists() else 0
    goal = size() + seconds * RATE * channels * 4
    wait_for(lambda: size() >= goal, "the recording to grow")


@pytest.mark.parametrize("labels, options, shown", [
    ("surround", ["--input", "interface", "--channel", 3], [3]),
    ("aux", ["--channel", 7], [7]),
    ("aux", [], [1, 2])])
def test_channel_n_is_input_n_alone(screen, server, labels, options, shown):
    play_a_tone_on_each_input(server, LABELS[labels])
    set_default(server, "source", "interface.monitor")
    channels = max(shown)
    window = screen.open(*LIVE, *options)
    wait_for(lambda: WIDTH - 8 in lit_columns(window, TONES_HZ[channels - 1]), "the tone")
    wait_for_recording(0.5, channels)
    assert [n for n, hz in enumerate(TONES_HZ, 1) if WIDTH - 2 in lit_columns(window, hz)] == shown
    assert "Monitor of Interface" in window.title()
    window.quit()
    assert tones_in(recording(channels)) == [{hz: 0.5} for hz in TONES_HZ[:channels]]
    assert json.loads(Path("stats.json").read_text())["sample_rate"] == RATE


def test_a_channel_that_the_default_input_lacks_is_refused(screen, sound):
    assert "--channel 3" in refusal(*PLAIN, "--channel", 3)


def test_an_interface_plays_on_its_first_two_outputs(screen, server):
    raw = add_interface(server, AUX)
    set_default(server, "sink", "interface")
    with open("heard", "wb") as heard:
        server.clients.append(subprocess.Popen(
            [*TIED, "parec", "-d", "interface.monitor", "--latency-msec=50", *raw], stdout=heard))
    write_wav("song.wav", np.stack([sine(hz, 30, RATE) for hz in TONES_HZ[:2]], axis=1), RATE)
    window = screen.open(*PLAIN, "song.wav")

    def is_heard():
        values = np.fromfile("heard", "<f4")
        samples = values[:len(values) // 8 * 8].reshape(-1, 8)
        return len(samples) > RATE // 4 and tones_in(samples) == [{131: 0.5}, {185: 0.5}, *[{}] * 6]
    wait_for(is_heard, "left and right on outputs 1 and 2")
    window.quit()


def assert_survives(window, stop, start):
    """Stops the server twice: once to come back, and once for good."""
    wait_for_recording(0.3)
    stop()
    window.wait_for_message("reconnecting")
    wait_for_recording(0.3)
    connections = window.messages().count("connected to")
    start()
    window.wait_for_message("connected to", connections + 1)
    stop()
    window.process.send_signal(signal.SIGTERM)
    assert all(line.startswith("tonefall: ") for line in window.finish().splitlines())
    stats = json.loads(Path("stats.json").read_text())
    assert len(read_audio("take.wav")) == stats["samples"] > stats["samples_dropped"] > 0


def test_it_survives_the_end_of_pipewire(screen, pipewire, monkeypatch):  # noqa: F811
    monkeypatch.setenv("LD_LIBRARY_PATH", PIPEWIRE_LIBJACK, prepend=":")
    monkeypatch.setenv("JACK_DEFAULT_SERVER", "pipewire-0")
    assert_survives(screen.open(*LIVE), pipewire.kill, pipewire.start)


def test_an_interface_is_found_again_after_its_server_ends(screen, sound):
    def start():
        sound.start()
        add_interface(sound, AUX)
    add_interface(sound, AUX)
    assert_survives(screen.open(*LIVE, "--input", "interface"), sound.kill, start)


def test_it_survives_the_end_of_jack(screen, jack):  # noqa: F811
    assert_survives(screen.open(*LIVE, "--input", "system"), jack.stop, jack.start)
