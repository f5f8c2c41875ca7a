"""tonefall pitch on what misleads a tracker: hum, rumble, decay, roughness, height and repeats."""
from pathlib import Path

import numpy as np
import pytest

import pitch_trials as trials
from pitch_trials import LABELLED, RATE, cents, harmonic_tone, note_hz, rows, track
from program import SHARED_AUDIO, needs_shared_audio, refusal, sine, unsanitized, write_wav


def notes_of(samples):
    return list(trials.midi_of(write_wav("a.wav", samples))[:, 2])


def hiss(seconds, level):
    return level * np.random.default_rng(1).standard_normal(round(seconds * RATE))


def test_whistles_are_followed_to_10_khz():
    pitches = [4300, 4700, 6100, 8000, 9900]
    for hz, found in zip(pitches, trials.track_each([sine(hz, 0.3) for hz in pitches])):
        assert abs(cents(found, hz)).max() < 0.5


@pytest.mark.parametrize("rate, hz", [(44100, 10500), (44100, 13000), (48000, 14000),
                                      (44100, 19000), (96000, 25000)])
def test_a_tone_above_10_khz_has_no_pitch(rate, hz):
    assert not track(sine(hz, 0.3, rate), rate).any()


def heard_hz(path, *arguments):
    return {round(float(row["hz"] or 0)) for row in rows(path, *arguments)}


def test_a_clear_pitch_outside_the_range_is_no_pitch():
    path = write_wav("a.wav", harmonic_tone(np.full(RATE // 4, 440)))
    assert heard_hz(path, "--fmin", "A4", "--fmax", 500) == {440}
    assert heard_hz(path, "--fmax", 400) == heard_hz(path, "--fmin", 500) == {0}
    assert "10000 Hz" in refusal("pitch", path, "--fmin", 12000)


def test_the_range_settles_a_doubtful_octave():
    path = write_wav("a.wav", harmonic_tone(np.full(RATE // 4, 220), "weak fundamental"))
    assert heard_hz(path) == {220}
    assert heard_hz(path, "--fmin", 300) == {440}


def test_only_the_pitch_section_of_a_config_gives_a_range():
    path = write_wav("a.wav", sine(440, 0.25))
    Path("all.ini").write_text("fmin = 500\npreset = bass\n")
    Path("own.ini").write_text("[pitch]\nfmin = 500\n")
    assert heard_hz(path, "--config", "all.ini") == {440}
    assert heard_hz(path, "--config", "own.ini") == {0}


@pytest.mark.parametrize("mains_hz, level", [(50, 0.002), (60, 0.002), (60.1, 0.015)])
def test_hum_and_whines_with_nobody_playing_have_no_pitch(mains_hz, level):
    hum = sum(sine(k * mains_hz, 1, amplitude=1 / k) for k in (1, 2, 3, 5, 7))
    whines = sine(6.5 * mains_hz, 1, amplitude=0.1) + sine(1111, 1, amplitude=0.05)
    assert not track(level * (hum + whines + hiss(1, 0.05))).any()


@pytest.mark.parametrize("note", [50, 55, 72])
def test_rumble_does_not_hide_a_note(note):
    tone = harmonic_tone(np.full(RATE, note_hz(note))) / 10
    assert notes_of(trials.with_rumble(tone, np.random.default_rng(note))) == [note]


def test_a_dying_string_keeps_its_octave_over_one_that_rings_in_sympathy():
    time = np.arange(6 * RATE) / RATE
    string = 10 ** (-0.4 * time) * harmonic_tone(np.full(len(time), 330))
    found = track(string + sine(165, 6, amplitude=0.0005) + hiss(6, 0.00003))
    assert found[:800].all() and abs(cents(found[found > 0], 330)).max() < 50


@pytest.mark.parametrize("periods", [3, 4])
def test_a_rough_voice_is_not_its_undertone(periods):
    random = np.random.default_rng(periods)
    hz = note_hz(72 + 0.3 * np.sin(2 * np.pi * 5 * np.arange(RATE) / RATE))
    growl = 1 + 0.5 * np.sin(2 * np.pi * np.cumsum(hz / periods) / RATE)
    voice = growl * harmonic_tone(hz)
    voice += 0.4 * voice.std() * random.standard_normal(RATE)
    assert np.mean(abs(cents(track(voice), note_hz(72))) < 50) > 0.95


@pytest.mark.parametrize("upper", [60, 61])
def test_two_notes_a_third_apart_are_one_of_them_and_not_their_root(upper):
    both = sum(harmonic_tone(np.full(RATE // 2, note_hz(note))) for note in (57, upper))
    assert set(notes_of(both)) in ({57}, {upper}, {57, upper})


def test_a_note_between_two_semitones_is_one_note():
    assert notes_of(harmonic_tone(note_hz(np.linspace(60.2, 60.9, RATE)))) == [61]


@needs_shared_audio
@pytest.mark.parametrize("name, notes", [("repeated-notes", [60] * 8), ("above-c8", [110]),
                                         ("idle-hum", []), ("rumble", [55])])
def test_recordings_that_once_misled(name, notes):
    assert list(trials.midi_of(SHARED_AUDIO / "faults" / f"{name}.flac")[:, 2]) == notes


@needs_shared_audio
@pytest.mark.parametrize("name, note", [("piano-A2", 45), ("guitar-acoustic-G3", 55)])
@pytest.mark.parametrize("ringing", [False, True])
def test_a_string_struck_eight_times_is_eight_notes(name, note, ringing):
    stroke = trials.decode(SHARED_AUDIO / "notes" / f"{name}.ogg")
    assert notes_of(trials.struck_again(stroke, 0.25, ringing)) == [note] * 8


@needs_shared_audio
@pytest.mark.parametrize("name", ["pluck_59_string-1", "pluck_64_string1", "pluck_67_string4"])
def test_a_pluck_is_one_note_to_its_end(name):
    assert list(trials.midi_of(LABELLED / f"{name}.flac")[:, 2]) == [int(name[6:8])]


@needs_shared_audio
def test_a_robin_is_heard_in_its_own_octave():
    song = rows(SHARED_AUDIO / "recordings" / "robin.ogg")
    high = [float(row["hz"]) for row in song if row["hz"] and not 0.8 < float(row["time"]) < 1.4]
    assert len(high) > 100 and min(high) > 4200


@needs_shared_audio
@unsanitized
@pytest.mark.filterwarnings("ignore:Non-uniform timescale")
def test_real_singers_and_a_guitar_solo_keep_their_scores():
    overall, sung = np.mean(list(trials.voice_scores().values()), axis=0)
    assert overall >= 0.90 and sung >= 0.95
    assert trials.melody_f1("guitarset_00_BN1-129-Eb_solo") >= 0.75
    assert trials.melody_f1("vocadito_1") >= 0.75


def test_a_pure_low_tone_keeps_its_octave_as_it_fades():
    found = track((sine(110, 1) + sine(440, 1)) * np.hanning(RATE))
    assert abs(cents(found[found > 0], 110)).max() < 50
