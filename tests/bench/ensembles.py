#!/usr/bin/python3
"""Mixes ensembles of winds and strings from recordings of single notes, with their labels.

    ensembles.py OUT FOLDER...

Each FOLDER has files named INSTRUMENT-NOTE.ogg and a labels.tsv of file, note and MIDI number.
OUT gets NAME.flac and NAME.notes.tsv (start, end, MIDI number). Needs NumPy and ffmpeg.
"""
import csv
import subprocess
import sys
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

Audio = NDArray[np.float64]
RATE, SECONDS = 22050, 20
GROUPS = {
    "strings_quartet": (("violin", 76), ("violin", 65), ("cello", 57), ("cello", 45)),
    "strings_duo": (("violin", 70), ("contrabass", 40)),
    "winds_quartet": (("flute", 79), ("clarinet", 70), ("french-horn", 55), ("bassoon", 46)),
    "winds_brass": (("trumpet", 74), ("trumpet", 62), ("trombone", 53), ("tuba", 40)),
    "mixed_quartet": (("violin", 74), ("clarinet", 64), ("saxophone", 55), ("bassoon", 46)),
    "mixed_trio": (("flute", 78), ("violin", 66), ("cello", 48)),
}


def read_notes(folders: list[Path]) -> dict[str, dict[int, Audio]]:
    notes: dict[str, dict[int, Audio]] = {}
    for folder in folders:
        for row in csv.DictReader((folder / "labels.tsv").read_text().splitlines(), delimiter="\t"):
            name = row["file"].rsplit("-", 1)[0]
            if any(name == player for group in GROUPS.values() for player, _ in group):
                command = ["ffmpeg", "-v", "error", "-i", str(folder / row["file"]),
                           "-ar", str(2 * RATE), "-f", "f64le", "-"]
                audio = np.frombuffer(subprocess.check_output(command))
                start = int(np.argmax(abs(audio) > 0.1 * abs(audio[:RATE]).max()))
                notes.setdefault(name, {})[int(row["midi"])] = audio[start:] / audio.std()
    return notes


def play_part(rng: np.random.Generator, sounds: dict[int, Audio], centre: int, roots: list[int],
              beat: float, mix: Audio) -> list[tuple[float, float, int]]:
    """Notes of the chords and passing notes. Half are slurred, and so lack the recorded attack."""
    labels, now, note = [], 0.0, centre
    while now * beat < SECONDS - 3:
        beats = float(rng.choice([0.5, 0.5, 1, 1, 1, 2]))
        degrees = (0, 2, 4) if now % 1 == 0 else range(7)
        classes = {(0, 2, 4, 5, 7, 9, 11)[(roots[int(now / 2)] + d) % 7] for d in degrees}
        before, note = note, min((n for n in range(centre - 6, centre + 7) if n % 12 in classes),
                                 key=lambda n: abs(n - note) + 5 * rng.random())
        source = min(sounds, key=lambda n: abs(n - note))
        slurred = note != before and rng.random() < 0.5
        start = 0.3 + now * beat + rng.normal(0, 0.012)
        places = np.arange(0.4 * RATE * slurred, len(sounds[source]) - 1,
                           2 * 2 ** ((note - source + rng.normal(0, 0.07)) / 12))
        audio = np.interp(places[:int(beats * beat * RATE)], np.arange(len(sounds[source])),
                          sounds[source])
        time = np.arange(len(audio)) / RATE
        audio *= np.minimum(1, time[::-1] / 0.04) * np.minimum(1, time /
                                                               (0.03 if slurred else 1e-3))
        mix[int(start * RATE):][:len(audio)] += audio * 10 ** rng.normal(0, 0.1)
        labels.append((start, start + time[-1], note))
        now += beats
    return labels


def main(out: Path, folders: list[Path]) -> None:
    rng, notes = np.random.default_rng(7), read_notes(folders)
    out.mkdir(parents=True, exist_ok=True)
    for name, group in GROUPS.items():
        mix, roots, beat = np.zeros(SECONDS * RATE), rng.integers(7, size=99), rng.uniform(0.4, 0.6)
        labels = {
            (round(start / beat * 2 - 0.6 / beat), note): (start, end, note)  # No unisons.
            for player, centre in group
            for start, end, note in play_part(rng, notes[player], centre, list(roots), beat, mix)
        }
        room = rng.normal(size=RATE) * np.exp(-9 * np.arange(RATE) / RATE)
        room *= 0.4 / np.linalg.norm(room)
        mix += np.fft.irfft(np.fft.rfft(mix) * np.fft.rfft(room, len(mix)))
        subprocess.run(["ffmpeg", "-v", "error", "-y", "-f", "f64le", "-ar", str(RATE), "-i", "-",
                        str(out / f"{name}.flac")], input=(0.7 * mix / abs(mix).max()).tobytes(),
                       check=True)
        np.savetxt(out / f"{name}.notes.tsv", sorted(labels.values()), "%.4f", "\t")


if __name__ == "__main__":
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    main(Path(sys.argv[1]), [Path(folder) for folder in sys.argv[2:]])
