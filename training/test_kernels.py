"""The GPU's kernels against PyTorch and the engine. With no GPU they run in their emulator."""

import copy
import functools
import subprocess
import sys

import numpy as np
import pytest
import torch

import gpu_tower
from bands import ROOT, checkpoint_of
from boards import half_turn_some, load_boards, new_boards, planes_of, save_boards
from checkpoint import Progress, load_checkpoint, save_checkpoint
from gpu_games import Games
from kernels import DEVICE
from model import Network, Shape, float_tower
from test_training import HEIN
from window import read_samples


def boards_of(planes):
    size = planes.shape[1] - 2
    stones = torch.stack([planes[:, 1:-1, 1:-1] >> player & 1 for player in (0, 1)], 1)
    boards = new_boards(len(planes))
    boards[:, :, :size] = (stones.int() << torch.arange(size)).sum(3)
    return boards


@pytest.fixture(scope="module")
def samples(tmp_path_factory):
    folder = tmp_path_factory.mktemp("games")
    flags = ["--size", "5,8,13,19", "--games", "14", "--visits", "2", "--threads", "1", "--seed", "1"]
    subprocess.run([HEIN, "selfplay", "--out", folder, *flags], check=True)
    blocks = read_samples(HEIN, next(folder.glob("*.games")))
    return {block.planes.shape[1] - 2: block for block in blocks}


@pytest.mark.parametrize("size", [5, 8, 13, 19])
def test_planes_are_the_engines(samples, size):
    planes = samples[size].inputs()
    assert torch.equal(planes_of(boards_of(planes), size).cpu(), planes)


def test_half_a_batch_is_turned_as_the_cpu_turns_it(samples):
    block = samples[8]
    planes, policies = block.inputs(), torch.from_numpy(block.policies.astype(np.int32))
    half_turn_some(planes, policies)
    for wanted, part in (block.half_turned(), np.s_[: len(block) // 2]), (block, np.s_[-1:]):
        assert torch.equal(planes[part], wanted.inputs()[part])
        assert (policies[part].numpy() == wanted.policies[part]).all()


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


@pytest.mark.parametrize("channels, size, count", [(32, 19, 1), (48, 8, 2), (64, 5, 3), (32, 5, 140)])
def test_outputs_and_gradients_are_pytorchs(samples, channels, size, count):
    network = flooding_network(channels)
    twin = copy.deepcopy(network).to(DEVICE)
    planes = samples[size].inputs()[torch.randint(len(samples[size]), (count,))]
    wanted, found = network(planes), gpu_tower.run(twin, planes.to(DEVICE), rounds=False)
    assert max(map(error, found, wanted)) < 0.01
    assert error(gpu_tower.Evaluator(twin).run(planes[:2].to(DEVICE))[2], wanted[1][:2]) < 0.01

    pulls = [torch.randn_like(wanted[0]) / count / size, 4 * torch.randn_like(wanted[1]) / count]
    torch.autograd.backward(wanted, pulls)
    torch.autograd.backward(found, [pull.to(DEVICE) for pull in pulls])
    for (name, weights), twins in zip(network.named_parameters(), twin.parameters(), strict=True):
        assert error(twins.grad, weights.grad) < 0.08, name


def test_rounded_activations_are_whole_steps_of_the_engines(samples):
    network, planes = flooding_network(32), samples[5].inputs()[:2]
    wanted = float_tower(planes, 3, *network.tower_weights())[1]
    found = gpu_tower.Evaluator(network.to(DEVICE), rounds=True).run(planes.to(DEVICE))[1]
    assert error(found, wanted) < 0.05
    steps = found[:, 32:] * 127 / 6
    assert (steps - steps.round()).abs().max() < 0.05


@functools.cache
def mover_wins(mine, theirs, size):
    """By brute force. Each has a set of (x, y), and the mover joins top to bottom."""
    reach, more = set(), {cell for cell in theirs if cell[0] == 0}
    while more:
        reach |= more
        steps = (1, 0), (-1, 0), (0, 1), (0, -1), (1, -1), (-1, 1)
        more = {(x + right, y + down) for x, y in more for right, down in steps} & theirs - reach
    if any(x == size - 1 for x, _ in reach):
        return False
    empty = {(x, y) for x in range(size) for y in range(size)} - mine - theirs
    return any(move_wins(mine, theirs, cell, size) for cell in empty)


def move_wins(mine, theirs, cell, size):
    mirrored = [frozenset((y, x) for x, y in stones) for stones in (theirs, mine | {cell})]
    return not mover_wins(*mirrored, size)


class Blind:
    """Stands for a network that knows nothing, so that all that is found is the search's."""

    def run(self, planes):
        logits = torch.zeros(len(planes), (planes.shape[1] - 2) ** 2, device=DEVICE)
        return logits, None, logits[:, 0].clone()


def test_self_play_finds_the_winners_and_winning_moves_of_a_tiny_board():
    torch.manual_seed(1)
    games = Games(3, 32, visits=128)
    games.play(Blind(), 1500)
    games.move_window()
    values_right, policy_kept, policy_by_chance = [], [], []
    for place in games.window.tolist():
        rows, policy = games.boards[place].tolist(), games.policies[place].cpu() / 32767
        cells = [(x, y) for y in range(3) for x in range(3)]
        mine, theirs = (frozenset((x, y) for x, y in cells if it[y] >> x & 1) for it in rows)
        assert len(theirs) - len(mine) in (0, 1) and not mine & theirs
        empty = [cell for cell in cells if cell not in mine | theirs]
        assert sum(policy[cells.index(cell)] for cell in empty) == pytest.approx(1, abs=1e-3)
        winning = [cell for cell in empty if move_wins(mine, theirs, cell, 3)]
        values_right.append((games.values[place].item() > 0) == bool(winning))
        if 0 < len(winning) < len(empty):
            policy_kept.append(sum(policy[cells.index(cell)] for cell in winning))
            policy_by_chance.append(len(winning) / len(empty))
    assert len(values_right) > 500 and np.mean(values_right) > 0.78
    assert np.mean(policy_kept) > 0.6 > 0.4 > np.mean(policy_by_chance)
