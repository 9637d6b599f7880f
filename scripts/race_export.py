#!/usr/bin/env python3
"""Race `gordian export` against PySAT, on N queens with the sequential at-most-one encoding.

    scripts/race_export.py [--size 300] [--runs 5]

Both write the same formula but for the numbering of variables, and the script checks that the sizes agree.
Our time is that of the whole process. PySAT's leaves out starting Python and importing it.
"""

import argparse
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from pysat.card import CardEnc, EncType
from pysat.formula import CNF
from stopwatch import PROGRAM


def with_gordian(size: int, path: Path) -> None:
    subprocess.run([PROGRAM, "export", "queens", f"size={size}", "--encoding", "amo=sequential", "-o", path], check=True)


def with_pysat(size: int, path: Path) -> None:
    rows = [[row * size + col + 1 for col in range(size)] for row in range(size)]
    full_lines = rows + [list(column) for column in zip(*rows)]
    diagonals = [
        [board[row][row + shift] for row in range(max(0, -shift), min(size, size - shift))]
        for board in (rows, rows[::-1])
        for shift in range(2 - size, size - 1)
    ]
    # Extending the list of clauses is much faster than CNF.extend, which looks at every literal.
    formula, top = CNF(), size * size
    formula.clauses.extend(full_lines)
    for line in full_lines + diagonals:
        counter = CardEnc.atmost(line, bound=1, top_id=top, encoding=EncType.seqcounter)
        formula.clauses.extend(counter.clauses)
        top = max(top, counter.nv)
    formula.nv = top
    formula.to_file(path)


def measure(write: Callable[[int, Path], None], size: int, runs: int) -> tuple[float, int]:
    """The median time, and the clauses written."""
    times = []
    with tempfile.TemporaryDirectory() as folder:
        for run in range(runs):
            path = Path(folder, f"{run}.cnf")
            start = time.perf_counter()
            write(size, path)
            times.append(time.perf_counter() - start)
        with path.open() as lines:
            header = next(line for line in lines if line.startswith("p cnf"))
    median = statistics.median(times)
    print(f"{write.__name__:13} {median:.3f} s (from {min(times):.3f} to {max(times):.3f})  {header.strip()}")
    return median, int(header.split()[3])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--size", type=int, default=300)
    parser.add_argument("--runs", type=int, default=5)
    args = parser.parse_args()
    ours, our_clauses = measure(with_gordian, args.size, args.runs)
    theirs, their_clauses = measure(with_pysat, args.size, args.runs)
    # For a diagonal of two cells PySAT writes one clause, where a counter has two. There are four such.
    if abs(our_clauses - their_clauses) > 4:
        raise SystemExit("the formulas differ")
    print(f"gordian is {theirs / ours:.0f} times as fast")


if __name__ == "__main__":
    main()
