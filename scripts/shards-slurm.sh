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
program=${GORDIAN:-gordian}
shift 2

# What makes this search what it is: the program's version, the arguments, and the contents of the files that they name.
fingerprint() {
    "$program" --version
    printf '%q\n' "$shards" "$@"
    for word; do
        if [[ -f ${word#*=@} ]]; then cksum <"${word#*=@}"; fi
    done
}

# The first task marks an empty folder as this search's. A link is made whole or not at all, however many race.
mkdir -p "$folder"
result=$folder/$shard.json
fingerprint "$@" >"$result.draft"
compgen -G "$folder/*.json" >/dev/null || ln "$result.draft" "$folder/search" 2>/dev/null || true
rm "$result.draft"
if [[ $(cat "$folder/search" 2>/dev/null) != "$(fingerprint "$@")" ]]; then
    echo "$folder holds the shards of another search; name a new folder" >&2
    exit 2
fi

# A shard that a limit or a signal stops is kept, since its best answer can be merged, and is run again next time.
if ! grep -qs '^{"status":"partial"' "$result"; then
    trap : TERM
    code=0
    "$program" "$@" --json -p "${SLURM_CPUS_PER_TASK:-1}" --shard "$shard/$shards" >"$result.draft" || code=$?
    if grep -q '^{"status":.*"shard":' "$result.draft"; then mv "$result.draft" "$result"; fi
    exit "$code"
fi
