"""Running the built program, and making audio for it."""
import os
import resource
import struct
import subprocess
from pathlib import Path

import numpy as np
import pytest

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("TONEFALL_BUILD", ROOT / "build"))
TONEFALL = BUILD / "tonefall"
SHARED_AUDIO = ROOT.parent / "shared" / "audio"
SANITIZED = bool(os.environ.get("TONEFALL_SANITIZE"))

needs_shared_audio = pytest.mark.skipif(not SHARED_AUDIO.is_dir(), reason="no ../shared/audio")
unsanitized = pytest.mark.skipif(SANITIZED,
                                 reason="a sanitizer changes what this measures or links")


def run(*arguments, status=0, env=None, timeout=120, text=True, **options):
    """Runs the program to its end and checks its exit status. `env` adds to the environment."""
    result = subprocess.run([TONEFALL, *map(str, arguments)], capture_output=True, text=text,
                            timeout=timeout, env={**os.environ, **(env or {})}, **options)
    assert result.returncode == status, result.stderr
    return result


def refusal(*arguments, status=1, **options):
    """The single line with which the program refuses these arguments."""
    lines = run(*arguments, status=status, **options).stderr.splitlines()
    assert len(lines) == 1 and lines[0].startswith("tonefall: "), lines
    return lines[0]


def output_of(*command, **options):
    """What another program prints. It must succeed."""
    result = subprocess.run(list(map(str, command)), capture_output=True, text=True, **options)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


def preloaded(module, fault=""):
    """What the environment needs for one of the tests' stand-in drivers to act out a fault."""
    return {"LD_PRELOAD": str(BUILD / "tests" / f"lib{module}.so"), "FAULT": fault,
            "FAULT_FILE": str(Path("broken").resolve())}


def capped(megabytes):
    """A preexec_fn that caps the program's address space."""
    return lambda: resource.setrlimit(resource.RLIMIT_AS, (megabytes * 10**6,) * 2)


def sine(hz, seconds, rate=44100, amplitude=0.5):
    return amplitude * np.sin(2 * np.pi * hz * np.arange(round(seconds * rate)) / rate)


def write_wav(path, samples, rate=44100):
    """Writes float32 WAV from an array shaped (samples,) or (samples, channels)."""
    samples = np.asarray(samples, "<f4")
    channels = 1 if samples.ndim == 1 else samples.shape[1]
    header = struct.pack("<4sI4s4sIHHIIHH4sI", b"RIFF", 36 + samples.nbytes, b"WAVE", b"fmt ", 16,
                         3, channels, rate, rate * channels * 4, channels * 4, 32,
                         b"data", samples.nbytes)
    Path(path).write_bytes(header + samples.tobytes())
    return Path(path)


def read_audio(path):
    """A file's first channel at its own rate, as FFmpeg decodes it."""
    raw = subprocess.run(["ffmpeg", "-v", "error", "-nostdin", "-i", f"file:{path}", "-af",
                          "pan=mono|c0=c0", "-f", "f32le", "-"], capture_output=True,
                         check=True).stdout
    return np.frombuffer(raw, "<f4")
