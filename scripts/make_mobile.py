#!/usr/bin/env python3
"""Print a mobile that has a solution, with bars wider than the yardstick's or with repeated names.

scripts/make_mobile.py WEIGHTS SEED [--wide BARS] [--items 6] [--repeats NAMES]
"""

import argparse
import json
import random
from typing import Any

Item = dict[str, Any]
Part = tuple[int, Item]

PLACES = [at for at in range(-7, 8) if at]
TRIES = 300


def join(parts: list[Part], rng: random.Random) -> Part | None:
    """A bar on which the parts balance, if a few random tries find one."""
    loads = [load for load, _ in parts]
    for _ in range(TRIES):
        places = rng.sample(PLACES, len(parts) - 1)
        last, rest = divmod(-sum(at * load for at, load in zip(places, loads)), loads[-1])
        if rest == 0 and last in PLACES and last not in places:
            return sum(loads), {"bar": [{"at": at, **item} for at, (_, item) in zip([*places, last], parts)]}
    return None


def assemble(weights: list[Part], wide: list[int], rng: random.Random) -> Item | None:
    """Joins the weights into one mobile, with a bar of each width in `wide` and the rest of two or three."""
    loose, wide, misses = weights[:], wide[:], 0
    while len(loose) > 1 and misses < 30:
        rng.shuffle(loose)
        is_wide = bool(wide) and rng.random() < 2 * sum(wide) / len(loose)
        width = wide[-1] if is_wide else rng.choice([2, 2, 2, 3])
        if width <= len(loose) and (bar := join(loose[:width], rng)):
            loose[:width], misses = [bar], 0
            wide = wide[: len(wide) - is_wide]
        else:
            misses += 1
    return loose[0][1] if len(loose) == 1 and not wide else None


def mobile(size: int, seed: int, wide: int = 0, items: int = 6, repeats: int = 0) -> str:
    """The weights 1..size, of which `repeats` hang twice, with `wide` bars of so many items."""
    rng = random.Random(seed)
    weights: list[Part] = [(w, {"weight": f"w{i + 1}"}) for i, w in enumerate(rng.sample(range(1, size + 1), size))]
    while not (top := assemble(weights + weights[:repeats], [items] * wide, rng)):
        pass
    return json.dumps({"puzzle": "mobile", "weights": f"1..{size}", "distinct": True, **top})


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("size", type=int)
    parser.add_argument("seed", type=int)
    for name, default in [("wide", 0), ("items", 6), ("repeats", 0)]:
        parser.add_argument(f"--{name}", type=int, default=default)
    print(mobile(**vars(parser.parse_args())))
