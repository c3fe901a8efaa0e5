"""Talks to the built engine."""

import argparse
import logging
import secrets
import signal
import subprocess
import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from string import ascii_lowercase

from shipped import PLAYER, checkpoint_of

BUILT_ENGINE = Path(__file__).resolve().parent.parent / "target/release/hein"
# Self-play's search, unless --set says otherwise. The small budget gives a fifth more positions.
SELF_PLAY_OPTIONS = [
    "connection_budget=20000",
    "exploration=0.65",
    "first_play_reduction=0.1",
    "policy_temperature=1.1",
]


class Engine:
    """A running engine, for the raw outputs of its network."""

    def __init__(self, hein: Path, network: Path | None) -> None:
        flags = ["--seed=1", "--threads=1", *([f"--net={network}"] if network else [])]
        self.process = subprocess.Popen(
            [hein.absolute(), *flags], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
        )

    def __enter__(self) -> "Engine":
        return self

    def __exit__(self, *_: object) -> None:
        self.process.communicate()

    def ask(self, command: str) -> list[str]:
        assert self.process.stdin and self.process.stdout
        print(command, file=self.process.stdin, flush=True)
        lines = []
        while line := self.process.stdout.readline().strip():
            lines.append(line)
        if not lines or not lines[0].startswith("="):
            raise ValueError(f"{command}: {lines[0] if lines else 'the engine has ended'}")
        return lines

    def evaluate(self, size: int, moves: Sequence[str]) -> tuple[float, dict[str, float]]:
        """The mover's win rate, and the prior of each empty cell."""
        self.ask(f"boardsize {size}")
        self.ask(f"play-game {' '.join(moves)}")
        lines = self.ask("kata-raw-nn 0")
        white_wins, first_row = float(lines[1].split()[1]), lines.index("policy") + 1
        policy = {
            f"{column}{row}": float(prior)
            for row, line in enumerate(lines[first_row : first_row + size], 1)
            for column, prior in zip(ascii_lowercase, line.split(), strict=False)
        }
        empty = {cell: prior for cell, prior in policy.items() if cell not in moves}
        return white_wins if len(moves) % 2 else 1 - white_wins, empty


def add_self_play_arguments(parser: argparse.ArgumentParser, sizes: str) -> None:
    add = parser.add_argument
    add("--hein", type=Path, default=BUILT_ENGINE, help="the engine")
    add("--sizes", default=sizes, help="board sizes to draw from")
    add("--start", type=Path, default=checkpoint_of(PLAYER), help="checkpoint for a new run")
    add("--visits", type=int, default=48, help="visits a move")
    add("--set", action="append", default=[], metavar="NAME=VALUE", help="an option for self-play")


def self_play(arguments: argparse.Namespace, **flags: object) -> tuple[list[str], Path]:
    """The command for new games in the run's folder, and the file that it writes."""
    folder, seed = arguments.run / "games", secrets.randbits(48)
    flags = {
        "out": folder,
        "seed": seed,
        "size": arguments.sizes,
        "visits": arguments.visits,
    } | flags
    command = [str(arguments.hein.absolute()), "selfplay"]
    command += [f"--{name.replace('_', '-')}={value}" for name, value in flags.items()]
    command += [f"--set={option}" for option in SELF_PLAY_OPTIONS + arguments.set]
    return command, folder / f"seed-{seed}-shard-1-of-1.games"


def run_main(main: Callable[[], None]) -> None:
    """Turns bad input into a line of text, and a request to end into Ctrl-C."""
    logging.basicConfig(level=logging.INFO, format="%(asctime)s %(message)s", datefmt="%H:%M:%S")
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        main()
    except KeyboardInterrupt:
        logging.info("stopped; the same command goes on from what was saved")
    except (OSError, ValueError, subprocess.CalledProcessError) as error:
        sys.exit(f"{Path(sys.argv[0]).name}: {error}")
