#!/usr/bin/env python3
"""Time each encoding on CaDiCaL with `gordian bench`, and print the tables of docs/encodings.md.

    scripts/bench_encodings.py [TABLE...] [--seed 101] [--seeds 3] [--limit 1s]

The seed makes the random instances too. Some come from the yardstick, as in race.py.
"""

import argparse
import json
import random
import subprocess
import tempfile
from pathlib import Path

from race import made
from stopwatch import PROGRAM, ROOT

# The arguments of `bench`, by the name of a row. One that starts with `{` is an instance's JSON.
Rows = dict[str, list[str]]


def query(name: str, *settings: str) -> list[str]:
    return [str(ROOT / f"instances/query/{name}.query"), *settings]


def amo_rows(seed: int) -> Rows:
    return {
        "50 queens": ["queens", "size=50"],
        "Blocked queens, 38": [made("blocked", 38, 7, seed)],
        "Count 10 queens": ["queens", "size=10", "--task", "count"],
        "Refute Langford 9": query("langford", "n=9"),
        "Costas 12": query("costas", "n=12"),
    }


def sum_rows(seed: int) -> Rows:
    rng = random.Random(seed)
    weights = [rng.randint(50, 150) for _ in range(17)]
    values = [weight + rng.randint(1, 60) for weight in weights]
    return {
        "Mobile of 40": [made("mobile", 40, seed)],
        "Magic square 5": query("magic-square", "n=5"),
        "Shortest Golomb 7": query("golomb", "n=7"),
        "Best knapsack of 17": query("knapsack", f"weight={weights}", f"value={values}", f"capacity={sum(weights) // 2}"),
        "Fewest rectangles, 5×5": ["squares", "size=5", "shape=rectangle", "minimize=true"],
    }


TABLES = {"amo": (amo_rows, ["default", "amo=all", "int=order,log"]), "sum": (sum_rows, ["default", "sum=all", "int=all"])}


def bench(words: list[str], options: list[str]) -> dict[str, float]:
    """Each encoding's PAR-2 in seconds."""
    with tempfile.TemporaryDirectory() as folder:
        if words[0].startswith("{"):
            path = Path(folder, "instance.json")
            path.write_text(words[0])
            words = [str(path)]
        command = [str(PROGRAM), "bench", *words, *options, "-p", "1", "--json"]
        summary = json.loads(subprocess.check_output(command, text=True).splitlines()[-1])
    return {solver["encoding"]: solver["par2"] for solver in summary["solvers"]}


def print_table(rows: dict[str, dict[str, float]]) -> None:
    columns = list(next(iter(rows.values())))
    rows["**Sum**"] = {column: sum(row[column] for row in rows.values()) for column in columns}
    print("| Job | " + " | ".join(f"`{column}`" for column in columns) + " |\n|---|" + "---:|" * len(columns))
    for name, row in rows.items():
        print(f"| {name} | " + " | ".join(f"{row[column] * 1000:.0f}" for column in columns) + " |")
    print(flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("tables", nargs="*", default=list(TABLES), metavar="TABLE", help=" or ".join(TABLES))
    parser.add_argument("--seed", type=int, default=101)
    parser.add_argument("--seeds", default="3")
    parser.add_argument("--limit", default="1s")
    args = parser.parse_args()
    for table in args.tables:
        rows, encodings = TABLES[table]
        options = ["-r", str(args.seed), "--seeds", args.seeds, "-t", args.limit]
        options += [word for encoding in encodings for word in ("--encoding", encoding)]
        print_table({name: bench(words, options) for name, words in rows(args.seed).items()})


if __name__ == "__main__":
    main()
