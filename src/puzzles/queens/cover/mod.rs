//! Exhaustive search as an exact cover: always fill the row or column that has the fewest open cells.
//!
//! It suits boards on which few cells are open, whatever their size.

mod crowding;
mod lines;
mod state;

use fastrand::Rng;
use itertools::Itertools;

use self::lines::Lines;
use self::state::{Next, State};
use super::position::Position;
use crate::search::{Control, Credit, Ending, Failure, Sink, Stat, Value, for_each_part, split};

/// A shard gets many parts, so that their uneven sizes average out.
const PARTS_PER_SHARD: usize = 64;
/// Enough for the threads of one machine.
const FEWEST_PARTS: usize = 256;
/// The cells closed between two looks at the clock, roughly.
const PATIENCE: usize = 1 << 20;
/// The random descents behind an estimate.
const DIVES: u32 = 200;

/// Some queens, each after the number of cells that it closes, so that the most promising part sorts first.
type Part = Vec<(usize, u32)>;

/// The search of one position.
pub(super) struct Cover<'a> {
    position: &'a Position<'a>,
    lines: Lines,
}

/// What one thread keeps from part to part.
struct Worker<'a> {
    state: State<'a>,
    answer: Vec<Value>,
    nodes: u64,
}

impl<'a> Cover<'a> {
    pub fn new(position: &'a Position) -> Result<Self, Failure> {
        position.fit_for("an exhaustive search")?;
        Ok(Self { position, lines: Lines::of(position) })
    }

    /// Describes lines that cannot all have a queen, if matching finds some.
    pub fn crowding(&self, control: &Control) -> Option<String> {
        crowding::find(&self.lines, control)
    }

    /// Gives the sink every solution.
    pub fn list(&self, control: &Control, sink: Sink) -> Ending {
        control.monitor().credit(Credit::algorithm("exact cover"));
        let Ok(parts) = self.parts(control) else { return Ending::Stopped };
        let new_worker = || Worker { state: State::new(&self.lines), answer: self.position.answer().into(), nodes: 0 };
        let (workers, ending) = for_each_part(control, parts.len(), new_worker, |worker, number, control| {
            worker.state.reset();
            parts[number].iter().for_each(|&(_, queen)| worker.state.place(queen));
            self.search(worker, control, sink)
        });
        control.monitor().add(Stat::Nodes, workers.iter().map(|worker| worker.nodes).sum());
        ending
    }

    /// The queens that each part starts with, the most promising first. They depend on the position and shards alone.
    fn parts(&self, control: &Control) -> Result<Vec<Part>, Ending> {
        let (mut state, wanted) =
            (State::new(&self.lines), FEWEST_PARTS.max(PARTS_PER_SHARD * control.shard().total()));
        let size = |part: &Part| (part.len() < self.position.missing()).then_some(());
        let mut parts = split(control, vec![Part::new()], wanted, size, |mut part, parts| {
            state.reset();
            part.iter().for_each(|&(_, queen)| state.place(queen));
            while let Next::Fill(line, 1) = state.next() {
                let queen = state.mildest(line);
                part.push((0, queen));
                state.place(queen);
            }
            match state.next() {
                Next::DeadEnd => {}
                Next::Solved => parts.push(part),
                Next::Fill(line, _) => {
                    let queens = state.open_cells(line).map(|cell| (state.reach(cell), cell)).sorted();
                    parts.extend(queens.map(|queen| [&part[..], &[queen]].concat()));
                }
            }
            Ok(())
        })?;
        parts.sort_unstable();
        Ok(parts)
    }

    /// Tries each queen and then rules it out, so the next choice may be on another line.
    fn search(&self, Worker { state, answer, nodes }: &mut Worker, control: &Control, sink: Sink) -> Ending {
        // For each queen of this search, whether its line had other cells.
        let mut had_choice = Vec::new();
        let interval = (PATIENCE / (16 * self.position.missing().max(1))).next_power_of_two() as u64;
        loop {
            match state.next() {
                Next::Fill(line, cells) => {
                    state.place(state.mildest(line));
                    had_choice.push(cells > 1);
                    *nodes += 1;
                    if *nodes & (interval - 1) == 0 && control.stopped() {
                        return Ending::Stopped;
                    }
                    continue;
                }
                Next::Solved => {
                    state.queens().map(|cell| self.lines.place_of(cell)).for_each(|at| answer[at.row] = at.value());
                    if sink(answer).is_break() {
                        return Ending::Enough;
                    }
                }
                Next::DeadEnd => {}
            }
            let mut lifted = std::iter::from_fn(|| Some((had_choice.pop()?, state.lift()?)));
            match lifted.find(|&(had_choice, _)| had_choice) {
                Some((_, queen)) => state.close(queen),
                None => return Ending::Exhausted,
            }
        }
    }

    /// Estimates the queens that this search places, and those that one going down the rows places.
    pub fn estimates(&self) -> [f64; 2] {
        let tightest = |state: &State| match state.next() {
            Next::Fill(line, _) => Some(line),
            Next::Solved | Next::DeadEnd => None,
        };
        let next_row = |state: &State| tightest(state).map(|_| state.queens().len());
        [self.estimate(tightest), self.estimate(next_row)]
    }

    /// Knuth's estimate: a random descent stands for as many nodes as the product of its choices.
    fn estimate(&self, choose: impl Fn(&State) -> Option<usize>) -> f64 {
        let (mut state, mut rng, mut nodes) = (State::new(&self.lines), Rng::with_seed(0), 0.0);
        for _ in 0..DIVES {
            state.reset();
            let mut width = 1.0;
            while let Some(line) = choose(&state) {
                let cells: Vec<_> = state.open_cells(line).collect();
                width *= cells.len() as f64;
                nodes += width;
                state.place(cells[rng.u32(..cells.len() as u32) as usize]);
            }
        }
        nodes / f64::from(DIVES)
    }
}
