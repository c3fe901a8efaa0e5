"""Rounds a layer's weights as the engine holds them."""

import torch
from torch import Tensor

from model import TAPS

# With activations up to 127, weights that sum to this still fit 16 bits.
MOST_16_BIT_SUM = 258


def in_steps(weights: Tensor, unit: Tensor) -> Tensor:
    """Rounds so that an input's seven taps keep their sum, since neighbouring cells are alike."""
    exact = torch.unflatten(weights / unit, -1, (TAPS, -1))
    below = exact.floor()
    raised = (exact - below).sum(-2, keepdim=True).round()
    ranks = (below - exact).argsort(dim=-2, stable=True).argsort(dim=-2)
    return (below + (ranks < raised)).flatten(-2).clamp(-127, 127)


def largest_sum(weights: Tensor) -> Tensor:
    """For each output, the largest sum of weights of one sign that AVX2 keeps in 16 bits.

    Such a sum has all taps, and the first or the last two of every four among 16 inputs.
    """
    halves = torch.unflatten(weights, -1, (TAPS, -1, 4, 2, 2))
    sums = halves.abs().sum((-5, -3, -1)) + halves.sum((-5, -3, -1)).abs()
    return sums.flatten(-2).amax(-1, keepdim=True) / 2


def byte_unit(weights: Tensor) -> Tensor:
    """The step with which each output's weights fill a signed byte."""
    # The floor keeps the bias of a silent channel within the file's range.
    return (weights.abs().amax(-1, keepdim=True) / 127).clamp(min=1e-5)


def unit_for_16_bit_sums(weights: Tensor) -> Tensor:
    """A coarser step, about the finest whose sums fit 16 bits, which is quicker on AVX2."""
    unit = torch.maximum(byte_unit(weights), largest_sum(weights) / MOST_16_BIT_SUM)
    while (overflows := largest_sum(in_steps(weights, unit)) > MOST_16_BIT_SUM).any():
        unit = torch.where(overflows, unit * 1.01, unit)
    return unit
