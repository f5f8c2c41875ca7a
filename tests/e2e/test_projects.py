"""Project files: what they keep, how they open, and what the other commands make of them."""
import json
import os
import shutil
from pathlib import Path

import numpy as np
import pytest

from desk import RATE, end, wait_for
from listening import strongest_hz
from mouse import Mouse
from program import ROOT, read_audio, refusal, run, sine, write_wav
from views import (PLAIN, SMALL, WIDTH, level_db, marks_of, picture, stored, times, tracks_of,
                   wait_for_tone)
from xdnd import drop

CPU = [*PLAIN, "--backend", "cpu"]
MARKS = "start,end,low_hz,high_hz,text\n1,1,,,вдох\n2,3,220,440,'=1+1\n"


def write_project(path, *tracks, **changes):
    Path(path).write_text(json.dumps({"format": "tonefall-project", "version": 1, "settings": {},
                                      "tracks": tracks, **changes}))
    return path


def audio(path, **more):
    return {"role": "file", "audio": {"path": str(path)}, **more}


@pytest.fixture
def lesson(screen):
    """A project of a tone and two marks, in a folder of its own."""
    Path("week").mkdir()
    write_wav("week/song.wav", sine(440, 4, 8000), 8000)
    Path("marks.csv").write_text(MARKS)
    run("week/song.wav", "--marks", "marks.csv", "--project", "week/a.tonefall", *CPU,
        "--quit-after", 0.3)
    return Path("week/a.tonefall")


def test_edits_settings_and_the_view_outlast_a_kill(screen):
    write_wav("song.wav", sine(440, 40, 8000), 8000)
    window = screen.open("song.wav", "--project", "a.tonefall", *CPU)
    window.key("space", "Home", "u")
    window.drag((100, 50), (200, 50), holding="shift")
    window.key("u", "u", "ctrl+z", "x", "Right")
    wait_for(lambda: stored("a.tonefall").get("view", {}).get("start"), "the view to be saved")
    view = times(window)
    end(window.process)
    assert [row[:2] for row in marks_of("a.tonefall")] == [("0", "0"), ("2.5", "5")]

    window = screen.open("a.tonefall", "--bare", "--size", "400x240", "--backend", "cpu")
    wait_for_tone(window, 440, WIDTH - 20)
    assert times(window) == view and window.title() == "a - Tonefall"
    window.key("w")
    window.wait_for_message("saved")
    window.quit()
    assert window.questions == 0
    assert len(read_audio("a-tonefall.wav")) == 2.5 * 8000
    assert float(stored("a.tonefall")["settings"]["speed"]) == 0.75


def test_a_live_take_outlasts_a_kill(screen, sound):
    sound.loop(sine(440, 1, RATE))
    window = screen.open("--project", "a.tonefall", *CPU, "--span", 2)
    wait_for_tone(window, 440, column=0)
    heard_seconds = sum(times(window))
    end(window.process)
    take = tracks_of("a.tonefall", "live")[0]["audio"]["path"]
    assert Path(take).parent == Path("a.takes")
    assert len(read_audio(take)) / RATE > heard_seconds - 1
    assert strongest_hz(read_audio(take)) == pytest.approx(440, abs=2)
    assert ",A4," in run("pitch", "a.tonefall").stdout


def test_it_opens_after_its_folder_is_moved(lesson):
    Path("week").rename("é moved")
    assert marks_of("é moved/a.tonefall") == [("1", "1", "", "", "вдох"),
                                              ("2", "3", "220", "440", "'=1+1")]
    for command in "pitch", "notes", "chords", "beats", "measure":
        result = run(command, "é moved/a.tonefall")
        assert (result.stdout, result.stderr) == (run(command, "é moved/song.wav").stdout, "")


def test_render_draws_its_marks_with_its_settings(lesson):
    size = ["--bare", "--size", "400x240"]
    run("render", lesson, *size, "-o", "project.png")
    run("render", "week/song.wav", *PLAIN, "-o", "plain.png")
    assert level_db(picture("project.png"), 440, 20) == pytest.approx(-6, abs=1)
    changed = (picture("project.png") != picture("plain.png")).any(axis=2)
    assert changed[200, 98:103].any() and changed[150, 198:203].any()
    assert not changed[150:, 320:].any()
    run("render", lesson, *size, "--colormap", "magma", "-o", "flag.png")
    assert np.ptp(picture("flag.png")[120, 20].astype(int)) > 20


def test_missing_audio_is_named_and_a_dropped_file_takes_its_place(screen, lesson):
    Path("week/song.wav").rename("found.wav")
    assert "song.wav" in refusal("pitch", lesson)
    window = screen.open(lesson, *CPU)
    window.wait_for_message("song.wav")
    drop(window.id, Path("found.wav"))
    wait_for_tone(window, 440, WIDTH - 20)
    window.quit()
    assert tracks_of(lesson, "file")[0]["audio"]["path"] == "../found.wav"
    assert len(marks_of(lesson)) == 2


