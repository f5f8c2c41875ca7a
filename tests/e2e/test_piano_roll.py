"""The piano roll in pictures and in the window, and correcting it by hand."""
import itertools
import subprocess

import numpy as np
from PIL import Image

from desk import RATE, frozen, wait_for
from listening import strongest_hz
from mouse import Mouse
from program import run, write_wav
from test_notes import PLAYED, notes, play, starts

WIDTH, HEIGHT, SECONDS = 800, 480, 4
# Four octaves from A2, at 10 pixels to a semitone.
PLAIN = ["--bare", "--layout", "across", "--size", f"{WIDTH}x{HEIGHT}", "--colormap", "gray",
         "--fmin", "110", "--bins", "48", "--bins-per-octave", "12", "--backend", "cpu"]


def place(seconds, note):
    return round(seconds / SECONDS * WIDTH), round(HEIGHT - 10 * (note - 45 + 0.5))


def has_note(pixels, seconds, note):
    x, y = place(seconds, note)
    return int(pixels[y, x, 1]) - int(pixels[y, x, 0]) > 40


def drawn(pixels):
    return [(seconds, note) for seconds in np.arange(0, SECONDS, 0.5) for note in range(45, 93)
            if has_note(pixels, seconds + 0.2, note)]


def rendered(*arguments):
    run("render", *arguments, *PLAIN, "-o", "out.png")
    return np.asarray(Image.open("out.png").convert("RGB"))


def double_click(window, x, y):
    window.point(x, y)
    with frozen(window.process):  # No slow frame can come between the clicks.
        window.xdotool("click", "--repeat", 2, "--delay", 20, 1)


def test_a_picture_has_the_notes_if_asked():
    assert drawn(rendered(play(), "--notes")) == PLAYED
    assert drawn(rendered("played.wav")) == []


def test_a_video_has_the_notes_from_before_its_start():
    run("render", play(), "--notes", "--span", SECONDS, "--start", 3.5, "--fps", 10, *PLAIN, "-o",
        "out.mp4")
    subprocess.run(["ffmpeg", "-v", "error", "-i", "out.mp4", "-update", "1", "last.png"],
                   check=True)
    assert drawn(np.asarray(Image.open("last.png").convert("RGB"))) == PLAYED


def test_corrections_are_undone_kept_and_written(sound, screen):
    window = screen.open(play(), "--notes", "--span", SECONDS, "--project", "work.tonefall", *PLAIN)
    blanks = itertools.cycle([0.1, 0.3])  # Two clicks in one place would add a note.

    def expect(wanted):
        window.click(*place(next(blanks), 90))  # Lets go of the notes, which were white.
        wait_for(lambda: drawn(window.pixels()) == sorted(wanted), f"the notes {wanted}")

    expect(PLAYED)
    window.click(*place(0.7, 48))
    window.key("Delete")
    expect(PLAYED[1:])
    window.key("ctrl+z")
    expect(PLAYED)
    window.drag(place(1.7, 66), place(2.2, 70))
    window.click(*place(0.7, 67))
    window.key("Up")
    window.click(*place(2.7, 72))
    window.key("ctrl+j")
    double_click(window, *place(1.0, 80))
    kept = [(0.5, 48), (0.5, 64), (0.5, 68), (1.0, 80), (1.5, 65), (2.0, 70), (2.5, 72)]
    expect([*kept, (3.0, 72)])

    end = float(next(row["end"] for row in notes("played.wav") if row["midi"] == "48"))
    window.drag(place(end - 0.01, 48), place(1.95, 48))
    expect([*kept, (3.0, 72), (1.0, 48), (1.5, 48)])
    double_click(window, *place(1.5, 48))
    with frozen(window.process):  # The box and the key then come in one round.
        window.drag(place(0.8, 69), place(1.1, 63), holding="ctrl")
        window.key("Delete", "Escape")
    kept = sorted({*kept, (1.5, 48)} - {(0.5, 64), (0.5, 68)})
    shown = sorted([*kept, (3.0, 72), (1.0, 48)])
    expect(shown)
    window.quit()
    assert starts(notes("work.tonefall")) == kept
    assert starts(notes("work.tonefall", "--a4", 442)) == kept
    assert drawn(rendered("work.tonefall", "--notes")) == shown
    window = screen.open("work.tonefall", "--notes", "--span", SECONDS, *PLAIN)
    expect(shown)


