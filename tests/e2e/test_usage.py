"""The command line and the config, from outside. The unit tests go through their rules."""
import os
import re
import subprocess
from pathlib import Path

import numpy as np
import pytest

from program import BUILD, ROOT, TONEFALL, output_of, refusal, run, sine, write_wav

COMMANDS = ["view", "render", "export", "pitch", "notes", "chords", "beats", "measure", "audio",
            "marks", "devices", "selftest", "bench"]


def flags_in(help_text):
    return set(re.findall(r"^  (?:-\w, )?(--[\w-]+)", help_text, re.MULTILINE))


def write_user_config(text):
    path = Path(os.environ["XDG_CONFIG_HOME"], "tonefall", "config.ini")
    path.parent.mkdir(exist_ok=True)
    path.write_bytes(text.encode())
    return path


def export(*options):
    """The shape of a short tone's export, and what was said meanwhile."""
    result = run("export", write_wav("a.wav", sine(440, 0.1)), "-o", "a.npy", *options)
    return np.load("a.npy").shape, result.stderr


def test_version():
    assert re.fullmatch(r"tonefall \d+\.\d+\.\d+\n", run("--version").stdout)


def test_help_lists_each_commands_own_options():
    overview = run("--help").stdout
    helps = {command: run(command, "-h").stdout for command in COMMANDS}
    assert set().union(*map(flags_in, helps.values())) == flags_in(overview)
    assert "--colormap" in flags_in(helps["render"]) - flags_in(helps["export"])
    assert "csv or mid" in helps["pitch"] and "png" not in helps["pitch"]
    assert all(f"\n  {command} " in overview for command in COMMANDS)
    assert max(len(line) for text in [overview, *helps.values()] for line in text.split("\n")) <= 80


def test_the_manual_is_up_to_date():
    for manual in ROOT / "docs" / "keys.md", ROOT / "docs" / "command-line.md":
        output_of(BUILD / "app" / "tonefall-reference", manual, "fresh.md")
        assert Path("fresh.md").read_text() == manual.read_text(), "build the target update-manual"
    assert all(flag in manual.read_text() for flag in flags_in(run("--help").stdout))


@pytest.mark.parametrize("arguments, cause", [
    (["--colourmap", "gray"], "did you mean --colormap?"),
    (["export", "a.wav", "-o", "a.npy", "--hop", "nan"], "--hop must be"),
    (["render", "a.wav", "-o", "a.png", "--size", "70000x10"], "65535"),
    (["--\x1b[2J\n"], r"--\x1b[2J\x0a"),
])
def test_wrong_usage_is_one_line_and_status_2(arguments, cause):
    assert cause in refusal(*arguments, status=2)
    assert not os.listdir()


def test_output_that_cannot_be_written_is_a_failure():
    with open("/dev/full", "w") as full:
        result = subprocess.run([TONEFALL, "--help"], stdout=full, stderr=subprocess.PIPE)
    assert result.returncode == 1 and b"No space left" in result.stderr


def test_messages_stay_out_of_files_when_standard_error_is_closed():
    write_wav("a.wav", [0.5, np.nan] * 500)
    output_of("sh", "-c", '"$0" export a.wav -v --bins 3 -o a.npy 2>&-', TONEFALL)
    assert np.load("a.npy").shape == (3, 4)


def test_the_users_config_applies_and_says_so_and_flags_win():
    path = write_user_config("\ufeffBins = 24\r\n  colormap=Gray\r\nchroma = yes\r\n")
    assert export() == ((24, 18), f"tonefall: using bins from {path}\n")
    assert export("--fmin", "A3", "--fmax", "A4") == ((49, 18), "")


def test_the_config_is_found_under_home(monkeypatch):
    monkeypatch.setenv("HOME", os.getcwd())
    monkeypatch.setenv("XDG_CONFIG_HOME", os.path.abspath(".config"))
    os.mkdir(".config")
    write_user_config("bins = 5")
    monkeypatch.delenv("XDG_CONFIG_HOME")
    assert export()[0] == (5, 18)


def test_a_named_config_replaces_the_users():
    write_user_config("hop = 1")
    Path("my.ini").write_text("bins = 7")
    assert export("--config", "my.ini") == ((7, 18), "")
    assert "absent.ini: No such file" in refusal("devices", "--config", "absent.ini")


def test_a_broken_config_names_its_line_and_leaves_the_help_working():
    path = write_user_config("# mine\n\nbins-per-octave = many\n")
    assert f"{path}, line 3: bins-per-octave" in refusal("devices", status=2)
    assert "--config" in run("--help").stdout
