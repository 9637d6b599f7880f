//! `--solver`, with shell scripts that stand in for solvers.
#![cfg(unix)]

use serde_json::json;

use crate::run::{Run, file, gordian, piped};

/// Solves four queens with a script, which gets `arguments`.
fn solve_with(script: &str, arguments: &str, options: &[&str]) -> Run {
    let folder = tempfile::tempdir().unwrap();
    let solver = format!("sh '{}' {arguments}", file(&folder, "my solver", script));
    gordian(&[&["solve", "queens", "size=4", "--solver", &solver], options].concat())
}

#[test]
fn the_answer_comes_from_standard_output_or_the_named_file() {
    let printed = solve_with("grep -q '^p cnf' \"$1\" && echo 's SATISFIABLE\nv 2 8 9 15 0'; exit 10", "", &["--json"]);
    let filed = solve_with("echo chatter; echo 'SAT\n2 8 9 15 0' > \"$1\"", "{output} {input}", &["--json"]);
    let as_clasp = solve_with("echo 'v 2 8 9 15 0\ns SATISFIABLE'; exit 30", "", &["--json"]);
    let as_glucose = solve_with("echo '2 8 9 15 0' > \"$2\"; exit 10", "{input} {output}", &["--json"]);
    for run in [printed, filed, as_clasp, as_glucose] {
        assert_eq!(run.exits(0).solutions(), [json!({"queens": [2, 4, 1, 3]})]);
    }
}

#[test]
fn no_shell_reads_the_command() {
    let run = solve_with("echo \"$1|$2|$3\" >&2; exit 1", "'$HOME; *' > `date`", &[]).exits(4);
    assert!(run.stderr.contains("$HOME; *|>|`date`"), "{}", run.stderr);
}

#[test]
fn its_impossible_is_labelled_unverified() {
    let script = "echo s UNSATISFIABLE; exit 20";
    assert!(solve_with(script, "", &[]).exits(1).stdout.contains("unverified"));
    assert_eq!(solve_with(script, "", &["--json"]).exits(1).summary()["verified"], false);
}

#[test]
fn each_way_to_fail_is_reported_as_that() {
    for (script, code, words) in [
        ("kill -SEGV $$", 4, "crashed"),
        ("echo 'out of memory' >&2; exit 3", 4, "out of memory"),
        ("true", 4, "said nothing"),
        ("echo 's SATISFIABLE\nv 1 6 11 16 0'", 4, "wrong model"),
        ("echo s UNSATISFIABLE; exit 10", 4, "contradicts"),
        ("echo s UNKNOWN", 3, "gave up"),
        ("echo s INDETERMINATE; exit 15", 3, "gave up"),
    ] {
        assert!(solve_with(script, "", &[]).exits(code).stderr.contains(words), "{script}");
    }
    gordian(&["solve", "queens", "size=4", "--solver", "./no-such-solver"]).refuses("could not be started");
    gordian(&["solve", "queens", "size=4", "--solver", r"C:\tools\kissat.exe -q"]).refuses(r"`C:\tools\kissat.exe`");
    gordian(&["solve", "queens", "size=4", "--solver", "'open"]).refuses("never closed");
}

/// Looks again and again, for up to a minute.
#[cfg(target_os = "linux")]
fn eventually<T>(look: impl Fn() -> Option<T>) -> T {
    let mut looks = (0..6000).inspect(|_| std::thread::sleep(std::time::Duration::from_millis(10)));
    looks.find_map(|_| look()).expect("it did not happen")
}

#[test]
#[cfg(target_os = "linux")]
fn the_solver_ends_with_us() {
    use std::fs;
    use std::process::Command;

    use crate::run::command;

    let has_ended =
        |pid: &str| fs::read_to_string(format!("/proc/{pid}/stat")).map_or(true, |stat| stat.contains(") Z "));
    // Ctrl-C ends what the solver has started too. When we are killed, the system ends the solver itself.
    for (signal, script) in
        [("-INT", "sleep 100 & echo $! > \"$1\"; wait"), ("-KILL", "echo $$ > \"$1\"; exec sleep 100")]
    {
        let folder = tempfile::tempdir().unwrap();
        let (script, record) = (file(&folder, "solver", script), file(&folder, "pid", ""));
        let mut run = command(&["solve", "queens", "size=4", "--solver", &format!("sh '{script}' '{record}'")]);
        let mut run = run.env("TMPDIR", folder.path()).spawn().unwrap();
        let pid = eventually(|| fs::read_to_string(&record).unwrap().strip_suffix('\n').map(String::from));
        assert!(!has_ended(&pid));
        Command::new("sh").args(["-c", &format!("kill {signal} {}", run.id())]).status().unwrap();
        assert_eq!(run.wait().unwrap().code(), (signal == "-INT").then_some(130));
        eventually(|| has_ended(&pid).then_some(()));
    }
}

#[test]
#[cfg(feature = "cadical")]
fn the_environment_sets_no_option_of_cadical() {
    let folder = tempfile::tempdir().unwrap();
    let proof = |variables: &[(&str, &str)]| {
        let path = file(&folder, "proof.drat", "");
        let mut run =
            crate::run::command(&["solve", "instances/cnf/pigeons.cnf", "--backend", "cadical", "--proof", &path]);
        assert_eq!(run.envs(variables.iter().copied()).output().unwrap().status.code(), Some(1));
        std::fs::read(path).unwrap()
    };
    assert_eq!(proof(&[("CADICAL_LRAT", "1"), ("CADICAL_FACTOR", "1")]), proof(&[]));
}

#[test]
fn merged_shards_stay_unverified() {
    let shard = solve_with("echo s UNSATISFIABLE", "", &["--json", "--shard", "1/1"]).exits(0);
    assert_eq!(piped(shard.stdout, &["merge", "-", "--json"]).exits(1).summary()["verified"], false);
}
