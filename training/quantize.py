"""Rounds a layer's weights as the engine holds them."""

import torch
from torch import Tensor

from model import TAPS

# With activations up to 127, weights that sum to this still fit 16 bits.
LIGHT_SUM = 258


def in_steps(weights: Tensor, unit: Tensor) -> Tensor:
    """Rounds so that an input's seven taps keep their sum, since neighbouring cells are alike."""
    exact = torch.unflatten(weights / unit, -1, (TAPS, -1))
    below = exact.floor()
    raised = (exact - below).sum(-2, keepdim=True).round()
    ranks = (below - exact).argsort(dim=-2, stable=True).argsort(dim=-2)
    return (below + (ranks < raised)).flatten(-2).clamp(-127, 127)


def heaviest_sum(weights: Tensor) -> Tensor:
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


def light_unit(weights: Tensor) -> Tensor:
    """A coarser step, about the finest that makes the layer light, and so quicker on AVX2."""
    unit = torch.maximum(byte_unit(weights), heaviest_sum(weights) / LIGHT_SUM)
    while (is_heavy := heaviest_sum(in_steps(weights, unit)) > LIGHT_SUM).any():
        unit = torch.where(is_heavy, unit * 1.01, unit)
    return unit
