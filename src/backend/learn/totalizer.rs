//! Counting true literals in a tree of clauses, which grows as higher counts are asked for (Martins and others, 2014).

use super::code::Code;
use super::solver::Solver;

pub struct Totalizer {
    size: usize,
    /// The `k`-th is true if more than `k` of the literals are.
    outputs: Vec<Code>,
    halves: Option<Box<[Totalizer; 2]>>,
}

impl Totalizer {
    /// Over one literal or more.
    pub fn new(codes: &[Code]) -> Self {
        let (left, right) = codes.split_at(codes.len() / 2);
        let halves = (!left.is_empty()).then(|| Box::new([left, right].map(Self::new)));
        Self { size: codes.len(), outputs: if halves.is_some() { Vec::new() } else { codes.to_vec() }, halves }
    }

    /// A literal that is true if more than `count` of them are, unless there are too few for that.
    pub fn more_than(&mut self, count: usize, solver: &mut Solver) -> Option<Code> {
        while self.outputs.len() < self.size.min(count + 1)
            && let Some([left, right]) = self.halves.as_deref_mut()
        {
            let (total, output) = (self.outputs.len() + 1, solver.state.trail.free_literal());
            for own in total.saturating_sub(right.size)..=total.min(left.size) {
                let mut clause = vec![output];
                for (half, count) in [(&mut *left, own), (&mut *right, total - own)] {
                    clause
                        .extend(count.checked_sub(1).and_then(|below| half.more_than(below, solver)).map(|code| !code));
                }
                solver.add_codes(&mut clause, 0);
            }
            self.outputs.push(output);
        }
        self.outputs.get(count).copied()
    }
}
