"""Writes the mean of a run's last checkpoint and its first, which can play better than either."""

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
    parser.add_argument("run", type=Path, help="a folder of loop.py's; it gets mean.pt and .net")
    run = parser.parse_args().run
    network, progress = load_checkpoint(run / "latest.pt")
    move_halfway(network, load_checkpoint(run / "start.pt")[0])
    save_checkpoint(run / "mean.pt", network, progress)
    write_whole(run / "mean.net", export.encode(network))


if __name__ == "__main__":
    run_main(main)
