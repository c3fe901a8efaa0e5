"""The network in floats. src/net is its 8-bit twin."""

from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.nn import functional

PLANES = 16
EMPTY_PLANE = 2
TAPS = 7
# Activations are clipped here, so that seven bits can hold them.
ACTIVATION_RANGE = 6.0


@dataclass(frozen=True)
class Shape:
    channels: int = 32
    blocks: int = 6
    hidden: int = 64


class HexConvolution(nn.Module):
    """A convolution over a cell and its six neighbours, with batch norm."""

    def __init__(self, inputs: int, outputs: int, padding: int) -> None:
        super().__init__()
        self.padding = padding
        # By output, then tap and input: a matrix, as the optimiser and the network file want it.
        self.weight = nn.Parameter(torch.randn(outputs, TAPS * inputs) / (TAPS * inputs) ** 0.5)
        self.norm = nn.BatchNorm2d(outputs, momentum=0.02)

    def forward(self, planes: Tensor) -> Tensor:
        outputs = len(self.weight)
        # The taps are a 3x3 square without its first and last corner.
        square = functional.pad(self.weight.view(outputs, TAPS, -1), (0, 0, 1, 1))
        kernel = square.view(outputs, 3, 3, -1).permute(0, 3, 1, 2)
        normed: Tensor = self.norm(functional.conv2d(planes, kernel, padding=self.padding))
        return normed


class Block(nn.Module):
    def __init__(self, channels: int) -> None:
        super().__init__()
        self.first = HexConvolution(channels, channels, padding=1)
        self.second = HexConvolution(channels, channels, padding=1)
        nn.init.constant_(self.second.norm.weight, 0.3)

    def forward(self, trunk: Tensor) -> Tensor:
        return clip(trunk + self.second(clip(self.first(trunk))))


def clip(activations: Tensor) -> Tensor:
    return functional.hardtanh(activations, 0.0, ACTIVATION_RANGE)


class Network(nn.Module):
    def __init__(self, shape: Shape) -> None:
        super().__init__()
        self.shape = shape
        # The input has a ring round the board, which takes the place of padding.
        self.stem = HexConvolution(PLANES, shape.channels, padding=0)
        self.tower = nn.Sequential(*(Block(shape.channels) for _ in range(shape.blocks)))
        self.policy = nn.Linear(shape.channels, 1, bias=False)
        self.hidden = nn.Linear(2 * shape.channels, shape.hidden)
        self.value = nn.Linear(shape.hidden, 1)

    def convolutions(self) -> list[HexConvolution]:
        return [module for module in self.modules() if isinstance(module, HexConvolution)]

    def forward(self, planes: Tensor) -> tuple[Tensor, Tensor]:
        """From planes by batch, row, column and plane to the cells' logits and the win's logit."""
        trunk = self.tower(clip(self.stem(planes.permute(0, 3, 1, 2))))
        with torch.autocast(planes.device.type, enabled=False):
            cells = trunk.permute(0, 2, 3, 1).flatten(1, 2).float()
            pooled = torch.cat([cells.mean(1), cells.max(1).values], 1)
            win = self.value(functional.relu(self.hidden(pooled)))
            return self.policy(cells).squeeze(2), win.squeeze(1)
