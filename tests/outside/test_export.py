"""Other people's solvers and proof checker, on exports from every family."""

import json
import re
import subprocess

import pytest
from pysat.examples.rc2 import RC2
from pysat.formula import CNF, WCNF
from pysat.solvers import Solver

# Each with its number of solutions, from OEIS A000170, A018803 and A000031, or short enough to count by hand.
SOLVABLE = [
    (["hanging", "rule=A or B", "length=4"], 8),
    (["instances/mobile/thirteen.json"], 1),
    (["queens", "size=6"], 4),
    (["squares", "size=3"], 276),
    (["necklace", "a=abcabcabc", "b=abcabcabc"], 3),
    (["necklace-words", 'words=["stop","tops","spot","pots"]', "group=2"], 2),
    (["beads", "length=6"], 14),
    (["instances/query/send-more-money.query"], 1),
    (["query", "text=from x, y in 0..2 where x == 0 or y == 0"], 5),
    (["cnf", "text=p cnf 5 1\n-2 0\n"], 16),
]
IMPOSSIBLE = [
    ["hanging", "rule=A or B", "length=2"],
    ["instances/mobile/thirteen.json", "total=90"],
    ["queens", "size=3"],
    ["squares", "size=2", 'given=["XX","XX"]'],
    ["necklace", "a=nicole", "b=coneli"],
    ["query", "text=from x in 5..4"],
    ["cnf", "text=p cnf 1 2\n-1 0\n0\n"],
]
# Each with its optimum, found by hand.
OPTIMA = [
    (["query", "text=from x in -4..9 from y in {-3, 0, 8} where 2*x + 3*y <= 17 maximize 5*x + 7*y - 100"], -60),
    (["query", "text=from x, y in -5..5 where x * y == -6 minimize 3*x + y + 10"], 3),
    (["query", "text=from x in 0..5000 where x % 7 == 3 and x > 4000 minimize x"], 4007),
    (["squares", "size=3", "minimize=true", 'given=["XXX","XXX","..."]'], 2),
]


def label(value):
    return " ".join(value)[:40] if isinstance(value, list) else None


def run(*command):
    return subprocess.run([str(word) for word in command], capture_output=True, text=True, timeout=120, check=False)


@pytest.fixture
def export(gordian, tmp_path):
    def write(instance, *options, kind="dimacs"):
        path = tmp_path / f"export.{'cnf' if kind == 'dimacs' else kind}"
        gordian("export", *instance, *options, "--format", kind, "-o", path, code=0)
        return path

    return write


def shown_models(path):
    """The formula's models, projected on its `c p show` variables."""
    lines = [line for line in path.read_text().splitlines() if line.startswith("c p show")]
    shown = [int(word) for line in lines for word in line.split()[3:-1]]
    with Solver("glucose4", bootstrap_with=CNF(from_file=path).clauses + [[v, -v] for v in shown]) as solver:
        while solver.solve():
            true = set(solver.get_model())
            model = [v if v in true else -v for v in shown]
            yield model
            solver.add_clause([-literal for literal in model])


def glpsol(path):
    """The optimum and the columns' values, or None if there is no solution."""
    report = path.with_suffix(".glpsol")
    assert run("glpsol", "--lp", path, "-o", report).returncode == 0
    text = report.read_text()
    if "INTEGER EMPTY" in text:
        return None
    assert "INTEGER OPTIMAL" in text
    values = re.findall(r"^ *\d+ (\S+)\s+\* +(\S+)", text, re.MULTILINE)
    return int(re.search(r"_objective = (\S+)", text)[1]), {name: int(value) for name, value in values}


def cbc(path):
    """The same from CBC."""
    report = path.with_suffix(".cbc")
    log = run("cbc", path, "solve", "printingOptions", "all", "solution", report).stdout
    assert "###" not in log, log
    verdict, *lines = report.read_text().splitlines()
    if "nfeasible" in verdict:
        return None
    assert verdict.startswith("Optimal")
    return round(float(verdict.split()[-1])), {line.split()[1]: round(float(line.split()[2])) for line in lines}


@pytest.mark.parametrize(("instance", "count"), SOLVABLE, ids=label)
def test_the_shown_models_are_as_many_as_the_solutions(export, instance, count):
    for encoding in ["default", "int=log,sum=adder", "int=order,amo=binary"]:
        assert len(list(shown_models(export(instance, "--encoding", encoding)))) == count


