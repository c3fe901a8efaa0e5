"""The networks that a GPU trains: a teacher on the games, and students on the teacher."""

import copy
import random
from pathlib import Path

import torch
from torch import Tensor

import gpu_tower
from checkpoint import load_checkpoint
from grow import grown
from lane import STUDENTS_URGENCY, TEACHER_URGENCY, Lane
from players import Evaluate
from rings import Ring
from trainer import Trainer, log_policy_of


class Pupil(Trainer):
    """Goes on from its file, or else from `start` grown to `shape`."""

    # Whether the kernels round its activations as the engine does.
    rounds: bool
    urgency: int

    def __init__(
        self, file: Path, start: Path, shape: tuple[int, int] | None, batch: int, use_kernels: bool
    ) -> None:
        network, progress = load_checkpoint(file if file.exists() else start)
        if shape and not file.exists():
            network = grown(network, *shape)
        self.file, self.use_kernels, self.lane = file, use_kernels, Lane(self.urgency)
        with self.lane.entered():
            super().__init__(network, progress, may_compile=False)
            self.drawn = torch.zeros(batch, dtype=torch.long, device=self.device)
            self.loss_sums = torch.zeros(2, device=self.device)
        self.reported_step = progress.steps

    def logits(self, planes: Tensor) -> tuple[Tensor, Tensor]:
        if self.use_kernels:
            return gpu_tower.run(self.network, planes, self.rounds)
        return super().logits(planes)

    def policies(self, numbers: Tensor, planes: Tensor) -> Tensor:
        """From what its rings hold for each cell."""
        return numbers

    def study(self, rings: list[Ring], rate: float, share: float = 1.0) -> None:
        """Starts a step on one shape. In the rings' newest `share`, all positions are as likely."""
        newest = {ring: min(len(ring), round(share * ring.added)) for ring in rings}
        ring = random.choices(rings, [*newest.values()])[0]

        def step() -> None:
            planes, numbers, win_rates = ring.batch(self.drawn)
            self.loss_sums += self.step_towards(planes, self.policies(numbers, planes), win_rates)

        with self.lane.entered():
            ring.draw(self.drawn, newest[ring])
            self.begin_step(rate)
            if self.use_kernels and self.is_steady():
                self.lane.repeat(ring, step)
            else:
                step()

    def take_mean_losses(self) -> Tensor:
        """Since the last call."""
        with self.lane.entered():
            means = self.loss_sums.cpu() / (self.progress.steps - self.reported_step)
            self.loss_sums.zero_()
        self.reported_step = self.progress.steps
        return means

    def report_and_save(self) -> None:
        if self.progress.steps > self.reported_step:
            self.report(self.take_mean_losses(), self.file.stem)
        with self.lane.entered():
            self.save(self.file)


class Teacher(Pupil):
    rounds, urgency = False, TEACHER_URGENCY

    def evaluator(self) -> Evaluate:
        """With the playing weights as they are now, for any lane."""
        with self.lane.entered():
            evaluate = gpu_tower.Evaluator(self.average) if self.use_kernels else self.by_pytorch()
        self.lane.wait()
        return evaluate

    def by_pytorch(self) -> Evaluate:
        network = copy.deepcopy(self.average)

        @torch.no_grad()
        def evaluate(planes: Tensor, answers: Tensor) -> None:
            with torch.autocast(self.device.type, torch.bfloat16, enabled=self.use_bf16):
                logits, win = network(planes.to(self.device))
            answers.copy_(torch.cat([torch.tanh(win / 2)[:, None], logits], 1))

        return evaluate


class Student(Pupil):
    rounds, urgency = True, STUDENTS_URGENCY

    def policies(self, numbers: Tensor, planes: Tensor) -> Tensor:
        return log_policy_of(numbers, planes).exp()
