"""A private desk for the real window: an X server, and a PulseAudio with no hardware behind it.

There are three fixtures. `screen` starts windows. `sound` gives the programs that a test starts
a microphone and a speaker; with `screen` alone they find no audio device at all. `stopped_sound`
is the same server, not yet started.
"""
import contextlib
import os
import re
import signal
import subprocess
import tempfile
import threading
import time
from pathlib import Path

import numpy as np
import pytest
from PIL import ImageGrab

from program import TONEFALL

RATE = 48000
RAW = ["--raw", "--format=float32le", f"--rate={RATE}", "--channels=2"]
# Children die with the test run even if that is killed outright.
TIED = ["setpriv", "--pdeathsig", "KILL"]


def wait_for(condition, what, seconds=60):
    """The first true value that `condition` returns."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(0.03)
    return value


def end(process):
    process.kill()
    process.wait()


@contextlib.contextmanager
def frozen(process):
    """Stops a process for the length of a `with` block."""
    process.send_signal(signal.SIGSTOP)
    try:
        yield
    finally:
        process.send_signal(signal.SIGCONT)


class Tape:
    """What a source has carried since this was made, as stereo at RATE."""

    def __init__(self, source, path):
        self.path = path
        with path.open("wb") as out:
            self.process = subprocess.Popen(
                [*TIED, "parec", "-d", source, "--latency-msec=20", *RAW], stdout=out,
                stderr=subprocess.DEVNULL)
        wait_for(lambda: len(self.samples()), "the recording to start")

    def samples(self):
        values = np.fromfile(self.path, "<f4")
        return values[:len(values) // 2 * 2].reshape(-1, 2)

    def next(self, seconds):
        """Waits for this much more, and returns it."""
        first, count = len(self.samples()), round(seconds * RATE)
        wait_for(lambda: self.path.stat().st_size >= (first + count) * 8, "the recording to grow")
        return self.samples()[first:first + count]

    def wait_for_sound(self):
        wait_for(lambda: np.abs(self.next(0.05)).max() > 0.01, "sound")

    def wait_for_silence(self):
        wait_for(lambda: np.abs(self.next(0.3)).max() < 1e-4, "silence")


class SoundServer:
    """Two null sinks: "speaker" is the default output, and what "mic" plays the default input."""

    def __init__(self, folder):
        self.folder = folder
        self.process = None
        self.clients = []
        (folder / "client.conf").write_text("autospawn = no\n")
        (folder / "alsa.conf").write_text("pcm.default { type pulse }\n")
        self.environment = {
            "PULSE_SERVER": f"unix:{folder}/socket", "PULSE_COOKIE": f"{folder}/cookie",
            "PULSE_RUNTIME_PATH": f"{folder}/run", "PULSE_CLIENTCONFIG": f"{folder}/client.conf",
            "ALSA_CONFIG_PATH": f"{folder}/alsa.conf", "JACK_DEFAULT_SERVER": folder.name}

    def start(self):
        self.process = subprocess.Popen(
            [*TIED, "pulseaudio", "-n", "--daemonize=no", "--use-pid-file=no", "--disable-shm",
             "--exit-idle-time=-1", "--realtime=no", "--high-priority=no",
             "-L", f"module-null-sink {self._sink('speaker', RATE, 2)}",
             "-L", f"module-null-sink {self._sink('mic', RATE, 2)}",
             "-L", f"module-native-protocol-unix socket={self.folder}/socket auth-anonymous=1",
             "-F", self._script()],
            env={"PATH": os.environ["PATH"], "HOME": str(self.folder),
                 "DBUS_SESSION_BUS_ADDRESS": "disabled:", **self.environment},
            stderr=subprocess.DEVNULL)
        wait_for(lambda: "mic.monitor" in self.pactl("get-default-source"), "PulseAudio")

    def _script(self):
        script = self.folder / "defaults.pa"
        script.write_text("set-default-sink speaker\nset-default-source mic.monitor\n")
        return script

    @staticmethod
    def _sink(name, rate, channels):
        # With rewinds, an idle null sink sleeps for 2 s at a time and keeps new streams waiting.
        return (f"sink_name={name} sink_properties=device.description={name} rate={rate} "
                f"channels={channels} format=float32le norewinds=1")

    def add_sink(self, name, rate, channels):
        """Plugs in another output, whose monitor is another input."""
        self.pactl("load-module", "module-null-sink", self._sink(name, rate, channels))

    def pactl(self, *arguments):
        return subprocess.run(["pactl", *arguments], capture_output=True, text=True).stdout

    def loop(self, samples, sink="mic"):
        """Plays samples at RATE, mono or stereo, round and round until the server ends."""
        mono_or_stereo = np.asarray(samples, "<f4").reshape(len(samples), -1)
        data = np.broadcast_to(mono_or_stereo, (len(samples), 2)).tobytes()
        before = self.pactl("list", "short", "sink-inputs")
        client = subprocess.Popen([*TIED, "pacat", "-d", sink, "--latency-msec=1000", *RAW],
                                  stdin=subprocess.PIPE, stderr=subprocess.DEVNULL)
        self.clients.append(client)

        def feed():
            with contextlib.suppress(BrokenPipeError), client.stdin:
                while True:
                    client.stdin.write(data)

        threading.Thread(target=feed, daemon=True).start()
        wait_for(lambda: self.pactl("list", "short", "sink-inputs") != before, "the loop to start")

    def tape(self, source="speaker.monitor"):
        tape = Tape(source, self.folder / f"tape-{time.monotonic_ns()}")
        self.clients.append(tape.process)
        return tape

    def kill(self):
        for process in filter(None, [self.process, *self.clients]):
            end(process)
        self.clients = []


class Window:
    """A running viewer. Positions are pixels from the window's top left corner."""

    def __init__(self, arguments, log, **options):
        self.log = log
        self.questions = 0
        with log.open("wb") as messages:
            self.process = subprocess.Popen([*TIED, TONEFALL, *map(str, arguments)],
                                            stderr=messages, **options)
        self.id = wait_for(self._find, "the window")
        self.xdotool("windowfocus", self.id)

    def _find(self):
        assert self.process.poll() is None, self.messages()
        found = subprocess.run(["xdotool", "search", "--onlyvisible", "--pid",
                                str(self.process.pid)], capture_output=True, text=True)
        return found.stdout.strip()

    def xdotool(self, *arguments):
        return subprocess.run(["xdotool", *map(str, arguments)], capture_output=True, text=True,
                              check=True, timeout=60).stdout

    def key(self, *keys):
        """Presses keys, as xdotool names them: "space", "ctrl+s", "F1"."""
        self.xdotool("key", "--delay", 30, *keys)

    def point(self, x, y):
        self.xdotool("mousemove", "--window", self.id, round(x), round(y))

    def click(self, x, y, button=1):
        self.point(x, y)
        self.xdotool("click", button)

    def drag(self, start, stop, button=1, holding=None):
        with self._holding(holding):
            self.point(*start)
            self.xdotool("mousedown", button)
            self.point(*np.mean([start, stop], axis=0))
            self.point(*stop)
            self.xdotool("mouseup", button)

    def wheel(self, x, y, notches, holding=None):
        """Positive notches roll away from the user."""
        with self._holding(holding):
            self.point(x, y)
            self.xdotool("click", "--repeat", abs(notches), "--delay", 30, 4 if notches > 0 else 5)

    @contextlib.contextmanager
    def _holding(self, key):
        if key:
            self.xdotool("keydown", key)
        yield
        if key:
            self.xdotool("keyup", key)

    def resize(self, width, height):
        self.xdotool("windowsize", "--sync", self.id, width, height)

    def title(self):
        return self.xdotool("getwindowname", self.id).strip()

    def pixels(self):
        """What the window shows now, shaped (height, width, 3)."""
        lines = self.xdotool("getwindowgeometry", "--shell", self.id).split()
        box = {name: int(value) for name, value in (line.split("=") for line in lines)}
        corners = (box["X"], box["Y"], box["X"] + box["WIDTH"], box["Y"] + box["HEIGHT"])
        return np.asarray(ImageGrab.grab(corners, xdisplay=os.environ["DISPLAY"]).convert("RGB"))

    def messages(self):
        """Its standard error so far."""
        return self.log.read_text(errors="replace")

    def wait_for_message(self, text, times=1):
        wait_for(lambda: self.messages().count(text) >= times, f'"{text}" in {self.log}')

    def is_asking(self):
        """Whether it has asked a question since this was last true."""
        asked = self.messages().count("asking: ")
        answered, self.questions = self.questions, asked
        return asked > answered

    def finish(self, status=0):
        """Waits for it to exit by itself, and returns its standard error."""
        assert self.process.wait(60) == status, self.messages()
        return self.messages()

    def quit(self, status=0):
        """Quits, discards whatever it then asks about, and returns its other messages."""
        self.key("ctrl+q")
        wait_for(lambda: self.process.poll() is not None or self.is_asking(), "the window to quit")
        if self.process.poll() is None:
            self.key("d")
        return re.sub("tonefall: asking: .*\n", "", self.finish(status))


