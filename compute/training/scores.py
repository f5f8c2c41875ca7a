"""What is played in a clip: excerpts of real scores, and random music."""
from dataclasses import dataclass
from pathlib import Path

import mido
import numpy as np

from common import CLIP_SECONDS, Doubles, Random, log_uniform

SCALES = ((0, 2, 4, 5, 7, 9, 11), (0, 2, 3, 5, 7, 8, 11), (0, 3, 5, 7, 10), tuple(range(12)))
CHORDS = ((0, 4, 7), (0, 3, 7), (0, 4, 7), (0, 3, 7), (0, 4, 7, 10), (0, 3, 7, 10), (0, 4, 7, 11),
          (0, 3, 6, 9), (0, 4, 8), (0, 5, 7), (0, 2, 7), (0, 7), (0, 4, 7, 9), (0, 2, 4, 7, 10))
GUITAR_STRINGS = (40, 45, 50, 55, 59, 64)


@dataclass
class Note:
    start: float
    end: float
    pitch: int
    db: float = 0
    weight: float = 1  # Of its onset in the loss. Soft onsets need more to pass one threshold.


Part = list[Note]
Score = list[Doubles]  # For each part, rows of start, end and pitch.


def read_score(path: Path) -> Score:
    midi = mido.MidiFile(path)
    parts: dict[int, list[tuple[int, int, int]]] = {}
    tempo = 500000
    for track in midi.tracks:
        now = 0
        held: dict[tuple[int, int], int] = {}
        for message in track:
            now += message.time
            if message.type == "set_tempo":
                tempo = message.tempo
            elif message.type in ("note_on", "note_off"):
                key = message.channel, message.note
                if key in held:
                    parts.setdefault(message.channel, []).append((held.pop(key), now, message.note))
                if message.type == "note_on" and message.velocity:
                    held[key] = now
    tick = tempo / 1e6 / midi.ticks_per_beat
    return [np.array(sorted(notes)) * (tick, tick, 1) for notes in parts.values()]


def excerpt(rng: Random, scores: list[Score], fastest: float) -> list[Part]:
    """The parts of a stretch of a score, at another tempo and in another key."""
    score = scores[rng.integers(len(scores))]
    speed, shift = log_uniform(rng, 0.65, fastest), int(rng.integers(-5, 6))
    origin = rng.uniform(-1, max(part[-1, 0] for part in score) - 2)
    parts = []
    for part in score:
        times = (part[:, :2] - origin) / speed
        inside = (times[:, 1] > 0.1) & (times[:, 0] < CLIP_SECONDS)
        parts.append([Note(start, end, int(pitch) + shift)
                      for (start, end), pitch in zip(times[inside].tolist(), part[inside, 2])])
    return [part for part in parts if part]


def melody(rng: Random, low: int, high: int, beat: float) -> Part:
    """A random walk on a scale, with repeats, leaps and rests."""
    scale, tonic = SCALES[rng.integers(len(SCALES))], rng.integers(12)
    pitches = [pitch for pitch in range(low, high + 1) if (pitch - tonic) % 12 in scale]
    place, now, part = int(rng.integers(len(pitches))), rng.uniform(-0.3, 0.8), []
    while now < CLIP_SECONDS:
        length = beat * (1, 1, 1, 1, 1.5, 2, 2, 3, 4, 7)[rng.integers(10)] * rng.uniform(0.9, 1.1)
        part.append(Note(now, now + length, pitches[place]))
        now += length + (log_uniform(rng, 0.1, 1.5) if rng.random() < 0.13 else 0)
        place += (0, 0, 1, -1, 1, -1, 1, -1, 2, -2, 3, -3, 5, -5)[rng.integers(14)]
        place = min(abs(place), len(pitches) - 1 - int(rng.integers(2)))
    return part


