"""The GPU's command and its parts, at a tiny size. They use the CPU if there is no GPU."""

import argparse
import subprocess
import sys
import time

import numpy as np
import pytest
import torch

from checkpoint import Progress, load_checkpoint, save_checkpoint
from kernels import DEVICE
from learner import Learner
from model import EMPTY_PLANE, Network, Shape
from players import Players
from rings import Ring
from shipped import ROOT
from test_training import HEIN
from window import Samples, read_samples


def drawn(ring, count, newest):
    numbers = torch.zeros(count, dtype=torch.long, device=DEVICE)
    return ring.batch(ring.draw(numbers, newest))


def test_a_ring_keeps_the_newest_rows_and_draws_from_those_asked_for():
    ring = Ring(5, 1, 1)
    for first in (0, 4):
        numbers = torch.arange(first, first + 4)
        ring.add(numbers.short().view(4, 1, 1).expand(4, 3, 3), numbers[:, None].expand(4, 2))
    for newest, wanted in (len(ring), {3, 4, 5, 6, 7}), (2, {6, 7}):
        planes, numbers, _ = drawn(ring, 200, newest)
        assert set(numbers[:, 0].tolist()) == wanted
        assert torch.equal(planes[:, 0, 0].float(), numbers[:, 0])


def test_a_ring_turns_half_a_batch_as_the_window_does():
    random = np.random.default_rng(1)
    planes = random.integers(2**16, size=(1, 5, 6), dtype=np.uint16)
    plain = Samples(planes, np.arange(12, dtype=np.uint16)[None], np.array([0.5], np.float32))
    ring = Ring(1, 4, 3)
    ring.add(plain.inputs(), torch.tensor([[0.5, *range(12)]]))
    planes, numbers, win_rates = (part.cpu() for part in drawn(ring, 2, 1))
    for row, wanted in enumerate([plain.half_turned(), plain]):
        assert torch.equal(planes[row], wanted.inputs()[0])
        assert numbers[row].tolist() == wanted.policies[0].tolist()
    assert win_rates.tolist() == [0.75, 0.75]


def empty_cells(planes):
    return (planes[:, 1:-1, 1:-1].flatten(1) >> EMPTY_PLANE & 1).float()


def settings(folder):
    sizes = {"sizes": "5,6x5", "players": 2, "in_flight": 8, "window": [0, 10**5]}
    return argparse.Namespace(hein=HEIN, run=folder, visits=4, set=[], **sizes)


def test_players_hand_over_their_games_samples(tmp_path):
    def evaluate(planes, answers):
        answers[:, 0], answers[:, 1:] = 0.25, empty_cells(planes)

    with Players(settings(tmp_path), evaluate) as players:
        while min(map(len, players.samples.values())) == 0:
            players.check()
            time.sleep(0.1)
    assert sorted(players.samples) == [(5, 5), (5, 6), (6, 5)]

    for block in (it for path in tmp_path.rglob("*.games") for it in read_samples(HEIN, path)):
        ring = players.samples[block.planes.shape[2] - 2, block.planes.shape[1] - 2]
        planes, targets = ring.planes[: len(ring)].cpu(), ring.targets[: len(ring)].float().cpu()
        assert torch.equal(planes, block.inputs()[: len(ring)])
        assert np.allclose(targets[:, 0], block.values[: len(ring)], atol=2e-3)
        assert np.allclose(targets[:, 1:], block.policies[: len(ring)] / 65535, atol=2e-3)


def test_a_player_that_ends_is_an_error(tmp_path):
    def evaluate(_planes, answers):
        answers.fill_(torch.nan)

    with Players(settings(tmp_path), evaluate) as players:
        players.serving[0].exception()
        with pytest.raises(subprocess.CalledProcessError):
            players.check()


def test_the_learner_comes_near_its_targets():
    torch.manual_seed(1)
    learner = Learner(Network(Shape(16, 1)), Progress(), 32, use_kernels=False)
    planes = torch.randint(16, (64, 6, 6), dtype=torch.int16)
    # These searches like the empty cells that have the first plane.
    policies = empty_cells(planes) * (planes[:, 1:-1, 1:-1].flatten(1) & 1)
    ring = Ring(64, 4, 4)
    ring.add(planes, torch.cat([torch.full((64, 1), 0.6), policies], 1))
    losses = []
    for steps in 5, 140, 5:
        for _ in range(steps):
            learner.study([ring], 0.01)
        losses.append(learner.take_mean_losses())
    assert (losses[2] < losses[0] / 4).all()


def test_the_command_goes_on_from_its_checkpoint_with_no_compiler(tmp_path):
    save_checkpoint(tmp_path / "tiny.pt", Network(Shape(16, 1)), Progress())
    flags = "--sizes 5 --visits 2 --players 1 --in-flight 8 --batch 4 --window 10 5000"
    command = [sys.executable, ROOT / "training/gpu.py", "--run", tmp_path, "--hein", HEIN]
    command += ["--start", tmp_path / "tiny.pt", *flags.split()]
    # On a busy machine the player, which gives way, needs longer for its first games.
    for minutes in ("0.2", "0.8", "3"):
        subprocess.run([*command, "--minutes", minutes], check=True, env={"PATH": ""})
        network, progress = load_checkpoint(tmp_path / "latest.pt")
        if progress.steps > 0:
            break
    assert network.shape.channels == 16 and progress.steps > 0 and progress.positions > 0

    subprocess.run([*command, "--minutes", "0"], check=True, env={"PATH": ""})
    kept, later = load_checkpoint(tmp_path / "latest.pt")
    assert torch.equal(kept.tower, network.tower) and later.steps == progress.steps
    engine = [HEIN, "--net", tmp_path / "latest.net", "--visits", "10"]
    assert subprocess.check_output(engine, input=b"boardsize 1\ngenmove b\n") == b"= \n\n= a1\n\n"
