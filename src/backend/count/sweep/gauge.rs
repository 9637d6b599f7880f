//! Guessing how much work a plan has left, from the states that it has met so far.

use super::plan::Plan;

/// The rules' own guesses take no account of each other, so they are scaled by how far off they have been. A scale
/// below this is put down to a start that is tied up, as at the edge of a grid.
const LEAST_SCALE: f64 = 0.1;

#[derive(Default)]
pub(super) struct Gauge {
    pub spent: u64,
    /// The states that have been read from.
    pub states: u64,
    /// The binary logarithms of the widest layer and of the widest that was guessed.
    widest: f64,
    widest_guess: f64,
}

impl Gauge {
    /// Notes how many states there are before a step.
    pub fn observe(&mut self, plan: &Plan, step: usize, states: usize) {
        self.widest = self.widest.max((states.max(1) as f64).log2());
        self.widest_guess = self.widest_guess.max(plan.steps[step].breadth);
    }

    /// The work from a step on.
    pub fn forecast(&self, plan: &Plan, step: usize) -> f64 {
        let scale = ((self.widest + 1.0) / (self.widest_guess + 1.0)).clamp(LEAST_SCALE, 1.0);
        let states: f64 = plan.steps[step..].iter().map(|step| (scale * step.breadth).exp2()).sum();
        states * (self.spent + 1) as f64 / (self.states + 1) as f64
    }
}
