//! The way from a puzzle to a solver: through its family's methods, to its model on a back end.

use itertools::Itertools;

use super::Auto;
use crate::backend::{Backend, cubes};
use crate::model::Model;
use crate::puzzle::Puzzle;
use crate::search::{Control, Credit, Ending, Entrant, Failure, Method, Portfolio, Shard, Task, Usage, Value};

/// A shard gets many small parts of a model, so that their uneven sizes average out.
const CUBES_PER_SHARD: usize = 64;

/// Runs tasks on puzzles. Every answer that it hands out has passed the puzzle's checker.
pub struct Engine {
    choice: Choice,
}

enum Choice {
    Auto,
    Backend(Box<dyn Backend>),
    Method(&'static str),
}

impl Engine {
    /// Uses a family's own methods, and otherwise [`Auto`].
    pub fn auto() -> Self {
        Self { choice: Choice::Auto }
    }

    /// Uses this back end on the puzzle's model, and nothing else.
    pub fn using(backend: impl Backend + 'static) -> Self {
        Self { choice: Choice::Backend(Box::new(backend)) }
    }

    /// Uses the one of [`Puzzle::methods`] that has this name, and declines what that does not take.
    pub fn only(method: &'static str) -> Self {
        Self { choice: Choice::Method(method) }
    }

    /// `auto`, or the name of its back end or method.
    pub fn name(&self) -> &'static str {
        match &self.choice {
            Choice::Auto => "auto",
            Choice::Backend(backend) => backend.name(),
            Choice::Method(name) => name,
        }
    }

    /// Whether it is free to choose its method.
    pub fn is_auto(&self) -> bool {
        matches!(self.choice, Choice::Auto)
    }

    /// Gives a task to the puzzle's own methods. If none settles it, `otherwise` gets those that are to race on.
    pub(super) fn by_methods(
        &self,
        puzzle: &dyn Puzzle,
        task: Task,
        control: &Control,
        otherwise: impl FnOnce(Rivals) -> Result<Ending, Failure>,
    ) -> Result<Ending, Failure> {
        let mut methods = Vec::new();
        for method in puzzle.methods().into_iter().filter(|method| method.scope().covers(task, control)) {
            let usage = match self.choice {
                Choice::Auto => method.usage(&(), task, control),
                Choice::Method(name) if name == method.scope().name => Usage::Lead,
                Choice::Method(_) | Choice::Backend(_) => Usage::Skip,
            };
            let turn = match usage {
                Usage::Skip => continue,
                Usage::Probe(effort) | Usage::Rival(effort) => &control.with_effort(effort),
                Usage::Lead => control,
            };
            control.monitor().credit(Credit::algorithm(method.scope().name));
            match (method.run(&(), task, turn), usage) {
                (Err(Failure::Declined), _) => {}
                (Ok(Ending::Stopped), Usage::Probe(_)) if !control.stopped() => {}
                (Ok(Ending::Stopped), Usage::Rival(_)) if !control.stopped() => methods.push(method),
                (result, _) => return result,
            }
        }
        otherwise(Rivals { methods, task: Some(task) })
    }

    /// Has `search` put the shard's part of the puzzle's model to the back end, after `prepare` has added to it.
    pub(super) fn on_model(
        &self,
        puzzle: &dyn Puzzle,
        control: &Control,
        rivals: Rivals,
        prepare: impl FnOnce(&mut Model),
        search: impl Fn(&dyn Backend, &Model, &Control) -> Result<Ending, Failure> + Sync,
    ) -> Result<Ending, Failure> {
        let (backend, credit): (&dyn Backend, _) = match &self.choice {
            Choice::Auto => (&Auto::new(puzzle.symmetries()), None),
            Choice::Backend(backend) => (&**backend, Some(Credit::backend(backend.name()))),
            Choice::Method(_) => return Err(Failure::Declined),
        };
        let mut model = match puzzle.model().and_then(|model| model.validate().map(|()| model)) {
            Err(Failure::Refused(reason)) if !rivals.methods.is_empty() => {
                control.monitor().note(format!("this search can prove nothing, since there is no model: {reason}"));
                return rivals.race(Entrant { credit: None, search: &|_| Ok(Ending::Stopped) }, control);
            }
            model => model?,
        };
        keep_share(&mut model, control.shard());
        prepare(&mut model);
        credit.into_iter().for_each(|credit| control.monitor().credit(credit));
        let search = |control: &Control| search(backend, &model, &control.with_shard(Shard::WHOLE));
        rivals.race(Entrant { credit, search: &search }, control)
    }
}

/// The family's methods that race the search of the model.
#[derive(Default)]
pub(super) struct Rivals<'a> {
    methods: Vec<Box<dyn Method + 'a>>,
    task: Option<Task<'a>>,
}

impl Rivals<'_> {
    fn race(&self, steady: Entrant, control: &Control) -> Result<Ending, Failure> {
        let Some(task) = self.task.filter(|_| !self.methods.is_empty()) else { return (steady.search)(control) };
        let searches = self.methods.iter().map(|method| move |control: &Control| method.run(&(), task, control));
        let searches = searches.collect_vec();
        let credits = self.methods.iter().map(|method| Some(Credit::algorithm(method.scope().name)));
        let entrants = credits.zip(&searches).map(|(credit, search)| Entrant { credit, search }).collect_vec();
        Portfolio::new(task.kind(), control).race(steady, &entrants)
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
