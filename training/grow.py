"""Writes a checkpoint with more channels or blocks that computes what the old one did."""

import argparse
import sys
from pathlib import Path

import torch

from checkpoint import load_checkpoint, save_checkpoint
from model import TAPS, Network, Shape


@torch.no_grad()
def grown(old: Network, channels: int, blocks: int) -> Network:
    """New channels feed nothing at first, and new blocks add nothing. Those go between the old."""
    was = old.shape
    if channels < was.channels or blocks < was.blocks:
        raise ValueError(f"{channels}x{blocks} is smaller than {was.channels}x{was.blocks}")
    places = [(block + 1) * blocks // was.blocks - 1 for block in range(was.blocks)]
    shape = Shape(channels, blocks, was.hidden)
    new, kept = Network(shape), slice(was.channels)

    def widened(rows: torch.Tensor, groups: int) -> torch.Tensor:
        """Pads each group of inputs in a row with zeros."""
        padding = (0, shape.channels - was.channels)
        return torch.nn.functional.pad(torch.unflatten(rows, -1, (groups, -1)), padding).flatten(-2)

    new.gains[2::2] = 0
    new.gains[1::2] = old.gains[1::2].abs().median() / 2
    new.stem[kept], new.gains[0, kept], new.biases[0, kept] = old.stem, old.gains[0], old.biases[0]
    for block, place in enumerate(places):
        for source, target in ((2 * block, 2 * place), (2 * block + 1, 2 * place + 1)):
            new.tower[target, kept] = widened(old.tower[source], TAPS)
            new.gains[1 + target, kept] = old.gains[1 + source]
            new.biases[1 + target, kept] = old.biases[1 + source]
    new.policy.weight[:] = widened(old.policy.weight, 1)
    new.hidden.weight[:], new.hidden.bias[:] = widened(old.hidden.weight, 2), old.hidden.bias
    new.value.load_state_dict(old.value.state_dict())
    return new


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("old", type=Path)
    parser.add_argument("new", type=Path)
    parser.add_argument("--channels", type=int, choices=range(16, 257, 16), required=True)
    parser.add_argument("--blocks", type=int, required=True)
    arguments = parser.parse_args()
    try:
        old, progress = load_checkpoint(arguments.old)
        save_checkpoint(arguments.new, grown(old, arguments.channels, arguments.blocks), progress)
    except (OSError, ValueError) as error:
        sys.exit(f"grow.py: {error}")


if __name__ == "__main__":
    main()
