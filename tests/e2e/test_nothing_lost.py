"""Leaving, crashing and running out of disk, none of which may lose work without a word."""
import os
import signal
import stat
import subprocess
from pathlib import Path

import numpy as np
import pytest

from desk import RATE, end, wait_for
from listening import strongest_hz
from program import TONEFALL, preloaded, read_audio, run, sine, unsanitized, write_wav
from views import PLAIN, SMALL, WIDTH, copied_command, copied_text, marks_of, wait_for_tone
from xdnd import drop

CPU = [*PLAIN, "--backend", "cpu"]


def unsaved(pattern="*/work.tonefall"):
    return sorted(Path(os.environ["XDG_STATE_HOME"], "tonefall/unsaved").glob(pattern))


def answer(window, key):
    wait_for(window.is_asking, "a question")
    window.key(key)


def open_with_disk(screen, *arguments):
    """A window for which the folder "disk" is full while the file "broken" exists."""
    Path("disk").mkdir(exist_ok=True)
    disk = str(Path("disk").resolve())
    return screen.open(*arguments, env={**os.environ, **preloaded("full_disk", disk),
                                        "TMPDIR": disk})


def test_leaving_a_live_take_asks_until_told_not_to(screen, sound):
    sound.loop(sine(440, 1, RATE))
    window = screen.open(*CPU, "--span", 0.5)
    wait_for_tone(window, 440, column=0)
    drop(window.id, write_wav("a.wav", sine(880, 1)))
    answer(window, "c")
    window.key("q")
    answer(window, "Escape")
    wait_for_tone(window, 440, column=0)
    assert unsaved()
    window.key("q")
    answer(window, "a")
    window.finish()
    assert not unsaved("*")

    window = screen.open(*CPU, "--span", 0.5)
    wait_for_tone(window, 440, column=0)
    window.key("q")
    assert window.finish() == "" and not unsaved("*")


def test_a_crash_leaves_a_private_take_that_is_offered_once(screen, sound):
    sound.loop(sine(440, 1, RATE))
    window = screen.open(*CPU, "--span", 1.5)
    wait_for_tone(window, 440, column=0)
    end(window.process)
    for path in unsaved("**/*"):
        assert stat.S_IMODE(path.stat().st_mode) & 0o077 == 0, path
    [crashed] = unsaved()
    assert run("--demo", *SMALL, "--quit-after", 0.2).stderr == "" and unsaved() == [crashed]

    write_wav("a.wav", sine(880, 1))
    window = screen.open("a.wav", *CPU)
    window.wait_for_message("there is unsaved work")
    window.key("r")
    wait_for_tone(window, 440, WIDTH // 2 + 50)
    end(window.process)

    window = screen.open("a.wav", *CPU)
    window.wait_for_message("there is unsaved work")
    window.key("d")
    wait_for(lambda: not unsaved("*"), "the work to go")
    window.quit()


def test_a_signal_keeps_marks_and_singing_but_no_plain_take(screen, sound):
    sound.loop(sine(660, 1, RATE))
    window = screen.open(*CPU, "--span", 0.3)
    wait_for_tone(window, 660, column=0)
    window.process.send_signal(signal.SIGTERM)
    assert window.finish() == "" and not unsaved("*")

    window = screen.open(write_wav("song.wav", sine(220, 60, RATE), RATE), "--with-mic", *SMALL)
    window.key("u")
    wait_for(lambda: any(path.stat().st_size > 200_000 for path in unsaved("*/*.takes/*")),
             "some singing")
    window.process.send_signal(signal.SIGINT)
    assert "asking" not in window.finish()
    assert len(marks_of(unsaved()[0])) == 1
    [singing] = unsaved("*/*.takes/*")
    assert strongest_hz(read_audio(singing)) == pytest.approx(660, abs=2)


def test_a_fast_pipe_is_recorded_whole(screen):
    samples = np.linspace(0, 0.5, 60 * RATE, dtype="<f4")
    with subprocess.Popen(["cat", write_wav("a.wav", samples, RATE)],
                          stdout=subprocess.PIPE) as source:
        window = screen.open("-", *CPU, "--record", "f.wav", "--history", 10, stdin=source.stdout)
    wait_for(lambda: Path("f.wav").exists() and Path("f.wav").stat().st_size > samples.nbytes,
             "the recording")
    assert window.quit() == ""
    assert np.array_equal(read_audio("f.wav"), samples)


@unsanitized
def test_recording_goes_on_when_the_spool_is_full(screen, sound):
    sound.loop(sine(440, 1, RATE))
    Path("broken").touch()
    window = open_with_disk(screen, *CPU, "--record", "take.wav")
    window.wait_for_message("No space")
    wait_for(Path("take.wav").exists, "the recording")
    size = Path("take.wav").stat().st_size
    wait_for(lambda: Path("take.wav").stat().st_size > size + 8 * RATE, "the recording to go on")
    window.key("ctrl+q")
    window.finish(1)
    assert strongest_hz(read_audio("take.wav")[-RATE // 2:]) == pytest.approx(440, abs=2)


@unsanitized
def test_a_save_that_fails_shows_in_the_exit_status(screen):
    song = write_wav("song.wav", sine(440, 2)).resolve()
    Path("disk").mkdir()
    Path("broken").touch()
    env = {**os.environ, **preloaded("full_disk", str(Path("disk").resolve()))}
    window = screen.open(song, *CPU, env=env, cwd="disk")
    wait_for_tone(window, 440, WIDTH // 2 + 50)
    window.xdotool("key", "--delay", 0, "w", "q")
    assert "No space" in window.finish(1) and not os.listdir("disk")


@unsanitized
def test_a_project_on_a_full_disk_says_so_and_catches_up(screen):
    window = open_with_disk(screen, write_wav("song.wav", sine(440, 1)), *SMALL, "--project",
                            "disk/a.tonefall")
    window.key("u")
    wait_for(lambda: marks_of("disk/a.tonefall"), "the first mark")
    Path("broken").touch()
    window.key("u")
    window.wait_for_message("No space")
    window.key("q")
    answer(window, "c")
    assert len(marks_of("disk/a.tonefall")) == 1
    Path("broken").unlink()
    wait_for(lambda: len(marks_of("disk/a.tonefall")) == 2, "the second mark")
    window.quit()


def test_a_deleted_recording_is_written_again(screen, sound):
    sound.loop(sine(440, 1, RATE))
    window = screen.open(*CPU, "--span", 1, "--record", "take.wav")
    wait_for_tone(window, 440, column=0)
    before = read_audio("take.wav")
    Path("take.wav").unlink()
    window.wait_for_message("deleted")
    window.quit()
    assert np.array_equal(read_audio("take.wav")[:len(before)], before)


def test_the_copied_command_names_the_audio_in_view_whatever_its_name(screen):
    name = os.fsdecode(b"it's\n\xff.wav")
    window = screen.open(write_wav(name, sine(440, 1)), *CPU)
    wait_for_tone(window, 440, WIDTH // 2 + 50)
    subprocess.run(["bash", "-c", copied_text(window)], check=True,
                   env={**os.environ, "PATH": f"{TONEFALL.parent}:{os.environ['PATH']}"})
    assert len(list(Path().glob("*.png"))) == 1
    window.key("w")
    window.wait_for_message("saved")
    window.key("e")
    wait_for(lambda: window.title() == "Demo - Tonefall", "the demo")
    wait_for(lambda: "--duration" in (command := copied_command(window))
             and not Path(command[2]).exists(), "a name that the demo would be saved under")
    window.quit()
