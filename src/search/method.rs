//! The [`Method`] trait, which a family's algorithms and the back ends all implement.

use super::{Control, Ending, Failure, Task, TaskKind};

/// A way to do tasks on a problem of type `P`. A back end is a method for any model.
pub trait Method<P: ?Sized = ()>: Sync {
    /// Its name and what it can do.
    fn scope(&self) -> Scope;

    /// How `auto` should use it on this problem. Under a shard, that must depend on the problem alone.
    fn usage(&self, _problem: &P, _task: Task, _control: &Control) -> Usage {
        Usage::Lead
    }

    /// Does a task within its scope, and returns [`Ending::Stopped`] soon after the control stops or its effort is spent.
    ///
    /// It may return [`Failure::Declined`], but not after it has given an answer to a sink.
    fn run(&self, problem: &P, task: Task, control: &Control) -> Result<Ending, Failure>;
}

/// What a method is and does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Scope {
    /// The name that options and results know it by.
    pub name: &'static str,
    /// The idea, in a line.
    pub summary: &'static str,
    /// The tasks that it does.
    pub tasks: &'static [TaskKind],
    /// Whether it keeps to the control's shard: see [`for_each_part`](super::for_each_part).
    pub shards: bool,
    /// Whether it ends by itself in the long run. Local search, for one, may look for ever.
    pub is_complete: bool,
}

impl Scope {
    /// A complete method that does not shard.
    pub const fn new(name: &'static str, summary: &'static str, tasks: &'static [TaskKind]) -> Self {
        Self { name, summary, tasks, shards: false, is_complete: true }
    }

    /// The same, for a method that keeps to its shard.
    pub const fn sharding(self) -> Self {
        Self { shards: true, ..self }
    }

    /// The same, for a method that may never end by itself.
    pub const fn incomplete(self) -> Self {
        Self { is_complete: false, ..self }
    }

    /// Whether it takes this task under this control.
    pub fn covers(self, task: Task, control: &Control) -> bool {
        self.tasks.contains(&task.kind()) && (self.shards || control.shard() == super::Shard::WHOLE)
    }
}

/// The part that a method plays in `auto`, which goes through a puzzle's methods in order and ends with its model.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Usage {
    /// A later method suits the problem better.
    Skip,
    /// It gets this much effort before the next method starts.
    Probe(u64),
    /// The same, and it later races the search of the model.
    Rival(u64),
    /// It has the whole machine to the end, unless it declines.
    Lead,
}

impl Usage {
    /// [`Usage::Lead`] if the method suits the problem, and otherwise [`Usage::Skip`].
    pub fn lead_if(suits: bool) -> Self {
        if suits { Self::Lead } else { Self::Skip }
    }
}

/// A method of one family, as an entry in a table of them.
pub struct Algorithm<P> {
    /// See [`Method::scope`].
    pub scope: Scope,
    /// See [`Method::usage`].
    pub usage: fn(&P, Task, &Control) -> Usage,
    /// See [`Method::run`].
    pub run: fn(&P, Task, &Control) -> Result<Ending, Failure>,
}

/// Methods that each know their problem.
pub type Methods<'a> = Vec<Box<dyn Method + 'a>>;

impl<P: Sync> Algorithm<P> {
    /// An algorithm that leads whenever its turn comes.
    pub const fn new(scope: Scope, run: fn(&P, Task, &Control) -> Result<Ending, Failure>) -> Self {
        Self { scope, usage: |_, _, _| Usage::Lead, run }
    }

    /// The same, used as this function says.
    pub const fn used(self, usage: fn(&P, Task, &Control) -> Usage) -> Self {
        Self { usage, ..self }
    }

    /// Each algorithm of a table, as a method for this problem.
    pub fn bind<'a>(table: &'a [Self], problem: &'a P) -> Methods<'a> {
        table.iter().map(|algorithm| Box::new((algorithm, problem)) as _).collect()
    }
}

impl<P: Sync> Method for (&Algorithm<P>, &P) {
    fn scope(&self) -> Scope {
        self.0.scope
    }

    fn usage(&self, _: &(), task: Task, control: &Control) -> Usage {
        (self.0.usage)(self.1, task, control)
    }

    fn run(&self, _: &(), task: Task, control: &Control) -> Result<Ending, Failure> {
        (self.0.run)(self.1, task, control)
    }
}
