#!/usr/bin/env python3
"""Run the release build on picture-hanging rules, and print a Markdown table of what it reaches.

    scripts/hanging_table.py known [--only '3 of' ...] [--seeds 101 102] [--limit 10s] [--full]
    scripts/hanging_table.py random [--seeds 101 102] [--limit 10s]

`known` runs the rules of ../shared/known/hanging.tsv. A run ends when it has the table's length, unless
--full is given. `random` compares with `construction=cnf` on the yardstick's rules of 6 to 8 nails.
Every word goes through the yardstick's oracle. YARDSTICK and GORDIAN are as for race.py.
"""

import argparse
import csv
import json
import signal
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

from race import YARDSTICK, made
from stopwatch import PROGRAM


@dataclass
class Result:
    word: str
    found_after: float
    bound: int | None


def solve(rule: str, options: list[str], enough: int = 0) -> Result:
    """The best word of one run, which is interrupted once a word has `enough` letters or fewer."""
    command = [str(PROGRAM), "solve", "hanging", f"rule={rule}", "-a", "--json", *options]
    start, result, last = time.monotonic(), Result("", 0, None), ""
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as run:
        for line in run.stdout or []:
            fields = json.loads(line)
            if "solution" in fields:
                result, last = Result(fields["solution"]["word"], time.monotonic() - start, None), line
                if len(result.word) <= enough:
                    run.send_signal(signal.SIGINT)
            else:
                result.bound = fields.get("bound")
    with tempfile.TemporaryDirectory() as folder:
        instance = Path(folder, "instance.json")
        instance.write_text(json.dumps({"puzzle": "hanging", "rule": rule}))
        oracle = [sys.executable, str(YARDSTICK / "oracle.py"), str(instance)]
        subprocess.run(oracle, input=last, text=True, stdout=subprocess.DEVNULL, check=True)
    return result


def known(args: argparse.Namespace) -> None:
    print("| Rule | To reach | Letters (seconds to find), by seed | Bound | Best word |\n|---|---|---|---|---|")
    with (YARDSTICK.parent / "known/hanging.tsv").open() as table:
        for row in csv.DictReader(table, delimiter="\t"):
            rule, target = row["rule"], int(row["best length here"])
            if any(part in rule for part in args.only):
                enough = 0 if args.full else target
                results = [solve(rule, ["-t", args.limit, "-r", seed], enough) for seed in args.seeds]
                runs = ", ".join(f"{len(result.word)} ({result.found_after:.2f})" for result in results)
                bound = max(result.bound or 0 for result in results)
                best = min((result.word for result in results), key=len)
                print(f"| `{rule}` | {target} | {runs} | {bound} | `{best}` |", flush=True)


def random(args: argparse.Namespace) -> None:
    print("| Nails | Letters | With `construction=cnf` | Ratio | Proved shortest |\n|---|---|---|---|---|")
    for nails in (6, 7, 8):
        rules = [json.loads(made("rule", nails, seed))["rule"] for seed in args.seeds]
        results = [solve(rule, ["-t", args.limit]) for rule in rules]
        ours = sum(len(result.word) for result in results)
        plain = sum(len(solve(rule, ["construction=cnf"]).word) for rule in rules)
        proved = sum(result.bound == len(result.word) for result in results)
        print(f"| {nails} | {ours} | {plain} | {ours / plain:.2f} | {proved} of {len(rules)} |", flush=True)


def main() -> None:
    tables = {"known": known, "random": random}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("table", choices=tables)
    parser.add_argument("--only", nargs="+", default=[""], help="the rules that contain one of these texts")
    parser.add_argument("--seeds", nargs="+", default=["101", "102", "103"])
    parser.add_argument("--limit", default="10s")
    parser.add_argument("--full", action="store_true", help="run to the limit or to a proof")
    args = parser.parse_args()
    tables[args.table](args)


if __name__ == "__main__":
    main()
