"""`tonefall chords` and `beats`, and the bars of the MIDI that `notes` writes."""
import csv
import json
import shutil
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest

from program import output_of, refusal, run, write_wav

RATE = 16000
WALTZ = [("Eb:maj", 39, [58, 63, 67]), ("Ab:maj", 44, [60, 63, 68]), ("Bb:7", 46, [62, 65, 68]),
         ("Eb:maj", 39, [58, 63, 67])] * 2


def waltz():
    """Writes a waltz that speeds up, after a pick-up. Returns the times of its beats."""
    times = 0.6 + np.append(0, np.cumsum(np.linspace(0.52, 0.44, 3 * len(WALTZ))))
    audio = np.zeros(round((times[-1] + 0.6) * RATE))
    t = np.arange(round(0.42 * RATE)) / RATE
    for beat, start in enumerate(times, -1):
        _, bass, chord = WALTZ[beat // 3]
        for note in [70] if beat < 0 else chord if beat % 3 else [bass, bass + 12]:
            hz = 440 * 2 ** ((note - 69) / 12)
            tone = sum(np.sin(2 * np.pi * k * hz * t) * np.exp(-(2 + k) * t) / k
                       for k in range(1, 9))
            audio[round(start * RATE):][:len(t)] += tone * np.minimum(1, 30 * t[::-1]) / 12
    write_wav("waltz.wav", audio, RATE)
    return times


def rows(*arguments):
    return list(csv.reader(run(*arguments).stdout.splitlines()))


def test_beats_follow_the_tempo_and_count_the_bars():
    times = waltz()
    header, *table = rows("beats", "waltz.wav")
    assert header == ["time", "beat"]
    np.testing.assert_allclose([float(time) for time, _ in table], times, atol=0.035)
    assert [int(beat) for _, beat in table] == [3] + [1, 2, 3] * len(WALTZ)
    found = json.loads(run("beats", "waltz.wav", "--json", "--start", 3, "--duration", 8).stdout)
    assert (found["metre"], found["key"]) == (3, "Eb major")
    assert found["tempo"] == pytest.approx(125, abs=3)
    assert [[beat["time"], beat["beat"]] for beat in found["beats"]] == [
        [float(time), int(beat)] for time, beat in table if 3 <= float(time) <= 11]


def test_chords_have_no_gaps_and_change_with_the_bars():
    times = waltz()
    header, *table = rows("chords", "waltz.wav")
    assert header == ["start", "end", "chord"]
    assert [row[0] for row in table] == ["0.000000"] + [row[1] for row in table[:-1]]
    assert float(table[-1][1]) == pytest.approx(times[-1] + 0.6, abs=0.001)
    for time, (label, _, _) in zip(times[1::3], WALTZ):
        assert [chord for start, end, chord in table
                if float(start) < time + 1.2 and float(end) > time + 0.1] == [label]
    run("chords", "waltz.wav", "--start", 3, "--duration", 2, "-o", "part.lab")
    part = [line.split("\t") for line in Path("part.lab").read_text().splitlines()]
    assert [chord for _, _, chord in part] == ["Ab:maj", "Bb:7"]
    assert (float(part[0][0]), float(part[-1][1])) == (3, 5)


def test_silence_has_no_chord_and_no_beats():
    write_wav("quiet.wav", np.zeros(2 * RATE), RATE)
    assert rows("chords", "quiet.wav")[1:] == [["0.000000", "2.000000", "N"]]
    assert json.loads(run("beats", "quiet.wav", "--json").stdout) == {
        "tempo": None, "metre": None, "key": None, "beats": []}
    assert "--start" in refusal("beats", "quiet.wav", "--start", 9)
    assert "MIDI" in refusal("notes", "quiet.wav", "--quantise", status=2)


@pytest.mark.skipif(not shutil.which("musescore3"), reason="no musescore3")
@pytest.mark.parametrize("style", ["--no-quantise", "--quantise"])
def test_musescore_starts_each_bar_with_its_bass_note(tmp_path, style):
    waltz()
    run("notes", "waltz.wav", style, "-o", "waltz.mid")
    output_of("env", "QT_QPA_PLATFORM=offscreen", f"HOME={tmp_path}", "musescore3", "-o",
              "waltz.xml", "waltz.mid")
    score = ElementTree.parse("waltz.xml")
    signatures = [score.findtext(f".//{tag}") for tag in ("fifths", "beats", "beat-type")]
    assert signatures == ["-3", "3", "4"]
    first_notes = []
    for measure in score.iter("measure"):
        now, start, notes = 0, 0, []
        for item in measure:
            length = int(item.findtext("duration", "0"))
            if item.find("chord") is None:
                start, now = now, now + (-length if item.tag == "backup" else length)
            if start == 0 and item.find("pitch") is not None:
                notes.append((item.findtext("pitch/octave"), item.findtext("pitch/step")))
        first_notes.append(min(notes)[1] if notes else None)
    pick_up = "B" if style == "--quantise" else None
    assert first_notes == [pick_up] + [label[0] for label, _, _ in WALTZ]
