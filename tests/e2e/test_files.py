"""Files as people have them, seen through export."""
import csv
import json
import os
import socket
import struct
import subprocess
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pytest

from program import SHARED_AUDIO, needs_shared_audio, refusal, run, sine, write_wav

RATE = 44100
FORMATS = SHARED_AUDIO / "formats"
DATA_SIZE_AT = 40
AAC_PADDING = 1024  # Newer versions of FFmpeg drop up to this much at the end of an MP4.


class Heard(NamedTuple):
    level: np.ndarray  # At 440 Hz, frame by frame.
    samples: int
    rate: int
    warnings: list


def hear(path, *options, piped=False):
    result = run("export", "--fmin", 440, "--bins", 1, "--bins-per-octave", 12, *options,
                 "--stats", "stats.json", "-o", "out.npy", "--", "-" if piped else path,
                 input=Path(path).read_bytes() if piped else b"", text=False)
    stats = json.loads(Path("stats.json").read_text())
    return Heard(np.load("out.npy")[0], stats["samples"], stats["sample_rate"],
                 result.stderr.decode().splitlines())


def ffmpeg(*arguments):
    return subprocess.check_output(["ffmpeg", "-v", "error", "-nostdin", *map(str, arguments)])


def encode(name, *options, seconds=1, rate=RATE, channels=2):
    write_wav("source.wav", np.tile(sine(440, seconds, rate)[:, None], channels), rate)
    ffmpeg("-i", "source.wav", *options, name)
    return Path(name)


def assert_tone(level):
    assert np.median(level) == pytest.approx(0.5, rel=0.07)


def assert_length(heard, expected, name):
    slack = AAC_PADDING if name.endswith((".m4a", ".mp4")) else 0
    assert expected - slack <= heard.samples <= expected, name


@needs_shared_audio
def test_shared_formats_have_their_expected_lengths():
    with open(FORMATS / "expected.tsv") as table:
        rows = [row for row in csv.DictReader(table, delimiter="\t")
                if row["ffmpeg_decodes"] == "yes"]
    assert rows
    for row in rows:
        heard = hear(FORMATS / row["file"])
        assert heard.rate == int(row["sample_rate"]) and not heard.warnings, row
        assert_length(heard, round(float(row["seconds"]) * heard.rate), row["file"])


PICTURE = ["-f", "lavfi", "-i", "color=s=32x32:d=1.5", "-map", 1, "-map", 0]


@pytest.mark.parametrize("name, options", [
    ("a.flac", []), ("a.opus", []), ("a.m4a", []), ("a.caf", []),
    ("headerless.mp3", ["-q:a", 2, "-write_xing", 0]),
    ("cover.mp3", [*PICTURE, "-vf", "select=not(n)"]),
    ("video.mp4", [*PICTURE, "-c:v", "mpeg4"]),
    ("video.ts", PICTURE),
])
def test_a_file_and_a_pipe_give_what_ffmpeg_decodes(name, options):
    encode(name, *options)
    expected = len(ffmpeg("-i", name, "-ac", 1, "-f", "u8", "-"))
    for piped in False, True:
        heard = hear(name, piped=piped)
        assert_length(heard, expected, name)
        assert not heard.warnings
        assert_tone(heard.level)


def test_a_big_endian_wav():
    subprocess.run(["sox", encode("a.wav"), "-B", "big.wav"], check=True)
    assert_tone(hear("big.wav").level)


@pytest.mark.parametrize("stated, warnings", [(0, 0), (0xFFFFFFFF, 0), (0x7FFFF000, 0),
                                              (4000, 1), (10 ** 8, 1)])
def test_a_wav_is_read_whatever_length_it_states(stated, warnings):
    sound = bytearray(write_wav("a.wav", sine(440, 1)).read_bytes())
    struct.pack_into("<I", sound, DATA_SIZE_AT, stated)
    Path("a.wav").write_bytes(sound)
    for piped in False, True:
        heard = hear("a.wav", piped=piped)
        assert (heard.samples, len(heard.warnings)) == (RATE, warnings)


@pytest.mark.parametrize("trailer", [b"LIST" + struct.pack("<I", 9000) + bytes(9000),
                                     b"ID3\3" + bytes(9000), b"TAG" + bytes(125), bytes(500)],
                         ids=["chunk", "id3v2", "id3v1", "padding"])
def test_what_follows_a_wav_is_not_sound(trailer):
    Path("a.wav").write_bytes(write_wav("a.wav", sine(440, 1)).read_bytes() + trailer)
    heard = hear("a.wav")
    assert heard.samples == RATE and not heard.warnings


@pytest.mark.parametrize("kind, slack", [("ogg", 0), ("flac", 0), ("wav", 0), ("mp3", 0.2),
                                         ("aac", 0.2)])
def test_a_chained_stream_keeps_its_pitch_level_and_length(kind, slack):
    links = [encode(f"{rate}.{kind}", seconds=2, rate=rate, channels=channels)
             for rate, channels in [(RATE, 2), (22050, 1), (48000, 2)]]
    Path("chain").write_bytes(b"".join(link.read_bytes() for link in links))
    heard = hear("chain", piped=kind == "ogg")
    assert heard.rate == RATE and len(heard.warnings) == 1 and "higher rate" in heard.warnings[0]
    assert abs(heard.samples - 6 * RATE) <= slack * RATE + 2
    for third in np.array_split(heard.level, 3):
        assert_tone(third)


