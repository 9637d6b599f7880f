//! The global constraints have the published counts, and a failed check names the cells.

use super::{control, program};
use crate::backend::{Backend, Backtrack, Ilp, Learn, Sat, SatSolver};
use crate::encode::Encoding;
use crate::engine::Engine;
use crate::puzzle::{Claim, Puzzle, Solutions, Source};

fn loops(n: u32) -> String {
    format!("from across[1..{n}, 1..{n} - 1], down[1..{n} - 1, 1..{n}] in bool where loop(across, down)")
}

fn connected(n: u32) -> String {
    format!("from g[1..{n}, 1..{n}] in bool where connected(g)")
}

fn circuits(n: u32) -> String {
    format!("from next[1..{n}] in 1..{n} where circuit(next)")
}

fn count(text: &str, which: Solutions) -> String {
    Engine::auto().count(&program(text), which, &control()).unwrap().tally.count.to_string()
}

#[test]
fn counts_are_the_published_ones() {
    let tours = loops(6) + " where all(any(edges(across, down, r, c)) for r, c in 1..6)";
    // OEIS A140517, A003763, A059525 and A000142.
    for (text, expected) in [(loops(5), "9349"), (tours, "1072"), (connected(4), "11507"), (circuits(7), "720")] {
        assert_eq!(count(&text, Solutions::All), expected, "{text}");
    }
}

#[test]
fn all_back_ends_agree_on_small_sizes_and_on_the_opposites() {
    let mut backends: Vec<Box<dyn Backend>> = vec![Box::new(Backtrack), Box::new(Learn), Box::new(Ilp)];
    backends.extend(SatSolver::linked().into_iter().map(|solver| Box::new(Sat::new(solver, Encoding::default())) as _));
    let opposite = |text: String| text.replace("where", "where not");
    for (text, expected) in [
        (loops(3), 13_u8),
        (connected(2), 14),
        (circuits(4), 6),
        (opposite(connected(2)), 2),
        (opposite(circuits(3)), 25),
    ] {
        let model = program(&text).model().unwrap();
        for backend in &backends {
            assert_eq!(
                backend.count(&model, &control()).unwrap().count,
                expected.into(),
                "{} on {text}",
                backend.name()
            );
        }
    }
}

#[test]
fn a_failed_check_names_the_cells() {
    for (text, answer, words) in [
        (connected(3), "110 000 001", "nothing joins g[3,3] to g[1,1]"),
        (connected(2).replace("(g)", "(not g)"), "01 10", "nothing joins g[1,1] to g[2,2]"),
        (loops(2), "1 0 1 1", "the line ends at point [2,1]"),
        (circuits(4), "2 1 4 3", "next[2] closes a tour of only 1 and 2"),
        (
            "from g[1..4] in bool where runs(g, [1, 1])".into(),
            "1100",
            "from g[1] to g[4] the stretches are [2], not [1, 1]",
        ),
        (
            "from g[1..3] in bool where islands(g, [1, 0, 0])".into(),
            "110",
            "the island of g[1] and g[2] has 2 cells, not 1",
        ),
        ("from s[1..3] in 0..9 where no_overlap(s, [2, 2, 2])".into(), "0 5 1", "s[1] and s[3] overlap"),
        (
            "from s[1..2] in 0..9 where cumulative(s, [2, 2], [2, 1], 2)".into(),
            "0 1",
            "at time 1 the demand of s[1] and s[2] is 3",
        ),
        (
            "from g[1..3] in bool where all(not (a and b) for (a, b) in neighbours(g))".into(),
            "011",
            "for a = g[2], b = g[3]",
        ),
    ] {
        let judgement = program(&text).judge(&Claim::new(Source::new("answer", answer)), &control()).unwrap();
        let fault = judgement.verdict.unwrap().unwrap_err().0;
        assert!(fault.contains(words), "{fault}");
    }
}

#[test]
fn declared_symmetries_give_the_published_numbers_of_classes() {
    let queens = include_str!("../../../instances/query/queens-symmetric.query");
    let latin = "from g[1..4, 1..4] in 1..4 where all(distinct(line) for line in g + columns(g)) symmetry rows(g), columns(g), values(g)";
    // OEIS A002562, A040082 and, for cycles in a grid of 3 by 3 points, by hand: 1 by 1, 1 by 2, 2 by 1, an L, 2 by 2.
    for (text, expected) in
        [(queens.into(), "12"), (latin.into(), "2"), (loops(3) + " symmetry reflections(across, down)", "5")]
    {
        assert_eq!(count(&text, Solutions::UpToSymmetry), expected, "{text}");
    }
}
