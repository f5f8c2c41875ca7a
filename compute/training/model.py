"""The network. compute/transcribe/ computes the same, frame by frame."""
# mypy: allow-subclassing-any
import math

import torch
from torch import Tensor, nn
from torch.nn import functional

from common import BINS, BINS_PER_OCTAVE, PITCHES

CHANNELS, HIDDEN, SHARED = 32, 40, 8
LEVEL_FRAMES = 128  # How long a loud sound is remembered.
QUIETEST_LEVEL, FLOOR = 1e-5, 3e-4
HARMONICS = (1 / 3, 1 / 2, 2 / 3, 1, 1.5, 2, 3, 4, 5, 6, 7, 8, 10)
# Bins that a pitch reads, from its own: three around each harmonic, and more around the first two.
OFFSETS = sorted({round(BINS_PER_OCTAVE * math.log2(harmonic)) + side for harmonic in HARMONICS
                  for side in (-1, 0, 1)} | {-4, -3, -2, 2, 3, 4, 34, 38, 126})
RELATED = (-28, -24, -19, -12, -7, 12, 19, 24)
NEAR = (-12, -5, -2, -1, 1, 2, 7, 12)
# Frames between a block's three taps; whether it looks ahead; the other pitches that it reads.
BLOCKS = ((1, True, RELATED), (2, True, NEAR), (3, False, ()), (8, False, RELATED),
          (3, True, NEAR), (20, False, ()), (1, True, NEAR), (1, False, ()))
DELAY_FRAMES = 1 + sum(dilation for dilation, ahead, _ in BLOCKS if ahead)


def features(magnitudes: Tensor) -> Tensor:
    """Clips by frames by bins, relative to the recent level: 0 for silence, up to about 1.8."""
    peaks = functional.pad(magnitudes.amax(2), (LEVEL_FRAMES - 1, 0))
    age = torch.arange(LEVEL_FRAMES - 1, -1, -1, device=peaks.device) / LEVEL_FRAMES
    level = (peaks.unfold(1, LEVEL_FRAMES, 1) * (1 - age**2)**2).amax(2).clamp(min=QUIETEST_LEVEL)
    return 0.22 * torch.log(1 + magnitudes / (FLOOR * level[..., None]))


def over_time(layer: nn.Conv2d, values: Tensor) -> Tensor:
    """Convolves clips by frames by pitches by channels with the present and two earlier frames."""
    reach = 2 * layer.dilation[0]
    padded = functional.pad(values, (0, 0, 0, 0, reach, 0))
    return layer(padded.permute(0, 3, 1, 2)).permute(0, 2, 3, 1)


class Block(nn.Module):
    def __init__(self, dilation: int, ahead: bool, shifts: tuple[int, ...]) -> None:
        super().__init__()
        self.delay, self.shifts = dilation * ahead, shifts
        self.time = nn.Conv2d(CHANNELS, HIDDEN, (3, 1), dilation=(dilation, 1))
        if shifts:
            self.pitch = nn.Linear(SHARED * len(shifts), HIDDEN, bias=False)
            self.whole = nn.Linear(CHANNELS, HIDDEN, bias=False)
        self.out = nn.Linear(HIDDEN, CHANNELS, bias=False)

    def forward(self, values: Tensor) -> Tensor:
        hidden = over_time(self.time, values)
        centre = functional.pad(values, (0, 0, 0, 0, self.delay, -self.delay))
        if self.shifts:
            padded = functional.pad(centre[..., :SHARED], (0, 0, 28, 28))
            others = torch.cat([padded[:, :, 28 + s:28 + s + PITCHES] for s in self.shifts], 3)
            hidden = hidden + self.pitch(others) + self.whole(centre.relu().mean(2, keepdim=True))
        return centre + self.out(hidden.relu())


class Network(nn.Module):
    """Logits of an onset and of a sounding note, for the frame DELAY_FRAMES earlier."""

    def __init__(self) -> None:
        super().__init__()
        bins = 3 * torch.arange(PITCHES)[:, None] + 1 + torch.tensor(OFFSETS)
        self.register_buffer("bins", torch.where((bins >= 0) & (bins < BINS), bins, BINS), False)
        self.stem = nn.Conv2d(len(OFFSETS), CHANNELS, (3, 1), bias=False)
        self.pitch_bias = nn.Parameter(torch.zeros(PITCHES, CHANNELS))
        self.blocks = nn.Sequential(*(Block(*block) for block in BLOCKS))
        self.head = nn.Linear(CHANNELS, 2)
        with torch.no_grad():
            self.head.bias.copy_(torch.tensor([-5.0, -3.0]))

    def forward(self, inputs: Tensor) -> Tensor:
        stacked = functional.pad(inputs, (0, 1))[:, :, self.bins]
        values = over_time(self.stem, stacked)
        values = self.blocks(values + self.pitch_bias.to(values.dtype))
        return (values.float()[..., None, :] * self.head.weight).sum(4) + self.head.bias
