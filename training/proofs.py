"""Trains the solver's network on the solver's own proofs, generation after generation.

Its policy learns the moves that the proofs took, and its value how few nodes they needed.
"""

import argparse
import json
import random
import subprocess
import tempfile
import time
from pathlib import Path
from string import ascii_lowercase

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from checkpoint import load_checkpoint
from engine import BUILT_ENGINE, Engine, run_main
from shipped import ROOT, SOLVER, checkpoint_of
from trainer import Trainer
from window import Samples, Window, read_samples

# An error of the log odds counts this much beside a win rate's divergence.
ODDS_WEIGHT = 0.27
# The largest board whose openings are solved, and the value at which a game is left to the solver.
LARGEST_OPENING = 9
DECIDED = 0.9
# A solve of fewer nodes than this share of the limit is too easy to learn from.
LEAST_SHARE = 0.12


class ProofTrainer(Trainer):
    def value_loss(self, win: Tensor, win_rate: Tensor) -> Tensor:
        """On the log odds, since the sizes of easy proofs all lie near a win rate of 1."""
        return ODDS_WEIGHT * functional.smooth_l1_loss(win, win_rate.logit(eps=1e-4))


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.ArgumentDefaultsHelpFormatter
    )
    add = parser.add_argument
    add("--run", type=Path, default=ROOT / "training/runs/solver", help="folder for checkpoints")
    add("--hein", type=Path, default=BUILT_ENGINE, help="the engine")
    add("--start", type=Path, default=checkpoint_of(SOLVER), help="checkpoint for a new run")
    add("--minutes", type=float, default=60, help="begin no generation after this long")
    add("--sizes", default="7,8,8,9,9,9,10,11,11,13", help="board sizes to draw from")
    add("--nodes", type=int, default=2500, help="the limit of one solve")
    add("--solves", type=int, default=150, help="hard positions a generation")
    add("--window", type=int, default=400_000, help="the newest positions that are trained on")
    add("--batch", type=int, default=128, help="positions a step")
    add("--reuse", type=float, default=1.5, help="times that a position is trained on")
    add("--rate", type=float, default=0.0008, help="learning rate, which falls evenly to a tenth")
    return parser.parse_args()


def draw_moves(player: Engine, size: int) -> list[str]:
    """An opening, a game until it tilts, or scattered stones."""
    cells = [f"{column}{row + 1}" for column in ascii_lowercase[:size] for row in range(size)]
    kind = random.choice(["game", "scattered"] + ["opening"] * 2 * (size <= LARGEST_OPENING))
    if kind == "scattered":
        return random.sample(cells, int(len(cells) * (random.uniform(0.3, 0.5) + size / 110)))
    moves = random.sample(cells, random.randint(1, 3))
    while len(moves) < (3 * size - 18 if kind == "opening" else len(cells) // 2):
        win_rate, priors = player.evaluate(size, moves)
        if kind == "game" and max(win_rate, 1 - win_rate) > DECIDED and len(moves) > size:
            break
        moves += random.choices(list(priors), [prior**2 for prior in priors.values()])
    return moves


def diagram(size: int, moves: list[str]) -> str:
    """As setup stones, since scattered ones may end the game before the last."""
    stones = ["".join(f"[{cell}]" for cell in moves[first::2]) for first in (0, 1)]
    setup = "".join(name + cells for name, cells in zip(["AB", "AW"], stones, strict=True) if cells)
    return f"(;FF[4]GM[11]SZ[{size}]{setup}PL[{'BW'[len(moves) % 2]}])"


def solve_backwards(arguments: argparse.Namespace, size: int, moves: list[str]) -> list[Samples]:
    """Takes moves back until a position is hard, and gives the samples of its solve."""
    while True:
        with tempfile.TemporaryDirectory() as folder:
            flags = [f"--visits={arguments.nodes}", f"--state={folder}", "--threads=1", "--json"]
            flags.append(f"--net={arguments.run / 'latest.net'}")
            command = [arguments.hein.absolute(), "solve", "-", *flags]
            solved = subprocess.check_output(command, input=diagram(size, moves), text=True)
            nodes = json.loads(solved)["nodes"]
            if nodes >= LEAST_SHARE * arguments.nodes or not moves:
                return read_samples(arguments.hein, Path(folder) / "whole.state")
        moves = moves[: -1 if nodes > 20 else -3]


def main() -> None:
    arguments = parse_arguments()
    torch.set_num_threads(1)
    checkpoint = arguments.run / "latest.pt"
    arguments.run.mkdir(parents=True, exist_ok=True)
    trainer = ProofTrainer(*load_checkpoint(checkpoint if checkpoint.exists() else arguments.start))
    trainer.save(checkpoint)
    window, began, spent = Window(), time.monotonic(), 0.0
    while spent < 1:
        blocks: list[Samples] = []
        with Engine(arguments.hein, None) as player:
            for size in map(int, random.choices(arguments.sizes.split(","), k=arguments.solves)):
                blocks += solve_backwards(arguments, size, draw_moves(player, size))
        window.add(blocks, arguments.window)
        positions = sum(map(len, blocks))
        trainer.progress.generations += 1
        trainer.progress.positions += positions
        steps = int(np.ceil(positions * arguments.reuse / arguments.batch))
        spent = (time.monotonic() - began) / (60 * arguments.minutes)
        rate = np.interp(spent, [0, 1], [arguments.rate, arguments.rate / 10])
        trainer.learn((window.batch(arguments.batch) for _ in range(steps)), float(rate))
        trainer.save(checkpoint)


if __name__ == "__main__":
    run_main(main)
