"""Clocks, tracks, tags and guessed formats, seen through export."""
import struct
from pathlib import Path

import numpy as np
import pytest

from program import SHARED_AUDIO, needs_shared_audio, output_of, refusal, run, sine, write_wav
from test_files import DATA_SIZE_AT, RATE, assert_tone, encode, ffmpeg, hear

VIDEO = ["-f", "lavfi", "-i", "color=s=32x32:d=9"]
ID3V1 = b"TAG" + b"A title".ljust(125, b"\0")
ID3V2 = b"ID3\3\0\0\0\0\x10\0" + b"TIT2\0\0\0\2\0\0\0a".ljust(2048, b"\0")
APE = (b"APETAGEX" + struct.pack("<4I8x", 2000, 32, 0, 0xA0000000) +
       b"APETAGEX" + struct.pack("<4I8x", 2000, 32, 0, 0x80000000))


def chunk(name, body):
    return name + struct.pack("<I", len(body)) + body


def two_notes():
    """Six seconds, with A4 at 1 and at 4 s."""
    seconds = np.arange(6 * RATE) / RATE
    return write_wav("notes.wav", sine(440, 6) * ((seconds - 1) % 3 < 0.5))


def onsets(heard):
    on = heard.level > 0.25
    return list(np.flatnonzero(on[1:] & ~on[:-1]) * 256 / heard.rate)


CONTAINERS = [("a.mp4", "aac"), ("a.mkv", "flac"), ("b.mkv", "libvorbis"), ("a.ts", "mp2")]


@pytest.mark.parametrize("name, codec", CONTAINERS)
def test_sound_that_starts_late_is_heard_late(name, codec):
    ffmpeg(*VIDEO, "-itsoffset", 2.5, "-i", two_notes(), "-c:a", codec, name)
    heard = hear(name)
    assert onsets(heard) == pytest.approx([3.5, 6.5], abs=0.015) and not heard.warnings


@pytest.mark.parametrize("name, codec", CONTAINERS)
def test_lost_packets_become_a_gap(name, codec):
    ffmpeg("-i", two_notes(), "-af", "aselect='not(between(t,2,3))'", "-c:a", codec, name)
    heard = hear(name, piped=name == "a.ts")
    assert onsets(heard) == pytest.approx([1, 4], abs=0.015)
    assert len(heard.warnings) == 1 and "missing" in heard.warnings[0]


def test_one_lost_packet_counts():
    ffmpeg("-i", two_notes(), "-bsf:a", "noise=drop='eq(n,100)'", "a.webm")
    heard = hear("a.webm")
    assert heard.samples == pytest.approx(6 * 48000, abs=50) and len(heard.warnings) == 1


@pytest.mark.parametrize("name", ["a.opus", "a.oga"])
def test_a_lost_ogg_page_is_a_gap_in_its_own_place(name):
    ffmpeg("-i", two_notes(), *["-frame_size", 4410] * (name == "a.oga"), name)
    pages = Path(name).read_bytes().split(b"OggS")
    del pages[5]  # From 2 to 3 s, before the page with the second note.
    Path(name).write_bytes(b"OggS".join(pages))
    pages[5:6] = []
    Path("later").write_bytes(b"OggS".join(pages))
    for heard in hear(name), hear("later", piped=True):
        assert onsets(heard) == pytest.approx([1, 4], abs=0.015) and len(heard.warnings) == 1


@pytest.mark.parametrize("shift, most_seconds, warnings", [
    ("36000*gte(N,30)", 6, ["leap"]),
    ("200*floor(N/5)", 312, ["missing", "leap"]),
    ("0.008*mod(N,2)+0.0002*N", 6, []),
], ids=["one leap", "many gaps", "jitter and drift"])
def test_timestamps_cannot_make_hours_of_silence(shift, most_seconds, warnings):
    ffmpeg("-i", two_notes(), "-c:a", "flac", "true.mkv")
    ffmpeg("-i", "true.mkv", "-c", "copy", "-bsf:a", f"setts=ts='TS+({shift})/TB'", "a.mkv")
    heard = hear("a.mkv")
    assert 6 <= heard.samples / RATE <= most_seconds and len(heard.warnings) == len(warnings)
    assert all(word in line for word, line in zip(warnings, heard.warnings))


@pytest.mark.parametrize("name", ["a.mkv", "a.mp4", "a.ts", "a.mpg"])
def test_a_track_can_be_chosen(name):
    ffmpeg("-i", write_wav("e.wav", sine(659, 1)), "-i", write_wav("a.wav", sine(440, 1)),
           "-map", 0, "-map", 1, name)
    first, second = hear(name), hear(name, "--track", 2)
    assert len(first.warnings) == 1 and "2 audio tracks" in first.warnings[0]
    assert np.median(first.level) < 0.01 and not second.warnings
    assert_tone(second.level)
    assert "has 2 audio tracks" in refusal("export", name, "--track", 3, "-o", "out.npy")


@pytest.mark.parametrize("rate, seconds", [(8000, 1), (44100, 1), (96000, 1), (1024000, 0.25),
                                           (48000, 1 / 8000)])
