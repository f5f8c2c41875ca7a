"""Each job of the window, by mouse, under a window manager. Only names and text are typed."""
import json
import os
import subprocess
from pathlib import Path

import numpy as np
import pytest

from desk import wait_for
from mouse import Mouse, window_manager
from program import read_audio, sine, write_wav
from views import marks_of, picture, stored, tracks_of

MENU_ROW = {"bottom": 34}
TOOLBAR = {"top": 34, "bottom": 80}
PANEL = {"left": 700, "top": 80}
WORK = "work.tonefall"


@pytest.fixture
def desktop(screen, monkeypatch, tmp_path):
    """Opens windows under openbox, and gives a mouse for each."""
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "data"))
    monkeypatch.setenv("GSETTINGS_BACKEND", "memory")
    monkeypatch.delenv("XDG_CURRENT_DESKTOP", raising=False)
    write_wav("song.wav", sine(440, 8))

    def start(*arguments, size=("--size", "1024x600")):
        return Mouse(screen.open("--backend", "cpu", *size, *arguments))

    with window_manager(tmp_path):
        yield start


def state_file():
    return Path(os.environ["XDG_STATE_HOME"], "tonefall/state.json")


def setting(name, path=WORK):
    return stored(path).get("settings", {}).get(name)


def wait_for_marks(condition, what):
    wait_for(lambda: (marks := marks_of(WORK)) and condition(marks), what)
    return marks_of(WORK)


def select(mouse):
    mouse.click("Select", **TOOLBAR)
    mouse.window.drag((150, 200), (250, 200))


def test_the_first_start_and_what_the_next_one_remembers(desktop, sound):
    sound.add_sink("Studio", 48000, 2)
    mouse = desktop(size=())
    mouse.window.resize(1024, 600)
    mouse.click("Tune", top=300)
    mouse.wait_until_gone("Play the demo")
    mouse.click("Click here to choose another", points=11, top=570, least=0.7)
    x, y = mouse.find("Input", **PANEL)
    mouse.window.click(x + 200, y)
    mouse.click("Monitor of Studio", top=y + 14)
    wait_for(lambda: "Studio" in mouse.window.title(), "the other input")
    mouse.click("Explore", **MENU_ROW)

    mouse.click("Open", **TOOLBAR)
    mouse.choose_file("Open", os.path.abspath("song.wav"))
    mouse.click("Discard, and stop asking")
    mouse.click("Pause", **TOOLBAR)
    assert mouse.window.title() == "song.wav - Tonefall"
    x, y = mouse.find("A4", **PANEL)
    mouse.window.drag((x + 150, y), (x + 60, y))
    mouse.click("410", left=900, top=y - 14, bottom=y + 14)
    mouse.window.xdotool("type", "415")
    mouse.window.key("Return")
    mouse.click("C D E", left=780, top=y)
    mouse.click("Do re mi", left=780, top=80)
    select(mouse)
    mouse.menu("File", "Save project")
    mouse.choose_file("Save project", os.path.abspath(WORK))
    wait_for(lambda: "selection" in str(stored(WORK).get("view")), "the project")
    assert (str(setting("a4")), setting("note-names")) == ("415", "solfege")
    mouse.menu("File", "Quit")
    mouse.window.finish()
    assert not list(Path(os.environ["XDG_CONFIG_HOME"]).glob("tonefall/*"))

    mouse = desktop("--a4", "442", size=())
    assert mouse.window.pixels().shape[:2] == (600, 1024)
    mouse.find("Do re mi", **PANEL)
    mouse.find("442", **PANEL)
    mouse.menu("File", "Recent", "song.wav")
    mouse.find("Open it", bold=True, top=80)
    x, y = mouse.find("Loop", **TOOLBAR)
    wait_for(lambda: np.ptp(mouse.window.pixels()[y - 10, x].astype(int)) > 20, "Loop to be lit")
    mouse.click("Open it", bold=True, top=80)
    wait_for(lambda: mouse.window.title() == "work - Tonefall", "the project to open")


def test_what_is_remembered_yields_to_the_config_and_to_what_is_there(desktop, sound):
    state_file().parent.mkdir()
    state_file().write_text(json.dumps({
        "settings": {"input": "unplugged", "a4": "415", "floor": "?", "note-names": "solfege"},
        "window": {"panel": True}}))
    Path("config").write_text("a4 = 442\n")
    mouse = desktop("--config", "config")
    wait_for(lambda: mouse.window.title() == "Monitor of mic - Tonefall", "the system's input")
    mouse.find("442", **PANEL)
    mouse.find("Do re mi", **PANEL)
    mouse.window.quit()
    assert json.loads(state_file().read_text())["settings"]["input"] == "unplugged"


