"""Needs the engine: HEIN names it, or else the debug build is used."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import torch

import cpu_tower
import export
import loop
from checkpoint import Progress, load_checkpoint, save_checkpoint
from first_floods import aim_flood, wanted_channels
from grow import grown
from model import EMPTY_PLANE, Network, Shape, convolve, float_layers, float_tower, flood
from quantize import MOST_16_BIT_SUM, in_steps, unit_for_16_bit_sums
from rescale import rescale
from shipped import PLAYER, SOLVER, checkpoint_of, network_of
from trainer import Trainer
from window import Samples, Window, read_samples
from yardstick import OPENINGS, Opening, measure, read_openings

ROOT = Path(__file__).resolve().parent.parent
HEIN = Path(os.environ.get("HEIN", ROOT / "target/debug/hein"))


@pytest.fixture(scope="module")
def blocks(tmp_path_factory):
    folder = tmp_path_factory.mktemp("games")
    flags = ["--size", "7,8x7", "--games", "12", "--visits", "16", "--threads", "1"]
    subprocess.run([HEIN, "selfplay", "--out", folder, *flags], check=True)
    return read_samples(HEIN, next(folder.glob("*.games")))


@pytest.mark.parametrize("name", [PLAYER, SOLVER])
def test_a_shipped_file_is_the_export_of_its_weights(name):
    network, _ = load_checkpoint(checkpoint_of(name))
    exported = np.frombuffer(export.encode(network), np.uint8)
    shipped = np.fromfile(network_of(name), np.uint8)
    # Another CPU may round a few numbers the other way.
    assert (exported != shipped).mean() < 0.01


@pytest.mark.parametrize("version", [1, 2])
def test_an_older_checkpoint_plays_as_its_own_release_exported_it(tmp_path, version):
    network, progress = load_checkpoint(ROOT / f"tests/stored/checkpoint-{version}.pt")
    (tmp_path / "new.net").write_bytes(export.encode(network))
    command = [HEIN, "--net", tmp_path / "new.net", "--seed", "1"]
    found = subprocess.check_output(command, input="boardsize 5\nplay b b2\nkata-raw-nn", text=True)
    wanted = (ROOT / "tests/stored/network-1.txt").read_text()
    found, wanted = (list(map(float, re.findall(r"\d\.\d+", text))) for text in (found, wanted))
    assert progress.steps > 0 and found == pytest.approx(wanted, abs=0.03)


def random_network():
    torch.manual_seed(1)
    return Network(Shape(32, 2, floods=0b10))


def distance(found, wanted):
    return ((found - wanted).norm() / wanted.norm()).item()


@pytest.mark.skipif(not cpu_tower.is_supported(), reason="needs AVX2")
@pytest.mark.parametrize("threads", [1, 2])
def test_the_cpu_tower_agrees_with_pytorch_forwards_and_backwards(blocks, threads):
    torch.set_num_threads(threads)
    network, results = random_network(), []
    for quick in (True, False):
        logits, win = network(blocks[1].inputs()[:15], quick=quick)
        loss = logits.logsumexp(1).sum() + win.sum()
        results.append([logits, win, *torch.autograd.grad(loss, list(network.parameters()))])
    distances = [distance(*pair) for pair in zip(*results, strict=True)]
    assert max(distances[:2]) < 0.1 and max(distances) < 0.25


@pytest.mark.parametrize("floods", [0b10000, 0b11101])
def test_a_grown_network_computes_what_the_old_one_did(blocks, floods):
    old = random_network()
    new = grown(old, channels=48, blocks=5, flood_on=blocks[1] if floods & 1 else None)
    assert new.shape == Shape(48, 5, floods=floods)
    for found, wanted in zip(new(blocks[0].inputs()), old(blocks[0].inputs()), strict=True):
        assert distance(found, wanted) < 1e-4
    with pytest.raises(ValueError, match="smaller"):
        grown(old, channels=16, blocks=5)


def test_every_layer_of_a_grown_network_gets_a_gradient(blocks):
    new = grown(random_network(), channels=32, blocks=4, flood_on=blocks[1])
    new(blocks[0].inputs())[1].sum().backward()
    sizes = new.tower.grad.norm(dim=(1, 2))
    assert sizes.min() > 0.01 * sizes.max()


def test_a_new_flood_starts_near_its_wanted_levels_and_costs(blocks):
    network, planes = random_network(), blocks[1].inputs()
    aim_flood(network, 0, blocks[1])
    stem, tower, biases = network.tower_weights()
    trunk = float_tower(planes, 0, stem, tower[:0], biases)[0]
    boards = trunk.mT.unflatten(2, (planes.shape[1] - 2, -1))
    inner = convolve(boards, tower[0], biases[1])
    for channel, wanted in wanted_channels(planes).items():
        assert distance(inner[:, channel].flatten(), wanted) < 0.5


def test_rounded_weights_have_16_bit_sums_and_no_coarser_than_they_must_be():
    weights = random_network().tower.detach()
    rounded = in_steps(weights, unit_for_16_bit_sums(weights)).view(4, 32, 7, 2, 16)
    sums = [
        (sign * rounded[..., [i for i in range(16) if i % 4 // 2 == half]]).relu().sum((2, 4))
        for sign in (1, -1)
        for half in (0, 1)
    ]
    largest = torch.stack(sums).amax((0, 3))
    assert largest.max() <= MOST_16_BIT_SUM and largest.min() > 0.9 * MOST_16_BIT_SUM


def test_rounding_keeps_each_weight_and_the_sum_of_an_inputs_taps_near():
    weights = random_network().tower.detach()
    errors = (in_steps(weights, torch.tensor(0.01)) - weights / 0.01).view(4, 32, 7, 32)
    assert errors.abs().max() < 1 and errors.sum(2).abs().max() < 0.501


def test_a_rescaled_network_computes_what_it_did_with_larger_activations(blocks, monkeypatch):
    monkeypatch.setattr("rescale.KEPT_SHARE", 1.0)
    network, planes = random_network(), blocks[1].inputs()

    def activations():
        layers = float_layers(planes, network.shape.floods, *network.tower_weights())
        return torch.stack([layer.mean() for layer in layers])

    outputs, before = network(planes), activations()
    rescale(network, blocks[1])
    assert (activations() > 1.3 * before).all()
    for found, wanted in zip(network(planes), outputs, strict=True):
        assert distance(found, wanted) < 1e-4


def test_a_half_turn_keeps_each_edge_in_its_plane_and_the_policy_on_empty_cells(blocks):
    assert len(blocks) == 3
    for block in blocks:
        turned = block.half_turned()
        assert np.array_equal(turned.planes[:, [0, -1]], block.planes[:, [0, -1]])
        assert np.array_equal(turned.planes[:, :, [0, -1]], block.planes[:, :, [0, -1]])
        is_empty = turned.inputs()[:, 1:-1, 1:-1].flatten(1).numpy() >> EMPTY_PLANE & 1 == 1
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


def test_a_high_rate_leaves_many_units_of_the_value_head_alive(blocks):
    trainer = Trainer(random_network(), Progress())
    window = Window()
    window.add(blocks, capacity=1000)
    window.random = np.random.default_rng(1)
    for _ in range(150):
        trainer.step(window.batch(16), rate=0.01)
    network = trainer.network
    _, summaries = float_tower(blocks[0].inputs(), network.shape.floods, *network.tower_weights())
    assert (network.hidden(summaries) > 0).any(0).sum() > 24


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


def test_the_trainer_takes_the_players_threads_once_their_games_are_over(
    blocks, tmp_path, monkeypatch
):
    flags = f"loop.py --run {tmp_path} --fresh 16x1 --threads 3 --batch 4"
    monkeypatch.setattr(sys, "argv", flags.split())
    run, threads = loop.Run(loop.parse_arguments()), []
    monkeypatch.setattr(torch, "set_num_threads", threads.append)
    run.window.add(blocks, 100)
    batches = run.batches(4, is_playing=lambda: len(threads) < 2)
    assert [len(batch) for batch in batches] == [4] * 4 and threads == [1, 1, 3, 3]


def test_a_solve_teaches_its_winner_and_that_a_larger_proof_is_less_sure(tmp_path):
    command = [HEIN, "solve", "a2", "--size=6", "--threads=1", "--json", f"--state={tmp_path}"]
    solved = json.loads(subprocess.check_output(command))
    [samples] = read_samples(HEIN, tmp_path / "whole.state")
    empty = samples.planes[:, 1:-1, 1:-1].reshape(len(samples), -1) >> EMPTY_PLANE & 1
    assert not samples.policies[empty == 0].any()
    proven = samples.values[samples.policies.any(1)]
    root = samples.values[empty.sum(1).argmax()]
    assert (root > 0) == (solved["winner"] == solved["to_move"])
    assert abs(root) == abs(proven).min() < abs(proven).max()


def test_the_solvers_loop_trains_a_network_that_the_solver_takes(tmp_path):
    flags = "--minutes 0.001 --sizes 6 --nodes 100 --solves 3 --batch 8"
    command = [sys.executable, ROOT / "training/proofs.py", "--run", tmp_path, "--hein", HEIN]
    subprocess.run([*command, *flags.split()], check=True)
    before, after = (load_checkpoint(it) for it in [checkpoint_of(SOLVER), tmp_path / "latest.pt"])
    assert after[1].steps > before[1].steps
    assert after[1].core_seconds > before[1].core_seconds
    assert not torch.equal(after[0].tower, before[0].tower)
    solve = [HEIN, "solve", "--size=5", "--json", "--net", tmp_path / "latest.net"]
    assert json.loads(subprocess.check_output(solve))["winner"] == "black"


def test_a_runs_mean_lies_halfway_between_its_ends(tmp_path):
    first, last = (load_checkpoint(checkpoint_of(SOLVER)) for _ in range(2))
    with torch.no_grad():
        for weights in last[0].parameters():
            weights.add_(torch.randn_like(weights), alpha=0.01)
    last[1].core_seconds = first[1].core_seconds + 1
    files = [tmp_path / f"{name}.pt" for name in ("latest", "start", "mean")]
    save_checkpoint(files[0], *last)
    save_checkpoint(files[1], *first)
    subprocess.run([sys.executable, ROOT / "training/average.py", *files], check=True)
    mean, progress = load_checkpoint(tmp_path / "mean.pt")
    assert progress == last[1]
    assert torch.allclose(mean.biases, (first[0].biases + last[0].biases) / 2, atol=1e-6)
    assert torch.allclose(mean.tower.norm(dim=-1), torch.tensor(1.0))
    assert (tmp_path / "mean.net").stat().st_size == network_of(SOLVER).stat().st_size


def test_a_flood_of_enough_rounds_is_the_whole_flood():
    torch.manual_seed(1)
    inner = torch.rand(4, 32, 6, 7) * torch.tensor([6.0] * 16 + [0.3] * 16)[:, None, None]
    assert torch.equal(flood(inner, rounds=42), flood(inner, rounds=None))
    assert not torch.equal(flood(inner, rounds=2), flood(inner, rounds=None))


def test_the_yardstick_scores_values_and_moves():
    class Fixed:
        def evaluate(self, size, moves):
            return 0.8, {"a1": 0.3, "b1": 0.7}

    openings = [Opening(2, (), winning) for winning in [("b1",), ("a1",), ("a1", "b1"), ()]]
    expected = {"openings": 4, "value_error": 0.19, "right_winner": 0.75, "wins_kept": 0.6667}
    assert measure(Fixed(), openings) == expected


def test_the_yardstick_has_the_solvers_answers_and_runs_on_a_network(tmp_path):
    openings = read_openings(OPENINGS)
    assert len(set(openings)) == len(openings) >= 1000
    for opening in [opening for opening in openings if opening.size == 7][:3]:
        command = [HEIN, "solve", " ".join(opening.moves), "--size", "7", "--all", "--json"]
        assert json.loads(subprocess.check_output(command))["winning_moves"] == [
            *opening.winning_moves
        ]
    (tmp_path / "few.tsv").write_text("".join(OPENINGS.read_text().splitlines(True)[:41]))
    command = [sys.executable, ROOT / "training/yardstick.py", "--hein", HEIN]
    command += ["--openings", tmp_path / "few.tsv"]
    shipped, tiny = (
        json.loads(subprocess.check_output([*command, *network]))
        for network in ([], [ROOT / "tests/inputs/network/1.net"])
    )
    assert shipped["openings"] == 40 and shipped["wins_kept"] > tiny["wins_kept"]
