"""The shard drivers. 12 queens have 14200 solutions (OEIS A000170)."""

import os
import subprocess
from pathlib import Path

SCRIPTS = Path(__file__).resolve().parents[2] / "scripts"
SEARCH = ["8", "count", "queens", "size=12", "blocked=[ ]"]


def script(program, name, *args, **environment):
    environment = os.environ | {"GORDIAN": str(program)} | environment
    return subprocess.run([SCRIPTS / name, *args], env=environment, capture_output=True, text=True, check=False)


def test_gnu_parallel_resumes_from_its_job_log(program, tmp_path):
    assert script(program, "shards-parallel.sh", tmp_path, *SEARCH).stdout == "14200\n"

    header, *jobs = (tmp_path / "joblog").read_text().splitlines(keepends=True)
    (tmp_path / "joblog").write_text(header + "".join(jobs[:4]))
    results = [tmp_path / f"{job.split()[0]}.result" for job in jobs]
    for lost in results[4:]:
        lost.write_text("")
    written = results[0].stat().st_mtime_ns

    assert script(program, "shards-parallel.sh", tmp_path, *SEARCH).stdout == "14200\n"
    assert results[0].stat().st_mtime_ns == written


def test_gnu_parallel_refuses_the_folder_of_another_search(program, tmp_path):
    script(program, "shards-parallel.sh", tmp_path, *SEARCH)
    assert "another search" in script(program, "shards-parallel.sh", tmp_path, "8", "count", "queens", "size=9").stderr


def test_each_slurm_task_leaves_one_result(program, gordian, tmp_path):
    for task in range(1, 9):
        assert script(program, "shards-slurm.sh", tmp_path, *SEARCH, SLURM_ARRAY_TASK_ID=str(task)).returncode == 0
    assert gordian("merge", *tmp_path.glob("*.json")).stdout == "14200\n"
