"""Writes a checkpoint with more channels or blocks that computes what the old one did."""

import argparse
from pathlib import Path

import torch

from checkpoint import load_checkpoint, save_checkpoint
from engine import BUILT_ENGINE, run_main
from first_floods import aim_flood
from model import FLOOD_LEVELS, TAPS, Network, Shape
from window import Samples, read_commonest_size

# A new block whose last gains are 0 gets no gradient, and stays unused for thousands of steps.
NEW_GAINS = (1.0, 0.4)


@torch.no_grad()
def grown(old: Network, channels: int, blocks: int, flood_on: Samples | None = None) -> Network:
    """New channels feed nothing at first, and new blocks add nothing. Those go between the old.

    With `flood_on` the new blocks get floods, which are fitted to those positions.
    """
    was = old.shape
    if channels < was.channels or blocks < was.blocks:
        raise ValueError(f"{channels}x{blocks} is smaller than {was.channels}x{was.blocks}")
    if flood_on is not None and channels < 2 * FLOOD_LEVELS:
        raise ValueError(f"a flood needs {2 * FLOOD_LEVELS} channels")
    places = [(block + 1) * blocks // was.blocks - 1 for block in range(was.blocks)]
    added = [block for block in range(blocks) if block not in places]
    floods = [place for block, place in enumerate(places) if was.has_flood(block)]
    floods += [] if flood_on is None else added
    new = Network(Shape(channels, blocks, was.hidden, sum(1 << block for block in floods)))
    new.gains[1::2], new.gains[2::2] = NEW_GAINS[0], 0
    copy_into(new, old, places)
    for block in added:
        if flood_on is not None:
            aim_flood(new, block, flood_on)
        make_twins(new, block)
    return new


def copy_into(new: Network, old: Network, places: list[int]) -> None:
    kept = slice(old.shape.channels)

    def widened(rows: torch.Tensor, groups: int) -> torch.Tensor:
        """Pads each group of inputs in a row with zeros."""
        padding = (0, new.shape.channels - old.shape.channels)
        return torch.nn.functional.pad(torch.unflatten(rows, -1, (groups, -1)), padding).flatten(-2)

    new.stem[kept], new.gains[0, kept], new.biases[0, kept] = old.stem, old.gains[0], old.biases[0]
    for block, place in enumerate(places):
        for source, target in ((2 * block, 2 * place), (2 * block + 1, 2 * place + 1)):
            new.tower[target, kept] = widened(old.tower[source], TAPS)
            new.gains[1 + target, kept] = old.gains[1 + source]
            new.biases[1 + target, kept] = old.biases[1 + source]
    new.policy.weight[:] = widened(old.policy.weight, 1)
    new.hidden.weight[:], new.hidden.bias[:] = widened(old.hidden.weight, 2), old.hidden.bias
    new.value.load_state_dict(old.value.state_dict())


def make_twins(network: Network, block: int) -> None:
    """Makes a block's inner channels equal in pairs that cancel, until training parts them."""
    first, second = 2 * block, 2 * block + 1
    for array in (network.tower[first], network.gains[1 + first], network.biases[1 + first]):
        array[1::2] = array[::2]
    network.tower[second, :, 1::2] = -network.tower[second, :, ::2]
    network.gains[1 + second] = NEW_GAINS[1]
    network.normalize()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("old", type=Path)
    add("new", type=Path)
    add("--channels", type=int, choices=range(16, 257, 16), required=True)
    add("--blocks", type=int, required=True)
    add("--floods", type=Path, metavar="GAMES", help="give new blocks floods, fitted to this file")
    add("--hein", type=Path, default=BUILT_ENGINE, help="the engine")
    arguments = parser.parse_args()
    old, progress = load_checkpoint(arguments.old)
    flood_on = None
    if arguments.floods:
        flood_on = read_commonest_size(arguments.hein, arguments.floods)
    new = grown(old, arguments.channels, arguments.blocks, flood_on)
    save_checkpoint(arguments.new, new, progress)


if __name__ == "__main__":
    run_main(main)
