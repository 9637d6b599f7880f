"""gordian as a MiniZinc solver, against brute force for each built-in and against Gecode for each global."""

import itertools
import json
import math
import operator
import random
import subprocess

import pytest

COMPARISONS = {"eq": operator.eq, "ne": operator.ne, "le": operator.le, "lt": operator.lt}


def quotient(a, b):
    return math.trunc(a / b) if b else None


def power(a, b):
    return a**b if b >= 0 else quotient(1, a**-b)


def element(index, items, result):
    return 1 <= index <= len(items) and items[index - 1] == result


def dot(factors, terms):
    return sum(map(operator.mul, factors, terms))


# The types of a predicate's arguments, and when it holds. Lower case is a variable or a constant: an integer, a Boolean
# or a set. `c`, `d` and `k` are those as constants alone, and a capital is an array.
RELATIONS = {
    **{f"int_{name}": ("ii", holds) for name, holds in COMPARISONS.items()},
    **{f"bool_{name}": ("bb", COMPARISONS[name]) for name in ("eq", "le", "lt")},
    **{f"set_{name}": ("ss", lambda a, b, holds=holds: holds(sorted(a), sorted(b))) for name, holds in COMPARISONS.items()},
    **{
        f"int_lin_{name}": ("CIc", lambda factors, terms, c, name=name: COMPARISONS[name](dot(factors, terms), c))
        for name in ("eq", "ne", "le")
    },
    "bool_clause": ("BB", lambda yes, no: any(yes) or not all(no)),
    "set_in": ("is", lambda x, s: x in s),
    "set_subset": ("ss", operator.le),
    "set_superset": ("ss", operator.ge),
}
BUILTINS = {
    **RELATIONS,
    **{
        f"{name}_reif": (types + "b", lambda *args, holds=holds: holds(*args[:-1]) == args[-1])
        for name, (types, holds) in RELATIONS.items()
    },
    "int_abs": ("ii", lambda a, b: abs(a) == b),
    "int_plus": ("iii", lambda a, b, c: a + b == c),
    "int_times": ("iii", lambda a, b, c: a * b == c),
    "int_div": ("iii", lambda a, b, c: quotient(a, b) == c),
    "int_mod": ("iii", lambda a, b, c: b != 0 and a - b * quotient(a, b) == c),
    "int_pow": ("iii", lambda a, b, c: power(a, b) == c),
    "int_pow_fixed": ("ici", lambda a, b, c: power(a, b) == c),
    "int_min": ("iii", lambda a, b, c: min(a, b) == c),
    "int_max": ("iii", lambda a, b, c: max(a, b) == c),
    "array_int_minimum": ("iI", lambda m, items: min(items) == m),
    "array_int_maximum": ("iI", lambda m, items: max(items) == m),
    "array_int_element": ("iCi", element),
    "array_bool_element": ("iDb", element),
    "array_set_element": ("iKs", element),
    "array_var_int_element": ("iIi", element),
    "array_var_bool_element": ("iBb", element),
    "array_var_set_element": ("iSs", element),
    "bool2int": ("bi", operator.eq),
    "bool_not": ("bb", operator.ne),
    "bool_and": ("bbb", lambda a, b, r: (a and b) == r),
    "bool_or": ("bbb", lambda a, b, r: (a or b) == r),
    "bool_xor": ("bbb", lambda a, b, r: (a != b) == r),
    "bool_lin_eq": ("CBi", lambda factors, terms, c: dot(factors, terms) == c),
    "bool_lin_le": ("CBc", lambda factors, terms, c: dot(factors, terms) <= c),
    "array_bool_and": ("Bb", lambda items, r: all(items) == r),
    "array_bool_or": ("Bb", lambda items, r: any(items) == r),
    "array_bool_xor": ("B", lambda items: sum(items) % 2 == 1),
    "set_card": ("si", lambda s, n: len(s) == n),
    "set_union": ("sss", lambda a, b, r: a | b == r),
    "set_intersect": ("sss", lambda a, b, r: a & b == r),
    "set_diff": ("sss", lambda a, b, r: a - b == r),
    "set_symdiff": ("sss", lambda a, b, r: a ^ b == r),
}


def spell(value):
    if isinstance(value, frozenset):
        return "{" + ", ".join(map(str, sorted(value))) + "}"
    return str(value).lower()