def test_a_chosen_rate_keeps_length_and_level(rate, seconds):
    too_high = sine(15560, seconds, rate) * (rate > 32000)  # It would fold to 440 Hz.
    heard = hear(write_wav("a.wav", sine(440, seconds, rate) + too_high, rate), "--rate", 16000)
    assert (heard.rate, heard.samples, heard.warnings) == (16000, round(16000 * seconds), [])
    if seconds == 1:
        assert np.median(heard.level) == pytest.approx(0.5, abs=0.001)


def test_no_axes_leaves_the_values_alone():
    write_wav("a.wav", sine(440, 0.2))
    run("export", "a.wav", "-o", "axes.npy")
    run("export", "a.wav", "--no-axes", "-o", "bare.npy")
    bare = Path("bare.npy").read_bytes()
    assert bare == Path("axes.npy").read_bytes()[:128 + np.load("axes.npy").nbytes]
    assert bare == run("export", "a.wav", "--no-axes", "-o", "-", text=False).stdout


@pytest.mark.parametrize("name, channels", [("a.wav", 3), ("a.flac", 3), ("a.wav", 6)])
def test_no_written_channel_is_called_a_subwoofer(name, channels):
    run("audio", write_wav("in.wav", np.zeros((999, channels))), "-o", name)
    layout = output_of("ffprobe", "-v", "error", "-of", "csv=p=0", "-show_entries",
                       "stream=channel_layout", name)
    assert layout.strip() in ("unknown", "3.0")


@needs_shared_audio
def test_shared_faults():
    faults = SHARED_AUDIO / "faults"
    assert onsets(hear(faults / "late-sound.mp4"))[0] == pytest.approx(3.5, abs=0.015)
    assert hear(faults / "lost-packets.webm").samples == pytest.approx(6 * 48000, abs=50)
    for name in "id3v1.flac", "zero-size-then-tag.wav":
        heard = hear(faults / name)
        assert heard.samples == heard.rate and not heard.warnings
    assert "known format" in refusal("export", faults / "headerless.cf32", "-o", "out.npy")


@pytest.mark.parametrize("before, after", [(b"", ID3V1), (ID3V2, ID3V1), (b"", APE + ID3V1),
                                           (b"", ID3V2)], ids=["v1", "both", "ape", "v2"])
def test_tags_around_a_flac_are_no_damage(before, after):
    tagged = before + encode("a.flac").read_bytes() + after
    for copies, piped in (1, False), (2, True):
        Path("tagged").write_bytes(tagged * copies)
        heard = hear("tagged", piped=piped)
        assert heard.samples == copies * RATE and not heard.warnings


@pytest.mark.parametrize("name", ["a.wv", "a.w64", "a.au"])
def test_an_id3v1_tag_may_follow_any_file(name):
    Path("tagged").write_bytes(encode(name).read_bytes() + ID3V1)
    heard = hear("tagged")
    assert heard.samples == RATE and not heard.warnings


@pytest.mark.parametrize("stated", [0, 0xFFFFFFFF])
@pytest.mark.parametrize("trailer", [
    chunk(b"LIST", b"INFO" + chunk(b"ICMT", b"take one" * 900)), chunk(b"id3 ", ID3V2), ID3V1, APE,
    chunk(b"cue ", bytes(28)) + chunk(b"iXML", b"<a/>" * 50)
], ids=["list", "id3v2", "id3v1", "ape", "chunks"])
def test_a_tag_ends_a_wav_that_states_no_length(stated, trailer):
    sound = bytearray(write_wav("a.wav", sine(440, 1)).read_bytes())
    struct.pack_into("<I", sound, DATA_SIZE_AT, stated)
    sound[8000:8012] = b"TAG<LIS<cue "  # Samples that spell these by chance are still samples.
    Path("a.wav").write_bytes(sound + trailer)
    heard = hear("a.wav", piped=stated != 0)
    assert heard.samples == RATE and not heard.warnings


@pytest.mark.parametrize("kind", ["<c8", "<f8", "<i2", ">i2", "u1"])
def test_samples_with_no_header_are_refused(kind):
    turns = np.exp(2j * np.pi * 0.01 * np.arange(20000))
    samples = 0.5 * turns if kind == "<c8" else 100 * turns.real + 100 * (kind == "u1")
    samples.astype(kind).tofile("raw")
    assert "known format" in refusal("export", "raw", "-o", "out.npy")


def test_dsd256_is_read():
    rate, block, blocks = 256 * 44100, 4096, 40
    count = 8 * block * blocks
    pulses = np.diff(np.floor(np.cumsum(0.5 + sine(440, count / rate, rate) / 2)), prepend=0)
    data = np.packbits(pulses.astype("u1"), bitorder="little").tobytes()
    Path("a.dsf").write_bytes(
        struct.pack("<4s3Q", b"DSD ", 28, 92 + len(data), 0) +
        struct.pack("<4sQ6IQ2I", b"fmt ", 52, 1, 0, 1, 1, rate, 1, count, block, 0) +
        struct.pack("<4sQ", b"data", 12 + len(data)) + data)
    heard = hear("a.dsf")
    assert (heard.rate, heard.samples, heard.warnings) == (705600, count // 16, [])
    assert_tone(heard.level)
