"""Plays parts with the sounds of the bank, varying every note as a player would."""
# mypy: allow-untyped-decorators
import json
import math
from pathlib import Path
from typing import NamedTuple

import numba
import numpy as np
import soundfile

from common import RATE, Floats, Random, Sound, log_uniform
from scores import Note, Part

BLOCK = 32  # Samples between changes of pitch and gain.


class Touch(NamedTuple):
    """How one note is played. Times are seconds, and pitches semitones."""
    start: float
    length: float
    shift: float = 0.0
    gain: float = 1.0
    skip: float = 0.0  # Of the sound's beginning.
    attack: float = 0.0005
    release: float = 0.02  # A time constant.
    db_per_second: float = 0.0
    swell_db: float = 0.0
    loops: float = 0.0
    glide: float = 0.0  # Where the pitch starts from.
    glide_time: float = 0.03
    vibrato: float = 0.0
    vibrato_hz: float = 5.5
    wander: float = 0.0
    phase: float = 0.0
    echo: float = 0.0  # With `echo_samples`, a comb filter that changes each partial's level.
    echo_samples: float = 0.0
    beating: float = 0.0  # How fast the echo's delay grows, which makes the partials beat.
    corner_hz: float = 1000.0
    bass: float = 1.0  # Gains below and above the corner.
    treble: float = 1.0


@numba.njit(cache=True, fastmath=True)
def interpolate(sound: Floats, place: float) -> float:
    i = int(place)
    if i < 1 or i + 2 >= len(sound):
        return 0.0
    a, b, c, d, x = sound[i - 1], sound[i], sound[i + 1], sound[i + 2], place - i
    return float(b + 0.5 * x * (c - a + x * (2 * a - 5 * b + 4 * c - d + x * (3 *
                                                                              (b - c) + d - a))))


@numba.njit(cache=True, fastmath=True)
def play(out: Floats, sound: Floats, touch: Touch) -> float:
    """Adds a note to `out`. Returns for how long it stays within 45 dB of its peak."""
    first, place, direction = int(touch.start * RATE), 1 + touch.skip * RATE, 1.0
    pole = 1 - math.exp(-2 * math.pi * touch.corner_hz / RATE)
    low = gain = peak = audible = 0.0
    for block in range(0, min(int((touch.length + 7 * touch.release) * RATE),
                              len(out) - first - BLOCK), BLOCK):
        t = (block + BLOCK) / RATE
        slow = math.sin(4.1 * t + touch.phase) + 0.6 * math.sin(11.3 * t + 3 * touch.phase)
        swing = math.sin(2 * math.pi * touch.vibrato_hz * t + 5 * touch.phase + 0.5 * slow)
        step = 2 ** ((touch.shift + touch.glide * math.exp(-(t / touch.glide_time) ** 2)
                      + touch.vibrato * min(1.0, t / 0.25) * swing + touch.wander * slow) / 12)
        db = (touch.db_per_second * t + 6 * touch.vibrato * swing
              + touch.swell_db * math.sin(2.3 * t + 7 * touch.phase))
        target = touch.gain * 10 ** (db / 20) * min(1.0, t / touch.attack)
        target *= math.exp(-max(0.0, t - touch.length) / touch.release)
        if touch.loops:
            direction = -1.0 if place > len(sound) - 400 else direction
            direction = 1.0 if place < 0.3 * len(sound) else direction
        elif place >= len(sound):
            break
        else:
            target *= min(1.0, (len(sound) - place) / (0.15 * len(sound)))
        change = (target - gain) / BLOCK
        for i in range(first + block, first + block + BLOCK):
            value = interpolate(sound, place)
            value += touch.echo * interpolate(
                sound, place - touch.echo_samples - touch.beating * (i - first))
            low += pole * (value - low)
            gain += change
            value = gain * (touch.bass * low + touch.treble * (value - low))
            peak = max(peak, abs(value))
            audible = t if abs(value) > 0.0056 * peak else audible
            if i >= 0:
                out[i] += value
            place += direction * step
    return audible


class Bank:
    def __init__(self, folder: Path) -> None:
        self.audio = soundfile.read(folder / "bank.ogg", dtype="float32")[0]
        self.families: dict[str, dict[str, list[Sound]]] = {}
        for sound in (Sound(*row) for row in json.loads((folder / "bank.json").read_text())):
            self.families.setdefault(sound.family, {}).setdefault(sound.instrument,
                                                                  []).append(sound)
        # Sine waves, alone and with a few partials, at every fourth note.
        time = np.arange(RATE) / RATE
        tones: list[Floats] = []
        for name, levels in {"sine": (1.0,), "soft": (1, 0.3, 0.1), "hollow": (1, 0, 0.4)}.items():
            for pitch in range(22, 109, 4):
                hz = 440 * 2 ** ((pitch - 69) / 12)
                self.families.setdefault("tone", {}).setdefault(name, []).append(
                    Sound("tone", name, pitch, len(self.audio) + len(tones) * RATE, RATE))
                tones.append(sum(0.5 * level * (n * hz < 7000) * np.sin(2 * np.pi * n * hz * time)
                                 for n, level in enumerate(levels, 1)))
        self.audio = np.concatenate([self.audio, *tones], dtype=np.float32)

    def samples(self, sound: Sound) -> Floats:
        return np.asarray(self.audio[sound.first:sound.first + sound.samples])

    def pick(self, rng: Random, family: str, around: float | None = None) -> list[Sound]:
        """An instrument of the family, if possible one whose range has `around`."""
        every = list(self.families[family].values())
        fitting = [sounds for sounds in every if around is not None and
                   sounds[0].pitch + 3 < around < sounds[-1].pitch - 3] or every
        return fitting[rng.integers(len(fitting))]


