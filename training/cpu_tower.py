"""The network's tower on a CPU with AVX2 or better: builds the crate in tower and calls it."""

import ctypes
import functools
import json
import os
import subprocess
import tempfile
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any, TypeVar

import torch
from torch import Tensor

MANIFEST = Path(__file__).resolve().parent / "tower/Cargo.toml"

T = TypeVar("T")


def is_supported() -> bool:
    return torch.backends.cpu.get_cpu_capability() in ("AVX2", "AVX512")


@functools.cache
def library() -> ctypes.CDLL:
    # Built afresh, since it is for this very CPU and cargo cannot tell when that has changed.
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        command = ["cargo", "build", "--quiet", "--release", "--locked", "--message-format=json"]
        command += [f"--manifest-path={MANIFEST}", f"--target-dir={folder}"]
        native = os.environ | {"RUSTFLAGS": "-Ctarget-cpu=native"}
        messages = map(json.loads, subprocess.check_output(command, env=native).splitlines())
        return ctypes.CDLL(next(it["filenames"][0] for it in messages if "filenames" in it))


def words(*items: int | Tensor) -> "ctypes.Array[ctypes.c_uint64]":
    """A struct of numbers and pointers."""
    numbers = [item.data_ptr() if isinstance(item, Tensor) else item for item in items]
    return (ctypes.c_uint64 * len(numbers))(*numbers)


def in_parts(boards: int, job: Callable[[slice], T]) -> list[T]:
    """Shares the boards out between PyTorch's number of threads, in twos."""
    length = 2 * -(-boards // 2 // torch.get_num_threads())
    parts = [slice(start, start + length) for start in range(0, boards, length)]
    if len(parts) == 1:
        return [job(parts[0])]
    with ThreadPoolExecutor(len(parts)) as pool:
        return list(pool.map(job, parts))


class Tower(torch.autograd.Function):
    @staticmethod
    def forward(
        context: Any, planes: Tensor, floods: int, *weights: Tensor
    ) -> tuple[Tensor, Tensor]:
        boards, height, width = len(planes), planes.shape[1] - 2, planes.shape[2] - 2
        layers, channels = weights[2].shape
        weights = tuple(array.contiguous() for array in weights)
        activations = torch.empty(boards, layers * height * width * channels, dtype=torch.uint8)
        trunk = torch.empty(boards, height * width, channels)
        summaries = torch.empty(boards, 2 * channels)
        shape = (width, height, channels, layers // 2, floods)

        def batch(part: slice) -> object:
            return words(len(planes[part]) // 2, *shape, planes[part], activations[part])

        forward = library().forward
        in_parts(boards, lambda p: forward(batch(p), words(*weights, trunk[p], summaries[p])))
        context.batch = batch
        context.save_for_backward(*weights)
        return trunk, summaries

    @staticmethod
    def backward(context: Any, *pulls: Tensor) -> tuple[Tensor | None, ...]:
        weights = context.saved_tensors

        def gradients(part: slice) -> list[Tensor]:
            totals = [torch.zeros_like(array) for array in weights]
            results = [pull[part].contiguous() for pull in pulls]
            arrays = words(*weights, *results), words(*totals, *results)
            library().backward(context.batch(part), *arrays)
            return totals

        parts = in_parts(len(pulls[0]), gradients)
        stem, tower, biases = (sum(rest, first) for first, *rest in zip(*parts, strict=True))
        return None, None, stem.view(stem.mT.shape).mT, tower.view(tower.mT.shape).mT, biases


def run(planes: Tensor, floods: int, *weights: Tensor) -> tuple[Tensor, Tensor]:
    """What `model.float_tower` gives, but for rounding."""
    count = len(planes)
    even = torch.cat([planes, planes[: count % 2]]).to(torch.int16).contiguous()
    trunk, summaries = Tower.apply(even, floods, *weights)  # type: ignore[no-untyped-call]
    return (trunk[:count], summaries[:count]) if count % 2 else (trunk, summaries)
