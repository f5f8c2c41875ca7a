"""Measurements of `tonefall pitch`, which the tests check and tests/bench/pitch.py prints.

Each writes its audio into the current folder.
"""
import csv
import re
import subprocess

import numpy as np

import singer
from program import SHARED_AUDIO, run, write_wav

RATE = 44100
LABELLED = SHARED_AUDIO / "labelled"
TIMBRES = {
    "sine": {1: 1},
    "sawtooth": {k: 1 / k for k in range(1, 30)},
    "odd harmonics": {k: 1 / k for k in range(1, 30, 2)},
    "weak fundamental": {1: 0.05, 2: 1, 3: 0.1, 4: 0.3},
    "no fundamental": {k: 1 / k for k in range(2, 9)},
}
NOISES = {
    "white": lambda hz: np.ones_like(hz),
    "pink": lambda hz: hz ** -0.5,
    "brown": lambda hz: 1 / hz,
    "blue": lambda hz: hz ** 0.5,
    "telephone": lambda hz: (hz > 300) & (hz < 3400),
    "room": lambda hz: (1 + sum(3 / (1 + (hz - mode) ** 2 / 16) for mode in (43, 71, 112)))
    / np.hypot(hz, 30),
}


def note_hz(note):
    return 440 * 2 ** ((note - 69) / 12)


def cents(hz, reference_hz):
    return 1200 * np.log2(np.maximum(hz, 1e-9) / reference_hz)


def harmonic_tone(hz, timbre="sawtooth"):
    """A tone that follows `hz`, given for each sample."""
    phase = 2 * np.pi * np.cumsum(hz) / RATE
    return 0.2 * sum(level * np.sin(k * (phase + k)) for k, level in TIMBRES[timbre].items()
                     if k * hz.max() < RATE / 2)


def rows(*arguments, **options):
    return list(csv.DictReader(run("pitch", *arguments, **options).stdout.splitlines()))


def track(samples, rate=RATE):
    """Hz at every 256th sample, 0 where unpitched."""
    return np.array([float(row["hz"] or 0) for row in rows(write_wav("trial.wav", samples, rate))])


def track_each(sounds):
    """The same for many sounds, with one start of the program."""
    paths = [write_wav(f"trial-{i}.wav", sound, RATE) for i, sound in enumerate(sounds)]
    run("pitch", *paths, "-o", "trials/")
    return [np.genfromtxt(f"trials/{path.stem}.csv", delimiter=",", skip_header=1, usecols=1,
                          filling_values=0) for path in paths]


def with_noise(samples, random):
    """White noise 10 dB down."""
    return samples + random.standard_normal(len(samples)) * samples.std() / np.sqrt(10)


