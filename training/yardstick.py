"""Measures a network against openings that hein's solver has settled, or solves more of them.

The openings are for judging alone. Nothing that trains reads them.
"""

import argparse
import json
import random
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

from engine import BUILT_ENGINE, Engine, run_main

OPENINGS = Path(__file__).resolve().parent / "yardstick.tsv"
HEADER = "size\tmoves\twinning_moves\n"
# Boards to draw from, each with its fewest and most stones.
BOARDS = [(8, 6, 11)] * 8 + [(7, 3, 6), (9, 14, 19)]
# The engine's own win rate is within this of a half.
EVEN_ENOUGH = 0.25


@dataclass(frozen=True)
class Opening:
    size: int
    moves: tuple[str, ...]
    # All of them: none if the mover loses.
    winning_moves: tuple[str, ...]


def read_openings(path: Path) -> list[Opening]:
    openings = []
    for number, line in enumerate(path.read_text().splitlines()[1:], 2):
        try:
            size, moves, winning = line.split("\t")
            openings.append(Opening(int(size), tuple(moves.split()), tuple(winning.split())))
        except ValueError:
            raise ValueError(f"{path}, line {number}: expected {HEADER.strip()!r}") from None
    return openings


def measure(engine: Engine, openings: list[Opening]) -> dict[str, float]:
    squares, right, kept = 0.0, 0, 0
    for opening in openings:
        win_rate, policy = engine.evaluate(opening.size, opening.moves)
        error = abs(win_rate - bool(opening.winning_moves))
        squares, right = squares + error**2, right + (error < 0.5)
        kept += max(policy, key=policy.__getitem__) in opening.winning_moves
    won = sum(bool(opening.winning_moves) for opening in openings)
    return {
        "openings": len(openings),
        "value_error": round(squares / max(len(openings), 1), 4),
        "right_winner": round(right / max(len(openings), 1), 4),
        "wins_kept": round(kept / max(won, 1), 4),
    }


def even_opening(engine: Engine, size: int, stones: int) -> tuple[str, ...]:
    """A first stone anywhere, and then moves from the policy: flattened for the side that leads."""
    while True:
        moves: tuple[str, ...] = ()
        while len(moves) < stones:
            win_rate, policy = engine.evaluate(size, moves)
            power = 0 if not moves else 0.5 if win_rate > 0.5 else 1
            moves += tuple(random.choices(list(policy), [p**power for p in policy.values()]))
        if abs(engine.evaluate(size, moves)[0] - 0.5) < EVEN_ENOUGH:
            return moves


def grow(engine: Engine, arguments: argparse.Namespace) -> None:
    path: Path = arguments.openings
    if not path.exists():
        path.write_text(HEADER)
    known = {(it.size, it.moves) for it in read_openings(path)}
    while len(known) < arguments.grow_to:
        size, fewest, most = random.choice(BOARDS)
        moves = even_opening(engine, size, random.randint(fewest, most))
        flags = f"--all --json --threads=1 --size={size} --visits={arguments.nodes}".split()
        command = [arguments.hein, "solve", " ".join(moves), *flags]
        found = json.loads(subprocess.check_output(command))
        if found["winner"] and not found["unsettled_moves"] and (size, moves) not in known:
            known.add((size, moves))
            with path.open("a") as file:
                file.write(f"{size}\t{' '.join(moves)}\t{' '.join(found['winning_moves'])}\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("net", type=Path, nargs="?", help="a network file; the engine's own if none is given")
    add("--hein", type=Path, default=BUILT_ENGINE, help="the engine")
    add("--openings", type=Path, default=OPENINGS)
    add("--grow-to", type=int, metavar="N", help="first solve openings until the file has N")
    add("--nodes", type=int, default=8000, help="give up on an opening after this many")
    arguments = parser.parse_args()
    with Engine(arguments.hein, arguments.net) as engine:
        if arguments.grow_to:
            grow(engine, arguments)
        json.dump(measure(engine, read_openings(arguments.openings)), sys.stdout)
    print()


if __name__ == "__main__":
    run_main(main)
