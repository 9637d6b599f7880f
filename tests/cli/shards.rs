//! Shards and `merge`. Counts are from OEIS A000170, A002562 and A018803.

use itertools::Itertools;
use serde_json::Value as Json;

use crate::run::{Run, gordian, piped};

fn shards(total: usize, args: &[&str]) -> Vec<String> {
    let shard = |index| gordian(&[args, &["--json", "--shard", &format!("{index}/{total}")]].concat()).exits(0);
    let partial =
        |run: &Run| assert_eq!((&run.summary()["status"], run.summary().get("count")), (&"partial".into(), None));
    (1..=total).map(shard).inspect(partial).map(|run| run.stdout).collect()
}

fn merge(results: &[String]) -> Run {
    piped(results.concat(), &["merge", "-", "--json"])
}

#[test]
fn counts_merge_to_the_published_ones() {
    for backend in ["auto", "backtrack", "varisat"] {
        let merged =
            |args: &[&str]| merge(&shards(3, &[&["count", "--backend", backend], args].concat())).exits(0).summary();
        assert_eq!(merged(&["queens", "size=8"])["count"], "92");
        assert_eq!(merged(&["queens", "size=8", "--up-to-symmetry"])["count"], "12");
        assert_eq!(merged(&["squares", "size=3"])["count"], "276");
    }
}

#[test]
fn a_shard_is_the_same_on_any_number_of_threads() {
    for backend in ["auto", "backtrack"] {
        let found = |threads| {
            let args = ["count", "queens", "size=10", "--shard", "2/5", "--json", "--backend", backend, "-p", threads];
            gordian(&args).exits(0).summary()["found"].clone()
        };
        assert_eq!(found("1"), found("3"));
    }
}

#[test]
fn lists_and_verdicts_merge() {
    let listed = merge(&shards(4, &["solve", "queens", "size=7", "-a"])).exits(0);
    assert_eq!((listed.solutions().iter().unique().count(), &listed.summary()["count"]), (40, &"40".into()));
    assert_eq!(merge(&shards(4, &["solve", "queens", "size=6"])).exits(0).solutions().len(), 1);
    assert_eq!(merge(&shards(4, &["solve", "queens", "size=3"])).exits(1).summary()["status"], "impossible");
}

#[test]
fn the_best_of_the_shards_is_the_optimum() {
    let knapsack = "text=from a, b in 0..9 where 3 * a + 5 * b <= 22 maximize 4 * a + 7 * b";
    let best = (0..10).cartesian_product(0..10).filter(|(a, b)| 3 * a + 5 * b <= 22).map(|(a, b)| 4 * a + 7 * b).max();
    let summary = merge(&shards(3, &["solve", "query", knapsack])).exits(0).summary();
    assert_eq!((&summary["status"], summary["objective"].as_i64()), (&"optimal".into(), best));
}

#[test]
fn stopped_shards_give_their_best_answer_and_only_the_bound_that_all_have_proved() {
    let results = shards(2, &["solve", "query", "text=from a, b in 0..9 where a + b <= 12 maximize 2 * a + b"]);
    let merged = |bound: Json| {
        let (solution, summary) = results[1].trim_end().rsplit_once('\n').unwrap();
        let mut summary: Json = serde_json::from_str(summary).unwrap();
        (summary["status"], summary["bound"]) = ("unknown".into(), bound);
        merge(&[results[0].clone(), format!("{solution}\n{summary}\n")])
    };
    for (bound, status) in [(Json::Null, "solved"), (25.into(), "solved"), (21.into(), "optimal")] {
        let summary = merged(bound.clone()).exits(0).summary();
        assert_eq!(
            (&summary["status"], &summary["objective"], &summary["bound"]),
            (&status.into(), &21.into(), &bound)
        );
    }
    merged(0.into()).exits(4);
}

#[test]
fn merge_names_the_shard_that_is_wrong() {
    let [one, two, three] = &shards(3, &["count", "queens", "size=8"])[..] else { panic!() };
    let with = |last: &str| merge(&[one.clone(), two.clone(), last.into()]);
    with("").refuses("missing 1 of the 3 shards: 3/3");
    with(two).refuses("shard 2/3 is repeated");
    with(&three[..three.len() / 2]).refuses("cut short");
    with(&three.replace("partial", "unknown")).refuses("shard 3/3 is unfinished");
    with(&shards(3, &["count", "queens", "size=7"])[2]).refuses("the instances differ");
    with(&shards(3, &["count", "queens", "size=8", "--backend", "backtrack"])[2]).refuses("cut the work differently");
    with(&gordian(&["count", "queens", "size=8", "--json"]).stdout).refuses("not the result of a shard");
}

#[test]
fn merge_checks_answers_again() {
    let results = shards(1, &["solve", "queens", "size=4", "-a"]);
    merge(&[results[0].replace("[2,4,1,3]", "[1,2,3,4]")]).exits(4);
}

#[test]
fn results_in_format_1_still_open() {
    let record = |shard: &str| {
        let search = r#"{"format":1,"version":"0.1.0","task":"count","up_to_symmetry":false,"auto":true,"instance":{"puzzle":"queens","size":6}}"#;
        format!(r#"{{"status":"partial","shard":"{shard}","found":"2","search":{search}}}"#) + "\n"
    };
    assert_eq!(merge(&[record("1/2"), record("2/2")]).exits(0).summary()["count"], "4");
}
