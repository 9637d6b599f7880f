"""Necklaces in the ENABLE word list."""

from math import comb

import pytest


@pytest.fixture(scope="module")
def enable(answers):
    rows = answers("words")
    return {"path": rows[0]["path"]} | {row["question"]: row["answer"] for row in rows}


@pytest.mark.parametrize("backend", ["auto", "backtrack", "cadical", "varisat"])
def test_the_only_group_of_four_is_found(gordian, enable, backend):
    run = gordian("solve", "necklace-words", enable["path"], "group=4", "-a", "--json", "--backend", backend, code=0)
    assert run.solutions == [{"words": enable["the largest group"].split()}]


def test_groups_of_each_size_are_counted(gordian, enable):
    def count(group):
        return int(gordian("count", "necklace-words", enable["path"], f"group={group}", code=0).stdout)

    assert count(1) == int(enable["words"])
    necklaces = {size: int(enable[f"necklaces with exactly {size} words"]) for size in (2, 3, 4)}
    for group in (2, 3, 4, 5):
        assert count(group) == sum(number * comb(size, group) for size, number in necklaces.items())


def test_pairs_give_the_published_number_of_necklaces(gordian, enable):
    pairs = gordian("solve", "necklace-words", enable["path"], "-a", "--json", code=0).solutions
    later_words = {pair["words"][1] for pair in pairs}
    assert int(enable["words"]) - len(later_words) == int(enable["necklaces"])


def test_turned_over_words_are_those_that_python_finds(gordian, enable):
    words = set(enable["path"].read_text().split())
    turns = ((word, form[i:] + form[:i]) for word in words for form in (word, word[::-1]) for i in range(len(word)))
    expected = {frozenset(pair) for pair in turns if pair[1] in words and pair[0] != pair[1]}
    pairs = gordian("solve", "necklace-words", enable["path"], "flip=true", "-a", "--json", code=0).solutions
    assert len(pairs) == len(expected) and {frozenset(pair["words"]) for pair in pairs} == expected
