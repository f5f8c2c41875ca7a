"""The real window: its sources, its outputs, and each gesture once."""
import json
import os
import shutil
import signal
import subprocess
import time
from pathlib import Path

import numpy as np
import pytest

from desk import RATE, frozen, wait_for
from listening import strongest_hz
from mouse import Mouse
from program import (ROOT, TONEFALL, preloaded, read_audio, refusal, run, sine, unsanitized,
                     write_wav)
from views import (HEIGHT, PLAIN, SMALL, WIDTH, copied_command, level_db, picture, row_of, times,
                   value, wait_for_tone)
from xdnd import drop


@pytest.mark.parametrize("backend", ["cpu", "opencl"])
def test_the_microphone_reaches_the_screen_the_recording_and_the_statistics(screen, sound, backend):
    sound.loop(sine(440, 1, RATE))
    window = screen.open(*PLAIN, "--backend", backend, "--span", "1", "--screenshot", "last.png",
                         "--stats", "stats.json", "--record", "heard.wav")
    wait_for_tone(window, 440, column=0)
    window.quit()

    shot = picture("last.png")
    assert shot.shape == (HEIGHT, WIDTH, 3)
    assert level_db(shot, 440, WIDTH - 1) == pytest.approx(-6, abs=1)
    assert level_db(shot, 880, WIDTH - 1) < -55
    stats = json.loads(Path("stats.json").read_text())
    assert (stats["backend"], stats["interop"]) in [(backend, "copy"), ("opencl", "share")]
    assert stats["samples"] == len(read_audio("heard.wav")) > stats["sample_rate"] * 0.9
    assert stats["frames_drawn"] > 1 and stats["seconds_drawn"] > 0 and stats["latency_ms_p99"] > 0
    assert stats["samples_dropped"] < stats["samples"] / 2  # A busy machine may lose some.


def test_freezing_rewinding_and_saving_a_live_take(screen, sound):
    sound.loop(sine(440, 1, RATE))
    window = screen.open(*PLAIN, "--backend", "cpu", "--span", "0.5", "--record", "all.wav")
    wait_for_tone(window, 440, column=0)
    window.key("space")
    frozen_at = times(window)
    size = Path("all.wav").stat().st_size
    wait_for(lambda: Path("all.wav").stat().st_size > size + 200_000, "capture to go on")
    assert times(window) == frozen_at

    window.resize(2 * WIDTH, HEIGHT)
    wait_for_tone(window, 440, column=2 * WIDTH - 1)
    window.key("Home")
    assert times(window) == (0, 0.5)
    window.key("w")
    window.wait_for_message("saved")
    window.key("n")
    assert times(window)[0] > frozen_at[0] + 0.3
    window.quit()
    saved = read_audio(next(Path().glob("tonefall-*.wav")))
    assert len(saved) > RATE / 2 and np.array_equal(saved, read_audio("all.wav")[:len(saved)])


def test_singing_is_played_back_unharmed_and_saved(screen, sound):
    sound.loop(sine(660, 1, RATE))
    tape = sound.tape()
    window = screen.open(write_wav("song.wav", sine(220, 60, RATE), RATE), "--with-mic", *SMALL)
    tape.wait_for_sound()
    tape.next(1.5)
    window.key("space")
    tape.wait_for_silence()
    window.key("w")
    window.wait_for_message("saved")
    sung = read_audio("song-tonefall.wav")
    assert strongest_hz(sung) == pytest.approx(660, abs=2)
    command = copied_command(window)
    assert command[command.index("--compare") + 1] == "song-tonefall.wav"

    window.key("e", "Home", "Return")
    wait_for(lambda: abs(strongest_hz(tape.next(0.1)[:, 0]) - 660) < 5, "the singing")
    tape.wait_for_silence()
    window.key("w")
    window.wait_for_message("saved", 2)
    assert np.array_equal(read_audio("song-tonefall-2.wav"), sung)
    window.key("space")
    wait_for(lambda: abs(strongest_hz(tape.next(0.1)[:, 0]) - 220) < 5, "the file again")
    tape.next(0.5)
    window.key("w")
    window.wait_for_message("saved", 3)
    assert len(read_audio("song-tonefall-3.wav")) > len(sung)
    window.key("Return")
    window.quit()


