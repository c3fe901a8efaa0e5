"""Trains a large teacher by self-play on a GPU, and distils it into the engine's network.

It needs only PyTorch and the built engine. A run ends within its minutes, and the next goes on from
teacher.pt and latest.pt in the run's folder.
"""

import argparse
import json
import logging
import os
import shlex
import subprocess
import time
from dataclasses import replace
from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray

import export
from checkpoint import load_checkpoint, write_whole
from engine import add_self_play_arguments, run_main, start_checkpoint
from grow import grown
from players import Planes, Players
from trainer import Trainer
from window import Window, read_samples

HERE = Path(__file__).resolve().parent
MOST_CHECKPOINT_BYTES = 16 << 20
# Of a run's time. The teacher has the rest.
STUDENT_SHARE = 0.25
# Of the teacher's time: one turn of self-play between its steps, and one between its matches.
TURN_SHARE, MATCH_SHARE = 1 / 100, 1 / 8
# A batch of leaves is padded to a multiple of this, since each new shape costs cuDNN a new plan.
LEAF_STEP = 256
STEPS_BETWEEN_LOOKS = 20
MATCH_VISITS = 8


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.ArgumentDefaultsHelpFormatter
    )
    add = parser.add_argument
    add("--run", type=Path, default=HERE / "runs/gpu", help="folder for games and checkpoints")
    add("--teacher", default="64x14", metavar="CHANNELSxBLOCKS", help="for a new run")
    add("--minutes", type=float, default=9, help="how long this run takes")
    add_self_play_arguments(parser, sizes="11,11,13")
    add("--players", type=int, default=max(1, (os.cpu_count() or 1) - 1), help="processes")
    add("--in-flight", type=int, default=256, help="games at once in each of them")
    add("--batch", type=int, default=2048, help="positions a step")
    add("--reuse", type=float, default=4.0, help="times that the teacher sees a position")
    add("--rate", type=float, default=0.0015, help="learning rate")
    add("--window", type=int, nargs=2, default=[100_000, 2_000_000], metavar=("LEAST", "MOST"))
    add("--match", type=int, default=200, help="games between the teacher and the start")
    add("--score", type=float, default=0.55, help="with which the teacher takes over")
    return parser.parse_args()