@pytest.mark.parametrize("kind", ["wav", "flac", "mp3", "ogg", "aiff"])
def test_a_truncated_file_gives_what_it_holds(kind):
    sound = encode(f"a.{kind}", seconds=8).read_bytes()
    Path("cut").write_bytes(sound[:len(sound) * 3 // 4])
    heard = hear("cut")
    assert 3 * RATE < heard.samples < 7 * RATE
    assert len(heard.warnings) == 1 and "truncated" in heard.warnings[0]
    assert_tone(heard.level)


@pytest.mark.parametrize("kind", ["flac", "mp3", "ogg"])
def test_decoding_goes_on_after_damage(kind):
    sound = bytearray(encode(f"a.{kind}", seconds=8).read_bytes())
    sound[len(sound) // 2:len(sound) // 2 + 600] = bytes(600)
    Path("holed").write_bytes(sound)
    heard = hear("holed")
    assert heard.samples > 5.5 * RATE
    assert len(heard.warnings) == 1 and "damaged" in heard.warnings[0]


def test_non_finite_samples_count_as_zero():
    samples = np.tile(sine(440, 1)[:, None], 2)
    spots = [10, 20000, 40000]
    samples[spots, 0] = 0
    clean = hear(write_wav("clean.wav", samples))
    samples[spots, 0] = np.nan, np.inf, -np.inf
    heard = hear(write_wav("bad.wav", samples))
    assert np.array_equal(heard.level, clean.level)
    assert len(heard.warnings) == 1 and "NaN" in heard.warnings[0]


def test_huge_samples_are_called_so():
    assert "too large" in hear(write_wav("huge.wav", sine(440, 1, amplitude=3e38))).warnings[0]


@pytest.mark.parametrize("channels, warnings", [((1, 2, 2), 1), ((2, 1, 2), 0)])
def test_a_chained_stream_warns_only_of_a_loss(channels, warnings):
    Path("chain").write_bytes(b"".join(
        encode(f"{n}.ogg", seconds=1, channels=count).read_bytes()
        for n, count in enumerate(channels)))
    assert len(hear("chain").warnings) == warnings


def test_channels_that_cancel_draw_a_warning():
    write_wav("a.wav", sine(440, 1)[:, None] * [1, -1])
    warnings = hear("a.wav").warnings
    assert len(warnings) == 1 and "--channel" in warnings[0]
    for channel in "left", "right", "side", 2:
        heard = hear("a.wav", "--channel", channel)
        assert not heard.warnings
        assert_tone(heard.level)


def test_sixty_four_channels_and_no_more():
    write_wav("64.wav", sine(440, 0.3)[:, None] * (np.arange(64) == 63))
    assert_tone(hear("64.wav", "--channel", 64).level)
    mix = hear("64.wav")
    assert not mix.warnings
    assert_tone(mix.level * 64)
    assert "64" in refusal("export", write_wav("a.wav", np.zeros((9, 65))), "-o", "out.npy")


@pytest.mark.parametrize("rate, beyond", [(100, 99), (768000, 768001)])
def test_the_limits_of_rate(rate, beyond):
    run("export", write_wav("a.wav", [0.5, 0.1, -0.2], rate), "-o", "out.npy")
    values = np.load("out.npy")
    assert values.shape[1] == 1 and values.min() > 0
    assert f"{beyond} Hz" in refusal("export", write_wav("a.wav", [0.5], beyond), "-o", "b.npy")


def test_files_with_no_audio_are_refused():
    Path("empty.wav").touch()
    write_wav("header.wav", [])
    Path("text.mp3").write_text("Not sound at all.\n" * 300)
    Path("noise.mp3").write_bytes(np.random.default_rng(2).bytes(50000))
    ffmpeg("-f", "lavfi", "-i", "color=s=32x32:d=0.2", "mute.avi")
    os.mkdir("folder")
    for name, cause in [("empty.wav", "empty"), ("header.wav", "empty"), ("text.mp3", "not audio"),
                        ("noise.mp3", "not audio"), ("mute.avi", "no audio"), ("folder", "folder"),
                        ("missing.wav", "No such file")]:
        line = refusal("export", name, "-o", "out.npy")
        assert line.startswith(f"tonefall: {name}: ") and cause in line.split(": ", 2)[2]
    assert not Path("out.npy").exists()


@pytest.mark.parametrize("name", ["a b 音.wav", "%03d.png", "concat:a|b", "pipe:0", "-a.m3u8",
                                  "file://folder/a.wav"])
def test_a_name_is_only_a_name(name):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    write_wav(name, sine(440, 0.1))
    assert hear(name).samples == RATE // 10


def test_a_playlist_opens_nothing():
    write_wav("a.wav", sine(440, 0.1))
    with socket.create_server(("127.0.0.1", 0)) as server:
        url = f"http://127.0.0.1:{server.getsockname()[1]}/a.ts"
        Path("hls.m3u8").write_text(
            f"#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\n{url}\n#EXT-X-ENDLIST\n")
        Path("concat.wav").write_text("ffconcat version 1.0\nfile a.wav\n")
        for name in "hls.m3u8", "concat.wav":
            assert "playlist" in refusal("export", name, "-o", "out.npy")
        assert "No such file" in refusal("export", url, "-o", "out.npy")
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()
