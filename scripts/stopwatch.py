"""Timing whole processes against each other."""

import statistics
import subprocess
import time
from collections.abc import Sequence

Finished = subprocess.CompletedProcess[bytes]


def median_seconds(commands: Sequence[Sequence[object]], runs: int) -> list[tuple[float, Finished]]:
    """Each command's median time and last run. They take turns, so that a noisy spell slows them all."""

    def timed(command: Sequence[object]) -> tuple[float, Finished]:
        start = time.perf_counter()
        finished = subprocess.run([str(word) for word in command], capture_output=True, check=False)
        return time.perf_counter() - start, finished

    rounds = [[timed(command) for command in commands] for _ in range(runs)]
    return [(statistics.median(seconds for seconds, _ in own), own[-1][1]) for own in zip(*rounds)]
