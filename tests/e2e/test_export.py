"""What export writes, and how its output appears."""
import io
import json
import os
import resource
import signal
import subprocess
from pathlib import Path

import numpy as np
import pytest

from program import TONEFALL, capped, refusal, run, sine, unsanitized, write_wav

RATE, HOP = 8000, 100
GRID = ["--fmin", 110, "--bins", 48, "--bins-per-octave", 12, "--hop", HOP]
HZ = 110 * 2 ** (np.arange(48) / 12)
WINDOWS = RATE / ((2 ** (2 / 12) - 1) / (2 ** (2 / 12) + 1) * HZ)
A4 = 24


@pytest.fixture(autouse=True)
def tone(private_folders):
    noise = np.random.default_rng(1).normal(0, 1e-3, 2 * RATE)
    samples = (sine(440, 2, RATE) + noise).astype("f4")
    write_wav("tone.wav", samples, RATE)
    return samples


def arrays(stream):
    return [np.load(stream) for _ in range(3)]


def export(*options, source="tone.wav"):
    run("export", source, *GRID, *options, "-o", "out.npy")
    with open("out.npy", "rb") as file:
        return arrays(file)


def test_npy_holds_the_definition_and_its_axes(tone):
    values, hz, seconds = export("--complex")
    assert values.dtype == np.complex64 and values.shape == (48, 161)
    np.testing.assert_allclose(hz, HZ)
    np.testing.assert_allclose(seconds, np.arange(161) * HOP / RATE)
    for k, t in [(A4, 80), (A4 + 1, 0), (0, 160), (47, 33)]:
        n = np.arange(-int(WINDOWS[k] / 2), int(WINDOWS[k] / 2) + 1)
        window = 0.5 + 0.5 * np.cos(2 * np.pi * n / WINDOWS[k])
        wave = np.pad(tone, RATE)[RATE + t * HOP + n] * np.exp(-2j * np.pi * HZ[k] * n / RATE)
        assert abs(values[k, t] - 2 * wave @ window / window.sum()) < 5e-5
    assert np.array_equal(np.load("out.npy", mmap_mode="r"), values)
    assert sorted(os.listdir()) == ["out.npy", "tone.wav"]


def test_magnitude_decibels_and_librosa_scale():
    values, magnitude = export("--complex")[0], export()[0]
    assert magnitude.dtype == np.float32
    np.testing.assert_allclose(magnitude, abs(values), atol=1e-6)
    np.testing.assert_allclose(export("--db")[0], 20 * np.log10(magnitude), atol=1e-4)
    gain = np.sqrt(WINDOWS)[:, None] / 2
    np.testing.assert_allclose(export("--scale", "librosa")[0], magnitude * gain, rtol=1e-6)
    np.testing.assert_allclose(export("--scale", "librosa", "--complex")[0], values * gain,
                               rtol=1e-6)
    write_wav("silence.wav", np.zeros(500), RATE)
    assert (export("--db", source="silence.wav")[0] == -200).all()


def test_sharpening_empties_the_neighbouring_bins():
    plain, sharp = export()[0][:, 80], export("--sharpen")[0][:, 80]
    assert sharp[A4] == pytest.approx(0.5, rel=0.1)
    assert sharp[A4 + 1] < plain[A4 + 1] / 10


@pytest.mark.parametrize("bins", [5, 30])
def test_chroma_has_twelve_rows_from_c(bins):
    chroma, hz, _ = export("--chroma", "--fmin", "G4", "--bins", bins)
    assert chroma.shape == (12, 161) and hz[9] == 440
    assert (chroma[:, 10:-10].argmax(axis=0) == 9).all()
    assert chroma[9, 80] == pytest.approx(0.5, rel=0.01)
    header = run("export", "tone.wav", "--chroma", "--format", "csv", "-o", "-").stdout.split()[0]
    assert header == "time,C,C#,D,D#,E,F,F#,G,G#,A,A#,B"


def test_automatic_tuning_moves_the_grid():
    write_wav("sharp.wav", sine(446, 2, RATE) + sine(223, 2, RATE), RATE)
    values, hz, _ = export("--a4", "auto", "--fmin", "A2", source="sharp.wav")
    assert hz[A4] == pytest.approx(446, abs=0.7)
    assert values.shape == (48, 161) and values[A4, 80] == pytest.approx(0.5, rel=0.01)