def test_a_script_remembers_and_recalls_nothing(desktop):
    state_file().parent.mkdir()
    kept = json.dumps({"settings": {"theme": "light"}})
    state_file().write_text(kept)
    mouse = desktop("song.wav", "--screenshot", "end.png")
    mouse.click("Settings", **MENU_ROW)
    mouse.click("Flats", **PANEL)
    mouse.window.quit()
    assert picture("end.png")[2, 2].max() < 40
    assert state_file().read_text() == kept


def test_marks(desktop):
    mouse = desktop("song.wav", "--project", WORK)
    window = mouse.window
    mouse.click("Pause", **TOOLBAR)
    mouse.menu("Marks", "List the marks")
    select(mouse)
    x, y = mouse.find("Import…", **PANEL)
    mouse.click("Add", left=700, top=y - 14, bottom=y + 14)
    x, y = mouse.find("Delete", **PANEL)
    window.click(x, y - 34)
    window.key("BackSpace")
    window.xdotool("type", "quiet end")  # As shortcuts, these would quit.
    mouse.click("Loop", left=700, top=400)
    (first,) = wait_for_marks(lambda marks: marks[0][4] == "quiet end", "the text")
    mouse.click("Pause", **TOOLBAR)

    window.drag((250, 200), (350, 200))
    (wider,) = wait_for_marks(lambda marks: marks != [first], "the mark to grow")
    start, length = float(first[0]), float(first[1]) - float(first[0])
    assert [float(time) for time in wider[:2]] == pytest.approx([start, start + 2 * length], 0.01)
    x, y = mouse.find("quiet end", points=11, right=690)
    window.drag((x, y), (x + 100, y))
    (moved,) = wait_for_marks(lambda marks: marks != [wider], "the mark to move")
    assert float(moved[0]) == pytest.approx(start + length, 0.01)

    subprocess.run(["xclip", "-selection", "clipboard"], input="שיר 歌".encode(), check=True,
                   stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    window.point(x + 100, y)
    window.xdotool("click", "--repeat", 2, "--delay", 40, 1)
    window.key("ctrl+v", "Return")
    wait_for_marks(lambda marks: marks[0][4] == "שיר 歌", "the pasted text")
    mouse.menu("Marks", "Export marks…")
    mouse.choose_file("Export marks", os.path.abspath("kept.csv"))
    mouse.click("Delete", **PANEL)
    wait_for(lambda: not marks_of(WORK), "the mark to go")
    mouse.menu("Edit", "Undo")
    wait_for_marks(len, "the deleting to be undone")
    mouse.menu("Edit", "Redo")
    wait_for(lambda: not marks_of(WORK), "the mark to go again")
    mouse.click("Import…", **PANEL)
    mouse.choose_file("Import marks", os.path.abspath("kept.csv"))
    assert wait_for_marks(len, "the mark to return") == [(*moved[:4], "שיר 歌")]


def test_tracks_and_a_missing_file(desktop):
    write_wav("other.wav", sine(660, 1))
    mouse = desktop("song.wav", "--project", WORK)
    window = mouse.window
    mouse.click("Pause", **TOOLBAR)
    mouse.menu("Tracks", "List the tracks")
    mouse.click("Add a track…", **PANEL)
    mouse.choose_file("Add a track", os.path.abspath("other.wav"))
    y = mouse.find("other.wav", bold=True, **PANEL)[1] + 9
    mouse.click("Drag", **PANEL)
    window.drag((120, 300), (220, 300))
    window.click(938, y)
    window.click(970, y)
    wait_for(lambda: any(track.get("hidden") and not track.get("muted")
                         for track in tracks_of(WORK, "file")), "the track to be heard unseen")
    dragged = tracks_of(WORK, "file")[1]["offset"]
    assert 1 < dragged < 3
    mouse.click("Later", **PANEL)
    wait_for(lambda: tracks_of(WORK, "file")[1]["offset"] == pytest.approx(dragged + 0.05),
             "the nudge")
    window.quit()

    os.rename("song.wav", "moved.wav")
    os.remove("other.wav")
    mouse = desktop(WORK)
    mouse.click("Find the file…", bold=True, right=700)
    mouse.choose_file("Find the file", os.path.abspath("moved.wav"))
    wait_for(lambda: tracks_of(WORK, "file")[0]["audio"]["path"] == "moved.wav", "the new path")


def test_exports_and_singing_along(desktop, sound):
    sound.loop(sine(330, 1, rate=48000))
    write_wav("long.wav", sine(440, 240, rate=8000), 8000)
    mouse = desktop("long.wav")
    loop = mouse.find("Loop", **TOOLBAR)
    mouse.click("Pause", **TOOLBAR)
    mouse.find("Play", **TOOLBAR)
    assert mouse.find("Loop", **TOOLBAR) == loop
    mouse.menu("File", "Export", "Video…")
    mouse.choose_file("Export a video", os.path.abspath("long.mp4"))
    mouse.click("Cancel")
    mouse.wait_until_gone("Cancel")
    assert not list(Path().glob("*.mp4*"))

    select(mouse)
    mouse.menu("File", "Export", "Picture…")
    mouse.choose_file("Export a picture", os.path.abspath("part"))
    mouse.window.wait_for_message("part.png")
    assert picture("part.png").std() > 5
    mouse.menu("File", "Export", "Numbers…")
    mouse.choose_file("Export numbers", os.path.abspath("part.npy"))
    mouse.window.wait_for_message("part.npy")
    assert 1 < np.load("part.npy").shape[1] * 256 / 8000 < 2

    mouse.menu("File", "Export", "Of the whole")
    mouse.click("Sound as heard…", right=600)
    mouse.choose_file("Export sound", os.path.abspath("whole.flac"))
    mouse.window.wait_for_message("whole.flac")
    assert len(read_audio("whole.flac")) == 240 * 8000

    mouse.click("Sing along", **TOOLBAR)
    mouse.find("Pause", **TOOLBAR)
    sound.tape().next(1)
    mouse.menu("File", "Quit")
    mouse.click("Discard")
    mouse.window.finish()


def test_reading_a_note_the_search_and_the_help(desktop):
    write_wav("flat.wav", sine(440 * 2 ** (-20 / 1200), 4))
    mouse = desktop("flat.wav")
    mouse.click("Pause", **TOOLBAR)
    row = wait_for(lambda: mouse.window.pixels()[100:480, 600].sum(1).argmax(), "the tone")
    mouse.window.point(200, 100 + row + 6)
    mouse.find("A4  −20¢", left=200, right=420, top=100, points=13, bold=True, least=0.95)

    mouse.click("Mark", **TOOLBAR)
    mouse.window.xdotool("type", "quite flat")
    mouse.window.key("Return")
    mouse.find("quite flat", points=11, top=80, bottom=130)

    mouse.click("Sing", **MENU_ROW)
    mouse.find("G4", points=11, right=60, top=80)  # Only a narrow range names such keys.

    mouse.menu("Help", "Find a command…")
    mouse.window.xdotool("type", "dark light")
    mouse.click("Dark or light")
    wait_for(lambda: mouse.window.pixels()[2, 2].min() > 250, "the light theme")
    mouse.menu("Help", "Keys and gestures")
    mouse.find("Open a sound or a project")
    mouse.click("Practice", top=100)
    mouse.find("Metronome", top=100)


def test_the_overview_fills_while_the_view_is_frozen(desktop):
    mouse = desktop("--demo", size=("--size", "800x520"))
    mouse.click("Freeze", **TOOLBAR)
    mouse.find("Resume", **TOOLBAR)

    def filled():
        lit = mouse.window.pixels()[452:478, 70:600, 0].max(0) > 60
        return np.flatnonzero(lit).max(initial=0)

    before = filled()
    wait_for(lambda: filled() > before + 20, "the overview to fill")


def test_a_narrow_window_keeps_every_menu_and_the_workspaces(desktop):
    mouse = desktop("song.wav", "--project", WORK, size=("--size", "560x400"))
    mouse.click("Transcribe", **MENU_ROW)
    wait_for(lambda: setting("workspace") == "transcribe", "the workspace")
    mouse.click("More", **MENU_ROW)
    mouse.click("Marks", top=30)
    mouse.click("Add a mark", top=30)
    wait_for_marks(len, "the mark")
