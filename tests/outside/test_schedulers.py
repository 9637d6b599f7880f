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


def test_both_scripts_refuse_a_folder_after_the_instance_is_edited(program, tmp_path):
    instance = tmp_path / "board.json"
    for name in ["shards-parallel.sh", "shards-slurm.sh"]:
        for size, code in [(8, 0), (8, 0), (10, 2)]:
            instance.write_text(f'{{"puzzle": "queens", "size": {size}}}')
            done = script(program, name, tmp_path / name, "1", "count", instance, SLURM_ARRAY_TASK_ID="1")
            assert done.returncode == code, done.stderr
        assert "another search" in done.stderr


def test_slurm_refuses_other_arguments_and_results_of_unknown_origin(program, tmp_path):
    def count(size):
        return script(program, "shards-slurm.sh", tmp_path, "2", "count", "queens", size, SLURM_ARRAY_TASK_ID="1")

    assert count("size=8").returncode == 0
    assert "another search" in count("size=10").stderr
    (tmp_path / "search").unlink()
    assert "another search" in count("size=8").stderr


def test_stopped_shards_merge_to_their_best_word(program, gordian, tmp_path):
    search = ["2", "solve", "hanging", "rule=1 of 16", "-t", "1s"]
    for task in "12":
        assert script(program, "shards-slurm.sh", tmp_path, *search, SLURM_ARRAY_TASK_ID=task).returncode in (0, 3)
    summary = gordian("merge", *tmp_path.glob("*.json"), "--json", code=0).summary
    assert summary["status"] == "solved" and summary["objective"] <= 16 * 16
