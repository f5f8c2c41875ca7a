"""Mixes labelled clips: pianos, guitars, ensembles, singers, bands, and sounds with no notes."""
import numpy as np
from scipy import fft

import scores
import voice
from common import (CLIP_FRAMES, CLIP_SECONDS, FRAME_RATE, LOWEST_NOTE, PITCHES, RATE, Floats,
                    Random, log_uniform)
from sampler import Bank, Player, Touch, play
from scores import Note, Part, Score

SAMPLES = CLIP_SECONDS * RATE
ONSET_SECONDS = 0.04  # Half the base of an onset's triangle.


def unit(audio: Floats) -> Floats:
    return np.asarray(audio / (audio.std() + 1e-9), np.float32)


class Clip:
    def __init__(self, rng: Random, bank: Bank, library: list[Score]) -> None:
        self.rng, self.bank, self.library = rng, bank, library
        self.audio = np.zeros(SAMPLES, np.float32)
        self.notes: Part = []
        self.tuning = rng.uniform(-0.44, 0.44) if rng.random() < 0.25 else rng.normal(0, 0.06)
        self.reverberant = 0.5

    def add(self, audio: Floats, db: float) -> None:
        sounding = audio[np.abs(audio) > 0.02 * np.abs(audio).max()]
        if len(sounding):
            self.audio += audio * (10 ** (db / 20) / np.sqrt(np.mean(sounding ** 2)))

    def perform(self, part: Part, family: str, db: float = 0, line: bool = False) -> None:
        rng = self.rng
        if not part:
            return
        spread, swell, phase = rng.uniform(1, 5 if family == "piano" else 3), rng.uniform(
            0, 6), rng.random()
        slope = rng.normal(-0.05, 0.1)
        for note in part:
            note.db += (max(-10, rng.normal(0, spread)) + swell * np.sin(note.start + 7 * phase)
                        + slope * (note.pitch - 60))
        sounds = self.bank.pick(rng, family, float(np.median([note.pitch for note in part])))
        audio = np.zeros(SAMPLES, np.float32)
        player = Player(rng, self.bank, sounds, self.tuning)
        played = player.play(audio, scores.without_overlaps(part, 0.06), line)
        if family in ("piano", "guitar") and rng.random() < 0.5:
            # Hammers, dampers, fingers and frets.
            self.knock(audio, [t for note in played for t in (note.start, note.end)
                               if rng.random() < 0.2], log_uniform(rng, 0.01, 0.2))
        self.notes += played
        self.add(audio, db)

    def knock(self, audio: Floats, times: list[float], gain: float) -> None:
        kit = self.bank.pick(self.rng, "drum")
        for time in times:
            sound = self.bank.samples(kit[self.rng.integers(len(kit))])
            play(audio, sound, Touch(float(time), 0.005, self.rng.uniform(-12, 3),
                                     gain * self.rng.random(), release=0.012))

    def loosen(self, part: Part, seconds: float, shortest_share: float) -> Part:
        """Moves notes off the beat and shortens them."""
        share = min(1, self.rng.uniform(shortest_share, 1.3))
        for note in part:
            length = (note.end - note.start) * share * self.rng.uniform(0.85, 1.15)
            note.start += self.rng.normal(0, seconds)
            note.end = note.start + max(0.05, length)
        return part

    def keyboard_part(self) -> Part:
        rng, kind = self.rng, self.rng.random()
        if kind < 0.65:
            part = [note for each in scores.excerpt(rng, self.library, 2.2) for note in each]
            if rng.random() < 0.15:
                part += [Note(n.start, n.end, n.pitch + (12 if n.pitch > 60 else -12))
                         for n in part if not 50 < n.pitch < 70]
            if rng.random() < 0.15:
                shift = int(rng.integers(-14, 20))
                part = [Note(n.start, n.end, n.pitch + shift) for n in part]
            return part
        low = int(rng.integers(21, 85))
        part = scores.melody(rng, low, low + 24, log_uniform(rng, 0.06, 0.4))
        return part + (scores.chords(rng, 24, 100, log_uniform(rng, 0.12, 0.6))
                       if kind < 0.93 else [])

    def piano(self) -> None:
        part = self.loosen(self.keyboard_part(), self.rng.uniform(0.002, 0.016), 0.35)
        if self.rng.random() < 0.55:
            scores.pedal(self.rng, part)
        self.reverberant = 0.7
        self.perform(part, "piano")

    def other_keyboard(self) -> None:
        family = ("keys", "keys", "organ", "organ", "tone")[self.rng.integers(5)]
        part = self.keyboard_part() if self.rng.random() < 0.7 else scores.melody(
            self.rng, 24, 105, log_uniform(self.rng, 0.15, 3))
        self.perform(self.loosen(part, 0.006, 0.5), family)

    def guitar(self) -> None:
        rng = self.rng
        if rng.random() < 0.6:
            self.perform(scores.guitar_chords(rng, log_uniform(rng, 0.11, 0.4)), "guitar")
        else:
            self.perform(scores.melody(rng, 40, 84, log_uniform(rng, 0.08, 0.35)),
                         "guitar",
                         line=True)

    def sustained_line(self, part: Part, family: str, db: float) -> None:
        rng, lag = self.rng, self.rng.normal(0, 0.012)
        line = scores.top_line(part, 0.12 if family == "sung" else 0.07)
        detached = rng.random() ** 3
        for before, note in zip([Note(-9, -9, 0), *line], line):
            joined = note.start - before.end < 0.06
            note.start += lag + rng.normal(0, 0.012)
            if joined:
                gap = rng.uniform(0, 0.08) if before.pitch == note.pitch else 0
                gap += (rng.random() < detached) * rng.uniform(0.1,
                                                               0.5) * (note.start - before.start)
                before.end = max(before.start + 0.05, note.start - gap)
        if line and family in ("sung", "modelled"):
            line = [note for note in line if 28 <= note.pitch <= 96]
            if line:
                self.add(voice.sing(rng, line, self.tuning, 0.7 * (family == "sung")), db)
                self.notes += [Note(note.start, note.end, note.pitch, weight=4) for note in line]
        else:
            self.perform(line, family, db, line=True)

    def ensemble(self) -> None:
        rng = self.rng
        if rng.random() < 0.7:
            parts = scores.excerpt(rng, self.library, 1.2)
            if len(parts) < 4:
                # A song's accompaniment is dealt out as lines, from the top.
                rest, parts = [note for part in parts for note in part], []
                while rest and len(parts) < 4:
                    parts.append(scores.top_line(rest, 0.09))
                    taken = set(map(id, parts[-1]))
                    rest = [note for note in rest if id(note) not in taken]
        else:
            beat = log_uniform(rng, 0.12, 0.7)
            parts = [scores.melody(rng, low, low + 22, beat)
                     for low in rng.integers(30, 78, rng.integers(1, 5)).tolist()]
        families = (("string",), ("wind",), ("string", "wind", "wind", "modelled"),
                    ("string", "wind", "modelled"), ("string", "wind"),
                    ("choir", "sung", "sung"))[rng.integers(6)]
        for part in parts[:5]:
            if part and (rng.random() < 0.85 or not self.notes):
                self.sustained_line(part, families[rng.integers(len(families))], rng.normal(0, 3))
        if rng.random() < 0.12:
            self.perform(self.loosen(self.keyboard_part(), 0.008, 0.5), "piano", rng.normal(0, 3))
        self.reverberant = 0.7

    def singer(self, db: float = 0) -> None:
        low = int(self.rng.integers(40, 66))
        self.tuning *= 0.1
        self.sustained_line(
            scores.melody(self.rng, low, low + 16, log_uniform(self.rng, 0.13, 0.36)), "sung", db)

    def drums(self, db: float = 0) -> None:
        rng, audio = self.rng, np.zeros(SAMPLES, np.float32)
        kit, beat = self.bank.pick(rng, "drum"), log_uniform(rng, 0.1, 0.3)
        main = [sound for sound in kit if sound.pitch in (36, 38, 42) and rng.random() < 0.8]
        for sound in main + [kit[i] for i in rng.integers(len(kit), size=rng.integers(1, 6))]:
            shift, gain = rng.normal(0, 2.5), log_uniform(rng, 0.25, 1)
            pattern = rng.random(8) < rng.uniform(0.1, 0.6)
            for step in np.flatnonzero(np.resize(pattern, int(CLIP_SECONDS / beat))):
                play(audio, self.bank.samples(sound),
                     Touch(float(0.1 + step * beat), 2.0, shift, gain * rng.uniform(0.5, 1)))
        self.add(audio, db)

    def band(self) -> None:
        rng, beat = self.rng, log_uniform(self.rng, 0.13, 0.4)
        if rng.random() < 0.65:
            self.singer(rng.normal(3, 3))
        elif rng.random() < 0.7:
            self.sustained_line(scores.melody(rng, 52, 84, beat), "wind", rng.normal(2, 3))
        if rng.random() < 0.5:
            self.perform(scores.guitar_chords(rng, beat), "guitar", rng.normal(0, 2))
        else:
            family = ("piano", "piano", "keys", "organ", "string")[rng.integers(5)]
            self.perform(scores.chords(rng, 45, 84, beat), family, rng.normal(0, 2))
        if rng.random() < 0.75:
            self.perform(scores.melody(rng, 28, 50, beat), "bass", rng.normal(0, 3), line=True)
        if rng.random() < 0.75:
            self.drums(rng.normal(-2, 4))

    def speech(self) -> None:
        if self.rng.random() < 0.45:
            self.add(voice.speak(self.rng), 0)
            return
        audio, sound = np.zeros(SAMPLES, np.float32), self.bank.pick(self.rng, "speech")[0]
        play(
            audio, self.bank.samples(sound),
            Touch(0.0,
                  9.0,
                  self.rng.uniform(-3, 4),
                  wander=self.rng.uniform(0, 1.5),
                  skip=self.rng.uniform(0, 0.7 * sound.samples / RATE),
                  phase=7 * self.rng.random()))
        self.add(audio, 0)

    def hum(self, db: float) -> None:
        phase = (2 * np.pi * self.rng.choice([50, 60]) / RATE * np.arange(RATE // 10))
        cycle = np.sin(phase) + self.rng.random() * sum(
            self.rng.random()**4 * np.sin(n * phase)
            for n in (2, 3, 4, 5, 7, *self.rng.integers(9, 99, 2)))
        self.add(np.resize(cycle, SAMPLES).astype(np.float32), db)

    def noise(self, db: float = 0) -> None:
        hz = np.arange(SAMPLES // 2 + 1, dtype=np.float32) / CLIP_SECONDS
        shape = (hz + log_uniform(self.rng, 10, 300)) ** -self.rng.uniform(0, 1.3)
        audio = fft.irfft(
            self.rng.standard_normal(2 * len(hz), np.float32).view(np.complex64) * shape)
        if self.rng.random() < 0.25:
            audio *= np.repeat(
                np.exp(voice.drift(self.rng, log_uniform(self.rng, 0.01, 0.3)))[1:], voice.STEP)
        self.add(audio, db)

    def idle_room(self) -> None:
        self.noise(self.rng.uniform(-50, 0))
        if self.rng.random() < 0.5:
            self.hum(0)

    def reverberate(self) -> None:
        rng, time = self.rng, np.arange(RATE * 3 // 2, dtype=np.float32) / RATE
        tail = rng.standard_normal(len(time), np.float32)
        tail *= np.exp(
            -6.9 * time / log_uniform(rng, 0.15, 2.0)) * (time > rng.uniform(0.002, 0.025))
        tail[1:] += rng.uniform(0, 1) * tail[:-1]
        tail *= 10 ** (rng.uniform(-20, 3) / 20) / np.linalg.norm(tail)
        tail[0] = 1
        tail[rng.integers(8, 400, 4)] += rng.normal(0, 0.22, 4)
        size = fft.next_fast_len(SAMPLES + len(tail), real=True)
        self.audio = fft.irfft(fft.rfft(self.audio, size) * fft.rfft(tail, size), size)[:SAMPLES]

    def labels(self) -> Floats:
        """For each frame and pitch: how near an onset is, whether the note sounds, and a quarter
        of the onset's weight."""
        labels = np.zeros((CLIP_FRAMES, PITCHES, 3), np.float32)
        for note in self.notes:
            start, pitch = max(0, note.start) * FRAME_RATE, note.pitch - LOWEST_NOTE
            if note.end > 0.03:
                for frame in range(max(0, int(start) - 1), min(CLIP_FRAMES, int(start) + 3)):
                    nearness = 1 - abs(frame - start) / (ONSET_SECONDS * FRAME_RATE)
                    labels[frame, pitch, 0] = max(labels[frame, pitch, 0], nearness)
                    labels[frame, pitch, 2] = note.weight / 4
                labels[round(start):round(note.end * FRAME_RATE) + 1, pitch, 1] = 1
        return labels


SHARES = {Clip.piano: 25, Clip.ensemble: 25, Clip.guitar: 13, Clip.singer: 12, Clip.band: 11,
          Clip.other_keyboard: 6, Clip.speech: 5, Clip.drums: 3, Clip.idle_room: 2}


def make_clip(rng: Random, bank: Bank, library: list[Score]) -> Clip:
    clip = Clip(rng, bank, library)
    shares = np.array(list(SHARES.values()))
    list(SHARES)[rng.choice(len(shares), p=shares / shares.sum())](clip)  # type: ignore[operator]
    if rng.random() < 0.05:
        clip.audio = np.tanh(
            unit(clip.audio) * np.float32(rng.uniform(0.1, 0.5))) * clip.audio.std() * 3
    if rng.random() < clip.reverberant:
        clip.reverberate()
    if rng.random() < 0.6:
        clip.noise(rng.uniform(-60, -22))
    if rng.random() < 0.05:
        clip.knock(clip.audio, rng.uniform(0, CLIP_SECONDS, 12).tolist(), log_uniform(rng, 0.1, 2))
    if rng.random() < 0.08:
        clip.hum(rng.uniform(-50, -22))
    clip.audio = unit(clip.audio) * np.float32(0.1)
    return clip
