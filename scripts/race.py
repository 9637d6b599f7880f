#!/usr/bin/env python3
"""Race the release build against peer solvers on fresh instances, through the yardstick.

    scripts/race.py SUITE... [--seeds 101 102 103]

YARDSTICK names the yardstick's folder (default: ../shared/yardstick). Run this with a Python that
has ortools and python-sat; Gecode needs minizinc.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import make_mobile
from stopwatch import PROGRAM, ROOT

YARDSTICK = Path(os.environ.get("YARDSTICK", ROOT.parent / "shared/yardstick"))

# Instances as JSON, by name.
Instances = dict[str, str]


@dataclass
class Suite:
    task: str
    peers: str
    peer_seconds: float
    instances: Callable[[list[int]], Instances]


def made(*recipe: object) -> str:
    """An instance from the yardstick's make.py."""
    return subprocess.check_output([sys.executable, YARDSTICK / "make.py", *map(str, recipe)], text=True)


def mobiles(*sizes: int) -> Callable[[list[int]], Instances]:
    return lambda seeds: {f"mobile-{size}-{seed}": made("mobile", size, seed) for size in sizes for seed in seeds}


def wide_mobiles(seeds: list[int]) -> Instances:
    return {
        f"wide-{size}-{seed}": make_mobile.mobile(size, seed, bars, items)
        for size, bars, items in [(20, 2, 6), (30, 2, 6), (40, 1, 8), (50, 2, 6)]
        for seed in seeds
    }


def square(size: int) -> Callable[[list[int]], Instances]:
    return lambda _: {f"squares-{size}": json.dumps({"puzzle": "squares", "size": size})}


def blocked_queens(seeds: list[int]) -> Instances:
    return {f"blocked-48-7-{seed}": made("blocked", 48, 7, seed) for seed in seeds}


SUITES = {
    "queens-blocked": Suite("solve", "cadical,cpsat", 10, blocked_queens),
    "squares-13": Suite("solve", "cadical,kissat,cpsat", 10, square(13)),
    "squares-14": Suite("solve", "cadical,kissat,cpsat", 10, square(14)),
    "mobiles-small": Suite("count", "cpsat,gecode", 10, mobiles(40, 50)),
    "mobiles-large": Suite("count", "cpsat,gecode", 10, mobiles(60, 70, 80, 100)),
    "mobiles-wide": Suite("count", "cpsat,gecode", 10, wide_mobiles),
}


def race(suite: Suite, seeds: list[int], peer_seconds: float | None) -> None:
    with tempfile.TemporaryDirectory() as folder:
        paths = []
        for name, instance in suite.instances(seeds).items():
            paths.append(Path(folder, f"{name}.json"))
            paths[-1].write_text(instance)
        limit = str(peer_seconds or suite.peer_seconds)
        command = [sys.executable, YARDSTICK / "race.py", PROGRAM, suite.task, suite.peers, limit, *paths]
        subprocess.run([str(word) for word in command], check=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("suites", nargs="+", choices=SUITES)
    parser.add_argument("--seeds", nargs="+", type=int, default=[101, 102, 103])
    parser.add_argument("--peer-seconds", type=float, help="cut the peers off after this long")
    args = parser.parse_args()
    for name in args.suites:
        print(f"== {name}", flush=True)
        race(SUITES[name], args.seeds, args.peer_seconds)


if __name__ == "__main__":
    main()
