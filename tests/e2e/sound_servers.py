"""Private PipeWire and JACK servers with no hardware, beside the PulseAudio of desk.py."""
import os
import subprocess
import sysconfig

import pytest

from desk import RATE, TIED, SoundServer, end, wait_for

PIPEWIRE_LIBJACK = f"/usr/lib/{sysconfig.get_config_var('MULTIARCH')}/pipewire-0.3/jack"
# WirePlumber's policy alone: it looks for no cards, cameras or Bluetooth, and needs no D-Bus.
WIREPLUMBER = """
context.properties = { wireplumber.script-engine = lua-scripting, support.dbus = false }
context.spa-libs = { audio.convert.* = audioconvert/libspa-audioconvert
                     support.* = support/libspa-support }
context.modules = [ { name = libpipewire-module-protocol-native }
                    { name = libpipewire-module-client-node }
                    { name = libpipewire-module-adapter }
                    { name = libpipewire-module-metadata }
                    { name = libpipewire-module-session-manager } ]
wireplumber.components = [ { name = libwireplumber-module-lua-scripting, type = module }
                           { name = libwireplumber-module-metadata, type = module }
                           { name = libwireplumber-module-default-nodes, type = module }
                           { name = policy.lua, type = config/lua } ]
"""


class PipeWire(SoundServer):
    """The same two sinks at the same address, so that the programs of a test need no change."""

    def start(self):
        (self.folder / "wireplumber.conf").write_text(WIREPLUMBER)
        pulse = self.folder / "pulse"
        pulse.mkdir(exist_ok=True)
        (self.folder / "socket").unlink(missing_ok=True)
        (self.folder / "socket").symlink_to(pulse / "native")
        for socket in self.folder / "pipewire-0", pulse / "native":
            socket.unlink(missing_ok=True)
        self.process = self._spawn("pipewire")
        wait_for((self.folder / "pipewire-0").exists, "PipeWire")
        self.clients += [self._spawn("wireplumber", "-c", self.folder / "wireplumber.conf"),
                         self._spawn("pipewire-pulse")]
        wait_for(lambda: "PipeWire" in self.pactl("info"), "pipewire-pulse")
        for name in "speaker", "mic":
            self.add_sink(name, RATE, 2)
        set_default(self, "sink", "speaker")
        set_default(self, "source", "mic.monitor")

    def _spawn(self, *command):
        home = str(self.folder)
        return subprocess.Popen([*TIED, *command], stderr=subprocess.DEVNULL, env={
            "PATH": os.environ["PATH"], "HOME": home, "XDG_RUNTIME_DIR": home,
            "DBUS_SESSION_BUS_ADDRESS": "disabled:", "DBUS_SYSTEM_BUS_ADDRESS": "disabled:"})


def set_default(server, kind, name):
    def is_set():
        server.pactl(f"set-default-{kind}", name)
        return server.pactl(f"get-default-{kind}").strip() == name
    wait_for(is_set, f"the default {kind}")


class Jack:
    """jackd with its dummy back end, whose client "system" has two silent inputs."""

    def __init__(self):
        self.process = None

    def start(self):
        self.process = subprocess.Popen(
            [*TIED, "jackd", "--no-realtime", "-n", os.environ["JACK_DEFAULT_SERVER"], "-d",
             "dummy", "-r", str(RATE), "-p", "2048"], stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL, env={**os.environ, "JACK_NO_AUDIO_RESERVATION": "1"})
        wait_for(lambda: b"system" in subprocess.run(["jack_lsp"], capture_output=True).stdout,
                 "JACK")

    def stop(self):
        """Politely, as it otherwise keeps one of the machine's eight places for servers."""
        if self.process:
            self.process.terminate()
            try:
                self.process.wait(20)
            finally:
                end(self.process)


@pytest.fixture
def pipewire(stopped_sound, monkeypatch):
    server = PipeWire(stopped_sound.folder)
    monkeypatch.setenv("PIPEWIRE_RUNTIME_DIR", str(server.folder))
    try:
        server.start()
        yield server
    finally:
        server.kill()


@pytest.fixture
def jack(stopped_sound, monkeypatch):
    monkeypatch.setenv("JACK_NO_START_SERVER", "1")
    server = Jack()
    try:
        server.start()
        yield server
    finally:
        server.stop()
