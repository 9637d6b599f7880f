"""The page, in a real Chromium. GORDIAN names the program, and CHROMIUM the browser if it is not on the path."""

import http.client
import json
import os
import shutil
import subprocess
import time
from dataclasses import dataclass
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

ROOT = Path(__file__).resolve().parents[2]
PROGRAM = Path(os.environ.get("GORDIAN", ROOT / "target/release/gordian")).resolve()
QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]
PATIENCE_SECONDS = 30

expect.set_options(timeout=1000 * PATIENCE_SECONDS)


@dataclass
class Server:
    pid: int
    address: str

    def send(self, method, path, body=None, **headers):
        connection = http.client.HTTPConnection(self.address.split("/")[2], timeout=PATIENCE_SECONDS)
        connection.request(method, path, body, {"Content-Type": "application/json"} | headers)
        return connection

    def start(self, ticket="", **request):
        return self.send("POST", f"/job?{ticket}", json.dumps(request))

    def report(self, **request):
        return last_report(self.start(**request))

    def workers(self):
        found = subprocess.run(["pgrep", "-P", str(self.pid)], capture_output=True, text=True, check=False)
        return [int(pid) for pid in found.stdout.split()]

    def figure(self, name):
        lines = Path(f"/proc/{self.pid}/status").read_text().splitlines()
        return next(int(line.split()[1]) for line in lines if line.startswith(f"{name}:"))


def last_report(connection):
    return json.loads(connection.getresponse().read().splitlines()[-1])["report"]


def eventually(condition):
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


@pytest.fixture
def serve(tmp_path):
    """serve("-t", "1s") starts a server in an empty folder."""
    processes = []

    def start(*options):
        command = [PROGRAM, "serve", "--port", "0", *options]
        processes.append(subprocess.Popen(command, stdout=subprocess.PIPE, text=True, cwd=tmp_path))
        return Server(processes[-1].pid, processes[-1].stdout.readline().strip())

    yield start
    for process in processes:
        process.terminate()
        process.wait()


@pytest.fixture
def server(serve):
    return serve()


@pytest.fixture(scope="session")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(
            executable_path=os.environ.get("CHROMIUM", shutil.which("chromium")), args=QUIET
        )


@pytest.fixture
def visit(browser, server):
    """visit("queens?size=4") opens a view. The test fails on any error of a script or of the security policy."""
    errors, pages = [], []

    def open_view(view, **options):
        page = browser.new_page(**{"viewport": {"width": 1280, "height": 900}, "reduced_motion": "reduce"} | options)
        page.set_default_timeout(1000 * PATIENCE_SECONDS)
        page.on("pageerror", lambda error: errors.append(error))
        page.on("console", lambda message: message.type == "error" and errors.append(message.text))
        page.on("request", lambda request: server.address in request.url or errors.append(request.url))
        page.goto(f"{server.address}#{view}")
        pages.append(page)
        return page

    yield open_view
    for page in pages:
        page.close()
    assert not errors
