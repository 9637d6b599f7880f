//! `gordian bench`

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use serde_json::Value as Json;

use crate::run::{BACKENDS, Run, file, gordian, piped};

/// `line` is cut at spaces, and `more` is not. The limit is long, so that a busy machine fails no test.
fn bench(line: &str, more: &[&str]) -> Run {
    let limit: &[&str] = if line.contains("-t ") { &[] } else { &["-t", "5min"] };
    gordian(&[&["bench"], &line.split_whitespace().collect::<Vec<_>>()[..], more, limit].concat())
}

fn runs(run: &Run) -> Vec<Json> {
    run.lines().iter().filter_map(|line| line.get("run").cloned()).collect()
}

fn column(run: &Run, name: &str) -> Vec<String> {
    runs(run).iter().map(|run| run[name].as_str().map_or_else(|| run[name].to_string(), str::to_owned)).collect()
}

fn rows(path: impl AsRef<Path>) -> Vec<BTreeMap<String, String>> {
    csv::Reader::from_path(path).unwrap().deserialize().map(Result::unwrap).collect()
}

#[test]
fn a_sweep_runs_on_every_back_end() {
    let run = bench("queens size=3..5 --task count --json --backend", &[&BACKENDS.join(",")]).exits(0);
    let counts = ["0", "2", "10"].map(|count| vec![count; BACKENDS.len()]).concat();
    assert_eq!(column(&run, "count"), counts);
    let summary = run.summary();
    assert_eq!((&summary["status"], &summary["finished"]), (&"agree".into(), &counts.len().into()));
    assert!(summary["version"].as_str().unwrap().starts_with(env!("CARGO_PKG_VERSION")));
    assert!(summary["machine"].as_str().unwrap().contains(std::env::consts::ARCH));
}

#[test]
fn encodings_and_seeds_multiply_and_the_sizes_are_those_of_the_export() {
    let run = bench("queens size=8 --encoding int=direct,amo=pairwise,product --seeds 2 -r 7 --json", &[]).exits(0);
    assert_eq!(column(&run, "seed"), ["7", "8", "7", "8"]);
    for run in runs(&run) {
        let export = gordian(&["export", "queens", "size=8", "--encoding", run["encoding"].as_str().unwrap()]);
        assert!(export.stdout.contains(&format!("p cnf {} {}\n", run["variables"], run["clauses"])), "{run}");
        let parts = ["reading_seconds", "encoding_seconds", "solving_seconds"].map(|part| run[part].as_f64().unwrap());
        assert!((parts.iter().sum::<f64>() - run["seconds"].as_f64().unwrap()).abs() < 1e-9, "{run}");
        assert!(cfg!(not(unix)) || run["peak_bytes"].as_u64().unwrap() > 500_000, "{run}");
    }
    bench("queens size=8 --backend ilp --encoding all", &[]).refuses("--encoding");
}

#[test]
fn a_timeout_costs_twice_the_limit_and_a_refusal_loses_nothing_else() {
    let slow = bench("squares size=15 --backend varisat -t 100ms --json", &[]).exits(0);
    assert_eq!(column(&slow, "status"), ["timeout"]);
    assert_eq!(slow.summary()["solvers"][0]["par2"], 0.2);
    let run = bench("beads length=100000,3 --backend varisat --json", &[]).exits(0);
    assert_eq!(column(&run, "status"), ["refused", "solved"]);
    bench("beads length=100000 --backend varisat", &[]).refuses("limit");
}

#[cfg(target_os = "linux")]
#[test]
fn a_run_that_outgrows_its_memory_loses_nothing_else() {
    let run = bench("beads length=900,3 --backend varisat --memory 64 --json", &[]).exits(0);
    assert_eq!(column(&run, "status"), ["crashed", "solved"]);
}

