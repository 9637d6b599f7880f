//! Gives each input to the parser that the environment variable `PARSER` names.

#![no_main]

use std::sync::LazyLock;

static PARSER: LazyLock<String> = LazyLock::new(|| std::env::var("PARSER").expect("set PARSER, or use fuzz/run.sh"));

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| gordian::cli::fuzzing::feed(&PARSER, bytes));
