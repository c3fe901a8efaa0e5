"""Writes a checkpoint whose channels each fill their seven bits, so that rounding costs less."""

import argparse
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from checkpoint import load_checkpoint, save_checkpoint
from engine import BUILT_ENGINE, run_main
from model import ACTIVATION_RANGE, FLOOD_LEVELS, TAPS, Network, float_layers
from window import Samples, read_commonest_size

# The share of a channel's activations that stay below the clip.
KEPT_SHARE = 0.999
# A channel that is all but silent would otherwise be scaled without bound.
MOST_GROWTH = 4.0
POSITIONS = 256


def channel_scales(network: Network, positions: Samples) -> Tensor:
    """A factor for each layer and channel."""
    layers = float_layers(positions.inputs(), network.shape.floods, *network.tower_weights())
    peaks = torch.stack(
        [layer.movedim(1, 0).flatten(1).quantile(KEPT_SHARE, 1) for layer in layers]
    )
    # The trunk is one sum, and a flood takes costs from levels: so these share their units.
    peaks[::2] = peaks[::2].amax(0)
    for block in filter(network.shape.has_flood, range(network.shape.blocks)):
        pairs = peaks[1 + 2 * block, : 2 * FLOOD_LEVELS].view(2, FLOOD_LEVELS)
        pairs[:] = pairs.amax(0)
    return (ACTIVATION_RANGE / peaks).clamp(max=MOST_GROWTH)


@torch.no_grad()
def rescale(network: Network, positions: Samples) -> None:
    """Leaves the network's outputs as they were, but for the few activations that now clip."""
    scales = channel_scales(network, positions)
    network.tower.div_(scales[:-1].repeat(1, TAPS)[:, None])
    network.gains[1:] *= network.tower.norm(dim=-1)
    network.normalize()
    network.gains.mul_(scales)
    network.biases.mul_(scales)
    network.policy.weight.div_(scales[-1])
    network.hidden.weight.div_(scales[-1].repeat(2))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("old", type=Path)
    add("new", type=Path)
    add("games", type=Path, help="a file of games to measure the channels on")
    add("--hein", type=Path, default=BUILT_ENGINE, help="the engine")
    arguments = parser.parse_args()
    network, progress = load_checkpoint(arguments.old)
    positions = read_commonest_size(arguments.hein, arguments.games)
    rescale(network, positions.pick(np.linspace(0, len(positions) - 1, POSITIONS, dtype=int)))
    save_checkpoint(arguments.new, network, progress)


if __name__ == "__main__":
    run_main(main)
