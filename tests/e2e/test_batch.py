"""Many files into a folder."""
import json
import os
import pty
import select
import subprocess
from pathlib import Path

import numpy as np
import pytest

from program import ROOT, TONEFALL, refusal, run, sine, write_wav

GRID = ["--fmin", "220", "--bins", "24", "--bins-per-octave", "12"]


def make(*names):
    """Input n holds the note of bin n, each at another rate than the one before."""
    for n, name in enumerate(names):
        Path(name).parent.mkdir(exist_ok=True)
        rate = 8000 + n % 2 * 3025
        write_wav(name, sine(220 * 2 ** (n / 12), 0.5, rate), rate)
    return list(names)


def notes(folder):
    """Which input each output came from."""
    return {path.name: np.load(path).sum(axis=1).argmax() for path in Path(folder).iterdir()}


def test_each_input_gets_an_output_in_a_new_folder():
    inputs = make("a.wav", "b c.wav", "x/d.e.wav")
    [warning] = run("export", *inputs, *GRID, "-o", "new/folder/").stderr.splitlines()
    assert "different sample rates" in warning
    assert notes("new/folder") == {"a.npy": 0, "b c.npy": 1, "d.e.npy": 2}
    run("export", *inputs, *GRID, "-o", "text/", "--format", "csv")
    assert sorted(os.listdir("text")) == ["a.csv", "b c.csv", "d.e.csv"]


def test_a_bad_file_is_reported_and_the_rest_go_on():
    make("a.wav", "b.wav")
    Path("bad\033.wav").write_text("no sound")
    lines = run("export", "a.wav", "bad\033.wav", "gone.wav", "b.wav", *GRID, "-o", "out/",
                "--rate", 8000, status=1).stderr.splitlines()
    assert [line.split(": ")[1] for line in lines] == ["bad\\x1b.wav", "gone.wav"]
    assert notes("out") == {"a.npy": 0, "b.npy": 1}


def test_clashing_names_are_settled_alike_on_every_run():
    inputs = make("a.wav", "a.flac", "x/b.wav", "y/b.wav")
    expected = {"a.wav.npy": 0, "a.flac.npy": 1, "x_b.wav.npy": 2, "y_b.wav.npy": 3}
    run("export", *inputs, *GRID, "-o", "out/")
    assert notes("out") == expected
    os.remove("out/x_b.wav.npy")
    run("export", *reversed(inputs), *GRID, "-o", "out/", "--skip-existing")
    assert notes("out") == expected


def test_skip_existing_leaves_finished_work_alone():
    inputs = make("a.wav", "b.wav")
    Path("a.npy").write_text("done before")
    said = run("export", *inputs, *GRID, "-o", ".", "--skip-existing").stderr
    assert said == "tonefall: skipped 1 of 2, as the output exists\n"
    os.remove("a.wav")
    assert "a.wav: No such file" in refusal("export", "a.wav", "-o", ".", "--skip-existing")
    assert Path("a.npy").read_text() == "done before" and Path("b.npy").exists()


def test_no_output_replaces_another_input():
    inputs = make("a.wav", "b.wav")
    os.symlink("b.wav", "a.npy")
    sound = Path("b.wav").read_bytes()
    assert "b.wav" in refusal("export", *inputs, *GRID, "-o", ".")
    assert Path("b.wav").read_bytes() == sound


def test_a_fault_that_all_would_meet_is_said_once():
    inputs = make("a.wav", "b.wav", "c.wav")
    assert "a.wav/" in refusal("export", *inputs, "-o", "a.wav/")
    assert "nonesuch" in refusal("export", *inputs, "-o", "out/", "--device", "nonesuch")


def test_devices_share_a_batch():
    inputs = make(*(f"{n}.wav" for n in range(6)))
    run("export", *inputs, *GRID, "-o", "out/", "--device", "0,0", "--stats", "s.json")
    assert notes("out") == {f"{n}.npy": n for n in range(6)}
    stats = json.loads(Path("s.json").read_text())
    assert stats["backend"] == "opencl" and stats["samples"] == 3 * (4000 + 5512)


@pytest.mark.parametrize("spreader", [["xargs", "-0", "-P3", "-n2"],
                                      ["parallel", "--will-cite", "-0", "-j3", "-X"]])
def test_processes_share_a_folder(spreader, tmp_path):
    inputs = make(*(f"{n} a.wav" for n in range(6)))
    subprocess.run([*spreader, TONEFALL, "export", *GRID, "--skip-existing", "-o", "out/"],
                   input="\0".join(inputs * 2), text=True, check=True, timeout=120,
                   env={**os.environ, "HOME": str(tmp_path)})
    assert notes("out") == {f"{n} a.npy": n for n in range(6)}


@pytest.mark.parametrize("spreader", ["parallel", "xargs"])
def test_the_manuals_recipes_keep_files_of_one_name_apart(spreader, tmp_path):
    os.mkdir("corpus")
    make("corpus/al 1/01.flac", "corpus/al 2/01.flac")
    manual = (ROOT / "docs" / "files.md").read_text().splitlines()
    recipe = next(line for line in manual if f"-print0 | {spreader}" in line)
    subprocess.run(recipe, shell=True, check=True, timeout=120, env={
        **os.environ, "HOME": str(tmp_path), "PATH": f"{TONEFALL.parent}:{os.environ['PATH']}"})
    assert len(list(Path("features").rglob("01.npy"))) == 2


@pytest.mark.parametrize("command, kind, status", [
    ("render", "png", 1), ("render", "mp4", 1), ("export", "npy", 1), ("pitch", "mid", 1),
    ("pitch", "csv", 0)])
def test_only_text_goes_to_a_terminal(command, kind, status):
    screen, terminal = pty.openpty()
    result = subprocess.run([TONEFALL, command, write_wav("a.wav", sine(220, 0.05)), "-o", "-",
                             "--format", kind], stdout=terminal, stderr=subprocess.PIPE, timeout=60)
    assert result.returncode == status and (b"terminal" in result.stderr) == bool(status)
    assert bool(select.select([screen], [], [], 0 if status else 10)[0]) != bool(status)


def test_a_terminal_shows_progress():
    sound = write_wav("a.wav", sine(220, 1)).read_bytes()
    screen, terminal = pty.openpty()
    shown = b""
    with subprocess.Popen([TONEFALL, "export", "a.wav", "-", *GRID, "-o", "out/"], bufsize=0,
                          stdin=subprocess.PIPE, stderr=terminal,
                          env={**os.environ, "TERM": "xterm"}) as process:
        for _ in range(600):  # The second input lasts until the bar has appeared.
            process.stdin.write(sound)
            if select.select([screen], [], [], 0.1)[0]:
                shown += os.read(screen, 1000)
            if b"50% standard input" in shown:
                break
    assert b"50% standard input" in shown and process.returncode == 0
