"""Published mobiles in every text form, and fresh ones judged by the yardstick's oracle."""

import re
import subprocess
import sys

import pytest

SAVED_AS = {
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "bom": lambda text: text.encode("utf-8-sig"),
    "utf-16": lambda text: text.encode("utf-16"),
    "trailing spaces": lambda text: text.replace("\n", "  \n").encode(),
    "blank lines": lambda text: text.replace("\n", "\n\n").encode(),
    "no final newline": lambda text: text.rstrip("\n").encode(),
    "title": lambda text: f"Puzzle 3 - a 2-level mobile (easy)\n{text}".encode(),
    "tabs": lambda text: re.sub(r"(?m)^( {8})+", lambda run: "\t" * (len(run[0]) // 8), text).encode(),
}


def numbers(text):
    return [int(number) for number in re.findall(r"\d+", text)]


def test_every_case_has_its_published_answer(gordian, answers):
    for case in answers("mobiles"):
        run = gordian("unique", "mobile", case["path"], "--json", code=0)
        expected = numbers(case["solution"]) if case["verdict"] == "SAT" else []
        assert list(run.solutions[0]["weights"].values()) == expected, case["file"]
        # A nested answer also names the given weights, so this shows that they were read rightly.
        gordian("check", "mobile", case["path"], "--answer", case["solution"], code=0)


def test_what_solve_prints_passes_check_and_balances_as_a_mobile_of_its_own(gordian, answers):
    for case in answers("mobiles"):
        printed = gordian("solve", "mobile", case["path"], code=0).stdout
        gordian("check", "mobile", case["path"], stdin=printed, code=0)
        assert gordian("solve", "mobile", "-", "--json", stdin=printed, code=0).solutions == [{"weights": {}}]


def test_a_filled_drawing_is_the_published_one(gordian, shared):
    folder = shared / "cases/mobiles"
    printed = gordian("solve", "mobile", folder / "seed-13.txt", code=0).stdout.split("\n\n")[0]
    published = (folder / "plain-13-solved.txt").read_text()
    assert [line.split() for line in printed.splitlines()] == [line.split() for line in published.splitlines()]


@pytest.mark.parametrize("way", SAVED_AS)
def test_a_file_means_the_same_however_it_is_saved(gordian, answers, tmp_path, way):
    for case in answers("mobiles"):
        saved = tmp_path / "saved.mobile"
        saved.write_bytes(SAVED_AS[way](case["path"].read_text()))
        gordian("check", saved, "--answer", case["solution"], code=0)


@pytest.mark.parametrize("size", [20, 40, 50])
def test_fresh_mobiles_pass_the_oracle_and_the_model_counts_the_same(gordian, shared, tmp_path, size):
    path = tmp_path / "mobile.json"
    path.write_bytes(subprocess.check_output([sys.executable, shared / "yardstick/make.py", "mobile", str(size), "1"]))
    listed = gordian("solve", path, "-a", "--json", code=0)
    subprocess.run([sys.executable, shared / "yardstick/oracle.py", path], input=listed.stdout, text=True, check=True)
    assert gordian("count", path, "--backend", "backtrack", "--json").summary["count"] == str(len(listed.solutions))