def test_the_shown_models_decode_to_exactly_the_solutions(gordian, export):
    for instance in [["queens", "size=5"], ["query", "text=from x, y in 0..2 where x == 0 or y == 0"]]:
        path = export(instance)
        replies = [f"SAT\n{' '.join(map(str, model))} 0" for model in shown_models(path)]
        decoded = [gordian("decode", path, "--json", stdin=reply, code=0).solutions[0] for reply in replies]
        listed = gordian("solve", *instance, "-a", "--json", "--backend", "backtrack").solutions
        assert sorted(map(json.dumps, decoded)) == sorted(map(json.dumps, listed))


def test_breaking_symmetry_keeps_one_of_each_class(export):
    # OEIS A002562 and A000170.
    assert 12 <= len(list(shown_models(export(["queens", "size=8"], "--break-symmetry")))) < 92


@pytest.mark.parametrize(("instance", "code"), [(i, 0) for i, _ in SOLVABLE] + [(i, 1) for i in IMPOSSIBLE], ids=label)
def test_every_outside_solver_gives_the_verdict(gordian, export, instance, code):
    path = export(instance)
    for solver in "cadical", "clasp", "cryptominisat5":
        gordian("decode", path, stdin=run(solver, path).stdout, code=code)
    run("minisat", path, path.with_suffix(".result"))
    gordian("decode", path, stdin=path.with_suffix(".result").read_text(), code=code)
    with RC2(WCNF(from_file=str(export(instance, kind="wcnf")))) as solver:
        assert (solver.compute() is None) == code
    path = export(instance, kind="lp")
    assert (glpsol(path) is None) == code
    assert (cbc(path) is None) == code


@pytest.mark.parametrize(("instance", "optimum"), OPTIMA, ids=label)
def test_every_outside_solver_finds_the_optimum(gordian, export, instance, optimum):
    path = export(instance, kind="lp")
    assert glpsol(path)[0] == optimum
    assert abs(cbc(path)[0]) == abs(optimum)  # CBC reports a maximum with either sign, depending on its version.

    for encoding in ["default", "int=direct", "int=order", "int=log"]:
        path = export(instance, "--encoding", encoding, kind="wcnf")
        base, sign = re.search(r"^c objective = (\S+) (\S) cost$", path.read_text(), re.MULTILINE).groups()
        if "5000" in instance[1] and encoding in ("int=direct", "int=order"):
            continue  # Thousands of soft clauses take RC2 minutes.
        with RC2(WCNF(from_file=str(path))) as solver:
            reply = f"s OPTIMUM FOUND\nv {' '.join(map(str, solver.compute()))}"
            assert int(base) + int(f"{sign}{solver.cost}") == optimum
        assert gordian("decode", path, "--json", stdin=reply, code=0).summary["objective"] == optimum

    assert run("cadical", export(instance, "--bound", optimum)).returncode == 10
    assert run("cadical", export(instance, "--bound", optimum + (1 if sign == "-" else -1))).returncode == 20
    assert gordian("solve", *instance, "--solver", "cadical", "--json", code=0).summary["objective"] == optimum


OUTSIDE = ["cbc", "glpsol", "rc2.py"]


@pytest.mark.parametrize("solver", OUTSIDE)
def test_an_lp_or_maxsat_solver_does_every_task(gordian, solver):
    def summary(*args, code=0):
        return gordian(*args, "--solver", solver, "--json", code=code).summary

    assert summary("count", "queens", "size=6")["count"] == "4"
    assert summary("solve", "queens", "size=3", code=1)["status"] == "impossible"
    best = summary("solve", "query", "text=from a, b in -3..9 where 2*a + 3*b <= 10 and 3*a + 2*b <= 9 maximize a + b")
    assert (best["status"], best["objective"], best["backend"]) == ("optimal", 3, "external")


def test_an_lp_solver_s_file_is_decoded(gordian, export):
    # The instance is longer than one line of comment may be.
    path = export(["instances/mobile/thirteen.json"], kind="lp")
    expected, result = gordian("solve", "instances/mobile/thirteen.json", "--json").solutions, path.with_suffix(".result")
    for command in ["cbc", path, "solve", "solution", result], ["glpsol", "--lp", path, "-o", result]:
        run(*command)
        assert gordian("decode", path, "--json", stdin=result.read_text(), code=0).solutions == expected


def test_an_lp_file_states_negative_bounds(export):
    path = export(["query", "text=from x in -4..4 where x <= -4"], kind="lp")
    assert glpsol(path)[1]["x"] == cbc(path)[1]["x"] == -4


