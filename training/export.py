"""Writes a network in 8 bits, in the file format that the engine reads (docs/formats.md)."""

import struct
import zlib

import torch
from torch import Tensor

from model import ACTIVATION_RANGE, Network
from quantize import byte_unit, in_steps, unit_for_16_bit_sums

HEADER = b"HEIN-NET" + struct.pack("<I", 2)
# What one step of an 8-bit activation is worth.
ACTIVATION_UNIT = ACTIVATION_RANGE / 127


def packed(values: Tensor, dtype: str) -> bytes:
    return values.cpu().numpy().astype(dtype).tobytes()


def encode_convolution(weights: Tensor, biases: Tensor, unit: Tensor, input_unit: float) -> bytes:
    sum_unit = unit[:, 0] * input_unit
    return (
        packed(in_steps(weights, unit), "i1")
        + packed((biases / sum_unit).round(), "<i4")
        + packed(sum_unit / ACTIVATION_UNIT, "<f4")
    )


@torch.no_grad()
def encode(network: Network) -> bytes:
    shape = network.shape
    stem, tower, biases = (array.detach() for array in network.tower_weights())
    parts = [
        HEADER,
        struct.pack("<3IQ", shape.channels, shape.blocks, shape.hidden, shape.floods),
        encode_convolution(stem, biases[0], byte_unit(stem), 1.0),
    ]
    for layer in zip(tower, biases[1:], unit_for_16_bit_sums(tower), strict=True):
        parts.append(encode_convolution(*layer, ACTIVATION_UNIT))

    policy_unit = network.policy.weight.abs().max() / 8191
    parts += [
        packed((network.policy.weight / policy_unit).round(), "<i2"),
        packed(policy_unit * ACTIVATION_UNIT, "<f4"),
        packed(network.hidden.weight.detach().T, "<f4"),
        packed(network.hidden.bias.detach(), "<f4"),
        packed(network.value.weight.detach(), "<f4"),
        packed(network.value.bias.detach(), "<f4"),
    ]
    body = b"".join(parts)
    return body + struct.pack("<I", zlib.crc32(body))
