"""Gradient steps, the average of recent weights that plays, and checkpoints."""

import copy
import io
import os
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from model import EMPTY_PLANE, Network, Shape
from window import Samples

CHECKPOINT_VERSION = 1
VALUE_WEIGHT = 1.5
WEIGHT_DECAY = 0.03
# The playing network is an average over about this many steps.
AVERAGE_STEPS = 200
# The optimisers start empty after every load, so the rate rises over this many steps.
WARM_UP_STEPS = 50


@dataclass
class Progress:
    """What has gone into a network."""

    generations: int = 0
    positions: int = 0
    steps: int = 0
    core_seconds: float = 0.0


def write_whole(path: Path, data: bytes) -> None:
    part = path.with_name(f".{path.name}.part")
    try:
        with part.open("wb") as file:
            file.write(data)
            os.fsync(file.fileno())
        part.replace(path)
    finally:
        part.unlink(missing_ok=True)


def load_checkpoint(path: Path) -> tuple[Network, Progress]:
    stored = torch.load(path, map_location="cpu", weights_only=True)
    if stored["version"] != CHECKPOINT_VERSION:
        raise ValueError(f"{path} has version {stored['version']}, not {CHECKPOINT_VERSION}")
    network = Network(Shape(**stored["shape"]))
    network.load_state_dict(stored["weights"])
    return network, Progress(**stored["progress"])


def save_checkpoint(path: Path, network: Network, progress: Progress) -> None:
    stored = {
        "version": CHECKPOINT_VERSION,
        "shape": asdict(network.shape),
        "weights": {name: tensor.cpu() for name, tensor in network.state_dict().items()},
        "progress": asdict(progress),
    }
    buffer = io.BytesIO()
    torch.save(stored, buffer)
    write_whole(path, buffer.getvalue())


class Trainer:
    def __init__(self, network: Network, progress: Progress) -> None:
        on_gpu = torch.cuda.is_available()
        self.device = torch.device("cuda" if on_gpu else "cpu")
        self.use_bf16 = (
            torch.cuda.is_bf16_supported() if on_gpu else torch.cpu._is_avx512_bf16_supported()
        )
        self.network = network.to(self.device).train()
        self.average = copy.deepcopy(self.network).eval()
        self.progress = progress
        self.first_step = progress.steps

        tower = [layer.weight for layer in network.convolutions()[1:]]
        rest = [weight for weight in network.parameters() if all(weight is not w for w in tower)]
        groups: list[dict[str, Any]] = [
            {"params": [weight for weight in rest if weight.dim() > 1]},
            {"params": [weight for weight in rest if weight.dim() == 1], "weight_decay": 0.0},
        ]
        self.optimizers: list[torch.optim.Optimizer] = [
            torch.optim.Muon(tower, weight_decay=WEIGHT_DECAY, adjust_lr_fn="match_rms_adamw"),
            torch.optim.AdamW(groups, weight_decay=WEIGHT_DECAY, fused=True),
        ]

    def losses(self, batch: Samples) -> tuple[Tensor, Tensor]:
        """How far the policy and the value are from their targets, as divergences."""
        planes = batch.inputs().to(self.device)
        with torch.autocast(self.device.type, torch.bfloat16, enabled=self.use_bf16):
            logits, win = self.network(planes.float())
        is_taken = planes[:, 1:-1, 1:-1, EMPTY_PLANE].flatten(1) == 0
        log_policy = logits.masked_fill(is_taken, -1e4).log_softmax(1)
        # A lost position has no policy: its row stays zero, and adds nothing to the loss.
        weights = torch.from_numpy(batch.policies.astype(np.float32)).to(self.device)
        policy = weights / weights.sum(1, keepdim=True).clamp(min=1)
        win_rate = (torch.tensor(batch.values, device=self.device) + 1) / 2
        value_loss = functional.binary_cross_entropy_with_logits(win, win_rate)
        return (
            functional.kl_div(log_policy, policy, reduction="batchmean"),
            value_loss - functional.binary_cross_entropy(win_rate, win_rate),
        )

    def step(self, batch: Samples, rate: float) -> tuple[float, float]:
        self.progress.steps += 1
        policy_loss, value_loss = self.losses(batch)
        self.network.zero_grad()
        torch.autograd.backward(policy_loss + VALUE_WEIGHT * value_loss)
        rate *= min(1.0, (self.progress.steps - self.first_step) / WARM_UP_STEPS)
        for optimizer in self.optimizers:
            for group in optimizer.param_groups:
                group["lr"] = rate
            optimizer.step()

        share = max(1 / AVERAGE_STEPS, min(1.0, 8 / self.progress.steps))
        averages = self.average.state_dict().values()
        for average, weight in zip(averages, self.network.state_dict().values(), strict=True):
            if average.is_floating_point():
                average.lerp_(weight, share)
        return policy_loss.item(), value_loss.item()
