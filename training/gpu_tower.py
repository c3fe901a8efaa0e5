"""The network in the kernels' half precision: for self-play, and with gradients for training."""

from typing import Any

import torch
from torch import Tensor

from kernels import CHANNELS, SIDES, launch
from model import FLOOD_LEVELS, PLANES, TAPS, Network

# A position's gradients are this much larger inside the kernels, or half precision would lose them.
PULL_SCALE = 64


def for_tensor_cores(weights: Tensor) -> Tensor:
    """From layer, output, tap and input to the order in which a warp's lanes load them."""
    layers, outputs, _, inputs = weights.shape
    parts = weights.half().reshape(layers, outputs // 16, 2, 8, TAPS, inputs // 16, 2, 4, 2)
    return parts.permute(0, 4, 5, 1, 3, 7, 2, 6, 8).contiguous()


class Evaluator:
    """A copy of a network's weights."""

    @torch.no_grad()
    def __init__(self, network: Network, weights: tuple[Tensor, ...] | None = None) -> None:
        self.shape = network.shape
        if self.shape.channels not in CHANNELS:
            raise ValueError(f"the kernels take {CHANNELS} channels, not {self.shape.channels}")
        stem, tower, biases = weights or network.tower_weights()
        self.stem = for_tensor_cores(torch.unflatten(stem[None], 2, (TAPS, -1)))
        self.tower = for_tensor_cores(torch.unflatten(tower, 2, (TAPS, -1)))
        self.biases, self.policy = biases.clone(), network.policy.weight.clone()
        hidden, value = network.hidden, network.value
        head = [hidden.weight.T.flatten(), hidden.bias, value.weight[0], value.bias]
        self.value_head = torch.cat(head)

    def tower_job(self, planes: Tensor) -> tuple[int | Tensor, ...]:
        (count, rows, columns), shape = planes.shape, self.shape
        assert planes.is_contiguous() and rows - 2 in SIDES and columns - 2 in SIDES
        return count, columns - 2, rows - 2, shape.channels, shape.blocks, shape.floods, planes

    def __call__(self, planes: Tensor, answers: Tensor, kept: tuple[Tensor, ...] = ()) -> None:
        """Starts to write each position's value and logits. Both may lie in pinned memory."""
        activations, parents, summaries = kept or (0, 0, 0)
        job = *self.tower_job(planes), activations, parents
        weights = self.stem, self.tower, self.biases, self.policy
        launch("forward", *job, *weights, self.shape.hidden, self.value_head, answers, summaries)


class Tower(torch.autograd.Function):
    @staticmethod
    def forward(
        context: Any, planes: Tensor, network: Network, *weights: Tensor
    ) -> tuple[Tensor, Tensor]:
        shape, count, cells = (
            network.shape,
            len(planes),
            (planes.shape[1] - 2) * (planes.shape[2] - 2),
        )
        context.evaluator = evaluator = Evaluator(network, weights[:3])
        activations = evaluator.stem.new_empty(1 + 2 * shape.blocks, count, cells, shape.channels)
        parents = planes.new_empty(shape.floods.bit_count(), count, cells, FLOOD_LEVELS)
        answers, summaries = (
            weights[0].new_empty(count, it) for it in (1 + cells, 2 * shape.channels)
        )
        context.save_for_backward(planes, weights[1], activations, parents)
        evaluator(planes, answers, (activations, parents, summaries))
        return answers[:, 1:].contiguous(), summaries

    @staticmethod
    def backward(context: Any, *outer: Tensor) -> tuple[Tensor | None, ...]:
        planes, tower, activations, parents = context.saved_tensors
        evaluator, (layers, channels, _) = context.evaluator, tower.shape
        job, scale = (*evaluator.tower_job(planes), activations, parents), PULL_SCALE * len(planes)
        turned = for_tensor_cores(torch.unflatten(tower, 2, (TAPS, -1)).flip(2).transpose(1, 3))
        scaled = [(pull * scale).contiguous() for pull in outer]
        pulls, policy = torch.empty_like(activations), tower.new_empty(len(planes), channels)
        launch("backward", *job, turned, evaluator.policy, *scaled, pulls, policy)

        stem = tower.new_zeros(1, channels, TAPS + 1, PLANES)
        rest = tower.new_zeros(layers, channels, TAPS + 1, channels)
        launch("gradients", *job, pulls, stem, rest)
        biases = torch.cat([stem[:, :, TAPS, 0], rest[:, :, TAPS, 0]])
        sums = (
            stem[0, :, :TAPS].flatten(1),
            rest[:, :, :TAPS].flatten(2),
            biases,
            policy.sum(0)[None],
        )
        # One overflow of half precision must not end a run.
        return None, None, *((total / scale).nan_to_num(0, 0, 0) for total in sums)


def run(network: Network, planes: Tensor) -> tuple[Tensor, Tensor]:
    """What calling the network gives, but for rounding. The loss must be a mean over positions."""
    weights = *network.tower_weights(), network.policy.weight
    logits, summaries = Tower.apply(planes, network, *weights)  # type: ignore[no-untyped-call]
    return logits, network.win(summaries)
