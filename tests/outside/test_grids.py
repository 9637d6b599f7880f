"""The genres against published puzzles and their published solutions."""

import csv
import io
import json

import pytest

GENRES = [
    "sudoku", "kakuro", "nonogram", "akari", "starbattle", "hitori",
    "nurikabe", "heyawake", "fillomino", "slitherlink", "masyu", "hashi",
]


def published(shared, genre):
    """Each puzzle's text with its solution."""
    texts = (shared / f"cases/grids/{genre}.txt").read_text().strip().split("\n\n")
    solutions = map(json.loads, (shared / f"cases/grids/{genre}.jsonl").read_text().splitlines())
    return list(zip(texts, solutions, strict=True))


def assert_solutions(run, expected):
    # As text, since Python takes `True` for 1.
    assert [json.dumps(solution) for solution in run.solutions] == [json.dumps(solution) for solution in expected]


@pytest.mark.parametrize("genre", GENRES)
def test_every_published_puzzle_is_unique_with_its_published_solution(gordian, shared, genre):
    run = gordian("unique", genre, shared / f"cases/grids/{genre}.txt", "--json", "-t", "60s", code=0)
    assert_solutions(run, [solution for _, solution in published(shared, genre)])


def spreadsheet(rows, delimiter, blank):
    out, width = io.StringIO(), max(map(len, rows))
    padded = [[blank if cell == "-" else cell for cell in row] + [""] * (width - len(row)) for row in rows]
    csv.writer(out, delimiter=delimiter).writerows(padded)
    return out.getvalue()


def forms(rows):
    """The ways in which people type or save the same rows."""
    dotted = [["." if cell == "-" else cell for cell in row] for row in rows]
    yield "".join(" ".join(row) + "\n" for row in dotted)
    if all(len(cell) == 1 for row in rows[1:] for cell in row) and len({len(row) for row in rows[1:]}) == 1:
        yield "".join((" " if len(row) != len(rows[-1]) else "").join(row) + "\n" for row in dotted)
    for delimiter in ",;\t":
        for blank in ["", "-"]:
            yield spreadsheet(rows, delimiter, blank)


@pytest.mark.parametrize("genre", GENRES)
def test_a_puzzle_is_the_same_in_every_form(gordian, shared, genre):
    for text, solution in sorted(published(shared, genre), key=lambda puzzle: len(puzzle[0]))[:2]:
        rows = [line.split() for line in text.splitlines()]
        stars = [f"stars={rows[0][2]}"] if genre == "starbattle" else []
        for form in [*forms(rows), *forms(rows[1:])]:
            assert_solutions(gordian("solve", genre, "-", *stars, "--json", stdin=form, code=0), [solution])


@pytest.mark.parametrize("genre", GENRES)
def test_check_reads_the_picture_that_solve_prints(gordian, shared, genre, tmp_path):
    text, _ = min(published(shared, genre), key=lambda puzzle: len(puzzle[0]))
    (tmp_path / "puzzle.txt").write_text(text)
    picture = gordian("solve", genre, tmp_path / "puzzle.txt", code=0).stdout
    gordian("check", genre, tmp_path / "puzzle.txt", stdin=picture, code=0)
