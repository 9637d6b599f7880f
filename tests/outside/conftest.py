"""Checks against other people's files and programs. `.ci/run` installs what they need.

GORDIAN names the program (default: the release build) and SHARED the folder that holds
`cases` and `yardstick` (default: `../shared`).
"""

import json
import os
import subprocess
from dataclasses import dataclass
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]


@dataclass
class Run:
    code: int
    stdout: str
    stderr: str

    @property
    def lines(self):
        return [json.loads(line) for line in self.stdout.splitlines()]

    @property
    def summary(self):
        return self.lines[-1]

    @property
    def solutions(self):
        return [line["solution"] for line in self.lines if "solution" in line]


@pytest.fixture(scope="session")
def program():
    return Path(os.environ.get("GORDIAN", ROOT / "target/release/gordian")).resolve()


@pytest.fixture(scope="session")
def gordian(program):
    """gordian("count", "queens", "size=8", stdin="", code=0) runs the program in the project's folder."""

    def run(*args, stdin="", code=None):
        command = [program, *map(str, args)]
        done = subprocess.run(command, input=stdin, capture_output=True, text=True, cwd=ROOT, timeout=300, check=False)
        assert code is None or done.returncode == code, done.stdout[-2000:] + done.stderr
        return Run(done.returncode, done.stdout, done.stderr)

    return run


@pytest.fixture(scope="session")
def shared():
    return Path(os.environ.get("SHARED", ROOT.parent / "shared")).resolve()


@pytest.fixture(scope="session")
def answers(shared):
    """answers("queens") gives the rows of that folder's ANSWERS.tsv, each with its file's `path`."""

    def rows(folder):
        header, *lines = (shared / "cases" / folder / "ANSWERS.tsv").read_text().splitlines()
        table = [line.split("\t") for line in lines]
        assert table
        return [dict(zip(header.split("\t"), row), path=shared / "cases" / folder / row[0]) for row in table]

    return rows
