"""The GPU's kernels against PyTorch. With no GPU they run in their emulator."""

import copy
import random

import pytest
import torch

import gpu_tower
from checkpoint import Progress
from kernels import DEVICE
from learner import Learner
from model import Network, Shape
from rings import Ring


def random_planes(count, width, height):
    return torch.randint(-(2**15), 2**15, (count, height + 2, width + 2), dtype=torch.int16)


def flooding_network(channels):
    torch.manual_seed(channels)
    network = Network(Shape(channels, 2, floods=3))
    with torch.no_grad():
        network.biases.normal_(0, 0.3)
        # Low costs let levels travel.
        network.gains[1::2, 16:32] *= 0.2
        network.gains[2::2] *= 2
    return network


def error(found, wanted):
    return float((found.detach().cpu() - wanted.detach()).norm() / wanted.detach().norm())


# In the last, a block sums the gradients of more than one position.
@pytest.mark.parametrize(
    "channels, sides, count",
    [(32, (19, 19), 1), (48, (9, 6), 2), (64, (5, 11), 3), (32, (3, 3), 140)],
)
def test_outputs_and_gradients_are_pytorchs(channels, sides, count):
    network, planes = flooding_network(channels), random_planes(count, *sides)
    twin = copy.deepcopy(network).to(DEVICE)
    wanted, found = network(planes), gpu_tower.run(twin, planes.to(DEVICE))
    assert max(map(error, found, wanted)) < 0.01

    pulls = [torch.randn_like(wanted[0]) / sides[0], 4 * torch.randn_like(wanted[1])]
    torch.autograd.backward(wanted, [pull / count for pull in pulls])
    torch.autograd.backward(found, [pull.to(DEVICE) / count for pull in pulls])
    for (name, weights), twins in zip(network.named_parameters(), twin.parameters(), strict=True):
        assert error(twins.grad, weights.grad) < 0.1, name


def test_answers_are_written_to_the_cpus_memory():
    network, planes = flooding_network(32), random_planes(3, 7, 8)
    logits, win = network(planes)
    answers = torch.full((3, 1 + 7 * 8), torch.nan)
    if DEVICE.type == "cuda":
        planes, answers = planes.pin_memory(), answers.pin_memory()
    evaluate = gpu_tower.Evaluator(network.to(DEVICE))
    evaluate(planes, answers)
    if DEVICE.type == "cuda":
        torch.cuda.synchronize()
    assert error(answers[:, 1:], logits) < 0.003
    assert (answers[:, 0] - torch.tanh(win / 2)).abs().max() < 0.003


@pytest.mark.skipif(DEVICE.type != "cuda", reason="only a GPU records steps")
def test_replayed_steps_learn_what_plain_ones_do():
    network = flooding_network(32)
    rings = [Ring(500, side, side) for side in (5, 8)]
    for ring, side in zip(rings, (5, 8), strict=True):
        planes = random_planes(500, side, side)
        first_plane = planes[:, 1:-1, 1:-1].flatten(1) & 1
        ring.add(planes, torch.cat([first_plane[:, :1] - 0.5, 3 * first_plane], 1))
    torch.cuda.synchronize()

    def learnt(replays):
        learner = Learner(copy.deepcopy(network), Progress(steps=10**5), 256, True)
        if not replays:
            learner.is_steady = lambda: False
        random.seed(1)
        torch.manual_seed(1)
        for step in range(200):
            # Nearly all of the learning comes after the steps are recorded.
            learner.study(rings, 0.001 if step > 100 else 0.00001)
        learner.lane.wait()
        assert len(learner.lane.graphs) == (2 if replays else 0)
        return learner.network.tower.detach().cpu() - network.tower.detach()

    assert error(learnt(replays=True), learnt(replays=False)) < 0.5
