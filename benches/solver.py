#!/usr/bin/env python3
"""Times `hein solve` beside another solver, with a fresh process for each position.

    benches/solver.py --hein "target/release/hein solve --threads 1" --peer mohex --openings 7

The peer speaks the Hex text protocol and knows `dfpn-solve-state`. A file of positions has
tab-separated columns: width, height, black stones, white stones, mover (b or w), winner (b or w),
and every winning move ("-" for none, "?" if not known). Any wrong answer of hein's exits with 1.
Times are CPU seconds: all of hein's process, but only the peer's solving. It needs Linux.
"""

import argparse
import json
import os
import resource
import shlex
import subprocess
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import takewhile
from pathlib import Path


@dataclass(frozen=True)
class Problem:
    width: int
    height: int
    black: list[str]
    white: list[str]
    mover: str
    winner: str | None = None
    winning_moves: set[str] | None = None

    def sgf(self) -> str:
        stones = [("AB", self.black), ("AW", self.white)]
        setup = "".join(f"{name}[{']['.join(cells)}]" for name, cells in stones if cells)
        size = self.width if self.width == self.height else f"{self.width}:{self.height}"
        return f"(;FF[4]GM[11]SZ[{size}]{setup}PL[{self.mover.upper()}])"

    def setup_commands(self) -> list[str]:
        lines = [f"boardsize {self.width} {self.height}"]
        lines += [f"play b {cell}" for cell in self.black]
        return lines + [f"play w {cell}" for cell in self.white]


def read_problems(path: Path, least_side: int) -> Iterator[Problem]:
    for line in path.read_text().splitlines():
        if line and not line.startswith("#"):
            width, height, black, white, mover, winner, moves = line.split("\t")
            known = None if moves == "?" else set(moves.split()) - {"-"}
            if min(int(width), int(height)) >= least_side:
                yield Problem(
                    int(width), int(height), black.split(), white.split(), mover, winner, known
                )


def openings(side: int) -> Iterator[Problem]:
    """The first moves that differ under a half turn."""
    for index in range((side * side + 1) // 2):
        row, column = divmod(index, side)
        yield Problem(side, side, [f"{chr(ord('a') + column)}{row + 1}"], [], "w")


def cpu_seconds_of_children() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def run(command: list[str], text: str) -> tuple[str, float]:
    """The command's output and CPU time."""
    before = cpu_seconds_of_children()
    done = subprocess.run(command, input=text, capture_output=True, text=True, check=True)
    return done.stdout, cpu_seconds_of_children() - before


def cpu_seconds_of(process_id: int) -> float:
    fields = Path(f"/proc/{process_id}/stat").read_text().rpartition(")")[2].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


def ask_peer(command: str, problem: Problem) -> tuple[str, float]:
    """The peer's winner, and the CPU time of that one command."""
    pipe, quiet = subprocess.PIPE, subprocess.DEVNULL
    with subprocess.Popen(
        shlex.split(command), stdin=pipe, stdout=pipe, stderr=quiet, text=True
    ) as peer:

        def ask(line: str) -> str:
            assert peer.stdin and peer.stdout
            print(line, file=peer.stdin, flush=True)
            reply = "".join(takewhile(str.strip, peer.stdout))
            if not reply.startswith("="):
                raise RuntimeError(f"the peer answered {reply!r} to {line!r}")
            return reply[1:].strip()

        for line in problem.setup_commands():
            ask(line)
        before = cpu_seconds_of(peer.pid)
        winner = ask(f"dfpn-solve-state {problem.mover}")
        return winner[0], cpu_seconds_of(peer.pid) - before


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--hein", help="the command, up to and with solve and its flags")
    parser.add_argument("--peer", help="the other solver's command")
    parser.add_argument("--peer-times", type=Path, help="keeps the peer's results between runs")
    parser.add_argument("--all", action="store_true", help="check known sets of winning moves")
    parser.add_argument("--least-side", type=int, default=1, help="skip smaller boards")
    source = parser.add_mutually_exclusive_group(required=True)
    source.add_argument("--positions", type=Path, help="a file of positions")
    source.add_argument("--openings", type=int, metavar="SIDE", help="the first moves of a board")
    return parser.parse_args()


def main() -> int:
    args = parse_arguments()
    problems = (
        read_problems(args.positions, args.least_side)
        if args.positions
        else openings(args.openings)
    )
    has_times = args.peer_times and args.peer_times.exists()
    peer_results = json.loads(args.peer_times.read_text()) if has_times else {}
    hein_total, peer_total, wrong = 0.0, 0.0, 0
    print("number  board      nodes   hein s   peer s")
    for number, problem in enumerate(problems, 1):
        sgf = problem.sgf()
        if args.peer and sgf not in peer_results:
            peer_results[sgf] = ask_peer(args.peer, problem)
            if args.peer_times:
                args.peer_times.write_text(json.dumps(peer_results))
        peer_winner, peer_seconds = peer_results.get(sgf, (None, 0.0))
        nodes, seconds, is_right = 0, 0.0, True
        if args.hein:
            wants_all = args.all and problem.winning_moves is not None
            flags = ["--json", "--all"] if wants_all else ["--json"]
            output, seconds = run([*shlex.split(args.hein), *flags, "-"], sgf)
            answer = json.loads(output)
            nodes, winner = answer["nodes"], (answer["winner"] or "?")[0]
            is_right = winner == (problem.winner or peer_winner or winner) != "?"
            if problem.winning_moves is not None:
                found = set(answer["winning_moves"])
                is_right &= found <= problem.winning_moves
                is_right &= found == problem.winning_moves or not wants_all
        hein_total += seconds
        peer_total += peer_seconds
        wrong += not is_right
        board, note = f"{problem.width}x{problem.height}", "" if is_right else "  WRONG"
        row = f"{number:6}  {board:5} {nodes:10} {seconds:8.3f} {peer_seconds:8.3f}{note}"
        print(row, flush=True)
    print(f"total {hein_total:27.3f} {peer_total:8.3f}")
    if hein_total and peer_total:
        print(f"hein is {peer_total / hein_total:.1f} times as fast")
    return 1 if wrong else 0


if __name__ == "__main__":
    sys.exit(main())
