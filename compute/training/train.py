"""Trains the network on clips that are mixed while it runs.

    train.py BANK SCORES LIBTONEFALL OUT.pt [--seconds N] [--resume FILE.pt]

Worker processes keep replacing the clips of a pool, from which batches are drawn.
"""
import argparse
import math
import mmap
import multiprocessing
import os
import time
import traceback
from collections.abc import Callable
from pathlib import Path

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

import clips
import model
import scores
from common import BINS, CLIP_FRAMES, PITCHES, RATE
from sampler import Bank
from spectra import Transform

PARCEL = 16  # Clips that a worker hands over at once.
PARCELS = 8  # Of shared memory, for each worker.
GAIN = 1000  # Brings magnitudes into the range of float16.


def mix_clips(worker: int, options: argparse.Namespace, bank: Bank, shared: list[Tensor]) -> None:
    os.nice(5)
    magnitudes, labels, ready = (tensor[worker].numpy() for tensor in shared)
    rng = np.random.default_rng([options.seed, worker])
    paths = sorted(options.scores.rglob("*.mid"))[worker::options.workers]
    library = [score for score in map(scores.read_score, paths) if score]
    transform = Transform(options.library, RATE)
    while True:
        for parcel in range(PARCELS):
            while ready[parcel]:
                time.sleep(0.01)
            for i in range(PARCEL):
                try:
                    clip = clips.make_clip(rng, bank, library)
                    made = transform.magnitudes(GAIN * clip.audio, CLIP_FRAMES), 255 * clip.labels()
                except (ValueError, IndexError, ArithmeticError):
                    traceback.print_exc(limit=-1)  # The parcel keeps its earlier clip.
                    continue
                magnitudes[parcel, i], labels[parcel, i] = made
            ready[parcel] = True


def shared_zeros(kind: torch.dtype, *shape: int) -> Tensor:
    return torch.frombuffer(mmap.mmap(-1, math.prod(shape) * kind.itemsize), dtype=kind).view(shape)


class Pool:
    def __init__(self, options: argparse.Namespace, device: str) -> None:
        parcels = options.workers, PARCELS
        self.shared = [shared_zeros(torch.float16, *parcels, PARCEL, CLIP_FRAMES, BINS),
                       shared_zeros(torch.uint8, *parcels, PARCEL, CLIP_FRAMES, PITCHES, 3),
                       shared_zeros(torch.bool, *parcels)]
        bank = Bank(options.bank)
        for worker in range(options.workers):
            multiprocessing.get_context("fork").Process(
                target=mix_clips, args=(worker, options, bank, self.shared), daemon=True).start()
        self.magnitudes = torch.zeros(options.pool,
                                      CLIP_FRAMES,
                                      BINS,
                                      dtype=torch.float16,
                                      device=device)
        self.labels = torch.zeros(options.pool,
                                  CLIP_FRAMES,
                                  PITCHES,
                                  3,
                                  dtype=torch.uint8,
                                  device=device)
        self.size = torch.ones((), device=device)
        self.received = 0

    def receive(self) -> None:
        magnitudes, labels, ready = self.shared
        for worker, parcel in ready.clone().nonzero().tolist():
            first = self.received % len(self.labels)
            self.magnitudes[first:first + PARCEL] = magnitudes[worker, parcel]
            self.labels[first:first + PARCEL] = labels[worker, parcel]
            ready[worker, parcel] = False
            self.received += PARCEL
        self.size.fill_(max(1, min(self.received, len(self.labels))))

    def batch(self, count: int) -> tuple[Tensor, Tensor]:
        """Random clips through random equalisers, some as if from audio at a low rate."""
        device = self.size.device
        chosen = (torch.rand(count, device=device) * self.size).long() % len(self.labels)
        db = sum(functional.interpolate(torch.randn(count, 1, knots, device=device) * size, BINS,
                                        mode="linear", align_corners=True)
                 for knots, size in ((3, 6.0), (9, 4.0), (40, 3.0), (140, 3.0)))
        gains = 10 ** (db * torch.rand(count, 1, 1, device=device).sqrt() / 20)
        bins = torch.arange(BINS, device=device)
        top, bottom = torch.rand(2, count, 1, 1, device=device)
        gains = gains * (bins < 235 + 600 * top) * torch.sigmoid((bins + 300 - 370 * bottom) / 10)
        return self.magnitudes[chosen] * gains, self.labels[chosen]


