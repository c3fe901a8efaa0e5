"""Trains hein's network on a GPU, which evaluates self-play's leaves and learns from its games.

A run ends within its minutes, and the next goes on from the checkpoint in the run's folder.
"""

import argparse
import logging
import os
import shutil
import time
from pathlib import Path

import numpy as np
import torch

from checkpoint import load_checkpoint
from engine import add_self_play_arguments, run_main
from kernels import DEVICE, SIDES, library
from learner import Learner
from players import Players, sides_of
from window import WINDOW_SHARE

SECONDS_BETWEEN_SAVES = 60
# The players get new weights this often, in seconds.
TURN_SECONDS = 0.5
SECONDS_BETWEEN_LOOKS = 0.002
# A look waits for Python's lock behind the players' threads, so it queues several steps.
STEPS_A_LOOK = 6
# The players would take most of the GPU. They rest for each request while the learner is behind.
REST_SECONDS, STEPS_BEHIND = 0.005, 100
SIZES = "13,11,19,9,12,14,15,13,11,10,8,17,13,11,19,9,12,14,15,13,11,13,11"
# Shares of the run, and of the learning rate at each.
SCHEDULE = [0.6, 1], [1, 0.015]


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.ArgumentDefaultsHelpFormatter
    )
    add = parser.add_argument
    add("--run", type=Path, default=Path(__file__).parent / "runs/gpu", help="folder for all files")
    add("--minutes", type=float, default=25, help="how long this run takes")
    add_self_play_arguments(parser, sizes=SIZES)
    add("--players", type=int, default=max(1, 3 * (os.cpu_count() or 1) // 2 - 1), help="processes")
    add("--in-flight", type=int, default=400, help="games at once in each, if on 11x11")
    add("--batch", type=int, default=1024, help="positions a step")
    add("--reuse", type=float, default=5.0, help="times that a position is trained on")
    add("--rate", type=float, default=0.0008, help="learning rate")
    add("--window", type=int, nargs=2, default=[200_000, 12_000_000], metavar=("LEAST", "MOST"))
    has_nvcc = DEVICE.type == "cuda" and shutil.which("nvcc") is not None
    either = argparse.BooleanOptionalAction
    add("--kernels", action=either, default=has_nvcc, help="use those in cuda, and not PyTorch's")
    arguments = parser.parse_args()
    sides = [side for size in arguments.sizes.split(",") for side in sides_of(size)]
    if arguments.kernels and not all(side in SIDES for side in sides):
        parser.error(f"the kernels take sides from {SIDES[0]} to {SIDES[-1]}: try --no-kernels")
    return arguments


class Run:
    def __init__(self, arguments: argparse.Namespace) -> None:
        self.arguments, self.began = arguments, time.monotonic()
        self.checkpoint: Path = arguments.run / "latest.pt"
        start = load_checkpoint(self.checkpoint if self.checkpoint.exists() else arguments.start)
        if arguments.kernels:
            # Or every player's thread would build it.
            library()
        self.learner = Learner(*start, arguments.batch, arguments.kernels)
        (arguments.run / "games").mkdir(parents=True, exist_ok=True)
        self.players = Players(arguments, self.learner.evaluator())
        self.at_start = self.learner.progress.positions

    def share_done(self) -> float:
        return float((time.monotonic() - self.began) / max(60 * self.arguments.minutes, 1e-9))

    def steps_due(self) -> int:
        """For the positions beyond the least window."""
        arguments, learner = self.arguments, self.learner
        positions = self.players.samples.added() - arguments.window[0]
        taken = learner.progress.steps - learner.first_step
        return int(positions * arguments.reuse // arguments.batch) - taken

    def step(self) -> None:
        arguments, samples = self.arguments, self.players.samples
        rate = arguments.rate * np.interp(self.share_done(), *SCHEDULE)
        share = max(WINDOW_SHARE, arguments.window[0] / samples.added())
        self.learner.study([*samples.values()], float(rate), share)

    def take_turn(self) -> None:
        end = time.monotonic() + TURN_SECONDS
        while time.monotonic() < end:
            if not self.learner.lane.is_busy():
                for _ in range(min(self.steps_due(), STEPS_A_LOOK)):
                    self.step()
            time.sleep(SECONDS_BETWEEN_LOOKS)
        self.players.evaluate = self.learner.evaluator()
        self.players.rest_seconds = REST_SECONDS if self.steps_due() > STEPS_BEHIND else 0
        self.players.check()

    def save(self) -> None:
        self.learner.progress.positions = self.at_start + self.players.samples.added()
        self.learner.report_and_save(self.checkpoint)

    def train(self) -> None:
        if DEVICE.type == "cuda":
            # No lane waits for the rings to be cleared.
            torch.cuda.synchronize()
        try:
            with self.players:
                next_save = time.monotonic() + SECONDS_BETWEEN_SAVES
                while self.share_done() < 1:
                    self.take_turn()
                    if time.monotonic() > next_save:
                        next_save += SECONDS_BETWEEN_SAVES
                        self.save()
        finally:
            self.save()


def main() -> None:
    # The players need the cores.
    torch.set_num_threads(1)
    run = Run(parse_arguments())
    logging.info("training on the %s", DEVICE)
    run.train()


if __name__ == "__main__":
    run_main(main)
