//! Every option of every command, on every family: it takes effect, or it is refused before anything is printed.

use std::path::Path;

use itertools::Itertools;
use serde_json::Value as Json;

use crate::run::{Run, gordian, piped};

/// Stands for a file in a new folder.
const FILE: &str = "FILE";

/// What a run with an option must show, given the same run without it and the file that it may have written.
type Effect = fn(&Run, &Run, &Path) -> bool;

fn output(run: &Run) -> String {
    format!("{}{}", run.stdout, run.stderr)
}

fn is_json(run: &Run) -> bool {
    !run.stdout.is_empty() && run.stdout.lines().all(|line| serde_json::from_str::<Json>(line).is_ok())
}

const DIFFERS: Effect = |with, without, _| output(with) != output(without);
const WRITES: Effect = |with, _, file| file.exists() || with.stderr.contains("note: ");
/// A limit that is not reached, or a seed, need not show. `limits.rs` and `commands.rs` show them at work.
const BOUNDS: Effect = |with, without, _| with.code == without.code;

/// Each option with a value for it, and its effect.
const OPTIONS: &[(&str, &[&str], Effect)] = &[
    ("--time-limit", &["1h"], BOUNDS),
    ("--threads", &["1"], BOUNDS),
    ("--seed", &["5"], BOUNDS),
    ("--stats", &[], |with, _, _| with.stderr.contains("seconds: ")),
    ("--json", &[], |with, _, _| is_json(with)),
    ("--all", &[], DIFFERS),
    ("--random", &[], |with, _, _| with.stdout.contains("drawn uniformly")),
    ("--first", &["1"], DIFFERS),
    ("--all-optimal", &[], |with, _, _| with.stdout.contains("optimal: ")),
    // Which families know their symmetries has a test of its own.
    ("--up-to-symmetry", &[], BOUNDS),
    ("--backend", &["varisat", "-s"], |with, _, _| with.stderr.contains("backend: varisat")),
    ("--encoding", &["int=log", "-s"], |with, _, _| with.stderr.contains("encoding_") || with.stdout.contains("p cnf")),
    ("--formulation", &["plain", "-s"], |with, _, _| with.stderr.contains("backend: ilp")),
    ("--solver", &["no-such-solver"], |_, _, _| false),
    ("--method", &["construction", "-s"], |with, _, _| with.stderr.contains("method: construction")),
    ("--shard", &["1/2"], |with, _, _| with.stdout.contains("shard 1/2")),
    ("--svg", &[FILE], WRITES),
    // It needs `--svg`.
    ("--solution", &[], |_, _, _| false),
    ("--proof", &[FILE], WRITES),
    ("--output", &[FILE], |with, _, file| file.exists() && with.stdout.is_empty()),
    ("--competition", &[], |with, _, _| with.code == 10),
    ("--bound", &["9"], DIFFERS),
    ("--break-symmetry", &[], DIFFERS),
    ("--format", &["lp"], DIFFERS),
];

/// The long options in a command's help.
fn options_of(command: &str) -> Vec<String> {
    let help = gordian(&[command, "-h"]).exits(0).stdout;
    let named = help.lines().filter(|line| line.starts_with("  -") || line.starts_with("      --"));
    let names = named.filter_map(|line| line.split_whitespace().find(|word| word.starts_with("--")));
    names.filter(|name| !["--help", "--answer"].contains(name)).map(str::to_owned).collect()
}

/// Each family's example, as the words after `gordian solve`.
fn examples() -> Vec<Vec<String>> {
    let list = gordian(&["list", "--json"]).exits(0).summary();
    let example = |family: &Json| match family["name"].as_str() {
        // Their own examples would take seconds on some back ends.
        Some("squares") => owned(&["squares", "size=3"]),
        Some("hanging") => owned(&["hanging", "rule=A or B"]),
        Some("query") => owned(&["query", "text=from a, b in 1..3 where a < b"]),
        _ => shlex::split(family["example"].as_str().unwrap()).unwrap().split_off(2),
    };
    list["families"].as_array().unwrap().iter().map(example).collect()
}

