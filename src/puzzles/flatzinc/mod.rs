//! FlatZinc: variables that are numbers, truth values or sets, and constraints that must all hold.
//!
//! An answer is a value for each free variable that the [`Plan`] shows, and for a set 0 or 1 for each value that it may
//! hold. Where other free variables are hidden, the checker needs a witness: values for those too.

mod check;
mod fields;
mod methods;
mod model;
mod mznlib;
mod plan;
mod predicate;
mod program;
#[cfg(test)]
mod tests;
mod text;

use std::sync::{Arc, Mutex, OnceLock};

pub(super) use fields::Fields;
pub(crate) use mznlib::MZNLIB;

use self::check::State;
use self::plan::Plan;
use self::program::{Kind, Program, Var};
use self::text::answer;
use crate::backend::Backend;
use crate::engine::Auto;
use crate::model::{Domain, Model, Symmetries};
use crate::puzzle::{Claim, Detail, Fault, InputError, Judgement, Puzzle};
use crate::search::{Algorithm, Control, Ending, Failure, Methods, Sense, Value, first_answer, lock};

struct FlatZinc {
    program: Arc<Program>,
    plan: Arc<Plan>,
    /// How many free variables make up an answer.
    shown: usize,
    /// The last whole solution seen, which saves a search when its answer is checked.
    witness: Mutex<Vec<Value>>,
    /// The model that hides nothing, in which witnesses are sought.
    whole_model: OnceLock<Result<Model, Failure>>,
}

impl FlatZinc {
    fn new(program: Program, plan: Plan) -> Self {
        Self::showing(plan.shown, program.into(), plan.into())
    }

    fn showing(shown: usize, program: Arc<Program>, plan: Arc<Plan>) -> Self {
        Self { program, plan, shown, witness: Mutex::default(), whole_model: OnceLock::new() }
    }

    fn hides_variables(&self) -> bool {
        self.shown < self.plan.free.len()
    }

    /// A free variable that has no bounds, with the values that are searched.
    fn unbounded(&self) -> Option<&(Var, Domain)> {
        self.plan.free.iter().find(|(var, _)| self.program.variables[*var].domain.is_none())
    }

    /// The same puzzle, whose answers are witnesses.
    fn whole(&self) -> Self {
        Self::showing(self.plan.free.len(), self.program.clone(), self.plan.clone())
    }

    fn answer_length(&self) -> usize {
        let is_set = |var: usize| self.program.variables[var].kind == Kind::Set;
        self.plan.free[..self.shown]
            .iter()
            .map(|(var, domain)| if is_set(*var) { domain.size() as usize } else { 1 })
            .sum()
    }

    fn state(&self, row: &[Value]) -> State<'_> {
        State::new(&self.program, &self.plan, row)
    }

    /// A solver only proposes a witness, which is then checked like any answer.
    fn witness_of(&self, answer: &[Value]) -> Result<Option<Vec<Value>>, Failure> {
        let last = lock(&self.witness).clone();
        if last.len() > answer.len() && last.starts_with(answer) {
            return Ok(Some(last));
        }
        let mut model = self.whole_model.get_or_init(|| self.whole().model()).clone()?;
        for (place, &value) in answer.iter().enumerate() {
            model.restrict(model.answer_vars()[place], value..=value);
        }
        Ok(any_answer(model, &Control::default().with_threads(1))?.0)
    }
}

fn any_answer(mut model: Model, control: &Control) -> Result<(Option<Vec<Value>>, Ending), Failure> {
    model.take_objective();
    model.validate()?;
    first_answer(|sink| Auto::new(Symmetries::default()).solve(&model, control, sink))
}

impl Puzzle for FlatZinc {
    fn model(&self) -> Result<Model, Failure> {
        model::build(&self.program, &self.plan, self.shown, &[])
    }

    fn check(&self, answer: &[Value]) -> Result<(), Fault> {
        if answer.len() != self.answer_length() {
            return Err(Fault(format!("it has {} values, and needs {}", answer.len(), self.answer_length())));
        }
        if !self.hides_variables() {
            return self.state(answer).check();
        }
        match self.witness_of(answer) {
            Ok(Some(witness)) if witness.starts_with(answer) => self.state(&witness).check(),
            Ok(_) => Err(Fault("no values of the other variables complete it".into())),
            Err(failure) => Err(Fault(format!("no values of the other variables were found: {failure}"))),
        }
    }

    fn read_answer(&self, claim: &Claim) -> Result<Vec<Value>, InputError> {
        let Judgement { answer, verdict } = self.judge(claim, &Control::default())?;
        match verdict {
            Some(Err(fault)) if answer.is_empty() => Err(InputError::new(fault.0)),
            _ => Ok(answer),
        }
    }

    fn judge(&self, claim: &Claim, control: &Control) -> Result<Judgement, InputError> {
        let given = answer::read(&self.program, claim)?;
        let invalid = |fault: &str| Ok(Judgement { answer: Vec::new(), verdict: Some(Err(Fault(fault.into()))) });
        let mut row = match answer::row_of(&self.program, &self.plan, &given) {
            Some(row) => row,
            None => {
                let model = model::build(&self.program, &self.plan, self.plan.free.len(), &given);
                let found = model.and_then(|model| any_answer(model, &control.with_own_monitor()));
                match found.map_err(|failure| InputError::new(failure.to_string()))? {
                    (Some(row), _) => row,
                    (None, Ending::Exhausted) => return invalid("no solution shows these values"),
                    (None, _) => return Ok(Judgement { answer: Vec::new(), verdict: None }),
                }
            }
        };
        let state = self.state(&row);
        if given.iter().any(|(term, datum)| state.datum(*term) != *datum) {
            return invalid("no solution shows these values");
        }
        lock(&self.witness).clone_from(&row);
        row.truncate(self.answer_length());
        Ok(Judgement { answer: row, verdict: Some(state.check()) })
    }

    fn write_text(&self, answer: &[Value], _: Detail, out: &mut String) {
        answer::write_text(&self.program, &self.state(answer), out);
    }

    fn write_json(&self, answer: &[Value], out: &mut Vec<u8>) -> serde_json::Result<()> {
        serde_json::to_writer(out, &answer::to_json(&self.program, &self.state(answer)))
    }

    fn is_truncated(&self) -> bool {
        self.unbounded().is_some()
    }

    fn notes(&self) -> Vec<String> {
        let note = self.unbounded().map(|(var, domain)| {
            let (name, most) = (self.program.name(*var), domain.max());
            format!("an integer with no bounds, such as `{name}`, ranges over ±{most}, so nothing can be proved")
        });
        note.into_iter().collect()
    }

    fn details(&self) -> Vec<String> {
        let (variables, constraints) = (self.program.variables.len(), self.program.constraints.len());
        vec![format!("variables: {variables} ({} free), constraints: {constraints}", self.plan.free.len())]
    }

    fn sense(&self) -> Option<Sense> {
        self.program.objective.map(|(sense, _)| sense)
    }

    fn score(&self, answer: &[Value]) -> Option<Value> {
        self.program.objective.map(|(_, term)| self.state(answer).int(term))
    }

    fn methods(&self) -> Methods<'_> {
        Algorithm::bind(methods::METHODS, self)
    }
}
