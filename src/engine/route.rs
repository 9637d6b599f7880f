//! The way from a puzzle to a solver: a family's fast path, or its model on a back end.

use super::Auto;
use crate::backend::{Backend, cubes};
use crate::model::Model;
use crate::puzzle::Puzzle;
use crate::search::{Control, Failure, Shard, Value};

/// A shard gets many small parts of a model, so that their uneven sizes average out.
const CUBES_PER_SHARD: usize = 64;

/// Runs tasks on puzzles. Every answer that it hands out has passed the puzzle's checker.
pub struct Engine {
    named: Option<Box<dyn Backend>>,
}

impl Engine {
    /// Uses a family's fast paths, and otherwise [`Auto`].
    pub fn auto() -> Self {
        Self { named: None }
    }

    /// Uses this back end on the puzzle's model, and nothing else.
    pub fn using(backend: impl Backend + 'static) -> Self {
        Self { named: Some(Box::new(backend)) }
    }

    /// The name that `--backend` knows it by.
    pub fn name(&self) -> &'static str {
        self.named.as_ref().map_or("auto", |backend| backend.name())
    }

    /// Whether it is free to choose its method.
    pub fn is_auto(&self) -> bool {
        self.named.is_none()
    }

    /// Tries a fast path, unless a back end was named.
    pub(super) fn try_fast<T>(
        &self,
        control: &Control,
        fast: impl FnOnce() -> Result<Option<T>, Failure>,
    ) -> Result<Option<T>, Failure> {
        if !self.is_auto() {
            return Ok(None);
        }
        let result = fast()?;
        if result.is_some() && control.monitor().credited().is_none() {
            control.monitor().credit("backtrack", None);
        }
        Ok(result)
    }

    /// Hands the back end and the shard's part of the puzzle's model to `search`.
    pub(super) fn on_model<T>(
        &self,
        puzzle: &dyn Puzzle,
        control: &Control,
        search: impl FnOnce(&dyn Backend, Model, &Control) -> Result<T, Failure>,
    ) -> Result<T, Failure> {
        let mut model = puzzle.model()?;
        model.validate()?;
        keep_share(&mut model, control.shard());
        let control = control.with_shard(Shard::WHOLE);
        match &self.named {
            Some(backend) => {
                control.monitor().credit(backend.name(), None);
                search(&**backend, model, &control)
            }
            None => search(&Auto::new(puzzle.symmetries()), model, &control),
        }
    }
}

/// Narrows a model to the answers in the shard's cubes.
fn keep_share(model: &mut Model, shard: Shard) {
    if shard == Shard::WHOLE {
        return;
    }
    let all = cubes(model, CUBES_PER_SHARD * shard.total());
    let own: Vec<_> = all.into_iter().enumerate().filter(|&(part, _)| shard.owns(part)).map(|(_, cube)| cube).collect();
    // The cubes are disjoint, so an answer decides which one it is in.
    let chosen = model.derived(0..own.len() as Value);
    for (number, cube) in (0..).zip(own) {
        for lit in cube {
            model.clause([chosen.is_not(number), lit]);
        }
    }
}
