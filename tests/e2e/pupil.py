"""A made singer whose errors are known, and the MIDI files that it sings from."""
import struct
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from singer import RATE, VOWELS, in_a_room, smoothed, tract


@dataclass
class Note:
    """`midi` is None for a rest. The centre, `cents`, is that of the middle of the note."""
    midi: int
    seconds: float = 0.7
    cents: float = 0
    drift: float = 0
    vibrato_hz: float = 0
    vibrato_cents: float = 0
    scoop: float = 0
    fall: float = 0
    gap: float = 0.08

    def pitch(self, random):
        time = np.arange(round((self.seconds - self.gap) * RATE)) / RATE
        swing = np.sin(2 * np.pi * (self.vibrato_hz * time + random.random()))
        cents = self.cents + self.drift * (time - time[-1] / 2) + self.vibrato_cents * swing
        cents -= self.scoop * np.exp(-time / 0.035) + self.fall * np.exp(-time[::-1] / 0.025)
        return self.midi + cents / 100


def vowel(random, hz):
    """One vowel throughout: a mouth that moves would shift the pitch by a cent or two."""
    formants, phase = VOWELS[random.integers(len(VOWELS))], 2 * np.pi * np.cumsum(hz) / RATE
    voice = sum(abs(tract(number * hz, formants)) / number ** 1.5 * np.sin(number * phase)
                for number in range(1, min(16, int(5000 / hz.max()))))
    return voice / voice.std() + 0.02 * random.standard_normal(len(hz))


def sing(notes, seed=0, lead_seconds=0.3, room=False):
    """The audio. Notes with no gap between them are slurred."""
    random = np.random.default_rng(seed)
    parts, phrase = [np.zeros(round(lead_seconds * RATE))], []
    for note in [*notes, Note(None, 0.3)]:
        if note.midi is not None:
            phrase.append(note.pitch(random))
        if phrase and (note.gap or note.midi is None):
            pitch = smoothed(np.concatenate(phrase), 0.006) if phrase[1:] else phrase[0]
            time = np.arange(len(pitch)) / RATE
            swell = np.minimum(1, np.minimum(time, time[::-1]) / 0.02)
            parts.append(0.1 * swell * vowel(random, 440 * 2 ** ((pitch - 69) / 12)))
            phrase = []
        parts.append(np.zeros(round((note.seconds if note.midi is None else note.gap) * RATE)))
    audio = np.concatenate(parts)
    return in_a_room(random, audio, -20, -40) if room else audio


def quantity(value):
    groups = [value >> shift & 127 for shift in (21, 14, 7, 0) if value >> shift or not shift]
    return bytes([128 + group for group in groups[:-1]] + groups[-1:])


def write_midi(path, parts, words=()):
    """`parts` maps names to lists of notes. `words` has a syllable for each note of the first."""
    tracks, words = [], list(words)
    for channel, (name, notes) in enumerate(parts.items()):
        track, rest = b"\0\xff\3" + quantity(len(name.encode())) + name.encode(), 0
        for note in notes:
            ticks = round(note.seconds * 960)
            if note.midi is None:
                rest += ticks
                continue
            track += quantity(rest) + bytes([0x90 + channel, note.midi, 80])
            if words:
                word = words.pop(0).encode()
                track += b"\0\xff\5" + quantity(len(word)) + word
            track += quantity(ticks) + bytes([0x80 + channel, note.midi, 0])
            rest = 0
        tracks.append(b"MTrk" + struct.pack(">I", len(track) + 4) + track + b"\0\xff\x2f\0")
    header = b"MThd" + struct.pack(">IHHH", 6, 1, len(tracks), 480)
    Path(path).write_bytes(header + b"".join(tracks))
    return Path(path)
