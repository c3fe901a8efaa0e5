"""The network in floats. src/net is its 8-bit twin."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import count

import torch
from torch import Tensor, nn
from torch.nn import functional

import cpu_tower

PLANES = 16
EMPTY_PLANE = 2
TAPS = 7
# The channels that a flood raises. As many after them hold the costs.
FLOOD_LEVELS = 16
# Activations are clipped here, so that seven bits can hold them.
ACTIVATION_RANGE = 6.0


@dataclass(frozen=True)
class Shape:
    channels: int = 32
    blocks: int = 6
    hidden: int = 64
    # A bit for each block that has a flood between its layers.
    floods: int = 0

    def has_flood(self, block: int) -> bool:
        return self.floods >> block & 1 == 1


class Network(nn.Module):
    """A layer's weights go by output, tap and input: rows of length 1, times a gain for each."""

    def __init__(self, shape: Shape) -> None:
        super().__init__()
        self.shape = shape
        channels, layers = shape.channels, 2 * shape.blocks
        self.stem = nn.Parameter(torch.randn(channels, TAPS * PLANES))
        self.tower = nn.Parameter(torch.randn(layers, channels, TAPS * channels))
        gains = torch.tensor([2.0] + [1.4, 0.3] * shape.blocks)
        self.gains = nn.Parameter(gains[:, None].repeat(1, channels))
        self.biases = nn.Parameter(torch.zeros(1 + layers, channels))
        self.policy = nn.Linear(channels, 1, bias=False)
        self.hidden = nn.Linear(2 * channels, shape.hidden)
        self.value = nn.Linear(shape.hidden, 1)
        self.normalize()

    @torch.no_grad()
    def normalize(self) -> None:
        for rows in (self.stem, self.tower):
            rows.copy_(functional.normalize(rows, dim=-1))

    def tower_weights(self) -> tuple[Tensor, Tensor, Tensor]:
        stem = functional.normalize(self.stem, dim=-1) * self.gains[0, :, None]
        tower = functional.normalize(self.tower, dim=-1) * self.gains[1:, :, None]
        return stem, tower, self.biases

    def forward(self, planes: Tensor, quick: bool = False) -> tuple[Tensor, Tensor]:
        """From words of planes by position, row and column to the cells' logits and the win's.

        `quick` takes the CPU tower, which rounds as the engine does.
        """
        run_tower = cpu_tower.run if quick else float_tower
        trunk, summaries = run_tower(planes, self.shape.floods, *self.tower_weights())
        with torch.autocast(planes.device.type, enabled=False):
            return self.policy(trunk).squeeze(2), self.win(summaries)

    def win(self, summaries: Tensor) -> Tensor:
        wins: Tensor = self.value(functional.relu(self.hidden(summaries)))
        return wins.squeeze(1)


def float_tower(
    planes: Tensor, floods: int, stem: Tensor, tower: Tensor, biases: Tensor
) -> tuple[Tensor, Tensor]:
    """The trunk by position, cell and channel, and its summaries."""
    *_, trunk = float_layers(planes, floods, stem, tower, biases)
    return trunk.permute(0, 2, 3, 1).flatten(1, 2).float(), summarize(trunk)


def float_layers(
    planes: Tensor, floods: int, stem: Tensor, tower: Tensor, biases: Tensor
) -> Iterator[Tensor]:
    """Each layer's activations, before any flood, by position, channel, row and column."""
    bits = planes[..., None] >> torch.arange(PLANES, dtype=planes.dtype, device=planes.device) & 1
    # The input has a ring round the board, which takes the place of padding.
    trunk = clip(convolve(bits.float().permute(0, 3, 1, 2), stem, biases[0], padding=0))
    yield trunk
    for block in range(len(tower) // 2):
        inner = clip(convolve(trunk, tower[2 * block], biases[2 * block + 1]))
        yield inner
        if Shape(floods=floods).has_flood(block):
            # A GPU would have to stop and tell whether a level still rises.
            inner = flood(inner, rounds=None if inner.is_cpu else sum(inner.shape[2:]))
        trunk = clip(trunk + convolve(inner, tower[2 * block + 1], biases[2 * block + 2]))
        yield trunk


def convolve(inputs: Tensor, weights: Tensor, biases: Tensor, padding: int = 1) -> Tensor:
    outputs = len(weights)
    # A cell and its six neighbours are a 3x3 square without its first and last corner.
    square = functional.pad(weights.view(outputs, TAPS, -1), (0, 0, 1, 1))
    kernel = square.view(outputs, 3, 3, -1).permute(0, 3, 1, 2)
    return functional.conv2d(inputs, kernel, biases, padding=padding)


def flood(inner: Tensor, rounds: int | None) -> Tensor:
    """Raises each level to its highest neighbour's less its own cell's cost, until none rises.

    With `rounds` a level travels no further than that many cells.
    """
    levels, costs = inner[:, :FLOOD_LEVELS], inner[:, FLOOD_LEVELS : 2 * FLOOD_LEVELS]
    for _ in count() if rounds is None else range(rounds):
        # A cell and its six neighbours are two squares of four.
        squares = functional.max_pool2d(levels, 2, stride=1, padding=1)
        offers = torch.maximum(squares[:, :, :-1, 1:], squares[:, :, 1:, :-1]) - costs
        rises = offers > levels
        if rounds is None and not rises.any():
            break
        levels = torch.where(rises, offers, levels)
    return torch.cat([levels, inner[:, FLOOD_LEVELS:]], 1)


def clip(activations: Tensor) -> Tensor:
    return functional.hardtanh(activations, 0.0, ACTIVATION_RANGE)


def summarize(trunk: Tensor) -> Tensor:
    return torch.cat([trunk.float().mean((2, 3)), trunk.float().amax((2, 3))], 1)