class Muon:
    """Momentum whose update is made orthogonal, for all the weight matrices at once."""

    def __init__(self, weights: list[Tensor], rate: Tensor) -> None:
        self.weights, self.rate = weights, rate
        shape = max(len(w) for w in weights), max(w[0].numel() for w in weights)
        self.gradients, self.momentum = torch.zeros(2, len(weights), *shape, device=rate.device)

    def parts(self, stack: Tensor) -> list[Tensor]:
        return [stack[i, :len(w), :w[0].numel()].view(w.shape) for i, w in enumerate(self.weights)]

    def step(self) -> None:
        for part, weight in zip(self.parts(self.gradients), self.weights):
            part.copy_(weight.grad)
        self.momentum.lerp_(self.gradients, 0.05)
        update = self.gradients.lerp(self.momentum, 0.95)
        update = update / (update.norm(dim=(1, 2), keepdim=True) + 1e-12)
        for _ in range(5):
            gram = update @ update.mT
            update = 3.4445 * update + (2.0315 * gram @ gram - 4.775 * gram) @ update
        kept = 1 - 0.02 * self.rate
        for part, weight in zip(self.parts(update * self.rate), self.weights):
            weight.data.mul_(kept).sub_(part)


def losses(network: model.Network, magnitudes: Tensor, labels: Tensor) -> Tensor:
    inputs = model.features(magnitudes)
    with torch.autocast("cuda", torch.bfloat16, enabled=inputs.is_cuda):
        logits = network(inputs)[:, model.DELAY_FRAMES:]
    onset, sounding, weight = (labels[:, :-model.DELAY_FRAMES] / 255).unbind(3)
    entropy = functional.binary_cross_entropy_with_logits
    noteless = sounding.sum((1, 2), keepdim=True) == 0
    onset_loss = entropy(logits[..., 0], onset, 1 + 2 * noteless + onset * (4 * weight - 0.5))
    return 100 * torch.stack([onset_loss, entropy(logits[..., 1], sounding)])


def as_graph(step: Callable[[], None]) -> Callable[[], None]:
    """A step is hundreds of short kernels, which run several times faster as one CUDA graph."""
    with torch.cuda.stream(torch.cuda.Stream()):
        for _ in range(3):
            step()
    torch.cuda.synchronize()
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        step()
    replay: Callable[[], None] = graph.replay
    return replay


def train(options: argparse.Namespace) -> None:
    began = time.monotonic()
    device = options.device
    pool = Pool(options, device)
    torch.manual_seed(options.seed)
    torch.backends.cudnn.benchmark = True
    network = model.Network().to(device)
    if options.resume:
        network.load_state_dict(torch.load(options.resume, map_location=device))
    is_matrix = {p: p.dim() > 1 and name.startswith(("stem", "blocks"))
                 for name, p in network.named_parameters()}
    rate, total = torch.zeros((), device=device), torch.zeros(2, device=device)
    muon = Muon([p for p in is_matrix if is_matrix[p]], rate)
    adam = torch.optim.AdamW([p for p in is_matrix if not is_matrix[p]], rate, (0.9, 0.99),
                             weight_decay=0.002, fused=True, capturable=device == "cuda")
    forward = torch.compile(losses) if device == "cuda" else losses

    def step() -> None:
        network.zero_grad()
        both = forward(network, *pool.batch(options.batch))
        (both[0] + 0.5 * both[1]).backward()
        torch.nn.utils.clip_grad_norm_(network.parameters(), 5)
        muon.step()
        adam.step()
        total.add_(both.detach())

    run = as_graph(step) if device == "cuda" else step
    while pool.received < options.pool // 32:
        pool.receive()
    started, steps, reported = time.monotonic(), 0, 0
    next_report = 0.0
    while (done := (time.monotonic() - started) / (began + options.seconds - started)) < 1:
        rate.fill_(options.rate * min(1, (steps + 8) / 300, (1 - done) / 0.8 + 0.003))
        for _ in range(8):
            run()
        steps += 8
        pool.receive()
        if done >= next_report:
            print(f"{time.monotonic() - began:.0f} s, {steps} steps, {pool.received} clips, losses",
                  (total / (steps - reported)).tolist(), flush=True)
            if not total.isfinite().all():
                raise SystemExit("training diverged")
            total.zero_()
            reported, next_report = steps, next_report + 0.05
            torch.save(network.state_dict(), options.out)
    torch.save(network.state_dict(), options.out)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    for argument, kind in ("bank", Path), ("scores", Path), ("library", str), ("out", Path):
        parser.add_argument(argument, type=kind)
    for flag, default in {"seconds": 680, "rate": 0.005, "seed": 2, "batch": 16, "pool": 49152,
                          "workers": 15, "device": "cuda", "resume": ""}.items():
        parser.add_argument(f"--{flag}", type=type(default), default=default)
    train(parser.parse_args())
