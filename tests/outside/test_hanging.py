"""Picture hanging against the yardstick's oracle, the table of known lengths, and outside SAT tools."""

import csv
import json
import re
import subprocess
import sys
from pathlib import Path

import pytest


@pytest.fixture(scope="module")
def known(shared):
    with (shared / "known/hanging.tsv").open() as table:
        return list(csv.DictReader(table, delimiter="\t"))


@pytest.fixture
def solve(gordian, shared, tmp_path):
    """Solves an instance, has the oracle judge every word printed, and returns the run."""

    def run(*options, **fields):
        instance = tmp_path / "instance.json"
        instance.write_text(json.dumps({"puzzle": "hanging", **fields}))
        solved = gordian("solve", instance, "--json", *options, code=0)
        oracle = [sys.executable, shared / "yardstick/oracle.py", instance]
        subprocess.run(oracle, input=solved.stdout, text=True, check=True)
        return solved

    return run


def test_the_known_words_are_valid_and_are_not_with_a_letter_flipped(gordian, known):
    for row in known:
        rule, word = f"rule={row['rule']}", row["witness"]
        gordian("check", "hanging", rule, "--answer", word, code=0)
        gordian("check", "hanging", rule, "--answer", word[0].swapcase() + word[1:], code=1)


def test_the_known_minima_up_to_24_letters_are_proved(solve, known):
    rows = [row for row in known if row["proved minimal"] == "yes" and int(row["best length here"]) <= 24]
    assert len(rows) >= 10
    for row in rows:
        summary = solve("-t", "none", rule=row["rule"]).summary
        assert (summary["status"], summary["objective"]) == ("optimal", int(row["best length here"])), row["rule"]


def test_no_bound_passes_a_known_word_and_every_improvement_is_right(solve, known):
    for row in known:
        assert solve("-a", "-t", "100ms", rule=row["rule"]).summary["bound"] <= len(row["witness"])


@pytest.mark.parametrize("nails", [6, 7, 8])
def test_random_rules_get_right_words(solve, shared, nails):
    for seed in (201, 202):
        made = subprocess.check_output([sys.executable, shared / "yardstick/make.py", "rule", str(nails), str(seed)])
        rule = json.loads(made)["rule"]
        plain = solve(rule=rule, construction="cnf").solutions[0]["word"]
        assert solve("-t", "200ms", rule=rule).summary["objective"] <= len(plain)


def test_listed_words_are_right(solve):
    assert len(solve("-a", rule="2 of 3", length=8).solutions) > 100


def test_the_words_in_the_manual_are_right_and_as_long_as_it_says(gordian):
    page = (Path(__file__).parents[2] / "docs/hanging.md").read_text()
    rows = re.findall(r"^\| `(\d+ of \d+)` \| (\d+) \|.*`([A-Za-z]+)` \|$", page, re.MULTILINE)
    assert len(rows) >= 10
    for rule, length, word in rows:
        checked = gordian("check", "hanging", f"rule={rule}", "--answer", word, "--json", code=0)
        assert checked.summary["objective"] == int(length)


@pytest.mark.parametrize("rule", ["A or B or (C and D)", "3 of 4"])
def test_an_outside_solver_agrees_on_the_shortest_length(gordian, solve, tmp_path, rule):
    shortest, path = solve(rule=rule).summary["objective"], tmp_path / "words.cnf"
    for bound, code in [(shortest - 1, 20), (shortest, 10)]:
        gordian("export", "hanging", f"rule={rule}", "--bound", bound, "-o", path, code=0)
        solved = subprocess.run(["cadical", "-q", path], capture_output=True, text=True, check=False)
        assert solved.returncode == code
    assert len(gordian("decode", path, "--json", stdin=solved.stdout, code=0).solutions[0]["word"]) == shortest


def test_rate_verifies_that_no_word_of_14_letters_falls_with_any_of_4_nails(gordian, tmp_path):
    question, formula, proof = ["hanging", "rule=1 of 4", "length=14"], tmp_path / "none.cnf", tmp_path / "none.drat"
    gordian("export", *question, "-o", formula, code=0)
    gordian("solve", *question, "--proof", proof, code=1)
    assert "s VERIFIED" in subprocess.check_output(["rate", "-d", formula, proof], text=True)
