"""Pictures, judged by what they show."""
import io
import json
import os
import shutil
import signal
import subprocess
import time
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from program import TONEFALL, capped, refusal, run, sine, unsanitized, write_wav

RATE = 44100
FLOOR_DB = -102
STEP_DB = -FLOOR_DB / 255
HALF_DB = 20 * np.log10(0.5)
GRAY = ["--bare", "--colormap", "gray", "--floor", FLOOR_DB, "--ceiling", 0]
SEMITONES = ["--fmin", "A1", "--bins", 72, "--bins-per-octave", 12]

both_back_ends = pytest.mark.parametrize("backend", ["cpu", "opencl"])


def draw(audio, size, *options, **how):
    result = run("render", audio, "-o", "out.png", "--size", size, *options, **how)
    assert result.stderr == ""
    with Image.open("out.png") as picture:
        picture.load()
    assert "%dx%d" % picture.size == size
    return picture


def pixels(picture):
    return np.asarray(picture).astype(int)


def levels(audio, size, *options):
    """A bare picture in dB, shaped (rows from the bottom, columns)."""
    return pixels(draw(audio, size, *GRAY, *options))[::-1, :, 0] * STEP_DB + FLOOR_DB


def waterfall_box(picture):
    """Width, height, left and top."""
    return [int(part) for part in picture.text["waterfall"].replace("x", "+").split("+")]


def waterfall(picture):
    width, height, x, y = waterfall_box(picture)
    return pixels(picture)[y:y + height, x:x + width]


def row_of(picture, hz):
    """Where a frequency lies in the waterfall, in rows from its top."""
    low, high = float(picture.text["low-hz"]), float(picture.text["high-hz"])
    return len(waterfall(picture)) * np.log(high / hz) / np.log(high / low) - 0.5


def tone(hz=440, seconds=1):
    return write_wav(f"{hz}.wav", sine(hz, seconds))


def busy(seconds):
    """A rising tone over bursts of noise."""
    t = np.arange(seconds * RATE) / RATE
    noise = np.random.default_rng(1).normal(0, 0.05, len(t)) * (np.sin(7 * t) > 0.5)
    return write_wav("busy.wav", 0.3 * np.sin(2 * np.pi * 200 * (t + t * t)) + noise)


@both_back_ends
@pytest.mark.parametrize("rate, rows_per_bin", [(8000, 1), (44100, 7), (96000, 3)])
def test_tones_land_on_their_rows_at_their_level(backend, rate, rows_per_bin):
    bins = [0, 17, 36, 55, 70]
    chord = sum(sine(55 * 2 ** (k / 12), 3, rate) for k in bins)
    column = levels(write_wav("chord.wav", chord, rate), f"50x{72 * rows_per_bin}", *SEMITONES,
                    "--backend", backend)[:, 25]
    for k in bins:
        row = k * rows_per_bin + rows_per_bin // 2
        assert column[row] == pytest.approx(HALF_DB, abs=STEP_DB)
        assert column[row] == column[max(row - 8, 0):row + 8].max()
    assert column[27 * rows_per_bin] < -50


