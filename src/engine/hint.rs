//! Judging work that is not finished, and finding its easiest next step.

use itertools::Itertools;

use super::Status;
use super::oracle::{Oracle, Reply};
use super::{Engine, optimum::at_score};
use crate::model::{Halt, Lit};
use crate::puzzle::{Cell, Clues, Puzzle, Work, Worksheet};
use crate::search::{Control, Failure, Value};

/// The forced cells whose reasons are cut down and compared. They are those whose first reasons were shortest.
const FINALISTS: usize = 12;

/// How some work stands. With an objective, it is about the optimal solutions.
#[derive(Clone, Debug)]
pub enum Progress<T> {
    /// It is proved that the puzzle has no solution.
    Impossible,
    /// No solution has all of these filled cells, and none of them can be left out of that claim.
    Wrong(Vec<String>),
    /// The work can be finished.
    Possible(T),
    /// The search stopped.
    Unknown,
}

/// A value that is forced, and why.
#[derive(Clone, Debug)]
pub struct Hint {
    /// The cell to fill in.
    pub cell: Cell,
    /// Its value.
    pub value: Value,
    /// The clues that force it, with the filled cells.
    pub clues: Vec<String>,
    /// The filled cells that force it, with the clues.
    pub filled: Vec<String>,
    /// Whether it is proved that no fewer of them force this value.
    pub is_smallest: bool,
}

impl Engine {
    /// Finds a solution that agrees with the work.
    pub fn finish(&self, puzzle: &dyn Puzzle, work: &Work, control: &Control) -> Result<Progress<Vec<Value>>, Failure> {
        self.on_work(puzzle, work, Clues::Fixed, control, |desk, puzzle| desk.oracle.checked_answer(puzzle))
    }

    /// Finds a value that is forced and not filled in, if there is one, and prefers one with a short reason.
    pub fn hint(&self, puzzle: &dyn Puzzle, work: &Work, control: &Control) -> Result<Progress<Option<Hint>>, Failure> {
        self.on_work(puzzle, work, Clues::Optional, control, |desk, puzzle| {
            desk.oracle.checked_answer(puzzle)?;
            desk.hint(work)
        })
    }

    /// Runs `then` with the oracle on a solution that agrees with the work, if there is one.
    fn on_work<T>(
        &self,
        puzzle: &dyn Puzzle,
        work: &Work,
        clues: Clues,
        control: &Control,
        then: impl FnOnce(&mut Desk, &dyn Puzzle) -> Result<T, Halt>,
    ) -> Result<Progress<T>, Failure> {
        if puzzle.is_truncated() {
            return Ok(Progress::Unknown);
        }
        let best = puzzle.sense().map(|_| self.solve(puzzle, control)).transpose()?;
        let optimal = match best.map(|best| (best.status, best.objective)) {
            None => None,
            Some((Status::Optimal, Some(score))) => Some(at_score(puzzle, score)),
            Some((Status::Impossible, _)) => return Ok(Progress::Impossible),
            Some(_) => return Ok(Progress::Unknown),
        };
        let puzzle = optimal.as_deref().unwrap_or(puzzle);
        let sheet = puzzle.worksheet(clues)?;
        if work.filled.iter().any(|&(cell, _)| cell >= sheet.cells.len()) {
            return Err(Failure::Refused(format!("the answer has more than {} values", sheet.cells.len())));
        }
        let judge = || {
            let mut desk = Desk::new(&sheet, work, control)?;
            if desk.oracle.ask(&desk.premises)? == Reply::Yes {
                return then(&mut desk, puzzle).map(Progress::Possible);
            }
            let (clues, filled) = desk.premises.split_at(sheet.clues.len());
            let wrong = desk.oracle.irreducible(clues, filled.to_vec())?;
            Ok(if wrong.is_empty() { Progress::Impossible } else { Progress::Wrong(desk.filled_names(work, &wrong)) })
        };
        judge().or_else(|halt: Halt| halt.ending().map(|_| Progress::Unknown))
    }
}