def random_call(name, rng):
    """Declarations, a constraint, and its solutions as FlatZinc prints them."""
    types, holds = BUILTINS[name]
    variables = {}

    def term(letter):
        if letter in "bd":
            kind, values = "bool", [False, True]
        elif letter in "ic":
            values = rng.sample(range(-2, 4), 4)
            kind = spell(frozenset(values))
        else:
            members = rng.sample(range(1, 5), 2)
            kind = f"set of {spell(frozenset(members))}"
            values = [frozenset(itertools.compress(members, bits)) for bits in itertools.product([0, 1], repeat=2)]
        if letter in "cdk" or rng.random() < 0.1:
            return rng.choice(values)
        variables[f"v{len(variables)}"] = (kind, values)
        return f"v{len(variables) - 1}"

    def mapped(convert, join):
        return [join(map(convert, arg)) if isinstance(arg, list) else convert(arg) for arg in args]

    args = [[term(letter.lower()) for _ in range(3)] if letter.isupper() else term(letter) for letter in types]
    solutions = []
    for row in itertools.product(*(values for _, values in variables.values())):
        given = dict(zip(variables, row))
        if holds(*mapped(lambda term, given=given: given.get(term, term), list)):
            solutions.append("".join(f"{var} = {spell(value)};\n" for var, value in given.items()).strip())
    call = ", ".join(mapped(spell, lambda items: f"[{', '.join(items)}]"))
    return {var: kind for var, (kind, _) in variables.items()}, f"constraint {name}({call})", sorted(solutions)


def solutions_in(output):
    *solutions, end = output.split("----------\n")
    assert end.strip() == ("==========" if solutions else "=====UNSATISFIABLE====="), output
    return sorted(solution.strip() for solution in solutions)


@pytest.fixture(scope="session")
def minizinc(gordian, tmp_path_factory):
    """minizinc(model, "-a") runs gordian through MiniZinc, or with peer=True Gecode on the standard decompositions."""
    folder = tmp_path_factory.mktemp("solvers")
    gordian("minizinc", "install", folder, code=0)

    def run(model, *options, peer=False):
        (folder / "model.mzn").write_text(model)
        solver = ["gecode", "-G", "std"] if peer else [folder / "gordian.msc"]
        command = ["minizinc", "--solver", *solver, *options, folder / "model.mzn"]
        return subprocess.run(command, capture_output=True, text=True, timeout=120, check=False)

    return run


@pytest.mark.parametrize("name", BUILTINS)
def test_a_builtin_has_the_solutions_of_brute_force(gordian, tmp_path, name):
    rng, path = random.Random(name), tmp_path / "model.fzn"
    for _ in range(6):
        variables, constraint, expected = random_call(name, rng)
        declarations = "".join(f"var {kind}: {var} :: output_var;\n" for var, kind in variables.items())
        annotation = f" :: defines_var({rng.choice([*variables][-2:])})" if variables and rng.random() < 0.7 else ""
        path.write_text(f"{declarations}{constraint}{annotation};\nsolve satisfy;\n")
        assert solutions_in(gordian("minizinc", "solve", "-a", path, code=0).stdout) == expected, path.read_text()


def random_global(name, rng):
    """A model with one global, or with operators that flatten to many built-ins at once."""
    declarations = []

    def ints(count, low, high, size):
        names = [f"v{len(declarations) + index}" for index in range(count)]
        declarations.extend(f"var {spell(frozenset(rng.sample(range(low, high + 1), size)))}: {var};" for var in names)
        return f"[{', '.join(names)}]"

    def constants(count, low, high):
        return [rng.randint(low, high) for _ in range(count)]

    def bools(count):
        return f"[v > 0 | v in {ints(count, 0, 1, 2)}]"

    first = rng.randint(-1, 2)
    indices = f"{first}..{first + 3}"
    call = {
        "all_different": lambda: ints(4, 0, 4, 3),
        "table": lambda: f"{ints(3, 0, 3, 3)}, array2d(1..9, 1..3, {constants(27, 0, 3)})",
        "table bool": lambda: f"{bools(3)}, array2d(1..4, 1..3, [v = 1 | v in {constants(12, 0, 1)}])",
        "regular": lambda: f"{ints(4, 0, 3, 3)}, 3, 2, array2d(1..3, 1..2, {constants(6, 0, 3)}), 1, {{1, 3}}",
        "regular set": lambda: f"{ints(4, 2, 4, 3)}, 3, 3..4, array2d(1..3, 3..4, {constants(6, 1, 3)}), 2, 1..2",
        "regular_nfa": lambda: f"{ints(4, 1, 2, 2)}, 3, 2, array2d(1..3, 1..2, [v..2 | v in {constants(6, 1, 3)}]), 1, {{2}}",
        "circuit": lambda: f"array1d({indices}, {ints(4, first, first + 4, 4)})",
        "inverse": lambda: f"array1d({indices}, {ints(4, 0, 4, 4)}), {ints(4, first, first + 3, 4)}",
        "disjunctive": lambda: f"{ints(3, 0, 3, 3)}, {ints(3, 0, 2, 2)}",
        "disjunctive_strict": lambda: f"{ints(3, 0, 3, 3)}, {ints(3, 0, 2, 2)}",
        "cumulative": lambda: f"{ints(3, 0, 2, 2)}, {ints(3, 0, 2, 2)}, {ints(3, 0, 2, 2)}, {ints(1, 1, 3, 2)}[1]",
        "diffn": lambda: f"{ints(3, 0, 2, 2)}, {ints(3, 0, 1, 2)}, {ints(3, -1, 2, 2)}, {constants(3, 1, 2)}",
        "diffn_nonstrict": lambda: f"{ints(3, 0, 2, 2)}, {ints(3, 0, 1, 2)}, {ints(3, -1, 2, 2)}, {constants(3, 0, 2)}",
        "connected": lambda: f"[1, 2, 3] ++ {constants(1, 1, 2)}, [2, 3, 4, 4], {bools(4)}, {bools(4)}",
        "subcircuit": lambda: ints(4, 1, 4, 4),
        "operators": lambda: ints(4, -2, 3, 4),
    }[name]()
    operators = """predicate operators(array[int] of var int: x) = let { var set of 1..3: s } in
        card(s) = abs(x[1]) /\\ (x[2] in s xor x[x[3]] * x[2] < max(x) \\/ x[4] div x[1] = sum(v in x)(v > 0) mod 2);"""
    return "\n".join(['include "globals.mzn";', operators, *declarations, f"constraint {name.split()[0]}({call});"])


