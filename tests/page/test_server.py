"""What the server refuses, and how its jobs end."""

import os
import signal
from pathlib import Path

from conftest import eventually, last_report

ENDLESS = {"task": "count", "instance": {"puzzle": "queens", "size": 30}}
QUICK = {"task": "count", "instance": {"puzzle": "queens", "size": 6}}


def test_it_listens_on_loopback_only(server):
    port = f"{int(server.address.split(':')[2].strip('/')):04X}"
    sockets = [line.split() for line in Path("/proc/net/tcp").read_text().splitlines()]
    assert [row[1] for row in sockets if row[1].endswith(port) and row[3] == "0A"] == [f"0100007F:{port}"]


def test_another_site_is_refused(server):
    def status(method, path, **headers):
        return server.send(method, path, "{}", **headers).getresponse().status

    assert status("GET", "/") == status("POST", "/job", Origin=server.address.rstrip("/")) == 200
    for headers in [
        {"Host": "other.test"},
        {"Origin": "http://other.test"},
        {"Origin": "null"},
        {"Origin": "http://localhost:1"},
    ]:
        assert status("GET", "/", **headers) == status("POST", "/job", **headers) == 403
    assert status("POST", "/job", **{"Content-Type": "text/plain"}) == 415
    assert status("GET", "/../Cargo.toml") == status("GET", "/job") == 404
    policy = server.send("GET", "/").getresponse().headers["Content-Security-Policy"]
    assert "default-src 'none'" in policy and "unsafe" not in policy


def test_no_request_names_a_file_or_a_program(server, tmp_path):
    (tmp_path / "word").write_text("abc")
    for given in [
        {"instance": {"puzzle": "necklace", "a": "@word"}},
        {"instance": {"puzzle": "necklace"}, "settings": ["a=@word"]},
    ]:
        given["instance"]["b"] = "word@"
        assert server.report(task="solve", **given)["status"] == "solved"
    for extra in [{"solver": "touch made"}, {"svg": "made"}, {"settings": ["--svg=made"]}]:
        assert server.report(**QUICK, **extra)["status"] == "refused"
    assert [path.name for path in tmp_path.iterdir()] == ["word"]


def test_bodies_jobs_and_time_have_limits(server, serve):
    assert server.send("POST", "/job", " " * 4_000_001).getresponse().status == 413
    hurried = serve("-t", "200ms")
    assert hurried.report(**ENDLESS)["status"] == "unknown"

    single = serve("-p", "1")
    running = [single.start(**ENDLESS) for _ in range(8)]
    eventually(lambda: len(single.workers()) == 8)
    assert single.start(**QUICK).getresponse().status == 429
    for connection in running:
        connection.close()
    eventually(lambda: not single.workers())
    assert single.report(**QUICK)["count"] == "4"


def test_a_crash_ends_only_its_job(server):
    job = server.start(**ENDLESS)
    eventually(server.workers)
    [worker] = server.workers()
    eventually(lambda: "2000000000" in Path(f"/proc/{worker}/limits").read_text())
    os.kill(worker, signal.SIGKILL)
    assert "crashed" in last_report(job)["text"]
    assert server.report(**QUICK)["count"] == "4"


def test_a_thousand_edits_leave_no_thread_and_no_memory(server):
    def edit(times):
        for step in range(times):
            instance = {"puzzle": "hanging", "positions": {"A": [0, 0], "B": [100, step]}}
            assert server.report(task="draw", instance=instance, answer="ABab")["status"] == "written"

    threads = server.figure("Threads")
    edit(50)
    kilobytes = server.figure("VmRSS")
    edit(1000)
    eventually(lambda: server.figure("Threads") <= max(threads, 6) and not server.workers())
    assert server.figure("VmRSS") < kilobytes + 2000
