"""Checkpoints: a network's float weights, and what has gone into them."""

import io
import os
import pickle
from dataclasses import asdict, dataclass
from pathlib import Path

import torch
from torch import Tensor

from model import Network, Shape

VERSION = 3
# What PyTorch's batch norm adds to a variance.
NORM_EPSILON = 1e-5


@dataclass
class Progress:
    generations: int = 0
    positions: int = 0
    steps: int = 0
    core_seconds: float = 0.0


def write_whole(path: Path, data: bytes) -> None:
    part = path.with_name(f".{path.name}.part")
    try:
        with part.open("wb") as file:
            file.write(data)
            os.fsync(file.fileno())
        part.replace(path)
    finally:
        part.unlink(missing_ok=True)


def load_checkpoint(path: Path) -> tuple[Network, Progress]:
    try:
        stored = torch.load(path, map_location="cpu", weights_only=True)
    except (RuntimeError, EOFError, pickle.UnpicklingError) as error:
        raise ValueError(f"{path} is damaged, or is not a checkpoint") from error
    if stored["version"] not in range(1, VERSION + 1):
        raise ValueError(f"{path} has version {stored['version']}; this reads up to {VERSION}")
    network, weights = Network(Shape(**stored["shape"])), stored["weights"]
    if stored["version"] == 1:
        weights = without_batch_norm(weights, network.shape)
    network.load_state_dict(weights)
    return network, Progress(**stored["progress"])


def without_batch_norm(old: dict[str, Tensor], shape: Shape) -> dict[str, Tensor]:
    """Version 1 had a batch norm after each layer. It folds into the gains and biases."""
    names = [f"tower.{block}.{at}" for block in range(shape.blocks) for at in ("first", "second")]
    rows, gains, biases = [], [], []
    for name in ["stem", *names]:
        gain = old[f"{name}.norm.weight"] / (old[f"{name}.norm.running_var"] + NORM_EPSILON).sqrt()
        lengths = old[f"{name}.weight"].norm(dim=1)
        rows.append(old[f"{name}.weight"] / lengths[:, None])
        gains.append(gain * lengths)
        biases.append(old[f"{name}.norm.bias"] - old[f"{name}.norm.running_mean"] * gain)
    heads = {name: old[name] for name in old if name.startswith(("policy", "hidden", "value"))}
    return heads | {
        "stem": rows[0],
        "tower": torch.stack(rows[1:]),
        "gains": torch.stack(gains),
        "biases": torch.stack(biases),
    }


def save_checkpoint(path: Path, network: Network, progress: Progress) -> None:
    stored = {
        "version": VERSION,
        "shape": asdict(network.shape),
        "weights": {name: tensor.cpu() for name, tensor in network.state_dict().items()},
        "progress": asdict(progress),
    }
    buffer = io.BytesIO()
    torch.save(stored, buffer)
    write_whole(path, buffer.getvalue())