/// Tries each option of a command. `words` gives the rest of its arguments and its input, for a family's example.
fn try_all(command: &str, words: impl Fn(&[&str]) -> (Vec<String>, String)) {
    let options = options_of(command);
    for example in examples() {
        let (words, input) = words(&example.iter().map(String::as_str).collect_vec());
        let line = [command].into_iter().chain(words.iter().map(String::as_str)).collect_vec();
        let without = piped(&input, &line);
        for option in &options {
            let known = OPTIONS.iter().find(|known| known.0 == option);
            let (_, values, effect) = known.unwrap_or_else(|| panic!("say here what {option} does"));
            let folder = tempfile::tempdir().unwrap();
            let file = folder.path().join("file");
            let values = values.iter().map(|&value| if value == FILE { file.to_str().unwrap() } else { value });
            let line = line.iter().copied().chain([option.as_str()]).chain(values).collect_vec();
            let with = piped(&input, &line);
            let is_refused = with.code == 2 && with.stdout.is_empty() && !file.exists();
            assert!(is_refused || effect(&with, &without, &file), "{line:?}\n{}", output(&with));
        }
    }
}

fn owned(words: &[&str]) -> Vec<String> {
    words.iter().map(|&word| word.into()).collect()
}

#[test]
fn on_the_commands_that_search() {
    for command in ["solve", "count", "unique", "forced", "hint", "export"] {
        try_all(command, |example| (owned(example), String::new()));
    }
}

#[test]
fn on_the_commands_that_read_results() {
    let solve = |example: &[&str], options: &[&str]| gordian(&[&["solve"], example, options].concat()).exits(0).stdout;
    try_all("check", |example| (owned(example), solve(example, &[])));
    try_all("merge", |example| (owned(&["-"]), solve(example, &["--shard=1/1", "--json"])));
    let folder = tempfile::tempdir().unwrap();
    let export = crate::run::file(&folder, "export.cnf", "");
    try_all("decode", |example| {
        gordian(&[&["export", "-o", &export], example].concat()).exits(0);
        (owned(&[&export]), "s UNSATISFIABLE".into())
    });
}

#[test]
fn on_the_commands_that_take_no_instance() {
    try_all("generate", |example| (owned(&[example[0], "size=5"]), String::new()));
    for command in [&["list"][..], &["schema"], &["completions", "bash"]] {
        for option in ["-t1s", "-p1", "-r1", "-s"] {
            gordian(&[command, &[option]].concat()).refuses("has no effect");
        }
    }
    assert!(is_json(&gordian(&["list", "--json"])) && is_json(&gordian(&["schema", "--json"])));
    gordian(&["completions", "bash", "--json"]).refuses("has no effect");
    gordian(&["bench", "queens", "size=4", "-s"]).refuses("has no effect");
    gordian(&["export", "queens", "size=4", "-r1"]).refuses("has no effect");
}

#[test]
fn symmetry_is_refused_where_none_is_known_or_no_list_is_asked_for() {
    for example in examples().iter().filter(|words| !["hanging", "queens", "squares", "beads"].contains(&&*words[0])) {
        for command in [
            "count --up-to-symmetry",
            "solve -a --up-to-symmetry",
            "crosscheck --up-to-symmetry",
            "export --break-symmetry",
        ] {
            let line = command.split(' ').chain(example.iter().map(String::as_str)).collect_vec();
            gordian(&line).refuses("no symmetries");
        }
    }
    gordian(&["solve", "queens", "size=8", "--up-to-symmetry"]).refuses("add -a");
    let lopsided = |option| gordian(&["count", "queens", "size=8", "placed=[[1,2]]", option]).exits(0).stdout;
    assert_eq!(lopsided("--up-to-symmetry"), lopsided("-p1"));
}

#[test]
fn a_picture_past_a_limit_is_refused_before_the_search() {
    let folder = tempfile::tempdir().unwrap();
    let svg = folder.path().join("picture.svg");
    for (instance, reason) in [
        (&["queens", "size=100001"][..], "limit of 100000"),
        (&["beads", "length=2001"], "limit of 2000"),
        (&["hanging", "rule=1 of 15", "construction=chain"], "limit of 50000"),
        (&["cnf", "text=p cnf 1 0"], "no picture"),
    ] {
        let run = gordian(&[&["solve", "--svg", svg.to_str().unwrap()], instance].concat());
        assert_eq!(run.stdout, "");
        run.refuses(reason);
    }
}
