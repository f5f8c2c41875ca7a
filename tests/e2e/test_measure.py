"""`tonefall measure`, on a made singer whose errors are known."""
import csv
import json
from dataclasses import replace

import numpy as np
import pytest

from program import SHARED_AUDIO, needs_shared_audio, refusal, run, sine, write_wav
from pupil import RATE, Note, sing, write_midi

FORMATS = SHARED_AUDIO.parent / "formats"
TUNE = [Note(midi, seconds) for midi, seconds in
        [(60, .5), (60, .5), (67, .5), (67, .5), (69, .5), (69, .5), (67, 1), (None, .5),
         (65, .5), (65, .5), (64, .5), (64, .5), (62, .5), (62, .5), (60, 1)]]


def measure(*arguments):
    return list(csv.DictReader(run("measure", *arguments).stdout.splitlines()))


def take(notes, name="take.wav", **options):
    return write_wav(name, sing(notes, **options), RATE)


def column(rows, name):
    return [row[name] for row in rows]


def test_known_notes_are_measured_within_the_stated_limits():
    notes = [Note(43, .7, 12, 0, 5.0, 40, scoop=150), Note(50, .7, -31, 0, 6.5, 80, fall=200),
             Note(57, .7, 44, 0, 5.5, 55), Note(62, 1.5, -8, 20, 4.5, 20, scoop=200),
             Note(69, .7, 3, -30, scoop=100, fall=100), Note(79, .9, -18, 0, 7.2, 100)]
    rows = measure(take(notes))
    assert ",".join(rows[0]) == ("start,end,midi,note,cents,drift,vibrato_hz,vibrato_cents,"
                                 "db,verdict")
    assert column(rows, "note") == ["G2", "D3", "A3", "D4", "A4", "G5"]
    assert column(rows, "verdict") == ["good", "flat", "sharp", "good", "good", "good"]
    for row, note in zip(rows, notes):
        assert float(row["cents"]) == pytest.approx(note.cents, abs=2)
        assert float(row["drift"]) == pytest.approx(note.drift, abs=8)
        assert float(row["vibrato_hz"] or 0) == pytest.approx(note.vibrato_hz, abs=0.1)
        assert float(row["vibrato_cents"] or 0) == pytest.approx(note.vibrato_cents, rel=0.1)


@pytest.mark.parametrize("kind", ["midi", "recording"])
def test_a_slower_take_an_octave_down_is_aligned(kind):
    target = (write_midi("tune.mid", {"Tune": TUNE}) if kind == "midi"
              else take(TUNE, "teacher.wav", seed=1))
    sung = [replace(note, midi=note.midi and note.midi - 12, seconds=1.3 * note.seconds, scoop=80)
            for note in TUNE]
    sung[2].cents, sung[4].midi, sung[9].cents, sung[12].cents = -64, None, 40, 200
    rows = measure(take(sung, lead_seconds=2, room=True), "--target", target)
    assert column(rows, "midi") == [str(note.midi) for note in TUNE if note.midi]
    faults = {i: row["verdict"] for i, row in enumerate(rows) if row["verdict"] != "good"}
    assert faults == {2: "flat", 4: "missed", 8: "sharp", 11: "wrong"}
    assert float(rows[2]["cents"]) == pytest.approx(-64, abs=6) and rows[4]["cents"] == ""
    assert float(rows[5]["start"]) == pytest.approx(2 + 5 * 0.65, abs=0.08)


def test_repeated_notes_sung_as_one_and_a_take_of_part_of_the_song():
    target = write_midi("tune.mid", {"Tune": TUNE})
    rows = measure(take([replace(note, gap=0) for note in TUNE[8:]]), "--target", target)
    assert column(rows, "verdict") == ["missed"] * 7 + ["good"] * 7


def test_the_summary_and_the_choice_of_part_and_tolerance():
    alto = [Note(midi, .4) for midi in (57, 59, 60, 62, 64)]
    target = write_midi("duet.mid", {"Soprano": TUNE, "Alto": alto})
    sung = take([replace(note, cents=-10 * i) for i, note in enumerate(alto)])
    for part in "alto", 2:
        report = json.loads(run("measure", sung, "--target", target, "--part", part, "--json",
                                "--tolerance", 15).stdout)
        summary = report["summary"]
        assert column(report["notes"], "verdict") == ["good"] * 2 + ["flat"] * 3
        assert summary["share_in_tune"] == 0.4
        assert summary["mean_error_cents"] == pytest.approx(20, abs=1)
        assert summary["drift_cents"] == pytest.approx(-40, abs=2)
        assert [summary["range"][end]["note"] for end in ("lowest", "highest")] == ["A3", "E4"]
    assert "1 'Soprano', 2 'Alto'" in refusal("measure", sung, "--target", target, "--part", "Bass")


def test_a_temperament_a_stretch_and_silence():
    write_wav("third.wav", np.concatenate([sine(440, 1), sine(366.67, 1), np.zeros(44100)]))
    row, = measure("third.wav", "--temperament", "just", "--tonic", "D", "--start", 1.1)
    assert (row["note"], row["db"], row["vibrato_hz"]) == ("F#4", "-6.0", "")
    assert abs(float(row["cents"])) < 0.1 and float(row["start"]) == pytest.approx(1.1, abs=0.02)
    assert measure("third.wav", "--start", 2.3) == []


@needs_shared_audio
def test_a_wrong_third_is_wrong():
    faults = SHARED_AUDIO / "faults"
    row, = measure(faults / "sung-e4.flac", "--target", faults / "target-c4.flac")
    assert (row["note"], round(float(row["cents"])), row["verdict"]) == ("C4", 400, "wrong")


@needs_shared_audio
def test_public_midi_and_scala_files():
    scale = [60, 62, 64, 65, 67, 69, 71, 72]
    sung = take([Note(midi, .3) for midi in scale])
    for name in ("c-major-scale non-midi-track running-status-metaevent running-status-sysex "
                 "smpte-offset vlq-4-byte 2-tracks-type-0 2-tracks-type-1 "
                 "multichannel-chords-1").split():
        rows = measure(sung, "--target", FORMATS / "midi" / f"{name}.mid")
        assert [(int(row["midi"]), row["verdict"]) for row in rows] == [(n, "good") for n in scale]
    assert len(measure(sung, "--target", FORMATS / "midi" / "karaoke-kar.mid")) == 29
    assert "no notes" in refusal("measure", sung, "--target", FORMATS / "midi" / "empty.mid")
    for path in (FORMATS / "scala").glob("*.scl"):
        if path.name.startswith("bad"):
            assert "line " in run("measure", sung, "--temperament", path, status=1).stderr
        else:
            assert len(measure(sung, "--temperament", path)) == 8


@needs_shared_audio
def test_real_singing_is_aligned_to_its_labelled_notes():
    labels = np.loadtxt(SHARED_AUDIO / "labelled" / "vocadito_1.notes.tsv")
    notes = []
    for (start, end, midi), before in zip(labels, [0, *labels[:, 1]]):
        notes += [Note(None, 0.8 * max(0, start - before)),
                  Note(int(midi) + 12, 0.8 * (end - start))]
    rows = measure(SHARED_AUDIO / "labelled" / "vocadito_1.flac",
                   "--target", write_midi("song.mid", {"Voice": notes}))
    placed = [row["verdict"] != "missed" and abs(float(row["start"]) - label[0]) < 0.15
              for row, label in zip(rows, labels)]
    assert sum(placed) >= 56 and column(rows, "verdict").count("missed") <= 1
