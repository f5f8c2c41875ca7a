"""The transform and its inverse."""
import math
import os
import warnings
from typing import Any, Literal, Optional

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _arguments as check
from ._engines import Device, Engine, Settings, borrowed
from ._interrupt import interruptible
from ._library import BACKEND_CPU, OUTPUTS, Audio, call

Output = Literal["magnitude", "complex", "sharpened"]

# The work of one call to C, after which Python can see Ctrl+C: about a tenth of a second.
_FLOP_PER_CORE = 5e9
_FLOP_PER_GPU = 1e11
_MOST_VALUES = 1 << 27

_DEFAULT_TOP_HZ = 20000


def settings_of(sr: float, fmin: float, bins: Optional[int], bins_per_octave: int, hop: int,
                gamma: float, filter_scale: float = 1) -> Settings:
    return Settings(check.positive("the sample rate", sr), check.positive("fmin", fmin), 0,
                    0 if bins is None else check.count("the number of bins", bins),
                    check.count("bins per octave", bins_per_octave), check.count("the hop", hop),
                    float(gamma), check.positive("the filter scale", filter_scale))


def _bins_that_fit(settings: Settings) -> int:
    """How many lie under half the rate with their bandwidths. It may be 0 or less."""
    alpha = math.tanh(math.log(2) / settings.bins_per_octave)
    top_hz = (settings.sample_rate / 2 - 2 * settings.gamma_hz) / (1 + 2 * alpha)
    if not 0 < top_hz < math.inf:
        return 0
    return 1 + math.floor(settings.bins_per_octave * math.log2(top_hz / settings.fmin_hz))


def _with_range(settings: Settings, fmax: Optional[float]) -> Settings:
    most = _bins_that_fit(settings)
    if 0 < most < settings.bins:
        raise ValueError(f"bins={settings.bins} reaches above what {settings.sample_rate:g} Hz "
                         f"audio holds; the highest that fits is {most}")
    if fmax is not None:
        return settings._replace(fmax_hz=check.positive("fmax", fmax))
    if not settings.bins and settings.fmin_hz >= _DEFAULT_TOP_HZ:
        return settings._replace(bins=max(most, 1))
    return settings


def transform_into(engine: Engine, signal: NDArray[np.float32], output: str, out: NDArray[Any],
                   first_sample: int = 0) -> None:
    """Fills `out`, contiguous and shaped (frames, bins), with frames from 0 on."""
    on_cpu = call("device_backend", engine.device) == BACKEND_CPU
    flop = _FLOP_PER_CORE * (os.cpu_count() or 1) if on_cpu else _FLOP_PER_GPU
    frame_flop = call("plan_flop", engine.plan, 1024 * engine.key[0].hop_samples) / 1024
    step = 1 + int(min(flop / frame_flop, _MOST_VALUES / engine.bins))
    audio = Audio(signal.ctypes.data, len(signal), first_sample)
    for first in range(0, len(out), step):
        block = out[first:first + step]
        call("transform", engine.handle, audio, first, len(block), OUTPUTS[output],
             block.ctypes.data)


def cqt(y: ArrayLike, sr: float, *, fmin: float = 27.5, bins: Optional[int] = None,
        fmax: Optional[float] = None, bins_per_octave: int = 48, hop: int = 256, gamma: float = 0,
        output: Output = "magnitude", device: Device = None) -> NDArray[Any]:
    """The constant-Q transform of `y`, shaped (..., bins, frames).

    A sine of amplitude A on a bin reads A. Frame t is centred on sample t * hop, and there are
    samples // hop + 1 frames. Samples that are not finite count as zero.

    y: audio shaped (..., samples).
    sr: its sample rate in Hz.
    fmin: the lowest bin in Hz. Bin k lies at fmin * 2 ** (k / bins_per_octave).
    bins: how many; by default up to 20 kHz, or the rate's limit if that is lower or if fmin is
        20 kHz or more.
    fmax: the top of the range in Hz, in place of `bins`.
    hop: samples from one frame to the next.
    gamma: in Hz; above 0, it shortens the bass windows.
    output: "magnitude" (float32), "complex" (complex64), or "sharpened" (float32), which moves
        each magnitude to the bin of its true frequency.
    device: "cpu", "opencl", or an OpenCL device's index or part of its name. By default a GPU if
        one works, and the CPU otherwise or in a forked process.
    """
    if output not in OUTPUTS:
        raise ValueError(f"output must be 'magnitude', 'complex' or 'sharpened', not {output!r}")
    signals = check.audio(y)
    settings = _with_range(settings_of(sr, fmin, bins, bins_per_octave, hop, gamma), fmax)
    batch, frames = signals.shape[:-1], signals.shape[-1] // settings.hop_samples + 1
    with borrowed(settings, device) as engine:
        out = np.empty((*batch, frames, engine.bins), "c8" if output == "complex" else "f4")
        for index in np.ndindex(batch):
            transform_into(engine, check.samples(signals[index]), output, out[index])
    return out.swapaxes(-1, -2)


def icqt(X: ArrayLike, sr: float, *, length: Optional[int] = None, fmin: float = 27.5,
         bins_per_octave: int = 48, hop: int = 256, gamma: float = 0,
         device: Device = None) -> NDArray[np.float32]:
    """The audio, shaped (..., samples), whose transform comes nearest to `X`.

    X: a complex transform shaped (..., bins, frames), changed or not. Sound outside its bins is
        lost.
    length: how many samples to give; by default (frames - 1) * hop.

    The other arguments are those that `cqt` was given. The hop must be at most half of the highest
    bin's window, which the default is not for bins up to 20 kHz: the error names one that works.
    """
    transforms = np.asarray(X)
    if transforms.dtype.kind != "c":
        raise TypeError(f"icqt needs the phases of output='complex', not {transforms.dtype}")
    if transforms.ndim < 2 or transforms.shape[-1] == 0:
        raise ValueError(f"a transform is shaped (..., bins, frames), not {transforms.shape}")
    *batch, bins, frames = transforms.shape
    settings = settings_of(sr, fmin, bins, bins_per_octave, hop, gamma)
    if 0 < _bins_that_fit(settings) < bins:
        raise ValueError(f"{bins} bins from {fmin:g} Hz reach above what {sr:g} Hz audio holds; "
                         "give the arguments that cqt had, and X shaped (..., bins, frames)")
    if length is None:
        length = (frames - 1) * settings.hop_samples
    out = np.empty((*batch, check.count("length", length, 0, 2**50)), np.float32)
    if not (frames - 2) / 1.5 <= length / settings.hop_samples <= 1.5 * (frames + 1):
        warnings.warn(f"{frames} frames at hop={hop} are far from length={length}; is this the hop "
                      "that cqt had?", stacklevel=2)

    def invert(index: tuple[int, ...]) -> None:
        given = np.require(transforms[index].T, np.complex64, ["C", "A"])
        with borrowed(settings, device) as engine:
            call("invert", engine.handle, given.ctypes.data, frames, out[index].ctypes.data,
                 out.shape[-1])

    for index in np.ndindex(*batch):
        interruptible(lambda: invert(index))
    return out


def frequencies(bins: int, *, fmin: float = 27.5, bins_per_octave: int = 48) -> NDArray[np.float64]:
    """The frequency of each bin of a transform, in Hz."""
    steps = np.arange(check.count("the number of bins", bins, 0))
    octaves = steps / check.count("bins per octave", bins_per_octave)
    return np.asarray(check.positive("fmin", fmin) * np.exp2(octaves), np.float64)