/// A worksheet with a warm solver.
struct Desk<'a> {
    sheet: &'a Worksheet,
    oracle: Oracle<'a>,
    /// The clues, and then the filled cells.
    premises: Vec<Lit>,
}

impl<'a> Desk<'a> {
    fn new(sheet: &'a Worksheet, work: &Work, control: &'a Control) -> Result<Self, Halt> {
        let filled = work.filled.iter().map(|&(cell, value)| sheet.cells[cell].var.is(value));
        let premises = sheet.clues.iter().map(|clue| clue.holds).chain(filled).collect();
        Ok(Self { sheet, oracle: Oracle::new(&sheet.model, control)?, premises })
    }

    fn filled_names(&self, work: &Work, lits: &[Lit]) -> Vec<String> {
        let cells = work.filled.iter().map(|&(cell, value)| (&self.sheet.cells[cell], value));
        cells
            .filter(|(cell, value)| lits.contains(&cell.var.is(*value)))
            .map(|(cell, value)| cell.saying(value))
            .collect()
    }

    fn hint(&mut self, work: &Work) -> Result<Option<Hint>, Halt> {
        let mut finalists = Vec::new();
        for (cell, forced, reason) in
            self.forced_cells(work)?.into_iter().k_smallest_by_key(FINALISTS, |found| (found.2.len(), found.0))
        {
            finalists.push((cell, forced, self.oracle.irreducible(&[!forced], reason)?));
        }
        let Some((cell, forced, reason)) = finalists.into_iter().min_by_key(|found| found.2.len()) else {
            return Ok(None);
        };
        let (reason, is_smallest) = self.oracle.smallest(&[!forced], &self.premises, reason)?;
        let (clues, filled): (Vec<_>, Vec<_>) =
            reason.into_iter().partition(|&lit| self.sheet.clues.iter().any(|clue| clue.holds == lit));
        let named = self.sheet.clues.iter().filter(|clue| clues.contains(&clue.holds));
        Ok(Some(Hint {
            cell: self.sheet.cells[cell].clone(),
            value: forced.value,
            clues: named.map(|clue| &clue.name).chain(&self.sheet.fixed_clues).cloned().collect(),
            filled: self.filled_names(work, &filled),
            is_smallest: is_smallest && self.sheet.fixed_clues.is_empty(),
        }))
    }

    /// Each open cell that has only one value left, with that value and some premises that force it.
    fn forced_cells(&mut self, work: &Work) -> Result<Vec<(usize, Lit, Vec<Lit>)>, Halt> {
        let Worksheet { model, cells, clues, .. } = self.sheet;
        let mut is_open = cells.iter().map(|cell| model.domain(cell.var).size() > 1).collect_vec();
        work.filled.iter().for_each(|&(cell, _)| is_open[cell] = false);
        let open = is_open.into_iter().positions(|is_open| is_open).rev();
        let mut open = open.map(|cell| (cell, cells[cell].var.is(self.oracle.value(cells[cell].var)))).collect_vec();
        let mut forced = Vec::new();
        while let Some((cell, lit)) = open.pop() {
            match self.oracle.ask(&[&self.premises[..], &[!lit]].concat())? {
                Reply::Yes => open.retain(|&(_, lit)| self.oracle.holds(lit)),
                Reply::No(core) => {
                    forced.push((cell, lit, core.into_iter().filter(|&premise| premise != !lit).collect()))
                }
            }
        }
        let mut steps = Vec::new();
        for (cell, lit, reason) in forced {
            let is_given = match cells[cell].clue {
                Some(own) => self.oracle.ask(&[clues[own].holds, !lit])? != Reply::Yes,
                None => false,
            };
            steps.extend((!is_given).then_some((cell, lit, reason)));
        }
        Ok(steps)
    }
}
