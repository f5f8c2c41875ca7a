"""Writes a checkpoint as the library's weights, and the outputs that its test compares.

    export_weights.py CHECKPOINT.pt LIBTONEFALL

Both files are little-endian float32, and go to their places in this source tree.
"""
import sys
from pathlib import Path

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

import model
from common import FRAME_RATE, PITCHES, RATE, Floats, note_hz
from spectra import Transform

ROOT = Path(__file__).resolve().parents[2]
GROUP, STRIDE = 4, 144  # DENSE_GROUP and DENSE_STRIDE in compute/cpu/routines.h.


def packed(*weights: Tensor) -> Tensor:
    """A layer's inputs side by side, tap after tap, with GROUP outputs together."""
    matrix = torch.cat([weight.movedim(1, -1).flatten(1) for weight in weights], 1)
    matrix = functional.pad(matrix, (0, 0, 0, -len(matrix) % GROUP))
    return matrix.unflatten(0, (-1, GROUP)).mT


def all_weights(network: model.Network) -> list[Tensor]:
    parts = [
        functional.pad(network.pitch_bias.T, (0, STRIDE - PITCHES)),
        packed(network.stem.weight)
    ]
    for block in network.blocks:
        if block.shifts:
            parts += [
                packed(block.time.weight, block.pitch.weight), block.time.bias, block.whole.weight.T
            ]
        else:
            parts += [packed(block.time.weight), block.time.bias]
        parts.append(packed(block.out.weight))
    return [*parts, packed(network.head.weight), functional.pad(network.head.bias, (0, GROUP - 2))]


def reference_audio() -> Floats:
    """The three seconds that tests/unit/test_transcribe.c also makes."""
    audio = np.zeros(3 * RATE)
    for i, note in enumerate((36, 60, 64, 67, 61, 96, 24, 79, 105, 48)):
        time = np.maximum(0, np.arange(len(audio)) / RATE - 0.25 * i)
        for harmonic in range(1, 7):
            if (hz := harmonic * note_hz(note)) < RATE / 2:
                audio += 0.1 / harmonic * np.exp(-3 * time) * np.sin(2 * np.pi * hz * time)
    return audio.astype(np.float32)


def save(path: Path, parts: list[Tensor]) -> None:
    torch.cat([part.flatten() for part in parts]).numpy().astype("<f4").tofile(path)


def main(checkpoint: str, library: str) -> None:
    torch.set_grad_enabled(False)
    network = model.Network()
    network.load_state_dict(torch.load(checkpoint, map_location="cpu"))
    save(ROOT / "compute/transcribe/notes.weights", all_weights(network))
    magnitudes = Transform(library, RATE).magnitudes(reference_audio(), 3 * FRAME_RATE)
    outputs = network(model.features(torch.tensor(magnitudes)[None])).sigmoid()
    save(ROOT / "tests/unit/note_network.f32", [outputs[0, ::3].mT])


if __name__ == "__main__":
    main(*sys.argv[1:])
