"""The trainer on a GPU: it draws its batches there, and hands its weights to the players."""

import copy
import random
from pathlib import Path

import torch
from torch import Tensor

import gpu_tower
from checkpoint import Progress
from lane import LEARNER_URGENCY, Lane
from model import Network
from players import Evaluate
from rings import Ring
from trainer import Trainer


class Learner(Trainer):
    def __init__(self, network: Network, progress: Progress, batch: int, use_kernels: bool) -> None:
        self.use_kernels, self.lane = use_kernels, Lane(LEARNER_URGENCY)
        with self.lane.entered():
            super().__init__(network, progress, may_compile=False)
            self.drawn = torch.zeros(batch, dtype=torch.long, device=self.device)
            self.loss_sums = torch.zeros(2, device=self.device)
        self.reported_step = progress.steps

    def logits(self, planes: Tensor) -> tuple[Tensor, Tensor]:
        return gpu_tower.run(self.network, planes) if self.use_kernels else super().logits(planes)

    def study(self, rings: list[Ring], rate: float, share: float = 1.0) -> None:
        """Starts a step on one shape. In the rings' newest `share`, all positions are as likely."""
        newest = {ring: min(len(ring), round(share * ring.added)) for ring in rings}
        ring = random.choices(rings, [*newest.values()])[0]

        def step() -> None:
            self.loss_sums += self.step_towards(*ring.batch(self.drawn))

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

    def report_and_save(self, file: Path) -> None:
        if self.progress.steps > self.reported_step:
            self.report(self.take_mean_losses())
        with self.lane.entered():
            self.save(file)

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
