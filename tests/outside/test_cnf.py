"""DIMACS files from SATLIB, packed files, and CaDiCaL's own verdicts."""

import bz2
import gzip
import lzma
import random
import resource
import subprocess

import pytest


def clauses_of(path):
    """The clauses of a SATLIB file, read without the program's help."""
    lines = path.read_text().split("%")[0].splitlines()
    words = " ".join(line for line in lines if not line.startswith(("c", "p"))).split()
    return [set(map(int, clause.split())) for clause in f" {'  '.join(words)} ".split(" 0 ")[:-1]]


@pytest.mark.parametrize("backend", ["auto", "cadical", "varisat"])
def test_satlib_files_have_their_published_solutions(gordian, answers, backend):
    for row in answers("dimacs"):
        code = 0 if row["verdict"] == "SAT" else 1
        assert gordian("solve", row["path"], "--backend", backend, code=code).stderr == ""
        assert gordian("count", row["path"], "--backend", backend, code=0).stdout.strip() == row["count"]
        listed = gordian("solve", row["path"], "-a", "--json", "--backend", backend, code=code).solutions
        solutions = {frozenset(solution["literals"]) for solution in listed}
        assert len(solutions) == len(listed) == int(row["count"])
        assert all(clause & solution for clause in clauses_of(row["path"]) for solution in solutions)


@pytest.mark.parametrize("backend", ["backtrack", "ilp"])
def test_solvers_that_do_not_learn_never_miscount(gordian, answers, backend):
    """Without clause learning, some of the files take far longer than a test may."""
    finished = []
    for row in answers("dimacs"):
        limit = "60s" if row["file"] == "uf20-01.cnf" else "500ms"
        summary = gordian("count", row["path"], "--backend", backend, "--json", "-t", limit).summary
        if "count" in summary:
            assert summary["count"] == row["count"]
            finished.append(row["file"])
        else:
            assert int(summary["at_least"]) <= int(row["count"])
    assert "uf20-01.cnf" in finished


@pytest.mark.parametrize(("ending", "packer"), [("gz", gzip), ("xz", lzma), ("bz2", bz2)])
def test_packed_files_read_as_plain_ones(gordian, answers, tmp_path, ending, packer):
    path = tmp_path / f"formula.cnf.{ending}"
    for row in answers("dimacs"):
        packed = packer.compress(row["path"].read_bytes())
        path.write_bytes(packed)
        assert gordian("count", path, code=0).stdout.strip() == row["count"]
        path.write_bytes(packed[: len(packed) // 2])
        assert "cannot read" in gordian("count", path, code=2).stderr


@pytest.mark.parametrize(("ending", "packer"), [("gz", gzip), ("xz", lzma)])
def test_a_file_that_unpacks_without_end_is_refused_in_two_gigabytes(program, tmp_path, ending, packer):
    path = tmp_path / f"endless.cnf.{ending}"
    path.write_bytes(packer.compress(b"1 0\n" * 2_000_000) * 2000)
    done = subprocess.run(
        [program, "solve", path],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (2 << 30, 2 << 30)),
        capture_output=True,
        text=True,
        timeout=120,
        check=False,
    )
    assert (done.returncode, "limit" in done.stderr) == (2, True), done.stderr


def test_competition_verdicts_are_those_of_cadical(gordian, tmp_path):
    path, rng, codes = tmp_path / "random.cnf", random.Random(1), set()
    for _ in range(20):
        clauses = [[rng.choice([-v, v]) for v in rng.sample(range(1, 61), 3)] for _ in range(260)]
        path.write_text("p cnf 60 260\n" + "".join(f"{a} {b} {c} 0\n" for a, b, c in clauses))
        theirs = subprocess.run(["cadical", "-q", path], capture_output=True, text=True, check=False)
        ours = gordian("solve", path, "--competition", code=theirs.returncode)
        codes.add(ours.code)
        if ours.code == 10:
            gordian("check", path, stdin=theirs.stdout, code=0)
            values = {int(word) for line in ours.stdout.splitlines() if line[0] == "v" for word in line.split()[1:]}
            assert len(values) == 61 and all(values.intersection(clause) for clause in clauses)
    assert codes == {10, 20}
