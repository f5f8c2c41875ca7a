"""Makes the bank of single sounds from which training clips are mixed.

    bank.py MATERIAL OUT

MATERIAL has piano/, with files such as Ds4.ogg. OUT gets bank.ogg and bank.json.
Needs libfluidsynth, Debian's two sound fonts named below, and an ffmpeg with flite.
"""
import ctypes
import json
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import soundfile

from common import RATE, Floats, Sound, note_hz

FONTS = {"fluid": "/usr/share/sounds/sf3/FluidR3Mono_GM.sf3",
         "general": "/usr/share/sounds/sf3/MuseScore_General_Full.sf3"}

# Family: {General MIDI program: (lowest note, highest note)}.
PROGRAMS = {
    "piano": {0: (21, 108), 1: (21, 108)},
    "keys": {2: (28, 100), 4: (28, 100), 5: (28, 100), 6: (29, 89), 7: (36, 84), 8: (60, 105),
             11: (53, 89), 12: (45, 96), 15: (48, 84), 45: (31, 88), 46: (24, 103),
             105: (48, 84), 107: (48, 84), 108: (53, 88)},
    "guitar": {24: (38, 86), 25: (38, 86), 26: (38, 86), 27: (38, 86), 28: (40, 76),
               29: (40, 86), 30: (40, 86)},
    "bass": {program: (26, 62) for program in range(32, 40)},
    "organ": {16: (36, 96), 17: (36, 96), 19: (28, 96), 20: (36, 96), 21: (41, 93),
              23: (41, 93), 50: (36, 96), 62: (36, 90), 80: (30, 99), 81: (30, 99)},
    "string": {40: (55, 100), 41: (48, 88), 42: (36, 79), 43: (28, 62), 48: (28, 98),
               49: (28, 98), 110: (55, 94)},
    "wind": {22: (55, 91), 56: (52, 86), 57: (36, 74), 58: (26, 62), 59: (54, 84), 60: (36, 77),
             61: (40, 84), 64: (56, 88), 65: (49, 82), 66: (44, 77), 67: (36, 70), 68: (58, 91),
             69: (52, 82), 70: (34, 74), 71: (50, 92), 72: (74, 106), 73: (59, 98), 74: (60, 96),
             75: (60, 91), 78: (66, 96), 79: (60, 88)},
    "choir": {52: (40, 84), 53: (40, 84), 54: (43, 84)},
}
# The second font repeats the first's recordings for the other programs.
GENERAL_PROGRAMS = {0, 4, 12, 24, 25, 26, 27, 32, 40, 41, 42, 43, 45, 46, 48, 56, 57, 58, 60, 68,
                    70, 71, 73}
VELOCITIES = {"piano": (35, 75, 115), "guitar": (60, 110)}
SECONDS = {"piano": 5.0, "guitar": 3.5}
DRUM_KITS = (0, 8, 16, 24, 25, 32, 40)
DRUM_KEYS = (*range(35, 56), 57, 59, 60, 61, 62, 63, 64, 65, 66, 69, 70, 73, 74, 75, 82)
WORDS = """the a of and to in that was we you they have had not but all when there which would
morning river window never always under little yellow mountain number evening again before long
remember only many young alone away around money family really wonder believe follow open early
speak thought house water garden letter question because perhaps nothing together know why how
table station children answer moving enough already tomorrow yesterday over more no well""".split()


