"""Makes a checkpoint the network that plays, or the solver's.

Writes its float weights, its 8-bit file, and float outputs for the engine's tests to compare with.
"""

import argparse
import json
import subprocess
import tempfile
from pathlib import Path

import numpy as np
import torch

import export
from checkpoint import load_checkpoint, save_checkpoint, write_whole
from engine import BUILT_ENGINE, run_main
from model import Network
from shipped import PLAYER, ROOT, SOLVER, checkpoint_of, network_of
from window import Samples, read_samples

OUTPUTS = ROOT / "src/net/trainer_outputs.jsonl"
# A board for each width of bit set, and rectangles.
SIZES = ["5", "9x6", "10", "11", "12x7", "13", "14x13", "15x14", "20"]
POSITIONS_A_SIZE = 3


def stored_output(network: Network, position: Samples) -> str:
    with torch.no_grad():
        logits, win = network(position.inputs())
    stones = position.planes[0, 1:-1, 1:-1] & 3
    output = {
        "rows": ["".join(".BW"[stone] for stone in row) for row in stones],
        "value": round(torch.tanh(win / 2).item(), 3),
        "logits": [round(logit, 2) for logit in logits[0].tolist()],
    }
    return json.dumps(output, separators=(",", ":")) + "\n"


def stored_outputs(network: Network, hein: Path, network_file: Path) -> str:
    lines = []
    for size in SIZES:
        with tempfile.TemporaryDirectory() as folder:
            flags = ["--out", folder, "--size", size, "--games", "3", "--visits", "16"]
            command: list[str | Path] = [hein, "selfplay", "--net", network_file, *flags]
            subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
            for block in read_samples(hein, next(Path(folder).glob("*.games"))):
                rows = np.linspace(0, len(block) - 1, POSITIONS_A_SIZE, dtype=np.int64)
                lines += [stored_output(network, block.pick(row[None])) for row in rows]
    return "".join(lines)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("checkpoint", type=Path)
    parser.add_argument("--solver", action="store_true", help="replace the solver's network")
    parser.add_argument("--hein", type=Path, default=BUILT_ENGINE)
    arguments = parser.parse_args()
    network, progress = load_checkpoint(arguments.checkpoint)
    encoded = export.encode(network)
    if not arguments.solver:
        with tempfile.TemporaryDirectory() as folder:
            network_file = Path(folder) / "new.net"
            network_file.write_bytes(encoded)
            write_whole(OUTPUTS, stored_outputs(network, arguments.hein, network_file).encode())
    name = SOLVER if arguments.solver else PLAYER
    save_checkpoint(checkpoint_of(name), network, progress)
    write_whole(network_of(name), encoded)
    print(f"shipped {progress}")


if __name__ == "__main__":
    run_main(main)
