"""CSPLib's blocked, completion and excluded-diagonal boards, and their known answers."""


def test_every_verdict_and_count_is_the_known_one(gordian, answers):
    for row in answers("queens"):
        solved = gordian("solve", row["path"], "--json", code={"SAT": 0, "UNSAT": 1}[row["verdict"]])
        if row["verdict"] == "SAT":
            assert len(solved.solutions[0]["queens"]) == int(row["n"])
            gordian("check", row["path"], stdin=solved.stdout, code=0)
        if row["count"] != "-":
            assert gordian("count", row["path"], "--json", code=0).summary["count"] == row["count"], row["file"]


def test_each_list_of_diagonals_is_solvable_up_to_the_known_prefix(gordian, answers):
    rows = [row for row in answers("queens") if row["last_sat_prefix"] != "-"]
    assert rows
    for row in rows:
        last = int(row["last_sat_prefix"])
        counted = gordian("count", row["path"], f"numdiags={last}", "--json", code=0)
        assert counted.summary["count"] == row["count_at_prefix"], row["file"]
        if row["verdict"] == "UNSAT":
            gordian("solve", row["path"], f"numdiags={last + 1}", code=1)


def test_the_model_of_a_nearly_full_board_gives_the_known_count(gordian, answers):
    rows = [row for row in answers("queens") if row["file"].startswith("completion")]
    assert rows
    for row in rows:
        for backend in ("backtrack", "varisat"):
            counted = gordian("count", row["path"], "--backend", backend, "--json", code=0)
            assert counted.summary["count"] == row["count"], row["file"]
