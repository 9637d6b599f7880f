#!/usr/bin/env python3
"""Time the release build on every family, as whole processes, and print Markdown tables.

    scripts/sweep.py tiny       every command on each family's example, as text and as JSON
    scripts/sweep.py large      long searches, lists and exports, with their peak memory
    scripts/sweep.py growth     each reader and checker at one size and at ten times that
    scripts/sweep.py backends   auto against each named back end
"""

import argparse
import json
import os
import random
import shlex
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
PROGRAM = Path(os.environ.get("GORDIAN", ROOT / "target/release/gordian")).resolve()
NAMED_BACKENDS = ["backtrack", "cadical", "varisat", "ilp"]
LIMIT = "10s"
REFUSED, OUT_OF_TIME = 2, 3


@dataclass
class Run:
    code: int
    seconds: float
    megabytes: float


def run(command: str, stdin: str = os.devnull, stdout: str = os.devnull) -> Run:
    with open(stdin) as source, open(stdout, "w") as sink:
        start = time.perf_counter()
        arguments = [str(PROGRAM), *shlex.split(command)]
        child = subprocess.Popen(arguments, stdin=source, stdout=sink, stderr=subprocess.DEVNULL)
        _, status, usage = os.wait4(child.pid, 0)
        seconds = time.perf_counter() - start
    child.returncode = os.waitstatus_to_exitcode(status)
    if child.returncode not in (0, 1, REFUSED, OUT_OF_TIME):
        raise SystemExit(f"{command}: exit {child.returncode}")
    return Run(child.returncode, seconds, usage.ru_maxrss / 1000)


def table(header: list[str], rows: Iterable[list[str]]) -> None:
    print("| " + " | ".join(header) + " |\n" + "|---" * len(header) + "|")
    for row in rows:
        print("| " + " | ".join(row) + " |", flush=True)


def shown(result: Run) -> str:
    failures = {REFUSED: "refused", OUT_OF_TIME: "out of time"}
    return failures.get(result.code, f"{result.seconds:.3f} s")


def random_cnf(variables: int, clauses: int, seed: int = 1) -> str:
    """Random clauses of three literals, of which the first is positive if there are too many to search."""
    rng = random.Random(seed)
    lines = [f"p cnf {variables} {clauses}"]
    for _ in range(clauses):
        literals = [rng.choice((-1, 1)) * variable for variable in rng.sample(range(1, variables + 1), 3)]
        if variables > 1000:
            literals[0] = abs(literals[0])
        lines.append(" ".join(map(str, [*literals, 0])))
    return "\n".join(lines) + "\n"


def random_words(count: int) -> str:
    rng = random.Random(1)
    return "".join("".join(rng.choices("abcdef", k=rng.randint(6, 12))) + "\n" for _ in range(count))


def saved(name: str, text: str) -> str:
    Path(name).write_text(text)
    return name


def instance(**fields: object) -> str:
    text = json.dumps(fields)
    return saved(f"{abs(hash(text))}.json", text)


def generated(size: int, seed: int) -> str:
    run(f"generate mobile size={size} -r {seed}", stdout=f"mobile-{size}-{seed}.json")
    return f"mobile-{size}-{seed}.json"


def classic(name: str) -> str:
    return shlex.quote(str(ROOT / "instances/query" / f"{name}.query"))


def tiny() -> None:
    cases = {
        "hanging": "hanging 'rule=A or (B and C)'",
        "mobile": shlex.quote(str(ROOT / "instances/mobile/thirteen.json")),
        "queens": "queens size=6",
        "squares": "squares size=3",
        "necklace": "necklace a=nicole b=icolen",
        "necklace-words": "necklace-words " + saved("words.txt", "stop\ntops\nspot\n"),
        "beads": "beads length=6",
        "query": classic("send-more-money"),
        "cnf": saved("tiny.cnf", random_cnf(12, 40)),
    }
    commands = ["solve", "solve -a", "count", "unique", "check", "export"]

    def milliseconds(command: str) -> str:
        return f"{statistics.median(run(command, stdin='answer').seconds for _ in range(7)) * 1000:.1f}"

    def row(family: str, case: str) -> list[str]:
        run(f"solve {case}", stdout="answer")
        return [family] + [" / ".join(milliseconds(f"{c} {case} {form}") for form in ("", "--json")) for c in commands]

    table(["ms, text / JSON", *commands], (row(*case) for case in cases.items()))


