//! Small jobs through the library, on one thread: `cargo bench`.

use divan::Bencher;
use gordian::backend::{Backtrack, Sat, SatSolver};
use gordian::encode::Encoding;
use gordian::engine::Engine;
use gordian::puzzle::{Puzzle, Solutions};
use gordian::query::Query;
use gordian::search::Control;

fn main() {
    divan::main();
}

/// A family's name and then its settings, with semicolons between.
fn puzzle(instance: &str) -> Box<dyn Puzzle> {
    let words: Vec<_> = instance.split("; ").collect();
    gordian::puzzles::family(words[0]).unwrap().puzzle(&words[1..]).unwrap()
}

fn time_solve(bencher: Bencher, engine: &Engine, instance: &str) {
    let (puzzle, control) = (puzzle(instance), Control::default().with_threads(1));
    bencher.bench_local(|| engine.solve(&*puzzle, &control).unwrap());
}

fn time_count(bencher: Bencher, engine: &Engine, instance: &str) {
    let (puzzle, control) = (puzzle(instance), Control::default().with_threads(1));
    bencher.bench_local(|| engine.count(&*puzzle, Solutions::All, &control).unwrap());
}

#[divan::bench(max_time = 1, args = ["queens; size=1000", "squares; size=14", "hanging; rule=2 of 4", "necklace; a=nicole; b=icolen"])]
fn solve_auto(bencher: Bencher, instance: &str) {
    time_solve(bencher, &Engine::auto(), instance);
}

#[divan::bench(max_time = 1, args = ["queens; size=30", "squares; size=10"])]
fn solve_sat(bencher: Bencher, instance: &str) {
    time_solve(bencher, &Engine::using(Sat::new(SatSolver::linked().remove(0), Encoding::default())), instance);
}

#[divan::bench(max_time = 1, args = ["queens; size=12", "squares; size=5", "beads; length=1000; colors=3"])]
fn count_auto(bencher: Bencher, instance: &str) {
    time_count(bencher, &Engine::auto(), instance);
}

#[divan::bench(max_time = 1, args = ["queens; size=10", "squares; size=4", "query; text=from x[1..7] in 1..7 where distinct(x)"])]
fn count_backtrack(bencher: Bencher, instance: &str) {
    time_count(bencher, &Engine::using(Backtrack), instance);
}

/// From a parsed query with its data to a model. The grid is a Latin square with some cells repeated.
#[divan::bench(max_time = 1, args = [17, 34, 68])]
fn compile_hitori(bencher: Bencher, size: usize) {
    let rule = "param clues
        let rows = 1..len(clues)
        let cols = 1..len(clues[1])
        from shaded[rows, cols] in bool
        where all(distinct(clues[r, c] for c in cols if not shaded[r, c]) for r in rows)
        where all(distinct(clues[r, c] for r in rows if not shaded[r, c]) for c in cols)
        where all(not (a and b) for (a, b) in neighbours(shaded))
        where connected([[not cell for cell in row] for row in shaded])";
    let clue = |r: usize, c: usize| (r + c + usize::from((r + 2 * c).is_multiple_of(3)) * (1 + r % 5)) % size + 1;
    let clues: Vec<Vec<_>> = (0..size).map(|r| (0..size).map(|c| clue(r, c)).collect()).collect();
    let query = Query::parse(rule).unwrap().with("clues", clues);
    bencher.bench_local(|| query.puzzle().unwrap().model().unwrap());
}
