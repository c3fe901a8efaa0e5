"""The networks that a GPU trains: a teacher on the games, and students on the teacher."""

import copy
from pathlib import Path

import torch
from torch import Tensor

import gpu_tower
from checkpoint import load_checkpoint
from grow import grown
from players import Evaluate
from rings import Ring, draw
from trainer import Trainer, log_policy_of

# The teacher learns from this share of the run's positions, as far as the rings hold them.
WINDOW_SHARE = 0.2


class Pupil(Trainer):
    """Goes on from its file, or else from `start` grown to `shape`."""

    # Whether the kernels round its activations as the engine does.
    rounds = False

    def __init__(
        self, file: Path, start: Path, shape: tuple[int, int] | None, use_kernels: bool
    ) -> None:
        network, progress = load_checkpoint(file if file.exists() else start)
        if shape and not file.exists():
            network = grown(network, *shape)
        super().__init__(network, progress, may_compile=False)
        self.file, self.use_kernels = file, use_kernels
        self.losses: list[Tensor] = []

    def logits(self, planes: Tensor) -> tuple[Tensor, Tensor]:
        if self.use_kernels:
            return gpu_tower.run(self.network, planes, self.rounds)
        return super().logits(planes)

    def report_and_save(self) -> None:
        if self.losses:
            self.report(self.losses, self.file.stem)
        self.losses = []
        self.save(self.file)


class Teacher(Pupil):
    def evaluator(self) -> Evaluate:
        """With the playing weights as they are now."""
        if self.use_kernels:
            return gpu_tower.Evaluator(self.average)
        network = copy.deepcopy(self.average)

        @torch.no_grad()
        def evaluate(planes: Tensor, answers: Tensor) -> None:
            with torch.autocast(self.device.type, torch.bfloat16, enabled=self.use_bf16):
                logits, win = network(planes.to(self.device))
            answers.copy_(torch.cat([torch.tanh(win / 2)[:, None], logits], 1))

        return evaluate

    def study(self, samples: list[Ring], least: int, batch: int, rate: float) -> None:
        share = max(WINDOW_SHARE, least / sum(ring.added for ring in samples))
        drawn = draw(samples, batch, lambda ring: min(len(ring), round(share * ring.added)))
        self.losses.append(self.step_towards(*drawn, rate))


class Student(Pupil):
    rounds = True

    def study(self, lessons: list[Ring], batch: int, rate: float) -> None:
        planes, logits, win_rates = draw(lessons, batch, len)
        policies = log_policy_of(logits, planes).exp()
        self.losses.append(self.step_towards(planes, policies, win_rates, rate))
