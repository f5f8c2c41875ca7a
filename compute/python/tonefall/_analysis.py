"""Pitch, notes, chords, beats and measurements, as tables with the columns of the program's CSV."""
import math
import weakref
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, Optional, cast

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _arguments as check
from ._interrupt import interruptible
from ._library import ASCII, Contour, Measurements, NoteList, TranscriberOptions, call

Table = np.recarray[Any, Any]  # Or, for a batch of signals, nested lists of them.

_PITCH = [("time", "f8"), ("hz", "f8"), ("note", "U4"), ("cents", "f8"), ("confidence", "f8")]
_NOTE = [("start", "f8"), ("end", "f8"), ("midi", "i8"), ("note", "U4")]
_NOTES = [*_NOTE, ("velocity", "i8"), ("confidence", "f8")]
_CHORDS = [("start", "f8"), ("end", "f8"), ("chord", "U23")]
_BEATS = [("time", "f8"), ("beat", "i8")]
_MEASURE = [*_NOTE, ("cents", "f8"), ("drift", "f8"), ("vibrato_hz", "f8"),
            ("vibrato_cents", "f8"), ("db", "f8"), ("verdict", "U6")]


class _Signal:
    """One signal as a cqt_source."""

    def __init__(self, signal: NDArray[np.generic], sample_rate: float) -> None:
        self.samples, self.sample_rate = check.samples(signal), sample_rate
        self.buffer = call("buffer_create", self.samples.ctypes.data, len(self.samples))
        self.source = call("buffer_source", self.buffer)
        weakref.finalize(self, call, "buffer_destroy", self.buffer).atexit = False

    def cancel(self) -> None:
        call("buffer_cancel", self.buffer)


def _for_each(y: ArrayLike, sr: float, analyse: Callable[[_Signal], NDArray[Any]]) -> Table:
    signals = check.audio(y)
    if signals.ndim > 1:
        return cast(Table, [_for_each(row, sr, analyse) for row in signals])
    signal = _Signal(signals, check.positive("the sample rate", sr))
    return interruptible(lambda: analyse(signal), signal.cancel).view(np.recarray)


@contextmanager
def _released(function: str, thing: Any) -> Iterator[Any]:
    try:
        yield thing
    finally:
        call(function, thing)


def _name(note: int) -> str:
    return str(call("note_name", note, None, ASCII).text.decode())


def _track(signal: _Signal, hop: int, count: int, fmin: float = 0,
           fmax: float = 0) -> NDArray[np.float32]:
    """Rows of cqt_pitch."""
    pitches = np.empty((count, 3), np.float32)
    made = call("tracker_create_in_range", signal.sample_rate, fmin, fmax)
    with _released("tracker_destroy", made) as tracker:
        call("track", tracker, signal.source, 0, hop, count, pitches.ctypes.data)
    return pitches


@contextmanager
def _heard_notes(signal: _Signal, a4: float) -> Iterator[Any]:
    options = TranscriberOptions(signal.sample_rate, check.positive("a4", a4))
    with _released("notes_free", NoteList()) as found:
        call("find_notes", signal.source, options, found)
        yield found


@contextmanager
def _heard_beats(signal: _Signal, heard: NoteList) -> Iterator[Any]:
    made = call("find_beats", signal.source, signal.sample_rate, heard.notes, heard.count)
    with _released("beats_destroy", made):
        yield made.contents


def pitch(y: ArrayLike, sr: float, *, hop: int = 256, fmin: Optional[float] = None,
          fmax: Optional[float] = None, a4: float = 440) -> Table:
    """One voice's pitch at every `hop` samples, as records shaped (..., frames).

    The fields are time, hz, note, cents and confidence. Where nothing is pitched, hz and cents are
    NaN, note is "" and confidence is 0. `fmin` and `fmax` narrow the range of 25 to 10000 Hz, and
    `a4` is the tuning of note and cents.
    """
    signals, hop = check.audio(y), check.count("the hop", hop)
    low = 0 if fmin is None else check.positive("fmin", fmin)
    high = 0 if fmax is None else check.positive("fmax", fmax)
    a4, count = check.positive("a4", a4), signals.shape[-1] // hop + 1
    tracks = _for_each(signals, sr, lambda signal: _track(signal, hop, count, low, high))
    found = np.reshape(tracks, (*signals.shape[:-1], count, 3)).astype(np.float64)
    table = np.zeros(found.shape[:-1], _PITCH)
    pitched = found[..., 0] > 0
    table["time"] = np.arange(count) * hop / sr
    table["hz"] = np.where(pitched, found[..., 0], np.nan)
    table["confidence"] = found[..., 1]
    midi = 69 + 12 * np.log2(table["hz"] / a4)
    table["cents"] = 100 * (midi - np.round(midi))
    numbers, places = np.unique(np.round(midi[pitched]), return_inverse=True)
    table["note"][pitched] = np.array([_name(int(number)) for number in numbers], "U4")[places]
    return table.view(np.recarray)


