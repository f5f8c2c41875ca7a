"""Performs and records clips, and saves their sound features, notes and beats.

    make_data.py LIBRARY MATERIAL SEED CLIPS OUT.pickle
"""
import pickle
import sys
from pathlib import Path

import numpy as np

import bands
import excerpts
from native import RATE, Features, Samples, Synthesizer
from piece import DRUMS, Floats, Piece

SECONDS = 16
FONTS = [
    Path("/usr/share/sounds/sf3") / name
    for name in ("FluidR3Mono_GM.sf3", "MuseScore_General_Lite.sf3")
]


def wander(count: int, span: float, rng: np.random.Generator) -> Floats:
    """A random curve that turns about every `span` values."""
    points = rng.normal(size=int(count / span) + 3)
    return np.asarray(
        np.interp(np.arange(count) / span + rng.random(), np.arange(len(points)), points)
    )


def beat_times(piece: Piece, rng: np.random.Generator) -> Floats:
    """One more than the piece has beats."""
    count = len(piece.numbers)
    stretch = piece.rubato * (
        0.07 * wander(count, 12, rng) + 0.05 * wander(count, 3, rng) + 0.03 * rng.normal(size=count)
    )
    for beat in range(3, count):
        if piece.numbers[beat] <= 1 and rng.random() < 0.08 * piece.rubato * (
            0.3 + piece.numbers[beat]
        ):
            stretch[beat - 3:beat] += rng.uniform(0.1, 0.45) * np.array([0.2, 0.5, 1])
    if rng.random() < 0.12:
        stretch += np.linspace(-1, 1, count) * rng.uniform(-0.25, 0.25)
    lead = rng.choice([0.005, rng.uniform(0, 1.5)])
    return np.asarray(lead + np.append(0, np.cumsum(np.exp(stretch))) * 60 / piece.tempo)


def perform(piece: Piece, times: Floats, rng: np.random.Generator) -> Floats:
    """Rows of start, end, pitch, velocity and channel."""
    start, length, channel, pitch, velocity = np.array(piece.notes, float).reshape(-1, 5).T
    end = start + length * rng.choice([0.5, 0.8, 0.95, 0.95])
    if piece.pedal:
        lifts = [
            beat for beat, number in enumerate(piece.numbers) if number == 1 or rng.random() < 0.4
        ]
        end = np.maximum(
            end, np.array([*lifts, len(times)])[np.searchsorted(lifts, start + 0.01)] - 0.05
        )
    velocity += 8 * np.interp(
        start, np.arange(len(times)), wander(len(times), 6, rng)
    ) + rng.normal(0, rng.uniform(1, 8), len(start))
    start, end = (np.interp(at, np.arange(len(times)), times) for at in (start, end))
    start = np.maximum(0, start + rng.normal(0, rng.uniform(0, 0.013), len(start)))
    notes = np.stack(
        [start, np.maximum(end, start + 0.04), pitch, velocity.clip(20, 127), channel], 1
    )
    notes = notes[np.lexsort((start, pitch, channel))]
    repeated = np.all(notes[1:, [2, 4]] == notes[:-1, [2, 4]], axis=1)
    notes[:-1, 1][repeated] = np.minimum(notes[:-1, 1], notes[1:, 0] - 0.001)[repeated]
    return np.asarray(notes[(notes[:, 0] < SECONDS) & (notes[:, 1] > notes[:, 0])])


def record(audio: Samples, rng: np.random.Generator) -> Samples:
    """Adds a room, a microphone's colour, noise and at times overload."""
    size = 2**18 + 2**15
    time = np.arange(RATE) / RATE
    room = rng.normal(size=RATE) * np.exp(-time * rng.uniform(4, 20))
    room *= rng.choice([0, 0.3, 0.6, 1.2]) / np.linalg.norm(room)
    room[0] = 1
    octaves = np.log2(np.fft.rfftfreq(size, 1 / RATE) + 20)
    colour = 10 ** np.interp(octaves, np.linspace(5, 13, 6), rng.normal(0, 0.25, 6))
    sound = np.fft.irfft(np.fft.rfft(audio, size) * np.fft.rfft(room, size) * colour)[: len(audio)]
    sound /= sound.std() + 1e-9
    if rng.random() < 0.7:
        sound += rng.normal(0, 10 ** rng.uniform(-3.5, -1.2), len(sound))
    return np.asarray(np.tanh(sound / 2) if rng.random() < 0.2 else sound, np.float32)


def main(library: str, material: str, seed: str, count: str, out: str) -> None:
    rng = np.random.default_rng(int(seed))
    features, synthesizer = Features(Path(library)), Synthesizer(FONTS)
    songs = [excerpts.read_song(path) for path in sorted(Path(material, "songs").glob("*.mxl"))]
    quartets = excerpts.read_quartets(Path(material, "scores.tar.xz"), 30)
    makers = [
        lambda: excerpts.excerpt(songs[rng.integers(len(songs))], SECONDS, rng),
        lambda: excerpts.excerpt(quartets[rng.integers(len(quartets))], SECONDS, rng),
        lambda: bands.band(SECONDS, rng),
        lambda: bands.metronome(SECONDS, rng),
        lambda: bands.beatless(SECONDS, rng),
    ]
    with open(out, "wb") as file:
        for kind in rng.choice(len(makers), int(count), p=[0.36, 0.12, 0.43, 0.065, 0.025]):
            while not (piece := makers[kind]()):
                pass
            times = beat_times(piece, rng)
            notes = perform(piece, times, rng)
            audio = synthesizer.play(
                notes, piece.programs, int(rng.choice(synthesizer.fonts)), SECONDS
            )
            audio = record(audio, rng)
            step = 2 if rng.random() < 0.08 else 1  # A recording at a low rate lacks the top band.
            sound = features.of_sound(audio[::step].copy(), RATE / step).astype(np.float16)
            clip = (sound, notes[notes[:, 4] != DRUMS], np.stack([times[:-1], piece.numbers], 1))
            pickle.dump([(part.tobytes(), part.dtype.str, part.shape) for part in clip], file)


if __name__ == "__main__":
    main(*sys.argv[1:])
