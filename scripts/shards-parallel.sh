#!/usr/bin/env bash
# Runs a search as N shards under GNU parallel, then merges them.
#
#   shards-parallel.sh FOLDER N COMMAND INSTANCE... [-- PARALLEL OPTION...]
#
#   shards-parallel.sh run17 64 count queens size=17
#   shards-parallel.sh run17 64 count queens size=17 -- --sshlogin one,two
#
# Results and the job log go to FOLDER. After an interruption, the same command does only the shards
# that are not finished. GORDIAN names the program (default: gordian), which every host must have.
set -euo pipefail

if (($# < 4)); then
    sed -n '2,10s/^# \{0,1\}//p' "$0" >&2
    exit 2
fi
folder=$1 shards=$2 program=${GORDIAN:-gordian}
shift 2
search=()
while (($#)) && [[ $1 != -- ]]; do
    search+=("$1")
    shift
done
(($# == 0)) || shift

# What makes this search what it is: the program's version, the arguments, and the contents of the files that they name.
fingerprint() {
    "$program" --version
    printf '%q\n' "$shards" "$@"
    for word; do
        if [[ -f ${word#*=@} ]]; then cksum <"${word#*=@}"; fi
    done
}

# Quoted here once, and hidden from parallel's {} replacement, so that an argument stays text.
command=$(printf '%q ' "$program" "${search[@]}")
mkdir -p "$folder"
if [[ (-e $folder/search || -e $folder/joblog) && $(cat "$folder/search" 2>/dev/null) != "$(fingerprint "${search[@]}")" ]]; then
    echo "$folder holds the shards of another search; name a new folder" >&2
    exit 2
fi
fingerprint "${search[@]}" >"$folder/search"

# Each shard takes one thread, and parallel runs one for each core. A failed shard is for merge to name.
seq "$shards" | parallel --joblog "$folder/joblog" --resume-failed --results "$folder/{}.result" "$@" \
    "$command --json -p 1 --shard {}/$shards" >/dev/null || true
"$program" merge "$folder"/*.result
