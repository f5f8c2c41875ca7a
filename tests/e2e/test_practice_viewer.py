"""Practice in the real window, with a made singer on the virtual microphone, and in pictures."""
import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from desk import RATE as DESK_RATE, wait_for
from listening import strongest_hz
from mouse import Mouse
from program import SANITIZED, refusal, run, sine, unsanitized, write_wav
from pupil import RATE, Note, sing, write_midi

TUNE = [Note(None, 1), Note(60), Note(64), Note(67), Note(65), Note(62), Note(None, 1)]
SMALL = ["--backend", "cpu", "--size", "900x520", "--fmin", "C2", "--fmax", "C6",
         "--bins-per-octave", 24]
GOOD, OFF, WRONG = (0x4c, 0xb8, 0xff), (0xff, 0xa2, 0x2e), (0xf0, 0x48, 0x28)
ROLL = (0x6e, 0xf0, 0xc0)


def count(pixels, color):
    return int((np.abs(np.asarray(pixels)[..., :3].astype(int) - color).max(axis=2) < 6).sum())


def faulty_take(name="pupil.wav", tempo=1, lead_seconds=0):
    """An octave down: good, 80 cents flat, good, left out, and a tone too high."""
    sung = [replace(note, midi=note.midi and note.midi - 12, seconds=note.seconds * tempo)
            for note in TUNE]
    sung[2].cents, sung[4].midi, sung[5].cents = -80, None, 200
    return write_wav(name, sing(sung, lead_seconds=lead_seconds), RATE)


def tracks(role, path="work.tonefall"):
    work = json.loads(Path(path).read_text()) if Path(path).exists() else {"tracks": []}
    return [track for track in work["tracks"] if track["role"] == role]


def has_scores(*expected):
    """Under a sanitizer the sound breaks up and spoils notes, so the attempts are only counted."""
    scores = [event[5] for track in tracks("attempts") for event in track["events"]]
    return len(scores) == len(expected) and (SANITIZED or scores == pytest.approx(expected))


def hears(tape, hz):
    wait_for(lambda: abs(strongest_hz(tape.next(0.4)[:, 0]) - hz) < 0.6, f"{hz} Hz")


@unsanitized  # It needs unbroken sound to find the worst note.
def test_the_singer_is_judged_live_and_the_score_is_kept(screen, sound):
    """The microphone hears the speaker, which plays the pupil, so the two keep time."""
    sound.pactl("set-default-source", "speaker.monitor")
    window = screen.open(*SMALL, faulty_take(), "--with-mic", "--own-part", "silent",
                         "--target", write_midi("tune.mid", {"Tune": TUNE}),
                         "--project", "work.tonefall")
    wait_for(lambda: all(count(window.pixels(), color) > 40 for color in (GOOD, OFF, WRONG)),
             "a bar of each colour")
    wait_for(lambda: has_scores(0.4), "two notes of five to count")
    window.key("ctrl+shift+r")
    wait_for(lambda: has_scores(0.4, 0.4), "a second attempt")
    assert [bool(track.get("hidden")) for track in tracks("singing")] == [True, False]

    tape = sound.tape()
    window.key("ctrl+l")
    for _ in range(2):
        hears(tape, 164.8)
        tape.wait_for_silence()
    window.quit()


def test_a_part_is_sung_slower_and_higher_by_mouse_and_the_project_keeps_it(screen, sound):
    """The microphone hears the speaker, so the built-in sound of the part is the singer."""
    sound.pactl("set-default-source", "speaker.monitor")
    tune = [Note(None, 0.3), Note(60), Note(64), Note(67), Note(None, 0.3)]
    song = write_midi("duet.mid", {"Late": [Note(None, 2.6), Note(81, 0.1)], "Early": tune})
    window = screen.open(*SMALL, song, "--part", "early", "--size", "1024x700", "--no-count-in",
                         "--speed", 0.75, "--shift", 2, "--project", "work.tonefall")
    mouse = Mouse(window)
    mouse.click("Sing from the start", left=700, bold=True)
    wait_for(lambda: has_scores(1), "every note to be good")
    x, y = mouse.find("Page for the pupil…", left=700)
    window.click(x, y - 36)  # The list's last row.
    mouse.find("Playing your singing", top=660, points=11)
    mouse.click("Sing it again", left=700)
    mouse.wait_until_gone("Playing your singing", top=660, points=11)
    mouse.find("Playing your singing", top=660, points=11)
    mouse.click("End the loop", left=700)
    mouse.find("Page for the pupil…", left=700)
    window.quit()
    assert has_scores(1) and tracks("target-part")[0]["events"][0][2] == "early"