@pytest.mark.parametrize("size", ["1x1", "7x5", "333x100", "40x1000", "40x2999"])
def test_a_tone_reads_its_level_at_any_size(size):
    picture = levels(tone(880, 3), size)
    assert picture[:, picture.shape[1] // 2].max() == pytest.approx(HALF_DB, abs=STEP_DB)


def test_falling_layout_is_the_same_picture_turned():
    across = levels(busy(2), "200x144", *SEMITONES)
    down = levels("busy.wav", "144x200", *SEMITONES, "--layout", "down")
    assert np.abs(down.T - across).max() <= 1.01 * STEP_DB


@both_back_ends
def test_a_single_click_shows_at_any_width(backend):
    audio = np.zeros(60 * RATE)
    at = 1_234_567
    audio[at] = 1
    write_wav("click.wav", audio)
    peaks = []
    for width in (3, 100, 3001):
        top = levels("click.wav", f"{width}x64", "--backend", backend)[-1]
        assert abs(top.argmax() - at * width // len(audio)) <= 1
        peaks.append(top.max())
    assert min(peaks) > -40 and max(peaks) - min(peaks) < 1


@pytest.mark.parametrize("sharpen", ["--no-sharpen", "--sharpen"])
def test_an_excerpt_equals_that_part_of_the_whole(sharpen):
    whole = levels(busy(12), "600x200", sharpen)
    part = levels("busy.wav", "100x200", sharpen, "--start", "0:02", "--duration", 2)
    assert np.abs(part - whole[:, 100:200]).max() <= 1.01 * STEP_DB


def test_an_excerpt_ends_with_the_audio_and_cannot_start_after_it():
    assert draw(tone(), "64x64", "--start", 0.25, "--duration", 9).text["duration"] == "0.75"
    assert "--start" in refusal("render", tone(), "-o", "late.png", "--start", 2)
    assert not Path("late.png").exists()


def test_back_ends_draw_the_same_picture():
    cpu = levels(busy(3), "300x200", "--backend", "cpu")
    opencl = levels("busy.wav", "300x200", "--backend", "opencl")
    assert np.abs(cpu - opencl)[cpu > -70].max() <= 1.01 * STEP_DB


def test_the_widest_picture_has_no_seams():
    picture = levels(tone(440, 4), "65535x144", *SEMITONES)[:, 10000:-10000]
    assert np.ptp(picture[68:78], axis=1).max() <= 1.01 * STEP_DB
    assert picture[72:74].max() == pytest.approx(HALF_DB, abs=STEP_DB)


def test_the_tallest_picture_has_no_seams():
    column = levels(tone(440, 3), "3x65535", "--fmin", 415.305, "--bins", 3,
                    "--bins-per-octave", 12)[:, 1]
    assert column[32767] == pytest.approx(HALF_DB, abs=STEP_DB)
    assert np.abs(np.diff(column)).max() <= 1.01 * STEP_DB


@both_back_ends
def test_sharpening_draws_a_tone_between_bins_thin_and_true(backend):
    cents = 12.5 + 25 * 3
    audio = write_wav("between.wav", sine(440 * 2 ** (cents / 1200), 3))
    column = levels(audio, "30x600", "--fmin", 440, "--bins", 12, "--sharpen",
                    "--backend", backend)[:, 15]
    row_cents = (np.arange(600) + 0.5) / 2 - 12.5
    line = row_cents[column > column.max() - 20]
    assert line.mean() == pytest.approx(cents, abs=2)
    assert np.ptp(line) + 0.5 <= 8
    assert column.max() == pytest.approx(HALF_DB, abs=1)


def test_sharpening_makes_no_bright_lines_of_noise():
    noise = write_wav("noise.wav", np.random.default_rng(2).normal(0, 0.1, 3 * RATE))
    plain, sharp = levels(noise, "300x912"), levels(noise, "300x912", "--sharpen")
    for octave in range(0, 864, 96):
        assert sharp[octave:octave + 96].max() <= plain[octave:octave + 96].max() + 2


def test_a_framed_picture_states_its_settings_and_keeps_its_levels():
    picture = draw(tone(), "900x500", *GRAY[1:], "--title", "Éclat Ж", "--gamma", 5)
    assert {"Title": "Éclat Ж", "gamma-hz": "5", "sample-rate": "44100", "colormap": "gray",
            "floor": str(FLOOR_DB), "duration": "1"}.items() <= picture.text.items()
    column = waterfall(picture)[:, 401, 0]
    assert column.argmax() == pytest.approx(row_of(picture, 440), abs=1)
    assert column.max() * STEP_DB + FLOOR_DB == pytest.approx(HALF_DB, abs=1)


def test_title_and_theme_change_the_frame():
    dark = draw(tone(), "640x360")
    assert dark.text["Title"] == "440.wav"
    titled = draw(tone(), "640x360", "--title", "Other")
    assert (pixels(dark) != pixels(titled)).any() and (waterfall(dark) == waterfall(titled)).all()
    assert max(dark.getpixel((0, 0))) < 60
    assert min(draw(tone(), "640x360", "--theme", "light").getpixel((0, 0))) > 220


def header(size, *options):
    picture = draw(tone(), size, *options)
    *_, top = waterfall_box(picture)
    return pixels(picture)[:top - 6]


def test_the_caption_tells_of_transposition_and_filter_scale():
    assert draw(tone(), "320x200", "--transpose", "Bb").text["transpose"] == "2"
    assert (header("400x300", "--transpose", "Bb") != header("400x300")).any()
    assert (header("900x300", "--filter-scale", 2) != header("900x300")).any()


def test_a_caption_that_is_too_long_drops_whole_items():
    assert (header("440x300", "--gamma", 3.12345) == header("440x300", "--gamma", 4.12345)).all()


def test_characters_that_no_font_has_draw_one_warning():
    said = run("render", tone(), tone(220), "-o", "out/", "--size", "320x200",
               "--title", "a\U00051234").stderr.splitlines()
    assert len(said) == 1 and "no font" in said[0]


def test_a_name_that_is_not_text_still_makes_a_valid_title():
    name = os.fsdecode(b"a\xff\x1b%d: b.wav")
    picture = draw(write_wav(name, sine(440, 0.2)), "320x200")
    assert picture.text["Title"] == "a\ufffd\ufffd%d: b.wav"


def test_compare_overlays_files_of_different_rates_in_two_colours():
    write_wav("other.wav", sine(1760, 2, 16000), 16000)
    picture = draw(tone(220), "200x456", "--bare", "--compare", "other.wav")
    colours = waterfall(picture)
    low, high = (round(row_of(picture, hz)) for hz in (220, 1760))
    assert colours[low, 50].max() > 150 and colours[high, 50].max() > 150
    assert np.abs(colours[low, 50] - colours[high, 50]).max() > 60
    assert colours[low, 180].max() < 40 and colours[high, 180].max() > 150
    assert picture.text["colormap"] == "blue and orange"
    assert "gone.wav" in refusal("render", tone(), "-o", "x.png", "--compare", "gone.wav")


def test_what_a_small_picture_leaves_out():
    small = ["render", tone(), "-o", "a.png", "--size"]
    assert "no room for --tuner" in run(*small, "320x240", "--tuner").stderr
    assert "no room for --chroma" in run(*small, "480x270", "--tuner", "--chroma").stderr
    _, height, _, top = waterfall_box(draw(tone(), "2000x120"))
    assert top < 10 and 120 - top - height > 22  # The title gives way to the time axis.


def test_the_pitch_trace_follows_a_missing_fundamental():
    audio = write_wav("hollow.wav", sum(sine(200 * n, 2, amplitude=0.1) for n in range(2, 7)))
    plain, traced = draw(audio, "200x456", "--bare"), draw(audio, "200x456", "--bare", "--pitch")
    change = np.abs(pixels(traced) - pixels(plain)).sum(axis=2)
    for column in (30, 100, 170):
        assert change[:, column].argmax() == pytest.approx(row_of(plain, 200), abs=1.5)


def test_a_key_shades_its_notes():
    silence = write_wav("silence.wav", np.zeros(RATE))
    picture = draw(silence, "640x700", "--fmin", "C4", "--fmax", "C5", "--key", "D minor")
    shade = {note: waterfall(picture)[round(row_of(picture, 440 * 2 ** (note / 12))) + 5, 33].sum()
             for note in range(-7, 3)}
    inside = [shade.pop(note) for note in (-7, -5, -4, -2, 0, 1)]
    assert min(inside) > max(shade.values())
    narrow = draw(silence, "640x700", "--key", "D minor")
    assert 0 < np.ptp(waterfall(narrow)[:, 33]) < np.ptp(waterfall(picture)[:, 33]) / 2


def test_automatic_tuning_and_levels_are_found_and_stated():
    melody = np.concatenate([sine(432 * 2 ** (n / 12), 0.6, amplitude=0.001) for n in (0, 3, 7, 5)])
    run("render", write_wav("quiet.wav", melody), "-o", "out.png", "--size", "320x200",
        "--a4", "auto", "--auto-level")
    text = Image.open("out.png").text
    assert float(text["a4"]) == pytest.approx(432, abs=0.7)
    assert -61 <= float(text["ceiling"]) <= -57 and float(text["floor"]) <= -100


def test_each_channel_can_be_drawn():
    write_wav("stereo.wav", np.stack([sine(110, 2), sine(880, 2)], axis=1))
    for channel, row in (("left", 12), ("right", 48)):
        column = levels("stereo.wav", "9x72", *SEMITONES, "--channel", channel)[:, 4]
        assert column.argmax() == row and column.max() == pytest.approx(HALF_DB, abs=STEP_DB)


def test_pipes_give_the_same_picture_as_files():
    piped = run("render", "-", "-o", "-", "--size", "90x60", "--bare", text=False,
                input=tone().read_bytes()).stdout
    assert (pixels(Image.open(io.BytesIO(piped))) == pixels(draw(tone(), "90x60", "--bare"))).all()


def test_a_batch_draws_each_file_as_if_alone():
    files = [write_wav("one.wav", [0.5]), write_wav("slow.wav", sine(30, 5, 200), 200), tone()]
    Path("bad.wav").write_text("not sound")
    assert "bad.wav" in refusal("render", "bad.wav", *files, "-o", "all/", "--size", "400x240")
    assert sorted(os.listdir("all")) == ["440.png", "one.png", "slow.png"]
    assert (pixels(Image.open("all/440.png")) == pixels(draw(tone(), "400x240"))).all()


def test_two_devices_share_a_batch():
    files = [tone(hz, 0.5) for hz in (220, 330, 440, 550)]
    run("render", *files, "-o", "all/", "--size", "400x240", "--device", "0,1",
        env={"POCL_DEVICES": "pthread pthread"})
    for file in (files[0], files[-1]):
        shared = pixels(Image.open(f"all/{file.stem}.png"))
        assert (shared == pixels(draw(file, "400x240", "--device", "0"))).all()


def test_a_home_that_cannot_be_written_causes_no_chatter():
    draw(tone(), "400x240", env={"HOME": "/proc/none", "XDG_CACHE_HOME": "/proc/none"})


def test_stats_name_the_device_and_the_stages():
    draw(tone(), "64x64", "--backend", "opencl", "--interop", "copy", "--stats", "stats.json")
    stats = json.loads(Path("stats.json").read_text())
    assert {"backend": "opencl", "interop": "copy", "sample_rate": RATE, "samples": RATE,
            "frames_drawn": 1}.items() <= stats.items()
    assert all(stats["stage_seconds"][stage] > 0 for stage in ("transform", "draw", "encode"))


@pytest.mark.skipif(not shutil.which("localedef"), reason="no localedef")
def test_decimal_commas_change_nothing(tmp_path):
    subprocess.run(["localedef", "-i", "de_DE", "-f", "ISO-8859-1", tmp_path / "de_DE"], check=True)
    german = {"LOCPATH": str(tmp_path), "LC_ALL": "de_DE"}
    options = ["--backend", "opencl", "--gamma", 2.5]
    plain = draw(tone(), "640x360", *options)
    local = draw(tone(), "640x360", *options, env=german)
    assert local.text == plain.text and (pixels(local) == pixels(plain)).all()


def test_a_missing_driver_or_font_is_named_once(tmp_path):
    files = [tone(220), tone(440)]
    no_egl = {"__EGL_VENDOR_LIBRARY_DIRS": str(tmp_path)}
    assert "libegl-mesa0" in refusal("render", *files, "-o", "all/", env=no_egl)
    Path("fonts.conf").write_text("<fontconfig><cachedir>cache</cachedir></fontconfig>")
    no_font = {"FONTCONFIG_FILE": str(tmp_path / "fonts.conf")}
    assert "fonts-" in refusal("render", *files, "-o", "all/", "--size", "640x360", env=no_font)
    assert not list(Path("all").glob("*"))
    draw(tone(), "64x64", "--bare", env=no_font)


def test_sharing_that_cannot_work_is_an_error():
    assert "share" in refusal("render", tone(), "-o", "x.png", "--backend", "cpu",
                              "--interop", "share")


def test_a_signal_leaves_the_old_picture():
    Path("out.png").write_text("old")
    with subprocess.Popen([TONEFALL, "render", tone(), "-o", "out.png", "--size", "30000x30000",
                           "--verbose"], stderr=subprocess.PIPE, text=True) as process:
        assert any("planned" in line for line in process.stderr)
        time.sleep(0.3)
        process.send_signal(signal.SIGTERM)
        process.communicate(timeout=60)
    assert process.returncode != 0
    assert sorted(os.listdir()) == ["440.wav", "out.png"] and Path("out.png").read_text() == "old"


@unsanitized
def test_a_memory_cap_is_refused_or_lived_within():
    arguments = "render", write_wav("a.wav", sine(440, 1)), "-o", "a.png", "--size", "320x200"
    assert "ulimit -v" in refusal(*arguments, preexec_fn=capped(500))
    run(*arguments, "--threads", 1, preexec_fn=capped(900), env={"LP_NUM_THREADS": "2"})
    assert Image.open("a.png").size == (320, 200)


def test_a_figure_has_a_size_on_paper_and_text_to_match():
    tone = write_wav("a.wav", sine(440, 1))
    plain = draw(tone, "800x500")
    double = draw(tone, "1600x1000", "--dpi", 192)
    assert "dpi" not in plain.info and double.info["dpi"] == pytest.approx((192, 192), abs=0.02)
    assert double.text["waterfall"] == draw(tone, "1600x1000", "--ui-scale", 2).text["waterfall"]
    assert double.text["waterfall"] != draw(tone, "1600x1000").text["waterfall"]


@pytest.mark.parametrize("layout", ["across", "down"])
def test_a_plain_axis_replaces_the_keyboard_and_titles_get_room(layout):
    tone = write_wav("a.wav", sine(440, 1, amplitude=1e-3))
    keyed, plain, titled = (draw(tone, "800x500", "--layout", layout, "--title", "", *options)
                            for options in ([], ["--hz-axis"], ["--hz-axis", "--axis-titles"]))
    white = [pixels(picture).min(axis=2) > 180 for picture in (keyed, plain, titled)]
    assert white[0].sum() > 5000 and white[1].sum() < 300
    # Only titles are this bright: one stands upright at the left, and one lies along the bottom.
    rows, columns = np.nonzero(white[2][:, :40])
    assert np.ptp(rows) > 3 * np.ptp(columns) > 0 and not white[1][:, :40].any()
    assert white[2][-30:].any() and not white[1][-30:].any()


def test_an_untitled_figure_has_no_caption():
    titled, untitled = (draw(tone(), "800x500", "--dpi", 96, "--title", title)
                        for title in ("A", ""))
    assert waterfall(untitled).shape[0] > waterfall(titled).shape[0]
