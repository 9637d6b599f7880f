"""The classic counts, against their published values."""

import pytest


def test_each_classic_is_counted(gordian, answers):
    for row in answers("counting"):
        assert gordian("count", row["path"], code=0).stdout == row["count"] + "\n", row["file"]


@pytest.mark.parametrize(
    ("name", "setting", "expected"),
    [("latin-squares", "n=7", 61479419904000), ("dominoes", "n=16", 2444888770250892795802079170816)],
)
def test_larger_classics_are_counted(gordian, shared, name, setting, expected):
    # OEIS A002860 and A004003.
    assert int(gordian("count", shared / "cases/counting" / f"{name}.query", setting, code=0).stdout) == expected
