#!/usr/bin/env python3
"""Measure the release build on squares.

    scripts/race_squares.py seeds|sweep|minimize|shards [--seeds 101 102 103] [--seconds 2]

seeds: 13x13 and 14x14 under a thousand seeds. sweep: random grids against CaDiCaL, both cut off after
--seconds. minimize: the fewest faults in --seconds. shards: what 64 shards of a count cost.
The environment is that of race.py.
"""

import argparse
import json
import random
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

from race import YARDSTICK
from stopwatch import summary

Json = dict[str, Any]

# The shape, the colours, the range of rows and of columns, and the greatest share of cells that is given.
KINDS = [
    ("square", 2, (6, 12), (6, 16), 0.25),
    ("square", 2, (12, 14), (12, 14), 0.12),
    ("square", 2, (6, 12), (17, 60), 0.1),
    ("square", 3, (15, 36), (15, 36), 0.3),
    ("square", 4, (30, 60), (30, 60), 0.3),
    ("rectangle", 2, (3, 6), (4, 9), 0.3),
    ("rectangle", 3, (4, 10), (8, 16), 0.2),
    ("rectangle", 4, (8, 16), (12, 18), 0.2),
]
MINIMIZED = [(16, 16), (20, 20), (24, 24), (32, 32), (16, 100), (40, 70), (50, 50), (64, 64), (100, 100)]
PEER_STARTUP = 0.5


def cadical(path: Path, limit: float) -> Json:
    command = [sys.executable, str(YARDSTICK / "peers.py"), "cadical", "solve", str(path)]
    try:
        result: Json = json.loads(subprocess.check_output(command, timeout=limit + PEER_STARTUP))
    except subprocess.TimeoutExpired:
        result = {"status": "unknown", "seconds": limit}
    return result


def random_grid(rng: random.Random, shape: str, colors: int, rows: int, cols: int, share: float) -> Json:
    cells = ["."] * (rows * cols)
    for cell in rng.sample(range(rows * cols), round(rng.random() * share * rows * cols)):
        cells[cell] = rng.choice("XOAB"[:colors])
    given = ["".join(cells[start : start + cols]) for start in range(0, rows * cols, cols)]
    return {"puzzle": "squares", "rows": rows, "cols": cols, "colors": colors, "shape": shape, "given": given}


def seeds(args: argparse.Namespace) -> None:
    def milliseconds(size: int, seed: int) -> float:
        result = summary("solve", "squares", f"size={size}", "-r", seed, runs=3)
        assert result["status"] == "solved"
        return float(1000 * result["process"])

    for size in (13, 14):
        times = sorted(milliseconds(size, args.seeds[0] * 1000 + seed) for seed in range(1000))
        print(f"{size}x{size}: median {times[500]:.1f} ms, 99th percentile {times[989]:.1f}, slowest {times[-1]:.1f}")


def sweep(args: argparse.Namespace) -> None:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "grid.json")
        for kind, (shape, colors, heights, widths, share) in enumerate(KINDS):
            ours, theirs = [], []
            for rng in (random.Random(seed * len(KINDS) + kind) for seed in args.seeds):
                for given in (0, share):
                    grid = random_grid(rng, shape, colors, rng.randint(*heights), rng.randint(*widths), given)
                    path.write_text(json.dumps(grid))
                    ours.append(summary("solve", path, "-t", f"{round(1000 * args.seconds)}ms"))
                    theirs.append(cadical(path, args.seconds))
                    assert {ours[-1]["status"], theirs[-1]["status"]} != {"solved", "impossible"}, grid
            totals = [
                f"{name} {sum(result[key] for result in results):.3f} s, "
                f"{sum(result['status'] == 'unknown' for result in results)} cut off"
                for name, key, results in (("gordian", "process", ours), ("CaDiCaL", "seconds", theirs))
            ]
            print(f"{len(ours)} grids, {shape}, {colors} colours, {heights} x {widths}:", "; ".join(totals), flush=True)


def minimize(args: argparse.Namespace) -> None:
    for rows, cols in MINIMIZED:
        words = ["solve", "squares", f"rows={rows}", f"cols={cols}", "minimize=true"]
        limit = f"{round(1000 * args.seconds)}ms"
        faults = [summary(*words, "-t", limit, "-r", seed)["objective"] for seed in args.seeds]
        print(f"{rows}x{cols}:", *faults, flush=True)


def shards(_: argparse.Namespace) -> None:
    def seconds(size: int, *words: object) -> float:
        return float(summary("count", "squares", f"size={size}", "-p", 1, *words, runs=repeats)["process"])

    for size, repeats in ((6, 31), (7, 5), (8, 1)):
        # Start-up is the time of a shard that has nothing to search.
        parts, idle = zip(
            *((seconds(size, "--shard", f"{i}/64"), seconds(1, "--shard", "64/64")) for i in range(1, 65))
        )
        startup = statistics.median(idle)
        whole, work = seconds(size) - startup, [part - startup for part in parts]
        print(
            f"{size}x{size}: start-up {1000 * startup:.2f} ms, whole {1000 * whole:.1f} ms, "
            f"shards {sum(work) / whole:.2f} times that, slowest {max(work) / statistics.mean(work):.2f} times the mean"
        )


def main() -> None:
    jobs = {job.__name__: job for job in (seeds, sweep, minimize, shards)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("job", choices=jobs)
    parser.add_argument("--seeds", nargs="+", type=int, default=[101, 102, 103])
    parser.add_argument("--seconds", type=float, default=2)
    args = parser.parse_args()
    jobs[args.job](args)


if __name__ == "__main__":
    main()
