#!/usr/bin/env bash
# Fuzz parsers, each for a number of seconds. Needs `cargo install --locked cargo-fuzz`, and no nightly toolchain.
#
#     fuzz/run.sh SECONDS [PARSER...]
#
# The parsers are the folders of fuzz/seeds; the default is all. An input that fails is saved in fuzz/artifacts.
set -euo pipefail
cd "$(dirname "$0")"
seconds=${1:?usage: fuzz/run.sh SECONDS [PARSER...]}
shift
(($#)) || set -- seeds/*
cp manifest.toml Cargo.toml

for parser in "${@#seeds/}"; do
    mkdir -p "corpus/$parser" "artifacts/$parser"
    PARSER=$parser cargo fuzz run --sanitizer none --codegen-units 256 parsers "corpus/$parser" "seeds/$parser" -- \
        -max_total_time="$seconds" -max_len=2048 -timeout=30 -artifact_prefix="artifacts/$parser/"
done