def test_the_demo_stays_out_of_a_recording(screen, sound):
    window = screen.open(*SMALL, "--record", "take.wav")
    wait_for(Path("take.wav").exists, "the recording")
    window.key("e")
    size = Path("take.wav").stat().st_size
    wait_for(lambda: Path("take.wav").stat().st_size > size + 400_000, "capture to go on")
    window.quit()
    assert not read_audio("take.wav").any()


def test_the_inputs_lead_back_to_the_file(screen, sound):
    Path("my.ini").write_text("ask-live-takes = no\n")
    window = screen.open(write_wav("a.wav", sine(440, 1)), *SMALL, "--config", "my.ini")

    def steps_to_the_file():
        window.key("i")
        time.sleep(0.5)
        return window.title() == "a.wav - Tonefall"

    for key in "e", "i":  # From the demo, and from the first of the inputs.
        window.key(key)
        wait_for(lambda: window.title() != "a.wav - Tonefall", "an input")
        wait_for(steps_to_the_file, "the file")
    window.quit()


def test_the_render_command_names_no_file_that_is_wrong(screen):
    window = screen.open("--demo", *SMALL)
    wait_for(lambda: times(window)[1] > 0.2, "the demo to start")
    window.key("space", "w", "F12")
    window.wait_for_message("saved", 2)
    first = copied_command(window)
    assert Path(first[2]).exists() and not Path(first[-1]).exists()
    run(*first[1:])
    window.key("n")
    wait_for(lambda: not Path(copied_command(window)[2]).exists(), "the view to outgrow the file")
    assert not Path(copied_command(window)[-1]).exists()
    window.quit()


@unsanitized
def test_quitting_does_not_wait_for_a_kernel_build(screen, tmp_path):
    env = {**os.environ, **preloaded("faulty_gpu", "endless"), "XDG_CACHE_HOME": str(tmp_path)}
    window = screen.open("--demo", "--size", "640x360", "--record", "take.wav", env=env)
    wait_for(Path("take.wav").exists, "the recording")
    window.quit()
    assert read_audio("take.wav").any()
    named = subprocess.run(["timeout", "--preserve-status", "-k", "60", "1", TONEFALL, "--demo",
                            "--backend", "opencl"], env=env)
    assert named.returncode == 128 + signal.SIGTERM


def test_without_a_microphone_it_offers_the_demo(screen):
    window = screen.open(*SMALL)
    window.wait_for_message("tonefall: ")
    assert window.title() == "Tonefall"
    Mouse(window).click("Play the demo", bold=True)
    wait_for(lambda: window.title() == "Demo - Tonefall", "the demo")
    window.quit()


