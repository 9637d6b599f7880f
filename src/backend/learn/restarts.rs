//! When to go back to the root, and in which mode to search on.

use crate::search::luby;

/// The work of each mode's first turn.
const FIRST_TURN: u64 = 1 << 20;
/// A focused search restarts when its recent clauses span this many times the usual number of levels.
const MARGIN: f64 = 1.1;
/// The conflicts that the two averages look back over.
const WINDOWS: [f64; 2] = [32.0, 4096.0];
/// The fewest conflicts between restarts, since propagators make each descent dear.
const SHORTEST_RUN: u64 = 16;
/// The conflicts of the shortest run in the other modes, where lengths follow the Luby sequence.
const LUBY_UNIT: u64 = 128;

/// The modes take turns of equal work, as in CaDiCaL (Biere and Fleury, 2020).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    /// Frequent restarts and a short memory, which suits refutation.
    Focused,
    /// Few restarts, and the phases of the longest assignment, which suits finding a solution.
    Stable,
    /// The model's own advice on branching.
    Advised,
}

pub struct Restarts {
    modes: Vec<Mode>,
    turns: u64,
    turn_ends_at: u64,
    /// Conflicts since the last restart.
    conflicts: u64,
    /// The runs so far in each mode.
    runs: Vec<u64>,
    glues: [f64; 2],
    samples: f64,
}

impl Restarts {
    pub fn new(modes: Vec<Mode>) -> Self {
        let runs = vec![0; modes.len()];
        Self { modes, turns: 0, turn_ends_at: FIRST_TURN, conflicts: 0, runs, glues: [0.0; 2], samples: 0.0 }
    }

    #[inline]
    fn place(&self) -> usize {
        self.turns as usize % self.modes.len()
    }

    #[inline]
    pub fn mode(&self) -> Mode {
        self.modes[self.place()]
    }

    pub fn note_conflict(&mut self, glue: u32) {
        self.conflicts += 1;
        self.samples += 1.0;
        for (average, window) in self.glues.iter_mut().zip(WINDOWS) {
            *average += (f64::from(glue) - *average) / window.min(self.samples);
        }
    }

    #[inline]
    pub fn is_due(&self, work: u64) -> bool {
        self.conflicts >= SHORTEST_RUN
            && (work >= self.turn_ends_at
                || match self.mode() {
                    Mode::Focused => self.glues[0] > MARGIN * self.glues[1],
                    Mode::Stable | Mode::Advised => self.conflicts >= LUBY_UNIT * luby(self.runs[self.place()]),
                })
    }

    /// Starts the next run, and says whether it is in a new mode.
    pub fn restart(&mut self, work: u64) -> bool {
        let place = self.place();
        self.runs[place] += 1;
        self.conflicts = 0;
        let is_over = work >= self.turn_ends_at;
        if is_over {
            self.turns += 1;
            self.turn_ends_at = work + FIRST_TURN * (1 + self.turns / self.modes.len() as u64).pow(2);
        }
        is_over
    }
}
