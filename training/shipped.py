"""Where the shipped networks are kept."""

from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
# The network that plays, and the solver's.
PLAYER, SOLVER = "shipped", "solver"


def checkpoint_of(name: str) -> Path:
    return ROOT / f"training/{name}.pt"


def network_of(name: str) -> Path:
    return ROOT / f"src/net/{name}.net"
