"""The classic queries against Gecode and CP-SAT."""

import subprocess
import sys

from conftest import ROOT


def test_the_peers_models_of_the_classics_have_our_answers(program, monkeypatch):
    monkeypatch.setenv("GORDIAN", str(program))
    sizes = "queens=7 langford=7 costas=6 all-interval=7 golomb=6 magic-square=4 sudoku=3 knapsack=15 coloring=12"
    for peer in ["gecode", "cpsat"]:
        command = [sys.executable, ROOT / "scripts/race_queries.py", *sizes.split(), "--solvers", "gordian", peer]
        # The script fails if two answers differ, and marks with `>` a solver that gave none.
        table = subprocess.check_output(command, text=True)
        assert len(table.splitlines()) == 10 and ">" not in table, table
