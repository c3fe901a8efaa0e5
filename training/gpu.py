"""Trains a large teacher by self-play, all of it on a GPU. distil.py then teaches the engine.

A run ends within its minutes, and the next goes on from teacher.pt in the run's folder.
"""

import argparse
import logging
import time
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from bands import checkpoint_of
from checkpoint import load_checkpoint
from engine import run_main
from gpu_games import MOST_VISITS, Games
from gpu_tower import Evaluator
from gpu_trainer import Draw, GpuTrainer, grown_to, shape, size_shares
from kernels import DEVICE

SIZES = "7:1,8:1,9:6,10:2,11:23,12:9,13:31,14:10,15:4,17:4,19:9"
# The leaves of each game that one set of weights evaluates.
TURN_STEPS, STEPS_AT_ONCE = 64, 4
TURNS_BETWEEN_SAVES = 20
# The rate holds for this share of the run, and then falls evenly.
STEADY_SHARE = 0.5


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.ArgumentDefaultsHelpFormatter
    )
    add = parser.add_argument
    add("--run", type=Path, required=True, help="folder for the teacher and its boards")
    add("--start", type=Path, default=checkpoint_of("shipped-13"), help="for a new run")
    add("--grow", type=shape, metavar="CHANNELSxBLOCKS", help="a larger shape for the start")
    add("--minutes", type=float, default=20, help="how long this run takes")
    add("--sizes", type=size_shares, default=SIZES, help="each with its share of the time")
    add("--in-flight", type=int, default=8192, help="games at once")
    add("--visits", type=int, default=36, help=f"visits a move, up to {MOST_VISITS}")
    add("--batch", type=int, default=2048, help="positions a step")
    add("--reuse", type=float, default=3.0, help="times that a position is trained on")
    add("--rate", type=float, default=0.0015, help="learning rate")
    add("--final-rate", type=float, default=0.0002, help="the rate at the end")
    add("--least", type=int, default=300_000, help="positions before training begins")
    arguments = parser.parse_args()
    if not 1 <= arguments.visits <= MOST_VISITS:
        parser.error(f"--visits goes from 1 to {MOST_VISITS}")
    return arguments


def new_stream(priority: int) -> torch.cuda.Stream | None:
    if DEVICE.type != "cuda":
        return None
    return torch.cuda.Stream(priority=priority)  # type: ignore[no-untyped-call]


class Run:
    def __init__(self, arguments: argparse.Namespace) -> None:
        self.arguments, self.began = arguments, time.monotonic()
        self.teacher_file: Path = arguments.run / "teacher.pt"
        if self.teacher_file.exists():
            network, progress = load_checkpoint(self.teacher_file)
        else:
            network, progress = load_checkpoint(arguments.start)
            network = grown_to(network, arguments.grow)
        arguments.run.mkdir(parents=True, exist_ok=True)
        self.teacher = GpuTrainer(network, progress, rounds=False)

        # A game's time goes with its board's area.
        weights = {size: share / size**2 for size, share in arguments.sizes.items()}
        scale = arguments.in_flight / sum(weights.values())
        self.games = [
            Games(size, max(1, round(scale * weight)), arguments.visits)
            for size, weight in weights.items()
        ]
        # A size's search takes long but uses little of the GPU, so the others evaluate meanwhile.
        self.streams = [new_stream(priority=0) for _ in self.games]
        self.training_stream = new_stream(priority=-1)
        self.untrained_positions = 0.0
        self.losses: list[Tensor] = []

    def share_done(self) -> float:
        return float((time.monotonic() - self.began) / max(60 * self.arguments.minutes, 1e-9))

    def wait(self) -> None:
        if DEVICE.type == "cuda":
            torch.cuda.synchronize()

    def take_turn(self, saves: bool) -> None:
        """Plays and learns at once, each from what the other made in the turns before."""
        evaluator = Evaluator(self.teacher.average)
        self.wait()
        for _ in range(TURN_STEPS // STEPS_AT_ONCE):
            for games, stream in zip(self.games, self.streams, strict=True):
                with torch.cuda.stream(stream):
                    games.play(evaluator, STEPS_AT_ONCE)
        with torch.cuda.stream(self.training_stream):
            if saves:
                self.save()
            self.learn()
        self.wait()
        positions = sum(games.move_window() for games in self.games)
        self.untrained_positions += positions
        self.teacher.progress.positions += round(positions)

    def learn(self) -> None:
        arguments = self.arguments
        shares: dict[Draw, float] = {games.batch: len(games.window) for games in self.games}
        if sum(shares.values()) < max(arguments.least, 1):
            self.untrained_positions = 0
            return
        rate = np.interp(self.share_done(), [STEADY_SHARE, 1], [arguments.rate, arguments.final_rate])
        while self.untrained_positions > 0:
            self.losses.append(self.teacher.step_on_one_of(shares, arguments.batch, float(rate)))
            self.untrained_positions -= arguments.batch / arguments.reuse

    def save(self) -> None:
        if self.losses:
            self.teacher.report(self.losses)
        self.losses = []
        self.teacher.save(self.teacher_file)
        for games in self.games:
            games.save(self.arguments.run / "boards")


def main() -> None:
    torch.set_num_threads(1)
    run, turn = Run(parse_arguments()), 0
    logging.info("training on the %s", DEVICE)
    try:
        while run.share_done() < 1:
            turn += 1
            run.take_turn(saves=turn % TURNS_BETWEEN_SAVES == 0)
    finally:
        run.wait()
        run.save()


if __name__ == "__main__":
    run_main(main)