@pytest.mark.parametrize("options", [[], ["--db"], ["--complex"], ["--start", 0.5]])
def test_csv_says_the_same(options):
    values, hz, seconds = export(*options)
    run("export", "tone.wav", *GRID, *options, "-o", "out.csv")
    header = Path("out.csv").read_text().split()[0].split(",")
    table = np.loadtxt("out.csv", delimiter=",", skiprows=1, dtype=complex)
    assert header[0] == "time"
    np.testing.assert_allclose(np.array(header[1:], float), hz, rtol=1e-8)
    np.testing.assert_allclose(table[:, 0], seconds, atol=1e-6)
    np.testing.assert_allclose(table[:, 1:].T, values, rtol=1e-6)


@pytest.mark.parametrize("start, duration, first, last",
                         [(0.5, 0.25, 40, 60), (0.501, 0.25, 41, 60), (1.9, 60, 152, 160)])
def test_an_excerpt_is_that_part_of_the_whole(start, duration, first, last):
    whole, _, seconds = export()
    part, _, part_seconds = export("--start", start, "--duration", duration)
    assert np.array_equal(part, whole[:, first:last + 1])
    assert np.array_equal(part_seconds, seconds[first:last + 1])


def test_many_blocks_join_up():
    every_frame = export("--hop", 1, "--bins-per-octave", 96, "--bins", 400)[0]
    some_frames = export("--bins-per-octave", 96, "--bins", 400)[0]
    assert every_frame.shape == (400, 16001)
    np.testing.assert_allclose(every_frame[:, ::HOP], some_frames, atol=1e-4)


@pytest.mark.parametrize("output", ["-", "/dev/stdout"])
def test_npy_through_pipes(output):
    export()
    piped = run("export", "-", *GRID, "-o", output, input=Path("tone.wav").read_bytes(), text=False)
    assert piped.stdout == Path("out.npy").read_bytes() and not piped.stderr
    assert arrays(io.BytesIO(piped.stdout))[0].shape == (48, 161)


def test_statistics_and_times():
    said = run("export", "tone.wav", "--verbose", "--stats", "s.json", "-o", "out.npy").stderr
    stats = json.loads(Path("s.json").read_text())
    assert (stats["backend"], stats["sample_rate"], stats["samples"]) == ("cpu", RATE, 2 * RATE)
    for stage in "decode", "plan", "transform", "write":
        assert stats["stage_seconds"][stage] > 0 and f": {stage} " in said


@pytest.mark.parametrize("arguments, cause", [
    (["--start", 3, "-o", "out.npy"], "--start"),
    (["--fmax", 5000, "-o", "out.npy"], "--fmax"),
    (["--channel", 2, "-o", "out.npy"], "--channel"),
    (["--device", "no such device", "-o", "out.npy"], "no such device"),
    (["-o", "missing/out.npy"], "missing/out.npy"),
    (["-o", "out.npy", "--stats", "tone.wav"], "replace"),
    (["-o", "out.npy", "--stats", "out.npy"], "two outputs"),
])
def test_a_refusal_names_its_cause_and_leaves_nothing(arguments, cause):
    assert cause in refusal("export", "tone.wav", *arguments)
    assert os.listdir() == ["tone.wav"]


@pytest.mark.parametrize("make_name", [os.rename, os.link, os.symlink])
def test_an_output_never_replaces_its_input(make_name):
    sound = Path("tone.wav").read_bytes()
    make_name("tone.wav", "out.npy")
    assert "replace" in refusal("export", "out.npy", "-o", "./out.npy")
    with open("out.npy", "rb") as file:
        assert "replace" in refusal("export", "-", "-o", "out.npy", stdin=file)
    assert Path("out.npy").read_bytes() == sound


@pytest.mark.parametrize("name", ["old.npy", "old.csv"])
def test_a_full_disk_harms_no_existing_file(name):
    Path(name).write_text("precious")
    line = refusal("export", "tone.wav", "-o", name,
                   preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (9999, 9999)))
    assert name in line and "too large" in line
    assert Path(name).read_text() == "precious" and len(os.listdir()) == 2
    assert "No space" in refusal("export", "tone.wav", "-o", "/dev/full")


