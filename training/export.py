"""Writes a network in 8 bits, in the file format that the engine reads (docs/formats.md)."""

import struct
import zlib

import torch
from torch import Tensor

from model import ACTIVATION_RANGE, HexConvolution, Network

HEADER = b"HEIN-NET" + struct.pack("<I", 1)
# What one step of an 8-bit activation is worth.
ACTIVATION_UNIT = ACTIVATION_RANGE / 127


def packed(values: Tensor, dtype: str) -> bytes:
    return values.detach().cpu().numpy().astype(dtype).tobytes()


def encode_convolution(layer: HexConvolution, input_unit: float) -> bytes:
    """Folds the batch norm in, and scales each output's weights to fill a signed byte."""
    norm = layer.norm
    assert norm.running_var is not None and norm.running_mean is not None
    gain = norm.weight / torch.sqrt(norm.running_var + norm.eps)
    weights = layer.weight * gain[:, None]
    biases = norm.bias - norm.running_mean * gain
    # The floor keeps the bias of a silent channel within the file's range.
    weight_unit = (weights.abs().amax(1) / 127).clamp(min=1e-5)
    sum_unit = weight_unit * input_unit
    return (
        packed((weights / weight_unit[:, None]).round(), "i1")
        + packed((biases / sum_unit).round(), "<i4")
        + packed(sum_unit / ACTIVATION_UNIT, "<f4")
    )


def encode(network: Network) -> bytes:
    shape = network.shape
    stem, *tower = network.convolutions()
    policy_unit = network.policy.weight.abs().max() / 8191
    body = b"".join(
        [
            HEADER,
            struct.pack("<3I", shape.channels, shape.blocks, shape.hidden),
            encode_convolution(stem, 1.0),
            *(encode_convolution(layer, ACTIVATION_UNIT) for layer in tower),
            packed((network.policy.weight / policy_unit).round(), "<i2"),
            packed(policy_unit * ACTIVATION_UNIT, "<f4"),
            packed(network.hidden.weight.T, "<f4"),
            packed(network.hidden.bias, "<f4"),
            packed(network.value.weight, "<f4"),
            packed(network.value.bias, "<f4"),
        ]
    )
    return body + struct.pack("<I", zlib.crc32(body))
