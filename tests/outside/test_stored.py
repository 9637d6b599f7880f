"""Everything that an earlier release wrote must still open. The expected values are in the cases' README."""

import pytest


@pytest.fixture(scope="module")
def releases(shared):
    folders = [folder for folder in (shared / "cases/stored").iterdir() if folder.is_dir()]
    assert folders
    return folders


def test_every_stored_file_opens_whole(gordian, releases):
    for folder in releases:
        unopened = set(folder.iterdir())
        for export in folder.glob("*.cnf"):
            reply = export.with_suffix(".reply")
            decoded = gordian("decode", export, "--json", stdin=reply.read_text(), code=0)
            assert decoded.summary["status"] == "solved" and len(decoded.solutions) == 1
            unopened -= {export, reply}
        for instance in folder.glob("generated-*.json"):
            assert gordian("unique", instance, "--json", code=0).summary["status"] == "unique"
            unopened.remove(instance)
        searches = {"count": {"count": "352"}, "list": {"count": "14"}, "best": {"status": "optimal", "objective": 17}}
        for search, expected in searches.items():
            shards = set(folder.glob(f"{search}-*.json"))
            assert expected.items() <= gordian("merge", *shards, "--json", code=0).summary.items()
            unopened -= shards
        assert not unopened
