"""Invented popular music, metronomes, and sound with no beat."""
import numpy as np

from piece import DRUMS, Note, Piece

KICK, RIM, SNARE, CLAP, HAT, PEDAL_HAT, OPEN_HAT, CRASH, RIDE = 36, 37, 38, 39, 42, 44, 46, 49, 51
SCALES = [[0, 2, 4, 5, 7, 9, 11], [0, 2, 3, 5, 7, 8, 10], [0, 2, 4, 5, 7, 9, 10]]
CHORD_PROGRAMS = [0, 0, 4, 16, 18, 24, 24, 25, 25, 25, 26, 27, 27, 29, 30, 48, 89]
LEAD_PROGRAMS = [0, 11, 22, 24, 25, 26, 29, 40, 52, 53, 54, 56, 65, 66, 73, 80]
CHORD_BARS: list[list[float]] = [[1], [1], [1, 1, 2], [2], [1, 1, 1, 0.5], [1, 0.5], [2, 4], [16]]
SYNCOPATIONS: list[list[list[float]]] = [
    [[0, 1.5, 3]],
    [[0, 1.5]],
    [[0, 1.5, 3], [1, 2.5]],
    [[0, 1, 2.5, 3.5], [0.5, 1.5, 3]],
    [[0, 1, 1.5, 2.5, 3, 3.5]],
    [[0, 1.5, 2.5, 3.5], [0.5, 1.5, 2.5, 3.5]],
    [[0, 0.75, 1.5, 2.5, 3]],
]
STYLES = {  # The share of pieces, and the range of tempo.
    "rock": (0.4, 68, 205),
    "funk": (0.17, 75, 125),
    "dance": (0.08, 105, 140),
    "jazz": (0.15, 85, 215),
    "latin": (0.1, 80, 170),
    "offbeat": (0.1, 68, 150),
}


