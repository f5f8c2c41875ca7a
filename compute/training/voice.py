"""A source-filter voice that sings or speaks. With fixed resonances it is an instrument."""
# mypy: allow-untyped-decorators
import math

import numba
import numpy as np
from scipy import ndimage, signal

from common import CLIP_SECONDS, RATE, Doubles, Floats, Random, log_uniform
from scores import Note, Part

STEP = 80  # Samples from one value of a control curve to the next.
STEPS_PER_SECOND = RATE // STEP
STEPS = CLIP_SECONDS * STEPS_PER_SECOND + 1
VOWELS_HZ = np.array([(730, 1090, 2440), (270, 2290, 3010), (300, 870, 2240), (530, 1840, 2480),
                      (570, 840, 2410), (660, 1720, 2410), (440, 1020, 2240), (490, 1350, 1690),
                      (390, 1990, 2550), (640, 1190, 2390)], float)


@numba.njit(cache=True, fastmath=True)
def synthesise(hz: Doubles, level: Doubles, formants: Doubles, widths: Doubles, noise: Floats,
               brightness: float, body: float) -> Floats:
    """A train of pulses through resonators, plus `body` times its fundamental."""
    out = np.zeros(len(noise), np.float32)
    state, weights = np.zeros((len(widths), 2)), np.zeros((len(widths), 3))
    phase = last = power = 0.0
    for step in range(len(noise) // STEP):
        if level[step] + level[step + 1] < 1e-4:
            continue
        for k in range(len(widths)):
            radius = math.exp(-math.pi * max(widths[k], 0.3 * hz[step]) / RATE)
            weights[k, 1] = 2 * radius * math.cos(2 * math.pi * formants[step, k] / RATE)
            weights[k, 2] = -radius * radius
            weights[k, 0] = 1 - weights[k, 1] - weights[k, 2]
        count = max(1, int(7400 / hz[step]))
        ratio = math.exp(-hz[step] / (brightness * (0.5 + 0.5 * min(level[step], 1.5))))
        tail = ratio ** count
        for i in range(STEP):
            share = i / STEP
            phase += 2 * math.pi * (hz[step] + share * (hz[step + 1] - hz[step])) / RATE
            sine, cosine = math.sin(phase), math.cos(phase)
            # The closed form of the sum of ratio^(n-1) sin(n phase), for n from 1 to count.
            value = (sine - tail * math.sin((count + 1) * phase)
                     + tail * ratio * math.sin(count * phase)) / (1 + ratio * (ratio - 2 * cosine))
            value += noise[step * STEP + i] * (1 + 0.7 * cosine)
            last += min(1.0, 6 * hz[step] / RATE) * (value - last)
            value = last
            for k in range(len(widths)):
                value = weights[k, 0] * value + weights[k, 1] * state[k, 0] + weights[k, 2] * state[
                    k, 1]
                state[k, 1], state[k, 0] = state[k, 0], value
            power += 0.002 * (value * value - power)
            value = value / math.sqrt(power + 0.05) + body * sine
            out[step * STEP + i] = value * (level[step] + share * (level[step + 1] - level[step]))
    return out


def span(start: float, end: float) -> slice:
    return slice(max(0, round(start * STEPS_PER_SECOND)), max(0, round(end * STEPS_PER_SECOND)))


def smooth(curve: Doubles, seconds: float) -> Doubles:
    return np.asarray(ndimage.gaussian_filter1d(curve, seconds * STEPS_PER_SECOND, axis=0))


def drift(rng: Random, seconds: float) -> Doubles:
    """Noise of unit size that changes over about `seconds`."""
    curve = smooth(rng.normal(size=STEPS), seconds)
    return np.asarray(curve / np.sqrt(np.mean(curve ** 2)))


def hiss(rng: Random, out: Floats, start: float, end: float, gain: float) -> None:
    """A fricative, a burst or a breath."""
    piece = out[max(0, int(start * RATE)):max(0, int(end * RATE))]
    if len(piece) > 8:
        angle, radius = 2 * np.pi * log_uniform(rng, 900, 7000) / RATE, rng.uniform(0.5, 0.92)
        noise = signal.lfilter([1, -1], [1, -2 * radius * np.cos(angle), radius ** 2],
                               rng.normal(size=len(piece)))
        piece += gain * noise / noise.std() * np.hanning(len(piece)) ** 0.5


def pronounce(rng: Random, part: Part, pitch: Doubles, words: float) -> Floats:
    """Voices a pitch curve. A share `words` of the notes begin a syllable; with none, the
    resonances are an instrument's."""
    level, extra = np.zeros(STEPS), np.zeros(CLIP_SECONDS * RATE, np.float32)
    size = rng.uniform(0.9, 1.12) + 0.008 * max(0, float(np.mean(pitch)) - 52)
    formants = np.tile([500., 1500, 2500, 3400, 4400, 5600] * rng.uniform(0.93, 1.07, 6),
                       (STEPS, 1))
    if not words:
        formants *= rng.uniform(0.6, 1.1, 6)
    for before, note in zip([Note(-9, -9, 0), *part], part):
        joined, gain = note.start - before.end < 0.03, 10 ** (rng.normal(0, 2.5) / 20)
        piece = level[span(note.start, note.end)]
        piece[:] = gain * np.geomspace(rng.uniform(0.6, 1.1), rng.uniform(0.4, 1.2), len(piece))
        if words and note.start - before.end > 0.4 and rng.random() < 0.6:
            hiss(rng, extra, note.start - 0.4, note.start - 0.1, log_uniform(rng, 0.005, 0.06))
        if joined and before.pitch != note.pitch and rng.random() > words:
            continue
        length = min(rng.uniform(0.03, 0.12), 0.45 * (note.start - before.start))
        consonant, kind = span(note.start - length, note.start), rng.random()
        if not words:
            level[span(note.start - 0.4 * length - 0.01, note.start)] *= rng.uniform(0, 0.3)
            continue
        for start in note.start, rng.uniform(note.start, note.end + 2 * (note.end - note.start)):
            vowel = VOWELS_HZ[rng.integers(len(VOWELS_HZ))] * rng.uniform(0.9, 1.1, 3)
            formants[span(start, CLIP_SECONDS + 1), :3] = vowel
        if kind < 0.45:  # Unvoiced.
            level[consonant] = 0
            hiss(rng, extra, note.start - length * rng.uniform(0.3, 1), note.start + 0.005,
                 log_uniform(rng, 0.02, 0.4))
        elif kind < 0.9:  # A nasal, a liquid or a voiced stop, which lowers the pitch.
            consonant = consonant if joined else span(note.start - 0.4 * length, note.start)
            level[consonant] = gain * log_uniform(rng, 0.08, 0.6)
            formants[consonant, :2] = rng.uniform(220, 350), rng.uniform(800, 2000)
            pitch[consonant] -= rng.exponential(0.5)
        elif joined:
            level[consonant] *= rng.uniform(0.1, 0.5)
    level = smooth(level, rng.uniform(0.005, 0.016)) * np.exp(
        0.12 * drift(rng, 0.08) + rng.uniform(0, 0.05) * drift(rng, 0.005))
    pitch = smooth(pitch,
                   0.006) + rng.uniform(0.01, 0.09) * drift(rng, 0.006) * (1 if words else 0.3)
    noise = rng.standard_normal(len(extra), np.float32) * np.float32(log_uniform(rng, 0.01, 0.4))
    widths = np.array([80., 100, 150, 220, 300, 400]) * log_uniform(rng, 0.8, 2.5 if words else 6)
    voiced = synthesise(440 * 2 ** ((np.clip(pitch, 20, 110) - 69) / 12), level,
                        np.minimum(smooth(formants, 0.014) * min(size, 1.25), 7300), widths, noise,
                        log_uniform(rng, 700, 6000), log_uniform(rng, 0.05, 3))
    return np.asarray(voiced + extra)


def sing(rng: Random, part: Part, tuning: float, words: float) -> Floats:
    """Notes with scoops, overshoot, drift and vibrato, each centred near its pitch."""
    looseness = rng.uniform(0.4, 1.5) if words else rng.uniform(0.1, 0.4)
    target, depth = np.full(STEPS, float(part[0].pitch)), np.zeros(STEPS)
    vibrato = rng.uniform(0, 1.0 if words else 0.3) * rng.random() ** 0.7
    for before, note in zip([Note(-9, -9, 0), *part], part):
        joined, length = note.start - before.end < 0.03, note.end - note.start
        lead = rng.uniform(0, 0.035) * looseness if joined else min(0.15, note.start - before.end)
        target[span(note.start - lead, CLIP_SECONDS + 1)] = (
            note.pitch + 0.47 * np.tanh(rng.normal(0, 0.5 * looseness)))
        if rng.random() < (0.3 if joined else 0.6):
            piece = target[span(note.start - lead,
                                note.start + min(0.5 * length, rng.uniform(0.04, 0.2)))]
            piece += np.linspace(looseness * rng.normal(-1.3, 1.1), 0, len(piece))
        if rng.random() < 0.3:
            piece = target[span(note.end - min(0.25 * length, 0.12), note.end)]
            piece += np.linspace(0, looseness * rng.normal(-0.8, 1), len(piece))
        piece = target[span(note.start, note.end)]
        piece += np.linspace(-1, 1, len(piece)) * rng.normal(0, 0.25 * looseness)
        piece = depth[span(note.start + rng.uniform(0, 0.25), note.end)]
        piece[:] = vibrato * rng.uniform(0.5, 1)
    quick = smooth(target, 0.005 + 0.02 * looseness * rng.uniform(0.4, 1.2))
    pitch = quick + rng.uniform(0, 0.4) * looseness * (quick - smooth(target, 0.05))
    rate_hz = rng.uniform(4.6, 6.8) + 0.3 * drift(rng, 0.2)
    pitch += smooth(depth, 0.05) * np.sin(2 * np.pi * np.cumsum(rate_hz) / STEPS_PER_SECOND)
    pitch += looseness * (0.09 * drift(rng, 0.12) + 0.09 * drift(rng, 0.03)) + tuning
    return pronounce(rng, part, pitch, words)


def speak(rng: Random) -> Floats:
    """Short syllables on a pitch that never settles."""
    now, syllables, centre = rng.uniform(0, 0.5), [], rng.uniform(41, 60)
    while now < CLIP_SECONDS:
        length = log_uniform(rng, 0.08, 0.28)
        syllables.append(Note(now, now + length, 0))
        now += length + (log_uniform(rng, 0.05, 0.7) if rng.random() < 0.2 else 0)
    pitch = centre + rng.uniform(1, 2.6) * (drift(rng, 0.07) + drift(rng, 0.3))
    for syllable in syllables:
        piece = pitch[span(syllable.start, syllable.end)]
        piece += np.linspace(1, -1, len(piece)) * rng.normal(0.5, 0.7)
    return pronounce(rng, syllables, pitch, 1)
