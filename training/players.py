"""Self-play in many processes, each with a thread here that has its leaves evaluated."""

import argparse
import os
import struct
import subprocess
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from itertools import cycle, islice
from typing import Any

import numpy as np
import torch
from torch import Tensor

from engine import self_play
from kernels import DEVICE
from lane import PLAYERS_URGENCY, Lane
from rings import Rings
from window import parse_samples

HEADER = b"HEIN-LVS" + struct.pack("<I", 2)
PIPE_BYTES = 1 << 19
# Hundreds of games' memory is quicker in huge pages, and with longer lists of free blocks.
TUNING = {"GLIBC_TUNABLES": "glibc.malloc.hugetlb=1:glibc.malloc.tcache_count=2000"}

# Starts to write a row for each position of one shape: the value, and then each cell's logit.
Evaluate = Callable[[Tensor, Tensor], None]


def sides_of(size: str) -> tuple[int, int]:
    """The width and the height, for a size such as 11 or 13x10."""
    sides = size.split("x")
    return int(sides[0]), int(sides[-1])


class Players:
    """They fill `samples` with their searches' targets."""

    def __init__(self, arguments: argparse.Namespace, evaluate: Evaluate) -> None:
        self.arguments, self.evaluate = arguments, evaluate
        self.sizes = [*islice(cycle(arguments.sizes.split(",")), arguments.players)]
        # White sees a board mirrored.
        shapes = [*map(sides_of, self.sizes)]
        shapes += [(height, width) for width, height in shapes]
        self.samples = Rings(arguments.window[1], shapes)
        self.rest_seconds = 0.0
        self.processes: list[subprocess.Popen[bytes]] = []
        self.threads = ThreadPoolExecutor(len(self.sizes))

    def __enter__(self) -> "Players":
        self.serving = [self.threads.submit(self.serve, *self.start(size)) for size in self.sizes]
        return self

    def __exit__(self, *_: object) -> None:
        for process in self.processes:
            process.kill()
            process.wait()
        self.threads.shutdown()

    def check(self) -> None:
        """None ends unless something has gone wrong."""
        for process, thread in zip(self.processes, self.serving, strict=True):
            if thread.done():
                thread.result()
                raise subprocess.CalledProcessError(process.wait(), "hein selfplay")

    def start(self, size: str) -> tuple[Any, Any, int, int]:
        """Returns the pipes, and the most words and floats that a block can need."""
        width, height = sides_of(size)
        games = -(-self.arguments.in_flight * 11 * 11 // (width * height))
        flags = {"size": size, "games": 10**9, "in_flight": games, "memory": 4 + games // 4}
        command, _ = self_play(self.arguments, threads=1, **flags)
        pipe = subprocess.PIPE
        process = subprocess.Popen(
            command, stdin=pipe, stdout=pipe, pipesize=PIPE_BYTES, env=os.environ | TUNING
        )
        self.processes.append(process)
        # A player yields at once to the threads that answer it.
        os.sched_setscheduler(process.pid, os.SCHED_IDLE, os.sched_param(0))
        words, floats = (width + 2) * (height + 2), 1 + width * height
        return process.stdout, process.stdin, games * words, games * floats

    def serve(self, *player: Any) -> None:
        lane = Lane(PLAYERS_URGENCY)
        with lane.entered():
            self.answer(lane, *player)

    def answer(
        self, lane: Lane, requests: Any, replies: Any, most_words: int, most_floats: int
    ) -> None:
        on_gpu = DEVICE.type == "cuda"
        words = torch.empty(most_words, dtype=torch.int16, pin_memory=on_gpu)
        floats = torch.empty(most_floats, pin_memory=on_gpu)
        word_array, float_array = words.numpy(), floats.numpy()
        while header := requests.read(len(HEADER) + 8):
            if not header.startswith(HEADER):
                raise ValueError("the engine writes leaves in a version that this does not read")
            blocks, sample_bytes = struct.unpack_from("<2I", header, len(HEADER))
            if sample_bytes:
                self.take_samples(requests.read(sample_bytes))
            if self.rest_seconds:
                time.sleep(self.rest_seconds)
            reply = []
            for _ in range(blocks):
                width, height, leaves = struct.unpack("<3I", requests.read(12))
                given = word_array[: leaves * (height + 2) * (width + 2)]
                found = float_array[: leaves * (1 + width * height)]
                requests.readinto(given)
                planes = torch.from_numpy(given.reshape(leaves, height + 2, width + 2))
                answers = torch.from_numpy(found.reshape(leaves, -1))
                # The name keeps its weights alive until the GPU has done with them.
                evaluate = self.evaluate
                evaluate(planes, answers)
                lane.wait()
                reply.append(found.tobytes() if blocks > 1 else found)
            replies.writelines(reply)
            replies.flush()

    def take_samples(self, data: bytes) -> None:
        for block in parse_samples(data):
            policies = block.policies / np.float32(np.iinfo(block.policies.dtype).max)
            targets = np.concatenate([block.values[:, None], policies], 1)
            self.samples.add(block.inputs(), torch.from_numpy(targets))