def chords(rng: Random, low: int, high: int, beat: float) -> Part:
    """Block chords, broken chords and clusters, anywhere in a range."""
    now, voicing = rng.uniform(-0.3, 0.8), [low]
    part: Part = []
    broken, hold = rng.random() < 0.3, rng.uniform(0.4, 1)
    while now < CLIP_SECONDS:
        if not part or rng.random() < 0.5:
            root, centre = rng.integers(12), rng.uniform(low, high)
            shape = CHORDS[rng.integers(len(CHORDS))] if rng.random() < 0.8 else SCALES[3]
            near = [p for p in range(low, high + 1)
                    if (p - root) % 12 in shape and abs(p - centre) < (20 if len(shape) < 9 else 9)]
            voicing = sorted(rng.permutation(near)[:rng.integers(2, 7)].tolist())
        length = beat * (len(voicing) if broken else (1, 1, 2, 2, 3, 4, 8)[rng.integers(7)])
        part += [Note(now + broken * i * beat, now + length * (1 if broken else hold), pitch)
                 for i, pitch in enumerate(voicing)]
        now += length
    return part


def guitar_chords(rng: Random, beat: float) -> Part:
    """Shapes on six strings, strummed or picked. A string sounds one note at a time."""
    now, shape = rng.uniform(-0.3, 0.8), [(0, 40)]
    part: Part = []
    ringing: dict[int, Note] = {}
    picking, damping, spread = rng.random() ** 2, rng.random(), log_uniform(rng, 0.002, 0.022)
    while now < CLIP_SECONDS:
        if not part or rng.random() < 0.25:
            for note in ringing.values():
                note.end = min(note.end, max(note.start + 0.06, now - rng.uniform(0, 0.1)))
            root, tones, fret = rng.integers(12), CHORDS[rng.integers(len(CHORDS))], rng.integers(9)
            shape = []
            for string in range(rng.integers(3), 6 - (rng.random() < 0.3)):
                fits = [
                    p
                    for p in range(GUITAR_STRINGS[string] + fret, GUITAR_STRINGS[string] + fret + 5)
                    if (p - root) % 12 in tones
                ]
                shape += [(string, fits[rng.integers(len(fits))])] if fits else []
            shape = shape or [(0, 40)]
        first = rng.integers(len(shape)) if rng.random() < 0.5 else 0
        struck = shape[first:][::1 if rng.random() < 0.65 else -1]
        if rng.random() < picking:
            struck = [shape[rng.integers(len(shape))]]
        elif rng.random() < 0.5:
            struck = [each for each in struck if rng.random() < 0.65]
        step, db = beat * (1, 1, 1, 2, 2, 3, 4)[rng.integers(7)], rng.normal(0, 3)
        length = max(0.08, step * rng.uniform(0.4, 0.9)) if rng.random() < damping else 3
        for i, (string, pitch) in enumerate(struck):
            start = now + i * spread
            if string in ringing:
                ringing[string].end = min(ringing[string].end, start - 0.015)
            ringing[string] = Note(start, start + length, pitch, db)
            part.append(ringing[string])
        now += step
    return part


def top_line(part: Part, shortest: float) -> Part:
    """One note at a time, none shorter than `shortest`."""
    line: Part = []
    for note in sorted(part, key=lambda note: (note.start, -note.pitch)):
        if note.end - note.start >= shortest and (not line
                                                  or note.start >= line[-1].start + shortest):
            if line:
                line[-1].end = min(line[-1].end, note.start)
            line.append(note)
    return line


def pedal(rng: Random, part: Part) -> None:
    """Holds notes until the sustaining pedal is next lifted."""
    starts, lifts = sorted(note.start for note in part), [0.0]
    period = log_uniform(rng, 0.4, 3)
    for start in starts:
        if start > lifts[-1] + period:
            lifts.append(start + rng.uniform(-0.02, 0.06))
    lifts.append(CLIP_SECONDS + 1)
    down = rng.random(len(lifts) + 1) < 0.8
    for note in part:
        lift = int(np.searchsorted(lifts, note.end - 0.06))
        if lift < len(lifts) and down[lift]:
            note.end = max(note.end, lifts[lift])


def without_overlaps(part: Part, closest: float) -> Part:
    """A key that is struck again ends its last note."""
    last: dict[int, Note] = {}
    kept = []
    for note in sorted(part, key=lambda note: note.start):
        if before := last.get(note.pitch):
            if note.start - before.start < closest:
                continue
            before.end = min(before.end, note.start)
        last[note.pitch] = note
        kept.append(note)
    return kept
