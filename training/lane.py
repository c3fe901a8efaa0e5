"""A queue of work on the GPU that runs beside the others. On a CPU its work is done at once."""

from collections.abc import Callable, Hashable
from contextlib import AbstractContextManager, nullcontext
from typing import Any

import torch

from kernels import DEVICE

# PyTorch gives these classes no types.
cuda: Any = torch.cuda
LEARNER_URGENCY, PLAYERS_URGENCY = 2, 1


class Lane:
    def __init__(self, urgency: int) -> None:
        self.stream = cuda.Stream(priority=-urgency) if DEVICE.type == "cuda" else None
        # Any other wait would spin, on a core that a player needs.
        self.done = cuda.Event(blocking=True) if self.stream else None
        self.memory = cuda.graph_pool_handle() if self.stream else None
        self.graphs: dict[Hashable, Any] = {}

    def entered(self) -> AbstractContextManager[Any]:
        """Within it, this thread's work goes to the lane."""
        return cuda.stream(self.stream) if self.stream else nullcontext()

    def is_busy(self) -> bool:
        return self.stream is not None and not self.stream.query()

    def wait(self) -> None:
        if self.done:
            self.done.record(self.stream)
            self.done.synchronize()

    def repeat(self, name: Hashable, work: Callable[[], None]) -> None:
        """Does what `work` did on the GPU when first given this name, in one launch.

        A step's hundreds of calls would each queue for Python's lock behind the players' threads.
        """
        if not self.stream:
            return work()
        if name not in self.graphs:
            self.graphs[name] = graph = cuda.CUDAGraph()
            graph.capture_begin(self.memory, capture_error_mode="thread_local")
            try:
                work()
            finally:
                # Or a failure would leave the lane unable to save.
                graph.capture_end()
        self.graphs[name].replay()