def test_an_lp_solution_is_the_puzzle_s(export):
    values = glpsol(export(["instances/mobile/thirteen.json"], kind="lp"))[1]
    assert [values.get(name, values["_5_E"]) for name in "ABCDEFGHIJKLM"] == [3, 12, 2, 10, 6, 9, 8, 11, 1, 4, 13, 7, 5]


@pytest.mark.parametrize("names", [["End", "free", "e1"], ["a b", "a-b", "1 <= \\ 0"], ["é", "x" * 60, "in 1..2 as"]])
def test_any_name_stays_a_name(gordian, export, names):
    lower = [{"at": -2, "weight": names[1]}, {"at": 1, "weight": names[2]}]
    instance = ["mobile", "bar=" + json.dumps([{"at": -1, "weight": names[0]}, {"at": 1, "bar": lower}])]
    path = export(instance, kind="lp")
    columns = {name: column for column, name in re.findall(r"^\\ answer (\S+) is (.*)", path.read_text(), re.MULTILINE)}
    for _, values in glpsol(path), cbc(path):
        assert [values[columns[name]] for name in names] == [3, 1, 2]
    path = export(instance)
    decoded = gordian("decode", path, "--json", stdin=run("cadical", path).stdout, code=0)
    assert decoded.solutions == [{"weights": dict(zip(names, [3, 1, 2]))}]


@pytest.mark.parametrize("solver", ["cadical", "minisat {input} {output}", "clasp", "cryptominisat5"])
def test_an_outside_solver_counts(gordian, solver):
    summary = gordian("count", "queens", "size=6", "--solver", solver, "--json", code=0).summary
    assert (summary["count"], summary["verified"]) == ("4", False)


def test_cryptominisat_reads_a_long_projection_and_may_give_up(gordian, export):
    path = export(["queens", "size=8"])
    assert run("cryptominisat5", "--maxsol", 1000, path).stdout.count("s SATISFIABLE") == 92
    gordian("solve", "squares", "size=15", "--solver", "cryptominisat5 --maxconfl 10", code=3)


def test_no_column_is_named_like_a_keyword_or_a_number(export):
    names = ["user", "cuts", "lazy", "constraints", "inflow", "Nancy", "eggs"]
    path = export(["query", f"text=from hens, {', '.join(names)} in 0..9 maximize hens"], kind="lp")
    assert set(glpsol(path)[1]) & {"hens", *names} == {"hens"}


def test_the_stored_exports_decode(gordian, shared):
    replies = sorted(shared.glob("cases/stored/*/*.reply"))
    assert replies
    for reply in replies:
        gordian("decode", reply.with_suffix(".cnf"), stdin=reply.read_text(), code=0)


@pytest.mark.parametrize("backend", ["cadical", "varisat"])
@pytest.mark.parametrize(
    "question",
    [
        ["queens", "size=3"],
        ["queens", "size=6", "toroidal=true", "--encoding", "int=log,amo=product"],
        ["squares", "size=5", "shape=rectangle"],
        ["squares", "size=5", "shape=rectangle", "--break-symmetry"],
        ["{shared}/cases/dimacs/hole6.cnf"],
        ["hanging", "rule=1 of 3", "--bound", "9", "--break-symmetry"],
        ["query", "text=from x in 5..4"],
    ],
    ids=label,
)
def test_rate_verifies_the_proof(gordian, export, shared, tmp_path, question, backend):
    question, proof = [word.replace("{shared}", str(shared)) for word in question], tmp_path / "proof.drat"
    gordian("solve", *question, "--backend", backend, "--proof", proof, code=1)
    assert "s VERIFIED" in run("rate", "-d", export(question), proof).stdout


def test_rate_verifies_that_no_word_of_14_letters_falls_on_any_one_of_four_nails(gordian, export, tmp_path):
    question, proof = ["hanging", "rule=1 of 4", "length=14"], tmp_path / "proof.drat"
    gordian("solve", *question, "--proof", proof, code=1)
    assert "s VERIFIED" in run("rate", "-d", export(question), proof).stdout


def test_rate_rejects_a_truncated_proof(gordian, export, shared, tmp_path):
    question, proof = [shared / "cases/dimacs/hole6.cnf"], tmp_path / "proof.drat"
    gordian("solve", *question, "--proof", proof, code=1)
    lines = proof.read_text().splitlines(keepends=True)
    proof.write_text("".join(lines[: len(lines) // 4]))
    assert "s NOT VERIFIED" in run("rate", "-d", export(question), proof).stdout
