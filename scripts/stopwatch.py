"""Timing whole processes against each other."""

import json
import os
import statistics
import subprocess
import time
from collections.abc import Sequence
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[1]
PROGRAM = Path(os.environ.get("GORDIAN", ROOT / "target/release/gordian"))

Finished = subprocess.CompletedProcess[bytes]


def timed(command: Sequence[object], output: int = subprocess.PIPE) -> tuple[float, Finished]:
    start = time.perf_counter()
    finished = subprocess.run([str(word) for word in command], stdout=output, stderr=subprocess.PIPE, check=False)
    return time.perf_counter() - start, finished


def median_seconds(
    commands: Sequence[Sequence[object]], runs: int, output: int = subprocess.PIPE
) -> list[tuple[float, Finished]]:
    """Each command's median time and last run. They take turns, so that a noisy spell slows them all."""
    rounds = [[timed(command, output) for command in commands] for _ in range(runs)]
    return [(statistics.median(seconds for seconds, _ in own), own[-1][1]) for own in zip(*rounds)]


def summary(*words: object, runs: int = 1) -> dict[str, Any]:
    """Gordian's last line of JSON, with the median time of its whole process as `process`."""
    [(seconds, finished)] = median_seconds([[PROGRAM, *words, "--json"]], runs)
    if not finished.stdout:
        raise SystemExit(finished.stderr.decode())
    return {**json.loads(finished.stdout.splitlines()[-1]), "process": seconds}