#[test]
fn a_folder_gives_each_instance_of_each_file_and_survives_a_bad_one() {
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir(folder.path().join("inner")).unwrap();
    file(&folder, "a.json", r#"{"puzzle": "queens", "size": 3} {"puzzle": "beads", "length": 4}"#);
    file(&folder, "b.cnf", "p cnf 1 1\nx 0\n");
    file(&folder, "inner/c.cnf", "p cnf 1 1\n1 0\n");
    file(&folder, "notes.txt", "no instance");
    let root = folder.path().to_str().unwrap();
    let run = bench("--backend auto --json", &[root]).exits(2);
    let names = ["a.json #1", "a.json #2", "inner/c.cnf"].map(|name| format!("{root}/{name}"));
    assert_eq!(column(&run, "instance"), names);
    assert_eq!(column(&run, "status"), ["impossible", "solved", "solved"]);
    assert!(run.stderr.contains("b.cnf:2:1"), "{}", run.stderr);
}

#[test]
fn standard_input_serves_every_run() {
    let run =
        piped("p cnf 2 0", &["bench", "cnf", "-", "--task=count", "--backend=auto,varisat", "--json", "-t", "5min"]);
    assert_eq!(column(&run.exits(0), "count"), ["4", "4"]);
}

#[test]
fn a_slip_is_reported_once() {
    let run = bench("queens sise=4..6", &[]).exits(2);
    assert_eq!((&*run.stdout, run.stderr.matches("did you mean `size`").count()), ("", 3));
    bench("qeens size=4", &[]).refuses("did you mean `queens`");
    bench("missing.cnf", &[]).refuses("cannot read");
    bench("queens size=4 --csv missing/runs.csv", &[]).refuses("cannot write");
}

#[test]
fn names_stay_text_in_the_sheet() {
    let folder = tempfile::tempdir().unwrap();
    let name = "=SUM(1,2) 'a'.cnf";
    file(&folder, name, "p cnf 1 0");
    let mut command = crate::run::command(&["bench", name, "--backend", "auto", "--csv", "runs.csv"]);
    assert!(command.current_dir(&folder).output().unwrap().status.success());
    assert_eq!(rows(folder.path().join("runs.csv"))[0]["instance"], format!("'{name}"));
}

#[test]
fn the_table_the_sheet_and_the_plot_cover_the_same_runs() {
    let folder = tempfile::tempdir().unwrap();
    let [csv, svg] = ["runs.csv", "plot.svg"].map(|name| file(&folder, name, ""));
    for (option, axis, dots) in [("", "size", 6), ("--cactus", "runs finished", 12)] {
        let line = format!("queens size=4..6 --backend backtrack,varisat --seeds 2 {option}");
        let run = bench(&line, &["--csv", &csv, "--svg", &svg]).exits(0);
        assert_eq!(run.stdout.lines().filter(|line| line.starts_with("queens size=")).count(), 6);
        assert_eq!(rows(&csv).iter().filter(|row| row["status"] == "solved").count(), 12);
        let plot = fs::read_to_string(&svg).unwrap();
        assert_eq!((plot.matches("<circle").count(), plot.contains(axis)), (dots, true));
    }
}

#[cfg(unix)]
mod outside {
    use super::*;

    #[test]
    fn a_solver_that_lies_is_exit_4() {
        let liar =
            |reply: &str| bench("queens size=4 --backend auto --json --solver", &[&format!("sh -c 'echo {reply}'")]);
        let denial = liar("s UNSATISFIABLE").exits(4);
        assert_eq!(denial.summary()["status"], "disagree");
        assert!(denial.stderr.contains("says impossible, but auto found a solution"), "{}", denial.stderr);
        assert_eq!(column(&liar("s SATISFIABLE; echo v -1 0").exits(4), "status"), ["solved", "wrong"]);
        assert_eq!(column(&liar("; exit 7").exits(0), "status"), ["solved", "crashed"]);
    }

    #[test]
    fn rows_are_on_disk_while_a_later_run_hangs_and_ctrl_c_keeps_them() {
        let folder = tempfile::tempdir().unwrap();
        let csv = file(&folder, "runs.csv", "");
        let line =
            ["bench", "queens", "size=4", "--backend=auto", "--solver=sh -c 'sleep 600'", "-t=none", "--csv", &csv];
        let mut child = crate::run::command(&line).spawn().unwrap();
        while !fs::read_to_string(&csv).unwrap().contains("solved") {
            assert_eq!(child.try_wait().unwrap(), None);
            std::thread::sleep(std::time::Duration::from_millis(10));
        }
        std::process::Command::new("sh").args(["-c", &format!("kill -INT {}", child.id())]).status().unwrap();
        assert_eq!((child.wait().unwrap().code(), rows(&csv).len()), (Some(130), 1));
    }
}

#[test]
fn each_method_that_list_shows_is_run_alone() {
    let list = gordian(&["list", "--json"]).exits(0).summary();
    let beads = list["families"].as_array().unwrap().iter().find(|family| family["name"] == "beads").unwrap();
    let run = bench("beads length=6 --task count --json", &[]).exits(0);
    let methods = beads["methods"].as_object().unwrap();
    assert!(methods.len() > 1);
    assert!(BACKENDS.iter().all(|backend| column(&run, "backend").contains(&backend.to_string())));
    for method in methods.keys() {
        assert!(column(&run, "backend").contains(method));
        let summary = gordian(&["count", "beads", "length=6", "--method", method, "--json"]).exits(0).summary();
        assert_eq!((&summary["count"], &summary["method"]), (&"14".into(), &method.as_str().into()));
    }
}