def test_each_gesture_moves_the_view_of_a_file(screen):
    song = write_wav("it's a $song.wav", sine(440, 40))
    window = screen.open(song, *PLAIN, "--backend", "cpu")
    window.key("space", "Home")
    assert times(window) == (0, 10)
    window.wheel(WIDTH / 2, 100, 2)
    assert times(window) == pytest.approx((1.8, 6.4), abs=0.02)
    window.drag((300, 100), (100, 100))
    assert times(window) == pytest.approx((5, 6.4), abs=0.02)
    window.key("Right")
    assert times(window) == pytest.approx((5.8, 6.4), abs=0.02)
    window.key("minus")
    assert times(window)[1] == pytest.approx(9.6, abs=0.02)
    window.wheel(100, HEIGHT / 2, 3, holding="ctrl")
    zoomed = copied_command(window)
    assert value(zoomed, "--bins") == 24 and value(zoomed, "--fmin") == pytest.approx(220, 0.01)

    assert zoomed[:3] == ["tonefall", "render", song.name]
    run(*zoomed[1:])
    assert picture(zoomed[-1])[:, WIDTH // 2, 0].argmax() == pytest.approx(HEIGHT * 0.48, abs=6)
    window.key("f")
    assert times(window) == (0, 40)
    window.quit()


def test_the_pointer_reads_the_picture_and_the_overview_seeks(screen):
    window = screen.open(write_wav("a.wav", np.zeros(100 * 8000), 8000), "--size", "800x600")
    window.key("space", "Home")
    window.point(900, 700)
    wait_for(lambda: window.pixels()[:40].max() > 150, "the first frame")
    before = window.pixels()[200:400, 150:450]
    window.point(250, 300)
    wait_for(lambda: (window.pixels()[200:400, 150:450] != before).mean() > 0.05, "the readout")
    window.click(300, 545)
    start, duration = times(window)
    assert 25 < start < 65 and duration == 10
    window.quit()


def test_a_selection_and_a_picture_are_saved_under_new_names(screen):
    samples = np.linspace(0, 0.5, 8 * 8000, dtype="<f4")
    write_wav("ramp.wav", samples, 8000)
    Path("ramp-tonefall.wav").write_text("mine")
    window = screen.open("ramp.wav", *PLAIN, "--backend", "cpu")
    wait_for(lambda: times(window) == (0, 8), "the file to load")
    window.drag((100, 50), (200, 50), holding="shift")
    for count, key in enumerate(["ctrl+s", "shift+w", "F12", "F12"], 1):
        window.key(key)
        window.wait_for_message("saved", count)
    window.quit()
    assert Path("ramp-tonefall.wav").read_text() == "mine"
    assert np.array_equal(read_audio("ramp-tonefall-2.wav"), samples[16000:32000])
    assert read_audio("ramp-tonefall.flac") == pytest.approx(samples[16000:32000], abs=1e-6)
    assert picture("ramp-tonefall.png").shape == picture("ramp-tonefall-2.png").shape


def test_a_dropped_file_is_shown_and_a_bad_one_changes_nothing(screen):
    window = screen.open("--demo", *PLAIN, "--backend", "cpu")
    drop(window.id, write_wav("é tone.wav", sine(880, 2)))
    wait_for(lambda: window.title() == "é tone.wav - Tonefall", "the file")
    wait_for_tone(window, 880, WIDTH // 2 + 50)
    for name in "notes.txt", "notes.wav":
        Path(name).write_text("no sound here")
        drop(window.id, Path(name))
        window.wait_for_message(name)
        assert window.title() == "é tone.wav - Tonefall"
    window.quit()


def test_the_toolbar_the_help_and_full_screen(screen):
    window = screen.open("--demo", *SMALL)
    wait_for(lambda: times(window)[1] > 0.2, "the demo to start")
    Mouse(window).click("Explore", top=100)
    Mouse(window).click("Freeze")
    frozen_at = times(window)
    assert times(window) == frozen_at
    window.point(700, 400)
    before = window.pixels()
    window.key("F1")
    wait_for(lambda: (window.pixels() != before).mean() > 0.5, "the help")
    window.key("Escape", "F11")
    wait_for(lambda: window.pixels().shape == (1080, 1920, 3), "full screen")
    window.key("Escape")
    wait_for(lambda: window.pixels().shape == (360, 640, 3), "the window again")
    window.quit()


@pytest.mark.parametrize("layout, sharpen, copy", [("fr", "s", "ctrl+c"),
                                                   ("ru", "Cyrillic_yeru", "ctrl+Cyrillic_es")])
def test_keys_follow_the_keyboard_layout(screen, layout, sharpen, copy):
    subprocess.run(["setxkbmap", layout], check=True)
    window = screen.open(write_wav("a.wav", sine(440, 1)), *PLAIN, "--backend", "cpu")
    window.key(sharpen, "a" if layout == "fr" else "Cyrillic_ef")
    assert {"--sharpen", "--auto-level"} <= set(copied_command(window, copy))


def test_a_pipe_is_shown_as_it_comes_and_a_signal_ends_it_well(screen):
    reader, writer = os.pipe()
    wav = write_wav("a.wav", sine(440, 20, 8000), 8000).read_bytes()
    with subprocess.Popen(["head", "-c", "400000", "a.wav"], stdout=writer):
        window = screen.open("-", *PLAIN, "--backend", "cpu", "--screenshot", "last.png",
                             "--record", "copy.wav", stdin=reader)
        wait_for_tone(window, 440, column=0)
    with frozen(screen.process):  # So that the pipe's reader learns of the signal first.
        time.sleep(0.3)
        window.process.send_signal(signal.SIGTERM)
        time.sleep(0.3)
    assert window.finish() == ""
    os.close(reader)
    os.close(writer)
    assert level_db(picture("last.png"), 440, WIDTH // 2) == pytest.approx(-6, abs=1)
    assert len(copy := read_audio("copy.wav").tobytes()) > 300_000 and copy in wav


@pytest.mark.parametrize("codec", ["pcm_u8", "pcm_s16le"])
def test_a_slow_pipe_is_shown_from_its_first_half_second(screen, codec):
    wav = subprocess.check_output(["ffmpeg", "-v", "error", "-nostdin", "-i",
                                   write_wav("a.wav", sine(440, 0.5, 8000), 8000), "-c:a", codec,
                                   "-f", "wav", "-"])
    reader, writer = os.pipe()
    os.write(writer, wav)
    window = screen.open("-", *PLAIN, "--backend", "cpu", "--record", "copy.wav", stdin=reader)
    wait_for_tone(window, 440)
    os.close(reader)
    os.close(writer)
    wait_for(lambda: Path("copy.wav").exists() and len(read_audio("copy.wav")) == 4000, "all of it")
    assert window.quit() == ""


def test_the_config_an_excerpt_and_a_second_file(screen):
    write_wav("a.wav", np.concatenate([sine(220, 2), sine(880, 2)]))
    write_wav("b.wav", sine(440, 4))
    Path("my.ini").write_bytes(b"\xef\xbb\xbfStart = 2.5\r\nduration=1\r\nsize = 99x99\r\n")
    window = screen.open("a.wav", "--compare", "b.wav", *PLAIN, "--config", "my.ini",
                         "--screenshot", "last.png")
    for hz in 880, 440:
        wait_for(lambda: window.pixels()[row_of(hz), WIDTH // 4].max() > 150, f"{hz} Hz")
    window.quit()
    column = picture("last.png")[:, WIDTH // 4].astype(int)
    first, second = column[row_of(880)], column[row_of(440)]
    assert first.max() > 150 and second.max() > 150 and np.abs(first - second).max() > 40
    assert column[row_of(220)].max() < 40


def test_a_broken_shader_is_reported_and_the_last_good_one_draws_on(screen):
    shader = Path(shutil.copytree(ROOT / "shaders", "shaders")) / "waterfall.frag"
    source = shader.read_text()
    window = screen.open(write_wav("a.wav", sine(220, 0.5)), *PLAIN, "--backend", "cpu",
                         "--shader-dir", "shaders")
    wait_for_tone(window, 220, WIDTH // 2 + 50)
    top = window.pixels()[:40]
    shader.write_text(source + "\nnonsense here\n")
    window.wait_for_message("waterfall.frag:")
    wait_for(lambda: (window.pixels()[:40] != top).mean() > 0.2, "the log in the window")
    wait_for_tone(window, 220, WIDTH // 2 + 50)
    shader.write_text(source)
    window.wait_for_message("reloaded")
    window.quit()


def test_what_cannot_work_is_refused_before_the_window_opens():
    write_wav("a.wav", sine(440, 1))
    assert "no display" in refusal("--demo", "--stats", "stats.json")
    assert "missing.wav" in refusal("missing.wav")
    assert "nowhere" in refusal("--demo", "--screenshot", "nowhere/a.png")
    assert ".flac" in refusal("--record", "a.mp3", status=2)
    assert "two outputs" in refusal("--stats", "x", "--screenshot", "x", status=2)
    assert "--size" in refusal("--size", "9000x100", status=2)
    assert os.listdir() == ["a.wav"]


def test_what_the_machine_or_the_audio_lacks_is_one_line(screen):
    write_wav("a.wav", sine(440, 1))
    old = {"MESA_GL_VERSION_OVERRIDE": "2.1"}
    assert "OpenGL 3.3" in refusal("--demo", env=old)
    assert "nonesuch" in refusal("--input", "nonesuch", *SMALL, "--record", "r.wav")
    assert "--fmax" in refusal("a.wav", "--fmax", "30000", *SMALL, "--screenshot", "a.png")
    assert "--start" in run("a.wav", "--start", "5", *SMALL, status=1).stderr
    assert os.listdir() == ["a.wav"]
