//! Counts that could not be had one solution at a time, and random solutions.

use itertools::Itertools;
use num_bigint::BigUint;

use crate::run::gordian;

fn count(args: &[&str]) -> BigUint {
    gordian(&[&["count"], args].concat()).exits(0).stdout.trim().parse().unwrap()
}

const CHAIN: &str = "text=from x[1..40] in 1..10 where all(x[i] != x[i + 1] for i in 1..39)";

fn lights_out(side: usize) -> String {
    format!(
        "text=let n = {side} from p[0..n + 1, 0..n + 1] in 0..1
         where all(p[0, i] + p[n + 1, i] + p[i, 0] + p[i, n + 1] == 0 for i in 0..n + 1)
         where all((p[r, c] + p[r - 1, c] + p[r + 1, c] + p[r, c - 1] + p[r, c + 1]) % 2 == 1 for r, c in 1..n)"
    )
}

#[test]
fn a_chain_is_counted_by_the_counter() {
    assert_eq!(count(&["query", CHAIN]), BigUint::from(9_u8).pow(39) * 10_u8);
    assert_eq!(gordian(&["count", "query", CHAIN, "--json", "-s"]).summary()["method"], "counter");
    assert_eq!(count(&["queens", "size=6", "--backend", "counter"]), 4_u8.into());
}

#[test]
fn parts_that_suit_no_sweep_are_still_multiplied() {
    let queens =
        |q| format!("distinct({q}) and distinct({q}[i] + i for i in 1..9) and distinct({q}[i] - i for i in 1..9)");
    let text =
        format!("text=from a[1..9], b[1..9], c[1..9] in 1..9 where {}", ["a", "b", "c"].map(queens).join(" and "));
    // OEIS A000170.
    assert_eq!(count(&["query", &text]), BigUint::from(352_u16).pow(3));
}

#[test]
fn parity_is_settled_by_elimination() {
    // OEIS A075462.
    assert_eq!(count(&["query", &lights_out(19)]), 65_536_u32.into());
    gordian(&["unique", "query", &lights_out(20)]).exits(0);
    gordian(&["solve", "query", &lights_out(30)]).exits(0);
}

#[test]
fn classes_are_counted_under_many_colours() {
    // The 15 partitions of four corners, less the one that has them all alike, fall into 6 classes.
    for colours in ["colors=4", "colors=12"] {
        assert_eq!(count(&["squares", "size=2", colours, "--up-to-symmetry"]), 6_u8.into());
    }
    let grid = ["squares", "rows=3", "cols=3", "colors=4", "--up-to-symmetry"];
    assert_eq!(count(&grid), count(&[&grid[..], &["--backend", "backtrack"]].concat()));
    assert_eq!(gordian(&[&["count", "--json", "-s"], &grid[..]].concat()).summary()["method"], "burnside");
}

#[test]
fn a_random_solution_depends_on_the_seed_and_says_how_it_was_drawn() {
    let draw = |seed: &str| gordian(&["solve", "query", CHAIN, "--random", "--json", "-r", seed]).exits(0);
    assert_eq!(draw("1").summary()["uniform"], true);
    assert_eq!(draw("1").lines()[0], draw("1").lines()[0]);
    assert!(["1", "2", "3"].map(|seed| draw(seed).lines()[0].to_string()).iter().all_unique());
    let hurried = gordian(&["solve", "queens", "size=200", "--random", "--json", "-t", "1s"]).exits(0);
    assert_eq!(hurried.summary()["uniform"], false);
    gordian(&["solve", "queens", "size=3", "--random"]).exits(1);
}
