"""Beats and chords in the window, corrected by mouse, and in pictures and video."""
import json
import os

import mido
import numpy as np
import pytest

from desk import wait_for
from program import run
from test_chords_and_beats import WALTZ, rows, waltz
from test_video import frames
from test_viewer_mouse import PANEL, WORK, desktop  # noqa: F401 (fixture)
from views import picture, stored, tracks_of


def lines_in(row):
    """The columns at which a row of pixels has thin bright lines."""
    level = row.max(axis=-1).astype(int)
    return 1 + np.flatnonzero(level[1:-1] > np.maximum(level[:-2], level[2:]) + 12)


def find_beats(pixels, times):
    """The row and the columns of the ticks of these beats, or None."""
    for y, row in enumerate(pixels):
        columns = lines_in(row)
        if len(columns) == len(times):
            line = np.polyfit(times, columns, 1)
            if np.abs(np.polyval(line, times) - columns).max() < 1.5:
                return y, columns
    return None


def found_beats():
    return np.array([float(time) for time, _ in rows("beats", "waltz.wav")[1:]])


def kept(role):
    """The start and the text of each event of this role in the project."""
    return [(event[0], event[-1]) for track in tracks_of(WORK, role) for event in track["events"]]


def kept_beats():
    return [(start, text) for start, text in kept("beats") if text.isdigit()]


def wait_for_counting(expected):
    wait_for(lambda: "".join(number for _, number in kept_beats()) == expected, expected or "none")


def wait_for_selection(start, end):
    def selected():
        box = stored(WORK).get("view", {}).get("selection", {})
        return [box.get("start"), box.get("end")] == pytest.approx([start, end], abs=0.002)
    wait_for(selected, f"a selection from {start} to {end}")


def open_waltz(start):
    """A mouse on the whole waltz with its page open, its beats, and where their ticks are."""
    waltz()
    times = found_beats()
    mouse = start("waltz.wav", "--chords", "--beats", "--layout", "across", "--no-pitch",
                  "--no-tuner", "--project", WORK)
    mouse.click("Settings")
    mouse.click("Beats", **PANEL)
    mouse.find("Halve", **PANEL)
    mouse.window.key("f")
    y, columns = wait_for(lambda: find_beats(mouse.window.pixels()[:200, :700], times), "beats")
    return mouse, times, y, columns


def test_beats_are_corrected_undone_and_kept(desktop):  # noqa: F811
    mouse, times, y, x = open_waltz(desktop)
    window = mouse.window
    mouse.click("Double", **PANEL)
    wait_for_counting("23" + "123" * 15 + "12")
    window.key("ctrl+z")
    wait_for_counting("")
    mouse.click("Halve", **PANEL)
    wait_for_counting("123" * 4)
    window.key("ctrl+z")
    wait_for_counting("")

    window.point(x[8], y)
    wait_for(lambda: window.xdotool("click", "--repeat", 2, "--delay", 1, 1) or kept_beats(),
             "a double click")
    wait_for_counting("23" + "123" * 7 + "12")
    window.click(x[12], y)
    mouse.click("This beat is one", **PANEL)
    wait_for_counting("123" * 8 + "1")
    window.click(x[4], y, button=3)
    wait_for_counting("12312" + "123" * 6 + "1")
    window.key("ctrl+z")
    wait_for_counting("123" * 8 + "1")

    window.drag((x[15], y), (x[15] + 6, y))
    later = times[15] + 6 * (times[-1] - times[0]) / (x[-1] - x[0])
    wait_for(lambda: abs(kept_beats()[15][0] - later) < 0.02, "the beat to move")
    window.key("ctrl+z")
    wait_for(lambda: abs(kept_beats()[15][0] - times[15]) < 0.001, "the whole drag to be undone")
    window.quit()

    written = rows("beats", WORK, "--confidence", 0.9)[1:]
    assert "".join(number for _, number in written) == "123" * 8 + "1"
    assert [float(time) for time, _ in written] == pytest.approx(
        [time for time, _ in kept_beats()], abs=0.001)
    mouse = desktop(WORK)
    mouse.click("Beats", right=700)
    mouse.click("Reset beats and chords")
    wait_for_counting("")


