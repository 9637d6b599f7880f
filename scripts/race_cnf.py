#!/usr/bin/env python3
"""Race `gordian solve FILE.cnf` against CaDiCaL itself, and time the reading of 100 MB.

    scripts/race_cnf.py CADICAL [--seed 101] [--runs 3] [--only NAME...]

CADICAL is a build of the version that gordian links: run `./configure && make` in a copy of the
`cadical` folder of the cadical-sys crate, after giving its scripts Unix line ends.
"""

import argparse
import itertools
import random
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path

from stopwatch import PROGRAM, median_seconds

Clauses = Iterator[list[int]]
SATISFIABLE, UNSATISFIABLE = 10, 20


def random_clauses(rng: random.Random, variables: int, clauses: int) -> Clauses:
    for _ in range(clauses):
        yield [rng.choice((-v, v)) for v in rng.sample(range(1, variables + 1), 3)]


def pigeons(holes: int) -> Clauses:
    seats = [[pigeon * holes + hole + 1 for hole in range(holes)] for pigeon in range(holes + 1)]
    yield from seats
    for first, second in itertools.combinations(seats, 2):
        yield from ([-a, -b] for a, b in zip(first, second))


def colouring(rng: random.Random, nodes: int, edges: int, colours: int) -> Clauses:
    choices = [[node * colours + colour + 1 for colour in range(colours)] for node in range(nodes)]
    yield from choices
    for _ in range(edges):
        yield from ([-a, -b] for a, b in zip(*rng.sample(choices, 2)))


FORMULAS: dict[str, Callable[[random.Random], Clauses]] = {
    "random-250": lambda rng: random_clauses(rng, 250, 1100),
    "pigeons-9": lambda _: pigeons(9),
    "colouring-150": lambda rng: colouring(rng, 150, 680, 4),
    "sparse-30MB": lambda rng: random_clauses(rng, 500_000, 1_250_000),
    # The empty clause comes last, so the whole file is read and there is nothing to search.
    "reading-100MB": lambda rng: itertools.chain(random_clauses(rng, 1_000_000, 4_140_000), [[]]),
}


def write(path: Path, clauses: list[list[int]]) -> None:
    variables = max(abs(literal) for clause in clauses for literal in clause)
    lines = (" ".join(map(str, [*clause, 0])) for clause in clauses)
    path.write_text("\n".join([f"p cnf {variables} {len(clauses)}", *lines, ""]))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("cadical")
    parser.add_argument("--seed", type=int, default=101)
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--only", nargs="+", choices=FORMULAS, default=list(FORMULAS))
    parser.add_argument("--keep", type=Path, help="a folder for the formulas, which are then made only once")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        for name in args.only:
            path = Path(args.keep or scratch, f"{name}-{args.seed}.cnf")
            if not path.exists():
                write(path, list(FORMULAS[name](random.Random(args.seed))))
            commands = [[PROGRAM, "solve", path, "--competition"], [args.cadical, "-q", path]]
            (ours, our_run), (theirs, their_run) = median_seconds(commands, args.runs)
            assert our_run.returncode == their_run.returncode in (SATISFIABLE, UNSATISFIABLE), name
            verdict = "satisfiable" if our_run.returncode == SATISFIABLE else "unsatisfiable"
            print(f"{name:14} {verdict:14} gordian {ours:.2f} s  cadical {theirs:.2f} s  ratio {ours / theirs:.2f}", flush=True)


if __name__ == "__main__":
    main()
