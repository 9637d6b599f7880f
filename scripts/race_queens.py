#!/usr/bin/env python3
"""Time the queens family's own methods: the figures of docs/performance/queens.md.

    scripts/race_queens.py JOB...

YARDSTICK and GORDIAN are as for race.py, which has the race on blocked boards. `textbook` needs a C compiler.
"""

import argparse
import json
import os
import random
import statistics
import subprocess
import tempfile
from pathlib import Path

from race import YARDSTICK
from stopwatch import PROGRAM, median_seconds, summary, timed

RUNS = 5


def seconds(*command: object, runs: int) -> float:
    """The median time of the whole process, with its output thrown away."""
    [(median, finished)] = median_seconds([command], runs, subprocess.DEVNULL)
    finished.check_returncode()
    return median


def show(*args: object, runs: int = RUNS) -> None:
    label = " ".join(arg.name if isinstance(arg, Path) else str(arg) for arg in args)
    print(f"{label}: {seconds(PROGRAM, *args, runs=runs):.3f} s", flush=True)


def textbook(folder: Path) -> None:
    subprocess.run(["cc", "-O3", "-march=native", YARDSTICK / "queens.c", "-o", folder / "textbook"], check=True)
    print(f"queens.c 17: {seconds(folder / 'textbook', 17, runs=1):.2f} s")


def units(_: Path) -> None:
    for unit in ("scalar", "neon", "sse4.2", "avx2", "avx512"):
        os.environ["GORDIAN_VECTORS"] = unit
        if timed([PROGRAM, "count", "queens", "size=8"])[1].returncode == 0:
            print(unit)
            for threads in (1, 2):
                show("count", "queens", "size=17", "-p", threads, runs=1 if unit == "scalar" else RUNS)
    del os.environ["GORDIAN_VECTORS"]


def variants(_: Path) -> None:
    show("count", "queens", "size=17", "--up-to-symmetry", "-p", 1, runs=3)
    show("count", "queens", "size=17", "blocked=[[1,2]]", "-p", 1, runs=1)
    show("count", "queens", "size=19", "placed=[[3,5],[11,2]]", "-p", 1, runs=3)
    show("count", "queens", "size=19", "toroidal=true", "-p", 1)
    for threads in (1, 2):
        show("solve", "queens", "size=15", "-a", "-p", threads, runs=3)
    show("solve", "queens", "size=15", "-a", "--json", "-p", 1, runs=3)


def shards(_: Path) -> None:
    """Uses the program's own clock, and takes off what a shard of a board with nothing to search costs."""

    def run(size: int, *shard: str) -> float:
        times = (summary("count", "queens", f"size={size}", "-p", 1, *shard)["seconds"] for _ in range(RUNS))
        return float(statistics.median(times))

    start_up = run(1, "--shard", "1/64")
    for size in (16, 17):
        whole = run(size) - start_up
        parts = [run(size, "--shard", f"{index}/64") - start_up for index in range(1, 65)]
        total, slowest = sum(parts) / whole, max(parts) / statistics.mean(parts)
        print(
            f"size={size}: whole {whole:.4f} s, 64 shards {total:.2f} times that, slowest {slowest:.2f} times the mean"
        )


def scattered(size: int, queens: int, seed: int) -> list[tuple[int, int]]:
    """Queens on random cells, none attacking another."""
    rng = random.Random(seed)
    placed: list[tuple[int, int]] = []
    held: set[tuple[int, int]] = set()
    while len(placed) < queens:
        row, col = rng.randint(1, size), rng.randint(1, size)
        if held.isdisjoint(lines := list(enumerate((row, col, row + col, row - col)))):
            held.update(lines)
            placed.append((row, col))
    return placed


def large(folder: Path) -> None:
    show("solve", "queens", "size=1000000")
    show("solve", "queens", "size=1000000", "-r", 101)
    for size, queens in ((10**4, 10**3), (10**6, 10**5)):
        path = folder / f"{queens}-placed-of-{size}.json"
        path.write_text(json.dumps({"puzzle": "queens", "size": size, "placed": scattered(size, queens, 101)}))
        show("solve", path)
    for size in (20, 40, 60):
        show("generate", "queens", f"size={size}", "-r", 101, runs=1)


JOBS = {job.__name__: job for job in (textbook, units, variants, shards, large)}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("jobs", nargs="+", choices=JOBS)
    for name in parser.parse_args().jobs:
        with tempfile.TemporaryDirectory() as scratch:
            JOBS[name](Path(scratch))
