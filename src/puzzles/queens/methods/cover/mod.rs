//! Exhaustive search as an exact cover: always fill the row or column that has the fewest open cells.
//!
//! It suits boards on which few cells are open, whatever their size.

mod lines;
mod matching;
mod state;

use fastrand::Rng;
use itertools::Itertools;

use self::lines::Lines;
use self::state::{Next, State};
use super::position::Position;
use crate::search::{Control, Ending, Failure, Sink, Stat, Value, for_each_part, split};

/// A shard gets many parts, so that their uneven sizes average out.
const PARTS_PER_SHARD: usize = 64;
/// Enough for the threads of one machine.
const FEWEST_PARTS: usize = 256;
/// The cells closed between two looks at the clock, roughly.
const POLL_INTERVAL: usize = 1 << 20;
/// A queen closes up to four lines of cells, each of which is counted on four lines.
const CLOSED_PER_MISSING: usize = 16;
/// The random descents behind an estimate.
const PROBES: u32 = 200;

/// Some queens, each after the number of cells that it closes, so that the most promising part sorts first.
type Part = Vec<(usize, u32)>;

/// The search of one position.
pub(super) struct Cover<'a> {
    position: &'a Position<'a>,
    lines: Lines,
}

/// What one thread keeps from part to part.
struct Dfs<'a> {
    state: State<'a>,
    answer: Vec<Value>,
    nodes: u64,
}

impl<'a> Cover<'a> {
    pub fn new(position: &'a Position) -> Result<Self, Failure> {
        position.board.fit_for("an exhaustive search")?;
        Ok(Self { position, lines: Lines::of(position) })
    }

    /// Describes lines that cannot all have a queen, if matching finds some.
    pub fn hall_violation(&self, control: &Control) -> Option<String> {
        matching::hall_violation(&self.lines, control)
    }

    /// Gives the sink every solution.
    pub fn list(&self, control: &Control, sink: Sink) -> Ending {
        let Ok(parts) = self.parts(control) else { return Ending::Stopped };
        let new_dfs = || Dfs { state: State::new(&self.lines), answer: self.position.answer().into(), nodes: 0 };
        let (threads, ending) = for_each_part(control, parts.len(), new_dfs, |dfs, number, control| {
            dfs.state.reset();
            parts[number].iter().for_each(|&(_, queen)| dfs.state.place(queen));
            self.search(dfs, control, sink)
        });
        control.monitor().add(Stat::Nodes, threads.iter().map(|dfs| dfs.nodes).sum());
        ending
    }

    /// The queens that each part starts with, the most promising first. They depend on the position and shards alone.
    fn parts(&self, control: &Control) -> Result<Vec<Part>, Ending> {
        let (mut state, wanted) =
            (State::new(&self.lines), FEWEST_PARTS.max(PARTS_PER_SHARD * control.shard().total()));
        let size = |part: &Part| (part.len() < self.position.board.missing()).then_some(());
        let mut parts = split(control, vec![Part::new()], wanted, size, |mut part, parts| {
            state.reset();
            part.iter().for_each(|&(_, queen)| state.place(queen));
            while let Next::Fill(line, 1) = state.next() {
                let queen = state.least_constraining(line);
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
    fn search(&self, Dfs { state, answer, nodes }: &mut Dfs, control: &Control, sink: Sink) -> Ending {
        // For each queen of this search, whether its line had other cells.
        let mut had_choice = Vec::new();
        let interval =
            (POLL_INTERVAL / (CLOSED_PER_MISSING * self.position.board.missing().max(1))).next_power_of_two() as u64;
        loop {
            match state.next() {
                Next::Fill(line, cells) => {
                    state.place(state.least_constraining(line));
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
            loop {
                let Some(had_choice) = had_choice.pop() else { return Ending::Exhausted };
                let queen = state.lift().expect("each choice has its queen");
                if had_choice {
                    state.close(queen);
                    break;
                }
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
        for _ in 0..PROBES {
            state.reset();
            let mut width = 1.0;
            while let Some(line) = choose(&state) {
                let cells: Vec<_> = state.open_cells(line).collect();
                width *= cells.len() as f64;
                nodes += width;
                state.place(cells[rng.u32(..cells.len() as u32) as usize]);
            }
        }
        nodes / f64::from(PROBES)
    }
}
