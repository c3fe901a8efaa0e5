"""Writes the mean of two related checkpoints, which can play better than either."""

import argparse
from pathlib import Path

import torch

import export
from checkpoint import load_checkpoint, save_checkpoint, write_whole
from engine import run_main
from model import Network


@torch.no_grad()
def move_halfway(network: Network, other: Network) -> None:
    if network.shape != other.shape:
        raise ValueError(f"the shapes differ: {network.shape} and {other.shape}")
    for weight, target in zip(network.parameters(), other.parameters(), strict=True):
        weight.lerp_(target, 0.5)
    network.normalize()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("checkpoints", type=Path, nargs=2, metavar="CHECKPOINT")
    parser.add_argument("mean", type=Path, help="the new checkpoint; its .net goes beside it")
    arguments = parser.parse_args()
    loaded = [*map(load_checkpoint, arguments.checkpoints)]
    (other, _), (network, progress) = sorted(loaded, key=lambda it: it[1].core_seconds)
    move_halfway(network, other)
    save_checkpoint(arguments.mean, network, progress)
    write_whole(arguments.mean.with_suffix(".net"), export.encode(network))


if __name__ == "__main__":
    run_main(main)
