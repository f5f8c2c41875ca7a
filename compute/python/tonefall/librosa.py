"""librosa's `cqt` and `vqt`, with its arguments, shapes, scaling and phase.

    from tonefall.librosa import cqt, vqt

The values differ from librosa's by its own error: at the defaults, 1% of the largest for `cqt` and
8% for `vqt`. An argument that cannot be honoured raises ParameterError.
"""
import math
from collections.abc import Collection
from typing import Any, Optional, Union

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from . import _arguments as check
from ._engines import Settings, borrowed
from ._library import call
from ._transform import frequencies, settings_of, transform_into

__all__ = ["ParameterError", "cqt", "vqt"]

_MOST_BINS = 16384
_C1_HZ = 440 * 2 ** (-45 / 12)
_HANN_BANDWIDTH = 1.50018310546875  # In bins, as librosa tabulates it.
_GAMMA_PER_ALPHA = 24.7 / 0.108  # Makes each bandwidth proportional to the ear's.


class ParameterError(ValueError):
    """An argument is wrong, or asks for something that Tonefall does not compute."""


def _require(name: str, value: Any, *allowed: object) -> None:
    if not any(np.ndim(value) == 0 and value == option for option in allowed):
        choices = " or ".join(map(repr, allowed))
        raise ParameterError(f"{name}={value!r} cannot be honoured; use {choices}")


