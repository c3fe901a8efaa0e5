"""Trains hein's network: self-play, training and export, generation after generation.

While the trainer learns from one generation's games, the engine plays the next.
"""

import argparse
import logging
import os
import shutil
import subprocess
import time
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np
import torch

from checkpoint import Progress, load_checkpoint, save_checkpoint
from engine import add_self_play_arguments, run_main, self_play
from model import Network, Shape
from trainer import Trainer
from window import WINDOW_SHARE, Samples, Window, read_samples

HERE = Path(__file__).resolve().parent
# Self-play gives way to the trainer, which has few threads and would otherwise finish last.
GIVE_WAY = ["nice"] if shutil.which("nice") else []


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.ArgumentDefaultsHelpFormatter
    )
    add = parser.add_argument
    add("--run", type=Path, default=HERE / "runs/main", help="folder for games and checkpoints")
    add("--fresh", metavar="CHANNELSxBLOCKS", help="start a new run from random weights instead")
    add("--minutes", type=float, default=60, help="begin no generation after this long")
    add("--core-hours", type=float, help="instead, end when the run has used this much in all")
    add_self_play_arguments(parser, sizes="11")
    add("--games", type=int, default=200, help="games a generation")
    add("--threads", type=int, default=os.cpu_count() or 1, help="for self-play")
    add("--trainer-threads", type=int, default=1, help="on the CPU, while games are played")
    add("--batch", type=int, default=256, help="positions a step")
    add("--reuse", type=float, default=4.0, help="times that a position is trained on")
    add("--rate", type=float, default=0.0005, help="learning rate")
    add("--final-rate", type=float, default=0.00001, help="a rate to fall to evenly by the end")
    add("--window", type=int, nargs=2, default=[60_000, 2_000_000], metavar=("LEAST", "MOST"))
    return parser.parse_args()


class Run:
    def __init__(self, arguments: argparse.Namespace) -> None:
        self.arguments = arguments
        self.checkpoint: Path = arguments.run / "latest.pt"
        (arguments.run / "games").mkdir(parents=True, exist_ok=True)
        if self.checkpoint.exists() or not arguments.fresh:
            source = self.checkpoint if self.checkpoint.exists() else arguments.start
            self.trainer = Trainer(*load_checkpoint(source))
        else:
            channels, blocks = map(int, arguments.fresh.split("x"))
            self.trainer = Trainer(Network(Shape(channels, blocks)), Progress())
        self.progress = self.trainer.progress
        start = arguments.run / "start.pt"
        if not start.exists():
            save_checkpoint(start, self.trainer.average, self.progress)
        self.at_start = load_checkpoint(start)[1]
        self.window = Window()
        self.window.refill(arguments.hein, arguments.run / "games", self.capacity())
        self.untrained_positions = 0
        self.trainer.save(self.checkpoint)
        self.began = time.monotonic()

    def capacity(self) -> int:
        own_positions = self.progress.positions - self.at_start.positions
        return int(np.clip(own_positions * WINDOW_SHARE, *self.arguments.window))

    def share_done(self) -> float:
        spent, budget = time.monotonic() - self.began, self.arguments.minutes * 60
        if self.arguments.core_hours is not None:
            spent = self.progress.core_seconds - self.at_start.core_seconds
            budget = self.arguments.core_hours * 3600
        return spent / budget if budget > 0 else 1.0

    def batches(self, steps: int, is_playing: Callable[[], bool]) -> Iterator[Samples]:
        """Hands the players' threads to the trainer as soon as their games are over."""
        own, players = self.arguments.trainer_threads, self.arguments.threads
        for _ in range(steps):
            torch.set_num_threads(own if is_playing() else max(own, players))
            yield self.window.batch(self.arguments.batch)

    def train(self, is_playing: Callable[[], bool]) -> None:
        arguments = self.arguments
        # With fewer positions the network would learn a few games by heart. They wait their turn.
        if len(self.window) < (least := arguments.window[0] // 2):
            logging.info("filling the window: %d of %d", len(self.window), least)
            return
        rate = np.interp(self.share_done(), [0, 1], [arguments.rate, arguments.final_rate])
        steps = int(np.ceil(self.untrained_positions * arguments.reuse / arguments.batch))
        self.trainer.learn(self.batches(steps, is_playing), float(rate))
        self.untrained_positions = 0

    def generation(self) -> None:
        """Plays new games while training on the last ones."""
        command, games = self_play(
            self.arguments,
            net=self.checkpoint.with_suffix(".net"),
            games=self.arguments.games,
            threads=self.arguments.threads,
            memory=16 * self.arguments.threads,
        )
        with subprocess.Popen([*GIVE_WAY, *command], stdout=subprocess.DEVNULL) as player:
            try:
                self.train(lambda: player.poll() is None)
                if player.wait() != 0:
                    raise subprocess.CalledProcessError(player.returncode, "hein selfplay")
            finally:
                player.kill()
        blocks = read_samples(self.arguments.hein, games)
        positions = sum(map(len, blocks))
        self.progress.generations += 1
        self.progress.positions += positions
        self.untrained_positions += positions
        self.window.add(blocks, self.capacity())
        self.trainer.save(self.checkpoint)


def main() -> None:
    arguments = parse_arguments()
    torch.set_num_threads(arguments.trainer_threads)
    run = Run(arguments)
    while run.share_done() < 1:
        run.generation()
    run.train(is_playing=lambda: False)
    run.trainer.save(run.checkpoint)


if __name__ == "__main__":
    run_main(main)
