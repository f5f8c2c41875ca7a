"""The network's input, from libtonefall itself."""
import ctypes

import numpy as np

from common import BINS, BINS_PER_OCTAVE, FRAME_RATE, GAMMA_HZ, LOWEST_NOTE, Floats, note_hz


class Params(ctypes.Structure):
    _fields_ = [("sample_rate", ctypes.c_double), ("fmin_hz", ctypes.c_double),
                ("fmax_hz", ctypes.c_double), ("bins", ctypes.c_size_t),
                ("bins_per_octave", ctypes.c_uint), ("hop_samples", ctypes.c_size_t),
                ("gamma_hz", ctypes.c_double), ("filter_scale", ctypes.c_double)]


class DeviceOptions(ctypes.Structure):
    _fields_ = [("backend", ctypes.c_int), ("device", ctypes.c_char_p), ("threads", ctypes.c_uint),
                ("defaults", ctypes.c_double * 6)]


class Audio(ctypes.Structure):
    _fields_ = [("samples", ctypes.c_void_p), ("count", ctypes.c_size_t), ("first", ctypes.c_int64)]


class Transform:
    def __init__(self, library: str, rate: int) -> None:
        self.lib = lib = ctypes.CDLL(library)
        self.hop = round(rate / FRAME_RATE)
        for function in lib.cqt_plan_create, lib.cqt_device_open, lib.cqt_engine_create:
            function.restype = ctypes.c_void_p
        lib.cqt_transform.restype = ctypes.c_bool
        params = Params(rate, note_hz(LOWEST_NOTE - 1 / 3), 0, BINS, BINS_PER_OCTAVE, self.hop,
                        GAMMA_HZ)
        self.plan = ctypes.c_void_p(lib.cqt_plan_create(ctypes.byref(params), None))
        one_core = DeviceOptions(backend=1, threads=1)
        device = ctypes.c_void_p(lib.cqt_device_open(ctypes.byref(one_core), None))
        self.engine = ctypes.c_void_p(lib.cqt_engine_create(device, self.plan, None))

    def magnitudes(self, audio: Floats, frames: int) -> Floats:
        audio = np.ascontiguousarray(audio, np.float32)
        out = np.empty((frames, BINS), np.float32)
        if not self.lib.cqt_transform(self.engine, Audio(audio.ctypes.data, len(audio), 0),
                                      ctypes.c_int64(0), ctypes.c_size_t(frames), 0,
                                      ctypes.c_void_p(out.ctypes.data), None):
            raise RuntimeError("the transform failed")
        return out
