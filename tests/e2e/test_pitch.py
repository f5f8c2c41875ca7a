"""tonefall pitch: what it hears, and what it writes."""
import struct
from pathlib import Path

import numpy as np
import pytest

import pitch_trials as trials
import singer
from pitch_trials import RATE, cents, harmonic_tone, note_hz, rows, track
from program import needs_shared_audio, refusal, run, sine, write_wav

SOME_NOTES = np.linspace(21, 108, 9)
TUNE = [(57, 0.2, 0.6), (59, 0.6, 0.98), (59, 1.0, 1.3), (71, 1.3, 1.45), (40, 1.8, 2.4)]


def play(tune, a4_hz=440):
    samples = np.zeros(round(tune[-1][2] * RATE))
    for note, start, end in tune:
        first, count = round(start * RATE), round(end * RATE) - round(start * RATE)
        samples[first:first + count] = harmonic_tone(np.full(count, note_hz(note) * a4_hz / 440))
    return samples


def read_midi(data):
    """Note, start and end of each note, by the standard's own rules."""
    assert data[:12] == b"MThd\0\0\0\6\0\0\0\1" and data[14:18] == b"MTrk"
    ticks_per_beat, _, size = struct.unpack(">H4sI", data[12:22])
    assert size == len(data) - 22 and data.endswith(b"\xff\x2f\0")
    events, seconds, beat_seconds, notes = iter(data[22:]), 0, 0.5, []
    for byte in events:
        delay = byte & 127
        while byte & 128:
            byte = next(events)
            delay = delay << 7 | byte & 127
        seconds += delay * beat_seconds / ticks_per_beat
        status, first, second = next(events), next(events), next(events)
        if status == 0xff:
            text = bytes(next(events) for _ in range(second))
            beat_seconds = int.from_bytes(text, "big") / 1e6 if first == 0x51 else beat_seconds
        elif status == 0x90:
            assert 0 < second < 128
            notes.append([first, seconds])
        else:
            assert (status, first) == (0x80, notes[-1][0])
            notes[-1].append(seconds)
    return notes


@pytest.mark.parametrize("timbre", trials.TIMBRES)
def test_steady_tones_are_within_half_a_cent(timbre):
    assert trials.steady_errors_cents(SOME_NOTES, timbre).max() < 0.5


@pytest.mark.parametrize("timbre", trials.TIMBRES)
def test_noise_10_db_down_changes_no_note(timbre):
    # Higher up, noise can hide a tone that has little or no fundamental; docs/pitch.md says so.
    notes = SOME_NOTES[SOME_NOTES < 84] if "fundamental" in timbre else SOME_NOTES
    assert trials.steady_errors_cents(notes, timbre, noisy=True).max() < 25


@pytest.mark.parametrize("note, rate_hz, depth_cents", [(45, 5, 50), (60, 7, 100), (84, 6, 20)])
def test_vibrato_keeps_its_rate_and_depth(note, rate_hz, depth_cents):
    found_rate_hz, found_cents = trials.vibrato(note, rate_hz, depth_cents)
    assert found_rate_hz == pytest.approx(rate_hz, abs=0.02)
    assert found_cents == pytest.approx(depth_cents, rel=0.05)


@pytest.mark.parametrize("colour", trials.NOISES)
def test_noise_has_no_pitch(colour):
    assert trials.pitched_share_of_noise(colour, 1 << 18) == 0


@pytest.mark.parametrize("level", [0, 0.5])
def test_silence_has_no_pitch_at_any_offset(level):
    assert not track(np.full(RATE, level)).any()


def test_a_weak_fundamental_holds_its_octave_in_the_bass():
    assert trials.steady_errors_cents(np.arange(21, 34, 0.8), "weak fundamental").max() < 0.5


def test_a_stiff_string_is_named_by_its_lowest_partials():
    hz = note_hz(28)
    string = sum(sine(k * hz * np.sqrt(1 + 3e-4 * k * k), 1, amplitude=0.1 / np.hypot(1, k - 4))
                 for k in range(2, 40))
    assert abs(cents(track(string), hz)).max() < 15


