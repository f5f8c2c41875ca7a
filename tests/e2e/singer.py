"""A synthetic singer in a room, whose true pitch is known at every sample."""
import numpy as np

RATE = 22050
VOWELS = np.array([[730, 1090, 2440, 3400], [530, 1840, 2480, 3500], [270, 2290, 3010, 3700],
                   [570, 840, 2410, 3300], [300, 870, 2240, 3300], [250, 1000, 2200, 3200]])
BANDWIDTHS = np.array([80, 100, 140, 220])


def filtered(samples, gain, rate=RATE):
    """Applies `gain`, a function of frequency."""
    hz = np.fft.rfftfreq(len(samples), 1 / rate)
    return np.fft.irfft(np.fft.rfft(samples) * gain(np.maximum(hz, 1)), len(samples))


def noise(random, count, gain, rate=RATE):
    """Noise of unit power with the spectrum `gain`."""
    samples = filtered(random.standard_normal(count), gain, rate)
    return samples / samples.std()


def smoothed(values, seconds):
    """A Gaussian blur that holds the ends."""
    pad = round(4 * seconds * RATE)
    padded = np.pad(values, (pad, -(len(values) + 2 * pad) % 1024 + pad), "edge")
    blurred = filtered(padded, lambda hz: np.exp(-2 * (np.pi * (hz - 1) * seconds) ** 2))
    return blurred[pad:pad + len(values)]


def wobble(random, count, hz):
    """Random motion of about unit size and this speed."""
    knots = np.arange(0, count + RATE / hz, RATE / hz)
    return np.interp(np.arange(count), knots, random.standard_normal(len(knots)))


def tract(hz, formants):
    """The complex response of a throat and mouth."""
    response = np.ones(np.shape(hz), complex)
    for formant, width in zip(formants, BANDWIDTHS):
        response /= 1 - (hz / formant) ** 2 + 1j * hz * width / formant ** 2
    return response


def contour(random, notes, lengths):
    """Hz at each sample of a legato run: glides, a scoop into it, vibrato, drift and jitter."""
    semitones = smoothed(np.repeat(notes, lengths).astype(float), random.uniform(0.01, 0.035))
    count = len(semitones)
    time = np.arange(count) / RATE
    semitones -= random.uniform(-1, 3) * np.exp(-time / random.uniform(0.02, 0.06))
    semitones -= random.uniform(0, 2) * np.exp(-time[::-1] / 0.04)
    depth = random.choice([0.05, 0.3, 0.8]) * np.minimum(1, time / 0.4)
    semitones += depth * np.sin(2 * np.pi * random.uniform(4.5, 7) * time)
    semitones += 0.1 * wobble(random, count, 5) + 0.08 * wobble(random, count, 120)
    return 440 * 2 ** ((semitones - 69) / 12)


def vowel(random, hz, tilt, breathiness):
    """Harmonics that follow `hz` through a mouth that moves between two vowels."""
    shapes = VOWELS[random.integers(len(VOWELS), size=2)] * (1 + hz.mean() / 2000)
    coarse = np.append(np.arange(0, len(hz), 64), len(hz))
    formants = np.linspace(*shapes, len(coarse)).T
    coarse_hz = hz[np.minimum(coarse, len(hz) - 1)]
    turn = np.exp(2j * np.pi * np.cumsum(hz) / RATE)
    harmonic, voice = np.ones_like(turn), np.zeros(len(hz))
    for number in range(1, int(5000 / hz.max()) + 1):
        harmonic *= turn
        gain = tract(number * coarse_hz, formants) / number ** tilt
        voice += (harmonic * np.interp(np.arange(len(hz)), coarse, gain)).real
    air = noise(random, len(hz), lambda f: abs(tract(f, shapes.mean(0))) * np.sqrt(f))
    voice = voice / voice.std() + breathiness * air * (1 + 0.5 * turn.real)
    return voice * (1 + 0.05 * wobble(random, len(hz), 100))


def hiss(random, seconds, level):
    """A consonant or a breath."""
    count = round(seconds * RATE)
    formants = VOWELS[random.integers(len(VOWELS))] * random.choice([1, 1.2, 4])
    air = noise(random, count, lambda hz: abs(tract(hz, formants)) * hz ** 0.7)
    return level * np.hanning(count) * air


def in_a_room(random, dry, reverb_db, noise_db):
    time = np.arange(RATE // 2) / RATE
    echo = random.standard_normal(len(time)) * 10 ** (-3 * time / random.uniform(0.2, 0.6))
    echo[:RATE // 200] = 0
    echo *= 10 ** (reverb_db / 20) / np.linalg.norm(echo)
    size = 1 << (len(dry) + len(echo)).bit_length()
    wet = np.fft.irfft(np.fft.rfft(dry, size) * np.fft.rfft(echo, size))[:len(dry)]
    room = noise(random, size, lambda hz: 1 / np.hypot(hz, 40) ** 0.7)[:len(dry)]
    return dry + wet + 10 ** (noise_db / 20) * dry.std() * room


def sing(seed, middle_note, seconds=12, reverb_db=-15, noise_db=-35):
    """Returns the audio, and the true Hz at each sample: 0 where no note is sung."""
    random = np.random.default_rng(seed)
    tilt, breathiness = random.uniform(0.6, 2), random.choice([0.03, 0.1, 0.25])
    parts, truth, note = [], [], 0
    while sum(map(len, parts)) < seconds * RATE:
        if random.random() < 0.25:
            gap = np.pad(hiss(random, random.uniform(0.2, 0.5), 0.08), RATE // 8)
        else:
            gap = hiss(random, random.uniform(0.04, 0.14), random.uniform(0.02, 0.4))
        steps = random.choice([-7, -4, -2, -2, -1, 0, 1, 2, 2, 3, 5, 12], random.integers(1, 4))
        notes = np.clip(note + np.cumsum(steps), -7, 8)
        note = notes[-1]
        lengths = (random.choice([0.12, 0.2, 0.3, 0.8], len(notes)) * RATE).astype(int)
        hz = contour(random, middle_note + notes, lengths)
        time = np.arange(len(hz)) / RATE
        swell = np.minimum(1, time / random.uniform(0.01, 0.05))
        swell *= np.minimum(1, time[::-1] / random.uniform(0.02, 0.1))
        loudness = 10 ** ((random.uniform(-12, 0) + 2 * wobble(random, len(hz), 6)) / 20)
        parts += [gap, vowel(random, hz, tilt, breathiness) * swell * loudness]
        truth += [np.zeros(len(gap)), np.where(swell > 0.1, hz, 0)]
    audio = in_a_room(random, np.concatenate(parts), reverb_db, noise_db)
    return 0.5 * audio / abs(audio).max(), np.concatenate(truth)


def frames_right(found_hz, true_hz):
    """The share of frames within 50 cents, or rightly unpitched. No pitch is 0 Hz."""
    return np.mean(abs(found_hz - true_hz) <= (2 ** (50 / 1200) - 1) * true_hz)
