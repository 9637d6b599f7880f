//! Drawing a solution at random: uniformly if the solutions can be counted or listed.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Mutex;

use super::gate::admit;
use super::{Engine, Outcome, Status};
use crate::backend::{Backend, Counter, Solver, Verdict};
use crate::puzzle::{Puzzle, Solutions};
use crate::search::{Control, Credit, Ending, Failure, Flow, Tally, Value, lock};

/// The efforts of the rounds in which counting and listing take turns. The last is about ten seconds of the counter's.
const EFFORTS: [u64; 4] = [1 << 8, 1 << 12, 1 << 16, 1 << 19];
/// The solutions that may be listed for each unit of effort.
const LISTED_PER_EFFORT: u64 = 8;
/// The effort of a search in random order, when no draw is uniform.
const SHUFFLED_EFFORT: u64 = 1 << 14;

/// The result of [`Engine::sample`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Sample {
    /// The answer, as [`Engine::solve`] would give it.
    pub outcome: Outcome,
    /// Whether every solution, or every optimal one, was as likely as this.
    pub is_uniform: bool,
}

impl Engine {
    /// A solution chosen by the control's seed. With an objective, it is one of the best.
    ///
    /// `on_solved` is first shown the outcome of a plain search, which stands if the control stops the draw.
    pub fn sample(
        &self,
        puzzle: &dyn Puzzle,
        control: &Control,
        on_solved: impl FnOnce(&Outcome),
    ) -> Result<Sample, Failure> {
        let mut sample = Sample { outcome: self.solve(puzzle, control)?, is_uniform: false };
        on_solved(&sample.outcome);
        let narrowed = match (sample.outcome.status, sample.outcome.objective) {
            (Status::Optimal, Some(score)) => Some(super::optimum::at_score(puzzle, score)),
            (Status::Solved, None) => None,
            _ => return Ok(sample),
        };
        let puzzle = narrowed.as_deref().unwrap_or(puzzle);
        if let Some((answer, is_uniform)) = self.draw(puzzle, control)? {
            admit(puzzle, &answer)?;
            (sample.outcome.answer, sample.is_uniform) = (Some(answer), is_uniform);
        }
        Ok(sample)
    }

    /// An answer of a puzzle that has one, and whether the draw was uniform.
    fn draw(&self, puzzle: &dyn Puzzle, control: &Control) -> Result<Option<(Vec<Value>, bool)>, Failure> {
        let model = puzzle.model().ok().filter(|model| self.is_auto() && model.validate().is_ok());
        let (mut random, aside) = (fastrand::Rng::with_seed(control.seed()), control.with_own_monitor());
        for effort in EFFORTS.into_iter().take_while(|_| !control.stopped()) {
            match model.as_ref().map(|model| Counter::draw(model, &mut random, &aside.with_effort(effort))) {
                Some(Ok(answer)) => {
                    control.monitor().credit(Credit::backend(Counter.name()));
                    return Ok(Some((answer, true)));
                }
                Some(Err(Ending::Exhausted)) => {
                    return Err(Failure::Wrong(
                        "two methods disagree: one finds a solution, and one counts none".into(),
                    ));
                }
                Some(Err(Ending::Stopped | Ending::Enough)) | None => {}
            }
            if let Some(answer) = self.draw_from_list(puzzle, effort, &aside)? {
                aside.monitor().credited().into_iter().for_each(|credit| control.monitor().credit(credit));
                return Ok(Some((answer, true)));
            }
        }
        let Some(model) = model.filter(|_| !control.stopped()) else { return Ok(None) };
        let mut solver = Solver::new(&model, None, control.seed());
        solver.shuffle();
        Ok((solver.solve(&[], &aside.with_effort(SHUFFLED_EFFORT)) == Verdict::Solved)
            .then(|| (solver.answer(), false)))
    }

    /// The solution with the least hash, if all can be listed. That does not depend on the order in which threads list.
    fn draw_from_list(
        &self,
        puzzle: &dyn Puzzle,
        effort: u64,
        control: &Control,
    ) -> Result<Option<Vec<Value>>, Failure> {
        let drawn = Mutex::new((0, None::<(u64, Vec<Value>)>));
        let listed = self.list(puzzle, Solutions::All, &control.with_effort(effort), &|answer| {
            let mut hasher = DefaultHasher::new();
            (control.seed(), answer).hash(&mut hasher);
            let (ticket, (listed, least)) = (hasher.finish(), &mut *lock(&drawn));
            if least.as_ref().is_none_or(|least| ticket < least.0) {
                *least = Some((ticket, answer.to_vec()));
            }
            *listed += 1;
            if *listed < effort * LISTED_PER_EFFORT { Flow::Continue(()) } else { Flow::Break(()) }
        });
        match listed {
            Ok(Tally { ending: Ending::Exhausted, .. }) => Ok(lock(&drawn).1.take().map(|(_, answer)| answer)),
            Ok(_) | Err(Failure::Declined | Failure::Refused(_)) => Ok(None),
            Err(failure) => Err(failure),
        }
    }
}
