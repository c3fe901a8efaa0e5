"""The newest positions with their targets, on the trainer's device."""

import threading

import torch
from torch import Tensor

from kernels import DEVICE
from window import half_turn


class Ring:
    """For one shape of board. A position's targets are a value, and then a number for each cell."""

    def __init__(self, capacity: int, width: int, height: int) -> None:
        self.planes = torch.zeros(capacity, height + 2, width + 2, dtype=torch.int16, device=DEVICE)
        self.targets = self.planes.new_zeros(capacity, 1 + width * height, dtype=torch.half)
        self.added = 0
        self.lock = threading.Lock()

    def __len__(self) -> int:
        return min(self.added, len(self.planes))

    def add(self, planes: Tensor, targets: Tensor) -> None:
        """From any thread. A batch that is drawn during the copy may get a stale or empty row."""
        with self.lock:
            start = self.added % len(self.planes)
            count = min(len(planes), len(self.planes) - start)
            self.added += count
        self.planes[start : start + count].copy_(planes[:count], non_blocking=True)
        self.targets[start : start + count] = targets[:count].to(DEVICE, non_blocking=True)
        if count < len(planes):
            self.add(planes[count:], targets[count:])

    def draw(self, numbers: Tensor, newest: int) -> Tensor:
        """Fills `numbers` at random with those of the newest positions."""
        added = self.added
        return numbers.random_(added - newest, added)

    def batch(self, numbers: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """Planes, the cells' numbers and win rates, with half of them turned."""
        rows, half = numbers % len(self.planes), slice(len(numbers) // 2)
        planes, targets = self.planes[rows], self.targets[rows].float()
        planes[half] = half_turn(planes[half])
        targets[half, 1:] = targets[half, 1:].flip(1)
        return planes, targets[:, 1:], (targets[:, 0] + 1) / 2


class Rings(dict[tuple[int, int], Ring]):
    """By width and height. The shapes share the capacity as often as each is named."""

    def __init__(self, capacity: int, shapes: list[tuple[int, int]]) -> None:
        for shape in set(shapes):
            self[shape] = Ring(1 + capacity * shapes.count(shape) // len(shapes), *shape)

    def add(self, planes: Tensor, targets: Tensor) -> None:
        self[planes.shape[2] - 2, planes.shape[1] - 2].add(planes, targets)

    def added(self) -> int:
        return sum(ring.added for ring in self.values())
