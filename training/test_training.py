"""Needs the engine: HEIN names it, or else the debug build is used."""

import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import torch

import export
from model import Network, Shape
from trainer import Progress, Trainer, load_checkpoint
from window import Samples, Window, read_samples

ROOT = Path(__file__).resolve().parent.parent
HEIN = Path(os.environ.get("HEIN", ROOT / "target/debug/hein"))


@pytest.fixture(scope="module")
def blocks(tmp_path_factory):
    folder = tmp_path_factory.mktemp("games")
    flags = ["--size", "7,8x7", "--games", "12", "--visits", "16", "--threads", "1"]
    subprocess.run([HEIN, "selfplay", "--out", folder, *flags], check=True)
    return read_samples(HEIN, next(folder.glob("*.games")))


def test_the_shipped_file_is_the_export_of_the_shipped_weights():
    network, _ = load_checkpoint(ROOT / "training/shipped.pt")
    exported = np.frombuffer(export.encode(network.eval()), np.uint8)
    shipped = np.fromfile(ROOT / "src/net/shipped.net", np.uint8)
    # Another CPU may round a few numbers the other way.
    assert (exported != shipped).mean() < 0.01


def test_a_half_turn_keeps_each_edge_in_its_plane_and_the_policy_on_empty_cells(blocks):
    assert len(blocks) == 3
    for block in blocks:
        turned = block.half_turned()
        assert np.array_equal(turned.planes[:, [0, -1]], block.planes[:, [0, -1]])
        assert np.array_equal(turned.planes[:, :, [0, -1]], block.planes[:, :, [0, -1]])
        is_empty = turned.inputs()[:, 1:-1, 1:-1, 2].flatten(1).numpy() == 1
        assert turned.policies[is_empty].any() and not turned.policies[~is_empty].any()


def test_the_window_drops_its_oldest_positions():
    def block(value):
        planes, policies = np.zeros((10, 3, 3), np.uint16), np.zeros((10, 1), np.uint16)
        return Samples(planes, policies, np.full(10, value, np.float32))

    window = Window()
    window.add([block(1), block(2), block(3)], capacity=15)
    assert set(window.batch(200).values) == {2, 3}


def test_training_lowers_both_losses(blocks):
    torch.manual_seed(1)
    trainer = Trainer(Network(Shape(16, 1)), Progress())
    losses = [trainer.step(blocks[0], rate=0.01) for _ in range(120)]
    assert losses[-1][0] < losses[0][0] / 2 and losses[-1][1] < losses[0][1] / 2


def test_the_loop_goes_on_from_its_checkpoint_and_the_engine_takes_its_network(tmp_path):
    flags = "--fresh 16x1 --minutes 0.001 --sizes 5 --games 10 --visits 8 --window 20 100 --batch 8"
    command = [sys.executable, ROOT / "training/loop.py", "--run", tmp_path, "--hein", HEIN]
    steps = [0]
    for _ in range(2):
        subprocess.run([*command, *flags.split()], check=True)
        steps.append(load_checkpoint(tmp_path / "latest.pt")[1].steps)
    assert steps[0] < steps[1] < steps[2]
    assert load_checkpoint(tmp_path / "latest.pt")[1].generations >= 2
    engine = [HEIN, "--net", tmp_path / "latest.net", "--visits", "10"]
    assert subprocess.check_output(engine, input=b"boardsize 1\ngenmove b\n") == b"= \n\n= a1\n\n"
