"""Builds the kernels in cuda, for the GPU or else for their emulator, and launches them."""

import ctypes
import functools
import hashlib
import os
import subprocess
import tempfile
from pathlib import Path

import torch
from torch import Tensor

from cpu_tower import words
from shipped import ROOT

# With CUDA's usual eight, one player's stream would wait for another's.
os.environ.setdefault("CUDA_DEVICE_MAX_CONNECTIONS", "32")
# Or each size of board would keep gigabytes that the others cannot use.
os.environ.setdefault("PYTORCH_CUDA_ALLOC_CONF", "expandable_segments:True")

SOURCES = Path(__file__).resolve().parent / "cuda"
DEVICE = torch.device("cuda" if torch.cuda.is_available() else "cpu")
# What the kernels take.
CHANNELS, SIDES = (32, 48, 64), range(3, 20)


def compiler() -> list[str]:
    if DEVICE.type == "cpu":
        return ["c++", "-x", "c++", "-fno-strict-aliasing", "-fPIC"]
    major, minor = torch.cuda.get_device_capability()
    return ["nvcc", f"-arch=sm_{major}{minor}", "--use_fast_math", "-Xcompiler=-fPIC"]


@functools.cache
def library() -> ctypes.CDLL:
    command = [*compiler(), "-std=c++20", "-O2", "-shared"]
    sources = b"".join(path.read_bytes() for path in sorted(SOURCES.iterdir()))
    name = hashlib.sha256(sources + " ".join(command).encode()).hexdigest()[:16]
    built = ROOT / f"target/kernels/{name}.so"
    if not built.exists():
        built.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=built.parent) as folder:
            subprocess.run([*command, SOURCES / "kernels.cu", "-o", f"{folder}/so"], check=True)
            Path(folder, "so").replace(built)
    return ctypes.CDLL(str(built))


def launch(kernel: str, *job: int | Tensor) -> None:
    """On the current stream. The job has the fields of the kernel's struct, with 0 for null."""
    stream = torch.cuda.current_stream().cuda_stream if DEVICE.type == "cuda" else 0
    if error := getattr(library(), kernel)(words(*job), ctypes.c_void_p(stream)):
        raise ValueError(f"the kernel {kernel} did not start: CUDA error {error}")