class Font:
    """A sound font, played dry by FluidSynth."""

    def __init__(self, path: str) -> None:
        self.lib = lib = ctypes.CDLL("libfluidsynth.so.3")
        lib.new_fluid_settings.restype = lib.new_fluid_synth.restype = ctypes.c_void_p
        settings = ctypes.c_void_p(lib.new_fluid_settings())
        lib.fluid_settings_setnum(settings, b"synth.sample-rate", ctypes.c_double(2 * RATE))
        for name, value in ("reverb.active", 0), ("chorus.active", 0), ("lock-memory", 0), (
                "dynamic-sample-loading", 1):
            lib.fluid_settings_setint(settings, f"synth.{name}".encode(), value)
        self.synth = ctypes.c_void_p(lib.new_fluid_synth(settings))
        self.font = lib.fluid_synth_sfload(self.synth, path.encode(), 0)
        if self.font < 0:
            sys.exit(f"cannot load {path}")

    def select(self, bank: int, program: int) -> None:
        self.lib.fluid_synth_program_select(self.synth, 0, self.font, bank, program)

    def play(self, note: int, velocity: int, seconds: float) -> Floats:
        both = np.zeros((2, 2 * int(seconds * RATE)), np.float32)
        left, right = (ctypes.c_void_p(side.ctypes.data) for side in both)
        self.lib.fluid_synth_all_sounds_off(self.synth, 0)
        self.lib.fluid_synth_write_float(self.synth, 512, left, 0, 1, right, 0, 1)
        self.lib.fluid_synth_noteon(self.synth, 0, note, velocity)
        self.lib.fluid_synth_write_float(self.synth, both.shape[1], left, 0, 1, right, 0, 1)
        halved = np.fft.irfft(np.fft.rfft(both.sum(0))[:both.shape[1] // 4 + 1])
        return np.asarray(halved, np.float32)


def ffmpeg(*arguments: str) -> Floats:
    command = [
        "ffmpeg", "-v", "error", *arguments, "-ac", "1", "-ar",
        str(RATE), "-f", "f32le", "-"
    ]
    return np.frombuffer(subprocess.check_output(command), np.float32)


def trim(audio: Floats) -> Floats:
    """From where the sound reaches a tenth of its early peak, to where it has fallen 60 dB."""
    size = np.abs(audio)
    start = max(0, int(np.argmax(size > 0.1 * size[:RATE // 4].max())) - 32)
    return audio[start:np.flatnonzero(size[:-64] >= 1e-3 * size.max())[-1]]


def measured_note(audio: Floats, note: int) -> float | None:
    """The pitch that the sound really has, or None if it is in another octave or has none."""
    part = audio[RATE // 20:RATE]
    power = np.abs(np.fft.rfft(part * np.hanning(len(part)), 4 * RATE)) ** 2
    below = np.cumsum(power)

    def share(pitch: float, multiples: Floats, width: float) -> float:
        places = 4 * note_hz(pitch) * multiples
        spread = 6 + places * width
        edges = [
            np.interp(places + side * spread, np.arange(len(below)), below) for side in (-1, 1)
        ]
        return float(np.sqrt((edges[1] - edges[0]) / below[-1]).sum())

    numbers = np.arange(1, 9, dtype=np.float32)
    odd, even, halves = (share(note, m, 0.02) for m in (numbers[::2], numbers[1::2],
                                                        numbers[:3] - np.float32(0.5)))
    if odd < 0.2 * even or halves > 0.3 * (odd + even) or odd + even < 0.4:
        return None
    pitches = note + np.linspace(-0.5, 0.5, 41)
    weights = np.array([share(pitch, numbers[:5], 0.004) for pitch in pitches]) ** 6
    return float(pitches @ weights / weights.sum())


def font_sounds(name: str) -> Iterator[tuple[str, str, float, Floats]]:
    font = Font(FONTS[name])
    for family, programs in PROGRAMS.items():
        for program, (low, high) in programs.items():
            if name == "general" and program not in GENERAL_PROGRAMS:
                continue
            font.select(0, program)
            for layer, velocity in enumerate(VELOCITIES.get(family, (95,))):
                for note in range(low + layer, high + 1, 3):
                    audio = font.play(note, velocity, SECONDS.get(family, 2.5))
                    if np.abs(audio).max() > 1e-5 and len(audio := trim(audio)) > RATE // 5:
                        pitch = note if family == "piano" else measured_note(audio, note)
                        if pitch:
                            yield family, f"{name}-{program}", pitch, audio
    for kit in DRUM_KITS if name == "fluid" else DRUM_KITS[:1]:
        font.select(128, kit)
        for key in DRUM_KEYS:
            if np.abs(audio := font.play(key, 100, 1.5)).max() > 1e-5:
                yield "drum", f"{name}-kit-{kit}", key, trim(audio)


def piano_sounds(folder: Path) -> Iterator[tuple[str, str, float, Floats]]:
    for path in sorted(folder.glob("*.ogg")):
        note = {"C": 0, "Ds": 3, "Fs": 6, "A": 9}[path.stem[:-1]] + 12 * (int(path.stem[-1]) + 1)
        for side in 0, 1:
            audio = ffmpeg("-i", str(path), "-t", "6", "-af", f"pan=mono|c0=c{side}")
            yield "piano", f"salamander-{side}", note, trim(audio)


def speech_sounds() -> Iterator[tuple[str, str, float, Floats]]:
    rng = np.random.default_rng(1)
    for voice in "slt", "rms", "awb", "kal16":
        text = " ".join(" ".join(rng.choice(WORDS, rng.integers(3, 11))) + rng.choice([".", "?"])
                        for _ in range(36))
        yield "speech", voice, 0, ffmpeg("-f", "lavfi", "-i", f"flite=text='{text}':voice={voice}")


def main(material: Path, out: Path) -> None:
    index: list[Sound] = []
    first = 0
    with soundfile.SoundFile(out / "bank.ogg", "w", RATE, 1, compression_level=0.45) as file:
        for source in (piano_sounds(material / "piano"), speech_sounds(), *map(font_sounds, FONTS)):
            for family, instrument, pitch, audio in source:
                # Silence between sounds keeps the codec's pre-echo out of the one before.
                padded = np.pad(0.7 * audio / np.abs(audio).max(), (0, 1024))
                for piece in np.array_split(padded, len(padded) // RATE + 1):
                    file.write(piece)
                index.append(Sound(family, instrument, pitch, first, len(audio)))
                first += len(padded)
    (out / "bank.json").write_text(json.dumps(index))


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
