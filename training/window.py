"""The newest positions of self-play, and batches drawn from them."""

import os
import struct
import subprocess
from collections import deque
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

HEADER = b"HEIN-SMP" + struct.pack("<I", 1)
# Planes 4 to 15 come in pairs, one for each of a colour's edges.
NEAR_EDGE_PLANES = 0x5550
# A window is the newest share of its run's positions, within the limits that the run sets.
WINDOW_SHARE = 0.35


def half_turn(planes: Tensor) -> Tensor:
    """Each edge goes to the opposite one, so their planes change places too."""
    turned = planes.flip(1, 2)
    return turned & 0xF | (turned & NEAR_EDGE_PLANES) << 1 | turned >> 1 & NEAR_EDGE_PLANES


@dataclass
class Samples:
    """Positions of one size. Planes are the bits of a word a cell, with a ring round the board."""

    planes: NDArray[np.uint16]
    policies: NDArray[np.uint16]
    values: NDArray[np.float32]

    def __len__(self) -> int:
        return len(self.values)

    def pick(self, rows: NDArray[np.int64]) -> "Samples":
        return Samples(self.planes[rows], self.policies[rows], self.values[rows])

    def half_turned(self) -> "Samples":
        planes = half_turn(self.inputs()).numpy().view(np.uint16)
        return Samples(planes, self.policies[:, ::-1], self.values)

    def inputs(self) -> Tensor:
        return torch.from_numpy(self.planes.astype(np.int16))


def joined(parts: list[Samples]) -> Samples:
    return Samples(
        np.concatenate([part.planes for part in parts]),
        np.concatenate([part.policies for part in parts]),
        np.concatenate([part.values for part in parts]),
    )


def read_samples(hein: Path, games: Path) -> list[Samples]:
    """The positions of a file of games, by size. The engine computes their planes."""
    return parse_samples(subprocess.check_output([hein.absolute(), "samples", games]))


def parse_samples(data: bytes) -> list[Samples]:
    if not data.startswith(HEADER):
        raise ValueError("the engine writes samples in a version that this trainer does not read")
    blocks = []
    offset = len(HEADER)
    while offset < len(data):
        width, height, count = struct.unpack_from("<3I", data, offset)
        planes = np.frombuffer(data, "<u2", count * (height + 2) * (width + 2), offset + 12)
        policies = np.frombuffer(data, "<u2", count * height * width, offset + 12 + planes.nbytes)
        offset += 12 + planes.nbytes + policies.nbytes
        values = np.frombuffer(data, "<f4", count, offset)
        offset += values.nbytes
        grids = planes.reshape(count, height + 2, width + 2)
        blocks.append(Samples(grids, policies.reshape(count, -1), values))
    return blocks


def read_commonest_size(hein: Path, games: Path) -> Samples:
    if blocks := read_samples(hein, games):
        return max(blocks, key=len)
    raise ValueError(f"{games} has no positions")


class Window:
    def __init__(self) -> None:
        self.blocks: deque[Samples] = deque()
        self.random = np.random.default_rng()

    def __len__(self) -> int:
        return sum(map(len, self.blocks))

    def add(self, blocks: list[Samples], capacity: int) -> None:
        self.blocks.extend(blocks)
        while self.blocks and len(self) - len(self.blocks[0]) >= capacity:
            self.blocks.popleft()

    def refill(self, hein: Path, folder: Path, capacity: int) -> None:
        """Reads the newest games in a folder, those brought from other machines included."""
        for path in sorted(folder.rglob("*.games"), key=os.path.getmtime, reverse=True):
            if len(self) >= capacity:
                break
            self.blocks.extendleft(read_samples(hein, path))

    def batch(self, count: int) -> Samples:
        """Positions of one size, each as likely as any other, and half of them turned."""
        lengths = np.array([len(block) for block in self.blocks])
        shape = self.blocks[
            self.random.choice(len(lengths), p=lengths / lengths.sum())
        ].planes.shape
        lengths *= [block.planes.shape[1:] == shape[1:] for block in self.blocks]
        shares = self.random.multinomial(count, lengths / lengths.sum())
        parts = [
            block.pick(self.random.integers(len(block), size=share))
            for block, share in zip(self.blocks, shares, strict=True)
            if share > 0
        ]
        drawn = joined(parts)
        order = self.random.permutation(count)
        return joined([drawn.pick(order[::2]), drawn.pick(order[1::2]).half_turned()])