class Band:
    """One piece. Places within a bar are in beats."""

    def __init__(self, seconds: float, rng: np.random.Generator) -> None:
        self.rng, self.notes = rng, list[Note]()
        self.style = str(rng.choice(list(STYLES), p=[style[0] for style in STYLES.values()]))
        self.tempo = rng.triangular(STYLES[self.style][1], 115, STYLES[self.style][2])
        self.metre = int(rng.choice([4, 3, 2, 6], p=[0.7, 0.2, 0.05, 0.05]))
        if self.metre == 6:
            self.tempo = rng.uniform(85, 165)
        self.bars = int(1.2 * seconds * self.tempo / 60 / self.metre) + 3
        swung = self.chance(0.9 if self.style == "jazz" else 0.12)
        self.swing = rng.uniform(0.59, 0.7) if swung else 0.5
        self.step = 0.5 if swung or self.tempo > 135 or self.metre == 6 else 0.25
        if self.metre in (2, 4) and self.tempo < 100 and self.chance(0.2):
            self.step, self.swing = 1 / 3, 0.5
        self.tonic, self.scale = int(rng.integers(12)), SCALES[rng.choice([0, 0, 1, 2])]
        self.degrees = self.progression()
        self.oom_pah = self.chance(0.4 if self.metre == 3 else 0.08)

    def chance(self, probability: float) -> bool:
        return self.rng.random() < probability

    def progression(self) -> list[int]:
        """A degree of the scale for every beat."""
        lengths = CHORD_BARS[self.rng.integers(len(CHORD_BARS))]
        degrees: list[int] = []
        while len(degrees) < 16 * self.metre:
            bars = self.rng.choice(lengths)
            for part in (
                [self.metre // 2, (self.metre + 1) // 2][::-1]
                if bars < 1
                else [int(bars) * self.metre]
            ):
                degrees += [int(self.rng.choice([0, 0, 1, 2, 3, 3, 4, 4, 5, 6]))] * part
        return degrees

    def pitch(self, beat: float, steps: int, lowest: int) -> int:
        """The note so many steps above the root of the chord, in the octave from `lowest`."""
        degree = self.degrees[int(beat) % len(self.degrees)] + steps
        return int(lowest + (self.tonic + self.scale[degree % 7] - lowest) % 12)

    def play(self, start: float, length: float, channel: int, pitch: int, velocity: float) -> None:
        start, end = (
            at // 1 + float(np.interp(at % 1, [0, 0.5, 1], [0, self.swing, 1]))
            for at in (start, start + length)
        )
        self.notes.append(Note(start, end - start, channel, pitch, velocity))

    def pattern(self, one: float, beat: float, half: float, rest: float) -> list[float]:
        """Places in a bar, drawn with a chance for each kind of place."""
        places = np.round(np.arange(0, self.metre - 0.01, self.step), 4)
        halfway = self.metre / 2 if self.metre in (4, 6) else 0
        return [
            float(at)
            for at in places
            if self.chance(
                one
                if at == 0
                else (one + beat) / 2
                if at == halfway
                else beat
                if at % 1 == 0
                else half
                if at % 1 == 0.5 or self.step == 1 / 3
                else rest
            )
        ]

    def drum_pattern(self) -> list[tuple[float, int, float]]:
        back = {2: [1], 3: [1, 2] if self.chance(0.7) else [2], 4: [1, 3], 6: [3]}[self.metre]
        beats, style = range(self.metre), self.style
        busy = self.rng.uniform(0, 0.4)
        kicks = [
            at for at in self.pattern(0.97, 0.1, busy, busy * (style == "funk")) if at not in back
        ]
        if self.metre == 4 and self.chance(0.5):
            kicks.append(2)
        snare = int(self.rng.choice([SNARE, SNARE, 40, RIM, CLAP]))
        hits = [(float(at), snare, 105.0) for at in back]
        cymbal = int(self.rng.choice([HAT, HAT, HAT, RIDE, OPEN_HAT, 70, 54]))
        ticks = self.pattern(1, 1, self.chance(0.8 if self.metre < 6 else 0.2), self.chance(0.25))
        if style == "jazz":
            cymbal, ticks = RIDE, [*beats, *(at + 0.5 for at in back)]
            kicks = self.pattern(0.3, 0.05, 0.1, 0)
            hits = [(at, PEDAL_HAT, 80) for at in back]
            hits += [(at, SNARE, 55) for at in self.pattern(0.05, 0.1, 0.25, 0)]
        elif style == "dance":
            kicks = list(beats)
            hits += [(at + 0.5, OPEN_HAT, 80) for at in beats]
        elif style == "latin":
            kicks = [
                at + early for at in beats[::2] for early in (0, 1.5) if at + early < self.metre
            ]
            hits = [
                (at, int(self.rng.choice([RIM, RIM, 62, 63, 56])), 80)
                for at in self.pattern(0.5, 0.3, 0.4, 0.15)
            ]
        elif style == "offbeat" and self.metre == 4 and self.chance(0.5):
            kicks = [[1.0, 3.0], [2.0], [0.0, 1.0, 2.0, 3.0]][self.rng.integers(3)]
        elif style == "rock" and self.chance(0.2):
            hits += [(at, snare, 95) for at in self.pattern(0.1, 0.2, 0.3, 0)]
        elif style == "funk":
            hits += [(at, SNARE, 45) for at in self.pattern(0, 0, 0.15, 0.25)]
        weak = self.rng.uniform(45, 85)
        return (
            hits
            + [(at, KICK, 105) for at in kicks]
            + [(at, cymbal, weak if at % 1 else 80) for at in ticks]
        )

    def drums(self) -> None:
        patterns, level = [self.drum_pattern() for _ in range(2)], self.rng.uniform(0.5, 1.15)
        varied, fills = self.chance(0.9 if self.style == "jazz" else 0.3), self.chance(0.6)
        for bar in range(self.bars):
            first = bar * self.metre
            hits = (
                self.drum_pattern()
                if varied and self.style == "jazz"
                else patterns[varied and bar % 2]
            )
            if fills and bar % 4 == 3 and self.chance(0.6):
                begin = self.metre - self.rng.integers(1, 3)
                hits = [hit for hit in hits if hit[0] < begin] + [
                    (at, int(self.rng.choice([SNARE, SNARE, 43, 45, 48])), 95)
                    for at in self.pattern(1, 0.9, 0.9, 0.7)
                    if at >= begin
                ]
            if fills and bar % 4 == 0 and self.chance(0.6):
                hits = [*hits, (0, CRASH, 100)]
            for at, drum, velocity in hits:
                self.play(first + at, 0.2, DRUMS, drum, level * velocity)

    def rhythm(self, patterns: list[list[float]], legato: float) -> list[tuple[float, float]]:
        """Starts and lengths through the whole piece."""
        starts = [
            bar * self.metre + at
            for bar in range(self.bars)
            for at in patterns[bar % len(patterns)]
        ]
        return [(start, min(end - start, 6) * legato) for start, end in zip(starts, starts[1:])]

    def bass(self, program: int) -> None:
        walking = self.style == "jazz" and self.chance(0.8)
        chances = [(1, 0, 0, 0), (1, 0.1, 0.2, 0), (1, 1, 1, 0), (0.9, 0.5, 0.4, 0.15)][
            self.rng.integers(4)
        ]
        patterns = [
            self.pattern(*((1, 1, 0.05, 0) if walking else chances))
            for _ in range(self.rng.choice([1, 1, 2, 4]))
        ]
        if self.oom_pah:
            patterns = [[float(at) for at in range(0, self.metre, 2 if self.metre % 3 else 3)]]
        steps = self.rng.choice([0, 2, 4, 1, 6] if walking or self.chance(0.3) else [0, 0, 4], 16)
        level, lowest = self.rng.uniform(65, 110), 28 if program >= 32 else 38
        doubled = program < 32 and self.chance(0.3)
        for start, length in self.rhythm(
            patterns, self.rng.uniform(0.25 if self.oom_pah else 0.6, 1)
        ):
            step = steps[int(2 * start) % (4 * self.metre) % 16] if start % self.metre else 0
            self.play(start, length, 0, self.pitch(start, step, lowest), level)
            if doubled:
                self.play(start, length, 0, self.pitch(start, step, lowest + 12), level)

    def chords(self, channel: int) -> None:
        chances = [
            (1, 0, 0, 0),
            (1, 1, 0, 0),
            (1, 1, 1, 0),
            (1, 0.7, 0.6, 0.2),
            (0.7, 0.3, 0.4, 0.2),
        ][
            4
            if self.style in ("jazz", "latin", "funk") and self.chance(0.7)
            else self.rng.integers(5)
        ]
        patterns = [self.pattern(*chances) for _ in range(self.rng.choice([1, 1, 2, 8]))]
        legato = float(self.rng.choice([0.4, 0.8, 1, 1]))
        if self.metre == 4 and self.chance(0.5 if self.style == "latin" else 0.15):
            patterns = SYNCOPATIONS[self.rng.integers(len(SYNCOPATIONS))]
        offbeat = channel == 1 and (self.oom_pah or self.style == "offbeat")
        if offbeat:
            after = [float(at) for at in range(self.metre) if at % (2 if self.metre % 3 else 3)]
            patterns = [
                after
                if self.oom_pah or self.chance(0.6)
                else [at + 0.5 for at in range(self.metre)]
            ]
            legato = self.rng.uniform(0.25, 0.5)
        broken = not offbeat and self.chance(0.25)
        if broken:
            patterns = [self.pattern(1, 1, self.chance(0.8), self.chance(0.3))]
        tones = [[0, 2, 4], [0, 2, 4], [0, 4], [0, 2, 4, 6]][self.rng.integers(4)]
        lowest, level = int(self.rng.integers(48, 62)), self.rng.uniform(50, 95)
        strum, early = self.rng.uniform(0, 0.025) * self.chance(0.5), 0.5 * self.chance(0.25)
        accent, rooted = self.rng.uniform(0, 15), not offbeat and self.chance(0.5)
        for start, length in self.rhythm(patterns, legato):
            pitches = sorted(self.pitch(start + early, tone, lowest) for tone in tones)
            pitches = (
                [self.pitch(start + early, 0, lowest - 12)] * rooted + pitches + [pitches[0] + 12]
            )
            if broken:
                pitches = [
                    pitches[
                        patterns[0].index(
                            min(patterns[0], key=lambda at: abs(at - start % self.metre))
                        )
                        % len(pitches)
                    ]
                ]
            for index, pitch in enumerate(pitches):
                self.play(
                    start + strum * (index - 1),
                    length * (1 + broken),
                    channel,
                    pitch,
                    level + accent * (start % 1 == 0) + accent / 2 * (start % self.metre == 0),
                )

    def melody(self) -> None:
        busy, level, step = self.rng.uniform(0.2, 0.8), self.rng.uniform(65, 110), 0
        patterns = [
            self.pattern(0.75, 0.3 + busy / 2, busy, busy / 4) if self.chance(0.8) else []
            for _ in range(8)
        ]
        lowest, loose = int(self.rng.integers(52, 68)), self.rng.uniform(0, 0.06)
        for start, length in self.rhythm(patterns, 0.95):
            step = (
                2 * int(self.rng.integers(3))
                if length > 0.9
                else step + int(self.rng.choice([-1, 1]))
            )
            self.play(
                start + self.rng.normal(0, loose),
                min(length, 3),
                3,
                self.pitch(start + 0.5, step, lowest),
                level,
            )


def band(seconds: float, rng: np.random.Generator) -> Piece:
    players = Band(seconds, rng)
    programs = {
        0: int(rng.integers(32, 40)),
        1: int(rng.choice(CHORD_PROGRAMS)),
        2: int(rng.choice(CHORD_PROGRAMS)),
        3: int(rng.choice(LEAD_PROGRAMS)),
        DRUMS: int(rng.choice([0, 0, 8, 16, 24, 25, 32, 40])),
    }
    kind = rng.choice(
        ["all", "drums", "no drums", "chords", "melody"], p=[0.56, 0.08, 0.1, 0.2, 0.06]
    )
    if players.style == "rock" and players.chance(0.35):
        programs[1] = programs[2] = int(rng.choice([29, 30]))
    if kind == "chords":
        programs[0] = programs[1] = int(rng.choice([0, 24, 25, 25, 26]))
    if kind in ("all", "drums"):
        players.drums()
    if kind in ("all", "no drums") or (
        kind == "chords" and (players.oom_pah or players.chance(0.5))
    ):
        players.bass(programs[0])
    if kind in ("all", "no drums", "chords"):
        players.chords(1)
    if kind in ("all", "no drums") and players.chance(0.55):
        players.chords(2)
    if kind == "melody" or (kind in ("all", "no drums") and players.chance(0.7)):
        players.melody()
    first = int(rng.integers(players.metre)) * players.chance(0.4)
    notes = [
        note._replace(start=note.start - first)
        for note in players.notes
        if note.start > first - 0.1
    ]
    numbers = (list(range(1, players.metre + 1)) * players.bars)[first:]
    return Piece(
        notes, numbers, players.tempo, programs, rubato=float(rng.choice([0, 0, 0.05, 0.2]))
    )


def metronome(seconds: float, rng: np.random.Generator) -> Piece:
    """One sound on every beat, and a louder or another one on the first of each bar."""
    tempo, metre = rng.uniform(48, 205), int(rng.choice([2, 3, 4, 4, 6]))
    channel = int(rng.choice([DRUMS, 0]))
    sounds = [33, RIM, HAT, 56, 75, 76, 77, KICK, SNARE] if channel else list(range(55, 100))
    weak, level = int(rng.choice(sounds)), rng.uniform(55, 95)
    strong = [
        weak,
        int(rng.choice(sounds)),
        KICK if channel else weak + int(rng.choice([5, 7, 12])),
    ][rng.integers(3)]
    numbers = (list(range(1, metre + 1)) * 60)[rng.integers(metre):][
       :int(1.4 * seconds * tempo / 60)
    ]
    middle = 4 if metre == 6 and rng.random() < 0.5 else 0
    notes = [
        Note(
            beat,
            0.1,
            channel,
            strong if number == 1 else weak,
            120 if number == 1 else level + 12 * (number == middle),
        )
        for beat, number in enumerate(numbers)
    ]
    return Piece(
        notes,
        numbers,
        tempo,
        {0: int(rng.choice([0, 8, 12, 13, 79, 80, 115])), DRUMS: 0},
        rubato=float(rng.choice([0, 0, 0.3])),
    )


def beatless(seconds: float, rng: np.random.Generator) -> Piece:
    """A held chord, or nothing but the noise that recording adds."""
    notes = [
        Note(0, 2 * seconds, 0, int(rng.integers(36, 84)), 80) for _ in range(rng.integers(-1, 4))
    ]
    return Piece(
        notes, [-1] * int(2 * seconds), 60, {0: int(rng.choice([16, 19, 48, 52, 73, 79, 122]))}
    )
