"""Trains hein's network: self-play, training and export, generation after generation.

While the trainer learns from one generation's games, the engine plays the next.
"""

import argparse
import logging
import math
import os
import secrets
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import torch

import export
from checkpoint import Progress, load_checkpoint, save_checkpoint, write_whole
from model import Network, Shape
from trainer import Trainer
from window import BUILT_ENGINE, Window, read_samples

HERE = Path(__file__).resolve().parent
# The window is this share of all positions so far, within the limits of --window.
WINDOW_SHARE = 0.25
# Self-play gives way to the trainer, which has one thread and would otherwise finish last.
GIVE_WAY = ["nice"] if shutil.which("nice") else []


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.ArgumentDefaultsHelpFormatter
    )
    add = parser.add_argument
    add("--run", type=Path, default=HERE / "runs/main", help="folder for games and checkpoints")
    add("--hein", type=Path, default=BUILT_ENGINE, help="the engine")
    add("--start", type=Path, default=HERE / "shipped.pt", help="checkpoint for a new run")
    add("--fresh", metavar="CHANNELSxBLOCKS", help="start a new run from random weights instead")
    add("--minutes", type=float, default=60, help="begin no generation after this long")
    add("--sizes", default="9,11,11,11,13,13", help="board sizes to draw from")
    add("--visits", type=int, default=64, help="visits a move")
    add("--set", action="append", default=[], metavar="NAME=VALUE", help="an option for self-play")
    add("--games", type=int, default=500, help="games a generation")
    add("--threads", type=int, default=max(1, (os.cpu_count() or 1) - 1), help="for self-play")
    add("--trainer-threads", type=int, default=1, help="for training on the CPU")
    add("--batch", type=int, default=128, help="positions a step")
    add("--reuse", type=float, default=3.0, help="times that a position is trained on")
    add("--rate", type=float, default=0.002, help="learning rate")
    add("--final-rate", type=float, help="a rate to fall to evenly by the end")
    add("--window", type=int, nargs=2, default=[10_000, 2_000_000], metavar=("LEAST", "MOST"))
    return parser.parse_args()


def core_seconds() -> float:
    return sum(os.times()[:4])


class Run:
    def __init__(self, arguments: argparse.Namespace) -> None:
        self.arguments = arguments
        self.games: Path = arguments.run / "games"
        self.checkpoint: Path = arguments.run / "latest.pt"
        self.network_file: Path = arguments.run / "latest.net"
        self.games.mkdir(parents=True, exist_ok=True)
        if self.checkpoint.exists() or not arguments.fresh:
            source = self.checkpoint if self.checkpoint.exists() else arguments.start
            self.trainer = Trainer(*load_checkpoint(source))
        else:
            channels, blocks = map(int, arguments.fresh.split("x"))
            self.trainer = Trainer(Network(Shape(channels, blocks)), Progress())
        self.progress = self.trainer.progress
        # A process inherits the CPU time of a shell that it replaces.
        self.seconds_before = self.progress.core_seconds - core_seconds()
        self.window = Window()
        self.refill_window()
        self.save()

    def capacity(self) -> int:
        return int(np.clip(self.progress.positions * WINDOW_SHARE, *self.arguments.window))

    def refill_window(self) -> None:
        """Reads the newest games in the folder, those brought from other machines included."""
        newest_first = sorted(self.games.rglob("*.games"), key=os.path.getmtime, reverse=True)
        for path in newest_first:
            if len(self.window) >= self.capacity():
                break
            self.window.blocks.extendleft(read_samples(self.arguments.hein, path))

    def save(self) -> None:
        self.progress.core_seconds = self.seconds_before + core_seconds()
        save_checkpoint(self.checkpoint, self.trainer.average, self.progress)
        write_whole(self.network_file, export.encode(self.trainer.average))

    def train(self, new_positions: int, rate: float) -> None:
        # With a window that is still filling, the network would learn a few games by heart.
        if len(self.window) < self.capacity() / 2:
            logging.info("filling the window: %d of %d", len(self.window), self.capacity())
            return
        batch = self.arguments.batch
        steps = math.ceil(new_positions * self.arguments.reuse / batch)
        if steps == 0:
            return
        losses = [self.trainer.step(self.window.batch(batch), rate) for _ in range(steps)]
        logging.info(
            "generation %d: %d positions, %d steps, %.2f core-hours; policy %.3f, value %.3f",
            self.progress.generations,
            self.progress.positions,
            self.progress.steps,
            self.progress.core_seconds / 3600,
            *np.mean(losses, axis=0),
        )

    def generation(self, untrained_positions: int, rate: float) -> int:
        """Plays new games while training on the last ones. Returns the positions that it adds."""
        seed = secrets.randbits(48)
        flags = {
            "--out": self.games,
            "--net": self.network_file,
            "--seed": seed,
            "--size": self.arguments.sizes,
            "--games": self.arguments.games,
            "--visits": self.arguments.visits,
            "--threads": self.arguments.threads,
            "--memory": 16 * self.arguments.threads,
        }
        command = [self.arguments.hein, "selfplay", *(f"{k}={v}" for k, v in flags.items())]
        command += [f"--set={option}" for option in self.arguments.set]
        with subprocess.Popen([*GIVE_WAY, *command], stdout=subprocess.DEVNULL) as player:
            try:
                self.train(untrained_positions, rate)
                if player.wait() != 0:
                    raise subprocess.CalledProcessError(player.returncode, "hein selfplay")
            finally:
                player.kill()
        blocks = read_samples(self.arguments.hein, self.games / f"seed-{seed}-shard-1-of-1.games")
        positions = sum(map(len, blocks))
        self.progress.generations += 1
        self.progress.positions += positions
        self.window.add(blocks, self.capacity())
        self.save()
        return positions


def main() -> None:
    arguments = parse_arguments()
    logging.basicConfig(level=logging.INFO, format="%(asctime)s %(message)s", datefmt="%H:%M:%S")
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    torch.set_num_threads(arguments.trainer_threads)
    final_rate = arguments.rate if arguments.final_rate is None else arguments.final_rate
    try:
        run = Run(arguments)
        start, positions = time.monotonic(), 0
        while (minutes := (time.monotonic() - start) / 60) < arguments.minutes:
            rate = np.interp(minutes, [0, arguments.minutes], [arguments.rate, final_rate])
            positions = run.generation(positions, float(rate))
        run.train(positions, final_rate)
        run.save()
    except KeyboardInterrupt:
        logging.info("stopped; the same command goes on from the last generation")
    except (OSError, ValueError, subprocess.CalledProcessError) as error:
        sys.exit(f"loop.py: {error}")


if __name__ == "__main__":
    main()
