"""The library's own features, and FluidSynth, through ctypes."""
import ctypes as c
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from piece import Floats

Samples = NDArray[np.float32]
FRAMES_PER_SECOND, FEATURES, RATE = 50, 40, 16000
NOTE = np.dtype(
    [("start", "f8"), ("end", "f8"), ("note", "i4"), ("velocity", "i4"), ("confidence", "f4")],
    align=True,
)
READ = c.CFUNCTYPE(c.c_bool, c.c_void_p, c.c_int64, c.c_size_t, c.c_void_p, c.c_void_p)


class Source(c.Structure):
    _fields_ = [
        ("read", READ),
        ("context", c.c_void_p),
        ("samples", c.c_int64),
        ("growing", c.c_bool),
        ("version", c.c_uint64),
    ]


class Features:
    def __init__(self, library: Path) -> None:
        self.library = c.CDLL(str(library.resolve()))
        self.library.beat_sound_features.restype = c.c_bool
        self.library.beat_note_features.restype = c.c_bool

    def of_sound(self, audio: Samples, rate: float = RATE) -> Samples:
        def read(_context: int, first: int, count: int, out: int, _error: int) -> bool:
            c.memmove(out, audio.ctypes.data + 4 * first, 4 * count)
            return True

        frames = np.zeros((int(len(audio) * FRAMES_PER_SECOND / rate), FEATURES), np.float32)
        if not self.library.beat_sound_features(
            c.byref(Source(READ(read), None, len(audio))),
            c.c_double(rate),
            frames.ctypes,
            c.c_size_t(len(frames)),
            None,
        ):
            raise RuntimeError("the library refused the audio")
        return frames

    def with_notes(self, sound: Samples, notes: Floats) -> Samples:
        """`notes` has rows of start, end, pitch and velocity."""
        events, frames = np.zeros(len(notes), NOTE), sound.astype(np.float32)
        events["start"], events["end"], events["note"], events["velocity"] = notes.T
        if not self.library.beat_note_features(
            events.ctypes, c.c_size_t(len(events)), frames.ctypes, c.c_size_t(len(frames)), None
        ):
            raise MemoryError
        return frames


class Synthesizer:
    def __init__(self, fonts: list[Path]) -> None:
        self.fluid = fluid = c.CDLL("libfluidsynth.so.3")
        fluid.new_fluid_settings.restype = fluid.new_fluid_synth.restype = c.c_void_p
        settings = c.c_void_p(fluid.new_fluid_settings())
        fluid.fluid_settings_setnum(settings, b"synth.sample-rate", c.c_double(RATE))
        for name in b"synth.reverb.active", b"synth.chorus.active", b"synth.lock-memory":
            fluid.fluid_settings_setint(settings, name, 0)
        self.synth = c.c_void_p(fluid.new_fluid_synth(settings))
        self.fonts = [fluid.fluid_synth_sfload(self.synth, bytes(font), 1) for font in fonts]

    def play(self, notes: Floats, programs: dict[int, int], font: int, seconds: float) -> Samples:
        """`notes` has rows of start, end, pitch, velocity and channel."""
        fluid, synth = self.fluid, self.synth
        fluid.fluid_synth_all_sounds_off(synth, -1)
        fluid.fluid_synth_set_interp_method(synth, -1, 1)
        for channel, program in programs.items():
            fluid.fluid_synth_program_select(synth, channel, font, 128 * (channel == 9), program)
        events = [
            (at, int(channel), int(pitch), int(velocity) * on)
            for start, end, pitch, velocity, channel in notes.tolist()
            for at, on in ((start, 1), (end, 0))
            if at < seconds
        ]
        sides, done = np.zeros((2, int(seconds * RATE)), np.float32), 0
        left, right = (c.c_void_p(side.ctypes.data) for side in sides)
        for at, channel, pitch, velocity in [*sorted(events), (seconds, 0, 0, 0)]:
            if (count := int(at * RATE) - done) > 0:
                fluid.fluid_synth_write_float(synth, count, left, done, 1, right, done, 1)
                done += count
            fluid.fluid_synth_noteon(synth, channel, pitch, velocity)
        return np.asarray(sides.sum(axis=0))
