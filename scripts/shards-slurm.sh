#!/usr/bin/env bash
# One shard for each task of a Slurm job array, which must run from 1 to N without gaps.
#
#   sbatch --wait --array=1-64 shards-slurm.sh FOLDER 64 count queens size=17
#   gordian merge FOLDER/*.json
#
# FOLDER must be on a file system that the nodes share. A finished shard is not run again, so the same
# command resumes. GORDIAN names the program (default: gordian).
#SBATCH --job-name=gordian
#SBATCH --cpus-per-task=1
set -euo pipefail

folder=${1:?name a folder for the results} shards=${2:?give the number of shards}
shard=${SLURM_ARRAY_TASK_ID:?run this with sbatch --array=1-N}
shift 2

result=$folder/$shard.json
if [[ ! -e $result ]]; then
    mkdir -p "$folder"
    "${GORDIAN:-gordian}" "$@" --json -p "${SLURM_CPUS_PER_TASK:-1}" --shard "$shard/$shards" >"$result.draft"
    mv "$result.draft" "$result"
fi
