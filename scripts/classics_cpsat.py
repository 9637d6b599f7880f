"""The classics of instances/query as CP-SAT models. Each function takes the query's params."""

from collections.abc import Callable
from itertools import combinations, pairwise, product

from ortools.sat.python.cp_model import CpModel, IntVar


def integers(model: CpModel, count: int, low: int, high: int) -> list[IntVar]:
    return [model.new_int_var(low, high, "") for _ in range(count)]


def differences(model: CpModel, pairs: list[tuple[IntVar, IntVar]], low: int, high: int) -> list[IntVar]:
    results = integers(model, len(pairs), low, high)
    for result, (first, second) in zip(results, pairs, strict=True):
        model.add(result == second - first)
    return results


def queens(model: CpModel, n: int) -> None:
    q = integers(model, n, 1, n)
    for slope in (0, 1, -1):
        model.add_all_different(q[i] + slope * i for i in range(n))


def langford(model: CpModel, n: int) -> None:
    first = [model.new_int_var(1, 2 * n - k - 1, "") for k in range(1, n + 1)]
    model.add_all_different([*first, *(place + k + 1 for k, place in enumerate(first, 1))])
    model.add(first[0] < n)


def costas(model: CpModel, n: int) -> None:
    q = integers(model, n, 1, n)
    model.add_all_different(q)
    for d in range(1, n - 1):
        model.add_all_different(differences(model, list(zip(q, q[d:], strict=False)), 1 - n, n - 1))


def all_interval(model: CpModel, n: int) -> None:
    notes, steps = integers(model, n, 0, n - 1), integers(model, n - 1, 1, n - 1)
    for step, (first, second) in zip(steps, pairwise(notes), strict=True):
        model.add_abs_equality(step, second - first)
    model.add_all_different(notes)
    model.add_all_different(steps)


def golomb(model: CpModel, n: int) -> None:
    marks = integers(model, n, 0, n * n)
    model.add(marks[0] == 0)
    model.add_all_different(differences(model, list(combinations(marks, 2)), 1, n * n))
    model.add(marks[1] - marks[0] < marks[-1] - marks[-2])
    model.minimize(marks[-1])


def magic_square(model: CpModel, n: int) -> None:
    cells = integers(model, n * n, 1, n * n)
    model.add_all_different(cells)
    rows, columns = [cells[r * n : r * n + n] for r in range(n)], [cells[c::n] for c in range(n)]
    for line in [*rows, *columns, cells[:: n + 1], cells[n - 1 : -1 : n - 1]]:
        model.add(sum(line) == n * (n * n + 1) // 2)


def sudoku(model: CpModel, box: int, clues: list[list[int]]) -> None:
    n = box * box
    grid = [[model.new_int_var(clue or 1, clue or n, "") for clue in row] for row in clues]
    corners = list(product(range(box), repeat=2))
    boxes = [[grid[box * i + r][box * j + c] for r, c in corners] for i, j in corners]
    for group in [*grid, *zip(*grid, strict=True), *boxes]:
        model.add_all_different(group)


def knapsack(model: CpModel, capacity: int, weight: list[int], value: list[int]) -> None:
    take = integers(model, len(weight), 0, 1)
    model.add(sum(w * taken for w, taken in zip(weight, take, strict=True)) <= capacity)
    model.maximize(sum(v * taken for v, taken in zip(value, take, strict=True)))


def coloring(model: CpModel, n: int, edges: list[list[int]]) -> None:
    color, used = integers(model, n, 1, n), integers(model, n, 1, n)
    for first, second in edges:
        model.add(color[first - 1] != color[second - 1])
    model.add(color[0] == 1)
    model.add(used[0] == 1)
    for v in range(1, n):
        model.add(color[v] <= used[v - 1] + 1)
        model.add_max_equality(used[v], [used[v - 1], color[v]])
    model.minimize(used[-1])


MODELS: dict[str, Callable[..., None]] = {
    model.__name__.replace("_", "-"): model
    for model in (queens, langford, costas, all_interval, golomb, magic_square, sudoku, knapsack, coloring)
}
