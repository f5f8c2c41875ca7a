#!/usr/bin/python3
"""The accuracy figures of docs/pitch.md, and the speed of `tonefall pitch`.

    tests/bench/pitch.py [--librosa PYTHON]

TONEFALL_BUILD names the build folder. Rows on recordings need ../shared/audio. With a Python that
has librosa, pYIN hears the synthetic singer too, which takes some minutes.
"""
import argparse
import contextlib
import resource
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "e2e"))
import pitch_trials as trials  # noqa: E402
import singer  # noqa: E402
from program import SHARED_AUDIO, run, write_wav  # noqa: E402

Row = tuple[str, str]

NOTES = np.linspace(21, 108, 60)
MIDDLE_NOTES = 45, 50, 55, 60, 65, 72
ROOMS = {"dry": (-30, -45), "living room": (-15, -35), "echoing": (-8, -35), "noisy": (-20, -18)}
PYIN = """
import sys, librosa, numpy
audio, rate = librosa.load("trial.wav", sr=None)
hz = librosa.pyin(audio, sr=rate, fmin=float(sys.argv[1]), fmax=float(sys.argv[2]),
                  frame_length=1024, hop_length=256, fill_na=0)[0]
numpy.save("pyin.npy", hz)
"""


def synthetic() -> Iterator[Row]:
    for timbre in trials.TIMBRES:
        clean, noisy = (trials.steady_errors_cents(NOTES, timbre, noisy) for noisy in (False, True))
        yield f"worst frame, {timbre}", f"{clean.max():.2f} cents"
        yield f"frames right in noise, {timbre}", f"{np.mean(noisy < 50):.1%}"
    found = np.array([trials.vibrato(note, 6, 50) for note in range(45, 97, 6)])
    yield "vibrato of 6 Hz, 50 cents", "{:.2f} to {:.2f} Hz, {:.1f} to {:.1f} cents".format(
        *np.sort(found, axis=0)[[0, -1]].T.flat)
    for colour in trials.NOISES:
        yield f"pitched frames, {colour} noise", (
            f"{trials.pitched_share_of_noise(colour, 1 << 21):.2%}")


def recorded() -> Iterator[Row]:
    notes, random = trials.recorded_notes(), np.random.default_rng(1)
    changes = {
        "as recorded": lambda samples: samples,
        "60 dB quieter": lambda samples: samples / 1000,
        "in noise": lambda samples: trials.with_noise(samples, random),
        "high-passed at 300 Hz": lambda samples: singer.filtered(
            samples, lambda hz: 1 / np.hypot(1, (300 / hz) ** 2), trials.RATE),
    }
    for name, change in changes.items():
        wrong = trials.misnamed(notes, change)
        yield f"notes named, {name}", f"{len(notes) - len(wrong)} of {len(notes)} {' '.join(wrong)}"
    high = [(name, note, samples) for name, note, samples in notes if note >= 48]
    wrong = trials.misnamed(high, lambda samples: trials.with_rumble(samples, random))
    yield "notes from C3 named, in rumble", f"{len(high) - len(wrong)} of {len(high)}"
    struck = [(note, samples) for name, note, samples in notes
              if name.startswith(("piano", "guitar", "bass")) and 28 <= note <= 93]
    for ringing in False, True:
        found = [trials.midi_of(write_wav("a.wav", trials.struck_again(samples, 0.25, ringing)))
                 for _, samples in struck]
        right = sum(list(midi[:, 2]) == [note] * 8 for (note, _), midi in zip(struck, found))
        yield f"struck eight times, {'ringing' if ringing else 'damped'}", (
            f"{right} of {len(struck)}")
    for name in "vibe-ace-jazz.ogg", "brahms-hungarian-dance-5-strings.ogg", "trumpet-solo.ogg":
        error_cents = trials.retuning_error_cents(name, [-40, -20, 15, 35])
        yield f"tuning, {name}", f"{error_cents:.1f} cents"


def labelled() -> Iterator[Row]:
    scores = trials.voice_scores()
    scores["mean"] = np.mean(list(scores.values()), axis=0)
    for name, (overall, sung) in scores.items():
        yield f"all and sung frames, {name}", f"{overall:.3f} {sung:.3f}"
    for name in "guitarset_00_BN1-129-Eb_solo", "vocadito_1":
        yield f"note F1, {name}", f"{trials.melody_f1(name):.3f}"


def pyin(python: Path, middle_note: int) -> NDArray[np.float64]:
    """On the audio that was last tracked, and told the singer's range."""
    limits = (str(trials.note_hz(middle_note + offset)) for offset in (-12, 12))
    subprocess.run([python, "-c", PYIN, *limits], check=True)
    return np.asarray(np.load("pyin.npy"), np.float64)


def singing(librosa_python: Path | None) -> Iterator[Row]:
    for seed, (room, (reverb_db, noise_db)) in enumerate(ROOMS.items()):
        scores = []
        for note in MIDDLE_NOTES:
            audio, truth = singer.sing(1000 * (seed + 1) + note, note, 10, reverb_db, noise_db)
            tracks = [trials.track(audio, singer.RATE)]
            if librosa_python:
                tracks.append(pyin(librosa_python, note))
            scores.append([singer.frames_right(hz[:-1], truth[:-255:256]) for hz in tracks])
        yield f"frames right, singer, {room}", "; pYIN ".join(
            f"{score:.1%}" for score in np.mean(scores, axis=0))


def speed() -> Iterator[Row]:
    def processor_seconds() -> float:
        return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])

    audio = singer.sing(1, 57, 30)[0]
    doubled = np.fft.irfft(np.fft.rfft(audio), 2 * len(audio))
    path = write_wav("long.wav", np.resize(doubled, 300 * trials.RATE), trials.RATE)
    before = processor_seconds()
    run("pitch", path, "-o", "long.csv")
    yield "300 s of singing, by CPU time", f"{300 / (processor_seconds() - before):.0f} x real time"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--librosa", type=lambda path: Path(path).absolute(), metavar="PYTHON")
    arguments = parser.parse_args()
    tables = [synthetic(), *([recorded(), labelled()] if SHARED_AUDIO.is_dir() else []),
              singing(arguments.librosa), speed()]
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        for table in tables:
            for name, figure in table:
                print(f"{name:48}{figure}", flush=True)


if __name__ == "__main__":
    main()