def test_the_menu_and_the_panel_serve_a_mouse(screen):
    window = screen.open(play(), "--size", "1024x600", "--fmin", 110, "--bins", 192,
                         "--backend", "cpu")
    mouse = Mouse(window)
    mouse.menu("Notes", "Piano roll")

    def place_in_a_note():
        pixels = window.pixels()[150:450].astype(int)
        rows, columns = np.nonzero((pixels[..., 1] - pixels[..., 0] > 100) & (pixels[..., 1] > 220))
        return len(rows) > 300 and (columns[rows == rows[-1]].min() + 8, 148 + rows[-1])

    def panel_opens():
        """The picture may still move while the roll fills."""
        window.click(*wait_for(place_in_a_note, "the notes"), button=3)
        return any(mouse.see("0.50", left=700) for _ in range(10))

    wait_for(panel_opens, "the Notes page")
    x, y = mouse.find("0.50", left=700)
    mouse.find("7 notes", left=700)
    mouse.click("Delete", left=700, top=y)
    mouse.find("6 notes", left=700)
    mouse.click("Add", left=700, top=y)
    mouse.find("7 notes", left=700)
    window.drag((x - 150, y), (x, y))  # At 1, only the added note is sure enough.
    mouse.find("1 note", left=700)
    mouse.click("Discard corrections", left=700)
    mouse.find("0 notes", left=700)


def test_live_notes_show_and_the_slider_chooses_among_them(sound, screen):
    played = np.fromfile(play(), "<f4", offset=44)
    sound.loop(np.interp(np.arange(SECONDS * RATE) / RATE, np.linspace(0, SECONDS, len(played)),
                         played))
    window = screen.open("--notes", "--span", 2 * SECONDS, *PLAIN)

    def pitches():
        pixels = window.pixels()
        return {note for note in range(45, 93) for seconds in np.arange(0, SECONDS, 0.05)
                if has_note(pixels, seconds, note)}

    wait_for(lambda: pitches() >= {note for _, note in PLAYED}, "the live notes")
    window.key(*["ctrl+bracketleft"] * 10)
    wait_for(lambda: not pitches(), "the notes to go")
    window.key(*["ctrl+bracketright"] * 10)
    wait_for(lambda: pitches() >= {note for _, note in PLAYED}, "the notes to return")


def test_the_notes_can_be_heard_alone(sound, screen):
    time = np.arange(SECONDS * RATE) / RATE
    flat_hz = 440 * 2 ** (-0.3 / 12)
    tone = sum(np.sin(2 * np.pi * k * flat_hz * time) / k for k in range(1, 6))
    write_wav("flat.wav", np.tile(0.2 * tone * np.exp(-3 * (time % 0.5)), 8), RATE)
    tape = sound.tape()
    window = screen.open("flat.wav", "--notes", "--project", "work.tonefall", *PLAIN)
    wait_for(lambda: abs(strongest_hz(tape.next(0.5)[:, 0], RATE) - flat_hz) < 2, "the recording")
    window.key("ctrl+shift+n")
    wait_for(lambda: abs(strongest_hz(tape.next(0.5)[:, 0], RATE) - 440) < 2, "the synthesiser")
    window.quit()
    tape.wait_for_silence()
    screen.open("work.tonefall", *PLAIN).key("space")
    wait_for(lambda: abs(strongest_hz(tape.next(0.5)[:, 0], RATE) - 440) < 2, "it after reopening")
