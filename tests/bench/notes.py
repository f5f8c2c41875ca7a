#!/usr/bin/python3
"""The figures of docs/notes.md: accuracy, speed, and the cost of following live audio.

    tests/bench/notes.py

TONEFALL_BUILD names the build folder. Accuracy needs ../shared/audio and Debian's python3-mir-eval.
"""
import csv
import ctypes
import resource
import sys
import tempfile
import time
from collections import defaultdict
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

import ensembles

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "e2e"))
from program import BUILD, SHARED_AUDIO, run, write_wav  # noqa: E402

RATE = 44100
Read = ctypes.CFUNCTYPE(ctypes.c_bool, ctypes.c_void_p, ctypes.c_int64, ctypes.c_size_t,
                        ctypes.c_void_p, ctypes.c_void_p)


class Source(ctypes.Structure):
    _fields_ = [("read", Read), ("context", ctypes.c_void_p), ("samples", ctypes.c_int64),
                ("growing", ctypes.c_bool), ("version", ctypes.c_uint64)]


class Note(ctypes.Structure):
    _fields_ = [("start", ctypes.c_double), ("end", ctypes.c_double), ("note", ctypes.c_int),
                ("velocity", ctypes.c_int), ("confidence", ctypes.c_float)]


class NoteList(ctypes.Structure):
    _fields_ = [("notes", ctypes.POINTER(Note)), ("count", ctypes.c_size_t),
                ("capacity", ctypes.c_size_t)]


def notes_of(path: Path) -> NDArray[np.float64]:
    rows = list(csv.reader(run("notes", path).stdout.splitlines()))[1:]
    return np.array([row[:3] for row in rows], float).reshape(-1, 3)


def accuracy(folder: Path) -> None:
    import mir_eval
    scores = defaultdict(list)
    for labels in sorted(folder.glob("*.notes.tsv")):
        found = notes_of(labels.with_name(labels.name.replace(".notes.tsv", ".flac")))
        pairs = [part for notes in (np.loadtxt(labels), found)
                 for part in (notes[:, :2], mir_eval.util.midi_to_hz(notes[:, 2]))]
        scores[labels.name.split("_")[0]].append([
            mir_eval.transcription.precision_recall_f1_overlap(*pairs, offset_ratio=ratio)[2]
            for ratio in (None, 0.2)])
    for name, each in scores.items():
        print("{}: note F1 {:.3f}, with offsets {:.3f}".format(name, *np.mean(each, 0)))


def speed(path: Path, seconds: float) -> None:
    before, began = resource.getrusage(resource.RUSAGE_CHILDREN), time.monotonic()
    run("notes", path, "--backend", "cpu")
    wall, after = time.monotonic() - began, resource.getrusage(resource.RUSAGE_CHILDREN)
    used = after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
    print(f"{seconds / wall:.0f} times real time; {1000 * used / seconds:.1f} ms of CPU a second")


def live(audio: NDArray[np.float32]) -> None:
    """Advances every 10 ms, as the window does. The audio has a note every quarter of a second."""
    lib = ctypes.CDLL(str(BUILD / "compute" / "libtonefall.so"))
    lib.cqt_transcriber_create.restype = ctypes.c_void_p
    transcriber = ctypes.c_void_p(lib.cqt_transcriber_create((ctypes.c_double * 3)(RATE), None))
    source = Source(Read(lambda _, first, count, out, error: bool(
        ctypes.memmove(out, audio.ctypes.data + 4 * first, 4 * count))), growing=True)
    found, used = NoteList(), 0.0
    delays: dict[int, float] = {}
    for samples in range(0, len(audio), RATE // 100):
        source.samples, found.count, began = samples, 0, time.process_time()
        lib.cqt_transcriber_advance(transcriber, ctypes.byref(source), ctypes.c_int64(samples),
                                    ctypes.byref(found), None)
        lib.cqt_transcriber_pending(transcriber, ctypes.byref(found), None)
        used += time.process_time() - began
        for note in found.notes[:found.count]:
            if note.confidence >= 0.5:
                delays.setdefault(round(4 * note.start), samples / RATE - round(4 * note.start) / 4)
    print(f"live: {used * RATE / len(audio):.1%} of a core; notes show after",
          f"{np.median(list(delays.values())):.2f} s, at most {max(delays.values()):.2f} s")


def main(scratch: Path) -> None:
    decay = np.arange(RATE // 4) / RATE
    audio = np.concatenate([np.sin(2 * np.pi * hz * decay) * np.exp(-9 * decay) / 2
                            for hz in 110 * 2 ** (np.arange(1200) * 7 % 48 / 12)], dtype=np.float32)
    speed(write_wav(scratch / "long.wav", audio, RATE), len(audio) / RATE)
    live(audio[:30 * RATE])
    if SHARED_AUDIO.is_dir():
        accuracy(SHARED_AUDIO / "labelled")
        ensembles.main(scratch, [SHARED_AUDIO / "notes", SHARED_AUDIO / "more" / "notes"])
        accuracy(scratch)
        print("speech:", len(notes_of(SHARED_AUDIO / "recordings" / "speech-female.ogg")), "notes")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        main(Path(temporary))