def test_a_recording_s_melody_or_its_picked_notes_become_the_target(screen, sound):
    sound.pactl("set-default-source", "speaker.monitor")
    teacher = write_wav("teacher.wav", sing(TUNE[1:4]), RATE)
    window = screen.open(*SMALL, teacher, "--size", "1024x700", "--project", "work.tonefall")
    mouse = Mouse(window)
    mouse.menu("Practice", "Use this melody as the target")
    wait_for(lambda: tracks("target"), "the target")
    mouse.menu("Practice", "No target")
    mouse.click("Use picked notes", left=700)
    wait_for(lambda: count(window.pixels(), ROLL) > 300, "the piano roll")
    y, x = np.argwhere(np.abs(window.pixels().astype(int) - ROLL).max(axis=2) < 30).T
    window.click(x.min() + 10, np.median(y[x == x.min() + 10]))
    mouse.click("Use picked notes", left=700)
    picked, = wait_for(lambda: tracks("target-notes"), "the picked note")[0]["events"]
    assert picked[3] == pytest.approx(261.6, abs=1)
    mouse.click("Sing from the start", left=700, bold=True)
    wait_for(lambda: has_scores(1), "the recording to match its own note")
    mouse.click("New attempt", left=700, bold=True)
    wait_for(lambda: has_scores(1, 1), "a second attempt")

    def older_one_is_shown():
        """The list moves down the page when the second attempt's notes come."""
        x, y = mouse.find("Attempts", left=700, bold=True)
        window.click(x, y + 72)
        return [track["hidden"] for track in tracks("singing")] == [False, True]

    wait_for(older_one_is_shown, "its take")
    window.quit()


def test_a_midi_file_plays_its_part_after_a_count_in(screen, sound):
    tape = sound.tape()
    song = write_midi("duet.mid", {"High": [Note(76, 20)], "Low": [Note(57, 20)]})
    window = screen.open(*SMALL, "--target", song, "--part", "low", "--own-part", "louder")
    hears(tape, 220)
    loud = np.flatnonzero(np.abs(tape.samples()[:, 0]) > 0.02) / DESK_RATE
    starts = loud[np.diff(loud, prepend=-1) > 0.2]
    assert len(starts) >= 5 and min(abs(np.diff(starts) - 0.5)) < 0.02  # A dropout adds time.
    window.process.kill()
    tape.wait_for_silence()
    screen.open(*SMALL, "--target", song, "--part", "low", "--own-part", "silent", "--no-count-in")
    hears(tape, 659.3)


def test_the_drone_is_tempered_and_latches_and_the_metronome_keeps_time(screen, sound):
    tape = sound.tape()
    window = screen.open(*SMALL, "--temperament", "meantone", "--tonic", "C",
                         "--metronome-tempo", 200)
    window.key("ctrl+d")
    hears(tape, 131.6)
    assert np.abs(tape.next(1.5)[-4800:]).max() > 0.02
    window.key("ctrl+d")
    tape.wait_for_silence()
    window.key("shift+t")
    tape.wait_for_sound()
    loud = np.flatnonzero(np.abs(tape.next(1.5)[:, 0]) > 0.05) / DESK_RATE
    starts = loud[np.diff(loud, prepend=-1) > 0.15]
    assert np.median(np.diff(starts)) == pytest.approx(0.3, abs=0.01)


def test_two_takes_are_aligned_and_a_key_switches_between_them(screen, sound):
    window = screen.open(*SMALL, write_wav("old.wav", sing(TUNE, lead_seconds=0), RATE),
                         "--compare", faulty_take(tempo=1.4, lead_seconds=1),
                         "--project", "work.tonefall")

    wait_for(lambda: len(tracks("file")) == 2, "the project")
    window.key("ctrl+shift+a")
    assert wait_for(lambda: tracks("aligned"), "the aligned take")[0].get("muted")
    window.key("2")
    wait_for(lambda: tracks("file")[0].get("muted") and not tracks("aligned")[0].get("muted"),
             "the other take to be heard")
    window.quit()


def test_a_scala_file_moves_with_its_project(screen):
    Path("lesson").mkdir()
    Path("lesson/fifths.scl").write_text("Fifths\n2\n3/2\n2/1\n")
    window = screen.open(*SMALL, write_wav("lesson/e4.wav", sine(329.63, 1)), "--measure",
                         "--temperament", "lesson/fifths.scl", "--project", "lesson/work.tonefall")
    wait_for(lambda: count(window.pixels(), WRONG) > 100, "E4 to be no step of the scale")
    window.quit()
    Path("lesson").rename("sent")
    run("render", "sent/work.tonefall", "-o", "moved.png")
    assert count(np.asarray(Image.open("moved.png"))[110:], WRONG) > 100


def test_the_tuner_names_the_target_and_a_wrong_note_looks_wrong():
    write_wav("c4.wav", sine(261.63, 1))
    for hz, color in (329.63, WRONG), (523.25, GOOD):
        run("render", "c4.wav", "--compare", write_wav("sung.wav", sine(hz, 1)), "--tuner",
            "--size", "900x520", "-o", "tuner.png")
        tuner = np.asarray(Image.open("tuner.png"))[:, -150:]
        assert count(tuner, color) > 100 and count(tuner, (0x4a, 0xde, 0x94)) == 0


def test_a_picture_and_a_page_show_the_verdicts():
    target = write_midi("tune.mid", {"Tune": TUNE}, ["Do ", "mi ", "sol ", "fa ", "re"])
    take = faulty_take(tempo=1.3)
    run("render", take, "--target", target, *SMALL[2:], "-o", "bars.png")
    below_legend = np.asarray(Image.open("bars.png"))[110:]
    assert all(count(below_legend, color) > 40 for color in (GOOD, OFF, WRONG))
    run("render", take, "--target", target, "--page", "-o", "page.png")
    page = Image.open("page.png")
    assert page.size == (2339, 1654) and count(page, (255, 255, 255)) > 0.5 * 2339 * 1654
    assert count(np.asarray(page)[250:], (0x9c, 0x1c, 0x0c)) > 500
    assert "1 'Tune'" in refusal("render", take, "--target", target, "--part", 2, "-o", "x.png")