class Screen:
    """An X server with no window manager."""

    def __init__(self, folder):
        self.folder = folder
        self.windows = []
        self.process = subprocess.Popen(
            [*TIED, "Xvfb", "-displayfd", "1", "-screen", "0", "1920x1080x24", "-nolisten", "tcp",
             "-noreset"], stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True)
        with self.process.stdout as announcement:
            self.display = f":{int(announcement.readline())}"

    def open(self, *arguments, **options):
        """Starts the viewer and waits for its window. `options` go to subprocess.Popen."""
        log = self.folder / f"window-{len(self.windows)}.log"
        self.windows.append(Window(arguments, log, **options))
        return self.windows[-1]

    def close(self):
        for window in self.windows:
            end(window.process)
        # Given the chance, it removes its socket.
        self.process.terminate()
        self.process.wait()


@pytest.fixture
def stopped_sound(monkeypatch):
    # Not under tmp_path, which can be too long for a socket's address.
    with tempfile.TemporaryDirectory(prefix="tonefall-desk-") as folder:
        server = SoundServer(Path(folder))
        for name in ("PULSE_SINK", "PULSE_SOURCE", "PULSE_LATENCY_MSEC"):
            monkeypatch.delenv(name, raising=False)
        for name, value in server.environment.items():
            monkeypatch.setenv(name, value)
        yield server
        server.kill()


@pytest.fixture
def sound(stopped_sound):
    stopped_sound.start()
    return stopped_sound


@pytest.fixture
def screen(stopped_sound, monkeypatch, tmp_path_factory):
    server = Screen(tmp_path_factory.mktemp("screen"))
    monkeypatch.setenv("DISPLAY", server.display)
    yield server
    server.close()
