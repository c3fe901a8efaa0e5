"""Trains a network for the engine on a teacher's outputs, over the newest boards of gpu.py's run."""

import argparse
import time
from pathlib import Path

import torch
from torch import Tensor

from boards import load_boards, planes_of
from checkpoint import load_checkpoint
from engine import run_main
from gpu_tower import Evaluator
from gpu_trainer import Draw, GpuTrainer, grown_to, shape, size_shares
from kernels import DEVICE
from trainer import log_policy_of

LABELS_AT_ONCE = 1 << 16
SECONDS_BETWEEN_SAVES = 15


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.ArgumentDefaultsHelpFormatter
    )
    add = parser.add_argument
    add("start", type=Path, help="the checkpoint to go on from")
    add("out", type=Path, help="the checkpoint to write, with its .net beside it")
    add("--run", type=Path, required=True, help="the folder of gpu.py")
    add("--grow", type=shape, metavar="CHANNELSxBLOCKS", help="a larger shape for the start")
    add("--sizes", type=size_shares, required=True, help="such as 11:3,10:1, with their shares")
    add("--minutes", type=float, default=2, help="how long this takes")
    add("--positions", type=int, default=8_000_000, help="the most boards to label")
    add("--batch", type=int, default=4096, help="positions a step")
    add("--rate", type=float, default=0.002, help="learning rate, which falls evenly to 0")
    return parser.parse_args()


class Lessons:
    """Boards of one size, with a teacher's outputs."""

    def __init__(self, teacher: Evaluator, boards: Tensor, size: int) -> None:
        self.boards, self.size = boards, size
        self.policies = boards.new_empty(len(boards), size * size, dtype=torch.half)
        self.win_rates = torch.empty(len(boards), device=DEVICE)
        for first in range(0, len(boards), LABELS_AT_ONCE):
            part = slice(first, first + LABELS_AT_ONCE)
            planes = planes_of(boards[part], size)
            logits, _, wins = teacher.run(planes)
            self.policies[part] = log_policy_of(logits, planes).exp()
            self.win_rates[part] = wins.sigmoid()

    def batch(self, count: int) -> tuple[Tensor, Tensor, Tensor]:
        rows = torch.randint(len(self.boards), (count,), device=DEVICE)
        return planes_of(self.boards[rows], self.size), self.policies[rows], self.win_rates[rows]


def main() -> None:
    arguments = parse_arguments()
    torch.set_num_threads(1)
    end = time.monotonic() + 60 * arguments.minutes
    start, _ = load_checkpoint(arguments.start)
    teacher, progress = load_checkpoint(arguments.run / "teacher.pt")
    student = GpuTrainer(grown_to(start, arguments.grow), progress, rounds=True)
    evaluator = Evaluator(teacher.to(DEVICE))
    shares: dict[Draw, float] = {}
    for size, share in arguments.sizes.items():
        boards = load_boards(arguments.run / "boards", size, 1 + int(share * arguments.positions))
        shares[Lessons(evaluator, boards, size).batch] = share

    seconds = end - time.monotonic()
    if seconds <= 0:
        raise ValueError("labelling took all the time: give more --minutes or fewer --positions")
    while time.monotonic() < end:
        losses, pause = [], min(end, time.monotonic() + SECONDS_BETWEEN_SAVES)
        while not losses or time.monotonic() < pause:
            rate = arguments.rate * max(end - time.monotonic(), 0) / seconds
            losses.append(student.step_on_one_of(shares, arguments.batch, rate))
        student.report(losses)
        student.save(arguments.out)


if __name__ == "__main__":
    run_main(main)