def test_chords_are_renamed_and_bars_exported(desktop):  # noqa: F811
    mouse, times, y, x = open_waltz(desktop)
    window = mouse.window
    window.click(x[5], y - 26, button=3)
    window.xdotool("type", "H7")
    window.key("Return", "BackSpace", "BackSpace")
    window.xdotool("type", "Fm7/Ab")
    window.key("Return")
    wait_for(lambda: [text for _, text in kept("chords")] == ["F:min7/b3"], "the name")
    window.click(x[8], y - 26)
    wait_for(lambda: stored(WORK)["view"]["selection"]["start"] > times[6], "the next chord")
    window.click(*np.add(mouse.find("Root", **PANEL), (0, 26)))
    mouse.click("G7", left=700)
    wait_for(lambda: kept("chords")[-1][1] == "G:7", "the root")
    window.click(*np.add(mouse.find("Kind", **PANEL), (0, 26)))
    mouse.click("Gsus4", left=700)
    wait_for(lambda: kept("chords")[-1][1] == "G:sus4", "the kind")
    key_x, key_y = mouse.find("Key", **PANEL)
    window.click(key_x + 200, key_y)
    mouse.click("F major", left=700)
    wait_for(lambda: kept("key"), "the key")
    mouse.find("F major", right=700)

    window.drag((x[4] + 4, y + 100), (x[9] - 4, y + 100), holding="shift")
    wait_for_selection(times[4], times[9])
    window.drag(((x[5] + x[6]) / 2, y), ((x[13] + x[14]) / 2, y))
    wait_for_selection(times[4], times[16])
    mouse.click("Quantised…", **PANEL)
    mouse.choose_file("Export MIDI", os.path.abspath("bars.mid"))
    window.wait_for_message("bars.mid")
    mouse.click("Bass", top=34, right=700)
    mouse.click("As played…", **PANEL)
    mouse.choose_file("Export MIDI", os.path.abspath("bass.mid"))
    window.wait_for_message("bass.mid")
    window.quit()

    assert 44 <= max(message.note for message in mido.MidiFile("bass.mid")
                     if message.type == "note_on") <= 60

    song = mido.MidiFile("bars.mid")
    messages = list(song.tracks[0])
    beats = np.cumsum([message.time for message in messages]) / song.ticks_per_beat
    lowest = [min(message.note for message, at in zip(messages, beats)
                  if message.type == "note_on" and at == 3 * bar) for bar in range(4)]
    assert [note % 12 for note in lowest] == [bass % 12 for _, bass, _ in WALTZ[1:5]]
    assert beats[-1] == 12
    assert [message.numerator for message in messages if message.type == "time_signature"] == [3]
    assert [message.key for message in messages if message.type == "key_signature"] == ["F"]
    assert [chord for start, end, chord in rows("chords", WORK)[1:]
            if float(start) < times[9] and float(end) > times[5]] == ["F:min7/b3", "G:sus4"]
    assert json.loads(run("beats", WORK, "--json").stdout)["key"] == "F major"


def test_taps_give_beats_to_music_that_has_none(desktop):  # noqa: F811
    mouse = desktop("song.wav", "--beats", "--project", WORK)
    mouse.window.key("f", "l")
    mouse.click("Settings")
    mouse.click("Beats", **PANEL)
    tap = mouse.find("Tap", **PANEL)
    wait_for(lambda: mouse.window.click(*tap) or len(kept_beats()) > 1, "tapped beats")
    mouse.window.quit()
    assert [float(time) for time, _ in rows("beats", WORK)[1:]] == pytest.approx(
        [time for time, _ in kept_beats()], abs=0.001)


def test_pictures_and_video_have_the_beats_and_chords():
    waltz()
    times = found_beats()
    look = ["waltz.wav", "--size", "800x300", "--layout", "across", "--no-pitch", "--beats"]
    run("render", *look, "--chords", "-o", "seconds.png")
    run("render", *look, "--chords", "--bar-axis", "-o", "bars.png")
    run("render", *look, "--chords", "--span", 13, "--fps", 1, "-o", "waltz.mp4")
    seconds, bars = picture("seconds.png"), picture("bars.png")
    y, x = find_beats(seconds, times)
    tints = [tuple(seconds[y - 20, column]) for column in x[3::3]]
    assert tints[:4] == tints[4:] and len(set(tints)) == 3
    assert find_beats(bars[-60:], times) and not find_beats(seconds[-60:], times)
    last = frames("waltz.mp4")[-1]
    assert all((np.abs(last[y - 20] - tint).max(axis=1) < 8).sum() > 30 for tint in tints)
