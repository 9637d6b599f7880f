"""Grids judged by the yardstick's oracle, and verdicts compared with CaDiCaL's on the yardstick's own clauses."""

import json
import random
import subprocess
import sys

import pytest

SOLVABLE = [
    {"size": 13},
    {"size": 14},
    {"rows": 9, "cols": 30},
    {"size": 24, "colors": 3},
    {"rows": 4, "cols": 6, "shape": "rectangle"},
    {"size": 10, "colors": 3, "shape": "rectangle"},
    {"rows": 3, "cols": 4, "given": ["X..O", "....", "X..."]},
]


@pytest.fixture
def save(tmp_path):
    def write(fields):
        path = tmp_path / "grid.json"
        path.write_text(json.dumps({"puzzle": "squares", **fields}))
        return path

    return write


@pytest.fixture
def yardstick(shared):
    def run(script, *args, stdin=""):
        command = [sys.executable, shared / "yardstick" / script, *args]
        done = subprocess.run(command, input=stdin, capture_output=True, text=True, check=False)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    return run


@pytest.mark.parametrize("fields", SOLVABLE)
def test_the_oracle_accepts_a_solution(gordian, save, yardstick, fields):
    path = save(fields)
    yardstick("oracle.py", path, stdin=gordian("solve", path, "--json", code=0).stdout)


@pytest.mark.parametrize("fields", [{"size": 20}, {"rows": 7, "cols": 9, "shape": "rectangle"}])
def test_the_oracle_agrees_with_each_improved_objective(gordian, save, yardstick, fields):
    path = save({**fields, "minimize": True})
    yardstick("oracle.py", path, stdin=gordian("solve", path, "-a", "-t", "1s", "--json").stdout)


def test_the_oracle_accepts_every_listed_grid(gordian, save, yardstick):
    path = save({"size": 4})
    run = gordian("solve", path, "-a", "--json", code=0)
    assert yardstick("oracle.py", path, stdin=run.stdout).startswith("10980 solutions")
    assert len({tuple(solution["grid"]) for solution in run.solutions}) == 10980


def test_verdicts_on_part_filled_grids_are_those_of_cadical(gordian, save, yardstick):
    rng, seen = random.Random(1), set()
    for rows, cols in [(8, 8), (9, 12), (10, 16), (16, 9), (7, 24), (20, 8)] * 2:
        given = ["".join(rng.choices("XO.", [1, 1, 9], k=cols)) for _ in range(rows)]
        path = save({"rows": rows, "cols": cols, "given": given})
        expected = json.loads(yardstick("peers.py", "cadical", "solve", path))["status"]
        assert gordian("solve", path, "--json").summary["status"] == expected, given
        seen.add(expected)
    assert seen == {"solved", "impossible"}