def start(*arguments, **pipes):
    return subprocess.Popen([TONEFALL, "export", *arguments], stderr=subprocess.PIPE, **pipes)


def test_a_closed_pipe_is_an_error():
    with start("tone.wav", "-o", "-", "--format", "csv", stdout=subprocess.PIPE) as process:
        process.stdout.close()
        assert process.wait(60) == 1 and b"Broken pipe" in process.stderr.read()


def test_a_stalled_reader_does_not_hold_up_a_signal():
    with start("tone.wav", "-o", "-", "--format", "csv", stdout=subprocess.PIPE) as process:
        process.stdout.read(1)
        process.terminate()
        assert process.wait(60) == -signal.SIGTERM


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_a_signal_leaves_the_old_output(number):
    Path("out.npy").write_text("precious")
    sound = write_wav("tone.wav", sine(440, 60, RATE), RATE).read_bytes()
    with start("-", "-o", "out.npy", "--hop", "64", stdin=subprocess.PIPE) as process:
        process.stdin.write(sound[:-1000])  # More than a pipe holds, so work is under way.
        process.stdin.flush()
        process.send_signal(number)
        assert process.wait(60) == -number
    assert Path("out.npy").read_text() == "precious" and len(os.listdir()) == 2


@unsanitized
@pytest.mark.parametrize("options", [["--hop", 16, "--complex"], ["--hop", 2 ** 24]])
def test_streams_under_a_memory_cap(options):
    write_wav("long.wav", sine(440, 200, RATE), RATE)
    cap = 200 * 2 ** 20
    run("export", "long.wav", *options, "--threads", 2, "--backend", "cpu", "-o", "out.npy",
        "--stats", "s.json",
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_DATA, (cap, cap)))
    frames = np.load("out.npy", mmap_mode="r").shape[1]
    os.remove("out.npy")
    assert json.loads(Path("s.json").read_text())["samples"] == 200 * RATE
    assert frames == 200 * RATE // options[1] + 1


@pytest.mark.parametrize("command", ["export", "pitch"])
def test_an_excerpt_between_frames_says_which_was_written(command):
    sparse = [command, "tone.wav", "-o", "a.csv", "--hop", RATE, "--start", 0.2, "--duration"]
    said = run(*sparse, 0.3).stderr.splitlines()
    assert len(said) == 1 and "no frame" in said[0] and "at 1 s" in said[0]
    assert not run(*sparse, 0.8).stderr


def test_an_ultrasonic_range_reaches_as_high_as_the_rate_allows():
    run("export", write_wav("bat.wav", sine(9e4, 0.01, 768000), 768000), "--fmin", 21000,
        "-o", "a.npy")
    with open("a.npy", "rb") as file:
        values, hz = np.load(file), np.load(file)
    assert hz[-1] > 360000 and hz[values[:, 15].argmax()] == pytest.approx(9e4, rel=0.01)


@pytest.mark.parametrize("option, too_high, step",
                         [("--fmax", 22000, 1.015), ("--bins", 900, 1.003)])
def test_a_top_that_does_not_fit_states_the_highest_that_does(option, too_high, step):
    command = ["export", write_wav("a.wav", sine(440, 0.1)), "-o", "a.npy", option]
    most = refusal(*command, too_high).split()[-1]
    run(*command, most)
    refusal(*command, int(float(most) * step))


@pytest.mark.parametrize("output, stats", [("a.npy", "./a.npy"), ("out/", "out/../out/a.npy")])
def test_two_outputs_never_share_a_file(output, stats):
    write_wav("a.wav", sine(440, 0.1))
    assert "two outputs" in refusal("export", "a.wav", "-o", output, "--stats", stats)


@unsanitized
@pytest.mark.parametrize("settings, cause", [
    (["--fmin", 0.1], "window"),
    (["--bins-per-octave", 1200], "kernels"),
    (["--fmin", 1, "--gamma", 0.5, "--bins-per-octave", 1200], "bins"),
    (["--bins-per-octave", 1000], "memory"),
])
def test_settings_that_would_exhaust_memory_are_refused(settings, cause):
    write_wav("a.wav", sine(440, 0.1))
    assert cause in refusal("export", "a.wav", "-o", "a.npy", *settings, preexec_fn=capped(400))