def _frame_count(samples: int, settings: Settings, cutoff_hz: float) -> int:
    """librosa first lowers the rate if it can, which rounds the length up."""
    hop, octaves = settings.hop_samples, -(-settings.bins // settings.bins_per_octave)
    by_rate = math.ceil(math.log2(settings.sample_rate / 2 / cutoff_hz)) - 2
    by_hop = (hop & -hop).bit_length() - octaves
    factor = 1 << max(0, min(by_rate, by_hop))
    return 1 + -(-samples // factor) // (hop // factor)


def _doubled(signal: NDArray[np.float32], silence: int) -> NDArray[np.float32]:
    """At twice the rate, with at least this much silence between its two ends."""
    size = 1 << (len(signal) + silence).bit_length()
    doubled = np.fft.irfft(np.fft.rfft(signal, size), 2 * size)[:2 * len(signal)]
    return (2 * doubled).astype(np.float32)


def _transform(signals: NDArray[Any], settings: Settings, frames: int, pad_mode: Any,
               near_nyquist: bool) -> NDArray[np.complex64]:
    """Shaped (..., frames, bins). librosa lets a bin reach past half the rate; to do the same, such
    audio is first resampled to twice its rate."""
    factor = 2 if near_nyquist else 1
    settings = settings._replace(sample_rate=factor * settings.sample_rate,
                                 hop_samples=factor * settings.hop_samples)
    with borrowed(settings, None) as engine:
        out = np.empty((*signals.shape[:-1], frames, settings.bins), np.complex64)
        reach = call("plan_reach_samples", engine.plan)
        for index in np.ndindex(signals.shape[:-1]):
            signal, margin = check.samples(signals[index]), 0
            if pad_mode != "constant" or near_nyquist:
                signal, margin = np.pad(signal, reach, pad_mode), reach
            if near_nyquist:
                signal = _doubled(signal, reach)
            transform_into(engine, signal, "complex", out[index], -factor * margin)
    return out


def vqt(y: ArrayLike, sr: float = 22050, hop_length: int = 512, fmin: Optional[float] = None,
        n_bins: Optional[int] = 84, *, intervals: Union[str, Collection[float]] = "equal",
        gamma: Optional[float] = None, bins_per_octave: int = 12, tuning: Optional[float] = 0.0,
        filter_scale: float = 1, norm: Optional[float] = 1, sparsity: float = 0.01,
        window: Any = "hann", scale: bool = True, pad_mode: str = "constant",
        res_type: Optional[str] = "soxr_hq", dtype: Optional[DTypeLike] = None) -> NDArray[Any]:
    """The variable-Q transform of `y`: complex, and shaped (..., n_bins, frames).

    The arguments are those of `librosa.vqt`, with these limits: `intervals` is "equal", `norm` is
    1, `window` is "hann", `tuning` is a number, and `pad_mode` is "constant" or "reflect". The
    result is always as exact as a `sparsity` of 0 and a `res_type` of "soxr_vhq", so values that
    ask for a rougher one than the defaults are refused.
    """
    _require("intervals", intervals, "equal")
    _require("norm", norm, 1)
    _require("window", window if isinstance(window, str) else repr(window), "hann")
    _require("pad_mode", pad_mode, "constant", "reflect")
    _require("res_type", res_type, "soxr_hq", "soxr_vhq", None)
    if not 0 <= sparsity <= 0.01:
        raise ParameterError(f"sparsity={sparsity!r} cannot be honoured; use 0 to 0.01")
    if tuning is None:
        raise ParameterError("tuning=None cannot be honoured; pass librosa.estimate_tuning(y=y, "
                             "sr=sr, bins_per_octave=bins_per_octave)")
    try:
        signals = check.audio(y)
        kind = np.dtype(np.result_type(signals.dtype, np.complex64) if dtype is None else dtype)
        if kind.kind != "c":
            raise ValueError(f"dtype must be complex, not {kind}")
        if signals.shape[-1] == 0 or not np.isfinite(signals).all():
            raise ValueError("the audio is empty, or not finite everywhere")
        step = 2 ** (1 / check.count("bins per octave", bins_per_octave))
        alpha = (step**2 - 1) / (step**2 + 1)
        settings = settings_of(sr, (_C1_HZ if fmin is None else fmin) * step**tuning,
                               None if n_bins is None else check.count("n_bins", n_bins),
                               bins_per_octave, hop_length,
                               alpha * _GAMMA_PER_ALPHA if gamma is None else gamma, filter_scale)
        return _scaled_transform(signals, settings, alpha, scale, pad_mode).astype(kind, copy=False)
    except ValueError as error:
        raise ParameterError(str(error)) from None


def _cutoff_ratio(settings: Settings, alpha: float) -> float:
    """From a bin to the top of its band, gamma apart."""
    return 1 + _HANN_BANDWIDTH * alpha / settings.filter_scale / 2


def _bins_that_fit(settings: Settings, alpha: float) -> int:
    """At least one, so that the error can name it."""
    top_hz = (settings.sample_rate - settings.gamma_hz) / 2 / _cutoff_ratio(settings, alpha)
    octaves = math.log2(max(top_hz / settings.fmin_hz, 1))
    return check.count("n_bins", 1 + int(octaves * settings.bins_per_octave), most=_MOST_BINS)


def _scaled_transform(signals: NDArray[Any], settings: Settings, alpha: float, scale: bool,
                      pad_mode: str) -> NDArray[np.complex64]:
    check.count("n_bins", settings.bins, 0, _MOST_BINS)
    if not settings.gamma_hz >= 0:
        raise ValueError(f"gamma must be 0 or more, not {settings.gamma_hz}")
    settings = settings._replace(bins=settings.bins or _bins_that_fit(settings, alpha))
    hz = frequencies(settings.bins, fmin=settings.fmin_hz, bins_per_octave=settings.bins_per_octave)
    lengths = settings.filter_scale * settings.sample_rate / (alpha * hz + settings.gamma_hz)
    cutoff_hz = hz[-1] * _cutoff_ratio(settings, alpha) + settings.gamma_hz / 2
    if cutoff_hz > settings.sample_rate / 2:
        raise ValueError(f"the bin at {hz[-1]:g} Hz, with its bandwidth, is above what "
                         f"{settings.sample_rate:g} Hz audio holds")
    near_nyquist = hz[-1] / settings.sample_rate + 2 / lengths[-1] > 0.4999
    frames = _frame_count(signals.shape[-1], settings, cutoff_hz)
    out = _transform(signals, settings, frames, pad_mode, near_nyquist)
    gains = (np.sqrt(lengths) if scale else lengths) / 2
    parts = out.view(np.float32)
    parts *= np.repeat(gains, 2).astype(np.float32)
    return out.swapaxes(-1, -2)


def cqt(y: ArrayLike, sr: float = 22050, hop_length: int = 512, fmin: Optional[float] = None,
        n_bins: Optional[int] = 84, *, bins_per_octave: int = 12, tuning: Optional[float] = 0.0,
        filter_scale: float = 1, norm: Optional[float] = 1, sparsity: float = 0.01,
        window: Any = "hann", scale: bool = True, pad_mode: str = "constant",
        res_type: Optional[str] = "soxr_hq", dtype: Optional[DTypeLike] = None) -> NDArray[Any]:
    """The constant-Q transform of `y`: complex, and shaped (..., n_bins, frames).

    The arguments are those of `librosa.cqt`, with the limits that `vqt` lists.
    """
    return vqt(y, sr, hop_length, fmin, n_bins, gamma=0, bins_per_octave=bins_per_octave,
               tuning=tuning, filter_scale=filter_scale, norm=norm, sparsity=sparsity,
               window=window, scale=scale, pad_mode=pad_mode, res_type=res_type, dtype=dtype)
