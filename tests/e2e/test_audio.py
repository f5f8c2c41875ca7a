"""`tonefall audio`, and the sidebands of I and Q."""
import subprocess

import numpy as np
import pytest

from program import (SHARED_AUDIO, TONEFALL, needs_shared_audio, read_audio, refusal, run, sine,
                     write_wav)

RATE = 44100


def hz_of(note):
    return 440 * 2 ** ((note - 69) / 12)


def read_wav(data):
    """Float WAV as (samples, channels), and its rate."""
    channels, rate = np.frombuffer(data, "<u2", 1, data.index(b"fmt ") + 10)[0], \
        np.frombuffer(data, "<u4", 1, data.index(b"fmt ") + 12)[0]
    return np.frombuffer(data[data.index(b"data") + 8:], "<f4").reshape(-1, channels), rate


def heard(samples, *options, rate=RATE):
    result, result_rate = read_wav(
        run("audio", write_wav("in.wav", samples, rate), *options, "-o", "-", text=False).stdout)
    assert result_rate == rate
    return result if np.ndim(samples) == 2 else result[:, 0]


def level_db(samples, hz, rate=RATE):
    window = np.kaiser(len(samples), 12)
    turn = np.exp(-2j * np.pi * hz * np.arange(len(samples)) / rate)
    return 20 * np.log10(2 * abs((samples * window) @ turn) / window.sum() + 1e-20)


def cents_from(samples, hz, rate=RATE):
    size = 1 << 21
    spectrum = np.abs(np.fft.rfft(samples * np.hanning(len(samples)), size))
    return 1200 * np.log2(spectrum.argmax() * rate / size / hz)


@pytest.mark.parametrize("rate, channels", [(44100, 2), (8000, 3), (100, 1)])
def test_keep_and_remove_add_up_to_the_original(rate, channels):
    noise = np.random.default_rng(14).uniform(-0.5, 0.5, (5 * rate, channels)).astype("f4")
    boxes = ["..2.5,..C1", "1..0:03,E1..A4", "2..4,A3..1500", "3.99..,..", "3..3.001,C6.."]
    kept, removed = (heard(noise, *(part for box in boxes for part in (option, box)), rate=rate)
                     for option in ("--keep", "--remove"))
    assert np.abs(kept + removed - noise).max() < 0.5 * 10 ** (-100 / 20)
    assert kept.std() > 0.05 and removed.std() > 0.05
    assert np.array_equal(heard(noise, rate=rate), noise)


@pytest.mark.parametrize("low, high", [(32, 34), (34, 45), (56, 58), (68, 100), (118, 120)])
def test_a_semitone_decides_what_is_inside(low, high):
    box = f"..,{hz_of(low)}..{hz_of(high)}"
    notes = [low - 1, low + 1, high - 1, high + 1]
    tones = np.stack([sine(hz_of(note), 3, amplitude=1) for note in notes], 1)
    kept = heard(tones, "--keep", box)[RATE:2 * RATE]
    removed = heard(tones, "--remove", box)[RATE:2 * RATE]
    for channel, note in enumerate(notes):
        passed, stopped = (kept, removed) if low < note < high else (removed, kept)
        assert level_db(passed[:, channel], hz_of(note)) == pytest.approx(0, abs=0.01)
        assert np.abs(stopped[:, channel]).max() < 10 ** (-66 / 20)


def test_sound_a_quarter_second_outside_a_box_is_gone():
    time = np.arange(4 * RATE) / RATE
    outside = (time < 1.25) | (time > 2.75)
    kept = heard(sine(220, 4, amplitude=1) * outside, "--keep", "1.5..2.5,G#3..A#3")
    assert np.abs(kept).max() < 10 ** (-60 / 20)
    steady = heard(sine(220, 4, amplitude=1), "--keep", "1.5..2.5,G#3..A#3")
    assert not steady[outside].any()
    assert level_db(steady[int(1.52 * RATE):int(2.48 * RATE)], 220) == pytest.approx(0, abs=0.01)


def test_overlapping_boxes_count_once_and_removing_wins():
    chord = sum(sine(hz, 2, amplitude=0.25) for hz in (220, 440, 880))
    result = heard(chord, "--keep", "..,..C5", "--keep", "..,C4..", "--remove", "..,C5..C6")
    levels = [level_db(result, hz) for hz in (220, 440, 880)]
    assert levels[:2] == pytest.approx([-12.04, -12.04], abs=0.01) and levels[2] < -80


@pytest.mark.parametrize("speed, shift, tape", [
    (0.2, 0, False), (2, 0, False), (1, 0.07, False), (0.83, -24, False), (1.3, 24, False),
    (0.5, 0, True), (1.5, -3, True)])