class Run:
    def __init__(self, arguments: argparse.Namespace) -> None:
        self.arguments, self.began = arguments, time.monotonic()
        self.teacher_file: Path = arguments.run / "teacher.pt"
        self.student_file: Path = arguments.run / "latest.pt"
        self.start_file: Path = arguments.run / "start.net"
        start, progress = load_checkpoint(start_checkpoint(arguments))
        if self.teacher_file.exists():
            teacher = load_checkpoint(self.teacher_file)
        else:
            # It starts by giving just the outputs of the network that it is to beat.
            channels, blocks = map(int, arguments.teacher.split("x"))
            teacher = grown(start, channels, blocks), replace(progress)
        if (
            sum(weights.nbytes for weights in teacher[0].parameters())
            > MOST_CHECKPOINT_BYTES * 0.99
        ):
            raise ValueError(f"a teacher of {arguments.teacher} makes a checkpoint over 16 MiB")
        (arguments.run / "games").mkdir(parents=True, exist_ok=True)
        write_whole(self.start_file, export.encode(start))
        has_student = self.student_file.exists()
        student = load_checkpoint(self.student_file) if has_student else (start, progress)
        self.teacher = Trainer(*teacher, may_compile=False)
        self.student = Trainer(*student, may_compile=False)
        self.teacher_leads = False
        self.window = Window()
        self.window.refill(arguments.hein, arguments.run / "games", arguments.window[1])
        self.untrained_positions = 0
        self.student.save(self.student_file)

    def share_done(self) -> float:
        return float((time.monotonic() - self.began) / max(60 * self.arguments.minutes, 1e-9))

    @torch.no_grad()
    def evaluate(self, planes: Planes) -> NDArray[np.float32]:
        padding = -len(planes) % LEAF_STEP if self.teacher.device.type == "cuda" else 0
        padded = torch.from_numpy(np.pad(planes, ((0, padding), (0, 0), (0, 0))))
        logits, win = self.teacher.outputs(self.teacher.average, padded.to(self.teacher.device))
        rows = torch.cat([torch.tanh(win / 2)[:, None], logits], 1)
        return rows[: len(planes)].float().cpu().numpy()

    def judge_teacher(self) -> None:
        """Saves the teacher, and plays it against the start unless it has won already."""
        self.teacher.save(self.teacher_file)
        if self.teacher_leads:
            return
        arguments, hein = self.arguments, str(self.arguments.hein.absolute())
        command = [hein, "match", "--json", f"--size={arguments.sizes.split(',')[0]}"]
        command += [f"--games={arguments.match}", f"--concurrency={arguments.players}"]
        for network in (self.teacher_file.with_suffix(".net"), self.start_file):
            flags = f"--threads=1 --memory=8 --resign --visits={MATCH_VISITS}".split()
            command += ["--engine", shlex.join([hein, *flags, f"--net={network}"])]
        won, lost = json.loads(subprocess.check_output(command))["wins"]
        self.teacher_leads = won >= arguments.score * (won + lost)
        verdict = "plays from now on" if self.teacher_leads else "does not play yet"
        logging.info("the teacher scores %d-%d, and %s", won, lost, verdict)

    def take(self, files: list[Path]) -> None:
        blocks = [block for path in files for block in read_samples(self.arguments.hein, path)]
        self.window.add(blocks, self.arguments.window[1])
        self.untrained_positions += (positions := sum(map(len, blocks)))
        for trainer in (self.teacher, self.student):
            trainer.progress.positions += positions

    def has_enough_positions(self) -> bool:
        return len(self.window) >= max(1, int(self.arguments.window[0]))

    def train_teacher(self) -> None:
        arguments, share = self.arguments, 1 - STUDENT_SHARE
        players = Players(arguments, self.start_file)
        turn, next_match = TURN_SHARE * share * 60 * arguments.minutes, 0.0
        positions = STEPS_BETWEEN_LOOKS * arguments.batch / arguments.reuse
        try:
            while (done := self.share_done() / share) < 1:
                if done >= next_match:
                    self.judge_teacher()
                    next_match = self.share_done() / share + MATCH_SHARE
                if self.has_enough_positions() and self.untrained_positions >= positions:
                    rate = arguments.rate * (1 - done * 2 / 3)
                    self.teacher.learn(self.window, STEPS_BETWEEN_LOOKS, arguments.batch, rate)
                    self.untrained_positions -= int(positions)
                else:
                    self.take(players.play(turn, self.evaluate if self.teacher_leads else None))
        finally:
            unfinished = players.stop()
            self.teacher.save(self.teacher_file)
        self.take(unfinished)

    def train_student(self) -> None:
        """On the teacher's outputs if that leads, and else on the games."""
        teacher = self.teacher.average if self.teacher_leads else None
        batch, steps = self.arguments.batch, 0
        # A teacher's labels cannot be learnt by heart, but the games' can.
        most_steps = np.inf if teacher else len(self.window) * self.arguments.reuse / batch
        while self.has_enough_positions():
            left = min((1 - self.share_done()) / STUDENT_SHARE, 1 - steps / most_steps)
            if left <= 0:
                break
            rate = self.arguments.rate * left
            self.student.learn(self.window, STEPS_BETWEEN_LOOKS, batch, rate, teacher)
            steps += STEPS_BETWEEN_LOOKS
        self.student.save(self.student_file)


def main() -> None:
    arguments = parse_arguments()
    # The players need the cores.
    torch.set_num_threads(1)
    run = Run(arguments)
    logging.info("training on the %s", run.teacher.device)
    run.train_teacher()
    run.train_student()


if __name__ == "__main__":
    run_main(main)
