"""Videos, judged by decoding them."""
import json
import subprocess
from pathlib import Path

import numpy as np
import pytest

from program import refusal, run, sine, write_wav

GRAY = ["--bare", "--colormap", "gray", "--floor", -80, "--ceiling", 0]


def streams(path):
    probe = subprocess.check_output(["ffprobe", "-v", "error", "-show_streams", "-of", "json",
                                     path])
    return {stream["codec_type"]: stream for stream in json.loads(probe)["streams"]}


def decode(path, *output):
    return subprocess.check_output(["ffmpeg", "-v", "error", "-nostdin", "-i", path, *output, "-"])


def frames(path):
    video = streams(path)["video"]
    rgb = np.frombuffer(decode(path, "-f", "rawvideo", "-pix_fmt", "rgb24"), np.uint8)
    return rgb.reshape(-1, video["height"], video["width"], 3).astype(int)


def sound(path):
    return np.frombuffer(decode(path, "-f", "f32le", "-ac", "1", "-ar", "48000"), "<f4")


@pytest.mark.parametrize("rate, channels, fps, start", [(44100, 2, 25, 0), (22050, 6, 60, 0.5)])
def test_picture_and_sound_are_in_step(rate, channels, fps, start):
    onset = 1.01
    beep = np.concatenate([np.zeros(round(onset * rate)), sine(5000, 0.49, rate)])
    write_wav("beep.wav", np.stack([beep] * channels, axis=1), rate)
    run("render", "beep.wav", "-o", "out.mp4", "--size", "160x120", "--fps", fps, "--span", 1,
        "--start", start, *GRAY)
    pictures = frames("out.mp4")
    assert len(pictures) == np.ceil((1.5 - start) * fps)
    first_seen = np.argmax(pictures.max(axis=(1, 2, 3)) > 170)
    first_heard = np.argmax(np.abs(sound("out.mp4")) > 0.1) / 48000
    assert first_heard == pytest.approx(onset - start, abs=0.002)
    assert first_seen == int(first_heard * fps)


@pytest.mark.parametrize("fps, exact", [(23.976, "24000/1001"), (29.97, "30000/1001"),
                                        (59.94, "60000/1001"), (12.5, "25/2")])
def test_fractional_frame_rates_are_exact(fps, exact):
    run("render", write_wav("a.wav", sine(440, 0.5)), "-o", "a.mp4", "--size", "64x64",
        "--fps", fps)
    assert streams("a.mp4")["video"]["r_frame_rate"] == exact


def test_the_file_is_what_every_player_takes():
    write_wav("tone.wav", sine(440, 0.5, 96000), 96000)
    result = run("render", "tone.wav", "-o", "out.mp4", "--size", "481x271", "--stats", "s.json")
    assert "482x272" in result.stderr and len(result.stderr.splitlines()) == 1
    found = streams("out.mp4")
    assert {"codec_name": "h264", "pix_fmt": "yuv420p", "color_space": "bt709", "width": 482,
            "height": 272, "r_frame_rate": "30/1"}.items() <= found["video"].items()
    assert {"codec_name": "aac", "profile": "LC",
            "sample_rate": "48000"}.items() <= found["audio"].items()
    data = Path("out.mp4").read_bytes()
    assert data.index(b"moov") < data.index(b"mdat")
    stats = json.loads(Path("s.json").read_text())
    assert stats["frames_drawn"] == 15
    assert all(stats["stage_seconds"][stage] > 0 for stage in ("draw", "encode"))


def test_the_last_frame_has_the_colours_of_the_picture():
    write_wav("tone.wav", sine(440, 2, amplitude=0.05))
    look = ["--size", "64x240", "--bare", "--fmin", 415, "--bins", 3, "--bins-per-octave", 12]
    run("render", "tone.wav", "-o", "out.mp4", "--span", 2, "--fps", 5, *look)
    run("render", "tone.wav", "-o", "out.png", *look)
    assert np.abs(frames("out.mp4")[-1] - frames("out.png")[0])[:, 16:48].mean() < 3


@pytest.mark.parametrize("samples, rate", [(1, 44100), (150, 100), (76800, 768000)])
def test_extreme_audio_makes_a_video_on_a_pipe(samples, rate):
    write_wav("odd.wav", np.full(samples, 0.25), rate)
    piped = run("render", "odd.wav", "-o", "-", "--format", "mp4", "--size", "64x64", "--fps", 10,
                text=False)
    Path("out.mp4").write_bytes(piped.stdout)
    assert len(frames("out.mp4")) == np.ceil(10 * samples / rate)


def test_a_size_beyond_the_codec_is_refused():
    assert "--size" in refusal("render", "any.wav", "-o", "x.mp4", "--size", "9000x100", status=2)


@pytest.mark.parametrize("layout, span, seconds", [("across", 1, 2.4), ("down", 1, 2.4),
                                                   ("across", 0.04, 0.2)])
def test_columns_kept_from_earlier_frames_stay_in_place(layout, span, seconds):
    time = np.arange(3 * 44100) / 44100
    write_wav("siren.wav", 0.3 * np.sin(2 * np.pi * 3000 * time + 250 * np.sin(9 * time)))
    look = ["--size", "120x120", "--layout", layout, "--fmin", 2000, "--fmax", 4000, *GRAY]
    run("render", "siren.wav", "-o", "out.mp4", "--span", span, "--duration", seconds, "--fps", 20,
        *look)
    run("render", "siren.wav", "-o", "out.png", "--start", seconds - span, "--duration", span,
        *look)
    assert np.abs(frames("out.mp4")[-1] - frames("out.png")[0]).mean() < 2
