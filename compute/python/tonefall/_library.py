"""libtonefall's structs and functions, as ctypes sees them. Each mirrors a C header."""
import ctypes
from ctypes import (POINTER, Structure, c_bool, c_char, c_char_p, c_double, c_float, c_int, c_int64,
                    c_size_t, c_ssize_t, c_uint, c_void_p)
from pathlib import Path
from typing import Any

BACKEND_AUTO, BACKEND_CPU, BACKEND_OPENCL = range(3)
OUTPUTS = {"magnitude": 0, "complex": 1, "sharpened": 2}
ASCII = 0

# By cqt_status.
_EXCEPTIONS = {1: ValueError, 2: ValueError, 3: MemoryError, 4: RuntimeError, 5: OSError}


def _fields(*groups: tuple[Any, str]) -> list[tuple[str, Any]]:
    return [(name, kind) for kind, names in groups for name in names.split()]


class Error(Structure):
    _fields_ = _fields((c_int, "code"), (c_char * 2048, "message"))


class Params(Structure):
    _fields_ = _fields((c_double, "sample_rate fmin_hz fmax_hz"), (c_size_t, "bins"),
                       (c_uint, "bins_per_octave"), (c_size_t, "hop_samples"),
                       (c_double, "gamma_hz filter_scale"))


class DeviceOptions(Structure):
    _fields_ = _fields((c_int, "backend"), (c_char_p, "device"), (c_uint, "threads"),
                       (c_double, "expected_flop"), (c_int, "gl_api"),
                       (c_ssize_t, "gl_display gl_context"), (c_void_p, "notice notice_context"))


class Audio(Structure):
    _fields_ = _fields((c_void_p, "samples"), (c_size_t, "count"), (c_int64, "first"))


class Name(Structure):
    _fields_ = _fields((c_char * 24, "text"))


class Key(Structure):
    _fields_ = _fields((c_int, "tonic"), (c_uint, "degrees"), (c_bool, "flats"),
                       (c_uint, "flat_degrees"))


class HeardNote(Structure):
    _fields_ = _fields((c_double, "start end"), (c_int, "note velocity"), (c_float, "confidence"))


class NoteList(Structure):
    _fields_ = _fields((POINTER(HeardNote), "notes"), (c_size_t, "count capacity"))


class TranscriberOptions(Structure):
    _fields_ = _fields((c_double, "sample_rate a4_hz"), (c_uint, "threads"))


class Beat(Structure):
    _fields_ = _fields((c_double, "seconds"), (c_uint, "number"))


class Beats(Structure):
    _fields_ = _fields((POINTER(Beat), "beats"), (c_size_t, "count"))


class Chord(Structure):
    _fields_ = _fields((c_int, "quality root bass"))


class ChordSpan(Structure):
    _fields_ = _fields((c_double, "start end"), (Chord, "chord"))


class Chords(Structure):
    _fields_ = _fields((POINTER(ChordSpan), "spans"), (c_size_t, "count"))


class Contour(Structure):
    _fields_ = _fields((c_void_p, "pitches"), (c_size_t, "count"),
                       (c_double, "start_seconds step_seconds"))


class Measurement(Structure):
    _fields_ = _fields(
        (c_double, "start end held_start held_end hz drift vibrato_hz vibrato_cents db"))


class Measurements(Structure):
    _fields_ = _fields((POINTER(Measurement), "notes"), (c_size_t, "count"))


class Result(Structure):
    _fields_ = _fields((Measurement, "sung"), (c_int, "note"), (c_double, "target_hz cents"),
                       (c_int, "verdict"))


_P = c_void_p
_ERROR = POINTER(Error)

# What each function returns, then what it takes.
_SIGNATURES: dict[str, tuple[Any, ...]] = {
    "plan_create": (_P, POINTER(Params), _ERROR),
    "plan_destroy": (None, _P),
    "plan_params": (POINTER(Params), _P),
    "plan_reach_samples": (c_size_t, _P),
    "plan_flop": (c_double, _P, c_size_t),
    "device_open": (_P, POINTER(DeviceOptions), _ERROR),
    "device_backend": (c_int, _P),
    "engine_create": (_P, _P, _P, _ERROR),
    "engine_destroy": (None, _P),
    "transform": (c_bool, _P, Audio, c_int64, c_size_t, c_int, _P, _ERROR),
    "invert": (c_bool, _P, _P, c_size_t, _P, c_size_t, _ERROR),
    "buffer_create": (_P, _P, c_size_t, _ERROR),
    "buffer_destroy": (None, _P),
    "buffer_source": (_P, _P),
    "buffer_cancel": (None, _P),
    "note_name": (Name, c_int, _P, c_int),
    "tracker_create_in_range": (_P, c_double, c_double, c_double, _ERROR),
    "tracker_destroy": (None, _P),
    "track": (c_bool, _P, _P, c_int64, c_size_t, c_size_t, _P, _ERROR),
    "find_notes": (c_bool, _P, POINTER(TranscriberOptions), POINTER(NoteList), _ERROR),
    "notes_free": (None, POINTER(NoteList)),
    "find_beats": (POINTER(Beats), _P, c_double, _P, c_size_t, _ERROR),
    "beats_destroy": (None, _P),
    "find_chords": (POINTER(Chords), _P, c_size_t, Beats, c_double, _ERROR),
    "chords_destroy": (None, _P),
    "find_key": (Key, _P, c_size_t),
    "chord_label": (Name, Chord, Key),
    "contour_hop_samples": (c_size_t, c_double),
    "measure_notes": (c_bool, Contour, c_double, POINTER(Measurements), _ERROR),
    "measurements_release": (None, POINTER(Measurements)),
    "judge": (Result, Measurement, _P, c_double, c_double),
    "verdict_name": (c_char_p, c_int),
}

# A wheel holds the library under this name; elsewhere it is a link to the installed one.
_library = ctypes.CDLL(str(Path(__file__).with_name("_libtonefall.so")))
for _name, (_result, *_arguments) in _SIGNATURES.items():
    _function = getattr(_library, "cqt_" + _name)
    _function.restype, _function.argtypes = _result, _arguments


def call(name: str, *arguments: object) -> Any:
    """Calls cqt_NAME without the GIL. One that can fail is given its error, which is raised."""
    function = getattr(_library, "cqt_" + name)
    if _SIGNATURES[name][-1] is not _ERROR:
        return function(*arguments)
    error = Error()
    result = function(*arguments, error)
    if not result:
        raise _EXCEPTIONS[error.code](error.message.decode(errors="replace"))
    return result
