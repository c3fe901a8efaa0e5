"""What a new flood starts with: paths that pass a player's stones freely, and not the other's."""

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from model import EMPTY_PLANE, FLOOD_LEVELS, TAPS, Network, float_tower
from window import Samples

FIRST_LINKED_PLANE = 8
MOST_POSITIONS = 300
RIDGE = 0.003


def wanted_channels(planes: Tensor) -> dict[int, Tensor]:
    """For each player, half the floods start from an edge. The others' levels are left random."""

    def plane(number: int) -> Tensor:
        return (planes[:, 1:-1, 1:-1].flatten() >> number & 1).float()

    wanted = {}
    for channel in range(FLOOD_LEVELS):
        player, kind = divmod(channel // 2, 4)
        if kind < 2:
            wanted[channel] = 3 * plane(FIRST_LINKED_PLANE + 2 * player + kind) - 0.5
        step = (0.35, 0.35, 1.5, 0.3)[kind]
        wanted[FLOOD_LEVELS + channel] = 2 * plane(1 - player) + step * plane(EMPTY_PLANE)
    return wanted


@torch.no_grad()
def aim_flood(network: Network, block: int, positions: Samples) -> None:
    """Fits the block's first layer to the wanted levels and costs, by least squares."""
    rows = np.linspace(0, len(positions) - 1, MOST_POSITIONS, dtype=np.int64)
    planes = positions.pick(rows).inputs()
    stem, tower, biases = network.tower_weights()
    trunk, _ = float_tower(planes, network.shape.floods, stem, tower[: 2 * block], biases)
    boards = trunk.mT.reshape(len(planes), -1, planes.shape[1] - 2, planes.shape[2] - 2)
    squares = torch.unflatten(functional.unfold(boards, 3, padding=1), 1, (-1, 9))
    taps = squares[:, :, 1 : 1 + TAPS].permute(0, 3, 2, 1).flatten(2).flatten(0, 1)
    inputs = functional.pad(taps, (0, 1), value=1)

    wanted = wanted_channels(planes)
    gram = inputs.T @ inputs + RIDGE * len(inputs) * torch.eye(inputs.shape[1])
    fit = torch.linalg.solve(gram, inputs.T @ torch.stack(list(wanted.values()), 1)).T
    channels, weights = list(wanted), fit[:, :-1]
    network.tower[2 * block, channels] = functional.normalize(weights, dim=1)
    network.gains[1 + 2 * block, channels] = weights.norm(dim=1)
    network.biases[1 + 2 * block, channels] = fit[:, -1]
