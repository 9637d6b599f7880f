//! Closes the choices that cannot be part of a solution, in every lane of a batch at once.

use super::batch::{Batch, Rules};
use super::lanes::{Lanes, Seen};
use crate::search::Vectors;

impl Batch {
    /// Closes choices until each that is open in a live lane has a row in each of its tables, and repeats no weight.
    pub fn propagate(&mut self, rules: &Rules, vectors: Vectors) {
        vectors.run(
            #[inline(always)]
            || self.sweep_until_settled(rules),
        );
    }

    #[inline(always)]
    fn sweep_until_settled(&mut self, rules: &Rules) {
        let bars = rules.scopes.len();
        let mut supports = vec![Lanes::ZERO; self.open.len()];
        // When each variable last changed and each table was last revised, by a clock that counts revisions.
        let (mut changed, mut revised, mut clock) = (vec![1; self.tables.starts.len()], vec![0; bars], 1);
        for sweep in 0.. {
            if rules.distinct {
                clock += 1;
                self.separate(
                    rules,
                    #[inline(always)]
                    |var| changed[var] = clock,
                );
            }
            let mut is_settled = changed.iter().all(|&time| time < clock) || !rules.distinct;
            // On a tree, one sweep down and one up would do. Only the differing of weights calls for more.
            for step in 0..bars {
                let bar = if sweep % 2 == 0 { bars - 1 - step } else { step };
                if rules.scopes[bar].iter().any(|&var| changed[var] > revised[bar]) && self.alive.any() {
                    clock += 1;
                    (revised[bar], is_settled) = (clock, false);
                    self.revise(
                        bar,
                        &rules.scopes[bar],
                        &mut supports,
                        #[inline(always)]
                        |var| changed[var] = clock,
                    );
                }
            }
            if is_settled || !self.alive.any() {
                return;
            }
        }
    }

    /// Drops a table's rows that no lane can use, and closes the choices that have no row.
    #[inline(always)]
    fn revise(&mut self, bar: usize, scope: &[usize], supports: &mut [Lanes], mut on_change: impl FnMut(usize)) {
        let rows = &mut self.tables.rows[bar];
        // Spelling out the usual widths lets the compiler unroll them.
        match scope.len() {
            3 => support(rows, 3, &self.open, self.alive, supports),
            4 => support(rows, 4, &self.open, self.alive, supports),
            width => support(rows, width, &self.open, self.alive, supports),
        }
        for &var in scope {
            let (mut left, mut lost, choices) = (Lanes::ZERO, Lanes::ZERO, self.tables.choices(var));
            for (open, support) in self.open[choices.clone()].iter_mut().zip(&mut supports[choices]) {
                left |= *support;
                lost |= *open ^ *support;
                *open = std::mem::replace(support, Lanes::ZERO);
            }
            self.alive &= left;
            if (lost & self.alive).any() {
                on_change(var);
            }
        }
    }

    /// Takes each decided value from the other unknowns. If every value is needed, one with one place left goes there.
    #[inline(always)]
    fn separate(&mut self, rules: &Rules, mut on_change: impl FnMut(usize)) {
        let Self { tables, open, alive } = self;
        let (mut taken, mut places) = (vec![Seen::NEVER; rules.values], vec![Seen::NEVER; rules.values]);
        let mut decided = Vec::with_capacity(rules.unknowns);
        for var in 0..rules.unknowns {
            let (open, ranks) = (&open[tables.choices(var)], &tables.ranks[tables.choices(var)]);
            let mut values = Seen::NEVER;
            for &lanes in open {
                values.add(lanes);
            }
            *alive &= values.once;
            decided.push(values.just_once());
            for (&lanes, &rank) in open.iter().zip(ranks) {
                taken[rank as usize].add(lanes & values.just_once());
                places[rank as usize].add(lanes);
            }
        }
        let needs_all = if rules.values == rules.unknowns { !Lanes::ZERO } else { Lanes::ZERO };
        for (taken, places) in taken.iter().zip(&places) {
            *alive &= !taken.twice & (places.once | !needs_all);
        }
        for (var, decided) in decided.into_iter().enumerate() {
            let (open, ranks) = (&mut open[tables.choices(var)], &tables.ranks[tables.choices(var)]);
            let (mut needed, mut lost) = (Seen::NEVER, Lanes::ZERO);
            for (&lanes, &rank) in open.iter().zip(ranks) {
                needed.add(lanes & places[rank as usize].just_once() & needs_all);
            }
            *alive &= !needed.twice;
            for (lanes, &rank) in open.iter_mut().zip(ranks) {
                let closed = taken[rank as usize].once & !decided | places[rank as usize].twice & needed.once;
                lost |= *lanes & closed;
                *lanes &= !closed;
            }
            if (lost & *alive).any() {
                on_change(var);
            }
        }
    }
}

/// Adds the lanes in which each row is possible to the supports of its choices, and drops the rows that have none.
#[inline(always)]
fn support(rows: &mut Vec<u32>, width: usize, open: &[Lanes], alive: Lanes, supports: &mut [Lanes]) {
    let (supports, mut length) = (&mut supports[..open.len()], 0);
    for start in (0..rows.len()).step_by(width) {
        let row = &rows[start..start + width];
        let mut possible = alive;
        for &choice in row {
            possible &= open[choice as usize];
        }
        for &choice in row {
            supports[choice as usize] |= possible;
        }
        rows.copy_within(start..start + width, length);
        length += width * usize::from(possible.any());
    }
    rows.truncate(length);
}
