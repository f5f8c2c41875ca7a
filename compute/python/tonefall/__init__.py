"""An exact constant-Q transform and its inverse, with pitch, notes, chords and beats.

Audio is an array shaped (..., samples). Floats are taken as they are, with 1 as full scale, and
integers of 8 to 32 bits as PCM. Contiguous float32 is never copied.

Every function releases the GIL, may be called from several threads or from forked processes, and
stops at Ctrl+C. A bad argument is a ValueError or a TypeError, and a device that fails is a
RuntimeError.
"""
from . import librosa
from ._analysis import beats, chords, measure, notes, pitch
from ._transform import cqt, frequencies, icqt

__version__ = "1.0.0"
__all__ = ["beats", "chords", "cqt", "frequencies", "icqt", "librosa", "measure", "notes", "pitch"]
