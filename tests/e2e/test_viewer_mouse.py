"""Each job of the window, by mouse, under a window manager. Only names and text are typed."""
import csv
import io
import json
import os
import subprocess
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from desk import TIED, end, wait_for
from mouse import Mouse
from program import run, sine, write_wav

PANEL = {"left": 700, "top": 80}


@pytest.fixture
def desktop(screen, monkeypatch, tmp_path):
    """Opens windows under openbox, and gives a mouse for each."""
    for name in "XDG_STATE_HOME", "XDG_DATA_HOME":
        monkeypatch.setenv(name, str(tmp_path / name))
    monkeypatch.setenv("GSETTINGS_BACKEND", "memory")
    monkeypatch.delenv("XDG_CURRENT_DESKTOP", raising=False)
    manager = subprocess.Popen([*TIED, "openbox"], stderr=subprocess.DEVNULL)
    wait_for(lambda: subprocess.run(["xdotool", "get_num_desktops"],
                                    capture_output=True).returncode == 0, "openbox")
    write_wav("song.wav", sine(440, 1))
    yield lambda *arguments: Mouse(screen.open("--backend", "cpu", "--size", "1024x600",
                                               *arguments))
    end(manager)


def project_settings():
    path = Path("work.tonefall")
    return json.loads(path.read_text())["settings"] if path.exists() else {}


def marks():
    table = run("marks", "work.tonefall").stdout if Path("work.tonefall").exists() else ""
    return [row["text"] for row in csv.DictReader(io.StringIO(table))]


def test_the_first_start_opens_a_file_which_is_then_recent(desktop):
    mouse = desktop()
    mouse.click("Open", top=34)
    mouse.choose_file("Open", os.path.abspath("song.wav"))
    wait_for(lambda: mouse.window.title() == "song.wav - Tonefall", "the file")
    mouse.menu("File", "Quit")
    mouse.window.finish()

    mouse = desktop()
    mouse.menu("File", "Recent", "song.wav")
    wait_for(lambda: mouse.window.title() == "song.wav - Tonefall", "the file again")


def test_the_first_start_offers_workspaces_and_the_choice_is_remembered(desktop, sound):
    mouse = desktop()
    mouse.click("Tune", top=300)
    mouse.wait_until_gone("Play the demo")
    state = Path(os.environ["XDG_STATE_HOME"], "tonefall/state.json")
    wait_for(lambda: state.exists() and '"tune"' in state.read_text(), "the workspace to be kept")


def test_the_panel_chooses_an_input_by_name(desktop, sound):
    sound.add_sink("Studio", 48000, 2)
    mouse = desktop()
    mouse.click("Settings")
    x, y = mouse.find("Input", **PANEL)
    mouse.window.click(x + 200, y)
    mouse.click("Monitor of Studio", top=y + 14)
    wait_for(lambda: "Studio" in mouse.window.title(), "the other input")


def test_the_panel_sets_the_tuning_and_the_key(desktop):
    mouse = desktop("song.wav", "--project", "work.tonefall")
    mouse.click("Settings")
    x, y = mouse.find("A4", **PANEL)
    mouse.window.drag((x + 150, y), (x + 60, y))
    wait_for(lambda: str(project_settings().get("a4")) == "410", "the slider's end")
    mouse.click("None", left=780, top=y)
    mouse.click("G", left=810, top=80)
    wait_for(lambda: project_settings().get("key") == "G major", "the key")


def test_a_mark_is_named_in_the_panel_and_in_place(desktop):
    mouse = desktop("song.wav", "--project", "work.tonefall")
    mouse.menu("Marks", "List the marks")
    mouse.click("Add", **PANEL)
    x, y = mouse.find("Delete", **PANEL)
    mouse.window.click(x, y - 34)
    mouse.window.key("BackSpace")
    mouse.window.xdotool("type", "quiet end")  # As shortcuts, these would quit.
    mouse.click("Loop", left=700, top=400)
    wait_for(lambda: marks() == ["quiet end"], "the text")

    subprocess.run(["xclip", "-selection", "clipboard"], input="שיר 歌".encode(), check=True,
                   stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    mouse.window.point(*mouse.find("quiet end", points=11, right=690))
    mouse.window.xdotool("click", "--repeat", 2, "--delay", 40, 1)
    mouse.window.key("ctrl+v", "Return")
    wait_for(lambda: marks() == ["שיר 歌"], "the pasted text")
    mouse.menu("Edit", "Undo")
    wait_for(lambda: marks() == ["quiet end"], "the old text")


def test_a_track_is_added_and_a_picture_exported(desktop):
    write_wav("other.wav", sine(660, 1))
    mouse = desktop("song.wav", "--project", "work.tonefall")
    mouse.menu("Tracks", "List the tracks")
    mouse.click("Add a track…", **PANEL)
    mouse.choose_file("Add a track", os.path.abspath("other.wav"))
    mouse.find("other.wav", bold=True, **PANEL)
    mouse.menu("File", "Export", "Picture…")
    mouse.choose_file("Export a picture", os.path.abspath("both"))
    wait_for(Path("both.png").exists, "the picture")
    assert np.asarray(Image.open("both.png")).std() > 5


def test_a_long_export_is_cancelled(desktop):
    write_wav("long.wav", sine(440, 120))
    mouse = desktop("long.wav")
    mouse.click("Pause")
    mouse.menu("File", "Export", "Video…")
    mouse.choose_file("Export a video", os.path.abspath("long.mp4"))
    mouse.click("Cancel")
    mouse.wait_until_gone("Cancel")
    assert not list(Path().glob("*.mp4*"))


def test_singing_along_starts_with_a_click_and_is_not_lost_without_a_word(desktop, sound):
    sound.loop(sine(330, 1, rate=48000))
    write_wav("song.wav", sine(440, 30))
    mouse = desktop("song.wav")
    mouse.menu("Tracks", "Sing along")
    mouse.menu("Tracks", "List the tracks")
    mouse.find("Singing", bold=True, **PANEL)
    mouse.find("Pause")
    sound.tape().next(1.5)
    mouse.menu("File", "Quit")
    mouse.click("Cancel")
    mouse.menu("File", "Quit")
    mouse.click("Discard")
    mouse.window.finish()


def test_the_search_runs_a_command_and_the_help_is_whole(desktop):
    mouse = desktop("song.wav")
    mouse.click("Search")
    mouse.window.xdotool("type", "dark light")
    mouse.click("Dark or light")
    wait_for(lambda: mouse.window.pixels()[2, 2].min() > 250, "the light theme")
    mouse.menu("Help", "Keys and gestures")
    mouse.find("Pause or play; freeze or go live")
    mouse.window.wheel(500, 300, -30)
    mouse.find("Find a command or setting")


def test_toolbar_buttons_stay_where_they_are(desktop):
    write_wav("song.wav", sine(440, 60))
    mouse = desktop("song.wav")
    loop = mouse.find("Loop")
    mouse.click("Pause", top=34)
    mouse.find("Play", top=34)
    mouse.click("100%")
    mouse.click("50%", top=80)
    mouse.wait_until_gone("25%")
    assert mouse.find("Loop") == loop