def test_hum_between_notes_is_ignored_but_a_tone_at_its_pitch_is_not():
    hum = sine(50, 2, amplitude=0.005) + sine(150, 2, amplitude=0.002)
    hum += 0.001 * np.random.default_rng(1).standard_normal(len(hum))
    hum[:RATE // 2] += sine(330, 0.5)
    assert not track(hum)[100:].any()
    assert abs(cents(track(sine(50, 1, amplitude=0.001)), 50)).max() < 0.5


def test_a_quiet_tone_right_after_a_loud_one_is_heard():
    found = track(np.append(sine(440, 0.5), sine(330, 0.5, amplitude=0.001)))
    assert abs(cents(found[100:], 330)).max() < 0.5


@pytest.mark.parametrize("middle_note, gain", [(46, 1), (57, 0.001), (67, 1)])
def test_singing_is_followed_at_any_level(middle_note, gain):
    audio, truth = singer.sing(middle_note, middle_note, seconds=8)
    assert singer.frames_right(track(gain * audio, singer.RATE)[:-1], truth[:-255:256]) > 0.95


@needs_shared_audio
def test_recorded_notes_get_their_names_also_in_noise():
    notes, random = trials.recorded_notes(), np.random.default_rng(1)
    assert len(notes) == 40
    assert trials.misnamed(notes, lambda samples: samples) == []
    assert trials.misnamed(notes, lambda samples: trials.with_noise(samples, random)) == []


@needs_shared_audio
def test_the_tuning_of_a_band_follows_its_speed():
    assert trials.retuning_error_cents("vibe-ace-jazz.ogg", [-30]) < 3


def test_there_is_a_row_per_hop():
    lines = run("pitch", write_wav("a.wav", play(TUNE)), "--hop", 441).stdout.splitlines()
    assert lines[:2] == ["time,hz,note,cents,confidence", "0.000000,,,,0.000"]
    assert len(lines) == 1 + 241
    time, hz, note, offset, confidence = lines[41].split(",")
    assert (time, note) == ("0.400000", "A3")
    assert [float(hz), float(offset), float(confidence)] == pytest.approx([220, 0, 1], abs=0.02)


@pytest.mark.parametrize("rate", [100, 44100])
def test_an_excerpt_equals_that_part_of_the_whole(rate):
    path = write_wav("a.wav", sine(30, 12, rate) * (sine(0.7, 12, rate) > 0), rate)
    excerpt = rows(path, "--hop", 20, "--start", 5, "--duration", 1.5)
    assert excerpt == [row for row in rows(path, "--hop", 20) if 5 <= float(row["time"]) <= 6.5]
    assert any(row["hz"] for row in excerpt)


def test_pipes_and_files_give_the_same():
    path = write_wav("a.wav", play(TUNE))
    run("pitch", path, "-o", "a.csv")
    piped = run("pitch", "-", input=path.read_bytes(), text=False).stdout
    assert piped == Path("a.csv").read_bytes()


@pytest.mark.parametrize("hz, arguments, note, offset", [
    (415, [], "G#4", -1.27),
    (415, ["--a4", 415], "A4", 0),
    (366.667, ["--temperament", "just", "--tonic", "D"], "F#4", 0),
    (447, ["--a4", "auto"], "A4", 0),
    (466.164, ["--flats"], "Bb4", 0),
    (466.164, ["--key", "D minor"], "Bb4", 0),
    (277.183, ["--key", "D harmonic minor"], "C#4", 0),
    (277.183, ["--key", "D harmonic minor", "--flats"], "Db4", 0),
    (466.164, ["--key", "D harmonic minor", "--sharps"], "A#4", 0),
    (466.164, ["--transpose", "Bb"], "C5", 0),
    (493.883, ["--note-names", "german"], "H4", 0),
    (440, ["--note-names", "solfege"], "La4", 0),
])
def test_names_follow_the_options_and_hz_does_not(hz, arguments, note, offset):
    row = rows(write_wav("a.wav", sine(hz, 1)), *arguments)[80]
    assert row["note"] == note
    assert [float(row["hz"]), float(row["cents"])] == pytest.approx([hz, offset], abs=0.1)


def test_a_channel_can_be_chosen():
    path = write_wav("a.wav", np.stack([sine(220, 0.3), sine(330, 0.3)], 1))
    assert {row["note"] for row in rows(path, "--channel", "right")} == {"E4"}


@pytest.mark.parametrize("a4_hz", [440, 415])
def test_midi_holds_the_notes(a4_hz):
    run("pitch", write_wav("a.wav", play(TUNE, a4_hz)), "--a4", a4_hz, "-o", "a.mid")
    np.testing.assert_allclose(read_midi(Path("a.mid").read_bytes()), TUNE, atol=0.03)


def midi_notes(samples):
    run("pitch", write_wav("a.wav", samples), "-o", "a.mid")
    return [note for note, _, _ in read_midi(Path("a.mid").read_bytes())]


@pytest.mark.parametrize("semitones, hz", [(1, 5.5), (1.2, 4.5), (2, 7)])
def test_midi_of_operatic_vibrato_is_the_melody(semitones, hz):
    melody = [62, 64, 65, 69]
    sway = semitones * np.sin(2 * np.pi * hz * np.arange(4 * RATE) / RATE)
    assert midi_notes(harmonic_tone(note_hz(np.repeat(melody, RATE) + sway))) == melody


@pytest.mark.parametrize("pair, seconds", [([45, 47], 0.065), ([69, 71], 0.09), ([69, 70], 0.09)])
def test_midi_of_a_trill_as_quick_as_vibrato_keeps_its_notes(pair, seconds):
    notes = np.repeat(pair * 8, round(seconds * RATE))
    assert midi_notes(harmonic_tone(note_hz(notes))) == pair * 8


@pytest.mark.parametrize("note", [48, 67, 84])
@pytest.mark.parametrize("dip", [0, 0.1])
def test_midi_parts_lightly_tongued_notes(note, dip):
    from_tongue = abs((np.arange(2 * RATE) / RATE + 0.125) % 0.25 - 0.125)
    level = np.interp(from_tongue, [0.01, 0.018], [dip, 1])
    assert midi_notes(level * harmonic_tone(np.full(2 * RATE, note_hz(note)))) == [note] * 8


@pytest.mark.parametrize("hz", [5, 9])
def test_midi_keeps_deep_tremolo_in_one_note(hz):
    level = (2 + np.sin(2 * np.pi * hz * np.arange(2 * RATE) / RATE)) / 3
    assert midi_notes(level * harmonic_tone(np.full(2 * RATE, note_hz(60)))) == [60]


def test_midi_of_an_excerpt_keeps_the_files_times():
    data = run("pitch", write_wav("a.wav", play(TUNE)), "--start", 1.6, "--format", "mid",
               text=False).stdout
    np.testing.assert_allclose(read_midi(data), TUNE[-1:], atol=0.03)


def test_midi_of_silence_is_empty():
    run("pitch", write_wav("a.wav", np.zeros(3)), "-o", "a.mid")
    assert read_midi(Path("a.mid").read_bytes()) == []


def test_a_start_past_the_end_is_refused():
    path = write_wav("a.wav", sine(440, 1))
    assert "--start" in refusal("pitch", path, "--start", 2, "-o", "a.csv")
    assert not Path("a.csv").exists()
