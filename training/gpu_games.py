"""Self-play on one size in the kernels, and the ring of its newest positions."""

from pathlib import Path

import torch
from torch import Tensor

from boards import new_boards, planes_of, save_boards
from gpu_tower import Evaluator
from kernels import DEVICE, launch, library

# A tree's nodes are numbered in a byte.
MOST_VISITS = 128
# Positions for each game in flight. Half of them are leaves, which have no targets.
RING, LEAST_WINDOW, MOST_WINDOW = 1536, 128, 1024
WINDOW_SHARE = 0.2


class Games:
    def __init__(self, size: int, count: int, visits: int) -> None:
        self.size, self.count, self.visits = size, count, visits
        self.states = torch.zeros(count, library().game_words(), dtype=torch.int64, device=DEVICE)
        self.states[:, 0].random_()
        self.leaves = new_boards(count)
        self.boards = new_boards(RING * count)
        self.policies = self.boards.new_zeros(RING * count, size * size, dtype=torch.int16)
        self.values = torch.zeros(RING * count, device=DEVICE)
        self.counter = self.states.new_zeros(1)
        self.made = self.saved = 0
        self.window = self.states.new_zeros(0)

    def play(self, evaluator: Evaluator, steps: int) -> None:
        """Evaluates this many leaves of each game."""
        ring = len(self.values), self.counter, self.boards, self.policies, self.values
        for _ in range(steps):
            logits, _, wins = evaluator.run(planes_of(self.leaves, self.size))
            job = self.count, self.size, self.visits, self.states, logits, wins, self.leaves
            launch("step_games", *job, *ring)

    def places_since(self, first: int) -> Tensor:
        return torch.arange(max(first, 0), self.made, device=DEVICE) % len(self.values)

    def move_window(self) -> float:
        """Takes in what has been played, and returns about how many positions with targets that is."""
        before, self.made = self.made, int(self.counter.item())
        length = min(max(WINDOW_SHARE * self.made / self.count, LEAST_WINDOW), MOST_WINDOW)
        places = self.places_since(self.made - int(length * self.count))
        self.window = places[self.values[places].isfinite()]
        return (self.made - before) * len(self.window) / max(len(places), 1)

    def batch(self, count: int) -> tuple[Tensor, Tensor, Tensor]:
        """Planes, the policies' weights and win rates."""
        places = self.window[torch.randint(len(self.window), (count,), device=DEVICE)]
        win_rates = (self.values[places].clamp(-1, 1) + 1) / 2
        return planes_of(self.boards[places], self.size), self.policies[places], win_rates

    def save(self, folder: Path) -> None:
        if self.saved < self.made:
            save_boards(folder, self.boards[self.places_since(self.saved)], self.size)
        self.saved = self.made
