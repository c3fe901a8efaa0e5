"""The shipped networks, each for a band of board sizes or for the solver."""

from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
# The longest side that each plays on, as in src/net/shipped.rs.
BANDS = {"shipped-9": 9, "shipped-11": 11, "shipped-13": 14, "shipped": 32}
# The solver has one network for every board.
SOLVER = "solver"


def sides_of(size: str) -> tuple[int, int]:
    """The width and the height, for a size such as 11 or 13x10."""
    sides = size.split("x")
    return int(sides[0]), int(sides[-1])


def band_of(size: str) -> str:
    side = max(sides_of(size))
    for band, longest_side in BANDS.items():
        if side <= longest_side:
            return band
    raise ValueError(f"hein has no board of size {size}")


def checkpoint_of(band: str) -> Path:
    return ROOT / f"training/{band}.pt"


def network_of(band: str) -> Path:
    return ROOT / f"src/net/{band}.net"
