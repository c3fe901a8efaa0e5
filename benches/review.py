#!/usr/bin/env python3
"""Measures how many real mistakes `hein review` finds, and how many that it names are false.

    benches/review.py GAMES --review "hein review --visits 300 --set solver_share=0" \\
        --solve "hein solve --visits 3000" --truth truth.json
    benches/review.py GAMES --review "hein review --visits 100" \\
        --reference "hein review --visits 3000" --truth truth.json

GAMES is a folder of SGF files. With --solve a real mistake turns a won position into a lost one,
and only the moves count that lie after a game's last unsolved position. With --reference it is one
that the reference names.
"""

import argparse
import json
import shlex
import subprocess
from pathlib import Path
from typing import Any

# Whether each move that can be judged, by its number, is a real mistake.
Truth = dict[str, bool]


def answer(command: str, game: Path, *flags: str) -> Any:
    words = [*shlex.split(command), str(game), "--json", *flags]
    return json.loads(subprocess.run(words, capture_output=True, check=True).stdout)


def reviewed(command: str, game: Path) -> Truth:
    return {str(move["number"]): move["mistake"] for move in answer(command, game)["moves"]}


def solved(command: str, game: Path) -> Truth:
    moves = answer(f"{shlex.quote(shlex.split(command)[0])} show", game)["moves"]
    count = len([move for move in moves if move != "resign"])
    truth, later = {}, answer(command, game, "--move", str(count))
    for number in range(count, 0, -1):
        earlier = answer(command, game, "--move", str(number - 1))
        if None in (earlier["winner"], later["winner"]):
            break
        truth[str(number)], later = earlier["winner"] != later["winner"], earlier
    return truth


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("games", type=Path, help="a folder of SGF files")
    parser.add_argument("--review", action="append", default=[], help="a command to measure")
    parser.add_argument("--truth", type=Path, help="keeps the real mistakes between runs")
    source = parser.add_mutually_exclusive_group(required=True)
    source.add_argument("--solve", help="the solver's command, with a limit")
    source.add_argument("--reference", help="a deeper review's command")
    args = parser.parse_args()

    games = sorted(args.games.glob("*.sgf"))
    truths = json.loads(args.truth.read_text()) if args.truth and args.truth.exists() else {}
    for game in (game for game in games if game.name not in truths):
        truths[game.name] = (
            solved(args.solve, game) if args.solve else reviewed(args.reference, game)
        )
        if args.truth:
            args.truth.write_text(json.dumps(truths))
    for command in args.review:
        verdicts = []
        for game in games:
            named = reviewed(command, game)
            verdicts += [(is_real, named[number]) for number, is_real in truths[game.name].items()]
        found, missed = verdicts.count((True, True)), verdicts.count((True, False))
        false = verdicts.count((False, True))
        print(
            f"{command}: in {len(verdicts)} moves it finds {found} of {found + missed} mistakes;"
            f" {false} of the {found + false} that it names are false",
            flush=True,
        )


if __name__ == "__main__":
    main()
