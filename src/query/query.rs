//! Solving a query from Rust.

use std::fmt;
use std::ops::Index;
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, Mutex};

use num_bigint::BigUint;
use serde_json::{Map, Value as Json};

use super::data::Inputs;
use super::syntax::Tree;
use super::{Output, Program, output, params, parser};
use crate::engine::Engine;
use crate::puzzle::{Detail, InputError, Places, Puzzle, Solutions, Source};
use crate::search::{Control, Failure, Flow, Value, lock};

/// A parsed query, with the params that have been set. Clones share the syntax tree.
#[derive(Clone, Debug)]
pub struct Query {
    pub(super) tree: Arc<Tree>,
    pub(crate) inputs: Arc<Inputs>,
    /// Whether its picture has been tried on some data, which finds the faults of the `draw` clause itself.
    pub(super) has_drawn: Arc<AtomicBool>,
    settings: Map<String, Json>,
}

/// What a query selects, read as `solution["name"]`. The checker has accepted it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Solution {
    values: Vec<(String, Output)>,
    objective: Option<Value>,
}

/// Why a query gave no result.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The query or a param has a fault.
    #[error(transparent)]
    Input(#[from] InputError),
    /// A solver refused or failed.
    #[error(transparent)]
    Search(#[from] Failure),
}

/// With an objective, the solutions are the optimal ones.
impl Query {
    /// Reads a query.
    pub fn parse(text: &str) -> Result<Self, InputError> {
        Self::read(&Source::new("query", text), 0)
    }

    /// Reads the query that starts at this byte of a source.
    pub(crate) fn read(source: &Source, start: usize) -> Result<Self, InputError> {
        let tree = parser::parse(source, start)?;
        let inputs = Arc::new(Inputs::declared(&tree)?);
        Ok(Self { tree: Arc::new(tree), inputs, has_drawn: Arc::default(), settings: Map::new() })
    }

    /// Reads the query in a text. The last one is kept, so that a file of data sets has it parsed once.
    pub(crate) fn shared(name: &str, text: &str) -> Result<Self, InputError> {
        static LAST: Mutex<Option<Query>> = Mutex::new(None);
        let is_same = |last: &Self| last.tree.source.name() == name && last.tree.source.text() == text;
        if let Some(last) = lock(&LAST).clone().filter(is_same) {
            return Ok(last);
        }
        Self::read(&Source::new(name, text), 0).inspect(|query| *lock(&LAST) = Some(query.clone()))
    }

    /// The same query with a param set: to a number, a truth value, text, or a list of such.
    pub fn with(&self, name: &str, value: impl Into<Json>) -> Self {
        let mut query = self.clone();
        query.settings.insert(name.into(), value.into());
        query
    }

    /// The query as a puzzle, for an [`Engine`] with limits or a back end of your choice.
    pub fn puzzle(&self) -> Result<Box<dyn Puzzle>, InputError> {
        Ok(Box::new(self.program()?))
    }

    /// A solution, or `None` if it is proved that there is none.
    pub fn solve(&self) -> Result<Option<Solution>, Error> {
        let program = self.program()?;
        Ok(Engine::auto().solve(&program, &Control::default())?.answer.map(|answer| Solution::new(&program, &answer)))
    }

    /// Every solution.
    pub fn solutions(&self) -> Result<Vec<Solution>, Error> {
        let (program, found) = (self.program()?, Mutex::new(Vec::new()));
        Engine::auto().enumerate(&program, Solutions::All, &Control::default(), &|answer| {
            let solution = Solution::new(&program, answer);
            lock(&found).push(solution);
            Flow::Continue(())
        })?;
        Ok(std::mem::take(&mut lock(&found)))
    }

    /// The number of solutions.
    pub fn count(&self) -> Result<BigUint, Error> {
        Ok(Engine::auto().count(&self.program()?, Solutions::All, &Control::default())?.tally.count)
    }

    pub(super) fn program(&self) -> Result<Program, InputError> {
        self.bind(self.settings.clone(), &Places::default())
    }

    /// The query with these values for its params, which were written at these places.
    pub(super) fn bind(&self, mut settings: Map<String, Json>, places: &Places) -> Result<Program, InputError> {
        self.inputs.conform(&mut settings, places)?;
        Program::new(self, params::read(&self.tree, &settings, places)?)
    }
}

impl Solution {
    fn new(program: &Program, answer: &[Value]) -> Self {
        Self {
            values: program.shown(answer).map(|(label, value)| (label.into(), value)).collect(),
            objective: program.score(answer),
        }
    }

    /// The value that is selected under this name.
    pub fn get(&self, name: &str) -> Option<&Output> {
        self.values.iter().find(|(label, _)| label == name).map(|(_, value)| value)
    }

    /// The value of the query's objective, if it has one.
    pub fn objective(&self) -> Option<Value> {
        self.objective
    }
}

impl Index<&str> for Solution {
    type Output = Output;

    fn index(&self, name: &str) -> &Output {
        self.get(name).unwrap_or_else(|| panic!("the query does not select `{name}`"))
    }
}

/// As `solve` shows it.
impl fmt::Display for Solution {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let mut text = String::new();
        output::write(
            self.values.iter().map(|(label, value)| (label.as_str(), value.clone())),
            Detail::Full,
            &mut text,
        );
        f.write_str(text.trim_end())
    }
}
