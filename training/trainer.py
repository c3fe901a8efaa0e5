"""Gradient steps, and the average of recent weights that plays."""

import copy
import logging
import os
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

import cpu_tower
import export
from checkpoint import Progress, save_checkpoint, write_whole
from model import EMPTY_PLANE, Network
from window import Samples

VALUE_WEIGHT = 1.5
WEIGHT_DECAY = 0.03
MOMENTUM = 0.95
# In a step a row of the tower turns by about this many radians for each unit of the rate.
TURN = 2.0
# The playing network is an average over about this many steps.
AVERAGE_STEPS = 400
# A young network's average is over one in this many of its steps.
YOUTH = 8
# The optimisers start empty after every load, so the rate rises over this many steps.
WARM_UP_STEPS = 50
# The optimisers and PyTorch make their state in these first steps.
SETTING_UP_STEPS = 3
# The mean of the value head's inputs is taken over about this many steps.
CENTRE_STEPS = 10


def core_seconds() -> float:
    return sum(os.times()[:4])


def orthogonalized(matrices: Tensor) -> Tensor:
    """Brings the singular values of wide matrices near 1, as in Muon (Jordan et al. 2024).

    PyTorch's own Muon takes a matrix at a time, in a format that many CPUs only emulate.
    """
    matrices = matrices / (matrices.norm(dim=(1, 2), keepdim=True) + 1e-12)
    for _ in range(5):
        gram = matrices @ matrices.mT
        matrices = 3.4445 * matrices + (2.0315 * gram @ gram - 4.775 * gram) @ matrices
    return matrices


def log_policy_of(logits: Tensor, planes: Tensor) -> Tensor:
    is_taken = planes[:, 1:-1, 1:-1].flatten(1) & 1 << EMPTY_PLANE == 0
    return logits.masked_fill(is_taken, -1e4).log_softmax(1)


