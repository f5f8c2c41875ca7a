"""Excerpts of real scores: songs as MusicXML, with bars, and quartets as MIDI, without."""
import io
import tarfile
import zipfile
from dataclasses import dataclass
from pathlib import Path
from xml.etree import ElementTree

import mido
import numpy as np

from piece import Floats, Note, Piece

STEPS = {"C": 0, "D": 2, "E": 4, "F": 5, "G": 7, "A": 9, "B": 11}
VOICES = [0, 0, 24, 40, 41, 42, 48, 52, 53, 56, 60, 65, 68, 71, 73]


@dataclass
class Score:
    notes: Floats  # Rows of start and length in quarters, part, pitch.
    bars: list[tuple[float, int, int]]  # Start in quarters and time signature; may be empty.
    quarters_per_minute: float


def read_part(
    part: ElementTree.Element, index: int, notes: list[list[float]]
) -> list[tuple[float, int, int]]:
    bars, tied = [], dict[int, list[float]]()
    divisions, upper, lower, bar_start = 1.0, 4, 4, 0.0
    for measure in part.iter("measure"):
        now = start = end = bar_start
        for item in measure:
            if item.tag == "attributes":
                divisions = float(item.findtext("divisions", str(divisions)))
                upper = sum(map(int, item.findtext("time/beats", str(upper)).split("+")))
                lower = int(item.findtext("time/beat-type", str(lower)))
            length = float(item.findtext("duration", "0")) / divisions
            if item.tag == "backup":
                now -= length
            elif item.tag in ("note", "forward") and item.find("chord") is None:
                start, now = now, now + length
            end = max(end, now)
            if item.tag == "note" and (step := item.findtext("pitch/step")):
                pitch = (
                    STEPS[step]
                    + round(float(item.findtext("pitch/alter", "0")))
                    + 12 * int(item.findtext("pitch/octave", "4"))
                    + 12
                )
                if item.find("tie[@type='stop']") is not None and pitch in tied:
                    tied[pitch][1] = max(0.1, start + length - tied[pitch][0])
                else:
                    tied[pitch] = [start if length else start - 0.12, length or 0.12, index, pitch]
                    notes.append(tied[pitch])
        bars.append((bar_start, upper, lower))
        bar_start = end
    return [*bars, (bar_start, upper, lower)]


def read_song(path: Path) -> Score:
    with zipfile.ZipFile(path) as archive:
        name = next(name for name in archive.namelist() if not name.startswith("META-INF"))
        root = ElementTree.fromstring(archive.read(name))
    notes: list[list[float]] = []
    parts = reversed(root.findall("part"))  # So that the piano is part 0.
    bars = [read_part(part, min(index, 4), notes) for index, part in enumerate(parts)]
    tempos = [float(sound.attrib["tempo"]) for sound in root.iterfind(".//sound[@tempo]")]
    return Score(np.array(notes), bars[0], tempos[0] if tempos else 100)


def read_quartets(path: Path, count: int) -> list[Score]:
    """The longest files of the archive are its quartets."""
    with tarfile.open(path) as archive:
        files = [
            file.read()
            for member in archive
            if member.name.endswith(".mid") and (file := archive.extractfile(member))
        ]
    scores = []
    for data in sorted(files, key=len)[-2 * count::2]:
        midi, notes, held = mido.MidiFile(file=io.BytesIO(data)), [], dict[tuple[int, int], float]()
        for track in midi.tracks:
            now = 0.0
            for message in track:
                now += message.time / midi.ticks_per_beat
                if message.type in ("note_on", "note_off"):
                    key = (message.channel % 4, message.note)
                    if (start := held.pop(key, None)) is not None:
                        notes.append([start, now - start, *key])
                    if message.type == "note_on" and message.velocity:
                        held[key] = now
        scores.append(Score(np.array(notes), [], 120))
    return scores


def counted_beats(score: Score, quarters_per_minute: float) -> tuple[Floats, list[int]]:
    """The beats that a listener would count at this tempo, in quarters, with their numbers."""
    times, numbers = list[float](), list[int]()
    for (start, upper, lower), (end, _, _) in zip(score.bars, score.bars[1:]):
        unit, full = 4 / lower, 4 * upper / lower
        if (
            upper % 3 == 0
            and (upper > 3 or lower > 4)
            and quarters_per_minute / unit > (132 if upper > 3 else 200)
        ):
            unit *= 3
        elif lower <= 2 and quarters_per_minute < 190:
            unit /= 2
        elif upper % 2 == 0 and upper != 6 and quarters_per_minute / unit > 215:
            unit *= 2
        pick_up = end - start < full - 0.01 and (not times or numbers[-1] * unit < full - 0.01)
        origin = end - full if pick_up else start
        for beat in range(round((end - origin) / unit + 0.49)):
            if origin + beat * unit > start - 0.01:
                times.append(origin + beat * unit)
                numbers.append(beat + 1)
    return np.array(times), numbers


def quarters_are_beats(starts: Floats) -> bool:
    """False for compound time, where notes fall as often between quarters as on them."""
    places = np.round(starts * 12) % 12
    return bool(np.sum(places == 0) > max(20, 1.5 * np.sum(places == 6)))


def excerpt(score: Score, seconds: float, rng: np.random.Generator) -> Piece | None:
    """None if the draw gave nothing usable."""
    if score.bars:
        pace = score.quarters_per_minute * rng.lognormal(0.15, 0.27)
        times, numbers = counted_beats(score, pace)
    else:
        pace = rng.uniform(75, 195)
        times = np.arange(score.notes[:, 0].max())
        numbers = [0] * len(times)
    if len(times) < 16:
        return None
    first = max(0, int(rng.integers(-len(times) // 8, len(times) - 15)))
    tempo = pace / float(np.median(np.diff(times[first:first + 30])))
    count = min(len(times) - first - 1, int(1.4 * seconds * tempo / 60))
    rows = score.notes[
        (score.notes[:, 0] >= times[first]) & (score.notes[:, 0] < times[first + count])
    ]
    if not 44 < tempo < 215 or count < 0.7 * seconds * tempo / 60 or len(rows) < 30:
        return None
    starts, ends = (
        np.interp(at, times, np.arange(len(times)) - first)
        for at in (rows[:, 0], rows[:, 0] + rows[:, 1])
    )
    if not score.bars and not (quarters_are_beats(starts) and len(set(starts)) < 11 * seconds):
        return None
    piano = rng.random() < 0.7
    programs = {part: int(rng.integers(2) if piano else rng.choice(VOICES)) for part in range(5)}
    shift, loudness, accent = rng.integers(-6, 6), rng.uniform(50, 85, 5), rng.uniform(0, 7)
    notes = [
        Note(
            start,
            end - start,
            int(part),
            int(pitch + shift),
            loudness[int(part)] + accent * (abs(start - round(start)) < 0.01),
        )
        for start, end, (_, _, part, pitch) in zip(starts, ends, rows)
    ]
    return Piece(
        notes,
        numbers[first:first + count],
        tempo,
        programs,
        rubato=float(rng.choice([0.05, 0.3, 0.6, 1])),
        pedal=piano and rng.random() < 0.5,
    )
