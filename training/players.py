"""Self-play in many processes, whose leaves a network here can evaluate in batches."""

import argparse
import selectors
import struct
import subprocess
import time
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import IO

import numpy as np
from numpy.typing import NDArray

from engine import self_play

HEADER = b"HEIN-LVS" + struct.pack("<I", 1)
# A player ends after this many games for each that it has in flight, and hands them over.
GAMES_FOR_EACH_IN_FLIGHT = 3
# One that uses its own network plays this share of as many, since it is slower.
SHARE_WHEN_ALONE = 0.25

Planes = NDArray[np.int16]
# From positions of one shape to a row for each: the value, and then each cell's logit.
Evaluate = Callable[[Planes], NDArray[np.float32]]


@dataclass(eq=False)
class Player:
    process: subprocess.Popen[bytes]
    games: Path


def read_request(pipe: IO[bytes]) -> list[Planes]:
    """The blocks of leaves that a player asks about, or none if it has ended."""
    if pipe.read(len(HEADER)) != HEADER:
        return []
    blocks = []
    for _ in range(int.from_bytes(pipe.read(4), "little")):
        width, height, count = np.frombuffer(pipe.read(12), "<u4").tolist()
        words = np.frombuffer(pipe.read(2 * count * (height + 2) * (width + 2)), "<i2")
        blocks.append(words.reshape(count, height + 2, width + 2))
    return blocks


def answers(requests: list[list[Planes]], evaluate: Evaluate) -> list[bytes]:
    """Evaluates all the blocks of one shape at once."""
    by_shape = defaultdict(list)
    for block in (block for blocks in requests for block in blocks):
        by_shape[block.shape[1:]].append(block)
    rows = {}
    for shape, blocks in by_shape.items():
        ends = np.cumsum([len(block) for block in blocks])
        rows[shape] = iter(np.split(evaluate(np.concatenate(blocks)).astype("<f4"), ends[:-1]))
    return [b"".join(next(rows[it.shape[1:]]).tobytes() for it in blocks) for blocks in requests]


class Players:
    """`network_file` chooses the openings, and plays too for as long as nothing here evaluates."""

    def __init__(self, arguments: argparse.Namespace, network_file: Path) -> None:
        self.arguments, self.network_file = arguments, network_file
        self.selector = selectors.DefaultSelector()

    def start_one(self, asks_here: bool) -> None:
        in_flight = self.arguments.in_flight
        games = in_flight * GAMES_FOR_EACH_IN_FLIGHT
        flags = {"games": games, "in_flight": in_flight, "memory": 4 + in_flight}
        if not asks_here:
            flags = {"games": int(np.ceil(games * SHARE_WHEN_ALONE)), "memory": 16}
        command, path = self_play(self.arguments, net=self.network_file, threads=1, **flags)
        process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        assert process.stdout
        self.selector.register(process.stdout, selectors.EVENT_READ, Player(process, path))

    def play(self, seconds: float, evaluate: Evaluate | None) -> list[Path]:
        """Serves the players for a while, and returns the files of those that have ended.

        Whoever is ready is answered, so the others search while the GPU works.
        """
        finished, end = [], time.monotonic() + seconds
        while (left := end - time.monotonic()) > 0:
            while len(self.selector.get_map()) < self.arguments.players:
                self.start_one(asks_here=evaluate is not None)
            asking = {}
            for key, _ in self.selector.select(left):
                if request := read_request(key.data.process.stdout):
                    asking[key.data.process.stdin] = request
                else:
                    finished.append(self.collect(key))
            if evaluate:
                for pipe, answer in zip(asking, answers([*asking.values()], evaluate), strict=True):
                    pipe.write(answer)
                    pipe.flush()
        return finished

    def collect(self, key: selectors.SelectorKey) -> Path:
        player: Player = self.selector.unregister(key.fileobj).data
        player.process.communicate()
        if player.process.returncode != 0:
            raise subprocess.CalledProcessError(player.process.returncode, "hein selfplay")
        return player.games

    def stop(self) -> list[Path]:
        """Ends every player, and returns the files with the games that they had finished."""
        keys = list(self.selector.get_map().values())
        for key in keys:
            self.selector.unregister(key.fileobj)
            key.data.process.kill()
            key.data.process.communicate()
        return [key.data.games for key in keys if key.data.games.exists()]