NATIVE = ["all_different", "table", "table bool", "regular", "regular set", "regular_nfa", "circuit", "inverse"]
NATIVE += ["disjunctive", "disjunctive_strict", "cumulative", "diffn", "diffn_nonstrict", "connected"]


@pytest.mark.parametrize("name", [*NATIVE, "subcircuit", "operators"])
def test_a_global_has_the_solutions_that_gecode_finds(minizinc, name):
    rng, found = random.Random(name), 0
    for _ in range(3):
        model = random_global(name, rng)
        expected = solutions_in(minizinc(model, "-a", peer=True).stdout)
        assert solutions_in(minizinc(model, "-a", "--non-unique").stdout) == expected, model
        found += len(expected)
    assert found > 0
    assert name not in NATIVE or "constraint gordian_" in minizinc(model, "-c", "--output-fzn-to-stdout").stdout


def test_the_standard_options_work(minizinc):
    knapsack = "array[1..4] of var 0..3: x; constraint sum(i in 1..4)((i + 1) * x[i]) <= 13;"
    best = knapsack + "solve :: int_search(x, input_order, indomain_min) maximize sum(i in 1..4)(i * i * x[i]);"
    options = ["-f", "-p", "2", "-r", "7", "-t", "60000", "--output-objective"]
    assert minizinc(best, *options).stdout.endswith("_objective = 36;\n----------\n==========\n")
    lines = [json.loads(line) for line in minizinc(best, "-a", "-s", "--json-stream", *options).stdout.splitlines()]
    assert any("solveTime" in line.get("statistics", {}) for line in lines)
    assert [line["status"] for line in lines if line["type"] == "status"] == ["OPTIMAL_SOLUTION"]
    few = minizinc(knapsack, "-n", "3").stdout
    assert (few.count("----------"), "=====" in few) == (3, False)


def test_floats_are_refused(minizinc):
    done = minizinc("var 0.0..1.0: x; constraint x * x >= 0.5;")
    assert (done.returncode != 0, "floats are not supported" in done.stderr) == (True, True)


def test_we_read_the_wcnf_that_we_write(gordian, tmp_path):
    path = tmp_path / "export.wcnf"
    gordian("export", "queens", "size=6", "-o", path, code=0)
    assert gordian("count", path, code=0).stdout == "4\n"
    gordian("export", "squares", "size=3", "minimize=true", 'given=["XXX","XXX","..."]', "-o", path, code=0)
    base = int(path.read_text().split("c objective = ")[1].split()[0])
    assert base + gordian("solve", path, "--json", code=0).summary["objective"] == 2


def test_clasp_agrees_on_opb_and_wcnf(gordian, tmp_path):
    rng = random.Random(1)
    for _ in range(5):
        rows = [[(rng.randint(1, 9), rng.choice([-1, 1]) * v) for v in rng.sample(range(1, 21), 4)] for _ in range(40)]
        sums = ["".join(f"+{w} {'~' * (v < 0)}x{abs(v)} " for w, v in row) for row in rows]
        opb = f"* #variable= 20 #constraint= 20\nmin: {sums[0]}{sums[1]};\n" + "".join(f"{s}>= 4 ;\n" for s in sums[20:])
        wcnf = "p wcnf 20 40 99\n" + "".join(f"{row[0][0]} {row[0][1]} {row[1][1]} 0\n" for row in rows)
        for path, text in (tmp_path / "a.opb", opb), (tmp_path / "a.wcnf", wcnf):
            path.write_text(text)
            theirs = subprocess.run(["clasp", "--quiet=1", path], capture_output=True, text=True, check=False).stdout
            optimum = int(theirs.rsplit("\no ", 1)[1].split()[0])
            assert gordian("solve", path, "--json", code=0).summary["objective"] == optimum
            gordian("check", path, stdin=theirs, code=0)