class Player:
    """One instrument with one player's habits."""

    def __init__(self, rng: Random, bank: Bank, sounds: list[Sound], tuning: float) -> None:
        self.rng, self.bank, self.sounds, self.tuning = rng, bank, sounds, tuning
        self.pitches = np.array([sound.pitch for sound in sounds])
        self.family = sounds[0].family
        self.sustains = self.family in ("organ", "string", "wind", "choir", "tone")
        self.expressive = self.family in ("string", "wind", "choir") and rng.random() < 0.85
        # Taking sounds from a few notes away gives the body of a larger or smaller instrument.
        self.size = rng.normal(0, 1.8)
        self.colour = rng.uniform(0.1, 0.9) * (self.family != "tone")
        self.release = log_uniform(rng, *{"piano": (0.025, 0.14)}.get(self.family, (0.012, 0.07)))
        self.decay = 0 if self.sustains else rng.uniform(-7, 3)
        self.detune = {"piano": 0.03, "tone": 0.02}.get(self.family, rng.uniform(0.02, 0.07))
        self.detune *= 2 if self.expressive else 1
        self.vibrato = rng.uniform(0, 0.4) * (rng.random() <
                                              (0.8 if self.family == "string" else 0.4))
        self.slurs = rng.random() if self.expressive else 0.25 * (self.family in ("guitar", "bass"))
        self.tilt = rng.normal(0, 0.4)
        self.beating = rng.uniform(0, 0.003) * (rng.random() < 0.6)

    def touch(self, note: Note, sound: Sound, before: Note | None) -> Touch:
        rng = self.rng
        normal, even = rng.normal(size=7).tolist(), rng.random(12).tolist()
        hz = 440 * 2 ** ((sound.pitch - 69) / 12)
        touch = Touch(
            note.start, note.end - note.start,
            note.pitch - sound.pitch + self.tuning + self.detune * normal[0],
            10 ** (note.db / 20), release=self.release * (0.6 + even[0]),
            db_per_second=self.decay + normal[1], loops=float(self.sustains), phase=7 * even[1],
            echo=self.colour * (2 * even[2] - 1), echo_samples=RATE / hz * even[3],
            beating=self.beating * normal[6],
            corner_hz=min(3000, hz * (1 + 3 * even[4])), bass=math.exp(0.3 * normal[2]),
            treble=math.exp(self.tilt + 0.3 * normal[3] + 0.05 * note.db))
        if self.expressive:
            touch = touch._replace(
                attack=0.004 * 35 ** even[5], swell_db=5 * even[6], wander=0.07 * even[7],
                vibrato=self.vibrato * (0.4 + 0.6 * even[8]), vibrato_hz=4.5 + 2.5 * even[9],
                glide=0.25 * normal[4] - 0.1, glide_time=0.02 + 0.06 * even[10])
        elif self.family == "guitar" and before and even[5] < 0.25:
            touch = touch._replace(vibrato=0.3 * even[6], glide=-even[7] ** 3, glide_time=0.06)
        if (before and before.pitch != note.pitch and abs(note.start - before.end) < 0.03 and
                even[11] < self.slurs):
            leap = before.pitch - note.pitch
            slides = self.family != "wind" and abs(leap) < 6 and normal[5] > 0.4
            touch = touch._replace(skip=min(0.05 + 0.4 * even[10], 0.25 * sound.samples / RATE) /
                                   (1 if self.sustains else 4),
                                   attack=0.008 + 0.05 * even[5] * self.sustains,
                                   start=note.start - 0.008,
                                   glide=float(leap) * 0.6 if slides else touch.glide,
                                   glide_time=0.012 + 0.03 * even[4])
        return Touch(*map(float, touch))

    def play(self, out: Floats, part: Part, single_line: bool = False) -> Part:
        """Returns the notes that were played, each ending when it can no longer be heard."""
        played: Part = []
        for note in part:
            distance = np.abs(self.pitches - note.pitch - self.size)
            sound = self.sounds[int(np.argmin(distance + 2.5 * self.rng.random(len(distance))))]
            if abs(sound.pitch - note.pitch) > 8 or not 21 <= note.pitch <= 108:
                continue
            touch = self.touch(note, sound, played[-1] if played and single_line else None)
            audible = play(out, self.bank.samples(sound), touch)
            played.append(Note(note.start, min(note.end, note.start + audible), note.pitch,
                               weight=3.5 if self.expressive else 1))
        return played
