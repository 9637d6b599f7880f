#!/usr/bin/env python3
"""Race the release build on the classics of instances/query against Gecode and CP-SAT.

    scripts/race_queries.py [PROBLEM[=SIZE]...] [--solvers gordian cpsat] [--seed 101]

The peers' models are in classics/ and classics_cpsat.py. They state the same constraints as the queries, and
Gecode is also told how to search. It runs on one thread and on every core, since either can be the faster. The
peers' times leave out start-up and modelling, and ours is that of the whole process. Run this with a Python that
has ortools; Gecode needs minizinc.
"""

import argparse
import json
import os
import random
import re
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from itertools import combinations
from pathlib import Path

from classics_cpsat import MODELS
from ortools.sat.python import cp_model
from stopwatch import ROOT, summary

GECODE_MODELS = ROOT / "scripts/classics"

Params = dict[str, object]


def sized(size: int, _: random.Random) -> Params:
    return {"n": size}


def random_graph(size: int, rng: random.Random) -> Params:
    """Each edge is there with probability 1/2."""
    return {"n": size, "edges": [list(edge) for edge in combinations(range(1, size + 1), 2) if rng.random() < 0.5]}


def random_items(size: int, rng: random.Random) -> Params:
    """Values that are strongly correlated with the weights, which makes a knapsack hard."""
    weights = [rng.randint(1, 100_000) for _ in range(size)]
    return {"capacity": sum(weights) // 2, "weight": weights, "value": [weight + 10_000 for weight in weights]}


def random_clues(box: int, rng: random.Random) -> Params:
    """A shuffled full grid, of which 40% is kept. With boxes of 6, a few more clues make it far harder."""

    def shuffled_lines() -> list[int]:
        return [band * box + line for band in rng.sample(range(box), box) for line in rng.sample(range(box), box)]

    n = box * box
    rows, columns, digits = shuffled_lines(), shuffled_lines(), rng.sample(range(1, n + 1), n)
    full = [[digits[(box * (r % box) + r // box + c) % n] for c in columns] for r in rows]
    return {"box": box, "clues": [[digit * (rng.random() < 0.4) for digit in row] for row in full]}


@dataclass
class Problem:
    task: str
    size: int
    params: Callable[[int, random.Random], Params] = sized


PROBLEMS = {
    "queens": Problem("count", 13),
    "langford": Problem("count", 12),
    "costas": Problem("count", 11),
    "all-interval": Problem("count", 15),
    "golomb": Problem("solve", 11),
    "magic-square": Problem("solve", 18),
    "sudoku": Problem("solve", 6, random_clues),
    "knapsack": Problem("solve", 500, random_items),
    "coloring": Problem("solve", 58, random_graph),
}


@dataclass
class Result:
    seconds: float
    # The count, the optimum or "solved". It is None if the time ran out.
    answer: str | None


def gordian(name: str, params: Params, limit: float) -> Result:
    settings = [f"{key}={json.dumps(value)}" for key, value in params.items()]
    query = str(ROOT / f"instances/query/{name}.query")
    end = summary(PROBLEMS[name].task, query, *settings, "-t", f"{limit * 1000:.0f}ms")
    finished = end["status"] == ("optimal" if "objective" in end else "solved")
    return Result(end["process"], str(end.get("count", end.get("objective", "solved"))) if finished else None)


def gecode(name: str, params: Params, limit: float, threads: int) -> Result:
    counts = PROBLEMS[name].task == "count"
    command = ["minizinc", "--solver", "gecode", "-s", "-p", str(threads), "-t", f"{limit * 1000:.0f}"]
    command += ["-I", str(GECODE_MODELS)]
    command += ["-a"] if counts else ["--output-objective", "--output-mode", "dzn"]
    with tempfile.TemporaryDirectory() as folder:
        data, silence = Path(folder, "data.json"), Path(folder, "silence.mzn")
        data.write_text(json.dumps(params))
        silence.write_text("output [];")
        files = [str(path) for path in (GECODE_MODELS / f"{name}.mzn", silence, data)]
        output = subprocess.run(command + files, capture_output=True, text=True, check=True).stdout
    stats = dict(re.findall(r"%%%mzn-stat: (\w+)=(\S+)", output))
    optimum = re.findall(r"_objective = (-?\d+)", output)
    if ("==========" if counts or optimum else "----------") not in output:
        return Result(limit, None)
    return Result(float(stats["solveTime"]), stats["solutions"] if counts else optimum[-1] if optimum else "solved")


class Counter(cp_model.CpSolverSolutionCallback):
    count = 0

    def on_solution_callback(self) -> None:
        self.count += 1


def cpsat(name: str, params: Params, limit: float) -> Result:
    model, solver, counter = cp_model.CpModel(), cp_model.CpSolver(), Counter()
    MODELS[name](model, **params)
    counts = PROBLEMS[name].task == "count"
    solver.parameters.max_time_in_seconds = limit
    if counts:
        # CP-SAT lists solutions on one thread only, and does so faster without its linear relaxation.
        solver.parameters.enumerate_all_solutions = True
        solver.parameters.num_workers = 1
        solver.parameters.linearization_level = 0
    if solver.solve(model, counter) != cp_model.OPTIMAL:
        return Result(limit, None)
    optimum = str(round(solver.objective_value)) if model.has_objective() else "solved"
    return Result(solver.wall_time, str(counter.count) if counts else optimum)


SOLVERS: dict[str, Callable[[str, Params, float], Result]] = {
    "gordian": gordian,
    "gecode": partial(gecode, threads=1),
    "gecode-parallel": partial(gecode, threads=os.cpu_count() or 1),
    "cpsat": cpsat,
}


def race(name: str, params: Params, solvers: list[str], limit: float) -> dict[str, Result]:
    """Only the fastest peer matters, so each is cut off once it has lost."""
    results, peer_limit = {}, limit
    for solver in solvers:
        results[solver] = SOLVERS[solver](name, params, limit if solver == "gordian" else peer_limit)
        if solver != "gordian":
            peer_limit = min(peer_limit, max(results[solver].seconds, 0.1))
    if len({result.answer for result in results.values()} - {None}) > 1:
        sys.exit(f"the solvers disagree on {name}: {results}")
    return results


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("problems", nargs="*", default=list(PROBLEMS), help=", ".join(PROBLEMS))
    parser.add_argument("--solvers", nargs="+", choices=SOLVERS, default=list(SOLVERS))
    parser.add_argument("--seed", type=int, default=101, help="for the problems that have random data")
    parser.add_argument("--seconds", type=float, default=30, help="cut each solver off after this long")
    parser.add_argument("--instances", type=Path, help="only write the instances as JSON into this folder")
    args = parser.parse_args()
    ratios = []
    for choice in args.problems:
        name, _, size = choice.partition("=")
        size = int(size or PROBLEMS[name].size)
        params = PROBLEMS[name].params(size, random.Random(args.seed))
        if args.instances:
            text = (ROOT / f"instances/query/{name}.query").read_text()
            (args.instances / f"{name}.json").write_text(json.dumps({"puzzle": "query", "text": text, **params}))
            continue
        results = race(name, params, args.solvers, args.seconds)
        answer = next((result.answer for result in results.values() if result.answer), "?")
        line = f"{PROBLEMS[name].task} {name:12} {size:4}  {answer:>8}"
        for solver, result in results.items():
            line += f"  {solver} {' ' if result.answer else '>'}{result.seconds:6.3f} s"
        peers = [result.seconds for solver, result in results.items() if solver != "gordian"]
        if peers and "gordian" in results:
            ratios.append(min(peers) / results["gordian"].seconds)
            line += f"  {'' if results['gordian'].answer else '<'}{ratios[-1]:.2f}x"
        print(line, flush=True)
    if ratios:
        print(f"geometric mean {statistics.geometric_mean(ratios):.2f}x, least {min(ratios):.2f}x")


if __name__ == "__main__":
    main()