def test_changed_audio_is_named_and_a_mere_copy_is_not(lesson):
    os.utime("week/song.wav", (1, 1))
    assert run("pitch", lesson).stderr == ""
    write_wav("week/song.wav", sine(660, 4, 8000), 8000)
    for command in ["pitch", lesson], [lesson, *SMALL, "--quit-after", 0.5]:
        message = run(*command).stderr
        assert "song.wav" in message and "changed" in message


@pytest.mark.parametrize("damage, cause", [
    (lambda text: text.replace('"version": 1', '"version": 2'), "newer Tonefall"),
    (lambda text: text[:len(text) // 2], "damaged"),
    (lambda text: "", "damaged"),
    (lambda text: text.replace("[1, 2", "[3, 2"), "event 1")])
def test_a_newer_or_damaged_project_is_refused_and_left_alone(damage, cause):
    path = Path(write_project("a.tonefall", {"role": "marks", "events": [[1, 2, "a"]]}))
    path.write_text(text := damage(path.read_text()))
    for command in ["marks", path], [path], ["--project", path]:
        assert cause in refusal(*command)
    assert path.read_text() == text and os.listdir() == ["a.tonefall"]


def test_a_second_window_works_on_a_copy(screen, lesson):
    first = screen.open(lesson, *SMALL)
    assert "another window" in refusal("--project", lesson, *SMALL)
    second = screen.open(lesson, *SMALL)
    second.wait_for_message("this is a copy")
    second.key("u", "u")
    second.quit()
    assert second.questions == 1
    first.xdotool("windowfocus", first.id)
    first.key("u")
    first.quit()
    assert len(marks_of(lesson)) == 3


def test_no_file_that_a_project_names_is_written_or_deleted(screen):
    Path("inner").mkdir()
    precious = write_wav("precious.wav", sine(440, 1)).resolve()
    before = precious.read_bytes()
    write_project("inner/a.tonefall", audio("../precious.wav", role="live"),
                  audio(precious, role="singing"), audio("../absent.wav", role="singing"))
    window = screen.open("inner/a.tonefall", *SMALL)
    window.key(*["ctrl+t", "ctrl+Delete"] * 2, "u")
    window.quit()
    assert len(tracks_of("inner/a.tonefall")) < 4 and precious.read_bytes() == before
    assert sorted(map(str, Path().rglob("*"))) == ["inner", "inner/a.tonefall", "precious.wav"]


def test_tracks_lie_where_they_were_moved_to_and_can_be_hidden():
    for name, hz in ("a", 220), ("b", 440), ("c", 880):
        write_wav(f"{name}.wav", sine(hz, 4 if name == "a" else 1))
    write_project("a.tonefall", audio("a.wav"), audio("b.wav", offset=2),
                  audio("c.wav", hidden=True))
    run("render", "a.tonefall", *PLAIN, "-o", "a.png")
    bright = picture("a.png").max(axis=2, keepdims=True)
    assert level_db(bright, 220, 50) > -25 and level_db(bright, 440, 250) > -25
    assert level_db(bright, 440, 50) < -50 and level_db(bright, 880, 50) < -50


def test_a_project_of_format_1_opens_whole(screen):
    shutil.copytree(ROOT / "tests/projects/version-1", "old")
    before = stored("old/lesson.tonefall")
    assert marks_of("old/lesson.tonefall") == [("0.1", "0.1", "", "", "вдох"),
                                               ("0.2", "0.4", "220", "880", "second, softer")]
    assert ",A4," in run("pitch", "old/lesson.tonefall").stdout
    window = screen.open("old/lesson.tonefall", *SMALL)
    window.key("u", "ctrl+z", "ctrl+shift+s")
    assert window.quit() == ""
    after = stored("old/lesson.tonefall")
    assert before["settings"].items() <= after["settings"].items()
    for track in before["tracks"] + after["tracks"]:
        track["audio"] = track.get("audio", {}).get("path")
    assert after["tracks"] == before["tracks"]
    assert after["view"]["selection"] == before["view"]["selection"]


def test_marks_that_are_probably_the_wrong_ones_give_a_warning():
    path = write_project("a.tonefall", {"role": "marks", "events": [[1, 2, "a"], [3, 4, "b"]]})
    Path("edited.csv").write_text("start,end,low_hz,high_hz,text\n1,2,NA,NA,a\n3,4,NA,NA,c\n")
    merged = run("marks", path, "--marks", "edited.csv")
    assert merged.stdout.count("\n") == 4 and "keeps 1 that the file lacks" in merged.stderr
    write_wav("short.wav", sine(440, 0.5))
    assert "before the first mark" in run("render", "short.wav", "--marks", "edited.csv", "-o",
                                          "a.png").stderr


def test_deleting_all_marks_is_one_step_of_undo(screen, lesson):
    window = screen.open(lesson, "--size", "800x600", "--backend", "cpu")
    Mouse(window).menu("Marks", "Delete all marks")
    wait_for(lambda: not marks_of(lesson), "the marks to go")
    window.key("ctrl+z")
    wait_for(lambda: len(marks_of(lesson)) == 2, "the marks to come back")
    window.quit()