def test_speed_and_shift_give_the_length_and_the_pitch(speed, shift, tape):
    seconds = 1.5 * speed
    result = heard(sine(196, seconds), "--speed", speed, "--shift", shift, *["--tape"] * tape)
    assert len(result) == pytest.approx(1.5 * RATE, abs=5)
    middle = result[RATE // 2:RATE]
    assert cents_from(middle, 196 * 2 ** (shift / 12) * (speed if tape else 1)) \
        == pytest.approx(0, abs=1.5)
    assert middle.std() == pytest.approx(0.354, abs=0.02)


def test_tape_makes_ultrasound_audible():
    result = heard(sine(80000, 0.05, 250000), "--tape", "--speed", 1 / 32, rate=250000)
    assert len(result) == 400000
    assert level_db(result, 2500, 250000) == pytest.approx(-6.02, abs=0.1)


def test_start_and_duration_cut_the_same_sound():
    noise = np.random.default_rng(1).uniform(-0.5, 0.5, 40 * 8000)
    options = "--keep", "30..33,A1..A5"
    whole = heard(noise, *options, rate=8000)
    part = heard(noise, *options, "--start", 31, "--duration", 4, rate=8000)
    assert np.array_equal(part, whole[31 * 8000:35 * 8000]) and part.any()
    assert "past the end" in refusal("audio", "in.wav", "--start", 41, "-o", "late.flac")


def test_the_side_channel_takes_out_a_centred_voice():
    voice, guitar = sine(440, 1), sine(330, 1, amplitude=0.4)
    side = heard(np.stack([voice + guitar, voice], 1), "--channel", "side")
    assert side.shape == (RATE, 1) and np.abs(side[:, 0] - guitar / 2).max() < 1e-6


@pytest.mark.parametrize("rate, hz", [(8000, 100), (48000, 100), (48000, 23900), (768000, 5000)])
def test_a_sideband_is_parted_from_the_other(rate, hz):
    tone = np.exp(2j * np.pi * hz * np.arange(rate // 2) / rate)
    for sign, wanted, other in (1, "upper", "lower"), (-1, "lower", "upper"):
        iq = np.stack([tone.real, sign * tone.imag], 1)
        inner = slice(rate // 10, -rate // 10)
        passed = heard(iq, "--channel", wanted, rate=rate)[:, 0]
        assert np.abs(passed - tone.real)[inner].max() < 1e-3
        assert np.abs(heard(iq, "--channel", other, rate=rate)[inner]).max() < 10 ** (-66 / 20)


def test_other_commands_take_a_sideband():
    time = np.arange(2 * RATE) / RATE
    both = np.exp(2j * np.pi * 110 * time) + 0.5 * np.exp(-2j * np.pi * 440 * time)
    write_wav("iq.wav", np.stack([both.real, both.imag], 1))
    for channel, levels, hz in ("upper", [1, 0], 110), ("lower", [0, 0.5], 440):
        run("export", "iq.wav", "--channel", channel, "--fmin", 110, "--bins", 25,
            "--bins-per-octave", 12, "--hop", 441, "--no-axes", "-o", f"{channel}.npy")
        values = np.load(f"{channel}.npy")
        assert sorted(values.shape) == [25, 201]
        frame = values[100] if len(values) == 201 else values[:, 100]
        assert frame[[0, 24]] == pytest.approx(levels, abs=5e-4)
        rows = run("pitch", "iq.wav", "--channel", channel).stdout.splitlines()
        assert float(rows[len(rows) // 2].split(",")[1]) == pytest.approx(hz, abs=0.1)
        for command in "notes", "measure":
            rows = run(command, "iq.wav", "--channel", channel).stdout.splitlines()[1:]
            assert {round(hz_of(int(row.split(",")[2]))) for row in rows} == {hz}
    run("render", "iq.wav", "--channel", "lower", "--size", "320x240", "--fps", 5, "-o", "iq.mp4")
    sound = read_audio("iq.mp4")[RATE // 2:RATE]
    assert level_db(sound, 440) > -10 and level_db(sound, 110) < -60
    assert "I and Q" in refusal("pitch", write_wav("mono.wav", sine(440, 1)), "--channel", "upper")


@pytest.mark.parametrize("options, cause", [
    (["--keep", "1..2"], "TIME..TIME,PITCH..PITCH"), (["--keep", "2..1,.."], "must be later"),
    (["--remove", "..,C3..C3"], "must be higher"), (["--remove", "..,H..C3"], "'H'"),
    (["--keep", "x..,.."], "'x'"), (["--speed", "0.1"], "--tape")])
def test_a_bad_option_is_refused_with_its_cause(options, cause):
    assert cause in refusal("audio", "absent.wav", *options, "-o", "out.wav", status=2)


@needs_shared_audio
def test_a_pipe_streams_to_flac():
    source = SHARED_AUDIO / "recordings" / "trumpet-solo.ogg"
    with open(source, "rb") as piped:
        subprocess.run([TONEFALL, "audio", "-", "--remove", "..,..C3", "-o", "out.flac"],
                       stdin=piped, check=True)
    from_flac, _ = read_wav(run("audio", "out.flac", "-o", "-", text=False).stdout)
    direct, _ = read_wav(run("audio", source, "--remove", "..,..C3", "-o", "-", text=False).stdout)
    assert np.abs(from_flac - direct).max() < 1e-6
