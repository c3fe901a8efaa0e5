"""The trainer with the kernels' tower, and what the commands that use it share."""

import argparse
import random
from collections.abc import Callable

import torch
from torch import Tensor

import gpu_tower
from boards import half_turn_some
from checkpoint import Progress
from grow import grown
from kernels import SIZES
from model import Network
from trainer import Trainer

# From a count to that many positions of one size: planes, the policies' weights and win rates.
Draw = Callable[[int], tuple[Tensor, Tensor, Tensor]]


class GpuTrainer(Trainer):
    def __init__(self, network: Network, progress: Progress, rounds: bool) -> None:
        super().__init__(network, progress, may_compile=False)
        self.rounds = rounds

    def logits(self, planes: Tensor) -> tuple[Tensor, Tensor]:
        return gpu_tower.run(self.network, planes, self.rounds)

    def step_on_one_of(self, shares: dict[Draw, float], batch: int, rate: float) -> Tensor:
        planes, weights, win_rates = random.choices([*shares], [*shares.values()])[0](batch)
        half_turn_some(planes, weights)
        return self.step_towards(planes, weights.float(), win_rates, rate)


def size_shares(text: str) -> dict[int, float]:
    """From `11:3,13` to three quarters for 11x11 and one for 13x13."""
    try:
        parts = [item.partition(":") for item in text.split(",")]
        shares = {int(size): float(share or 1) for size, _, share in parts}
    except ValueError as error:
        raise argparse.ArgumentTypeError(f"{text} is not like 11:3,13:1") from error
    if not all(size in SIZES and 0 < share < torch.inf for size, share in shares.items()):
        raise argparse.ArgumentTypeError(
            f"sizes go from {SIZES[0]} to {SIZES[-1]}, and shares are above 0"
        )
    return {size: share / sum(shares.values()) for size, share in shares.items()}


def shape(text: str) -> tuple[int, int]:
    channels, blocks = map(int, text.split("x"))
    return channels, blocks


def grown_to(network: Network, wanted: tuple[int, int] | None) -> Network:
    return grown(network, *wanted) if wanted else network
