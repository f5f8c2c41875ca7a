"""Trains the beat network on clips from make_data.py, and writes its weights.

    train_beats.py LIBRARY STEPS OUT.weights CLIPS.pickle...
"""
import pickle
import sys
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import torch
from torch import nn

from native import FEATURES, FRAMES_PER_SECOND, Features, Samples
from piece import Floats

WIDTH, TAPS = 24, 5
DILATIONS = [1, 2, 4, 8, 16, 32, 3, 12, 48]  # As in compute/rhythm/network.c.
BATCH = 8
Clip = tuple[Samples, Floats, Floats]


class Network(nn.Module):  # type: ignore[misc]
    """From features to the logits of a beat, and of that beat being the first of a bar."""

    def __init__(self) -> None:
        super().__init__()
        self.first = nn.Conv2d(FEATURES, WIDTH, (1, 3), padding="same")
        self.blocks = nn.ModuleList(
            nn.Sequential(
                nn.Conv2d(
                    WIDTH, WIDTH, (1, TAPS), padding=(0, TAPS // 2 * step), dilation=(1, step)
                ),
                nn.BatchNorm2d(WIDTH),
                nn.ReLU(),
                nn.Conv2d(WIDTH, WIDTH, 1),
            )
            for step in DILATIONS
        )
        self.last = nn.Conv2d(WIDTH, 2, 1)
        for block in self.blocks:
            block[3].weight.data *= 0.3

    def forward(self, features: torch.Tensor) -> torch.Tensor:
        state = self.first(features[:, None].permute(0, 3, 1, 2))
        for block in self.blocks:
            state = state + block(state)
        return self.last(state)[:, :, 0]

    def export(self, path: Path) -> None:
        """Little-endian floats: for each convolution, its biases, then [tap][input][output]."""
        self.eval()
        layers = [self.first]
        for block in self.blocks:
            layers += [nn.utils.fuse_conv_bn_eval(block[0], block[1]), block[3]]
        parts = [
            part.detach().flatten()
            for layer in [*layers, self.last]
            for part in (layer.bias, layer.weight[:, :, 0].permute(2, 1, 0))
        ]
        path.write_bytes(torch.cat(parts).numpy().astype("<f4").tobytes())
        self.train()


def read_clips(path: str) -> Iterator[Clip]:
    with open(path, "rb") as file:
        while file.peek(1):
            sound, notes, beats = (
                np.frombuffer(data, kind).reshape(shape) for data, kind, shape in pickle.load(file)
            )
            yield sound, notes, beats


def misheard(notes: Floats, seconds: float, rng: np.random.Generator) -> Floats:
    """The notes as a transcription might give them: rows of start, end, pitch and velocity."""
    if rng.random() < 0.06:
        return np.zeros((0, 4))
    miss = rng.uniform(0, 0.2) + (rng.random(5) < rng.choice([0.05, 0.05, 0.7])) * rng.uniform(
        0, 0.9, 5
    )  # By channel.
    notes = notes[rng.random(len(notes)) > miss[notes[:, 4].astype(int)], :4]
    false = notes[rng.random(len(notes)) < rng.uniform(0, 0.12)]
    false[:, 2] += rng.choice([12, 12, -12, 19, 24, 1, -2], len(false))
    false[:, 3] *= 0.7
    stray = rng.random((rng.integers(rng.choice([1, 10, 30])), 4)) * [seconds, 0.3, 50, 40] + [
        0,
        0.05,
        35,
        20,
    ]
    stray[:, 1] += stray[:, 0]
    start, end, pitch, velocity = np.concatenate([notes, false, stray]).T
    length = (end - start) * rng.lognormal(0, rng.uniform(0.05, 0.5), len(start))
    length = np.clip(length + rng.uniform(0, 0.08), 0.06, rng.uniform(1, 5))
    start = np.maximum(0, start + rng.normal(0, rng.uniform(0.002, 0.012), len(start)))
    velocity = velocity * rng.lognormal(0, rng.uniform(0.05, 0.3), len(start))
    return np.stack([start, start + length, pitch, velocity], 1)


def targets(beats: Floats, frames: int) -> Floats:
    """Rows of: near a beat; that beat is the first of its bar; its place in the bar is known."""
    times = np.arange(frames) / FRAMES_PER_SECOND
    nearest = np.abs(times[:, None] - beats[:, 0]).argmin(axis=1)
    at, number = beats[nearest].T
    near = np.clip(1.25 - np.abs(times - at) / 0.04, 0, 1) * (number >= 0)
    return np.stack([near, number == 1, near * (number > 0)])


def main(library: str, steps: str, out: str, *paths: str) -> None:
    torch.manual_seed(0)
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    rng, features = np.random.default_rng(0), Features(Path(library))
    clips = [clip for path in paths for clip in read_clips(path)]
    wanted = np.array([targets(beats, len(sound)) for sound, _, beats in clips], np.float32)
    network = Network().to(memory_format=torch.channels_last)
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=0.05)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 0.008, int(steps), pct_start=0.08)
    loss_of, recent = nn.functional.binary_cross_entropy_with_logits, np.zeros(2)
    for step in range(1, int(steps) + 1):
        chosen = rng.integers(len(clips), size=BATCH)
        inputs = [
            features.with_notes(sound, misheard(notes, len(sound) / FRAMES_PER_SECOND, rng))
            for sound, notes, _ in (clips[index] for index in chosen)
        ]
        logits = network(torch.from_numpy(np.array(inputs)))
        near, first, known = torch.from_numpy(wanted[chosen]).unbind(1)
        losses = loss_of(logits[:, 0], near), loss_of(logits[:, 1], first, known)
        optimiser.zero_grad()
        (losses[0] + 3 * losses[1]).backward()
        nn.utils.clip_grad_norm_(network.parameters(), 1)
        optimiser.step()
        schedule.step()
        recent += [loss.item() for loss in losses]
        if step % 200 == 0 or step == int(steps):
            print(step, recent / 200, flush=True)
            recent[:] = 0
            network.export(Path(out))


if __name__ == "__main__":
    main(*sys.argv[1:])