def large() -> None:
    jobs = [
        "solve queens size=700001",
        "solve queens size=14 -a",
        "count queens size=19 toroidal=true",
        "unique queens size=3000",
        "solve squares rows=5 cols=5 -a",
        "count squares rows=6 cols=9",
        "solve squares rows=12 cols=17",
        "solve hanging 'rule=A or B or C' length=16 -a",
        "solve hanging 'rule=1 of 20' construction=balanced",
        "solve beads length=26 -a",
        "count beads length=100000 colors=5",
        "solve query 'text=from x[1..10] in 1..10 where distinct(x)' -a",
        f"solve {saved('loose.cnf', random_cnf(28, 40))} -a",
        f"count {saved('sparse.cnf', random_cnf(55, 130))}",
        f"solve {generated(30, 5)} weights=1..60",
        "generate mobile size=40",
        "generate queens size=30",
        "generate squares size=8",
        "export queens size=400",
        "export squares size=120",
        "export queens size=200 --format lp",
        "crosscheck queens size=7",
    ]

    def row(job: str) -> list[str]:
        text, as_json = (run(f"{job} -t {LIMIT} {form}") for form in ("", "--json"))
        return [f"`{job}`", shown(text), shown(as_json), f"{max(text.megabytes, as_json.megabytes):.0f} MB"]

    table(["Job", "Text", "JSON", "Peak memory"], map(row, jobs))


def growth() -> None:
    cases: dict[str, tuple[int, Callable[[int], str]]] = {
        "queens: rows": (100_000, lambda n: f"queens size={n}"),
        "squares: columns of three rows": (100, lambda n: f"squares rows=3 cols={n}"),
        "hanging: letters": (10_000, lambda n: f"hanging 'rule=1 of {round(n**0.5 / 3)}' construction=balanced"),
        "necklace: characters": (10**6, lambda n: instance(puzzle="necklace", a="a" * n + "b", b="b" + "a" * n)),
        "necklace-words: words": (100_000, lambda n: "necklace-words " + saved("words.txt", random_words(n))),
        "beads: length": (100_000, lambda n: f"beads length={n}"),
        "query: unknowns": (
            10_000,
            lambda n: f"query 'text=from x[1..{n}] in 0..3 where all(x[i] != x[i + 1] for i in 1..{n - 1})'",
        ),
        "cnf: clauses": (100_000, lambda n: saved("big.cnf", random_cnf(n // 2, n))),
    }

    def row(name: str, size: int, make: Callable[[int], str]) -> list[str]:
        cells = [name, f"{size:,}"]
        for case in map(make, (size, 10 * size)):
            solved = run(f"solve {case} -t {LIMIT}", stdout="answer")
            cells += [shown(solved), shown(run(f"check {case} -t {LIMIT}", stdin="answer"))]
        return cells

    header = ["What grows", "From", "solve", "check", "solve, 10×", "check, 10×"]
    table(header, (row(name, *case) for name, case in cases.items()))


def backends(limit: float = 1) -> None:
    """A run that is refused or out of time is charged the limit, so the named back ends' totals are lower bounds."""
    groups = {
        "solve hanging": ["hanging 'rule=A or B or C'", "hanging 'rule=3 of 4'", "hanging 'rule=(A and B) or C'"],
        "count hanging": ["hanging 'rule=2 of 3' length=8", "hanging 'rule=A or B' length=10"],
        "solve mobile": [generated(18, 3), generated(30, 4)],
        "count mobile": [generated(12, 3) + " weights=1..30", generated(24, 4)],
        "solve queens": ["queens size=61", "queens size=25 toroidal=true"],
        "count queens": ["queens size=9", "queens size=11 placed=[[1,5]]"],
        "solve squares": ["squares rows=11 cols=13", "squares rows=8 cols=9 colors=3 shape=rectangle"],
        "count squares": ["squares rows=3 cols=5", "squares rows=4 cols=5 shape=rectangle"],
        "count necklace": ["necklace a=abcabcabcabc b=cabcabcabcab flip=true"],
        "count necklace-words": ["necklace-words " + saved("words.txt", random_words(300))],
        "count beads": ["beads length=14", "beads length=8 colors=3 flip=true"],
        "solve query": [classic(name) for name in ("sudoku", "zebra", "golomb", "knapsack", "coloring", "costas")],
        "count query": [classic(name) for name in ("langford", "all-interval", "magic-square")],
        "solve cnf": [saved(f"hard-{seed}.cnf", random_cnf(180, 767, seed)) for seed in (1, 2, 3)],
        "count cnf": [saved(f"few-{seed}.cnf", random_cnf(50, 170, seed)) for seed in (1, 2)],
    }

    def total(task: str, cases: list[str], backend: str) -> float:
        runs = [run(f"{task} {case} --backend {backend} -t {limit}s") for case in cases]
        return sum(limit if result.code >= REFUSED else result.seconds for result in runs)

    def row(name: str, cases: list[str]) -> list[str]:
        return [name] + [f"{total(name.split()[0], cases, backend):.3f}" for backend in ["auto", *NAMED_BACKENDS]]

    table(["Seconds in all", "auto", *NAMED_BACKENDS], (row(*group) for group in groups.items()))


def main() -> None:
    sweeps: list[Callable[[], None]] = [tiny, large, growth, backends]
    by_name = {sweep.__name__: sweep for sweep in sweeps}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("sweep", choices=by_name)
    sweep = by_name[parser.parse_args().sweep]
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        sweep()


if __name__ == "__main__":
    main()
