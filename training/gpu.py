"""Trains a large teacher by self-play on a GPU, and distils it into each band's network meanwhile.

A run ends within its minutes, and the next goes on from the checkpoints in the run's folder.
"""

import argparse
import logging
import os
import shutil
import time
from pathlib import Path

import numpy as np
import torch

from bands import band_of, checkpoint_of, sides_of
from engine import add_self_play_arguments, run_main, start_checkpoint
from kernels import DEVICE, SIDES, library
from players import Players
from pupils import Student, Teacher
from rings import Ring
from window import WINDOW_SHARE

MOST_CHECKPOINT_BYTES = 16 << 20
SECONDS_BETWEEN_SAVES = 60
# The players get new weights this often, in seconds.
TURN_SECONDS = 0.5
SECONDS_BETWEEN_LOOKS = 0.002
SIZES = "13,11,19,9,12,14,15,13,11,10,8,17,13,11,19,9,12,14,15,13,11,13,11"
# Shares of the run, and of the learning rate at each. The students need a teacher that has settled.
TEACHER_SCHEDULE = [0.45, 0.88], [1, 0.12]
STUDENT_SCHEDULE = [0.6, 1], [1, 0.0]


def shape(text: str) -> tuple[int, int]:
    channels, blocks = map(int, text.split("x"))
    return channels, blocks


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.ArgumentDefaultsHelpFormatter
    )
    add = parser.add_argument
    add("--run", type=Path, default=Path(__file__).parent / "runs/gpu", help="folder for all files")
    add("--teacher", type=shape, default="64x12", metavar="CHANNELSxBLOCKS", help="for a new run")
    add("--minutes", type=float, default=9, help="how long this run takes")
    add_self_play_arguments(parser, sizes=SIZES)
    add("--players", type=int, default=max(1, 3 * (os.cpu_count() or 1) // 2 - 1), help="processes")
    add("--in-flight", type=int, default=320, help="games at once in each, if on 11x11")
    add("--batch", type=int, default=2048, help="positions a step")
    add("--reuse", type=float, default=4.0, help="times that the teacher sees a position")
    add("--rate", type=float, default=0.0015, help="learning rate")
    add("--window", type=int, nargs=2, default=[400_000, 8_000_000], metavar=("LEAST", "MOST"))
    add("--lessons", type=int, default=12_000_000, help="leaves kept for the students")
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
        folder, start = arguments.run, start_checkpoint(arguments)
        if arguments.kernels:
            # Or every player's thread would build it.
            library()
        settings = arguments.batch, arguments.kernels
        self.teacher = Teacher(folder / "teacher.pt", start, arguments.teacher, *settings)
        if (
            sum(it.nbytes for it in self.teacher.network.parameters())
            > MOST_CHECKPOINT_BYTES * 0.99
        ):
            raise ValueError("a teacher of that shape makes a checkpoint over 16 MiB")
        (folder / "games").mkdir(parents=True, exist_ok=True)
        self.players = Players(arguments, self.teacher.evaluator())
        self.positions_before, self.positions_studied = self.teacher.progress.positions, 0.0

        self.students: dict[Student, list[Ring]] = {}
        lessons = [*self.players.lessons.values()]
        for band in sorted({band_of(ring.size) for ring in lessons}):
            own_start = arguments.start or checkpoint_of(band)
            student = Student(folder / f"{band}.pt", own_start, None, *settings)
            self.students[student] = [ring for ring in lessons if band_of(ring.size) == band]

    def share_done(self) -> float:
        return float((time.monotonic() - self.began) / max(60 * self.arguments.minutes, 1e-9))

    def rate(self, schedule: tuple[list[float], list[float]]) -> float:
        return float(self.arguments.rate * np.interp(self.share_done(), *schedule))

    def step_teacher(self) -> None:
        """If it has new positions to learn from."""
        arguments, samples = self.arguments, self.players.samples
        least, added = max(1, arguments.window[0]), samples.added()
        if added - least < self.positions_studied or self.share_done() > TEACHER_SCHEDULE[0][-1]:
            return
        if not self.teacher.lane.is_busy():
            share = max(WINDOW_SHARE, least / added)
            self.teacher.study([*samples.values()], self.rate(TEACHER_SCHEDULE), share)
            self.positions_studied += arguments.batch / arguments.reuse

    def step_students(self) -> None:
        """Once the teacher has begun to learn."""
        for student, lessons in self.students.items():
            if self.positions_studied and not student.lane.is_busy() and any(lessons):
                student.study(lessons, self.rate(STUDENT_SCHEDULE))

    def take_turn(self) -> None:
        end = time.monotonic() + TURN_SECONDS
        while time.monotonic() < end:
            self.step_teacher()
            self.step_students()
            time.sleep(SECONDS_BETWEEN_LOOKS)
        self.players.evaluate = self.teacher.evaluator()
        self.players.check()

    def save(self) -> None:
        for pupil in (self.teacher, *self.students):
            pupil.progress.positions = self.positions_before + self.players.samples.added()
            pupil.report_and_save()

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