def notes(y: ArrayLike, sr: float, *, a4: float = 440) -> Table:
    """Every note, chords and all: records of start, end, midi, note, velocity and confidence.

    Times are in seconds. For a batch of signals, the result is a list with one table for each.
    """
    def analyse(signal: _Signal) -> NDArray[Any]:
        with _heard_notes(signal, a4) as heard:
            return np.array([(note.start, note.end, note.note, _name(note.note), note.velocity,
                              note.confidence) for note in heard.notes[:heard.count]], _NOTES)

    return _for_each(y, sr, analyse)


def beats(y: ArrayLike, sr: float, *, a4: float = 440) -> Table:
    """The beats: records of time in seconds, and beat, which counts from 1 in each bar.

    For a batch of signals, the result is a list with one table for each.
    """
    def analyse(signal: _Signal) -> NDArray[Any]:
        with _heard_notes(signal, a4) as heard, _heard_beats(signal, heard) as found:
            return np.array([(beat.seconds, beat.number) for beat in found.beats[:found.count]],
                            _BEATS)

    return _for_each(y, sr, analyse)


def chords(y: ArrayLike, sr: float, *, a4: float = 440) -> Table:
    """The chords, with no gaps: records of start, end and chord, such as "F#:min7" or "N".

    Times are in seconds. For a batch of signals, the result is a list with one table for each.
    """
    def analyse(signal: _Signal) -> NDArray[Any]:
        seconds = len(signal.samples) / signal.sample_rate
        with _heard_notes(signal, a4) as heard, _heard_beats(signal, heard) as grid:
            key = call("find_key", heard.notes, heard.count)
            made = call("find_chords", heard.notes, heard.count, grid, seconds)
        with _released("chords_destroy", made):
            spans = made.contents.spans[:made.contents.count]
            labels = [call("chord_label", span.chord, key).text.decode() for span in spans]
            return np.array([(span.start, span.end, label) for span, label in zip(spans, labels)],
                            _CHORDS)

    return _for_each(y, sr, analyse)


def measure(y: ArrayLike, sr: float, *, a4: float = 440, tolerance: float = 25) -> Table:
    """How one voice sang each note, against equal temperament.

    The fields are start, end, midi, note, cents (the centre of the held part), drift (cents a
    second), vibrato_hz and vibrato_cents (half the swing; both NaN where there is none), db, and
    verdict: "good" within `tolerance` cents, else "flat" or "sharp". For a batch of signals, the
    result is a list with one table for each.
    """
    a4, tolerance = check.positive("a4", a4), check.positive("tolerance", tolerance)

    def row(sung: Any) -> tuple[object, ...]:
        result = call("judge", sung, None, a4, tolerance)
        vibrato = (sung.vibrato_hz, sung.vibrato_cents) if sung.vibrato_hz else (math.nan,) * 2
        return (sung.start, sung.end, result.note, _name(result.note), result.cents, sung.drift,
                *vibrato, sung.db, call("verdict_name", result.verdict).decode())

    def analyse(signal: _Signal) -> NDArray[Any]:
        hop = call("contour_hop_samples", signal.sample_rate)
        pitches = _track(signal, hop, -(-len(signal.samples) // hop))
        contour = Contour(pitches.ctypes.data, len(pitches), 0, hop / signal.sample_rate)
        with _released("measurements_release", Measurements()) as found:
            call("measure_notes", contour, a4, found)
            return np.array([row(sung) for sung in found.notes[:found.count]], _MEASURE)

    return _for_each(y, sr, analyse)