class Trainer:
    def __init__(self, network: Network, progress: Progress, may_compile: bool = True) -> None:
        """Unless `may_compile` is off, a CPU gets the quick tower, which needs cargo."""
        on_gpu = torch.cuda.is_available()
        self.device = torch.device("cuda" if on_gpu else "cpu")
        self.use_bf16 = on_gpu and torch.cuda.is_bf16_supported()
        self.use_cpu_tower = may_compile and not on_gpu and cpu_tower.is_supported()
        self.network = network.to(self.device)
        self.average = copy.deepcopy(self.network)
        self.progress = progress
        self.first_step = progress.steps
        # A process inherits the CPU time of a shell that it replaces.
        self.seconds_before = progress.core_seconds - core_seconds()

        self.velocity = torch.zeros_like(network.tower)
        heads = [*network.policy.parameters(), *network.hidden.parameters()]
        heads += network.value.parameters()
        # Decay would shrink the activations, and leave them only a few of their seven bits.
        undecayed = {"params": [network.stem, network.gains, network.biases], "weight_decay": 0}
        groups: list[dict[str, Any]] = [{"params": heads}, undecayed]
        # On the device, so that a recorded step follows it.
        self.rate = torch.zeros((), device=self.device)
        self.adam = torch.optim.AdamW(
            groups, self.rate, weight_decay=WEIGHT_DECAY, fused=True, capturable=on_gpu
        )
        self.centre = torch.zeros(network.hidden.in_features, device=self.device)
        network.hidden.register_forward_pre_hook(self.follow_centre)

    def follow_centre(self, _layer: nn.Module, inputs: tuple[Tensor, ...]) -> None:
        share = 1 / CENTRE_STEPS if self.progress.steps > self.first_step + 1 else 1.0
        self.centre.lerp_(inputs[0].detach().mean(0), share)

    def logits(self, planes: Tensor) -> tuple[Tensor, Tensor]:
        with torch.autocast(self.device.type, torch.bfloat16, enabled=self.use_bf16):
            return self.network.forward(planes, quick=self.use_cpu_tower)

    def value_loss(self, win: Tensor, win_rate: Tensor) -> Tensor:
        entropy = functional.binary_cross_entropy(win_rate, win_rate)
        return functional.binary_cross_entropy_with_logits(win, win_rate) - entropy

    def step(self, batch: Samples, rate: float) -> Tensor:
        weights = torch.from_numpy(batch.policies.astype(np.float32)).to(self.device)
        win_rate = (torch.tensor(batch.values, device=self.device) + 1) / 2
        self.begin_step(rate)
        return self.step_towards(batch.inputs().to(self.device), weights, win_rate)

    def begin_step(self, rate: float) -> None:
        self.progress.steps += 1
        self.rate.fill_(rate * min(1.0, (self.progress.steps - self.first_step) / WARM_UP_STEPS))

    def is_steady(self) -> bool:
        """Whether every step from now on is the same work, but for its batch and its rate."""
        return self.progress.steps > max(self.first_step + SETTING_UP_STEPS, YOUTH * AVERAGE_STEPS)

    def step_towards(self, planes: Tensor, weights: Tensor, win_rate: Tensor) -> Tensor:
        """Moves towards a policy's weights and a win rate, with no wait for a GPU.

        Returns how far the policy and the value were from them, as divergences.
        """
        # A lost position has no policy: its row stays zero, and adds nothing to the loss.
        policy = weights / weights.sum(1, keepdim=True).clamp(min=0.5)
        logits, win = self.logits(planes)
        policy_loss = functional.kl_div(
            log_policy_of(logits, planes), policy, reduction="batchmean"
        )
        value_loss = self.value_loss(win, win_rate)
        self.network.zero_grad()
        torch.autograd.backward(policy_loss + VALUE_WEIGHT * value_loss)
        self.descend()
        return torch.stack([policy_loss, value_loss]).detach()

    def learn(self, batches: Iterable[Samples], rate: float) -> None:
        if losses := [self.step(batch, rate) for batch in batches]:
            self.report(torch.stack(losses).mean(0))

    def report(self, losses: Tensor) -> None:
        progress, shape = self.progress, self.network.shape
        logging.info(
            "%dx%d: %d positions, %d steps, %.2f core-hours; policy %.3f, value %.4f",
            shape.channels,
            shape.blocks,
            progress.positions,
            progress.steps,
            progress.core_seconds / 3600,
            *losses.tolist(),
        )

    def save(self, path: Path) -> None:
        """Writes the playing network's checkpoint, and its file for the engine beside it."""
        self.progress.core_seconds = self.seconds_before + core_seconds()
        save_checkpoint(path, self.average, self.progress)
        write_whole(path.with_suffix(".net"), export.encode(self.average))

    @torch.no_grad()
    def descend(self) -> None:
        self.centred_adam_step()
        tower = self.network.tower
        assert tower.grad is not None
        self.velocity.lerp_(tower.grad, 1 - MOMENTUM)
        direction = orthogonalized(tower.grad.lerp(self.velocity, MOMENTUM))
        tower.addcmul_(direction, self.rate, value=-TURN)
        self.network.normalize()

        share = max(1 / AVERAGE_STEPS, min(1.0, YOUTH / self.progress.steps))
        for mean, weight in zip(self.average.parameters(), self.network.parameters(), strict=True):
            mean.lerp_(weight, share)

    def centred_adam_step(self) -> None:
        """Steps as if the value head's inputs had a mean of 0.

        They are all far above it, so a plain step moves a unit's every weight the same way, and
        soon leaves the unit silent for good.
        """
        weight, bias = self.network.hidden.weight, self.network.hidden.bias
        assert weight.grad is not None and bias.grad is not None
        weight.grad -= bias.grad.outer(self.centre)
        before = weight @ self.centre
        self.adam.step()
        bias.add_(before - weight @ self.centre)