def steady_errors_cents(notes, timbre, noisy=False):
    """The error of every frame: a huge one where it is unpitched."""
    random = np.random.default_rng(1)
    tones = [harmonic_tone(np.full(RATE // 2, note_hz(note)), timbre) for note in notes]
    tracks = track_each([with_noise(tone, random) for tone in tones] if noisy else tones)
    return np.abs([cents(hz, note_hz(note)) for note, hz in zip(notes, tracks)])


def vibrato(note, rate_hz, depth_cents):
    """The rate and depth that come back, from the best fit of a sine."""
    sway = depth_cents * np.sin(2 * np.pi * rate_hz * np.arange(2 * RATE) / RATE)
    found = cents(track(harmonic_tone(note_hz(note + sway / 100))), note_hz(note))[20:-20]
    rates = np.arange(3, 10, 0.01)
    phases = 2 * np.pi * np.outer(rates, np.arange(len(found)) * 256 / RATE)
    fits = [np.linalg.lstsq(np.stack([np.sin(phase), np.cos(phase)], 1), found, rcond=None)
            for phase in phases]
    best = np.argmin([fit[1] for fit in fits])
    return rates[best], np.hypot(*fits[best][0])


def pitched_share_of_noise(colour, samples):
    noise = singer.noise(np.random.default_rng(1), samples, NOISES[colour], RATE)
    return np.mean(track(0.1 * noise) > 0)


def decode(path):
    command = ["ffmpeg", "-nostdin", "-i", path, "-ac", "1", "-ar", str(RATE), "-f", "f32le", "-"]
    return np.frombuffer(subprocess.run(command, capture_output=True, check=True).stdout, "<f4")


def recorded_notes():
    """Each shared recording's name, note and samples."""
    with open(SHARED_AUDIO / "notes" / "labels.tsv") as labels:
        return [(row["file"], int(row["midi"]), decode(SHARED_AUDIO / "notes" / row["file"]))
                for row in csv.DictReader(labels, delimiter="\t")]


def misnamed(notes, change):
    """The recordings whose median pitch, after `change`, is not their note."""
    tracks = track_each([change(samples) for _, _, samples in notes])
    return [name for (name, note, _), hz in zip(notes, tracks)
            if not hz.any() or abs(cents(np.median(hz[hz > 0]), note_hz(note))) >= 50]


def struck_again(samples, seconds, ringing):
    """A recorded note eight times over. Each stroke rings on, or is damped by the next."""
    samples = samples[np.argmax(abs(samples) > 0.02 * abs(samples).max()):]
    step = round(seconds * RATE)
    if not ringing:
        fade = RATE // 32
        samples = samples[:step + fade] * np.minimum(1, np.arange(step + fade, 0, -1) / fade)
    strokes = np.zeros(8 * step + len(samples))
    for stroke in range(8):
        strokes[stroke * step:][:len(samples)] += samples / 4
    return strokes[:8 * step]


def with_rumble(samples, random):
    """Noise from 15 to 60 Hz, 14 dB above the signal."""
    rumble = singer.noise(random, len(samples), lambda hz: (hz > 15) & (hz < 60), RATE)
    return samples + 5 * samples.std() * rumble


def voice_scores():
    """By each labelled singer's name: the share of all frames that is right, and of sung ones."""
    import mir_eval

    scores = {}
    for labels in sorted(LABELLED.glob("*.voice.tsv")):
        name = labels.name.removesuffix(".voice.tsv")
        found = [(float(row["time"]), float(row["hz"] or 0))
                 for row in rows(LABELLED / f"{name}.flac")]
        result = mir_eval.melody.evaluate(*np.loadtxt(labels).T, *np.transpose(found))
        scores[name] = result["Overall Accuracy"], result["Raw Pitch Accuracy"]
    return scores


def midi_of(path):
    """Start, end and number of each note that `pitch` writes."""
    import mido

    run("pitch", path, "-o", "trial.mid")
    seconds, notes = 0, []
    for message in mido.MidiFile("trial.mid"):
        seconds += message.time
        if message.type == "note_on" and message.velocity:
            notes.append([seconds, seconds, message.note])
        elif message.type in ("note_on", "note_off"):
            notes[-1][1] = seconds
    return np.reshape(notes, (-1, 3))


def melody_f1(name):
    """The F1 of a labelled recording's notes, with onsets within 50 ms."""
    import mir_eval

    truth, found = np.loadtxt(LABELLED / f"{name}.notes.tsv"), midi_of(LABELLED / f"{name}.flac")
    return mir_eval.transcription.precision_recall_f1_overlap(
        truth[:, :2], note_hz(truth[:, 2]), found[:, :2], note_hz(found[:, 2]),
        offset_ratio=None)[2]


def estimated_a4_hz(samples, rate=RATE):
    said = run("pitch", write_wav("trial.wav", samples, rate), "--a4", "auto").stderr
    return float(re.search(r"tuned to A4 = ([\d.]+) Hz", said)[1])


def retuning_error_cents(name, shifts_cents):
    """How far the estimate of a shared recording's tuning fails to follow a change of speed."""
    samples = decode(SHARED_AUDIO / "recordings" / name)
    a4_hz = estimated_a4_hz(samples)
    rates = [round(RATE * 2 ** (shift / 1200)) for shift in shifts_cents]
    return max(abs(cents(estimated_a4_hz(samples, rate), a4_hz * rate / RATE)) for rate in rates)
