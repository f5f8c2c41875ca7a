"""`tonefall notes`."""
import csv
import json
from pathlib import Path

import numpy as np
import pytest

from program import (SHARED_AUDIO, needs_shared_audio, preloaded, refusal, run, unsanitized,
                     write_wav)

RATE = 16000
PLAYED = [(0.5, 48), (0.5, 64), (0.5, 67), (1.5, 65), (1.5, 66), (2.5, 72), (3.0, 72)]


def play(gains=(0.1,) * len(PLAYED)):
    audio, t = np.zeros(4 * RATE), np.arange(round(0.45 * RATE)) / RATE
    for (start, note), gain in zip(PLAYED, gains):
        hz = 440 * 2 ** ((note - 69) / 12)
        tone = sum(np.sin(2 * np.pi * k * hz * t) * np.exp(-(2 + k) * t) / k for k in range(1, 9))
        audio[round(start * RATE):][:len(t)] += gain * tone * np.minimum(1, 50 * t[::-1])
    return write_wav("played.wav", audio, RATE)


def notes(*arguments, **options):
    return list(csv.DictReader(run("notes", *arguments, **options).stdout.splitlines()))


def starts(table):
    return sorted((round(float(row["start"]), 1), int(row["midi"])) for row in table)


def test_chords_semitones_and_repeats_are_written_down():
    table = notes(play([0.1] * 6 + [0.4]))
    assert list(table[0]) == ["start", "end", "midi", "note", "velocity", "confidence"]
    assert starts(table) == PLAYED
    assert all(abs(float(row["end"]) - float(row["start"]) - 0.45) < 0.06 for row in table)
    assert table[-1]["note"] == "C5"
    assert int(table[-1]["velocity"]) > 1.7 * int(table[-2]["velocity"])


def test_a_pipe_and_an_excerpt_give_the_notes_of_the_file():
    whole = notes(play())
    with open("played.wav", "rb") as piped:
        assert notes("-", stdin=piped) == whole
    assert notes("played.wav", "--start", 1.2, "--duration", 1) == whole[3:5]
    assert "--start" in refusal("notes", "played.wav", "--start", 9)


def repeated(times):
    audio = np.tile(np.fromfile(play(), "<f4", offset=44), times)
    return write_wav("long.wav", audio + np.random.default_rng(1).normal(0, 1e-3, len(audio)), RATE)


def test_opencl_gives_the_notes_of_the_cpu():
    every = [repeated(3), "--confidence", 0.05]
    on_cpu = notes(*every, "--backend", "cpu")
    assert notes(*every, "--backend", "opencl", "--stats", "s.json") == on_cpu
    assert len(on_cpu) >= 3 * len(PLAYED)
    assert json.loads(Path("s.json").read_text())["backend"] == "opencl"


@unsanitized
def test_a_named_device_that_fails_leaves_no_notes():
    Path("broken").touch()
    assert "CL_OUT_OF_RESOURCES" in refusal("notes", play(), "-o", "a.csv", "--backend", "opencl",
                                            env=preloaded("faulty_gpu", "late"))
    assert not Path("a.csv").exists()


@unsanitized
def test_many_threads_and_a_batch_give_the_same_notes():
    alone = run("notes", repeated(31), "--threads", 2).stdout
    Path("out").mkdir()
    Path("again.wav").write_bytes(Path("played.wav").read_bytes())
    run("notes", "long.wav", "played.wav", "again.wav", "--threads", 8, "-o", "out/")
    assert Path("out/long.csv").read_text() == alone
    assert Path("out/again.csv").read_text() == Path("out/played.csv").read_text()
    assert len(alone.splitlines()) > 31 * len(PLAYED)


@pytest.mark.parametrize("seconds", [0.001, 2])
def test_silence_gives_the_header_alone(seconds):
    write_wav("silence.wav", np.zeros(round(seconds * RATE)), RATE)
    assert run("notes", "silence.wav").stdout == "start,end,midi,note,velocity,confidence\n"


@needs_shared_audio
def test_recorded_cases():
    faults = SHARED_AUDIO / "faults"
    assert [row["note"] for row in notes(faults / "repeated-notes.flac")] == ["C4"] * 8
    assert notes(faults / "idle-hum.flac") == []
    held = {row["note"] for row in notes(faults / "close-chord.flac") if float(row["end"]) > 1.8}
    assert held == {"E3", "D4", "F#4", "G4", "B4"}
    assert len(notes(SHARED_AUDIO / "recordings" / "speech-female.ogg")) <= 5
