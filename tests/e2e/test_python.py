"""The Python package, against the program and as its users call it."""
import csv
import multiprocessing
import os
import re
import signal
import subprocess
import sys
import tracemalloc
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest

from pitch_trials import RATE, harmonic_tone, note_hz
from program import BUILD, ROOT, output_of, run, sine, unsanitized, write_wav

pytestmark = unsanitized

sys.path.insert(0, str(BUILD / "python"))
ENVIRONMENT = {**os.environ, "PYTHONPATH": sys.path[0], "PYTHONDONTWRITEBYTECODE": "1"}
SMALL = {"fmin": 110, "bins": 48, "bins_per_octave": 12}


@pytest.fixture(scope="module")
def tonefall():
    return __import__("tonefall")


def noise(*shape):
    return np.random.default_rng(1).uniform(-0.5, 0.5, shape).astype(np.float32)


def tune():
    """Two plucked notes a second, for eight seconds."""
    decay = np.exp(-6 * np.arange(RATE // 2) / RATE)
    plucks = [decay * harmonic_tone(np.full(len(decay), note_hz(note)))
              for note in (48, 64, 67, 64)]
    return np.tile(np.concatenate(plucks), 4).astype(np.float32)


def python(script, **environment):
    return output_of(sys.executable, "-c", script, env=ENVIRONMENT | environment)


@pytest.mark.parametrize("output, flags", [("magnitude", []), ("complex", ["--complex"]),
                                           ("sharpened", ["--sharpen"])])
def test_the_transform_is_the_programs(tonefall, output, flags):
    y = noise(20000)
    run("export", write_wav("a.wav", y), "-o", "a.npy", "--backend", "cpu", *flags)
    found, expected = tonefall.cqt(y, RATE, output=output, device="cpu"), np.load("a.npy")
    assert found.dtype == expected.dtype
    np.testing.assert_array_equal(found, expected)


def test_ranges_and_the_version_are_the_programs(tonefall):
    path = write_wav("a.wav", noise(2000), 192000)
    for range_ in {"fmin": 20000}, {"fmin": 440, "fmax": 880}:
        flags = [f"--{name}={value}" for name, value in range_.items()]
        run("export", path, "-o", "a.npy", "--backend", "cpu", *flags)
        np.testing.assert_array_equal(tonefall.cqt(noise(2000), 192000, device="cpu", **range_),
                                      np.load("a.npy"))
    assert tonefall.__version__ in run("--version").stdout.split()


def test_a_sine_reads_its_amplitude_on_every_device(tonefall):
    for device in None, "cpu", "opencl", 0:
        frame = tonefall.cqt(sine(440, 1), RATE, device=device, **SMALL)[:, 80]
        assert tonefall.frequencies(48, fmin=110, bins_per_octave=12)[frame.argmax()] == 440
        assert frame.max() == pytest.approx(0.5, abs=1e-4)


def test_every_type_and_layout_gives_the_same(tonefall):
    steps = np.random.default_rng(1).integers(-128, 128, 4000)
    y = steps / 128
    expected = tonefall.cqt(y.astype("f4"), RATE, **SMALL)
    for same in [y, y.astype(">f8"), y.astype("f2"), list(y), np.repeat(y.astype("f4"), 2)[::2],
                 y[::-1].astype("f4")[::-1], (steps + 128).astype("u1"), (steps << 8).astype("i2"),
                 (steps << 24).astype("i4"),
                 np.frombuffer(b"x" + y.astype("f4").tobytes(), "f4", offset=1)]:
        np.testing.assert_array_equal(tonefall.cqt(same, RATE, **SMALL), expected)


def test_a_batch_is_its_signals_one_by_one(tonefall):
    y = np.asfortranarray(noise(2, 3, 3000))
    found = tonefall.cqt(y, RATE, **SMALL)
    assert found.shape == (2, 3, 48, 12)
    np.testing.assert_array_equal(found[1, 2], tonefall.cqt(y[1, 2], RATE, **SMALL))
    assert tonefall.cqt(y[:0], RATE, **SMALL).shape == (0, 3, 48, 12)
    assert tonefall.cqt([], RATE, **SMALL).shape == (48, 1)
    voices = np.stack([sine(440, 0.5), sine(330, 0.5)])
    assert list(tonefall.pitch(voices, RATE).note[:, 40]) == ["A4", "E4"]
    assert [list(table.midi) for table in tonefall.measure(voices, RATE)] == [[69], [64]]


def test_neither_the_audio_nor_the_result_is_copied(tonefall):
    y = noise(1 << 20)
    tracemalloc.start()
    found = tonefall.cqt(y, RATE, **SMALL)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 1.2 * found.nbytes < y.nbytes


def test_a_transform_in_many_calls_is_the_same(tonefall, monkeypatch):
    expected = tonefall.cqt(noise(9000), RATE, output="complex", **SMALL)
    monkeypatch.setattr(tonefall._transform, "_MOST_VALUES", 300)
    np.testing.assert_array_equal(tonefall.cqt(noise(9000), RATE, output="complex", **SMALL),
                                  expected)


def test_the_inverse_gives_the_sound_back_or_names_a_hop(tonefall):
    y = np.stack([sine(440, 0.5), sine(1000, 0.5)]) * np.hanning(RATE // 2)
    with pytest.raises(ValueError, match="hop is too long") as refusal:
        tonefall.icqt(tonefall.cqt(y, RATE, output="complex"), RATE)
    hop = int(re.search(r"\d+$", str(refusal.value))[0])
    transform = tonefall.cqt(y, RATE, hop=hop, output="complex")
    assert abs(tonefall.icqt(transform, RATE, hop=hop, length=y.shape[1]) - y).max() < 1e-3
    with pytest.raises(TypeError, match="complex"):
        tonefall.icqt(abs(transform), RATE, hop=hop)
    with pytest.raises(ValueError, match="shaped"):
        tonefall.icqt(np.ones((900, 48), "c8"), RATE)
    with pytest.warns(UserWarning, match="is this the hop"):
        tonefall.icqt(transform[0, :48], RATE, length=y.shape[1])


@pytest.mark.parametrize("command", ["pitch", "notes", "chords", "beats", "measure"])
def test_tables_are_the_programs_csv(tonefall, command):
    rows = list(csv.DictReader(run(command, write_wav("a.wav", tune())).stdout.splitlines()))
    table = getattr(tonefall, command)(tune(), RATE)
    assert isinstance(table, np.recarray) and table.dtype.names == tuple(rows[0])
    for name in rows[0]:
        column = [row[name] for row in rows]
        if table[name].dtype.kind == "U":
            assert list(table[name]) == column
        else:
            decimals = max(len(text.partition(".")[2]) for text in column)
            np.testing.assert_allclose(table[name], [float(text or "nan") for text in column],
                                       rtol=0, atol=0.6 * 10.0 ** -decimals)
    assert len(getattr(tonefall, command)([], RATE)) <= 1


@pytest.mark.parametrize("arguments, kind, words", [
    ({"sr": 50}, ValueError, "the sample rate must be from 100"),
    ({"sr": float("nan")}, ValueError, "sample rate"),
    ({"bins": 9000}, ValueError, "above what 44100 Hz audio holds; the highest that fits is 462"),
    ({"bins": 9, "fmax": 900}, ValueError, "not both"),
    ({"y": "song.flac"}, TypeError, "read it first"),
    ({"bins": 0}, ValueError, "bins"),
    ({"hop": -1}, ValueError, "hop"),
    ({"hop": 2.5}, ValueError, "whole number"),
    ({"fmin": 0}, ValueError, "fmin"),
    ({"gamma": -1}, ValueError, "gamma"),
    ({"output": "power"}, ValueError, "sharpened"),
    ({"device": "abacus"}, RuntimeError, "no OpenCL device matches 'abacus'"),
    ({"y": [1j]}, TypeError, "complex"),
    ({"y": 1.0}, ValueError, "shaped"),
    ({"y": np.zeros((44100, 2))}, ValueError, "y.T"),
])
def test_errors_are_exceptions_that_name_the_cause(tonefall, arguments, kind, words):
    with pytest.raises(kind, match=words):
        tonefall.cqt(**{"y": noise(100), "sr": RATE} | arguments)


def test_threads_get_the_same_results_and_engines_are_reused(tonefall):
    signals = noise(16, 20000)
    with ThreadPoolExecutor(4) as pool:
        found = list(pool.map(lambda y: tonefall.cqt(y, RATE, **SMALL), signals))
    engines = set(tonefall._engines._state.idle)
    np.testing.assert_array_equal(found, tonefall.cqt(signals, RATE, **SMALL))
    assert engines == set(tonefall._engines._state.idle)


def work_in_a_child(device):
    return __import__("tonefall").cqt(noise(9000), RATE, device=device, **SMALL)


def test_forked_workers_work_after_the_parent_used_opencl(tonefall):
    tonefall.cqt(noise(9000), RATE, device="opencl", **SMALL)
    with multiprocessing.get_context("fork").Pool(2) as pool:
        for found in pool.map_async(work_in_a_child, [None, "cpu"]).get(60):
            np.testing.assert_array_equal(found, work_in_a_child("cpu"))
        with pytest.raises(RuntimeError, match="forked"):
            pool.apply_async(work_in_a_child, ["opencl"]).get(60)


@pytest.mark.parametrize("call", [
    "cqt(y, 100, fmin=20, bins=200, bins_per_octave=1200, hop=101)",
    "pitch(y, 100)",
    "chords(y, 100)",
    "icqt(np.ones((1200, 10), 'c8'), 44100, fmin=880, bins_per_octave=1200, length=len(y))",
])
def test_ctrl_c_stops_a_long_call_during_which_python_runs(call):
    script = f"""
import numpy as np, signal, threading, time, tonefall
signal.signal(signal.SIGINT, signal.default_int_handler)
y = np.resize(np.random.default_rng(1).random(10007, 'f4'), 20_000_000)
def report():
    while time.process_time() < began + 0.3:
        time.sleep(0.01)
    print('working', flush=True)
began = time.process_time()
threading.Thread(target=report).start()
try:
    tonefall.{call}
except KeyboardInterrupt:
    print('stopped', tonefall.cqt(y[:256], 44100, bins=3).shape)
"""
    with subprocess.Popen([sys.executable, "-c", script], env=ENVIRONMENT, text=True,
                          stdout=subprocess.PIPE) as child:
        try:
            assert child.stdout.readline() == "working\n"
            child.send_signal(signal.SIGINT)
            assert child.communicate(timeout=60)[0] == "stopped (3, 2)\n" and child.returncode == 0
        finally:
            child.kill()


def test_it_runs_where_the_opencl_loader_cannot_be_opened():
    Path("libOpenCL.so.1").touch()
    said = python("import tonefall\n"
                  "print(tonefall.cqt([0.0], 8000, bins=3).shape)\n"
                  "try: tonefall.cqt([0.0], 8000, device='opencl')\n"
                  "except RuntimeError as error: print(error)", LD_LIBRARY_PATH=os.getcwd())
    assert said.startswith("(3, 1)\nthere is no OpenCL device")


def test_an_installation_holds_the_package():
    output_of("cmake", "--install", BUILD, "--prefix", "prefix")
    folder = Path("prefix").rename("moved").resolve() / "lib/python3/dist-packages"
    assert python("import tonefall; print(tonefall.__file__)",
                  PYTHONPATH=folder).startswith(str(folder))


def test_the_examples_in_the_manual_do_what_it_says():
    import soundfile

    Path("corpus").mkdir()
    for path in "solo.flac", "corpus/a.flac":
        mono = (sine(110, 1) + sine(440, 1)) * np.hanning(RATE) / 2
        soundfile.write(path, np.stack([mono, mono], 1), RATE)
    page = (ROOT / "docs" / "python.md").read_text()
    python("\n".join(re.findall(r"```python\n(.*?)```", page, re.DOTALL)), MPLCONFIGDIR=".")
    assert np.load("corpus/a.npy").shape == (252, 101)
    assert Path("solo.png").stat().st_size > 10000
    heard = soundfile.read("no-bass.wav")[0].T
    assert abs(heard - sine(440, 1) * np.hanning(RATE) / 2).max() < 1e-3


@pytest.mark.parametrize("argument", [
    {"window": "hamming"}, {"window": ("kaiser", 4)}, {"norm": 2}, {"norm": None}, {"tuning": None},
    {"sparsity": 0.5}, {"res_type": "linear"}, {"pad_mode": "wrap"}, {"intervals": "ji5"},
    {"intervals": [1, 1.5]}, {"dtype": np.float32}, {"n_bins": 120}, {"hop_length": 0},
], ids=str)
def test_what_librosa_has_and_we_lack_is_refused(tonefall, argument):
    with pytest.raises(tonefall.librosa.ParameterError):
        tonefall.librosa.vqt(noise(2000), **argument)


@pytest.mark.parametrize("hz", [440, 10400])
def test_librosas_scaling_and_phase_hold_up_to_half_the_rate(tonefall, hz):
    time = np.arange(8192) / 22050
    found = tonefall.librosa.cqt(np.cos(2 * np.pi * hz * time + 1), fmin=hz, n_bins=1)[0, 8]
    length = 22050 / hz * (2 ** (1 / 6) + 1) / (2 ** (1 / 6) - 1)
    expected = np.sqrt(length) / 2 * np.exp(1j * (2 * np.pi * hz * time[8 * 512] + 1))
    assert found == pytest.approx(expected, rel=1e-3)


@pytest.mark.parametrize("settings, bins", [
    ({"gamma": 0}, 101), ({"sr": 44100, "filter_scale": 0.5}, 112),
    ({"bins_per_octave": 36, "fmin": 110}, 239),
], ids=str)
def test_with_no_count_there_are_as_many_bins_as_librosa_gives(tonefall, settings, bins):
    assert tonefall.librosa.vqt(noise(2000), n_bins=None, **settings).shape == (bins, 4)
