"""What the tests of capture and of playback share."""
import numpy as np

from desk import RATE

WIDTH, HEIGHT = 400, 96
# Four octaves from A2, with nothing else in the window.
PLAIN = ["--backend", "cpu", "--bare", "--layout", "across", "--size", f"{WIDTH}x{HEIGHT}",
         "--fmin", "110", "--bins", "48", "--bins-per-octave", "12", "--floor", "-50"]


def row_of(hz):
    return int(HEIGHT * (1 - (12 * np.log2(hz / 110) + 0.5) / 48))


def lit_columns(window, hz):
    """Where along the window's time axis this pitch is bright."""
    return np.flatnonzero(window.pixels()[row_of(hz)].max(axis=1) > 150)


def strongest_hz(samples, rate=RATE):
    spectrum = np.abs(np.fft.rfft(samples * np.hanning(len(samples)), 4 * rate))
    return spectrum.argmax() / 4
