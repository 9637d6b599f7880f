//! New instances of any query that has a grid of clues.
//!
//! The query's `generate` part, its setter, describes puzzles that have a solution and every clue. One of those is
//! varied until the solution is unique, and then its clues are thinned out.

mod draft;
mod thinning;

use itertools::Itertools;
use serde_json::{Map, Value as Json};

use self::thinning::{Clued, Pattern};
use super::data::Shape;
use super::syntax::Clause;
use super::{Output, Program, Query, params};
use crate::model::Halt;
use crate::puzzle::{InputError, Instance, Places};
use crate::search::{Control, Failure, Shard, Value};

/// The longest side of a blank grid.
const MAX_SIZE: u64 = 1000;

type Params = Map<String, Json>;

/// Why there is no new instance.
#[derive(Debug, thiserror::Error)]
enum Trouble {
    #[error(transparent)]
    Input(#[from] InputError),
    #[error(transparent)]
    Halt(#[from] Halt),
}

impl From<Failure> for Trouble {
    fn from(failure: Failure) -> Self {
        Self::Halt(failure.into())
    }
}

/// The query whose instances are made.
struct Rule {
    query: Query,
}

/// Makes an instance of a query. The request has `symmetry` and the setter's params, and keeps its field `text`.
pub(crate) fn generate(query: Query, mut request: Instance, control: &Control) -> Result<Option<Instance>, InputError> {
    let (mut instance, places) = (Instance::default(), request.places().clone());
    request.remove("text").into_iter().for_each(|text| instance.set("text", text));
    let pattern = request.remove("symmetry").map_or(Ok(Pattern::None), serde_json::from_value);
    let pattern = pattern.map_err(|_| places.error("symmetry", "the clues' symmetry is none, rotational or mirror"))?;
    let rule = Rule { query };
    // One thread makes the result depend on the seed alone.
    match rule.generate(request.fields().clone(), &places, pattern, &control.with_shard(Shard::WHOLE).with_threads(1)) {
        Ok(params) => params.into_iter().for_each(|(name, value)| instance.set(&name, value)),
        Err(Trouble::Input(error)) => return Err(error),
        Err(Trouble::Halt(halt)) => {
            return halt.ending().map(|_| None).map_err(|failure| InputError::new(failure.to_string()));
        }
    }
    Ok(Some(instance))
}

/// Turns a solution of a setter into the params of a puzzle, the clues first.
type Reading<'a> = Box<dyn Fn(&Program, &[Value]) -> Params + 'a>;

impl Rule {
    fn generate(
        &self,
        request: Params,
        places: &Places,
        pattern: Pattern,
        control: &Control,
    ) -> Result<Params, Trouble> {
        let (setter, read) = match self.query.tree.setter {
            Some(start) => self.own_setter(start, request, places)?,
            None => self.blank_setter(request, places)?,
        };
        let clued = |answer: &[Value]| {
            let clued = self.clued(read(&setter, answer), pattern)?;
            if pattern != Pattern::None && clued.blanks.is_empty() {
                return Err(
                    places.error("symmetry", "no clue of this puzzle can be left out, so they cannot make a pattern")
                );
            }
            Ok(clued)
        };
        let params_of = |answer: &[Value]| clued(answer).map(|clued| clued.keeping(&clued.groups()));
        let mut params = clued(&draft::unique_draft(self, &setter, params_of, control)?)?.thinned(self, control)?;
        self.query.inputs.conform(&mut params, &Places::default())?;
        Ok(params)
    }

    /// The query after the word `generate`, which selects the params.
    fn own_setter(&self, start: usize, request: Params, places: &Places) -> Result<(Program, Reading<'_>), InputError> {
        let setter = Query::read(&self.query.tree.source, start)?;
        let (own, passed_on): (Params, Params) =
            request.into_iter().partition(|(name, _)| has_param(&setter, name) || !has_param(&self.query, name));
        let program = setter.bind(own, places)?;
        if let Some(shown) = setter.tree.shown.iter().find(|shown| passed_on.contains_key(&shown.label)) {
            return Err(places.error(&shown.label, format!("`{}` is chosen by `generate`", shown.label)));
        }
        let read = move |setter: &Program, answer: &[Value]| {
            setter.shown(answer).map(|(name, value)| (name.into(), json(&value))).chain(passed_on.clone()).collect()
        };
        Ok((program, Box::new(read)))
    }

    /// The query itself with no clue, whose solution shows a table that serves as every clue.
    fn blank_setter(&self, mut request: Params, places: &Places) -> Result<(Program, Reading<'_>), InputError> {
        let needs_setter = |why: &str| {
            InputError::new(format!("cannot generate this query, since {why}"))
                .help("end it with a line `generate`, and a query that selects the params of a puzzle with every clue")
        };
        let tables =
            self.query.inputs.params.iter().filter(|param| matches!(param.shape, Shape::Table | Shape::Unknown));
        let name = tables.exactly_one().map_err(|_| needs_setter("no one param is its table of clues"))?.name.clone();
        let size =
            if has_param(&self.query, "size") { request.get("size").cloned() } else { request.shift_remove("size") };
        let (rows, columns) = match size {
            Some(size) => size
                .as_u64()
                .filter(|size| (1..=MAX_SIZE).contains(size))
                .map(|size| (size as usize, size as usize))
                .ok_or_else(|| places.error("size", format!("the size must be from 1 to {MAX_SIZE}")))?,
            None => self.shape_of(&name, &request, places)?,
        };
        let mut blank = request.clone();
        blank.insert(name.clone(), vec![vec![self.blank(&name).unwrap_or_default(); columns]; rows].into());
        let program = self.query.bind(blank, places)?;
        let table = program.compiled.labelled.iter().position(|item| item.depth() == 2);
        let table =
            table.filter(|&at| at < self.query.tree.shown.len()).ok_or_else(|| needs_setter("it shows no table"))?;
        request.shift_remove(&name);
        let read = move |setter: &Program, answer: &[Value]| {
            let clues = setter.shown(answer).nth(table).map(|(_, value)| (name.clone(), json(&value)));
            clues.into_iter().chain(request.clone()).collect()
        };
        Ok((program, Box::new(read)))
    }

    /// The rows and columns of a param, as it is given or by default.
    fn shape_of(&self, name: &str, request: &Params, places: &Places) -> Result<(usize, usize), InputError> {
        let program = self
            .query
            .bind(request.clone(), places)
            .map_err(|error| error.help("give the size of the new puzzle, as in size=9"))?;
        let default = self.query.tree.clauses.iter().find_map(|clause| match clause {
            Clause::Param { slot, default, .. } if self.query.tree.names[*slot] == name => {
                program.evaluate(default.as_ref()?, None)
            }
            _ => None,
        });
        let table = request.get(name).cloned().or(default.as_ref().map(json)).unwrap_or_default();
        let length = |list: &Json| list.as_array().map_or(0, Vec::len);
        Ok((length(&table), length(&table[0])))
    }

    /// What a cell of a param holds when it has no clue, if it may have none.
    fn blank(&self, name: &str) -> Option<Json> {
        match self.query.inputs.layout.as_ref() {
            Some(layout) => layout.grid_of(name).filter(|grid| !grid.is_paired())?.alphabet.blank(),
            None => Some(0.into()),
        }
    }

    fn clued(&self, mut params: Params, pattern: Pattern) -> Result<Clued, InputError> {
        let selected = params.shift_remove("blank").map(serde_json::from_value::<Vec<Vec<Json>>>).transpose();
        let name = params.keys().next().cloned().unwrap_or_default();
        let clues: Vec<Vec<Json>> =
            params.get(&name).and_then(|clues| serde_json::from_value(clues.clone()).ok()).unwrap_or_default();
        let plain = self.blank(&name).map(|blank| clues.iter().map(|row| vec![blank.clone(); row.len()]).collect());
        let shape = |table: &[Vec<Json>]| table.iter().map(Vec::len).collect_vec();
        match selected.ok().map(|selected| selected.or(plain).unwrap_or_default()) {
            Some(blanks)
                if blanks.is_empty() || (shape(&blanks) == shape(&clues) && shape(&clues).iter().all_equal()) =>
            {
                Ok(Clued { params, name, blanks, pattern })
            }
            _ => {
                Err(InputError::new(format!("`generate` must select `{name}` and any `blank` as tables of one shape")))
            }
        }
    }

    fn settings(&self, mut params: Params) -> Result<Vec<Option<Output>>, InputError> {
        self.query.inputs.conform(&mut params, &Places::default())?;
        params::read(&self.query.tree, &params, &Places::default())
    }

    fn program(&self, params: Params) -> Result<Program, InputError> {
        self.query.bind(params, &Places::default())
    }
}

fn has_param(query: &Query, name: &str) -> bool {
    query.inputs.params.iter().any(|param| param.name == name)
}

fn json(value: &Output) -> Json {
    serde_json::to_value(value).unwrap_or_default()
}
