"""Square boards as the kernels hold them, their planes, and their files.

A tensor of boards goes by position, player and row, with a bit for each stone. The mover is the
first player, and joins top to bottom.
"""

import pickle
import time
from pathlib import Path

import torch
from torch import Tensor

from kernels import DEVICE, SIZES, launch
from window import NEAR_EDGE_PLANES

ROWS = SIZES[-1]
VERSION = 1


def new_boards(count: int) -> Tensor:
    return torch.zeros(count, 2, ROWS, dtype=torch.int32, device=DEVICE)


def planes_of(boards: Tensor, size: int) -> Tensor:
    planes = boards.new_empty(len(boards), size + 2, size + 2, dtype=torch.int16)
    launch("planes", len(boards), size, boards, planes)
    return planes


def half_turn_some(planes: Tensor, policies: Tensor) -> None:
    """Turns the first half of a batch."""
    half = slice(len(planes) // 2)
    turned = planes[half].flip(1, 2)
    planes[half] = turned & 0xF | (turned & NEAR_EDGE_PLANES) << 1 | turned >> 1 & NEAR_EDGE_PLANES
    policies[half] = policies[half].flip(1)


def save_boards(folder: Path, boards: Tensor, size: int) -> None:
    """Adds a file. It is not synced, since a run writes megabytes of these a second."""
    folder.mkdir(parents=True, exist_ok=True)
    part = folder / f".{size}.part"
    torch.save({"version": VERSION, "rows": boards[:, :, :size].cpu().clone()}, part)
    part.replace(folder / f"{size}-{time.time_ns()}.boards")


def load_boards(folder: Path, size: int, most: int) -> Tensor:
    """The newest of one size."""
    boards, count = new_boards(most), 0
    for path in sorted(folder.glob(f"{size}-*.boards"), reverse=True):
        if count == most:
            break
        try:
            stored = torch.load(path, map_location=DEVICE, weights_only=True)
        except (RuntimeError, EOFError, pickle.UnpicklingError) as error:
            raise ValueError(f"{path} is damaged, or is not a file of boards") from error
        if stored["version"] != VERSION:
            raise ValueError(f"{path} has version {stored['version']}; this reads {VERSION}")
        rows = stored["rows"][: most - count]
        boards[count : count + len(rows), :, :size] = rows
        count += len(rows)
    if count == 0:
        raise ValueError(f"{folder} has no boards of size {size}")
    return boards[:count]
